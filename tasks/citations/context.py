"""Completes citations from those around them: `a.a.O.`, a court named once for a list, `dieses Gesetzes`."""

import re
from collections import deque

from sensemill.tasks.citations.citation import CASE, LAW, LITERATURE, Citation, Target
from sensemill.tasks.citations.grammar import Grammar

REMEMBERED = 500
"""How many earlier cases, and as many works, a back reference can reach."""
LONGEST_LINK = 40
"""The most characters between two citations of one list."""
_NAMES = re.compile(r"[^\W\d]{3,}")


class Context:
    """What one ruling has cited so far."""

    def __init__(self, grammar: Grammar, own_court: str | None = None) -> None:
        self._grammar = grammar
        self._own_court = own_court
        self._cases: deque[Target] = deque(maxlen=REMEMBERED)
        self._works: deque[Target] = deque(maxlen=REMEMBERED)
        self._by_reporter: dict[str, Target] = {}
        self._last_law: str | None = None
        self._last_source = CASE

    def complete(self, text: str, citations: list[Citation]) -> list[Citation]:
        """Complete the citations of the ruling's next passage."""
        for index, citation in enumerate(citations):
            start, end, kind, targets = citation
            if kind == LAW:
                if targets[-1].law:
                    self._last_law = targets[-1].law
                    continue
                targets = self._with_law(text, citations, index)
            elif self._grammar["bare_ibid"].match(text, start, end) and self._last_source != kind:
                kind = self._last_source
                earlier = self._cases if kind == CASE else self._works
                targets = (earlier[-1]._replace(pinpoint=targets[0].pinpoint),) if earlier else targets
            elif kind == CASE:
                before = citations[index - 1] if index else None
                targets = tuple([self._case(text, citation, before, target) for target in targets])
                self._last_source = CASE
            else:
                targets = (self._work(text[start:end], targets[0]),)
                self._last_source = LITERATURE
            citations[index] = Citation(start, end, kind, targets)
        return citations

    def _linked(self, text: str, first: Citation, second: Citation, link: str) -> bool:
        return (
            first.kind == second.kind
            and second.start - first.end <= LONGEST_LINK
            and self._grammar[link].fullmatch(text, first.end, second.start) is not None
        )

    def _with_law(self, text: str, citations: list[Citation], index: int) -> tuple[Target, ...]:
        citation, law = citations[index], None
        if self._grammar["same_law"].search(text, citation.start, citation.end):
            law = self._last_law
        elif index + 1 < len(citations) and self._linked(text, citation, citations[index + 1], "law_link"):
            law = citations[index + 1].targets[0].law
        return tuple(target._replace(law=target.law or law) for target in citation.targets)

    def _case(self, text: str, citation: Citation, before: Citation | None, target: Target) -> Target:
        if not target.court:
            if self._grammar["own_court"].match(text, citation.start, citation.end):
                target = target._replace(court=self._own_court)
            elif before and self._linked(text, before, citation, "case_link"):
                target = target._replace(court=before.targets[-1].court)
        if target.docket:
            if target.reporter:
                self._by_reporter.update(dict.fromkeys(target.reporter.split(" = "), target))
        elif target.reporter:
            if fuller := self._by_reporter.get(target.reporter.partition(" = ")[0]):
                target = fuller._replace(pinpoint=target.pinpoint)
        elif not target.ecli and (
            target.date or self._grammar["ibid"].search(text, citation.start, citation.end)
        ):
            target = self._earlier_case(target)
        if target.docket or target.reporter or target.ecli:
            self._cases.append(target)
        return target

    def _earlier_case(self, target: Target) -> Target:
        for case in reversed(self._cases):
            same_court = not target.court or f"{case.court} ".startswith(f"{target.court} ")
            if same_court and target.date in (None, case.date):
                return case._replace(pinpoint=target.pinpoint)
        return target

    def _work(self, span: str, target: Target) -> Target:
        if not self._grammar["ibid"].search(span):
            self._works.append(target)
            return target
        # In `Seer in Tipke/Kruse, a.a.O.` the editors name the work; in `Hacker, a.a.O.` the author does.
        names = set(_NAMES.findall(target.work or target.author or ""))
        best, most = None, 0 if names else -1
        for work in reversed(self._works):
            shared = len(names.intersection(_NAMES.findall(f"{work.author} {work.work}")))
            if shared > most:
                best, most = work, shared
            if most == len(names):
                break
        if best is None:
            return target
        return best._replace(author=target.author or best.author, pinpoint=target.pinpoint)
