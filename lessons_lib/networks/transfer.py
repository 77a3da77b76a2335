"""Transfer functions, which turn the effective input I into T, and their slopes dT/dI.

Each works on a number or, entry by entry, on an array. `gain` multiplies I before the function is
applied; in the radial basis it multiplies I^2. A slope is given both I and the T already computed
from it, and uses whichever is cheaper.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit


def linear(I: ArrayLike, gain: float = 1.0) -> np.ndarray:
    """T = gain I.

    >>> linear([-1, 2], gain=3)
    array([-3.,  6.])
    """
    return np.multiply(gain, I, dtype=float)


def sigmoid(I: ArrayLike, gain: float = 1.0) -> np.ndarray:
    """T = 1 / (1 + exp(-gain I)), between 0 and 1. It never overflows.

    >>> sigmoid([-1000, 0, 1000])
    array([0. , 0.5, 1. ])
    """
    return expit(_times(gain, I))


def tanh(I: ArrayLike, gain: float = 1.0) -> np.ndarray:
    """T = tanh(gain I), between -1 and 1.

    >>> tanh([-1000, 0, 1000])
    array([-1.,  0.,  1.])
    """
    return np.tanh(_times(gain, I))


def sine(I: ArrayLike, gain: float = 1.0) -> np.ndarray:
    """T = sin(gain I).

    >>> sine([0, 1], gain=np.pi / 2)
    array([0., 1.])
    """
    return np.sin(_times(gain, I))


def step(I: ArrayLike, gain: float = 1.0) -> np.ndarray:
    """T = 1 where gain I > 0, and 0 elsewhere, zero included.

    >>> step([-2, 0, 2])
    array([0., 0., 1.])
    """
    return np.heaviside(_times(gain, I), 0.0)


def signum(I: ArrayLike, gain: float = 1.0) -> np.ndarray:
    """T = +1 where gain I > 0, and -1 elsewhere, zero included.

    >>> signum([-2, 0, 2])
    array([-1., -1.,  1.])
    """
    return 2 * step(I, gain) - 1


def radial_basis(I: ArrayLike, gain: float = 1.0) -> np.ndarray:
    """T = exp(-gain I^2), for a distance I. A bell of width sigma has gain = 1 / (2 sigma^2).

    >>> radial_basis([0, 1], gain=np.log(2))
    array([1. , 0.5])
    """
    return np.exp(-gain * np.square(I, dtype=float))


def linear_slope(I: np.ndarray, T: np.ndarray, gain: float = 1.0) -> np.ndarray:
    """dT/dI = gain."""
    return np.full(np.shape(T), float(gain))


def sigmoid_slope(I: np.ndarray, T: np.ndarray, gain: float = 1.0) -> np.ndarray:
    """dT/dI = gain T (1 - T).

    >>> float(sigmoid_slope(0.0, sigmoid(0.0)))
    0.25
    """
    return _times(gain, T * (1 - T))


def tanh_slope(I: np.ndarray, T: np.ndarray, gain: float = 1.0) -> np.ndarray:
    """dT/dI = gain (1 - T^2)."""
    return _times(gain, 1 - T * T)


def sine_slope(I: np.ndarray, T: np.ndarray, gain: float = 1.0) -> np.ndarray:
    """dT/dI = gain cos(gain I)."""
    return _times(gain, np.cos(_times(gain, I)))


def radial_basis_slope(I: np.ndarray, T: np.ndarray, gain: float = 1.0) -> np.ndarray:
    """dT/dI = -2 gain I T."""
    return -2 * gain * I * T


TRANSFERS: dict[str, Callable[..., np.ndarray]] = {
    "linear": linear,
    "sigmoid": sigmoid,
    "tanh": tanh,
    "sine": sine,
    "step": step,
    "signum": signum,
    "radial basis": radial_basis,
}

# Step and signum are flat wherever they have a slope at all, so no gradient passes through them.
SLOPES: dict[str, Callable[..., np.ndarray]] = {
    "linear": linear_slope,
    "sigmoid": sigmoid_slope,
    "tanh": tanh_slope,
    "sine": sine_slope,
    "radial basis": radial_basis_slope,
}


def _times(gain: float, values: ArrayLike) -> np.ndarray:
    """gain * values, without a pass over the array when the gain is 1, as it is in training."""
    single = getattr(values, "dtype", None) == np.float32  # a large network trains in these
    values = np.asarray(values, dtype=np.float32 if single else float)
    return values[()] if gain == 1 else gain * values
