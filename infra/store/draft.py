"""The next release, while it is being built. Readers see nothing of it before `publish`."""

import json
import time
from collections.abc import Collection, Iterable, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, TypeAlias

import pyarrow as pa

from sensemill.infra.store import catalog
from sensemill.infra.store.checks import declaration, publishing_problems
from sensemill.infra.store.commits import Change, commit
from sensemill.infra.store.leases import Lease
from sensemill.infra.store.location import Location
from sensemill.infra.store.snapshot import Snapshot, sql_in
from sensemill.infra.store.staging import (
    Fragment,
    Receipt,
    data_files,
    staged_receipts,
    write_merged,
    write_rows,
)
from sensemill.schemas.digests import digest, file_sha256
from sensemill.schemas.errors import StoreError
from sensemill.schemas.release import Manifest, Model, Recipe, TableState
from sensemill.schemas.table import Table

TRAINED_ON = "trained-on.txt"
"""The file of a model that lists the ids of the rulings it learned from."""

_VALUES_PER_FILTER = 5000
_MOST_UNMERGED = 8

Rows: TypeAlias = pa.Table | Iterable[pa.Table | Receipt]
"""Rows to write from this process, or the receipts of shards that are written already."""


class SupersededError(Exception):
    """The release that the draft started from is no longer the newest. Start again; staged work is kept."""


def as_json(recipe: Recipe) -> Recipe:
    """A recipe as it will read back from a release."""
    return json.loads(json.dumps(recipe, default=str))


