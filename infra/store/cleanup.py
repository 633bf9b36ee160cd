"""Deleting what no kept release and no unfinished build needs."""

import shutil
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta

import lance
import pyarrow as pa

from sensemill.infra.store import catalog
from sensemill.infra.store.commits import newest_version
from sensemill.infra.store.leases import Lease
from sensemill.infra.store.location import Entry, Location
from sensemill.infra.store.snapshot import Snapshot
from sensemill.infra.store.staging import model_files, staged_receipts
from sensemill.schemas.errors import StoreError
from sensemill.schemas.release import Manifest

UNFINISHED_WORK_KEPT = timedelta(days=14)


@dataclass(frozen=True)
class Collected:
    releases: list[int] = field(default_factory=list)
    files: int = 0
    bytes: int = 0
    busy: bool = False
    """A build was running, so nothing was touched."""


def collect_garbage(location: Location, keep: int | None = None, dry: bool = False) -> Collected:
    """Keep the named releases and the `keep` newest, or all. Nothing is deleted unless all could be read."""
    catalog.require_store(location)
    with Lease(location, "gc") as lease:
        if not lease.try_acquire(blocked_by={"build", "gc", "withdraw"}):
            return Collected(busy=True)
        releases = catalog.all_releases(location)
        numbers = {release.number for release in (releases[-keep:] if keep else releases)}
        numbers.update(catalog.release_names(location).values())
        dropped = [release.number for release in releases if release.number not in numbers]
        unused = unused_files(location, [release for release in releases if release.number in numbers], dry)
        if not dry:
            location.delete(map(catalog.release_path, dropped))
            delete_files(location, unused)
            _remove_old_checkpoints(location)
        return Collected(dropped, len(unused), sum(entry.size for entry in unused))


def unused_files(location: Location, kept: Sequence[Manifest], dry: bool = False) -> list[Entry]:
    """The caller must have the store to itself."""
    staged = location.entries("staged")
    recent = {entry.path for entry in staged if datetime.now(UTC) - entry.modified < UNFINISHED_WORK_KEPT}
    needed = {path for release in kept for model in release.models.values() for path in model_files(model)}
    for receipt in staged_receipts(location):
        if receipt.path in recent:
            needed.update([receipt.path, *receipt.files])
    pinned: dict[str, set[int]] = defaultdict(set)
    for release in kept:
        for stored_name, state in release.tables.items():
            if state.version not in pinned[stored_name]:
                Snapshot(location, release).open_version(stored_name, state.version)
                pinned[stored_name].add(state.version)
    for stored_name, versions in pinned.items():
        needed |= _files_of_versions(location, stored_name, versions, dry)
    entries = [*staged, *location.entries("tables"), *location.entries("models")]
    return [entry for entry in entries if entry.path not in needed and not _is_hint(entry.path, pinned)]


def delete_files(location: Location, entries: Sequence[Entry]) -> None:
    # What refers to files goes before them, so that a kill leaves no dangling reference.
    paths = [entry.path for entry in entries]
    location.delete(sorted(paths, key=lambda path: not path.endswith((".manifest", ".json"))))
    location.remove_litter("tables", "models", "staged")


def _files_of_versions(location: Location, stored_name: str, versions: set[int], dry: bool) -> set[str]:
    uri = location.table_uri(stored_name)
    try:
        newest = newest_version(uri)
        assert newest is not None  # Its pinned versions were just opened.
        if newest.version not in versions and not dry:
            # The newest version must stay, as Lance counts on from it; it need not hold a dead run's rows.
            restore = lance.LanceOperation.Restore(max(versions))
            newest = lance.LanceDataset.commit(uri, restore, read_version=newest.version)
        return {
            f"tables/{stored_name}/{row['path']}"
            for batch in newest.tracked_files()
            for row in batch.select(["version", "path"]).to_pylist()
            if row["version"] in versions or row["version"] == newest.version
        }
    except (OSError, ValueError, pa.ArrowException) as error:
        raise StoreError(
            f"{uri} cannot be read, so nothing was deleted. Check it: sensemill verify."
        ) from error


def _is_hint(path: str, pinned: dict[str, set[int]]) -> bool:
    """Lance keeps a pointer to the newest version beside the manifests."""
    _, stored_name, rest = (*path.split("/", 2), "")[:3]
    return stored_name in pinned and rest.startswith("_versions/") and not rest.endswith(".manifest")


def _remove_old_checkpoints(location: Location) -> None:
    oldest = (datetime.now(UTC) - UNFINISHED_WORK_KEPT).timestamp()
    for folder in (location.local_folder / "work").glob("*/"):
        if folder.stat().st_mtime < oldest:
            shutil.rmtree(folder)
