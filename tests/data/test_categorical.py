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
from indep.data.contingency.moments import Margin, cumulants
from indep.data.contingency.random_tables import tail_probability
from indep.data.contingency.strata import Cells, Strata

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
def test_the_e_value_has_mean_at_most_one(sample):
    x, y = sample
    keys = (np.array(x) * 4 + order for order in set(permutations(y)))
    tables = [Cells(*np.unique(each, return_counts=True), 4, 4) for each in keys]
    assert np.exp(Strata(tables).log_e_value).mean() <= 1 + 1e-9


def tail(tables, seed, effort=20_000):
    cells = [Cells(np.flatnonzero(t), t[t > 0], *t.shape) for t in map(np.array, tables)]
    return tail_probability(cells, 0, np.zeros_like, 1e-6, effort, np.random.default_rng(seed))


def table_pearson(tables):
    expected = tables.sum(-1, keepdims=True) * tables.sum(-2, keepdims=True)
    expected = expected / tables.sum((-1, -2), keepdims=True)
    return ((tables - expected) ** 2 / expected).sum((-1, -2))


@pytest.mark.parametrize(
    "tables",
    [
        [[[3, 0], [1, 1], [0, 2]]],
        [[[26, 20, 3, 1], [6, 3, 3, 1], [0, 0, 1, 0]], [[5, 0], [4, 1]], [[3, 1], [1, 3]]],
        [[[900, 8], [3, 1]], [[40, 20], [20, 30]]],
        [
            np.eye(12, dtype=int)[[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11]]
            + np.eye(12, k=1, dtype=int)
        ],
    ],
    ids=["tiny", "several sizes", "a rare cell", "more cells than observations"],
)
def test_the_tail_is_that_of_scipys_random_tables(tables):
    tables = list(map(np.array, tables))
    drawn = sum(
        table_pearson(stats.random_table(t.sum(1), t.sum(0), seed=k).rvs(60_000))
        for k, t in enumerate(tables)
    )
    plain = np.mean(drawn >= sum(map(table_pearson, tables)) - 1e-9)
    assert np.mean([tail(tables, seed) for seed in range(8)]) == pytest.approx(plain, rel=0.25)


@pytest.mark.parametrize("hits", [2, 3, 4])
def test_a_few_draws_reach_far_into_the_tail(hits):
    table = [[hits, 10 - hits], [10 - hits, 980 + hits]]
    exact = stats.hypergeom.sf(hits - 1, 1000, 10, 10)
    assert tail([table], 0) == pytest.approx(exact, rel=0.6)


def test_the_p_value_is_valid_on_the_fewest_draws():
    null = stats.random_table([30, 8, 2], [25, 10, 4, 1], seed=0).rvs(1200).reshape(600, 2, 3, 4)
    p = np.array([tail(pair, seed, effort=1) for seed, pair in enumerate(null)])
    assert 0.02 < np.mean(p <= 0.05) < 0.07 and np.mean(p <= 0.005) < 0.012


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


def test_the_odds_ratio_is_mantel_and_haenszels():
    contingency = pytest.importorskip("statsmodels.stats.contingency_tables")
    tables = np.array([[[60, 25], [30, 45]], [[12, 20], [9, 50]], [[7, 0], [3, 0]]])
    expected = contingency.StratifiedTable(list(tables[:2]))
    odds = indep.check(expanded(tables), "x _|_ y | z").odds_ratio
    assert odds.size == pytest.approx(expected.oddsratio_pooled)
    assert (odds.low, odds.high) == pytest.approx(expected.oddsratio_pooled_confint())


def test_rare_events_are_not_consistent_while_their_odds_ratio_is_open():
    data = {"x": [0, 0, 1, 1], "y": [0, 1, 0, 1], "count": [19_800, 100, 99, 1]}
    verdict = indep.check(data, "x _|_ y")
    assert verdict.effect.bound < 0.05 and verdict.odds_ratio.high > 10
    assert verdict.status == "inconclusive" and "odds ratio could be far" in str(verdict)
    assert indep.check(data | {"count": [5000] * 4}, "x _|_ y").status == "consistent"


def test_an_empty_cell_has_a_finite_odds_ratio_and_opposite_strata_have_none():
    odds = indep.check(expanded(np.array([[[20, 0], [5, 15]]])), "x _|_ y").odds_ratio
    assert odds.size == pytest.approx(20.5 * 15.5 / (0.5 * 5.5))
    opposite = expanded(np.array([[[40, 10], [10, 40]], [[10, 40], [40, 10]]]))
    verdict = indep.check(opposite, "x _|_ y | z")
    assert (verdict.status, verdict.odds_ratio) == ("contradicted", None)
