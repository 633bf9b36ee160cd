"""What `similar` and `map` return."""

import datetime
from dataclasses import dataclass

from sensemill.schemas.errors import SensemillError

FEWEST_RULINGS = 20
MOST_RULINGS = 5000


class TooFewRulings(SensemillError):
    """There are not enough neighbours for clusters to mean anything."""


@dataclass(frozen=True)
class Neighbour:
    ruling_id: str
    score: float
    """The cosine between this ruling and the one that was asked about."""
    court: str | None
    chamber: str | None
    date: datetime.date | None
    docket: str | None
    title: str | None
    """The ruling's title or, where it has none, the start of its text."""

    @property
    def name(self) -> str:
        return " ".join(filter(None, (self.court, self.docket or self.ruling_id)))


@dataclass(frozen=True)
class Point(Neighbour):
    position: tuple[float, ...]
    cluster: int
    """The cluster's number; 0 for a ruling in none."""


@dataclass(frozen=True)
class Cluster:
    number: int
    size: int
    terms: list[str]
    statutes: list[str]


@dataclass(frozen=True)
class ClusterMap:
    """A ruling and its neighbours, projected and clustered."""

    section: str
    points: list[Point]
    """The ruling itself, then its neighbours by rank."""
    clusters: list[Cluster]
    """The largest first."""
    links: list[tuple[int, int]]
    """The places in `points` of rulings that are each other's close neighbours."""
    tree: list[list[float]]
    """HDBSCAN's hierarchy over `points`, as a SciPy linkage."""
    scores_by_section: dict[str, list[float]]
    """For each section of the ruling, the cosines of its own nearest neighbours, by rank."""
