"""Arrow text, which is dagitty's language and a little more."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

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


@pytest.mark.parametrize("flag", ["latent", "l", "u", "Unobserved", "latent=1", 'observed="no"'])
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
        ("a @-> b", "not an edge mark"),
        ("a ->", "expected a node"),
        ('a -> "b', "never closed"),
        ("a -> b, c", "braces around a group"),
        ("blood pressure -> b", "quotes around a name with spaces"),
        ("a-b", "for an edge write"),
        ("a -> b [latent]", "would describe the edge"),
        ("dag { a -> b", "a closing brace"),
        ("dag { a } b", "nothing after the closing brace"),
        ("mag { a <-> b }", "a MAG is not supported"),
        ("digraph { a -> b [dir=back] }", "in place of dir"),
        ("digraph { edge [dir=back]; a -> b }", "in place of dir"),
        ("digraph { subgraph s { a -> b } }", "a word of DOT"),
    ],
)
def test_errors(text, cause):
    with pytest.raises(ParseError, match=cause):
        Graph(text)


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
