import json
from itertools import combinations

import pytest
from hypothesis import given, settings

import indep
from indep import Claim, Graph, limits
from tests import oracles
from tests.strategies import graphs, questions

# Nodes, arcs, parameters, sum of blanket sizes, moral edges, arrows in the CPDAG, by bnlearn 5.1.
NETWORKS = {
    "asia": (8, 8, 18, 20, 10, 5),
    "sachs": (11, 17, 178, 34, 17, 0),
    "child": (20, 25, 230, 60, 30, 13),
    "insurance": (27, 52, 1008, 140, 70, 34),
    "alarm": (37, 46, 509, 130, 65, 42),
    "hepar2": (70, 123, 1453, 316, 158, 114),
    "andes": (223, 338, 1157, 1252, 626, 328),
    "link": (724, 1125, 14211, 3476, 1738, 1007),
    "munin": (1041, 1397, 80592, 3686, 1843, 1375),
}


@pytest.mark.parametrize("name", NETWORKS)
def test_published_counts(name, shared):
    path = shared / "networks" / f"{name}.bif.gz"
    graph = indep.read(path)
    assert (
        len(graph.nodes),
        len(graph.edges),
        indep.parameter_count(indep.read_model(path)),
        sum(len(indep.markov_blanket(graph, node)) for node in graph.nodes),
        len(indep.moralize(graph).edges),
        sum(mark == "->" for _, mark, _ in indep.cpdag(graph).edges),
    ) == NETWORKS[name]


@settings(max_examples=300)
@given(questions(graphs(latent=True)))
def test_a_blanket_holds_what_the_other_observed_nodes_cannot_screen_off(question):
    graph, x, _, _ = question
    others = set(oracles.observed(graph)) - set(x)
    blanket = {v for v in others if not oracles.separated(graph, x, [v], others - {v})}
    assert indep.markov_blanket(graph, x) == blanket
    explained = indep.explain_blanket(graph, x)
    assert explained.nodes == blanket
    assert oracles.separated(graph, x, others - blanket, blanket)
    assert all(member.trail.active for member in explained.members if member.role == "linked")


def test_roles():
    graph = "P -> X -> C <- O; X <-> K; X <- U -> H; U [latent]; C -> Far"
    assert indep.explain_blanket(graph, "X").roles == {
        "P": "parent",
        "C": "child",
        "O": "co-parent",
        "K": "confounded",
        "H": "linked",
    }
    assert indep.explain_blanket("A -- B -- C", "A").roles == {"B": "neighbour"}


@settings(max_examples=300)
@given(graphs(latent=True))
def test_the_moral_graph_joins_what_nothing_else_separates(graph):
    edges = [
        (u, "--", v)
        for u, v in combinations(graph.nodes, 2)
        if not oracles.separated(graph, [u], [v], set(graph.nodes) - {u, v})
    ]
    moral = indep.moralize(graph)
    assert moral == Graph(edges, nodes=graph.nodes, latent=graph.latent)
    assert moral.kind == ("undirected" if edges else "dag")
    explained = indep.explain_moralization(graph)
    old = {frozenset(edge[::2]) for edge in graph.edges}
    assert {frozenset((m.u, m.v)) for m in explained.added} == {
        frozenset(e[::2]) for e in edges
    } - old
    assert explained.added_count == len(explained.added)
    for marriage in explained.added:
        assert marriage.children or marriage.colliders
        for child in marriage.children:
            assert {(marriage.u, "->", child), (marriage.v, "->", child)} <= set(graph.edges)
    for claim in explained.lost():
        assert oracles.separated(graph, *claim.parts)
        assert not oracles.separated(moral, *claim.parts)


@settings(max_examples=300)
@given(questions())
def test_the_moral_ancestral_graph_decides_the_question(question):
    graph, x, y, z = question
    expected = oracles.separated(graph, x, y, z)
    assert oracles.separated(indep.moral_ancestral_graph(graph, x, y, given=z), x, y, z) == expected
    assert indep.explain_moralization(graph, Claim(x, y, z)).verdict.holds == expected


def test_a_moral_graph_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "MORAL_EDGES", limits.MORAL_EDGES._replace(most=100))
    with pytest.raises(indep.TooLargeError, match="limit of 100 edges"):
        indep.moralize([(k, "child") for k in range(20)])


@settings(max_examples=300)
@given(graphs(latent=True))
def test_projection_keeps_the_separations_of_the_observed_nodes(graph):
    projected = indep.latent_projection(graph)
    assert list(projected.nodes) == oracles.observed(graph)
    assert oracles.separations(projected) == oracles.separations(graph)


def test_the_blanket_of_no_nodes():
    assert str(indep.explain_blanket("A -> B", [])) == "The Markov blanket of {} is empty."


def test_the_reason_for_a_huge_blanket_is_not_quadratic():
    blanket = indep.explain_blanket([(k, "<->", k + 1) for k in range(3000)], 0)
    assert len(blanket.nodes) == 3000
    assert len(str(blanket)) < 40 * 3000


def test_json_of_a_moral_graph_is_written_as_it_is_made():
    result = indep.explain_moralization("{a b c} -> d; d <-> e; k [fixed]; k -> d")
    assert json.loads(result.to_json()) == result.to_dict()
    assert Graph(map(tuple, result.to_dict()["graph"]["edges"]), fixed="k") == result.moral
    assert len(result.to_dict()["added"]) == 6
