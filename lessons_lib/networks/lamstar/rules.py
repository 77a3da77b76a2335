"""Link rules: how wins and labels become links from neurons to classes.

A rule holds only its settings. What it has learnt is in a `Tally`, the same for every rule.
"""

import numpy as np
from scipy import sparse
from scipy.special import softmax
from sklearn.base import BaseEstimator

from ..parameters import check_number, check_whole
from .modules import NO_WINNER, activity
from .tally import Tally  # older pickles look for it in this module

MAX_EPOCHS = 100_000


def per_win(table: np.ndarray, wins: np.ndarray) -> np.ndarray:
    """Divide each row by its wins; a row without any gives 0."""
    return np.divide(table, wins, out=np.zeros_like(table), where=wins > 1e-300)


class LinkRule(BaseEstimator):
    """What a rule provides. Subclass it and define `links` to try a rule of your own."""

    epochs = 1

    def check(self) -> None:
        """Refuse settings that make no sense."""
        check_whole("epochs", self.epochs, 1, MAX_EPOCHS)

    def train(
        self,
        tally: Tally,
        winners: np.ndarray,
        y: np.ndarray,
        weights: np.ndarray,
        rng: np.random.Generator,
    ) -> None:
        """One pass over the rows, in order. Rules that need only the counts do nothing."""

    def links(self, tally: Tally) -> np.ndarray:
        """L_jc, neurons by classes."""
        raise NotImplementedError

    def bias(self, tally: Tally) -> np.ndarray:
        """Each class's score before any link is added."""
        return np.zeros_like(tally.totals)

    def scores(self, tally: Tally, active: sparse.csr_array) -> np.ndarray:
        """The bias plus the links of the active neurons."""
        return self.bias(tally) + active @ self.links(tally)

    def shares(self, tally: Tally, active: sparse.csr_array) -> np.ndarray:
        """Numbers proportional to the class probabilities, in the same order as the scores."""
        return softmax(self.scores(tally, active), axis=1)


class EverySample(LinkRule):
    """Every row rewards its winners' links to its class, and punishes their other links.

    That adds up to L_jc = (reward + punishment) n_jc - punishment n_j. Normalised links are
    L_jc / n_j, so that a busy neuron has no more say than a quiet one.
    """

    def __init__(
        self, reward: float = 1.0, punishment: float = 1.0, normalised: bool = False
    ) -> None:
        self.reward, self.punishment, self.normalised = reward, punishment, normalised

    def check(self) -> None:
        super().check()
        check_number("reward", self.reward, 1e-100, 1e100)
        check_number("punishment", self.punishment, 0, 1e100)

    def _scaled(self, table: np.ndarray, tally: Tally) -> np.ndarray:
        return per_win(table, tally.wins) if self.normalised else table

    def links(self, tally: Tally) -> np.ndarray:
        raw = (self.reward + self.punishment) * tally.counts - self.punishment * tally.wins
        return self._scaled(raw, tally)

    def shares(self, tally: Tally, active: sparse.csr_array) -> np.ndarray:
        return active @ self._scaled(tally.counts, tally)


