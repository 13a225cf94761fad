import networkx as nx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import indep
from indep import Claim, Graph, IndepError, limits
from indep.distributions import exact
from tests import oracles
from tests.strategies import cyclic_graphs, graphs, questions, with_roles


@settings(max_examples=400)
@given(questions(graphs(size=(2, 8), latent=True)), st.integers(0, 99))
def test_arithmetic_agrees_with_brute_force(question, seed):
    graph, x, y, z = question
    assert indep.confirm(graph, Claim(x, y, z), seed=seed).holds == oracles.separated(
        graph, x, y, z
    )


@pytest.mark.parametrize("mark", ["->", "--"])
def test_a_dependence_survives_a_long_chain(mark):
    chain = [(k, mark, k + 1) for k in range(199)]
    assert indep.confirm(chain, "0 _|_ 199").holds is False
    assert indep.confirm(chain, "0 _|_ 199 | 100").holds is True
    assert indep.confirm(chain, "not 0 _|_ 199").holds is True


def test_a_grid_is_cut_by_a_whole_row_only():
    grid = nx.grid_2d_graph(12, 12)
    row = [(5, k) for k in range(12)]
    assert indep.confirm(grid, Claim([(0, 0)], [(11, 11)], row))
    assert not indep.confirm(grid, Claim([(0, 0)], [(11, 11)], row[1:]))


def test_too_much_arithmetic_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "CONFIRM_PRODUCTS", limits.CONFIRM_PRODUCTS._replace(most=1000))
    with pytest.raises(indep.TooLargeError, match="limit"):
        indep.confirm(nx.complete_graph(30), "0 _|_ 1")


LINEAR = cyclic_graphs().map(lambda graph: Graph(graph, kind="linear-cyclic"))


@pytest.mark.parametrize("quick", [0, exact.QUICK])  # by precision where it can, and by covariance
@settings(max_examples=250)
@given(questions(with_roles() | LINEAR | with_roles(LINEAR, ("fixed", "selected"))))
def test_roles_and_feedback_agree_with_brute_force(quick, question):
    graph, x, y, z = question
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(exact, "QUICK", quick)
        assert indep.confirm(graph, Claim(x, y, z)).holds == oracles.separated(graph, x, y, z)


@pytest.mark.parametrize(
    ("graph", "claim", "holds"),
    [
        ("alpha [fixed]; alpha -> {a b}", "a _|_ b", True),
        ("alpha [fixed]; alpha -> {a b}", "a _|_ alpha", True),
        ("a -> s <- b; s [selected]", "a _|_ b", False),
        ("a -> s <- b; s [selected]", "a _|_ s", True),
        ("a -> k <- b; k [fixed]", "a _|_ b", False),
        ("a -- s -- b; s [selected]", "a _|_ b", True),
        ("a -> d -> {x y}; d [deterministic]", "x _|_ y | a", True),
        ("a -> d -> {x y}; d [deterministic]", "d _|_ y | a", True),
        ("a -> d -> {x y}; d [deterministic]", "x _|_ y", False),
        ("a -> {d x y}; d [deterministic]", "x _|_ y | d", False),  # d need not give a away
        ("mag { a -- b -- c -> d <-> e }", "a _|_ c | b", True),
        ("mag { a -- b -- c -> d <-> e }", "c _|_ e | d", False),
        ("a o-> c <-o b; c -> d", "a _|_ b", True),
        ("a o-> c <-o b; c -> d", "a _|_ b | d", False),
        ("a o-o b o-o c", "a _|_ c | b", True),
    ],
)
def test_the_verdict_the_tables_and_the_samples_agree(graph, claim, holds):
    found = indep.confirm(graph, claim, numbers=True, samples=20_000)
    assert (found.holds, found.numbers.difference < 1e-13) == (holds, holds)
    assert found.experiment.agrees


def test_linear_feedback_and_no_other():
    loop = "a -> x -> y -> x; b -> y"
    found = indep.confirm(Graph(loop, kind="linear-cyclic"), "a _|_ b | x", samples=20_000)
    assert (found.holds, found.experiment.agrees) == (False, True)
    assert indep.confirm(Graph(loop, kind="linear-cyclic"), "a _|_ b | x, y")
    with pytest.raises(IndepError, match="linear-cyclic"):
        indep.confirm(Graph(loop, kind="cyclic"), "a _|_ b")
    with pytest.raises(IndepError, match="no tables"):
        indep.confirm(Graph(loop, kind="linear-cyclic"), "a _|_ b", numbers=True)


def test_many_given_nodes():
    ladder = [(k, k + step) for k in range(4000) for step in (1, 2)]
    assert not indep.confirm(ladder, Claim(1, 3999, range(0, 4000, 2)))
    assert indep.confirm(ladder, Claim(1, 3999, [2001, *range(0, 4000, 2)]))


def test_a_new_seed_is_shown_and_repeats_the_result():
    found = indep.confirm("A -> B", "A _|_ B", seed=None, numbers=True, samples=100)
    again = indep.confirm("A -> B", "A _|_ B", seed=found.numbers.seed, numbers=True, samples=100)
    assert str(again) == str(found)


HMM = "X[t-1] -> X[t] -> Y[t]"


@pytest.mark.parametrize(
    ("graph", "claim", "holds"),
    [
        ("theta -> x -> y; x [plate=N]", "theta _|_ y | x", True),
        ("theta -> x -> y; x [plate=N]", "theta _|_ y | x[1]", False),
        ("theta -> x; x [plate=N]", "x[1] _|_ x[2]", False),
        ("theta -> x; x [plate=N]", "x[1] _|_ x | theta", True),
        ("theta -> x; x [plate=N]; theta [fixed]", "x[1] _|_ x[2]", True),
        (HMM, "Y[t+1] _|_ Y[t-1] | X[t]", True),
        (HMM, "Y[t+1] _|_ Y[t-1] | Y[t]", False),
        (HMM, "Y[>t] _|_ Y[<t] | X[t]", True),
        ("X[t-2] -> X[t]", "X[t] _|_ X[t-1]", True),
    ],
)
def test_copies_and_times(graph, claim, holds):
    found = indep.confirm(graph, claim, numbers=True, samples=20_000)
    assert (found.holds, found.numbers.difference < 1e-13) == (holds, holds)
    assert found.experiment.agrees and "on an unrolling of" in str(found)


@pytest.mark.parametrize("lag", [23, 60])
def test_a_common_cause_long_ago(lag):
    graph = f"X[t-{lag}] -> X[t]; Y[t-{lag + 1}] -> Y[t]; X[t] -> Y[t]"
    assert indep.confirm(graph, "X[t] _|_ Y[t-1]").holds is False
