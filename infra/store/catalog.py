"""The list of releases, their names, and the rulings withdrawn from them."""

import re
from pathlib import PurePosixPath

from sensemill.infra.store.location import Location
from sensemill.schemas.errors import StoreError
from sensemill.schemas.release import Manifest, Withdrawal

_NAME = re.compile(r"(?!\d+$|latest$)[A-Za-z0-9][A-Za-z0-9._-]{0,99}")


def release_path(number: int) -> str:
    return f"releases/{number:08d}.json"


def release_numbers(location: Location) -> list[int]:
    stems = (PurePosixPath(entry.path).stem for entry in location.entries("releases"))
    return [int(stem) for stem in stems if stem.isdecimal()]


def all_releases(location: Location) -> list[Manifest]:
    require_store(location)
    return [read_release(location, number) for number in release_numbers(location)]


def latest_release(location: Location) -> Manifest:
    """The newest release, or an empty one with number 0."""
    numbers = release_numbers(location) if location.exists() else []
    return read_release(location, numbers[-1]) if numbers else Manifest()


def require_store(location: Location) -> None:
    if not location.exists():
        raise StoreError(f"{location}: no store is here. Name one with --store, or build one: sensemill run.")


def find_release(location: Location, release: int | str | None) -> Manifest:
    """Look a release up by number or name; None and `latest` are the newest."""
    require_store(location)
    if release in (None, "latest"):
        if not (manifest := latest_release(location)).number:
            raise StoreError(f"{location}: the store has no release yet. Build one: sensemill run.")
        return manifest
    number = int(str(release)) if str(release).isdecimal() else release_names(location).get(str(release))
    if number is None:
        raise _no_such_release(location, release)
    return read_release(location, number)


def read_release(location: Location, number: int) -> Manifest:
    if (manifest := location.read_document(release_path(number), Manifest)) is None:
        raise _no_such_release(location, number)
    return manifest


def release_names(location: Location) -> dict[str, int]:
    paths = (entry.path for entry in location.entries("names"))
    return {PurePosixPath(path).name: int(number) for path in paths if (number := location.read(path))}


def check_name(name: str) -> None:
    if not _NAME.fullmatch(name):
        raise StoreError(f"{name!r} cannot name a release. Use letters, digits, . _ and -, such as 2027-q1.")


def name_release(location: Location, number: int, name: str) -> None:
    """A name is never moved silently: programs that open it rely on what it held."""
    check_name(name)
    if not location.create(f"names/{name}", str(number).encode()):
        holder = release_names(location)[name]
        if holder != number:
            raise StoreError(f"{name} already names release {holder}. Free it: sensemill unname {name}.")


def remove_name(location: Location, name: str) -> None:
    if name not in release_names(location):
        raise _no_such_release(location, name)
    location.delete([f"names/{name}"])


def withdrawals(location: Location) -> dict[str, Withdrawal]:
    return location.documents("withdrawn", Withdrawal)


def _no_such_release(location: Location, release: object) -> StoreError:
    return StoreError(f"{location}: there is no release {release}. List them: sensemill releases.")
