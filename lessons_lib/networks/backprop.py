"""A classifier trained by backpropagation, which keeps its learning curves and its best weights."""

import math
import warnings
from collections.abc import Sequence
from itertools import pairwise
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import log_expit, softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import check_random_state, check_scalar
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted

from .learning_rules import GradientDescent, LearningRule, Rprop
from .multilayer import Network, starting_network
from .parameters import check_positive, check_share, check_whole
from .preparation import FEWEST_VALIDATION_ROWS, hold_out, mean_and_scale, validated
from .stopping import Patience, Rule, stopping_rule
from .training import Patterns, train

MAX_WEIGHTS = 50_000_000
MANY_TARGETS = 5000  # enough to settle the weights of a wide middle layer
LARGE = 10**6  # patterns x weights
PATIENT_EPOCHS, PATIENT_STEPS = 25, 1000


class Backprop(ClassifierMixin, BaseEstimator):
    """A multilayer network that learns by descending the specific error (1/2) sum (t - y)^2.

    Every element is a weighted sum with a bias. Two classes share one sigmoid output, read with a
    threshold of 0.5; more classes get one each, and the highest wins.

    Parameters
    ----------
    hidden : the number of elements in each middle layer. "auto" is one layer of 16, or of 64 if
        the training rows times the outputs come to 5,000 or more.
    transfer : the middle layers' transfer function: "tanh", "sigmoid", "sine", "linear" or
        "radial basis".
    learning_rate : a number for gradient descent on a batch's mean error. "auto" is Rprop, which
        finds a step for each weight; with a `batch_size`, descent at a rate to suit that size.
    momentum : the share of the previous change that gradient descent adds to the next.
    batch_size : patterns per update: 1 is online training, and None is batch training.
    max_epochs : the most passes over the training set.
    stop : a rule of `lessons_lib.networks.stopping`, or its name: "GL5", "PQ0.5", "UP3",
        "patience25". "auto" is a patience of 25 epochs, and of at least 1,000 steps for gradient
        descent. Training also ends when the training error vanishes or stands still for that long.
        None runs all `max_epochs`.
    validation_fraction : the share of each class held out to choose the best epoch. If that comes
        to fewer than ten rows, none is held out and the training error chooses.
    standardize : shift and scale each column to mean 0 and standard deviation 1 first.
    random_state : seeds the starting weights, the validation split and the order of the patterns.

    Attributes
    ----------
    training_curve_, validation_curve_ : the squared error percentage after each epoch; entry 0 is
        before training. The second is empty without a validation set.
    n_epochs_, best_epoch_, stop_reason_ : how long it ran, whose weights it kept, why it ended.
    network_ : the `Network`, which takes the inputs (X - mean_) / scale_.

    >>> X, y = [[0, 0], [0, 1], [1, 0], [1, 1]], ["same", "differ", "differ", "same"]
    >>> Backprop(random_state=0).fit(X, y).predict([[1, 0], [1, 1]]).tolist()
    ['differ', 'same']
    """

    mean_: np.ndarray
    scale_: np.ndarray

    def __init__(
        self,
        hidden: int | Sequence[int] | str = "auto",
        *,
        transfer: str = "tanh",
        learning_rate: float | str = "auto",
        momentum: float = 0.0,
        batch_size: int | None = None,
        max_epochs: int = 3000,
        stop: str | Rule | None = "auto",
        validation_fraction: float = 0.2,
        standardize: bool = True,
        random_state: int | np.random.RandomState | None = None,
    ) -> None:
        self.hidden = hidden
        self.transfer = transfer
        self.learning_rate = learning_rate
        self.momentum = momentum
        self.batch_size = batch_size
        self.max_epochs = max_epochs
        self.stop = stop
        self.validation_fraction = validation_fraction
        self.standardize = standardize
        self.random_state = random_state

    def fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        *,
        X_val: ArrayLike | None = None,
        y_val: ArrayLike | None = None,
    ) -> Self:
        """Train on X and y. `X_val` and `y_val` are a validation set to use instead of a split."""
        self._check_parameters(X_val, y_val)
        rng = np.random.default_rng(check_random_state(self.random_state).randint(2**31))
        rows, labels = validated(self, X, y)
        check_classification_targets(labels)
        classes, codes = np.unique(labels, return_inverse=True)
        if len(classes) < 2:
            raise ValueError(f"y holds only one class ({labels[0]}): there is nothing to learn")

        if X_val is None:
            held = hold_out(codes, self.validation_fraction, rng)
            rows_val, labels_val = rows[held], labels[held]
            rows, labels = rows[~held], labels[~held]
            if not held.any() and self.stop not in ("auto", None):
                warnings.warn(
                    f"stop={self.stop!r} has no validation error to watch: validation_fraction "
                    f"holds out fewer than {FEWEST_VALIDATION_ROWS} rows. Raise it, or pass X_val.",
                    stacklevel=2,
                )
        else:
            rows_val, labels_val = validated(self, X_val, y_val, reset=False)
            if unknown := set(labels_val.tolist()) - set(classes.tolist()):
                raise ValueError(f"y_val holds classes that y does not: {unknown}")
        self.classes_ = classes
        unchanged = np.zeros(rows.shape[1]), np.ones(rows.shape[1])
        self.mean_, self.scale_ = mean_and_scale(rows) if self.standardize else unchanged
        training, validation = self._patterns(rows, labels), self._patterns(rows_val, labels_val)
        self.network_ = self._new_network(training, rng)
        self._train(training, validation, rng)
        return self

    def outputs(self, X: ArrayLike) -> np.ndarray:
        """The sigmoid outputs y: a column for each class, or the second class's alone of two."""
        return self._output_layer(X)[1]

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        """The outputs divided by their sum; 1 - y and y for two classes."""
        # In logarithms, because every output of a strange pattern may underflow to zero.
        return softmax(log_expit(self._scores(X)), axis=1)

    def predict(self, X: ArrayLike) -> np.ndarray:
        """The class with the highest output."""
        winners = self._scores(X).argmax(axis=1)
        return self.classes_[winners]

    def _train(self, training: Patterns, validation: Patterns, rng: np.random.Generator) -> None:
        """Settle what "auto" stands for, train, and keep the record."""
        n_patterns = len(training[0])
        rule, patience = self._learning_rule(n_patterns), self._patience(n_patterns)
        stop = Patience(patience) if self.stop == "auto" else self.stop
        if isinstance(rule, Rprop) and self._suits_single_precision(training, validation):
            self.network_.set_precision(np.float32)
        run = train(
            self.network_,
            training,
            validation,
            rule,
            stop=None if stop is None else stopping_rule(stop),
            patience=patience,
            batch_size=self.batch_size,
            max_epochs=self.max_epochs,
            rng=rng,
        )
        self.network_.set_precision(float)
        if isinstance(rule, GradientDescent) and run.reason == "diverged":
            warnings.warn(
                f"Training diverged with learning_rate={rule.learning_rate:g}: its steps are too "
                f"long. The weights of epoch {run.best_epoch} were kept. Lower learning_rate"
                + ("." if self.standardize else ", or set standardize=True."),
                ConvergenceWarning,
                stacklevel=3,
            )
        self.training_curve_, self.validation_curve_ = run.training_curve, run.validation_curve
        self.n_epochs_, self.best_epoch_ = run.n_epochs, run.best_epoch
        self.stop_reason_ = run.reason

    def _suits_single_precision(self, training: Patterns, validation: Patterns) -> bool:
        """Rprop reads only a gradient's signs. Seven digits find those, in half the time."""
        return (
            len(training[0]) * self.network_.w.size >= LARGE
            and self.transfer == "tanh"
            and self.standardize
            and abs(validation[0]).max(initial=0) < 1e20  # a wild value there could overflow
        )

    def _learning_rule(self, n_patterns: int) -> LearningRule:
        if not isinstance(self.learning_rate, str):
            return GradientDescent(self.learning_rate, self.momentum)
        if self.batch_size is None:
            return Rprop()
        # The noise in a mean of b gradients falls like 1 / sqrt(b), so the step may grow to match.
        rate = min(0.2 * min(self.batch_size, n_patterns) ** 0.5, 2.0)
        return GradientDescent(rate * (1 - self.momentum), self.momentum)

    def _patience(self, n_patterns: int) -> int:
        """The epochs to wait on a flat curve. Gradient descent needs many steps for a plateau."""
        if self.learning_rate == "auto" and self.batch_size is None:
            return PATIENT_EPOCHS
        steps_per_epoch = math.ceil(n_patterns / (self.batch_size or n_patterns))
        return max(PATIENT_EPOCHS, PATIENT_STEPS // steps_per_epoch)

    def _new_network(self, training: Patterns, rng: np.random.Generator) -> Network:
        X, targets = training
        hidden = np.ravel(self.hidden).tolist()
        if hidden == ["auto"]:
            hidden = [64 if targets.size >= MANY_TARGETS else 16]
        sizes = [X.shape[1], *hidden, targets.shape[1]]
        if sum((n + 1) * m for n, m in pairwise(sizes)) > MAX_WEIGHTS:
            raise ValueError(f"hidden={self.hidden!r} needs more than {MAX_WEIGHTS:,} weights")
        return starting_network(sizes, self.transfer, targets.mean(axis=0), rng)

    def _patterns(self, X: np.ndarray, y: np.ndarray) -> Patterns:
        coded = self.classes_[1:] if len(self.classes_) == 2 else self.classes_
        return (X - self.mean_) / self.scale_, (y[:, None] == coded).astype(float)

    def _output_layer(self, X: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
        check_is_fitted(self, "stop_reason_")
        X = validated(self, X, reset=False)
        return self.network_.forward((X - self.mean_) / self.scale_)[-1]

    def _scores(self, X: ArrayLike) -> np.ndarray:
        """Each class's effective input I, which still ranks them when their outputs round to 0."""
        I = self._output_layer(X)[0]
        return np.hstack([-I, I]) if len(self.classes_) == 2 else I

    def _check_parameters(self, X_val: ArrayLike | None, y_val: ArrayLike | None) -> None:
        hidden = np.ravel(self.hidden).tolist()
        if hidden != ["auto"] and not all(isinstance(size, int) and size > 0 for size in hidden):
            raise ValueError(
                f'hidden must be "auto" or positive whole numbers; got {self.hidden!r}'
            )
        check_positive("learning_rate", self.learning_rate, also=["auto"])
        check_share("momentum", self.momentum)
        check_share("validation_fraction", self.validation_fraction)
        check_whole("batch_size", self.batch_size, 1, also=[None])
        check_whole("max_epochs", self.max_epochs, 1)
        if self.momentum and self.learning_rate == "auto" and self.batch_size is None:
            raise ValueError("momentum needs gradient descent: give a learning_rate or batch_size")
        check_scalar(self.standardize, "standardize", (bool, np.bool_))
        if self.stop not in ("auto", None):
            stopping_rule(self.stop)
        if (X_val is None) != (y_val is None):
            raise ValueError("X_val and y_val must be given together")
