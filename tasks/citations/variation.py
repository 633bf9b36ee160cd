"""Varies the training sentences, since a few laws and one style make up most of their citations."""

import random
import re
from collections.abc import Iterator, Sequence

from sensemill.schemas.facts import language_facts
from sensemill.tasks.citations.citation import LAW, Example
from sensemill.tasks.citations.grammar import Grammar

SWAPPED = 0.25
MENTIONED = 0.06
INVENTED_ONE_IN = 5
PLAIN_KEPT = 0.25
"""The share of the sentences with neither citation nor digit that one epoch reads."""
LONGEST_TITLE = 14
"""In words."""
_FREE_DIGIT = re.compile(r"(?<!\d)(?!19|20)\d")
_EASY = re.compile(r"[^\d(]*")


class Variation:
    def __init__(
        self, examples: Sequence[Example], grammar: Grammar, law_names: Sequence[str], seed: int
    ) -> None:
        self._examples, self._grammar, self._chance = examples, grammar, random.Random(seed)
        self._facts = language_facts(grammar.language, "citation_examples.toml")
        self._abbreviations = [name for name in law_names if grammar["abbreviation"].fullmatch(name)]
        titles = [name for name in law_names if len(name.split()) <= LONGEST_TITLE and "(" not in name]
        inflected = [genitive for name in titles if (genitive := grammar.rewrite("genitives", name))]
        self._short_titles = [name for name in inflected if len(name.split()) < 5]
        self._long_titles = [name for name in inflected if len(name.split()) >= 5]

    def epoch(self) -> Iterator[Example]:
        """Join a few sentences at a time, since the model will read paragraphs."""
        chance = self._chance
        kept = (each for each in self._examples if self._is_kept(*each))
        sentences = [self._with_mention(self._with_other_law(each)) for each in kept]
        chance.shuffle(sentences)
        paragraphs = list(self._invented())
        while sentences:
            text, spans = "", []
            for _ in range(min(chance.randint(1, 5), len(sentences))):
                sentence, marked = sentences.pop()
                spans += [(start + len(text), end + len(text), kind) for start, end, kind in marked]
                text += sentence + " "
            paragraphs.append((text, spans))
        yield from chance.sample(paragraphs, len(paragraphs))

    def _is_kept(self, text: str, spans: Sequence[object]) -> bool:
        is_plain = not spans and _EASY.fullmatch(text, 4) and not self._grammar["law_like"].search(text)
        return not is_plain or self._chance.random() < PLAIN_KEPT

    def _with_other_law(self, example: Example) -> Example:
        text, spans = example
        chance = self._chance
        if not spans or chance.random() > SWAPPED:
            return example
        start, end, kind = chance.choice(spans)
        last_word = max(start, text.rfind(" ", start, end) + 1)
        if kind != LAW or not self._grammar["swappable"].fullmatch(text, last_word, end):
            return example
        name = self._law_name()
        if last_word == start or self._grammar["article_before"].search(text, 0, last_word):
            name = self._grammar["around_name"].sub("", name)
        return _replaced(example, last_word, end, name)

    def _invented(self) -> Iterator[Example]:
        """Invented citations in real sentences, and real or invented ones in short frames like queries."""
        chance = self._chance
        cited = [example for example in self._examples if example[1]]
        for _ in range(len(cited) // INVENTED_ONE_IN):
            text, spans = chance.choice(cited)
            start, end, kind = chance.choice(spans)
            citation = self._with_other_digits(chance.choice(self._facts[kind]))
            if chance.random() < 0.4:
                yield _replaced((text, spans), start, end, citation)
                continue
            # Only what stands by itself: not `vom 3. Mai 2019`, from the middle of a list.
            if chance.random() < 0.4 and not text[start].islower() and any(map(str.isdigit, text[start:end])):
                citation = text[start:end]
            before, after = chance.choice(self._facts["frames"]).split("{}")
            framed = before + citation + after, [(len(before), len(before) + len(citation), kind)]
            yield self._with_other_law(framed)

    def _with_mention(self, example: Example) -> Example:
        """A law named without a section, in place of a noun in a real sentence."""
        text, spans = example
        if (
            spans
            or self._chance.random() > MENTIONED
            or not (noun := self._grammar["lone_noun"].search(text))
        ):
            return example
        name = self._grammar["around_name"].sub("", self._law_name())
        return _replaced((text, [(*noun.span(), LAW)]), *noun.span(), name)

    def _law_name(self) -> str:
        invented = self._facts["law_names"]
        lists = (self._abbreviations, self._short_titles, self._long_titles, invented)
        return self._with_other_digits(
            self._chance.choice(self._chance.choices(lists, (4, 3, 1, 3))[0] or invented)
        )

    def _with_other_digits(self, text: str) -> str:
        return _FREE_DIGIT.sub(lambda _: self._chance.choice("123456789"), text)


def _replaced(example: Example, start: int, end: int, words: str) -> Example:
    """Replace the end, or all, of one span."""
    text, spans = example
    shift = len(words) - (end - start)
    moved = [
        (first + shift * (first >= end), last + shift * (last >= end), kind) for first, last, kind in spans
    ]
    return text[:start] + words + text[end:], moved
