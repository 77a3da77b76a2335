"""The exercises of lesson 15, on stiffness and back steps."""

import numpy as np

from lessons_lib.teaching import Exercise

EXERCISES = [
    Exercise(
        "15-euler-limit",
        right=lambda lam: -2 * (1 / lam).real,
        cases=lambda rng: [
            (-1 + 10j,),
            (-50 + 0j,),
            *((complex(-rng.uniform(1, 9), rng.uniform(-20, 20)),) for _ in range(2)),
        ],
        mistakes={
            "2 / |lam| is right only on the real axis. Euler's disc is centred on -1, not on 0.": (
                lambda lam: 2 / abs(lam)
            ),
            "This ignores the imaginary part, which also carries z out of the disc.": (
                lambda lam: -2 / lam.real
            ),
            "The sign is wrong: the real part is negative, and a step size is positive.": (
                lambda lam: 2 * (1 / lam).real
            ),
            "A factor 2 is missing: the square of 1 + h a has the middle term 2 h a.": (
                lambda lam: -(1 / lam).real
            ),
            "Divide by the square of |lam|: it is the factor of h squared.": (
                lambda lam: -2 * lam.real / abs(lam)
            ),
            "This solves 1 + h lam = -1, but h must be real. Ask for a size of 1 instead.": (
                lambda lam: -2 / lam
            ),
            "lam ** 2 is a complex number. The squared size is abs(lam) ** 2.": (
                lambda lam: -2 * lam.real / lam**2
            ),
            "A squared size is real part squared plus imaginary part squared, with no i in it.": (
                lambda lam: -2 * lam.real / (lam.real**2 - lam.imag**2)
            ),
        },
        hints=[
            r"Write $\lambda = a + ib$. Then $|1 + h\lambda|^2 = (1 + ha)^2 + (hb)^2$.",
            "Set that equal to 1, multiply out, and divide by $h$.",
        ],
        working=(
            r"With $\lambda = a + ib$, the edge is at $1 + 2ha + h^2(a^2 + b^2) = 1$, so "
            r"$h = -2a/|\lambda|^2$. For $-1 + 10i$ that is $2/101$. With no damping, $a = 0$, "
            "no step is stable: Euler's method pumps energy into every frictionless spring."
        ),
    ),
    Exercise(
        "15-jacobian",
        right=lambda x, v, epsilon: np.array([[0, epsilon], [-2 * x * v - 1, 1 - x**2]]) / epsilon,
        cases=lambda rng: [
            (2.0, 3.0, 0.5),
            *((*rng.normal(size=2).tolist(), epsilon) for epsilon in (0.1, 1e-3)),
        ],
        mistakes={
            "This is the transpose. A row belongs to one equation, a column to one variable.": (
                lambda x, v, epsilon: np.array([[0, -2 * x * v - 1], [epsilon, 1 - x**2]]) / epsilon
            ),
            "The term (1 - x^2) v depends on x too: its derivative -2 x v is missing.": (
                lambda x, v, epsilon: np.array([[0, epsilon], [-1, 1 - x**2]]) / epsilon
            ),
            "The second row has not been divided by epsilon.": (
                lambda x, v, epsilon: np.array([[0, 1], [-2 * x * v - 1, 1 - x**2]])
            ),
            "Only the second equation has an epsilon. Do not divide the first row by it.": (
                lambda x, v, epsilon: np.array([[0, 1], [-2 * x * v - 1, 1 - x**2]]) / epsilon
            ),
            "Brackets are missing: epsilon divides -2 x v as well as -1.": (
                lambda x, v, epsilon: np.array(
                    [[0, 1], [-2 * x * v - 1 / epsilon, (1 - x**2) / epsilon]]
                )
            ),
            "The fractions are cut off. An array made of whole numbers can hold only those.": (
                lambda x, v, epsilon: np.trunc(
                    [[0, 1], [(-2 * x * v - 1) / epsilon, (1 - x**2) / epsilon]]
                )
            ),
            "Check the sign: the derivative of 1 - x^2 is -2 x.": (
                lambda x, v, epsilon: np.array([[0, epsilon], [2 * x * v - 1, 1 - x**2]]) / epsilon
            ),
            "The first row is back to front. The slope of x is v, which does not depend on x.": (
                lambda x, v, epsilon: np.array([[epsilon, 0], [-2 * x * v - 1, 1 - x**2]]) / epsilon
            ),
            "By x, the v in (1 - x^2) v is a constant factor, and it stays.": (
                lambda x, v, epsilon: np.array([[0, epsilon], [-2 * x - 1, 1 - x**2]]) / epsilon
            ),
            "The derivative of the last term, -x, is missing.": (
                lambda x, v, epsilon: np.array([[0, epsilon], [-2 * x * v, 1 - x**2]]) / epsilon
            ),
        },
        hints=[
            "The first row holds the derivatives of $x' = v$: by $x$, then by $v$.",
            "In the second row, $x$ appears twice: in $(1 - x^2)\\,v$ and in $-x$.",
        ],
        working=(
            r"The rows are $(0, 1)$ and $(-2xv - 1,\; 1 - x^2)/\varepsilon$. At $x = 2$, $v = 0$ "
            r"the eigenvalues are about $-3/\varepsilon$ and $-1/3$. With $\varepsilon = 10^{-6}$, "
            r"RK45's steps are held to about $10^{-6}$: nearly a million for each unit of time."
        ),
    ),
    Exercise(
        "15-damping",
        right=0.8,
        mistakes={
            "That gives +1/4. We asked for -1/4.": 4 / 3,
            "That makes z / (1 - gamma z) tend to -1/4. R is 1 plus that fraction.": 4,
            "Check the sign: z / (1 - gamma z) tends to -1 / gamma.": -0.8,
            "That is 1 / gamma. Turn it over.": 1.25,
            "R is 1 plus the fraction, and the fraction tends to -1 / gamma.": -4,
        },
        hints=[
            r"For a huge $z$ the 1 in $1 - \gamma z$ no longer matters.",
            r"So $R(\infty) = 1 - 1/\gamma$.",
        ],
        working=(
            r"$R(\infty) = 1 - 1/\gamma = -1/4$ gives $\gamma = 4/5$. The same formula gives $-1$ "
            r"at $\gamma = 1/2$ and $0$ at $\gamma = 1$: one stage cannot both damp and have "
            "order 2."
        ),
    ),
    Exercise(
        "15-wasted",
        right=lambda fates: 1 - np.mean(fates == "accepted"),
        cases=lambda rng: [
            (np.array(["accepted", "taken back", "rejected", "rejected", "accepted"]),),
            *((rng.choice(["accepted", "rejected", "taken back"], n),) for n in (11, 17)),
        ],
        mistakes={
            "A step whose fate is 'taken back', with a space, is wasted too.": (
                lambda fates: np.mean(fates == "rejected")
            ),
            "A rejected attempt is wasted too.": lambda fates: np.mean(fates == "taken back"),
            "That is the share that was kept.": lambda fates: np.mean(fates == "accepted"),
            "That is a percentage. Return a share between 0 and 1.": (
                lambda fates: 100 * np.mean(fates != "accepted")
            ),
            "That is their number. Divide by the number of attempts.": (
                lambda fates: np.sum(fates != "accepted")
            ),
        },
        hints=[
            "There are three fates, and only one of them leaves a point in the solution.",
            "Comparing an array with a string gives True and False. Their mean is a share.",
        ],
        working=(
            "Every attempt costs the same calls of $f$ and the same factorisation, whatever its "
            "fate. Try `wasted(fooled.steps.fate)` and `wasted(rescued.steps.fate)`."
        ),
    ),
]
