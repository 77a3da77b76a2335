"""Exercises of lesson 06: the probabilistic neural network."""

import numpy as np
from scipy.special import log_softmax, softmax

from lessons_lib.teaching import Exercise

_VOTES, _ROOT = np.exp(-0.5) + np.exp(-2), np.sqrt(2 * np.pi)


def _share(a: float, b: float) -> float:
    return a / (a + b)


def _shares_after_subtracting(logs: np.ndarray, shift: float) -> np.ndarray:
    return np.exp(logs - shift) / np.exp(logs - shift).sum()


def _own(S: np.ndarray, y: np.ndarray) -> np.ndarray:
    return np.eye(S.shape[1])[y]


def _rows_as_shares(S: np.ndarray) -> np.ndarray:
    return S / S.sum(axis=1, keepdims=True)


def _spread(X: np.ndarray, ddof: int = 0) -> np.ndarray:
    return np.where(np.ptp(X, axis=0) > 0, X.std(axis=0, ddof=ddof), 1)


def _tables(rng: np.random.Generator) -> list[tuple[np.ndarray, np.ndarray]]:
    return [
        (np.array([[46.0, 4000], [40, 4500]]), np.array([[40.0, 3000], [44, 4000]])),
        (rng.normal(size=(3, 2)) * [0.1, 50], rng.normal(2, 1, (5, 2)) * [0.1, 50]),
        (rng.normal(size=(2, 2)), np.column_stack([rng.normal(size=4), np.full(4, 3.0)])),
    ]


