"""The tests on continuous and mixed columns."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import indep
from indep.data import regression

SMALL = {
    "u": [3, 5, 4, 9, 7, 12, 9, 15],
    "v": [2, 6, 3, 7, 9, 10, 8, 14],
    "w": [1, 2, 3, 4, 5, 6, 7, 8],
    "t": [2, 0, 1, 3, 0, 2, 1, 1],
}


def draw(seed, n, mean, spread=lambda z: 1, effect=0.0):
    rng = np.random.default_rng(seed)
    z, (a, b) = rng.normal(size=(2, n)), rng.normal(size=(2, n))
    x, y = (mean(z) + spread(z) * noise for noise in (a, b + effect * a))
    return {"x": x, "y": y, "z": z[0], "w": z[1]}


def test_partial_correlation_counts_the_given_columns():
    verdict = indep.check(SMALL, "u _|_ v | w, t", test="correlation")
    assert (verdict.effect.size, verdict.dof) == (pytest.approx(0.93090766), 4)
    assert verdict.p_value == pytest.approx(0.00699571, rel=1e-5)


def test_plain_correlation_matches_scipy():
    verdict = indep.check(SMALL, "u _|_ t", test="correlation")
    exact = stats.pearsonr(SMALL["u"], SMALL["t"])
    assert (verdict.effect.size, verdict.p_value) == pytest.approx(tuple(exact))
    bounds = tuple(exact.confidence_interval(0.9))
    assert (verdict.effect.low, verdict.effect.high) == pytest.approx(bounds, abs=1e-3)


@pytest.mark.parametrize("test", ["auto", "correlation"])
@pytest.mark.parametrize(
    ("data", "reason"),
    [
        ({**SMALL, "u": [8, 4, 9, 17, 10, 18, 17, 19]}, "u is a function of w, t"),
        ({**SMALL, "v": [0.1] * 8}, "v is a function of w, t"),
        ({name: values[:3] for name, values in SMALL.items()}, "too few rows"),
        ({**SMALL, "u": [None] * 8}, "no row has all"),
    ],
)
def test_degenerate_columns_are_untestable(data, reason, test):
    verdict = indep.check(data, "u _|_ v | w, t", test=test)
    assert verdict.status == "untestable"
    assert reason in verdict.caveat


@pytest.mark.parametrize("test", ["auto", "correlation"])
def test_a_copy_is_dependent_and_a_repeated_given_column_changes_nothing(test):
    data = draw(0, 300, lambda z: z[0])
    data |= {"copy": 2 * data["x"], "again": data["z"]}
    copy = indep.check(data, "x _|_ copy | z", test=test)
    assert (copy.status, copy.effect.size) == ("contradicted", pytest.approx(1))
    copy.to_json()
    assert indep.check(data, "x _|_ y | z, again", test=test).status == "inconclusive"


@pytest.mark.parametrize("block", [7, 8192])
def test_regression_matches_least_squares_on_indicators(block, monkeypatch):
    monkeypatch.setattr(regression, "_BLOCK", block)
    rng = np.random.default_rng(0)
    strata = rng.permutation(np.repeat(np.arange(6), [1, 2, 30, 3, 20, 4]))
    terms, targets = rng.normal(size=(60, 3)), rng.normal(size=(60, 2))
    terms = np.column_stack([terms, terms[:, 0], strata * 0.1])  # two that add nothing
    design = np.column_stack([np.eye(6)[strata], terms])
    hat = design @ np.linalg.pinv(design)
    fit = regression.regress(targets, strata, lambda rows: terms[rows])
    assert fit.residuals == pytest.approx(targets - hat @ targets)
    assert fit.leverage == pytest.approx(np.diag(hat))


@pytest.mark.parametrize(
    ("mean", "spread"),
    [
        (lambda z: z[0] ** 2 + z[0] * z[1], lambda z: 1),
        (lambda z: z[0], lambda z: 0.1 + z[0] ** 2),
        (lambda z: np.sin(2 * z[0] * z[1]), lambda z: 1),
    ],
    ids=["curved", "unequal variances", "outside the first basis"],
)
def test_true_claims_that_defeat_partial_correlation(mean, spread):
    samples = [draw(seed, 300, mean, spread) for seed in range(100)]
    ours, linear = (
        sum(indep.check(data, "x _|_ y | z, w", test=test).holds is False for data in samples)
        for test in ("auto", "correlation")
    )
    assert ours <= 9 and linear >= 25
    assert indep.check(draw(0, 2000, mean, spread, 0.6), "x _|_ y | z, w").holds is False


def test_a_rejection_that_a_richer_fit_removes_is_inconclusive():
    verdict = indep.check(draw(0, 3000, lambda z: np.sin(2 * z[0] * z[1])), "x _|_ y | z, w")
    assert verdict.status == "inconclusive"
    assert "could come from a poor fit on z, w" in str(verdict)


def test_a_slope_of_its_own_in_each_stratum():
    def sample(seed, effect=0.0):
        rng = np.random.default_rng(seed)
        g, h, (z, a, b) = (
            rng.integers(5, size=200),
            rng.integers(6, size=200),
            rng.normal(size=(3, 200)),
        )
        mean = 0.6 * z * rng.normal(size=(5, 6))[g, h]
        return {"x": mean + a, "y": mean + b + effect * a, "z": z, "g": g, "h": h}

    claim = "x _|_ y | z, g, h"
    assert sum(indep.check(sample(seed), claim).holds is False for seed in range(100)) <= 9
    assert indep.check(sample(0, effect=0.8), claim).holds is False


def test_a_u_shape_is_seen():
    x, noise = np.random.default_rng(0).normal(size=(2, 500))
    data = {"x": np.r_[x, -x], "y": np.r_[x**2 + noise, x**2 + noise]}
    assert indep.check(data, "x _|_ y", test="correlation").status == "consistent"
    for claim in ("x _|_ y", "y _|_ x"):
        verdict = indep.check(data, claim)
        assert verdict.status == "contradicted" and "U shape" in verdict.test


def test_the_effect_is_the_partial_correlation():
    effect = indep.check(draw(0, 20_000, lambda z: z[0], effect=-0.75), "x _|_ y | z").effect
    assert effect.name == "r" and -0.62 < effect.low < effect.size < effect.high < -0.58


def test_units_do_not_matter():
    data = draw(0, 400, lambda z: z[0] * z[1], effect=0.1)
    scaled = {**data, "x": data["x"] * 1e-12, "y": data["y"] * 1e15, "z": data["z"] + 1e6}
    before, after = (indep.check(each, "x _|_ y | z, w").p_value for each in (data, scaled))
    assert after == pytest.approx(before, rel=1e-4)


def test_mixed_columns():
    rng = np.random.default_rng(0)
    age = rng.normal(size=6000)
    arm = pd.cut(age + rng.normal(size=6000), [-np.inf, -1, 1, np.inf], labels=["a", "b", "c"])
    outcome = 1.5 * (arm == "b") + rng.normal(size=6000)
    data = {"age": age, "arm": arm, "outcome": outcome, "old": age + rng.normal(size=6000) > 0}
    claims = ["age _|_ outcome | arm", "old _|_ arm | age", "arm _|_ outcome | age", "old _|_ arm"]
    assert [v.holds for v in indep.check(data, claims).verdicts] == [True, True, False, False]


def test_pooled_categories_give_no_bound():
    """The commonest sites are alike, so all of the dependence is among those that are pooled."""
    rng = np.random.default_rng(0)
    site = np.r_[np.arange(2000) % 20, 20 + np.arange(8000) % 400]
    data = {"site": site, "y": rng.normal(size=10_000) + 3 * (site >= 20) * (-1) ** site}
    verdict = indep.check(data, "site _|_ y", categorical="site")
    assert verdict.status != "consistent"
    assert indep.check(
        {**data, "y": rng.normal(size=10_000)}, "site _|_ y", categorical="site"
    ).caveat


def test_a_classical_test_refuses_the_wrong_kind_of_column():
    with pytest.raises(indep.IndepError, match="u is continuous"):
        indep.check(SMALL, "u _|_ t", test="g")
    with pytest.raises(indep.IndepError, match="c has 4 categories"):
        indep.check({**SMALL, "c": list("abcdabcd")}, "u _|_ c", test="correlation")


@pytest.mark.parametrize("test", ["auto", "correlation"])
@pytest.mark.parametrize("values", [(0, 1), (False, True), ("no", "yes")])
@pytest.mark.parametrize("threshold", [-1, 1])
def test_r_has_the_sign_of_a_binary_columns_later_value(test, values, threshold):
    dose, noise = np.random.default_rng(0).normal(size=(2, 300))
    high = dose + noise > threshold
    data = {"dose": dose, "cured": np.take(values, high.astype(int))}
    effect = indep.check(data, "dose _|_ cured", test=test).effect
    assert effect.size == pytest.approx(stats.pearsonr(dose, high)[0])
