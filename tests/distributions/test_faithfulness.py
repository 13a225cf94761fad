from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import indep
from indep import Claim, Graph, IndepError, TooLargeError, example_model
from indep.distributions import boundaries, margins
from indep.examples.denoising import denoising_model
from tests import oracles
from tests.models.joints import independent, joint, margin, networks, sparse_tables
from tests.strategies import every_undirected, graphs

MODELS = networks(size=(4, 4)) | sparse_tables((4, 4))


def independences(model):
    table, nodes = joint(model), model.variables
    return {
        (frozenset((u, v)), frozenset(z))
        for u, v in combinations(nodes, 2)
        for z in oracles.subsets(n for n in nodes if n not in (u, v))
        if independent(model, table, [u], [v], z)
    }


@settings(max_examples=60)
@given(MODELS, graphs(size=(4, 4)))
def test_missed_independences(model, graph):
    found, holding, shown = (
        indep.faithful(graph, model),
        independences(model),
        oracles.separations(graph),
    )
    assert {(claim.x | claim.y, claim.given) for claim in found.missed} == holding - shown
    assert (found.holds, found.markov) == (holding <= shown, shown <= holding)


def test_a_bounded_search_never_says_faithful():
    model = indep.random_model([(i, i + 1) for i in range(13)])
    with pytest.raises(TooLargeError, match="max_given"):
        indep.faithful(model.graph, model)
    found = indep.faithful(model.graph, model, max_given=0)
    assert found.holds is None and "Not checked" in str(found)
    with pytest.raises(IndepError, match="undecided"):
        bool(found)


UNDIRECTED = {graph: oracles.separations(graph) for graph in every_undirected(4)}


@given(MODELS)
def test_the_undirected_imap_is_minimal_and_knows_if_it_is_unique(model):
    holding = independences(model)
    imaps = {frozenset(g.edges): g for g, shown in UNDIRECTED.items() if shown <= holding}
    minimal = [imaps[edges] for edges in oracles.minimal(set(imaps))]
    found = indep.minimal_imap(model)
    assert found.graph in minimal
    assert found.unique == (len(minimal) == 1)


@given(MODELS, st.permutations("abcd"))
def test_the_dag_for_an_order_is_a_minimal_imap(model, order):
    holding, graph = independences(model), indep.minimal_imap(model, order).graph
    assert oracles.separations(graph) <= holding
    for edge in graph.edges:
        assert order.index(edge[0]) < order.index(edge[2])
        smaller = graph.with_edges(other for other in graph.edges if other != edge)
        assert not oracles.separations(smaller) <= holding


@given(networks(size=(3, 5)) | sparse_tables())
def test_the_boundary_is_minimal_and_knows_if_it_is_unique(model):
    table, (x, *others) = joint(model), model.variables
    blankets = {
        frozenset(z)
        for z in oracles.subsets(others)
        if independent(model, table, [x], [n for n in others if n not in z], z)
    }
    minimal, found = oracles.minimal(blankets), indep.markov_boundary(model, x)
    assert {found.nodes, *map(frozenset, found.alternatives)} <= minimal
    assert found.unique == (len(minimal) == 1)


def test_three_copies():
    copies = example_model("pairwise_not_local")
    assert "not unique" in str(indep.minimal_imap(copies))
    assert "not unique" in str(indep.minimal_imap(copies, ["X", "Y", "Z"]))
    assert indep.check_markov(indep.minimal_imap(copies), copies).holds


def test_the_student_network_in_a_bad_order():
    found = indep.minimal_imap(example_model("student"), list("LSGID"))
    assert found.graph == Graph("L -> S; {L S} -> G; {S G} -> I; {G I} -> D") and found.unique


def test_a_gaussian_gives_back_its_graph():
    model = indep.random_model(indep.example("asia"), kind="gaussian")
    assert indep.minimal_imap(model).graph == indep.moralize(model.graph)
    assert indep.minimal_imap(model, model.graph.topological_order()).graph == model.graph
    assert indep.markov_boundary(model, "lung").nodes == indep.markov_blanket(model, "lung")


def test_a_graph_is_no_distribution():
    with pytest.raises(IndepError, match="expected a distribution"):
        indep.markov_boundary(Graph("A -> B"), "A")
    assert indep.faithful("X -> Z <- Y", example_model("xor")).missed == (
        Claim("X", "Z"),
        Claim("Y", "Z"),
    )


def test_a_boundary_in_a_grid_that_is_too_wide_for_inference():
    model = denoising_model(30, 30)
    found = indep.markov_boundary(model, "x_100")
    assert (found.nodes, found.unique) == ({"x_70", "x_99", "x_101", "x_130", "y_100"}, True)


@given(networks(size=(3, 7)), st.randoms(use_true_random=True))
def test_the_margins_of_a_junction_tree(model, random):
    table, found = joint(model), margins.Margins(model, {})
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(margins, "FEW", 0)
        for _ in range(4):
            variables = random.sample(model.variables, random.randint(1, 3))
            weights = indep.Factor(
                {v: model.states[v] for v in variables}, np.exp(found.of(variables))
            )
            expected = margin(model, table, variables)
            for states, chance in weights.normalize().rows():
                assert chance == pytest.approx(expected.get(states, 0))


@pytest.mark.parametrize("kind", ["discrete", "gaussian"])
def test_the_imaps_of_a_long_chain(kind):
    chain = Graph([(k, k + 1) for k in range(400)])
    model = indep.random_model(chain, kind=kind)
    assert indep.minimal_imap(model, chain.nodes).graph == chain
    assert indep.minimal_imap(model, chain.nodes[::-1]).graph == Graph(
        [(k + 1, k) for k in range(400)]
    )
    assert indep.minimal_imap(model).graph == indep.moralize(chain)


@given(networks(size=(3, 6), zeros=False), st.randoms(use_true_random=True))
def test_the_cheaper_search_finds_the_same_parents(model, random):
    order = random.sample(model.variables, len(model.variables))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(boundaries, "MANY", 0)
        found = indep.minimal_imap(model, order).graph
    table = joint(model)
    for k, node in enumerate(order):
        earlier = order[:k]
        needed = {
            v
            for v in earlier
            if not independent(model, table, [node], [v], [u for u in earlier if u != v])
        }
        assert found.parents(node) == needed


@pytest.mark.parametrize("kind", ["discrete", "gaussian"])
def test_the_boundary_of_a_hub(kind):
    model = indep.random_model([("hub", k) for k in range(300)], kind=kind)
    assert indep.markov_boundary(model, "hub").nodes == set(range(300))


def test_a_dense_gaussian_with_one_weight_of_zero():
    nodes, random = range(40), np.random.default_rng(0)
    weights = {pair: random.uniform(-0.2, 0.2) for pair in combinations(nodes, 2)} | {(5, 39): 0}
    model = indep.Gaussian.from_weights(weights)
    edges = [pair for pair, weight in weights.items() if weight]
    assert indep.minimal_imap(model, nodes).graph == Graph(edges)
    assert indep.minimal_imap(model).graph == Graph([(u, "--", v) for u, v in edges])
