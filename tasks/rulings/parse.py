"""From a record in any format to a ruling."""

from sensemill.schemas.errors import RecordError
from sensemill.schemas.settings.rulings import RulingSettings
from sensemill.tasks.rulings.limits import MAX_TEXT_CHARACTERS
from sensemill.tasks.rulings.model import Document, Line, Record, Ruling
from sensemill.tasks.rulings.passages import build_passages
from sensemill.tasks.rulings.plain_text import structure, text_lines
from sensemill.tasks.rulings.row_formats import read_row
from sensemill.tasks.rulings.values import (
    clean,
    guess_language,
    language_code,
    normal_ecli,
    optional,
    parse_date,
)
from sensemill.tasks.rulings.xml_formats import read_xml

LONGEST_ID = 300


def parse_record(record: Record, settings: RulingSettings) -> Ruling:
    """Raises `RecordError` for a record that is no usable ruling."""
    if record.problem:
        raise RecordError(record.problem)
    kind, _, file_stem = record.format.partition(":")
    document = {"xml": read_xml, "json": read_row, "text": _read_text}[kind](record.payload, settings)
    source_id = clean(document.fields.get("id", file_stem))
    if not 0 < len(source_id) <= LONGEST_ID:
        raise RecordError(f"its id is longer than {LONGEST_ID} characters" if source_id else "has no id")
    if sum(len(line.text) for line in document.lines) > MAX_TEXT_CHARACTERS:
        raise RecordError(f"has more than the {MAX_TEXT_CHARACTERS:,} characters that one ruling may have")
    fields = {name: value for name, raw in document.fields.items() if (value := optional(raw))}
    language = (
        language_code(fields.get("language", ""))
        or settings.language
        or guess_language(_sample(document.lines))
    )
    lines = structure(document.lines, language) if document.is_plain else document.lines
    passages = build_passages(lines, language)
    if all(passage.section in ("norms", "history") for passage in passages):
        raise RecordError("has no text")
    if kind == "text" and all(passage.section == "other" for passage in passages):
        raise RecordError(
            "is text without any of the headings of a ruling; give it as JSON Lines if it is one"
        )
    return Ruling(
        source_id=source_id,
        scheme=document.scheme,
        language=language,
        passages=passages,
        court=fields.get("court"),
        chamber=fields.get("chamber"),
        date=parse_date(fields["date"], settings.date_format) if "date" in fields else None,
        docket=fields.get("docket"),
        ecli=normal_ecli(fields["ecli"]) if "ecli" in fields else None,
        title=fields.get("title"),
        kind=fields.get("kind"),
        norms=fields.get("norms"),
        labels=tuple(dict.fromkeys(filter(None, map(clean, document.labels)))),
        extra=document.extra,
    )


def _read_text(payload: bytes, settings: RulingSettings) -> Document:
    try:
        return Document({}, text_lines(payload.decode()), is_plain=True)
    except UnicodeDecodeError as error:
        raise RecordError("is not UTF-8 text") from error


def _sample(lines: list[Line]) -> str:
    """Lines from all over the text, since a ruling often begins with names and quotes other languages."""
    return " ".join(line.text[:2000] for line in lines[:: len(lines) // 40 + 1])
