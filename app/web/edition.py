"""The release that is being served, and what is worth remembering about it."""

import threading
from functools import cached_property, lru_cache
from typing import Annotated

import polars as pl
from fastapi import Depends, Request

from sensemill.infra.store.catalog import find_release, read_release
from sensemill.infra.store.diff import Diff, diff
from sensemill.infra.store.snapshot import Snapshot
from sensemill.schemas.tables.rulings import PASSAGES, SECTIONS
from sensemill.schemas.tables.senses import SENSE_TAGS
from sensemill.schemas.tables.wiki import SENSES
from sensemill.store import Store

SAMPLED_TAGS = 100_000


class NotFound(Exception):
    """Carries the key of its message in `page.toml`, and the name that was asked for."""


class Edition:
    def __init__(self, store: Store) -> None:
        self.store, self.snapshot, self.settings = store, store.snapshot, store.settings
        self.changes = lru_cache(maxsize=8)(self._changes)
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
        """Words that the rulings really use in several senses: those whose lesser senses are most frequent."""
        tags = self.snapshot.scan(SENSE_TAGS).select("word", "sense_id").head(SAMPLED_TAGS).drop_nulls()
        lesser = pl.col("len").sum() - pl.col("len").max()
        words = tags.group_by("word", "sense_id").len().group_by("word").agg(lesser).filter(pl.col("len") > 0)
        return words.sort("len", "word", descending=[True, False]).head(5).collect()["word"].to_list()

    def release(self, number: int) -> Snapshot:
        return Snapshot(self.snapshot.location, read_release(self.snapshot.location, number))

    def _changes(self, before: int, after: int) -> Diff:
        return diff(self.release(before), self.release(after))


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
