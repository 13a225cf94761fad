"""The tests on categories, against every permutation of small samples and against scipy."""

from collections import Counter
from itertools import permutations, product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

import indep
from indep.data.moments import Margin, cumulants
from indep.data.permutation import RandomTables, sequential_p
from indep.data.strata import Cells, Strata

totals = st.lists(st.integers(1, 3), min_size=2, max_size=4).filter(lambda each: sum(each) <= 7)


def labelled(margin):
    return [level for level, total in enumerate(margin) for _ in range(total)]


def pearson(x, y):
    cells, rows, columns = Counter(zip(x, y, strict=True)), Counter(x), Counter(y)
    expected = {(i, j): rows[i] * columns[j] / len(x) for i in rows for j in columns}
    return sum((cells[cell] - e) ** 2 / e for cell, e in expected.items())


def every_statistic(x, y):
    return np.array([pearson(x, order) for order in set(permutations(y))])


@st.composite
def small_samples(draw):
    x = labelled(draw(totals))
    y = draw(st.lists(st.integers(0, 3), min_size=len(x), max_size=len(x)))
    return x, y


def margin(labels):
    counts = np.array(list(Counter(labels).values()), float)
    return Margin(*(np.array([(counts**power).sum()]) for power in (0, -1, -2)))


def expanded(tables):
    """A row for each observation of these tables, one for each z."""
    cells = [(x, y, z) for (z, x, y), count in np.ndenumerate(tables) for _ in range(count)]
    return pd.DataFrame(cells, columns=["x", "y", "z"])


@settings(max_examples=60)
@given(small_samples())
def test_cumulants_match_enumeration(sample):
    x, y = sample
    values = every_statistic(x, y)
    exact = values.mean(), values.var(), ((values - values.mean()) ** 3).mean()
    found = cumulants(np.array([float(len(x))]), margin(x), margin(y))
    assert np.ravel(found) == pytest.approx(exact, abs=1e-8)


@settings(max_examples=15)
@given(small_samples())
def test_surprise_has_mean_at_most_one(sample):
    x, y = sample
    keys = (np.array(x) * 4 + order for order in set(permutations(y)))
    tables = [Cells(*np.unique(each, return_counts=True), 4, 4) for each in keys]
    assert np.exp(Strata(tables).log_surprise).mean() <= 1 + 1e-9


@pytest.mark.parametrize(
    "margins",
    [
        [([3, 2, 1], [4, 2])],
        [([50, 9, 1], [30, 20, 7, 3]), ([5, 5], [9, 1]), ([4, 4], [1] * 8)],
        [([4] * 6 + [1] * 6, [10] + [2] * 10)],  # more cells than observations
        [([3 * 10**9, 10**9], [2 * 10**9, 2 * 10**9 - 50, 50])],  # past numpy's limit
    ],
)
def test_random_tables_have_the_exact_moments(margins):
    def exact(rows, columns):
        sides = [np.array(side, float) for side in (rows, columns)]
        parts = (Margin(*(np.array([(s**k).sum()]) for k in (0, -1, -2))) for s in sides)
        return np.ravel(cumulants(np.array([sides[0].sum()]), *parts))

    mean, variance, _ = sum(exact(*table) for table in margins)
    draws = RandomTables(margins).draw(40_000, np.random.default_rng(0))
    assert draws.mean() == pytest.approx(mean, rel=0.02)
    assert draws.var() == pytest.approx(variance, rel=0.06)


def test_sequential_p_stops_at_the_twentieth_exceedance():
    stream = iter(np.tile([0] * 9 + [1], 1000))
    assert sequential_p(lambda size: np.fromiter(stream, int, size), 1, 0.5, 5000) == 20 / 200
    assert sequential_p(np.zeros, 1, 0.5, 5000) == 1 / 5001


def test_sparse_p_value_is_the_permutation_one():
    strata = [([0, 0, 0, 1, 1, 1], [0, 0, 0, 1, 1, 1]), ([0, 0, 1, 1, 2], [0, 0, 1, 1, 1])]
    sums = [a + b for a, b in product(*(every_statistic(x, y) for x, y in strata))]
    exact = np.mean(np.array(sums) >= sum(pearson(x, y) for x, y in strata) - 1e-9)
    data = {"x": strata[0][0] + strata[1][0], "y": strata[0][1] + strata[1][1]}
    data["z"] = [0] * 6 + [1] * 5
    found = [indep.check(data, "x _|_ y | z", seed=seed).p_value for seed in range(40)]
    assert np.mean(found) == pytest.approx(exact, rel=0.15)


def test_one_coincidence_of_two_rare_events_has_its_exact_chance():
    once = [1] + [0] * 99
    data = {"x": once, "y": once}
    assert indep.check(data, "x _|_ y", test="chi2").p_value < 1e-20
    assert 0.005 < indep.check(data, "x _|_ y").p_value < 0.02


