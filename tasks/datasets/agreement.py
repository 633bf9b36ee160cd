"""How far labellers agree, beyond what chance would give."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping, Sequence
from itertools import combinations
from typing import Any

Answers = Mapping[str, Hashable]
"""One item's labels, by labeller."""


def agreement(words: Sequence[str], items: Sequence[Answers]) -> dict[str, Any] | None:
    """None unless some item has two labellers. A figure is None where chance alone would always agree."""
    by_word = defaultdict(list)
    pairs = defaultdict(list)
    for word, answers in zip(words, items, strict=True):
        if len(answers) > 1:
            by_word[word].append(answers)
        for first, second in combinations(sorted(answers), 2):
            pairs[first, second].append((answers[first], answers[second]))
    if not pairs:
        return None
    shared = [answers for group in by_word.values() for answers in group]
    return {
        "items": len(shared),
        "observed": _observed([labels for both in pairs.values() for labels in both]),
        "alpha": _alpha([shared]),
        "alpha_within_words": _alpha(list(by_word.values())),
        "pairs": [
            {"labellers": list(pair), "items": len(both), "observed": _observed(both), "kappa": _kappa(both)}
            for pair, both in sorted(pairs.items())
        ],
    }


def _observed(both: Sequence[tuple[Hashable, Hashable]]) -> float:
    return sum(first == second for first, second in both) / len(both)


def _kappa(both: Sequence[tuple[Hashable, Hashable]]) -> float | None:
    """Cohen's."""
    firsts, seconds = (Counter(labels) for labels in zip(*both, strict=True))
    chance = sum(count * seconds[label] for label, count in firsts.items()) / len(both) ** 2
    return (_observed(both) - chance) / (1 - chance) if chance < 1 else None


def _alpha(groups: Sequence[Sequence[Answers]]) -> float | None:
    """Krippendorff's, for nominal labels. Chance mixes the labels only within each group."""
    observed = sum(_disagreement(Counter(answers.values())) for group in groups for answers in group)
    expected = sum(
        _disagreement(Counter(label for answers in group for label in answers.values())) for group in groups
    )
    return 1 - observed / expected if expected else None


def _disagreement(labels: Counter[Hashable]) -> float:
    """The ordered pairs that differ, each label's pairs weighing 1 together."""
    total = labels.total()
    return (total**2 - sum(count**2 for count in labels.values())) / (total - 1)
