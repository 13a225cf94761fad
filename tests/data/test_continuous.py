"""The tests on continuous and mixed columns."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import indep
from indep.data.regression import kernels
from indep.data.regression.linear import LinearModel
from indep.data.samples import Rows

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
    bounds = tuple(exact.confidence_interval(0.95))
    assert (verdict.effect.low, verdict.effect.high) == pytest.approx(bounds, abs=5e-3)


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


@pytest.mark.parametrize("weighted", [False, True])
def test_the_linear_model_matches_least_squares_on_indicators(weighted):
    rng = np.random.default_rng(0)
    strata = rng.permutation(np.repeat(np.arange(6), [1, 2, 30, 3, 20, 4]))
    terms, targets = rng.normal(size=(3, 60)), rng.normal(size=(2, 60))
    terms = np.vstack([terms, terms[0], strata * 0.1])  # two that add nothing
    weights = rng.random(60) if weighted else np.ones(60)
    model = LinearModel(list(terms), strata, Rows(60, 60, weights=weights if weighted else None))
    roots = np.sqrt(weights / weights.mean())
    design = np.vstack([np.eye(6)[strata].T, terms]) * roots
    expected = targets * roots - targets * roots @ np.linalg.pinv(design) @ design
    assert model.residuals(model.weighted(targets)) == pytest.approx(expected)
    assert model.dof == 60 - 9


def test_reml_matches_the_full_mixed_model():
    """With every row a landmark, the likelihood is that of the whole kernel matrix."""
    rng = np.random.default_rng(0)
    z, noise = rng.normal(size=(2, 40))
    model = LinearModel([z], np.zeros(40, int), Rows(40, 40))
    y = model.orthonormal((np.sin(3 * z) + 0.4 * noise)[None])
    smoother = kernels.Smoother("Gaussian", kernels.Points(z[:, None], 1, 1), model)
    fit = smoother.fit(y, np.ones(1))

    contrasts = np.linalg.svd(np.c_[np.ones(40), z])[0][:, 2:]
    kernel = contrasts.T @ np.exp(-((z - z[:, None]) ** 2) / 2) @ contrasts

    def likelihood(ratio):
        covariance, left = np.eye(38) + ratio * kernel, y[0] @ contrasts
        scale = left @ np.linalg.solve(covariance, left) / 38
        return stats.multivariate_normal(cov=scale * covariance).logpdf(left)

    assert fit.gain[0] == pytest.approx(likelihood(fit.ratio[0]) - likelihood(0), abs=0.02)
    assert fit.gain[0] > max(map(likelihood, np.geomspace(0.01, 1e4, 30))) - likelihood(0) - 0.2


def test_blocks_of_rows_give_what_all_at_once_do(monkeypatch):
    data = draw(0, 500, lambda z: z[0] ** 2, effect=0.2) | {"g": np.arange(500) % 7}
    whole = indep.check(data, "x _|_ y | z, g")
    monkeypatch.setattr(kernels, "_HELD_VALUES", 0)
    monkeypatch.setattr(kernels, "_BLOCK", 36)
    assert indep.check(data, "x _|_ y | z, g").p_value == pytest.approx(whole.p_value, rel=1e-3)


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
    samples = [draw(seed, 300, mean, spread) for seed in range(80)]
    ours, linear = (
        sum(indep.check(data, "x _|_ y | z, w", test=test).holds is False for data in samples)
        for test in ("auto", "correlation")
    )
    assert ours <= 7 and linear >= 20
    assert indep.check(draw(0, 2000, mean, spread, 0.6), "x _|_ y | z, w").holds is False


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
        assert verdict.status == "contradicted" and verdict.shape in (
            "a curve along x",
            "the spread of x",
        )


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
    scores = stats.norm.ppf(stats.rankdata(dose) / 301) if test == "auto" else dose
    assert effect.size == pytest.approx(stats.pearsonr(scores, high)[0])


def test_slopes_of_opposite_sign_are_seen():
    rng = np.random.default_rng(0)
    (x, noise, level), z = rng.normal(size=(3, 5000)), rng.integers(2, size=5000)
    verdict = indep.check({"x": x, "y": x * (2 * z - 1) + 0.1 * noise, "z": z}, "x _|_ y | z")
    assert (verdict.status, verdict.shape) == ("contradicted", "a slope that changes with z")
    assert verdict.effect.size > 0.9
    along = indep.check({"x": x, "y": x * level + noise, "z": level}, "x _|_ y | z")
    assert along.status == "contradicted"
    u = rng.integers(2, size=5000)
    crossed = {"x": x, "y": x * (2 * (z ^ u) - 1) + 3 * noise, "z": z, "u": u}
    assert indep.check(crossed, "x _|_ y | z, u").shape == "a slope that changes with u, z"


@pytest.mark.parametrize("rows", [300, 5000, 30_000])
@pytest.mark.parametrize("shape", ["wave", "wide wave", "fan", "ring"])
def test_dependence_without_a_trend_is_contradicted(shape, rows):
    rng = np.random.default_rng(0)
    (x, noise, z), angle = rng.normal(size=(3, rows)), rng.uniform(-np.pi, np.pi, rows)
    x, y = {
        "wave": (x, np.cos(6 * x) + 0.1 * noise),
        "wide wave": (angle, np.cos(6 * angle) + 0.1 * noise),
        "fan": (x, np.exp(x) * noise),
        "ring": (np.cos(angle), np.sin(angle) + 0.1 * noise),
    }[shape]
    report = indep.check({"x": x, "y": y, "z": z}, ["x _|_ y", "y _|_ x | z"])
    assert [verdict.status for verdict in report.verdicts] == ["contradicted"] * 2


def test_logarithms_change_nothing():
    data = pd.DataFrame(draw(1, 400, lambda z: z[0] * z[1], effect=0.15))
    before, after = (indep.check(each, "x _|_ y | z, w") for each in (np.exp(data), data))
    assert (after.p_value, after.effect) == (before.p_value, before.effect)


def test_the_order_of_rows_sides_and_given_columns_changes_nothing():
    data = pd.DataFrame(draw(1, 400, lambda z: z[0] * z[1], effect=0.15))
    shuffled = indep.check(data.sample(frac=1, random_state=0), "y _|_ x | w, z")
    assert shuffled.p_value == pytest.approx(indep.check(data, "x _|_ y | z, w").p_value, rel=1e-4)


def test_sachs_proteins_depend_on_either_scale(shared):
    data = indep.read_data(shared / "corpus/data/sachs_continuous.txt")
    for each in (data, np.log(data)):
        assert indep.check(each, "mek _|_ p38 | pka, pkc").status == "contradicted"


def test_a_plain_effect_in_wine_is_contradicted():
    wine = pytest.importorskip("sklearn.datasets").load_wine(as_frame=True).data
    claim = "flavanoids _|_ total_phenols | proanthocyanins, nonflavanoid_phenols, alcohol"
    verdict = indep.check(wine, claim)
    assert verdict.status == "contradicted" and verdict.effect.low > 0.3


def linear(seed, rows, given, r):
    rng = np.random.default_rng(seed)
    z, (a, b) = rng.normal(size=(given, rows)), rng.normal(size=(2, rows))
    sides = {"x": z.sum(0) / 2 + a, "y": z.sum(0) / 2 + r * a + (1 - r * r) ** 0.5 * b}
    return sides | dict(enumerate(z)), indep.Claim("x", "y", range(given))


def test_a_nearly_perfect_partial_correlation_is_never_missed():
    assert all(indep.check(*linear(seed, 100, 6, 0.96)).holds is False for seed in range(100))


def test_linear_data_lose_little_power():
    ours, classical = (
        sum(indep.check(*linear(s, 150, 10, 0.25), test=test).holds is False for s in range(80))
        for test in ("auto", "correlation")
    )
    assert classical > 55 and ours >= classical - 8


def test_a_large_table_allows_for_curvature_too():
    data = draw(0, 25_000, lambda z: z[0] ** 2)
    assert indep.check(data, "x _|_ y | z").status == "consistent"
    assert (
        indep.check(draw(0, 25_000, lambda z: z[0] ** 2, effect=0.05), "x _|_ y | z").holds is False
    )


def test_the_odds_ratio_given_a_number_is_that_of_the_logistic_model():
    rng = np.random.default_rng(0)
    z, (a, b) = rng.normal(size=8000), rng.logistic(size=(2, 8000))
    x = z + a > 1
    odds = indep.check({"x": x, "y": z + x + b > 0, "z": z}, "x _|_ y | z").odds_ratio
    assert 2.2 < odds.low < np.e < odds.high < 3.4


@pytest.mark.parametrize("shape", ["wave", "fan"])
def test_curvature_in_what_is_given_hides_no_shape(shape):
    z, x, noise = np.random.default_rng(0).normal(size=(3, 2000))
    rest = np.cos(4 * x) + noise / 2 if shape == "wave" else np.exp(x / 2) * noise
    assert (
        indep.check({"x": x, "y": 20 * np.sin(2 * z) + rest, "z": z}, "x _|_ y | z").holds is False
    )
