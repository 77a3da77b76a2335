import pickle
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.distance import cdist, pdist
from sklearn.linear_model import Perceptron
from sklearn.metrics.pairwise import nan_euclidean_distances
from sklearn.naive_bayes import CategoricalNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.utils.estimator_checks import parametrize_with_checks

from lessons_lib.datasets import load_penguins
from lessons_lib.networks import PNN, Backprop
from lessons_lib.networks.lamstar import (
    LAMSTAR,
    EverySample,
    GapFiller,
    Graded,
    LinkRule,
    NaiveBayes,
    OnMistakes,
    unit_length,
)
from lessons_lib.networks.lamstar.rules import RULES

from . import lamstar_loop as loop
from . import lamstar_tasks as tasks

NAN = np.nan
quick = settings(derandomize=True, deadline=None, max_examples=30)
seeds = st.integers(0, 10**6)


def blobs(seed=0, n=150, d=4, gaps=0.0):
    rng = np.random.default_rng(seed)
    y = rng.permutation(np.arange(n) % 6 // 2 * (np.arange(n) % 7 > 0))
    X, queries = rng.normal(size=(n, d)) + y[:, None], 1 + 1.5 * rng.normal(size=(60, d))
    for table in (X, queries):
        table[rng.random(table.shape) < gaps] = NAN
    return X, y, queries


def one_at_a_time(net, X, y):
    for x, c in zip(X, y, strict=True):
        net.partial_fit([x], [c], classes=np.unique(y))
    return net


@parametrize_with_checks(
    [LAMSTAR(), LAMSTAR(rule="bayes", pull=0.1), LAMSTAR(rule=OnMistakes(epochs=5)), GapFiller()]
)
def test_it_is_a_scikit_learn_estimator(estimator, check):
    check(estimator)


@pytest.mark.parametrize("rule", loop.RULES)
@pytest.mark.parametrize("task", ["circle", "digits"])
def test_links_and_predictions_equal_the_plain_loop(rule, task):
    X, queries, y, _ = tasks.circle(0) if task == "circle" else tasks.split("digits", 0)
    X, y, queries = X[:300], y[:300], queries[:150]
    subwords, tolerance = ([[0, 1]], 0.1) if task == "circle" else (tasks.STRIPS, 8)
    links, predictions = loop.fit_and_predict(X, y, queries, subwords, tolerance, rule)
    net = LAMSTAR(subwords, tolerance, rule=rule).fit(X, y)
    np.testing.assert_allclose(np.vstack(net.links_), links, atol=1e-9)
    assert np.array_equal(net.predict(queries), predictions)


@quick
@given(seeds, st.integers(1, 4), st.floats(0.01, 3))
def test_neurons_are_apart_cover_the_data_and_do_not_depend_on_the_batches(seed, d, tolerance):
    X, y, _ = blobs(seed, n=250, d=d)
    net = LAMSTAR([range(d)], tolerance, rule="always")
    for rows in np.array_split(np.arange(250), 1 + seed % 4):
        net.partial_fit(X[rows], y[rows], classes=[0, 1, 2])
    W = net.modules_[0].prototypes
    assert np.array_equal(W, loop.grow(X, tolerance))
    assert all(pdist(W) > tolerance)
    assert cdist(X, W).min(axis=1).max() <= tolerance * (1 + 1e-6)


def test_at_tolerance_zero_one_subword_is_the_nearest_neighbour_rule():
    X, y, queries = blobs()
    net = LAMSTAR([range(4)], 0, rule="always").fit(X, y)
    assert np.array_equal(net.predict(queries), KNeighborsClassifier(1).fit(X, y).predict(queries))


def test_the_bayes_rule_is_categorical_naive_bayes():
    X, y, _ = blobs()
    net = LAMSTAR(rule=NaiveBayes(0.5)).fit(X, y)
    peer = CategoricalNB(alpha=0.5).fit(net.winners(X), y)
    np.testing.assert_allclose(net.predict_proba(X), peer.predict_proba(net.winners(X)), atol=1e-9)


def test_learning_on_mistakes_is_the_perceptron():
    X, y, _ = blobs()
    net = LAMSTAR(rule="mistakes").partial_fit(X, y > 0)
    codes = np.hstack(
        [np.eye(len(L))[j] for L, j in zip(net.links_, net.winners(X).T, strict=True)]
    )
    peer = Perceptron(fit_intercept=False, shuffle=False).partial_fit(codes, y > 0, [False, True])
    assert np.array_equal(np.vstack(net.links_)[:, 1], peer.coef_[0])


def test_reward_and_punishment_by_hand():
    X, y = [[0], [0], [0], [5]], list("aabb")

    def links(rule):
        return LAMSTAR(rule=rule).partial_fit(X, y).links_[0].tolist()

    assert links(EverySample(3, 1)) == [[5, 1], [-1, 3]]
    assert links(EverySample(3, 0, normalised=True)) == [[2, 1], [0, 3]]
    assert links(OnMistakes(3, 1)) == [[2, 2], [-1, 3]]  # the second row was no mistake
    assert links(OnMistakes(6, 3, normalised=True)) == [[1, 1], [-3, 6]]


@pytest.mark.parametrize("rule", [EverySample, OnMistakes])
def test_the_size_of_the_steps_changes_no_decision(rule):
    X, y, queries = blobs()
    usual, tiny = (LAMSTAR(rule=rule(s, s)).fit(X, y).predict(queries) for s in (1, 2.0**-80))
    assert np.array_equal(usual, tiny)


def test_a_rule_of_ones_own_needs_only_links():
    class Counts(LinkRule):
        def links(self, tally):
            return tally.counts

    X, y, queries = blobs()
    own, always = (LAMSTAR(rule=rule).fit(X, y).predict(queries) for rule in (Counts(), "always"))
    assert np.array_equal(own, always)


def test_row_by_row_it_is_the_online_network_with_moving_prototypes_and_forgetting():
    X, y, _ = blobs(n=80, d=2)
    W, L = X[:1].copy(), np.zeros((1, 3))
    for x, c in zip(X, y, strict=True):
        if cdist([x], W).min() > 0.8:
            W, L = np.vstack([W, x]), np.vstack([L, np.zeros(3)])
        j = cdist([x], W).argmin()
        W[j] += 0.3 * (x - W[j])
        L *= 0.5 ** (1 / 20)
        L[j] += np.where(np.arange(3) == c, 1, -1)
    net = one_at_a_time(LAMSTAR([[0, 1]], 0.8, rule="always", pull=0.3, half_life=20), X, y)
    np.testing.assert_allclose(net.modules_[0].prototypes, W)
    np.testing.assert_allclose(net.links_[0], L, atol=1e-12)


def test_in_a_batch_each_prototype_moves_towards_the_subwords_it_won_in_order():
    X, y, _ = blobs(d=2)
    W = loop.grow(X, 0.8).copy()
    for x, j in zip(X, cdist(X, W).argmin(axis=1), strict=True):
        W[j] += 0.3 * (x - W[j])
    np.testing.assert_allclose(LAMSTAR([[0, 1]], 0.8, pull=0.3).fit(X, y).modules_[0].prototypes, W)


@pytest.mark.parametrize("rule", RULES)
def test_only_a_network_that_forgets_follows_a_change(rule):
    X = np.tile([[0.0], [1.0]], (50, 1))
    net = LAMSTAR(rule=rule, half_life=20)
    for y in [["a", "b"]] * 5 + [["b", "a"]]:
        net.partial_fit(X, y * 50)
    assert net.predict([[0], [1]]).tolist() == ["b", "a"]
    if rule in ("always", "normalised", "bayes"):
        net = LAMSTAR(rule=rule).fit(np.tile(X, (6, 1)), ["a", "b"] * 250 + ["b", "a"] * 50)
        assert net.predict([[0], [1]]).tolist() == ["a", "b"]


def test_each_subword_may_have_its_own_tolerance():
    X, y, _ = blobs(n=2000, d=3)
    modules = LAMSTAR(tolerance=[0.1, "auto", 99], rule="always").fit(X, y).modules_
    assert [m.tolerance for m in modules] == pytest.approx([0.1, X[:, 1].std() / 2, 99], rel=0.05)
    assert len(modules[0]) > len(modules[1]) > len(modules[2]) == 1


def test_auto_is_not_fooled_by_a_wild_value_or_a_constant_start():
    X, y, _ = blobs(d=1)
    usual = LAMSTAR().fit(X, y).modules_[0].tolerance
    wild = LAMSTAR().fit(np.vstack([X, [1e9]]), [*y, 0]).modules_[0].tolerance
    assert wild == pytest.approx(usual, rel=0.25)
    late = LAMSTAR().partial_fit(np.zeros((600, 1)), np.arange(600) % 3).partial_fit(X, y)
    assert late.n_neurons_ < 30


@quick
@given(seeds, st.sampled_from([1e-9, 1, 1e9]), st.sampled_from([0, 1e6]))
def test_units_and_origin_change_no_decision(seed, scale, shift):
    X, y, queries = blobs(seed, gaps=0.2)
    X, queries = X.round(1), queries.round(1)  # rounded data is full of ties
    X[:, 3] = NAN
    net = LAMSTAR([[0], [1, 2], [2, 3]], rule="bayes")
    before = net.fit(X, y).predict(queries)
    assert np.array_equal(
        net.fit(scale * (X + shift), y).predict(scale * (queries + shift)), before
    )


def test_a_missing_subword_adds_nothing():
    X, y, queries = blobs()
    queries[:, 2:] = NAN
    whole = LAMSTAR([[0, 1], [2, 3]], rule="normalised").fit(X, y)
    half = LAMSTAR([[0, 1]], rule="normalised").fit(X, y)
    np.testing.assert_allclose(whole.scores(queries), half.scores(queries))


@quick
@given(seeds)
def test_a_subword_with_holes_is_matched_on_what_it_has(seed):
    X, y, queries = blobs(seed, gaps=0.3)
    (module,) = LAMSTAR([range(4)], 1.5, rule="always").fit(X, y).modules_
    assert np.isfinite(module.prototypes).all()
    assert np.nanmax(module.match(X)[1]) <= 1.5 * (1 + 1e-6)
    expected = nan_euclidean_distances(queries, module.prototypes).min(axis=1)
    np.testing.assert_allclose(module.match(queries)[1], expected, atol=1e-6)


@pytest.mark.parametrize("rule", RULES)
def test_a_row_with_nothing_in_it_gets_the_prior(rule):
    X, y, queries = blobs(gaps=0.3)
    prior = np.bincount(y) / len(y)
    net = LAMSTAR(rule=rule, correlations=[(0, 1)])
    np.testing.assert_allclose(net.fit(X, y).predict_proba([[NAN] * 4]), [prior])
    np.testing.assert_allclose(net.fit(X * NAN, y).predict_proba(queries), [prior] * 60)


def test_a_column_may_first_appear_in_a_later_batch():
    net = LAMSTAR([[0, 1]], 1, rule="always").partial_fit([[0, NAN], [5, NAN]], ["a", "b"])
    assert net.predict([[0, 1e12], [5, 1e12]]).tolist() == ["a", "b"]
    net.partial_fit([[0, 1000]], ["a"])
    assert net.modules_[0].prototypes.tolist() == [[0, 1000], [5, 1000]]


@pytest.mark.parametrize("rule", RULES)
def test_correlation_layers_store_parity(rule):
    X = np.tile(np.indices((2, 2, 2)).reshape(3, -1).T, (20, 1))
    y = X.sum(axis=1) % 2
    assert LAMSTAR(rule=rule).fit(X, y).score(X, y) <= 0.75
    assert LAMSTAR(rule=rule, correlations=[(0, 1), (3, 2)]).fit(X, y).score(X, y) == 1


@pytest.mark.parametrize("rule", RULES)
def test_predicting_changes_nothing_and_follows_the_scores(rule):
    X, y, queries = blobs()
    net = LAMSTAR([[0, 1], [1, 2], [3]], rule=rule, pull=0.5, correlations=[(0, 2)], half_life=90)
    before, kept = pickle.dumps(net.fit(X, y)), queries.copy()
    scores, chosen = net.scores(queries), net.predict(queries)
    np.testing.assert_allclose(scores[np.arange(60), chosen], scores.max(axis=1), atol=1e-9)
    net.links_[0][:] = 0
    assert pickle.dumps(net) == before
    assert np.array_equal(queries, kept)


def test_the_seed_settles_the_result():
    X, y, queries = blobs()
    a, b, c = (LAMSTAR(random_state=seed).fit(X, y).scores(queries) for seed in (1, 1, 2))
    assert np.array_equal(a, b) and not np.array_equal(a, c)


def test_subwords_may_name_the_columns_of_a_table_with_gaps():
    X, y, _ = blobs(gaps=0.1)
    table = pd.DataFrame(X, columns=list("abcd")).convert_dtypes()
    named = LAMSTAR([["a", "b"], ["b", 3]]).fit(table, y).scores(table)
    assert np.array_equal(named, LAMSTAR([[0, 1], [1, 3]]).fit(X, y).scores(X))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"subwords": [[0], [4]]}, r"4 columns.*subwords\[1\].*from 0 to 3, not 4"),
        ({"subwords": [[-1]]}, "from 0 to 3, not -1"),
        ({"subwords": [[0.5]]}, "whole number"),
        ({"subwords": [0, 1]}, "list of lists"),
        ({"subwords": [[0], []]}, "at least one column"),
        ({"subwords": [["mass"]]}, "'mass', but X has no such column.*set_output"),
        ({"tolerance": -1}, "tolerance"),
        ({"tolerance": NAN}, "tolerance"),
        ({"tolerance": "small"}, "tolerance"),
        ({"tolerance": [1, 2]}, "2 values for 4 subwords"),
        ({"rule": "best"}, "rule must be one of"),
        ({"rule": Graded(dropout=1)}, "dropout"),
        ({"rule": OnMistakes(epochs=10**9)}, "epochs"),
        ({"pull": 2}, "pull"),
        ({"half_life": 0}, "half_life"),
        ({"correlations": [(0, 4)]}, "correlations.*from 0 to 3"),
        ({"correlations": [(0, 1, 2)]}, "pairs"),
    ],
)
def test_a_bad_setting_is_named(options, message):
    with pytest.raises(ValueError, match=message):
        LAMSTAR(**options).fit(*blobs()[:2])


