"""Arrow text, which is dagitty's language and a little more."""

import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

import indep
from indep import Graph, IndepError, ParseError
from tests.strategies import AWKWARD, graphs

CHAIN = Graph([("a", "b"), ("b", "c")])


@pytest.mark.parametrize(
    "text",
    [
        "a->b->c",
        "c <- b <- a",
        "a → b; c ← b",
        "a -> b # first\r\nb -> c // second",
        "a\n->\nb\n-> c",
        "dag{a->b b->c}",
        'strict DAG "my graph" {\n bb="0,0,1,1"\n a -> b [pos="1,2"] b -> c [beta=-.5] }',
        'digraph g { graph [bb="0,0,1,1"]; "a" -> b; b -> c; }',
        "A title, of sorts\nhttps://example.org/#\ndag { a -> b -> c }",
        "{a} -> {b}; {b -> c}",
        "# title\u2028a -> b#first\vb -> c# second, and last",
        'bb="0,0,1,1"; a -> b [dashed]; b -> c',
        "\ufeffa\xa0->\u200b“b” -> 'c'",
    ],
)
def test_spellings_of_a_chain(text):
    assert Graph(text) == CHAIN


def test_groups():
    assert Graph("{a, b} -> {c d}") == Graph([(u, v) for u in "ab" for v in "cd"])
    assert Graph("a -> {b -> c}") == Graph([("a", "b"), ("a", "c"), ("b", "c")])


def test_dagitty_joins_quoted_parts():
    assert Graph('dag { "a" + "b"+"c" -> d }') == Graph([("abc", "d")])


@pytest.mark.parametrize(
    "flag", ["latent", "l", "u", "Unobserved", "hidden", "hidden=true", "latent=1", 'observed="no"']
)
def test_latent(flag):
    graph = Graph(f"u [{flag}]; u -> a")
    assert (graph.latent, graph.attributes) == ({"u"}, {})


@pytest.mark.parametrize("flag", ["latent=false", "observed=yes", "u=3"])
def test_not_latent(flag):
    assert not Graph(f"u [{flag}]").latent


def test_a_bare_observed_is_kept():
    graph = Graph("a [observed]")
    assert graph.attributes == Graph(graph.to_networkx()).attributes == {"a": {"observed": ""}}


def test_the_short_names_of_roles():
    graph = Graph('dag { x [e] y [target; pos="0,1"] z [a,s] }')
    assert graph.attributes == {
        "x": {"exposure": ""},
        "y": {"outcome": "", "pos": "0,1"},
        "z": {"adjusted": "", "selected": ""},
    }


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a -> b\nb => c", "line 2, column 4"),
        ("a --> b", "not an edge mark"),
        ("a @> b", "not an edge mark"),
        ("a ->", "expected a node"),
        ('a -> "b', "never closed"),
        ("a -> b, c", "braces around a group"),
        ("blood pressure -> b", "quotes around a name with spaces"),
        ("a-b", "for an edge write"),
        ("a -> b [latent]", "would describe the edge"),
        ("dag { a -> b", "a closing brace"),
        ("dag { a } b", "nothing after the closing brace"),
        ("dag { a -> b [dir=back] }", "in place of dir"),
        ("dag { edge [dir=back]; a -> b }", "in place of dir"),
        ("dag { subgraph s { a -> b } }", "a word of DOT"),
        ("dag { a -> b [style=invis] }", "a word of DOT"),
        ("dag { a -> b [arrowhead=none] }", "in place of arrowhead"),
        ("a -> u [hidden]", "would describe the edge"),
        ("a -> u [observed=no]", "would describe the edge"),
        ("u [latnet]; u -> a", r"column 4: unknown attribute 'latnet'.*\[latent\]"),
        ("u [unmeasured]", r"\[latent\]"),
        ("x[i] -> y; x[j] -> z", "in double quotes"),
        ("y -> x[T]", "an index is a number or a time"),
        ("a -> b\nx[t] -> y[t - 1]", "line 2, column 6: .* back in time"),
        ("a [fixd]", r"column 4: .*did you mean \[fixed\]"),
        ("a [determinstic=true]", r"did you mean \[deterministic\]"),
        ("a [selection]", r"did you mean \[selected\]"),
        ('a [plates="N"]', "did you mean plate="),
        ("a [plate]", "needs its label"),
        ("a -> b [selected]", "would describe the edge"),
        ("dag { node [fixed]; a -> b }", "would describe the edge"),
        ("{plate=N; a b}", "goes after a node"),
        ("kind=mag; a <-> b", r"in mag { }"),
        ("C# -> D; D -> E", "unexpected '#'"),
        ("a -> item#1", "unexpected '#'"),
        ("a -> F#\nb -> F", "unexpected '#'"),
        ("a -> c; b -> c.", "column 14: drop the full stop"),
        ("x1 -> x2 -> ... -> xn", "write out the nodes"),
        ("a -> b; c = b; c -> d", "= sets an option"),
        ("smoking -> cancer\ndag { a -> b }", "line 2, column 1: .* the whole graph"),
        ("a \u2014 b", "not an edge mark"),
        ("a \u2013> b", "not an edge mark"),
        ("a ⟶ b", "not an edge mark"),
        (r"a \rightarrow b", "not an edge mark"),
    ],
)
def test_errors(text, cause):
    with pytest.raises(ParseError, match=cause):
        Graph(text)


