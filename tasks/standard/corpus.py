"""The topical corpus: TF-IDF of words in documents, and the coupling strength of two words."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.preprocessing import normalize

from sensemill.tasks.taxonomy.words import stems
from sensemill.tasks.text.sentences import split_sentences


@dataclass(frozen=True)
class Document:
    name: str
    sentences: list[str]
    weights: dict[str, float]
    """Each word's TF-IDF."""
    places: dict[str, int]
    """For each word, a bit per sentence that has it."""


def coupling(first: int, second: int) -> float:
    """Formula 3, k / (a + b - k), from the two words' bits."""
    both = (first & second).bit_count()
    return both / (first | second).bit_count() if both else 0.0


class Corpus:
    def __init__(self, documents: Iterable[tuple[str, str]], language: str) -> None:
        """`documents` are names and texts."""
        self.language = language
        self.words: Callable[[str], list[str]] = partial(stems, language=language)
        self.names: list[str] = []
        self._sentences: list[list[str]] = []
        for name, text in documents:
            self.names.append(name)
            self._sentences.append([" ".join(text[a:b].split()) for a, b in split_sentences(text, language)])
        counter = CountVectorizer(analyzer=self.words, dtype=np.int32)
        counts = counter.fit_transform(sentence for sentences in self._sentences for sentence in sentences)
        self._columns: dict[str, int] = counter.vocabulary_
        starts = np.cumsum([0, *map(len, self._sentences)])
        members = sparse.csr_matrix((np.ones(starts[-1], np.float32), np.arange(starts[-1]), starts))
        by_document = members @ counts
        self._idf = np.log10(len(self.names) / by_document.getnnz(axis=0))
        self._vectors = normalize(by_document.log1p().multiply(self._idf)).tocsc()
        self._by_word = counts.astype(bool).tocsc()
        self.document = lru_cache(maxsize=512)(self._document)
        self.coupling = lru_cache(maxsize=1 << 18)(self._coupling)
        self._places = lru_cache(maxsize=512)(self._sentence_bits)

    def idf(self, word: str) -> float:
        return float(self._idf[self._columns[word]]) if word in self._columns else 0.0

    def closest(self, words: Sequence[str], limit: int, without: Collection[str] = ()) -> list[Document]:
        """The documents that share the most telling words with these."""
        counts = Counter(self._columns[word] for word in words if word in self._columns)
        columns = sorted(counts)
        scores = self._vectors[:, columns] @ (np.log1p([counts[c] for c in columns]) * self._idf[columns])
        best = np.argsort(-scores, kind="stable")[: limit + len(without)]
        return [self.document(at) for at in best if scores[at] > 0 and self.names[at] not in without][:limit]

    def _document(self, at: int) -> Document:
        counts: Counter[str] = Counter()
        places: dict[str, int] = defaultdict(int)
        for number, sentence in enumerate(self._sentences[at]):
            counts.update(words := self.words(sentence))
            for word in set(words):
                places[word] |= 1 << number
        total = counts.total()
        weights = {word: count / total * self.idf(word) for word, count in counts.items()}
        return Document(self.names[at], self._sentences[at], weights, dict(places))

    def _coupling(self, first: str, second: str) -> float:
        """Over the sentences of the whole corpus."""
        known = first in self._columns and second in self._columns
        return coupling(self._places(first), self._places(second)) if known else 0.0

    def _sentence_bits(self, word: str) -> int:
        start, end = self._by_word.indptr[self._columns[word] : self._columns[word] + 2]
        bits = np.zeros(self._by_word.shape[0], bool)
        bits[self._by_word.indices[start:end]] = True
        return int.from_bytes(np.packbits(bits).tobytes())
