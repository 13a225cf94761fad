"""The dialects of each format that holds a graph."""

import networkx as nx
import pytest

import indep
from indep import Graph, IndepError
from indep.io.reading import parse_graph
from tests.io.samples import GRAPH, GRAPHS


def yed(*edges):
    nodes = "".join(
        f'<node id="n0::n{k}"><data key="d"><y:ShapeNode>'
        f'<y:Geometry x="{k}" y="10" width="4" height="2"/><y:NodeLabel>{name}<y:LabelModel/>'
        "</y:NodeLabel></y:ShapeNode></data></node>"
        for k, name in enumerate("abc")
    )
    drawn = "".join(
        f'<edge source="n0::n{u}" target="n0::n{v}"><data key="e"><y:PolyLineEdge>'
        f'<y:Arrows source="{tail}" target="{head}"/></y:PolyLineEdge></data></edge>'
        for u, tail, head, v in edges
    )
    group = f'<node id="n0"><graph>{nodes}</graph></node>'
    return f'<graphml xmlns:y="y"><graph edgedefault="directed">{group}{drawn}</graph></graphml>'


YED_LIVE = """<graphml><data key="s"><y:SharedData>
<yjs:Arrow x:Key="1" type="TRIANGLE"/>
<yjs:PolylineEdgeStyle x:Key="2" sourceArrow="{y:GraphMLReference 1}" targetArrow="DEFAULT"/>
</y:SharedData></data><graph edgedefault="directed">
<node id="n0"><data key="l"><x:List><y:Label><y:Label.Text>a</y:Label.Text></y:Label></x:List>
</data><data key="g"><y:RectD X="1" Y="2" Width="4" Height="6"/></data></node>
<node id="n1"><data key="l"><x:List><y:Label Text="b"/></x:List></data></node>
<edge source="n0" target="n1"><data key="e"><y:GraphMLReference ResourceKey="2"/></data></edge>
<edge source="n0" target="n1"><data key="e"><yjs:ArcEdgeStyle>
<yjs:ArcEdgeStyle.sourceArrow><yjs:Arrow type="TRIANGLE"/></yjs:ArcEdgeStyle.sourceArrow>
<yjs:ArcEdgeStyle.targetArrow><yjs:Arrow type="NONE"/></yjs:ArcEdgeStyle.targetArrow>
</yjs:ArcEdgeStyle></data></edge></graph></graphml>"""


def tetrad(nodes, *edges):
    numbered = "".join(f"{k}. {edge}\n" for k, edge in enumerate(edges, 1))
    return f"Graph Nodes:\n{nodes}\n\nGraph Edges:\n{numbered}"


