"""Downloading the file at an address."""

import re
from contextlib import closing
from pathlib import Path

from sensemill.infra.downloads.http import Client, Progress, parse_url, version_tag
from sensemill.schemas.digests import digest
from sensemill.schemas.settings.downloads import DownloadSettings


def download(url: str, folder: Path, settings: DownloadSettings, progress: Progress | None = None) -> Path:
    """Return a current copy. An earlier one is kept if the server says that the file has not changed."""
    path = folder / digest(url)[:16] / file_name(url)
    tag_file, part = path.with_name(".version"), path.with_name(".part")
    with closing(Client(settings)) as client:
        if path.exists() and tag_file.exists() and tag_file.read_text() == remote_version(client, url):
            return path
        tag = client.save(url, part, progress or (lambda done, total: None))
    tag_file.unlink(missing_ok=True)
    part.replace(path)
    if tag:
        tag_file.write_text(f"{tag} {path.stat().st_size}")
    return path


def remote_version(client: Client, url: str) -> str | None:
    response = client.head(url)
    tag = version_tag(response)
    return f"{tag} {response.headers.get('content-length')}" if tag else None


def file_name(url: str) -> str:
    name = parse_url(url).path.rstrip("/").rpartition("/")[2]
    return re.sub(r"[^\w .()+-]", "_", name)[-100:].lstrip(".") or "download"
