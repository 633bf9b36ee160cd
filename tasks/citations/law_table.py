"""Rows of the table of laws, from the official index or from a user's file."""

import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

import pyarrow as pa

from sensemill.schemas.errors import InputError
from sensemill.schemas.tables.citations import LAWS
from sensemill.tasks.citations.laws import NamedLaws
from sensemill.tasks.text.tabular import csv_rows
from sensemill.tasks.wiki.compression import opened

# Each column's plain names, then its names in the official XML.
_ABBREVIATIONS = ("abbreviation", "law", "amtabk", "jurabk")
_TITLES = ("title", "name", "short_title", "langue", "kurzue")
_YEAR = re.compile(r" (?:1[89]|20)\d\d$")


def read_law_file(path: Path) -> list[dict[str, str]]:
    remedy = "Name the columns `abbreviation` and `title` in a header row."
    with opened(path) as stream:
        rows = list(csv_rows(stream, str(path), [_ABBREVIATIONS, _TITLES], remedy))
    for row in rows:
        if row.problem:
            raise InputError(path, f"line {row.line}: {row.problem}", "Put such a cell in double quotes.")
        if not any(map(row.cells.get, _ABBREVIATIONS)):
            raise InputError(
                path, f"line {row.line}: the abbreviation is missing", "Add it, or remove the row."
            )
    return [row.cells for row in rows]


def law_rows(records: Iterable[Mapping[str, str]], source: str) -> Iterator[dict[str, str]]:
    """One row per name. The year in `UStG 1980` tells a version, and is no part of the abbreviation."""
    for record in records:
        abbreviations, titles = (
            [" ".join(value.split()) for column in columns if (value := record.get(column))]
            for columns in (_ABBREVIATIONS, _TITLES)
        )
        abbreviations = [_YEAR.sub("", each) for each in abbreviations]
        for name in (*abbreviations, *titles) if abbreviations else ():
            language = record.get("language", "").lower() or "de"
            yield {"language": language, "law": abbreviations[0], "name": name, "source": source}


def law_table(rows: Iterable[Mapping[str, str]]) -> pa.Table:
    """Sorted and without repeats, so that equal contents give an equal table."""
    names = LAWS.schema.names
    distinct = sorted({tuple(row[name] for name in names) for row in rows})
    return LAWS.from_rows([dict(zip(names, values, strict=True)) for values in distinct])


def named_laws(table: pa.Table, language: str) -> NamedLaws:
    languages, laws, names = table.select(["language", "law", "name"]).to_pydict().values()
    return tuple(
        (law, name) for code, law, name in zip(languages, laws, names, strict=True) if code == language
    )