READ = [
    ("dot", "digraph { a -> b -> c [dir=back] }", "a <- b <- c"),
    ("dot", "digraph { a -> b; edge [dir=both]; a -> b; {b -> c} }", "a -> b; a <-> b <-> c"),
    ("dot", "digraph { a -> b [dir=none]; b -> c [arrowhead=none] }", "a -- b -- c"),
    ("dot", "digraph { a -> b [dir=both, arrowtail=none] }", "a -> b"),
    ("dot", "graph { a -- b; b -- c [dir=forward] }", "a -- b -> c"),
    ("dot", "digraph { a -> b; b -> c [style=invis] }", "a -> b; c"),
    ("dot", 'digraph { a:n -> "t:0":p:s }', 'a -> "t:0"'),
    ("dot", 'digraph { "%1" -> "" -> "a" + "b" }', '"%1" -> "" -> ab'),
    ("dot", "digraph { <> -> <%1> -> <<b>> }", '"" -> "%1" -> "<b>"'),
    ("dot", "digraph { 1st -> -2.5 }", "1st -> -2.5"),
    ("dot", "digraph { charset=latin1; ö -> x.1 }", "ö -> x.1"),
    ("dot", 'digraph { u [observed="no"]; node [latent=true]; u -> v }', "{u v} [l]; u -> v"),
    ("dot", "digraph { a [latent=false, label=<<b>a</b> -&gt; c>]; a -> b }", "a -> b"),
    ("dot", "/* a -> z */ DiGraph g {\n# 1\n'a b' -> c // c -> d\n};", '"a b" -> c'),
    ("dot", "digraph {\xa0a\xa0->\xa0b }", "a -> b"),
    ("gml", 'graph [ node [ id 1 ] node [ id 2 ] edge [ source 1 target 2 ] ]', "1 -- 2"),
    (
        "gml",
        'graph[directed 1 node[id "U" observed "no"] node[id "X" label "h&#246;he" note "a\n[b"]'
        'edge[source "U" target "X"] edge[source "U" target "X"]]',
        "U [latent]; U -> höhe",
    ),
    (
        "gml",
        "graph [ directed 1 node [ id 1 ] node [ id 2 ] node [ id 3 isGroup 1 ]"
        'edge [ source 1 target 2 graphics [ sourceArrow "standard" targetArrow "delta" ] ] ]',
        "1 <-> 2",
    ),
    ("graphml", yed((0, "standard", "none", 1), (1, "none", "none", 2)), "a <- b -- c"),
    ("graphml", yed((0, "none", "standard", 1), (0, "delta", "delta", 1)), "a -> b; a <-> b; c"),
    (
        "graphml",
        '<graphml><key id="k" attr.name="observed"><default>no</default></key>'
        '<graph edgedefault="undirected"><node id="a"><data key="k">yes</data></node><node id="b"/>'
        '<node id="c"/><edge source="a" target="b"/><edge source="c" target="b" directed="true"/>'
        "</graph></graphml>",
        "{b c} [latent]; a -- b <- c",
    ),
    ("txt", tetrad("(L),a,b", "L --> a", "a <-> b"), "L [latent]; L -> a <-> b"),
    ("txt", tetrad("a b;c d;e", "a b --- c d"), '"a b" -- "c d"; e'),
    ("txt", tetrad("a;b", "a --> b [a --> b]:0.9;[no edge]:0.1;"), "a -> b"),
    ("txt", '[1] "[a b][c|a b]"', '"a b" -> c'),
    ("txt", "a U @0,0\nb%20c 1 @1,1\n\na b%20c\nb%20c a", 'a [latent]; a <-> "b c"'),
    ("txt", "x E\ny O\nu U\n\nu x y\nx y", "u [latent]; u -> {x -> y}"),
    ("txt", "a b\nb c\n", "a -> b -> c"),
    ("txt", "from;to\na;b\n", "a -> b"),
    ("txt", 'graph {\n"/*" [latent]\n"/*" -- "subgraph" }', '"/*" [latent]; "/*" -- subgraph'),
    ("dot", "digraph { a [hidden=NaN]; b [observed=NA] }", "a; b"),
    ("graphml", YED_LIVE, "a <-> b; a <- b"),
    ("dot", "digraph { a, b -> c, d }", "{a b} -> {c d}"),
    ("txt", tetrad("a;b;b c", "a --> b c dd nl"), 'a -> "b c"; b'),
    ("gml", "graph [ node [id 1] node [id 2] edge [ source 2 target 1 directed 1 ] ]", "2 -> 1"),
    (
        "gml",
        'Creator "igraph 1" graph [ node [ id 0 name "a" label "Age" latent NaN w -Inf ]'
        'node [ id 1 name "u" label "Age" latent 1e+00 ] ]',
        "a; u [latent]",
    ),
    (
        "graphml",
        '<graphml><key id="latent"/><graph><node id="a"><data key="latent">NaN</data></node>'
        "</graph></graphml>",
        "a",
    ),
    ("txt", "[(0, 1), (1, 2)]", "0 -> 1 -> 2"),
    ("txt", "['a->b', 'b<->c']", "a -> b <-> c"),
    ("txt", "(0, 1)\n(0, 2)\n", "1 <- 0 -> 2"),
    ("json", '[\n ["a", "<->", "b"],\n ["b", "c"]\n]', "a <-> b -> c"),
    ("txt", "Graph Edges:\n1. rain --> mud\n2. hose --> mud", "rain -> mud <- hose"),
    ("txt", tetrad("a;b;c;d", "a o-> b", "b <-o c", "c o-o d"), "a o-> b; c o-> b; c o-o d"),
    ("dot", "digraph { a -> b [dir=both, arrowtail=odot] }", "a o-> b"),
    ("dot", "digraph { a -> b [arrowhead=odot] }", "b o-- a"),
    ("dot", "digraph { kind=cyclic; a -> b -> a }", "cyclic { a -> b -> a }"),
    ("dot", "digraph { a [Latent=True]; a -> b [constraint=true] }", "a [latent]; a -> b"),
    ("dot", 'digraph { a [latent=""]; b [fixed=true, fixedsize=true] }', "a; b [fixed]"),
    ("dot", "digraph { subgraph cluster_0 { label=Causes; a } a -> b }", "a -> b"),
    ("dot", "digraph { subgraph { plate=D; a; subgraph { plate=N; b } } }",
     'a [plate=D]; b [plate="D,N"]'),
    ("dot", "digraph { subgraph cluster_0 { label=N; labelloc=b; labeljust=r; a }}", "a [plate=N]"),
    ("dot", 'digraph { 0 [label=x]; 1 [label=y]; 0 -> 1 }', "0 -> 1"),
    (
        "graphml",
        '<graphml><key id="SUID"/><key id="selected"/><graph><node id="a">'
        '<data key="selected">true</data></node></graph></graphml>',
        "a",
    ),
]  # fmt: skip

