"""A parameter study: trains one model after another beside the store, and publishes none."""

import json
import shutil
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import polars as pl
from filelock import FileLock

from sensemill.flows import sense_models
from sensemill.flows.progress import console, show_progress
from sensemill.flows.recipes import code_version
from sensemill.flows.sense_training import MULTILINGUAL_ENCODER
from sensemill.infra.store.snapshot import Snapshot
from sensemill.schemas.digests import digest
from sensemill.schemas.facts import language_facts
from sensemill.schemas.folders import cache_folder
from sensemill.tasks.embeddings.hub import ModelFiles, locate_model
from sensemill.tasks.evaluation.grid import Trial
from sensemill.tasks.evaluation.measures import headline
from sensemill.tasks.evaluation.wording import trial_name
from sensemill.tasks.senses.model import SenseModel
from sensemill.tasks.senses.tagger import Tagger
from sensemill.tasks.senses.training import train_model

Judge = Callable[[Tagger], pl.DataFrame]


def run_study(
    snapshot: Snapshot, language: str, trials: Sequence[Trial], uses: pl.DataFrame, judge: Judge
) -> list[dict[str, Any]]:
    """Each trial's figures. They are cached, so a study that was cut off or widened does only the rest."""
    code = [code_version(module) for module in ("senses.training", "senses.tagger", "evaluation.measures")]
    inputs = digest(snapshot.manifest.model_dump(mode="json"), language, uses.write_ndjson().encode(), code)
    results = []
    encoders = [_encoder(snapshot, language, trial) for trial in trials]
    for number, (trial, encoder) in enumerate(zip(trials, encoders, strict=True), 1):
        key = digest(
            inputs, trial.model, trial.settings.model_dump(mode="json"), encoder and encoder.revision
        )
        kept = cache_folder("studies") / f"{key}.json"
        kept.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(kept.with_suffix(".lock")):
            if not kept.exists():
                label, work = f"trial {number} of {len(trials)}", kept.with_suffix("")
                console.print(f"{label}: {trial_name(trial.model, trial.varied)}", style="dim")
                figures = _run_trial(snapshot, language, trial, encoder, work, judge, label)
                (work / kept.name).write_text(json.dumps(figures), encoding="utf-8")
                (work / kept.name).replace(kept)
                shutil.rmtree(work)
        results.append({"model": trial.model, "settings": trial.varied, **json.loads(kept.read_bytes())})
    return results


def _encoder(snapshot: Snapshot, language: str, trial: Trial) -> ModelFiles | None:
    """As `train` chooses it: the one that is named, or the release's, or the language's usual one."""
    if trial.model == "fast" and not trial.settings.fast.pretrained:
        return None
    if trial.settings.context.encoder:
        return locate_model(trial.settings.context.encoder)
    usual = language_facts(language, "senses.toml").get("encoder", MULTILINGUAL_ENCODER)
    return sense_models.model_encoder(snapshot, language) or locate_model(usual)


def _run_trial(
    snapshot: Snapshot,
    language: str,
    trial: Trial,
    encoder: ModelFiles | None,
    work: Path,
    judge: Judge,
    label: str,
) -> dict[str, Any]:
    corpus = sense_models.stored_corpus(snapshot, language)
    with show_progress(label, 100, "%") as advance:
        info = train_model(
            work / "model", work, corpus, trial.settings, encoder, lambda done: advance(100 * done)
        )
    tagger = Tagger(SenseModel(work / "model"), trial.model, encoder, device=trial.settings.device)
    curve = info.get("curve" if trial.model == "fast" else "context_curve") or []
    last = curve[-1] if curve else {}
    return {
        **headline(judge(tagger)),
        "dev_micro": last.get("micro"),
        "dev_macro": last.get("macro"),
        "curve": curve,
    }
