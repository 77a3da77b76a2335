"""The exercises of lesson 11, on the growing neural gas."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np
from scipy.spatial.distance import cdist

from lessons_lib.teaching import Exercise


def _utilities(
    X: np.ndarray, W: np.ndarray, saving: Callable = lambda first, second: second**2 - first**2
) -> np.ndarray:
    """Each unit's total saving, from its samples' distances to their winner and runner-up."""
    distances = cdist(X, W)
    return np.bincount(distances.argmin(axis=1), saving(*np.sort(distances)[:, :2].T), len(W))


def _last_sample_only(X: np.ndarray, W: np.ndarray) -> np.ndarray:
    last = {s: i for i, s in enumerate(cdist(X, W).argmin(axis=1))}
    return _utilities(X[list(last.values())], W)


def _graph(rng: np.random.Generator) -> tuple[set[tuple[int, int]], int]:
    """A long path that starts at k and visits the units in no order, and one edge apart."""
    *path, a, b = rng.choice(30, 10, replace=False).tolist()
    return {(min(pair), max(pair)) for pair in [*pairwise(path), (a, b)]}, path[0]


def _piece(edges: set[tuple[int, int]], k: int, rounds: int = 99, both: bool = True) -> set[int]:
    found = {k}
    for _ in range(rounds):
        found |= {j for a, b in edges if a in found or (both and b in found) for j in (a, b)}
    return found


def _one_pass(edges: set[tuple[int, int]], k: int) -> set[int]:
    found = {k}
    for pair in edges:
        if found & set(pair):
            found.update(pair)
    return found


EXERCISES = [
    Exercise(
        "11-hebb",
        right={(0, 1), (2, 3)},
        mistakes={
            "No sample has units 1 and 2 as its two nearest. Check the sample at 3 again.": (
                {(0, 1), (1, 2), (2, 3)}
            ),
            "These are positions. Name each unit by its index, 0 to 3.": {(0, 2), (7, 8)},
            "Write each edge once, with the smaller name first.": {(0, 1), (1, 0), (2, 3), (3, 2)},
            "The samples on the right make an edge too.": {(0, 1)},
        },
        hints=[
            "For each sample, write down its distances to the four units.",
            "The sample at 3 is at distances 3, 1, 4 and 5. Which two are the smallest?",
        ],
        working=(
            "The samples at 0.5 and 3 link units 0 and 1; those at 6 and 9 link 2 and 3. Only a "
            "sample between 3.5 and 5 would link 1 and 2. There is none, so the gap stays open."
        ),
    ),
    Exercise(
        "11-piece",
        right=lambda edges, k: _piece(edges, k),
        cases=lambda rng: [({(0, 1), (1, 2), (2, 3), (4, 5)}, 1), _graph(rng), _graph(rng)],
        mistakes={
            "This stops at the neighbours of k. Go on until nothing new is found.": (
                lambda edges, k: _piece(edges, k, rounds=1)
            ),
            "This follows an edge (a, b) only from a to b. Edges lead both ways.": (
                lambda edges, k: _piece(edges, k, both=False)
            ),
            "Unit k belongs to its own piece.": lambda edges, k: _piece(edges, k) - {k},
            "One pass misses an edge that comes up before its ends are reached. Repeat it.": (
                _one_pass
            ),
        },
        hints=[
            "Start with the set `{k}`. An edge with one end in the set brings in its other end.",
            "Go through all the edges `len(edges)` times. No path is longer than that.",
        ],
        working=(
            "Let the set spread along the edges until it cannot grow. For large graphs, SciPy's "
            "`connected_components` does the same job visiting each edge only once or twice."
        ),
    ),
    Exercise(
        "11-fair-share",
        right=lambda d, r: (2 / 3) ** (1 + r / d),
        cases=lambda rng: [(2, 2), (1, 2), (int(rng.integers(3, 200)), 1), (5, 0)],
        mistakes={
            "This allows for the fewer wins, but not for their shorter distances.": (
                lambda d, r: 2 / 3
            ),
            "This allows for the shorter distances, but not for the fewer wins.": (
                lambda d, r: (2 / 3) ** (r / d)
            ),
            "Three units share two cells, so each gets 2/3 of a cell, not 1/2.": (
                lambda d, r: (1 / 2) ** (1 + r / d)
            ),
            "Three units share two cells, not one: each gets 2/3 of a cell.": (
                lambda d, r: (1 / 3) ** (1 + r / d)
            ),
            "This is the old error divided by the new one. Turn it over.": (
                lambda d, r: (3 / 2) ** (1 + r / d)
            ),
            "The exponent is upside down: the error goes as V to the power (d + r) / d.": (
                lambda d, r: (2 / 3) ** (d / (d + r))
            ),
            "Brackets are missing: the power applies to (2 / 3), not to the 3 alone.": (
                lambda d, r: 2 / 3 ** (1 + r / d)
            ),
        },
        hints=[
            "Three units share what two had. By what factor does the volume V of a cell change?",
            r"Put $\frac23 V$ in place of $V$ in $E \propto p V^{(d+r)/d}$.",
        ],
        working=(
            r"Each cell shrinks to $\frac23$ of its volume, so its error is multiplied by "
            r"$(2/3)^{(d+r)/d}$. For squared error that is 0.30 on a line and 0.44 in the plane, "
            "and it nears 0.67 in many dimensions. One half is a fair guess when $d$ is unknown."
        ),
    ),
    Exercise(
        "11-utility",
        right=lambda X, W: _utilities(X, W),
        cases=lambda rng: [
            (np.array([[1.0], [4.0], [5.0]]), np.array([[0.0], [4.0], [20.0]])),
            *((rng.normal(size=(12, d)), rng.normal(size=(4, d))) for d in (2, 3)),
        ],
        mistakes={
            "These are differences of distances. Square each distance first.": (
                lambda X, W: _utilities(X, W, lambda first, second: second - first)
            ),
            "This is the error after the removal. Subtract the error before it.": (
                lambda X, W: _utilities(X, W, lambda first, second: second**2)
            ),
            "This is the rise in the mean. Utility is the rise in the total.": (
                lambda X, W: _utilities(X, W) / len(X)
            ),
            "The sign is reversed: the runner-up's distance is the larger.": (
                lambda X, W: -_utilities(X, W)
            ),
            "This squares the difference. Square each distance first, and then subtract.": (
                lambda X, W: _utilities(X, W, lambda first, second: (second - first) ** 2)
            ),
            "Only a unit's last sample counts. Use += in a loop, or np.add.at.": (
                _last_sample_only
            ),
            "The fractions are lost in an array of integers. Start from np.zeros(len(W)).": (
                lambda X, W: _utilities(X, W, lambda first, second: np.floor(second**2 - first**2))
            ),
            "A unit that wins nothing needs its 0 too. Give np.bincount a minlength.": (
                lambda X, W: np.trim_zeros(_utilities(X, W), "b")
            ),
        },
        hints=[
            "Start from `U = np.zeros(len(W))`. Each sample adds to its winner's entry only.",
            "`squared = np.sum((W - x) ** 2, axis=1)`; then `s, s2 = np.argsort(squared)[:2]`.",
        ],
        working=(
            "Without its winner, a sample would go to its runner-up. The rise in its squared "
            "distance is what the winner is worth to it. A unit that wins nothing has utility 0."
        ),
    ),
]
