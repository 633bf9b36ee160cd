"""Who gave which sense to which use, from filled-in samples and from gold sets."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from sensemill.schemas.errors import InputError, RecordError
from sensemill.tasks.datasets.questions import Sense, chosen, offered, unmarked
from sensemill.tasks.datasets.records import Record, read_records

_ANSWER_COLUMN = re.compile(r"sense(?:_(?!ids?$)(.+))?")
_LABELLER_COLUMNS = ("labeller", "labeler", "annotator")
_UNDECIDED = ("", "?")


class Use(NamedTuple):
    word: str
    text: str
    start: int
    end: int


@dataclass
class Item:
    name: str | None
    """The passage and the offset that the use was sampled from."""
    use: Use
    answers: dict[str, Sense] = field(default_factory=dict)
    """By labeller."""


def read_answers(paths: Sequence[Path]) -> list[Item]:
    """Every use in the files, answered or not. A file is one labeller's unless it names its labellers."""
    items: dict[object, Item] = {}
    paths = list({path.resolve(): path for path in paths}.values())
    stems = Counter(path.stem for path in paths)
    for path in paths:
        records = read_records(path)
        own_name = path.stem if stems[path.stem] == 1 else str(path)
        named = {_labeller(record) for record in records} - {""}
        sheets = {record.sheet for record in records}
        for record in records:
            # A name that is written once stands for the whole file.
            sole = min(named) if len(named) == 1 else own_name
            labeller = _labeller(record) or (f"{own_name}/{record.sheet}" if len(sheets) > 1 else sole)
            try:
                _enter(items, record, labeller)
            except RecordError as error:
                cause, remedy = error.args
                raise InputError(path, f"{record.place}: {cause}", remedy) from error
    if not any(item.answers for item in items.values()):
        source = ", ".join(map(str, paths))
        raise InputError(source, "no use has an answer", "Write each sense's number in the column sense.")
    return list(items.values())


def _enter(items: dict[object, Item], record: Record, labeller: str) -> None:
    name, use = _cell(record, "item") or None, _use(record)
    item = items.setdefault((name, use.word) if name else use, Item(name, use))
    for who, sense in _answers(record, labeller):
        if item.answers.setdefault(who, sense) != sense:
            raise RecordError(
                f"{who} has given this use another sense before", "Keep one of the two answers."
            )


def _cell(record: Record, name: str) -> str:
    value = record.cells.get(name)
    return "" if value is None else unicodedata.normalize("NFC", str(value)).strip()


def _labeller(record: Record) -> str:
    return next(filter(None, (_cell(record, name) for name in _LABELLER_COLUMNS)), "")


def _use(record: Record) -> Use:
    word, text = _cell(record, "word"), record.cells.get("text")
    if not word or not isinstance(text, str) or not text.strip():
        raise RecordError("the word or the text is missing", "Fill in both, or delete the row.")
    if "start" not in record.cells:
        if found := unmarked(_cell(record, "text")):
            return Use(word, *found)
        raise RecordError("the text must mark one use, as [[word]]", "Mark it, or add a start and an end.")
    start, end = (_offset(record.cells.get(edge)) for edge in ("start", "end"))
    for use in (Use(word, spelled, start, end) for spelled in (text, unicodedata.normalize("NFC", text))):
        if _encloses_a_word(use):
            return use
    raise RecordError("start and end do not enclose a word of the text", "Count code points, from 0.")


def _encloses_a_word(use: Use) -> bool:
    """Offsets that count bytes, or predate an edit of the text, would judge another word unnoticed."""
    if not 0 <= use.start < use.end <= len(use.text):
        return False
    span, around = (
        use.text[use.start : use.end],
        use.text[use.start - 1 : use.start] + use.text[use.end :][:1],
    )
    is_whole = span == span.strip() and not any(map(str.isalpha, around))
    return is_whole or span.casefold().startswith(use.word.casefold())


def _offset(value: Any) -> int:
    whole = re.fullmatch(r"(\d{1,9})(?:[.,]0)?", str(value).strip())
    return int(whole[1]) if whole else -1


def _answers(record: Record, labeller: str) -> Iterator[tuple[str, Sense]]:
    columns = [match for match in map(_ANSWER_COLUMN.fullmatch, record.cells) if match]
    if "choices" not in record.cells and ("title" in record.cells or "sense_id" in record.cells):
        yield labeller, Sense(_cell(record, "title") or None, _cell(record, "sense_id") or None)
        return
    if "choices" not in record.cells or not columns:
        raise RecordError("there is no title, nor both choices and sense", "Keep all columns of the file.")
    senses = offered(_cell(record, "choices"), _cell(record, "sense_ids"))
    for column in columns:
        if (answer := _cell(record, column[0])) not in _UNDECIDED:
            if (sense := chosen(answer, senses)) is None:
                remedy = f"Write one number from 0 to {max(senses)}, or leave the cell empty."
                raise RecordError(f"{answer[:60]!r} is not a sense of {_cell(record, 'word')}", remedy)
            yield column[1] or labeller, sense
