"""A local mirror of the feed of rechtsprechung-im-internet.de: one `<doknr>.xml` per ruling."""

import io
import json
import re
import zipfile
import zlib
from collections.abc import Collection
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import httpx
from lxml import etree

from sensemill.infra.downloads.http import Client, DownloadError, Progress, UnavailableError, parse_url, shown
from sensemill.schemas.digests import digest
from sensemill.schemas.errors import InputError
from sensemill.schemas.settings.downloads import DownloadSettings

MAX_FEED_BYTES = 256 * 2**20
MAX_RULING_BYTES = 64 * 2**20
_STATE = ".modified.json"
_SAVE_EVERY = 200
_FAILURES_IN_A_ROW = 10
_LINK = re.compile(r".*/(?:jb-)?([\w-]{1,100})\.zip", re.ASCII)
_LOOPBACK = ("localhost", "127.0.0.1", "::1")


@dataclass(frozen=True)
class _Item:
    doknr: str
    link: str
    modified: str


def sync_feed(folder: Path, settings: DownloadSettings, skip: Collection[str], progress: Progress) -> Path:
    """Fetch what is new or modified, and remove what left the feed.

    A ruling that cannot be fetched keeps its older copy, or else leaves the reason in `<doknr>.failed`.
    Either way the next sync tries it again.
    """
    feed = _feed_url(settings)
    with closing(Client(settings, only=feed)) as client:
        items = _read_feed(client, feed, skip)
        stored = _read_state(folder)
        wanted, left = _changes(folder, items, stored)
        folder.mkdir(parents=True, exist_ok=True)
        state = {doknr: modified for doknr, modified in stored.items() if doknr in items}
        for doknr in left:
            forget(folder, doknr)
        in_a_row = 0
        try:
            fetched = client.each(lambda item: (item, _fetch(client, feed, item, folder)), wanted)
            with closing(fetched):
                for done, (item, failure) in enumerate(fetched, 1):
                    if failure is None:
                        state[item.doknr] = item.modified
                    in_a_row = in_a_row + 1 if isinstance(failure, UnavailableError) else 0
                    if failure and in_a_row >= _FAILURES_IN_A_ROW:
                        raise failure
                    if done % _SAVE_EVERY == 0:
                        write_if_changed(folder / _STATE, json.dumps(state, sort_keys=True).encode())
                    progress(done, len(wanted))
        finally:
            write_if_changed(folder / _STATE, json.dumps(state, sort_keys=True).encode())
    return folder


def feed_changes(folder: Path, settings: DownloadSettings, skip: Collection[str]) -> int:
    """How many rulings a sync would fetch or remove."""
    feed = _feed_url(settings)
    with closing(Client(settings, only=feed)) as client:
        wanted, left = _changes(folder, _read_feed(client, feed, skip), _read_state(folder))
    return len(wanted) + len(left)


def forget(folder: Path, doknr: str) -> None:
    if re.fullmatch(r"[\w-]{1,100}", doknr):
        for name in (f"{doknr}.xml", f"{doknr}.failed", f".{doknr}.xml.part"):
            (folder / name).unlink(missing_ok=True)


def _feed_url(settings: DownloadSettings) -> httpx.URL:
    url = parse_url(settings.rii_url)
    if url.scheme != "https" and url.host not in _LOOPBACK:
        raise InputError(shown(url), "the feed is only read over HTTPS", "Correct downloads.rii_url.")
    return url


def parse_xml(data: bytes) -> etree._Element:
    parser = etree.XMLParser(resolve_entities=False, load_dtd=False, no_network=True, huge_tree=True)
    return etree.fromstring(data, parser)


def _read_feed(client: Client, feed: httpx.URL, skip: Collection[str]) -> dict[str, _Item]:
    remedy = "Run again later, or check downloads.rii_url."
    try:
        root = parse_xml(client.read(str(feed), MAX_FEED_BYTES))
    except etree.XMLSyntaxError as error:
        raise InputError(shown(feed), "is cut off or not XML", remedy) from error
    items = {}
    for entry in root.iterfind("item"):
        link, modified = ((entry.findtext(name) or "").strip() for name in ("link", "modified"))
        doknr = match[1] if (match := _LINK.fullmatch(link)) else f"unnamed-{digest(link)[:12]}"
        items[doknr] = _Item(doknr, link, modified)
    if not items:
        raise InputError(shown(feed), "lists no rulings", remedy)
    return {doknr: item for doknr, item in items.items() if doknr not in skip}


def _read_state(folder: Path) -> dict[str, str]:
    try:
        return json.loads((folder / _STATE).read_bytes())
    except (FileNotFoundError, ValueError):
        return {}


def _changes(folder: Path, items: dict[str, _Item], state: dict[str, str]) -> tuple[list[_Item], set[str]]:
    present = {path.stem for path in folder.glob("*.xml")}
    failed = {path.stem for path in folder.glob("*.failed")}
    wanted = [
        item for doknr, item in items.items() if doknr not in present or state.get(doknr) != item.modified
    ]
    # Earlier failures go last, so that a run of them never keeps the new rulings from being fetched.
    return sorted(wanted, key=lambda item: item.doknr in failed), (present | failed) - items.keys()


def _fetch(client: Client, feed: httpx.URL, item: _Item, folder: Path) -> DownloadError | None:
    path, note = folder / f"{item.doknr}.xml", folder / f"{item.doknr}.failed"
    try:
        url = on_feed_host(item.link, feed)
        client.pause(client.settings.pause_seconds)
        write_if_changed(path, unzipped(client.read(url, 4 * MAX_RULING_BYTES), url))
    except DownloadError as error:
        if not path.exists():
            write_if_changed(note, "{}: {}".format(*error.args).encode())
        return error
    note.unlink(missing_ok=True)
    return None


def on_feed_host(link: str, feed: httpx.URL) -> str:
    """The feed writes its links with `http://`. They are fetched the way that the feed itself was."""
    url = parse_url(link)
    if url.host != feed.host or url.port not in (None, feed.port):
        raise DownloadError(shown(url), f"is not on the feed's host {feed.host}", "It is not fetched.")
    return str(feed.copy_with(raw_path=url.raw_path))


def unzipped(data: bytes, url: str) -> bytes:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            [name] = [
                name for name in archive.namelist() if re.fullmatch(r"(?i)(?:.*/)?[^./][^/]*\.xml", name)
            ]
            with archive.open(name) as member:
                xml = member.read(MAX_RULING_BYTES)
        parse_xml(xml)  # A broken new version must not replace a good older one.
    except (
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        RuntimeError,
        ValueError,
        etree.XMLSyntaxError,
    ) as error:
        raise DownloadError(
            shown(url), "is no zip file with one whole XML ruling", "Run again later."
        ) from error
    return xml


def write_if_changed(path: Path, data: bytes) -> None:
    if not path.exists() or path.read_bytes() != data:
        part = path.with_name(f".{path.name}.part")
        part.write_bytes(data)
        part.replace(path)
