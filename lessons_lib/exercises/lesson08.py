"""The exercises of lesson 08, on missing data and link rules."""

import numpy as np

from lessons_lib.teaching import Exercise


def _with_holes(rng: np.random.Generator, d: int) -> tuple[np.ndarray, np.ndarray]:
    s, w = rng.normal(size=(2, d))
    s[rng.choice(d, 2, replace=False)] = np.nan
    return s, w


def _with_gaps(rng: np.random.Generator, d: int) -> tuple[np.ndarray]:
    return (np.array([_with_holes(rng, d)[0] for _ in range(3)]),)


EXERCISES = [
    Exercise(
        "08-partial-city-block",
        right=lambda s, w: np.nansum(abs(s - w)) * len(s) / np.isfinite(s).sum(),
        cases=lambda rng: [
            (np.array([3.0, np.nan, 1.0, 4.0]), np.array([1.0, 5.0, 2.0, 1.0])),
            *(_with_holes(rng, d) for d in (5, 8)),
        ],
        mistakes={
            "This is the sum over the known entries. Scale it up to the full length.": (
                lambda s, w: np.nansum(abs(s - w))
            ),
            "This is the mean gap. Multiply it by the length of the subword.": (
                lambda s, w: np.nanmean(abs(s - w))
            ),
            "This reads a hole as 0. Leave the hole out.": (
                lambda s, w: np.sum(abs(np.nan_to_num(s) - w))
            ),
            "The factor has no root here, because the city block squares nothing.": (
                lambda s, w: np.nansum(abs(s - w)) / np.sqrt(np.isfinite(s).mean())
            ),
            "The city block takes no root at the end.": (
                lambda s, w: np.sqrt(len(s) * np.nanmean(abs(s - w)))
            ),
            "Gaps of opposite signs cancel here. Take their absolute values.": (
                lambda s, w: len(s) * np.nanmean(s - w)
            ),
            "Divide by the number of known entries, not by the number of holes.": (
                lambda s, w: np.nansum(abs(s - w)) * len(s) / np.isnan(s).sum()
            ),
            "One NaN makes a whole sum NaN. np.nansum and np.nanmean leave the holes out.": (
                lambda s, w: np.sum(abs(s - w))
            ),
            "The factor is upside down. It is d / k, which makes the sum larger.": (
                lambda s, w: np.nansum(abs(s - w)) * np.isfinite(s).mean()
            ),
        },
        hints=[
            "Suppose that each missing gap is as large as the average known one.",
            "`np.nanmean` takes the mean of the entries that are not NaN.",
        ],
        working=(
            "The known gaps of $(3, ?, 1, 4)$ from $(1, 5, 2, 1)$ are 2, 1 and 3. Their mean is 2, "
            "and four such gaps make 8."
        ),
    ),
    Exercise(
        "08-outvoted",
        right=3,
        mistakes={
            "With two, the rare class still leads: 0.95 + 0.6 against 0.05 + 1.4.": 2,
            "Fewer will do. Each idle module closes the gap by 0.7 - 0.3.": 4,
            "That is where the two sums would be equal. Modules come in whole numbers.": 2.25,
            "With one, the rare class still leads: 0.95 + 0.3 against 0.05 + 0.7.": (1),
        },
        hints=[
            "Write down the sum of the shares for each class, with $k$ idle modules.",
            "Rare: $0.95 + 0.3 k$. Common: $0.05 + 0.7 k$.",
        ],
        working=(
            "$0.05 + 0.7 k > 0.95 + 0.3 k$ needs $k > 2.25$, so three. The classes are not even "
            "very unequal, and three subwords of pure noise overturn a 95% diagnosis."
        ),
    ),
    Exercise(
        "08-two-witnesses",
        right=0.9,
        rtol=1e-3,
        mistakes={
            "That is the average. Independent witnesses strengthen each other.": 0.5,
            "The prior has been left out, or the shares multiplied as they stand.": 0.25,
            "Those are the odds. Turn them into a probability.": 9,
            "The prior is missing: it must be counted once.": 81 / 82,
            "0.5 is P(c | j), not P(j | c). Each winner's factor is P(c | j) / P(c).": (0.1),
            "That is the chance that one of two coins shows heads. Use Bayes' rule.": (0.75),
            "That is the prior times both factors. Do the same for the rival, and normalise.": (
                2.5
            ),
        },
        hints=[
            "Work with odds. They start at 1 to 9. By what factor does one winner change them?",
            "One winner takes the odds from 1/9 to 1, a factor of 9. So does the other.",
        ],
        working=(
            r"The odds are $\tfrac19 \cdot 9 \cdot 9 = 9$, a probability of 0.9. A share of one "
            "half is strong evidence for a class that started at one in ten, and an average "
            "cannot see that."
        ),
    ),
    Exercise(
        "08-expected-subword",
        right=lambda together, j, W: np.average(W, axis=0, weights=together[j]),
        cases=lambda rng: [
            (np.array([[3.0, 1.0], [0.0, 5.0]]), 0, np.array([[0.0, 8.0], [4.0, 0.0]])),
            *((rng.integers(1, 20, (n, n)), 1, rng.normal(size=(n, 2))) for n in (3, 5)),
        ],
        mistakes={
            "The weights must add up to 1. Divide by their sum.": (
                lambda together, j, W: together[j] @ W
            ),
            "This uses column j. The winner's links are row j.": (
                lambda together, j, W: np.average(W, axis=0, weights=together[:, j])
            ),
            "This is the likeliest prototype alone. Take the weighted mean of them all.": (
                lambda together, j, W: W[together[j].argmax()]
            ),
            "Divide by the sum of the weights, not by the number of prototypes.": (
                lambda together, j, W: together[j] @ W / len(W)
            ),
            "Divide by the sum of row j alone, not by that of the whole table.": (
                lambda together, j, W: together[j] @ W / together.sum()
            ),
        },
        hints=[
            "Row `j` of `together` says how often each neuron $k$ has joined $j$.",
            "Turn that row into shares, and use `shares @ W`.",
        ],
        working=(
            r"$\sum_k n_{jk} \mathbf{w}_k / \sum_k n_{jk}$. Of all guesses the mean has the least "
            "squared error. It may still look like none of the prototypes: it is a blur."
        ),
    ),
    Exercise(
        "08-flags",
        right=lambda X: np.concatenate([X, X != X], axis=1),
        cases=lambda rng: [
            (np.array([[5.0, np.nan], [np.nan, 7.0], [2.0, 3.0]]),),
            *(_with_gaps(rng, d) for d in (3, 4)),
        ],
        mistakes={
            "The flags are the wrong way round: 1 means missing.": (
                lambda X: np.hstack([X, ~np.isnan(X)])
            ),
            "X == np.nan is never true, not even for NaN. Use np.isnan.": (
                lambda X: np.hstack([X, np.zeros_like(X)])
            ),
            "These are the flags alone. Keep the columns of X in front of them.": np.isnan,
            "Leave the NaN in place: a 0 would be taken for a measurement.": (
                lambda X: np.hstack([np.nan_to_num(X), np.isnan(X)])
            ),
            "The flags are below the table. They belong beside it, as new columns.": (
                lambda X: np.vstack([X, np.isnan(X)])
            ),
            "Without axis=1, np.append flattens both tables into one long row.": (
                lambda X: np.append(X, np.isnan(X))
            ),
        },
        hints=["`np.isnan(X)` is a table of True and False.", "`np.hstack` joins tables sideways."],
        working=(
            "Each flag becomes a module with a neuron for *missing* and one for *known*. Use this "
            "only if future gaps will have the same causes as past ones. Otherwise the network "
            "learns the habits of whoever filled in the forms."
        ),
    ),
]
