"""Resolves case citations to the rulings of a release. Only the rulings' headers are held in memory."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from sensemill.schemas.tables.citations import CITATION_GRAPH
from sensemill.tasks.citations.cases import court_key, docket_keys

RULING_COLUMNS = ("ruling_id", "court", "date", "docket", "ecli", "language")
CITATION_COLUMNS = ("ruling_id", "passage_id", "start", "end", "targets")


class _Ruling(NamedTuple):
    ruling_id: str
    court: str | None
    date: str | None


class Directory:
    """Finds rulings by docket, by ECLI, or by where they are printed."""

    def __init__(self, rulings: Iterable[pa.RecordBatch]) -> None:
        self._by_key: dict[str, list[_Ruling]] = defaultdict(list)
        self._by_ecli: dict[str, list[_Ruling]] = defaultdict(list)
        self._by_reporter: dict[str, set[_Ruling]] = defaultdict(set)
        self._dates: dict[str, str | None] = {}
        for batch in rulings:
            for ruling_id, court, day, docket, ecli, language in zip(
                *batch.to_pydict().values(), strict=True
            ):
                ruling = _Ruling(ruling_id, court and court_key(court, language), day and day.isoformat())
                self._dates[ruling_id] = ruling.date
                for key in docket_keys(docket or "", language):
                    self._by_key[_folded(key)].append(ruling)
                if ecli:
                    self._by_ecli[ecli.upper()].append(ruling)

    def learn_reporters(self, citations: pa.RecordBatch) -> None:
        """A citation that gives both docket and reporter tells where that ruling is printed."""
        for _, citing, court, date, docket, ecli, reporter in _targets(citations):
            if (
                reporter
                and (docket or ecli)
                and (found := self._find(citing, court, date, docket, ecli, None))
            ):
                for source in reporter.split(" = "):
                    self._by_reporter[source].update(found)

    def edges(self, citations: pa.RecordBatch) -> pa.Table:
        links = {
            (row, ruling.ruling_id): None
            for row, citing, *target in _targets(citations)
            for ruling in self._find(citing, *target)
            if ruling.ruling_id != citing
        }
        rows = pa.table(
            citations.drop_columns(["targets"]).take(pa.array([row for row, _ in links], pa.int64()))
        )
        cited = pa.array([ruling_id for _, ruling_id in links], pa.string())
        return rows.append_column("cited_ruling_id", cited).select(CITATION_GRAPH.schema.names)

    def _find(
        self,
        citing: str,
        court: str | None,
        date: str | None,
        docket: str | None,
        ecli: str | None,
        reporter: str | None,
    ) -> list[_Ruling]:
        by_ecli = self._by_ecli.get(ecli.upper(), []) if ecli else []
        if len(by_ecli) == 1:
            return by_ecli
        if docket:
            found = self._by_key.get(_folded(docket), [])
        elif by_ecli or not reporter:
            found = by_ecli
        else:
            found = sorted(
                {one for source in reporter.split(" = ") for one in self._by_reporter.get(source, ())},
                key=str,
            )
        if not found:
            return found
        found = [one for one in found if _may_be_same_court(court, one.court)]
        if date:
            # The same docket on another day is another decision. The same day in another year is a slip.
            found = [one for one in found if one.date == date] or [one for one in found if not one.date or one.date[4:] == date[4:]]
        elif today := self._dates.get(citing):
            found = [one for one in found if (one.date or "") <= today]
        # Copies of one decision are all meant. Between different decisions nothing is guessed.
        return found if len({one[1:] for one in found}) == 1 else []


def _folded(docket: str) -> str:
    return docket.replace(" ", "").upper()


def _may_be_same_court(cited: str | None, actual: str | None) -> bool:
    """`OLG` may be `OLG Hamm`, but `OLG Köln` is not."""
    if not cited or not actual:
        return True
    return f"{actual} ".startswith(f"{cited} ") or f"{cited} ".startswith(f"{actual} ")


def _targets(citations: pa.RecordBatch) -> Iterator[tuple]:
    """Each target's row, citing ruling, court, date, docket, ECLI and reporter."""
    rows = pc.list_parent_indices(citations["targets"])
    targets = citations["targets"].flatten()
    fields = (targets.field(name) for name in ("court", "date", "docket", "ecli", "reporter"))
    columns = (rows, citations["ruling_id"].take(rows), *fields)
    return zip(*(column.to_pylist() for column in columns), strict=True)
