"""Removing a recalled ruling from every release, and from the disk."""

import json
import shutil
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
from lance.file import LanceFileReader

from sensemill.infra.downloads.rii import forget
from sensemill.infra.store import catalog
from sensemill.infra.store.checks import declaration
from sensemill.infra.store.cleanup import delete_files, unused_files
from sensemill.infra.store.commits import Change, commit
from sensemill.infra.store.draft import TRAINED_ON
from sensemill.infra.store.leases import Lease
from sensemill.infra.store.location import Location
from sensemill.infra.store.snapshot import Snapshot, sql_in
from sensemill.infra.store.staging import Fragment, data_files, staged_receipts, write_unchecked
from sensemill.schemas.digests import digest
from sensemill.schemas.errors import SensemillError
from sensemill.schemas.release import Manifest, TableState, Withdrawal
from sensemill.schemas.table import Table
from sensemill.schemas.tables import TABLES
from sensemill.schemas.tables.accounts import RECORDS
from sensemill.schemas.tables.rulings import RULINGS


@dataclass(frozen=True)
class Withdrawn:
    ruling_ids: list[str]
    releases: list[int]
    """Those that held the ruling."""
    models: list[str]
    """Those that learned from it."""


def withdraw(location: Location, typed_id: str, dry: bool = False) -> Withdrawn:
    """After a kill, calling this again finishes the job."""
    releases = catalog.all_releases(location)
    withdrawal = _find(location, releases, typed_id)
    ids = withdrawal.ruling_ids
    if dry:
        return Withdrawn(ids, _held_by(location, releases, ids), _trained_on(location, releases, ids))
    path = f"withdrawn/{digest(withdrawal.ruling_ids)}.json"
    location.write(path, withdrawal.model_copy(update={"finished": False}))
    with Lease(location, "withdraw") as lease:
        # Builds notice the lease, step aside, and go on when it is gone.
        lease.acquire(blocked_by={"gc", "withdraw"})
        lease.wait_for_others("build")
        releases = catalog.all_releases(location)
        held_by = _held_by(location, releases, ids)
        # A release from before the ruling arrived is clean, if no deleted release may have held it.
        first = held_by[0] if held_by else 1
        is_known = sum(release.number < first for release in releases) == first - 1
        _Eraser(location, ids).erase([r for r in releases if r.number >= first or not is_known])
        delete_files(location, unused_files(location, releases))
        for ruling_id in ids:
            forget(location.local_folder / "downloads" / "rii", ruling_id.partition(":")[2])
        shutil.rmtree(location.local_folder / "work", ignore_errors=True)
        location.write(path, withdrawal.model_copy(update={"finished": True}))
    return Withdrawn(ids, held_by, _trained_on(location, releases, ids))


class _WithHiddenRows(Snapshot):
    """A ruling that left before the oldest kept release still lies in that release's files."""

    def batches(
        self, table: Table, columns: Sequence[str] | None = None, where: str | None = None, *_: Any, **__: Any
    ) -> Iterator[pa.RecordBatch]:
        for dataset in self.datasets(table):
            options: dict[str, Any] = {
                "include_deleted_rows": True,
                "with_row_id": True,
                "late_materialization": False,
            }
            for batch in dataset.scanner(columns=list(columns or ()), filter=where, **options).to_batches():
                yield batch.drop_columns("_rowid")


def _held_by(location: Location, releases: Sequence[Manifest], ruling_ids: Collection[str]) -> list[int]:
    where = sql_in("ruling_id", ruling_ids)
    return [r.number for r in releases if Snapshot(location, r).table(RULINGS, ["ruling_id"], where).num_rows]


