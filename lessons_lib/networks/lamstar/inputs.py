"""From a user's table and settings to checked arrays and empty modules."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..parameters import check_number, check_whole
from ..preparation import validated
from .correlation import CorrelationLayer
from .modules import Module

LARGEST = 1e150  # beyond this, squared distances overflow


def read_rows(estimator: Any, X: ArrayLike, *y: ArrayLike, reset: bool = False) -> Any:
    """X as floats with NaN for what is missing, and y with it if given."""
    checked = validated(estimator, X, *y, reset=reset, ensure_all_finite="allow-nan")
    if (np.abs(checked[0] if y else checked) > LARGEST).any():
        raise ValueError(f"X has values beyond {LARGEST:g}; rescale them, or use NaN for missing.")
    return checked


def as_lists(name: str, groups: Any) -> list[list]:
    """A list of lists, or an error that shows what one looks like."""
    if np.iterable(groups) and not isinstance(groups, str):
        groups = list(groups)
        if all(np.iterable(group) and not isinstance(group, str) for group in groups):
            return [list(group) for group in groups]
    raise ValueError(f"{name} must be a list of lists, such as [[0, 1], [2, 3]], not {groups!r}.")


def subword_columns(subwords: Any, n_columns: int, names: ArrayLike = ()) -> list[list[int]]:
    """Each subword as column numbers; None gives every column a subword of its own."""
    if subwords is None:
        return [[column] for column in range(n_columns)]
    numbers = {name: number for number, name in enumerate(np.asarray(names))}
    groups = as_lists("subwords", subwords)
    if not groups or not all(groups):
        raise ValueError("subwords must hold at least one subword, each of at least one column.")
    for m, group in enumerate(groups):
        for i, column in enumerate(group):
            if isinstance(column, str) and column not in numbers:
                raise ValueError(
                    f"subwords[{m}] asks for {column!r}, but X has no such column. To keep names "
                    'through a pipeline, call its set_output(transform="pandas").'
                )
            group[i] = numbers[column] if isinstance(column, str) else column
            name = f"X has {n_columns} columns, so each column in subwords[{m}]"
            check_whole(name, group[i], 0, n_columns - 1)
    return groups


def make_modules(estimator: Any, pull: float = 0.0) -> list[Module]:
    """An empty module for each of an estimator's subwords, with its tolerance."""
    names = getattr(estimator, "feature_names_in_", ())
    groups = subword_columns(estimator.subwords, estimator.n_features_in_, names)
    tolerances = estimator.tolerance
    if isinstance(tolerances, str) or not np.iterable(tolerances):
        tolerances = [tolerances] * len(groups)
    if len(tolerances) != len(groups):
        raise ValueError(f"tolerance has {len(tolerances)} values for {len(groups)} subwords.")
    for tolerance in tolerances:
        check_number("tolerance", tolerance, 0, LARGEST, also=["auto"])
    check_number("pull", pull, 0, 1)
    return [Module(*settings, pull) for settings in zip(groups, tolerances, strict=True)]


def make_layers(correlations: Any, n_modules: int) -> list[CorrelationLayer]:
    """An empty correlation layer for each pair of modules or earlier layers."""
    layers: list[CorrelationLayer] = []
    for pair in as_lists("correlations", [] if correlations is None else correlations):
        if len(pair) != 2:
            raise ValueError(f"correlations must hold pairs of module numbers, not {pair!r}.")
        for m in pair:
            check_whole("A module in correlations", m, 0, n_modules + len(layers) - 1)
        layers.append(CorrelationLayer(*pair))
    return layers


def unit_length(X: ArrayLike, subwords: Any) -> tuple[np.ndarray, list[list[int]]]:
    """Graupe's scaling: the subwords side by side, each of length 1, and their new columns.

    A subword of zeros has no direction and becomes missing. One with holes gets the length that
    its known entries would have in a whole subword of like entries.

    >>> unit_length([[3, 4, 0]], [[0, 1], [2]])
    (array([[0.6, 0.8, nan]]), [[0, 1], [2]])
    """
    names = getattr(X, "columns", ())
    X, parts, columns, start = np.asarray(X, dtype=float), [], [], 0
    for group in subword_columns(subwords, X.shape[1], names):
        S = X[:, group]
        with np.errstate(invalid="ignore"):
            parts.append(S / np.sqrt(len(group) * np.nansum(S**2, 1) / np.sum(S == S, 1))[:, None])
        columns.append(list(range(start, start := start + len(group))))
    return np.hstack(parts), columns
