"""The exercises of lesson 02, on error measures and learning curves."""

import numpy as np
from sklearn.metrics import r2_score

from lessons_lib.teaching import Exercise


def _curvatures(X: np.ndarray) -> np.ndarray:
    """The smallest and the largest eigenvalue of H."""
    return np.linalg.svd(X, compute_uv=False)[[-1, 0]] ** 2 / len(X)


EXERCISES = [
    Exercise(
        "02-total-rms",
        right=13**0.5,
        rtol=2e-3,
        mistakes={
            "That is the mean of the two patterns' own RMS. Pool the squares first.": 3.0,
            "That is the sum of the two patterns' own RMS. Pool the squares first.": 6.0,
            "That is the mean square: the root is missing.": 13.0,
            "That is the total Euclidean error. Divide by the number of squares.": 52**0.5,
            "There are four squares to average: two patterns times two outputs.": 26**0.5,
            "The factor 1/2 belongs to the specific error, not to the RMS.": 6.5**0.5,
            "That is the mean absolute error. The RMS squares the misses.": 2.5,
            "That is the total error E. The total RMS is the root of 2E / (nK).": 26.0,
        },
        hints=[
            "Read the name backwards: square, then mean, then root.",
            "The squares are 49, 1, 1 and 1. Take one mean over all four.",
        ],
        working=(
            r"The four squares add up to 52, so the total RMS is $\sqrt{52/4} \approx 3.61$. The "
            "patterns' own RMS are 5 and 1, with a mean of 3. Pooling gives more, because the "
            "bad pattern is still squared when the two are averaged."
        ),
    ),
    Exercise(
        "02-epochs-needed",
        right=lambda eta, lam, fraction: np.log(fraction) / np.log((1 - eta * lam) ** 2),
        cases=lambda rng: [
            (0.25, 2.0, 1 / 64),
            (0.6, 3.0, 0.01),
            *((rng.uniform(0.05, 0.3), rng.uniform(0.5, 3), rng.uniform(0.001, 0.1)) for _ in "ab"),
        ],
        mistakes={
            "That is the time for the distance u. The error is its square, and falls faster.": (
                lambda eta, lam, fraction: np.log(fraction) / np.log(abs(1 - eta * lam))
            ),
            "When the weight overshoots, 1 - eta * lam is negative. Take its absolute value.": (
                lambda eta, lam, fraction: np.log(fraction) / (2 * np.log(1 - eta * lam))
            ),
            "The two logarithms must have the same base: np.log is natural, np.log10 is not.": (
                lambda eta, lam, fraction: np.log(fraction) / np.log10((1 - eta * lam) ** 2)
            ),
            "The curvature is missing: the factor is 1 - eta * lam.": (
                lambda eta, lam, fraction: np.log(fraction) / np.log((1 - eta) ** 2)
            ),
            "Brackets are missing: a / 2 * b multiplies by b.": (
                lambda eta, lam, fraction: np.log(fraction) / 2 * np.log(abs(1 - eta * lam))
            ),
            "Do not round: m need not be a whole number here.": (
                lambda eta, lam, fraction: np.ceil(np.log(fraction) / np.log((1 - eta * lam) ** 2))
            ),
        },
        hints=[
            r"Solve $(1 - \eta\lambda)^{2m} = \text{fraction}$ for $m$.",
            r"Take logarithms. Mind that $1 - \eta\lambda$ can be negative.",
        ],
        working=(
            r"Taking logarithms, $2m \log |1 - \eta\lambda| = \log(\text{fraction})$. Both "
            r"logarithms are negative, so $m$ is positive. With $\eta\lambda = 1/2$ the error "
            "falls to a quarter each epoch, and reaches 1/64 in three."
        ),
    ),
    Exercise(
        "02-best-rate",
        right=lambda X: 2 / _curvatures(X).sum(),
        cases=lambda rng: [
            (np.array([[2.0, 0.0], [0.0, 4.0]]),),
            *((rng.normal(1, 1, size=(8, d)),) for d in (2, 3, 4)),
        ],
        mistakes={
            "That is the speed limit itself, where the steep direction never settles.": (
                lambda X: 2 / _curvatures(X)[1]
            ),
            "That is ideal for the steep direction, but the flat one gains from a larger rate.": (
                lambda X: 1 / _curvatures(X)[1]
            ),
            "That is ideal for the flat direction, but too large for the steep one.": (
                lambda X: 1 / _curvatures(X)[0]
            ),
            "Right for two weights. With more, only the two extreme curvatures matter.": (
                lambda X: 1 / np.mean(X**2)
            ),
            "Right for two weights. With more, add only the smallest and largest curvatures.": (
                lambda X: 2 / np.mean(X**2, axis=0).sum()
            ),
            "With more than two weights the largest curvature is entry -1, not entry 1.": (
                lambda X: 2 / np.linalg.eigvalsh(X.T @ X / len(X))[:2].sum()
            ),
            "A factor 2 is missing: the two sides are 1 - eta * flat and eta * steep - 1.": (
                lambda X: 1 / _curvatures(X).sum()
            ),
        },
        hints=[
            r"Sketch $|1 - \eta\lambda|$ against $\eta$ for the smallest and the largest "
            r"$\lambda$. Each is a V, and $\rho$ is the higher of the two.",
            r"The lowest point is where they cross: "
            r"$1 - \eta\lambda_{\min} = \eta\lambda_{\max} - 1$.",
        ],
        working=(
            r"Raising $\eta$ helps the flat direction and, once it overshoots, hurts the steep "
            r"one. They balance at $\eta = 2/(\lambda_{\min} + \lambda_{\max})$, where "
            r"$\rho = (\kappa - 1)/(\kappa + 1)$ with $\kappa = \lambda_{\max}/\lambda_{\min}$. "
            r"That ratio, the *condition number*, decides how fast gradient descent can be."
        ),
    ),
    Exercise(
        "02-r-squared",
        right=lambda t, y: r2_score(t, y),
        cases=lambda rng: [
            (np.array([1.0, 3.0, 5.0]), np.array([2.0, 3.0, 6.0])),
            *(tuple(rng.normal(4, 1, size=(2, n))) for n in (4, 7, 10)),
        ],
        mistakes={
            "That is the share that remains. Subtract it from 1.": lambda t, y: 1 - r2_score(t, y),
            "This baseline always answers 0. It should answer with the mean target.": (
                lambda t, y: 1 - np.sum((t - y) ** 2) / np.sum(t**2)
            ),
            "The baseline answers with the mean of the targets, not of the outputs.": (
                lambda t, y: 1 - np.sum((t - y) ** 2) / np.sum((t - y.mean()) ** 2)
            ),
            "This compares RMS errors. Compare the squared errors, with no root.": (
                lambda t, y: 1 - (1 - r2_score(t, y)) ** 0.5
            ),
            "Only one of the two errors has its factor 1/2. Give it to both or to neither.": (
                lambda t, y: 1 - np.mean((t - y) ** 2) / 2 / np.var(t)
            ),
            "This divides a sum by a mean. Use two sums or two means.": (
                lambda t, y: 1 - np.sum((t - y) ** 2) / np.var(t)
            ),
            "The baseline's error is the spread of the targets, not of the outputs.": (
                lambda t, y: r2_score(y, t)
            ),
            "The baseline's mean squared miss is the variance of t, not its standard deviation.": (
                lambda t, y: 1 - np.mean((t - y) ** 2) / np.std(t)
            ),
        },
        hints=[
            "The baseline's output is `np.mean(t)` for every pattern.",
            "Divide one sum of squared misses by the other. The two factors 1/2 cancel.",
        ],
        working=(
            r"$R^2 = 1 - \sum (t - y)^2 / \sum (t - \bar t)^2$, where $\bar t$ is the mean "
            "target. Despite its name it can be negative, and for the opening run it is: that "
            "element's error is larger than the baseline's."
        ),
    ),
]
