import tracemalloc

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from scipy.special import logsumexp, softmax
from sklearn.datasets import load_digits, load_wine
from sklearn.model_selection import LeaveOneOut, cross_val_predict, cross_val_score
from sklearn.neighbors import KernelDensity, KNeighborsClassifier
from sklearn.preprocessing import scale
from sklearn.utils.estimator_checks import parametrize_with_checks

from lessons_lib.networks import PNN


def blobs(seed=0, n=60, d=3):
    rng = np.random.default_rng(seed)
    y = rng.permutation(np.arange(n) % 5 % 3)
    return rng.normal(size=(n, d)) + y[:, None], y, 2 * rng.normal(size=(40, d))


def by_the_formula(X, y, queries, sigma, priors=None):
    exponents = -cdist(queries, X, "sqeuclidean") / (2 * sigma**2)
    classes, counts = np.unique(y, return_counts=True)
    sums = np.column_stack([logsumexp(exponents[:, y == c], axis=1) for c in classes])
    return softmax(sums + (0 if priors is None else np.log(priors / counts)), axis=1)


@parametrize_with_checks([PNN(), PNN(sigma=0.5, priors="equal")])
def test_it_is_a_scikit_learn_estimator(estimator, check):
    check(estimator)


@settings(derandomize=True, deadline=None, max_examples=80)
@given(st.integers(0, 10**6), st.integers(1, 20), st.floats(-4, 5), st.sampled_from([0, 1e3, 1e9]))
def test_posteriors_follow_the_formula(seed, d, log_sigma, shift):
    X, y, queries = blobs(seed, d=d)
    X, queries, sigma = X + shift, queries + shift, 10**log_sigma
    priors = np.random.default_rng(seed).dirichlet([3, 3, 3])
    for p in (None, priors):
        found = PNN(sigma, priors=p).fit(X, y).predict_proba(queries)
        assert np.abs(found - by_the_formula(X, y, queries, sigma, p)).max() < 1e-9


@pytest.mark.parametrize("gap", [1e2, 5e2, 1e4, 1e8])
def test_fine_detail_survives_beside_a_distant_cluster(gap):
    X, y, queries = blobs()
    X[::2] += gap
    found = PNN(1.0).fit(X, y).predict_proba(queries)
    assert np.abs(found - by_the_formula(X, y, queries, 1.0)).max() < 1e-9


def test_log_posteriors_match_an_exact_kernel_density():
    X, y, queries = blobs()
    exact = [KernelDensity(bandwidth=0.2, leaf_size=100).fit(X[y == c]) for c in range(3)]
    logs = np.column_stack([density.score_samples(queries) for density in exact])
    found = PNN(0.2, priors="equal").fit(X, y).predict_log_proba(queries)
    assert found == pytest.approx(logs - logsumexp(logs, axis=1, keepdims=True), abs=1e-8)


@pytest.mark.parametrize("sigma", [1e-4, 1e-30, 1e-300])
def test_a_tiny_sigma_is_the_nearest_neighbour(sigma):
    X, y, queries = blobs()
    pnn = PNN(sigma, priors=[0.98, 0.01, 0.01]).fit(X, y)
    assert np.array_equal(pnn.predict(queries), KNeighborsClassifier(1).fit(X, y).predict(queries))
    assert np.array_equal(pnn.predict_proba(queries).max(axis=1), np.ones(len(queries)))


@pytest.mark.parametrize("sigma", [1e4, 1e30, 1e300])
def test_a_huge_sigma_is_the_prior_or_with_equal_priors_a_hyperplane(sigma):
    X, y, queries = blobs()
    found = PNN(sigma, priors=[0.2, 0.5, 0.3]).fit(X, y).predict_proba(queries)
    assert found == pytest.approx(np.tile([0.2, 0.5, 0.3], (40, 1)), abs=1e-6)
    mean_squares = [cdist(queries, X[y == c], "sqeuclidean").mean(axis=1) for c in range(3)]
    decided = PNN(sigma, priors="equal").fit(X, y).predict(queries)
    assert np.array_equal(decided, np.argmin(mean_squares, axis=0))


@pytest.mark.parametrize("far", [1e3, 1e20, 1e200])
@pytest.mark.parametrize("sigma", [1e-6, 1.0])
def test_a_far_query_goes_to_the_class_on_its_side(far, sigma):
    pnn = PNN(sigma).fit([[0], [1], [2]], ["left", "middle", "right"])
    assert np.abs(pnn.predict_proba([[-far], [far]]) - [[1, 0, 0], [0, 0, 1]]).max() < 1e-300


@pytest.mark.parametrize("labels", [np.array([1, 2, 3]), np.array(["a", "b", "c"])])
def test_labels_duplicates_a_constant_column_and_a_class_of_one(labels):
    X = np.array([[0, 7], [0, 7], [1, 7], [5, 7], [5, 7], [9, 7]])
    y = labels[[0, 0, 0, 1, 1, 2]]
    pnn = PNN().fit(X, y)
    assert np.array_equal(pnn.predict(X), y)
    assert pnn.predict_proba(X) == pytest.approx(by_the_formula(X, y, X, pnn.sigma_), abs=1e-9)


def test_identical_patterns_give_the_prior():
    found = PNN().fit(np.ones((4, 2)), [0, 1, 1, 1]).predict_proba([[1, 1], [5, 0]])
    assert found == pytest.approx(np.array([[0.25, 0.75]] * 2))


