import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from random import Random

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings

import indep
from indep import Claim, Graph
from tests import oracles
from tests.strategies import every_dag, every_undirected, graphs, questions

STUDENT = "D -> G <- I -> S; G -> L"


def every_question(graph):
    for roles in product("xyz.", repeat=len(graph.nodes)):
        x, y, z = ([n for n, r in zip(graph.nodes, roles, strict=True) if r == k] for k in "xyz")
        if x and y:
            yield x, y, z


def assert_answers(graph, x, y, z):
    active = oracles.active_trails(graph, x, y, z)
    assert indep.separated(graph, x, y, given=z) == (not active)
    verdict = indep.check(graph, Claim(x, y, z))
    assert verdict.holds == (not active)
    if active:
        assert (verdict.witness.nodes, verdict.witness.edges) in active
        assert len(verdict.witness.nodes) == min(len(nodes) for nodes, _ in active)
        assert verdict.witness.active
    else:
        assert verdict.witness is None


@pytest.mark.parametrize("size", [2, 3, 4])
def test_every_question_on_every_small_graph(size):
    assert len(every_dag(size)) == {2: 3, 3: 25, 4: 543}[size]
    for graph in every_dag(size) + every_undirected(size):
        for x, y, z in every_question(graph):
            assert_answers(graph, x, y, z)
            others = set(graph.nodes) - {*x, *z}
            if len(y) == len(others):
                joined = {v for v in others if not oracles.separated(graph, x, [v], z)}
                assert indep.reachable(graph, x, given=z) == joined


@settings(max_examples=600)
@given(questions(graphs(size=(4, 8), latent=True)))
def test_larger_graphs(question):
    assert_answers(*question)
    graph, x, y, z = question
    assert indep.separated(graph, y, x, given=z) == indep.reachable(graph, x, given=z).isdisjoint(y)


@settings(max_examples=200)
@given(questions(graphs(size=(4, 7))))
def test_reachable_whatever_share_of_the_graph_it_is(question):
    graph, x, _, z = question
    joined = {v for v in set(graph.nodes) - {*x, *z} if not oracles.separated(graph, x, [v], z)}
    for spare in (0, 5, 100):
        padded = Graph(graph, nodes=[("spare", k) for k in range(spare)])
        assert indep.reachable(padded, x, given=z) == joined


@settings(max_examples=300)
@given(questions(graphs(["admg"])))
def test_a_bidirected_edge_is_a_latent_parent(question):
    graph, x, y, z = question
    edges = []
    for u, mark, v in graph.edges:
        edges += [(u, v)] if mark == "->" else [(u + v, u), (u + v, v)]
    expanded = Graph(edges, nodes=graph.nodes)
    assert indep.separated(graph, x, y, given=z) == indep.separated(expanded, x, y, given=z)


@given(questions(graphs(["dag"])))
def test_a_cpdag_answers_as_its_members_do(question):
    graph, x, y, z = question
    assert indep.separated(indep.cpdag(graph), x, y, given=z) == oracles.separated(graph, x, y, z)


@pytest.mark.parametrize(
    ("text", "claim", "holds"),
    [
        ("A <-> B <-> C", "A _|_ C", True),
        ("A <-> B <-> C", "A _|_ C | B", False),
        ("a -> b <-> c <- d", "a _|_ d | b, c", False),
        ("a -> b <-> c <- d", "a _|_ d | b", True),
        ("a -> c <- b; a -> d <- b; c -- d", "a _|_ b", True),
        ("a -> c <- b; a -> d <- b; c -- d", "a _|_ b | d", False),
        ("mood -> tone -> reply; mood [latent]", "reply _|_ mood", False),
    ],
)
def test_known_answers(text, claim, holds):
    assert indep.check(text, claim).holds is holds


@pytest.mark.parametrize("empty", [(), [], set(), frozenset(), {}, iter(()), None])
def test_any_empty_collection_is_the_empty_set(empty):
    assert indep.separated(STUDENT, "D", "S", given=empty)


