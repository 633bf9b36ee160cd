"""The release that is being served, and what is worth remembering about it."""

import threading
from functools import cached_property, lru_cache
from typing import Annotated, Any

import polars as pl
from fastapi import Depends, Request

from sensemill.infra.store.catalog import find_release, read_release
from sensemill.infra.store.diff import Diff, diff
from sensemill.infra.store.snapshot import Snapshot
from sensemill.schemas.release import Manifest
from sensemill.schemas.tables.rulings import PASSAGES, RULINGS, SECTIONS
from sensemill.schemas.tables.senses import SENSE_TAGS
from sensemill.schemas.tables.wiki import SENSES
from sensemill.similarity import ruling_cards
from sensemill.store import Store
from sensemill.tagging import has_tagger

SAMPLED_TAGS = 100_000
NEWEST_RULINGS = 4


class NotFound(Exception):
    """Carries the key of its message in `page.toml`, and the name that was asked for."""


class Edition:
    def __init__(self, store: Store) -> None:
        self.store, self.snapshot, self.settings = store, store.snapshot, store.settings
        self._changes = lru_cache(maxsize=8)(self._compare)
        self.map = lru_cache(maxsize=16)(store.map)

    @cached_property
    def words(self) -> pl.DataFrame:
        """Each word with its language and its number of senses, in alphabetical order."""
        counted = self.snapshot.scan(SENSES).group_by("word", "language").len("senses")
        folded = pl.col("word").str.to_lowercase()
        return (
            counted.with_columns(folded=folded)
            .sort(folded.str.normalize("NFKD"), "word", "language")
            .collect()
        )

    @cached_property
    def sections(self) -> list[str]:
        present = self.snapshot.scan(PASSAGES).select("section").unique().collect(engine="streaming")
        return [section for section in SECTIONS if section in present["section"]]

    @cached_property
    def suggestions(self) -> list[str]:
        """Words that the rulings use in several senses: those whose lesser senses are most frequent."""
        tags = self.snapshot.scan(SENSE_TAGS).select("word", "sense_id").head(SAMPLED_TAGS).drop_nulls()
        lesser = pl.col("len").sum() - pl.col("len").max()
        words = tags.group_by("word", "sense_id").len().group_by("word").agg(lesser).filter(pl.col("len") > 0)
        return words.sort("len", "word", descending=[True, False]).head(5).collect()["word"].to_list()

    @cached_property
    def newest(self) -> list[dict[str, Any]]:
        dated = self.snapshot.scan(RULINGS).select("ruling_id", "date").drop_nulls()
        ids = dated.sort("date", "ruling_id", descending=True).head(NEWEST_RULINGS).collect()["ruling_id"]
        cards = ruling_cards(self.snapshot, ids)
        return [cards[ruling_id] for ruling_id in ids]

    @cached_property
    def filters_by_sense(self) -> bool:
        return bool(self.snapshot.rows(SENSE_TAGS)) or has_tagger(self.snapshot)

    def release(self, number: int) -> Snapshot:
        return Snapshot(self.snapshot.location, read_release(self.snapshot.location, number))

    def changes(self, before: int, after: int) -> Diff:
        # A withdrawal can rewrite these two releases and leave the served one as it is.
        return self._changes(*(self.release(number).manifest.model_dump_json() for number in (before, after)))

    def _compare(self, *manifests: str) -> Diff:
        location = self.snapshot.location
        return diff(*(Snapshot(location, Manifest.model_validate_json(one)) for one in manifests))


class Editions:
    """Looks at the store on every request, so that a new release or a withdrawal shows at once."""

    def __init__(self, store: Store, pinned: bool) -> None:
        self._release = store.release if pinned else None
        self._current = Edition(store)
        self._lock = threading.Lock()

    def current(self) -> Edition:
        with self._lock:
            old = self._current.store
            manifest = find_release(old.snapshot.location, self._release)
            if manifest != old.manifest:
                self._current = Edition(Store(Snapshot(old.snapshot.location, manifest), old.settings))
            return self._current


def _current(request: Request) -> Edition:
    return request.app.state.editions.current()


Current = Annotated[Edition, Depends(_current)]
