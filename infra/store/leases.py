"""Builds share a store; `gc` and `withdraw` need it alone.

Each writer first announces itself and then looks for the others, so two can never miss each other.
A dead writer's lease counts for nothing and needs no clean-up by hand.
"""

import os
import socket
import threading
import time
import uuid
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import Literal, Self

import psutil
from pydantic import BaseModel

from sensemill.infra.store.location import Location
from sensemill.schemas.errors import StoreError

Kind = Literal["build", "gc", "withdraw"]

_HEARTBEAT_SECONDS = 20
_SILENCE = timedelta(minutes=5)


class _Holder(BaseModel):
    kind: Kind
    host: str
    pid: int
    started: float

    def is_alive(self, heard: datetime) -> bool:
        recent = datetime.now(UTC) - heard < _SILENCE
        if self.host != socket.gethostname():
            return recent
        try:
            process = psutil.Process(self.pid)
            same = abs(process.create_time() - self.started) < 1
            return process.status() != psutil.STATUS_ZOMBIE and (same or recent)
        except psutil.NoSuchProcess:
            return False


class Lease:
    def __init__(self, location: Location, kind: Kind) -> None:
        self._location = location
        self._path = f"leases/{uuid.uuid4().hex}.json"
        self._holder = _Holder(
            kind=kind, host=socket.gethostname(), pid=os.getpid(), started=psutil.Process().create_time()
        )
        self._heartbeat: threading.Thread | None = None
        self._stop = threading.Event()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.release()

    def others(self) -> set[Kind]:
        """The kinds of the other living writers."""
        kinds = set()
        for entry in self._location.entries("leases"):
            holder = None if entry.path == self._path else self._location.read_document(entry.path, _Holder)
            if holder and holder.is_alive(entry.modified):
                kinds.add(holder.kind)
            elif holder:
                self._location.delete([entry.path])
        return kinds

    def acquire(self, blocked_by: set[Kind]) -> None:
        while not self.try_acquire(blocked_by):
            time.sleep(0.3 + os.getpid() % 7 / 10)

    def wait_for_others(self, kind: Kind) -> None:
        while kind in self.others():
            time.sleep(0.3)

    def try_acquire(self, blocked_by: set[Kind]) -> bool:
        self._location.write(self._path, self._holder)
        self._stop.clear()
        self._heartbeat = threading.Thread(target=self._beat, daemon=True)
        self._heartbeat.start()
        if self.others() & blocked_by:
            self.release()
            return False
        return True

    def release(self) -> None:
        if self._heartbeat:
            self._stop.set()
            self._heartbeat.join()
            self._heartbeat = None
            with suppress(StoreError):  # It expires by itself.
                self._location.delete([self._path])

    def _beat(self) -> None:
        while not self._stop.wait(_HEARTBEAT_SECONDS):
            with suppress(StoreError, OSError):
                self._location.write(self._path, self._holder)
