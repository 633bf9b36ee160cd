"""The HTTP layer of all downloads: a descriptive User-Agent, few connections, back-off and resuming."""

import threading
import time
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from contextlib import closing, contextmanager, suppress
from email.utils import parsedate_to_datetime
from importlib.metadata import version
from itertools import islice
from pathlib import Path
from typing import TypeVar

import httpx

from sensemill.schemas.errors import InputError
from sensemill.schemas.settings.downloads import DownloadSettings

T = TypeVar("T")
Result = TypeVar("Result")
Progress = Callable[[int, int], None]

MAX_REDIRECTS = 10
LONGEST_WAIT_SECONDS = 900
_BUSY = (408, 425, 429, 500, 502, 503, 504)


class DownloadError(InputError):
    """This address cannot be fetched, though others on the server may."""


class NotFoundError(DownloadError):
    """The server says that there is no such file."""


class UnavailableError(DownloadError):
    """The server cannot be reached, or turns us away."""


class _TryAgainError(Exception):
    def __init__(self, cause: str, seconds: float = 0) -> None:
        self.cause, self.seconds = cause, seconds


def parse_url(url: str) -> httpx.URL:
    with suppress(httpx.InvalidURL, ValueError):
        if (parsed := httpx.URL(url)).scheme in ("http", "https") and parsed.host:
            return parsed
    raise DownloadError(url[:200], "is not a web address", "Check its spelling.")


def shown(url: str | httpx.URL) -> str:
    """An address for messages, without the password or token that it may carry."""
    return str(httpx.URL(url).copy_with(userinfo=b"", query=None))


def version_tag(response: httpx.Response) -> str | None:
    """What the server offers for telling one version of a file from the next."""
    etag = response.headers.get("etag", "")
    return etag if etag.startswith('"') else response.headers.get("last-modified")


