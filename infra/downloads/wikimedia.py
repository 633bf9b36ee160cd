"""Wikimedia's monthly Content File Exports, by a wiki's name, and dumps by their address."""

import datetime
import re
import shutil
import threading
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path

from sensemill.infra.downloads.files import download
from sensemill.infra.downloads.http import Client, DownloadError, NotFoundError, Progress, shown
from sensemill.schemas.digests import digest, file_sha256
from sensemill.schemas.errors import InputError
from sensemill.schemas.settings.downloads import DownloadSettings

SUMS = "SHA256SUMS"
_PINNED = "PINNED"
_NAME = re.compile(r"([a-z_]+wik(?:i|tionary|ibooks|inews|iquote|isource|iversity|ivoyage))(?::(.+))?")
_SUM = re.compile(r"^([0-9a-fA-F]{64}) [ *]?(?:\S*/)?(\w[\w.-]*\.xml[\w.-]*)\r?$", re.MULTILINE)
_LISTED_DATE = re.compile(rb"href=[\"'][^\"']*?(\d{4}-\d\d-\d\d)/?[\"']")
_LIST_BYTES = 16 * 2**20
_MONTHS_BACK = 12


@dataclass(frozen=True)
class _Export:
    url: str
    folder: Path
    checksums: dict[str, str]


def is_remote(source: str) -> bool:
    """An address or a wiki's name. A local file or folder of that name comes first."""
    return _is_url(source) or (bool(_NAME.fullmatch(source)) and not Path(source).exists())


def list_dump(source: str, folder: Path, settings: DownloadSettings) -> dict[str, str]:
    """The name and SHA-256 of each file of an export, without fetching any. A lone file has no such list."""
    if _is_single_file(source):
        return {}
    with closing(Client(settings)) as client:
        return _find_export(client, source, folder).checksums


def fetch_dump(source: str, folder: Path, settings: DownloadSettings, progress: Progress) -> list[Path]:
    """Download what is missing or damaged. `progress` counts bytes; its total is an estimate at first."""
    if _is_single_file(source):
        return [download(source, folder, settings, progress)]
    with closing(Client(settings)) as client:
        export = _find_export(client, source, folder)
        sizes: dict[str, tuple[int, int]] = {}
        lock = threading.Lock()

        def fetch(name: str) -> None:
            def advance(done: int, total: int) -> None:
                with lock:
                    sizes[name] = done, max(done, total)
                    all_done, known = map(sum, zip(*sizes.values(), strict=True))
                    progress(all_done, known * len(export.checksums) // len(sizes))

            _fetch_checked(client, export, name, advance)

        list(client.each(fetch, export.checksums))
    if _retained(export.folder) != export.checksums:
        # Written last: as upstream, it says that the export is complete.
        part = export.folder / f"{SUMS}.part"
        part.write_text("".join(f"{checksum}  {name}\n" for name, checksum in export.checksums.items()))
        part.replace(export.folder / SUMS)
    if not _is_url(source):
        _forget_old_exports(export, is_pinned=":" in source, keep=settings.keep_dumps)
    return [export.folder / name for name in export.checksums]


def _is_url(source: str) -> bool:
    return source.startswith(("http://", "https://"))


def _is_single_file(source: str) -> bool:
    return _is_url(source) and not source.endswith(("/", SUMS))


def _find_export(client: Client, source: str, folder: Path) -> _Export:
    if _is_url(source):
        url = source.removesuffix(SUMS)
        return _Export(url, folder / digest(url)[:16], _published(client, url))
    wiki, _, pinned = source.partition(":")
    root = f"{client.settings.wikimedia_url.rstrip('/')}/other/mediawiki_content_current/{wiki}/"
    for date in [_pinned_date(source, pinned)] if pinned else _newest_first(client, root, folder / wiki):
        url, local = f"{root}{date}/xml/bzip2/", folder / wiki / date
        with suppress(NotFoundError):
            return _Export(url, local, _retained(local) or _published(client, url))
    if pinned:
        cause = f"the export of that date is gone from {shown(root)} or unfinished, and no copy is kept here"
        raise InputError(source, cause, f"Name another date, set downloads.wikimedia_url, or ask for {wiki}.")
    remedy = "Check the wiki's name and downloads.wikimedia_url."
    raise InputError(source, f"there is no complete export at {shown(root)}", remedy)


def _pinned_date(source: str, date: str) -> str:
    try:
        return datetime.date.fromisoformat(date).isoformat()
    except ValueError as error:
        raise InputError(source, f"{date!r} is no date", "Write it as in dewiki:2026-12-01.") from error


def _newest_first(client: Client, root: str, local: Path) -> list[str]:
    """Retained exports count too, so that a mirror that lags never takes a store back in time."""
    dates: set[str] = set()
    with suppress(NotFoundError):
        dates = {date.decode() for date in _LISTED_DATE.findall(client.read(root, _LIST_BYTES))}
    retained = {path.parent.name for path in local.glob(f"*/{SUMS}")}
    return sorted((dates or set(_recent_months())) | retained, reverse=True)


def _recent_months() -> Iterator[str]:
    """For mirrors that list no folders."""
    day = datetime.datetime.now(datetime.UTC).date()
    for _ in range(_MONTHS_BACK):
        yield day.replace(day=1).isoformat()
        day = day.replace(day=1) - datetime.timedelta(days=1)


def _published(client: Client, url: str) -> dict[str, str]:
    text = client.read(url + SUMS, _LIST_BYTES).decode(errors="replace")
    checksums = _parse_sums(text)
    if not checksums or not re.search(r"[0-9a-fA-F]{64} .*\.\w{2,}\s*\Z", text):
        raise DownloadError(shown(url + SUMS), "is no complete list of checksums", "Try another mirror.")
    return checksums


def _retained(local: Path) -> dict[str, str]:
    return _parse_sums((local / SUMS).read_text()) if (local / SUMS).exists() else {}


def _parse_sums(text: str) -> dict[str, str]:
    """In the order of the page ids in the files' names."""
    checksums = {name: checksum.lower() for checksum, name in _SUM.findall(text)}
    names = sorted(checksums, key=lambda name: ([int(n) for n in re.findall(r"\d+", name)], name))
    return {name: checksums[name] for name in names}


def _fetch_checked(client: Client, export: _Export, name: str, progress: Progress) -> None:
    path, part, url = export.folder / name, export.folder / f"{name}.part", export.url + name
    if path.exists() and file_sha256(path) == export.checksums[name]:
        progress(path.stat().st_size, path.stat().st_size)
        return
    for _ in range(2):  # The second time from the start, as the fault may lie in a resumed part.
        try:
            client.save(url, part, progress, has_checksum=True)
        except NotFoundError as error:
            cause = "is gone from the server, and no intact copy is kept here"
            raise InputError(
                shown(url), cause, "Name another date, or set downloads.wikimedia_url."
            ) from error
        if file_sha256(part) == export.checksums[name]:
            part.replace(path)
            return
        part.unlink()
    raise DownloadError(shown(url), "does not match its checksum", "Try another mirror, or run again later.")


def _forget_old_exports(current: _Export, is_pinned: bool, keep: int) -> None:
    marker = current.folder / _PINNED
    if is_pinned:
        if not marker.exists():
            marker.touch()
        return
    older = [path for path in current.folder.parent.glob("????-??-??") if path.name < current.folder.name]
    unpinned = sorted((path for path in older if not (path / _PINNED).exists()), reverse=True)
    kept = [path for path in unpinned if (path / SUMS).exists()][: keep - 1]
    for path in set(unpinned) - set(kept):
        shutil.rmtree(path)
