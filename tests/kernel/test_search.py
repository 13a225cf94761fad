"""The search on wirings that are no DAG: ancestral graphs with all three edges, and cycles."""

from itertools import combinations, permutations
from random import Random
from types import SimpleNamespace

import pytest

from indep.core.arguments import several
from indep.kernel import HEAD, TAIL, Wiring
from tests import oracles

ENDS = {"->": (TAIL, HEAD), "--": (TAIL, TAIL), "<->": (HEAD, HEAD)}
NODES = tuple("abcdef")


def sketch(edges):
    """What the oracles read of a graph, with no check that it is one of `Graph`'s kinds."""
    roles = dict.fromkeys(("latent", "fixed", "selected", "deterministic"), frozenset())
    return SimpleNamespace(nodes=NODES, edges=edges, kind="", **roles)


def ancestral(random):
    order = random.sample(NODES, len(NODES))
    top = order[: random.randint(2, 4)]  # these get no arrowhead
    pairs = list(combinations(order, 2))
    graph = sketch([])
    graph.edges += [(u, "--" if v in top else "->", v) for u, v in pairs if random.random() < 0.4]
    graph.edges += [
        (u, "<->", v)
        for u, v in pairs
        if u not in top and v not in oracles.descendants(graph, u) and random.random() < 0.5
    ]
    return graph


def cyclic(random):
    edges = [(u, "->", v) for u, v in permutations(NODES, 2) if random.random() < 0.22]
    edges += [(u, "<->", v) for u, v in combinations(NODES, 2) if random.random() < 0.06]
    return sketch(edges)


def wire(graph):
    number = {node: k for k, node in enumerate(NODES)}
    ends = [
        2 * number[node] + end
        for u, mark, v in graph.edges
        for node, end in zip((u, v), ENDS[mark], strict=True)
    ]
    return Wiring(NODES, number, ends)


def samples(make, count=200):
    random = Random(0)
    for _ in range(count):
        graph = make(random)
        x, y, *rest = random.sample(NODES, len(NODES))
        yield graph, wire(graph), x, y, rest[: random.randint(0, 2)], rest[3:]


kinds = pytest.mark.parametrize("make", [ancestral, cyclic])


@kinds
def test_separation_and_routes_follow_the_definition(make):
    for graph, wiring, x, y, given, _ in samples(make):
        expected = oracles.active_trails(graph, [x], [y], given)
        assert wiring.separated(x, y, given) == (not expected)
        routes = iter(wiring.routes(x, y, given).next, None)
        found = [(x, *(NODES[port >> 1] for port in route[1::2])) for route in routes]
        assert sorted(found) == sorted(nodes for nodes, _ in expected)


@kinds
def test_a_separator_is_minimal_and_found_if_there_is_one(make):
    for graph, wiring, x, y, required, barred in samples(make):
        minimal = oracles.minimal(oracles.separators(graph, [x], [y], required, barred))
        found = wiring.separator(x, y, required, barred)
        assert not minimal if found is None else frozenset(found) in minimal


@kinds
def test_blankets_and_the_moral_graph_hold_the_nodes_that_the_rest_leave_connected(make):
    for graph, wiring, x, _, _, _ in samples(make):
        others = set(NODES) - {x}
        expected = {v for v in others if not oracles.separated(graph, [x], [v], others - {v})}
        assert wiring.blanket(x, ()) == wiring.moral(100).blanket(x, ()) == expected


def test_the_anterior_set_follows_lines_and_arrows_but_no_arrowhead_backwards():
    edges = [("a", "--", "b"), ("b", "->", "c"), ("c", "<->", "d"), ("c", "->", "e")]
    assert sorted(wire(sketch(edges)).anterior("c")) == ["a", "b", "c"]


@kinds
def test_a_view_that_skips_arrows_answers_like_the_graph_without_them(make):
    for graph, wiring, x, y, given, rest in samples(make):
        tails, heads = [x, *given[:1]], [y, *rest]
        kept = [e for e in graph.edges if not (e[1] == "->" and e[0] in tails and e[2] in heads)]
        view, other = wiring.without(tails, heads), wire(sketch(kept))
        for ask in (
            lambda w: w.separated(x, y, given),  # noqa: B023
            lambda w: w.separator(y, x, given, ()),  # noqa: B023
            lambda w: sorted(iter(w.routes(y, x, given).next, None)),  # noqa: B023
            lambda w: [(sorted(w.anterior(v)), w.blanket(v, ())) for v in NODES],
            lambda w: [w.linked(k // 4, k // 2 % 2, k % 2) for k in range(4 * len(NODES))],
        ):
            assert ask(view) == ask(other)
            assert ask(wiring) == ask(wire(graph))  # the scratch space that they share is clean


def test_requisite_nodes_are_those_that_a_new_parent_would_be_connected_through():
    for graph, _, x, _, given, _ in samples(ancestral):
        graph.edges = [edge for edge in graph.edges if edge[1] == "->"]
        tables, observations = wire(graph).requisite(x, given)
        expected = [
            k
            for k, node in enumerate(NODES)
            if not oracles.separated(
                sketch([*graph.edges, ("table", "->", node)]), ["table"], [x], given
            )
        ]
        assert sorted(tables) == expected
        assert sorted(NODES[k] for k in observations) == sorted(
            node for node in given if not oracles.separated(graph, [x], [node], set(given) - {node})
        )


def test_one_node_or_several_is_decided_as_everywhere_else():
    names = ("ab", (0, 1), frozenset({0, 1}), 0, 1, b"b")
    wiring = Wiring(names, {name: k for k, name in enumerate(names)}, [])
    for nodes in (*names, (1, 0), [0, 1], {0}, frozenset({0}), (), range(2), {0: 1}.keys()):
        assert [names[k] for k in wiring.numbers(nodes)] == list(several(nodes, names))
