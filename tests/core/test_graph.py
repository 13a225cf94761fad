import pickle

import numpy as np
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
        ("A o-> B", "pag"),
        ("pag { A <-> B }", "pag"),
        ("mag { A -- B -> C <-> D }", "mag"),
        ("cyclic { A -> B -> A }", "cyclic"),
        ("linear-cyclic { A -> B -> A }", "linear-cyclic"),
    ],
)
def test_kind_follows_the_marks(text, kind):
    graph = Graph(text)
    assert graph.kind == kind
    assert Graph(str(graph)) == Graph(graph.edges, nodes=graph.nodes, kind=kind) == graph


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("X -> A -> B -> C -> A; C -> D", "cycle: A -> B -> C -> A"),
        ("A -> B; B -> A", "cycle: .* --kind cyclic"),
        ("cyclic { A -- B }", "has no -- edge"),
        ("mag { A o-> B }", "a MAG has no circle"),
        ("A o-> B; A -> B", "joined by both"),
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


@pytest.mark.parametrize("missing", [None, float("nan"), np.float32("nan"), pd.NA, pd.NaT])
def test_a_missing_value_is_no_node(missing):
    with pytest.raises(indep.IndepError, match="can't be a node"):
        Graph([("a", missing), ("b", missing)])


def test_repr_keeps_the_types_of_nodes():
    graph = Graph([(1, "1"), ((0, 1), "<->", 1)], nodes=[5], latent=5)
    assert eval(repr(graph)) == graph


@pytest.mark.parametrize("role", ["latent", "fixed", "deterministic", "selected"])
def test_a_role_counts_for_equality_however_it_is_given(role):
    graph = Graph("a -> b", **{role: "b"})
    assert getattr(graph, role) == {"b"}
    assert graph != Graph("a -> b") == Graph(f"a -> b; b [{role}=no]")
    assert graph == Graph(f"a -> b; b [{role}]") == Graph(f"a -> b; b [{role}=true]")
    assert graph == Graph("a -> b", attributes={"b": {role: ""}}) == Graph(str(graph))
    assert graph == graph.subgraph(["a", "b"]) == Graph(graph.to_networkx())
    numbers = Graph([(1, 2)], **{role: 2})
    assert eval(repr(numbers)) == numbers


def test_plates_count_for_equality():
    graph = Graph('w [plate="D, n = 1, ..., N"]')
    assert graph.plates == {"w": ("D", "n = 1, ..., N")}
    assert Graph("w") != graph == Graph(str(graph))


def test_a_misspelt_role_is_refused_in_python_too():
    with pytest.raises(indep.IndepError, match=r"did you mean \[selected\]"):
        Graph("a", attributes={"a": {"selcted": "true"}})


def test_a_declared_kind_must_fit():
    with pytest.raises(indep.IndepError, match="this is an undirected graph, not a DAG"):
        Graph("a -- b", kind="dag")
    with pytest.raises(indep.IndepError, match="did you mean 'cyclic'"):
        Graph("a -> b", kind="cyclical")


def test_a_circle_is_no_tail():
    graph = Graph("a o-> b -> c")
    assert (graph.parents("b"), graph.ancestors("c"), graph.neighbors("b")) == (
        set(),
        {"b"},
        {"a", "c"},
    )


def test_a_cycle_has_no_topological_order():
    with pytest.raises(indep.IndepError, match="cycle b -> c -> b"):
        Graph("cyclic { a -> b -> c -> b }").topological_order()
