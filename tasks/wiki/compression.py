"""Opens plain, bzip2, gzip and xz files by their content, and explains why one cannot be read."""

import bz2
import gzip
import lzma
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedReader
from pathlib import Path
from typing import Any, BinaryIO

from sensemill.schemas.errors import InputError

FETCH_AGAIN = "Download or copy it again."
_OPENERS: dict[bytes, Any] = {b"BZh": bz2.open, b"\x1f\x8b\x08": gzip.open, b"\xfd7z": lzma.open}


def signature(path: Path) -> bytes:
    with explained(path), path.open("rb") as file:
        return file.read(3)


def is_compressed(path: Path) -> bool:
    return signature(path) in _OPENERS


def decompressed(raw: BufferedReader) -> BinaryIO:
    return _OPENERS.get(raw.peek(3)[:3], lambda file: file)(raw)


@contextmanager
def opened(path: Path) -> Iterator[BinaryIO]:
    with explained(path), path.open("rb") as raw, decompressed(raw) as file:
        yield file


@contextmanager
def explained(source: str | Path) -> Iterator[None]:
    try:
        yield
    except EOFError as error:
        raise InputError(source, "is cut off", FETCH_AGAIN) from error
    except (FileNotFoundError, PermissionError) as error:
        raise InputError(source, f"cannot be read ({error.strerror})", "Check the path.") from error
    except (OSError, lzma.LZMAError, zlib.error) as error:
        raise InputError(source, f"is damaged ({error})", FETCH_AGAIN) from error
