"""The form in which a term stands in a taxonomy: `medizinischer Standard`, not `medizinischen Standards`."""

import re
from collections import Counter, defaultdict

from sensemill.schemas.facts import language_facts
from sensemill.tasks.taxonomy.words import stemmer
from sensemill.tasks.text.forms import capitalises_nouns, dictionary, lemma

_SHORTEST_HEAD = 3


class Namer:
    """Where adjectives follow their noun's gender, it learns that from the articles in the texts."""

    def __init__(self, language: str) -> None:
        self._language = language
        facts = language_facts(language, "analyses.toml")
        self._inflection = facts.get("adjective_inflection")
        self._ending_after: dict[str, str] = facts.get("adjective_endings", {})
        self._with_article = re.compile(rf"\b({'|'.join(self._ending_after) or '(?!)'}) (\w+)")
        self._endings: dict[str, Counter[str]] = defaultdict(Counter)

    def read(self, text: str) -> None:
        for article, noun in self._with_article.findall(text):
            if noun[0].isupper():
                self._endings[noun.lower()][self._ending_after[article]] += 1

    def name(self, spellings: Counter[str]) -> str:
        """`spellings` share their stems."""
        usual = spellings.most_common(1)[0][0].split()
        best = min((each for each in spellings if self._same_words(usual, each.split())), key=self._oddness)
        if not capitalises_nouns(self._language):
            return best
        adjective, _, inflected = best.rpartition(" ")
        noun, stem = lemma(inflected, self._language), stemmer(self._language)
        if not noun[0].isupper() or stem(noun.lower()) != stem(inflected.lower()):
            noun = inflected
        if not adjective:
            return noun
        # A compound has the gender of its last part.
        heads = (noun[at:].lower() for at in range(len(noun) - _SHORTEST_HEAD + 1))
        endings = next(filter(None, map(self._endings.get, heads)), None)
        if endings and self._inflection and re.search(self._inflection, adjective):
            return f"{re.sub(self._inflection, endings.most_common(1)[0][0], adjective)} {noun}"
        return best

    def _same_words(self, usual: list[str], other: list[str]) -> bool:
        """A stem also joins different words, such as `subsidy` and `subsidiary`."""
        known = dictionary(self._language)
        return all(
            word not in known or known[word].lower() == lemma(alike, self._language).lower()
            for word, alike in zip(usual, other, strict=False)
        )

    def _oddness(self, spelling: str) -> tuple[bool, int, int, str]:
        """Prefer one that ends in a dictionary form, then the shortest, then one in lower case."""
        last = spelling.rpartition(" ")[2]
        is_inflected = lemma(last, self._language).lower() != last.lower()
        return is_inflected, len(spelling), sum(map(str.isupper, spelling)), spelling
