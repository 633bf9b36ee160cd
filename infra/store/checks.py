"""The checks that a release passes before it appears, and the fuller ones of `verify`."""

from collections.abc import Iterator

import pyarrow as pa
import pyarrow.compute as pc

from sensemill.infra.store import catalog
from sensemill.infra.store.commits import fragments_of
from sensemill.infra.store.location import Location
from sensemill.infra.store.snapshot import Snapshot
from sensemill.infra.store.staging import data_files, missing_files, model_files
from sensemill.schemas.digests import file_sha256
from sensemill.schemas.errors import StoreError
from sensemill.schemas.release import Manifest, TableState
from sensemill.schemas.table import Table
from sensemill.schemas.tables import TABLES
from sensemill.schemas.tables.accounts import LEDGER
from sensemill.schemas.tables.rulings import PASSAGES, RULINGS


def declaration(state: TableState) -> Table:
    return TABLES[state.name].part(state.partition) if state.partition else TABLES[state.name]


def publishing_problems(release: Snapshot, base: Manifest) -> list[str]:
    """Check what changed. Rows were checked shard by shard as they were written."""
    tables = [state for name, state in release.manifest.tables.items() if state != base.tables.get(name)]
    problems = [problem for state in tables for problem in _lost_files(release, declaration(state))]
    for name, model in release.manifest.models.items():
        if model != base.models.get(name) and missing_files(release.location, model_files(model)):
            problems.append(f"a file of the model {name} is missing")
    if not problems and any(state.name in (RULINGS.name, LEDGER.name) for state in tables):
        problems += _repeated_keys(release, RULINGS)
        for layer in release.partitions(LEDGER):
            problems += [*_repeated_keys(release, LEDGER.part(layer)), *_orphans(release, LEDGER.part(layer))]
    return problems


def store_problems(location: Location, release: str | None = None) -> tuple[list[int], list[str]]:
    """Read every row and model file of one release or all. Returns their numbers and their faults."""
    manifests = [catalog.find_release(location, release)] if release else catalog.all_releases(location)
    problems = [
        f"The withdrawal of {one.ruling_ids[0]} was interrupted. Run it again."
        for one in catalog.withdrawals(location).values()
        if not one.finished
    ]
    sound = Manifest()
    for manifest in manifests:
        found = _release_problems(Snapshot(location, manifest), sound)
        problems += [f"Release {manifest.number}: {problem}." for problem in found]
        sound = Manifest() if found else manifest
    return [manifest.number for manifest in manifests], problems


def _release_problems(release: Snapshot, sound: Manifest) -> list[str]:
    """What the `sound` release shares with this one has been read already."""
    problems: list[str] = []
    same_rulings = release.manifest.tables.get(RULINGS.name) == sound.tables.get(RULINGS.name)
    for stored_name, state in release.manifest.tables.items():
        if state == sound.tables.get(stored_name) and (same_rulings or not state.per_ruling):
            continue
        try:
            problems += list(_lost_files(release, declaration(state))) or _table_problems(release, state)
        except (OSError, ValueError, pa.ArrowException, StoreError) as error:
            cause = str(error.__cause__ or error).splitlines()[0][:200]
            problems.append(f"{declaration(state).stored_name} cannot be read ({cause})")
    for name, model in release.manifest.models.items():
        if model == sound.models.get(name):
            continue
        if missing_files(release.location, model_files(model)):
            problems.append(f"a file of the model {name} is missing")
            continue
        folder = release.model_folder(name)
        if any(file_sha256(folder / file) != checksum for file, checksum in model.files.items()):
            problems.append(f"a file of the model {name} does not match its checksum")
    return problems


def _table_problems(release: Snapshot, state: TableState) -> list[str]:
    table, rows, broken = declaration(state), 0, set()
    for batch in release.batches(table):
        rows += batch.num_rows
        broken.update(table.problems(pa.table(batch)))
    problems = [f"in {table.stored_name}, {problem}" for problem in sorted(broken)]
    if rows != state.rows:
        problems.append(f"{table.stored_name} has {rows} rows instead of {state.rows}")
    if state.per_ruling or table == PASSAGES:
        problems += _orphans(release, table)
    return [*problems, *_repeated_keys(release, table)]


def _lost_files(release: Snapshot, table: Table) -> Iterator[str]:
    for dataset in release.datasets(table):
        if lost := missing_files(release.location, data_files(table.stored_name, fragments_of(dataset))):
            yield f"the file {min(lost)} is missing"


def _repeated_keys(release: Snapshot, table: Table) -> Iterator[str]:
    if table.key:
        keys = release.table(table, table.key)
        if keys.group_by(list(table.key)).aggregate([]).num_rows != keys.num_rows:
            yield f"a key of {table.stored_name} repeats"


def _orphans(release: Snapshot, table: Table) -> Iterator[str]:
    current = release.table(RULINGS, ["content_key"])["content_key"].combine_chunks()
    batches = release.batches(table, ["content_key"], batch_rows=1 << 18)
    if any(pc.is_in(batch["content_key"].unique(), current).false_count for batch in batches):
        yield f"{table.stored_name} has rows from a text that the release does not hold"
