"""Builds a sense model's folder from a wiki's inventory and examples."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
import pyarrow.parquet as pq
from safetensors.numpy import save_file

from sensemill.schemas.settings.senses import SenseSettings
from sensemill.tasks.embeddings.hub import ModelFiles
from sensemill.tasks.senses import model
from sensemill.tasks.senses.calibration import fit_abstention, fit_factors
from sensemill.tasks.senses.context_training import (
    ContextResult,
    most_per_sense,
    train_fastbert,
    train_prototypes,
)
from sensemill.tasks.senses.corpus import IS_DEV, Corpus, Shards
from sensemill.tasks.senses.encoder import open_word_encoder
from sensemill.tasks.senses.fast_training import bucket_count, features_of, train_fast
from sensemill.tasks.senses.features import Featurizer
from sensemill.tasks.senses.inventory import Inventory
from sensemill.tasks.senses.lexicon import lemma_entries, lexicon_entries
from sensemill.tasks.senses.model import Blend, Card
from sensemill.tasks.senses.prototypes import Exemplars
from sensemill.tasks.senses.tokens import hash_table
from sensemill.tasks.senses.word_vectors import word_vectors
from sensemill.tasks.text.forms import capitalises_nouns

_DEV_EXAMPLES = 50_000
_CHARACTERS_PER_TOKEN = 10
_FAST_SHARE, _CONTEXT_SHARE = 0.6, 0.85
"""Both models see the same words, so together each usually counts for less than alone."""


def train_model(
    folder: Path,
    work_folder: Path,
    corpus: Corpus,
    settings: SenseSettings,
    encoder: ModelFiles | None,
    advance: Callable[[float], None] = lambda share: None,
) -> dict[str, Any]:
    """Write the model, and return its figures. It is `fast` alone if `settings.model` says so.

    Without an encoder it is that too, and has no pretrained word vectors.
    After a kill, the same call goes on from what it finds in `work_folder`.
    """
    folder.mkdir(parents=True, exist_ok=True)
    inventory, has_context = Inventory.sorting(corpus.senses), settings.model != "fast"
    reach = max(settings.fast.window * _CHARACTERS_PER_TOKEN, 3 * settings.context.window)
    shards = Shards(corpus, inventory, work_folder, reach, settings.seed)
    tables, dev = _tables(shards, inventory, corpus.language, settings, encoder), shards.dev(_DEV_EXAMPLES)
    featurizer = Featurizer(settings.fast, corpus.language, bucket_count(settings, corpus.rows), tables)
    first_part = 0.5 if encoder and has_context else 1
    fast = train_fast(
        shards, dev, inventory, featurizer, settings, work_folder, lambda share: advance(share * first_part)
    )

    def fast_scores(rows: pl.DataFrame) -> np.ndarray:
        choices = inventory.choices(inventory.word_of_sense[rows["sense"].to_numpy()])
        return fast.held_out.scores(features_of(featurizer, rows), choices)

    (factor,) = _factors(dev, inventory, [fast_scores(dev)], [1], shards.counts)
    blends, curves = {"fast": Blend(fast=factor)}, {"curve": fast.curve}
    if encoder and has_context:
        shards.write_by_sense(
            folder / model.EXEMPLARS, most_per_sense(inventory, settings.context.examples_per_word)
        )
        reader = open_word_encoder(encoder, settings.device)
        exemplars = Exemplars(folder / model.EXEMPLARS, inventory, reader, settings.context.window)
        arguments = exemplars, dev, shards.counts, settings
        if settings.context.method == "fastbert":
            checkpoint = work_folder / model.CONTEXT
            context = train_fastbert(*arguments, checkpoint, lambda share: advance((1 + share) / 2))
        else:
            context = train_prototypes(*arguments, lambda share: advance((1 + share) / 2))
        save_file(context.weights, folder / model.CONTEXT)
        blends |= _context_blends(context, fast_scores(context.held_out), factor, inventory, settings)
        curves["context_curve"] = context.curve

    pq.write_table(inventory.table, folder / model.INVENTORY, compression="zstd")
    save_file(tables, folder / model.TABLES)
    save_file(dict(fast.network.weights), folder / model.FAST)
    card = Card(
        language=corpus.language,
        capitalised_nouns=capitalises_nouns(corpus.language),
        settings=SenseSettings(**settings.training_values()),
        blends=blends,
    )
    (folder / model.CARD).write_text(card.model_dump_json(indent=1), encoding="utf-8")
    examples = int(shards.counts.sum()) - len(inventory)
    return {"kinds": list(blends), "senses": len(inventory), "examples": examples, **curves}


def _tables(
    shards: Shards, inventory: Inventory, language: str, settings: SenseSettings, encoder: ModelFiles | None
) -> dict[str, np.ndarray]:
    is_name = inventory.per_word(1 - inventory.table["is_name"].to_numpy().astype(int)) == 0
    tables = {
        "counts": shards.counts,
        "lexicon": hash_table(*lexicon_entries(inventory.words.tolist(), is_name.tolist(), language)),
        **word_vectors(encoder, settings.fast.pretrained, shards.read(0, ["text"])["text"]),
    }
    return tables | ({"lemmas": hash_table(*lemma_entries(language))} if settings.fast.lemmas else {})


def _factors(
    rows: pl.DataFrame, inventory: Inventory, scores: list[np.ndarray], usual: list[float], counts: np.ndarray
) -> list[float]:
    """`counts` say how often each sense is to be expected among such rows."""
    right = rows["sense"].to_numpy()
    choices = inventory.choices(inventory.word_of_sense[right])
    return fit_factors(np.stack(scores), np.array(usual, float), choices, right, np.log(counts)).tolist()


def _context_blends(
    context: ContextResult,
    fast: np.ndarray,
    fast_factor: float,
    inventory: Inventory,
    settings: SenseSettings,
) -> dict[str, Blend]:
    rows, (scores, fits) = context.held_out, context.reading
    right = rows["sense"].to_numpy()
    choices = inventory.choices(inventory.word_of_sense[right])
    counts = np.bincount(right, minlength=len(inventory)) + 1
    (alone,) = _factors(rows, inventory, [scores], [context.usual_factor], counts)
    _, places = choices.some(rows.with_row_index().filter(IS_DEV)["index"].to_numpy().astype(np.int64))
    usual = [_FAST_SHARE * fast_factor, _CONTEXT_SHARE * alone]
    together = _factors(rows.filter(IS_DEV), inventory, [fast[places], scores[places]], usual, counts)
    abstention = fit_abstention(fits, alone * scores, choices, right, settings.context)
    return {
        "context": Blend(context=alone, abstention=abstention),
        "cascade": Blend(fast=together[0], context=together[1], abstention=abstention),
    }
