"""Each library's matrices, in memory and in files."""

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array

from indep import Graph, IndepError
from indep.io.graphs.adjacency import from_matrix
from indep.io.reading import parse_graph

NAN = float("nan")
# The convention, the cells [a, b] and [b, a], and the edge, as each library's manual has them.
EDGES = [
    ("from-to", 0.7, 0, "a -> b"),
    ("from-to", 2, 2, "a -- b"),
    ("to-from", 0.7, 0, "a <- b"),
    ("lingam", 0, -1.5, "a -> b"),
    ("lingam", NAN, NAN, "a <-> b"),
    ("pcalg-cpdag", 0, 1, "a -> b"),
    ("pcalg-cpdag", 1, 1, "a -- b"),
    ("pcalg-pag", 2, 3, "mag { a -> b }"),
    ("pcalg-pag", 3, 2, "mag { a <- b }"),
    ("pcalg-pag", 2, 2, "mag { a <-> b }"),
    ("pcalg-pag", 3, 3, "mag { a -- b }"),
    ("pcalg-pag", 1, 3, "b o-- a"),
    ("pcalg-pag", 2, 1, "a o-> b"),
    ("pcalg-pag", 1, 1, "a o-o b"),
    ("causal-learn", -1, 1, "a -> b"),
    ("causal-learn", -1, -1, "a -- b"),
    ("causal-learn", 1, 1, "a <-> b"),
    ("causal-learn", 2, 1, "a o-> b"),
    ("causal-learn", 4, 5, "a -> b; a <-> b"),
]


def frame(values):
    names = list("abc")[: len(values)]
    return pd.DataFrame(values, names, names)


@pytest.mark.parametrize(("convention", "ab", "ba", "expected"), EDGES)
def test_each_convention_by_each_route(convention, ab, ba, expected):
    values = [[0, ab], [ba, 0]]
    for matrix in (values, np.array(values), csr_array(values), pd.DataFrame(values)):
        assert from_matrix(matrix, convention, nodes=["a", "b"]) == Graph(expected)
    assert from_matrix(frame(values).iloc[::-1], convention) == Graph(expected)
    for text in (frame(values).to_csv(), frame(values).to_csv(sep=";", decimal=",", na_rep="NA")):
        assert parse_graph(text, "m.csv", matrix=convention) == Graph(expected)


@pytest.mark.parametrize(
    "values",
    [
        [[0, 0, 0], [0.8, 0, 0], [0, -1.2, 0]],  # LiNGAM
        [[0, -1, 0], [1, 0, 1], [0, -1, 0]],  # causal-learn
        [[0, -1], [-1, 0]],
        [[0, 2], [2, 0]],  # pcalg
        [[0, 2], [3, 0]],
        [[0, 1, 1], [1, 0, 0], [0, 0, 0]],  # an opposite pair among arrows
    ],
)
def test_a_matrix_that_libraries_read_differently_needs_its_convention(values):
    with pytest.raises(IndepError, match="name the convention"):
        from_matrix(values)
    with pytest.raises(IndepError, match="name the convention"):
        parse_graph(frame(values).to_csv(), "m.csv")


@pytest.mark.parametrize(
    ("values", "options", "cause"),
    [
        ([[0, 2], [0, 0]], {"convention": "pcalg-pag"}, "are 2 and 0, which is no edge"),
        ([[0, 3], [1, 0]], {"convention": "causal-learn"}, "no edge in this convention"),
        ([[0, 2], [3, 0]], {"convention": "pcalg-cpdag"}, "only 0 and 1"),
        ([[0, 0.5], [0.5, 0]], {"convention": "lingam"}, "a cycle; for feedback"),
        ([[0, NAN], [0, 0]], {"convention": "lingam"}, "NaN"),
        ([[0, NAN], [NAN, 0]], {"convention": "from-to"}, "NaN"),
        ([[0, 1], [0, 0]], {"convention": "lingham"}, "did you mean 'lingam'"),
        ([[0, 1], [0, 0]], {"nodes": ["a", "a"]}, "2 distinct names"),
        ([[0, 1, 0], [0, 0, 1]], {}, "is square"),
        ([0, 1], {}, "adjacency matrix"),
        ([["a", "b"], ["b", "c"]], {}, "numbers"),
        (pd.DataFrame([[0, 1], [0, 0]], ["a", "z"], ["a", "b"]), {}, "unknown column 'z'"),
    ],
)
def test_refused(values, options, cause):
    with pytest.raises(IndepError, match=cause):
        from_matrix(values, **options)


def test_opposite_weights_are_feedback_if_the_kind_says_so():
    expected = Graph("linear-cyclic { a -> b -> a }")
    matrix = frame([[0, 0.5], [0.2, 0]])
    assert from_matrix(matrix, "lingam", kind="linear-cyclic") == expected
    assert parse_graph(matrix.to_csv(), "m.csv", matrix="lingam", kind="linear-cyclic") == expected


def test_a_convention_for_an_edge_list_is_refused():
    with pytest.raises(IndepError, match="this is an edge list"):
        parse_graph("from,to\na,b", "g.csv", matrix="lingam")


def test_the_codes_are_those_that_causal_learn_writes():
    pytest.importorskip("causallearn")
    from causallearn.graph.Edge import Edge
    from causallearn.graph.Endpoint import Endpoint
    from causallearn.graph.GeneralGraph import GeneralGraph
    from causallearn.graph.GraphNode import GraphNode

    ends = {"-": Endpoint.TAIL, "<": Endpoint.ARROW, ">": Endpoint.ARROW, "o": Endpoint.CIRCLE}
    for marks in (["->"], ["--"], ["<->"], ["o->"], ["o-o"], ["--o"], ["->", "<->"]):
        theirs = GeneralGraph(nodes := [GraphNode("a"), GraphNode("b")])
        for mark in marks:
            theirs.add_edge(Edge(*nodes, ends[mark[0]], ends[mark[-1]]))
        expected = Graph([("a", mark, "b") for mark in marks])
        assert from_matrix(theirs.graph, "causal-learn", nodes="ab") == expected
