"""The exercises of lesson 09, on retrieval, forgetting and what links can store."""

import numpy as np

from lessons_lib.teaching import Exercise


def _mean_place(wins: np.ndarray, first: int = 1) -> float:
    return np.average(first + np.arange(len(wins)), weights=wins)


def _decisions(rng: np.random.Generator, n: int) -> tuple[np.ndarray, np.ndarray, float]:
    sure = rng.random(n)
    return sure, rng.random(n) > sure, np.sort(sure)[n // 3]


EXERCISES = [
    Exercise(
        "09-fewest-comparisons",
        right=lambda wins: _mean_place(-np.sort(-wins)),
        cases=lambda rng: [(np.array([1, 6, 3]),), *((rng.integers(1, 50, n),) for n in (5, 9))],
        mistakes={
            "This searches in the order given. Put the busiest neuron first.": _mean_place,
            "This tries the busiest neuron last. np.sort goes from small to large.": (
                lambda wins: _mean_place(np.sort(wins))
            ),
            "The first neuron costs one comparison, not none.": (
                lambda wins: _mean_place(-np.sort(-wins), first=0)
            ),
            "This is the total over all the wins. Divide by their number.": (
                lambda wins: _mean_place(-np.sort(-wins)) * wins.sum()
            ),
            "Divide by the total of the wins, not by the number of neurons.": (
                lambda wins: _mean_place(-np.sort(-wins)) * wins.mean()
            ),
        },
        hints=[
            "Turn the wins into shares, and put them in the best order.",
            "`np.sort(wins)[::-1]` runs from large to small. The places are 1, 2, 3, ...",
        ],
        working=(
            r"Wins of 1, 6 and 3 give $1 \cdot 0.6 + 2 \cdot 0.3 + 3 \cdot 0.1 = 1.5$. If all $N$ "
            "neurons are equally busy, every order takes $(N + 1)/2$: there is nothing to gain."
        ),
    ),
    Exercise(
        "09-half-life",
        right=lambda gamma: -1 / np.log2(gamma),
        cases=lambda rng: [(0.5,), (0.99,), *((gamma,) for gamma in rng.uniform(0.6, 1, 2))],
        mistakes={
            "This is the age at which a share 1/e is left. We want one half.": (
                lambda gamma: -1 / np.log(gamma)
            ),
            "This is the total weight of all the patterns, not the half-life.": (
                lambda gamma: 1 / (1 - gamma)
            ),
            "The fraction is upside down.": lambda gamma: -np.log2(gamma),
            "This is the formula that gives gamma from H. Solve it for H.": (
                lambda gamma: 2 ** (-1 / gamma)
            ),
            "This is the age at which a tenth is left. We want one half.": (
                lambda gamma: -1 / np.log10(gamma)
            ),
        },
        hints=[r"Solve $\gamma^H = 1/2$ for $H$.", "Take the logarithm of both sides."],
        working=(
            r"$H = \ln(1/2) / \ln \gamma$. A factor of 0.99 looks like hardly any forgetting, "
            "but its half-life is only 69 patterns."
        ),
    ),
    Exercise(
        "09-refer",
        right=lambda sure, wrong, least: (np.mean(sure < least), np.mean(wrong[sure >= least])),
        cases=lambda rng: [
            (np.array([0.9, 0.1, 0.5, 0.7, 0.8]), np.array([0, 1, 1, 0, 0], dtype=bool), 0.5),
            *(_decisions(rng, n) for n in (30, 50)),
        ],
        mistakes={
            "Divide the errors by the number of cases kept, not by the number of all cases.": (
                lambda sure, wrong, least: (np.mean(sure < least), np.mean(wrong & (sure >= least)))
            ),
            "A case exactly at the threshold is kept.": (
                lambda sure, wrong, least: (np.mean(sure <= least), np.mean(wrong[sure > least]))
            ),
            "The first result is the share kept. We want the share referred.": (
                lambda sure, wrong, least: (np.mean(sure >= least), np.mean(wrong[sure >= least]))
            ),
            "The second result is the error on the referred cases. We want it on those kept.": (
                lambda sure, wrong, least: (np.mean(sure < least), np.mean(wrong[sure < least]))
            ),
            "The first result is a count. Divide it by the number of cases.": (
                lambda sure, wrong, least: (np.sum(sure < least), np.mean(wrong[sure >= least]))
            ),
        },
        hints=[
            "Make a mask of the cases that the network keeps.",
            "The mean of a mask is a share, and `wrong[mask]` picks out those cases.",
        ],
        working=(
            "Report both numbers, always. Any classifier can be made to look accurate by letting "
            "it refuse enough cases."
        ),
    ),
    Exercise(
        "09-redundancy",
        right=0.5,
        rtol=1e-2,
        mistakes={
            "That is the share of right guesses with a's help. Compare the wrong ones.": 0.8,
            "That is the drop as a share of all 100 patterns. Divide by the wrong guesses.": 0.2,
            "That is how well b tells a. Here a is known, so take the best of each row.": 0.6,
            "That is the gain over the 60 right blind guesses. Divide by the 40 wrong ones.": (
                1 / 3
            ),
        },
        hints=[
            "Knowing nothing, you guess the column with the larger total. How often is that wrong?",
            "It is wrong 40 times. Knowing the row, you guess that row's largest entry.",
        ],
        working=(
            "The columns add up to 60 and 40, so a blind guess is wrong 40 times. Knowing the row, "
            "it is wrong $5 + 15 = 20$ times. Half of the wrong guesses are put right."
        ),
    ),
    Exercise(
        "09-fourth-corner",
        right=9,
        mistakes={
            "The lead at (0, 0) has to be subtracted, and it is negative.": 5,
            "The two known neighbours contain the links of (0, 0) as well. Take those out.": 7,
            "That is what XOR would want. The three other corners leave no choice.": -2,
        },
        hints=[
            "The two diagonals have the same sum.",
            "$D(1, 1) = D(0, 1) + D(1, 0) - D(0, 0)$.",
        ],
        working=(
            "$3 + 4 - (-2) = 9$. The better the network gets three corners of XOR right, the more "
            "firmly it gets the fourth wrong."
        ),
    ),
]
