"""The exercises of lesson 01, on the processing element."""

import numpy as np

from lessons_lib.networks.element import one_highest, two_highest
from lessons_lib.teaching import Exercise


def _one_for_each_winner(S: np.ndarray) -> np.ndarray:
    return (two_highest(S) != 0).astype(float)


EXERCISES = [
    Exercise(
        "01-majority",
        right=-1,
        mistakes={
            "The term that is zero has not voted. It votes against.": 0,
            "The term that is zero votes against, not in favour.": 1,
            "That is the number of votes in favour. Subtract the votes against.": 2,
            "That is the weighted sum. In a majority each term has one vote, whatever its size.": 9,
            "Two negative numbers multiply to a positive term, which votes in favour.": -3,
        },
        hints=[
            "Write down the five terms $w_j x_j$ first. Mind the one with two minus signs.",
            "The terms are $12, -1, 0, 2, -4$. How many are above zero, and how many are not?",
        ],
        working=(
            "The terms are $12, -1, 0, 2, -4$. Two are above zero and three are not, so "
            "$I = 2 - 3 = -1$. The weighted sum, 9, has the opposite sign: one large term carries "
            "it, and in a majority that term has a single vote."
        ),
    ),
    Exercise(
        "01-largest-gap",
        right=lambda x, w: np.linalg.norm(x - w, np.inf),
        cases=lambda rng: [
            (np.array([1.0, 5.0, 2.0]), np.array([5.0, 3.0, 1.0])),
            *(tuple(rng.normal(size=(2, d))) for d in (2, 4, 7)),
        ],
        mistakes={
            "The absolute value is missing: a gap counts in either direction.": (
                lambda x, w: np.max(x - w)
            ),
            "The absolute value comes too late. Take it before the maximum.": (
                lambda x, w: abs(np.max(x - w))
            ),
            "This adds the gaps, which is the city block. Keep only the largest.": (
                lambda x, w: np.sum(abs(x - w))
            ),
            "This multiplies by the weights. A distance subtracts them.": (
                lambda x, w: np.max(abs(w * x))
            ),
            "That is the place of the largest gap. Use np.max for its size.": (
                lambda x, w: np.argmax(abs(x - w))
            ),
            "Subtract first, and take the absolute value of the difference.": (
                lambda x, w: np.max(abs(x) - abs(w))
            ),
            "That is the square of the largest gap.": (lambda x, w: np.max((x - w) ** 2)),
        },
        hints=[
            "Start from `city_block`. Which one of its three operations has to change?",
            "`abs(x - w)` is the array of gaps, and `np.max` picks the largest.",
        ],
        working=(
            r"$I = \max_j |x_j - w_j|$ is the Chebyshev distance. $I \le r$ says that *every* gap "
            r"is at most $r$, so the level sets are squares around $\mathbf{w}$ with their sides "
            "along the axes. The element asks whether all features are within a tolerance."
        ),
    ),
    Exercise(
        "01-stretch",
        right=lambda low, high: ((high - low) / 2, (high + low) / 2),
        cases=lambda rng: [
            (10.0, 30.0),
            (0.0, 1.0),
            *(tuple(np.sort(rng.normal(0, 5, 2))) for _ in range(2)),
        ],
        mistakes={
            "That suits a sigmoid, which runs from 0 to 1. A tanh starts at -1.": (
                lambda low, high: (high - low, low)
            ),
            "The offset is right, but a tanh covers a range of 2, so the scale is twice too big.": (
                lambda low, high: (high - low, (high + low) / 2)
            ),
            "The scale is right, but the offset is where T = 0 lands: in the middle.": (
                lambda low, high: ((high - low) / 2, low)
            ),
            "The two are swapped. Return the scale first.": (
                lambda low, high: ((high + low) / 2, (high - low) / 2)
            ),
            "The scale is right. The offset is the middle of the range: add low and high.": (
                lambda low, high: ((high - low) / 2, (high - low) / 2)
            ),
            "Brackets are missing: high - low / 2 halves only low.": (
                lambda low, high: (high - low / 2, high + low / 2)
            ),
            "// rounds down to a whole number. Divide with a single /.": (
                lambda low, high: ((high - low) // 2, (high + low) // 2)
            ),
        },
        hints=[
            "$T = -1$ must land on `low` and $T = 1$ on `high`. That makes two equations.",
            "They are `-scale + offset = low` and `scale + offset = high`. Add and subtract them.",
        ],
        working=(
            "From `-scale + offset = low` and `scale + offset = high`, the scale is half the "
            "width of the range and the offset is its middle. No limit is needed, since a tanh "
            "never leaves its range."
        ),
    ),
    Exercise(
        "01-two-highest",
        right=lambda S: two_highest(S),
        cases=lambda rng: [
            (np.array([0.2, 0.9, 0.1, 0.5]),),
            (np.array([-3.0, -1.0, -2.0]),),
            *((rng.normal(size=size),) for size in (2, 5, 8)),
        ],
        mistakes={
            "Only the winner gets through. The runner-up should too.": one_highest,
            "These are the two lowest: np.argsort puts the smallest first.": (
                lambda S: -two_highest(-S)
            ),
            "The right two get through, but they should keep their values.": _one_for_each_winner,
            "Those are the two values, but the losers need their zeros, each in its own place.": (
                lambda S: np.sort(S)[-2:]
            ),
            "This drops only the lowest. np.sort puts the runner-up at place -2, not 1.": (
                lambda S: np.where(np.sort(S)[1] <= S, S, 0)
            ),
            "Once the winner is set to 0, that 0 beats every negative runner-up.": (
                lambda S: one_highest(S) + one_highest(S - one_highest(S))
            ),
        },
        hints=[
            "`np.argsort(S)` lists the positions from the smallest value to the largest.",
            "Start from `np.zeros(len(S))` and copy `S` into the last two of those positions.",
        ],
        working=(
            "Sort the positions, not the values, so that each value can go back to its own "
            "element. Finding the winner, setting it to 0 and looking again would fail on a layer "
            "of negative values, where that 0 wins a second time."
        ),
    ),
    Exercise(
        "01-bell",
        right=lambda I, sigma: np.exp((I - 1) / sigma**2),
        cases=lambda rng: [
            (0.0, 1.0),
            (1.0, 0.5),
            *((rng.uniform(-1, 1), rng.uniform(0.5, 2)) for _ in range(3)),
        ],
        mistakes={
            "This treats I as a distance. Here it is the weighted sum.": (
                lambda I, sigma: np.exp(-(I**2) / (2 * sigma**2))
            ),
            "The squared distance is 2 - 2I, not 1 - I, and its 2 cancels the one below.": (
                lambda I, sigma: np.exp((I - 1) / (2 * sigma**2))
            ),
            "2 - 2I is the squared distance already. Do not square it again.": (
                lambda I, sigma: np.exp(-((2 - 2 * I) ** 2) / (2 * sigma**2))
            ),
            "Sigma should be squared.": lambda I, sigma: np.exp((I - 1) / sigma),
            "A sign is lost: a bell is largest at I = 1, where the two vectors agree.": (
                lambda I, sigma: np.exp((1 - I) / sigma**2)
            ),
            "Brackets are missing: a / 2 * sigma**2 multiplies by sigma squared.": (
                lambda I, sigma: np.exp((I - 1) * sigma**2)
            ),
            "The two squared lengths are missing: the squared distance is 1 - 2I + 1.": (
                lambda I, sigma: np.exp(I / sigma**2)
            ),
        },
        hints=[
            r"Put $\|\mathbf{x}\| = \|\mathbf{w}\| = 1$ into the expanded square.",
            r"That gives $\|\mathbf{x} - \mathbf{w}\|^2 = 2 - 2I$. Substitute it in the bell.",
        ],
        working=(
            r"For unit vectors $\|\mathbf{x} - \mathbf{w}\|^2 = 1 - 2I + 1$, so the bell is "
            r"$\exp(-(2 - 2I)/2\sigma^2) = \exp((I - 1)/\sigma^2)$. A weighted sum and an "
            "exponential are enough to build it. This is the pattern unit of Specht's "
            "probabilistic neural network, the subject of lesson 06."
        ),
    ),
]
