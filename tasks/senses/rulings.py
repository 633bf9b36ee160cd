"""Tags whole rulings, as rows of `sense_tags`."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from sensemill.tasks.senses.tagger import Tagger, runs


def whole_rulings(passages: pa.Table) -> Iterator[tuple[pa.Table, np.ndarray]]:
    """The passages in runs of whole rulings, each with the number of its ruling."""
    passages = passages.sort_by([("ruling_id", "ascending"), ("position", "ascending")])
    rulings = pc.dictionary_encode(passages["ruling_id"].combine_chunks()).indices.to_numpy()
    lengths = np.bincount(rulings, pc.binary_length(passages["text"]).to_numpy()).astype(np.int64)
    for first, stop in runs(lengths):
        low, high = np.searchsorted(rulings, [first, stop])
        yield passages.slice(low, high - low), rulings[low:high]


def tag_passages(tagger: Tagger, passages: pa.Table) -> Iterator[pa.Table]:
    for part, rulings in whole_rulings(passages):
        answers = tagger.answer(part["text"].to_pylist(), rulings)
        rows = answers.as_table(tagger.model.inventory)
        for name in ("ruling_id", "passage_id"):
            rows = rows.add_column(0, name, part[name].take(answers.spans.texts))
        yield rows
