"""Parzen's kernel sums, class by class: the pattern and summation layers of a PNN.

The cost is all in comparing each query x with each pattern w. Since

    -|x - w|^2 / 2 = (x.w - |w|^2 / 2) - |x|^2 / 2

one matrix product does it. The last term is the same for every pattern; with or without it, we
call the result the closeness of x to w.
"""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
from scipy.spatial.distance import cdist

BLOCK = 2**16  # closenesses handled at a time: they fit in the processor's cache
NEGLIGIBLE = -60.0  # an exponent this far under the largest adds nothing to the sum
UNDERFLOW = -700.0  # a little further down, exp has no normal float to give
NARROW = 300  # a kernel is narrow if the data's radius is this many widths
WIDE = 1e3  # above this width every exp is so near 1 that only its difference from 1 matters


class PatternLayer:
    """The training patterns, sorted by class. `labels` numbers the classes from 0."""

    def __init__(self, X: np.ndarray, labels: np.ndarray) -> None:
        order = np.argsort(labels, kind="stable")
        self.labels, self.counts = labels[order], np.bincount(labels)
        ends = np.cumsum(self.counts)
        self.classes = [slice(end - n, end) for end, n in zip(ends, self.counts, strict=True)]
        # Inside, lengths are measured in a unit near the data's extent, so that no square
        # overflows. It is a power of two: dividing by it changes no digit.
        self.unit = 2.0 ** int(np.frexp(np.ptp(X, axis=0).max())[1])
        self.patterns = X[order] / self.unit
        self._centre = (self.patterns.min(axis=0) + self.patterns.max(axis=0)) / 2
        self._radius = np.sqrt(_squares(self.patterns - self._centre).max())

    @cached_property
    def _terms(self) -> np.ndarray:
        """A column (w, -|w|^2 / 2, 1) for each pattern w, to multiply (x, 1, -|x|^2 / 2) by."""
        centred = self.patterns - self._centre
        rows = [centred.T, -_squares(centred) / 2, np.ones(len(centred))]
        return np.ascontiguousarray(np.vstack(rows))

    @cached_property
    def _mean_terms(self) -> np.ndarray:
        return np.column_stack([self._terms[:, members].mean(axis=1) for members in self.classes])

    @np.errstate(over="ignore", invalid="ignore")  # an exponent of -inf is a kernel of 0
    def log_densities(self, X: np.ndarray, sigma: float) -> np.ndarray:
        """ln p(x | c) for each row x and class c, apart from one constant in each row."""
        queries, width = X / self.unit, min(max(sigma / self.unit, 1e-150), 1e150)
        centred = queries - self._centre
        factors = np.column_stack([centred, np.ones(len(X)), -_squares(centred) / 2]) / width**2
        # The largest exponent is at least the mean one. So if that is safe in every class, the
        # kernels can be summed as they are, which saves finding and subtracting the largest.
        safe = (factors @ self._mean_terms > UNDERFLOW - NEGLIGIBLE).all(axis=1)
        safe &= width <= WIDE
        logs = np.empty((len(X), len(self.classes)))
        for c, members in enumerate(self.classes):
            terms = self._terms[:, members]
            for rows in _blocks(safe, terms):
                logs[rows, c] = _log_mean_exp(factors[rows] @ terms, floor=UNDERFLOW)
        if not safe.all():
            logs[~safe] = self._from_the_largest(queries[~safe], width)
        return logs

    def _from_the_largest(self, queries: np.ndarray, width: float) -> np.ndarray:
        """The same by log-sum-exp, which holds for any query and width."""
        closest, log_means = np.empty((2, len(queries), len(self.classes)))
        for c, members in enumerate(self.classes):
            for rows, closeness in self.closeness(queries, members, width):
                closest[rows, c] = closeness.max(axis=1)
                closeness -= closest[rows, c, None]
                closeness *= width**-2
                if width > WIDE:
                    log_means[rows, c] = np.log1p(np.expm1(closeness).mean(axis=1))
                else:
                    log_means[rows, c] = _log_mean_exp(closeness, floor=NEGLIGIBLE)
        return (closest - closest.max(axis=1, keepdims=True)) * width**-2 + log_means

    def closeness(
        self, queries: np.ndarray, members: slice, width: float
    ) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Yield (row numbers, their closeness to the patterns `members`), a block at a time.

        `queries` and the kernel's `width` are in units of `self.unit`.
        """
        weights = self._terms[:-1, members]
        centred = np.column_stack([queries - self._centre, np.ones(len(queries))])
        # The product subtracts large numbers. Under a very narrow kernel the round-off would
        # show, so we then take plain distances; except far away, where those lose more.
        offset = np.sqrt(_squares(centred[:, :-1]))
        plain = (self._radius > NARROW * width) & (offset < 4 * self._radius)
        for rows in _blocks(~plain, weights):
            yield rows, centred[rows] @ weights
        for rows in _blocks(plain, weights):
            yield rows, -0.5 * cdist(queries[rows], self.patterns[members], "sqeuclidean")


def _squares(rows: np.ndarray) -> np.ndarray:
    return np.einsum("ij,ij->i", rows, rows)


def _blocks(chosen: np.ndarray, weights: np.ndarray) -> list[np.ndarray]:
    """The chosen rows' numbers, in groups of a good size to multiply by `weights`."""
    rows = np.flatnonzero(chosen)
    size = max(len(weights), BLOCK // weights.shape[1])  # a long product needs many rows
    return [rows[start : start + size] for start in range(0, len(rows), size)]


def _log_mean_exp(exponents: np.ndarray, floor: float) -> np.ndarray:
    """ln(mean(exp)) of each row. Overwrites its argument."""
    n = exponents.shape[1]
    return np.log(_exp_in_place(exponents, floor) @ np.ones(n) / n)  # faster than `mean`


def _exp_in_place(exponents: np.ndarray, floor: float) -> np.ndarray:
    """exp is slow where it underflows, so exponents are first raised to `floor`."""
    return np.exp(exponents.clip(floor, 0.0, out=exponents), out=exponents)


def candidate_widths(layer: PatternLayer, count: int = 32) -> np.ndarray:
    """Widths from a tenth of the usual gap between neighbours to twice the usual distance."""
    sample = layer.patterns[_spread(len(layer.patterns), 32)]
    distances = [row[row > 0] for row in cdist(sample, layer.patterns)]
    if not distances[0].size:  # all patterns are the same, and every width is as good
        return np.ones(1)
    gap, usual = np.median([(row.min(), np.median(row)) for row in distances], axis=0)
    return layer.unit * np.geomspace(gap / 10, 2 * usual, count)


def leave_one_out(layer: PatternLayer, sigmas: np.ndarray, priors: np.ndarray | None) -> np.ndarray:
    """For each sigma, the mean squared error of the posteriors of patterns that are left out.

    This is Brier's score. Up to 1,000 patterns, spread over the classes, take a turn.
    """
    held_out = _spread(len(layer.patterns), 1000)
    widths, starts = sigmas / layer.unit, [members.start for members in layer.classes]
    sums = np.empty((len(sigmas), len(held_out), len(starts)))
    for rows, closeness in layer.closeness(layer.patterns[held_out], slice(None), widths.min()):
        closeness[np.arange(len(rows)), held_out[rows]] = -np.inf
        closeness -= closeness.max(axis=1, keepdims=True)
        # Single precision is ample for choosing a width, and its exp is several times faster.
        exponents = np.maximum(closeness * widths.min() ** -2, -1e38).astype(np.float32)
        kernels = np.empty_like(exponents)
        for k, width in enumerate(widths):
            np.multiply(exponents, np.float32((widths.min() / width) ** 2), out=kernels)
            sums[k, rows] = np.add.reduceat(_exp_in_place(kernels, NEGLIGIBLE), starts, axis=1)
    truth = layer.labels[held_out, None] == np.arange(len(starts))
    importance = None
    if priors is not None:
        sums *= priors / np.maximum(layer.counts - truth, 1)
        importance = (priors / layer.counts)[layer.labels[held_out]]
    errors = np.sum((sums / sums.sum(axis=2, keepdims=True) - truth) ** 2, axis=2)
    return np.average(errors, axis=1, weights=importance)


def _spread(n: int, most: int) -> np.ndarray:
    """All of range(n), or `most` evenly spaced numbers from it."""
    return np.linspace(0, n - 1, min(n, most)).round().astype(int)