def test_losses_move_the_threshold_where_bayes_puts_it():
    # With one pattern at 0 and one at 1 the log odds are x - 1/2, so a ratio e moves it by 1.
    around = [[-0.501], [-0.499]]
    for losses in ([1, np.e], [[0, np.e], [1, 0]], {"well": np.e, "ill": 1}):
        pnn = PNN(1.0, losses=losses).fit([[0], [1]], ["ill", "well"])
        assert pnn.predict(around).tolist() == ["ill", "well"]


def test_priors_with_labels_are_matched_by_label():
    for priors in ({"b": 0.9, "a": 0.1}, pd.Series({"b": 0.9, "a": 0.1})):
        assert PNN(1, priors).fit([[0], [1]], ["a", "b"]).priors_.tolist() == [0.1, 0.9]


@pytest.mark.parametrize(
    ("parameters", "cause"),
    [
        *(({"sigma": s}, "sigma must be a positive") for s in (0, -1, np.nan, "best", [1, 2])),
        ({"priors": [0.5, 0.5]}, "priors must hold numbers for the 3 classes"),
        ({"priors": [0.5, 0.5, 0.5]}, "add up to 1"),
        ({"priors": [1.5, -0.25, -0.25]}, "positive"),
        ({"priors": {0: 0.5, 7: 0.5}}, r"names \[0, 7\]"),
        ({"priors": "flat"}, "is 'flat'"),
        ({"losses": np.ones((2, 3))}, r"shape \(2, 3\)"),
        ({"losses": [1, -1, 1]}, "not negative"),
    ],
)
def test_bad_parameters_are_named(parameters, cause):
    with pytest.raises(ValueError, match=cause):
        PNN(**parameters).fit(*blobs()[:2])


def test_nan_is_refused():
    with pytest.raises(ValueError, match="NaN"):
        PNN().fit([[0], [np.nan]], [0, 1])
    with pytest.raises(ValueError, match="NaN"):
        PNN().fit([[0], [1]], [0, 1]).predict([[np.nan]])


@pytest.mark.parametrize("priors", [None, [0.6, 0.1, 0.3]])
def test_auto_scores_are_those_of_refitting_without_each_pattern(priors):
    X, y, _ = blobs(n=30)
    pnn = PNN(priors=priors).fit(X, y)
    weights = None if priors is None else (priors / np.bincount(y))[y]
    for sigma, score in list(zip(pnn.sigmas_tried_, pnn.sigma_scores_, strict=True))[::10]:
        left_out = cross_val_predict(
            PNN(sigma, priors), X, y, cv=LeaveOneOut(), method="predict_proba"
        )
        errors = np.sum((left_out - np.eye(3)[y]) ** 2, axis=1)
        assert score == pytest.approx(np.average(errors, weights=weights), abs=1e-5)
    assert pnn.sigma_ == pnn.sigmas_tried_[pnn.sigma_scores_.argmin()]


@pytest.mark.parametrize(("factor", "shift"), [(1e-200, 0), (1e-3, 0), (1e200, 0), (1, 1e8)])
def test_auto_follows_the_scale_of_the_data(factor, shift):
    X, y, queries = blobs()
    plain, moved = PNN().fit(X, y), PNN().fit(X * factor + shift, y)
    assert moved.sigma_ / factor == pytest.approx(plain.sigma_)
    assert np.array_equal(moved.predict(queries * factor + shift), plain.predict(queries))


def test_auto_is_about_as_good_as_nearest_neighbours():
    wine, kinds = load_wine(return_X_y=True)
    for X, y in [load_digits(return_X_y=True), (scale(wine), kinds)]:
        ours, theirs = (cross_val_score(m, X, y).mean() for m in (PNN(), KNeighborsClassifier()))
        assert ours > theirs - 0.02


def test_memory_does_not_grow_with_queries_times_patterns():
    X, y, _ = blobs(n=5000)
    tracemalloc.start()
    PNN().fit(X, y).predict(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20e6  # all the distances at once would take 200 MB


def test_a_refit_with_a_given_width_forgets_the_earlier_search():
    X, y, _ = blobs()
    pnn = PNN().fit(X, y).set_params(sigma=0.5).fit(X, y)
    assert (pnn.sigma_, len(pnn.sigmas_tried_), len(pnn.sigma_scores_)) == (0.5, 0, 0)


def test_log_posteriors_stay_exact_as_the_kernels_pass_into_underflow():
    X, y, _ = blobs()
    queries = np.linspace(20, 45, 500)[:, None] * [1.0, 0.0, 0.0]
    exponents = -cdist(queries, X, "sqeuclidean") / 2
    assert exponents[0].min() > -300 and exponents[-1].max() < -800
    sums = np.column_stack([logsumexp(exponents[:, y == c], axis=1) for c in range(3)])
    expected = sums - logsumexp(sums, axis=1, keepdims=True)
    assert PNN(1.0).fit(X, y).predict_log_proba(queries) == pytest.approx(expected, abs=1e-9)


def test_one_far_class_keeps_its_true_log_posterior():
    pnn = PNN(1.0).fit([[0.0], [60.0]], ["near", "far"])
    assert pnn.predict_log_proba([[1.0]])[0, 0] == pytest.approx(-(59**2 - 1) / 2)


@pytest.mark.parametrize("outlier", [1e3, 1e6, 1e12])
def test_one_outlier_among_many_patterns_costs_no_digits(outlier):
    X, y, queries = blobs(n=6000)
    X[0, 0] = outlier
    found = PNN(1.0).fit(X, y).predict_proba(queries)
    assert np.abs(found - by_the_formula(X, y, queries, 1.0)).max() < 1e-9
