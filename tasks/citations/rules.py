"""Finds citations by the rules of a language's grammar."""

from sensemill.tasks.citations.citation import Span
from sensemill.tasks.citations.grammar import Grammar

LONGEST = 600
"""How far past its anchor a rule reads. This keeps the time linear in the text."""


def completed_by_rules(text: str, marked: list[Span], grammar: Grammar) -> list[Span]:
    """Add what the rules find between the spans that a model marked, and the dot that ends `ff.`"""
    spans: list[Span] = []
    position = 0
    closing = grammar["closing_dot"].match
    for start, end, kind in marked:
        spans += rule_spans(text, position, start, grammar)
        position = end + 1 if closing(text, end) else end
        spans.append((start, position, kind))
    return spans + rule_spans(text, position, len(text), grammar)


def rule_spans(text: str, start: int, end: int, grammar: Grammar) -> list[Span]:
    """Try the rules around each anchor, such as `§`, between `start` and `end`."""
    spans: list[Span] = []
    search = grammar["anchor"].search
    position = start
    while anchor := search(text, position, end):
        position = anchor.end()
        if span := _span_around(text, anchor.start(), start, min(end, position + LONGEST), grammar):
            spans.append(span)
            position = start = span[1]
    return spans


def _span_around(text: str, anchor: int, start: int, end: int, grammar: Grammar) -> Span | None:
    for rule in grammar.facts["rules"]:
        if not grammar[rule["anchor"]].match(text, anchor):
            continue
        for match in grammar[rule["pattern"]].finditer(text, max(start, anchor - rule["reach"]), end):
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
