"""The whole method, for one group of phrases."""

from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from sensemill.tasks.standard.affinity import Scores, affinity_scores, compression, shared_words, verdicts
from sensemill.tasks.standard.corpus import Corpus
from sensemill.tasks.standard.links import Phrase
from sensemill.tasks.standard.ngrams import FurtherPhrase, Relevance, corpus_relevance, further_phrases


@dataclass(frozen=True)
class Group:
    name: str
    phrases: list[str]
    grades: list[float] | None = None
    """One per phrase; higher is better. They are only compared with the result."""
    sources: dict[str, list[str]] = field(default_factory=dict)
    """The rulings that a phrase comes from. They are no evidence for their own group."""


@dataclass(frozen=True)
class Ranked:
    text: str
    verdict: str
    scores: Scores
    shared_words: float

    @property
    def merit(self) -> float:
        """The method gives a set and no order. Its phrases come first, and then shared words decide."""
        return 2 * (self.verdict == "standard") + self.shared_words


@dataclass(frozen=True)
class Standard:
    group: Group
    ranking: list[Ranked]
    """The distinct phrases, best first. None is standard if the corpus has none of their words."""
    relevance: Relevance
    further: list[FurtherPhrase]

    @property
    def wordings(self) -> list[str]:
        return [phrase.text for phrase in self.ranking if phrase.verdict == "standard"]

    @property
    def compression(self) -> float | None:
        return compression([phrase.text for phrase in self.ranking], self.wordings) if self.wordings else None

    def as_json(self) -> dict[str, Any]:
        phrases = [
            {
                "text": one.text,
                "verdict": one.verdict,
                **one.scores._asdict(),
                "shared_words": one.shared_words,
            }
            | ({"ruling_ids": self.group.sources[one.text]} if self.group.sources else {})
            for one in self.ranking
        ]
        documents = [
            {"name": one.name, "rank": one.rank, "ngrams": [sorted(ngram.words) for ngram in one.ngrams]}
            for one in self.relevance.documents
        ]
        return {
            "id": self.group.name,
            "standard": self.wordings,
            "compression": self.compression,
            "relevance": self.relevance.share,
            "phrases": phrases,
            "documents": documents,
            "further_phrases": [vars(phrase) for phrase in self.further],
        }


def find_standard(group: Group, corpus: Corpus, document_limit: int, further_limit: int) -> Standard:
    texts = sorted(set(group.phrases), key=lambda text: (len(text), text))  # The shorter wins a tie.
    phrases = [Phrase.read(text, corpus.language) for text in texts]
    own = {name for names in group.sources.values() for name in names}
    documents = corpus.closest([word for phrase in phrases for word in phrase.words], document_limit, own)
    scores = affinity_scores(phrases, documents, corpus)
    ranked = map(Ranked, texts, verdicts(scores), scores, shared_words(phrases))
    ranking = sorted(ranked, key=lambda phrase: -phrase.merit)
    relevance = corpus_relevance(phrases, documents)
    further = islice(further_phrases(phrases, relevance, documents, corpus), further_limit)
    return Standard(group, ranking, relevance, list(further))
