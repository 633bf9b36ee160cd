"""MediaWiki's SQL table dumps. Columns are read by name, and every row must be understood."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa

from sensemill.schemas.errors import InputError
from sensemill.schemas.tables.wiki import WIKI_SQL
from sensemill.tasks.wiki.compression import FETCH_AGAIN, opened

HEADER_BYTES = 1 << 16
CHUNK_BYTES = 1 << 23
MAX_ROW_BYTES = 1 << 24
# For each table, the columns that become those of `wiki_sql`. The first layout that fits is taken.
LAYOUTS = {
    "page": [{"id": "page_id", "namespace": "page_namespace", "name": "page_title"}],
    "page_props": [{"id": "pp_page", "name": "pp_propname"}],
    "redirect": [
        {"id": "rd_from", "namespace": "rd_namespace", "name": "rd_title", "fragment": "rd_fragment"},
        {"id": "rd_from", "namespace": "rd_namespace", "name": "rd_title"},
    ],
    "categorylinks": [{"id": "cl_from", "name": "cl_to"}, {"id": "cl_from", "target_id": "cl_target_id"}],
    "linktarget": [{"id": "lt_id", "namespace": "lt_namespace", "name": "lt_title"}],
}
_CREATE = re.compile(r"CREATE TABLE (?:IF NOT EXISTS )?`?(\w+)`? *\((.*?)\)[^()]*;", re.DOTALL)
_COLUMN = re.compile(r"(?:^|,)\s*`?([a-z]\w*)`?\s+[a-zA-Z]")
_VALUE = rb"(?:_binary )?'(?:[^'\\]++|\\.|'')*+'|[^,()'\s]++"
_INSERT = re.compile(rb"(?:INSERT|REPLACE) (?:IGNORE )?INTO `?\w+`?\s*(?:\(([^()]*)\)\s*)?VALUES\s*")
_ESCAPES = {b"0": b"\0", b"b": b"\b", b"n": b"\n", b"r": b"\r", b"t": b"\t", b"Z": b"\x1a"}
_ESCAPE = re.compile(rb"\\(.)|'(')", re.DOTALL)


@dataclass(frozen=True)
class SqlTable:
    path: Path
    wiki: str | None
    name: str
    columns: list[str]

    def layout(self) -> dict[str, str]:
        if self.name not in LAYOUTS:
            raise InputError(self.path, f"holds the table {self.name}", f"Give only {', '.join(LAYOUTS)}.")
        for layout in LAYOUTS[self.name]:
            if not (missing := [column for column in layout.values() if column not in self.columns]):
                return layout
        raise InputError(self.path, f"has no column {missing[0]}", "Leave it out: the XML dump suffices.")


def read_sql_header(path: Path) -> SqlTable | None:
    """Describe the table in a file; None if the file is no SQL dump."""
    with opened(path) as file:
        head = file.read(HEADER_BYTES).decode(errors="replace")
    created = None if "<mediawiki" in head else _CREATE.search(head)
    if not created:
        return None
    named = re.search(r"Database: (\w+wiki)\b", head) or re.match(r"([a-z_]+wiki)-", path.name)
    return SqlTable(path, named[1] if named else None, created[1], _COLUMN.findall(created[2]))


def sql_batches(table: SqlTable) -> Iterator[pa.Table]:
    """Read the table as rows of `wiki_sql`."""
    layout = table.layout()
    for rows in sql_rows(table, list(layout.values())):
        columns = {name: [None] * len(rows) for name in WIKI_SQL.schema.names}
        columns |= {"table": [table.name] * len(rows)}  # type: ignore[list-item]
        columns |= dict(zip(layout, map(list, zip(*rows, strict=True)), strict=True))
        try:
            yield pa.table(columns).cast(WIKI_SQL.schema)
        except pa.ArrowException as error:
            raise InputError(table.path, f"holds a value of the wrong type ({error})", FETCH_AGAIN) from error


def sql_rows(table: SqlTable, wanted: list[str]) -> Iterator[list[list[str | None]]]:
    """Yield batches of rows, with the wanted columns as text."""
    row = None
    rest = b""
    with opened(table.path) as file:
        while chunk := file.read(CHUNK_BYTES):
            data, position, rows = rest + chunk, 0, []
            while True:
                if row is None:
                    if not (statement := _INSERT.search(data, position)):
                        position = max(position, len(data) - HEADER_BYTES)
                        break
                    columns = re.findall(r"\w+", (statement[1] or b"").decode(errors="replace"))

                    row, position = _row_pattern(table, columns or table.columns, wanted), statement.end()
                if not (found := row.match(data, position)):
                    break
                rows.append([_text(found[column]) for column in wanted])
                position = found.end()
                if data[position - 1] == ord(";"):
                    row = None
            rest = data[position:]
            if len(rest) > MAX_ROW_BYTES:
                break
            if rows:
                yield rows
    if row is not None or re.search(rb"^(?:INSERT|REPLACE)\b", rest, re.MULTILINE):
        cause = f"is cut off, or a row does not fit its columns, at {rest[:60].decode(errors='replace')!r}"
        raise InputError(table.path, cause, FETCH_AGAIN)


def _row_pattern(table: SqlTable, columns: list[str], wanted: list[str]) -> re.Pattern[bytes]:
    if unfit := [column for column in wanted if columns.count(column) != 1]:
        raise InputError(table.path, f"has rows without the column {unfit[0]}", FETCH_AGAIN)
    groups = [f"(?P<{column}>" if column in wanted else "(?:" for column in columns]
    values = rb"\s*+,\s*+".join(group.encode() + _VALUE + b")" for group in groups)
    return re.compile(rb"\s*+\(\s*+" + values + rb"\s*+\)\s*+[,;]", re.DOTALL)


def _text(value: bytes) -> str | None:
    if not value.endswith(b"'"):
        return None if value.upper() == b"NULL" else value.decode(errors="replace")
    value = value[value.index(b"'") + 1 : -1]
    if b"\\" in value or b"'" in value:
        value = _ESCAPE.sub(lambda found: found[2] or _ESCAPES.get(found[1], found[1]), value)
    return value.decode(errors="replace")
