"""Links between modules: how often two neurons have won together."""

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from .modules import NO_WINNER, activity


class Associations:
    """n_jk, the number of rows on which neurons j and k both won, for every two modules.

    >>> links = Associations(np.array([[0, 0], [0, 0], [0, 1], [1, 1]]), sizes=[2, 2])
    >>> links.counts[links.neurons(0), links.neurons(1)].toarray()
    array([[2., 1.],
           [0., 1.]])
    """

    def __init__(self, winners: np.ndarray, sizes: ArrayLike) -> None:
        self.sizes = np.asarray(sizes)
        active = activity(winners, self.sizes)
        self.counts = sparse.csc_array(active.T @ active)
        self.wins = self.counts.diagonal()

    def neurons(self, m: int) -> slice:
        """Module m's rows and columns in `counts`."""
        return slice(self.sizes[:m].sum(), self.sizes[: m + 1].sum())

    def votes(self, m: int, winners: np.ndarray) -> np.ndarray:
        """How strongly each row's other winners expect each neuron k of module m, as a logarithm.

        With p_k for k's share of its module's wins, and a sum over the M other winners j,

            vote_k = log p_k + sum_j log(1 + n_jk / p_k) / sqrt(M).

        Dividing by 1 would be naive Bayes, which takes the winners for independent witnesses;
        dividing by M would take them all for one witness.
        """
        wins = np.maximum(self.wins[self.neurons(m)], 0.5)  # a moved neuron may never have won
        p = wins / wins.sum()
        others = np.where(np.arange(len(self.sizes)) == m, NO_WINNER, winners)
        evidence = (self.counts[:, self.neurons(m)] * (1 / p)).log1p()
        witnesses = np.maximum(1, (others != NO_WINNER).sum(axis=1, keepdims=True))
        return np.log(p) + (activity(others, self.sizes) @ evidence).toarray() / np.sqrt(witnesses)
