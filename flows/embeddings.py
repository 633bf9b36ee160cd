"""The `embed` stage: a layer of vectors per encoder, and the choice of the one that readers see."""

import shutil
from functools import partial
from pathlib import Path
from shlex import quote

import pyarrow as pa

from sensemill.flows.layers import Layer, RulingBatch, derive
from sensemill.flows.recipes import code_version
from sensemill.flows.recorded_models import RecordedModel
from sensemill.flows.run import Run
from sensemill.infra.store.snapshot import Snapshot
from sensemill.schemas.errors import SensemillError
from sensemill.schemas.release import Recipe
from sensemill.schemas.settings.embeddings import DEFAULT_ENCODER
from sensemill.schemas.table import Table
from sensemill.schemas.tables.accounts import LEDGER
from sensemill.schemas.tables.embeddings import EMBEDDINGS, SECTION_EMBEDDINGS
from sensemill.schemas.tables.rulings import RULINGS
from sensemill.tasks.embeddings.convert import converted_folder, read_facts
from sensemill.tasks.embeddings.encoder import open_encoder
from sensemill.tasks.embeddings.hub import locate_model
from sensemill.tasks.embeddings.rulings import embed_rulings

_SHARD_CHARACTERS = 600_000


def embed(run: Run) -> None:
    draft, settings = run.draft, run.settings.embeddings
    name = _full_name(settings.encoder or draft.manifest.encoder or DEFAULT_ENCODER)
    for dropped in settings.drop:
        _drop(run, _full_name(dropped), name)
    if not draft.view.rows(RULINGS):
        run.lacks("There are no rulings to embed. Add some first: sensemill rulings SRC.", after=("rulings",))
        return
    earlier = draft.recipe(_layer_name(name))
    model = earlier["model"] if earlier else None
    if model is None or _names_another_version(run, name, model):
        if not run.begins(f"{name} is {'new' if model is None else 'at another revision'}"):
            return
        model = _take_in(run, name)

    exact = bool(earlier and earlier["exact"]) if settings.exact is None else settings.exact
    vector = pa.list_(pa.float32(), model["dimensions"])
    tables = (EMBEDDINGS.part(name, vector=vector), SECTION_EMBEDDINGS.part(name, vector=vector))
    recipe = {"model": model, "exact": exact, "code": code_version("embeddings.rulings")}
    work = partial(_embed_batch, tables, model, exact, settings.device)
    derive(run, Layer(_layer_name(name), tables, recipe, work, _SHARD_CHARACTERS))
    if (before := draft.manifest.encoder) not in (None, name):
        run.begins(f"readers switch from {before} to {name}")
        if before in encoders(draft.view):
            run.note(f"The earlier vectors stay. To switch back: sensemill embed --encoder {quote(before)}")
    if not run.dry:
        draft.manifest.encoder = name


def encoders(snapshot: Snapshot) -> list[str]:
    """Those that the release has vectors of."""
    states = snapshot.manifest.tables.values()
    return sorted(str(state.partition) for state in states if state.name == EMBEDDINGS.name)


def release_encoder(snapshot: Snapshot) -> RecordedModel:
    """The very model that made the vectors which the release's readers see."""
    return _recorded(
        snapshot, snapshot.manifest.recipes[_layer_name(str(snapshot.manifest.encoder))]["model"]
    )


def _drop(run: Run, name: str, current: str) -> None:
    draft, known = run.draft, encoders(run.draft.view)
    if name == current:
        raise SensemillError(f"Readers use {name}, so it cannot be dropped. Switch with --encoder NAME.")
    if name not in known:
        run.note(f"There are no vectors by {name} to drop. The release has: {', '.join(known) or 'none'}.")
    elif run.begins(f"the vectors by {name} are dropped"):
        for table in (EMBEDDINGS.part(name), SECTION_EMBEDDINGS.part(name), LEDGER.part(_layer_name(name))):
            draft.drop(table)
        draft.manifest.models.pop(_stored_name(name), None)
        for recipe in (_layer_name(name), _stored_name(name)):
            draft.manifest.recipes.pop(recipe, None)


def _layer_name(encoder: str) -> str:
    return f"embed {encoder}"


def _stored_name(encoder: str) -> str:
    return f"encoder {encoder}"


def complete_encoder(snapshot: Snapshot, typed: str) -> str:
    """The name of an encoder that has embedded every ruling. Refreshes keep only the current one whole."""
    name = _full_name(typed)
    if missing := snapshot.rows(RULINGS) - snapshot.rows(LEDGER.part(_layer_name(name))):
        raise SensemillError(
            f"{missing:,} rulings of release {snapshot.manifest.number} have no vectors by {typed}. "
            f"Run: sensemill embed --encoder {typed}"
        )
    return name


def _full_name(name: str) -> str:
    """A folder is the same encoder from whichever directory it is named, and after it has been deleted."""
    folder = Path(name).expanduser()
    return str(folder.resolve()) if folder.is_dir() or name.startswith((".", "/", "~")) else name


def _names_another_version(run: Run, name: str, model: Recipe) -> bool:
    settings = run.settings.embeddings
    if model["is_local"]:
        return Path(name).is_dir() and locate_model(name).revision != model["revision"]
    if settings.revision in (None, model["revision"]):
        return False
    return run.dry or locate_model(name, settings.revision).revision != model["revision"]


def _take_in(run: Run, name: str) -> Recipe:
    """Fetch and convert the model. A folder is copied into the store, where workers and readers find it."""
    located = locate_model(name, run.settings.embeddings.revision)
    with run.progress("preparing the encoder"):
        facts = read_facts(converted_folder(located))
    model = {
        "name": name,
        "revision": located.revision,
        "is_local": located.is_local,
        "dimensions": facts.dimensions,
    }
    if located.is_local:
        copy = run.work_folder(model) / "encoder"
        shutil.copytree(located.folder, copy, ignore=shutil.ignore_patterns(".*"), dirs_exist_ok=True)
        run.draft.put_model(_stored_name(name), copy, model)
    return model


def _recorded(snapshot: Snapshot, model: Recipe) -> RecordedModel:
    return RecordedModel.of(snapshot, model, _stored_name(model["name"]))


def _embed_batch(
    tables: tuple[Table, Table], model: Recipe, exact: bool, device: str, batch: RulingBatch
) -> dict[Table, pa.Table]:
    encoder = open_encoder(_recorded(batch.snapshot, model), exact, device)
    made = embed_rulings(encoder, batch.rulings, batch.passages)
    return {
        table: rows.append_column("encoder", pa.repeat(model["name"], rows.num_rows))
        for table, rows in zip(tables, made, strict=True)
    }
