"""Layers of processing elements: signals go forward through them, and errors come back."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import DTypeLike
from scipy.special import logit

from .transfer import SLOPES, TRANSFERS

Signals = list[tuple[np.ndarray, np.ndarray]]

BLOCK = 2048  # rows whose signals stay in the processor's cache between the two passes
WIDEST_SPREAD = 3


class Network:
    """Fully connected layers of weighted sums, with sigmoids in the output layer.

    `sizes` counts the elements of each layer, from inputs to outputs, and `transfer` is that of
    the middle layers. `weights[l]` has a row for each element and `biases[l]` an entry. Both are
    views into the one vector `w`, so a learning rule changes them all with `w += change`.

    >>> net = Network([2, 3, 1], random_state=0)
    >>> net.w.shape, net.output(np.eye(2)).shape
    ((13,), (2, 1))
    """

    def __init__(
        self,
        sizes: Sequence[int],
        transfer: str = "tanh",
        random_state: int | np.random.Generator | None = None,
    ) -> None:
        if transfer not in SLOPES:
            raise ValueError(
                f"transfer must have a slope to pass errors back: one of {list(SLOPES)}; "
                f"got {transfer!r}"
            )
        self.sizes = tuple(sizes)
        self.transfers = [transfer] * (len(sizes) - 2) + ["sigmoid"]
        # A sum of n terms grows like sqrt(n): this keeps I on the steep part of the transfer.
        reach = [np.full((n + 1) * m, n**-0.5) for n, m in pairwise(sizes)]
        self.w = np.concatenate(reach)
        self.w *= np.random.default_rng(random_state).uniform(-1, 1, self.w.size)
        self._make_views()

    def forward(self, X: np.ndarray) -> Signals:
        """The effective inputs I and the outputs T of every layer, a row for each row of X."""
        signals = [(X, X)]
        for weights, bias, transfer in zip(self.weights, self.biases, self.transfers, strict=True):
            I = np.matmul(signals[-1][1], weights.T, order="F")  # by columns: they are the longer
            I += bias
            if I.dtype == np.float32:  # further out, deltas would be subnormal and slow to multiply
                I.clip(-20, 20, out=I)
            signals.append((I, TRANSFERS[transfer](I)))
        return signals

    def output(self, X: np.ndarray) -> np.ndarray:
        """The outputs y of the last layer."""
        return self.forward(X)[-1][1]

    def backward(self, signals: Signals, targets: np.ndarray) -> np.ndarray:
        """The gradient in `w` of the mean specific error, given the signals from `forward`.

        An element's delta is -dE_p/dI: its slope times the blame that reaches it. The blame is
        t - y for an output, and the weighted sum of the next layer's deltas for any other element.
        """
        blame = targets - signals[-1][1]
        minus_mean = np.full(len(targets), -1 / len(targets), self.w.dtype)
        parts: list[np.ndarray] = []
        for l in reversed(range(len(self.weights))):
            delta = SLOPES[self.transfers[l]](*signals[l + 1])
            delta *= blame
            incoming = signals[l][1]
            parts[:0] = (delta.T @ incoming).ravel() * minus_mean[0], minus_mean @ delta
            if l > 0:
                blame = np.dot(self.weights[l].T, delta.T).T
        return np.concatenate(parts)

    def gradient(self, X: np.ndarray, targets: np.ndarray) -> np.ndarray:
        """The gradient in `w` of the mean specific error over the rows of X."""
        return self.backward(self.forward(X), targets)

    def output_and_gradient(
        self, X: np.ndarray, targets: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """`output` and `gradient` from one forward pass, taken a block of rows at a time."""
        y, gradient = np.empty(targets.shape, self.w.dtype, order="F"), np.zeros_like(self.w)
        for start in range(0, len(X), BLOCK):
            rows = slice(start, start + BLOCK)
            signals = self.forward(X[rows])
            y[rows] = signals[-1][1]
            gradient += len(y[rows]) / len(X) * self.backward(signals, targets[rows])
        return y, gradient

    def set_precision(self, dtype: DTypeLike) -> None:
        """Keep the weights as numbers of this type."""
        self.w = self.w.astype(dtype)
        self._make_views()

    def _make_views(self) -> None:
        self.weights, self.biases, start = [], [], 0
        for n, m in pairwise(self.sizes):
            self.weights.append(self.w[start : start + m * n].reshape(m, n))
            self.biases.append(self.w[start + m * n : start + m * n + m])
            start += m * n + m

    def __setstate__(self, state: dict) -> None:
        """Pickling and copying turn views into separate arrays: tie them to `w` again."""
        self.__dict__.update(state)
        self._make_views()


def starting_network(
    sizes: Sequence[int], transfer: str, frequencies: np.ndarray, rng: np.random.Generator
) -> Network:
    """A classifier before training, whose outputs lie near the frequencies of their classes."""
    net = Network(sizes, transfer, rng)
    if len(sizes) > 2:
        # As Nguyen and Widrow proposed: m elements on d inputs share out the space, m^(1/d) to
        # an axis. Left nearly linear, on few inputs they all learn the same feature.
        spread = min(sizes[1] ** (1 / sizes[0]), WIDEST_SPREAD)
        net.weights[0] *= spread
        net.biases[0] *= spread
    # From 0.5, the first epochs would drive the outputs of rare classes flat.
    net.biases[-1][:] = logit(frequencies)
    return net