def _find(location: Location, releases: Sequence[Manifest], typed_id: str) -> Withdrawal:
    """Name the ruling under all its ids: several sources may hold it."""
    with_hidden = [_WithHiddenRows(location, release) for release in reversed(releases)]
    snapshots = [*(Snapshot(location, release) for release in reversed(releases)), *with_hidden]
    earlier = list(catalog.withdrawals(location).values())
    ids = next(filter(None, (snapshot.matching_ruling_ids(typed_id) for snapshot in snapshots)), None)
    if not ids:
        for withdrawal in earlier:
            if any(one == typed_id or one.endswith(f":{typed_id}") for one in withdrawal.ruling_ids):
                return withdrawal
        raise SensemillError(f"No release has a ruling {typed_id!r}. Find its id: sensemill search.")

    def marks(*conditions: str) -> set[tuple[str, str]]:
        where = " OR ".join(conditions) or "false"
        tables = (s.table(RECORDS, ["ruling_id", "identity"], where) for s in with_hidden)
        rows = (row for table in tables for row in table.to_pylist())
        return {(row["ruling_id"], mark) for row in rows for mark in row["identity"].split()}

    copies = marks(*(f"contains(identity, '{mark}')" for _, mark in marks(sql_in("ruling_id", ids[:1]))))
    ruling_ids = sorted({ids[0], *(ruling_id for ruling_id, _ in copies)})
    if not set(ids) <= set(ruling_ids):
        raise SensemillError(f"{typed_id!r} fits several rulings. Name one of {', '.join(ids[:10])}.")
    return Withdrawal(ruling_ids=ruling_ids, identities=sorted({mark for _, mark in copies}))


def _trained_on(location: Location, releases: Sequence[Manifest], ruling_ids: Collection[str]) -> list[str]:
    first_seen = {(name, m.id): r.number for r in reversed(releases) for name, m in r.models.items()}
    return [
        f"{name} (from release {number})"
        for (name, model_id), number in sorted(first_seen.items())
        if set(ruling_ids)
        & set((location.read(f"models/{model_id}/{TRAINED_ON}") or b"").decode().split("\n"))
    ]


class _Eraser:
    """Lance only hides deleted rows, so files that hold the ruling are written again without it."""

    def __init__(self, location: Location, ruling_ids: Sequence[str]) -> None:
        self.location = location
        self.ruling_ids = ruling_ids
        self._holds: dict[str, bool] = {}
        self._fragments: dict[str, Fragment | None] = {}
        self._versions: dict[tuple[str, int], TableState] = {}

    def erase(self, releases: Sequence[Manifest]) -> None:
        """Edit the releases, in memory and in the store."""
        for receipt in staged_receipts(self.location):
            written = receipt.fragments.items()
            if any(self._in_files(name, TABLES[name.partition(".")[0]], parts) for name, parts in written):
                self.location.delete([receipt.path])
        # Newest first: it is the one in use, and after a kill the oldest holder still marks where to start.
        for release in reversed(releases):
            snapshot = Snapshot(self.location, release.model_copy(deep=True))
            release.tables = {name: self._without(snapshot, state) for name, state in release.tables.items()}
            self.location.write(catalog.release_path(release.number), release)

    def _without(self, snapshot: Snapshot, state: TableState) -> TableState:
        table = declaration(state)
        key = (table.stored_name, state.version)
        if table.ruling_columns and key not in self._versions:
            rewritten = {}
            for fragment in snapshot.open_version(*key).get_fragments():
                described = fragment.metadata.to_json()
                if self._in_files(table.stored_name, table, [described]):
                    name = json.dumps([described["files"], described["deletion_file"]])
                    if name not in self._fragments:
                        rows = fragment.to_table()
                        rows = rows.filter(pc.invert(self._matches(table, rows)))
                        written = write_unchecked(self.location, table.stored_name, rows)
                        (self._fragments[name],) = written or [None]  # type: ignore[list-item]
                    rewritten[fragment.fragment_id] = self._fragments[name]
            # An index remembers the words of rows that left long ago, so it is always built again.
            if rewritten or table.indexes:
                change = Change(state.version, rewritten=rewritten)
                dataset = commit(self.location.table_uri(table.stored_name), table, change)
                state = state.model_copy(update={"version": dataset.version, "rows": dataset.count_rows()})
            self._versions[key] = state
        return self._versions.get(key, state)

    def _in_files(self, stored_name: str, table: Table, fragments: Sequence[Fragment]) -> bool:
        paths = data_files(stored_name, fragments) if table.ruling_columns else []
        for path in paths:
            if path not in self._holds:
                reader = LanceFileReader(f"{self.location}/{path}", columns=list(table.ruling_columns))
                self._holds[path] = pc.any(self._matches(table, reader.read_all().to_table())).as_py()
        return any(self._holds[path] for path in paths)

    def _matches(self, table: Table, rows: pa.Table) -> pa.ChunkedArray:
        first, *others = (pc.is_in(rows[name], pa.array(self.ruling_ids)) for name in table.ruling_columns)
        for other in others:
            first = pc.or_(first, other)
        return first