REFUSED = [
    ("dot", "digraph {\n a <-> b }", r"line 2, column 4: DOT has no <- or <->.*dir=both"),
    ("dot", "digraph { a <- b -> c }", "DOT has no <-"),
    ("dot", "digraph {\n\n a -> ; }", "line 3: syntax error near ';'"),
    ("dot", "digraph { a -- b }", "line 1: syntax error near '--'"),
    ("dot", "digraph { a -> b", "syntax error"),
    ("dot", "digraph { a } digraph { b }", "nothing after the graph's closing brace"),
    ("dot", "digraph { take-home -> b }", "double quotes"),
    ("dot", 'digraph { a -> "b }', "quote is never closed"),
    (
        "dot",
        "digraph {\n a [latnet=true] }",
        r"line 2, column 5: .*'latnet'; did you mean \[latent",
    ),
    ("dot", "digraph { { latent=true; a b } }", r"for its nodes write node \[latent"),
    ("dot", "digraph { a [plates=N] }", "did you mean plate="),
    ("dot", "digraph { a -> s [selected=true] }", "edge of a, s, only a node can be selected"),
    ("dot", "digraph { j [style=invis]; a -> j [dir=both]; j -> b }", "j is invisible"),
    ("gml", "graph [ node [ id 1 determinstic 1 ] ]", "did you mean .deterministic"),
    ("dne", "// ~->[DNET-1]->~\nbnet Asia {\nnode A { kind = NATURE; };\n};", "Netica"),
    ("txt", "// ~->[DNET-1]->~\nbnet Asia {\nnode A { kind = NATURE; };\n};", "Netica"),
    ("txt", "[(0, 1),\n (1, f(2))]", "line 2: expected an edge such as"),
    ("txt", "[1, 2]", "expected an edge such as"),
    ("txt", "['a', 'b']", "expected an edge such as"),
    ("txt", "[a->b, b->c]", "looks like a list"),
    ("txt", "[(0, 1)", "no Python list"),
    ("dot", "digraph { a -> b [dir=up] }", "dir='up'"),
    ("gml", "graph [\n node [ id 1 ] edge [ source 1 target 2 ] ]", "undefined target 2"),
    ("gml", "graph [\n node [ id 1 ? ] ]", "line 2: bad GML"),
    ("gml", 'graph [ node [ id 1 label "a" ] node [ id 2 label "a" ] ]', "2 nodes are called a"),
    ("graphml", "<graphml><graph/><graph/></graphml>", "needs one <graph>, but has 2"),
    ("graphml", "<graphml><graph>\n<hyperedge/></graph></graphml>", "line 2: hyperedges"),
    ("graphml", yed((0, "none", "standard", 7)), "unknown node 'n0::n7'"),
    ("txt", tetrad("a;b", "a --> c"), "line 5: unknown node 'c'"),
    ("txt", tetrad("a;b", "a -> b"), "line 5: expected an edge"),
    ("txt", tetrad("a") * 2, "a second graph"),
    ("txt", "[a][b|c]", "unknown variable 'c'"),
    ("txt", "[a][b|a", "line 1, column 4: expected"),
]


