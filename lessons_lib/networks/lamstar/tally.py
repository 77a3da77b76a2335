"""What the links remember: wins, rewards and errors, whichever rule turns them into links."""

import numpy as np

from .modules import activity


class Tally:
    """All that the links remember, with a row for each neuron of each module in turn."""

    def __init__(self, n_modules: int, n_classes: int) -> None:
        self.sizes = np.zeros(n_modules, dtype=int)  # neurons in each module
        self.totals = np.zeros(n_classes)  # n_c, the rows of each class
        self.counts = np.zeros((0, n_classes))  # n_jc, neuron j's wins on rows of class c
        self.changes = np.zeros((0, n_classes))  # rewards less punishments, where errors give them
        self.errors = np.zeros((0, 1))  # E_j, the squared error of the rows that neuron j won

    @property
    def wins(self) -> np.ndarray:
        """n_j, as a column."""
        return self.counts.sum(axis=1, keepdims=True)

    def by_module(self, table: np.ndarray) -> list[np.ndarray]:
        """A table with a row for each neuron, cut into one for each module."""
        return np.split(table, np.cumsum(self.sizes)[:-1])

    def make_room(self, sizes: np.ndarray) -> None:
        """Give new neurons empty rows."""
        at, self.sizes = np.repeat(np.cumsum(self.sizes), sizes - self.sizes), sizes
        if len(at):
            self.counts, self.changes, self.errors = (
                np.insert(table, at, 0, axis=0)
                for table in (self.counts, self.changes, self.errors)
            )

    def forget(self, kept: float) -> None:
        """Keep this share of everything."""
        for table in (self.totals, self.counts, self.changes, self.errors):
            table *= kept

    def count(self, winners: np.ndarray, y: np.ndarray, weights: np.ndarray) -> None:
        """Add rows, each with its weight, to n_c and n_jc."""
        targets = np.eye(len(self.totals))[y] * weights[:, None]
        self.totals += weights @ targets.astype(bool)
        self.counts += activity(winners, self.sizes).T @ targets
