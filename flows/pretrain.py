"""The `pretrain` stage: a language model trained on the rulings, or an encoder tuned on their citations."""

import shlex
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from sensemill.flows.analysis import (
    NO_RULINGS,
    REPORT,
    RESULTS,
    Folders,
    Outcome,
    Row,
    analyse,
    analysed_release,
    extra_field,
    in_language,
    input_digest,
    pretrained_revision,
    read_passages,
    read_rulings,
    read_texts,
    rows_by_ruling,
    table_versions,
    usual_encoder,
)
from sensemill.flows.recipes import code_version
from sensemill.flows.run import Run
from sensemill.infra.store.snapshot import Snapshot
from sensemill.schemas.errors import InputError, SensemillError
from sensemill.schemas.settings.analyses import PretrainSettings
from sensemill.schemas.tables.citations import CITATION_GRAPH, CITATIONS
from sensemill.schemas.tables.rulings import PASSAGES, RULINGS
from sensemill.tasks.embeddings.hub import locate_model
from sensemill.tasks.pretrain.probe import Probe, make_probe, probed_rulings, read_controls, summarise

if TYPE_CHECKING:
    from sensemill.tasks.pretrain.citation_pairs import CitingRuling

LANGUAGE_MODEL, TUNED_ENCODER = "language model", "tuned encoder"
MAX_TUNING_RULINGS = 50_000
_MODEL_FILES = ("config.json", "model.safetensors", "tokenizer.json", "tokenizer_config.json", "modules.json")
_CATEGORIES = ("category", "labels", "chamber", "court")


def pretrain(run: Run) -> None:
    settings, view = run.settings.analyses.pretrain, analysed_release(run)
    if not view.rows(RULINGS):
        run.lacks(NO_RULINGS)
        return
    tunes = settings.objective == "citations"
    name = TUNED_ENCODER if tunes else LANGUAGE_MODEL
    base = settings.base or (_untuned_encoder(run, view) if tunes else None)
    out = settings.out or Path("sensemill-encoder" if tunes else "sensemill-pretrain")
    if base and settings.size:
        raise SensemillError(f"{base} has its size already. Leave out --size, which is for a new BERT.")
    if base and Path(base).expanduser().resolve() == out.resolve():
        raise InputError(
            base, "is the model to continue, and would be overwritten", "Name another folder with --out."
        )
    recipe = {
        "settings": settings.model_dump(mode="json", exclude={"out", "device", "checkpoint_seconds"}),
        "base": base,
        "revision": pretrained_revision(run, name, "revision", base) if base else None,
        "controls": input_digest(settings.controls, out),
        "tables": table_versions(view, RULINGS, PASSAGES, *[CITATIONS, CITATION_GRAPH] * tunes),
        "code": code_version(f"pretrain.{'encoder_tuning' if tunes else 'language_model'}", "pretrain.probe"),
    }
    analyse(run, name, recipe, out, _MODEL_FILES, partial(_work, run, view, settings, base))
    if not run.dry:
        run.results["folder"] = str(out)
        if tunes:
            command = shlex.join(["sensemill", "embed", "--encoder", str(out), "--store", run.settings.store])
            run.note(f"Backfill with it: {command}")


def _untuned_encoder(run: Run, view: Snapshot) -> str:
    """Once the release uses a tuned encoder, the next tuning starts again from where that one did."""
    encoder, earlier = usual_encoder(run, view), run.draft.recipe(TUNED_ENCODER)
    return earlier["base"] if earlier and (Path(encoder) / RESULTS).is_file() else encoder


