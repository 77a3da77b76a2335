"""The exercises of lesson 13, on estimating the local error and choosing the step."""

from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np

from lessons_lib.solvers import solve_ivp
from lessons_lib.teaching import Exercise

_WHOLE, _HALVES = 1.625, 1.28125**2


def _record(sizes: Sequence[float], rejected: set[int]) -> np.recarray:
    """The record of a run from t = 0 that tried these step sizes."""
    rows, t = [], 0.0
    for i, h in enumerate(sizes):
        rows.append((t, h, "rejected" if i in rejected else "accepted"))
        t += 0 if i in rejected else h
    return np.rec.fromrecords(rows, dtype=[("t", float), ("h", float), ("fate", "U8")])


def _records(rng: np.random.Generator) -> list[tuple[np.recarray]]:
    by_hand = _record([1.0, 2.0, 0.5, 1.0, 0.25], rejected={1})
    # The last step is cut short to land on the end, and here even that attempt is rejected.
    stumble = _record([2.0, 1.0, 3.0, 0.75, 0.625, 0.125], rejected={3})
    drawn = [rng.uniform(0.1, 1, size=n).round(3).tolist() for n in (5, 8)]
    steps = [_record([h[0], 3 * h[1], *h[1:], 0.01], rejected={1}) for h in drawn]
    return [(record,) for record in (by_hand, stumble, *steps)]


def _kept(steps: np.recarray) -> np.recarray:
    return steps[steps.fate == "accepted"][:-1].view(np.recarray)


def _dose(start: float, amount: float) -> tuple[Callable, list[float], np.ndarray]:
    """A drug that is given during 0.01 units of time, and slowly cleared."""

    def f(t: float, y: np.ndarray) -> np.ndarray:
        phase = (t - start) / 0.01
        return (600 * amount * phase * (1 - phase) if 0 < phase < 1 else 0) - 0.1 * y

    f.__doc__ = f"f(t, y) = -0.1 y, plus a dose of {amount:g} just after t = {start:g}"
    return f, [0.0, start, start + 0.01, 10.0], np.array([1.0])


def _end(f: Callable, span: Sequence[float], y: np.ndarray) -> np.ndarray:
    return solve_ivp(f, span, y).y[:, -1]


def _in_pieces(f: Callable, times: Sequence[float], y0: np.ndarray) -> np.ndarray:
    for span in pairwise(times):
        y0 = _end(f, span, y0)
    return y0


