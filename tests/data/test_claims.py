"""From a frame and claims to verdicts: types, missing values, counts, sets and options."""

import json

import numpy as np
import pandas as pd
import pytest

import indep
from indep import IndepError
from indep.data import Effect, check_data_claims
from indep.data.corrections import adjusted


@pytest.fixture(scope="module")
def frame():
    rng = np.random.default_rng(0)
    a, b = rng.integers(2, size=(2, 4000))
    label = np.where(rng.random(4000) < 0.2 + 0.6 * a, "high", "low")
    return pd.DataFrame({"a": a, "b": b, "xor": a ^ b, "label": label, "size": rng.normal(a)})


def test_statuses_and_negation(frame):
    for data, claim, status, holds in [
        (frame, "a _|_ label", "contradicted", False),
        (frame, "a _|_ b", "consistent", True),
        (frame.head(40), "a _|_ b", "inconclusive", None),
        (frame, "a _|_ label | b, xor", "untestable", None),
    ]:
        plain, negated = indep.check(data, claim), indep.check(data, f"not {claim}")
        assert (plain.status, plain.holds) == (status, holds)
        assert (negated.status, negated.holds) == (status, None if holds is None else not holds)
        assert status in str(plain) and json.loads(negated.to_json())["status"] == status


def test_sets_are_tested_whole(frame):
    assert indep.check(frame, ["a _|_ xor", "b _|_ xor"]).holds
    assert indep.check(frame, "a, b _|_ xor").holds is False
    assert (
        indep.check(frame.assign(xor=frame["xor"] + frame.index / 1e4), "a, b _|_ xor").holds
        is False
    )


def test_a_set_too_large_to_test_whole_is_tested_by_pairs(frame):
    noise = {f"n{k}": np.random.default_rng(k + 1).integers(3, size=4000) for k in range(25)}
    verdict = indep.check(frame.assign(**noise), indep.Claim("a", [*noise, "label"]))
    assert (verdict.holds, verdict.part) == (False, indep.Claim("a", "label"))
    assert indep.check(frame.assign(**noise), indep.Claim("a", list(noise))).holds is None


def test_claims_are_corrected_together():
    assert adjusted([0.04, 0.001, None, 0.5]) == pytest.approx([0.08, 0.003, None, 0.5])
    data = {"x": [0] * 200 + [1] * 200, "y": [0] * 111 + [1] * 89 + [0] * 89 + [1] * 111}
    data["z"] = [0, 1] * 200
    assert indep.check(data, "x _|_ y").holds is False
    assert indep.check(data, ["x _|_ y", "x _|_ z", "y _|_ z"]).holds is None


def test_types_are_shown_and_can_be_overridden(frame):
    data = frame.assign(grade=frame.index % 5, age=frame.index % 60)
    claim = "grade, age _|_ label"
    assumed = indep.check(data, claim)
    assert assumed.types == {
        "grade": "categorical (5)",
        "age": "continuous",
        "label": "categorical (2)",
    }
    assert "continuous   age" in str(assumed)
    chosen = indep.check(data, claim, categorical="AGE", continuous=["grade"]).types
    assert (chosen["grade"], chosen["age"]) == ("continuous", "categorical (60)")


@pytest.mark.parametrize("claim", ["a _|_ label | b", "size _|_ label | b"])
def test_missing_values_are_dropped_claim_by_claim(frame, claim):
    holed = frame.assign(
        label=frame.label.where(frame.index >= 100),
        b=frame.b.astype("Int64").where(frame.index >= 30),
    )
    report = indep.check(holed, [claim, "a _|_ b"])
    assert [(v.rows, v.dropped) for v in report.verdicts] == [(3900, 100), (3970, 30)]
    assert report.verdicts[0].statistic == pytest.approx(indep.check(frame[100:], claim).statistic)
    assert "dropping 100" in str(report.verdicts[0])


