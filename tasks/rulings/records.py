"""A source as a stream of records, one per ruling. This runs at every refresh, so it parses little."""

import codecs
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any

from lxml import etree

from sensemill.schemas.errors import InputError, RecordError
from sensemill.schemas.settings.rulings import RulingSettings
from sensemill.tasks.rulings import containers
from sensemill.tasks.rulings.containers import Member, Stream
from sensemill.tasks.rulings.limits import FETCH_AGAIN, MAX_NESTING, MAX_RECORD_BYTES, TOO_LARGE
from sensemill.tasks.rulings.model import Record
from sensemill.tasks.rulings.parse import parse_record
from sensemill.tasks.rulings.row_formats import MAPPING_REMEDY, required_columns
from sensemill.tasks.rulings.row_records import json_records, parquet_records, row_record
from sensemill.tasks.rulings.values import clean
from sensemill.tasks.rulings.xml_formats import SAFE_PARSING, formats_for, unknown_format
from sensemill.tasks.text.tabular import csv_rows

__all__ = ["Record", "read_records"]

FAILED_DOWNLOAD = ".failed"

_FORMATS = "Give court XML, JSON Lines, CSV or Parquet, or a folder or archive of them."
_ROOT = re.compile(
    rb"(?:\s++|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^\[>]*+(?:\[.*?\]\s*)?>)*+<(?:[\w.-]+:)?([\w.-]+)", re.DOTALL
)


def read_records(path: Path, settings: RulingSettings) -> Iterator[Record]:
    """Stream a file, folder or archive in a stable order. Raises `InputError` if it cannot be used."""
    if not path.exists():
        raise InputError(path, "there is no such file or folder", "Check the path.")
    name = _printable(str(path))
    try:
        if path.is_dir():
            yield from _at_least_one(
                _members(containers.folder_members(path), name, settings, 0), name, settings
            )
        else:
            with path.open("rb") as stream:
                yield from _at_least_one(_file(stream, name, settings, 0), name, settings)
    except containers.READ_ERRORS as error:
        raise _unreadable(name, error) from error


def _at_least_one(records: Iterator[Record], name: str, settings: RulingSettings) -> Iterator[Record]:
    """Refuse a source without rulings, and a file that is a single broken one."""
    first = list(islice(records, 2))
    if not first:
        raise InputError(name, "holds no rulings", _FORMATS)
    if len(first) == 1 and first[0].name == name:
        try:
            parse_record(first[0], settings)
        except RecordError as error:
            raise InputError(name, str(error), "Correct the file, or copy it again.") from error
    yield from chain(first, records)


def _printable(name: str) -> str:
    return name.encode(errors="replace").decode()


def _unreadable(name: str, error: Exception) -> InputError:
    if isinstance(error, PermissionError):
        return InputError(error.filename or name, "may not be read", "Check its permissions.")
    return InputError(name, f"is cut off or cannot be read ({clean(str(error))})", FETCH_AGAIN)


def _members(members: Iterable[Member], name: str, settings: RulingSettings, depth: int) -> Iterator[Record]:
    for inner, open_member in members:
        member, count = f"{name}/{_printable(inner)}", 0
        containers.refuse_office_document(name, inner)
        try:
            with open_member() as stream:
                for record in _file(stream, member, settings, depth + 1):
                    count += 1
                    yield record
        except (InputError, *containers.READ_ERRORS) as error:
            failure = error if isinstance(error, InputError) else _unreadable(member, error)
            if count > 1:  # It holds many rulings, and the unread ones would seem to have left the source.
                raise failure from None
            yield Record(member, "", b"", str(failure).removeprefix(f"{member}: "))


def _file(stream: Stream, name: str, settings: RulingSettings, depth: int) -> Iterator[Record]:
    if depth > MAX_NESTING:
        raise InputError(name, f"is packed more than {MAX_NESTING} levels deep", "Unpack it first.")
    head, stream = containers.peek(stream)
    start = head.removeprefix(codecs.BOM_UTF8).lstrip()
    if (inner := containers.decompressed(head, stream)) is not None:
        yield from _file(inner, name, settings, depth + 1)
    elif (members := containers.archive_members(head, stream)) is not None:
        yield from _members(members, name, settings, depth)
    elif name.endswith(FAILED_DOWNLOAD):
        yield Record(name, "", b"", head.decode(errors="replace"))
    elif head.startswith(b"PAR1"):
        yield from parquet_records(stream, name, settings)
    elif start.startswith((b"<", b"\xff\xfe<\0", b"\xfe\xff\0<")):
        yield from _xml(start, stream, name, settings)
    elif not start:
        raise InputError(name, "is empty", FETCH_AGAIN)
    elif head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raise InputError(name, "is UTF-16 text", "Save it as UTF-8.")
    elif head.count(b"\0", 0, 1024) > 1 or head.startswith(b"%PDF"):
        raise InputError(name, "is a PDF or another binary file", _FORMATS)
    elif re.match(rb'\{|\[\s*[{\]]|(?:.*\n){1,3}\{"', start):
        yield from json_records(start, stream, name, settings)
    else:
        yield from _table_or_text(stream, name, settings)


