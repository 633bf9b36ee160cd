import random

import pytest
from sklearn.metrics import cohen_kappa_score

from sensemill.tasks.datasets.agreement import agreement


def test_alpha_is_that_of_krippendorffs_own_example():
    given = {"a": "123321412   ", "b": "1233224125 3", "c": " 3332342251 ", "d": "12332441251 "}
    items = [{who: row[at] for who, row in given.items() if row[at] != " "} for at in range(12)]
    found = agreement(["word"] * 12, items)
    assert (found["items"], found["alpha"]) == (11, pytest.approx(0.743, abs=0.0005))


def test_kappa_is_scikit_learns():
    lots = random.Random(0)
    first = lots.choices("abc", [5, 2, 1], k=200)
    second = [label if lots.random() < 0.7 else lots.choice("abd") for label in first]
    (pair,) = agreement(["word"] * 200, [{"x": a, "y": b} for a, b in zip(first, second, strict=True)])[
        "pairs"
    ]
    assert pair["kappa"] == pytest.approx(cohen_kappa_score(first, second))


def test_guessing_earns_no_agreement_within_words():
    lots = random.Random(0)
    words = [f"word{number % 20}" for number in range(2000)]
    found = agreement(words, [{who: (word, lots.choice("ab")) for who in "xy"} for word in words])
    assert found["alpha"] > 0.4 and abs(found["alpha_within_words"]) < 0.05


def test_nothing_is_claimed_without_two_labellers_or_two_labels():
    assert agreement(["word"], [{"x": "a"}]) is None
    same = agreement(["word"], [{"x": "a", "y": "a"}])
    assert (same["observed"], same["alpha"], same["pairs"][0]["kappa"]) == (1, None, None)
