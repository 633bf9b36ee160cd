import numpy as np
import pytest

from sensemill.schemas.settings.senses import ContextSettings
from sensemill.tasks.senses.accuracy import accuracy
from sensemill.tasks.senses.calibration import fit_abstention, fit_factors
from sensemill.tasks.senses.cascade import pool, spend_budget
from sensemill.tasks.senses.choices import Choices


def two_senses(uses):
    return Choices.of(np.zeros(uses, np.int64), np.array([0, 2]))


def test_macro_accuracy_weighs_senses_alike():
    assert accuracy(np.array([0, 0, 0, 0]), np.array([0, 0, 0, 1])) == {"micro": 0.75, "macro": 0.5}


def test_calibration_finds_the_factor_that_the_labels_were_drawn_with():
    random, choices = np.random.default_rng(0), two_senses(5000)
    scores, noise = random.normal(size=(2, 10_000))
    right = (random.random(5000) < choices.softmax(3 * scores)[1::2]).astype(int)
    useful, useless = fit_factors(np.stack([scores, noise]), np.ones(2), choices, right, np.zeros(2))
    assert useful == pytest.approx(3, abs=0.2) and useless < 0.2


def test_abstention_loses_what_it_may_and_no_more():
    random, choices, right = np.random.default_rng(0), two_senses(4000), np.zeros(4000, int)
    fits = random.normal([0.5, 0.2], 0.08, (4000, 2)).ravel()
    fitted = fit_abstention(fits, 100 * fits, choices, right, ContextSettings(max_lost=0.05))
    assert (fitted.probability(fits[::2]) > 0.5).mean() == pytest.approx(0.05, abs=0.01)
    assert (fitted.probability(fits[1::2]) > 0.5).mean() > 0.9
    assert fit_abstention(fits + 0.4, 100 * fits, choices, right, ContextSettings()).threshold == 0.47
    assert fit_abstention(fits, fits, choices, right, ContextSettings(max_lost=0)) is None


@pytest.mark.parametrize(("budget", "read"), [(0, []), (1, [1]), (2, [1, 3, 4]), (3, [0, 1, 3, 4])])
def test_the_budget_goes_to_one_use_of_each_word_first_and_a_shared_window_is_free(budget, read):
    doubts, words = np.array([0.4, 0.5, 0.3, 0.2, 0.1]), [7, 7, 7, 8, 8]
    assert spend_budget(doubts, words, ["a", "b", "c", "d", "d"], budget) == read


def test_an_unread_use_leans_towards_the_read_ones_of_its_ruling():
    shares, unlisted = np.array([0.0, 1.0, 0.6, 0.4, 0.6, 0.4]), np.array([0.2, 0, 0])
    pool(
        np.array([1, 1, 2]),
        np.array([0]),
        np.array([1, 2]),
        two_senses(3),
        shares,
        unlisted,
        np.log([0.5, 0.5]),
    )
    assert shares[3] > 0.9 and list(shares[4:]) == [0.6, 0.4]
    assert list(unlisted) == pytest.approx([0.2, 0.18, 0])
