"""Fixed, deterministic and selected nodes, and the other kinds of graph, in numbers."""

from itertools import combinations

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import indep
from indep import BayesNet, Claim, Gaussian, Graph, IndepError, check, random_model
from tests import oracles
from tests.models.joints import independent, joint, margin
from tests.strategies import graphs, questions, with_roles

KINDS = ["discrete", "gaussian"]
COIN = [0.5, 0.5]
ADMITTED = {"a": COIN, "b": COIN, "s | a, b": [[1, 0], [0, 1], [0, 1], [0, 1]]}


def has_constants_only(graph):
    return not any(graph.parents(node) or graph.spouses(node) for node in graph.fixed)


ROLES = with_roles(graphs(size=(3, 5))).filter(has_constants_only)


def selected_joint(model):
    rows = margin(
        model,
        joint(model),
        list(model.states),
        dict.fromkeys(model.graph.selected - model.graph.fixed, 1),
    )
    return {row: p / sum(rows.values()) for row, p in rows.items()}


@settings(max_examples=150)
@given(questions(ROLES), st.integers(0, 9))
def test_a_claim_is_judged_in_the_selected_rows(question, seed):
    graph, x, y, z = question
    model = random_model(graph, seed=seed)
    table = selected_joint(model)
    assert table, "a random model can always be selected"
    holds = check(model, Claim(x, y, z)).holds
    assert holds == independent(model, table, x, y, z) == check(model.joint(), Claim(x, y, z)).holds
    if oracles.separated(graph, x, y, z) or not graph.deterministic:
        assert holds == oracles.separated(graph, x, y, z)


@settings(max_examples=150)
@given(questions(ROLES))
def test_a_gaussian_claim_agrees_with_the_covariance(question):
    graph, x, y, z = question
    model = random_model(graph, kind="gaussian")
    xs, ys, zs = ([model.variables.index(v) for v in part] for part in (x, y, z))
    s = model.covariance
    inverse = np.linalg.pinv(s[np.ix_(zs, zs)] + 0.0, hermitian=True, rcond=1e-12)
    partial = s[np.ix_(xs, ys)] - s[np.ix_(xs, zs)] @ inverse @ s[np.ix_(zs, ys)]
    assume(not 1e-13 < np.abs(partial).max() < 1e-8)
    holds = check(model, Claim(x, y, z)).holds
    assert holds == (np.abs(partial).max() <= 1e-13)
    if oracles.separated(graph, x, y, z) or not graph.deterministic:
        assert holds == oracles.separated(graph, x, y, z)


@settings(max_examples=60)
@given(ROLES, st.sampled_from(KINDS))
def test_a_random_model_is_markov_and_without_functions_faithful(graph, kind):
    model = random_model(graph, kind=kind)
    assert indep.check_markov(graph, model).holds and indep.compare_properties(graph, model).holds
    assert graph.deterministic or indep.faithful(graph, model).holds


@settings(max_examples=60)
@given(ROLES, with_roles(graphs(size=(3, 3)), ["deterministic", "latent"]))
def test_another_graphs_statements_are_put_to_the_selected_rows(truth, graph):
    model = random_model(truth)
    table = selected_joint(model)
    expected = all(
        independent(model, table, [min(pair)], [max(pair)], list(z))
        for pair, z in oracles.separations(graph)
    )
    assert indep.check_markov(graph, model).holds == expected


@pytest.mark.parametrize("kind", KINDS)
def test_samples(kind):
    graph = "k -> a -> s <- b; {a b} -> d; k [fixed]; s [selected]; d [deterministic]"
    rows = random_model(graph, kind=kind).sample(20_000)
    assert rows["k"].nunique() == rows["s"].nunique() == 1
    assert abs(rows["a"].corr(rows["b"])) > 0.05
    if kind == "discrete":
        assert (rows.groupby(["a", "b"])["d"].nunique() == 1).all() and rows["d"].nunique() == 2
    else:
        assert np.linalg.matrix_rank(rows[["a", "b", "d"]].to_numpy()) == 2


@pytest.mark.parametrize("states", [2, 3, {"a": 2, "b": 5, "c": 3, "d": 2}])
def test_each_parent_matters_to_a_function(states):
    for seed in range(10):
        table = random_model("{a b c} -> d; d [deterministic]", states, seed=seed).factors["d"]
        assert all(np.ptp(table.values, axis=axis).any() for axis in range(3))


def test_queries_are_about_the_selected_rows():
    model = BayesNet(ADMITTED, selected="s")
    assert model.query("a")[1] == model.probability({"a": 1}) == pytest.approx(2 / 3)
    assert model.query(["s", "a"]).values == pytest.approx(np.array([[0, 0], [1 / 3, 2 / 3]]))
    assert model.probability({"s": 0}) == 0 and model.query("a", given={"s": 0})[1] == 0
    assert indep.moralize(model).joint() == model.joint()
    step = indep.explain_query(model, "a", given={"b": 0}).steps[1]
    assert (step.kind, step.posterior[1]) == ("intercausal", 1)
    assert indep.markov_boundary(model, "a").nodes == {"b"}
    assert indep.minimal_imap(model, ["a", "b"]).graph == Graph("a -> b")


