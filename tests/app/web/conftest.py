"""Real servers on loopback, and a real Chromium that may ask nothing of anyone else."""

import shutil
import socket
import threading
from contextlib import ExitStack, contextmanager

import httpx
import pytest
import uvicorn
from playwright.sync_api import expect, sync_playwright

import sensemill
from sensemill.web.server import create_app
from tests.topics import build_topics

PATIENCE_MS = 120_000
expect.set_options(timeout=PATIENCE_MS)


@contextmanager
def serving(store, **options):
    server = uvicorn.Server(uvicorn.Config(create_app(store, **options), log_config=None))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        address = f"http://127.0.0.1:{listener.getsockname()[1]}"
        try:
            with httpx.Client(base_url=address, timeout=PATIENCE_MS / 1000, trust_env=False) as client:
                yield client
        finally:
            server.should_exit = True
            thread.join()


@pytest.fixture
def serve():
    """`serve(path)` gives a client of a new server."""
    with ExitStack() as servers:
        yield lambda path, release=None, **options: servers.enter_context(
            serving(sensemill.open(path, release), pinned=release is not None, **options)
        )


@pytest.fixture(scope="session")
def site(sample_store):
    with serving(sensemill.open(sample_store)) as client:
        yield client


@pytest.fixture(scope="session")
def topics_store(tmp_path_factory):
    return build_topics(tmp_path_factory.mktemp("topics"))


@pytest.fixture(scope="session")
def topics_site(topics_store):
    with pytest.MonkeyPatch.context() as patch:
        # No model stands behind this store's vectors, so a query cannot be embedded.
        patch.setenv("SENSEMILL_SEARCH__VECTORS", "false")
        store = sensemill.open(topics_store)
    with serving(store) as client:
        yield client


# Playwright keeps an event loop running in this thread, which would break other modules' tests.
@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or pytest.skip("needs chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def visit(browser):
    """`visit(client, "/path")` opens a page. The test fails on a script error or a request to elsewhere."""
    faults, contexts = [], []

    def open_page(client, path, **options):
        origin = str(client.base_url) if client else ""
        context = browser.new_context(**{"locale": "de-DE", "base_url": origin or None} | options)
        contexts.append(context)
        context.set_default_timeout(PATIENCE_MS)
        own = (f"{origin}/" if origin else path.partition("#")[0], "blob:", "data:")
        context.route(lambda url: not url.startswith(own), lambda route: route.abort())
        context.on("request", lambda request: request.url.startswith(own) or faults.append(request.url))
        page = context.new_page()
        page.on("pageerror", faults.append)
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        page.goto(path)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []
