from collections import Counter, defaultdict
from itertools import combinations, islice, product

import networkx as nx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import indep
from indep import Graph
from tests import oracles
from tests.strategies import every_dag, graphs


def immoralities(edges):
    joined = {frozenset(edge[::2]) for edge in edges}
    arrows = [edge for edge in edges if edge[1] == "->"]
    return {
        (frozenset((a, b)), c)
        for (a, _, c), (b, _, d) in combinations(arrows, 2)
        if c == d and frozenset((a, b)) not in joined
    }


def extensions(graph):
    """Try both directions of each undirected edge."""
    ways = ([(u, "->", v)] + [(v, "->", u)] * (mark == "--") for u, mark, v in graph.edges)
    return {
        Graph(edges, nodes=graph.nodes)
        for edges in product(*ways)
        if immoralities(edges) == immoralities(graph.edges)
        and nx.is_directed_acyclic_graph(nx.DiGraph(edge[::2] for edge in edges))
    }


@pytest.mark.parametrize(("size", "count"), [(2, 2), (3, 11), (4, 185), (5, 8782)])
def test_the_number_of_classes(size, count):
    classes = defaultdict(set)
    for dag in every_dag(size):
        classes[indep.cpdag(dag)].add(dag)
    assert len(classes) == count
    for pattern, members in classes.items():
        assert Counter(indep.equivalent_dags(pattern)) == Counter(members)
        assert pattern.kind in ("dag", "undirected", "cpdag")
        if size < 5:
            assert len({frozenset(oracles.separations(dag)) for dag in members}) == 1
            agreed = set.intersection(*(set(dag.edges) for dag in members))
            assert {edge for edge in pattern.edges if edge[1] == "->"} == agreed


@settings(max_examples=400)
@given(graphs(["dag"], size=(3, 6)), st.randoms(use_true_random=True))
def test_a_partly_directed_graph_has_the_extensions_of_brute_force(dag, random):
    assert {(frozenset((a, b)), c) for a, c, b in indep.v_structures(dag)} == immoralities(
        dag.edges
    )
    edges = [
        (u, "--" if k == 0 or random.random() < 0.6 else "->", v)
        for k, (u, _, v) in enumerate(dag.edges)
    ]
    graph = Graph(edges, nodes=dag.nodes)
    if expected := extensions(graph):
        assert indep.to_dag(graph) in expected
        assert Counter(indep.equivalent_dags(graph)) == Counter(expected)
    else:
        with pytest.raises(indep.IndepError, match=r"stands for no DAG|not chordal"):
            indep.to_dag(graph)


def test_a_huge_class_comes_lazily():
    complete = Graph(combinations(range(14), 2))
    assert len(set(islice(indep.equivalent_dags(complete), 200))) == 200


@settings(max_examples=300)
@given(graphs(["undirected"], size=(3, 8)))
def test_an_undirected_graph_as_a_dag(graph):
    result = indep.perfect_dag(graph)
    plain = nx.Graph(graph.to_networkx())
    assert result.holds == nx.is_chordal(plain)
    assert not immoralities(result.dag.edges)
    assert nx.is_directed_acyclic_graph(result.dag.to_networkx())
    assert indep.moralize(result.dag) == result.triangulation
    if not result.holds:
        assert len(result.cycle) > 3
        assert nx.is_isomorphic(plain.subgraph(result.cycle), nx.cycle_graph(len(result.cycle)))
        assert oracles.separated(graph, *result.claim.parts)
        assert not oracles.separated(result.dag, *result.claim.parts)


@given(graphs(["dag"], size=(3, 6)))
def test_a_dag_has_a_perfect_undirected_map_unless_it_has_a_v_structure(dag):
    assert indep.perfect_undirected(dag).holds == (not immoralities(dag.edges))
    assert indep.equivalent(dag, indep.cpdag(dag)).holds


@pytest.mark.parametrize(
    "ask", [indep.cpdag, indep.equivalent_dags, indep.v_structures, indep.perfect_dag]
)
def test_bidirected_edges_are_refused_by_name(ask):
    with pytest.raises(indep.IndepError, match="not defined for a graph with <-> edges"):
        ask("A <-> B")


def test_too_many_v_structures_are_refused_before_they_are_listed():
    with pytest.raises(indep.TooLargeError, match="v-structures"):
        indep.v_structures([(parent, "child") for parent in range(10_000)])
