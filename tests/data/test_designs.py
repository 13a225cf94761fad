"""The data that people have: grades, clusters, weights, tables of counts and matrices."""

import json

import numpy as np
import pandas as pd
import pytest

import indep
from indep import IndepError

SCALE = ["never", "rarely", "often", "always"]


def rejected(draw, claim, runs, **options):
    verdicts = (indep.check(draw(np.random.default_rng(k)), claim, **options) for k in range(runs))
    return np.mean([verdict.holds is False for verdict in verdicts])


def graded(rng, effect=0.21, rows=200):
    z, a, b = rng.normal(size=(3, rows))
    x, y = (np.digitize(z + noise, [-1, 0, 1]) for noise in (a, b + effect * a))
    return pd.DataFrame({"x": x, "y": y, "z": z})


def test_the_order_of_two_scales_is_used():
    claim = "x _|_ y | z"
    assert rejected(graded, claim, 100, ordinal=["x", "y"]) > 0.6
    assert rejected(graded, claim, 100) > 0.5  # numbered codes may have an order
    assert rejected(graded, claim, 100, categorical=["x", "y"]) < 0.35
    assert rejected(lambda rng: graded(rng, 0), claim, 150, ordinal=["x", "y"]) < 0.08


def test_every_way_to_declare_an_order_gives_the_same(cli, tmp_path):
    data = graded(np.random.default_rng(0)).assign(z=lambda d: d.z > 0)
    expected = indep.check(data, "x _|_ y | z", ordinal=["x", "y"])
    assert (expected.types["x"], expected.effect.name) == ("ordinal (4)", "r")
    worded = data.assign(x=np.take(SCALE, data.x), y=np.take(["2", "9", "10", "11+"], data.y))
    ordered = worded.assign(x=pd.Categorical(worded.x, SCALE, ordered=True))
    for found in (
        indep.check(worded, "x _|_ y | z", ordinal={"X": [*map(str.title, SCALE), "?"], "y": None}),
        indep.check(ordered, "x _|_ y | z", ordinal="y"),
    ):
        assert found.effect == expected.effect
    worded.to_csv(path := tmp_path / "survey.csv", index=False)
    run = cli("test", path, "x _|_ y | z", "--json", "--ordinal", "y", "x=" + ",".join(SCALE))
    assert json.loads(run.out)["p_value"] == expected.p_value


def animals(rng, effect=0.0, binary=False):
    """Fifty are each given a treatment, and weighed twelve times."""
    animal = np.repeat(np.arange(50), 12)
    treated, (own, start) = rng.integers(2, size=50)[animal], rng.normal(size=(2, 50))[:, animal]
    weight = effect * treated + own + start + rng.normal(size=600)
    weight = weight > 0 if binary else weight
    return {"animal": animal, "treated": treated, "weight": weight, "start": start}


@pytest.mark.parametrize("binary", [False, True])
def test_repeated_measures_need_their_clusters(binary):
    def draw(rng):
        return animals(rng, binary=binary)

    assert rejected(draw, "treated _|_ weight", 60) > 0.25
    assert 0.01 < rejected(draw, "treated _|_ weight", 200, cluster="animal") < 0.075


def test_clusters_keep_their_level_and_power_given_a_number_of_their_own():
    claim = "treated _|_ weight | start"
    assert rejected(animals, claim, 100, cluster="animal") < 0.09
    assert rejected(lambda rng: animals(rng, 1.2), claim, 40, cluster="animal") > 0.8
    verdict = indep.check(animals(np.random.default_rng(0)), claim, cluster="animal")
    assert "600, in 50 clusters by animal" in str(verdict)


def survey(rng, binary=False):
    """x and y are independent, but people for whom both are high are three times as often asked."""
    x, y = rng.normal(size=(2, 2000))
    chance = np.where((x > 0) & (y > 0), 0.9, 0.3)
    data = pd.DataFrame({"x": x > 0 if binary else x, "y": y > 0 if binary else y, "w": 1 / chance})
    return data[rng.random(2000) < chance]


@pytest.mark.parametrize("binary", [False, True])
def test_sampling_weights_undo_the_design(binary):
    def draw(rng):
        return survey(rng, binary)

    assert rejected(draw, "x _|_ y", 10) == 1
    assert 0.02 < rejected(draw, "x _|_ y", 600, sampling_weights="w") < 0.075


