"""Diagrams that other programs draw, and the tricks of those drawn by hand.

The files in written_by/ are what PyMC 5.28 and NumPyro 0.22 wrote for the models described below.
"""

from pathlib import Path

import networkx as nx
import pytest

import indep
from indep import Graph, IndepError

HERE = Path(__file__).parent


@pytest.mark.parametrize("name", ["pymc.dot", "pymc.mmd"])
def test_pymc(name):
    """A potential ties mu and t. theta is a[idx], and y is observed as the data y_data."""
    graph = indep.read(HERE / "written_by" / name)
    assert graph == Graph(
        """idx [fixed, plate=obs]; theta [deterministic, plate=obs]; y [plate=obs]; tie [selected]
        a [plate=county]; w [plate="3,2"]
        t -> tie <- mu -> a -> theta -> y <- s; idx -> theta; a -> w"""
    )
    assert list(graph.drawing.nodes) == ["y_data"]
    assert not indep.separated(graph, "mu", "t")
    assert not indep.separated(graph, "s", "y")


def pymc(kind, axes):
    node = f'v [label="v\n~\n{kind}" shape=ellipse]'
    return (
        f'digraph {{ subgraph "cluster{axes}" {{ {node} label="{axes}" labeljust=r labelloc=b }} }}'
    )


@pytest.mark.parametrize(
    ("kind", "axes", "plates"),
    [
        ("Normal", "3 x 3", ("3", "3'")),
        ("Dirichlet", "doc (9) x topic (3)", ("doc",)),
        ("Multivariate_normal", "4", None),
        ("RandomWalk", "time (50)", None),
        ("Categorical", "doc (9) x 20", ("doc", "20")),
    ],
)
def test_an_axis_along_which_entries_depend_is_no_plate(kind, axes, plates):
    assert Graph(pymc(kind, axes)).plates.get("v") == plates


def test_pymc_in_networkx_and_data_that_is_used_again():
    theirs = nx.DiGraph([("y", "data"), ("data", "z")])
    for node, kind in ("y", "Normal"), ("data", "Data"), ("z", "Normal"):
        theirs.add_node(node, label=f"{node}\n~\n{kind}", shape="box", cluster="clusterobs (5)")
    assert Graph(theirs) == Graph("{y data z} [plate=obs]; data [deterministic]; y -> data -> z")


def test_numpyro():
    """p is a parameter, a factor ties a and b, m is 2x, and the plates I and J cross at z."""
    graph = indep.read(HERE / "written_by" / "numpyro.dot")
    assert graph == Graph(
        """p [fixed]; tie [selected]; x [plate=I]; m [deterministic, plate=I]; y [plate=J]
        z [plate="I,J"]; p -> a -> tie <- b -> y -> z; a -> x -> m -> z"""
    )
    assert graph.attributes["z"] == {"plate": "I,J", "observed": ""}


def test_a_dashed_node_of_another_diagram_has_no_role():
    text = 'digraph { node [shape=ellipse, fillcolor=white, style="filled,dashed"]; u -> a }'
    assert Graph(text) == Graph("u -> a")


def test_dowhy():
    graph = Graph('digraph { H [label="Unobserved Confounders"]; H -> ads; H -> sales }')
    assert graph.latent == {"H"} and indep.separator(graph, "ads", "sales") is None
    assert Graph('graph[directed 1 node[id "U" label "Unobserved Confounders"]]').latent


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (
            "j [shape=point]; dose -> j [arrowhead=none]; age -> j; j -> pain",
            "dose -> pain <- age",
        ),
        ("j [style=invis]; a -> j; j -> b", "a -> b"),
        ('j [shape=none, label=""]; j -> a [dir=none]; j -> {b c}', "a -> {b c}"),
        (
            "{j k} ; j, k [shape=point, width=0]; a -> j -> k [dir=none]; k -> b; j -> c",
            "a -> {b c}",
        ),
        ("j [style=invis]; a -> j -> b [style=invis]", "a; b"),
        ("e [style=invis]; e -> a; e -> b", "e [latent]; e -> {a b}"),
        ("alpha [shape=point]; alpha -> w", "alpha -> w"),
    ],
)
def test_junctions(body, expected):
    assert Graph(f"digraph {{ {body} }}") == Graph(expected)


def test_the_factors_of_an_undirected_graph_are_no_junctions():
    assert Graph("graph { f, g [shape=point]; a -- f -- g -- b }") == Graph("a -- f -- g -- b")


def test_a_figure_is_not_taken_for_its_graph(tmp_path):
    figure = indep.draw("a -> b")
    figure.save(tmp_path / "figure.dot")
    for path in tmp_path / "figure.dot", HERE / "released" / "figure.dot":
        with pytest.raises(IndepError, match="this is a figure"):
            indep.read(path)
    dot = figure.to_pydot()
    for source in dot, figure.to_graphviz(), nx.nx_pydot.from_pydot(dot):
        with pytest.raises(IndepError, match="this is a figure"):
            Graph(source)
