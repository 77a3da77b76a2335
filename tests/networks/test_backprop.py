"""Backprop, its layers and its learning rules."""

import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import approx_fprime
from sklearn.datasets import load_digits
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import RepeatedStratifiedKFold, StratifiedKFold, cross_val_score
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

from lessons_lib.datasets import load_biopsy, load_glass, make_circle, make_rounding
from lessons_lib.networks import Backprop, backprop
from lessons_lib.networks.errors import error_percentage, specific_error
from lessons_lib.networks.learning_rules import GradientDescent, Rprop
from lessons_lib.networks.multilayer import BLOCK, Network
from lessons_lib.networks.stopping import stopping_epoch
from lessons_lib.networks.transfer import SLOPES

XOR = np.array([[0, 0], [0, 1], [1, 0], [1, 1]]), np.array([0, 1, 1, 0])


@pytest.fixture(scope="module")
def biopsy():
    table = load_biopsy().dropna()
    return table.drop(columns="diagnosis").to_numpy(float), table["diagnosis"].to_numpy(str)


@pytest.fixture(scope="module")
def glass():
    table = load_glass()
    return table.drop(columns="type").to_numpy(float), table["type"].to_numpy(str)


@parametrize_with_checks([Backprop(), Backprop(batch_size=16, max_epochs=15)])
def test_it_is_a_scikit_learn_estimator(estimator, check):
    check(estimator)


@settings(derandomize=True, deadline=None, max_examples=40)
@given(
    st.lists(st.integers(1, 4), min_size=2, max_size=5),
    st.sampled_from(list(SLOPES)),
    st.integers(0, 1000),
)
def test_gradients_agree_with_finite_differences(sizes, transfer, seed):
    rng = np.random.default_rng(seed)
    net = Network(sizes, transfer, rng)
    X, t = rng.normal(size=(5, sizes[0])), rng.uniform(size=(5, sizes[-1]))
    gradient = net.gradient(X, t)

    def error(w):
        net.w[:] = w
        return specific_error(t, net.output(X)).mean()

    assert gradient == pytest.approx(approx_fprime(net.w.copy(), error), abs=1e-6)


@pytest.mark.parametrize("n", [1, BLOCK, 2 * BLOCK + 7])
def test_blocks_of_rows_add_up_to_the_whole(n):
    rng = np.random.default_rng(n)
    net, X, t = Network([3, 4, 2], "tanh", rng), rng.normal(size=(n, 3)), rng.uniform(size=(n, 2))
    y, gradient = net.output_and_gradient(X, t)
    assert np.allclose(y, net.output(X))
    assert gradient == pytest.approx(net.gradient(X, t))


def test_a_pickled_network_still_learns():
    net = pickle.loads(pickle.dumps(Network([2, 3, 1], random_state=0)))
    net.w[:] = 0
    assert np.all(net.output(XOR[0]) == 0.5)


def test_momentum_adds_up_to_a_geometric_series():
    rule = GradientDescent(0.1, momentum=0.75)
    changes = [rule(np.array(1.0)) for _ in range(100)]
    assert changes[-1] == pytest.approx(-0.1 / (1 - 0.75))


def test_rprop_finds_a_minimum_whatever_the_curvatures():
    rule, w, curvatures = Rprop(), np.zeros(3), np.array([1e-12, 1, 1e12])
    for _ in range(100):
        w += rule(curvatures * (w - [3, -2, 1]))
    assert w == pytest.approx([3, -2, 1], abs=1e-4)


def after_one_epoch(X, y, **options):
    """The weights after one epoch, from the start that `random_state=0` gives."""
    fixed = {"max_epochs": 1, "stop": None, "validation_fraction": 0, "standardize": False}
    model = Backprop(3, random_state=0, **fixed, **options).fit(X, y)
    assert model.best_epoch_ == 1
    return model.network_


def test_a_batch_epoch_is_one_step_down_the_gradient_and_an_online_epoch_is_n():
    X, y = make_rounding(40, random_state=0)
    start = after_one_epoch(X, y, learning_rate=1e-9)
    gradient = start.gradient(X, y[:, None])
    batch = after_one_epoch(X, y, learning_rate=0.1)
    assert batch.w - start.w == pytest.approx(-0.1 * gradient, abs=1e-9)
    for size in (1, 8):  # to first order in the rate, the steps add up
        change = after_one_epoch(X, y, learning_rate=1e-5, batch_size=size).w - start.w
        assert change / (1e-5 * 40 / size) == pytest.approx(-gradient, abs=1e-4)


