"""A cheap stand-in layer, for tests of the machinery that every layer shares."""

import pyarrow as pa
import pyarrow.compute as pc

from sensemill.flows.layers import Layer, derive
from sensemill.schemas.tables.embeddings import EMBEDDINGS

VECTORS = EMBEDDINGS.part("lengths", vector=pa.list_(pa.float32(), 1))


def text_lengths(batch):
    lengths = pc.utf8_length(batch.passages["text"]).cast(pa.float32()).combine_chunks()
    rows = batch.passages.append_column("court", pa.nulls(len(lengths))).append_column(
        "date", pa.nulls(len(lengths))
    )
    rows = rows.append_column("encoder", pa.repeat("lengths", rows.num_rows))
    return {VECTORS: rows.append_column("vector", pa.FixedSizeListArray.from_arrays(lengths, 1))}


def length_stage(work=text_lengths, version=1):
    """A stage whose "vector" is its passage's length, with one ruling to a shard."""

    def lengths(run):
        derive(run, Layer("lengths", (VECTORS,), {"version": version}, work, shard_characters=1))
        if run.draft.view.rows(VECTORS):
            run.draft.manifest.encoder = "lengths"

    return lengths


def numbered(count, **texts):
    """Rulings r0, r1, ...; a keyword replaces one's text."""
    return [{"id": f"r{n}", "text": texts.get(f"r{n}", f"Der Zug {n} fuhr ab.")} for n in range(count)]


def stale_vectors(store):
    texts = dict(zip(*store.table("passages", ["passage_id", "text"]).to_pydict().values(), strict=True))
    rows = store.table("embeddings").to_pylist()
    return [row for row in rows if row["vector"] != [len(texts.get(row["passage_id"], ""))]]
