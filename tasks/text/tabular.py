"""CSV as people save it: any usual separator, a title above the header, empty rows. Cells stay text."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import IO

from sensemill.schemas.errors import InputError

MAX_CELL_CHARACTERS = 64 * 2**20
HEADER_WITHIN_LINES = 30
_SEPARATORS = ",;\t|"

Required = Sequence[str | tuple[str, ...]]
"""The columns that make a row the header. A tuple lists other names for the same column."""


@dataclass(frozen=True)
class Row:
    line: int
    cells: dict[str, str]
    """Every column's trimmed value, by `column_key`. A missing cell is empty."""
    problem: str | None = None


def column_key(name: str) -> str:
    """Spell a column's name one way: `" Sense ID"` is `sense_id`."""
    return re.sub(r"[\s_-]+", "_", unicodedata.normalize("NFC", name).strip("\ufeff").strip().lower())


def read_csv(path: Path, required: Required) -> list[Row]:
    """Read a whole file, and refuse it if any row is unclear."""
    try:
        with path.open("rb") as stream:
            rows = list(csv_rows(stream, str(path), required))
    except OSError as error:
        raise InputError(path, f"cannot be read ({error.strerror})", "Check the path.") from error
    if bad := next((row for row in rows if row.problem), None):
        raise InputError(path, f"line {bad.line}: {bad.problem}", "Put such a cell in double quotes.")
    return rows


def csv_rows(
    stream: IO[bytes], name: str, required: Required, remedy: str = "Name the columns in a header row."
) -> Iterator[Row]:
    """Stream the rows below the header. An unclear one has a `problem`; `remedy` is for a missing column."""
    csv.field_size_limit(MAX_CELL_CHARACTERS)
    text = io.TextIOWrapper(stream, encoding="utf-8-sig")
    lines = iter(lambda: text.readline(MAX_CELL_CHARACTERS), "")
    try:
        head = list(islice(lines, HEADER_WITHIN_LINES))
        at, separator, header = _find_header(head, name, required, remedy)
        yield from _rows(chain(head[at + 1 :], lines), at + 1, separator, header, name)
    except UnicodeDecodeError as error:
        raise InputError(name, "is not UTF-8 text", 'Save it as "CSV UTF-8".') from error


def _find_header(lines: list[str], name: str, required: Required, remedy: str) -> tuple[int, str, list[str]]:
    wanted = [(names,) if isinstance(names, str) else names for names in required]
    closest: list[str] = []
    fewest_missing = wanted
    for at, line in enumerate(lines):
        for separator in sorted(_SEPARATORS, key=line.count, reverse=True):
            cells = next(csv.reader([line[:100_000]], delimiter=separator, skipinitialspace=True), [])
            header = [column_key(cell) for cell in cells]
            named = [key for key in header if key]
            missing = [names for names in wanted if not any(column_key(n) in header for n in names)]
            if named and not missing:
                if twice := next((key for key in named if named.count(key) > 1), None):
                    raise InputError(name, f"has two columns named {twice}", "Rename one of them.")
                return at, separator, header
            if not closest or len(missing) < len(fewest_missing):
                closest, fewest_missing = named, missing
    found = f"its columns are {', '.join(closest)[:200]!r}" if closest else "it is empty"
    lacking = " and ".join(repr(names[0]) for names in fewest_missing)
    raise InputError(name, f"has no column {lacking}: {found}", remedy)


def _rows(lines: Iterable[str], above: int, separator: str, header: list[str], name: str) -> Iterator[Row]:
    taken: list[str] = []

    def remembered() -> Iterator[str]:
        for text in lines:
            taken.append(text)
            yield text

    reader = csv.reader(remembered(), delimiter=separator, skipinitialspace=True)
    line = above + 1
    try:
        for raw in reader:
            # A quote that is never closed would swallow the rows below it.
            if len(taken) > 1 or taken[0].count('"') % 2:
                list(csv.reader(taken, delimiter=separator, skipinitialspace=True, strict=True))
            taken.clear()
            cells = [cell.strip() for cell in raw]
            repeats_header = all(column_key(c[:200]) == key for c, key in zip(cells, header, strict=False))
            if any(cells) and not (repeats_header and len(cells) >= len(header)):
                padded = zip(header, chain(cells, [""] * len(header)), strict=False)
                problem = f"more cells than columns, as if a cell held a {separator!r}"
                named = {key: cell for key, cell in padded if key}
                yield Row(line, named, problem if any(cells[len(header) :]) else None)
            line = above + reader.line_num + 1
    except csv.Error as error:
        cause = f"line {line}: a quote is never closed, or the file is cut off ({error})"
        raise InputError(name, cause, "Correct that row, or copy the file again.") from error
