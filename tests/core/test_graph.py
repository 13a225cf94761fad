import pickle

import pandas as pd
import pytest
from hypothesis import given

import indep
from indep import Graph
from tests import oracles
from tests.strategies import AWKWARD, graphs


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("A -> B", "dag"),
        ("A; B", "dag"),
        ("A -- B", "undirected"),
        ("A -> B; A <-> B", "admg"),
        ("A -> B <- C; C -- D", "cpdag"),
        ("A -> B -- C", "pdag"),
        ("A -> B -- C <- D", "pdag"),
    ],
)
def test_kind_follows_the_marks(text, kind):
    assert Graph(text).kind == kind


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("X -> A -> B -> C -> A; C -> D", "cycle: A -> B -> C -> A"),
        ("A -> B; B -> A", "cycle"),
        ("A -> A", "self-loop"),
        ("A -- B <-> C", "both -- and <->"),
        ("A -- B; B -> A", "joined by both"),
        ([("A", "=>", "B")], "not one of"),
        (["AB"], r"an edge is \(u, v\)"),
        ([(["A"], "B")], "hashable"),
        ([(None, "B")], "None can't be a node"),
        (7, "not from a"),
    ],
)
def test_bad_graphs(source, message):
    with pytest.raises(indep.IndepError, match=message):
        Graph(source)


def test_a_graph_with_no_extension_raises_when_asked():
    with pytest.raises(indep.IndepError, match="stands for no DAG"):
        indep.separated("A -> B -- C <- D", "A", "D")


def test_an_unknown_latent_node_is_an_error():
    with pytest.raises(indep.IndepError, match="unknown node 'u'; did you mean 'U'"):
        Graph("A <- U -> B", latent="u")


def test_equality_ignores_order_and_looks():
    one, other = Graph('A -- B; B -- C; A [pos="0,1"]'), Graph("C -- B -- A -- B")
    assert one == other
    assert hash(one) == hash(other)
    assert one != Graph(one, latent="A")
    assert one != Graph(one, nodes=["D"])
    assert Graph("A -> B") != Graph("B -> A")


def test_order_follows_declaration():
    graph = Graph([("b", "<-", "a"), ("c", "<->", "a")], nodes=["z"])
    assert graph.nodes == ("z", "b", "a", "c")
    assert graph.edges == (("a", "->", "b"), ("c", "<->", "a"))


def test_a_graph_cannot_be_changed():
    graph = Graph('A -> B; A [label="a"]')
    with pytest.raises(AttributeError):
        graph.nodes = ()
    with pytest.raises(TypeError):
        graph.attributes["A"]["label"] = "b"


@given(graphs(latent=True, names=AWKWARD[:7]) | graphs(latent=True, names=AWKWARD[-7:]))
def test_round_trips(graph):
    for copy in (Graph(str(graph)), Graph(graph.to_networkx()), pickle.loads(pickle.dumps(graph))):
        assert copy == graph
    assert pickle.loads(pickle.dumps(graph)).edges == graph.edges


@given(graphs())
def test_relatives(graph):
    for node in graph.nodes:
        assert graph.descendants(node) == oracles.descendants(graph, node) - {node}
        assert graph.ancestors(node) == {
            other for other in graph.nodes if node in oracles.descendants(graph, other) - {other}
        }
        assert graph.parents(node) == {u for u, m, v in graph.edges if (m, v) == ("->", node)}
        assert graph.children(node) == {v for u, m, v in graph.edges if (u, m) == (node, "->")}
        touching = {end for edge in graph.edges if node in edge[::2] for end in edge[::2]}
        assert graph.neighbors(node) == touching - {node}


def test_sets_give_one_order_whatever_the_hash_seed():
    names = [f"x{k}" for k in range(12)]
    assert Graph(nodes=set(names)).nodes == tuple(names)
    assert Graph({(name, "y") for name in names}).edges == tuple((n, "->", "y") for n in names)
    report = indep.check(Graph(nodes=[*names, "y"]), {f"{name} _|_ y" for name in names})
    assert [verdict.claim.parts[0][0] for verdict in report.verdicts] == names


def test_bytes_are_one_node_and_none_is_no_nodes():
    assert (Graph(nodes=b"xy").nodes, Graph(nodes=None).nodes) == ((b"xy",), ())


@pytest.mark.parametrize("missing", [None, float("nan"), pd.NA])
def test_a_missing_value_is_no_node(missing):
    with pytest.raises(indep.IndepError, match="can't be a node"):
        Graph([("a", missing), ("b", missing)])


def test_repr_keeps_the_types_of_nodes():
    graph = Graph([(1, "1"), ((0, 1), "<->", 1)], nodes=[5], latent=5)
    assert eval(repr(graph)) == graph
