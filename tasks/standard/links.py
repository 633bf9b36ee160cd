"""Which words of a phrase are linked, and which of its words a document makes telling."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

from sensemill.tasks.standard.clusters import clusters, first_middle_last
from sensemill.tasks.standard.corpus import Document
from sensemill.tasks.taxonomy.words import function_words, stemmer, words

Link = tuple[str, str]

# Nearness stands in for a syntactic link, so that no language needs a parser.
_REACH = 2
_CONNECTIVES = ("prepositions", "conjunctions", "articles")


@dataclass(frozen=True)
class Phrase:
    """Its words are distinct stems. The `bare` ones leave out prepositions, conjunctions and articles."""

    text: str
    words: list[str]
    links: list[Link]
    bare_words: list[str]
    bare_links: list[Link]

    @classmethod
    def read(cls, text: str, language: str) -> Self:
        stem, connectives, written = stemmer(language), function_words(language, _CONNECTIVES), words(text)
        every = [stem(word) for word in written]
        bare = [stem(word) for word in written if word not in connectives]
        return cls(text, sorted(set(every)), _neighbours(every), sorted(set(bare)), _neighbours(bare))


class WordClusters:
    """Words, clustered by their TF-IDF in one document."""

    def __init__(self, stems: Sequence[str], document: Document) -> None:
        weights = [document.weights.get(word, 0.0) for word in stems]
        first, middle, last = first_middle_last(clusters(weights))
        self.sums = [sum(weights[at] for at in cluster) for cluster in (first, middle, last)]
        self.sizes = [len(first), len(middle), len(last)]
        self._telling = {stems[at] for at in (*first, *middle) if weights[at]}

    def related(self, links: Iterable[Link]) -> list[Link]:
        """The links that are "pairwise related by TF-IDF": a word is in the first or the middle cluster."""
        return [link for link in links if link[0] in self._telling or link[1] in self._telling]


def _neighbours(stems: Sequence[str]) -> list[Link]:
    pairs = ((word, near) for at, word in enumerate(stems) for near in stems[at + 1 : at + 1 + _REACH])
    return sorted({(min(pair), max(pair)) for pair in pairs if pair[0] != pair[1]})


def deviation(values: Sequence[float]) -> float:
    mean = sum(values) / len(values)
    return (sum((value - mean) ** 2 for value in values) / len(values)) ** 0.5