def _whole(stream: Stream, name: str) -> bytes:
    data = stream.read(MAX_RECORD_BYTES + 1)
    if len(data) > MAX_RECORD_BYTES:
        raise InputError(name, TOO_LARGE, "Take the images out of it.")
    data = data.removeprefix(codecs.BOM_UTF8).strip()
    return data.replace(b"\r\n", b"\n") if b"\r" in data else data


def _xml(start: bytes, stream: Stream, name: str, settings: RulingSettings) -> Iterator[Record]:
    formats = {tag: known for known in reversed(formats_for(settings)) for tag in known.element.split()}
    is_utf_16 = not start.startswith(b"<")
    start = start[2:].replace(b"\0", b"") if is_utf_16 else start
    root = match[1].decode() if (match := _ROOT.match(start)) else ""

    def kind(tag: str) -> str:
        return "xml" if formats[tag].id else f"xml:{containers.plain_name(name).stem}"

    if root in formats and not is_utf_16:
        yield Record(name, kind(root), _whole(stream, name))
        return
    if not any(re.search(rb"[<:]%b[\s/>]" % re.escape(tag.encode()), start) for tag in formats):
        if root == "mediawiki":
            raise InputError(name, "is a MediaWiki dump", "Read it with: sensemill wiki")
        if root.lower() == "html":
            raise InputError(name, "is a web page, not a ruling", _FORMATS)
        raise InputError(
            name, unknown_format(root), "Describe it under [[rulings.formats]] in sensemill.toml."
        )
    for element in _ruling_elements(stream, name, list(formats)):
        payload = etree.tostring(element, encoding="utf-8", with_tail=False)
        yield Record(f"{name}, line {element.sourceline}", kind(etree.QName(element).localname), payload)


def _ruling_elements(stream: Stream, name: str, tags: list[str]) -> Iterator[Any]:
    """Stream the rulings of a file that wraps many, forgetting each once it is read."""
    wanted = [f"{{*}}{tag}" for tag in tags]
    parser = etree.XMLPullParser(tag=wanted, resolve_entities=False, **SAFE_PARSING)
    unread = 0
    try:
        while block := stream.read(containers.HEAD_BYTES):
            parser.feed(block)
            unread += len(block)
            element: Any
            for _, element in parser.read_events():
                if next(element.iterancestors(*wanted), None) is None:
                    yield element
                    unread = 0
                    element.clear()
                    while element.getprevious() is not None:
                        del element.getparent()[0]
            if unread > MAX_RECORD_BYTES:
                raise InputError(name, TOO_LARGE, "Take the images out of it.")
        parser.close()
    except etree.XMLSyntaxError as error:
        raise InputError(name, f"the XML is broken or cut off ({clean(error.msg)})", FETCH_AGAIN) from error


def _table_or_text(stream: Stream, name: str, settings: RulingSettings) -> Iterator[Record]:
    file = containers.plain_name(name)
    head, stream = containers.peek(stream)
    header = b"|".join(re.escape(column.encode()) for column in required_columns(settings)[0])
    if file.suffix.lower() in (".txt", ".md") and not re.search(
        rb'(?im)(?:^|[,;\t|\xbf])"?(?:%b)"?[,;\t|\r\n]' % header, head[:2000]
    ):
        yield Record(name, f"text:{file.stem}", _whole(stream, name))
        return
    is_table = file.suffix.lower() in (".csv", ".tsv", ".txt")
    for row in csv_rows(stream, name, required_columns(settings), MAPPING_REMEDY if is_table else _FORMATS):
        yield row_record(
            f"{name}, line {row.line}", {key: cell for key, cell in row.cells.items() if cell}, row.problem
        )