@pytest.mark.parametrize("claim", ["a _|_ label | b", "size _|_ label | b"])
def test_a_table_of_counts_is_the_same_as_its_rows(frame, claim):
    rows = frame.assign(size=frame["size"].round(1), b=frame.b.where(frame.index > 50))
    grouped = rows.value_counts(dropna=False).rename("times").reset_index()
    whole, counted = indep.check(rows, claim), indep.check(grouped, claim, counts="times")
    assert (counted.rows, counted.dropped) == (whole.rows, whole.dropped)
    assert counted.statistic == pytest.approx(whole.statistic, rel=1e-9)


@pytest.mark.parametrize("kind", ["lists", "polars", "lazy", "arrow", "nullable", "text"])
def test_other_containers(frame, kind):
    columns = frame.to_dict("list")
    columns["label"][0] = None
    if kind in ("polars", "lazy"):
        data = pytest.importorskip("polars").DataFrame(columns)
        data = data.lazy() if kind == "lazy" else data
    elif kind == "arrow":
        data = pytest.importorskip("pyarrow").table(columns)
    elif kind == "nullable":
        data = pd.DataFrame(columns).convert_dtypes()
    elif kind == "text":
        data = {
            name: [f" {v or 0}" if v is not None else "" for v in values]
            for name, values in columns.items()
        }
    else:
        data = columns
    claims = ["a _|_ label | b", "size _|_ label | a"]
    found, expected = (
        check_data_claims(d, claims).to_frame() for d in (data, pd.DataFrame(columns))
    )
    pd.testing.assert_frame_equal(found, expected)


def test_names_match_by_spelling_and_then_in_any_case(frame):
    expected = indep.check(frame, "a _|_ b").p_value
    assert indep.check({0: frame.a, " B ": frame.b}, "0 _|_ b").p_value == expected
    assert (
        indep.check({"a": frame.a, "A": frame.label, "b": frame.b}, "a _|_ b").p_value == expected
    )


@pytest.mark.parametrize("spelling", ["body_mass", "Body.Mass", "BODY-MASS"])
def test_the_marks_between_words_do_not_count(frame, spelling):
    data = {spelling: frame.a, "bodymass": frame.b, "label": frame.label}
    assert indep.check(data, '"body mass" _|_ label').holds is False


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        ({"x": [1, 2], "yy": [1, 2]}, {}, "unknown column 'y'; did you mean 'yy'"),
        ({"x": [1, 2], "Y": [1, 2], "y ": [1, 2]}, {}, "could be the column"),
        (pd.DataFrame([[1, 2, 3]], columns=list("xyy")), {}, "could be the column"),
        ({"x": [1, 2], "y": [1]}, {}, "has 1 row, but"),
        ({"x": [], "y": []}, {}, "no rows"),
        ({"x": 1, "y": [1]}, {}, "sequence of values"),
        ({"x": [[1], [2]], "y": [1, 2]}, {}, "numbers or labels"),
        ({"x": pd.Series([1, 2]), "y": pd.Series([1, 2], [1, 0])}, {}, "different indexes"),
        ({"x": [1.5, "oops", 2], "y": [1, 2, 3]}, {}, "column 'x', row 1: 'oops'"),
        ({"x": [1.5, np.inf, 2], "y": [1, 2, 3]}, {}, "row 1: the value is infinite"),
        ({"x": ["a"], "y": [1]}, {"continuous": "x"}, "'a' is not a number"),
        ({"x": [1], "y": [1], "k": [-1]}, {"counts": "k"}, "whole number from 0 up"),
        ({"x": [1], "y": [1]}, {"counts": "y"}, "both the counts and a variable"),
        ({"x": [1], "y": [1]}, {"categorical": "x", "continuous": "x"}, "both categorical and"),
        ({"x": [1], "y": [1]}, {"alpha": 5}, "between 0 and 1"),
        ({"x": [1], "y": [1]}, {"seed": 0.5}, "seed"),
        ({"x": [1], "y": [1]}, {"correction": "fwer"}, "unknown correction"),
        ({"x": [1], "y": [1]}, {"weights": "x"}, "sampling_weights are those of a survey"),
        ({"x": [1], "y": [1]}, {"cluster": [1]}, "the name of one column"),
        ({"x": [1], "y": [1]}, {"test": lambda *_: 3}, "returns a p-value from 0 to 1"),
        ({"x": [1], "y": [1]}, {"test": "chi"}, "did you mean 'chi2'"),
        ({"x": [1], "y": [1]}, {"alpah": 0.1}, "did you mean 'alpha'"),
    ],
)
def test_bad_input_names_its_cause(data, options, message):
    with pytest.raises(IndepError, match=message):
        indep.check(data, "x _|_ y", **options)


