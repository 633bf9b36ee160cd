"""The `train` and `tag` stages."""

from functools import partial

import pyarrow as pa

from sensemill.flows import sense_models
from sensemill.flows.layers import Layer, RulingBatch, derive
from sensemill.flows.recipes import code_version
from sensemill.flows.run import Run
from sensemill.flows.sense_models import CHOICE, TAG_LAYER, model_languages, model_name
from sensemill.schemas.digests import digest
from sensemill.schemas.facts import language_facts
from sensemill.schemas.release import Recipe
from sensemill.schemas.table import Table
from sensemill.schemas.tables.rulings import RULINGS
from sensemill.schemas.tables.senses import SENSE_TAGS
from sensemill.schemas.tables.wiki import SENSES
from sensemill.tasks.embeddings.hub import locate_model


def train(run: Run) -> None:
    view, settings = run.draft.view, run.settings.senses
    languages = [code for code in view.partitions(SENSES) if view.rows(SENSES.part(code))]
    if not languages:
        run.lacks("The store has no senses. Read a wiki first: sensemill wiki dewiki", after=["inventory"])
        return
    choice = sense_models.choice(view, settings)
    for language in languages:
        name = language_facts(language, "senses.toml").get("encoder", "FacebookAI/xlm-roberta-base")
        located = None if choice["model"] == "fast" else locate_model(settings.context.encoder or name)
        recipe = {
            "inventory": digest(run.draft.recipe(f"inventory.{language}")),
            "encoder": located and {"name": settings.context.encoder or name, "revision": located.revision},
            "code": code_version("senses.training"),
        }
        if run.begins(run.outdated(model_name(language), recipe), after=["inventory"]):
            from sensemill.tasks.senses.training import train_model

            work = run.work_folder(recipe)
            info = train_model(
                work / "model", work, sense_models.stored_corpus(view, language), settings, located
            )
            run.draft.put_model(model_name(language), work / "model", recipe, info=info)
    if not run.dry:
        run.draft.record(CHOICE, choice)


def tag(run: Run) -> None:
    view = run.draft.view
    languages = model_languages(view)
    if not languages:
        run.lacks("The store has no sense model. Make one first: sensemill train", after=["train"])
    elif not view.rows(RULINGS):
        run.lacks("There are no rulings to tag. Add some first: sensemill rulings SRC.", after=["rulings"])
    else:
        choice = sense_models.choice(view, run.settings.senses)
        models = {code: view.manifest.models[model_name(code)].id for code in languages}
        recipe = {"models": models, **choice, "code": code_version("senses.rulings")}
        work = partial(_tag_batch, choice, run.settings.senses.device)
        derive(run, Layer(TAG_LAYER, (SENSE_TAGS,), recipe, work, 1_000_000, after=("train",)))
        if not run.dry:
            run.draft.record(CHOICE, choice)


def _tag_batch(choice: Recipe, device: str, batch: RulingBatch) -> dict[Table, pa.Table]:
    taggers = {
        code: sense_models.language_tagger(batch.snapshot, code, choice["model"], choice["budget"], device)
        for code in model_languages(batch.snapshot)
    }
    return {SENSE_TAGS: sense_models.tag_rulings(taggers, batch.rulings, batch.passages)}
