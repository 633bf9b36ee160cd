"""Making a new version of one Lance table from the version that a release pins.

A table's newest version may be a dead run's, or a concurrent run's, so a change starts by restoring
its base. No lock is needed: each step must yield the very next version number, or all are repeated.
Versions that no release pins are never read.
"""

import json
import random
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import lance
from lance import LanceDataset, LanceOperation

from sensemill.infra.store.staging import Fragment
from sensemill.schemas.errors import StoreError
from sensemill.schemas.table import Index, Table

_ATTEMPTS = 30


class _InterleavedError(Exception):
    """Another writer committed between two of our steps."""


@dataclass(frozen=True)
class Change:
    base: int | None
    """The version to start from; None starts empty."""
    added: Sequence[Fragment] = ()
    deleted: Sequence[str] = ()
    """SQL filters, applied after the additions."""
    rewritten: Mapping[int, Fragment | None] | None = None
    """Fragments to replace or drop, by id. If it is given, the indexes are built from nothing."""


def commit(uri: str, table: Table, change: Change) -> LanceDataset:
    for attempt in range(_ATTEMPTS):
        try:
            return _Attempt(uri).apply(table, change)
        except _InterleavedError:
            time.sleep(random.uniform(0, min(0.05 * 2**attempt, 30)))
    raise StoreError(f"{uri}: other runs keep writing this table. Run again when they have ended.")


def newest_version(uri: str) -> LanceDataset | None:
    try:
        return lance.dataset(uri)
    except ValueError as error:
        if "not found" in str(error).lower():
            return None
        raise


def fragments_of(dataset: LanceDataset) -> list[Fragment]:
    return [fragment.metadata.to_json() for fragment in dataset.get_fragments()]


def _metadata(fragment: Fragment) -> lance.FragmentMetadata:
    return lance.FragmentMetadata.from_json(json.dumps(fragment))


def _build_index(index: Index, dataset: LanceDataset) -> None:
    build: Any = dataset.create_index if index.kind.startswith("IVF") else dataset.create_scalar_index
    build(index.column, index.kind, **index.options)


class _Attempt:
    def __init__(self, uri: str) -> None:
        self.uri = uri
        newest = newest_version(uri)
        self.version = 0 if newest is None else newest.version

    def apply(self, table: Table, change: Change) -> LanceDataset:
        added = [_metadata(fragment) for fragment in change.added]
        if change.base is None:
            self._commit(LanceOperation.Overwrite(table.schema, added))
        else:
            if change.base != self.version:
                self._commit(LanceOperation.Restore(change.base))
            if added:
                self._commit(LanceOperation.Append(added))
        for where in change.deleted:
            self._step(partial(LanceDataset.delete, predicate=where, conflict_retries=0))
        if change.rewritten is not None:
            self._rewrite(change.rewritten)
        self._index(table, has_new_rows=bool(added))
        return self._open()

    def _rewrite(self, fragments: Mapping[int, Fragment | None]) -> None:
        for index in self._open().describe_indices():
            self._step(partial(LanceDataset.drop_index, name=index.name))
        dropped = [number for number, fragment in fragments.items() if fragment is None]
        updated = [_metadata({**new, "id": number}) for number, new in fragments.items() if new]
        if fragments:
            self._commit(LanceOperation.Update(removed_fragment_ids=dropped, updated_fragments=updated))

    def _index(self, table: Table, has_new_rows: bool) -> None:
        before = self._open()
        indexed = {name for index in before.describe_indices() for name in index.field_names}
        if indexed and has_new_rows:
            self._step(lambda dataset: dataset.optimize.optimize_indices())
        for index in table.indexes:
            if index.column not in indexed and before.count_rows() >= index.min_rows:
                self._step(partial(_build_index, index))
        if fragments_of(self._open()) != fragments_of(before):
            raise _InterleavedError

    def _open(self) -> LanceDataset:
        return lance.dataset(self.uri, version=self.version)

    def _commit(self, operation: LanceOperation.BaseOperation) -> None:
        self._advance(lambda: LanceDataset.commit(self.uri, operation, read_version=self.version).version)

    def _step(self, step: Callable[[LanceDataset], object]) -> None:
        dataset = self._open()

        def run() -> int:
            step(dataset)
            return dataset.version

        self._advance(run)

    def _advance(self, step: Callable[[], int]) -> None:
        try:
            version = step()
        except (OSError, RuntimeError, ValueError) as error:
            if (newest := newest_version(self.uri)) is not None and newest.version != self.version:
                raise _InterleavedError from error
            raise
        if version not in (self.version, self.version + 1):
            raise _InterleavedError
        self.version = version
