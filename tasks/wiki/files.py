"""Which files a source stands for, and whether they match the checksums that lie beside them."""

import hashlib
import json
import re
import shutil
import tarfile
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from sensemill.schemas.errors import InputError
from sensemill.tasks.wiki.compression import FETCH_AGAIN, explained, opened
from sensemill.tasks.wiki.dump import GIVE_A_DUMP

_COMPRESSED = r"(\.(bz2|gz|xz))?"
_DUMP = re.compile(rf"[^.].*\.(xml(-p\d+p\d+)?|sql){_COMPRESSED}", re.IGNORECASE)
# A mirror's folder also holds these, which have no text or nothing that the inventory uses.
_UNUSED = re.compile(
    r"-(stub-|abstract|pages-logging|flow)|-rss\.xml"
    r"|wiki-\w+-(?!(page|page_props|redirect|categorylinks|linktarget)\.)\w+\.sql"
)
_INDEX = re.compile(rf"multistream-index\d*\.txt(-p\d+p\d+)?{_COMPRESSED}$")
_ARCHIVE = re.compile(rf"\.(zip|tgz|tar{_COMPRESSED})$", re.IGNORECASE)
_SUMS = re.compile(r"(sha256|sha1|md5)sums(\.txt)?$", re.IGNORECASE)
_ALGORITHMS = {32: "md5", 40: "sha1", 64: "sha256"}


def dump_files(source: Path, scratch: Path) -> list[Path]:
    """List a file, or the dumps and SQL tables in a folder. An archive is unpacked into `scratch`."""
    if _INDEX.search(source.name) or _SUMS.search(source.name) or source.name.startswith("dumpstatus.json"):
        return []
    if source.is_file() and _ARCHIVE.search(source.name):
        _unpack(source, scratch)
        folder = scratch
    elif source.is_dir():
        folder = source
    else:
        return [source]
    found = [
        path for path in folder.rglob("*") if _DUMP.fullmatch(path.name) and not _UNUSED.search(path.name)
    ]
    if not found:
        raise InputError(source, "holds no XML dump", GIVE_A_DUMP)
    return sorted(found, key=lambda path: re.sub(r"\d+", lambda number: number[0].zfill(12), str(path)))


def checked_sha256(path: Path) -> str:
    """Hash the file, and refuse it if a list in its folder gives another checksum."""
    expected = {_ALGORITHMS[len(listed)]: listed.lower() for listed in _listed_checksums(path)}
    algorithm = next((name for name in ("sha256", "sha1", "md5") if name in expected), "sha256")
    hashes = {name: hashlib.new(name, usedforsecurity=False) for name in ("sha256", algorithm)}
    with explained(path), path.open("rb") as file:
        while chunk := file.read(1 << 20):
            for state in hashes.values():
                state.update(chunk)
    if expected and hashes[algorithm].hexdigest() != expected[algorithm]:
        raise InputError(
            path, f"is cut off or damaged: its {algorithm} is not the one listed beside it", FETCH_AGAIN
        )
    return hashes["sha256"].hexdigest()


def _listed_checksums(path: Path) -> Iterator[str]:
    for listing in path.parent.glob("*[sS][uU][mM][sS]*"):
        if _SUMS.search(listing.name):
            line = rf"^([0-9a-fA-F]{{32}}|[0-9a-fA-F]{{40}}|[0-9a-fA-F]{{64}}) +\*?{re.escape(path.name)}$"
            yield from re.findall(
                line, listing.read_text(encoding="utf-8-sig", errors="replace"), re.MULTILINE
            )
    for listing in path.parent.glob("dumpstatus.json*"):
        # The list is a courtesy: a dump beside an unreadable one is still checked block by block.
        with suppress(InputError, ValueError, KeyError, TypeError, AttributeError), opened(listing) as file:
            for job in json.load(file)["jobs"].values():
                listed = job.get("files", {}).get(path.name, {})
                yield from (
                    listed[name] for name in ("sha1", "md5") if len(listed.get(name, "")) in _ALGORITHMS
                )


def _unpack(archive: Path, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    try:
        with explained(archive):
            if zipfile.is_zipfile(archive):
                with zipfile.ZipFile(archive) as zipped:
                    _require_room(archive, folder, sum(member.file_size for member in zipped.infolist()))
                    zipped.extractall(folder)
                return
            with tarfile.open(archive) as members:
                for member in members:
                    _require_room(archive, folder, member.size)
                    members.extract(member, folder, filter="data")
    except (tarfile.TarError, zipfile.BadZipFile, RuntimeError) as error:
        raise InputError(archive, "cannot be unpacked", FETCH_AGAIN) from error


def _require_room(archive: Path, folder: Path, size: int) -> None:
    if size > shutil.disk_usage(folder).free / 2:
        cause = "would fill over half the free space of the temporary folder"
        raise InputError(archive, cause, "Unpack it yourself and give the folder, or set TMPDIR.")
