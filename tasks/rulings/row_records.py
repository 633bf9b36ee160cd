"""JSON Lines, JSON documents and Parquet as records, each holding one row as JSON."""

import codecs
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import Any

from sensemill.schemas.errors import InputError, RecordError
from sensemill.schemas.settings.rulings import RulingSettings
from sensemill.tasks.rulings import containers
from sensemill.tasks.rulings.containers import Stream
from sensemill.tasks.rulings.limits import FETCH_AGAIN, MAX_JSON_BYTES, MAX_RECORD_BYTES, TOO_LARGE
from sensemill.tasks.rulings.model import Record
from sensemill.tasks.rulings.row_formats import MAPPING_REMEDY, lacking_column, load_json

# An array, or an object that goes on below its first line.
_ONE_DOCUMENT = re.compile(rb'\[\s*[{\]]|\{\s*\n\s*"|\{[^\n]*(?:\[\s*\n|[{,]\r?\n[ \t"])')
_ROWS_CHECKED = 50


def json_records(start: bytes, stream: Stream, name: str, settings: RulingSettings) -> Iterator[Record]:
    if b"}\r{" in start:
        raise InputError(name, "has the line ends of the classic Mac OS", "Save it with LF or CRLF.")
    records = (
        _json_document(stream, name, settings) if _ONE_DOCUMENT.match(start) else _json_lines(stream, name)
    )
    first = list(islice(records, _ROWS_CHECKED))
    if len(first) == 1 and not first[0].problem:
        with suppress(RecordError):
            first = list(_unwrapped(load_json(first[0].payload), first[0], settings))
    lacking = None
    for record in first:
        with suppress(RecordError):
            if isinstance(row := load_json(record.payload), dict) and not (
                lacking := lacking_column(row, settings)
            ):
                break
    if lacking:
        raise InputError(name, lacking, MAPPING_REMEDY)
    yield from chain(first, records)


def _json_lines(stream: Stream, name: str) -> Iterator[Record]:
    lines = iter(lambda: stream.readline(MAX_RECORD_BYTES), b"")
    for number, line in enumerate(lines, 1):
        where, payload = f"{name}, line {number}", line.removeprefix(codecs.BOM_UTF8).strip()
        if len(line) == MAX_RECORD_BYTES and not line.endswith(b"\n"):
            if not any(len(rest) < MAX_RECORD_BYTES or rest.endswith(b"\n") for rest in islice(lines, 4)):
                raise InputError(where, TOO_LARGE, "Write one ruling on each line.")
            yield Record(where, "json", b"", TOO_LARGE)
        elif payload:
            if payload.startswith(b'{"') and not line.endswith(b"\n") and not _is_json(payload):
                raise InputError(name, f"is cut off in line {number}", FETCH_AGAIN)
            yield Record(where, "json", payload)


def _is_json(payload: bytes) -> bool:
    try:
        load_json(payload.decode(errors="ignore").encode())
    except RecordError:
        return False
    return True


def _json_document(stream: Stream, name: str, settings: RulingSettings) -> Iterator[Record]:
    data = stream.read(MAX_JSON_BYTES + 1)
    if len(data) > MAX_JSON_BYTES:
        raise InputError(
            name, f"is one JSON document of over {MAX_JSON_BYTES >> 20} MiB", "Give it as JSON Lines."
        )
    try:
        document = load_json(data.removeprefix(codecs.BOM_UTF8))
    except RecordError as error:
        raise InputError(name, str(error), FETCH_AGAIN) from error
    yield from _unwrapped(
        document, row_record(name, document if isinstance(document, dict) else None), settings
    )


def _unwrapped(document: Any, whole: Record, settings: RulingSettings) -> Iterator[Record]:
    """A document is a ruling, a list of them, or an API's answer that holds such a list."""
    if isinstance(document, dict) and lacking_column(document, settings):
        lists = [v for v in document.values() if isinstance(v, list) and v and isinstance(v[0], dict)]
        document = lists[0] if len(lists) == 1 else document
    if isinstance(document, list):
        yield from (row_record(f"{whole.name}, item {number}", row) for number, row in enumerate(document, 1))
    else:
        yield whole


def row_record(name: str, row: Any, problem: str | None = None) -> Record:
    text = json.dumps(row, sort_keys=True, ensure_ascii=False, default=_plain_value)
    return Record(name, "json", text.encode(errors="replace"), problem)


def _plain_value(value: Any) -> str:
    return value.decode(errors="replace") if isinstance(value, bytes) else str(value)


def parquet_records(stream: Stream, name: str, settings: RulingSettings) -> Iterator[Record]:
    import pyarrow.parquet as pq

    with containers.seekable(stream) as file:
        table = pq.ParquetFile(file, buffer_size=2**20, pre_buffer=False)
        if lacking := lacking_column(dict.fromkeys(table.schema_arrow.names), settings):
            raise InputError(name, lacking, MAPPING_REMEDY)
        batches = table.iter_batches(batch_size=256, use_threads=False)
        for number, row in enumerate(chain.from_iterable(batch.to_pylist() for batch in batches), 1):
            yield row_record(f"{name}, row {number}", row)