@pytest.mark.filterwarnings("ignore:The number of unique classes")
def test_bad_data_is_refused_and_the_network_keeps_what_it_knew():
    X, y, queries = blobs()
    net = LAMSTAR().fit(X, y)
    before = net.scores(queries)
    for rows, labels, message in [
        (X, y + 1, "label 3"),
        (X * 1e200, y, "rescale"),
        (X[:, 1:], y, "3 features"),
    ]:
        with pytest.raises(ValueError, match=message):
            net.partial_fit(rows, labels)
    assert np.array_equal(net.scores(queries), before)
    with pytest.raises(ValueError, match="number of classes"):
        LAMSTAR().fit(np.zeros((5000, 1)), np.arange(5000))


@pytest.mark.parametrize("model", [LAMSTAR, Backprop, PNN])
def test_a_column_of_text_and_a_gap_in_the_labels_are_named(model):
    table = load_penguins()
    whole = table.dropna()
    with pytest.raises(ValueError, match="Column 'island' of X holds 'Torgersen'.*OrdinalEncoder"):
        model().fit(whole.drop(columns="species"), whole["species"])
    with pytest.raises(ValueError, match="y has no label in 11 rows"):
        model().fit(table[["year"]], table["sex"])


def test_unit_length_copies_overlapping_subwords():
    X, subwords = unit_length([[3, 4, NAN]], [[0, 1], [1, 2]])
    np.testing.assert_allclose(X, [[0.6, 0.8, 0.5**0.5, NAN]])
    assert subwords == [[0, 1], [2, 3]]


def test_unit_length_takes_column_names():
    X, subwords = unit_length(pd.DataFrame({"a": [3], "b": [7], "c": [4]}), [["c", "a"]])
    np.testing.assert_allclose(X, [[0.8, 0.6]])
    assert subwords == [[0, 1]]


def test_memory_does_not_grow_with_rows_times_neurons():
    X, y, _ = blobs(n=20_000, d=2)
    tracemalloc.start()
    net = LAMSTAR([[0, 1]], 0.12, rule="always").fit(X, y)
    net.predict(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < len(X) * net.n_neurons_ * 8 / 20
