"""How many rulings use each term.

A bounded sample of the rulings is counted, so neither a refresh nor a query slows down as the store grows.
"""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from sensemill.schemas.tables.search import TERM_COUNTS
from sensemill.tasks.search.grams import gram_matrix, read_stream, tally

SAMPLE_CHARACTERS = 10_000_000
LEAST_RULINGS = 2
"""A term that one ruling alone uses is left out, so that no trace of it outlives that ruling's withdrawal."""
_ALL_RULINGS = 0


def sample_of(rulings: pa.Table) -> pa.Table:
    """The rulings to count. Content keys are digests, so their order is random and the same in each build."""
    shuffled = rulings.sort_by("content_key")
    earlier = pc.subtract(pc.cumulative_sum(shuffled["characters"]), shuffled["characters"])
    return shuffled.filter(pc.less(earlier, SAMPLE_CHARACTERS))


def count_terms(rows: pa.Table) -> pa.Table:
    """Count the terms, and their pieces, in rows of `search_text`."""
    stream = read_stream(rows["terms"])
    grams, hashes = gram_matrix(stream.vocabulary)
    ids, row_rulings = np.unique(rows["ruling_id"].to_numpy(), return_inverse=True)
    token_rulings = row_rulings[stream.passage_rows[stream.token_passages]]
    used = tally(token_rulings, stream.tokens, (len(ids), len(stream.vocabulary))) @ grams
    counts = np.bincount(used.indices, minlength=len(hashes))
    kept = counts >= LEAST_RULINGS
    columns = {"term": np.r_[_ALL_RULINGS, hashes[kept]], "rulings": np.r_[len(ids), counts[kept]]}
    return pa.table(columns).cast(TERM_COUNTS.schema)


@dataclass(frozen=True)
class Frequencies:
    hashes: np.ndarray
    counts: np.ndarray

    @classmethod
    def read(cls, term_counts: pa.Table) -> "Frequencies":
        return cls(term_counts["term"].to_numpy(), term_counts["rulings"].to_numpy())

    @property
    def rulings(self) -> int:
        return int(self.counts[0])

    def of(self, hashes: np.ndarray) -> np.ndarray:
        """0 for a term that is too rare to be counted."""
        places = np.minimum(np.searchsorted(self.hashes, hashes), len(self.hashes) - 1)
        return np.where(self.hashes[places] == hashes, self.counts[places], 0)
