"""Graphs of networkx, pydot and pgmpy as the source of a Graph."""

from pathlib import Path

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


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (Path("graph.dot"), "use indep.read"),
        ({"a": "b"}, "not from a dict"),
        (["ab"], "an edge is"),
        ([{"a", "b"}], "an edge is"),
        (pygraphviz.AGraph(), "pygraphviz"),
    ],
)
def test_what_is_no_graph(source, cause):
    with pytest.raises(IndepError, match=cause):
        Graph(source)


def test_pgmpy():
    base = pytest.importorskip("pgmpy.base")
    models = pytest.importorskip("pgmpy.models")
    dag = Graph(base.DAG([("u", "a"), ("a", "b")], latents={"u"}, exposures={"a"}))
    assert (dag, dag.attributes) == (Graph("u [latent]; u -> a -> b"), {"a": {"exposure": ""}})
    assert Graph(base.PDAG([("a", "c"), ("b", "c")], [("a", "d")])) == Graph("d -- a -> c <- b")
    assert Graph(base.ADMG([("a", "b")], [("a", "b")])) == Graph("a -> b; a <-> b")
    assert Graph(models.DiscreteBayesianNetwork([("a", "b")])) == Graph("a -> b")
    assert Graph(models.DiscreteMarkovNetwork([("a", "b")])) == Graph("a -- b")
    for theirs in base.MAG(), models.FactorGraph(), models.JunctionTree():
        with pytest.raises(IndepError, match="mean something else"):
            Graph(theirs)


def test_the_pgmpy_examples_of_the_docs():
    pytest.importorskip("pgmpy")
    page = (Path(__file__).parents[2] / "docs" / "interop.md").read_text(encoding="utf-8")
    blocks = [block.partition("```")[0] for block in page.split("```py\n")[1:]]
    variables = {}
    exec("\n".join(blocks), variables)
    assert Graph(variables["pattern"]) == indep.cpdag(variables["truth"])


def test_a_matrix_or_a_table_is_not_guessed_at():
    matrix = np.eye(3, k=1)
    for source in (matrix, pd.DataFrame(matrix)):
        with pytest.raises(indep.IndepError, match="from_numpy_array"):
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
