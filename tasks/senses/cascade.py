"""Which uses of a ruling the transformer reads, and what the others learn from them."""

from collections import Counter, defaultdict

import numpy as np

from sensemill.tasks.senses.choices import Choices

SAME_SENSE = 0.9
"""How far a word is expected to keep, throughout a ruling, the senses that it was read in."""


def spend_budget(doubts: np.ndarray, words: list[int], windows: list[str], budget: int) -> list[int]:
    """Pick among one ruling's uses: first one of each word, beginning where most errors are expected."""
    expected_errors: dict[int, float] = defaultdict(float)
    for word, doubt in zip(words, doubts.tolist(), strict=True):
        expected_errors[word] += doubt
    turns: Counter[int] = Counter()
    ranked = []
    for use in np.argsort(-doubts, kind="stable").tolist():
        turns[words[use]] += 1
        ranked.append((turns[words[use]], -expected_errors[words[use]], use))
    paid = set(list(dict.fromkeys(windows[use] for *_, use in sorted(ranked)))[:budget])
    return [use for use, window in enumerate(windows) if window in paid]


def pool(
    groups: np.ndarray,
    read: np.ndarray,
    waiting: np.ndarray,
    choices: Choices,
    shares: np.ndarray,
    unlisted: np.ndarray,
    priors: np.ndarray,
) -> None:
    """Let the `waiting` uses lean, in place, towards the read ones of their group: one word in one ruling."""
    members = defaultdict(list)
    for use in read.tolist():
        members[groups[use]].append(use)
    verdicts = {
        group: (
            np.mean([shares[choices.bounds[use] : choices.bounds[use + 1]] for use in uses], axis=0),
            unlisted[uses].mean(),
        )
        for group, uses in members.items()
    }
    for use in waiting.tolist():
        if groups[use] in verdicts:
            usual, none = verdicts[groups[use]]
            own = slice(choices.bounds[use], choices.bounds[use + 1])
            # The ruling's own frequencies take the place of the general ones.
            weights = shares[own] * (
                1 - SAME_SENSE + SAME_SENSE * usual / np.exp(priors[choices.senses[own]])
            )
            shares[own], unlisted[use] = weights / weights.sum(), SAME_SENSE * none
