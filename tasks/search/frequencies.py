"""How many rulings use each term."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from sensemill.schemas.tables.search import TERM_COUNTS
from sensemill.tasks.search.grams import gram_matrix, read_stream, tally

UNDATED = 9999
_ALL_RULINGS = 0


def years_of(dates: pa.ChunkedArray) -> np.ndarray:
    return pc.year(dates).fill_null(UNDATED).to_numpy()


def count_terms(batches: Iterable[pa.Table]) -> pa.Table:
    """Count rows of `search_text` by term and year. Each batch holds whole rulings."""
    total = TERM_COUNTS.schema.empty_table()
    waiting: list[pa.Table] = []
    for rows in batches:
        waiting.append(_count_batch(rows))
        if sum(map(len, waiting)) > max(len(total), 1 << 21):
            total, waiting = merge_counts([total, *waiting]), []
    return merge_counts([total, *waiting])


def merge_counts(parts: list[pa.Table]) -> pa.Table:
    summed = pa.concat_tables(parts).group_by(["term", "year"]).aggregate([("rulings", "sum")])
    counts = summed.rename_columns({"rulings_sum": "rulings"}).select(TERM_COUNTS.schema.names)
    return counts.cast(TERM_COUNTS.schema).sort_by([("term", "ascending"), ("year", "ascending")])


def _count_batch(rows: pa.Table) -> pa.Table:
    stream = read_stream(rows["terms"])
    grams, hashes = gram_matrix(stream.vocabulary)
    _, first_rows, row_rulings = np.unique(
        rows["ruling_id"].to_numpy(), return_index=True, return_inverse=True
    )
    token_rulings = row_rulings[stream.passage_rows[stream.token_passages]]
    used = (tally(token_rulings, stream.tokens, (len(first_rows), len(stream.vocabulary))) @ grams).sign()
    years, ruling_years, sizes = np.unique(
        years_of(rows["date"])[first_rows], return_inverse=True, return_counts=True
    )
    counts = (tally(ruling_years, np.arange(len(first_rows)), (len(years), len(first_rows))) @ used).tocoo()
    columns = [
        np.concatenate([np.full(len(years), _ALL_RULINGS), hashes[counts.col]]),
        np.concatenate([years, years[counts.row]]),
        np.concatenate([sizes, counts.data.astype(np.int64)]),
    ]
    return pa.table(columns, names=TERM_COUNTS.schema.names).cast(TERM_COUNTS.schema)


@dataclass(frozen=True)
class Frequencies:
    hashes: np.ndarray
    counts: np.ndarray

    @classmethod
    def until(cls, term_counts: pa.Table, year: int | None = None) -> "Frequencies":
        """The counts of the years before this one, or of all rulings."""
        rows = term_counts if year is None else term_counts.filter(pc.less(term_counts["year"], year))
        hashes = np.concatenate([np.array([_ALL_RULINGS], np.uint32), rows["term"].to_numpy()])
        firsts = np.flatnonzero(np.concatenate([[True], hashes[1:] != hashes[:-1]]))
        return cls(hashes[firsts], np.add.reduceat(np.concatenate([[0], rows["rulings"].to_numpy()]), firsts))

    @property
    def rulings(self) -> int:
        return int(self.counts[0])

    def of(self, hashes: np.ndarray) -> np.ndarray:
        places = np.minimum(np.searchsorted(self.hashes, hashes), len(self.hashes) - 1)
        return np.where(self.hashes[places] == hashes, self.counts[places], 0)
