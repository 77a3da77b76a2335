"""Exercises of lesson 22: sums that need care."""

from collections.abc import Callable

import numpy as np
from scipy import special, stats
from scipy.optimize import brentq
from scipy.spatial.distance import cdist

from lessons_lib.teaching import Exercise


def _from_likelihoods(log_L1: float, log_L2: float) -> float:
    with np.errstate(invalid="ignore"):
        return np.exp(log_L1) / (np.exp(log_L1) + np.exp(log_L2))


def _sigma_bound(sample: np.ndarray, p: float, lost: int = 1, ddof: int = 1) -> float:
    """The bound from the point p of chi-square with `lost` degrees of freedom fewer than n."""
    nu = len(sample) - lost
    return np.sqrt(nu * np.var(sample, ddof=ddof) / stats.chi2.ppf(p, nu))


def _volatilities(T: float) -> np.ndarray:
    """K of two liquids that boil at 85 and 105 °C"""
    return np.exp((T - np.array([85, 105])) / 30)


def _where_one(total: Callable[[float], float]) -> float:
    return brentq(lambda T: total(T) - 1, 80, 111)


EXERCISES = [
    Exercise(
        "22-tail",
        right=lambda last, q: last * q / (1 - q),
        cases=lambda rng: [(1.0, 0.75), (0.001, 0.99), *map(tuple, rng.uniform(0.1, 0.9, (3, 2)))],
        mistakes={
            "This includes the term that was just added. The tail starts at last * q.": (
                lambda last, q: last / (1 - q)
            ),
            "This bounds only the next term. Add up all that follow.": lambda last, q: last * q,
            "This is the last term itself, and the tail can be far larger.": lambda last, q: last,
            "Brackets are missing: divide by (1 - q).": (lambda last, q: last * q - q),
        },
        hints=[
            "At worst the next terms are `last * q`, `last * q**2`, and so on.",
            r"$1 + q + q^2 + \dots = 1/(1 - q)$.",
        ],
        working=(
            r"The tail is at most last $\times (q + q^2 + \dots)$ = last $\times\, q/(1 - q)$. "
            r"So the last term bounds the error when $q \le 1/2$, but at $q = 0.99$ the error can "
            "be 99 times as large."
        ),
    ),
    Exercise(
        "22-two-candidates",
        right=lambda log_L1, log_L2: special.expit(log_L1 - log_L2),
        cases=lambda rng: [
            (-1.0, -2.0),
            (-3000.0, -3001.0),
            *map(tuple, rng.normal(-2800, 2, (3, 2))),
        ],
        mistakes={
            "Both likelihoods underflow, leaving 0/0. Divide top and bottom by L1 on paper.": (
                _from_likelihoods
            ),
            "This is the probability of the second candidate.": (
                lambda log_L1, log_L2: special.expit(log_L2 - log_L1)
            ),
            "This is the logarithm of the probability. Now it is safe to take np.exp.": (
                lambda log_L1, log_L2: special.log_expit(log_L1 - log_L2)
            ),
            "This is a ratio of the logarithms, not of the likelihoods.": (
                lambda log_L1, log_L2: log_L1 / (log_L1 + log_L2)
            ),
        },
        hints=[
            r"Divide the top and the bottom by $\mathcal L_1$.",
            r"$\mathcal L_2/\mathcal L_1 = \exp(\ln\mathcal L_2 - \ln\mathcal L_1)$.",
        ],
        working=(
            r"The probability is $1/(1 + \mathcal L_2/\mathcal L_1)$, and the ratio needs only the "
            "difference of the logarithms. This is the sigmoid of lesson 01."
        ),
    ),
    Exercise(
        "22-sigma-bound",
        right=lambda sample, confidence: _sigma_bound(sample, 1 - confidence),
        cases=lambda rng: [
            (np.array([1.0, 3, 5]), 0.95),
            *[(rng.normal(10, 2, n), level) for n, level in [(30, 0.95), (8, 0.9), (12, 0.99)]],
        ],
        mistakes={
            "This is the lower bound. The upper bound needs the point at 1 - confidence.": (
                lambda sample, confidence: _sigma_bound(sample, confidence)
            ),
            "This bounds the variance. Take the root.": (
                lambda sample, confidence: _sigma_bound(sample, 1 - confidence) ** 2
            ),
            "np.var divides by n unless you give it ddof=1.": (
                lambda sample, confidence: _sigma_bound(sample, 1 - confidence, ddof=0)
            ),
            "This is the end of a two-sided interval. Put all of 1 - confidence in one tail.": (
                lambda sample, confidence: _sigma_bound(sample, (1 - confidence) / 2)
            ),
            "The point of chi-square needs n - 1 degrees of freedom too, not n.": (
                lambda sample, confidence: np.sqrt(
                    len(sample) * np.var(sample) / stats.chi2.ppf(1 - confidence, len(sample))
                )
            ),
            "There are n - 1 degrees of freedom, not n.": (
                lambda sample, confidence: _sigma_bound(sample, 1 - confidence, lost=0)
            ),
            "The ratio nu / x multiplies the variance, so only its root multiplies s.": (
                lambda sample, confidence: (
                    _sigma_bound(sample, 1 - confidence) ** 2 / np.std(sample, ddof=1)
                )
            ),
        },
        hints=[
            r"In the lesson's $29 s^2/17.708$, which numbers depend on $n$ and on the confidence?",
            "17.708 is `stats.chi2.ppf(1 - 0.95, 30 - 1)`, and $s^2$ is `np.var(sample, ddof=1)`.",
        ],
        working=(
            r"With $\nu = n - 1$ and $F(x) = 1 - \text{confidence}$, the bound is "
            r"$\sigma \le s\sqrt{\nu/x}$. For 30 values at 95% that is $1.28\,s$."
        ),
    ),
    Exercise(
        "22-dew-point",
        right=lambda y, K: _where_one(lambda T: np.sum(y / K(T))),
        cases=lambda rng: [
            (np.array([y, 1 - y]), _volatilities) for y in (0.5, *rng.uniform(0.1, 0.9, 3))
        ],
        mistakes={
            "This is the bubble point of a liquid y. The drop has the fractions y / K.": (
                lambda y, K: _where_one(lambda T: K(T) @ y)
            ),
            "This averages the pure boiling points. Solve the summation equation instead.": (
                lambda y, K: y @ [85, 105]
            ),
        },
        hints=[
            "Now $y_i$ is known, and $y_i = K_i x_i$ gives the drop's $x_i$.",
            "Those $x_i$ must add up to 1. Give `brentq` their sum minus 1.",
        ],
        working=(
            r"The equation is $\sum_i y_i/K_i(T) = 1$. A mixture's dew point lies above its bubble "
            "point, and between the two it is part liquid and part vapour."
        ),
    ),
    Exercise(
        "22-largest-gap",
        right=lambda pool, picks: cdist(pool, picks).min(axis=1).max(),
        cases=lambda rng: [
            (np.array([[0.0, 0], [1, 0], [3, 4], [9, 0]]), np.array([[0.0, 0], [9, 0]])),
            *[(pool, pool[:4]) for pool in rng.uniform(size=(3, 12, 3))],
        ],
        mistakes={
            "This finds each pick's nearest molecule, which is itself. Use the other axis.": (
                lambda pool, picks: cdist(pool, picks).min(axis=0).max()
            ),
            "This is the squared distance. Take the root.": (
                lambda pool, picks: cdist(pool, picks).min(axis=1).max() ** 2
            ),
            "The minimum and the maximum are swapped. Nearest pick first, then worst molecule.": (
                lambda pool, picks: cdist(pool, picks).max(axis=1).min()
            ),
            "This is the mean gap. We want the largest.": (
                lambda pool, picks: cdist(pool, picks).min(axis=1).mean()
            ),
            "This is the distance to the farthest pick. Take each molecule's nearest first.": (
                lambda pool, picks: cdist(pool, picks).max()
            ),
        },
        hints=[
            "`cdist(pool, picks)` has a row for each molecule and a column for each pick.",
            "Take the least of each row, then the largest of those.",
        ],
        working=(
            "A minimum over the picks, then a maximum over the pool. A twin of an earlier pick "
            "closes no gap, so this score cannot be won by repeating. Try it on both of `chosen`."
        ),
    ),
]