@pytest.mark.parametrize(("suffix", "text", "expected"), READ)
def test_read(suffix, text, expected, capfd):
    assert parse_graph(text, f"file.{suffix}") == Graph(expected)
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize(("suffix", "text", "cause"), REFUSED)
def test_refused(suffix, text, cause, capfd):
    with pytest.raises(IndepError, match=cause):
        parse_graph(text, f"file.{suffix}")
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (
            r'digraph { a [pos="1,2!", label="x\ny &amp; \N"] }',
            {"pos": "1,-2", "label": "x\ny & a"},
        ),
        (r'digraph { node [label="\N"]; a [exposure=true] }', {"exposure": ""}),
        ("digraph { a [label=<<i>&beta;</i>>] }", {"label": "β"}),
        ('graph [ node [ id 0 label "a" graphics [ x 1.5 y 2.0 ] ] ]', {"pos": "1.5,2"}),
        (YED_LIVE, {"pos": "3,5"}),
        (yed(), {"pos": "2,11"}),
        ("a E @0.5,1\nb 1 @1,1\n\na b", {"exposure": "", "pos": "0.5,1"}),
    ],
)
def test_labels_positions_and_roles(text, said):
    assert parse_graph(text, "file").attributes["a"] == said


def test_a_chain_that_graphviz_would_cut_short_is_refused():
    with pytest.raises(IndepError, match="too long a chain"):
        parse_graph("digraph {" + " -> ".join(map(str, range(20_000))) + "}", "long.dot")
    assert parse_graph(GRAPHS["graphviz.dot"], "next.dot") == GRAPH


@pytest.mark.parametrize("write", [nx.write_gml, nx.write_graphml, nx.nx_pydot.write_dot])
@pytest.mark.parametrize("text", ["u [latent]; u -> a -> b; a <-> b; z", "a -- b; höhe"])
def test_files_that_networkx_writes(write, text, tmp_path):
    write(Graph(text).to_networkx(), tmp_path / "theirs")
    assert indep.read(tmp_path / "theirs") == Graph(text)


@pytest.mark.parametrize(("suffix", "text", "expected"), READ)
def test_what_a_file_holds_works_as_a_string(suffix, text, expected):
    assert Graph(text) == Graph(expected)


def test_what_dot_draws_comes_in():
    graph = Graph(
        """digraph { rankdir=LR; label="A study"
        a -> b [label="0.5", style=dashed]; b -> c [decorative=true]; { rank=same; a; c } }"""
    )
    assert graph == Graph("a -> b; c")
    assert graph.edge_attributes == {("a", "->", "b"): {"label": "0.5", "style": "dashed"}}
    assert list(graph.drawing.edges) == [("b", "->", "c")]
    assert graph.drawing.rows == (("a", "c"),)
    assert graph.drawing.options == {"rankdir": "LR", "label": "A study"}


def test_the_looks_of_dot_are_kept_for_a_figure_to_draw_or_report():
    graph = Graph(
        """digraph { a -> b [color=blue, penwidth=2, lp="1,2", pos="1,2 3,4"]
        b [style=filled, fillcolor=yellow, shape=box, fontname=Arial, width=1, height=1] }"""
    )
    looks = {"style": "filled", "fillcolor": "yellow", "shape": "box", "fontname": "Arial"}
    assert graph.attributes == {"b": looks}
    assert graph.edge_attributes == {("a", "->", "b"): {"color": "blue", "penwidth": "2"}}


def test_a_kind_can_be_given_to_a_file(tmp_path):
    (path := tmp_path / "loop.txt").write_text(tetrad("a;b", "a --> b", "b --> a"))
    assert indep.read(path, kind="linear-cyclic") == Graph("linear-cyclic { a -> b -> a }")
    with pytest.raises(IndepError, match=r"loop\.txt: the graph has a cycle.*kind="):
        indep.read(path)
    with pytest.raises(IndepError, match="convention was given, but this is Tetrad text"):
        indep.read(path, matrix="lingam")
