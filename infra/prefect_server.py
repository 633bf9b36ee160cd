"""A Prefect server on loopback that lives exactly as long as the command that needs it."""

import gc
import os
import socket
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module

from sensemill.schemas.errors import SensemillError

_START_SECONDS = 300
_NO_TELEMETRY = {
    "DO_NOT_TRACK": "1",
    "PREFECT_SERVER_ANALYTICS_ENABLED": "false",
    "PREFECT_CLOUD_ENABLE_ORCHESTRATION_TELEMETRY": "false",
    "PREFECT_TELEMETRY_ENABLE_RESOURCE_METRICS": "false",
}
# The summary and the one-line error are the output; Prefect's log stays in Prefect.
_LOGGING = {
    "PREFECT_LOGGING_EXTRA_LOGGERS": "sensemill",
    "PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL": "CRITICAL",
}


def prepare_environment() -> None:
    """Prefect reads these once, on import."""
    for name, value in (_NO_TELEMETRY | _LOGGING).items():
        os.environ.setdefault(name, value)


@contextmanager
def prefect_api(*, scheduling: bool = False, port: int = 0, preload: Sequence[str] = ()) -> Iterator[str]:
    """Use the configured Prefect server, or start one. With `scheduling` it fires runs and has a UI.

    The modules in `preload` are imported while the server starts.
    """
    from prefect.settings import PREFECT_API_URL, get_current_settings, temporary_settings

    if configured := get_current_settings().api.url:
        yield configured
        return
    with _server(scheduling, port, preload) as url, temporary_settings({PREFECT_API_URL: url}):
        from prefect.events.worker import EventsWorker
        from prefect.logging.handlers import APILogWorker

        try:
            yield url
        finally:
            APILogWorker.drain_all(timeout=5)
            EventsWorker.drain_all(timeout=5)


@contextmanager
def _server(scheduling: bool, port: int, preload: Sequence[str]) -> Iterator[str]:
    import httpx
    from filelock import FileLock
    from prefect.settings import get_current_settings

    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError as error:
        raise SensemillError(f"Port {port} is taken. Choose another with --port.") from error
    origin = f"http://127.0.0.1:{listener.getsockname()[1]}"
    settings = get_current_settings()
    settings.home.mkdir(parents=True, exist_ok=True)
    environment = {
        **os.environ,
        **settings.to_environment_variables(exclude_unset=True),
        "PREFECT_SERVER_CORS_ALLOWED_ORIGINS": origin,
        "PREFECT_SERVER_UI_ENABLED": str(scheduling),
        "PREFECT_SERVER_UI_API_URL": f"{origin}/api",
        "PREFECT_SERVER_UI_SHOW_PROMOTIONAL_CONTENT": "false",
        "PREFECT_SERVER_REGISTER_BLOCKS_ON_START": "false",
    }
    command = [sys.executable, "-P", "-m", __name__, str(listener.fileno()), str(scheduling)]
    server = None
    try:
        # Two first starts at once would both migrate Prefect's database.
        with FileLock(settings.home / "sensemill-start.lock"), tempfile.TemporaryFile("w+") as log:
            with listener:
                server = subprocess.Popen(
                    command,
                    stdin=subprocess.PIPE,
                    stdout=log,
                    stderr=log,
                    env=environment,
                    pass_fds=[listener.fileno()],
                    start_new_session=True,
                )
            for module in ("prefect.flow_engine", *preload):
                import_module(module)
            try:
                httpx.get(f"{origin}/api/health", timeout=_START_SECONDS, trust_env=False)
            except httpx.HTTPError as error:
                log.seek(0)
                cause = (log.read().strip().splitlines() or [str(error)])[-1]
                raise SensemillError(
                    f"The Prefect server did not start ({cause}). Try an empty folder as PREFECT_HOME."
                ) from error
        yield f"{origin}/api"
    finally:
        if server:
            server.terminate()
            try:
                server.wait(timeout=5)
            except subprocess.TimeoutExpired:
                server.kill()
                server.wait()


def _serve(descriptor: int, scheduling: bool) -> None:
    def end_with_parent() -> None:
        os.read(0, 1)
        os._exit(0)

    threading.Thread(target=end_with_parent, daemon=True).start()
    gc.set_threshold(200_000)  # Starting makes millions of objects, and hardly any garbage.
    import uvicorn
    from prefect.server.api.server import create_app

    app = create_app(ephemeral=not scheduling, final=True)
    config = uvicorn.Config(app, log_level="error", lifespan="on", timeout_graceful_shutdown=1)
    uvicorn.Server(config).run(sockets=[socket.socket(fileno=descriptor)])
    os._exit(0)


if __name__ == "__main__":
    _serve(int(sys.argv[1]), sys.argv[2] == "True")
