"""N-grams of a group's words in the corpus, the ranking of documents, relevance, and further phrases."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from sensemill.tasks.standard.clusters import greatest
from sensemill.tasks.standard.corpus import Corpus, Document, coupling
from sensemill.tasks.standard.links import Link, Phrase, WordClusters, deviation

_LONGEST_FURTHER_PHRASE = 600


@dataclass(frozen=True)
class Ngram:
    """Links that hang together and are all found in one sentence. They may come from different phrases."""

    words: frozenset[str]
    significance: float
    sentence: str


@dataclass(frozen=True)
class RankedDocument:
    name: str
    rank: float
    ngrams: list[Ngram]
    """The cluster of the most significant ones."""


@dataclass(frozen=True)
class Relevance:
    share: float
    """Formula 6: the share of the group's words that the best n-grams of the best documents cover."""
    documents: list[RankedDocument]
    """The cluster of the highest ranks."""


@dataclass(frozen=True)
class FurtherPhrase:
    text: str
    document: str
    relevance: float
    """Of the corpus to the group, once this phrase has joined it."""


def significance(strengths: Sequence[float]) -> float:
    """Formula 4."""
    return math.hypot(*strengths) / (deviation(strengths) + 1)


def document_rank(ngrams: Sequence[Ngram]) -> float:
    """Formula 5."""
    if not ngrams:
        return 0.0
    best, longest = max(n.significance for n in ngrams), max(len(n.words) for n in ngrams)
    return best * longest * math.log2(1 + len(ngrams))


def find_ngrams(links: Sequence[Link], document: Document) -> list[Ngram]:
    places = document.places
    strengths, by_sentence = {}, defaultdict(list)
    for link in links:
        if shared := places.get(link[0], 0) & places.get(link[1], 0):
            strengths[link] = coupling(places[link[0]], places[link[1]])
            while shared:
                at = shared.bit_length() - 1
                by_sentence[at].append(link)
                shared ^= 1 << at
    found: dict[frozenset[str], Ngram] = {}
    for at in sorted(by_sentence):
        for words, members in _connected(by_sentence[at]):
            if words not in found:
                found[words] = Ngram(
                    words, significance([strengths[m] for m in members]), document.sentences[at]
                )
    return list(found.values())


def corpus_relevance(phrases: Sequence[Phrase], documents: Sequence[Document]) -> Relevance:
    words = sorted({word for phrase in phrases for word in phrase.bare_words})
    links = sorted({link for phrase in phrases for link in phrase.bare_links})
    found = [find_ngrams(WordClusters(words, document).related(links), document) for document in documents]
    ranks = [document_rank(ngrams) for ngrams in found]
    best = []
    for at in greatest(ranks):
        top = greatest([ngram.significance for ngram in found[at]])
        best.append(RankedDocument(documents[at].name, ranks[at], [found[at][place] for place in top]))
    covered = {word for document in best for ngram in document.ngrams for word in ngram.words}
    return Relevance(len(covered) / len(words) if words else 0.0, best)


def further_phrases(
    phrases: Sequence[Phrase], relevance: Relevance, documents: Sequence[Document], corpus: Corpus
) -> Iterator[FurtherPhrase]:
    """Add the most fitting sentence of the best n-grams, step by step, until relevance would fall."""
    group = list(phrases)
    original = {word for phrase in phrases for word in phrase.bare_words}

    def fit(phrase: Phrase) -> float:
        squares = {word: corpus.idf(word) ** 2 for word in phrase.bare_words}
        return sum(squares[word] for word in squares if word in original) / (
            sum(squares.values()) ** 0.5 or 1
        )

    while True:
        known = {tuple(phrase.words) for phrase in group}
        sources = {n.sentence: document.name for document in relevance.documents for n in document.ngrams}
        read = (
            Phrase.read(text, corpus.language) for text in sources if len(text) <= _LONGEST_FURTHER_PHRASE
        )
        if not (chosen := max((p for p in read if tuple(p.words) not in known), key=fit, default=None)):
            return
        group.append(chosen)
        before, relevance = relevance, corpus_relevance(group, documents)
        if relevance.share < before.share:
            return
        yield FurtherPhrase(chosen.text, sources[chosen.text], relevance.share)


def _connected(links: Sequence[Link]) -> list[tuple[frozenset[str], list[Link]]]:
    parts: list[tuple[frozenset[str], list[Link]]] = []
    for link in links:
        words, members, apart = frozenset(link), [link], []
        for part in parts:
            if part[0].isdisjoint(link):
                apart.append(part)
            else:
                words, members = words | part[0], members + part[1]
        parts = [*apart, (words, members)]
    return parts