EXERCISES = [
    Exercise(
        "06-parzen",
        right=_VOTES / (4 * _ROOT),
        rtol=0.01,
        mistakes={
            "This is the sum of the bumps, or their mean without the sigma in front: a factor "
            "of 2 is missing underneath.": _VOTES / (2 * _ROOT),
            "This is the sum of the exponentials. Each bell needs its factor in front, and then "
            "take the mean.": _VOTES,
            "Each bell needs the factor 1 / (sqrt(2 pi) sigma), for an area of 1.": _VOTES / 2,
            "Divide by sigma and by the number of birds as well.": _VOTES / _ROOT,
            "The exponent has 2 sigma^2 = 8 underneath, and you have 4.": (
                (np.exp(-1) + np.exp(-4)) / (4 * _ROOT)
            ),
            "Sigma is a standard deviation. You have used it as the variance.": (
                (np.exp(-1) + np.exp(-4)) / (2 * np.sqrt(2) * _ROOT)
            ),
            "The exponents need the gaps in widths: divide each gap by sigma.": (
                (np.exp(-2) + np.exp(-8)) / (4 * _ROOT)
            ),
            "One factor of 2 too many underneath: sigma stands there once, not squared.": (
                _VOTES / (8 * _ROOT)
            ),
            "Nearly, but give three significant digits: the leading zeros do not count.": 0.07,
            "The second bird counts too, although it is farther away.": np.exp(-0.5) / (4 * _ROOT),
            "Sigma stands outside the root: the factor is 1 / (sqrt(2 pi) sigma).": (
                _VOTES / (2 * np.sqrt(2) * _ROOT)
            ),
        },
        hints=[
            "How many widths is 46 from each bird?",
            r"One and two. A bird $k$ widths away gives $e^{-k^2/2} / (\sqrt{2\pi}\,\sigma)$.",
        ],
        working=r"""The exponentials are $e^{-1/2} = 0.607$ and $e^{-2} = 0.135$. Divide their sum
by $n \sqrt{2\pi}\,\sigma = 2 \times 2.507 \times 2 = 10.03$ to get 0.0740 per mm.""",
    ),
    Exercise(
        "06-two-classes",
        right=lambda S_a, S_b, n_a, n_b, prior_a: _share(
            prior_a * S_a / n_a, (1 - prior_a) * S_b / n_b
        ),
        cases=lambda rng: [
            (2.0, 2.0, 10, 40, 0.1),
            *(
                (*rng.uniform(0.2, 5, 2), *rng.integers(6, 90, 2), rng.uniform(0.05, 0.4))
                for _ in range(3)
            ),
        ],
        mistakes={
            "Divide each class's votes by its number of patterns, or a large class gets a "
            "second prior.": lambda a, b, m, n, p: _share(p * a, (1 - p) * b),
            "This takes the counts as the priors. Use prior_a.": lambda a, b, m, n, p: _share(a, b),
            "This takes the priors to be equal.": lambda a, b, m, n, p: _share(a / m, b / n),
            "These are the odds on A. Divide A's part by the sum of both parts.": (
                lambda a, b, m, n, p: (p * a / m) / ((1 - p) * b / n)
            ),
            "This is the likelihood ratio: no priors yet.": lambda a, b, m, n, p: a * n / (b * m),
            "B has a prior too: 1 - prior_a.": lambda a, b, m, n, p: _share(p * a / m, b / n),
            "The priors belong in the sum underneath as well.": (
                lambda a, b, m, n, p: p * _share(a / m, b / n)
            ),
            "This is the top of Bayes' fraction only.": lambda a, b, m, n, p: p * a / m,
        },
        hints=[
            "Use the formula for the posterior before the $n_c$ were cancelled.",
            r"Work out $P(c)\,S_c / n_c$ for A and for B. The priors add up to 1.",
        ],
        working=r"""With equal votes from 10 patterns of A and 40 of B, A's density is four times
B's. Prior odds of 1 : 9 become 4 : 9, a posterior of $4/13$. In the library this is
`PNN(priors=[0.1, 0.9])`.""",
    ),
    Exercise(
        "06-from-logs",
        right=lambda logs: softmax(logs),
        cases=lambda rng: [
            (np.log([1.0, 3.0]),),
            (np.array([-1000.0, -1001.0, -3000.0]),),
            (rng.normal(-5e4, 1, 4),),
            (np.array([-280060.0, -265246.0, -263302.0]),),
        ],
        mistakes={
            "The votes underflow and you get 0/0. Subtract the largest logarithm first.": (
                lambda logs: _shares_after_subtracting(logs, 0)
            ),
            "These are the logarithms of the posteriors. One exp is missing.": log_softmax,
            "The largest is now 1, but they do not add up to 1.": (
                lambda logs: np.exp(logs - logs.max())
            ),
            "These are shares of the logarithms. We need shares of the votes.": (
                lambda logs: logs / logs.sum()
            ),
            "Subtracting the smallest makes the largest overflow. Subtract the largest.": (
                lambda logs: _shares_after_subtracting(logs, logs.min())
            ),
            "The largest logarithm may be far above the one you subtract, and then it overflows. "
            "Subtract the largest.": lambda logs: _shares_after_subtracting(logs, logs.mean()),
        },
        hints=[
            "Multiplying all the votes by one number changes no posterior.",
            "So you may subtract one number from all the logarithms. Which makes the largest 0?",
        ],
        working=r"""Subtracting the largest logarithm $m$ multiplies every vote by $e^{-m}$, which
cancels. The largest vote is then 1, so the sum is at least 1. This function is known as the
*softmax*, and most classifying networks end with it.""",
    ),
    Exercise(
        "06-left-out",
        right=lambda S, y: _rows_as_shares(S - _own(S, y)),
        cases=lambda rng: [
            (np.array([[1.6, 0.2], [1.6, 0.6], [0.5, 1.5], [0.3, 1.5]]), np.array([0, 0, 1, 1])),
            *((rng.uniform(1.1, 4, (n, 3)), rng.permutation(np.arange(n) % 3)) for n in (4, 7)),
        ],
        mistakes={
            "Each pattern still votes for itself.": lambda S, y: _rows_as_shares(S),
            "A pattern votes for its own class only, so only that column changes.": (
                lambda S, y: _rows_as_shares(S - 1)
            ),
            "These are the others' votes. Rescale each row to add up to 1.": (
                lambda S, y: S - _own(S, y)
            ),
            "The pattern's own vote has to leave the total as well.": (
                lambda S, y: (S - _own(S, y)) / S.sum(axis=1, keepdims=True)
            ),
            "This leaves out the pattern's whole class. Its classmates may still vote.": (
                lambda S, y: _rows_as_shares(S * (1 - _own(S, y)))
            ),
            "Each row must add up to 1, not the whole table. Sum with axis=1, keepdims=True.": (
                lambda S, y: (S - _own(S, y)) / (S - _own(S, y)).sum()
            ),
            "The columns of S are classes, not patterns, so its diagonal is not the self-votes.": (
                lambda S, y: _rows_as_shares(S * (1 - np.eye(*S.shape)))
            ),
        },
        hints=[
            "How large is a pattern's vote at distance zero, and which class gets it?",
            "`np.eye(S.shape[1])[y]` has a 1 in each pattern's own column and 0 elsewhere.",
            "Subtract that from `S`. The lesson's `posteriors` rescales each row.",
        ],
        working="""A pattern's vote for itself is $e^0 = 1$ at every width. Take that 1 from its own
class's column, and rescale the rows. The shortcut fails under a narrow kernel: the others' votes
are then lost in the rounding of 1 plus a tiny number, which is why the lesson did not use it.""",
    ),
    Exercise(
        "06-standardise",
        right=lambda queries, X: (queries - X.mean(axis=0)) / _spread(X),
        cases=_tables,
        mistakes={
            "These are the queries' own mean and spread. Use those of X.": (
                lambda q, X: (q - q.mean(axis=0)) / _spread(q)
            ),
            "The constant column is divided by zero. Divide it by 1.": (
                lambda q, X: (q - X.mean(axis=0)) / X.std(axis=0)
            ),
            "This is one mean and one spread for the whole table. Add axis=0.": (
                lambda q, X: (q - X.mean()) / X.std()
            ),
            "This is the training table, standardised. Return the queries.": (
                lambda q, X: (X - X.mean(axis=0)) / _spread(X)
            ),
            "Replace only a spread of exactly 0 by 1. A small spread must stay as it is.": (
                lambda q, X: (q - X.mean(axis=0)) / np.maximum(X.std(axis=0), 1)
            ),
            "The mean has not been subtracted.": lambda q, X: q / _spread(X),
            "This divides by the variance.": lambda q, X: (q - X.mean(axis=0)) / _spread(X) ** 2,
            "This is the standard deviation with n - 1 underneath. NumPy's has n.": (
                lambda q, X: (q - X.mean(axis=0)) / _spread(X, ddof=1)
            ),
            "Brackets are missing: only the mean has been divided by the spread.": (
                lambda q, X: q - X.mean(axis=0) / _spread(X)
            ),
        },
        hints=[
            "`X.mean(axis=0)` and `X.std(axis=0)` have an entry for each column.",
            "`np.where(spread > 0, spread, 1)` replaces the zeros.",
        ],
        working="""The mean and the spread belong to the trained network as much as its patterns
do. A single query has no spread of its own, and a batch of Gentoos would be moved on top of the
average penguin. scikit-learn's `StandardScaler` in a pipeline does just this.""",
    ),
]
