"""The exercises of lesson 04, on overfitting and early stopping."""

import numpy as np

from lessons_lib.teaching import Exercise


def _first(fires: np.ndarray) -> int:
    """The first epoch at which a rule fires, or the last epoch."""
    return int(fires.argmax()) if fires.any() else len(fires) - 1


def _since(events: np.ndarray) -> np.ndarray:
    """For each epoch, the epochs since the latest event. Epoch 0 counts as one."""
    epochs = np.arange(len(events) + 1)
    return epochs - np.maximum.accumulate(epochs * np.r_[True, events])


def _since_record(E_va: np.ndarray) -> np.ndarray:
    return _since(np.diff(np.minimum.accumulate(E_va)) < 0)


def _patience_stop(E_va: np.ndarray, patience: int) -> int:
    return _first(_since_record(E_va) >= patience)


EXERCISES = [
    Exercise(
        "04-noise-floor",
        right=lambda q: 100 * np.mean(q - q**2),
        cases=lambda rng: [
            (np.array([0.5, 1.0]),),
            *((rng.uniform(size=size),) for size in (3, 5, 8)),
        ],
        mistakes={
            "That is the mean squared miss. The percentage is 100 times as much.": (
                lambda q: np.mean(q * (1 - q))
            ),
            "That is the error of memorising. The ideal network answers q.": (
                lambda q: 200 * np.mean(q * (1 - q))
            ),
            "This averages q first, as if the network could not tell the inputs apart.": (
                lambda q: 100 * q.mean() * (1 - q.mean())
            ),
            "This adds over the inputs. Take their mean.": lambda q: 100 * np.sum(q * (1 - q)),
            "That is the percentage of wrong answers, not of squared error.": (
                lambda q: 100 * np.mean(np.minimum(q, 1 - q))
            ),
            "The factor 1/2 belongs to the specific error, not to the percentage.": (
                lambda q: 50 * np.mean(q * (1 - q))
            ),
            "That is the floor at the easiest input. The network meets them all: average.": (
                lambda q: 100 * np.min(q * (1 - q))
            ),
            "That is the floor at each input. They are equally common, so take the mean.": (
                lambda q: 100 * q * (1 - q)
            ),
        },
        hints=[
            "The ideal network answers $y = q$ at each input. Which term is left?",
            "Work out $q(1 - q)$ for each input, then average.",
        ],
        working=(
            "With $y = q$ only $q(1 - q)$ remains, so the floor is 100 times its mean. It is 0 "
            "where the class is certain and 25 where it is a coin toss. A training error far "
            "below this floor is a symptom, not a success."
        ),
    ),
    Exercise(
        "04-cases-needed",
        right=lambda e, margin: e * (1 - e) / margin**2,
        cases=lambda rng: [
            (0.2, 0.1),
            *((rng.uniform(0.02, 0.4), rng.uniform(0.002, 0.05)) for _ in range(3)),
        ],
        mistakes={
            "Squaring both sides squares the margin too.": lambda e, margin: e * (1 - e) / margin,
            "That is the square root of n.": lambda e, margin: np.sqrt(e * (1 - e)) / margin,
            "The factor 1 - e is missing.": lambda e, margin: e / margin**2,
            "Squaring removes the root, so e (1 - e) itself is not squared.": (
                lambda e, margin: (e * (1 - e) / margin) ** 2
            ),
            "Do not round: n need not be a whole number here.": (
                lambda e, margin: np.ceil(e * (1 - e) / margin**2)
            ),
        },
        hints=[
            r"Set $\sqrt{e(1 - e)/n}$ equal to the margin.",
            "Square both sides, then solve for $n$.",
        ],
        working=(
            r"$n = e(1 - e)/\text{margin}^2$, so half the margin takes four times the cases. To "
            "measure 3% to within half a point takes 1,164. With 171 cases the standard "
            "deviation is 1.3 points: one test of that size cannot tell 2% from 4%."
        ),
    ),
    Exercise(
        "04-quotient",
        right=0.5,
        rtol=1e-3,
        mistakes={
            "The progress is in parts per thousand, and the loss in percent.": 5.0,
            "That is upside down. The loss is divided by the progress.": 2.0,
            "The progress compares the strip's mean with its minimum, not its first entry.": 0.25,
            "That is the generalisation loss. Divide it by the progress.": 10.0,
            "That is the progress. Divide the generalisation loss by it.": 20.0,
            "The loss is in percent: multiply it by 100.": 0.005,
            "The loss is measured against the lowest error, 4.0, not the present one.": 5 / 11,
            "The progress is in parts per thousand: multiply it by 1000.": 500.0,
        },
        hints=[
            "By how many percent does 4.4 lie above 4.0?",
            "The strip's mean is 2.04. By how many parts per thousand does it lie above 2.00?",
        ],
        working=(
            "$GL = 100\\,(4.4/4 - 1) = 10$ and $P_5 = 1000\\,(2.04/2 - 1) = 20$, so the quotient "
            "is 0.5. The loss is the same as in the worked example, but training has slowed, so "
            "the quotient is higher and PQ is closer to stopping."
        ),
    ),
    Exercise(
        "04-patience",
        right=_patience_stop,
        cases=lambda rng: [
            (np.array([9.0, 5.0, 7.0, 6.0, 6.5, 7.0, 8.0, 4.0]), 3),
            (np.array([9.0, 5.0, 5.0, 5.0, 5.0, 6.0, 7.0]), 2),
            (np.array([9.0, 7.0, 8.0, 6.0, 5.0]), 2),
            (np.array([9.0, 7.0, 8.0, 6.0, 7.0, 8.0, 9.0, 9.5]), 3),
            *((rng.uniform(4, 9, size=30).round(2), patience) for patience in (2, 4, 6)),
        ],
        mistakes={
            "One epoch late: stop as soon as the wait equals the patience.": (
                lambda E_va, patience: _first(_since_record(E_va) > patience)
            ),
            "This counts rises in a row, like UP. A dip that is no record must not reset it.": (
                lambda E_va, patience: _first(_since(np.diff(E_va) < 0) >= patience)
            ),
            "An error that only equals the record is no new record.": (
                lambda E_va, patience: _first(
                    _since(E_va[1:] <= np.minimum.accumulate(E_va)[:-1]) >= patience
                )
            ),
            "This uses the lowest error of the whole run. A rule cannot see the future.": (
                lambda E_va, patience: min(int(E_va.argmin()) + patience, len(E_va) - 1)
            ),
            "A new record must set the count back to zero.": (
                lambda E_va, patience: _first(np.cumsum(_since_record(E_va) > 0) >= patience)
            ),
            "That is the epoch whose weights are kept. Return the one at which the rule stops.": (
                lambda E_va, patience: E_va[: _patience_stop(E_va, patience) + 1].argmin()
            ),
            "The last epoch is len(E_va) - 1, since entry 0 is the untrained network.": (
                lambda E_va, patience: _first(np.r_[_since_record(E_va) >= patience, True])
            ),
            "When the rule never fires, nothing is returned. Return the last epoch then.": (
                lambda E_va, patience: next(
                    iter(np.flatnonzero(_since_record(E_va) >= patience)), None
                )
            ),
        },
        hints=[
            "Loop over the epochs. At each, only `E_va[: epoch + 1]` is known.",
            "`np.argmin` of that slice is the latest record, since it picks the first of equals.",
        ],
        working=(
            "The wait is the present epoch minus that of the lowest error so far. In the first "
            "case the record is at epoch 1, so a patience of 3 stops at epoch 4, and never sees "
            "the better error at epoch 7. Every stopping rule takes that risk."
        ),
    ),
]
