"""The Jacobian df/dy by forward differences, with few calls of f where most of it is zero."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

LARGE = 50  # with fewer equations, looking for zeros costs more than it saves
GOLDEN = (5**0.5 - 1) / 2  # the fractional parts of its multiples never repeat


class Differences:
    """Nudges y, and remembers which components of f have ever answered to which of y.

    Components that no equation has in common can be nudged in one call (Curtis, Powell and Reid,
    1974). `nudge` is the relative size of a difference, and `unit` a size of order one.
    """

    def __init__(self, f: Callable[..., np.ndarray], n: int, nudge: float, unit: float) -> None:
        self.f, self.nudge, self.unit = f, nudge, unit
        self.pattern = np.zeros((n, n), bool)  # [j, i] is whether f_i has answered to y_j
        self.groups: np.ndarray | None = None

    def jacobian(self, t: float, y: np.ndarray, rate: np.ndarray, atol: np.ndarray) -> np.ndarray:
        sizes = np.maximum(abs(y), atol)
        J = self.quotients(t, y, rate, np.arange(len(y)), self.nudge * sizes)
        # A tiny component's tiny nudge can vanish in the rounding of f. Nudge it again, as hard
        # as the largest, and believe that result wherever rounding explains the difference.
        largest = max(sizes.max(), self.unit)
        (tiny,) = (sizes < 1e-4 * largest).nonzero()
        if len(tiny):
            fine, coarse = J[:, tiny], self.quotients(t, y, rate, tiny, self.nudge * largest)
            rounding = 10 * self.nudge * (abs(rate) + abs(J).dot(sizes))[:, None] / sizes[tiny]
            lost = (abs(coarse - fine) <= rounding) | ((fine == 0) & np.isfinite(coarse))
            J[:, tiny] = np.where(lost, coarse, fine)
        return J

    def quotients(
        self, t: float, y: np.ndarray, rate: np.ndarray, columns: np.ndarray, nudges: ArrayLike
    ) -> np.ndarray:
        """These columns of J, from nudges of these sizes."""
        old = y[columns]
        new = old + np.copysign(nudges, old.real)  # never across zero

        def changes(groups: np.ndarray) -> np.ndarray:
            """For each group of columns, the change in f when all of it is nudged."""
            points = np.repeat(y[None], groups.max() + 1, axis=0)
            points[groups, columns] = new
            return np.array([self.f(t, point) for point in points]) - rate

        if self.groups is not None and self.groups.max() + 2 < len(columns):
            groups = self.groups[columns]
            found = np.where(self.pattern[columns], changes(groups)[groups], 0)
            # A term may have been zero so far by chance. So nudge everything at once, each by
            # another share: what we found must foretell the change, or we start afresh.
            point = y.copy()
            point[columns] += (new - old) * (1 + columns * GOLDEN % 1) / 2
            foretold = ((point[columns] - old) / (new - old)).dot(found)
            slack = 100 * self.nudge * (abs(found).sum(axis=0) + self.nudge * abs(rate))
            if (abs(self.f(t, point) - rate - foretold) <= slack).all():
                return found.T / (new - old)

        found = changes(np.arange(len(columns)))
        if len(y) >= LARGE and found[~self.pattern[columns]].any():
            self.pattern[columns] |= found != 0
            self.groups = disjoint_groups(self.pattern)
        return found.T / (new - old)


def disjoint_groups(pattern: np.ndarray) -> np.ndarray | None:
    """For each row, the first group with which it shares no True. None if that saves little.

    >>> disjoint_groups(np.eye(9, dtype=bool) | np.eye(9, k=1, dtype=bool)).tolist()
    [0, 1, 0, 1, 0, 1, 0, 1, 0]
    """
    most = len(pattern) // 2
    taken, groups = np.zeros((pattern.shape[1], most + 1), bool), np.empty(len(pattern), int)
    for j, row in enumerate(pattern):
        groups[j] = taken[row].any(axis=0).argmin()
        if groups[j] == most:
            return None
        taken[row, groups[j]] = True
    return groups
