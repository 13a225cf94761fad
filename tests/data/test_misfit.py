"""A function of the given columns that both sides share is not taken for a dependence."""

import numpy as np
import pandas as pd
import pytest

import indep
from indep.data import regression, surface


def waves(rng, z):
    directions = 1.3 / len(z) ** 0.5 * rng.normal(size=(6, len(z)))
    return 0.6 * np.cos(directions @ z + np.arange(6)[:, None]).sum(0)


def corner(rng, z):
    return 2.0 * (z[0] > 0.3) * (z[1] > -0.2) - 2.0 * (z[1] > 0.5) * (z[-1] > 0)


def sample(seed, mean, given, rows, noise=1.0, effect=0.0):
    rng = np.random.default_rng(seed)
    z, (a, b) = rng.normal(size=(given, rows)), noise * rng.normal(size=(2, rows))
    shared = mean(rng, z)
    columns = {f"z{k}": values for k, values in enumerate(z)}
    return pd.DataFrame({"x": shared + a, "y": shared + b + effect * a, **columns})


def verdict(data):
    return indep.check(data, indep.Claim("x", "y", list(data.columns[2:])))


@pytest.mark.parametrize(
    ("mean", "given", "rows", "noise"),
    [(waves, 10, 200, 1), (waves, 3, 100, 0.2), (corner, 3, 200, 1), (corner, 8, 400, 1)],
)
def test_true_claims_are_seldom_contradicted(mean, given, rows, noise):
    verdicts = [verdict(sample(seed, mean, given, rows, noise)) for seed in range(60)]
    assert sum(each.holds is False for each in verdicts) <= 4


def test_a_dependence_is_told_from_a_surface_over_many_numbers():
    statuses = {
        effect: [verdict(sample(seed, waves, 10, 1000, effect=effect)).status for seed in range(12)]
        for effect in (0, 0.4)
    }
    assert statuses[0].count("contradicted") <= 1
    assert set(statuses[0.4]) == {"contradicted"}


def test_the_order_of_the_rows_does_not_matter(monkeypatch):
    monkeypatch.setattr(surface, "PANEL_ROWS", 100)
    data = sample(0, waves, 3, 700, effect=0.3)
    assert verdict(data).statistic == pytest.approx(verdict(data[::-1]).statistic)


def test_panels_of_strata_with_one_row_each():
    data = sample(0, lambda rng, z: z[0] ** 2, 3, 3000, effect=1)
    data["site"] = pd.Categorical(np.maximum(np.arange(3000), 1000))
    assert verdict(data).status == "contradicted"


@pytest.mark.parametrize("shape", [surface.HILLS, surface.STEPS, surface.CLIFFS])
def test_the_estimate_is_unbiased_and_its_error_is_right(shape):
    """Against simulated functions, with a projection made from the whole design matrix."""
    rng, size = np.random.default_rng(0), 80
    points, strata = rng.normal(size=(size, 3)), rng.permutation(np.arange(size) % 4)
    design = np.column_stack([np.eye(4)[strata], points])
    residual = np.eye(size) - design @ np.linalg.pinv(design)
    covariance = shape.covariance(points)
    fit = regression.regress(points, strata, lambda rows: points[rows])
    found = surface.Surface(surface.Span(fit, strata, [np.arange(size)]), [covariance])

    def parts(a, b):  # of the scores, that the surface is said to explain
        scaled = residual @ a / fit.dof**0.5
        pairs = zip(scaled.T, (residual @ b).T, strict=True)
        return np.array([found.error * found.evidence(*pair) for pair in pairs])

    a, b = rng.normal(size=(2, size, 4000))
    functions = np.linalg.cholesky(covariance) @ a
    scores = np.square(residual @ functions).sum(axis=0) / fit.dof**0.5
    assert parts(functions, functions).mean() == pytest.approx(scores.mean(), rel=0.05)
    assert parts(a, a).mean() == pytest.approx(0, abs=0.05)
    assert parts(a, b).std() == pytest.approx(found.error, rel=0.05)
