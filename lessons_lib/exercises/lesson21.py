"""Exercises of lesson 21: local error in a protein structure."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.spatial.distance import cdist, pdist

from lessons_lib.teaching import Exercise


def _window_means(e: np.ndarray, w: int) -> np.ndarray:
    return sliding_window_view(e, w).mean(axis=1)


def _wrapping_round(e: np.ndarray, w: int) -> np.ndarray:
    S, starts = np.cumsum(e), np.arange(len(e) - w + 1)
    return (S[starts + w - 1] - S[starts - 1]) / w


def _covered(chosen: np.ndarray, offsets: range | list[int]) -> set[int]:
    return {int(k) + offset for k in np.flatnonzero(chosen) for offset in offsets}


def _close_pairs(atoms: np.ndarray, limit: float, apart: int = 2) -> int:
    """Pairs closer than the limit that are at least `apart` places apart in the chain."""
    in_chain = pdist(np.arange(len(atoms))[:, None])
    return int(np.sum((pdist(atoms) < limit) & (in_chain >= apart)))


_HAIRPIN = np.array([[0.0, 0, 0], [3, 0, 0], [4, 2, 0], [3, 3, 0], [0, 3, 0]])

EXERCISES = [
    Exercise(
        "21-by-hand",
        right=-np.sqrt(0.5),
        atol=2e-3,
        mistakes={
            "This is the correlation. The score has a minus sign, so that lower is better.": (
                np.sqrt(0.5)
            ),
            "This is the sum of the four scores. E is their mean.": -4 * np.sqrt(0.5),
            "The variances were divided by n - 1. Divide by n = 4.": -0.75 * np.sqrt(0.5),
            "The means are gone, but you have not divided by the standard deviations.": -9.0,
        },
        hints=[
            "The hydropathies have mean 1 and the burials mean 16. Subtract these first.",
            r"The standard deviations are 3 and $\sqrt{18}$, so $h = (1, 1, -1, -1)$.",
        ],
        working=(
            r"$h = (3, 3, -3, -3)/3$ and $b = (6, 0, 0, -6)/\sqrt{18} = (\sqrt2, 0, 0, -\sqrt2)$. "
            r"So $e = (-\sqrt2, 0, 0, -\sqrt2)$, and its mean is $-\sqrt2/2 = -0.707$."
        ),
    ),
    Exercise(
        "21-length",
        right=145,
        mistakes={
            "Nearly: that is n - 1.": 144,
            "The standard deviation is the square root of 1/(n - 1), so square the ratio.": 13,
            "That is the square root of n - 1. Square it, and add one.": 12,
        },
        hints=[
            r"A misfold's score has mean 0 and standard deviation $1/\sqrt{n-1}$.",
            r"Solve $0.25\sqrt{n-1} = 3$.",
        ],
        working=(
            r"$|z| = 0.25\sqrt{n-1} \ge 3$ needs $n - 1 \ge 144$, so $n = 145$. Half the "
            "correlation needs four times the residues, which is why short windows are so noisy."
        ),
    ),
    Exercise(
        "21-running-total",
        right=_window_means,
        cases=lambda rng: [
            (np.array([3.0, 0, 6, 0, 9]), 3),
            *[(rng.normal(size=n), w) for n, w in [(8, 1), (12, 5), (7, 7)]],
        ],
        mistakes={
            "These are the windows' sums. Divide by w.": lambda e, w: w * _window_means(e, w),
            "The first window is missing. Start the running total with 0, the sum of nothing.": (
                lambda e, w: _window_means(e, w)[1:]
            ),
            "Each sum lacks its first value. Subtract the total from before the window starts.": (
                lambda e, w: _window_means(e, w) - e[: len(e) - w + 1] / w
            ),
            "These include windows that hang over the ends. Keep only those that fit.": (
                lambda e, w: np.convolve(e, np.ones(w) / w, mode="same")
            ),
            "For the first window, S[-1] is the grand total. The total before it should be 0.": (
                _wrapping_round
            ),
        },
        hints=[
            "The window that starts at position $k$ has the sum $S_{k+w} - S_k$.",
            "`np.cumsum` starts at $S_1$. Put $S_0 = 0$ in front, and subtract two slices.",
        ],
        working=(
            "With $S_0 = 0$ there are $n + 1$ totals. `S[w:]` holds the total at the end of each "
            "window and `S[:-w]` the total before its start. The cost no longer depends on $w$."
        ),
    ),
    Exercise(
        "21-flagged",
        right=lambda means, w, threshold: _covered(means > threshold, range(w)),
        cases=lambda rng: [
            (np.array([-0.5, 0.2, 0.3, -0.1, -0.4]), 3, 0.0),
            (np.array([-0.5, 0.0]), 3, 0.0),
            *[(rng.normal(size=15), w, rng.uniform(0.5, 1)) for w in (1, 3, 5)],
        ],
        mistakes={
            "These are the windows' first positions. Each window covers w positions.": (
                lambda means, w, threshold: _covered(means > threshold, [0])
            ),
            "These are the windows' centres. Each window covers w positions.": (
                lambda means, w, threshold: _covered(means > threshold, [w // 2])
            ),
            "Each window's last position is missing: range(k, k + w) ends at k + w - 1.": (
                lambda means, w, threshold: _covered(means > threshold, range(w - 1))
            ),
            "A window that only equals the threshold is not above it.": (
                lambda means, w, threshold: _covered(means >= threshold, range(w))
            ),
            "The positions are right, but they are not a set. Put set(...) round them.": (
                lambda means, w, threshold: sorted(_covered(means > threshold, range(w)))
            ),
            "These are the good windows. Lower is better, so flag those above the threshold.": (
                lambda means, w, threshold: _covered(means < threshold, range(w))
            ),
        },
        hints=[
            "Loop over `enumerate(means)`, and keep the `k` whose mean is above the threshold.",
            "Add all of `range(k, k + w)` to a set, which drops the repeats. Return that set.",
        ],
        working=(
            "Take the union of the bad windows. One bad window flags $w$ residues, so a wider "
            "window buys less noise with a vaguer address."
        ),
    ),
    Exercise(
        "21-contacts",
        right=lambda atoms, limit: _close_pairs(atoms, limit),
        cases=lambda rng: [
            (_HAIRPIN, 3.5),
            *[(rng.uniform(0, 8, size=(n, 3)), rng.uniform(3, 5)) for n in (8, 15, 25)],
        ],
        mistakes={
            "Every pair is counted twice, as (i, j) and as (j, i).": (
                lambda atoms, limit: 2 * _close_pairs(atoms, limit)
            ),
            "Neighbours in the chain are counted too. Keep only pairs with j >= i + 2.": (
                lambda atoms, limit: _close_pairs(atoms, limit, apart=1)
            ),
            "The zeros that np.triu leaves count as close. Compare first, then use np.triu.": (
                lambda atoms, limit: np.sum(np.triu(cdist(atoms, atoms), 2) < limit)
            ),
            "Pairs two places apart are left out, and they should count.": (
                lambda atoms, limit: _close_pairs(atoms, limit, apart=3)
            ),
        },
        hints=[
            "`cdist(atoms, atoms) < limit` is a table of all the close pairs.",
            "`np.triu(table, k)` keeps the entries with $j \\ge i + k$.",
        ],
        working=(
            "The table's diagonal pairs each atom with itself, and the next diagonal holds the "
            "neighbours in the chain. Summing from the second diagonal up counts the rest once."
        ),
    ),
]
