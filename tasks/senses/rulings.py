"""Tags whole rulings, as rows of `sense_tags`."""

import pyarrow as pa
import pyarrow.compute as pc

from sensemill.tasks.senses.tagger import Tagger


def tag_passages(tagger: Tagger, passages: pa.Table) -> pa.Table:
    passages = passages.sort_by([("ruling_id", "ascending"), ("position", "ascending")])
    rulings = pc.dictionary_encode(passages["ruling_id"].combine_chunks()).indices.to_numpy()
    answers = tagger.answer(passages["text"].to_pylist(), rulings)
    rows = answers.as_table(tagger.model.inventory)
    for name in ("ruling_id", "passage_id"):
        rows = rows.add_column(0, name, passages[name].take(answers.texts))
    return rows
