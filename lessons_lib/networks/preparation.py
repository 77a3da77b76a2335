"""Make a table ready for training: check it, hold out validation rows, and measure the columns."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.utils.validation import validate_data

FEWEST_VALIDATION_ROWS = 10


def validated(estimator: Any, X: ArrayLike, *y: Any, **options: Any) -> Any:
    """scikit-learn's `validate_data` to floats, but naming a column of text or missing labels."""
    try:
        return validate_data(estimator, X, *y, dtype=np.float64, **options)
    except (ValueError, TypeError) as error:
        for name, column in X.items() if isinstance(X, pd.DataFrame) else ():
            if len(words := column[pd.to_numeric(column, errors="coerce").isna()].dropna()):
                raise ValueError(
                    f"Column {name!r} of X holds {words.iloc[0]!r}, which is no number. Drop the "
                    "column, or encode it with OrdinalEncoder or OneHotEncoder."
                ) from error
        if y and y[0] is not None and (gaps := np.sum(pd.isna(np.asarray(y[0], dtype=object)))):
            raise ValueError(f"y has no label in {gaps:,} rows (NaN). Leave those out.") from error
        raise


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
