"""Finds citations by the rules of a language's grammar."""

from collections.abc import Iterator

from sensemill.tasks.citations.citation import CASE, LAW, LITERATURE, Span
from sensemill.tasks.citations.grammar import Grammar
from sensemill.tasks.citations.laws import Laws

LONGEST_TITLE = 200
_NEARBY = 30
_OPENING = {")": "(", ">": "<", "]": "["}


def completed_by_rules(text: str, marked: list[Span], laws: Laws, grammar: Grammar) -> list[Span]:
    """Correct the edges of the spans that a model marked, and add what the rules find between them."""
    spans: list[Span] = []
    position = 0
    has_anchor, goes_on = grammar["anchor"].search, grammar["span_goes_on"].match
    for start, end, kind in _single_works(text, marked, grammar):
        if start < position:
            continue
        if kind == LITERATURE and grammar["ecli"].search(text, start, end):
            kind = CASE
        if kind != CASE and text[start].isalpha():
            before = grammar["span_began_before"].search(text, max(position, start - _NEARBY), start + 9)
            start = before.start() if before and before.end() == start else start
        if has_anchor(text, position, start):
            spans += rule_spans(text, position, start, grammar)
        if kind == LAW and not (text[end - 1].isupper() or text[end - 1].isdigit()):
            end = _end_of_name(text, start, end, laws, grammar)
        if more := goes_on(text, end):
            end = more.end()
        closing = text[end : end + 1]
        if closing in _OPENING and text.rfind(_OPENING[closing], start, end) > text.rfind(
            closing, start, end
        ):
            end += 1
        spans.append((start, position := end, kind))
    return spans + rule_spans(text, position, len(text), grammar)


def _single_works(text: str, marked: list[Span], grammar: Grammar) -> Iterator[Span]:
    """Cut out of a span of literature what belongs to no work, such as the `und` between two."""
    for start, end, kind in marked:
        if kind == LITERATURE:
            for gap in grammar["outside_works"].finditer(text, start, end):
                if gap.start() > start:
                    yield start, gap.start(), kind
                start = gap.end()
        if start < end:
            yield start, end, kind


def _end_of_name(text: str, start: int, end: int, laws: Laws, grammar: Grammar) -> int:
    """The table of laws knows better than the model where a title ends."""
    if title := grammar["title_start"].search(text, start, end + _NEARBY):
        nouns = grammar["title_end"].finditer(text, title.end(), title.end() + LONGEST_TITLE)
        ends = [noun.end() for noun in nouns if title.start() < end <= noun.end()]
        if known := laws.longest_known(text, title.start(), ends):
            return known
    while loose := grammar["loose_end"].search(text, max(start + 1, end - _NEARBY), end):
        end = loose.start()
    return end


def rule_spans(text: str, start: int, end: int, grammar: Grammar) -> list[Span]:
    """Try the rules around each anchor, such as `§`, between `start` and `end`."""
    spans: list[Span] = []
    search = grammar["anchor"].search
    position = start
    while anchor := search(text, position, end):
        position = anchor.end()
        if span := _span_around(text, anchor.start(), start, end, grammar):
            spans.append(span)
            position = start = span[1]
    return spans


def _span_around(text: str, anchor: int, start: int, end: int, grammar: Grammar) -> Span | None:
    for rule in grammar.facts["rules"]:
        if not grammar[rule["anchor"]].match(text, anchor):
            continue
        # A bounded window keeps the time linear in the text.
        pattern, last = grammar[rule["pattern"]], min(end, anchor + rule["after"])
        if not rule["before"]:
            if match := pattern.match(text, anchor, last):
                return anchor, match.end(), rule["kind"]
            continue
        for match in pattern.finditer(text, max(start, anchor - rule["before"]), last):
            if match.start() > anchor:
                break
            if match.end() > anchor:
                return match.start(), match.end(), rule["kind"]
    return None


def list_spans(text: str, grammar: Grammar, entry: str, kind: str) -> list[Span]:
    """Cut a list, such as a ruling's header, into its entries. Any other text gives none."""
    spans: list[Span] = []
    position = 0
    while match := grammar[entry].match(text, position):
        spans.append((*match.span("entry"), kind))
        position = match.end()
    return spans if position == len(text) else []