class OnMistakes(EverySample):
    """Only a row whose class does not lead changes links: it rewards the winners' links to its
    class and punishes those to the best rival. This is the perceptron, with winners as inputs.
    """

    def __init__(
        self,
        reward: float = 1.0,
        punishment: float = 1.0,
        normalised: bool = False,
        epochs: int = 20,
    ) -> None:
        super().__init__(reward, punishment, normalised)
        self.epochs = epochs

    def links(self, tally: Tally) -> np.ndarray:
        return self._scaled(tally.changes, tally)

    def shares(self, tally: Tally, active: sparse.csr_array) -> np.ndarray:
        return softmax(self.scores(tally, active) / self.reward, axis=1)

    def train(
        self,
        tally: Tally,
        winners: np.ndarray,
        y: np.ndarray,
        weights: np.ndarray,
        rng: np.random.Generator,
    ) -> None:
        # A last row that is never changed stands for "no winner".
        starts = np.cumsum(tally.sizes) - tally.sizes
        neurons = np.where(winners == NO_WINNER, -1, winners + starts)
        L = np.vstack([self.links(tally), np.zeros_like(tally.totals)])
        scale = np.append(self._scaled(np.ones_like(tally.errors), tally), 0)
        own = np.eye(L.shape[1], dtype=bool)[y]
        i = 0
        while i < len(y):
            # Nothing changes until the next mistake, so the rows before it are scored together.
            ahead = slice(i, i + 32)
            scores = L.take(neurons[ahead].T, axis=0).sum(axis=0)
            wrong = (scores >= scores[own[ahead]][:, None]) > own[ahead]
            k, rival = divmod(int(wrong.argmax()), L.shape[1])
            if not wrong[k, rival]:
                i += 32
                continue
            i += k
            scores[k, y[i]] = -np.inf
            j = neurons[i]
            step = weights[i] * scale[j]
            L[j, y[i]] += self.reward * step
            L[j, scores[k].argmax()] -= self.punishment * step
            i += 1
        tally.changes = L[:-1] * tally.wins if self.normalised else L[:-1]


class NaiveBayes(LinkRule):
    """A link is the logarithm of how often the neuron wins among its class's rows.

    L_jc = log((n_jc + smoothing) / the sum of the same over j's module); the bias is the log prior.
    """

    def __init__(self, smoothing: float = 0.1) -> None:
        self.smoothing = smoothing

    def check(self) -> None:
        check_number("smoothing", self.smoothing, 1e-100, 1e100)

    def links(self, tally: Tally) -> np.ndarray:
        modules = tally.by_module(tally.counts + self.smoothing)
        return np.log(np.vstack([counts / counts.sum(axis=0) for counts in modules]))

    def bias(self, tally: Tally) -> np.ndarray:
        return np.log(np.maximum(tally.totals / tally.totals.sum(), 1e-300))


class Graded(LinkRule):
    """Reward and punishment in proportion to the error e = target - softmax(scores).

    For each batch of rows, with M modules, every winner j adds |e|^2 to its own error E_j and then
    rate e / sqrt(M (1 + E_j)) to its links. The bias is log(n_c + 1). With `dropout`, each winner
    is left out of each presentation with that probability, so the links learn to do without it.
    """

    def __init__(
        self, rate: float = 2.0, epochs: int = 20, batch_size: int = 128, dropout: float = 0.3
    ) -> None:
        self.rate, self.epochs, self.batch_size, self.dropout = rate, epochs, batch_size, dropout

    def check(self) -> None:
        super().check()
        check_number("rate", self.rate, 1e-100, 1e100)
        check_whole("batch_size", self.batch_size, 1)
        check_number("dropout", self.dropout, 0, 0.99)

    def links(self, tally: Tally) -> np.ndarray:
        return tally.changes

    def bias(self, tally: Tally) -> np.ndarray:
        return np.log1p(tally.totals)

    def train(
        self,
        tally: Tally,
        winners: np.ndarray,
        y: np.ndarray,
        weights: np.ndarray,
        rng: np.random.Generator,
    ) -> None:
        if self.dropout:
            winners = np.where(rng.random(winners.shape) < self.dropout, NO_WINNER, winners)
        targets = np.eye(len(tally.totals))
        for rows in (slice(i, i + self.batch_size) for i in range(0, len(y), self.batch_size)):
            active = activity(winners[rows], tally.sizes)
            e = targets[y[rows]] - self.shares(tally, active)
            sums = active.T @ (weights[rows, None] * np.column_stack([e, (e**2).sum(axis=1)]))
            tally.errors += sums[:, -1:]
            tally.changes += sums[:, :-1] * (
                self.rate / np.sqrt(len(tally.sizes) * (1 + tally.errors))
            )


RULES = {
    "always": EverySample(),
    "normalised": EverySample(normalised=True),
    "mistakes": OnMistakes(),
    "bayes": NaiveBayes(),
    "graded": Graded(),
}
