"""The web application, and running it."""

import signal
import socket
import threading
from collections.abc import Collection
from contextlib import suppress

import typer
import uvicorn
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from sensemill.schemas.errors import InputError, SensemillError, StoreError
from sensemill.search_senses import query_senses
from sensemill.store import Store
from sensemill.web import release_views, ruling_views, search_views, similar_views, word_views
from sensemill.web.edition import Editions, NotFound
from sensemill.web.guard import guard
from sensemill.web.rendering import Page
from sensemill.web.wording import STATIC


def create_app(store: Store, *, pinned: bool = False, names: Collection[str] = ()) -> FastAPI:
    """`names` are the host names, besides localhost, under which browsers may ask for the page."""
    # FastAPI's documentation pages load scripts from a CDN.
    app = FastAPI(title="sensemill", docs_url=None, redoc_url=None, openapi_url="/api/openapi.json")
    app.state.editions = Editions(store, pinned)
    app.middleware("http")(guard(names))
    for views in (search_views, ruling_views, similar_views, word_views, release_views):
        app.include_router(views.api, prefix="/api")
        app.include_router(views.pages, include_in_schema=False)
    app.mount("/static", StaticFiles(directory=STATIC))
    for kind in (NotFound, SensemillError, OSError, RequestValidationError, HTTPException):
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
    with listener:
        app = create_app(store, pinned=pinned, names=[host, *names])
        address = f"http://{f'[{host}]' if is_six else host}:{listener.getsockname()[1]}"
        typer.echo(f"Serving release {store.release} at {address} (Ctrl-C stops it)")
        threading.Thread(target=_warm_up, args=(store,)).start()
        config = uvicorn.Config(app, log_level="error", server_header=False, timeout_graceful_shutdown=3)
        uvicorn.Server(config).run([listener])


def _warm_up(store: Store) -> None:
    """Load the encoder and the dictionary while the user opens the browser. A request reports what fails."""
    with suppress(SensemillError, OSError):
        query_senses(store.snapshot, store.settings, "sensemill")
        store.search("sensemill", limit=1)


def _explain(request: Request, error: Exception) -> Response:
    page = Page(request)
    problems = page.words["problem"]
    if isinstance(error, NotFound):
        status, message = 404, problems[error.args[0]].format(name=error.args[1])
    elif isinstance(error, HTTPException):
        status, message = error.status_code, problems["no_page"] if error.status_code == 404 else error.detail
    elif isinstance(error, RequestValidationError):
        status, message = 400, "; ".join(f"{one['loc'][-1]}: {one['msg']}" for one in error.errors())
    elif isinstance(error, OSError):
        # Lance's message names the store's files. The usual cause is a `gc` or `withdraw` in mid-request.
        status, message = 503, problems["unreadable"]
    else:
        status, message = 503 if isinstance(error, StoreError) else 400, str(error)
    if page.path.startswith("/api/"):
        return JSONResponse({"error": message}, status)
    return page.render("problem.html", status, message=message)
