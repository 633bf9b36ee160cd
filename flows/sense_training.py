"""Keeping one language's sense model current. A clearly worse one does not replace it unasked."""

import shutil
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from sensemill.flows import sense_models
from sensemill.flows.recipes import code_version, what_changed
from sensemill.flows.run import Run
from sensemill.flows.sense_models import bare_tagger, encoder_name, model_name, recorded_encoder
from sensemill.infra.store.snapshot import Snapshot
from sensemill.schemas.digests import digest
from sensemill.schemas.errors import SensemillError
from sensemill.schemas.facts import language_facts
from sensemill.schemas.release import Recipe
from sensemill.schemas.tables.wiki import EXAMPLES, SENSES
from sensemill.tasks.embeddings.hub import locate_model

MULTILINGUAL_ENCODER = "google-bert/bert-base-multilingual-cased"
_COMPARED_EXAMPLES, _READ_EXAMPLES, _READ_WORDS = 20_000, 500, 100


def update_model(run: Run, language: str, wants_context: bool) -> None:
    draft, name, waiting = run.draft, model_name(language), _waiting_name(language)
    current = draft.recipe(name)
    recipe = _recipe(run, language, wants_context or bool(current and current["context"]))
    if run.outdated(name, recipe) and not wants_context:
        recipe = _recipe(run, language, has_context=False)
    why = run.outdated(name, recipe)
    was_refused = why and not what_changed(draft.recipe(waiting), recipe)
    if was_refused and not run.settings.senses.accept_worse:
        run.note(f"{language}: a worse model waits. To use it: sensemill train --accept-worse")
    elif run.begins(why, after=["inventory"]):
        if not was_refused and not draft.adopt_staged_model(waiting, recipe):
            _train(run, language, recipe)
        if not current or run.settings.senses.accept_worse or _holds_up(run, language):
            draft.manifest.models[name] = draft.manifest.models[waiting]
            draft.record(name, recipe)
    if not run.dry and not run.outdated(name, recipe):
        forget(run, waiting)


def forget(run: Run, name: str) -> None:
    run.draft.manifest.models.pop(name, None)
    run.draft.manifest.recipes.pop(name, None)


def forget_unused_encoders(run: Run) -> None:
    models = run.draft.manifest.models
    recipes = [model.recipe for name, model in models.items() if name.startswith(model_name(""))]
    used = {encoder_name(recipe["encoder"]["revision"]) for recipe in recipes if recipe["encoder"]}
    for name in [name for name in models if name.startswith(encoder_name("")) and name not in used]:
        forget(run, name)


def has_unlisted_senses(view: Snapshot, language: str) -> bool:
    """Whether the model in use would give tags that name a sense which has left the inventory."""
    if view.manifest.recipes[model_name(language)]["inventory"] == _inventory_version(view, language):
        return False
    from sensemill.tasks.senses.model import INVENTORY

    known = pq.read_table(view.model_folder(model_name(language)) / INVENTORY, columns=["sense_id"])
    listed = view.table(SENSES.part(language), ["sense_id"])
    return not pc.all(pc.is_in(known["sense_id"], listed["sense_id"].combine_chunks())).as_py()


def _inventory_version(view: Snapshot, language: str) -> str:
    return digest(view.manifest.recipes.get(f"inventory.{language}"))


def _waiting_name(language: str) -> str:
    return f"{model_name(language)} waiting"


def _recipe(run: Run, language: str, has_context: bool) -> Recipe:
    values = run.settings.senses.training_values()
    return {
        "inventory": _inventory_version(run.draft.view, language),
        "encoder": _encoder(run, language) if has_context or values["fast"]["pretrained"] else None,
        **values,
        "context": values["context"] if has_context else None,
        "code": code_version("senses.training"),
    }


