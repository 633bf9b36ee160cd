import hashlib
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from sensemill.schemas.settings.downloads import DownloadSettings


class Handler(BaseHTTPRequestHandler):
    """Serves `files`. `faults[path]` lists what the next requests get: a status, "cut" or a redirect."""

    def do_GET(self):
        site = self.server
        site.requests.append((self.path, self.headers.get("Range")))
        fault = site.faults[self.path].pop(0) if site.faults.get(self.path) else None
        if not self.headers["User-Agent"].startswith("sensemill/"):
            return self.answer(403)
        if isinstance(fault, int):
            return self.answer(fault, headers={"Retry-After": site.retry_after})
        if fault and fault != "cut":
            return self.answer(302, b"<html>moved</html>", {"Location": fault})
        if self.path not in site.files:
            return self.answer(404)
        body = site.files[self.path]
        tag = f'"{hashlib.md5(body).hexdigest()}"'
        headers, status = {"ETag": tag} if site.has_tags else {}, 200
        if self.headers["Range"] and self.headers["If-Range"] in (tag, None):
            start = int(self.headers["Range"][6:-1])
            if start >= len(body):
                return self.answer(416)
            headers["Content-Range"] = f"bytes {start}-{len(body) - 1}/{len(body)}"
            body, status = body[start:], 206
        self.answer(status, body, headers, cut=fault == "cut")

    def answer(self, status, body=b"", headers=None, cut=False):
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **(headers or {})}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body[: len(body) // 2] if cut else body)

    def log_message(self, *args):
        pass


@pytest.fixture
def start_site():
    sites = []

    def start():
        site = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        site.files, site.faults, site.requests, site.has_tags, site.retry_after = {}, {}, [], True, "0"
        site.url = f"http://127.0.0.1:{site.server_port}"
        site.settings = DownloadSettings(
            wikimedia_url=site.url,
            rii_url=f"{site.url}/rii-toc.xml",
            backoff_seconds=0,
            pause_seconds=0,
            attempts=3,
        )
        threading.Thread(target=site.serve_forever, args=(0.01,), daemon=True).start()
        sites.append(site)
        return site

    yield start
    for site in sites:
        site.shutdown()
        site.server_close()


@pytest.fixture
def site(start_site):
    return start_site()
