"""Exercises of lesson 05: Bayes decisions."""

import numpy as np
from scipy.special import ndtr

from lessons_lib.teaching import Exercise


def _shares(weights: np.ndarray) -> np.ndarray:
    return weights / weights.sum()


EXERCISES = [
    Exercise(
        "05-second-test",
        right=0.45,
        atol=0.005,
        mistakes={
            "This is the posterior after one test. The second result is more evidence.": 9 / 108,
            "This is how often an ill person is positive twice. We want the reverse.": 0.81,
            "This leaves out the prior: it would be right if half the town were ill.": 81 / 82,
            "This is how often an ill person is positive once. We want the reverse.": 0.9,
            "This is a share of the whole town, or a product of posteriors. We want the share of "
            "the ill among those who are positive twice.": 0.0081,
            "Divide by those who are positive twice, not by all who took the test again.": 0.075,
            "Nearly: you have rounded to whole people. Keep the fractions.": 0.44,
            "The two tests are not two separate chances of being ill. Count who is positive "
            "twice.": 1 - (99 / 108) ** 2,
            "This is the chance that you are well.": 0.55,
            "These are the odds, ill to well. Divide by everyone who is positive twice.": 8.1 / 9.9,
            "That is the percentage. Give it as a number between 0 and 1.": 45,
            "Probabilities from two tests do not add. Update the first with the second.": 1 / 6,
        },
        hints=[
            "Only the 108 take the second test: 9 ill people and 99 well ones.",
            "How many of the 9 are positive again, and how many of the 99? Fractions are fine.",
        ],
        working=r"""Of the 9 ill people, $9 \times 0.9 = 8.1$ are positive again; of the 99 well
ones, $99 \times 0.1 = 9.9$. So the answer is $8.1 / 18 = 0.45$. The first test's posterior has
served as the second test's prior: `posteriors(after_positive, [0.1, 0.9])` gives the same.""",
    ),
    Exercise(
        "05-break-even",
        right=lambda false_alarm, miss: false_alarm / (false_alarm + miss),
        cases=lambda rng: [(1.0, 4.0), (1.0, 1.0), *map(tuple, rng.uniform(0.5, 60, (3, 2)))],
        mistakes={
            "The prices have changed places: a dearer miss should lower the bar.": (
                lambda a, m: m / (a + m)
            ),
            "These are the odds at which to call. Turn odds o : 1 into o / (o + 1).": (
                lambda a, m: a / m
            ),
            "This is a ratio of prices, and upside down. Set the two expected losses equal.": (
                lambda a, m: m / a
            ),
            "One half is right only when both mistakes cost the same.": lambda a, m: 0.5,
            "A false alarm does not always cost 1.": lambda a, m: 1 / (1 + m),
        },
        hints=[
            "Call the posterior of illness $P$. What does sending home cost on average?",
            r"Sending home costs $\ell_\text{miss} P$ and calling $\ell_\text{alarm} (1 - P)$.",
        ],
        working=r"""Set $\ell_\text{miss} P = \ell_\text{alarm} (1 - P)$ and collect the terms in
$P$: $P = \ell_\text{alarm} / (\ell_\text{alarm} + \ell_\text{miss})$. For our clinic that is
$1/51$, about 2%, and your 6% is well above it.""",
    ),
    Exercise(
        "05-referral",
        right=lambda false_alarm, miss, referral: np.array(
            [[0, miss], [false_alarm, 0], [referral, referral]]
        ),
        cases=lambda rng: [(1.0, 50.0, 0.5), *map(tuple, rng.uniform(0.2, 20, (3, 3)))],
        mistakes={
            "This is the transpose: each action needs a row, and each class a column.": (
                lambda a, m, r: np.array([[0, a, r], [m, 0, r]])
            ),
            "The two mistakes have changed places. Sending an ill person home is the miss.": (
                lambda a, m, r: np.array([[0, a], [m, 0], [r, r]])
            ),
            "The columns are in the wrong order: well comes first.": (
                lambda a, m, r: np.array([[m, 0], [0, a], [r, r]])
            ),
            "The first two rows have changed places: sending home comes first.": (
                lambda a, m, r: np.array([[a, 0], [0, m], [r, r]])
            ),
            "A false alarm does not always cost 1. Use false_alarm.": (
                lambda a, m, r: np.array([[0, m], [1, 0], [r, r]])
            ),
            "The referral has to be paid for when the patient is ill, too.": (
                lambda a, m, r: np.array([[0, m], [a, 0], [r, 0]])
            ),
            "The referral has to be paid for when the patient is well, too.": (
                lambda a, m, r: np.array([[0, m], [a, 0], [0, r]])
            ),
            "The new row needs a price for each class, although the two are equal.": (
                lambda a, m, r: [[0, m], [a, 0], [r]]
            ),
        },
        hints=[
            "Start from the table of losses above, and add a row.",
            "The new row has two entries: the price if truly well, and the price if truly ill.",
        ],
        working="""The new row is the same in both columns, so its expected loss is `referral` at
every reading. It wins where both other actions are risky. Try
`bayes_decision(losses_with_referral(1, 50, 0.5), posteriors(priors, densities(readings)))`:
the clinic sends the low readings home, calls the high ones and refers those between.""",
    ),
    Exercise(
        "05-floor",
        right=lambda gap, sigma, repeats: ndtr(-gap * repeats**0.5 / (2 * sigma)),
        cases=lambda rng: [
            (25.0, 10.0, 1),
            (25.0, 10.0, 4),
            *((rng.uniform(2, 9), rng.uniform(4, 8), int(n)) for n in rng.integers(2, 7, 3)),
        ],
        mistakes={
            "The threshold is midway, so each mean is only half the gap from it.": (
                lambda g, s, n: ndtr(-g * n**0.5 / s)
            ),
            "Both tails count, but each is weighted by its prior of one half.": (
                lambda g, s, n: 2 * ndtr(-g * n**0.5 / (2 * s))
            ),
            "This is one class's share of the mistakes. The other class has as many.": (
                lambda g, s, n: ndtr(-g * n**0.5 / (2 * s)) / 2
            ),
            "The scatter falls with the root of the number of readings.": (
                lambda g, s, n: ndtr(-g * n / (2 * s))
            ),
            "Averaging has made your scatter larger. Check the brackets round sigma / sqrt(...).": (
                lambda g, s, n: ndtr(-g / (2 * s * n**0.5))
            ),
            "Half the gap is multiplied by the scatter, not divided. Check your brackets.": (
                lambda g, s, n: ndtr(-g / 2 * s / n**0.5)
            ),
            "This is the share of right decisions.": lambda g, s, n: ndtr(g * n**0.5 / (2 * s)),
            "This is the floor for a single reading.": lambda g, s, n: ndtr(-g / (2 * s)),
        },
        hints=[
            "Where is the threshold, and how many standard deviations is that from each mean?",
            "For `gap=25`, `sigma=10` and one reading, the lesson found `norm.sf(1.25)`.",
        ],
        working=r"""Each mean is half the gap from the threshold, and the average scatters by
$\sigma / \sqrt{n}$. Each class loses the same tail, and half of one plus half of the other is one
tail. Four readings take our floor from 10.6% to 0.6%, which no better classifier could.""",
    ),
    Exercise(
        "05-new-priors",
        right=lambda claimed, old_priors, new_priors: _shares(claimed * new_priors / old_priors),
        cases=lambda rng: [
            (np.array([0.1, 0.9]), np.array([0.5, 0.5]), np.array([0.99, 0.01])),
            *(tuple(rng.dirichlet(np.full(k, 3.0), 3)) for k in (2, 3, 5)),
        ],
        mistakes={
            "These do not add up to 1: rescale them.": lambda p, old, new: p * new / old,
            "The old priors are still in there. Divide them out first.": (
                lambda p, old, new: _shares(p * new)
            ),
            "The old and new priors have changed places.": (
                lambda p, old, new: _shares(p * old / new)
            ),
            "The old priors are out, but the new ones are not in.": (
                lambda p, old, new: _shares(p / old)
            ),
            "Divide out the old priors too, and then rescale to a sum of 1.": (
                lambda p, old, new: p * new
            ),
        },
        hints=[
            "A posterior is proportional to the prior times the density. Get the density back.",
            "`claimed / old_priors` is proportional to the densities. Now use Bayes' theorem.",
        ],
        working=r"""$P(c \mid x) / P(c)$ is $p(x \mid c)$ apart from a factor that all classes
share, and such a factor cancels in Bayes' theorem. So this is
`posteriors(new_priors, claimed / old_priors)`. It turns the study's 90% into $9/108$.""",
    ),
]
