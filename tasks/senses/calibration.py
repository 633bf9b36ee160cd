"""Fits the few numbers that turn scores into probabilities, on examples that were not learned from."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_expit

from sensemill.schemas.settings.senses import ContextSettings
from sensemill.tasks.senses.choices import Choices
from sensemill.tasks.senses.model import Abstention

_DOUBT = 4.0
"""How strongly a factor is drawn to its usual value. It matters only when there are few examples."""
_USUAL_SLOPE = 15.0


def fit_factors(
    scores: np.ndarray, usual: np.ndarray, choices: Choices, right: np.ndarray, priors: np.ndarray
) -> np.ndarray:
    """The factor for each row of `scores` that makes the right senses likeliest, given the log `priors`."""
    is_right = choices.senses == right[choices.uses]
    scaled = scores * usual[:, None]

    def loss(logs: np.ndarray) -> tuple[float, np.ndarray]:
        factors = np.exp(logs)
        shares = choices.softmax(np.einsum("m,mc->c", factors, scaled) + priors[choices.senses])
        slopes = np.einsum("mc,c->m", scaled, shares - is_right) * factors
        return _DOUBT * (logs**2).sum() - np.log(shares[is_right] + 1e-300).sum(), slopes + 2 * _DOUBT * logs

    best = minimize(loss, np.zeros(len(usual)), jac=True, bounds=[(-4, 4)] * len(usual))
    return (usual * np.exp(best.x)).round(4)


def fit_abstention(
    fits: np.ndarray, scores: np.ndarray, choices: Choices, right: np.ndarray, settings: ContextSettings
) -> Abstention | None:
    """Learn what "no listed sense fits" looks like by withholding each example's right sense."""
    has_rival = np.diff(choices.bounds) > 1
    if not settings.max_lost or settings.method == "fastbert" or not has_rival.any():
        return None
    shares = choices.softmax(scores)
    rivals = choices.softmax(np.where(choices.senses == right[choices.uses], -1e9, scores))
    listed, withheld = choices.sums(shares * fits), choices.sums(rivals * fits)[has_rival]
    values, signs = np.concatenate([listed, withheld]), np.repeat([1, -1], [len(listed), len(withheld)])

    # Where the link is wrong, withholding its sense withholds nothing.
    trust = shares[choices.senses == right[choices.uses]]
    trust = np.concatenate([trust, trust[has_rival]])

    def loss(line: np.ndarray) -> float:
        odds = signs * _USUAL_SLOPE * np.exp(line[0]) * (values - line[1])
        return _DOUBT * line[0] ** 2 - (trust * log_expit(odds)).sum()

    slope = _USUAL_SLOPE * np.exp(minimize(loss, np.array([0, np.median(values)])).x[0])
    # How often no sense fits is not to be learned from links. The threshold follows from what may be lost.
    threshold = np.quantile(listed + np.log(choices.highest(shares)) / slope, settings.max_lost)
    return Abstention(slope=round(slope, 3), threshold=round(min(threshold, settings.good_fit), 5))
