"""Make a table ready for training: hold out validation rows, and measure the columns."""

import numpy as np

FEWEST_VALIDATION_ROWS = 10


def hold_out(labels: np.ndarray, fraction: float, rng: np.random.Generator) -> np.ndarray:
    """A mask of validation rows: that fraction of each class, rounded down."""
    held = np.zeros(len(labels), dtype=bool)
    for label in range(labels.max() + 1):
        rows = rng.permutation(np.flatnonzero(labels == label))
        held[rows[: int(fraction * len(rows))]] = True
    return held & (held.sum() >= FEWEST_VALIDATION_ROWS)


def mean_and_scale(X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each column's mean and standard deviation, or 1 for a column that does not vary."""
    span = np.ptp(X, axis=0)
    varies = span > 0
    # Measured in spans, the squares can neither overflow nor underflow.
    relative = (X - X[0]) / np.where(varies, span, 1)
    return X[0] + span * relative.mean(axis=0), np.where(varies, span * relative.std(axis=0), 1)
