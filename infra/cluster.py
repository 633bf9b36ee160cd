"""Running functions on Dask workers: a local cluster by default, any scheduler otherwise."""

import gc
import logging
import os
import pickle
import signal
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from importlib.resources import files
from multiprocessing import resource_tracker
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeVar

from sensemill.infra.store.location import Location
from sensemill.schemas.digests import digest
from sensemill.schemas.errors import SensemillError
from sensemill.schemas.settings import Settings

if TYPE_CHECKING:
    from distributed import Client

Result = TypeVar("Result")
Call = tuple[Any, ...]

_WORKER_WAIT_SECONDS = 300
_DASK_CONFIG: dict[str, Any] = {
    "distributed.admin.large-graph-warning-threshold": "1GB",
    # Dask's default returns every large buffer to the system at once, which costs a seventh of the CPU.
    "distributed.nanny.pre-spawn-environ.MALLOC_TRIM_THRESHOLD_": None,
    "distributed.worker.profile.enabled": False,
    "distributed.scheduler.http.routes": [],
    "distributed.worker.http.routes": [],
    "logging.distributed": "critical",
}


class Cluster:
    """Starts on first use, so a run with nothing to do starts no worker."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._resources = ExitStack()
        self._connected: Client | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with suppress(TimeoutError, OSError):
            self._resources.close()

    @property
    def slots(self) -> int:
        """How many calls run at once."""
        if self._settings.scheduler:
            return max(1, sum(self._client().nthreads().values()))
        if self._settings.workers is None:
            from dask.system import CPU_COUNT

            return int(CPU_COUNT)
        return max(1, self._settings.workers)

    def map(
        self, function: Callable[..., Result], calls: Iterable[Call], on_idle: Callable[[], None]
    ) -> Iterator[Result]:
        """Yield results as they finish. Only a few calls are drawn ahead, so their arguments stream."""
        if self._settings.workers == 0 and not self._settings.scheduler:
            yield from (function(*call) for call in calls)
            return
        from cloudpickle import dumps

        running: set[Any] = set()
        try:
            for call in calls:
                running.add(self._client().submit(_unpack_and_call, dumps((function, call)), pure=False))
                while len(running) > 2 * self.slots:
                    yield from self._finished(running, on_idle)
            while running:
                yield from self._finished(running, on_idle)
        except Exception:
            # Workers cannot be interrupted, and must not write after the driver has let go of the store.
            if running and self._connected:
                from distributed import wait

                with suppress(Exception):
                    wait(running, timeout=_WORKER_WAIT_SECONDS)
            raise

    def _finished(self, running: set[Any], on_idle: Callable[[], None]) -> Iterator[Any]:
        from distributed import KilledWorker, wait
        from distributed.client import FutureCancelledError, FuturesCancelledError

        try:
            with suppress(TimeoutError):
                wait(running, timeout=1, return_when="FIRST_COMPLETED")
            on_idle()
            for future in [future for future in running if future.done()]:
                running.remove(future)
                yield future.result()
        except KilledWorker as error:
            raise SensemillError(
                "Workers keep dying on one shard, most likely out of memory. Run again with fewer --workers."
            ) from error
        except (FutureCancelledError, FuturesCancelledError) as error:
            raise SensemillError("The Dask scheduler was lost. Run again; finished work is kept.") from error

    def _client(self) -> "Client":
        if self._connected is None:
            import dask

            self._resources.enter_context(dask.config.set(_DASK_CONFIG))
            address = self._settings.scheduler
            self._connected = self._connect(address) if address else self._start_local()
            self._connected.forward_logging("sensemill")
        return self._connected

    def _start_local(self) -> "Client":
        from distributed import Client, LocalCluster

        logging.getLogger("distributed").setLevel(logging.CRITICAL)
        with _ctrl_c_held_back(), _environment_restored():
            cluster = LocalCluster(
                n_workers=self.slots,
                threads_per_worker=1,
                memory_limit=0,
                host="127.0.0.1",
                dashboard_address="127.0.0.1:0",
                scheduler_kwargs={"dashboard": False},
                silence_logs=logging.CRITICAL,
            )
            self._resources.callback(cluster.close)
            self._resources.callback(_kill_workers, cluster)
            client = self._resources.enter_context(Client(cluster, set_as_default=True))
        client.run(gc.set_threshold, *gc.get_threshold())
        return client

    def _connect(self, address: str) -> "Client":
        from distributed import Client

        try:
            client = self._resources.enter_context(Client(address, timeout=15))
            client.wait_for_workers(1, timeout=_WORKER_WAIT_SECONDS)
        except (OSError, ValueError) as error:
            raise SensemillError(
                f"{address}: no Dask scheduler with workers answers. Start them, or leave out --scheduler."
            ) from error
        if set(map(str, client.run(_installed_code, on_error="return").values())) != {_installed_code()}:
            raise SensemillError(f"{address}: a worker lacks this version of sensemill. Install it there.")
        location = Location(self._settings.store)
        if not all(client.run(location.exists).values()):
            raise SensemillError(f"{location}: the workers of {address} cannot see this store. Put it on S3.")
        return client


def _unpack_and_call(packed: bytes) -> Any:
    """Packed, a call is not searched for futures, and one that cannot be loaded fails instead of hanging."""
    function, arguments = pickle.loads(packed)
    return function(*arguments)


def _installed_code() -> str:
    """Results are recorded as made by the driver's code, so the workers must run the same."""
    folders = [Path(str(files(f"sensemill.{name}"))) for name in ("schemas", "tasks")]
    paths = (path for folder in folders for path in sorted(folder.rglob("*")))
    return digest(*(path.read_bytes() for path in paths if path.suffix in (".py", ".toml", ".npz")))


def _kill_workers(cluster: Any) -> None:
    """Workers hold nothing worth saving, and one that is busy would delay Ctrl-C by seconds."""
    from distributed.core import Status

    for nanny in cluster.workers.values():
        nanny.status = Status.closing_gracefully  # Keeps the nanny from starting another.
        if nanny.pid:
            with suppress(ProcessLookupError):
                os.kill(nanny.pid, signal.SIGKILL)


@contextmanager
def _ctrl_c_held_back() -> Iterator[None]:
    """Workers inherit the blocked signal, so Ctrl-C reaches only the driver, which then stops them."""
    resource_tracker.ensure_running()  # It would unblock the signal when it starts.
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


@contextmanager
def _environment_restored() -> Iterator[None]:
    """Dask limits its workers to one thread through our own environment, which would slow training."""
    before = dict(os.environ)
    try:
        yield
    finally:
        for name in os.environ.keys() - before.keys():
            del os.environ[name]
        os.environ.update(before)