def test_weights_estimate_the_population_and_their_scale_does_not_count():
    data = survey(np.random.default_rng(0), binary=True).assign(
        y=lambda d: d.y | d.x.shift(fill_value=False) & d.x
    )
    verdict = indep.check(data, "x _|_ y", sampling_weights="w")
    (a, b), (c, d) = pd.crosstab(data.x, data.y, data.w, aggfunc="sum").to_numpy()
    assert verdict.odds_ratio.size == pytest.approx(a * d / (b * c), rel=1e-3)
    covariance = np.cov(data.x, data.y, aweights=data.w)
    assert verdict.effect.size == pytest.approx(
        covariance[0, 1] / covariance.diagonal().prod() ** 0.5
    )
    scaled = indep.check(data.assign(w=data.w * 1e9), "x _|_ y", sampling_weights="w")
    assert scaled.p_value == pytest.approx(verdict.p_value)


def test_clusters_and_weights_on_the_command_line(cli, tmp_path):
    data = pd.DataFrame(animals(np.random.default_rng(0))).assign(w=lambda d: d.animal % 3)
    data.to_csv(path := tmp_path / "herd.csv", index=False)
    run = cli(
        "test",
        path,
        "treated _|_ weight",
        "--cluster",
        "Animal",
        "--sampling-weights",
        "w",
        "--json",
    )
    expected = indep.check(data, "treated _|_ weight", cluster="animal", sampling_weights="w")
    assert json.loads(run.out)["p_value"] == pytest.approx(expected.p_value)
    assert (expected.rows, expected.dropped) == (396, 0)


@pytest.mark.parametrize(
    ("column", "options", "message"),
    [
        ([1, 1, 2, 2, 3, 3], {"cluster": "k"}, "at least 5 clusters, and 'k' has 3"),
        ([1, 2, 3, None, 5, 6], {"cluster": "k"}, "'k', row 3: the cluster is missing"),
        (range(6), {"cluster": "kk"}, "did you mean 'k'"),
        (range(6), {"cluster": "k", "test": "correlation"}, "can't allow for clusters"),
        (range(6), {"cluster": "k", "sampling_weights": "k"}, "can't be the cluster and the"),
        ([1, -2, 1, 1, 1, 1], {"sampling_weights": "k"}, "row 1: the weight is -2"),
        ([1, None, 1, 1, 1, 1], {"sampling_weights": "k"}, "row 1: the weight is missing"),
        ([1, "a", 1, 1, 1, 1], {"sampling_weights": "k"}, "'a' is not a number"),
        ([0] * 6, {"sampling_weights": "k"}, "are all 0"),
        ([0.5] * 6, {"counts": "k"}, "weights of a survey go to sampling_weights"),
        (range(6), {"ordinal": "x"}, "don't show their order"),
        (range(6), {"ordinal": {"x": SCALE[:2]}}, "leaves out 'often'"),
        (range(6), {"ordinal": {"x": [*SCALE, "often"]}}, "a label twice"),
        (range(6), {"ordinal": {"x": "never"}}, "a list of its labels"),
        (range(6), {"ordinal": "y", "continuous": "y"}, "both ordinal and continuous"),
        (range(6), {"observations": 50}, "these data are not one"),
    ],
)
def test_unusable_designs_name_their_cause(column, options, message):
    with pytest.raises(IndepError, match=message):
        indep.check(
            {"x": SCALE[:3] * 2, "y": range(6), "k": column},
            "y _|_ x" if "test" not in options else "y _|_ k",
            **options,
        )


VOTES = pd.DataFrame(
    {"party": list("llrr"), "vote": ["yes", "no"] * 2, "count": [410, 90, 230, 270]}
)


@pytest.mark.parametrize(
    "extra",
    [
        {},
        {"share": [0.41, 0.09, 0.23, 0.27]},
        {"percent": ["41%", "9%", "23%", "27%"]},
        {"Unnamed: 0": range(4), "freq": [0.41, 0.09, 0.23, 0.27]},
        {"X": range(1, 5), "n": VOTES["count"]},
        {"year": 2020},
    ],
)
def test_counts_are_used_beside_columns_that_add_nothing(extra, cli, tmp_path):
    data = VOTES.assign(**extra)
    verdict = indep.check(data, "party _|_ vote")
    assert (verdict.rows, verdict.status) == (1000, "contradicted")
    data.to_csv(tmp_path / "votes.csv")
    assert (
        "1,000, from the counts in count"
        in cli("test", tmp_path / "votes.csv", "party _|_ vote").out
    )


