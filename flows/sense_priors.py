"""Adapting a sense model to the rulings' sense frequencies, once, so that tags do not drift."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from sensemill.flows.recipes import code_version
from sensemill.flows.run import Run
from sensemill.flows.sense_models import PRIORS_FILE, bare_tagger, model_name, priors_name
from sensemill.flows.sense_training import forget
from sensemill.infra.store.snapshot import sql_in, sql_text
from sensemill.schemas.digests import digest
from sensemill.schemas.release import Recipe
from sensemill.schemas.tables.rulings import PASSAGES, RULINGS

if TYPE_CHECKING:
    import polars as pl

    from sensemill.tasks.senses.adaptation import Verdicts
    from sensemill.tasks.senses.tagger import Tagger

LEAST_RULINGS = 10
_RULINGS_AT_ONCE = 50


def update_priors(run: Run, language: str) -> None:
    """`sensemill train` follows the rulings as they are now. A nightly run keeps what was frozen."""
    draft, name, most = run.draft, priors_name(language), run.settings.senses.adaptation_rulings
    model = draft.manifest.models.get(model_name(language))
    if model is None:
        return
    rulings = draft.view.table(RULINGS, ["ruling_id", "content_key"], f"language = {sql_text(language)}")
    # Content keys are digests, so the lowest are a random sample that few changes touch.
    sample = rulings.sort_by("content_key").slice(0, most * (len(rulings) >= LEAST_RULINGS)).to_pydict()
    recipe = {"model": model.id, "adaptation_rulings": most, "code": code_version("senses.adaptation")}
    frozen, drawn = draft.recipe(name), digest(sample["content_key"])
    if frozen and run.command != "train" and not run.outdated(name, {**recipe, "rulings": frozen["rulings"]}):
        adapted_to = draft.manifest.models[name].info["rulings"]
        if len(sample["ruling_id"]) >= 2 * adapted_to:
            run.note(
                f"{language}: the sense frequencies are those of {adapted_to:,} rulings, and there are now "
                f"{len(rulings):,}. To adapt them: sensemill train"
            )
        return
    recipe["rulings"] = drawn
    if not sample["ruling_id"]:
        if frozen and run.begins("the sense frequencies are Wikipedia's again"):
            forget(run, name)
    elif run.begins(
        run.outdated(name, recipe) if frozen else "not adapted to the rulings yet"
    ) and not draft.adopt_staged_model(name, recipe):
        _adapt(run, language, recipe, sample["ruling_id"])


def _adapt(run: Run, language: str, recipe: Recipe, ruling_ids: list[str]) -> None:
    from safetensors.numpy import save_file

    from sensemill.tasks.senses.adaptation import adapt_priors

    view, folder = run.draft.view, run.work_folder(recipe)
    kind = "cascade" if view.manifest.models[model_name(language)].recipe["context"] else "fast"
    open_tagger = partial(bare_tagger, view, model_name(language), kind, run.settings.senses.device)
    passages = (
        view.table(
            PASSAGES,
            ["ruling_id", "position", "text"],
            sql_in("ruling_id", ruling_ids[first:][:_RULINGS_AT_ONCE]),
        )
        for first in range(0, len(ruling_ids), _RULINGS_AT_ONCE)
    )
    priors = adapt_priors(open_tagger(), passages, partial(_judge_on_workers, run, open_tagger))
    save_file({"priors": priors}, folder / PRIORS_FILE)
    run.draft.put_model(
        priors_name(language), folder, recipe, info={"rulings": len(ruling_ids)}, ruling_ids=ruling_ids
    )
    run.note(f"{language}: sense frequencies were adapted to {len(ruling_ids):,} rulings.")


def _judge_on_workers(
    run: Run, open_tagger: Callable[[], "Tagger"], batches: list["pl.DataFrame"]
) -> list["Verdicts"]:
    calls = ((number, open_tagger, batch) for number, batch in enumerate(batches))
    verdicts: dict[int, Verdicts] = {}
    with run.progress("adapting to the rulings", len(batches), "batches") as advance:
        for number, verdict in run.cluster.map(_judge_batch, calls, run.draft.give_way):
            verdicts[number] = verdict
            advance(len(verdicts))
    return [verdicts[number] for number in range(len(batches))]


def _judge_batch(
    number: int, open_tagger: Callable[[], "Tagger"], uses: "pl.DataFrame"
) -> tuple[int, "Verdicts"]:
    from sensemill.tasks.senses.adaptation import judge

    return number, judge(open_tagger(), uses)
