"""Where a release keeps its sense models, and opening them."""

from functools import lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pyarrow as pa
import pyarrow.compute as pc

from sensemill.flows.recorded_models import RecordedModel
from sensemill.infra.store.snapshot import Snapshot
from sensemill.schemas.errors import SensemillError
from sensemill.schemas.release import Recipe
from sensemill.schemas.settings.senses import DEFAULT_BUDGET, KINDS, SenseSettings
from sensemill.schemas.tables.senses import SENSE_TAGS
from sensemill.schemas.tables.wiki import EXAMPLES, SENSES

if TYPE_CHECKING:
    from sensemill.tasks.senses.corpus import Corpus
    from sensemill.tasks.senses.model import SenseModel
    from sensemill.tasks.senses.tagger import Tagger

TAG_LAYER = "tag"
CHOICE = "tagger"
"""The recipe that remembers the default model and its budget."""
PRIORS_FILE = "priors.safetensors"


def model_name(language: str) -> str:
    return f"senses {language}"


def priors_name(language: str) -> str:
    """The only part of a tagger that is learned from rulings."""
    return f"sense priors {language}"


def encoder_name(revision: str) -> str:
    """The store's copy of an encoder that was named by its folder."""
    return f"sense encoder {revision}"


def recorded_encoder(snapshot: Snapshot, encoder: Recipe | None) -> RecordedModel | None:
    return RecordedModel.of(snapshot, encoder, encoder_name(encoder["revision"])) if encoder else None


def model_languages(snapshot: Snapshot) -> list[str]:
    return [code for code in snapshot.partitions(SENSES) if model_name(code) in snapshot.manifest.models]


def model_info(snapshot: Snapshot, language: str) -> dict[str, Any]:
    return snapshot.manifest.models[model_name(language)].info


def model_encoder(snapshot: Snapshot, language: str) -> RecordedModel | None:
    """The very transformer that the language's model was trained with."""
    return _encoder_of(snapshot, model_name(language))


def stored_corpus(snapshot: Snapshot, language: str) -> "Corpus":
    from sensemill.tasks.senses.corpus import EXAMPLE_COLUMNS, Corpus

    examples = EXAMPLES.part(language)
    batches = partial(snapshot.batches, examples, EXAMPLE_COLUMNS)
    return Corpus(language, snapshot.table(SENSES.part(language)), batches, snapshot.rows(examples))


def choice(snapshot: Snapshot, settings: SenseSettings) -> Recipe:
    """The default model and its budget: as set, or else as the release remembers them."""
    given = settings.model_dump(include={"model", "budget"}, exclude_none=True)
    return {
        "model": "cascade",
        "budget": DEFAULT_BUDGET,
        **snapshot.manifest.recipes.get(CHOICE, {}),
        **given,
    }


def require_kind(snapshot: Snapshot, kind: str) -> None:
    if kind not in KINDS:
        raise SensemillError(f"There is no model {kind!r}. Choose from {', '.join(KINDS)}.")
    for language in model_languages(snapshot):
        if kind not in model_info(snapshot, language)["kinds"]:
            raise SensemillError("This release has only the fast model. Build all three: sensemill train.")


def bare_tagger(snapshot: Snapshot, name: str, kind: str, device: str) -> "Tagger":
    """The model stored under this name, with Wikipedia's sense frequencies."""
    from sensemill.tasks.senses.tagger import Tagger

    return Tagger(_open(snapshot.model_folder(name)), kind, _encoder_of(snapshot, name), device=device)


def language_tagger(snapshot: Snapshot, language: str, kind: str, budget: int, device: str) -> "Tagger":
    priors = priors_name(language)
    folder = snapshot.model_folder(priors) if priors in snapshot.manifest.models else None
    encoder = model_encoder(snapshot, language)
    return _tagger(snapshot.model_folder(model_name(language)), folder, kind, encoder, budget, device)


def tag_rulings(taggers: dict[str, "Tagger"], rulings: pa.Table, passages: pa.Table) -> pa.Table:
    """Rows of `sense_tags`. Rulings in a language without a tagger have none."""
    from sensemill.tasks.senses.rulings import tag_passages

    parts = [SENSE_TAGS.schema.empty_table().drop_columns("content_key")]
    for language, tagger in taggers.items():
        own = rulings.filter(pc.field("language") == language)["ruling_id"].combine_chunks()
        parts += tag_passages(tagger, passages.filter(pc.field("ruling_id").isin(own)))
    return pa.concat_tables(part.cast(parts[0].schema) for part in parts)


def _encoder_of(snapshot: Snapshot, name: str) -> RecordedModel | None:
    return recorded_encoder(snapshot, snapshot.manifest.models[name].recipe["encoder"])


@lru_cache(maxsize=4)
def _tagger(
    folder: Path, priors: Path | None, kind: str, encoder: RecordedModel | None, budget: int, device: str
) -> "Tagger":
    """It stays loaded between a worker's shards. A model's folder is named by its content."""
    from safetensors.numpy import load_file

    from sensemill.tasks.senses.tagger import Tagger

    adapted = load_file(priors / PRIORS_FILE)["priors"] if priors else None
    return Tagger(_open(folder), kind, encoder, budget, device, adapted)


@lru_cache(maxsize=2)
def _open(folder: Path) -> "SenseModel":
    from sensemill.tasks.senses.model import SenseModel

    return SenseModel(folder)