def test_one_node_or_several():
    graph = Graph([(0, 1), (1, (0, 1)), ("ab", 0), ("a", "b")])
    assert indep.reachable(graph, "ab", given=0) == set()
    assert indep.reachable(graph, (0, 1), given=1) == set()
    assert indep.reachable(graph, [0, 1]) == {"ab", (0, 1)}
    assert indep.reachable(graph, ("a", "b")) == set()
    assert indep.reachable(graph, iter(["a"])) == indep.reachable(graph, {"a": 1}.keys()) == {"b"}


@pytest.mark.parametrize("ask", [indep.separated, indep.trails, indep.active_trails])
@pytest.mark.parametrize(
    ("x", "y", "z", "message"),
    [
        ("D", "D", (), "'D' is on both sides"),
        ("D", "S", "S", "'S' is both asked about and given"),
        ("D", "s", (), "unknown node 's'; did you mean 'S'"),
        ("DG", "S", (), "unknown node 'DG'"),
        ("D", "S", [["L"]], "expected a node, not the list"),
    ],
)
def test_bad_questions(ask, x, y, z, message):
    graph = Graph(STUDENT)
    with pytest.raises(indep.IndepError, match=message):
        ask(graph, x, y, given=z)
    assert indep.reachable(graph, "D") == {"G", "L"}


def test_an_edited_networkx_graph_gets_a_fresh_answer():
    graph = nx.DiGraph([("a", "b"), ("c", "b")])
    assert indep.separated(graph, "a", "c")
    graph.add_edge("a", "c")
    assert not indep.separated(graph, "a", "c")


def test_a_long_chain():
    graph = Graph((k, k + 1) for k in range(99_999))
    assert indep.separated(graph, 0, 99_999, given=50_000)
    verdict = indep.check(graph, "0 _|_ 99999")
    assert len(verdict.witness.nodes) == 100_000
    assert len(str(verdict)) < 2000
    assert len(str(indep.check(graph, "0 _|_ 99999 | 5"))) < 2000


def test_many_parents():
    graph = Graph((k, "child") for k in range(3000))
    assert indep.separated(graph, 0, 2999)
    assert indep.check(graph, Claim(0, 2999, "child")).witness.nodes == (0, "child", 2999)
    assert len(indep.markov_blanket(graph, 0)) == 3000


def test_threads_share_a_graph():
    random = Random(0)
    graph = Graph((random.randrange(v), v) for v in range(1, 300) for _ in range(2))
    asks = [random.sample(range(300), 6) for _ in range(400)]

    def answer(ask):
        x, y, *z = ask
        witness = indep.check(graph, Claim(x, y, z)).witness
        return indep.reachable(graph, x, given=z), indep.separator(graph, x, y), witness

    alone = list(map(answer, asks))
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    try:
        with ThreadPoolExecutor(8) as pool:
            assert list(pool.map(answer, asks)) == alone
    finally:
        sys.setswitchinterval(interval)


def test_a_blocking_node_may_be_a_frozenset():
    colliders = [frozenset({k}) for k in range(5)]
    verdict = indep.check([(end, node) for node in colliders for end in "xy"], "x _|_ y")
    assert str(verdict).count("collider, blocked") == 5


def test_the_seed_of_confirm_is_any_whole_number():
    first, second = (indep.confirm("A -> B", "A _|_ B", seed=seed) for seed in (7, np.int64(7)))
    assert first.covariance == second.covariance
    with pytest.raises(indep.IndepError, match="whole number"):
        indep.confirm("A -> B", "A _|_ B", seed=[7])


@pytest.mark.parametrize("ask", [indep.separated, indep.trails, indep.separator, indep.separators])
def test_none_is_no_side_of_a_question(ask):
    for sides in ((None, "D"), ("D", None)):
        with pytest.raises(indep.IndepError, match="None"):
            ask(STUDENT, *sides)


def test_none_is_nothing_given():
    graph = Graph(STUDENT, latent=None)
    assert (
        indep.reachable(graph, "D", given=None)
        == indep.bayes_ball(graph, "D", given=None).reachable
    )
    assert indep.separator(graph, "G", "S", include=None, exclude=None) == {"I"}
