"""The classifier: modules find winners, and a link rule turns winners into a class."""

from copy import copy
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted

from ..parameters import check_number, check_whole
from .inputs import make_layers, make_modules, read_rows
from .modules import NO_WINNER, activity, find_winners
from .rules import RULES, LinkRule
from .tally import Tally

MAX_CLASSES = 1000


class LAMSTAR(ClassifierMixin, BaseEstimator):
    """Graupe's network for large memory storage and retrieval.

    A row is cut into subwords. Each has a module of neurons, in which the nearest one wins. A
    class's score is the sum of the winners' links to it, and the highest score decides. NaN means
    missing: a missing subword has no winner, and a row with no winner gets the class frequencies.

    Parameters
    ----------
    subwords : lists of column numbers or names, which may overlap. None: one for each column.
    tolerance : a subword farther than this from every neuron becomes a neuron. A Euclidean length
        in the data's units, "auto" (half the subword's spread), or one of those for each subword.
    rule : "graded", "always", "normalised", "mistakes", "bayes", or a `LinkRule` with settings.
    pull : how far a winner moves towards its subword, from 0 (it stays) to 1.
    correlations : pairs of module numbers, each of which gets a correlation layer. The layers are
        numbered after the modules, and a pair may name an earlier layer.
    half_life : the number of later rows after which a row counts half. None: never forget.
    random_state : seeds the order in which `fit` presents rows to the links, and dropout.

    Attributes
    ----------
    modules_, layers_ : the `Module` of each subword and the `CorrelationLayer` of each pair.
    links_, wins_ : for each module and then each layer, L_jc (neurons by classes) and n_j.
    n_neurons_, class_prior_, classes_

    Examples
    --------
    >>> X = [[1.0, 10.0], [1.1, 11.0], [3.0, 30.0], [3.1, 29.0]]
    >>> net = LAMSTAR().fit(X, ["small", "small", "large", "large"])
    >>> net.predict([[1.2, 12.0], [np.nan, 28.0]]).tolist()
    ['small', 'large']
    """

    def __init__(
        self,
        subwords: Any = None,
        tolerance: Any = "auto",
        *,
        rule: str | LinkRule = "graded",
        pull: float = 0.0,
        correlations: Any = None,
        half_life: float | None = None,
        random_state: Any = 0,
    ) -> None:
        self.subwords, self.tolerance, self.rule, self.pull = subwords, tolerance, rule, pull
        self.correlations, self.half_life, self.random_state = correlations, half_life, random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Start afresh: grow the neurons, move them, then train the links in shuffled epochs."""
        winners, labels, weights = self._store(*self._start(X, y, None))
        for _ in range(self.rule_.epochs):
            order = self._rng.permutation(len(labels))
            self.rule_.train(self.tally_, winners[order], labels[order], weights[order], self._rng)
        return self

    def partial_fit(self, X: ArrayLike, y: ArrayLike, classes: ArrayLike | None = None) -> Self:
        """Go on learning, with one pass over these rows in order.

        On the first call give `classes`, unless y already holds them all. Given one row at a time,
        this is the strictly online network: each row meets only the neurons born before it.
        """
        if hasattr(self, "tally_"):
            if classes is not None and not np.array_equal(np.unique(classes), self.classes_):
                raise ValueError(
                    f"classes must stay {self.classes_.tolist()}, as on the first call."
                )
            rows, y = read_rows(self, X, y)
            labels = number_labels(y, self.classes_)
        else:
            rows, labels = self._start(X, y, classes)
        stored = self._store(rows, labels)
        self.rule_.train(self.tally_, *stored, self._rng)
        return self

    def _start(self, X: ArrayLike, y: ArrayLike, classes: Any) -> tuple[np.ndarray, np.ndarray]:
        rule = RULES.get(self.rule) if isinstance(self.rule, str) else self.rule
        if not isinstance(rule, LinkRule):
            raise ValueError(f"rule must be one of {list(RULES)} or a LinkRule, not {self.rule!r}.")
        rule.check()
        check_number("half_life", self.half_life, 1e-3, 1e150, also=[None])
        rows, y = read_rows(self, X, y, reset=True)
        check_classification_targets(y)
        classes = np.unique(y if classes is None else classes)
        check_whole("The number of classes", len(classes), 1, MAX_CLASSES)
        labels, modules = number_labels(y, classes), make_modules(self, self.pull)
        layers = make_layers(self.correlations, len(modules))
        self._rng = np.random.default_rng(self.random_state)
        self.classes_, self.rule_ = classes, copy(rule)
        self.modules_, self.layers_ = modules, layers
        self.tally_ = Tally(len(modules) + len(layers), len(classes))
        return rows, labels

    def _store(self, X: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Grow, forget and count; return the rows' winners, labels and weights for the rule."""
        winners = find_winners([module.learn(X) for module in self.modules_], X)
        for layer in self.layers_:
            winners = np.column_stack([winners, layer.learn(winners).match(winners)])
        kept = 1.0 if self.half_life is None else 0.5 ** (1 / self.half_life)
        weights = kept ** np.arange(len(y))[::-1]
        self.tally_.forget(kept ** len(y))
        self.tally_.make_room(np.array([*map(len, self.modules_), *map(len, self.layers_)]))
        self.tally_.count(winners, y, weights)
        return winners, y, weights

    def with_layers(self, winners: np.ndarray) -> np.ndarray:
        """The modules' winners, followed by those that they give the correlation layers."""
        for layer in self.layers_:
            winners = np.column_stack([winners, layer.match(winners)])
        return winners

    def winners(self, X: ArrayLike) -> np.ndarray:
        """The winning neuron of each module and layer (columns) for each row; -1 for none."""
        check_is_fitted(self, "tally_")
        return self.with_layers(find_winners(self.modules_, read_rows(self, X)))

    def scores(self, X: ArrayLike) -> np.ndarray:
        """Each class's score: the sum of the winners' links, and the rule's bias if it has one."""
        active = activity(self.winners(X), self.tally_.sizes)
        return self.rule_.scores(self.tally_, active)

    def proba_from_winners(self, winners: np.ndarray) -> np.ndarray:
        """Class probabilities for winners, however they were found."""
        shares = self.rule_.shares(self.tally_, activity(winners, self.tally_.sizes))
        shares[(winners == NO_WINNER).all(axis=1) | ~shares.any(axis=1)] = self.class_prior_
        # A trace of the prior gives a tie to the larger class, here and in `predict` alike.
        return (1 - 1e-12) * shares / shares.sum(axis=1, keepdims=True) + 1e-12 * self.class_prior_

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        """Class probabilities, in the order of `classes_`."""
        return self.proba_from_winners(self.winners(X))

    def predict(self, X: ArrayLike) -> np.ndarray:
        """The class with the highest score."""
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]

    @property
    def links_(self) -> list[np.ndarray]:
        return self.tally_.by_module(self.rule_.links(self.tally_).copy())

    @property
    def wins_(self) -> list[np.ndarray]:
        return self.tally_.by_module(self.tally_.wins.ravel())

    @property
    def n_neurons_(self) -> int:
        return int(self.tally_.sizes.sum())

    @property
    def class_prior_(self) -> np.ndarray:
        return self.tally_.totals / self.tally_.totals.sum()

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags


def number_labels(y: Any, classes: np.ndarray) -> np.ndarray:
    """Each label's place in the sorted classes."""
    known = np.isin(y, classes)
    if not known.all():
        raise ValueError(
            f"y has the label {y[~known].tolist()[0]!r}, which is not among {classes.tolist()}. "
            "Give every class in `classes` on the first call to partial_fit."
        )
    return np.searchsorted(classes, y)
