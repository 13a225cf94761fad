from collections import Counter
from itertools import permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import indep
from indep import Claim, Graph
from tests import oracles
from tests.strategies import graphs

plain_graphs = graphs(["dag", "undirected"], size=(2, 6))


def elementary(claims):
    return Counter((claim.x | claim.y, claim.given) for claim in claims)


def shield_and_others(graph, node):
    shield = {
        u if v == node else v
        for u, mark, v in graph.edges
        if v == node or (u == node and mark == "--")
    }
    return shield, set(graph.nodes) - oracles.descendants(graph, node)


@given(plain_graphs)
def test_local_and_pairwise_follow_their_definitions(graph):
    local, pairwise = [], set()
    for node in graph.nodes:
        shield, others = shield_and_others(graph, node)
        if others - shield:
            local.append(Claim(node, others - shield, shield))
        pairwise |= {Claim(node, other, others - {other}) for other in others - shield}
    assert set(indep.independences(graph, "local")) == set(local)
    assert Counter(indep.independences(graph, "pairwise")) == Counter(pairwise)
    assert all(oracles.separated(graph, *claim.parts) for claim in (*local, *pairwise))


@settings(max_examples=200)
@given(graphs(size=(2, 6), latent=True))
def test_global_and_minimal_describe_the_observed_margin(graph):
    separations = oracles.separations(graph)
    assert elementary(indep.independences(graph, "global")) == Counter(separations)
    minimal = {
        (pair, z) for pair, z in separations if not any(p == pair and w < z for p, w in separations)
    }
    assert elementary(indep.independences(graph, "minimal", every=True)) == Counter(minimal)
    one_each = elementary(indep.independences(graph, "minimal"))
    assert set(one_each) <= minimal
    assert Counter(pair for pair, _ in one_each) == Counter({pair for pair, _ in minimal})


def test_asia_has_671_elementary_independences():
    assert len(list(indep.independences(indep.example("asia"), "global"))) == 671


def test_the_global_list_starts_at_once_however_rare_its_claims():
    graph = Graph([("x", k) for k in range(60)] + [(k, "y") for k in range(60)], nodes=["x", "y"])
    assert next(indep.independences(graph, "global")) == Claim("x", "y", range(60))


@pytest.mark.parametrize("graph", ["A <-> B", "A <- U -> B; U [latent]"])
@pytest.mark.parametrize("property", ["local", "pairwise"])
def test_hidden_variables_point_to_the_minimal_list(graph, property):
    with pytest.raises(indep.IndepError, match="minimal"):
        indep.independences(graph, property)


def test_lists_say_which_kind_they_are():
    claims = indep.independences("A -> B -> x_1", "minimal")
    assert str(claims).startswith("Testable implications")
    assert r"\item $A \perp x_{1} \mid B$" in claims.to_latex()
    assert claims.to_dict()["property"] == "minimal"
    assert list(claims) == [Claim("A", "x_1", "B")]


@st.composite
def graph_pairs(draw):
    """Two graphs on the same observed nodes, often so close that one is an I-map of the other."""
    first = draw(graphs(size=(3, 6), latent=True))
    size = len(first.nodes)
    other = draw(graphs(size=(size, size)))
    fewer = first.edges[draw(st.integers(0, 2)) :]
    edges = draw(st.sampled_from([other.edges, fewer, indep.moralize(first).edges]))
    second = Graph(edges, nodes=first.nodes, latent=first.latent)
    return first, draw(st.sampled_from([second, indep.latent_projection(second)]))


@settings(max_examples=600)
@given(graph_pairs())
def test_i_maps_and_equivalence_agree_with_the_full_lists(pair):
    separations = {graph: oracles.separations(graph) for graph in pair}
    for g, source in permutations(pair):
        report = indep.check_markov(g, source)
        assert report.holds == (separations[g] <= separations[source])
        for violation in report.violations:
            assert oracles.separated(g, *violation.claim.parts)
            assert not oracles.separated(source, *violation.claim.parts)
    a, b = pair
    verdict = indep.equivalent(a, b)
    assert verdict.holds == (separations[a] == separations[b])
    if not verdict.holds:
        parts = verdict.claim.parts
        assert oracles.separated(a, *parts) != oracles.separated(b, *parts)
        assert verdict.witness.active


def test_the_global_property_between_graphs_is_not_enumerated():
    chain = Graph((k, k + 1) for k in range(200))
    assert indep.check_markov(chain, indep.moralize(chain)).holds
    assert not indep.check_markov(chain, [*chain.edges, (0, 200)]).holds


def test_graphs_on_other_nodes_are_refused():
    with pytest.raises(indep.IndepError, match="lacks the nodes 'C'"):
        indep.check_markov("A -> B -> C", "A -> B")
    with pytest.raises(indep.IndepError, match="only one has 'C'"):
        indep.equivalent("A -> B -> C", "A -> B")
    with pytest.raises(indep.IndepError, match="only one has 0, 1, '0', '1'"):
        indep.equivalent([(0, 1)], "0 -> 1")


def test_a_list_about_some_nodes_says_so():
    listing = indep.independences("a_1 -> B -> C -> D", "global", about="a_1")
    assert "only about a_1:" in str(listing)
    assert "only about $a_{1}$:" in listing.to_latex()


@pytest.mark.parametrize("text", ["A -> B -> C // A _|_ C | B", "Is A ⊥ C?\ndag { A -> B -> C }"])
def test_a_graph_may_mention_a_claim(text):
    assert indep.check(text, "A _|_ C").witness.nodes == ("A", "B", "C")


def test_text_as_a_source_is_a_graph_unless_it_states_a_claim():
    assert indep.check_markov("A -> B -> C", "A _|_ C | B").holds
    assert not indep.check_markov("A -> B -> C", 'A -> B <- C; "⊥"').holds


def test_a_comparison_says_whose_verdicts_it_shows():
    assert "verdict from the second" in str(indep.check_markov("A; B", "A -> B", "local"))