def test_false_discovery_control_is_scipys():
    stats = pytest.importorskip("scipy.stats")
    p = np.random.default_rng(0).random(30) ** 3
    assert adjusted([None, *p], "fdr")[1:] == pytest.approx(stats.false_discovery_control(p))
    rng = np.random.default_rng(1)
    data = {k: rng.normal(size=200) + 0.65 * np.cos(np.arange(200)) for k in range(12)}
    claims = [indep.Claim(i, j) for i in range(12) for j in range(i)]
    found = [
        len(indep.check(data, claims, correction=c).violations) for c in ("holm", "fdr", "none")
    ]
    assert found[0] < found[1] < found[2]


def test_negligible_effects_can_be_ignored():
    a, b = np.random.default_rng(0).normal(size=(2, 50_000))
    data = {"a": a, "tiny": b + 0.03 * a, "edge": b + 0.1 * a, "large": b + 0.3 * a}
    data |= {"wave": b + 0.03 * a + np.cos(3 * a), "rare": a > 2.6, "rarer": a + 3 * b > 8}
    claims = [f"a _|_ {name}" for name in ("tiny", "edge", "large", "wave")] + ["rare _|_ rarer"]
    assert len(indep.check(data, claims).violations) == 5
    report = indep.check(data, claims, ignore_negligible=True)
    assert [v.holds for v in report.verdicts] == [True, None, False, False, False]
    assert "and the effect is bounded above 0.1" in str(report)


@pytest.mark.parametrize("test", ["auto", "chi2", "correlation"])
@pytest.mark.parametrize("alpha", [0.05, 0.3])
def test_bounds_leave_out_no_effect_just_when_p_rejects(test, alpha):
    rng = np.random.default_rng(0)
    values = rng.normal(size=(12, 150)) + 0.4 * rng.normal(size=150) ** 2
    cuts = {"auto": [None, [1], [0, 1]], "chi2": [[1], [0, 1]], "correlation": [None]}[test] * 12
    data = {k: v if cuts[k] is None else np.digitize(v, cuts[k]) for k, v in enumerate(values)}
    claims = [
        indep.Claim(i, j, (i + 1) % 12 if (i + 1) % 12 != j else ()) for i in data for j in range(i)
    ]
    verdicts = indep.check(data, [*claims, indep.Claim([0, 1], 2)], test=test, alpha=alpha).verdicts
    assert 3 < sum(v.p_value <= alpha for v in verdicts) < 64
    for v in verdicts:
        assert v.effect.low <= v.effect.size <= v.effect.high
        assert (v.effect.low > 0 or v.effect.high < 0) == (v.p_value <= alpha)
        if odds := v.odds_ratio:
            assert (odds.low > 1 or odds.high < 1) == (v.p_value <= alpha)


def test_a_function_of_ones_own_is_a_test(frame):
    seen = []

    def mine(data, x, y, given):
        seen.append((len(data), x, y, given, sorted(data[y].unique())))
        return (
            {"label": 0.01, "b": (0.5, Effect("r", 0, -0.01, 0.01)), "xor": 0.5}[y]
            if given
            else None
        )

    holed = frame.assign(size=frame["size"].where(frame.index >= 10))
    claims = ["a _|_ label | size", "a _|_ b | size", "a _|_ xor | size", "a _|_ b"]
    report = indep.check(holed, claims, test=mine)
    assert seen[0] == (3990, "a", "label", ["size"], ["high", "low"])
    assert list(report.tally.values()) == [1, 1, 1, 1] and report.verdicts[0].test == "mine"
    assert [v.holds for v in report.verdicts] == [False, True, None, None]
    assert report.verdicts[0].adjusted_p == pytest.approx(0.03)
    assert "gives no bounds" in str(report) and json.loads(report.to_json())
    assert "<svg" in indep.draw(report).svg
