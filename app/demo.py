"""The demo: the bundled sample, and what the tagger made of it."""

import os
from pathlib import Path
from typing import Any

import polars as pl

from sensemill.infra.store.catalog import latest_release
from sensemill.infra.store.location import Location
from sensemill.schemas.errors import StoreError
from sensemill.store import Store

SAMPLE = Path(__file__).resolve().parent / "sample"
_CONTEXT = 36
_USES_PER_SENSE = 2


def sample_settings(store: str) -> dict[str, Any]:
    """The sample's sources, with the user's `sensemill.toml` set aside."""
    inputs = latest_release(Location(store)).inputs
    if any(SAMPLE.name not in Path(source).parts[-2:-1] for source in inputs):
        raise StoreError(
            f"{store}: holds real data, which the invented sample would spoil. Name a new folder."
        )
    os.environ["SENSEMILL_CONFIG"] = os.devnull
    return {
        "wiki": {"sources": [str(SAMPLE / "wiki.xml")]},
        "rulings": {"sources": [str(SAMPLE / "rulings")]},
    }


def tagged_uses(store: Store, word: str) -> list[dict[str, Any]]:
    """The surest uses of each of a word's senses, from different passages."""
    uses = (
        store.scan("sense_tags")
        .filter(pl.col("word") == word)
        .join(store.scan("senses").select("sense_id", "title"), on="sense_id")
        .join(store.scan("passages").select("passage_id", "text"), on="passage_id")
        .sort("probability", "passage_id", "start", descending=[True, False, False])
        .unique("passage_id", keep="first", maintain_order=True)
        .group_by("title", maintain_order=True)
        .head(_USES_PER_SENSE)
        .collect()
    )
    return [
        {**{name: use[name] for name in ("title", "probability", "passage_id")}, "context": _context(use)}
        for use in uses.iter_rows(named=True)
    ]


def _context(use: dict[str, Any]) -> str:
    text, start, end = use["text"], use["start"], use["end"]
    left, right = text[:start], text[end:]
    left = "… " + left[-_CONTEXT:].partition(" ")[2] if len(left) > _CONTEXT else left
    right = right[:_CONTEXT].rpartition(" ")[0] + " …" if len(right) > _CONTEXT else right
    return " ".join(f"{left}[{text[start:end]}]{right}".split())