@pytest.mark.parametrize(("test", "power"), [("chi2", "pearson"), ("g", "log-likelihood")])
def test_classical_tests_match_scipy(test, power):
    tables = np.random.default_rng(0).integers(1, 30, size=(3, 4, 2))
    parts = [stats.chi2_contingency(t, correction=False, lambda_=power) for t in tables]
    verdict = indep.check(expanded(tables), "x _|_ y | z", test=test)
    assert verdict.statistic == pytest.approx(sum(part.statistic for part in parts))
    assert verdict.dof == 9
    assert verdict.p_value == pytest.approx(stats.chi2.sf(verdict.statistic, 9))


def test_dense_tables_get_the_classical_answer():
    data = expanded(np.array([[[1040, 960], [980, 1020]], [[500, 510], [495, 480]]]))
    ours, classical = (indep.check(data, "x _|_ y | z", test=t).p_value for t in ("auto", "chi2"))
    assert ours == pytest.approx(classical, rel=0.01)


def test_a_stratum_that_never_occurs_adds_nothing():
    tables = np.array([[[8, 6], [7, 9]], [[5, 7], [6, 6]], [[9, 6], [5, 8]]])
    data = expanded(tables).assign(w=lambda d: d.z // 2, t=lambda d: d.z % 2)
    verdict = indep.check(data, "x _|_ y | w, t", test="g")
    assert (verdict.statistic, verdict.dof) == (pytest.approx(2.00803571), 3)
    assert verdict.p_value == pytest.approx(0.57074054)
    assert indep.check(data, "x _|_ y | w, t").status == "inconclusive"


@pytest.mark.parametrize("test", ["auto", "chi2", "g"])
@pytest.mark.parametrize(
    ("tables", "reason"),
    [
        ([[[6, 4], [0, 0]], [[0, 0], [3, 7]]], "x is a function of z"),
        ([[[6, 4], [0, 0]], [[3, 0], [7, 0]]], "never both vary"),
        ([[[1, 0], [0, 0]], [[0, 0], [0, 1]]], "no two rows agree on z"),
    ],
)
def test_no_variation_is_untestable(tables, reason, test):
    verdict = indep.check(expanded(np.array(tables)), "x _|_ y | z", test=test)
    assert (verdict.status, verdict.holds, verdict.p_value) == ("untestable", None, None)
    assert reason in str(verdict)
    assert '"p_value": null' in verdict.to_json()


def test_an_identifier_is_untestable():
    data = {"id": [f"p{k}" for k in range(500)], "y": ["a", "b"] * 250}
    assert indep.check(data, "id _|_ y").status == "untestable"


def test_true_claims_on_sparse_strata_are_rarely_rejected():
    rng = np.random.default_rng(0)
    data = {f"x{k}": rng.integers(5, size=200) for k in range(40)}
    data["z"] = pd.Categorical(rng.integers(40, size=200))
    claims = [f"x{i} _|_ x{j} | z" for i in range(40) for j in range(i)]
    ours, classical = (
        np.mean([v.p_value <= 0.05 for v in indep.check(data, claims, test=test).verdicts])
        for test in ("auto", "chi2")
    )
    assert 0.03 < ours < 0.07 < 0.5 < classical


def test_the_effect_is_bounded_only_in_dense_strata():
    rng = np.random.default_rng(1)
    x, y = rng.integers(2, size=(2, 50_000))
    data = {"x": x, "y": y, "z": pd.Categorical(rng.integers(10_000, size=50_000))}
    data["near"] = np.where(rng.random(50_000) < 0.3, x, y)
    assert indep.check(data, "x _|_ y").status == "consistent"
    assert "too sparse" in indep.check(data, "x _|_ y | z", tolerance=0.5).caveat
    effect = indep.check(data, "x _|_ near").effect
    assert 0.28 < effect.low < effect.size < effect.high < 0.32


def test_the_answer_ignores_the_order_of_rows_labels_and_sides():
    data = expanded(np.array([[[5, 0, 1], [0, 3, 1]], [[2, 1, 0], [0, 1, 3]]]))
    verdict = indep.check(data, "x _|_ y | z")
    other = data.sample(frac=1, random_state=0).replace({0: "c", 1: "b", 2: "a"})
    assert verdict.p_value < 0.1
    assert indep.check(other, "y _|_ x | z").p_value == verdict.p_value


def test_many_given_columns_do_not_overflow():
    rng = np.random.default_rng(0)
    given = {f"z{k}": np.repeat(rng.integers(9, size=50), 8) for k in range(80)}
    data = {"x": rng.integers(2, size=400), "y": rng.integers(2, size=400), **given}
    data["block"] = pd.Categorical(np.arange(400) // 8)
    many, one = (indep.check(data, indep.Claim("x", "y", z)) for z in (list(given), "block"))
    assert many.statistic == pytest.approx(one.statistic)


def test_billions_of_counted_rows():
    counts = [4 * 10**9, 10**9, 4 * 10**9, 10**9, 0, 9]
    data = {"x": list("aabbcc"), "y": list("uvuvuv"), "count": counts}
    verdict = indep.check(data, "x _|_ y")
    assert verdict.rows == sum(counts)
    assert verdict.status == "contradicted"
