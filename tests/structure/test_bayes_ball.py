from hypothesis import given, settings

import indep
from indep import Graph
from tests import oracles
from tests.strategies import graphs, questions


def test_the_student_network_move_by_move():
    run = indep.bayes_ball("D -> G <- I -> S; G -> L", "D", given="L")
    assert [(m.source, m.mark, m.target, m.action) for m in run.moves] == [
        ("D", "->", "G", "start"),
        ("G", "->", "L", "pass"),
        ("L", "<-", "G", "bounce"),
        ("G", "<-", "I", "pass"),
        ("I", "->", "S", "pass"),
    ]


def test_an_observed_parent_stops_the_ball():
    (move,) = indep.bayes_ball("A -> B -> C", "C", given="B").moves
    assert move.stop == "B is observed, so it stops the ball"


@settings(max_examples=300)
@given(questions(graphs(["dag"])))
def test_shachters_sets(question):
    graph, x, _, z = question
    run = indep.bayes_ball(graph, x, given=z)
    assert run.reachable == indep.reachable(graph, x, given=z)
    others = set(graph.nodes) - {*x, *z}
    assert run.irrelevant == {v for v in others if oracles.separated(graph, x, [v], z)} | set(z)
    assert run.requisite_observations == {
        v for v in z if not oracles.separated(graph, x, [v], set(z) - {v})
    }
    # A table matters when a new parent that stands for it is connected to x.
    assert run.requisite_tables == {
        v
        for v in graph.nodes
        if not oracles.separated(
            Graph([*graph.edges, ("table", v)], nodes=graph.nodes), x, ["table"], z
        )
    }


@given(questions())
def test_each_move_follows_an_edge_from_where_the_ball_has_been(question):
    graph, x, _, z = question
    visited = set(x)
    for move in indep.bayes_ball(graph, x, given=z).moves:
        assert move.source in visited
        assert graph.edge(move.source, move.mark, move.target) in graph.edges
        visited.add(move.target)
