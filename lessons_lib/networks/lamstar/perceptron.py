"""One pass of learning on mistakes. Each change of the links decides whether the next row is a
mistake, so the rows cannot be taken all at once. There are two quick ways, with equal results.
"""

from typing import NamedTuple

import numpy as np

AHEAD = 32  # the most rows scored together in search of the next mistake
# The time that `_look_ahead` takes, in additions of two Python floats.
ROW_COST, MISTAKE_COST = 16, 300


class Steps(NamedTuple):
    """A mistake on row i moves neuron j's links by reward or punishment x weights[i] x scale[j]."""

    reward: float
    punishment: float
    weights: np.ndarray
    scale: np.ndarray


def learn_from_mistakes(L: np.ndarray, neurons: np.ndarray, y: np.ndarray, steps: Steps) -> None:
    """Change L, neurons by classes, in place. Row i has the winners neurons[i] and class y[i].

    >>> L, steps = np.zeros((1, 2)), Steps(3, 1, weights=np.ones(2), scale=np.ones(1))
    >>> learn_from_mistakes(L, np.array([[0], [0]]), np.array([1, 1]), steps)
    >>> L
    array([[-1.,  3.]])
    """
    own = np.eye(L.shape[1], dtype=bool)[y[:AHEAD]]
    share_wrong = _score(L, neurons[:AHEAD], own)[1].any(axis=1).mean()
    additions = neurons.size * L.shape[1] + 2 * L.size  # with the copy of L to lists and back
    if additions < len(y) * (ROW_COST + share_wrong * MISTAKE_COST):
        _row_by_row(L, neurons, y, steps)
    else:
        _look_ahead(L, neurons, y, steps, ahead=round(AHEAD / (1 + 8 * share_wrong)))


def _row_by_row(L: np.ndarray, neurons: np.ndarray, y: np.ndarray, steps: Steps) -> None:
    """On plain lists: a few additions take far less time than one call of NumPy."""
    classes, scale = L.T.tolist(), steps.scale.tolist()  # each class is the list of links to it
    reward, punishment = float(steps.reward), float(steps.punishment)
    rows = zip(*neurons.T.tolist(), strict=True)
    for winners, c, weight in zip(rows, y.tolist(), steps.weights.tolist(), strict=True):
        own = leader = classes[c]
        best = 0.0
        for j in winners:
            best += own[j]
        for rival in classes:
            if rival is not own:
                score = 0.0
                for j in winners:
                    score += rival[j]
                if score > best or (score == best and leader is own):  # a tie is a mistake
                    best, leader = score, rival
        if leader is not own:
            for j in winners:
                step = weight * scale[j]
                own[j] += reward * step
                leader[j] -= punishment * step
    L.T[:] = classes


def _look_ahead(
    L: np.ndarray, neurons: np.ndarray, y: np.ndarray, steps: Steps, ahead: int
) -> None:
    """Nothing changes until the next mistake, so the rows before it are scored together."""
    own, i = np.eye(L.shape[1], dtype=bool)[y], 0
    while i < len(y):
        scores, wrong = _score(L, neurons[i : i + ahead], own[i : i + ahead])
        k, rival = divmod(int(wrong.argmax()), L.shape[1])
        if not wrong[k, rival]:
            i += ahead
            continue
        i += k
        scores[k, y[i]] = -np.inf
        j = neurons[i]
        step = steps.weights[i] * steps.scale[j]
        L[j, y[i]] += steps.reward * step
        L[j, scores[k].argmax()] -= steps.punishment * step
        i += 1


def _score(L: np.ndarray, neurons: np.ndarray, own: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each row's scores, and which other classes score as much as its `own` or more."""
    scores = L.take(neurons.T, axis=0).sum(axis=0)
    return scores, (scores >= scores[own][:, None]) > own
