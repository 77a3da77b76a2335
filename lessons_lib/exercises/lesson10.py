"""The exercises of lesson 10, on growing cell structures."""

from itertools import combinations

import numpy as np
from scipy.spatial.distance import cdist

from lessons_lib.teaching import Exercise


def _town_units(N: int, ratio: float, exponent: float) -> float:
    return N / (1 + ratio**-exponent)


def _edges(mesh: list[set[int]]) -> list[tuple[int, int]]:
    return [(a, b) for triangle in mesh for a in triangle for b in triangle if a < b]


def _with_sides(mesh: list[set[int]], count: int) -> set[tuple[int, int]]:
    edges = _edges(mesh)
    return {edge for edge in edges if edges.count(edge) == count}


def _fan(rng: np.random.Generator) -> list[set[int]]:
    hub, *rim = rng.choice(40, rng.integers(5, 9), replace=False).tolist()
    return [{hub, a, b} for a, b in zip(rim, rim[1:], strict=False)]


EXERCISES = [
    Exercise(
        "10-quantisation",
        right=lambda X, W: cdist(X, W, "sqeuclidean").min(axis=1).mean(),
        cases=lambda rng: [
            (np.array([[0.0, 2.0], [1.0, 0.0], [4.0, 3.0]]), np.array([[0.0, 0.0], [4.0, 0.0]])),
            *((rng.normal(size=(7, d)), rng.normal(size=(3, d))) for d in (2, 3)),
        ],
        mistakes={
            "This is the mean distance. Square each distance before you average.": (
                lambda X, W: cdist(X, W).min(axis=1).mean()
            ),
            "This is the total. Divide by the number of samples.": (
                lambda X, W: cdist(X, W, "sqeuclidean").min(axis=1).sum()
            ),
            "This finds each unit's nearest sample. We need each sample's nearest unit.": (
                lambda X, W: cdist(X, W, "sqeuclidean").min(axis=0).mean()
            ),
            "This also averages over the coordinates. Add the squares within each row first.": (
                lambda X, W: cdist(X, W, "sqeuclidean").min(axis=1).mean() / X.shape[1]
            ),
            "Divide by the number of samples, not of units.": (
                lambda X, W: cdist(X, W, "sqeuclidean").min(axis=1).sum() / len(W)
            ),
            "This averages over all the units. Only the winner counts.": (
                lambda X, W: cdist(X, W, "sqeuclidean").mean()
            ),
            "winner gives an index. The winner's position is W[winner(x, W)].": (
                lambda X, W: np.sum((X - cdist(X, W).argmin(axis=1)[:, None]) ** 2) / len(X)
            ),
        },
        hints=[
            "For one sample `x`, the winner's position is `W[winner(x, W)]`.",
            "Make a list with the squared distance for each `x in X`, and take its mean.",
        ],
        working="Find each sample's winner, square the distance to it, and average over samples.",
    ),
    Exercise(
        "10-half-life",
        right=float(np.log(0.5) / np.log(0.999)),
        rtol=0.005,
        mistakes={
            "That is the memory, 1 / alpha. By then only 37% is left.": 1000,
            "That takes off 0.001 of the original each time. Decay takes 0.001 of the rest.": 500,
            "Mind the signs: the logarithms of 0.5 and of 0.999 are both negative.": -693,
            "This mixes two kinds of logarithm. In ln 2 / alpha it is the natural one.": 301,
        },
        hints=[
            r"After $t$ samples without a win, the error has been multiplied by $(1 - \alpha)^t$.",
            r"Take logarithms in $0.999^t = 1/2$.",
        ],
        working=r"$t = \ln 0.5 / \ln 0.999 \approx 693$, or very nearly $\ln 2 / \alpha$.",
    ),
    Exercise(
        "10-border",
        right=lambda mesh: _with_sides(mesh, 1),
        cases=lambda rng: [
            ([{0, 1, 2}, {1, 2, 3}],),
            ([{1, 2, 8}, {2, 8, 9}],),
            (_fan(rng),),
            (_fan(rng),),
        ],
        mistakes={
            "These are all the edges. Keep those that lie in only one triangle.": (
                lambda mesh: set(_edges(mesh))
            ),
            "Some pairs have the larger unit first. A set has no order, so sort each triangle.": (
                lambda mesh: {
                    (a, b)
                    for triangle in mesh
                    for a, b in combinations(triangle, 2)
                    if sum({a, b} <= other for other in mesh) == 1
                }
            ),
            "These are the inner edges, with a triangle on both sides.": (
                lambda mesh: _with_sides(mesh, 2)
            ),
            "No edge was found. A pair is never `in` a triangle: test set(pair) <= triangle.": (
                lambda mesh: set()
            ),
        },
        hints=[
            "`edges(mesh)` gives every edge. How many triangles hold a border edge?",
            "`sum({a, b} <= triangle for triangle in mesh)` counts the triangles on the edge a-b.",
        ],
        working="An inner edge has a triangle on each side, and a border edge on one side only.",
    ),
    Exercise(
        "10-town-units",
        right=lambda N, ratio, r, d: _town_units(N, ratio, d / (d + r)),
        cases=lambda rng: [
            (60, 8.0, 2, 1),
            (100, 9.0, 2, 2),
            *((int(rng.integers(20, 200)), float(rng.uniform(2, 30)), r, 3) for r in (0, 1, 2)),
        ],
        mistakes={
            "This shares the units like the samples, which only the counter does.": (
                lambda N, ratio, r, d: _town_units(N, ratio, 1)
            ),
            "The exponent is d / (d + r). This has r on top.": (
                lambda N, ratio, r, d: N / (1 + ratio ** -(r / (d + r)))
            ),
            "This is the town's units for each unit in the country. Now share out the N.": (
                lambda N, ratio, r, d: ratio ** (d / (d + r))
            ),
            "The power applies to the ratio of the densities, not to the town's share.": (
                lambda N, ratio, r, d: N * (ratio / (ratio + 1)) ** (d / (d + r))
            ),
            "The exponent is upside down: it is d / (d + r), which is at most 1.": (
                lambda N, ratio, r, d: _town_units(N, ratio, (d + r) / d)
            ),
            "This is the law for the plane. Use the d that is given.": (
                lambda N, ratio, r, d: _town_units(N, ratio, 2 / (2 + r))
            ),
            "This is the number of units in the country.": (
                lambda N, ratio, r, d: N - _town_units(N, ratio, d / (d + r))
            ),
            "That is more than N. If town is to country as a is to 1, it has a / (a + 1) of all.": (
                lambda N, ratio, r, d: N * ratio ** (d / (d + r))
            ),
            "Brackets are missing: d / d + r is 1 + r. Write d / (d + r).": (
                lambda N, ratio, r, d: _town_units(N, ratio, 1 + r)
            ),
        },
        hints=[
            "First find how many units the town has for each unit in the country.",
            "If that number is $a$, the town has $a$ out of every $a + 1$ units.",
        ],
        working=(
            r"The areas are equal, so the numbers of units are as $a = \text{ratio}^{d/(d+r)}$ to "
            "1, and the town has $N a / (a + 1)$. In 64 dimensions the exponent for squared error "
            "is 0.97: there, error and counter ask for nearly the same network."
        ),
    ),
]
