"""Graphs in CSV: edge lists, and matrices without a named convention."""

import pytest

from indep import Graph, IndepError
from indep.io.graphs import edge_list
from indep.io.reading import parse_graph

READ = [
    ("Target,Source\na,b", "a <- b"),
    ('"","from","to"\n"1","a","b"\n"2","NA","b"', "a -> b <- NA"),
    ("My graph, by hand\n\n,,\n,From node,To node\n,a , b\n,,\n", "a -> b"),
    ("sep=;\nfrom;to;weight\na,1;b;0,5", '"a,1" -> b'),
    ("# drawn on Monday, twice\nfrom\tto\na\tb", "a -> b"),
    ("Source,Target,Type\na,b,Undirected", "a -- b"),
    ("ID,Variable 1,Dependency,Variable 2\n1,a,->,b\n2,b,-,c", "a -> b -- c"),
    ("name,direction,to\na,->,b\nb,NA,NA", "a -> b"),
    ("v,w,e\na,b,<->", "a <-> b"),
    ("from,to,mark\nu,,latent\nz,,node\nu,a,->", "u [latent]; u -> a; z"),
    ("from,to\n1,0", "1 -> 0"),
    ("from,to\nto,1", "to -> 1"),
    ("from,to\n#1,a", '"#1" -> a'),
    ("from,to\nx,X", "x -> X"),
    ("from,to\n0,1\n2,0", "2 -> 0 -> 1"),
    ("0,1\n1,2\n2,3", "0 -> 1 -> 2 -> 3"),
    ("a,->,b\nc,<-,d", "a -> b; c <- d"),
    ("0,1,0\n0,0,1\n0,0,0", "0 -> 1 -> 2"),
    (",0,1\n0,0,1\n1,0,0", "0 -> 1"),
    ("node,a,b,c\nc,0,0,0\nA,0,1,1\nb,0,0,0", "b <- a -> c"),
    ('"","a","b"\n"1",FALSE,TRUE\n"2",FALSE,FALSE', "a -> b"),
    ('"a" "b"\n"a" 0 1\n"b" 0 0', "a -> b"),
    (";a;b\na;;1,0\nb;;", "a -> b"),
    (",cause,effect\ncause,0,1\neffect,0,0", "cause -> effect"),
    ("cause,effect,z\n0,1,0\n0,0,1\n0,0,0", "cause -> effect -> z"),
    ("from,to,directed\na,b,FALSE\nb,a,FALSE\nc,b,TRUE", "a -- b <- c"),
    ("from,to,weight,mark\na,b,0,->", "a -> b"),
    ('"from" "to"\n"1" "a" "b"\n"2" "b" "c"', "a -> b -> c"),
    ("1,2\n1,3\n2,0", "3 <- 1 -> 2 -> 0"),
    ("from,to,mark\nNA,,node\na,NA,->", "a -> NA"),
    ("from,to\na,caf\xe9\ncafe\u0301,b", "a -> caf\xe9 -> b"),
    ("from,to,edge\na,b,-->\nc,b,o->\nc,d,o-o", "a -> b; c o-> b; c o-o d"),
    ("v,w,e\na,b,@->", "a o-> b"),
    ("a,o->,b\nc,o->,b", "a o-> b; c o-> b"),
    ("from,to,mark\nt,,fixed\ns,,Selected\nt,s,->", "t [fixed]; s [selected]; t -> s"),
    ("from,to,graph_kind\na,b,cyclic\nb,a,cyclic", "cyclic { a -> b -> a }"),
    (",a,b,c\na,0,-.3,0\nb,-.3,0,1\nc,0,1,0", "a -- b -- c"),
]

