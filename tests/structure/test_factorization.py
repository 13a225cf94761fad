from itertools import combinations
from math import prod

import pytest
from hypothesis import given
from hypothesis import strategies as st

import indep
from tests import oracles
from tests.strategies import graphs


def complete_subsets(graph):
    joined = {frozenset(edge[::2]) for edge in graph.edges}
    return [
        frozenset(nodes)
        for nodes in oracles.subsets(graph.nodes)
        if nodes and all(frozenset(pair) in joined for pair in combinations(nodes, 2))
    ]


@given(graphs(["undirected"], size=(2, 9)), st.lists(st.integers(1, 4), min_size=9, max_size=9))
def test_cliques_and_parameters_of_an_undirected_graph(graph, sizes):
    complete = complete_subsets(graph)
    cliques = indep.maximal_cliques(graph)
    assert set(cliques) == {a for a in complete if not any(a < b for b in complete)}
    assert len(cliques) == len(set(cliques))
    states = dict(zip(graph.nodes, sizes, strict=False))
    expected = sum(prod(states[node] - 1 for node in nodes) for nodes in complete)
    assert indep.parameter_count(graph, states) == expected


def test_one_large_clique_is_counted_without_listing_its_subsets():
    assert (
        indep.parameter_count([(u, "--", v) for u, v in combinations(range(60), 2)], 2) == 2**60 - 1
    )


def test_parameters_of_the_student_network():
    states = {"D": 2, "I": 2, "G": 3, "S": 2, "L": 2}
    counts = indep.parameter_count("D -> G <- I -> S; G -> L", states, per_node=True)
    assert counts == {"D": 1, "I": 1, "G": 8, "S": 2, "L": 3}


@pytest.mark.parametrize(
    ("graph", "states", "message"),
    [
        ("A -> B", 0, "whole number of states"),
        ("A -> B", 2.5, "whole number of states"),
        ("A -> B", {"A": 2}, "no number of states is given for B"),
        ("A -> B", {"A": 2, "B": 2, "C": 2}, "unknown node 'C'"),
        ("A -> B", None, "give the number of states"),
        ("A <-> B", 2, "not defined for a graph with <-> edges"),
    ],
)
def test_bad_counts(graph, states, message):
    with pytest.raises(indep.IndepError, match=message):
        indep.parameter_count(graph, states)


def test_factorizations():
    chain = indep.factorization("A -- B -- C")
    assert str(chain) == "P(A, B, C) = (1/Z) ψ1(A, B) ψ2(B, C)"
    assert chain.to_latex() == r"P(A, B, C) = \frac{1}{Z} \psi_{1}(A, B) \psi_{2}(B, C)"
    hidden = indep.factorization('theta -> {x_1 "50% up"}; theta [latent]')
    assert hidden.to_latex() == (
        r"P(x_{1}, \textit{50\% up}) = "
        r"\sum_{\theta} P(\theta) P(x_{1} \mid \theta) P(\textit{50\% up} \mid \theta)"
    )


def test_too_many_cliques_are_refused(monkeypatch):
    monkeypatch.setattr("indep.structure.cliques.MAX_EXTRA_CLIQUES", 1000)
    edges = [(u, "--", v) for u, v in combinations(range(60), 2) if u // 3 != v // 3]
    with pytest.raises(indep.TooLargeError, match="maximal cliques"):
        indep.maximal_cliques(edges)


def test_a_large_family_is_one_clique():
    graph = indep.Graph([(parent, "child") for parent in range(1500)] + [("child", "leaf")])
    assert list(indep.maximal_cliques(graph)) == [{*range(1500), "child"}, {"child", "leaf"}]
