"""Words for a wrong answer that matches none of its exercise's known mistakes."""

from typing import Any

import numpy as np

UNEXPLAINED = "That is not the expected result."
# Words from Python's and NumPy's errors, and what they usually mean in an exercise.
CAUSES = {
    "truth value of an array": (
        "`if`, `and`, `or`, `max` and `min` take single values. For arrays there are np.where, "
        "&, |, np.maximum and np.minimum."
    ),
    "broadcast": "Two arrays do not fit. Print their shapes, and check each `axis`.",
    "core dimension": "In A @ B, A needs as many columns as B has rows. Is a .T missing?",
    "Python scalars": "float(), int() and `math` take single numbers. Use NumPy's functions.",
    "xor": "A power is written **, not ^.",
    "for ^": "A power is written **, not ^.",
    "is not defined": "Check the spelling, and that the cells above have been run.",
    "is not callable": "Is a * missing before a bracket? An array is indexed with [ ].",
}


def failure(error: Exception) -> str:
    """What a learner's function raised, and its usual cause."""
    raised = f"Your function raised {type(error).__name__}: {error}"
    cause = next((cause for words, cause in CAUSES.items() if words in str(error)), None)
    return f"{raised.rstrip('. ')}. {cause}" if cause else raised


@np.errstate(all="ignore")
def contrast(yours: Any, expected: Any) -> str:
    """The most useful thing to say about how the two differ, short of giving `expected` away.

    >>> contrast([2, 4, 6], [1, 2, 3])
    'Every entry is 2 times the expected one: look for a constant factor.'
    """
    if yours is None:
        return "The result is None. Is a `return` missing?"
    if isinstance(yours, str) and isinstance(expected, int | float):
        return "That is not the expected result: it is text, and a number needs no quotation marks."
    if isinstance(expected, set) and not isinstance(yours, set):
        return f"The result should be a set, and yours is of type {type(yours).__name__}."
    try:
        yours, expected = np.asarray(yours), np.asarray(expected)
    except ValueError:  # rows of unequal length
        return UNEXPLAINED
    if not {yours.dtype.kind, expected.dtype.kind} <= set("biufc"):
        return UNEXPLAINED
    if yours.shape != expected.shape:
        return f"The result should be {_shape(expected)}, and yours is {_shape(yours)}."
    if np.isnan(yours).any() and not np.isnan(expected).any():
        return "The result holds NaN. Look for 0/0, or a root or logarithm of a negative number."
    if np.isinf(yours).any() and not np.isinf(expected).any():
        return "The result holds infinity. Look for an overflow, a division by 0, or log(0)."
    return _pattern(yours, expected) if expected.dtype.kind != "b" else _where(yours, expected)


def _pattern(yours: np.ndarray, expected: np.ndarray) -> str:
    measured = expected.dtype.kind in "fc"  # as opposed to counted, or an index
    if measured and yours.dtype.kind in "iu" and (np.trunc(expected.real) == yours).all():
        return "The fractions are cut off. An array of integers cannot hold them: make it float."
    yours, expected = 1.0 * yours, 1.0 * expected
    if np.any(expected) and _close(yours, -expected):
        return "The size is right and the sign is not."
    if measured and np.allclose(yours, expected, rtol=0.02, atol=0, equal_nan=True):
        return "That is close. Look for a small missing term, or a number that was rounded early."
    if len(np.unique(expected)) < 2:
        return UNEXPLAINED
    if _close(np.sort(yours, axis=None), np.sort(expected, axis=None)):
        return "The numbers are right and their order is not."
    largest = abs(expected).argmax()
    factor, shift = yours.flat[largest] / expected.flat[largest], (yours - expected).flat[0]
    if factor and np.count_nonzero(expected) > 1 and _close(yours, factor * expected):
        return f"Every entry is {factor:.4g} times the expected one: look for a constant factor."
    if _close(yours - shift, expected):
        return f"Every entry is off by the same amount, {shift:.4g}."
    return _where(yours, expected)


def _where(yours: np.ndarray, expected: np.ndarray) -> str:
    """Where they differ, if that is not everywhere."""
    wrong = np.argwhere(~np.isclose(yours, expected, atol=0, equal_nan=True))
    if not 0 < len(wrong) < expected.size:
        return UNEXPLAINED
    right = expected.size - len(wrong)
    return f"Entries right: {right} of {expected.size}. The first wrong one is {wrong[0].tolist()}."


def _close(one: np.ndarray, other: np.ndarray) -> bool:
    return np.allclose(one, other, atol=1e-12 * abs(other[np.isfinite(other)]).max(initial=0))


def _shape(values: np.ndarray) -> str:
    return f"an array of shape {values.shape}" if values.ndim else "a single number"
