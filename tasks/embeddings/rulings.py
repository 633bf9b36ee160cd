"""Vectors for passages, sections and whole rulings."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from sensemill.schemas.tables.embeddings import WHOLE_RULING
from sensemill.tasks.embeddings.encoder import Encoder, unit


def embed_rulings(encoder: Encoder, rulings: pa.Table, passages: pa.Table) -> tuple[pa.Table, pa.Table]:
    """Return the passages' vectors, and those of each section and ruling.

    A section's vector is the mean of its passages', weighted by length, so no text is embedded twice.
    """
    owners = rulings.take(pc.index_in(passages["ruling_id"], rulings["ruling_id"]))
    languages = owners["language"]
    vectors = np.empty((passages.num_rows, encoder.facts.dimensions), np.float32)
    for language in pc.unique(languages).to_pylist():
        chosen = pc.equal(languages, language)
        vectors[chosen.to_numpy()] = encoder.encode(passages["text"].filter(chosen).to_pylist(), language)

    weighted = vectors * np.maximum(pc.utf8_length(passages["text"]).to_numpy(), 1, dtype=np.float32)[:, None]
    sums: dict[tuple[str, str], np.ndarray] = {}
    places = zip(passages["ruling_id"].to_pylist(), passages["section"].to_pylist(), strict=True)
    for (ruling_id, section), vector in zip(places, weighted, strict=True):
        for key in ((ruling_id, WHOLE_RULING), (ruling_id, section)):
            sums[key] = sums.get(key, 0) + vector
    means = unit(np.array(list(sums.values()), np.float32).reshape(-1, vectors.shape[1]))
    sections = {
        "ruling_id": pa.array([ruling_id for ruling_id, _ in sums], pa.string()),
        "section": pa.array([section for _, section in sums], pa.string()),
        "vector": _column(means),
    }
    rows = {name: passages[name] for name in ("passage_id", "ruling_id", "section")}
    rows |= {"court": owners["court"], "date": owners["date"], "vector": _column(vectors)}
    return pa.table(rows), pa.table(sections)


def _column(vectors: np.ndarray) -> pa.Array:
    return pa.FixedSizeListArray.from_arrays(pa.array(vectors.ravel()), vectors.shape[1])
