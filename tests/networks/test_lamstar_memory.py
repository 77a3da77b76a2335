"""Links between modules, retrieval, and the questions put to a trained network."""

import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from scipy.special import softmax
from sklearn.exceptions import NotFittedError
from sklearn.impute import SimpleImputer

from lessons_lib.networks.lamstar import (
    LAMSTAR,
    GapFiller,
    by_age,
    by_links,
    by_wins,
    confidence,
    novelty,
    redundancy,
    retrieve,
    significance,
)
from lessons_lib.networks.lamstar.associations import Associations

from . import lamstar_tasks as tasks
from .test_lamstar import NAN, blobs, quick, seeds


def test_associations_are_cross_tables_and_votes_follow_their_formula():
    winners = np.random.default_rng(0).integers(-1, 3, size=(200, 3))
    links = Associations(winners, [3, 3, 3])
    n = [pd.crosstab(winners[:, a], winners[:, 2]).loc[0:, 0:].to_numpy() for a in range(3)]
    assert np.array_equal(links.counts[links.neurons(0), links.neurons(2)].toarray(), n[0])
    p = n[2].diagonal() / n[2].trace()
    both = np.log(p) + (np.log(1 + n[0][1] / p) + np.log(1 + n[1][2] / p)) / 2**0.5
    np.testing.assert_allclose(links.votes(2, np.array([[1, 2, 0], [-1] * 3])), [both, np.log(p)])


@quick
@given(seeds)
def test_filling_keeps_what_is_known_and_stays_in_the_range_of_the_data(seed):
    X, _, queries = blobs(seed, gaps=0.3)
    filled = GapFiller([[0, 1], [1, 2], [3]], [0, "auto", 1]).fit(X).transform(queries)
    gaps = np.isnan(queries)
    assert np.array_equal(filled[~gaps], queries[~gaps])
    inside = (np.nanmin(X, axis=0) - 1e-9 <= filled) & (filled <= np.nanmax(X, axis=0) + 1e-9)
    assert inside[gaps].all()


def test_a_hole_is_filled_from_the_prototypes_that_fit_the_rest():
    filler = GapFiller([[0, 1]], 2).fit([[0, 0], [3, 10], [3, 10]])
    weights = softmax(np.log([1, 2]) - 2 * np.array([1, 4]) / 2**2)
    assert filler.transform([[1, NAN]])[0, 1] == pytest.approx(weights @ [0, 10])


def test_links_fill_a_curve_that_the_mean_cannot():
    x = np.random.default_rng(0).uniform(-1, 1, 2000)
    X, queries = np.column_stack([x, x**2]), np.column_stack([x, x * NAN])
    ours, mean = (
        f.fit(X).transform(queries)[:, 1] for f in (GapFiller(None, 0.05), SimpleImputer())
    )
    assert np.abs(ours - x**2).mean() < np.abs(mean - x**2).mean() / 5


def test_a_column_that_it_knows_nothing_of_stays_missing():
    filler = GapFiller([[0, 1], [2]]).fit([[1, NAN, NAN, 4]] * 3)
    np.testing.assert_array_equal(filler.transform([[NAN] * 4]), [[1, NAN, NAN, NAN]])


@quick
@given(seeds)
def test_retrieval_equals_a_search_of_one_neuron_at_a_time(seed):
    X, y, queries = blobs(seed)
    net = LAMSTAR([[0, 1], [2], [1, 3]], 0.7, rule="always").fit(X, y)
    channel = [by_age(net), by_wins(net), by_links(net, X)][seed % 3]
    found = retrieve(net, queries, channel)
    for x, theirs, counts in zip(queries[:15], found.winners, found.comparisons, strict=False):
        winners = np.full((1, 3), -1)
        for m, module in enumerate(net.modules_):
            order = np.argsort(-channel(m, winners).ravel(), kind="stable")
            distances = np.linalg.norm(module.prototypes[order] - x[module.columns], axis=1)
            near = np.flatnonzero(distances <= 0.7)
            winners[0, m] = order[near[0] if len(near) else distances.argmin()]
            assert counts[m] == (near[0] + 1 if len(near) else len(module))
        assert np.array_equal(winners[0], theirs)


def test_with_no_reach_retrieval_is_prediction_and_a_missing_subword_costs_nothing():
    X, y, queries = blobs(gaps=0.3)
    net = LAMSTAR([[0, 1], [2], [3]], correlations=[(0, 1)]).fit(X, np.array(list("abc"))[y])
    found = retrieve(net, queries, by_links(net, X), reach=0)
    assert np.array_equal(found.predictions, net.predict(queries))
    assert np.array_equal(found.comparisons, (found.winners >= 0) * list(map(len, net.modules_)))


def test_channelling_saves_comparisons_on_digits_at_a_small_cost():
    X, X_test, y, y_test = tasks.split("digits", 0)
    net = LAMSTAR(tasks.STRIPS).fit(X, y)
    found = [retrieve(net, X_test, by) for by in (by_age(net), by_wins(net), by_links(net, X))]
    age, wins, links = (f.comparisons.sum(axis=1).mean() for f in found)
    assert links < wins < age < net.n_neurons_ / 2
    assert np.mean(found[2].predictions == y_test) > net.score(X_test, y_test) - 0.04


def test_the_confident_half_has_few_of_the_errors():
    X, X_test, y, y_test = tasks.split("digits", 0)
    net = LAMSTAR().fit(X, y)
    sure, wrong = confidence(net, X_test), net.predict(X_test) != y_test
    assert wrong[sure > np.median(sure)].sum() < wrong.sum() / 10


def test_significance_adds_up_to_the_lead_and_finds_the_useless_subword():
    X, y, queries = blobs(n=900, gaps=0.1)
    X[:, 3] = np.random.default_rng(1).normal(size=900)
    net = LAMSTAR(rule="normalised", correlations=[(0, 1)]).fit(X, y)
    scores = np.sort(net.scores(queries), axis=1)
    np.testing.assert_allclose(significance(net, queries).sum(axis=1), np.diff(scores)[:, -1])
    assert significance(net, X).mean(axis=0).argmin() == 3


def test_redundancy_has_a_direction():
    x = np.arange(400) % 4
    X = np.column_stack([x, x // 2, np.arange(400) // 200, x * NAN])
    expected = [[1, 1, 0, NAN], [1 / 3, 1, 0, NAN], [0, 0, 1, NAN], [NAN] * 4]
    np.testing.assert_allclose(redundancy(LAMSTAR(None, 0).fit(X, x), X), expected)


@pytest.mark.parametrize("tolerance", [0, 0.5])
def test_novelty_above_one_foretells_a_new_neuron(tolerance):
    X, y, queries = blobs(n=40, gaps=0.2)
    net = LAMSTAR([[0, 1], [2]], tolerance, rule="always").fit(X, y)
    for x in [*queries[:20], *X[:5]]:
        new, before = novelty(net, [x])[0] > 1, [len(module) for module in net.modules_]
        net.partial_fit([x], [0])
        assert [len(module) for module in net.modules_] == list(before + new)


@pytest.mark.parametrize("ask", [confidence, significance, redundancy, novelty, by_links])
def test_asking_needs_a_trained_network_and_changes_nothing(ask):
    X, y, queries = blobs(gaps=0.2)
    with pytest.raises(NotFittedError):
        ask(LAMSTAR(), X)
    for labels in (y, 0 * y):
        before = pickle.dumps(net := LAMSTAR().fit(X, labels))
        ask(net, queries)
        assert pickle.dumps(net) == before
