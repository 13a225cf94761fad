import pytest
from hypothesis import given

import indep
from indep import Claim, Graph, IndepError, TooLargeError, random_model
from tests import oracles
from tests.models.joints import independent, joint
from tests.strategies import graphs, questions


@given(questions(graphs(size=(2, 5), latent=True)))
def test_each_separation_holds_in_random_tables_and_nothing_else(question):
    graph, x, y, z = question
    model = random_model(graph, seed=len(graph.edges))
    assert model.graph.latent >= graph.latent
    if len(model.states) <= 8:
        assert independent(model, joint(model), x, y, z) == oracles.separated(graph, x, y, z)


@given(questions(graphs(size=(2, 6), latent=True)))
def test_each_separation_holds_in_a_random_gaussian_and_nothing_else(question):
    graph, x, y, z = question
    model = random_model(graph, kind="gaussian")
    bare = indep.Gaussian(model.variables, model.covariance)  # which forgets the graph
    assert indep.check(bare, Claim(x, y, z)).holds == oracles.separated(graph, x, y, z)


@pytest.mark.parametrize("kind", ["discrete", "gaussian"])
@pytest.mark.parametrize(
    ("arrows", "claim"),
    [
        ("A -> B", "A _|_ B"),
        ("A -> B -> C", "A _|_ C"),
        ("A -> B <- C", "A _|_ C | B"),
        ("A -- B -- C", "A _|_ C"),
        ("A <-> B", "A _|_ B"),
    ],
)
def test_dependences_are_strong_enough_to_see(kind, arrows, claim):
    """At 0.005 bits, a test on 2,000 rows has a chi-squared near 14."""
    for seed in range(20):
        model = random_model(arrows, seed=seed, kind=kind)
        assert indep.check(model, claim).dependence.information > 0.005


def test_seeds_states_and_kinds_of_graph():
    assert (
        random_model("A -> B", seed=1) == random_model("A -> B", seed=1) != random_model("A -> B")
    )
    assert random_model("A -- B", {"A": 3, "B": ["n", "y"]}).states == {
        "A": (0, 1, 2),
        "B": ("n", "y"),
    }
    pattern = Graph("A -> C <- B; C -> D; A -- E")
    assert indep.equivalent(random_model(pattern).graph, pattern._member).holds
    assert random_model("A <-> B; U_A_B").graph.latent == {"U_A_B'"}


def test_refusals():
    with pytest.raises(TooLargeError, match="at child"):
        random_model([(parent, "child") for parent in range(40)])
    with pytest.raises(IndepError, match="no states are given for B"):
        random_model("A -> B", {"A": 2})
    with pytest.raises(IndepError, match="did you mean 'gaussian'"):
        random_model("A -> B", kind="Gauss")