class Draft:
    def __init__(self, location: Location) -> None:
        location.require_store_or_nothing()
        self.location = location
        self.base = catalog.latest_release(location)
        self.manifest = self.base.model_copy(deep=True, update={"number": self.base.number + 1})
        self._lease: Lease | None = None
        self._used_receipts: set[str] = set()
        self._merged_files: list[str] = []
        self._next_look = 0.0

    @property
    def view(self) -> Snapshot:
        """The draft as it stands now."""
        return Snapshot(self.location, self.manifest.model_copy(deep=True))

    @property
    def is_changed(self) -> bool:
        fields = ("tables", "models", "recipes", "encoder")
        return any(getattr(self.manifest, name) != getattr(self.base, name) for name in fields)

    @property
    def is_superseded(self) -> bool:
        return catalog.latest_release(self.location) != self.base

    def recipe(self, name: str) -> Recipe | None:
        return self.manifest.recipes.get(name)

    def record(self, name: str, recipe: Recipe) -> None:
        """Note what a result was made from, so that the next run can tell whether it still holds."""
        self.manifest.recipes[name] = as_json(recipe)

    def begin_writing(self) -> None:
        """Keep `gc` away from here on. Call it before writing anything into the store's folder."""
        if self._lease is None:
            self.location.initialise()
            self._lease = Lease(self.location, "build")
            self._lease.acquire(blocked_by={"gc", "withdraw"})
            if self.is_superseded:
                raise SupersededError

    def give_way(self) -> None:
        """Step aside for a `withdraw`, which must not wait hours for a backfill."""
        if self._lease and time.monotonic() > self._next_look:
            self._next_look = time.monotonic() + 2
            if "withdraw" in self._lease.others():
                raise SupersededError

    def replace(self, table: Table, rows: Rows, *, per_ruling: bool = False) -> None:
        """Make these rows the whole table, or the whole partition."""
        self._commit(table, Change(None, self._fragments(table, rows)), per_ruling)

    def update(
        self,
        table: Table,
        rows: Rows = (),
        *,
        delete: tuple[str, Collection[str]] | None = None,
        per_ruling: bool = False,
    ) -> None:
        """Add rows, then delete those whose column `delete[0]` has a value in `delete[1]`."""
        column, values = delete or ("", ())
        values = sorted(values)
        starts = range(0, len(values), _VALUES_PER_FILTER)
        filters = [sql_in(column, values[start : start + _VALUES_PER_FILTER]) for start in starts]
        state = self.manifest.tables.get(table.stored_name)
        change = Change(state.version if state else None, self._fragments(table, rows), filters)
        if change.added or change.deleted or not state:
            self._commit(table, change, per_ruling)

    def drop(self, table: Table) -> None:
        self.manifest.tables.pop(table.stored_name, None)

    def forget_rulings(self, content_keys: Collection[str]) -> None:
        """Remove all that was derived from versions of rulings that are leaving."""
        for state in list(self.manifest.tables.values()):
            if state.per_ruling:
                self.update(declaration(state), delete=("content_key", content_keys), per_ruling=True)

    def put_model(
        self,
        name: str,
        folder: Path,
        recipe: Recipe,
        *,
        info: dict[str, Any] | None = None,
        ruling_ids: Iterable[str] = (),
    ) -> Model:
        """Copy a folder into the store and record its recipe under `name`.

        `ruling_ids` are the rulings that it learned from, so that `withdraw` can list it.
        """
        self.begin_writing()
        if listed := sorted(ruling_ids):
            (folder / TRAINED_ON).write_text("\n".join(listed), encoding="utf-8")
        paths = sorted(path for path in folder.rglob("*") if path.is_file())
        files = {path.relative_to(folder).as_posix(): file_sha256(path) for path in paths}
        model = Model(id=digest(files), files=files, recipe=as_json(recipe), info=as_json(info or {}))
        for file in files:
            self.location.write(f"models/{model.id}/{file}", folder / file)
        receipt = Receipt(batch=digest(name, model.recipe), key="model", model=model)
        self.location.write(receipt.path, receipt)
        return self._adopt(name, model, receipt)

    def adopt_staged_model(self, name: str, recipe: Recipe) -> Model | None:
        """Take over the model that an interrupted run made by this recipe, if there is one."""
        self.begin_writing()
        for receipt in staged_receipts(self.location, digest(name, as_json(recipe))):
            if receipt.model:
                return self._adopt(name, receipt.model, receipt)
        return None

    def publish(self) -> Manifest:
        self.begin_writing()
        if problems := publishing_problems(self.view, self.base):
            raise StoreError(f"{self.location}: nothing was published, because {problems[0]}. Run again.")
        self.manifest.created = datetime.now(UTC).replace(microsecond=0)
        content = self.manifest.model_dump_json(indent=1).encode()
        if not self.location.create(catalog.release_path(self.manifest.number), content):
            raise SupersededError
        self.location.delete([*self._used_receipts, *self._merged_files])
        return self.manifest

    def close(self) -> None:
        if self._lease:
            self._lease.release()

    def _adopt(self, name: str, model: Model, receipt: Receipt) -> Model:
        self.manifest.models[name] = model
        self.record(name, model.recipe)
        self._used_receipts.add(receipt.path)
        return model

    def _fragments(self, table: Table, rows: Rows) -> Sequence[Fragment]:
        fragments: list[Fragment] = []
        only_ours: list[Fragment] = []
        for piece in [rows] if isinstance(rows, pa.Table) else rows:
            if isinstance(piece, Receipt):
                written = piece.fragments.get(table.stored_name, [])
                fragments += written
                only_ours += written if piece.base == self.base.number else []
                self._used_receipts.add(piece.path)
            else:
                self.begin_writing()
                fragments += write_rows(self.location, table, piece)
        if len(fragments) > _MOST_UNMERGED and any(index.column == "ruling_id" for index in table.indexes):
            self._merged_files += data_files(table.stored_name, only_ours)
            return write_merged(self.location, table, fragments)
        return fragments

    def _commit(self, table: Table, change: Change, per_ruling: bool) -> None:
        self.begin_writing()
        dataset = commit(self.location.table_uri(table.stored_name), table, change)
        self.manifest.tables[table.stored_name] = TableState(
            name=table.name,
            partition=table.partition,
            version=dataset.version,
            rows=dataset.count_rows(),
            per_ruling=per_ruling,
        )
