"""Questions to put to a trained network. Graupe poses them; the formulas are our choice."""

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils.validation import check_is_fitted

from .associations import Associations
from .inputs import read_rows
from .modules import NO_WINNER, SLACK
from .network import LAMSTAR


def confidence(net: LAMSTAR, X: ArrayLike) -> np.ndarray:
    """For each row, the best class's probability less the runner-up's: 0 is a tie, 1 no contest.

    >>> net = LAMSTAR(rule="always").fit([[0], [0], [0], [0], [1], [1]], list("aaabab"))
    >>> confidence(net, [[0], [1]]).round(3)
    array([0.5, 0. ])
    """
    ranked = np.sort(net.predict_proba(X), axis=1)
    return ranked[:, -1] - (ranked[:, -2] if len(net.classes_) > 1 else 0)


def significance(net: LAMSTAR, X: ArrayLike) -> np.ndarray:
    """For each row and each module or layer, the winner's link to the decision less its link to
    the runner-up; 0 if there is no winner. With the biases, a row adds up to the decision's lead.

    >>> net = LAMSTAR(rule="normalised").fit([[0, 0], [0, 1], [1, 0], [1, 1]], list("aabb"))
    >>> significance(net, [[1, 0]])
    array([[2., 0.]])
    """
    winners = net.winners(X)
    ranked = np.argsort(-net.proba_from_winners(winners), axis=1, kind="stable")
    best, second = ranked[:, 0], ranked[:, min(1, len(net.classes_) - 1)]
    leads = np.zeros(winners.shape)
    for lead, j, L in zip(leads.T, winners.T, net.links_, strict=True):
        won = j != NO_WINNER
        lead[won] = L[j[won], best[won]] - L[j[won], second[won]]
    return leads


def redundancy(net: LAMSTAR, X: ArrayLike) -> np.ndarray:
    """Entry [a, b] says how well module a's winner tells module b's, on the rows of X.

    It is Goodman and Kruskal's lambda: the share of the wrong guesses at b's winner that knowing
    a's puts right. It is 1 if b adds nothing to a, and NaN if the two never won together. Chance
    alone raises it when a's neurons have only a few rows each.

    >>> X = [[0, 0, 0], [0, 0, 1], [1, 7, 0], [1, 7, 1]]
    >>> redundancy(LAMSTAR().fit(X, list("aabb")), X)[0]
    array([1., 1., 0.])
    """
    links = Associations(net.winners(X), net.tally_.sizes)
    M = len(links.sizes)
    module_of, table = np.repeat(np.arange(M), links.sizes), np.empty((M, M))
    for a in range(M):  # against every b at once
        counts = links.counts[:, links.neurons(a)].tocoo()
        b = module_of[counts.row]
        together = np.bincount(b, counts.data, M)
        # The best guess is b's busiest neuron: of all, or of those that join each neuron of a.
        right_without, right_with = np.zeros(M), np.zeros((M, links.sizes[a]))
        np.maximum.at(right_without, module_of, counts.sum(axis=1))
        np.maximum.at(right_with, (b, counts.col), counts.data)
        still_wrong = (together - right_with.sum(axis=1)) / np.maximum(together - right_without, 1)
        table[a] = np.where(together > 0, 1 - still_wrong, np.nan)
    return table


def novelty(net: LAMSTAR, X: ArrayLike) -> np.ndarray:
    """For each row and module, the distance to the winner in tolerances; NaN if there is none.

    Above 1, training on the row would make a new neuron.

    >>> novelty(LAMSTAR(tolerance=2).fit([[0], [5]], ["a", "b"]), [[1], [11]]).round(3).ravel()
    array([0.5, 3. ])
    """
    check_is_fitted(net, "tally_")
    rows = read_rows(net, X)
    distances = np.column_stack([module.match(rows)[1] for module in net.modules_])
    reach = np.array([module.tolerance * (1 + SLACK) for module in net.modules_])
    with np.errstate(divide="ignore", over="ignore"):  # at tolerance 0, anything new is infinite
        return np.divide(distances, reach, out=distances, where=distances > 0)
