"""Accuracy and speed of LAMSTAR

Errors are test errors in percent, as means over ten seeds; a ± is the standard error of that mean.
Real tables are split 70:30 by class, and LAMSTAR gets them unscaled. The circle has 1,250 points to
train and 1,250 to test. Times are CPU time on one thread, to fit and then predict.

The plain loop is `tests/networks/lamstar_loop.py`: the same rule in NumPy, one sample at a time,
with each row's winners found only once. Learning on mistakes gains least where mistakes stay
common, because each change of the links decides whether the next row is one.

Missing subwords are drawn independently for each test row. A digit's subwords are its eight rows
and eight columns. *Silent modules* lose their whole subword. In the *gaps* tables every model gets
the same table with NaN, in which a pixel is lost only if its row and its column both are. Logistic
regression gets standardised columns, except there: pixels divided by 16 suit it better.
"""

import tracemalloc

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.impute import SimpleImputer
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from lessons_lib.datasets import make_circle
from lessons_lib.networks.lamstar import (
    LAMSTAR,
    GapFiller,
    Graded,
    by_age,
    by_links,
    by_wins,
    retrieve,
)
from tests.networks import lamstar_loop as loop
from tests.networks import lamstar_tasks as tasks

from ._timing import seconds

LOSSES = ["0% missing", "30%", "50%"]
RULES = {name: name for name in ("always", "normalised", "mistakes", "bayes")} | {
    "graded, no dropout": Graded(dropout=0),
    "graded (default)": "graded",
}


def circle(tolerance):
    (always, neurons), (graded, _) = (
        tasks.circle_means(tolerance, r) for r in ("always", "graded")
    )
    return {"tolerance": tolerance, "neurons": neurons, "always": always, "graded": graded}


def real_tables():
    models = {name: LAMSTAR(rule=rule) for name, rule in RULES.items()}
    for name, model in (models | {"logistic regression": tasks.logistic()}).items():
        yield {"rule": name} | {t: f"{tasks.mean_error(model, t):.1f}" for t in tasks.tables()}


def silent_modules():
    for name, subwords in [("digits", tasks.STRIPS), ("breast cancer", None)]:
        for rule in list(RULES)[1:]:
            errors = tasks.errors_with_silent_modules(LAMSTAR(subwords, rule=RULES[rule]), name)
            means = (f"{e:.1f}" for e in errors.mean(axis=0))
            yield {"table": name, "rule": rule} | dict(zip(LOSSES, means, strict=True))


def gaps(name, subwords):
    scaled = subwords is None
    models = {
        "means, logistic regression": tasks.logistic(scaled),
        "means, 5 nearest neighbours": make_pipeline(
            SimpleImputer(), StandardScaler() if scaled else None, KNeighborsClassifier()
        ),
        "LAMSTAR": LAMSTAR(subwords),
        "LAMSTAR, bayes": LAMSTAR(subwords, rule="bayes"),
        "GapFiller, LAMSTAR": make_pipeline(GapFiller(subwords), LAMSTAR(subwords)),
        "GapFiller, logistic regression": make_pipeline(
            GapFiller(subwords), tasks.logistic(scaled)
        ),
    }
    errors = {label: tasks.errors_with_gaps(model, name) for label, model in models.items()}
    for label, E in errors.items():
        row = {"model": label} | {k: f"{e:.1f}" for k, e in zip(LOSSES, E.mean(0), strict=True)}
        for k, d in zip(LOSSES[1:], (E - errors["means, logistic regression"]).T[1:], strict=True):
            row[f"less the first row, {k}"] = f"{d.mean():+.1f} ± {d.std(ddof=1) / 10**0.5:.1f}"
        yield row


def retrieval():
    results = {}
    for seed in tasks.SEEDS:
        X, X_test, y, y_test = tasks.split("digits", seed)
        net = LAMSTAR(tasks.STRIPS).fit(X, y)
        full = (net.n_neurons_, tasks.error(net, X_test, y_test))
        results.setdefault("every neuron (predict)", []).append(full)
        channels = {"by_age": by_age(net), "by_wins": by_wins(net), "by_links": by_links(net, X)}
        for name, reach in [*((name, 1) for name in channels), ("by_links", 1.5)]:
            found = retrieve(net, X_test, channels[name], reach)
            result = found.comparisons.sum(1).mean(), 100 * np.mean(found.predictions != y_test)
            results.setdefault(f"{name}, reach {reach}", []).append(result)
    for name, runs in results.items():
        comparisons, error = np.mean(runs, axis=0)
        yield {"search": name, "comparisons a digit": comparisons, "error": f"{error:.1f}"}


def overlapping_classes():
    rng, y = np.random.default_rng(0), np.arange(2500) % 20
    X = rng.normal(size=(20, 16))[y] + 2 * rng.normal(size=(2500, 16))
    return X[:1250], X[1250:], y[:1250], y[1250:]


LOOP_TASKS = {
    "circle": lambda: tasks.circle(10),
    "digits": lambda: tasks.split("digits", 10),
    "20 overlapping classes": overlapping_classes,
}


def against_the_loop(task, subwords, tolerance, rule):
    X, X_test, y, _ = LOOP_TASKS[task]()

    def ours():
        return LAMSTAR(subwords, tolerance, rule=rule).fit(X, y).predict(X_test)

    def plain():
        return loop.fit_and_predict(X, y, X_test, subwords, tolerance, rule)[1]

    fast, slow = seconds(ours, plain)
    return {
        "task": f"{task}, tolerance {tolerance}",
        "rule": rule,
        "LAMSTAR, ms": 1e3 * fast,
        "loop / LAMSTAR": slow / fast,
        "predictions that differ": int(np.sum(ours() != plain())),
    }


def table_with_gaps(n):
    rng, y = np.random.default_rng(0), np.arange(n) % 3
    X = rng.normal(size=(n, 20)) + 0.3 * y[:, None]
    return np.where(rng.random(X.shape) < 0.1, np.nan, X), y


def scaling(task, net, X, y):
    def run(model=net):
        model.fit(X, y).predict(X)

    trees = HistGradientBoostingClassifier()
    ours, peer = seconds(run, lambda: run(trees), rounds=1)
    tracemalloc.start()
    run()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return {
        "task": task,
        "rows": f"{len(X):,}",
        "neurons": net.n_neurons_,
        "seconds": ours,
        "ns / (rows x neurons)": 1e9 * ours / (len(X) * net.n_neurons_),
        "peak memory / X": peak / X.nbytes,
        "HistGradientBoosting (compiled), s": peer,
    }


def tables():
    yield "The circle, one subword", map(circle, (0.05, 0.1, 0.2, 0.5))
    yield "Link rules, with every other setting at its default", real_tables()
    yield "Silent modules", silent_modules()
    yield "Gaps: digits", gaps("digits", tasks.STRIPS)
    yield "Gaps: breast cancer", gaps("breast cancer", None)
    yield "Retrieval of digits", retrieval()
    layouts = [("circle", [[0, 1]], 0.05), ("circle", [[0, 1]], 0.2), ("digits", tasks.STRIPS, 8)]
    layouts.append(("20 overlapping classes", [[k] for k in range(16)], 1))
    yield "Against a plain loop", (against_the_loop(*t, r) for t in layouts for r in loop.RULES)
    large = [
        ("circle, tolerance 0.02", LAMSTAR([[0, 1]], 0.02), lambda n: make_circle(n, 0)),
        ("20 columns, 10% missing, defaults", LAMSTAR(), table_with_gaps),
    ]
    yield "Scaling", (scaling(t, net, *make(n)) for t, net, make in large for n in (10**4, 10**5))
