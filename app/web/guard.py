"""What keeps other sites away from the page, and text from running in it."""

import ipaddress
from collections.abc import Awaitable, Callable, Collection
from contextlib import suppress
from urllib.parse import urlsplit

from fastapi import Request, Response
from fastapi.responses import PlainTextResponse

_POLICY = (
    "default-src 'none'; script-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; "
    "frame-ancestors 'none'; "
)
STRICT_POLICY = _POLICY + "style-src 'self'; img-src 'self'"
# Plotly writes its own styles, and saves a plot as a picture through a blob. Scripts stay as strict.
PLOT_POLICY = _POLICY + "style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:"
HEADERS = {
    "Content-Security-Policy": STRICT_POLICY,
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    # A withdrawn ruling must not live on in the browser's cache.
    "Cache-Control": "no-store",
}

Next = Callable[[Request], Awaitable[Response]]


def is_own_host(header: str, names: Collection[str]) -> bool:
    """DNS rebinding needs a name that a stranger controls, so addresses and our own names are safe."""
    with suppress(ValueError):
        host = urlsplit(f"//{header}").hostname or ""
        return host == "localhost" or host in names or bool(ipaddress.ip_address(host))
    return False


def guard(names: Collection[str]) -> Callable[[Request, Next], Awaitable[Response]]:
    known = {name.lower() for name in names}

    async def check(request: Request, call_next: Next) -> Response:
        if is_own_host(request.headers.get("host", ""), known):
            response = await call_next(request)
        else:
            response = PlainTextResponse(
                "Unknown host name. Allow it: sensemill serve --allow-host NAME.", 421
            )
        for name, value in HEADERS.items():
            response.headers.setdefault(name, value)
        return response

    return check
