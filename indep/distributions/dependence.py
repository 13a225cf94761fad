"""How far X ⊥ Y | Z is from holding in a distribution. The sets are compared as wholes."""

from abc import ABC, abstractmethod
from contextlib import suppress
from dataclasses import dataclass, field
from math import inf, log, prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from indep.core.blocks import Block, Sentence, Table
from indep.core.claim import Claim
from indep.core.graph import Node
from indep.core.phrases import Phrase, name, names
from indep.models.elimination import log_sum
from indep.models.factor import decimal
from indep.models.gaussian import Gaussian
from indep.models.rounding import DOUBLE, RANK
from indep.models.variables import Array, State, States, assignment

SMALLEST = log(1e-300)  # near the end of the floats, where digits are lost
NOTABLE = 0.1  # the share of the largest gap that a cell must have to be the one shown


@dataclass(frozen=True)
class Dependence(ABC):
    """Two measures that are zero exactly when the independence holds.

    `gap` lies between 0 and 1, and is held against a tolerance. Rounding could account for a gap up
    to `rounding`. `information` is I(X; Y | Z), in bits. With `one_stratum`, Z had too many
    assignments, and the measures are for just one of them. In a claim that theorems draw from this
    one, the gap can be `magnification` times as large.
    """

    claim: Claim
    gap: float
    rounding: float
    information: float
    one_stratum: bool = field(default=False, kw_only=True)
    magnification: float = field(default=1, kw_only=True)

    @abstractmethod
    def worst(self) -> Block:
        """Where the dependence is strongest."""

    def blocks(self) -> list[Block]:
        measure = (
            "mutual information in this case"
            if self.one_stratum
            else "conditional mutual information"
        )
        amount = f"{self.information:.4g}"
        return [self.worst(), Sentence(f"{measure}: {amount} {'bit' if amount == '1' else 'bits'}")]

    def to_dict(self) -> dict[str, Any]:
        information = self.information if self.information < inf else None
        return {
            "tested": self.claim.to_dict(),
            "gap": self.gap,
            "rounding": min(1.0, self.rounding),
            "information_bits": information,
            "one_stratum": self.one_stratum,
        }


@dataclass(frozen=True)
class TableDependence(Dependence):
    """`gap` is the most by which P(x, y | z) and P(x | z) P(y | z) differ, over the larger.

    At `cell`, where the difference is plainest, they are `joint` and `product`.
    """

    cell: dict[Node, State]
    joint: float
    product: float

    def sides(self) -> tuple[Phrase, Phrase]:
        """`P(x, y | z)` and `P(x | z) P(y | z)`, at the cell."""
        x, y, z = (assignment((v, self.cell[v]) for v in part) for part in self.claim.parts)
        given = " | " + z + ")" if z else ")"
        return Phrase("P(", x, ", ", y, given), Phrase("P(", x, given, " P(", y, given)

    def worst(self) -> Table:
        values = distinguished(self.joint, self.product)
        return Table(
            [(side, f"= {value}") for side, value in zip(self.sides(), values, strict=True)]
        )

    def to_dict(self) -> dict[str, Any]:
        cell = [{"variable": variable, "state": state} for variable, state in self.cell.items()]
        return {**super().to_dict(), "cell": cell, "joint": self.joint, "product": self.product}


@dataclass(frozen=True)
class GaussianDependence(Dependence):
    """`gap` is the largest partial correlation between any mix of X and any mix of Y.

    Of single variables, `pair` has the largest, which is `correlation`.
    """

    pair: tuple[Node, Node]
    correlation: float

    def worst(self) -> Sentence:
        pair, given = name(self.pair[0]) + " and " + name(self.pair[1]), self.claim.parts[2]
        held = " given " + names(given, 12) if given else ""
        return Sentence(Phrase("correlation of ", pair, held, f": {decimal(self.correlation)}"))

    def to_dict(self) -> dict[str, Any]:
        return {**super().to_dict(), "pair": list(self.pair), "correlation": self.correlation}


def distinguished(first: float, second: float) -> tuple[str, str]:
    """Two numbers, with enough digits to tell them apart."""
    texts, digits = (decimal(first), decimal(second)), 5
    while texts[0] == texts[1] and digits < 16:
        texts, digits = (f"{first:.{digits}g}", f"{second:.{digits}g}"), digits + 1
    return texts


