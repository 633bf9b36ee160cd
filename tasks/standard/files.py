"""The user's files: groups of phrases, and the texts of a topical corpus."""

import io
import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from sensemill.schemas.errors import InputError, RecordError
from sensemill.tasks.rulings import containers
from sensemill.tasks.rulings.limits import FETCH_AGAIN, MAX_NESTING
from sensemill.tasks.rulings.markup import html_lines
from sensemill.tasks.rulings.row_formats import load_json
from sensemill.tasks.rulings.values import clean
from sensemill.tasks.standard.choice import Group
from sensemill.tasks.text.tabular import column_key, csv_rows

MAX_BYTES = 256 * 2**20
MAX_PHRASES = 1000
MAX_PHRASE_CHARACTERS = 5000
FEWEST_DOCUMENTS = 5

_GROUP_COLUMNS = ("group", "group_id", "question", "source", "input:source", "id")
_PHRASE_COLUMNS = ("phrase", "text", "answer", "output", "output:output")
_SHAPE = 'Give each group as {"id": "1", "phrases": ["...", "..."]} on a line of its own.'
_WORD = re.compile(r"[^\W_]")
_BLANK_LINE = re.compile(r"\n\s*\n")
_TEX = re.compile(
    r"(?<!\\)%.*|\\(?:begin|end|index|cite|includegraphics|\w{0,20}(?:label|ref|import))\*?"
    r"(?:\[[^\]\n]{0,200}\])?\{[^{}]{0,200}\}|\$[^$]{1,200}\$|\\[A-Za-z]+|[{}#~]"
)

_File = tuple[str, str, str]
"""The name, the suffix below any compression, and the text."""


def read_groups(path: Path) -> list[Group]:
    """JSON (Lines) with `phrases`, CSV with `group` and `phrase`, or text with a paragraph per group."""
    groups = []
    for name, suffix, text in _text_files(path):
        if suffix in (".csv", ".tsv"):
            found = _groups_of_rows(name, _csv(name, text))
        elif suffix in (".json", ".jsonl") or text.startswith(("{", "[")):
            found = _groups_of_rows(name, _json(name, text))
        else:
            paragraphs = enumerate(_BLANK_LINE.split(text), 1)
            found = [_group(name, str(number), lines.splitlines(), None) for number, lines in paragraphs]
        groups += [group for group in found if group.phrases]
    if all(len(set(group.phrases)) < 2 for group in groups):
        raise InputError(path, "holds no group of two or more different phrases", _SHAPE)
    return groups


def read_documents(path: Path) -> list[tuple[str, str]]:
    """Each file is a document, or each row with a `text`. Too few for TF-IDF are cut into paragraphs."""
    documents = []
    for name, suffix, text in _text_files(path):
        short = name.removeprefix(f"{path.parent}/")
        if suffix in (".json", ".jsonl", ".csv", ".tsv"):
            rows = _json(name, text) if suffix.startswith(".json") else _csv(name, text, ["text"])
            documents += [(f"{short}, {place}", str(row.get("text") or "")) for place, row in rows]
        elif suffix == ".tex":
            documents.append((short, _TEX.sub(" ", text)))
        else:
            documents.append((short, _without_markup(name, text) if text.startswith("<") else text))
    for separator in (_BLANK_LINE, re.compile("\n")):
        if len(documents) < FEWEST_DOCUMENTS:
            parts = ((name, enumerate(separator.split(text), 1)) for name, text in documents)
            documents = [(f"{name} ¶{number}", text) for name, numbered in parts for number, text in numbered]
    documents = [(name, text) for name, text in documents if _WORD.search(text)]
    if len(documents) < 2:
        raise InputError(path, "holds fewer than two texts", "Give text files, or rows with a `text`.")
    return documents


def _without_markup(name: str, text: str) -> str:
    try:
        return "\n\n".join(line.text for line in html_lines(text))
    except RecordError as error:
        raise InputError(name, str(error), "Give it as plain text.") from error


