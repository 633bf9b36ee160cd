"""A MediaWiki XML dump: what it says about itself, and how it is cut into pieces for the workers."""

import codecs
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from lxml import etree

from sensemill.schemas.errors import InputError
from sensemill.tasks.wiki import bzip
from sensemill.tasks.wiki.compression import decompressed, explained, is_compressed, opened, signature

HEADER_BYTES = 1 << 18
BZIP2_RATIO = 4
XML = etree.XMLParser(resolve_entities=False, remove_comments=True)
GIVE_A_DUMP = "Give a pages-articles XML file (plain, bz2, gz or xz), or a name such as dewiki."
_CLOSED = re.compile(rb"</mediawiki>(?:\s|<!--.*?-->)*$", re.DOTALL)
_TAIL_BYTES = 4096


@dataclass(frozen=True)
class Wiki:
    name: str
    language: str
    namespaces: dict[int, str]
    first_letter_case: bool

    @property
    def is_wiktionary(self) -> bool:
        return self.name.endswith("wiktionary")


@dataclass(frozen=True)
class Piece:
    """Part of a file, cut without regard for pages."""

    file: str
    number: int
    data: bytes
    compressed: bool = False
    file_bytes: int = 0
    """Its share of the file's size."""

    def chunks(self) -> Iterator[bytes]:
        with explained(self.file):
            yield from bzip.decompress(self.data) if self.compressed else [self.data]


def read_header(path: Path) -> Wiki:
    with opened(path) as file:
        head = file.read(HEADER_BYTES)
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raise InputError(path, "is saved as UTF-16", "Save it as UTF-8, as MediaWiki does.")
    if b"<mediawiki" not in head:
        raise InputError(path, "is not a MediaWiki dump" if head else "is empty", GIVE_A_DUMP)
    try:
        root = etree.fromstring(re.split(rb"<page>|</mediawiki>", head)[0] + b"</mediawiki>", XML)
    except etree.XMLSyntaxError as error:
        raise InputError(path, f"has a broken or cut-off header ({error.msg})", GIVE_A_DUMP) from error
    host = re.search(r"//([a-z-]+)\.(wik[a-z]+)\.org", root.findtext(".//{*}base") or "")
    name = root.findtext(".//{*}dbname") or (host[1] + host[2].removesuffix("pedia") if host else "")
    language = root.get("{http://www.w3.org/XML/1998/namespace}lang") or name.rpartition("wik")[0]
    if not re.fullmatch(r"[A-Za-z]{2,12}([_-][A-Za-z0-9]{1,12}){0,3}", language):
        raise InputError(path, "does not name its language", 'Add xml:lang="de" or the like to <mediawiki>.')
    language = language.lower().replace("_", "-")
    keyed = [(space.get("key", ""), space.text or "") for space in root.iterfind(".//{*}namespace")]
    return Wiki(
        name=name or f"{language}wiki",
        language=language,
        namespaces={int(key): text for key, text in keyed if re.fullmatch(r"-?[0-9]{1,9}", key)},
        first_letter_case=root.findtext(".//{*}case") != "case-sensitive",
    )


def check_ending(path: Path) -> None:
    """Refuse a cut-off dump at once. Only gzip and xz must be read to their end to tell."""
    with explained(path), path.open("rb") as file:
        if signature(path) == b"BZh":
            _require_closed(bzip.ending(file))
        elif not is_compressed(path):
            file.seek(max(0, file.seek(0, io.SEEK_END) - _TAIL_BYTES))
            _require_closed(file.read())


def pieces(path: Path, xml_bytes: int) -> Iterator[Piece]:
    """Cut the file into pieces that hold about this much XML."""
    if signature(path) == b"BZh":
        with explained(path), path.open("rb") as raw:
            for number, data in enumerate(bzip.pieces(raw, xml_bytes // BZIP2_RATIO)):
                yield Piece(str(path), number, data, compressed=True, file_bytes=len(data))
        return
    with explained(path), path.open("rb") as raw, decompressed(raw) as file:
        tail, position = b"", 0
        for number, data in enumerate(iter(lambda: file.read(xml_bytes), b"")):
            tail = (tail + data[-_TAIL_BYTES:])[-_TAIL_BYTES:]
            yield Piece(str(path), number, data, file_bytes=raw.tell() - position)
            position = raw.tell()
        _require_closed(tail)


def _require_closed(tail: bytes) -> None:
    if not _CLOSED.search(tail[-_TAIL_BYTES:]):
        raise EOFError
