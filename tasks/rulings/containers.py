"""Folders, archives and compressed files, recognised by their content and opened as streams."""

import bz2
import gzip
import io
import lzma
import os
import re
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, Any, Self

import pyarrow as pa

from sensemill.schemas.errors import InputError
from sensemill.tasks.rulings.limits import MAX_INNER_FILE_BYTES

HEAD_BYTES = 65536
READ_ERRORS = (
    OSError,
    EOFError,
    zlib.error,
    lzma.LZMAError,
    tarfile.TarError,
    zipfile.BadZipFile,
    NotImplementedError,
    UnicodeDecodeError,
    pa.ArrowException,
)

Stream = IO[bytes]
Member = tuple[str, Callable[[], Stream]]

_DECOMPRESSORS: dict[bytes, Callable[[Any], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ": lzma.open,
    b"\x28\xb5\x2f\xfd": partial(pa.CompressedInputStream, compression="zstd"),
}
_LITTER = re.compile(
    r"(?:^|/)(?:\.[^./]|__MACOSX|~\$|(?:Thumbs\.db|sensemill\.toml|desktop\.ini|SHA\d+SUMS|(?:README|LICEN[CS]E|CHANGELOG)(?:\.\w+)?)$)"
    r"|(?:\.(?:jpe?g|png|gif|tiff?|bmp|svg|webp|wmf|emf|css|dtd|xsd|xslt?|bak)|~)$",
    re.IGNORECASE,
)


class _Rewound(io.RawIOBase):
    """A stream whose first bytes were read already."""

    def __init__(self, head: bytes, rest: Stream) -> None:
        self._head, self._rest = io.BytesIO(head), rest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._head.read(len(buffer)) or self._rest.read(len(buffer))
        buffer[: len(data)] = data
        return len(data)


class _CheckedMember(tarfile.TarInfo):
    """`tarfile` takes a missing or damaged header for the end of the archive."""

    @classmethod
    def fromtarfile(cls, archive: tarfile.TarFile) -> Self:
        try:
            return super().fromtarfile(archive)
        except tarfile.HeaderError as error:
            if type(error).__name__ == "EOFHeaderError":
                raise
            raise tarfile.ReadError(str(error)) from error


def peek(stream: Stream) -> tuple[bytes, Stream]:
    """Return the first bytes, and the whole stream."""
    head = stream.read(HEAD_BYTES)
    if len(head) < HEAD_BYTES:
        return head, io.BytesIO(head)
    if isinstance(getattr(stream, "raw", None), io.FileIO) and stream.seekable():
        stream.seek(0)
        return head, stream
    return head, io.BufferedReader(_Rewound(head, stream), HEAD_BYTES)


def decompressed(head: bytes, stream: Stream) -> Stream | None:
    return next((read(stream) for magic, read in _DECOMPRESSORS.items() if head.startswith(magic)), None)


def plain_name(name: str) -> PurePosixPath:
    """A file's name without the suffix of its compression."""
    return PurePosixPath(re.sub(r"(?i)\.(?:gz|bz2|xz|zst)$", "", name))


def refuse_office_document(archive: str, member: str) -> None:
    if member in ("[Content_Types].xml", "META-INF/manifest.xml"):
        raise InputError(archive, "is an office document", 'Save a table as "CSV UTF-8".')


def archive_members(head: bytes, stream: Stream) -> Iterator[Member] | None:
    if head.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return _zip_members(stream)
    return _tar_members(stream) if head[257:262] == b"ustar" else None


def folder_members(folder: Path) -> Iterator[Member]:
    def fail(error: OSError) -> None:
        raise error

    seen = set()
    for parent, folders, files in os.walk(folder, onerror=fail, followlinks=True):
        here = Path(parent)
        is_store = "store.json" in files and {"leases", "releases"} & {*folders}
        if is_store or here.resolve() in seen:
            folders.clear()
            continue
        seen.add(here.resolve())
        folders[:] = sorted(name for name in folders if not _LITTER.search(f"{name}/"))
        prefix = "".join(f"{part}/" for part in here.relative_to(folder).parts)
        for name in sorted(files):
            if not _LITTER.search(name):
                yield prefix + name, partial(_open_file, here / name)


@contextmanager
def seekable(stream: Stream) -> Iterator[Stream]:
    """Zip and Parquet are read from their end, so one inside an archive is copied out first."""
    if stream.seekable():
        yield stream
        return
    with tempfile.SpooledTemporaryFile(64 * 2**20) as copy:
        while block := stream.read(HEAD_BYTES):
            copy.write(block)
            if copy.tell() > MAX_INNER_FILE_BYTES:
                raise OSError(
                    f"over {MAX_INNER_FILE_BYTES >> 30} GiB inside another archive; unpack that first"
                )
        copy.seek(0)
        yield copy


def _open_file(path: Path) -> Stream:
    if not path.is_file():
        raise OSError("not a regular file")
    return path.open("rb")


def _zip_members(stream: Stream) -> Iterator[Member]:
    def open_member(member: zipfile.ZipInfo) -> Stream:
        if member.flag_bits & 1:
            raise OSError("it is encrypted")
        return archive.open(member)

    with seekable(stream) as file, zipfile.ZipFile(file) as archive:
        # In a cut-off archive, `zipfile` may find the directory of another one that is stored inside it.
        if min((member.header_offset for member in archive.infolist()), default=0) != 0:
            raise zipfile.BadZipFile("its directory is missing or damaged")
        for member in sorted(archive.infolist(), key=lambda member: member.filename):
            if not member.is_dir() and not _LITTER.search(member.filename):
                yield member.filename, partial(open_member, member)


def _tar_members(stream: Stream) -> Iterator[Member]:
    archive: Any
    with tarfile.open(fileobj=stream, mode="r|", tarinfo=_CheckedMember) as archive:
        while member := archive.next():
            archive.members.clear()  # It would otherwise remember every member.
            if member.isfile() and not _LITTER.search(member.name):
                yield member.name.removeprefix("./"), partial(archive.extractfile, member)
    while stream.read(HEAD_BYTES):  # A compressed stream is only checked at its end.
        pass