def _text_files(path: Path) -> Iterator[_File]:
    left = MAX_BYTES

    def walk(name: str, stream: containers.Stream, depth: int) -> Iterator[_File]:
        nonlocal left
        if depth > MAX_NESTING:
            raise InputError(name, f"is packed more than {MAX_NESTING} levels deep", "Unpack it first.")
        head, stream = containers.peek(stream)
        if (inner := containers.decompressed(head, stream)) is not None:
            yield from walk(name, inner, depth + 1)
        elif (members := containers.archive_members(head, stream)) is not None:
            yield from each(name, members, depth + 1)
        else:
            data = stream.read(left + 1)
            if (left := left - len(data)) < 0:
                raise InputError(path, f"holds more than {MAX_BYTES >> 20} MiB of text", "Give a part of it.")
            yield name, containers.plain_name(name).suffix.lower(), _decoded(name, data)

    def each(name: str, members: Iterable[containers.Member], depth: int) -> Iterator[_File]:
        for member, open_member in members:
            containers.refuse_office_document(name, member)
            with open_member() as stream:
                yield from walk(f"{name}/{member}", stream, depth)

    try:
        if path.is_dir():
            yield from each(str(path), containers.folder_members(path), 0)
        else:
            with path.open("rb") as file:
                yield from walk(str(path), file, 0)
    except containers.READ_ERRORS as error:
        raise InputError(path, f"is cut off or cannot be read ({clean(str(error))})", FETCH_AGAIN) from error


def _decoded(name: str, data: bytes) -> str:
    try:
        return io.TextIOWrapper(io.BytesIO(data), encoding="utf-8-sig").read().strip("\n ")
    except UnicodeDecodeError as error:
        raise InputError(name, "is not UTF-8 text", "Save it as UTF-8 text.") from error


def _csv(name: str, text: str, required: list[Any] | None = None) -> Iterator[tuple[str, dict[str, Any]]]:
    for row in csv_rows(io.BytesIO(text.encode()), name, required or [_GROUP_COLUMNS, _PHRASE_COLUMNS]):
        if row.problem:
            raise InputError(name, f"line {row.line}: {row.problem}", "Put such a cell in double quotes.")
        yield f"line {row.line}", row.cells


def _json(name: str, text: str) -> Iterator[tuple[str, dict[str, Any]]]:
    is_lines = re.match(r"\{[^\n]*\}\s*\n|\[[^\n]*\]\s*\n", text)
    for number, line in enumerate(text.split("\n") if is_lines else [text], 1):
        try:
            value = load_json(line.encode()) if line.strip() else []
        except RecordError as error:
            raise InputError(name, f"line {number}: {error}" if is_lines else str(error), _SHAPE) from error
        is_many = isinstance(value, list) and not all(isinstance(item, str) for item in value)
        for at, item in enumerate(value if is_many else [value], 1):
            row = item if isinstance(item, dict) else {"phrases": item}
            yield f"item {at}" if is_many else f"line {number}", {column_key(k): v for k, v in row.items()}


def _groups_of_rows(name: str, rows: Iterable[tuple[str, dict[str, Any]]]) -> list[Group]:
    """A row is a whole group, or one phrase of a group."""
    groups: list[Group] = []
    by_group: dict[str, list[tuple[Any, Any]]] = defaultdict(list)
    for place, row in rows:
        label = next((row[column] for column in _GROUP_COLUMNS if column in row), None)
        if "phrases" in row:
            groups.append(_group(name, str(row.get("id", label or place)), row["phrases"], row.get("grades")))
        elif label not in (None, "") and (column := next((c for c in _PHRASE_COLUMNS if c in row), None)):
            by_group[str(label)].append((row[column], row.get("grade")))
        else:
            raise InputError(name, f"{place} has neither `phrases`, nor a `group` and a `phrase`", _SHAPE)
    for label, members in by_group.items():
        grades = [grade for _, grade in members]
        is_graded = any(grade not in (None, "") for grade in grades)
        groups.append(_group(name, label, [phrase for phrase, _ in members], grades if is_graded else None))
    return groups


def _group(file: str, label: str, phrases: Any, grades: Any) -> Group:
    label = clean(label)
    where = f"group {label[:40]!r}"
    if not isinstance(phrases, list) or not all(isinstance(phrase, str | None) for phrase in phrases):
        raise InputError(file, f"{where}: its phrases are no list of texts", _SHAPE)
    if len(phrases) > MAX_PHRASES or any(len(phrase or "") > MAX_PHRASE_CHARACTERS for phrase in phrases):
        cause = (
            f"{where} has over {MAX_PHRASES:,} phrases, or one of over {MAX_PHRASE_CHARACTERS:,} characters"
        )
        raise InputError(file, cause, "Split it.")
    kept = {at: text for at, phrase in enumerate(phrases) if _WORD.search(text := clean(phrase or ""))}
    if grades is None:
        return Group(label, list(kept.values()))
    try:
        numbers = [float(str(grades[at]).replace(",", ".")) for at in kept]
        if len(grades) != len(phrases) or not all(map(math.isfinite, numbers)):
            raise ValueError
    except (ValueError, LookupError, TypeError) as error:
        raise InputError(
            file, f"{where} lacks a grade", "Give a number for every phrase, or for none."
        ) from error
    return Group(label, list(kept.values()), numbers)
