"""Training a multilayer network epoch by epoch, until something says to stop."""

from typing import Literal, NamedTuple

import numpy as np

from .errors import error_percentage
from .learning_rules import GradientDescent, LearningRule
from .multilayer import Network
from .stopping import Rule, progress

Patterns = tuple[np.ndarray, np.ndarray]  # inputs and targets, a row for each pattern

# One update of this size takes a sigmoid from 0.5 to 0.99995, where no slope is left to undo it.
RUNAWAY_CHANGE = 10


class Record(NamedTuple):
    """The error percentages after each epoch, whose weights were kept, and why training ended."""

    training_curve: np.ndarray
    validation_curve: np.ndarray
    n_epochs: int
    best_epoch: int
    reason: str


def train(
    net: Network,
    training: Patterns,
    validation: Patterns,
    rule: LearningRule,
    *,
    stop: Rule | None,
    patience: int,
    batch_size: int | None,
    max_epochs: int,
    rng: np.random.Generator,
) -> Record:
    """Measure, remember the best weights, ask whether to stop, learn for an epoch; repeat.

    `net` is left with its best weights. If `validation` has no rows, the training error judges.
    `patience` is the number of epochs for which the training error may stand still.
    """
    layout: Literal["F", "C"] = "F" if batch_size is None else "C"  # only batches pick out rows
    X, targets, X_val, targets_val = (
        np.asarray(part, net.w.dtype, layout) for part in (*training, *validation)
    )
    E_tr: list[float] = []
    E_va: list[float] = []
    judge = E_va if len(X_val) else E_tr
    best_epoch, best_w, reason = 0, net.w.copy(), "max_epochs"
    for epoch in range(max_epochs + 1):
        if batch_size is None:
            y, gradient = net.output_and_gradient(X, targets)
            gradients = iter([gradient])
        else:  # each gradient is computed only when its turn comes, after the previous step
            y, batches = net.output(X), _batches(training, batch_size, rng)
            gradients = (net.gradient(*batch) for batch in batches)
        E_tr.append(error_percentage(targets, y))
        if len(X_val):
            E_va.append(error_percentage(targets_val, net.output(X_val)))
        if judge[-1] < judge[best_epoch]:
            best_epoch, best_w = epoch, net.w.copy()
        if epoch and stop and (finished := _finished(E_tr, E_va, stop, patience)):
            reason = finished
            break
        if epoch == max_epochs:
            break
        if not all(_update(net, rule(gradient)) for gradient in gradients):
            reason = "diverged"
            break

    net.w[:] = best_w
    if isinstance(rule, GradientDescent) and _got_worse(E_tr):
        reason = "diverged"
    return Record(np.array(E_tr), np.array(E_va), epoch, best_epoch, reason)


def _batches(patterns: Patterns, size: int, rng: np.random.Generator) -> list[Patterns]:
    """One epoch's batches, in a fresh random order."""
    order = rng.permutation(len(patterns[0]))
    X, targets = (part[order] for part in patterns)
    return [(X[i : i + size], targets[i : i + size]) for i in range(0, len(X), size)]


def _update(net: Network, change: np.ndarray) -> bool:
    """Change the weights, and say whether the change was of a sane size."""
    net.w += change
    return bool(abs(change).max() < RUNAWAY_CHANGE)


def _finished(E_tr: list[float], E_va: list[float], stop: Rule, patience: int) -> str | None:
    """Why training should end here, if it should. No rule is sure to fire, hence the last two."""
    if E_va and stop(E_tr, E_va):
        return getattr(stop, "__name__", repr(stop))
    if E_tr[-1] < 1e-4 * E_tr[0]:
        return "training set learnt"
    if len(E_tr) > patience and progress(E_tr, patience) < 0.1:
        return "no progress"
    return None


def _got_worse(E_tr: list[float]) -> bool:
    """Whether the last five epochs were all clearly worse than the untrained network."""
    return len(E_tr) > 1 and not min(E_tr[1:][-5:]) <= 1.05 * E_tr[0]
