"""Completes citations from those around them: `a.a.O.`, a court named once for a list, `dieses Gesetzes`."""

import re
from collections import deque

from sensemill.tasks.citations.citation import LAW, LITERATURE, Citation, Target
from sensemill.tasks.citations.grammar import Grammar

REMEMBERED = 200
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
        self._own_cases: deque[Target] = deque(maxlen=REMEMBERED)
        self._works: deque[Target] = deque(maxlen=REMEMBERED)
        self._by_reporter: dict[str, Target] = {}
        self._last_law: str | None = None
        self._last_source: Citation | None = None

    def complete(self, text: str, citations: list[Citation]) -> list[Citation]:
        """Complete the citations of the ruling's next passage, and drop those that lead nowhere."""
        completed: list[Citation] = []
        for index, citation in enumerate(citations):
            if citation.kind == LAW:
                if law := citation.targets[-1].law:
                    self._last_law = law
                else:
                    citation = self._with_law(text, citation, citations[index + 1 : index + 9])
                completed.append(citation)
            elif source := self._source(text, citation, completed[-1] if completed else None):
                self._last_source = source
                completed.append(source)
        return completed

    def _source(self, text: str, citation: Citation, before: Citation | None) -> Citation | None:
        start, end, kind, targets = citation
        grammar, span = self._grammar, text[start:end]
        if grammar["ibid"].match(span):
            if not (last := self._last_source):
                return None
            return Citation(start, end, last.kind, (last.targets[-1]._replace(pinpoint=targets[0].pinpoint),))
        if kind == LITERATURE:
            return Citation(start, end, kind, (self._work(span, targets[0]),))
        court = None
        is_own = not targets[0].court and grammar["own_court"].match(span) is not None
        if is_own:
            court = self._own_court
        elif not targets[0].court and before and self._linked(text, before, citation, "case_link"):
            court = before.targets[-1].court
        cases = tuple([self._case(span, target, court, is_own) for target in targets])
        first = cases[0]
        if (
            first.docket
            or first.reporter
            or first.ecli
            or first.court
            or grammar["names_a_case"].search(span)
        ):
            return citation if cases == targets else Citation(start, end, kind, cases)
        return None

    def _linked(self, text: str, first: Citation, second: Citation, link: str) -> bool:
        return (
            first.kind == second.kind
            and second.start - first.end <= LONGEST_LINK
            and self._grammar[link].fullmatch(text, first.end, second.start) is not None
        )

    def _with_law(self, text: str, citation: Citation, following: list[Citation]) -> Citation:
        law = None
        if self._grammar["same_law"].search(text, citation.start, citation.end):
            law = self._last_law
        else:
            for one, another in zip([citation, *following], following, strict=False):
                if not self._linked(text, one, another, "law_link") or (law := another.targets[0].law):
                    break
        return citation._replace(
            targets=tuple(each._replace(law=each.law or law) for each in citation.targets)
        )

    def _case(self, span: str, target: Target, court: str | None, is_own: bool) -> Target:
        if court and not target.court:
            target = target._replace(court=court)
        if target.docket:
            if target.reporter:
                self._by_reporter.update(dict.fromkeys(target.reporter.split(" = "), target))
        elif target.reporter:
            if fuller := self._by_reporter.get(target.reporter.partition(" = ")[0]):
                target = fuller._replace(pinpoint=target.pinpoint)
        elif not target.ecli and (target.date or self._grammar["ibid"].search(span)):
            target = _earlier_case(target, self._own_cases if is_own and not court else self._cases)
        if target.docket or target.reporter or target.ecli:
            self._cases.append(target)
            if is_own:
                self._own_cases.append(target)
        return target

    def _work(self, span: str, target: Target) -> Target:
        if target.author and self._works and self._grammar["same_author"].fullmatch(target.author):
            target = target._replace(author=self._works[-1].author)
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


def _earlier_case(target: Target, cases: deque[Target]) -> Target:
    for case in reversed(cases):
        same_court = not target.court or f"{case.court} ".startswith(f"{target.court} ")
        # A case first cited without its court is still told by its day.
        if (same_court or (target.date and not case.court)) and target.date in (None, case.date):
            return case._replace(court=case.court or target.court, pinpoint=target.pinpoint)
    return target
