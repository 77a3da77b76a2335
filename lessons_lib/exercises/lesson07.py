"""The exercises of lesson 07, on LAMSTAR's modules and links."""

import numpy as np

from lessons_lib.teaching import Exercise


def _pulled(w: np.ndarray, S: np.ndarray, pull: float) -> np.ndarray:
    later = np.arange(len(S))[::-1]
    return (1 - pull) ** len(S) * w + (pull * (1 - pull) ** later) @ S


EXERCISES = [
    Exercise(
        "07-order",
        right=[12, 3, 18],
        mistakes={
            "These are the right neurons, but list them in their order of birth.": [3, 12, 18],
            "These come from the first order, in which 3 arrived first.": [3, 9, 14],
            "9 is only 3 away from 12. Compare it with every neuron, not just the newest.": (
                [12, 3, 9, 14]
            ),
            "18 has been compared with 14, but 14 never became a neuron.": [12, 3],
            "9 is within 4 of 12, the very first neuron. Compare with every neuron.": (
                [12, 3, 9, 18]
            ),
            "9 and 14 are both within 4 of 12. Compare each number with every neuron.": (
                [12, 3, 9, 14, 18]
            ),
        },
        hints=[
            "The first subword always becomes a neuron. Is 3 more than 4 away from it?",
            "After two steps the neurons are 12 and 3. Measure 5, 9, 14 and 18 against both.",
        ],
        working=(
            "12 comes first. 3 is 9 away from it, so it is new. Then 5 is 2 from 3, 9 is 3 from "
            "12, and 14 is 2 from 12. Finally 18 is 6 from 12, so it is new. The same data in "
            "another order gives other neurons."
        ),
    ),
    Exercise(
        "07-links",
        right=[10, 2.5, -2.5],
        mistakes={
            "These are the rewards alone. Each pattern also punishes the other links.": [12, 6, 2],
            "A pattern does not punish the link to its own class.": [7, 1, -3],
            "This takes reward and punishment as 1. Here they are 2 and 0.5.": [2, -4, -8],
            "These are divided by the 10 wins. We want the links as they stand.": [1, 0.25, -0.25],
            "The punishments have been added. Subtract them.": ([14, 9.5, 6.5]),
            "Reward and punishment have changed places.": ([-5, -12.5, -17.5]),
            "A link is punished for every pattern of the other classes, not only once.": (
                [11.5, 5.5, 1.5]
            ),
            "Each link is punished by the patterns of the other classes, not by its own.": (
                [9, 4.5, 1.5]
            ),
        },
        hints=[
            "How often was the link to A rewarded, and how often punished?",
            r"It was rewarded 6 times and punished $3 + 1 = 4$ times: $6 \cdot 2 - 4 \cdot 0.5$.",
        ],
        working=(
            r"With $n_j = 10$, $L_{jc} = 2.5\,n_{jc} - 0.5 \cdot 10$, which gives 10, 2.5 and "
            "$-2.5$. The link to B is positive although B is in the minority. That does no harm: "
            "only the differences between a neuron's links can change a decision."
        ),
    ),
    Exercise(
        "07-packing",
        right=lambda tau: 6 / np.pi * (1 + 1 / tau) ** 3,
        cases=lambda rng: [(1.0,), *((tau,) for tau in rng.uniform(0.02, 0.5, 3))],
        mistakes={
            "Balls of radius tau would overlap. The ones that cannot have radius tau / 2.": (
                lambda tau: (1 + tau) ** 3 / (4 / 3 * np.pi * tau**3)
            ),
            "The balls may stick out of the cube, by tau / 2 on each side.": (
                lambda tau: 6 / (np.pi * tau**3)
            ),
            "This is the bound for the square. Use volumes, not areas.": (
                lambda tau: 4 / np.pi * (1 + 1 / tau) ** 2
            ),
            "A ball of radius r has the volume 4/3 pi r^3. The 4/3 is missing.": (
                lambda tau: 8 / np.pi * (1 + 1 / tau) ** 3
            ),
            "The powers are right, but the 4 belongs to discs. Start from the volume of a ball.": (
                lambda tau: 4 / np.pi * (1 + 1 / tau) ** 3
            ),
            "The balls stick out on both sides, so the larger cube has the side 1 + tau.": (
                lambda tau: 6 / np.pi * (0.5 + 1 / tau) ** 3
            ),
            "This is the lower bound, from covering. We want the upper one, from packing.": (
                lambda tau: 3 / (4 * np.pi * tau**3)
            ),
            "Brackets are missing: divide by the whole volume of a ball.": (
                lambda tau: (1 + tau) ** 3 / 4 / 3 * np.pi * (tau / 2) ** 3
            ),
        },
        hints=[
            "Put a ball round each neuron, as large as you can without any two overlapping.",
            r"A ball of radius $r$ has volume $\tfrac43 \pi r^3$. All fit in a cube of side "
            r"$1 + \tau$.",
        ],
        working=(
            r"$N \cdot \tfrac43 \pi (\tau/2)^3 \le (1 + \tau)^3$, so "
            r"$N \le \frac{6}{\pi} (1 + 1/\tau)^3$. At $\tau = 0.05$ that is about 17,700, against "
            "561 in the square. Each further dimension brings another factor of order $1/\\tau$."
        ),
    ),
    Exercise(
        "07-pull",
        right=_pulled,
        cases=lambda rng: [
            (np.array([0.0, 0.0]), np.array([[4.0, 0.0], [4.0, 8.0]]), 0.25),
            *((rng.normal(size=3), rng.normal(size=(n, 3)), rng.uniform(0.1, 0.9)) for n in (3, 6)),
        ],
        mistakes={
            "Each move must start from where the last one ended, not from the first w.": (
                lambda w, S, pull: w + pull * (S - w).sum(axis=0)
            ),
            "Only the first subword has pulled. Is the return inside the loop?": (
                lambda w, S, pull: _pulled(w, S[:1], pull)
            ),
            "The sign is wrong: this pushes the prototype away from each subword.": (
                lambda w, S, pull: _pulled(w, S, -pull)
            ),
            "This adds a share of s. Add a share of the gap, s - w.": (
                lambda w, S, pull: w + pull * S.sum(axis=0)
            ),
            "This keeps the share pull of w. It should keep 1 - pull, and move by pull.": (
                lambda w, S, pull: _pulled(w, S, 1 - pull)
            ),
            "Only the last subword has pulled. Store each move back in w.": (
                lambda w, S, pull: _pulled(w, S[-1:], pull)
            ),
        },
        hints=["Loop over the rows with `for s in S:`.", "The gap that is left to go is `s - w`."],
        working=(
            r"Each step is $\mathbf{w} \leftarrow (1 - \eta)\mathbf{w} + \eta \mathbf{s}$, so the "
            r"prototype is an average in which a subword $k$ steps old has the weight "
            r"$\eta (1 - \eta)^k$. A small pull finds the middle of the territory. A large one "
            "follows the latest subword."
        ),
    ),
    Exercise(
        "07-dot-product",
        right=lambda dot: 2 * np.sin(np.arccos(dot) / 2),
        cases=lambda rng: [(0.0,), (0.95,), *((dot,) for dot in rng.uniform(-1, 1, 3))],
        mistakes={
            "This is the squared distance: the root is missing.": lambda dot: 2 * (1 - dot),
            "A factor 2 is missing under the root.": lambda dot: np.sqrt(1 - dot),
            "This is the angle between the vectors. The distance is the chord.": np.arccos,
            "1 - dot is half of the squared distance. Expand |s - w|^2.": (lambda dot: 1 - dot),
            "This is the sine of the angle. The distance runs from tip to tip.": (
                lambda dot: np.sqrt(1 - dot**2)
            ),
            "This is the length of s + w. The distance is that of s - w.": (
                lambda dot: np.sqrt(2 + 2 * dot)
            ),
        },
        hints=[
            r"Expand $\lVert \mathbf{s} - \mathbf{w} \rVert^2$, as in lesson 01.",
            r"It is $\lVert \mathbf{s} \rVert^2 - 2\,\mathbf{w} \cdot \mathbf{s} + "
            r"\lVert \mathbf{w} \rVert^2$, and both lengths are 1.",
        ],
        working=(
            r"$\lVert \mathbf{s} - \mathbf{w} \rVert^2 = 2 - 2\,\mathbf{w} \cdot \mathbf{s}$. A "
            r"dot product of 0.95 sounds strict, but it is a tolerance of $\sqrt{0.1} = 0.32$."
        ),
    ),
]