@pytest.mark.parametrize("seed", range(5))
def test_the_defaults_learn_xor_and_the_circle(seed):
    assert Backprop(random_state=seed).fit(*XOR).score(*XOR) == 1
    model = Backprop(random_state=seed).fit(*make_circle(500, seed))
    assert model.score(*make_circle(2000, seed + 10)) > 0.9


@pytest.mark.parametrize(
    "options", [{"learning_rate": 1}, {"batch_size": 1}, {"batch_size": 32, "momentum": 0.9}]
)
def test_gradient_descent_is_not_stopped_on_the_circles_plateau(options):
    epochs = 1000 if "learning_rate" in options else 60
    X, y = make_circle(300, random_state=0)
    assert Backprop(**options, max_epochs=epochs, random_state=0).fit(X, y).score(X, y) > 0.88


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_on_the_biopsies_it_is_within_a_point_of_mlpclassifier(biopsy):
    X, y = biopsy
    gaps = []  # every row is tested four times, and every fit has a start of its own
    folds = RepeatedStratifiedKFold(n_splits=4, n_repeats=4, random_state=0)
    for seed, (train, test) in enumerate(folds.split(X, y)):
        peer = make_pipeline(StandardScaler(), MLPClassifier(random_state=seed))
        ours, theirs = (
            model.fit(X[train], y[train]).score(X[test], y[test])
            for model in (Backprop(random_state=seed), peer)
        )
        gaps.append(theirs - ours)
    assert abs(np.mean(gaps)) < 0.01


@pytest.mark.parametrize("stop", ["GL5", "PQ0.5", "UP3", "patience10", None])
def test_a_rule_stops_where_a_replay_says_and_the_best_weights_return(glass, stop):
    X, y = glass
    full, model = (
        Backprop(stop=rule, max_epochs=150, random_state=0).fit(
            X[::2], y[::2], X_val=X[1::2], y_val=y[1::2]
        )
        for rule in (None, stop)
    )
    end = stopping_epoch(stop, full.training_curve_, full.validation_curve_) if stop else 150
    assert model.n_epochs_ == end
    assert (model.stop_reason_ == "max_epochs") == (stop is None)
    assert np.array_equal(model.validation_curve_, full.validation_curve_[: end + 1])
    assert model.best_epoch_ == model.validation_curve_.argmin() < end
    for rows, curve in [(0, model.training_curve_), (1, model.validation_curve_)]:
        targets = y[rows::2, None] == model.classes_
        error = error_percentage(targets, model.outputs(X[rows::2]))
        assert error == pytest.approx(curve[model.best_epoch_])


def test_the_default_width_grows_with_the_task_and_pays_on_digits(glass):
    assert Backprop(random_state=0).fit(*glass).network_.sizes[1] == 16
    X, y = load_digits(return_X_y=True)
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    auto, narrow = (
        cross_val_score(Backprop(hidden, random_state=0), X, y, cv=folds).mean()
        for hidden in ("auto", 16)
    )
    assert auto > max(narrow, 0.96)


def test_single_precision_learns_as_double_does_and_leaves_doubles(monkeypatch):
    X, y = load_digits(return_X_y=True)
    single = Backprop(random_state=0).fit(X, y)
    monkeypatch.setattr(backprop, "LARGE", np.inf)
    double = Backprop(random_state=0).fit(X, y)
    assert not np.array_equal(single.validation_curve_, double.validation_curve_)
    assert single.validation_curve_[:20] == pytest.approx(double.validation_curve_[:20], rel=1e-3)
    assert np.mean(single.predict(X) == double.predict(X)) > 0.99
    assert single.network_.weights[0].dtype == single.outputs(X).dtype == np.float64


@pytest.mark.filterwarnings("error")
def test_a_wild_validation_value_does_not_spoil_a_large_fit():
    X, y = load_digits(return_X_y=True)
    X[0, 20:22] = 1e99
    model = Backprop(random_state=0).fit(X[300:], y[300:], X_val=X[:300], y_val=y[:300])
    assert model.score(X[:300], y[:300]) > 0.85


