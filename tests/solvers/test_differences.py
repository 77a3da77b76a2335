"""Jacobians by differences of large systems, against the exact ones."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.linalg import expm

from lessons_lib.solvers import solve_ivp
from lessons_lib.solvers.system import System

N = 60
SECOND_DIFFERENCE = np.eye(N, k=1) + np.eye(N, k=-1) - 2 * np.eye(N)


def jacobian_and_calls(system, t, y):
    rate, before = system.f(t, y), system.nfev
    return system.jacobian(t, y, rate), system.nfev - before


@settings(derandomize=True, deadline=None, max_examples=30)
@given(st.integers(0, 2**32 - 1), st.sampled_from([0.01, 0.05, 1.0]), st.sampled_from([0.0, 0.5]))
def test_every_jacobian_is_right_while_terms_come_and_go(seed, density, share_of_zeros):
    rng = np.random.default_rng(seed)
    A, B = rng.normal(size=(2, N, N)) * (rng.random((2, N, N)) < density)
    system = System(lambda t, y: A @ np.sin(y) + y * (B @ y), 0.0, np.ones(N))
    for _ in range(4):
        y = rng.uniform(0.5, 2, N) * (rng.random(N) >= share_of_zeros)
        exact = A * np.cos(y) + np.diag(B @ y) + y[:, None] * B
        assert jacobian_and_calls(system, 0.0, y)[0] == pytest.approx(exact, abs=1e-5)


def test_a_tridiagonal_jacobian_takes_three_calls_and_one_to_confirm():
    y = np.linspace(1, 2, N)
    system = System(lambda t, y: SECOND_DIFFERENCE @ y**2, 0.0, y)
    assert jacobian_and_calls(system, 0.0, y)[1] == N
    J, calls = jacobian_and_calls(system, 0.0, 2 * y)
    assert calls == 4
    np.testing.assert_allclose(J, SECOND_DIFFERENCE * 4 * y, rtol=1e-6)


@pytest.mark.parametrize("column", [2, 3, 4, 30, 34, 55])
@pytest.mark.parametrize("size", [1.0, 0.0])
def test_a_weak_link_that_opens_later_is_found(column, size):
    link = np.zeros((N, N))
    link[0, column] = 0.01
    y = np.where(np.arange(N) < 2, 1.0, size)
    system = System(lambda t, y: (SECOND_DIFFERENCE + t * link) @ y + 1, 0.0, y)
    jacobian_and_calls(system, 0.0, y)
    J, _ = jacobian_and_calls(system, 1.0, y)
    np.testing.assert_allclose(J, SECOND_DIFFERENCE + link, rtol=0, atol=1e-6)


@pytest.mark.parametrize("method", ["BDF", "Rosenbrock"])
@pytest.mark.parametrize("factor", [1000, 1000 + 10j])
def test_the_heat_equation_follows_its_matrix_exponential(method, factor):
    A, y0 = factor * SECOND_DIFFERENCE, np.linspace(1, 2, N)
    run = solve_ivp(lambda t, y: A @ y, (0, 0.5), y0, method)
    assert run.y[:, -1] == pytest.approx(expm(0.5 * A) @ y0, rel=1e-4)
    assert run.nfev < N + 10 * len(run.steps)


def test_components_that_are_zero_are_nudged_in_groups_too():
    order = np.random.default_rng(0).permutation(N)
    A, y = SECOND_DIFFERENCE[np.ix_(order, order)], np.arange(N) % 2.0
    system = System(lambda t, y: A @ y + 1, 0.0, y)
    jacobian_and_calls(system, 0.0, y)
    J, calls = jacobian_and_calls(system, 0.0, y)
    assert calls <= 2 * (5 + 1)  # a column meets four others, so five groups always do
    np.testing.assert_allclose(J, A, rtol=0, atol=1e-6)
