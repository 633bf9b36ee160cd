"""The web application, and running it."""

import signal
import socket
import subprocess
import sys
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from importlib.resources import files
from pathlib import Path

import typer
import uvicorn
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, JSONResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from sensemill.schemas.errors import InputError, SensemillError, StoreError
from sensemill.schemas.tables.rulings import RULINGS
from sensemill.store import Store
from sensemill.tasks.similar.model import FEWEST_RULINGS
from sensemill.web import release_views, ruling_views, search_views, similar_views, word_views
from sensemill.web.edition import Editions, NotFound
from sensemill.web.guard import guard
from sensemill.web.rendering import Page


def create_app(store: Store, *, pinned: bool = False, names: Collection[str] = ()) -> FastAPI:
    """`names` are the host names, besides localhost, under which browsers may ask for the page."""
    # FastAPI's documentation pages load scripts from a CDN.
    app = FastAPI(title="sensemill", docs_url=None, redoc_url=None, openapi_url="/api/openapi.json")
    app.state.editions = Editions(store, pinned)
    app.middleware("http")(guard(names))
    for views in (search_views, ruling_views, similar_views, word_views, release_views):
        app.include_router(views.api, prefix="/api")
        app.include_router(views.pages, include_in_schema=False)
    app.mount("/static", StaticFiles(directory=Path(__file__).with_name("static")))
    app.get("/plotly.js", include_in_schema=False)(_plotly)
    for kind in (NotFound, SensemillError, RequestValidationError, HTTPException):
        app.add_exception_handler(kind, _explain)
    return app


def run_server(store: Store, *, pinned: bool, host: str, port: int, names: Collection[str]) -> None:
    is_six = ":" in host
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if is_six else socket.AF_INET)
    except OSError as error:
        cause = f"cannot listen there ({error.strerror.partition(' (while')[0] if error.strerror else error})"
        raise InputError(f"{host}:{port}", cause, "Choose another with --port or --host.") from error
    # uvicorn passes a signal on when it has stopped; as an exception it still lets us clean up.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with listener, _compiling_maps(store):
        app = create_app(store, pinned=pinned, names=[host, *names])
        address = f"http://{f'[{host}]' if is_six else host}:{listener.getsockname()[1]}"
        typer.echo(f"Serving release {store.release} at {address} (Ctrl-C stops it)")
        config = uvicorn.Config(app, log_level="error", server_header=False, timeout_graceful_shutdown=3)
        uvicorn.Server(config).run([listener])


@contextmanager
def _compiling_maps(store: Store) -> Iterator[None]:
    """Have UMAP compiled before anyone asks for a map. In a thread, that would slow every request."""
    if not store.manifest.encoder or store.snapshot.rows(RULINGS) <= FEWEST_RULINGS:
        yield
        return
    code = "from sensemill.tasks.similar.projection import compile_kernels; compile_kernels()"
    with subprocess.Popen([sys.executable, "-P", "-c", code], stderr=subprocess.DEVNULL) as compiler:
        try:
            yield
        finally:
            compiler.terminate()


def _plotly() -> FileResponse:
    script = files("plotly") / "package_data" / "plotly.min.js"
    return FileResponse(str(script), headers={"Cache-Control": "max-age=86400"})


def _explain(request: Request, error: Exception) -> Response:
    page = Page(request)
    problems = page.words["problem"]
    if isinstance(error, NotFound):
        status, message = 404, problems[error.args[0]].format(name=error.args[1])
    elif isinstance(error, HTTPException):
        status, message = error.status_code, problems["no_page"] if error.status_code == 404 else error.detail
    elif isinstance(error, RequestValidationError):
        status, message = 400, "; ".join(f"{one['loc'][-1]}: {one['msg']}" for one in error.errors())
    else:
        status, message = 503 if isinstance(error, StoreError) else 400, str(error)
    if page.path.startswith("/api/"):
        return JSONResponse({"error": message}, status)
    return page.render("problem.html", status, message=message)
