"""The abbreviations and titles of German federal law, from gesetze-im-internet.de."""

import json
from contextlib import closing
from pathlib import Path

import httpx
from lxml import etree

from sensemill.infra.downloads.http import Client, DownloadError, Progress, UnavailableError, parse_url, shown
from sensemill.infra.downloads.rii import on_feed_host, parse_xml, unzipped, write_if_changed
from sensemill.schemas.digests import digest
from sensemill.schemas.errors import InputError
from sensemill.schemas.settings.downloads import DownloadSettings

MAX_BYTES = 256 * 2**20
_FIELDS = ("amtabk", "jurabk", "kurzue", "langue")
_REMEDY = "Run again later, or check citations.laws_url."


def fetch_laws(
    url: str, folder: Path, settings: DownloadSettings, progress: Progress
) -> tuple[list[dict[str, str]], int]:
    """Return the header of each law, and how many could not be fetched.

    The index has long titles only, so each law's own file is read, once: `folder` keeps the headers.
    """
    index = parse_url(url)
    headers: list[dict[str, str]] = []
    with closing(Client(settings, only=index)) as client:
        items = _read_index(client, index)
        folder.mkdir(parents=True, exist_ok=True)
        with closing(client.each(lambda item: _header(client, index, folder, *item), items)) as fetched:
            for done, header in enumerate(fetched, 1):
                headers += [header] if header else []
                progress(done, len(items))
    if not headers:
        raise InputError(shown(index), "none of its laws can be read", _REMEDY)
    return headers, len(items) - len(headers)


def _read_index(client: Client, index: httpx.URL) -> set[tuple[str, str]]:
    try:
        root = parse_xml(client.read(str(index), MAX_BYTES))
    except etree.XMLSyntaxError as error:
        raise InputError(shown(index), "is cut off or not XML", _REMEDY) from error
    items = {
        (item.findtext("link", "").strip(), item.findtext("title", "")) for item in root.iterfind("item")
    }
    if not items:
        raise InputError(shown(index), "lists no laws", _REMEDY)
    return items


def _header(client: Client, index: httpx.URL, folder: Path, link: str, title: str) -> dict[str, str] | None:
    path = folder / f"{digest(link, title)}.json"
    if not path.exists():
        try:
            url = on_feed_host(link, index)
            client.pause(client.settings.pause_seconds)
            found = parse_xml(unzipped(client.read(url, MAX_BYTES), url)).find("norm/metadaten")
        except UnavailableError:
            raise
        except DownloadError:
            return None
        if found is None:
            return None
        write_if_changed(
            path, json.dumps({name: found.xpath(f"string({name})") for name in _FIELDS}).encode()
        )
    return json.loads(path.read_bytes())
