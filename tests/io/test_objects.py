"""Lists of edges, and graphs of networkx and of the libraries for DOT, as the source of a Graph."""

from collections import deque
from pathlib import Path

import graphviz
import networkx as nx
import numpy as np
import pandas as pd
import pydot
import pygraphviz
import pytest
from hypothesis import given

import indep
from indep import Graph, IndepError
from indep.io.reading import parse_graph
from tests.strategies import graphs


@given(graphs(latent=True))
def test_networkx_and_back(graph):
    assert Graph(graph.to_networkx()) == graph


def test_what_networkx_says_of_nodes():
    theirs = nx.DiGraph([(0, (1, 2)), ("u", 0)])
    theirs.nodes[0].update(pos=np.array([1.0, 2.5]), label="zero", observed="yes", latent="False")
    theirs.nodes["u"].update(observed="no")
    graph = Graph(theirs)
    assert graph == Graph([(0, (1, 2)), ("u", 0)], latent=["u"])
    assert graph.attributes == {0: {"label": "zero", "pos": "1,-2.5"}}


def test_networkx_keeps_the_directions_of_dot():
    theirs = nx.MultiDiGraph([("a", "b", {"dir": '"back"'}), ("b", "c", {"dir": "both"})])
    assert Graph(theirs) == Graph("a <- b <-> c")


@pytest.mark.parametrize(
    "text",
    [
        "digraph { a -> b; subgraph s { b -> c; subgraph t { d } } }",
        'digraph { a -> b; edge [dir="back"]; b -> c; { edge [dir=both]; c -> d } d -> e }',
        "digraph { {a b} -> {c d}; e -> {f -> g} }",
        'digraph { u; node [latent=true]; v; u -> w; u [label="U", pos="1,2"] }',
        'digraph { "t:0":n -> "say \\"hi\\""; a:p:s -> "node"; a -> b [style=invis] }',
        "graph { a -- b -- c; c [label=<<b>C</b>>] }",
    ],
)
def test_pydot_means_what_graphviz_reads(text):
    [theirs] = pydot.graph_from_dot_data(text)
    graph, expected = Graph(theirs), parse_graph(text, "file.dot")
    assert (graph, graph.attributes) == (expected, expected.attributes)


def test_pydot_built_by_hand():
    theirs, cluster = pydot.Dot(), pydot.Cluster("inner")
    theirs.add_node(pydot.Node("u", observed="no"))
    theirs.add_edge(pydot.Edge("u", "a b"))
    cluster.add_edge(pydot.Edge(pydot.Node("a b"), 1, dir="both"))
    theirs.add_subgraph(cluster)
    assert Graph(theirs) == Graph('u [latent]; u -> "a b" <-> 1')


class Pairs:
    def __iter__(self):
        yield from [(0, "a"), (1, "b")]


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (Path("graph.dot"), "use indep.read"),
        ({"a": "b"}, "not from a dict"),
        (["ab"], "an edge is"),
        ([{"a", "b"}], "an edge is"),
        (Pairs(), "not from a Pairs"),
        (b"a -> b", "not from a bytes"),
        (pydot.Cluster("part"), "a part of one"),
        (nx.Graph([(1, 2)]).edges(1), "no arrows"),
    ],
)
def test_what_is_no_graph(source, cause):
    with pytest.raises(IndepError, match=cause):
        Graph(source)


def test_a_matrix_or_a_table_is_not_guessed_at():
    matrix = np.eye(3, k=1)
    for source in (matrix, pd.DataFrame(matrix), np.array([[0.3, 0.7], [0.4, 0.6]])):
        with pytest.raises(indep.IndepError, match="from_matrix"):
            indep.Graph(source)
    assert indep.Graph(np.argwhere(matrix)) == indep.Graph([(0, 1), (1, 2)])


