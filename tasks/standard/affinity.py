"""Each phrase's three scores of affinity to the sense standard, and the choice that follows from them."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from sensemill.tasks.standard.clusters import clusters, greatest
from sensemill.tasks.standard.corpus import Corpus, Document
from sensemill.tasks.standard.links import Phrase, WordClusters, deviation


class Scores(NamedTuple):
    """Each is scaled by the best in the group."""

    terms: float
    """The product of formulas 7 and 8."""
    links: float
    """Formula 9."""
    bare_links: float
    """Formula 9 without prepositions and conjunctions."""


def term_division(sums: Sequence[float]) -> float:
    """Formula 7. The sums of a tiny document can reach 1, where it has no value."""
    squares = sum(value**2 for value in sums)
    return -1 / math.log10(squares) if 0 < squares < 1 else 0.0


def evenness(sizes: Sequence[int]) -> float:
    """Formula 8."""
    return 10 ** -deviation(sizes)


def link_affinity(strengths: Sequence[float]) -> float:
    """Formula 9."""
    return len(greatest(strengths)) * sum(strengths)


def affinity_scores(phrases: Sequence[Phrase], documents: Sequence[Document], corpus: Corpus) -> list[Scores]:
    division, even, links, bare = map(
        _scaled, zip(*(_best(p, documents, corpus) for p in phrases), strict=True)
    )
    terms = _scaled([first * second for first, second in zip(division, even, strict=True)])
    return list(map(Scores, terms, links, bare))


def verdicts(scores: Sequence[Scores]) -> list[str]:
    """Call each phrase `standard`, `excluded` or `other`.

    A phrase in the first cluster of any score is a candidate. It is excluded if it is also in the last
    cluster of a score, and its scores diverge most in the group by two of deviation, range and ratio.
    """
    by_score = list(zip(*scores, strict=True))
    candidates = {at for values in by_score for at in greatest(values)}
    lowest = {at for values in by_score if len(found := clusters(values)) > 1 for at in found[-1]}
    # The ratio is turned into 1 - least / greatest, which stays finite where a score is zero.
    spreads = [(deviation(s), max(s) - min(s), 1 - min(s) / max(s) if max(s) else 0.0) for s in scores]
    widest = [set(greatest(values)) for values in zip(*spreads, strict=True)]
    excluded = {at for at in candidates & lowest if sum(at in cluster for cluster in widest) >= 2}
    standard = candidates - excluded or set(sorted(candidates, key=lambda at: (-sum(scores[at]), at))[:1])
    return [
        "standard" if at in standard else "excluded" if at in excluded else "other"
        for at in range(len(scores))
    ]


def shared_words(phrases: Sequence[Phrase]) -> list[float]:
    """The standard's definition itself: most of the words that the other phrases use, in the least length."""
    uses = Counter(word for phrase in phrases for word in phrase.bare_words)
    return _scaled([sum(uses[word] - 1 for word in p.bare_words) / math.sqrt(len(p.text)) for p in phrases])


def compression(phrases: Sequence[str], standard: Sequence[str]) -> float:
    """The longest phrase times the number of phrases: all of them against the standard ones."""
    return max(map(len, phrases)) * len(phrases) / (max(map(len, standard)) * len(standard))


def _best(phrase: Phrase, documents: Sequence[Document], corpus: Corpus) -> tuple[float, float, float, float]:
    division = even = links = bare = 0.0
    for document in documents:
        words = WordClusters(phrase.words, document)
        here = term_division(words.sums), evenness(words.sizes)
        if here[0] * here[1] > division * even:
            division, even = here
        links = max(links, link_affinity([corpus.coupling(*link) for link in words.related(phrase.links)]))
        bare = max(bare, link_affinity([corpus.coupling(*link) for link in words.related(phrase.bare_links)]))
    return division, even, links, bare


def _scaled(values: Sequence[float]) -> list[float]:
    best = max(values) or 1.0
    return [value / best for value in values]