def test_names_that_end_in_a_dot():
    assert Graph("pct. -> y").nodes == ("pct.", "y")
    both = Graph("dag { X -> X. -> ... }")  # as R names columns
    assert both.nodes == ("X", "X.", "...")
    assert Graph(str(both)) == both


@pytest.mark.parametrize("word", ["धूम्रपान", "น้ำ", "سَبَب", "か\u3099ん", "e\u0301"])
def test_words_with_vowel_signs_need_no_quotes(word):
    assert Graph(f"{word} -> b").nodes == (word, "b")


def test_an_empty_attribute_does_not_read_back_as_a_flag():
    graph = Graph("a", attributes={"a": {"u": "", "late": "", "exposure": ""}})
    back = Graph(str(graph))
    assert (back, back.attributes) == (graph, graph.attributes)


@given(st.permutations(AWKWARD).flatmap(lambda names: graphs(latent=True, names=names)))
def test_str_reads_back(graph):
    assert Graph(str(graph)) == graph


@given(st.lists(st.sampled_from([*'ab{}[];,="+#\n ', "->", "<-", "--", "dag", "latent"])))
def test_any_text_is_a_graph_or_an_error(pieces):
    try:
        graph = Graph("".join(pieces))
    except IndepError:
        return
    assert Graph(str(graph)) == graph


@pytest.mark.parametrize("text", ["a -> b -> c", "dag { a -> b -> c }"])
def test_a_long_header_of_comments(text):
    assert Graph("# a note\n// another\n\n" * 200 + text) == CHAIN


@pytest.mark.parametrize(
    "text",
    [
        "a o-> b <-o c o-o d o-- e",
        "a o->b; c o-> b; d o-o c; e --o d",
        "pag { a @-> b b <-@ c c @-@ d e --@ d }",
        "pag { a o->b; c o→ b; c o-o d; d @-- e }",
    ],
)
def test_circle_marks(text):
    edges = [("a", "o->", "b"), ("c", "o->", "b"), ("c", "o-o", "d"), ("d", "o--", "e")]
    graph = Graph(text)
    assert (graph, graph.kind) == (Graph(edges), "pag")
    assert Graph(str(graph)).edges == graph.edges


@pytest.mark.parametrize(
    "text", ["o -> b; a -> o", "o->b; a->o", "a -> o->b", "b <-o; o <-a", "dag { a->o o->b }"]
)
def test_a_node_called_o_is_no_circle(text):
    assert Graph(text) == Graph([("a", "o"), ("o", "b")])


def test_two_spellings_of_an_accent_are_one_node():
    graph = Graph("caf\u00e9 -> a; cafe\u0301 -> b")
    assert graph.nodes == ("caf\u00e9", "a", "b")
    assert indep.check(graph, "a _|_ b | cafe\u0301").holds
    with pytest.raises(IndepError, match="two ways that look alike"):
        Graph([("caf\u00e9", "a"), ("cafe\u0301", "b")])


def test_what_is_only_drawn_is_no_part_of_the_model():
    graph = Graph(
        'rankdir=LR; z -> x [label="0.4"]; x -> z [decorative, style=dashed]\n'
        "more [ellipsis]; x -> more; {rank=same; x z}"
    )
    for each in (graph, Graph(str(graph)), Graph(graph), pickle.loads(pickle.dumps(graph))):
        assert each == Graph("z -> x")
        assert each.edge_attributes == {("z", "->", "x"): {"label": "0.4"}}
        assert list(each.drawing.edges) == [("x", "->", "z"), ("x", "->", "more")]
        assert (each.drawing.rows, each.drawing.options) == ((("x", "z"),), {"rankdir": "LR"})


def test_a_word_with_a_value_is_no_misspelt_role():
    assert Graph('a [selection="yes", constant=1]').attributes["a"].keys() == {
        "selection",
        "constant",
    }