@pytest.mark.parametrize(
    ("states", "said", "chance"),
    [(["no", "yes"], {}, 2 / 3), (["yes", "no"], {}, 0), (["out", "in"], {"value": "in"}, 2 / 3)],
)
def test_which_state_selects(states, said, chance):
    model = BayesNet(ADMITTED, {"s": states}, selected="s", attributes={"s": said})
    assert model.query("a")[1] == pytest.approx(chance)


def test_an_unclear_selection_is_refused():
    model = BayesNet(ADMITTED, {"s": ["out", "in"]}, selected="s")
    with pytest.raises(IndepError, match="which of the states out, in of s is selected"):
        model.sample(5)
    assert set(model.sample(5, given={"s": "in"})["s"]) == {"in"}


def test_a_graphs_roles_apply_to_a_table_that_has_those_columns():
    table = random_model("k -> {a b}").joint()
    assert indep.check_markov("k -> {a b}; k [fixed]", table).holds
    assert not indep.check_markov("k -> {a b}; k [fixed]", table.marginalize("k")).holds
    population = BayesNet(ADMITTED).joint()
    assert indep.faithful("a -> s <- b; s [selected]", population).holds
    assert not indep.check_markov("a -> s; b; s [selected]", population).holds


def test_a_determined_observation_is_irrelevant():
    model = random_model("a -> d -> y; d [deterministic]")
    row = model.sample(1).iloc[0]
    steps = indep.explain_query(model, "y", given={"a": row["a"], "d": row["d"]}).steps
    assert [step.kind for step in steps] == ["prior", "causal", "irrelevant"]


@pytest.mark.parametrize(
    ("build", "cause"),
    [
        (
            lambda: BayesNet({"a": COIN, "d | a": [COIN, COIN]}, deterministic="d"),
            "not all 0 and 1",
        ),
        (lambda: random_model("a -> k; k [fixed]"), "k has a cause"),
        (lambda: random_model("k -> a; k [fixed]", {"k": 2, "a": 2}), "one state"),
        (lambda: random_model("a -- d; d [deterministic]"), "deterministic"),
        (lambda: random_model("a -> x; x [plate=N]"), "unroll"),
        (lambda: random_model("X[t-1] -> X[t]"), "unroll"),
        (lambda: random_model(Graph("a -> b -> a", kind="cyclic")), "linear-cyclic"),
        (
            lambda: random_model(Graph("a -> b -> a", kind="linear-cyclic"), kind="discrete"),
            "gaussian",
        ),
        (lambda: Gaussian.from_weights({}, graph="a <-> b"), "arrows only"),
        (lambda: random_model("a -> b", 3, kind="gaussian"), "no states"),
        (
            lambda: Gaussian.from_weights(
                {("a", "d"): 1}, noise={"d": 2}, graph="d [deterministic]"
            ),
            "no noise",
        ),
        (
            lambda: Gaussian.from_weights(
                {("a", "b"): 1, ("b", "a"): 1}, graph=Graph(kind="linear-cyclic")
            ),
            "equilibrium",
        ),
    ],
)
def test_refusals(build, cause):
    with pytest.raises(IndepError, match=cause):
        build()


def test_feedback_settles_at_the_solution_of_the_equations():
    model = Gaussian.from_weights(
        {("a", "b"): 0.5, ("b", "a"): 0.5}, intercept={"a": 3}, graph=Graph(kind="linear-cyclic")
    )
    assert model.mean == pytest.approx([4, 2])
    assert model.covariance == pytest.approx(np.array([[20, 16], [16, 20]]) / 9)


@pytest.mark.parametrize(
    "graph",
    [
        Graph("a -> x -> y -> z -> x; b -> y; z <-> c", kind="linear-cyclic"),
        Graph("mag { a -- b -- c -> d <-> e }"),
        Graph("a o-> c <-o b; c -> d; e o-o a; e o-> c"),
    ],
    ids=lambda graph: graph.kind,
)
def test_a_model_of_another_kind_has_just_the_graphs_independences(graph):
    for model in (random_model(graph), random_model(graph, kind="gaussian")):
        for u, v in combinations(graph.nodes, 2):
            for z in map(list, oracles.subsets(set(graph.nodes) - {u, v})):
                assert check(model, Claim(u, v, z)).holds == indep.separated(graph, u, v, given=z)
        assert indep.faithful(graph, model).holds and indep.compare_properties(graph, model).holds
