"""The exercises of lesson 19, on the law of equal errors."""

import numpy as np

from lessons_lib.teaching import Exercise


def _slices(rng: np.random.Generator, k: int) -> tuple:
    rho, growth = rng.uniform(0.5, 5, (2, 4))
    return rho, growth, 0.25, k, int(rng.integers(5, 20))


EXERCISES = [
    Exercise(
        "19-best-cut",
        right=0.5**0.5,
        rtol=0.005,
        mistakes={
            "That makes the lengths equal. It is the areas under rho that must be equal.": 0.5,
            "The right end is the harder one, so its piece must be the shorter.": 1 - 0.5**0.5,
            "That is the triangle's centre of mass, which does not halve its area.": 2 / 3,
            "That halves the area under rho squared. Integrate first; the power comes after.": (
                0.5 ** (1 / 3)
            ),
            "That halves the area under the root of rho. The root is in rho already.": (
                0.5 ** (2 / 3)
            ),
            "The area up to x is x squared. Solve x ** 2 = 1/2 by a root, not by squaring.": 0.25,
        },
        hints=[
            "The two pieces need equal shares. What is the whole area $M$?",
            r"$M = 1$, and the share of $[0, c]$ is $\int_0^c 2x\,dx = c^2$.",
        ],
        working=(
            r"The left share is $c^2$ and must be half of $M = 1$, so $c = 1/\sqrt2 = 0.707$. "
            "You did not need to know $k$."
        ),
    ),
    Exercise(
        "19-power",
        right=lambda d, r: (d + r) / d,
        cases=lambda rng: [(1, 2), (2, 2), *((int(d), 1) for d in rng.integers(3, 30, 2)), (3, 0)],
        mistakes={
            "That is the power of the cell's width. We want the power of its volume.": (
                lambda d, r: d + r
            ),
            "That is the error of one win. A larger cell also wins more often.": lambda d, r: r / d,
            "That is 1/k, the power of the data's density that the units follow.": (
                lambda d, r: d / (d + r)
            ),
            "The distance is the cell's width, which is not its volume unless d = 1.": (
                lambda d, r: 1 + r
            ),
        },
        hints=[
            "The error is (how often the cell wins) times (what one win adds).",
            r"It wins a fraction $pV$ of the inputs, and each adds about $(V^{1/d})^r$.",
        ],
        working=(
            r"$pV \cdot V^{r/d}$ gives $k = 1 + r/d$. So units should crowd as $p^{1/k} = "
            r"p^{d/(d+r)}$, which is the density law of lesson 10. In many dimensions $k$ is "
            "close to 1, and extra units buy very little: the total falls only as $N^{-r/d}$."
        ),
    ),
    Exercise(
        "19-gain",
        right=lambda rho, k: np.mean((rho / rho.mean()) ** k),
        cases=lambda rng: [
            (np.array([3.0, 1.0]), 2),
            *((rng.uniform(0.1, 4, 6), k) for k in (2, 3, 5)),
        ],
        mistakes={
            "This is upside down: equal lengths have the larger error.": (
                lambda rho, k: rho.mean() ** k / np.mean(rho**k)
            ),
            "This is the gain in the largest error. We asked for the total.": (
                lambda rho, k: (rho.max() / rho.mean()) ** k
            ),
            "Use means, not sums: the gain cannot depend on the number of slices.": (
                lambda rho, k: np.sum(rho**k) / np.sum(rho) ** k
            ),
        },
        hints=[
            r"On a stretch of length $L$, equal pieces have the errors $(\rho L/N)^k$. Add them.",
            r"The floor is $N (M/N)^k$, and $M$ is $L$ times the mean of $\rho$.",
        ],
        working=(
            r"Equal lengths give $N (L/N)^k$ times the mean of $\rho^k$, and the floor is "
            r"$N (L/N)^k$ times the $k$-th power of the mean of $\rho$. For $\rho = (3, 1)$ the "
            "ratio is $5/4$, the 10 against 8 of our first table. If the difficulty is the same "
            "everywhere the gain is 1, however hard the problem: adapting exploits only contrast."
        ),
    ),
    Exercise(
        "19-blow-up",
        right=0.5,
        mistakes={
            "That makes the local errors equal. Weight them by their growth first.": 1.5,
            "The weighted error goes with h squared, so a square root is missing.": 1.0,
            "Equal steps were best for y' = y. Here growth and difficulty do not cancel.": 0.0,
            "Mind the sign: the steps are proportional to y to the power minus s.": -0.5,
            "The growth is upside down: an early error, made at small y, grows most.": 2.5,
        },
        hints=[
            "Euler's local error is $h^2 y''/2$. Differentiate $y' = y^2$ to get $y''$ from $y$.",
            r"$y'' = 2y^3$, so $G\,\delta$ is proportional to $h^2 y^3 / y^2$. Make it constant.",
        ],
        working=(
            r"$\delta = h^2 y^3$ and $G \propto y^{-2}$, so $G\,\delta \propto h^2 y$, which is "
            "constant for $s = 1/2$. An absolute tolerance would give $s = 3/2$ and a relative one "
            "$s = 1$. Both spend too much on the dramatic end and too little on the quiet start."
        ),
    ),
    Exercise(
        "19-least-final-error",
        right=lambda rho, G, dx, k, N: N * (dx * G ** (1 / k) @ rho / N) ** k,
        cases=lambda rng: [
            (np.array([3.0, 1.0]), np.array([1.0, 9.0]), 1.0, 2, 2),
            *(_slices(rng, k) for k in (2, 3, 5)),
        ],
        mistakes={
            "This is the floor of the plain sum of local errors. The growth is missing.": (
                lambda rho, G, dx, k, N: N * (dx * rho.sum() / N) ** k
            ),
            "G multiplies the error, so only its k-th root multiplies the difficulty.": (
                lambda rho, G, dx, k, N: N * (dx * G @ rho / N) ** k
            ),
            "This is the part of one piece. There are N of them.": (
                lambda rho, G, dx, k, N: (dx * G ** (1 / k) @ rho / N) ** k
            ),
            "The area is a sum of difficulty times length: dx is missing.": (
                lambda rho, G, dx, k, N: N * (G ** (1 / k) @ rho / N) ** k
            ),
            "Brackets are missing: G ** 1 / k is G / k. Write G ** (1 / k).": (
                lambda rho, G, dx, k, N: N * (dx * G / k @ rho / N) ** k
            ),
        },
        hints=[
            r"Use the law's total, with $\tilde\rho$ in the place of $\rho$.",
            r"$\tilde M$ is the sum of $G^{1/k} \rho\, dx$ over the slices.",
        ],
        working=(
            r"The least total is $\tilde M^k / N^{k-1}$, with $\tilde M = \int G^{1/k} \rho\,dx$. "
            r"For Euler on $y' = y$ it is $T^2 e^T / (2N) = 7.26$, close to what equal steps gave."
        ),
    ),
]