EXERCISES = [
    Exercise(
        "13-doubling",
        right=(_HALVES - _WHOLE) / 3,
        atol=1e-4,
        mistakes={
            "That is the gap between the two results. Divide it by 2^p - 1.": _HALVES - _WHOLE,
            "This divides by 2^p = 4. The gap is 2^p - 1 times the error.": (_HALVES - _WHOLE) / 4,
            "This divides by 7, as if p were 3. Heun's method has order 2.": (_HALVES - _WHOLE) / 7,
            "That is the true error. The estimate uses no exact solution.": np.exp(0.5) - _HALVES,
            "The sign is wrong: it is halves minus whole, the better result minus the worse.": (
                (_WHOLE - _HALVES) / 3
            ),
            "This uses one half step. It takes two of them to reach t = 0.5.": (
                (1.28125 - _WHOLE) / 3
            ),
            "That is the better result, halves + est. Give est alone.": (4 * _HALVES - _WHOLE) / 3,
        },
        hints=[
            "The whole step multiplies by $1.625$. What does one step of $h = 0.25$ multiply by?",
            "Two half steps give $1.28125^2 = 1.6416$. Heun's method has $p = 2$.",
        ],
        working=(
            r"The whole step gives $1.625$ and the halves give $1.28125^2 = 1.6416$. So est "
            r"$= 0.0166 / (2^2 - 1) = 0.0055$. The true error of the halves is "
            r"$e^{0.5} - 1.6416 = 0.0071$: the estimate is a little low, as the step is long."
        ),
    ),
    Exercise(
        "13-embedded-weights",
        right=[-1 / 2, 3 / 2, 0],
        atol=1e-3,
        mistakes={
            "These are Euler's weights, of order 1. Order 2 also needs b · c = 1/2.": [1, 0, 0],
            "That is the midpoint rule, but this second stage is at 1/3 and not 1/2.": [0, 1, 0],
            "These are Heun's weights, but this second stage is at 1/3 and not 1.": [0.5, 0.5, 0],
            "The second weight is right, but the weights must add up to 1.": [0, 3 / 2, 0],
            "The weights are swapped. The first stage has c = 0, so it adds nothing to b · c.": (
                [3 / 2, -1 / 2, 0]
            ),
            "These are the weights of the estimate, the first row minus the second.": (
                [3 / 4, -3 / 2, 3 / 4]
            ),
        },
        hints=[
            r"Give a list. Order 2 needs $\sum_i \hat b_i = 1$ and $\hat b \cdot c = 1/2$.",
            "The second condition has only one unknown. A weight may be negative.",
        ],
        working=(
            r"$\hat b \cdot c = \hat b_2 / 3 = 1/2$ gives $\hat b_2 = 3/2$, and the sum then gives "
            r"$\hat b_1 = -1/2$. The estimate is $\frac34 h\, (k_1 - 2 k_2 + k_3)$, a second "
            r"difference of the slopes: it measures $y'''$, the first thing that order 2 misses."
        ),
    ),
    Exercise(
        "13-next-step",
        right=0.09,
        atol=5e-4,
        mistakes={
            "The safety factor 0.9 is missing.": 0.1,
            "This uses p = 5. The estimate is of the lower order's error: p = 4.": (
                0.18 * 32 ** (-1 / 6)
            ),
            "This takes a fourth root. A local error goes as h to the power p + 1 = 5.": (
                0.18 * 32 ** (-1 / 4)
            ),
            "The step has grown. An err above 1 must shorten it: the exponent is negative.": 0.36,
            "That is the factor. Multiply it by the old step size.": 0.45,
        },
        hints=[
            "RK45 has the orders 5 and 4. Which of them is $p$?",
            "$p = 4$, so you need the fifth root of 32.",
        ],
        working=(
            r"$p = 4$ and $32^{1/5} = 2$, so $h_{\text{new}} = 0.2 \cdot 0.9 / 2 = 0.09$. With a "
            r"high order, a large error needs only a modest change of step. If the problem stays "
            r"as hard as it was, the next err will be $0.9^5 = 0.59$."
        ),
    ),
    Exercise(
        "13-hardest-moment",
        right=lambda steps: min(_kept(steps), key=lambda step: step.h).t,
        cases=_records,
        mistakes={
            "This counts the last step, which is short only because the run ends there.": (
                lambda steps: steps.t[np.argmin(steps.h)]
            ),
            "That is the size of the step. Return the time at which it began.": (
                lambda steps: _kept(steps).h.min()
            ),
            "That is the step's position in the list. Use it to look up the time.": (
                lambda steps: np.argmin(_kept(steps).h)
            ),
            "The position is found among the accepted steps, but looked up among all attempts.": (
                lambda steps: steps.t[np.argmin(_kept(steps).h)]
            ),
        },
        hints=[
            '`steps[steps.fate == "accepted"]` keeps the accepted rows; `[:-1]` drops the last.',
            "`np.argmin` of their `.h` gives a position. Look it up in the `.t` of the same rows.",
        ],
        working=(
            "Filter the rows first, and take both columns from what is left. Try it on "
            "`flights[-8].steps`: the answer is at one end of the lap, beside the Moon. A run's "
            "first step is a guess, so be wary when the answer is the very start."
        ),
    ),
    Exercise(
        "13-in-pieces",
        right=_in_pieces,
        cases=lambda rng: [
            _dose(5.0, 1.0),
            *(_dose(*rng.uniform([2, 1], [8, 3]).round(2).tolist()) for _ in range(2)),
        ],
        rtol=1e-3,
        uses_library=True,
        mistakes={
            "The dose was missed. One call over the whole span steps over it, even with t_eval.": (
                lambda f, times, y0: _end(f, (times[0], times[-1]), y0)
            ),
            "Every piece starts from y0. Each must start where the one before it ended.": (
                lambda f, times, y0: _end(f, times[-2:], y0)
            ),
            "The last piece is missing: this is the state at the last time but one.": (
                lambda f, times, y0: _in_pieces(f, times[:-1], y0)
            ),
        },
        hints=[
            "Loop over the neighbouring pairs of times, and keep the current state in a variable.",
            "`solve_ivp(f, (start, end), y).y[:, -1]` is the state at `end`.",
        ],
        working=(
            "Each call must land on its end time, so one call lies wholly inside the dose and "
            "cannot miss it. Between the doses the steps are free to be long. No step has to "
            "cross a jump or a kink either, where the method would lose its order."
        ),
    ),
]
