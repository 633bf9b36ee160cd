"""The rows of a file of labels, whichever program saved it: a workbook, CSV, JSON or JSON Lines."""

import csv
import io
import json
import warnings
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sensemill.schemas.errors import InputError
from sensemill.tasks.datasets.sheets import unescaped
from sensemill.tasks.text.tabular import column_key, csv_rows
from sensemill.tasks.wiki.compression import opened

MAX_BYTES = 256 << 20
_MAX_SHEET_COLUMNS = 200
_REQUIRED = ["word", "text"]
_REMEDY = "Keep the header row that sensemill sample wrote."


@dataclass(frozen=True)
class Record:
    place: str
    """Such as `line 3`."""
    cells: dict[str, Any]
    """By `column_key`."""
    sheet: str = ""


def read_records(path: Path) -> list[Record]:
    with opened(path) as file:
        content = file.read(MAX_BYTES + 1)
    _refuse_oversize(path, len(content))
    if content.startswith(b"PK\x03\x04"):
        return _workbook(path, content)
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(path, "is an old or encrypted Excel file", "Save it as .xlsx, without a password.")
    if {".json", ".jsonl", ".ndjson"}.isdisjoint(suffix.lower() for suffix in path.suffixes):
        return list(_table(path, content))
    return [
        record for place, value in _json_values(path, content) for record in _from_json(path, place, value)
    ]


def _refuse_oversize(path: Path, size: int) -> None:
    if size > MAX_BYTES:
        raise InputError(path, f"holds more than {MAX_BYTES >> 20} MB", "Give a smaller set of labels.")


def _table(path: Path, content: bytes, sheet: str = "") -> Iterator[Record]:
    for row in csv_rows(io.BytesIO(content), str(path), _REQUIRED, _REMEDY):
        if row.problem:
            raise InputError(path, f"line {row.line}: {row.problem}", "Put such a cell in double quotes.")
        cells = {k: v.replace("\u2028", "\n") if sheet else unescaped(v) for k, v in row.cells.items()}
        yield Record(f"sheet {sheet}, row {row.line}" if sheet else f"line {row.line}", cells, sheet)


def _workbook(path: Path, content: bytes) -> list[Record]:
    """Each sheet with the header is read as CSV is. The others are somebody's notes."""
    sheets = _sheets_as_csv(path, content)
    keyed = {name: {column_key(cell) for row in rows[:30] for cell in row} for name, rows in sheets.items()}
    records: list[Record] = []
    for name in [name for name in sheets if keyed[name].issuperset(_REQUIRED)] or list(sheets)[:1]:
        text = io.StringIO()
        csv.writer(text).writerows(sheets[name])
        records += _table(path, text.getvalue().encode(), name)
    return records


def _sheets_as_csv(path: Path, content: bytes) -> dict[str, list[list[str]]]:
    from openpyxl import load_workbook

    try:
        _refuse_oversize(
            path, sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(content)).infolist())
        )
        with warnings.catch_warnings(action="ignore"):  # About styles and extensions that it leaves out.
            book = load_workbook(io.BytesIO(content), read_only=True, data_only=True)
            return {sheet.title: _rows(sheet) for sheet in book.worksheets}
    except (zipfile.BadZipFile, KeyError, ValueError, TypeError, SyntaxError, OSError, EOFError) as error:
        raise InputError(path, "is not a whole Excel workbook", 'Save it as .xlsx or "CSV UTF-8".') from error


def _rows(sheet: Any) -> list[list[str]]:
    sheet.reset_dimensions()  # Some programs state a wrong size.
    # With another character for its line breaks, a row is one line of CSV and keeps its number.
    return [
        ["" if cell is None else "\u2028".join(str(cell).splitlines()) for cell in row[:_MAX_SHEET_COLUMNS]]
        for row in sheet.iter_rows(values_only=True)
    ]


def _json_values(path: Path, content: bytes) -> Iterator[tuple[str, Any]]:
    """The entries of one list, or values that follow each other as in JSON Lines."""
    try:
        text = content.decode("utf-8-sig")
        if text.lstrip().startswith("["):
            entries = json.loads(text, strict=False)
            yield from ((f"entry {number}", entry) for number, entry in enumerate(entries, 1))
            return
        decoder, at, line = json.JSONDecoder(strict=False), 0, 1
        while (start := json.decoder.WHITESPACE.match(text, at).end()) < len(text):  # type: ignore[attr-defined]
            line += text.count("\n", at, start)
            value, at = decoder.raw_decode(text, start)
            yield f"line {line}", value
            line += text.count("\n", start, at)
    except UnicodeDecodeError as error:
        raise InputError(path, "is not UTF-8 text", "Save it as UTF-8.") from error
    except (ValueError, RecursionError) as error:
        cause = f"the JSON is broken, cut off or nested too deeply ({error})"
        raise InputError(path, cause, "Export or copy it again.") from error


def _from_json(path: Path, place: str, value: Any) -> list[Record]:
    try:
        if not isinstance(value.get("data"), dict):
            return [Record(place, _cells(value))]
        answers = [answer for answer in value.get("annotations") or [] if not answer.get("was_cancelled")]
        rows = [_label_studio_answer(answer) for answer in answers] or [{"sense": ""}]
        return [Record(place, _cells({**value["data"], **row})) for row in rows]
    except (AttributeError, KeyError, TypeError) as error:
        cause = f"{place} is neither a labelled use nor a task of Label Studio"
        raise InputError(path, cause, "Give objects with word, text, start, end and title.") from error


def _cells(row: dict[str, Any]) -> dict[str, Any]:
    """JSON can spell half a character, which no table holds. It becomes one question mark."""
    return {
        column_key(name): cell.encode(errors="replace").decode() if isinstance(cell, str) else cell
        for name, cell in row.items()
    }


def _label_studio_answer(answer: dict[str, Any]) -> dict[str, Any]:
    results = [result for result in answer["result"] if "choices" in result.get("value", {})]
    results = [result for result in results if result.get("from_name") == "sense"] or results
    person = answer.get("completed_by")
    return {
        "sense": "\n".join(choice for result in results for choice in result["value"]["choices"]),
        "annotator": (person.get("email") or person.get("id")) if isinstance(person, dict) else person,
    }