def _work(
    run: Run, view: Snapshot, settings: PretrainSettings, base: str | None, folders: Folders
) -> Outcome:
    from sensemill.tasks.pretrain.encoder_tuning import TunedEncoder
    from sensemill.tasks.pretrain.language_model import LanguageModel
    from sensemill.tasks.pretrain.report import pretrain_report

    everything = read_rulings(view, "date", "labels", "chamber", "court", "kind", "extra")
    language, candidates = in_language(everything, settings.language)
    rulings = [r for r in candidates if not settings.before or (r["date"] and r["date"] < settings.before)]
    if not rulings:
        raise SensemillError(f"No ruling is dated before {settings.before}. Name a later day.")
    category, probe = _probe(view, candidates, settings, language)
    folder = locate_model(base).folder if base else None

    learner: LanguageModel | TunedEncoder
    if settings.objective == "citations" and folder:
        rulings = _linked_first(view, rulings)[:MAX_TUNING_RULINGS]
        learner = TunedEncoder(list(_citing_rulings(view, rulings)), folder, settings)
    else:
        learner = LanguageModel(partial(read_texts, view, rulings), folder, settings)
    cosines = {"before": probe.cosines(learner.encode)}
    with run.progress("training", unit="steps") as advance:
        history, figures = learner.fit(language, folders.scratch, advance)
    cosines["after"] = probe.cosines(learner.encode)
    learner.save(folders.kept)

    probed = {moment: summarise(values) for moment, values in cosines.items()}
    results = {
        "model": base or f"BERT {settings.size or 'tiny'}",
        "parameters": sum(weight.numel() for weight in learner.model.parameters()),
        "device": str(learner.device),
        "from_release": view.manifest.number,
        "language": language,
        "rulings": len(rulings),
        "steps": len(history.losses),
        **figures,
        **figures["held_out"]["after"],
        "category": category,
        **probed["after"],
        "probe": probed,
    }
    (folders.kept / REPORT).write_text(pretrain_report(results, history.losses, cosines), encoding="utf-8")
    if history.resumed_at:
        run.note(f"Went on from the checkpoint at step {history.resumed_at:,}.")
    notes = []
    if len(candidates) < len(everything):
        notes.append(
            f"{len(everything) - len(candidates):,} rulings in other languages were left out (--language)."
        )
    if not category:
        notes.append(
            "No field divides the rulings into categories, so the probe takes them as one (--category)."
        )
    if not probe.controls:
        notes.append("The probe has no fact and fiction in this language (--controls).")
    return Outcome(results, [ruling["ruling_id"] for ruling in rulings], notes)


def _probe(
    view: Snapshot, rulings: Sequence[Row], settings: PretrainSettings, language: str
) -> tuple[str | None, Probe]:
    controls = read_controls(settings.controls, language)
    for field in [settings.category] if settings.category else _CATEGORIES:
        categories = [_category(ruling, field) for ruling in rulings]
        if chosen := probed_rulings(categories):
            texts = list(read_texts(view, [rulings[at] for at in chosen]))
            return field, make_probe(texts, [categories[at] for at in chosen], controls)
    if settings.category:
        raise SensemillError(
            f"The field {settings.category!r} does not divide the rulings into categories. Name labels,"
            " chamber, court, kind or a field of `extra`."
        )
    texts = list(read_texts(view, rulings[:100]))
    return None, make_probe(texts, [None] * len(texts), controls)


def _category(ruling: Row, field: str) -> str | None:
    value = ruling[field] if field in ruling else extra_field(ruling, field)
    value = next(iter(value), None) if isinstance(value, list) else value
    return None if value is None else str(value)


def _linked_first(view: Snapshot, rulings: Sequence[Row]) -> list[Row]:
    """Where not all rulings fit, keep those of the citation graph."""
    if len(rulings) <= MAX_TUNING_RULINGS:
        return list(rulings)
    graph = view.table(CITATION_GRAPH, ["ruling_id", "cited_ruling_id"])
    linked = {ruling_id for column in graph.columns for ruling_id in column.unique().to_pylist()}
    return sorted(rulings, key=lambda ruling: ruling["ruling_id"] not in linked)


def _citing_rulings(view: Snapshot, rulings: Sequence[Row]) -> Iterator["CitingRuling"]:
    from sensemill.tasks.pretrain.citation_pairs import citing_ruling

    citations = rows_by_ruling(view, CITATIONS, ["passage_id", "start", "end", "kind", "targets"], rulings)
    edges = rows_by_ruling(view, CITATION_GRAPH, ["passage_id", "end", "cited_ruling_id"], rulings)
    ids = (ruling["ruling_id"] for ruling in rulings)
    return map(citing_ruling, ids, read_passages(view, rulings), citations, edges)