class Client:
    """With `only`, no request leaves that address's host, port and scheme."""

    def __init__(self, settings: DownloadSettings, only: httpx.URL | None = None) -> None:
        self.settings, self._only = settings, only
        self._stopped = threading.Event()
        contact = f"; {settings.contact}" if settings.contact else ""
        agent = (
            f"sensemill/{version('sensemill')} (builds datasets from Wikipedia and court rulings{contact})"
        )
        self._http = httpx.Client(headers={"User-Agent": agent}, timeout=settings.timeout_seconds)

    def close(self) -> None:
        self._http.close()

    def pause(self, seconds: float) -> None:
        if self._stopped.wait(seconds):
            raise InterruptedError

    def each(self, work: Callable[[T], Result], items: Iterable[T]) -> Generator[Result, None, None]:
        """Work on a few items at a time. An error or Ctrl-C stops the others, whose parts can be resumed."""
        waiting = iter(items)
        with ThreadPoolExecutor(self.settings.connections) as pool:
            running = {pool.submit(work, item) for item in islice(waiting, self.settings.connections)}
            try:
                while running:
                    done, running = wait(running, return_when=FIRST_COMPLETED)
                    yield from (future.result() for future in done)
                    running |= {pool.submit(work, item) for item in islice(waiting, len(done))}
            except BaseException:
                self._stopped.set()
                raise

    def read(self, url: str, limit: int) -> bytes:
        """A body that fits in memory."""

        def attempt() -> bytes:
            body = bytearray()
            with self._open(url, {}) as response:
                for block in response.iter_bytes():
                    body += block
                    if len(body) > limit:
                        raise DownloadError(
                            shown(url), f"is larger than {limit >> 20} MiB", "Check the address."
                        )
            return bytes(body)

        return self._retrying(url, attempt)

    def head(self, url: str) -> httpx.Response:
        """A file's headers, by a GET that is dropped: signed addresses refuse HEAD."""

        def attempt() -> httpx.Response:
            with self._open(url, {"Accept-Encoding": "identity"}) as response:
                return response

        return self._retrying(url, attempt)

    def save(self, url: str, part: Path, progress: Progress, has_checksum: bool = False) -> str | None:
        """Complete the file `part`, and return its version tag.

        A part is only continued if the server vouches that the file is still the same, or if the caller
        has a checksum that would show otherwise.
        """
        tag_file = part.with_name(f"{part.name}.tag")

        def size() -> int:
            return part.stat().st_size if part.exists() else 0

        def attempt() -> str | None:
            known_tag = tag_file.read_text() if tag_file.exists() else ""
            have = size() if known_tag or has_checksum else 0
            headers = {"Accept-Encoding": "identity"}
            if have:
                headers |= {"Range": f"bytes={have}-"} | ({"If-Range": known_tag} if known_tag else {})
            with self._open(url, headers) as response:
                tag, byte_range = version_tag(response), response.headers.get("content-range", "")
                if response.status_code == 200:
                    have, total = 0, response.headers.get("content-length", "")
                elif byte_range.startswith(f"bytes {have}-") and (not known_tag or tag in (known_tag, None)):
                    tag, total = known_tag or tag, byte_range.rpartition("/")[2]
                else:
                    part.unlink(missing_ok=True)
                    raise _TryAgainError("the server cannot continue the file")
                expected = int(total) if total.isdecimal() else 0
                with part.open("ab" if have else "wb") as file:
                    tag_file.write_text(tag or "")
                    for block in response.iter_raw():
                        self.pause(0)
                        have += file.write(block)
                        progress(have, expected)
                if have < expected:
                    raise _TryAgainError("the server sent only a part")
                return tag

        part.parent.mkdir(parents=True, exist_ok=True)
        tag = self._retrying(url, attempt, size)
        tag_file.unlink()
        return tag

    def _retrying(self, url: str, attempt: Callable[[], T], reached: Callable[[], int] = lambda: 0) -> T:
        failures, furthest = 0, reached()
        while True:
            try:
                return attempt()
            except _TryAgainError as error:
                cause, asked = error.cause, error.seconds
            except httpx.RequestError as error:
                cause, asked = str(error) or type(error).__name__, 0
            failures = 0 if reached() > furthest else failures + 1
            furthest = max(furthest, reached())
            if failures >= self.settings.attempts or asked > LONGEST_WAIT_SECONDS:
                remedy = "Run again later; what was fetched so far is kept."
                raise UnavailableError(shown(url), f"cannot be downloaded ({cause})", remedy)
            backoff = self.settings.backoff_seconds * 2 ** max(failures - 1, 0)
            self.pause(max(asked, min(backoff, LONGEST_WAIT_SECONDS)))

    @contextmanager
    def _open(self, url: str, headers: Mapping[str, str]) -> Iterator[httpx.Response]:
        request = self._http.build_request("GET", parse_url(url), headers=headers)
        for _ in range(MAX_REDIRECTS):
            target = request.url
            if self._only and (target.scheme, target.netloc) != (self._only.scheme, self._only.netloc):
                raise DownloadError(shown(url), f"leads away from {self._only.host}", "It is not followed.")
            with closing(self._http.send(request, stream=True)) as response:
                if response.next_request is None:
                    _check_status(url, response)
                    yield response
                    return
            request = response.next_request
            if target.scheme == "https" and request.url.scheme != "https":
                raise DownloadError(
                    shown(url), "redirects from HTTPS to plain HTTP", "Give the final address."
                )
        raise DownloadError(shown(url), "redirects in a circle", "Check the address.")


def _check_status(url: str, response: httpx.Response) -> None:
    status = response.status_code
    answer = f"the server answers {status} {httpx.codes.get_reason_phrase(status)}".strip()
    if status in _BUSY:
        raise _TryAgainError(answer, _retry_after(response.headers.get("retry-after", "")))
    if status in (404, 410):
        raise NotFoundError(shown(url), answer, "Check the address.")
    if status in (401, 403):
        remedy = "If the file is public, set downloads.contact to your e-mail address, or use a mirror."
        raise UnavailableError(shown(url), answer, remedy)
    if status != 200 and not (status in (206, 416) and "range" in response.request.headers):
        raise DownloadError(shown(url), answer, "Check the address.")


def _retry_after(value: str) -> float:
    with suppress(ValueError):
        return float(value) if value.isdecimal() else parsedate_to_datetime(value).timestamp() - time.time()
    return 0
