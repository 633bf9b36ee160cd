"""The `train` and `tag` stages."""

from functools import partial

import pyarrow as pa

from sensemill.flows import sense_models
from sensemill.flows.layers import Layer, RulingBatch, derive
from sensemill.flows.recipes import code_version
from sensemill.flows.run import Run
from sensemill.flows.sense_models import (
    CHOICE,
    TAG_LAYER,
    model_info,
    model_languages,
    model_name,
    priors_name,
)
from sensemill.flows.sense_priors import update_priors
from sensemill.flows.sense_training import forget, forget_unused_encoders, has_unlisted_senses, update_model
from sensemill.schemas.errors import SensemillError
from sensemill.schemas.release import Recipe
from sensemill.schemas.table import Table
from sensemill.schemas.tables.rulings import RULINGS
from sensemill.schemas.tables.senses import SENSE_TAGS
from sensemill.schemas.tables.wiki import SENSES

_SHARD_CHARACTERS = {"fast": 20_000_000, "cascade": 600_000, "context": 200_000}


def train(run: Run) -> None:
    view, settings = run.draft.view, run.settings.senses
    languages = [code for code in view.partitions(SENSES) if view.rows(SENSES.part(code))]
    for language in set(model_languages(view)) - set(languages):
        if run.begins(f"{language} has no senses any more"):
            forget(run, model_name(language))
            forget(run, priors_name(language))
    if not languages:
        run.lacks("The store has no senses. Read a wiki first: sensemill wiki dewiki", after=["inventory"])
        return
    choice = sense_models.choice(view, settings)
    has_context = any("context" in model_info(view, code)["kinds"] for code in model_languages(view))
    if run.command == "train" and not settings.model and not has_context and choice["model"] == "fast":
        run.note("A plain train builds all three models, and cascade is the default again. See --model.")
        choice["model"] = "cascade"
    for language in languages:
        update_model(run, language, choice["model"] != "fast" or (has_context and not settings.model))
        update_priors(run, language)
    view = run.draft.view
    if any(choice["model"] not in model_info(view, code)["kinds"] for code in model_languages(view)):
        choice["model"] = "fast"
    _remember(run, choice)
    forget_unused_encoders(run)


def tag(run: Run) -> None:
    view, settings = run.draft.view, run.settings.senses
    languages, choice = model_languages(view), sense_models.choice(view, settings)
    if not languages and not view.rows(SENSE_TAGS):
        run.lacks("The store has no sense model. Make one first: sensemill train", after=["train"])
    elif not view.rows(RULINGS):
        run.lacks("There are no rulings to tag. Add some first: sensemill rulings SRC.", after=["rulings"])
    else:
        if not run.waits_for("train"):
            sense_models.require_kind(view, choice["model"])
            if any(has_unlisted_senses(view, code) for code in languages):
                raise SensemillError(
                    "The sense model has senses that are no longer listed. Run: sensemill train"
                )
        names = [name for code in languages for name in (model_name(code), priors_name(code))]
        recipe = {
            "weights": {name: model.id for name, model in view.manifest.models.items() if name in names},
            "model": choice["model"],
            "budget": choice["budget"] if choice["model"] == "cascade" else None,
            "code": code_version("senses.rulings"),
        }
        work, size = partial(_tag_batch, choice, settings.device), _SHARD_CHARACTERS[choice["model"]]
        derive(run, Layer(TAG_LAYER, (SENSE_TAGS,), recipe, work, size, after=("train",)))
        _remember(run, choice)


def _remember(run: Run, choice: Recipe) -> None:
    if run.draft.recipe(CHOICE) not in (None, choice) and not run.reports[-1].reasons:
        run.begins(f"the default is now {choice['model']}, with a budget of {choice['budget']}")
    if not run.dry:
        run.draft.record(CHOICE, choice)


def _tag_batch(choice: Recipe, device: str, batch: RulingBatch) -> dict[Table, pa.Table]:
    taggers = {
        code: sense_models.language_tagger(batch.snapshot, code, choice["model"], choice["budget"], device)
        for code in set(model_languages(batch.snapshot)).intersection(batch.rulings["language"].to_pylist())
    }
    return {
        SENSE_TAGS: sense_models.tag_rulings(dict(sorted(taggers.items())), batch.rulings, batch.passages)
    }
