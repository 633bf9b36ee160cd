"""Varies the training sentences, since a few laws and one style make up most of their citations."""

import random
import re
from collections.abc import Iterator, Sequence

from sensemill.schemas.facts import language_facts
from sensemill.tasks.citations.citation import LAW, LITERATURE, Example
from sensemill.tasks.citations.grammar import Grammar

SWAPPED = 0.25
PAIRED = 0.4
MENTIONED = 0.06
RENAMED = 0.3
INVENTED_ONE_IN = 5
PLAIN_KEPT = 0.25
"""The share of the sentences with neither citation nor digit that one epoch reads."""
LONGEST_TITLE = 14
"""In words."""
_FREE_DIGIT = re.compile(r"(?<!\d)(?!19|20)\d")
_PIECE = re.compile(r"\{(\w+)\}")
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
        subjects = [found["words"] for name in titles if (found := grammar["title_words"].match(name))]
        self._pieces = {
            name: choices.replace("\n", "").split("|") for name, choices in self._facts["pieces"].items()
        } | {
            "title_words": [words for words in subjects if len(words.split()) < 9] or [""],
            "real_name": self._short_titles + self._facts["law_names"][:3],  # never empty
        }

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
        if not spans:
            return example
        start, end, kind = chance.choice(spans)
        if (
            kind == LAW
            and self._grammar["name_alone"].fullmatch(text, start, end)
            and chance.random() < RENAMED
        ):
            return _replaced(example, start, end, self._grammar["around_name"].sub("", self._law_name()))
        if chance.random() > SWAPPED:
            return example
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
            citation = self._citation(kind)
            if chance.random() < 0.4:
                yield _replaced((text, spans), start, end, citation)
                continue
            # Only what stands by itself: not `vom 3. Mai 2019`, from the middle of a list.
            if chance.random() < 0.4 and not text[start].islower() and any(map(str.isdigit, text[start:end])):
                citation = text[start:end]
            before, after = self._filled(chance.choice(self._facts["frames"])).split("{}")
            text = before + citation
            spans = [(len(before), len(text), kind)]
            if kind == LITERATURE and chance.random() < PAIRED:
                text += chance.choice(self._facts["links"])
                second = self._citation(kind)
                spans.append((len(text), len(text) + len(second), kind))
                text += second
            yield self._with_other_law((text + after, spans))

    def _citation(self, kind: str) -> str:
        return self._with_other_digits(self._filled(self._chance.choice(self._facts[kind])))

    def _with_mention(self, example: Example) -> Example:
        """A law named without a section, in place of a noun in a real sentence."""
        text, spans = example
        if (
            spans
            or self._chance.random() > MENTIONED
            or not (noun := self._grammar["lone_noun"].search(text))
        ):
            return example
        name = self._grammar["around_name"].sub("", self._law_name("unmistakable_names"))
        return _replaced((text, [(*noun.span(), LAW)]), *noun.span(), name)

    def _law_name(self, patterns: str = "own_names") -> str:
        invented = self._facts["law_names"]
        lists = (self._abbreviations, self._short_titles, self._long_titles, invented, self._facts[patterns])
        name = self._chance.choice(self._chance.choices(lists, (4, 3, 1, 3, 3))[0] or invented)
        return self._filled(self._with_other_digits(name))

    def _filled(self, template: str) -> str:
        def piece(name: re.Match[str]) -> str:
            return (
                self._law_name()
                if name[1] == "name"
                else self._filled(self._chance.choice(self._pieces[name[1]]))
            )

        return _PIECE.sub(piece, template)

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
