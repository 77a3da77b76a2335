"""Backprop against scikit-learn's MLPClassifier

Each figure is a mean over stratified 75/25 splits. Time is CPU time on one thread to fit and then
predict the test rows. `Backprop` gets the raw columns; `MLPClassifier` stands behind a
`StandardScaler`, and has 100 middle elements to `Backprop`'s 16 or 64, unless a size is shown.
Compare the errors as well as the times. The L-BFGS solver is SciPy's, which is compiled. "Time
ratio" is a model's time over that of the first row of its table, so above 1 `Backprop` is faster.
"""

import warnings
from time import process_time

import numpy as np
from sklearn.datasets import load_digits, make_classification
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import train_test_split
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits

from lessons_lib.datasets import load_biopsy, load_glass
from lessons_lib.networks import Backprop

PEERS = [
    {},
    {"early_stopping": True},
    {"hidden_layer_sizes": (16,)},
    {"hidden_layer_sizes": (16,), "early_stopping": True},
    {"hidden_layer_sizes": (16,), "solver": "lbfgs"},
]


def run(estimator, options, X, y, seed):
    X, X_test, y, y_test = train_test_split(X, y, stratify=y, random_state=seed)
    model = estimator(**options, random_state=seed)
    if estimator is MLPClassifier:
        model = make_pipeline(StandardScaler(), model)
    with threadpool_limits(1), warnings.catch_warnings():
        warnings.filterwarnings("ignore", category=ConvergenceWarning, module="sklearn")
        start = process_time()
        predicted = model.fit(X, y).predict(X_test)
        return 100 * np.mean(predicted != y_test), process_time() - start


def compare(name, X, y, splits, ours=({},), peers=PEERS):
    models = [(Backprop, options) for options in ours] + [(MLPClassifier, o) for o in peers]
    runs = [[run(*model, X, y, seed) for model in models] for seed in range(splits)]
    means = np.mean(runs, axis=0)
    rows = [
        {
            "model": f"`{kind.__name__}({', '.join(f'{k}={v!r}' for k, v in options.items())})`",
            "test error, %": f"{error:.1f}",
            "time, ms": 1e3 * time,
            "time ratio": f"{time / means[0, 1]:.1f}",
        }
        for (kind, options), (error, time) in zip(models, means, strict=True)
    ]
    count = f"{splits} splits" if splits > 1 else "one split"
    return f"{name}: {len(X):,} rows, {X.shape[1]} columns, {count}", rows


def arrays(table, target):
    table = table.dropna()
    return table.drop(columns=target).to_numpy(float), np.unique_inverse(table[target])[1]


def clusters(n):
    return make_classification(n, 30, n_informative=10, n_classes=3, random_state=1)


def tables():
    biopsy = arrays(load_biopsy(), "diagnosis")
    yield compare("Biopsy", *biopsy, splits=20)
    yield compare("Glass", *arrays(load_glass(), "type"), splits=20)
    wide = [{}, {"hidden": (16,)}]
    yield compare("Digits", *load_digits(return_X_y=True), splits=5, ours=wide)
    yield compare("Gaussian clusters", *clusters(10_000), splits=1, ours=wide)
    large = [*wide, {"batch_size": 200}]
    stopping_early = [peer for peer in PEERS if "early_stopping" in peer or "solver" in peer]
    yield compare("Gaussian clusters", *clusters(100_000), 1, ours=large, peers=stopping_early)
    online = {"batch_size": 1, "learning_rate": 0.05, "max_epochs": 20, "stop": None}
    peer = {
        "hidden_layer_sizes": (16,),
        "activation": "tanh",
        "solver": "sgd",
        "batch_size": 1,
        "momentum": 0,
        "max_iter": 20,
    }
    yield compare(
        "Online training, biopsy", *biopsy, 2, [online | {"validation_fraction": 0}], [peer]
    )