def _encoder(run: Run, language: str) -> Recipe:
    """As named, or else as recorded. A name on the Hub stays at the revision that it was first used at."""
    given, draft = run.settings.senses.context.encoder, run.draft
    names = (_waiting_name(language), model_name(language))
    recorded = [encoder for name in names if (encoder := (draft.recipe(name) or {}).get("encoder"))]
    usual = language_facts(language, "senses.toml").get("encoder", MULTILINGUAL_ENCODER)
    if not given and recorded:
        return recorded[0 if run.settings.senses.accept_worse else -1]
    name = given or usual
    is_folder = Path(name).expanduser().is_dir()
    if is_folder or name.startswith((".", "/", "~")):
        name = str(Path(name).expanduser().resolve())
    if not is_folder and (known := [encoder for encoder in recorded if encoder["name"] == name]):
        return known[0]
    if run.dry and not is_folder:
        return {"name": name}
    located = locate_model(name)
    return {"name": name, "revision": located.revision, "is_local": located.is_local}


def _train(run: Run, language: str, recipe: Recipe) -> None:
    from sensemill.tasks.senses.training import train_model

    draft, work, encoder = run.draft, run.work_folder({"language": language, **recipe}), recipe["encoder"]
    if encoder and encoder["is_local"] and encoder_name(encoder["revision"]) not in draft.manifest.models:
        # Workers and readers may not see the folder, and it may go.
        shutil.copytree(
            encoder["name"], work / "encoder", ignore=shutil.ignore_patterns(".*"), dirs_exist_ok=True
        )
        draft.put_model(encoder_name(encoder["revision"]), work / "encoder", encoder)
    settings = run.settings.senses.model_copy(update={"model": "cascade" if recipe["context"] else "fast"})
    with run.progress(f"train {language}", 100, "%") as advance:
        info = train_model(
            work / "model",
            work,
            sense_models.stored_corpus(draft.view, language),
            settings,
            recorded_encoder(draft.view, encoder),
            lambda share: advance(100 * share),
        )
    draft.put_model(_waiting_name(language), work / "model", recipe, info=info)
    run.note(
        f"{language}: {', '.join(info['kinds'])} learned {info['senses']:,} senses "
        f"from {info['examples']:,} examples."
    )


def _holds_up(run: Run, language: str) -> bool:
    """Compare the new model with the old, as the default tagger if both have that."""
    from sensemill.tasks.senses.comparison import compare_taggers

    view, names = run.draft.view, (model_name(language), _waiting_name(language))
    kind = sense_models.choice(view, run.settings.senses)["model"]
    old_recipe, new_recipe = (view.manifest.models[name].recipe for name in names)
    kind = kind if old_recipe["context"] and new_recipe["context"] else "fast"
    if old_recipe["code"] != new_recipe["code"]:
        # This version of the code cannot be trusted to apply the old model.
        return True
    old, new = (bare_tagger(view, name, kind, run.settings.senses.device) for name in names)
    with run.progress("comparing with the model in use"):
        result = compare_taggers(old, new, _test_examples(view, language, kind))
    if not result.is_worse:
        return True
    finding = (
        f"{language}: the new model is right on {result.new:.1%} of {result.examples:,} held-out examples, "
        f"the old on {result.old:.1%}"
    )
    if has_unlisted_senses(view, language):
        raise SensemillError(
            f"{finding}, and the old has senses that are no longer listed. Nothing was published. "
            "To use the new one, run again with senses.accept_worse = true, or train --accept-worse."
        )
    run.note(f"{finding}, so the old stays. To use the new one: sensemill train --accept-worse")
    return False


def _test_examples(view: Snapshot, language: str, kind: str) -> pa.Table:
    """Examples that neither model learned from. A transformer gets few words, as each needs prototypes."""
    import polars as pl

    held_out = view.scan(EXAMPLES.part(language), "split = 'test'")
    rows = held_out.select("word", "sense_id", "text", "start", "end").head(_COMPARED_EXAMPLES).collect()
    if kind != "fast":
        words = rows["word"].value_counts().sort("count", "word", descending=True).head(_READ_WORDS)
        rows = rows.filter(pl.col("word").is_in(words["word"].implode())).head(_READ_EXAMPLES)
    return rows.to_arrow()
