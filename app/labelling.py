"""A sample for people to label, and the gold set that comes back."""

import json
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import polars as pl

from sensemill.export import written_whole
from sensemill.infra.store.snapshot import sql_in
from sensemill.schemas.errors import InputError, SensemillError
from sensemill.schemas.tables.wiki import SENSES
from sensemill.tasks.datasets.gold import Gold, read_gold
from sensemill.tasks.datasets.questions import question
from sensemill.tasks.datasets.sampling import draw
from sensemill.tasks.datasets.sheets import LABEL_STUDIO_INTERFACE, WRITERS

if TYPE_CHECKING:
    from sensemill.datasets import Dataset

MAX_SAMPLE = 20_000


def write_sample(dataset: "Dataset", out: Path, size: int, per_word: int | None, seed: int) -> dict[str, Any]:
    if not 1 <= size <= MAX_SAMPLE or (per_word is not None and per_word < 1) or seed < 0:
        raise SensemillError(
            f"A sample has 1 to {MAX_SAMPLE:,} uses, at least 1 a word, and a seed from 0 on."
        )
    extension = out.suffix.lower()
    if extension not in WRITERS:
        raise InputError(out, "the format is unknown", "Name a file that ends in .xlsx, .csv or .json.")
    interface = out.with_suffix(".xml") if extension == ".json" else None
    if out.exists():
        raise InputError(out, "already exists, and may hold somebody's answers", "Name another file.")
    if interface and interface.exists() and interface.read_bytes() != LABEL_STUDIO_INTERFACE.encode():
        raise InputError(interface, "would be overwritten by the labelling interface", "Name another file.")
    # A newer wiki may have dropped a word since the rulings were tagged.
    words = pl.DataFrame(dataset.snapshot.table(SENSES, ["word"])).unique()
    stream = (tags.join(words, on="word").sort("passage_id", "start") for tags in dataset.tags())
    drawn = draw(stream, size, per_word, seed)
    if drawn.is_empty():
        raise dataset.filters.nothing_passes()
    # A word's uses stand together, so that a labeller reads its senses once.
    lots = drawn.select("passage_id", "start", "lot")
    uses = dataset.with_text(drawn).join(lots, on=["passage_id", "start"]).sort("word", "lot")
    senses = defaultdict(list)
    listed = dataset.snapshot.table(SENSES, where=sql_in("word", uses["word"].unique()))
    for sense in listed.sort_by([("is_name", "ascending"), ("title", "ascending")]).to_pylist():
        senses[sense["language"], sense["word"]].append(sense)
    questions = [question(use, senses[use["language"], use["word"]]) for use in uses.iter_rows(named=True)]
    with written_whole(out) as path:
        WRITERS[extension](questions, path)
    if interface:
        interface.write_bytes(LABEL_STUDIO_INTERFACE.encode())
    return {
        "release": dataset.snapshot.manifest.number,
        "out": str(out),
        "interface": interface and str(interface),
        "uses": uses.height,
        "words": uses["word"].n_unique(),
    }


def write_gold(files: Sequence[Path], out: Path) -> Gold:
    if out.suffix.lower() != ".jsonl":
        raise InputError(out, "a gold set is JSON Lines", "Name a file that ends in .jsonl.")
    if out.resolve() in (file.resolve() for file in files):
        raise InputError(out, "is an input, and would be overwritten", "Name another file with --out.")
    gold = read_gold(files)
    with written_whole(out) as path:
        lines = (json.dumps(use, ensure_ascii=False) + "\n" for use in gold.uses)
        path.write_text("".join(lines), encoding="utf-8")
    return gold
