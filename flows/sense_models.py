"""Where a release keeps its sense models, and opening them."""

from functools import lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pyarrow as pa
import pyarrow.compute as pc

from sensemill.infra.store.snapshot import Snapshot
from sensemill.schemas.release import Recipe
from sensemill.schemas.settings.senses import SenseSettings
from sensemill.schemas.tables.senses import SENSE_TAGS
from sensemill.schemas.tables.wiki import EXAMPLES, SENSES
from sensemill.tasks.embeddings.hub import LocatedModel, locate_model

if TYPE_CHECKING:
    from sensemill.tasks.senses.corpus import Corpus
    from sensemill.tasks.senses.model import SenseModel
    from sensemill.tasks.senses.tagger import Tagger

TAG_LAYER = "tag"
CHOICE = "tagger"
"""The recipe that remembers the default model and its budget."""


def model_name(language: str) -> str:
    return f"senses {language}"


def model_languages(snapshot: Snapshot) -> list[str]:
    return [code for code in snapshot.partitions(SENSES) if model_name(code) in snapshot.manifest.models]


def model_info(snapshot: Snapshot, language: str) -> dict[str, Any]:
    return snapshot.manifest.models[model_name(language)].info


def model_encoder(snapshot: Snapshot, language: str) -> LocatedModel | None:
    """The very transformer that the language's model was trained with."""
    encoder = snapshot.manifest.models[model_name(language)].recipe["encoder"]
    return locate_model(encoder["name"], encoder["revision"]) if encoder else None


def stored_corpus(snapshot: Snapshot, language: str) -> "Corpus":
    from sensemill.tasks.senses.corpus import EXAMPLE_COLUMNS, Corpus

    examples = EXAMPLES.part(language)
    batches = partial(snapshot.batches, examples, EXAMPLE_COLUMNS)
    return Corpus(language, snapshot.table(SENSES.part(language)), batches, snapshot.rows(examples))


def choice(snapshot: Snapshot, settings: SenseSettings) -> Recipe:
    """The default model and its budget: as set, or else as the release remembers them."""
    given = settings.model_dump(include={"model", "budget"}, exclude_none=True)
    return {"model": "cascade", "budget": 60, **snapshot.manifest.recipes.get(CHOICE, {}), **given}


def language_tagger(snapshot: Snapshot, language: str, kind: str, budget: int, device: str) -> "Tagger":
    from sensemill.tasks.senses.tagger import Tagger

    encoder = None if kind == "fast" else model_encoder(snapshot, language)
    return Tagger(_open(snapshot.model_folder(model_name(language))), kind, encoder, budget, device)


def tag_rulings(taggers: dict[str, "Tagger"], rulings: pa.Table, passages: pa.Table) -> pa.Table:
    """Rows of `sense_tags`. Rulings in a language without a tagger have none."""
    from sensemill.tasks.senses.rulings import tag_passages

    parts = [SENSE_TAGS.schema.empty_table().drop_columns("content_key")]
    for language, tagger in taggers.items():
        own = rulings.filter(pc.field("language") == language)["ruling_id"].combine_chunks()
        parts.append(
            tag_passages(tagger, passages.filter(pc.field("ruling_id").isin(own))).cast(parts[0].schema)
        )
    return pa.concat_tables(parts)


@lru_cache(maxsize=4)
def _open(folder: Path) -> "SenseModel":
    from sensemill.tasks.senses.model import SenseModel

    return SenseModel(folder)
