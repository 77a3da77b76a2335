"""The exercises of lesson 14, on a splitting method for quantum-classical dynamics."""

from collections.abc import Callable, Sequence

import numpy as np

from lessons_lib.teaching import Exercise

Motion = Callable[[np.ndarray, float], np.ndarray]


def _drift(y: np.ndarray, h: float) -> np.ndarray:
    """(x, P) -> (x + h P, P)"""
    return np.array([y[0] + h * y[1], y[1]])


def _kick(y: np.ndarray, h: float) -> np.ndarray:
    """(x, P) -> (x, P - h x)"""
    return np.array([y[0], y[1] - h * y[0]])


def _brake(y: np.ndarray, h: float) -> np.ndarray:
    """(x, P) -> (x, P exp(-h))"""
    return np.array([y[0], y[1] * np.exp(-h)])


def _in_turn(motions: Sequence[Motion], y: np.ndarray, h: float) -> np.ndarray:
    for motion in motions:
        y = motion(y, h)
    return y


def _there_and_back(motions: Sequence[Motion], y: np.ndarray, h: float) -> np.ndarray:
    return _in_turn(motions[::-1], _in_turn(motions, y, h), h)


_W = 1 / (2 - 2 ** (1 / 3))

EXERCISES = [
    Exercise(
        "14-leak",
        right=(65 / 64) ** 100,
        rtol=5e-3,
        mistakes={
            "That is the norm. The probability is its square.": (65 / 64) ** 50,
            "That is the factor of one step. There are 100 of them.": 65 / 64,
            "This adds the gains of the steps. They multiply, like compound interest.": (
                1 + 100 / 64
            ),
            "That is what Euler's method does. Heun's factor has the real part 1 - θ²/2.": (
                1.25**100
            ),
            "That is the percentage. Give the probability itself, which started at 1.": (
                100 * (65 / 64) ** 100
            ),
            "That is the arrow itself. The probability is its squared length, abs(psi) ** 2.": (
                (0.875 - 0.5j) ** 100
            ),
            "That is what it should stay. But the size of Heun's factor is not quite 1.": 1.0,
        },
        hints=[
            r"The squared size of a complex number is (real part)$^2$ + (imaginary part)$^2$.",
            r"$(1 - \theta^2/2)^2 + \theta^2 = 1 + \theta^4/4$ is the factor of one step.",
        ],
        working=(
            r"Each step multiplies the probability by $(1 - \theta^2/2)^2 + \theta^2 = "
            r"1 + \theta^4/4 = 1.0156$, and $1.0156^{100} = 4.71$. After eight turns round the "
            r"circle, the electron is somewhere with a probability of 471%."
        ),
    ),
    Exercise(
        "14-strang",
        right=lambda motions, y, h: _there_and_back(motions, y, h / 2),
        cases=lambda rng: [
            ([_kick, _drift], np.array([1.0, 0.0]), 1.0),
            ([_drift, _kick], rng.normal(size=2), rng.uniform(0.3, 1)),
            ([_kick, _brake, _drift], rng.normal(size=2), rng.uniform(0.3, 1)),
        ],
        mistakes={
            "Every motion runs for 2h in all. Each of its two turns should last h/2.": (
                _there_and_back
            ),
            "The second half has the same order as the first. It must go backwards.": (
                lambda motions, y, h: _in_turn([*motions, *motions], y, h / 2)
            ),
            "This is the lopsided step, with each motion once. Go there and back with h/2.": (
                _in_turn
            ),
            "This is symmetric, but inside out. The first motion should be first and last.": (
                lambda motions, y, h: _there_and_back(motions[::-1], y, h / 2)
            ),
            "The last motion runs for only h/2. It needs two halves, like the others.": (
                lambda motions, y, h: _in_turn([*motions, *motions[-2::-1]], y, h / 2)
            ),
            "Every motion starts from the old y. Each must go on from the one before it.": (
                lambda motions, y, h: motions[0](y, h / 2)
            ),
            "That is only the first half. Go back through the list as well.": (
                lambda motions, y, h: _in_turn(motions, y, h / 2)
            ),
        },
        hints=[
            "Two loops will do. In each, replace `y` by `motion(y, h / 2)`.",
            "`reversed(motions)` goes through the list from its end.",
        ],
        working=(
            "The last motion comes twice in a row, and two exact half motions are one whole one. "
            "With only a kick and a drift this is the Verlet method, which runs most of the "
            "world's molecular dynamics."
        ),
    ),
    Exercise(
        "14-extrapolation",
        right=lambda d: 1 + (2 * d / 3) ** 2,
        cases=lambda rng: [(1.5,), *((d,) for d in rng.uniform(0.05, 1, size=3).tolist())],
        mistakes={
            "The cross term is missing: the correction is not at right angles to the state.": (
                lambda d: 1 + d**2 / 9
            ),
            "This treats the correction as parallel to the state. It is nearly at right angles.": (
                lambda d: (1 + d / 3) ** 2
            ),
            "That is the norm. The probability is its square.": lambda d: np.hypot(1, 2 * d / 3),
            "The cross term has the wrong sign: the correction points slightly outwards.": (
                lambda d: 1 - 2 * d**2 / 9
            ),
            "The cross term is twice too large: state · (halves - whole) is d²/2, not d².": (
                lambda d: 1 + 7 * d**2 / 9
            ),
        },
        hints=[
            "Draw two points on a unit circle, $d$ apart, and extend the chord between them by "
            "$d/3$. You want the squared distance of its new end from the centre.",
            "The middle of the chord is $\\sqrt{1 - d^2/4}$ from the centre. How far is the new "
            "end from that middle? Use Pythagoras.",
        ],
        working=(
            r"The new end is $d/2 + d/3 = 5d/6$ from the middle of the chord. By Pythagoras its "
            r"squared distance from the centre is $1 - d^2/4 + 25 d^2/36 = 1 + 4 d^2/9$. This is "
            r"above 1 in every step, so the gains never cancel."
        ),
    ),
    Exercise(
        "14-triple-jump",
        right=_W,
        atol=2e-3,
        mistakes={
            "Three equal steps only shrink the error. To cancel it, one cube must be negative.": (
                1 / 3
            ),
            "A sign is lost: (1 - 2w)³ must equal minus 2w³.": 1 / (2 + 2 ** (1 / 3)),
            "That is the middle step's share, 1 - 2w. Give w.": 1 - 2 * _W,
            "Python reads 2 ** 1 / 3 as 2 / 3. Put brackets round the 1 / 3.": 1 / (2 - 2 / 3),
            "This takes a square root of 2. The errors go as cubes.": 1 / (2 - 2**0.5),
        },
        hints=[
            "Move one term to the other side, and take the cube root of both sides.",
            "$2^{1/3} w = 2w - 1$.",
        ],
        working=(
            r"$2^{1/3} w = 2w - 1$ gives $w = 1/(2 - 2^{1/3}) = 1.351$, and a middle step of "
            r"$-1.702\,h$: overshoot, go back past the start, and go forward again. This *triple "
            r"jump* still keeps the norm. Build it from three calls of `splitting`, and put it "
            r"through `three_tests` with 100 and 200 steps to see the error fall sixteenfold."
        ),
    ),
]