def table_dependence(
    claim: Claim, states: States, logs: Array, rounding: float, underflows: bool
) -> TableDependence:
    """From the logarithm of the margin, whose axes are the claim's variables.

    `rounding` is the relative error of its cells. If it `underflows`, it was once held as plain
    probabilities, so a zero may stand for a number that is too small for a float.
    """
    sizes = [prod(len(states[variable]) for variable in part) for part in claim.parts]
    strata = logs.reshape(sizes)
    possible = np.flatnonzero(strata.max(axis=(0, 1)) > -inf)
    strata = strata[:, :, possible]
    of_y = log_sum(strata.copy())  # all in logarithms, so that no event is too rare to count
    of_x = log_sum(strata.swapaxes(0, 1).copy())
    of_z = log_sum(of_y.copy())
    joint, product = strata - of_z, (of_x - of_z)[:, None] + (of_y - of_z)
    floor = SMALLEST - of_z if underflows else -inf
    ratios = np.zeros_like(joint)
    np.subtract(joint, product, out=ratios, where=np.maximum(joint, product) > floor)
    gaps = -np.expm1(-np.abs(ratios))
    joint, product = np.exp(joint), np.exp(product)
    ratios[joint == 0] = 0
    chances = np.exp(of_z - of_z.max())
    nats = float((joint * ratios).sum(axis=(0, 1)) @ chances / chances.sum())
    differences = np.where(gaps >= NOTABLE * gaps.max(), np.abs(joint - product), -1)
    # The first of the cells that are worst but for rounding, so that all machines name the same.
    x, y, z = np.unravel_index(np.argmax(differences >= differences.max() * (1 - 1e-9)), gaps.shape)
    indices = np.unravel_index((x * sizes[1] + y) * sizes[2] + possible[z], logs.shape)
    largest_log = np.abs(strata).max(where=strata > -inf, initial=1)
    return TableDependence(
        claim,
        gap=float(gaps.max()),
        rounding=4 * (rounding + DOUBLE * float(largest_log)),  # a ratio of four margins
        information=max(0.0, nats / log(2)),
        cell={v: states[v][k] for v, k in zip(claim.variables, indices, strict=True)},
        joint=float(joint[x, y, z]),
        product=float(product[x, y, z]),
    )


def gaussian_dependence(claim: Claim, model: Gaussian) -> GaussianDependence:
    """By orthogonalizing the loadings, which loses half as many digits as inverting covariances."""
    x, y, given = map(list, claim.parts)
    if model.graph.deterministic or model.graph.fixed:
        given = _free(model, [], given)
        x, y = _free(model, given, x), _free(model, given, y)
        if not (x and y):
            return GaussianDependence(claim, 0, 0, 0, (claim.parts[0][0], claim.parts[1][0]), 0)
    triangle = np.asarray(np.linalg.qr(_rows(model, [*given, *x, *y]).T, mode="r"))
    columns = np.split(triangle[:, len(given) :], [len(x)], axis=1)
    with np.errstate(all="ignore"):  # residuals that rounding has wiped out leave it undecided
        sides = [_residuals(triangle[: len(given), : len(given)], own) for own in columns]
        (of_x, basis_x, gain_x), (of_y, basis_y, gain_y) = sides
        correlations = np.nan_to_num(of_x.T @ of_y)
        cosines = np.linalg.svd(basis_x.T @ basis_y, compute_uv=False).clip(max=1)
        nats = -0.5 * float(np.log1p(-(cosines**2)).sum())
    i, j = np.unravel_index(np.abs(correlations).argmax(), correlations.shape)
    return GaussianDependence(
        claim,
        gap=float(cosines[0]),
        rounding=float(_rounding(model, gain_x, gain_y)),
        information=nats / log(2),
        pair=(x[i], y[j]),
        correlation=float(correlations[i, j]),
        magnification=gain_x * gain_y,
    )


def clear_pairs(model: Gaussian, variables: list[Node], tolerance: float) -> NDArray[np.bool_]:
    """Which pairs of these variables are clearly dependent given the others, from one inverse."""
    triangle = np.linalg.qr(_rows(model, variables).T, mode="r")
    with np.errstate(all="ignore"), suppress(np.linalg.LinAlgError):
        inverse = np.linalg.inv(triangle)
        precision = np.abs(inverse @ inverse.T)
        scale = np.sqrt(precision.diagonal())
        gains = precision.sum(axis=1) / scale
        doubt = np.maximum(tolerance, _rounding(model, gains, gains[:, None]))
        return np.asarray(precision / scale / scale[:, None] > doubt)
    return np.zeros((len(variables),) * 2, bool)


def _rounding(model: Gaussian, gain_x: Any, gain_y: Any) -> Any:
    """The partial correlation that rounding could explain. A covariance has both sides' errors."""
    error = model._weight_error * (gain_x + gain_y) + model._precision_error
    return error + model._covariance_error * gain_x * gain_y if model._covariance_error else error


def _rows(model: Gaussian, variables: list[Node]) -> Array:
    numbers = model.graph._wiring.numbers(variables)
    return np.asarray(model._unselected[numbers] / model._scales[numbers, None])


def _free(model: Gaussian, given: list[Node], variables: list[Node]) -> list[Node]:
    """Those variables that are no linear function of `given` and the ones before them."""
    basis, free = np.linalg.qr(_rows(model, given).T).Q.T, []
    for variable, row in zip(variables, _rows(model, variables), strict=True):
        for _ in range(2):  # once leaves too much rounding
            row -= (basis @ row) @ basis
        if (size := np.linalg.norm(row)) > RANK:
            basis = np.vstack([basis, row / size])
            free.append(variable)
    return free


def _residuals(given: Array, columns: Array) -> tuple[Array, Array, float]:
    """What is left of some variables after regression on the given ones: each at unit length, an
    orthonormal basis, and the gain by which that basis magnifies an error in any variable."""
    explained, residuals = np.split(columns, [len(given)])
    basis, triangle = np.linalg.qr(residuals)
    try:
        own = np.linalg.inv(triangle)
        others = np.linalg.solve(given, explained @ own)
        gain = float(np.nan_to_num(np.abs(np.vstack([own, others])).sum(axis=0), nan=inf).max())
    except np.linalg.LinAlgError:
        gain = inf
    return residuals / np.linalg.norm(residuals, axis=0), basis, gain
