from collections import Counter, defaultdict
from itertools import combinations, islice, product
from math import factorial
from random import Random

import networkx as nx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import indep
from indep import Graph, limits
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
        dags = indep.equivalent_dags(pattern)
        assert Counter(dags) == Counter(members) and dags.count() == len(members)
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
        dags = indep.equivalent_dags(graph)
        assert Counter(dags) == Counter(expected) and dags.count() == len(expected)
        assert set(dags.sample(5)) <= expected
        agreed = set.intersection(*(set(member.edges) for member in expected))
        assert {edge for edge in indep.orient(graph).edges if edge[1] == "->"} == agreed
    else:
        for ask in (indep.to_dag, indep.orient, indep.equivalent_dags):
            with pytest.raises(indep.IndepError, match=r"stands for no DAG|not chordal"):
                ask(graph)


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
        with pytest.raises(indep.IndepError, match=r"the cycle (\w) (— \w ){3,}— \1 has no chord"):
            indep.to_dag(graph)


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


def test_a_constant_is_in_no_v_structure():
    assert indep.v_structures("a -> x <- b; k -> x; k [fixed]") == [("a", "x", "b")]


@pytest.mark.parametrize("role", ["fixed", "selected", "deterministic"])
@pytest.mark.parametrize("ask", [indep.cpdag, indep.equivalent_dags, indep.orient])
def test_roles_that_change_the_class_are_refused(ask, role):
    with pytest.raises(indep.IndepError, match=f"not defined for a graph with {role} nodes"):
        ask(f"A -> B -> C; A [{role}]")


def chordal(size, random, keep=0.7):
    """A DAG with no v-structure: each node's parents are part of an earlier family."""
    families = [[0]]
    for node in range(1, size):
        family = random.choice(families[-3:] if random.random() < 0.5 else families)
        families.append([*(n for n in family[:-1] if random.random() < keep), family[-1], node])
    return [(parent, family[-1]) for family in families for parent in family[:-1]]


@pytest.mark.parametrize("seed", range(40))
def test_counts_with_known_arrows_agree_with_the_list(seed):
    random = Random(seed)
    edges = chordal(random.randint(5, 9), random)
    known = [edge for edge in edges if random.random() < seed / 100]
    dags = indep.equivalent_dags(edges, known)
    listed = [
        dag
        for dag in indep.equivalent_dags(edges)
        if all((u, "->", v) in dag.edges for u, v in known)
    ]
    assert dags.count() == len(listed) and set(dags) == set(listed)


def test_counts_agree_with_cliquepicking():
    peer = pytest.importorskip("cliquepicking")
    for seed in range(30):
        edges = chordal(10 + 4 * seed, Random(seed), 0.6 + seed / 80)
        both_ways = edges + [(v, u) for u, v in edges]
        assert indep.equivalent_dags(edges).count() == peer.mec_size(both_ways)


def test_large_classes_are_counted():
    complete = list(combinations(range(30), 2))
    assert indep.equivalent_dags(complete).count() == factorial(30)
    tiers = [(u, v) for u, v in complete if u // 10 < v // 10]
    assert indep.equivalent_dags(complete, tiers).count() == factorial(10) ** 3
    assert indep.equivalent_dags(complete, [(0, 1), (1, 2), (5, 6)]).count() == factorial(30) // 12
    for tree in ([(k, k + 1) for k in range(2000)], [(0, k + 1) for k in range(2000)]):
        dags = indep.equivalent_dags(tree)
        assert dags.count() == 2001 and not indep.v_structures(dags.sample()[0])


@pytest.mark.parametrize(
    ("text", "known"),
    [
        ("a -- b -- c -- d -- b; a -- c -- e -- d; e -- f", ""),
        ("a -- b -- c -- d -- a -- c; b -- d -- e -- c; e -- f; x -- y", "a -> b; a -> c"),
    ],
)
def test_draws_are_uniform(text, known):
    from scipy.stats import chisquare

    dags = indep.equivalent_dags(text, known)
    drawn = Counter(dags.sample(3000, seed=1))
    assert set(drawn) == set(dags)
    assert chisquare(list(drawn.values())).pvalue > 0.001


def test_draws_follow_the_seed_and_bad_numbers_are_refused():
    dags = indep.equivalent_dags(combinations(range(8), 2))
    assert dags.sample(3, seed=4) == dags.sample(3, seed=4) != dags.sample(3, seed=5)
    assert dags.sample(0) == []
    for n in (-1, 2.5, 10**9):
        with pytest.raises(indep.IndepError, match=r"whole number|limit"):
            dags.sample(n)


def test_hard_orders_are_refused(monkeypatch):
    monkeypatch.setattr(limits, "ORDER_STATES", limits.ORDER_STATES._replace(most=50))
    fence = [(k, k + 1) if k % 2 else (k + 1, k) for k in range(19)]
    with pytest.raises(indep.TooLargeError, match="known arrows"):
        indep.equivalent_dags(combinations(range(20), 2), fence).count()


def test_the_title_says_when_arrows_narrow_the_class():
    assert indep.equivalent_dags("A -> B <- C; A -- D").title() == "Markov equivalent DAGs"
    assert indep.equivalent_dags("A -> B; A -- C").title().endswith("that keep the known arrows")