@pytest.mark.parametrize(
    "data",
    [
        VOTES.assign(mean_age=[41.5, 38.2, 50.1, 47.7]),
        VOTES.assign(row_share=[0.82, 0.18, 0.46, 0.54]),
        VOTES.assign(code=list("abcd")),
        VOTES.rename(columns={"count": "voters"}),
        VOTES.assign(count=[410.5, 90, 230, 270]),
        VOTES.assign(count=[410, None, 230, 270]),
        pd.concat([VOTES, VOTES.assign(count=[5, 6, 7, 8])]),
        pd.concat([VOTES.assign(age=age) for age in range(18, 60)]),
    ],
)
def test_what_may_be_counts_is_asked_about(data):
    with pytest.raises(IndepError, match="may be a table of counts"):
        indep.check(data, "party _|_ vote")
    assert indep.check(data, "party _|_ vote", counts=False).rows == len(data)


def test_plain_rows_are_not_taken_for_counts():
    rng = np.random.default_rng(0)
    rows = VOTES.iloc[rng.integers(4, size=300)].assign(count=3)
    for data in (rows, rows.assign(count=rng.poisson(3, 300), size=rng.normal(size=300))):
        assert indep.check(data, "party _|_ vote").rows == 300
    assert (
        indep.check(
            VOTES.assign(count=range(1, 5)).rename(columns={"count": "id"}), "party _|_ vote"
        ).rows
        == 4
    )


@pytest.fixture(scope="module")
def measured():
    return indep.random_model("a -> b -> c -> d", seed=0, kind="gaussian").sample(150, seed=0)


LAYOUTS = {
    "covariance": lambda d: d.cov(),
    "correlation": lambda d: d.corr(),
    "labels in a column": lambda d: d.corr().rename_axis("variable").reset_index(),
    "no labels": lambda d: d.cov().reset_index(drop=True),
    "lower triangle": lambda d: d.corr().where(np.tri(4, dtype=bool)),
    "upper triangle, no diagonal": lambda d: d.corr().mask(np.tri(4, dtype=bool)),
    "rows in another order": lambda d: d.cov().iloc[::-1],
    "with remarks": lambda d: d.corr().assign(remarks="checked"),
    "with means": lambda d: pd.concat([d.corr(), d.agg(["mean", "std"])]),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_matrix_gives_what_its_rows_would(measured, layout, cli, tmp_path):
    matrix, graph = LAYOUTS[layout](measured), "a -> b -> c; d"
    expected = indep.audit(graph, measured, test="correlation").to_frame()
    pd.testing.assert_frame_equal(indep.audit(graph, matrix, observations=150).to_frame(), expected)
    matrix.to_csv(path := tmp_path / "matrix.csv", index=matrix.index.dtype.kind != "i")
    run = cli("audit", graph, path, "--observations", 150, "--json")
    found = [verdict["p_value"] for verdict in json.loads(run.out)["verdicts"]]
    assert found == pytest.approx(expected["p_value"].tolist())
    assert "say how many observations" in cli("test", path, "a _|_ c | b").err


@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [
        ([[1, 0.5, 0], [0.4, 1, 0], [0, 0, 1]], {}, "not symmetric: it has 0.5 and 0.4"),
        ([[1, 1.5, 0], [1.5, 1, 0], [0, 0, 1]], {}, "a correlation of 1.5"),
        ([[1, 0.9, 0.9], [0.9, 1, -0.9], [0.9, -0.9, 1]], {}, "negative eigenvalue"),
        ([[0, 1, 0], [1, 0, 1], [0, 1, 0]], {}, "a variance of 0"),
        ([[1, None, 0], [None, 1, 0], [0, 0, 1]], {}, "no entry for 'a' and 'b'"),
        (np.eye(3), {"observations": 2.5}, "whole number of at least 3"),
        (np.eye(3), {"cluster": "a"}, "cluster needs the rows"),
        (np.eye(3), {"test": "g"}, "only the correlation test"),
    ],
)
def test_unusable_matrices_name_their_cause(rows, options, message):
    matrix = pd.DataFrame(rows, list("abc"), list("abc"))
    with pytest.raises(IndepError, match=message):
        indep.check(matrix, "a _|_ b | c", **{"observations": 100} | options)