def test_a_users_own_rule_always_has_an_epoch_to_look_back_on(glass):
    def first_rise(training, validation):
        return validation[-1] > validation[-2]

    model = Backprop(stop=first_rise, random_state=0).fit(*glass)
    assert model.stop_reason_ == "first_rise"
    assert model.best_epoch_ == model.n_epochs_ - 1


def test_a_rule_with_nothing_to_watch_says_so():
    with pytest.warns(UserWarning, match="no validation error"):
        model = Backprop(stop="GL5", random_state=0).fit(*XOR)
    assert model.validation_curve_.size == 0


@pytest.mark.parametrize("batch_size", [None, 1, 32])
@pytest.mark.parametrize("rate", [1e3, 1e300])
def test_a_run_that_diverges_names_the_learning_rate(biopsy, rate, batch_size):
    with pytest.warns(ConvergenceWarning, match="diverged") as caught:
        model = Backprop(learning_rate=rate, batch_size=batch_size, random_state=0).fit(*biopsy)
    assert [f"learning_rate={rate:g}" in str(warning.message) for warning in caught] == [True]
    assert model.stop_reason_ == "diverged"
    assert np.isfinite(model.predict_proba(biopsy[0])).all()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("batch_size", [None, 1, 32])
def test_labels_that_cannot_be_learnt_are_not_called_divergence(batch_size):
    X = np.random.default_rng(0).normal(size=(100, 3))
    model = Backprop(batch_size=batch_size, random_state=0).fit(X, np.arange(100) % 2)
    assert model.stop_reason_ != "diverged"


@pytest.mark.parametrize(("scale", "shift"), [(1, 1e9), (1e-200, 0), (1e200, 0)])
def test_shifting_or_scaling_the_data_changes_no_decision(biopsy, scale, shift):
    X, y = biopsy
    moved = scale * X + shift
    expected = Backprop(random_state=0).fit(X, y).predict(X)
    assert np.array_equal(Backprop(random_state=0).fit(moved, y).predict(moved), expected)


def test_the_seed_decides_the_result(glass):
    a, b, c = (Backprop(random_state=seed).fit(*glass).network_.w for seed in (1, 1, 2))
    assert np.array_equal(a, b)
    assert not np.array_equal(a, c)


def test_a_table_with_a_constant_column_and_a_class_of_one():
    X = pd.DataFrame({"size": [*range(30), *range(50, 80), 200], "same": 7})
    y = ["small"] * 30 + ["large"] * 30 + ["huge"]
    model = Backprop(random_state=0).fit(X, y)
    assert model.classes_.tolist() == ["huge", "large", "small"]
    assert model.predict(X)[:60].tolist() == y[:60]


def test_probabilities_survive_a_query_far_from_all_data(glass):
    model = Backprop(transfer="linear", random_state=0).fit(*glass)
    far = 1e9 * np.random.default_rng(0).normal(size=(20, 9))
    assert model.predict_proba(far).sum(axis=1) == pytest.approx(1)


@pytest.mark.parametrize(
    "options",
    [
        {"hidden": 0},
        {"hidden": (4, 2.5)},
        {"hidden": (10**5, 10**5)},
        {"transfer": "step"},
        {"learning_rate": 0},
        {"learning_rate": np.nan},
        {"learning_rate": "fast"},
        {"momentum": 1},
        {"momentum": 0.5},
        {"batch_size": 0},
        {"max_epochs": 0},
        {"stop": "soon"},
        {"validation_fraction": 1},
        {"standardize": "no"},
    ],
    ids=str,
)
def test_a_bad_parameter_is_named(options):
    with pytest.raises((ValueError, TypeError), match=next(iter(options))):
        Backprop(**options).fit(*XOR)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ({"y": [1, 1, 1, 1]}, "one class"),
        ({"X": np.full((4, 2), np.nan)}, "NaN"),
        ({"X_val": XOR[0]}, "together"),
        ({"X_val": XOR[0], "y_val": [0, 1, 2, 0]}, "classes that y does not"),
        ({"X_val": np.zeros((4, 3)), "y_val": XOR[1]}, "3 features"),
    ],
)
def test_bad_data_is_refused_with_its_cause(data, cause):
    with pytest.raises(ValueError, match=cause):
        Backprop().fit(**{"X": XOR[0], "y": XOR[1]} | data)
