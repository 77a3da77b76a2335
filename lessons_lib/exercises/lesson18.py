"""The exercises of lesson 18, on boundary-value problems and their meshes."""

from collections.abc import Callable

import numpy as np

from lessons_lib.solvers import solve_bvp
from lessons_lib.teaching import Exercise


def _sealed_slab(reaction: Callable[[np.ndarray], np.ndarray]) -> float:
    ends = (1, lambda u, du: du)
    return solve_bvp(lambda x, u, du: reaction(u), ends, np.linspace(0, 1, 21), 1).y[0, -1]


EXERCISES = [
    Exercise(
        "18-second-difference",
        right=2.0,
        rtol=0.01,
        mistakes={
            "That is the change of slope. Divide it by the distance between the midpoints.": 3.0,
            "The midpoints of the two intervals are 1.5 apart, not 3.": 1.0,
            "That is the formula for equal intervals, and these are not equal.": 7 / 1.5**2,
            "That is u0 - 2 u1 + u2, which holds only if both intervals have length 1.": 7.0,
            "Divide the change of slope by the distance 1.5. This multiplies by it.": 4.5,
            "The second interval has length 2, so its slope is 4, not 8.": 7 / 1.5,
        },
        hints=[
            "Find the slope of each of the two intervals first.",
            "The slopes are 1 and 4, and they belong to $x = 0.5$ and $x = 2$.",
        ],
        working=(
            "The slope goes from 1 to 4 over a distance of 1.5, so $u'' = 2$. The values are those "
            "of $1 + x^2$: the formula is exact for a parabola, however uneven the mesh."
        ),
    ),
    Exercise(
        "18-equal-intervals",
        right=3536,
        rtol=0.02,
        mistakes={
            "The 8 is missing from the estimate.": 10_000,
            "The error goes with the square of h, so a square root is missing.": 12_500_000,
            "That is the length h of an interval. How many of them fill the slab?": 8e-8**0.5,
        },
        hints=[
            "Equal intervals must all be as short as the worst place requires.",
            r"Solve $h^2 \cdot 10^4 / 8 = 10^{-4}$ for $h$. The slab has length 1.",
        ],
        working=(
            r"$h = \sqrt{8 \cdot 10^{-8}} = 0.000283$, so we need $1/h \approx 3536$ intervals. "
            "Nine tenths of them lie where there is no gas to speak of."
        ),
    ),
    Exercise(
        "18-parts",
        right=lambda est, tol: np.ceil(np.sqrt(est / tol)).clip(min=1),
        cases=lambda rng: [
            (np.array([0.5, 4.0, 10.0, 0.0]), 1.0),
            *((10 ** rng.uniform(-5, -1, 6), tol) for tol in (1e-3, 1e-4)),
        ],
        mistakes={
            "Cutting into n parts divides the error by n squared, not by n.": (
                lambda est, tol: np.ceil(est / tol).clip(min=1)
            ),
            "Round up: a number of parts is whole, and rounding down would miss the tolerance.": (
                lambda est, tol: np.floor(np.sqrt(est / tol)).clip(min=1)
            ),
            "Always round up. The nearest whole number may be too few for the tolerance.": (
                lambda est, tol: np.round(np.sqrt(est / tol)).clip(min=1)
            ),
            "If the root is whole already, that many parts are enough. Use np.ceil.": (
                lambda est, tol: np.floor(np.sqrt(est / tol)) + 1
            ),
            "A number of parts must be whole. Round it up.": (
                lambda est, tol: np.sqrt(est / tol).clip(min=1)
            ),
            "Cutting into n parts divides the error by n squared. And never go below one part.": (
                lambda est, tol: np.ceil(est / tol)
            ),
            "This rounds down, even to no parts at all. Round up, and never go below one part.": (
                lambda est, tol: np.floor(np.sqrt(est / tol))
            ),
            "That is the root. Now round it up, and never go below one part.": (
                lambda est, tol: np.sqrt(est / tol)
            ),
            "An interval with no error at all must still stay, as one part.": (
                lambda est, tol: np.ceil(np.sqrt(est / tol))
            ),
        },
        hints=[
            "If $h$ becomes $h/n$, what becomes of $h^2 |u''| / 8$?",
            r"Solve $\text{est}/n^2 \le \text{tol}$ for $n$. Use `np.ceil` and `np.maximum`.",
        ],
        working=(
            r"Each of $n$ parts has the error $\text{est}/n^2$, so $n \ge \sqrt{\text{est}/"
            r"\text{tol}}$. The library also stops at eight parts a round, because an estimate "
            "from a mesh that is far too coarse is itself poor."
        ),
    ),
    Exercise(
        "18-damping",
        right=0.25,
        mistakes={
            "The full step lands at -9.49, and the next step from there is longer.": 1.0,
            "Close, but half the step lands at -3.25, a little further from 0 than we began.": 0.5,
            "That would pass, but a larger one passes first.": 0.125,
        },
        hints=[
            r"The step is $s = \arctan(3)/0.1 = 12.49$. The trials are $3 - \alpha s$.",
            r"With the same $J$, the step from a trial $v$ is $\arctan(v)/0.1$. When is it "
            "shorter than $s$?",
        ],
        working=(
            "The trials are $-9.49$, $-3.25$ and $-0.12$, and the steps from them have the lengths "
            r"14.7, 12.7 and 1.2. The first below 12.49 belongs to $\alpha = 1/4$. Plain Newton "
            "would have jumped further out at every step."
        ),
    ),
    Exercise(
        "18-sealed-slab",
        right=lambda eps: _sealed_slab(lambda u: u**2 / eps),
        cases=lambda rng: [(0.1,), *((eps,) for eps in 10 ** rng.uniform(-2, 0, 2))],
        rtol=0.01,
        uses_library=True,
        mistakes={
            "This is the first-order reaction. The rate is now u squared.": (
                lambda eps: _sealed_slab(lambda u: u / eps)
            ),
            "f must return u'' alone, so divide by eps instead of multiplying.": (
                lambda eps: _sealed_slab(lambda u: u**2 * eps)
            ),
            "This uses the lesson's EPS, whatever it is given. Use the argument eps.": (
                lambda eps: _sealed_slab(lambda u: u**2 / 1e-4)
            ),
            "That is the value at the open face. The ends go in the order (left, right).": (
                lambda eps: 1.0
            ),
            "A number in ends fixes the value there. To fix the slope, pass a function.": (
                lambda eps: 0.0
            ),
        },
        hints=[
            "Follow the ball of cells. Here the function for the slope goes at the right end.",
            "The ends are `(1, lambda u, du: du)`, and `result.y[0, -1]` is the last value.",
        ],
        working=(
            r"Pass $f = u^2/\varepsilon$, the value 1 on the left and a function that returns the "
            "slope on the right. This reaction slows down sharply as the gas thins out, so in a "
            "thick slab far more gas reaches the back than under a first-order reaction."
        ),
    ),
]
