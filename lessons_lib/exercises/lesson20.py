"""The exercises of lesson 20, on cross-validation and leakage."""

import numpy as np

from lessons_lib.teaching import Exercise


def _standardise(rows: np.ndarray, source: np.ndarray) -> np.ndarray:
    return (rows - source.mean(axis=0)) / source.std(axis=0)


def _class_errors(y: np.ndarray, predicted: np.ndarray) -> np.ndarray:
    return np.array([np.mean(predicted[y == c] != c) for c in np.unique(y)])


def _labels(rng: np.random.Generator, classes: int) -> tuple[np.ndarray, np.ndarray]:
    y = np.repeat(np.arange(classes), 4 * np.arange(1, classes + 1))
    return y, np.where(rng.random(len(y)) < 0.5, y, rng.integers(classes, size=len(y)))


def _leaking_rows(group: np.ndarray, fold: np.ndarray) -> np.ndarray:
    return ((group[:, None] == group) & (fold[:, None] != fold)).any(axis=1)


EXERCISES = [
    Exercise(
        "20-rows-needed",
        right=3600,
        rtol=1e-3,
        mistakes={
            "That makes one standard error 0.01. We want two of them to be 0.01.": 900,
            "The factor 2 is outside the root, so it must be squared too.": 1800,
            "The factor 1 - R is missing from the variance.": 4000,
            "That is the worst case, R = 0.5. Here R is about 0.1.": 10_000,
            "That is the square root of n. Square it.": 60,
        },
        hints=[
            r"Solve $2 \sqrt{R (1 - R) / n} = 0.01$ for $n$, with $R = 0.1$.",
            r"Square both sides: $4 \times 0.09 / n = 0.0001$.",
        ],
        working=(
            r"$n = 4 R (1 - R) / 0.01^2 = 0.36 / 0.0001 = 3600$. Each further digit of precision "
            "costs a hundred times as many rows."
        ),
    ),
    Exercise(
        "20-leave-one-out",
        right=1.0,
        mistakes={
            "That is its true error. Count the training rows of each class once one is out.": 0.5,
            "The class of the row that is left out is now the smaller one, not the larger.": 0.0,
            "Give the error as a fraction between 0 and 1, not in percent.": 100,
            "That is the larger class's share of the training rows. Is its answer right?": 30 / 59,
            "That is the smaller class's share of the training rows. Which row is tested?": 29 / 59,
        },
        hints=[
            "Leave out one row of class A. How many of A and how many of B are left?",
            "29 of A and 30 of B are left. What does the classifier answer, and is that right?",
        ],
        working=(
            "Whichever row is left out, its class is now the minority, so every answer is wrong: "
            "the error is 1, though the true error is 0.5. Our proof needs the held-out row to be "
            "independent of the training rows. With the class sizes fixed it is not: the training "
            "rows reveal which class is one short. Folds that hold both classes equally avoid this."
        ),
    ),
    Exercise(
        "20-standardise",
        right=lambda training, held_out: _standardise(held_out, training),
        cases=lambda rng: [
            (np.array([[1.0, 10.0], [3.0, 30.0]]), np.array([[2.0, 50.0], [5.0, 0.0]])),
            *((rng.normal(size=(6, d)), rng.normal(2, 3, size=(3, d))) for d in (2, 4)),
        ],
        mistakes={
            "This uses the held-out rows' own mean and spread. Take both from the training rows.": (
                lambda training, held_out: _standardise(held_out, held_out)
            ),
            "This pools all the rows, which is the leak. Use the training rows alone.": (
                lambda training, held_out: _standardise(held_out, np.vstack([training, held_out]))
            ),
            "This has one mean and one spread for the whole table. Each column needs its own.": (
                lambda training, held_out: (held_out - training.mean()) / training.std()
            ),
            "The mean is the training rows', but the spread is not. Both are learnt.": (
                lambda training, held_out: (held_out - training.mean(axis=0)) / held_out.std(axis=0)
            ),
            "This spread divides by n - 1. Use np.std as it comes, which divides by n.": (
                lambda training, held_out: (
                    (held_out - training.mean(axis=0)) / training.std(axis=0, ddof=1)
                )
            ),
            "These are the training rows, standardised. Return the held-out rows.": (
                lambda training, held_out: _standardise(training, training)
            ),
            "Brackets are missing: subtract the mean first, and divide the difference.": (
                lambda training, held_out: held_out - training.mean(axis=0) / training.std(axis=0)
            ),
        },
        hints=[
            "A mean and a standard deviation are learnt. Which rows may they be learnt from?",
            "`training.mean(axis=0)` and `training.std(axis=0)` have an entry for each column.",
        ],
        working=(
            "The mean and the spread are part of the model. They come from the training rows and "
            "are applied unchanged, as they would be to a single new row, which has no spread."
        ),
    ),
    Exercise(
        "20-balanced-error",
        right=lambda y, predicted: _class_errors(y, predicted).mean(),
        cases=lambda rng: [
            (np.array([0, 0, 0, 0, 0, 1, 1]), np.array([0, 0, 0, 0, 1, 0, 1])),
            (np.array([0, 0, 0, 1]), np.array([0, 0, 0, 0])),
            *(_labels(rng, classes) for classes in (2, 3, 4)),
        ],
        mistakes={
            "This is the plain error, in which every row counts alike. Make every class count "
            "alike.": lambda y, predicted: np.mean(y != predicted),
            "This is the balanced accuracy. Count the mistakes instead.": (
                lambda y, predicted: 1 - _class_errors(y, predicted).mean()
            ),
            "This groups the rows by their predicted class. Group them by their true class.": (
                lambda y, predicted: _class_errors(predicted, y).mean()
            ),
            "This adds the classes' errors. Divide by the number of classes.": (
                lambda y, predicted: _class_errors(y, predicted).sum()
            ),
            "Divide each class's mistakes by the rows of that class, not by all the rows.": (
                lambda y, predicted: np.mean(y != predicted) / len(np.unique(y))
            ),
        },
        hints=[
            "`predicted[y == c]` are the answers for the rows of class `c`.",
            "Find the share of those that are not `c`, for each `c` in `np.unique(y)`; average.",
        ],
        working=(
            "Each class's error is the share of its own rows that were missed. Their plain mean "
            "is the error we would see if all classes were equally common."
        ),
    ),
    Exercise(
        "20-leaking-rows",
        right=lambda group, fold: _leaking_rows(group, fold).sum(),
        cases=lambda rng: [
            (np.array([7, 7, 7, 8, 8, 9]), np.array([0, 0, 1, 1, 1, 0])),
            (np.array([1, 1, 2, 2]), np.array([0, 0, 1, 1])),
            *((rng.integers(n // 2, size=n), rng.integers(3, size=n)) for n in (10, 16, 24)),
        ],
        mistakes={
            "This counts the groups that are split. Count their rows.": (
                lambda group, fold: len(set(group[_leaking_rows(group, fold)]))
            ),
            "This counts every row with a relative. One in the same fold does no harm.": (
                lambda group, fold: np.sum((group[:, None] == group).sum(axis=1) > 1)
            ),
            "This counts a row once for each relative in another fold. Count it only once.": (
                lambda group, fold: np.sum((group[:, None] == group) & (fold[:, None] != fold))
            ),
            "This counts the safe rows. Count the others.": (
                lambda group, fold: np.sum(~_leaking_rows(group, fold))
            ),
        },
        hints=[
            "When row `i` is held out, the training rows are those with `fold != fold[i]`.",
            "Row `i` leaks if `group[i] in group[fold != fold[i]]`.",
        ],
        working=(
            "A row leaks when its group also has a row in another fold, for that row is in the "
            "training set when this one is held out. The count is 0 only if no group is split."
        ),
    ),
]
