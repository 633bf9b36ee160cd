"""What a stage is given: the settings, the draft of the next release, workers, and a place to report."""

import logging
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import BaseFileLock, FileLock

from sensemill.flows.progress import Advance, console, show_progress
from sensemill.flows.recipes import what_changed
from sensemill.infra.cluster import Cluster
from sensemill.infra.store.draft import Draft, as_json
from sensemill.schemas.digests import digest
from sensemill.schemas.errors import SensemillError
from sensemill.schemas.release import Recipe, StageReport
from sensemill.schemas.settings import Settings

_log = logging.getLogger(__name__)


class Run:
    def __init__(self, command: str, settings: Settings, draft: Draft, cluster: Cluster, dry: bool) -> None:
        self.command = command
        self.settings = settings
        self.draft = draft
        self.cluster = cluster
        self.dry = dry
        """A dry run only says what it would do. Nothing may be written or downloaded."""
        self.reports: list[StageReport] = []
        self.results: dict[str, Any] = {}
        """Figures for the summary; `--json` prints them at the top level."""
        self._locks: dict[Path, BaseFileLock] = {}

    def outdated(self, name: str, recipe: Recipe) -> str | None:
        """Say why the result recorded under `name` must be made again; None if it still holds."""
        return what_changed(self.draft.recipe(name), recipe)

    def waits_for(self, *stages: str) -> str | None:
        """In a dry run, say which of these earlier stages would have changed this one's input."""
        planned = (report.name for report in self.reports if report.name in stages and report.reasons)
        return next((f"follows {name}" for name in planned), None) if self.dry else None

    def begins(self, why: str | None, after: Sequence[str] = ()) -> bool:
        """Record why there is work, and say whether to do it: not if `why` is None, nor in a dry run.

        `after` names the stages whose output this one reads.
        """
        report = self.reports[-1]
        if reason := self.waits_for(*after) or why:
            report.reasons += [reason] * (reason not in report.reasons)
        if self.dry or not why:
            return False
        self.draft.begin_writing()
        console.print(f"{report.name}: {why}", style="dim")
        _log.info("%s: %s", report.name, why)
        return True

    def lacks(self, message: str, after: Sequence[str] = ()) -> None:
        """The stage has no input. That stops a command of the stage's own name; others pass over it."""
        if self.waits_for(*after):
            self.begins(None, after)
        elif self.command == self.reports[-1].name:
            raise SensemillError(message)

    def note(self, text: str) -> None:
        """Add a line to the summary. It is kept with the release, so it must not quote a ruling."""
        self.reports[-1].notes.append(text)

    @contextmanager
    def progress(self, label: str, total: float | None = None, unit: str = "") -> Iterator[Advance]:
        with show_progress(label, total, unit) as show:

            def advance(done: float, total: float | None = None) -> None:
                self.draft.give_way()
                show(done, total)

            yield advance

    def downloads_folder(self, name: str) -> Path:
        """Where a remote source's files are kept between runs."""
        if not self.dry:
            self.draft.begin_writing()
        return self.draft.location.local_folder / "downloads" / name

    def work_folder(self, recipe: Recipe) -> Path:
        """A folder for checkpoints and scratch files. It survives a kill, and goes when the run has ended."""
        self.draft.begin_writing()
        folder = self.draft.location.local_folder / "work" / digest(as_json(recipe))
        folder.parent.mkdir(parents=True, exist_ok=True)
        if folder not in self._locks:
            # A second run with the same recipe waits here, and then finds the work done.
            self._locks[folder] = FileLock(folder.with_suffix(".lock"), thread_local=False)
            self._locks[folder].acquire()
        folder.mkdir(exist_ok=True)
        return folder

    def close(self, finished: bool) -> None:
        for folder, lock in self._locks.items():
            if finished:
                shutil.rmtree(folder, ignore_errors=True)
            lock.release()
        self.draft.close()
