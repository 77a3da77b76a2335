"""The exercises of lesson 16, on the backward differentiation formulas."""

import numpy as np

from lessons_lib.teaching import Exercise


def _order_for(degrees: float) -> int:
    return 5 if degrees <= 52 else 4 if degrees <= 73 else 3 if degrees <= 86 else 2


def _degrees(eigenvalues: np.ndarray) -> np.ndarray:
    return np.degrees(np.arctan(abs(eigenvalues.imag / eigenvalues.real)))


def _spectra(rng: np.random.Generator) -> list[tuple[np.ndarray]]:
    """A real eigenvalue and a ringing pair, for an angle inside each band; then lone ones."""
    angles = rng.permutation([30, 65, 80, 88]) + rng.uniform(-1, 1, 4)
    rings = [-rng.uniform(5, 50) * np.exp(1j * np.radians(a)) for a in angles]
    return [
        (np.array([-100, -1 + 2j, -1 - 2j]),),
        *((np.array([-rng.uniform(100, 900), ring, ring.conjugate()]),) for ring in rings),
        (np.array([-1 + 9j]),),
        (np.array([-1 - 9j]),),
    ]


EXERCISES = [
    Exercise(
        "16-predict",
        right=14,
        mistakes={
            "That is the straight line, order 1. Add the second difference too.": 11,
            "These differences are not Taylor's derivatives: do not halve the second one.": 12.5,
            "You summed the oldest entries of the table. Use the newest: 7, 7 - 3, ...": 6,
            "The second difference is 4 - 1, not the older first difference.": 12,
            "The second difference is 4 - 1 = 3. Add it once, to 7 and the first difference.": 15,
            "The first difference, 7 - 3, is missing from the sum.": 10,
            "That is the next first difference. Add it to the newest state.": 7,
        },
        hints=[
            "The first differences are $3 - 2$ and $7 - 3$. What is the difference of those?",
            r"Add the newest entry of each row: $y_n + \nabla y_n + \nabla^2 y_n$.",
        ],
        working=(
            "The first differences are 1 and 4, and the second is 3. So the parabola goes on to "
            "$7 + 4 + 3 = 14$."
        ),
    ),
    Exercise(
        "16-err",
        right=lambda predicted, corrected, k, allowed: (
            abs(corrected - predicted) / ((k + 1) * allowed)
        ),
        cases=lambda rng: [
            (1.0, 0.4, 2, 0.1),
            (0.4, 1.0, 1, 0.5),
            *((*rng.normal(size=2).tolist(), k, float(rng.uniform(0.1, 0.9))) for k in (1, 3, 5)),
        ],
        mistakes={
            "An err is a size: the absolute value is missing.": (
                lambda predicted, corrected, k, allowed: (corrected - predicted) / (k + 1) / allowed
            ),
            "This is est with its sign. An err is a size: take the absolute value.": (
                lambda predicted, corrected, k, allowed: (predicted - corrected) / (k + 1) / allowed
            ),
            "The first term that the formula drops has k + 1 under it, not k.": (
                lambda predicted, corrected, k, allowed: abs(corrected - predicted) / k / allowed
            ),
            "This is the whole correction. Divide it by k + 1.": (
                lambda predicted, corrected, k, allowed: abs(corrected - predicted) / allowed
            ),
            "This is the size of est. Divide it by what is allowed.": (
                lambda predicted, corrected, k, allowed: abs(corrected - predicted) / (k + 1)
            ),
            "That says whether the step is accepted. Return err itself.": (
                lambda predicted, corrected, k, allowed: (
                    abs(corrected - predicted) / (k + 1) <= allowed
                )
            ),
            "Divide by what is allowed. This multiplies by it.": (
                lambda predicted, corrected, k, allowed: (
                    abs(corrected - predicted) / (k + 1) * allowed
                )
            ),
        },
        hints=[
            "The correction $d$ is corrected minus predicted.",
            "est is $-d/(k+1)$, and err is its size divided by `allowed`.",
        ],
        working=(
            "A step of order 2 that predicts 1.0 and corrects it to 0.4 has $d = -0.6$ and est "
            "$= 0.2$. If 0.1 is allowed, err is 2 and the step is rejected."
        ),
    ),
    Exercise(
        "16-best-order",
        right=4,
        mistakes={
            "Order 3 has the smallest err, but it also takes the highest root. Try all three.": 3,
            "That is the order, or what order 1 allows. We want the largest factor.": 2,
            "The local error of order m goes as h to the power m + 1, not m.": 8,
            "That includes the safety factor 0.8. Leave it out.": 3.2,
            "That is 1 / err. Take the root of it that belongs to each order.": 81,
            "The power is negative: an err below 1 allows a longer step.": 0.25,
        },
        hints=[
            r"Order $m$ allows the factor $\text{err}_m^{-1/(m+1)}$.",
            "Compare the square root of 4, the cube root of 64 and the fourth root of 81.",
        ],
        working=(
            "The factors are 2, 4 and 3, so the solver stays at order 2. Order 3 has the smallest "
            "error now, but that error grows fastest when the step does."
        ),
    ),
    Exercise(
        "16-safe-order",
        right=lambda eigenvalues: _order_for(_degrees(eigenvalues).max()),
        cases=_spectra,
        mistakes={
            "This goes by the smallest angle. Every eigenvalue must be inside the wedge.": (
                lambda eigenvalues: _order_for(_degrees(eigenvalues).min())
            ),
            "The angles are measured from the negative real axis: use -eigenvalues.": (
                lambda eigenvalues: _order_for(180 - _degrees(eigenvalues).min())
            ),
            "An eigenvalue may lie on either side of the axis: take each angle's size.": (
                lambda eigenvalues: _order_for(np.angle(-eigenvalues, deg=True).max())
            ),
            "Below the axis np.angle is negative. Take its size before subtracting from 180.": (
                lambda eigenvalues: _order_for((180 - np.angle(eigenvalues, deg=True)).max())
            ),
            "This is always 5. Are your angles in radians? The half angles are in degrees.": (
                lambda eigenvalues: _order_for(np.radians(_degrees(eigenvalues).max()))
            ),
            "Order 2 is A-stable too, so the answer is never 1.": (
                lambda eigenvalues: {2: 1}.get(k := _order_for(_degrees(eigenvalues).max()), k)
            ),
        },
        hints=[
            "The angle from the negative real axis is `abs(np.angle(-eigenvalues, deg=True))`.",
            "Only the widest angle matters. Compare it with 52, then 73, then 86.",
        ],
        working=(
            r"For $-1 \pm 2i$ the angle is 63°, which fits in the wedge of order 4 but not in that "
            "of order 5. The ringing problem's 85° just allows order 3. Beyond 86° only the "
            "A-stable orders are left, and the higher of them is 2."
        ),
    ),
]
