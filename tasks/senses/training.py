"""Builds a sense model's folder from a wiki's inventory and examples."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow.parquet as pq
from safetensors.numpy import save_file

from sensemill.schemas.settings.senses import SenseSettings
from sensemill.tasks.embeddings.hub import LocatedModel
from sensemill.tasks.senses import model
from sensemill.tasks.senses.corpus import Corpus, Shards
from sensemill.tasks.senses.fast_training import bucket_count, train_fast
from sensemill.tasks.senses.features import Featurizer
from sensemill.tasks.senses.inventory import Inventory
from sensemill.tasks.senses.lexicon import lemma_entries, lexicon_entries
from sensemill.tasks.senses.model import Blend, Card
from sensemill.tasks.senses.tokens import hash_table
from sensemill.tasks.text.forms import capitalises_nouns

_DEV_EXAMPLES = 50_000
_CHARACTERS_PER_TOKEN = 10


def train_model(
    folder: Path,
    work_folder: Path,
    corpus: Corpus,
    settings: SenseSettings,
    encoder: LocatedModel | None,
    advance: Callable[[float], None] = lambda share: None,
) -> dict[str, Any]:
    """Write the model, and return its figures. Without an encoder it is `fast` alone.

    After a kill, the same call goes on from what it finds in `work_folder`.
    """
    folder.mkdir(parents=True, exist_ok=True)
    language, inventory = corpus.language, Inventory.sorting(corpus.senses)
    reach = max(settings.fast.window * _CHARACTERS_PER_TOKEN, 3 * settings.context.window)
    shards = Shards(corpus, inventory, work_folder, reach, settings.seed)
    is_name = inventory.per_word(1 - inventory.table["is_name"].to_numpy().astype(int)) == 0
    tables = {
        "counts": shards.counts(),
        "lexicon": hash_table(*lexicon_entries(inventory.words, is_name.tolist(), language)),
    }
    if settings.fast.lemmas:
        tables["lemmas"] = hash_table(*lemma_entries(language))
    buckets = bucket_count(settings, corpus.rows)
    featurizer = Featurizer(settings.fast, language, buckets, tables["lexicon"], tables.get("lemmas"))
    dev = shards.dev(_DEV_EXAMPLES)
    fast, curve = train_fast(shards, dev, inventory, featurizer, settings, work_folder / model.FAST, advance)
    blends = {"fast": Blend(fast=1)}
    if encoder:
        shards.write_by_sense(folder / model.EXEMPLARS, settings.context.examples_per_sense)
        blends |= {"context": Blend(context=50), "cascade": Blend(fast=0.5, context=50)}

    pq.write_table(inventory.table, folder / model.INVENTORY, compression="zstd")
    save_file(tables, folder / model.TABLES)
    save_file(dict(fast.weights), folder / model.FAST)
    card = Card(
        language=language, capitalised_nouns=capitalises_nouns(language), settings=settings, blends=blends
    )
    (folder / model.CARD).write_text(card.model_dump_json(indent=1), encoding="utf-8")
    return {
        "kinds": list(blends),
        "senses": len(inventory),
        "examples": int(np.sum(tables["counts"])),
        "curve": curve,
    }
