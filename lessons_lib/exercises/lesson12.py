"""The exercises of lesson 12, on local and global error."""

from collections.abc import Callable
from math import ceil, e, floor, sqrt

import numpy as np

from lessons_lib.teaching import Exercise

Rate = Callable[[float, float], float]


def _growth(t: float, y: float) -> float:
    """f(t, y) = y"""
    return y


def _clock(t: float, y: float) -> float:
    """f(t, y) = t²"""
    return t**2


def _mixed(t: float, y: float) -> float:
    """f(t, y) = t - y²"""
    return t - y**2


def _two_stages(b2: float, in_time: float = 2 / 3, in_state: float = 2 / 3) -> Callable:
    """The step whose second slope has weight b2 and is taken this far ahead."""

    def step(f: Rate, t: float, y: float, h: float) -> float:
        k1 = f(t, y)
        k2 = f(t + in_time * h, y + in_state * h * k1)
        return y + h * ((1 - b2) * k1 + b2 * k2)

    return step


def _later_growth(growths: np.ndarray) -> np.ndarray:
    """For each step, the product of the factors of all the steps after it."""
    return np.array([np.prod(growths[n + 1 :]) for n in range(len(growths))])


EXERCISES = [
    Exercise(
        "12-local-error",
        right=e - 1.5 * sqrt(e),
        atol=1e-3,
        mistakes={
            "That is the global error. For the local one, start the step on the exact solution.": (
                e - 2.25
            ),
            "That is the local error of the first step. The second starts at t = 0.5.": (
                sqrt(e) - 1.5
            ),
            "This starts from the computed 1.5. Our local error starts from the exact y(0.5).": (
                1.5 * sqrt(e) - 2.25
            ),
            "That is only the leading term of Taylor's series. Take the step, and subtract.": (
                sqrt(e) / 8
            ),
            "That is computed minus exact. Our errors are exact minus computed.": 1.5 * sqrt(e) - e,
            "That is the third step's local error, the one in the figure. Step 2 ends at t = 1.": (
                e**1.5 - 1.5 * e
            ),
            "That is where the step lands. Subtract it from the exact y(1).": 1.5 * sqrt(e),
        },
        hints=[
            "The second step goes from $t = 0.5$ to $t = 1$. Where is the exact solution at $0.5$?",
            "Start at $e^{0.5} = 1.6487$, where the slope is also $1.6487$. Take one Euler step, "
            "and subtract the result from $e^1$.",
        ],
        working=(
            r"From the exact $y(0.5) = 1.6487$, Euler's step reaches $1.5 \cdot 1.6487 = 2.4731$. "
            r"So $\delta_2 = 2.7183 - 2.4731 = 0.245$. The global error is "
            r"$e_2 = 2.7183 - 2.25 = 0.468$. The other $0.223$ is inherited: it is the first "
            r"step's error, $0.149$, which the second step has multiplied by $1.5$."
        ),
    ),
    Exercise(
        "12-ralston",
        right=_two_stages(b2=3 / 4),
        cases=lambda rng: [
            (_clock, 0.0, 0.0, 3.0),
            (_growth, 0.0, 1.0, 0.5),
            *((_mixed, *rng.uniform(0.2, 1.5, size=3).tolist()) for _ in range(3)),
        ],
        mistakes={
            "These are Heun's weights. With c = 2/3 they give b2 c = 1/3, so the order is 1.": (
                _two_stages(b2=1 / 2)
            ),
            "The weights are swapped: it is the second one that must satisfy b2 c = 1/2.": (
                _two_stages(b2=1 / 4)
            ),
            "The second slope is taken at the old time. Move t ahead by 2h/3 as well as y.": (
                _two_stages(b2=3 / 4, in_time=0)
            ),
            "For the second slope, y has moved a whole step. It should move 2/3 of one, like t.": (
                _two_stages(b2=3 / 4, in_state=1)
            ),
            "For the second slope, t has moved a whole step. It should move 2/3 of one, like y.": (
                _two_stages(b2=3 / 4, in_time=1)
            ),
            "The second weight is not c itself. It must satisfy b2 c = 1/2.": _two_stages(b2=2 / 3),
            "For the second slope, y moves by (2/3) k1. The factor h is missing there.": (
                lambda f, t, y, h: _two_stages(b2=3 / 4, in_state=2 / 3 / h)(f, t, y, h)
            ),
            "The second slope is taken 2/3 of a time unit ahead. It should be 2/3 of the step h.": (
                lambda f, t, y, h: _two_stages(3 / 4, 2 / 3 / h, 2 / 3 / h)(f, t, y, h)
            ),
            "That is only the change in y. Add it to y, and return the new state.": (
                lambda f, t, y, h: _two_stages(b2=3 / 4)(f, t, y, h) - y
            ),
        },
        hints=[
            r"Solve $b_2 c = \frac12$ for $b_2$, and then $b_1 + b_2 = 1$ for $b_1$.",
            "Start from `heun`. The fraction $2/3$ goes into both arguments of the second slope.",
        ],
        working=(
            r"$b_2 = 1/(2c) = 3/4$, so $b_1 = 1/4$. This choice also gives $b_2 c^2 = 1/3$, which "
            r"cancels part of the $h^3$ term: the method is exact for $y' = t^2$."
        ),
    ),
    Exercise(
        "12-third-order",
        right=[1 / 4, 0, 3 / 4],
        atol=1e-3,
        mistakes={
            "These weights suit c = (0, 1/2, 1). Here they give b · c = 1/3.": (
                np.array([1, 4, 1]) / 6
            ),
            "Equal weights add up to 1, but give b · c = 1/3. The order is only 1.": [1 / 3] * 3,
            "These weights have order 2, but b · c² is 5/18 and not 1/3.": [0, 1 / 2, 1 / 2],
            "The weights are in reverse: b1 belongs to the slope at the start.": [3 / 4, 0, 1 / 4],
        },
        hints=[
            r"Give a list, `[b1, b2, b3]`. Begin with $b \cdot Ac = 1/6$: what is the vector $Ac$?",
            r"$Ac = (0, 0, 2/9)$, which fixes $b_3$. Then $b \cdot c = 1/2$ fixes $b_2$.",
        ],
        working=(
            r"With $c = (0, 1/3, 2/3)$ we get $Ac = (0, 0, 2/9)$, so $b \cdot Ac = 1/6$ needs "
            r"$b_3 = 3/4$. Then $b \cdot c = b_2/3 + 1/2 = 1/2$ gives $b_2 = 0$, and the sum gives "
            r"$b_1 = 1/4$. The fourth condition holds too: $b \cdot c^2 = \frac34 \cdot \frac49 = "
            r"\frac13$. The second stage has no weight, but the third needs it."
        ),
    ),
    Exercise(
        "12-final-error",
        right=lambda deltas, growths: deltas @ _later_growth(growths),
        cases=lambda rng: [
            (np.array([1.0, -1.0, 4.0]), np.array([5.0, 2.0, 3.0])),
            *((rng.normal(size=n), rng.uniform(0.5, 2, size=n)) for n in (1, 4, 9)),
        ],
        mistakes={
            "This is the plain sum. Each error is also multiplied by every later step's factor.": (
                lambda deltas, growths: deltas.sum()
            ),
            "A step magnifies its own local error here. Multiply first, and then add.": (
                lambda deltas, growths: deltas @ (growths * _later_growth(growths))
            ),
            "Each error is multiplied by one factor only. It passes through all the later steps.": (
                lambda deltas, growths: deltas @ growths
            ),
            "The signs are lost. That gives a bound, but real errors can cancel.": (
                lambda deltas, growths: abs(deltas) @ _later_growth(growths)
            ),
            "Each growth factor is the whole of 1 + hλ already. Do not add 1 to it.": (
                lambda deltas, growths: deltas @ _later_growth(1 + growths)
            ),
        },
        hints=[
            "Keep one running number, the global error so far. It starts at 0.",
            r"Loop over the steps with `zip(deltas, growths)`: $e_n = g_n e_{n-1} + \delta_n$.",
        ],
        working=(
            r"With $g_n$ for the growth factor, $e_n = g_n e_{n-1} + \delta_n$. Unrolled for three "
            r"steps this is $e_3 = g_3 g_2 \delta_1 + g_3 \delta_2 + \delta_3$: one term for each "
            r"gap of the fan. The first factor never matters, since there is nothing to inherit."
        ),
    ),
    Exercise(
        "12-steps-needed",
        right=lambda N, error, p, target: ceil(N * (error / target) ** (1 / p)),
        cases=lambda rng: [
            (10, 2.0, 2, 0.01),
            *(
                (int(rng.integers(20, 200)), rng.uniform(1, 9), p, rng.uniform(0.01, 0.1))
                for p in (1, 2, 4)
            ),
        ],
        mistakes={
            "This uses the local power p + 1. The error at the end goes as h to the power p.": (
                lambda N, error, p, target: ceil(N * (error / target) ** (1 / (p + 1)))
            ),
            "The ratio is upside down: a smaller target needs more steps.": (
                lambda N, error, p, target: ceil(N * (target / error) ** (1 / p))
            ),
            "This rounds down, which just misses the target. Round up.": (
                lambda N, error, p, target: floor(N * (error / target) ** (1 / p))
            ),
            "A number of steps is whole. Round up with np.ceil.": (
                lambda N, error, p, target: N * (error / target) ** (1 / p)
            ),
            "This raises the ratio to the power p. To undo h to the power p, take the p-th root.": (
                lambda N, error, p, target: ceil(N * (error / target) ** p)
            ),
            "Python reads x ** 1 / p as x / p. Put brackets round the 1 / p.": (
                lambda N, error, p, target: ceil(N * (error / target) / p)
            ),
            "The order is not used: this is right only for p = 1.": (
                lambda N, error, p, target: ceil(N * error / target)
            ),
        },
        hints=[
            "The error goes as $h^p$, and $h$ as $1/N$. What do $m$ times as many steps do to it?",
            r"They divide it by $m^p$. Solve $m^p = \text{error} / \text{target}$ for $m$.",
        ],
        working=(
            r"$m$ times as many steps divide the error by $m^p$, so we need "
            r"$m = (\text{error} / \text{target})^{1/p}$. To gain four digits, RK4 needs ten times "
            r"the steps and Euler ten thousand times. On the satellite, Euler would need millions "
            r"of steps to do what RK4 did in a hundred."
        ),
    ),
]
