"""Specht's probabilistic neural network."""

from collections.abc import Mapping
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import log_softmax, softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted

from .parameters import check_positive
from .parzen import PatternLayer, candidate_widths, leave_one_out
from .preparation import validated


class PNN(ClassifierMixin, BaseEstimator):
    """Bayes' decision rule, with each class's density estimated by Gaussian kernels.

    p(x | c) is proportional to the mean of exp(-|x - x_i|^2 / (2 sigma^2)) over the patterns
    x_i of class c, and the posterior P(c | x) to P(c) p(x | c). One sigma serves all features,
    so bring features in different units to one scale first.

    Parameters
    ----------
    sigma : positive number or "auto"
        The kernel's standard deviation, in the data's units. "auto" takes the width whose
        leave-one-out posteriors have the least squared error.
    priors : None, "equal", a dict by label, or a list in the order of `classes_`
        P(c). None takes each class's share of the training set.
    losses : None, a matrix, or one number per class (a list or a dict)
        `losses[a][c]` is the loss for deciding a when the truth is c; a single number is the
        loss for missing that class. `predict` takes the least expected loss.

    Attributes
    ----------
    classes_, priors_, sigma_ : the sorted labels, their priors and the width in use.
    sigmas_tried_, sigma_scores_ : the widths that "auto" tried, and their leave-one-out errors.

    Examples
    --------
    >>> pnn = PNN(sigma=1.0).fit([[0.0], [1.0], [4.0]], ["low", "low", "high"])
    >>> pnn.predict([[2.0], [3.0]]).tolist()
    ['low', 'high']
    """

    def __init__(self, sigma: float | str = "auto", priors: Any = None, losses: Any = None) -> None:
        self.sigma = sigma
        self.priors = priors
        self.losses = losses

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Store the patterns, and choose sigma if asked to."""
        check_positive("sigma", self.sigma, also=["auto"])
        patterns, y = validated(self, X, y)
        check_classification_targets(y)
        self.classes_, labels = np.unique(y, return_inverse=True)
        self._layer = PatternLayer(patterns, labels)
        self.priors_, self._losses = self._checked_priors(), self._checked_losses()
        self.sigmas_tried_, self.sigma_scores_ = np.empty(0), np.empty(0)
        self.sigma_ = self._best_sigma() if self.sigma == "auto" else float(self.sigma)
        return self

    def predict(self, X: ArrayLike) -> np.ndarray:
        """The class with the least expected loss: without losses, the most probable one."""
        scores = self._log_scores(X)
        if self._losses is not None:
            scores = -softmax(scores, axis=1) @ self._losses.T
        return self.classes_[scores.argmax(axis=1)]

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        """The posteriors P(c | x), a column for each of `classes_`. Losses play no part."""
        # A Gaussian kernel rules nothing out, so what would underflow is 2e-308 and not 0.
        return np.maximum(softmax(self._log_scores(X), axis=1), np.finfo(float).tiny)

    def predict_log_proba(self, X: ArrayLike) -> np.ndarray:
        """ln P(c | x), which stays finite long after the posterior has underflowed."""
        return log_softmax(self._log_scores(X), axis=1)

    def _log_scores(self, X: ArrayLike) -> np.ndarray:
        """ln(P(c) p(x | c)), apart from a constant in each row."""
        check_is_fitted(self, "sigma_")
        queries = validated(self, X, reset=False)
        # Equal priors add exactly 0 here, and so do not swamp a wide kernel's tiny differences.
        log_priors = np.log(self.priors_ / self.priors_.max())
        return log_priors + self._layer.log_densities(queries, self.sigma_)

    def _best_sigma(self) -> float:
        if len(self._layer.patterns) < 2:
            raise ValueError('sigma="auto" cannot leave one out of 1 sample. Give sigma a number.')
        self.sigmas_tried_ = candidate_widths(self._layer)
        priors = None if self.priors is None else self.priors_
        self.sigma_scores_ = leave_one_out(self._layer, self.sigmas_tried_, priors)
        # Where classes lie well apart, many widths are perfect; the widest claims the least.
        return float(self.sigmas_tried_[self.sigma_scores_ <= self.sigma_scores_.min() + 1e-6][-1])

    def _checked_priors(self) -> np.ndarray:
        counts = self._layer.counts
        if self.priors is None:
            return counts / counts.sum()
        if isinstance(self.priors, str) and self.priors == "equal":
            return np.full(len(counts), 1 / len(counts))
        priors = self._by_class("priors", self.priors, counts.shape)
        if not (np.all(priors > 0) and abs(priors.sum() - 1) < 1e-6):
            raise ValueError(f"priors must be positive and add up to 1, but are {priors.tolist()}.")
        return priors

    def _checked_losses(self) -> np.ndarray | None:
        if self.losses is None:
            return None
        k = len(self.classes_)
        losses = self._by_class("losses", self.losses, (k,), (k, k))
        if not np.all(np.isfinite(losses) & (losses >= 0)):
            raise ValueError(f"losses must be finite and not negative, but are {losses.tolist()}.")
        return losses if losses.ndim == 2 else losses * (1 - np.eye(k))

    def _by_class(self, name: str, given: Any, *shapes: tuple[int, ...]) -> np.ndarray:
        """A parameter as an array in the order of `classes_`."""
        classes = self.classes_.tolist()
        wanted = f"{name} must hold numbers for the {len(classes)} classes {classes}"
        # A pandas Series has labels too, and value_counts does not sort by them.
        if isinstance(given, Mapping) or hasattr(given, "items") and np.ndim(given) == 1:
            if set(given.keys()) != set(classes):
                raise ValueError(f"{wanted}, but names {list(given.keys())}.")
            given = [given[label] for label in classes]
        try:
            values = np.asarray(given, dtype=float)
        except (TypeError, ValueError):
            raise ValueError(f"{wanted}, but is {given!r}.") from None
        if values.shape not in shapes:
            raise ValueError(f"{wanted}, but has shape {values.shape}.")
        return values
