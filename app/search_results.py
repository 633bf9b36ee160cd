"""What a search returns."""

import datetime
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from sensemill.infra.store.snapshot import Snapshot, sql_in
from sensemill.schemas.tables.citations import CITATIONS
from sensemill.schemas.tables.rulings import PASSAGES, RULINGS
from sensemill.tasks.search.excerpts import Span, best_excerpt, matching_spans
from sensemill.tasks.search.ranking import Ranked
from sensemill.tasks.search.terms import citation_terms

_PASSAGE_COLUMNS = ["passage_id", "section", "margin_number", "text"]
_CITATION_COLUMNS = ["passage_id", "start", "end", "targets"]


@dataclass(frozen=True)
class Excerpt:
    """The part of a ruling's best passage that matches best."""

    passage_id: str
    section: str
    margin_number: int | None
    text: str
    highlights: list[Span]
    """Offsets in `text`."""
    start: int
    """Where `text` begins in the passage."""
    is_cut: bool
    """Whether the passage goes on after `text`."""


@dataclass(frozen=True)
class Hit:
    ruling_id: str
    score: float
    court: str | None
    date: datetime.date | None
    docket: str | None
    title: str | None
    passage: Excerpt


class Results(list[Hit]):
    """One page of hits, best first."""

    def __init__(
        self,
        hits: Iterable[Hit] = (),
        total: int = 0,
        hidden: int = 0,
        is_capped: bool = False,
        hides_more: bool = False,
    ) -> None:
        super().__init__(hits)
        self.total = total
        """The hits on all pages."""
        self.hidden = hidden
        """The hits that the sense filter hides."""
        self.is_capped = is_capped
        """Whether `total` leaves weaker hits uncounted. Paging on brings them in."""
        self.hides_more = hides_more
        """Whether `hidden` does."""

    def as_json(self) -> dict[str, Any]:
        hits = [asdict(hit) | {"date": hit.date and hit.date.isoformat()} for hit in self]
        return {"hits": hits, **vars(self)}


def describe(snapshot: Snapshot, page: Sequence[Ranked], citations: Collection[str]) -> list[Hit]:
    """Add what a list shows. `citations` are the terms of the query's citations."""
    if not page:
        return []
    of_rulings = sql_in("ruling_id", [ranked.ruling_id for ranked in page])
    of_passages = f"{of_rulings} AND {sql_in('passage_id', [ranked.passage_id for ranked in page])}"
    columns = ["ruling_id", "court", "date", "docket", "title", "language"]
    rulings = {row["ruling_id"]: row for row in snapshot.table(RULINGS, columns, of_rulings).to_pylist()}
    passages = {
        row["passage_id"]: row for row in snapshot.table(PASSAGES, _PASSAGE_COLUMNS, of_passages).to_pylist()
    }
    cited: dict[str, list[Span]] = defaultdict(list)
    for row in snapshot.table(CITATIONS, _CITATION_COLUMNS, of_passages).to_pylist() if citations else ():
        if any(term in citations for target in row["targets"] for term in citation_terms(target)):
            cited[row["passage_id"]].append((row["start"], row["end"]))

    hits = []
    for ranked in page:
        ruling, passage = rulings[ranked.ruling_id], passages[ranked.passage_id]
        spans = matching_spans(
            passage["text"], ruling.pop("language"), ranked.terms, cited[ranked.passage_id]
        )
        hits.append(Hit(**ruling, score=round(ranked.score, 4), passage=_excerpt(passage, spans)))
    return hits


def _excerpt(passage: dict[str, Any], spans: list[Span]) -> Excerpt:
    text = passage["text"]
    start, end = best_excerpt(text, spans)
    inside = [
        (max(first, start) - start, min(last, end) - start)
        for first, last in spans
        if first < end and last > start
    ]
    place = (passage["passage_id"], passage["section"], passage["margin_number"])
    return Excerpt(*place, text[start:end], inside, start, end < len(text))
