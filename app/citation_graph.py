"""Reading the citation graph of a release, and finding citations with its table of laws."""

import datetime
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING

from sensemill.infra.store.snapshot import Snapshot, sql_in, sql_text
from sensemill.schemas.tables.citations import CITATION_GRAPH, LAWS
from sensemill.schemas.tables.rulings import RULINGS

if TYPE_CHECKING:
    from sensemill.tasks.citations.finder import Finder


@dataclass(frozen=True)
class LinkedRuling:
    ruling_id: str
    court: str | None
    date: datetime.date | None
    docket: str | None
    title: str | None
    count: int
    """How many citations link the two rulings."""
    passage_id: str
    """The citing ruling's first passage that holds one."""


@lru_cache(maxsize=8)
def release_finder(snapshot: Snapshot, language: str = "de") -> "Finder":
    """A finder that names laws as the release's citations do."""
    from sensemill.tasks.citations.finder import finder_of
    from sensemill.tasks.citations.law_table import named_laws

    return finder_of(language, named_laws(snapshot.table(LAWS), language))


def cites(snapshot: Snapshot, ruling_id: str) -> list[LinkedRuling]:
    """The rulings of the release that this one cites, newest first. The id may be a docket or an ECLI."""
    return _linked(snapshot, "ruling_id", "cited_ruling_id", ruling_id)


def cited_by(snapshot: Snapshot, ruling_id: str) -> list[LinkedRuling]:
    """The rulings of the release that cite this one, newest first. The id may be a docket or an ECLI."""
    return _linked(snapshot, "cited_ruling_id", "ruling_id", ruling_id)


def _linked(snapshot: Snapshot, this: str, other: str, typed: str) -> list[LinkedRuling]:
    where = f"{this} = {sql_text(snapshot.ruling_id(typed))}"
    edges = snapshot.table(CITATION_GRAPH, [other, "passage_id"], where).to_pylist()
    counts = Counter(edge[other] for edge in edges)
    last_first = sorted(edges, key=lambda edge: int(edge["passage_id"].rpartition("#")[2]), reverse=True)
    first = {edge[other]: edge["passage_id"] for edge in last_first}
    headers = snapshot.table(
        RULINGS, ["ruling_id", "court", "date", "docket", "title"], sql_in("ruling_id", counts)
    )
    return [
        LinkedRuling(**row, count=counts[row["ruling_id"]], passage_id=first[row["ruling_id"]])
        for row in headers.sort_by([("date", "descending"), ("ruling_id", "ascending")]).to_pylist()
    ]
