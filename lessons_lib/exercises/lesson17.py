"""Exercises of lesson 17: differential-algebraic equations and a batch column."""

import numpy as np

from lessons_lib.teaching import Exercise


def _linear_systems(rng: np.random.Generator) -> list[tuple]:
    """w' = z with 0 = 2 - w - z, then larger ones. Each J is invertible, and the index is 1."""
    by_hand = np.diag([1.0, 0]), np.array([[0.0, 1], [-1, -1]]), np.array([0.0, 2])
    return [
        (*by_hand, np.array([1.0, 1]), 0.5),
        *[
            (np.diag(mass), rng.uniform(-1, 1, (3, 3)) - 4 * np.eye(3), *rng.normal(size=(2, 3)), h)
            for mass, h in [([1.0, 1, 0], 0.1), ([2.0, 0, 0], 0.3), ([1.0, 3, 2], 0.2)]
        ],
    ]


def _enriched(x: float, factor: float) -> float:
    """The fraction whose ratio to the rest is `factor` times that of x."""
    return factor * x / (1 + (factor - 1) * x)


EXERCISES = [
    Exercise(
        "17-index",
        right=(1, 3, 2),
        mistakes={
            "Each is one short. Finding z is not enough: go on until you have z'.": (0, 2, 1),
            "In (b) the constraint gives v, then z, and only then z'.": (1, 2, 2),
            "In (c) the algebraic equation has no z in it, so the index is above 1.": (1, 3, 1),
            "(b) and (c) are one short. Finding z is not enough: go on until z'.": (1, 2, 1),
            "In (a) you need not solve the cubic: one differentiation gives z'.": (2, 3, 2),
        },
        hints=[
            "Differentiate the algebraic equation, and replace each derivative that you know.",
            r"In (b), $w = \sin t$ gives $v = \cos t$. Keep going until $z'$ appears.",
        ],
        working=(
            r"(a) $(3z^2 + 1)z' = -z$ after one differentiation, and the factor is never zero. "
            r"(b) $v = \cos t$, then $z = -\sin t$, then $z' = -\cos t$: three. Mechanisms with "
            r"constrained positions are like this. (c) $z = w + 2t$, then $z' = z - w + 2$: two."
        ),
    ),
    Exercise(
        "17-linear-step",
        right=lambda M, J, b, u, h: np.linalg.solve(M - h * J, M @ u + h * b),
        cases=_linear_systems,
        mistakes={
            "The old state must be multiplied by M too.": (
                lambda M, J, b, u, h: np.linalg.solve(M - h * J, u + h * b)
            ),
            "This solves the ODE u' = J u + b. Put M in place of the identity.": (
                lambda M, J, b, u, h: np.linalg.solve(np.eye(len(u)) - h * J, u + h * b)
            ),
            "b is part of f, so it is multiplied by h.": (
                lambda M, J, b, u, h: np.linalg.solve(M - h * J, M @ u + b)
            ),
            "Check the sign: h J u_new moves to the left side, which gives M - h J.": (
                lambda M, J, b, u, h: np.linalg.solve(M + h * J, M @ u + h * b)
            ),
            "Check the sign of b: h b stays on the right side, beside M u.": (
                lambda M, J, b, u, h: np.linalg.solve(M - h * J, M @ u - h * b)
            ),
            "The term h b is missing from the right side.": (
                lambda M, J, b, u, h: np.linalg.solve(M - h * J, M @ u)
            ),
            "M * u multiplies entry by entry. A matrix times a vector is M @ u.": (
                lambda M, J, b, u, h: np.linalg.solve(M - h * J, M * u + h * b)
            ),
            "The sign / divides entry by entry. To undo a matrix, use np.linalg.solve.": (
                lambda M, J, b, u, h: (M @ u + h * b) / (M - h * J)
            ),
            "This is the change in u. Add the old state.": (
                lambda M, J, b, u, h: np.linalg.solve(M - h * J, h * (J @ u + b))
            ),
        },
        hints=[
            r"The step is $M(u_\text{new} - u) = h\,(J u_\text{new} + b)$.",
            r"Gather $u_\text{new}$ on the left, and use `np.linalg.solve`.",
        ],
        working=(
            r"$(M - hJ)\,u_\text{new} = Mu + hb$. The old values of the algebraic unknowns drop "
            "out of $Mu$: they have no memory."
        ),
    ),
    Exercise(
        "17-rayleigh",
        right=lambda n1_start, n2_start, n2, alpha: n1_start * (n2 / n2_start) ** alpha,
        cases=lambda rng: [
            (50.0, 50.0, 12.5, 2.5),
            *map(tuple, rng.uniform([20, 40, 5, 1.5], [60, 80, 35, 4], (3, 4))),
        ],
        mistakes={
            "The power is upside down. Benzene leaves faster than toluene.": (
                lambda n1_start, n2_start, n2, alpha: n1_start * (n2 / n2_start) ** (1 / alpha)
            ),
            "The ratio is upside down: this has the benzene growing.": (
                lambda n1_start, n2_start, n2, alpha: n1_start * (n2_start / n2) ** alpha
            ),
            "The quotient is not just alpha. It also holds x1 / x2, which is n1 / n2.": (
                lambda n1_start, n2_start, n2, alpha: n1_start - alpha * (n2_start - n2)
            ),
            "Alpha times a logarithm becomes a power, not a factor.": (
                lambda n1_start, n2_start, n2, alpha: n1_start * alpha * n2 / n2_start
            ),
            "This is the share of the benzene that is left. Multiply by n1_start.": (
                lambda n1_start, n2_start, n2, alpha: (n2 / n2_start) ** alpha
            ),
            "This is the benzene that has boiled off, not what is left.": (
                lambda n1_start, n2_start, n2, alpha: n1_start * (1 - (n2 / n2_start) ** alpha)
            ),
        },
        hints=[
            r"The quotient is $dn_1/dn_2 = \alpha\,n_1/n_2$.",
            r"Separate the variables: $d\ln n_1 = \alpha\,d\ln n_2$.",
        ],
        working=(
            r"$\ln n_1 - \alpha\ln n_2$ stays constant. With $\alpha = 2.5$, a quarter of the "
            "toluene is left when only 1/32 of the benzene is."
        ),
    ),
    Exercise(
        "17-total-reflux",
        right=lambda x_still, N, alpha: _enriched(x_still, alpha ** (N + 1)),
        cases=lambda rng: [
            (0.5, 1, 3.0),
            *[(rng.uniform(0.05, 0.5), N, rng.uniform(1.5, 2.5)) for N in (0, 2, 5)],
        ],
        mistakes={
            "The still boils too, so there are N + 1 boilings.": (
                lambda x_still, N, alpha: _enriched(x_still, alpha**N)
            ),
            "The drum condenses everything and separates nothing: N + 1 boilings, not N + 2.": (
                lambda x_still, N, alpha: _enriched(x_still, alpha ** (N + 2))
            ),
            "Alpha multiplies the ratio x / (1 - x), not the fraction x.": (
                lambda x_still, N, alpha: alpha ** (N + 1) * x_still
            ),
            "Start from the still's ratio x / (1 - x), not from its fraction x.": (
                lambda x_still, N, alpha: 1 - 1 / (1 + alpha ** (N + 1) * x_still)
            ),
            "Each boiling multiplies by alpha again, so N + 1 is a power, not a factor.": (
                lambda x_still, N, alpha: _enriched(x_still, alpha * (N + 1))
            ),
            "This is the ratio of benzene to toluene. Turn it back into a fraction.": (
                lambda x_still, N, alpha: alpha ** (N + 1) * x_still / (1 - x_still)
            ),
        },
        hints=[
            "$F_j = 0$ with $D = 0$ gives $x_{j+1} = y_j$: each liquid is the vapour from below.",
            "Start from the ratio $x/(1 - x)$. A ratio $r$ is the fraction $r/(1 + r)$.",
        ],
        working=(
            r"The still and the $N$ trays each multiply the ratio by $\alpha$, so the drum's is "
            r"$\alpha^{N+1}$ times the still's. This is Fenske's equation."
        ),
    ),
    Exercise(
        "17-vapour-flow",
        right=lambda V_in, y_in, y_out, latent: V_in * (y_in @ latent) / (y_out @ latent),
        cases=lambda rng: [
            (100.0, np.array([0.5, 0.5]), np.array([0.8, 0.2]), np.array([30.0, 40])),
            *[
                (rng.uniform(50, 150), *rng.dirichlet(np.ones(k), 2), rng.uniform(20, 45, k))
                for k in (2, 2, 3)
            ],
        ],
        mistakes={
            "The ratio is upside down. A vapour that is cheaper to boil leaves faster.": (
                lambda V_in, y_in, y_out, latent: V_in * (y_out @ latent) / (y_in @ latent)
            ),
            "This is constant molar overflow, which needs equal latent heats.": (
                lambda V_in, y_in, y_out, latent: V_in
            ),
            "This balances the first component's moles. Balance the heat of all of them.": (
                lambda V_in, y_in, y_out, latent: V_in * y_in[0] / y_out[0]
            ),
            "This balances each component alone. Add up the heat of each vapour, then divide.": (
                lambda V_in, y_in, y_out, latent: V_in * y_in / y_out
            ),
            "This is a sum of ratios. Add up the heat of each vapour first, and divide once.": (
                lambda V_in, y_in, y_out, latent: V_in * np.sum(y_in / y_out)
            ),
            "This is the heat that arrives. Divide by the heat that one mole takes away.": (
                lambda V_in, y_in, y_out, latent: V_in * (y_in @ latent)
            ),
        },
        hints=[
            "Without heat capacities the liquid carries no enthalpy, and only the vapours count.",
            "One mole of the vapour `y` carries `y @ latent`. What comes in must go out.",
        ],
        working=(
            r"$V_\text{in}\sum_i y_{\text{in},i}L_i = "
            r"V_\text{out}\sum_i y_{\text{out},i}L_i$. From pure toluene to pure benzene the "
            "flow would grow by 33.2/30.7, about 8%."
        ),
    ),
]