REFUSED = [
    ("left,right\na,b", "line 1: can't tell which columns"),
    ("from,to\na,b\nb,a", "line 3: b -> a makes a cycle with line 2"),
    ("from,to\n0,1\n1,0", "makes a cycle"),
    ("a,cause\ncause,effect\na,b", "line 1: can't tell whether this is an edge"),
    ("from,to\na,b\nTotal,", "line 3: the edge from 'Total' has no other end"),
    ("from,to\na,b,c", "line 2: this row has more cells"),
    ("from,to\na,b\nfrom,to\nb,c", "line 3: the header comes again"),
    ("from,to\na,moss\nMoss,b", "line 3: 'moss' and 'Moss' look like one node"),
    ('from,to\na,"b', "line 2: a quotation mark is never closed"),
    ("from,to,weight\na,b,1\na,c,0.0", "line 3: with weight 0.0, this may be an edge or"),
    ("from,to,value\na,b,FALSE", "line 2: with value FALSE"),
    ("from,to\na,b\nb,NA", "line 3: NA looks like a missing value"),
    ('child,parent\nb,a\nc,"a, b"', "line 3: 'a, b' looks like several nodes"),
    ("from,to\n1,2.0\n2,3.0", "'2.0' and '2' look like one node"),
    ("from,to,type\na,b,<=>", "'<=>' is not one of the marks"),
    ("a,b\n0,-1\n1,0", "the two cells of a, b are -1 and 1, which may be codes"),
    (",a,b\na,1,0.3\nb,0.3,1", "a has an edge to itself"),
    (",a,b\na,0,?\nb,0,0", r"line 2: '\?' is not a number"),
    (",a,b\na,0,1\nc,0,0", "line 3: unknown column 'c'"),
    (",a,b,c\na,0,1,0\nb,0,0,1", "is square, but this one has 2 rows under 3 names"),
    (",a,b,c\na,0,1,0\nb,0,0\nc,0,0,0", "line 3: this row has 3 of the 4 cells"),
    ("from,to,graph_kind\na,b,mag\nb,c,pag", "line 3: the graph's kind was mag"),
    ("from,to,graph_kind\na,b,magg", "unknown kind 'magg'"),
]


@pytest.mark.parametrize(("text", "expected"), READ)
def test_read(text, expected):
    assert parse_graph(text, "file.csv") == Graph(expected)


@pytest.mark.parametrize(("text", "cause"), REFUSED)
def test_refused(text, cause):
    with pytest.raises(IndepError, match=cause):
        parse_graph(text, "file.csv")


def test_rows_in_both_directions_are_feedback_if_the_kind_says_so():
    assert parse_graph("from,to\na,b\nb,a", "g.csv", kind="cyclic") == Graph("cyclic {a -> b -> a}")


@pytest.mark.parametrize("delimiter", [",", "\t"])
@pytest.mark.parametrize(
    "text",
    [
        "a o-> b; c o-> b; c o-o d; e o-- f",
        "pag { a <-> b }",
        "mag { a -- b -> c <-> d }",
        "cyclic { a -> b -> a }",
        "linear-cyclic { a -> b -> a }",
        "u [latent, deterministic]; t [fixed]; s [selected]; t -> u -> x -> s; x [exposure]",
        'x [plate="D,N", label="x, again", pos="1,2"]; m -> x',
        "X[t-1] -> X[t] -> Y[t]",
        'a -> b [label="0.5", style=dashed]; b <-> c [label=" =1"]; c -> d [label="->"]',
        'a -> b; a -> c [decorative]; dots [ellipsis]; b -> dots; {rank=same; b "c"}; rankdir=LR',
    ],
)
def test_all_that_a_graph_says_is_kept(text, delimiter):
    graph = Graph(text)
    back = parse_graph(edge_list.compose(graph, delimiter=delimiter), "g.csv")
    assert back == graph
    assert (back.attributes, back.edge_attributes) == (graph.attributes, graph.edge_attributes)
    assert back.drawing == graph.drawing


def test_roles_and_kinds_are_written_in_plain_words():
    assert edge_list.compose(Graph('mag { s [selected]; a -> s [label="w"] }')).splitlines() == [
        "from,to,mark,label,graph_kind",
        "s,,selected,,mag",
        "a,s,directed,w,",
    ]
