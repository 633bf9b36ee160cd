"""A release: its counts, its rejects and what changed."""

from dataclasses import asdict
from pathlib import PurePosixPath
from typing import Annotated, Any
from urllib.parse import urlsplit

import polars as pl
from fastapi import APIRouter, Depends, Query, Response

from sensemill.infra.store.catalog import release_names, release_numbers
from sensemill.infra.store.snapshot import Snapshot
from sensemill.schemas.tables import PUBLIC_TABLES
from sensemill.schemas.tables.accounts import REJECTS
from sensemill.web.edition import Current, NotFound
from sensemill.web.rendering import Reader

api, pages = APIRouter(), APIRouter()


@api.get("/release")
def release(
    edition: Current,
    number: Annotated[int | None, Query(description="Default: the release being served")] = None,
    limit: Annotated[int, Query(ge=1, le=10_000, description="How many rejects")] = 50,
    offset: Annotated[int, Query(ge=0, le=100_000_000)] = 0,
) -> dict[str, Any]:
    """A release's counts, its rejects, and what changed since the release before it."""
    location = edition.snapshot.location
    numbers = release_numbers(location)
    number = edition.store.release if number is None else number
    if number not in numbers:
        raise NotFound("no_release", number)
    snapshot = edition.release(number)
    earlier = numbers[: numbers.index(number)]
    return {
        **snapshot.manifest.model_dump(include={"number", "created", "command", "encoder"}),
        "names": [name for name, named in release_names(location).items() if named == number],
        "rows": {name: snapshot.rows(table) for name, table in PUBLIC_TABLES.items()},
        "inputs": [_last_part(source) for source in snapshot.manifest.inputs],
        "models": sorted(snapshot.manifest.models),
        "changes": _changes(edition, earlier[-1], number) if earlier else None,
        "rejects": _rejects(snapshot, offset, limit),
        "limit": limit,
        "offset": offset,
        "releases": numbers,
    }


@pages.get("/release")
def release_page(page: Reader, data: Annotated[dict[str, Any], Depends(release)]) -> Response:
    return page.render("release.html", **data)


def _changes(edition: Current, before: int, after: int) -> dict[str, Any]:
    changes = asdict(edition.changes(before, after))
    return changes | {
        "inputs": {kind: list(map(_last_part, all_)) for kind, all_ in changes["inputs"].items()}
    }


def _rejects(snapshot: Snapshot, offset: int, limit: int) -> list[dict[str, str]]:
    rejects = snapshot.scan(REJECTS).slice(offset, limit).collect()
    for source in sorted(snapshot.manifest.inputs, key=len, reverse=True):
        rejects = rejects.select(pl.all().str.replace_all(source, _last_part(source), literal=True))
    return rejects.to_dicts()


def _last_part(source: str) -> str:
    """Readers need not know the server's folders, and an address may hold a password or a token."""
    return PurePosixPath(urlsplit(source).path if "://" in source else source).name
