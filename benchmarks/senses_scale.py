"""Time and memory of `train` on an invented wiki: python -m benchmarks.senses_scale [EXAMPLES [EPOCHS]]

It has a sense for every thirty examples or so: 340,000 for the ten million of the default.
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks.measure import DATA, command_cost, json_lines
from sensemill.schemas.tables.wiki import EXAMPLES, SENSES
from tests.stores import build_store

SENSES_PER_WORD, SENSES_PER_EXAMPLE, BATCH = 4, 0.034, 100_000
SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]


def invented_senses(language, words, senses_per_word):
    spelled = [
        "Q" + "".join(SYLLABLES[number // 70**place % 70] for place in range(4)) for number in range(words)
    ]
    rows = pl.DataFrame({"word": np.repeat(spelled, senses_per_word)}).with_row_index()
    return rows.select(
        language=pl.lit(language),
        word="word",
        sense_id=pl.format("invented:{}", "index"),
        title=pl.format("{} ({})", "word", "index"),
        gloss=pl.format("{} is thing number {}.", "word", "index"),
        is_name=False,
        definition=pl.lit(None, pl.String),
        origin=pl.lit("listed"),
        page_id=pl.lit(None, pl.Int64),
        examples=pl.lit(0, pl.Int64),
        nearest=pl.lit(None, pl.String),
        similarity=pl.lit(0, pl.Float32),
    ).to_arrow()


def invented_examples(senses, count):
    """Each is the word between two real pieces of text, about 340 characters in all."""
    random = np.random.default_rng(0)
    pieces = pl.Series([row["text"][:170] for row in json_lines(DATA / "rulings/bgh-headnotes.jsonl.xz")])
    for first in range(0, count, BATCH):
        size = min(BATCH, count - first)
        left, right = (pieces.gather(random.integers(len(pieces), size=size)) for _ in range(2))
        rows = senses[random.integers(len(senses), size=size)].with_columns(left=left, right=right)
        start = pl.col("left").str.len_chars().cast(pl.Int32) + 1
        yield rows.select(
            "language",
            "word",
            "sense_id",
            text=pl.concat_str("left", "word", "right", separator=" "),
            start=start,
            end=start + pl.col("word").str.len_chars().cast(pl.Int32),
            page_id=pl.int_range(first, first + size) // 10,
            split=pl.Series(random.choice(["train", "dev", "test"], size, p=[0.8, 0.1, 0.1])),
        ).to_arrow()


def main(count=10_000_000, epochs=2):
    senses = invented_senses("de", round(count * SENSES_PER_EXAMPLE / SENSES_PER_WORD), SENSES_PER_WORD)

    def invent(run):
        run.draft.replace(SENSES.part("de"), senses)
        run.draft.replace(EXAMPLES.part("de"), invented_examples(pl.DataFrame(senses), count))

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "store")
        build_store(path, "wiki", stages=[invent])
        settings = {"fast": {"epochs": epochs}}
        code = f"from tests.stores import build_store; build_store({str(path)!r}, 'train', senses={settings})"
        cost = command_cost(sys.executable, "-c", code)
    print(
        f"{len(senses):,} senses, {count:,} examples, {epochs} epochs: "
        f"{cost.cpu_seconds:,.0f} CPU seconds, {cost.peak_bytes / 1e9:.1f} GB"
    )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
