"""How far X ⊥ Y | Z is from holding in a distribution. The sets are compared as wholes."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from math import inf, log, prod
from typing import Any

import numpy as np

from indep.core import words
from indep.core.claim import Claim
from indep.core.graph import Node
from indep.models.elimination import logarithm
from indep.models.factor import decimal
from indep.models.gaussian import Gaussian
from indep.models.variables import Array, State, States, assignment


@dataclass(frozen=True)
class Dependence(ABC):
    """Three measures that are all zero exactly when the independence holds.

    `gap` is the one that is held against a tolerance. `relative_gap` stays large where a gap is
    small only because the events are rare. `information` is I(X; Y | Z), in bits.
    With `one_stratum`, Z had too many assignments, and the measures are for just one of them.
    """

    claim: Claim
    gap: float
    relative_gap: float
    information: float
    one_stratum: bool = field(default=False, kw_only=True)

    @abstractmethod
    def worst(self) -> list[str]:
        """Where the dependence is strongest, in words."""

    def lines(self) -> list[str]:
        name = (
            "mutual information in this case"
            if self.one_stratum
            else "conditional mutual information"
        )
        amount = f"{self.information:.4g}"
        return [*self.worst(), f"{name}: {amount} {'bit' if amount == '1' else 'bits'}"]

    def to_dict(self) -> dict[str, Any]:
        information = self.information if self.information < inf else None
        return {
            "tested": self.claim.to_dict(),
            "gap": self.gap,
            "information_bits": information,
            "one_stratum": self.one_stratum,
        }


@dataclass(frozen=True)
class TableDependence(Dependence):
    """`gap` is the total variation between P(x, y | z) and P(x | z) P(y | z), at the worst z.

    At `cell` those two differ most, and are `joint` and `product`.
    """

    cell: dict[Node, State]
    joint: float
    product: float

    def worst(self) -> list[str]:
        x, y, z = (assignment((v, self.cell[v]) for v in part) for part in self.claim.parts)
        given = f" | {z}" if z else ""
        joint, product = distinguished(self.joint, self.product)
        rows = [
            (f"P({x}, {y}{given})", f"= {joint}"),
            (f"P({x}{given}) P({y}{given})", f"= {product}"),
        ]
        return words.columns(rows, "")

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

    def worst(self) -> list[str]:
        given = f" given {words.names(self.claim.parts[2], 12)}" * bool(self.claim.given)
        pair = " and ".join(map(words.name, self.pair))
        return [f"correlation of {pair}{given}: {decimal(self.correlation)}"]

    def to_dict(self) -> dict[str, Any]:
        return {**super().to_dict(), "pair": list(self.pair), "correlation": self.correlation}


def distinguished(first: float, second: float) -> tuple[str, str]:
    """Two numbers, with enough digits to tell them apart."""
    texts, digits = (decimal(first), decimal(second)), 5
    while texts[0] == texts[1] and digits < 16:
        texts, digits = (f"{first:.{digits}g}", f"{second:.{digits}g}"), digits + 1
    return texts


def table_dependence(claim: Claim, states: States, logs: Array) -> TableDependence:
    """From the logarithm of the margin, whose axes are the claim's variables."""
    sizes = [prod(len(states[variable]) for variable in part) for part in claim.parts]
    strata = logs.reshape(sizes)
    peaks = strata.max(axis=(0, 1))
    possible = np.flatnonzero(peaks > -inf)
    if len(possible) < len(peaks):
        strata, peaks = strata[:, :, possible], peaks[possible]
    joint = np.exp(strata - peaks)  # each z on its own scale, so that a rare one is not lost
    mass = joint.sum(axis=(0, 1))
    joint /= mass
    product = joint.sum(axis=1, keepdims=True) * joint.sum(axis=0, keepdims=True)
    gaps = np.abs(joint - product)
    ratios = logarithm(np.divide(joint, product, out=np.ones_like(joint), where=product > 0))
    relative_gap = float(max(ratios.max(), -ratios.min()))
    ratios[joint == 0] = 0
    chances = mass * np.exp(peaks - peaks.max())
    nats = float((joint * ratios).sum(axis=(0, 1)) @ chances / chances.sum())
    # The first of the cells that are worst but for rounding, so that all machines name the same.
    x, y, z = np.unravel_index(np.argmax(gaps >= gaps.max() * (1 - 1e-9)), gaps.shape)
    indices = np.unravel_index((x * sizes[1] + y) * sizes[2] + possible[z], logs.shape)
    return TableDependence(
        claim,
        gap=float(gaps.sum(axis=(0, 1)).max()) / 2,
        relative_gap=relative_gap,
        information=max(0.0, nats / log(2)),
        cell={v: states[v][k] for v, k in zip(claim.variables, indices, strict=True)},
        joint=float(joint[x, y, z]),
        product=float(product[x, y, z]),
    )


def gaussian_dependence(claim: Claim, model: Gaussian) -> GaussianDependence:
    """By orthogonalizing the loadings, which loses half as many digits as inverting covariances."""
    x, y, given = claim.parts
    rows = model.loadings[model.graph._wiring.numbers([*given, *x, *y])]
    rows /= np.linalg.norm(rows, axis=1, keepdims=True)
    residuals = np.asarray(np.linalg.qr(rows.T, mode="r"))[len(given) :, len(given) :]
    spreads = np.linalg.norm(residuals, axis=0)
    of_x, of_y = np.hsplit(residuals / spreads, [len(x)])
    correlations = of_x.T @ of_y
    i, j = np.unravel_index(np.abs(correlations).argmax(), correlations.shape)
    # The triangle's first rows span X, so these are the cosines of the angles between the sets.
    cosines = np.linalg.svd(np.linalg.qr(of_y).Q[: len(x)], compute_uv=False).clip(max=1)
    with np.errstate(divide="ignore"):
        nats = -0.5 * float(np.log1p(-(cosines**2)).sum())
    return GaussianDependence(
        claim,
        gap=float(cosines[0]),
        relative_gap=float(cosines[0] / spreads[: len(x)].min() / spreads[len(x) :].min()),
        information=nats / log(2),
        pair=(x[i], y[j]),
        correlation=float(correlations[i, j]),
    )
