"""What the analyses share: the rulings as running text, and the way their results are kept."""

import json
import shutil
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sensemill.flows.run import Run
from sensemill.infra.store.catalog import find_release
from sensemill.infra.store.draft import TRAINED_ON
from sensemill.infra.store.snapshot import Snapshot, sql_in
from sensemill.schemas.digests import digest, file_sha256
from sensemill.schemas.errors import InputError, SensemillError
from sensemill.schemas.release import Recipe
from sensemill.schemas.settings.embeddings import DEFAULT_ENCODER
from sensemill.schemas.table import Table
from sensemill.schemas.tables.rulings import PASSAGES, RULINGS
from sensemill.tasks.embeddings.hub import locate_model
from sensemill.tasks.wiki.compression import explained

REPORT = "report.html"
RESULTS = "results.json"
NO_RULINGS = "There are no rulings to analyse. Add some first: sensemill rulings SRC."
# These are the source's metadata, and a title often gives the ruling's label away.
_RUNNING_TEXT = "section NOT IN ('title', 'norms', 'history')"
_RULINGS_PER_READ = 2000

Row = dict[str, Any]


@dataclass(frozen=True)
class Outcome:
    results: dict[str, Any]
    """Figures. They are kept in the store, so they quote no ruling."""
    ruling_ids: Collection[str]
    notes: Sequence[str] = ()


@dataclass(frozen=True)
class Folders:
    kept: Path
    """Its files go to the store and to the user."""
    quoting: Path
    """Its files quote rulings, so they go only to the user: a withdrawn ruling must leave the store."""
    scratch: Path
    """Survives an interruption."""


def analysed_release(run: Run) -> Snapshot:
    """What an analysis reads. Its results always go into a new release on top of the latest."""
    wanted, location = run.settings.analyses.release, run.draft.location
    return Snapshot(location, run.draft.base if wanted is None else find_release(location, wanted))


def analyse(
    run: Run, name: str, recipe: Recipe, out: Path, names: Sequence[str], work: Callable[[Folders], Outcome]
) -> None:
    """Do the work unless its results still hold, keep them under `name`, and write them to `out`.

    `names` are files that it will write. They are checked first, so that no long run ends in a refusal.
    """
    _replaceable(out, [*names, REPORT])
    model = run.draft.manifest.models.get(name)
    quoting = model.info["quoting"] if model else {}
    absent = any(
        not (out / file).is_file() or file_sha256(out / file) != sha for file, sha in quoting.items()
    )
    sources = {file: out / file for file in quoting}
    if run.begins(run.outdated(name, recipe) or (f"{out} lacks the results" if absent else None)):
        with explained(out):
            out.mkdir(parents=True, exist_ok=True)
        root = run.work_folder(recipe)
        folders = Folders(root / "kept", root / "quoting", root / "scratch")
        for folder in (folders.kept, folders.quoting):
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
        folders.scratch.mkdir(exist_ok=True)
        outcome = work(folders)
        sources = {path.name: path for path in folders.quoting.iterdir()}
        quoting = {file: file_sha256(path) for file, path in sources.items()}
        info = {"results": outcome.results, "notes": outcome.notes, "quoting": quoting}
        (folders.kept / RESULTS).write_text(json.dumps(outcome.results), encoding="utf-8")
        model = run.draft.put_model(name, folders.kept, recipe, info=info, ruling_ids=outcome.ruling_ids)
    if run.dry or model is None:
        return
    kept = {file: sha for file, sha in model.files.items() if file not in (TRAINED_ON, RESULTS)}
    stored = run.draft.view.model_folder(name)
    record = {**model.info["results"], "made_from": model.recipe, "files": kept | quoting}
    _deliver(out, sources | {file: stored / file for file in kept}, record)
    run.results |= {**model.info["results"], "report": str(out / REPORT)}
    for note in model.info["notes"]:
        run.note(note)


def _replaceable(out: Path, names: Collection[str]) -> dict[str, str]:
    """The files of an earlier run. Anything that someone else wrote or edited is never overwritten."""
    remedy = "Move it away, or name another folder with --out."
    if out.exists() and not out.is_dir():
        raise InputError(out, "is a file, but the results need a folder", remedy)
    try:
        earlier = json.loads((out / RESULTS).read_bytes())["files"] if (out / RESULTS).exists() else {}
        listed = {
            file: sha for file, sha in earlier.items() if out.resolve() in (out / file).resolve().parents
        }
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise InputError(
            out / RESULTS, "was not written by sensemill and would be overwritten", remedy
        ) from error
    for file in {*names, *listed}:
        if (out / file).exists() and (
            not (out / file).is_file() or file_sha256(out / file) != listed.get(file)
        ):
            raise InputError(out / file, "is not as sensemill wrote it, and would be overwritten", remedy)
    return listed


