"""The functions of Z that X and Y are regressed on."""

from collections.abc import Sequence
from itertools import combinations
from math import comb

import numpy as np

from indep.data.dataset import Array
from indep.data.regression import Terms, products

MAX_SPLINE_DOF = 16
MAX_TERMS = 200


def linear_terms(numbers: Sequence[Array]) -> Terms | None:
    return (lambda rows: np.column_stack([z[rows] for z in numbers])) if numbers else None


def spline_terms(
    numbers: Sequence[Array],
    groups: Sequence[Array],
    scores: Sequence[Array],
    spare: int,
    rich: bool,
) -> Terms | None:
    """Splines of the `numbers`, and their interactions, as far as `spare` rows can carry them.

    Within each of the `groups`, given by indicators, the curves may differ. `scores` are sums of
    the numbers, whose curves stand in for a link function. Pairs of numbers interact as straight
    lines or, if `rich`, as splines, and then triples interact too.
    """
    if not numbers:
        return None
    count, room = len(numbers), min(spare // (3 if rich else 4), MAX_TERMS)
    dof = min(round(1.3 * len(numbers[0]) ** 0.25), MAX_SPLINE_DOF) * (2 if rich else 1)
    dof = max(min(dof, room // (count + len(scores) + (count > 1 or bool(groups)) * count)), 1)
    curves = [_spline(z, dof) for z in (*numbers, *(scores if dof > 1 else ()))]
    room -= dof * len(curves)
    triples = rich and 2 * comb(count, 3) <= room
    room -= triples * comb(count, 3)

    def cost(k: int) -> int:
        return comb(count, 2) * (k * k if rich else 1) + count * len(groups) * k

    inner = max(
        (k for k in range(1, (dof if rich else (dof + 1) // 2) + 1) if cost(k) <= room), default=0
    )
    coarse = (
        [_spline(z, inner) for z in numbers] if inner and (groups or (rich and count > 1)) else []
    )

    def terms(rows: Array) -> Array:
        parts = [curve(rows) for curve in curves]
        lines, bends = [z[rows, None] for z in numbers], [curve(rows) for curve in coarse]
        if inner:
            parts += (products(a, b) for a, b in combinations(bends if rich else lines, 2))
            parts += (group[rows, None] * bend for group in groups for bend in bends)
        if triples:
            parts += (a * b * c for a, b, c in combinations(lines, 3))
        return np.hstack(parts)

    return terms


def with_slopes(terms: Terms, numbers: Sequence[Array], strata: Array, spare: int) -> Terms:
    """`terms`, and each number's slope in as many of the largest strata as `spare` rows carry."""
    sizes = np.bincount(strata)
    largest = np.argsort(-sizes, kind="stable")[: min(spare // 3, MAX_TERMS) // len(numbers)]
    chosen = largest[sizes[largest] > len(numbers) + 1]

    def sloped(rows: Array) -> Array:
        within = strata[rows, None] == chosen
        return np.hstack([terms(rows), *(within * z[rows, None] for z in numbers)])

    return sloped


def _spline(z: Array, dof: int) -> Terms:
    """The natural cubic splines that are 1 at one knot and 0 at the others, bar the first."""
    knots = _knots(z, dof)
    if len(knots) <= dof:  # ties have swallowed some
        knots = _knots(np.unique(z), dof)
    if len(knots) < 3:
        return lambda rows: z[rows, None]
    from scipy.interpolate import CubicSpline  # slow to import, and categories never need it

    curves = CubicSpline(knots, np.eye(len(knots))[:, 1:], bc_type="natural")
    return lambda rows: curves(z[rows])


def _knots(z: Array, dof: int) -> Array:
    """Evenly spaced quantiles, from the least value to the greatest."""
    knots = np.sort(z)[np.linspace(0, len(z) - 1, dof + 1).round().astype(int)]
    return knots[np.diff(knots, prepend=-np.inf) > 1e-9]  # type: ignore[no-any-return]