def test_a_files_name_is_not_taken_for_a_node(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("model.dagitty").write_text("A -> B")
    with pytest.raises(indep.IndepError, match=r"use indep\.read"):
        indep.cpdag("model.dagitty")


def test_a_view_of_edges_is_taken_only_if_they_have_directions():
    assert indep.Graph(nx.DiGraph([(1, 2)]).edges) == indep.Graph([(1, 2)])
    with pytest.raises(indep.IndepError, match="EdgeView"):
        indep.Graph(nx.Graph([(1, 2)]).edges)


def test_what_counts_as_a_list_of_edges():
    edges = [(0, 1), (1, 2)]
    multiple = nx.MultiDiGraph(edges)
    for source in (
        *(form(edges) for form in (tuple, set, deque, iter, np.array, pd.Series, pd.Index)),
        *(dict(edges).items(), map(list, edges), list(np.array(edges))),
        *(multiple.edges, multiple.edges(), multiple.in_edges, nx.DiGraph(edges).edges([0, 1])),
    ):
        assert Graph(source) == Graph(edges)


@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph])
def test_every_class_of_networkx(kind):
    theirs = kind([(0, 1), (1, 2), (1, 2)])
    mark = "->" if theirs.is_directed() else "--"
    for view in theirs, nx.freeze(theirs.copy()), theirs.subgraph([0, 1, 2]):
        assert Graph(view) == Graph([(0, mark, 1), (1, mark, 2)])


def test_networkx_edges_that_name_their_type():
    edges = [("a", "b", {"edge_type": "bidirected"}), ("b", "c", {"type": "causal"})]
    assert Graph(nx.DiGraph(edges)) == Graph("a <-> b -> c")


@pytest.mark.parametrize(
    "text",
    [
        "A <-> B; B <-> C",
        "a [fixed]; d [deterministic, plate=N]; s [selected]; u [latent]; a -> d -> s <- u",
        "a o-> b; c o-> b; c o-o d",
        "a -> b [label=x]",
    ],
)
def test_networkx_by_way_of_other_libraries(text, tmp_path):
    theirs = (graph := Graph(text)).to_networkx()
    assert Graph(theirs).attributes == graph.attributes
    for other in theirs, nx.nx_pydot.to_pydot(theirs), nx.nx_agraph.to_agraph(theirs):
        assert (Graph(other), Graph(other).edge_attributes) == (graph, graph.edge_attributes)
    for write in nx.write_gml, nx.write_graphml:
        write(theirs, tmp_path / "theirs")
        assert indep.read(tmp_path / "theirs") == graph


def test_networkx_keeps_a_declared_kind():
    for text in "mag { a -> b }", "cyclic { a -> b -> a }":
        assert Graph(Graph(text).to_networkx()) == Graph(text)


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("a -> b [dir=both, arrowtail=none]", "a -> b"),
        ('a -> b [arrowhead="none"]', "a -- b"),
        ("a -> b [style=invis]; b -> c", "a; b -> c"),
        ("a -> b [dir=both, arrowtail=odot]", "a o-> b"),
        ('u [observed="no"]; v [latent="no"]; u -> v', "u [latent]; u -> v"),
        ('H [label="Unobserved Confounders"]; H -> ads', "H [latent]; H -> ads"),
        ("j [shape=point]; a -> j [arrowhead=none]; b -> j; j -> c", "a -> c <- b"),
        ("node [shape=box]; edge [color=red, arrowhead=vee]; a -> b", "a -> b"),
        ("a -> b; edge [dir=back]; b -> c", "a -> b <- c"),
        ("a -> b; edge [style=invis]; b -> c", "a -> b; c"),
        ("a; node [latent=true]; a -> b", "b [latent]; a -> b"),
    ],
)
def test_dot_means_the_same_by_every_route(body, expected, tmp_path):
    (path := tmp_path / "graph.dot").write_text(text := f"digraph {{ {body} }}")
    [dot] = pydot.graph_from_dot_data(text)
    for source in text, indep.read(path), dot, pygraphviz.AGraph(text), graphviz.Source(text):
        assert Graph(source) == Graph(expected)
    for read in nx.nx_pydot.read_dot, nx.nx_agraph.read_dot:
        if "; edge [dir" in body or "; edge [style" in body or "; node [" in body:
            with pytest.raises(IndepError, match="DOT's defaults"):
                Graph(read(path))
        else:
            assert Graph(read(path)) == Graph(expected)


def test_python_graphviz():
    directed, undirected = graphviz.Digraph(), graphviz.Graph()
    for theirs in directed, undirected:
        theirs.edge("a", "b")
    assert (Graph(directed), Graph(undirected)) == (Graph("a -> b"), Graph("a -- b"))


def test_a_result_that_holds_a_graph_is_refused_with_the_item_to_give():
    with pytest.raises(IndepError, match=r"holds a DiGraph.*fci\(data\)\[0\]"):
        Graph((nx.DiGraph([(0, 1)]), []))
    with pytest.raises(IndepError, match=r"give its item \['G'\]"):
        Graph({"score": 1.0, "G": nx.DiGraph([(0, 1)])})