def _deliver(out: Path, sources: dict[str, Path], record: dict[str, Any]) -> None:
    earlier = _replaceable(out, sources)
    with explained(out):
        out.mkdir(parents=True, exist_ok=True)
        for file, sha in earlier.items():
            if record["files"].get(file) != sha:
                (out / file).unlink(missing_ok=True)
        partial = out / ".partial"
        partial.write_text(json.dumps(record, indent=1, ensure_ascii=False), encoding="utf-8")
        partial.replace(out / RESULTS)
        for file, source in sources.items():
            if not (out / file).exists():
                (out / file).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(source, partial).replace(out / file)


def input_digest(path: Path | None, out: Path) -> str | None:
    """Name a file or folder by its content. It must not be among the results that will be replaced."""
    if path is None:
        return None
    if path.resolve() in (out.resolve(), *((out / file).resolve() for file in _replaceable(out, ()))):
        raise InputError(path, "is an input, and would be overwritten", "Name another folder with --out.")
    with explained(path):
        if not path.is_dir():
            return file_sha256(path)
        return digest({str(f.relative_to(path)): file_sha256(f) for f in path.rglob("*") if f.is_file()})


def table_versions(view: Snapshot, *tables: Table) -> dict[str, list[int]]:
    return {t.name: [state.version for state in view.manifest.partitions(t).values()] for t in tables}


def read_rulings(view: Snapshot, *columns: str) -> list[Row]:
    """In a shuffled order that depends on the ids alone, so that any first few are a fair sample."""
    rows = view.table(RULINGS, ["ruling_id", "language", *columns]).to_pylist()
    return sorted(rows, key=lambda row: (digest(row["ruling_id"].rpartition(":")[2]), row["ruling_id"]))


def in_language(rulings: Sequence[Row], language: str | None) -> tuple[str, list[Row]]:
    """The rulings in this language, or in the most frequent one."""
    counts = Counter(ruling["language"] for ruling in rulings)
    language = language or counts.most_common(1)[0][0]
    if language not in counts:
        raise SensemillError(
            f"No ruling has the language {language!r}. Choose from {', '.join(sorted(counts))}."
        )
    return language, [ruling for ruling in rulings if ruling["language"] == language]


def extra_field(ruling: Row, name: str) -> Any:
    return json.loads(ruling["extra"] or "{}").get(name)


def rows_by_ruling(
    view: Snapshot, table: Table, columns: Sequence[str], rulings: Sequence[Row], where: str = "true"
) -> Iterator[list[Row]]:
    """Stream each ruling's rows, in the order of `rulings`."""
    for start in range(0, len(rulings), _RULINGS_PER_READ):
        ids = [ruling["ruling_id"] for ruling in rulings[start : start + _RULINGS_PER_READ]]
        rows = defaultdict(list)
        for row in view.table(
            table, ["ruling_id", *columns], f"{sql_in('ruling_id', ids)} AND {where}"
        ).to_pylist():
            rows[row["ruling_id"]].append(row)
        yield from (rows[ruling_id] for ruling_id in ids)


def read_passages(view: Snapshot, rulings: Sequence[Row]) -> Iterator[list[Row]]:
    columns = ["passage_id", "position", "section", "text"]
    for passages in rows_by_ruling(view, PASSAGES, columns, rulings, _RUNNING_TEXT):
        yield sorted(passages, key=lambda passage: passage["position"])


def read_texts(view: Snapshot, rulings: Sequence[Row], characters: int | None = None) -> Iterator[str]:
    for passages in read_passages(view, rulings):
        yield "\n\n".join(passage["text"] for passage in passages)[:characters]


def write_json_lines(path: Path, rows: Iterable[Row]) -> None:
    with path.open("w", encoding="utf-8") as file:
        file.writelines(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)


def usual_encoder(run: Run, view: Snapshot) -> str:
    return view.manifest.encoder or run.settings.embeddings.encoder or DEFAULT_ENCODER


def pretrained_revision(run: Run, name: str, key: str, model: str) -> str | None:
    """A dry run downloads nothing, so it takes the revision that the analysis `name` recorded under `key`."""
    if run.dry and not Path(model).expanduser().is_dir():
        return (run.draft.recipe(name) or {}).get(key)
    return locate_model(model).revision
