"""The equations M y' = f(t, y) as a method sees them, and the tolerance they are solved to."""

import math
from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
from scipy.linalg.blas import dnrm2, dznrm2
from scipy.linalg.lapack import dgetrf, dgetrs, zgetrf, zgetrs
from scipy.sparse import issparse

from .arguments import check_args, numbers, state
from .differences import Differences

EPS = math.ulp(1.0)
Rate = Callable[..., Any]


class Breakdown(ValueError):
    """A cause that ends a run. Before the first step it reaches the caller as a ValueError."""


def dense(matrix: Any) -> Any:
    return matrix.toarray() if issparse(matrix) else matrix


def as_array(name: str, value: Any) -> np.ndarray:
    """What a user's function returned, as an array of numbers."""
    try:
        array = np.asarray(value)
        if array.dtype.kind in "biufc":
            return array
        return np.reshape([float(x) for x in array.flat], array.shape)  # fractions, say
    except (TypeError, ValueError):
        hint = "is a `return` missing?" if value is None else "that is no array of numbers"
        raise Breakdown(f"{name} returned {value!r:.200}: {hint}") from None


class System:
    """A user's f, Jacobian and mass matrix, checked and counted."""

    def __init__(
        self,
        f: Rate,
        t0: float,
        y0: Any,
        rtol: float = 1e-6,
        atol: Any = None,
        jac: Any = None,
        mass: Any = None,
        args: tuple = (),
    ) -> None:
        if not callable(f):
            raise ValueError(f"f must be a function f(t, y), not {f!r:.200}")
        check_args(args)
        self.function = (lambda t, y: f(t, y, *args)) if args else f
        self.jac, self.args = jac, args
        self.nfev, self.njev, self.nlu = 1, 0, 0

        y = state(y0)
        n = len(y)
        rate = as_array("f", self.function(t0, y.copy()))
        self.y0 = y.astype(complex) if np.iscomplexobj(rate) else y
        self.shape, self.dtype = y.shape, self.y0.dtype
        self.rate0 = self.conform("f", rate, self.shape)
        if not np.isfinite(self.rate0).all():
            raise ValueError(f"f returns NaN or infinity at the start: f(t0, y0) = {self.rate0}")

        # The relative size of a difference: the root of the precision in which f answers.
        self.nudge = (2.0**-23 if rate.dtype in (np.float32, np.complex64) else EPS) ** 0.5
        self.unit = min(1.0, float(abs(y).max())) or 1.0  # what counts as a size of order one
        atol = 1e-14 * self.unit if atol is None else atol
        one_or_each = [(), (1,), (n,)]
        self.rtol = np.zeros(n) + numbers(
            "rtol", rtol, "from 1e-14 to below 1", lambda r: (r >= 1e-14) & (r < 1), one_or_each
        )
        self.atol = np.full(n, 1e-300) + numbers(  # never quite zero: we divide by it
            "atol",
            atol,
            f"one number or {n}, finite and not negative",
            lambda a: np.isfinite(a) & (a >= 0),
            one_or_each,
        )

        self.mass: np.ndarray | None = None
        # Projects f on the equations that have no y'. `dae.consistent_start` finds it.
        self.algebraic: np.ndarray | None = None
        if mass is not None:
            must_be = f"a finite real {n} x {n} matrix or its diagonal"
            mass = numbers("mass", dense(mass), must_be, shapes=[(n,), (n, n)])
            self.mass = np.diag(mass) if mass.ndim == 1 else mass

    def f(self, t: float, y: np.ndarray) -> np.ndarray:
        """The user's f. Both arrays are copies, so it may overwrite y or reuse its result."""
        return self.f_without_copies(t, y.copy()).copy()

    def f_without_copies(self, t: float, y: np.ndarray) -> np.ndarray:
        """For a caller that has no more use for y, and is done with the result by the next call."""
        self.nfev += 1
        rate = self.function(t, y)
        try:
            array = np.asarray(rate)
            if array.shape == self.shape and array.dtype is self.dtype:
                return array
        except ValueError:
            pass  # a ragged list: conform names the fault
        return self.conform("f", rate, self.shape)

    def conform(self, name: str, value: Any, shape: tuple[int, ...]) -> np.ndarray:
        """What a user's function returned, in the state's type, if nothing is lost that way."""
        value = as_array(name, value)
        if value.shape != shape and not value.size == math.prod(shape) == 1:
            raise Breakdown(f"{name} returned shape {value.shape}, but y0 calls for {shape}")
        if value.dtype.kind == "c" and self.dtype.kind != "c":
            raise Breakdown(f"{name} returned complex numbers for a real state: make y0 complex")
        return value.astype(self.dtype).reshape(shape)

    def allowed(self, y: np.ndarray, y_new: np.ndarray) -> np.ndarray:
        """The error that each component may make in a step from y to y_new."""
        return self.atol + self.rtol * np.maximum(abs(y), abs(y_new))

    def times_mass(self, v: np.ndarray) -> np.ndarray:
        return v if self.mass is None else self.mass.dot(v)

    def jacobian(self, t: float, y: np.ndarray, rate: np.ndarray) -> np.ndarray:
        """J = df/dy at a point where f = rate."""
        self.njev += 1
        if self.jac is None:
            return self.differences.jacobian(t, y, rate, self.atol)
        J = self.jac(t, y.copy(), *self.args) if callable(self.jac) else self.jac
        return self.conform("jac", dense(J), self.shape * 2)

    @cached_property
    def differences(self) -> Differences:
        return Differences(self.f, len(self.y0), self.nudge, self.unit)

    def time_derivative(self, t: float, y: np.ndarray, rate: np.ndarray, h: float) -> np.ndarray:
        """df/dt, by a difference that stays inside the step h."""
        later = t + math.copysign(self.nudge * max(abs(t), abs(h)) ** 0.5 * abs(h) ** 0.5, h)
        return (self.f(later, y) - rate) / (later - t)

    def factor(self, J: np.ndarray, c: float) -> Callable[[np.ndarray], np.ndarray]:
        """Factor M - c J once, and return the function that solves (M - c J) x = b."""
        self.nlu += 1
        matrix = np.multiply(J, -c, order="F")
        if self.mass is None:
            matrix.flat[:: len(J) + 1] += 1
        else:
            matrix += self.mass
        getrf, getrs = (dgetrf, dgetrs) if self.dtype.kind == "f" else (zgetrf, zgetrs)
        lu, pivots, _ = getrf(matrix, overwrite_a=True)  # if singular, x is not finite: rejected
        return lambda b: getrs(lu, pivots, b)[0]


def rms(v: np.ndarray) -> float:
    """The root mean square, which is the norm of every error here."""
    return (dnrm2 if v.dtype.kind == "f" else dznrm2)(v) / math.sqrt(len(v))
