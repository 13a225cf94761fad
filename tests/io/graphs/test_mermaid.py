"""Mermaid's flowcharts."""

import pytest

import indep
from indep import Graph, IndepError
from indep.io.reading import parse_graph
from indep.io.writing import compose

READ = [
    ("%% causes\nR[Rain] --> M[Mud]\nH[Hose] --> M", "R -> M <- H"),
    ("a-->b;b---c;", "a -> b -- c"),
    ("a & b --> c & d --> e", "{a b} -> {c d} -> e"),
    ("a <--> b ----> c ==> d -.-> e -..-> f", "a <-> b -> c -> d -> e -> f"),
    ("a === b -.- c ---- d", "a -- b -- c -- d"),
    ("a -- so it goes --> b -. maybe .-> c == 1.5 ==> d", "a -> b -> c -> d"),
    ('a -->|x --> y| b -- "--" --> c', "a -> b -> c"),
    ("a ~~~ b", "a; b"),
    ("a o--o b --o c\nd o--> a", "a o-o b; c o-- b; d o-> a"),
    ("dev---ops", "ps o-- dev"),
    ('a(("x; y")) --> b{z} --> c([w]) --> d[(v)] --> e>u] --> f[/t/]',
     "a -> b -> c -> d -> e -> f"),
    ('a@{ shape: circle, label: "}" }\na e1@--> take-home\ne1@{ animate: true }', "a -> take-home"),
    ("a -->\n b\n --> c", "a -> b -> c"),
    ("u:::latent --> a\nclassDef latent fill:#eee\nclass a,u fixed",
     "{u a} [fixed]; u [l]; u -> a"),
    ("subgraph s [Causes]\ndirection LR\na\nend\na --> b\nstyle s fill:#fff", "a -> b"),
    ("a --> b\nsubgraph d [D]\na\nsubgraph n [N]\nb\nend\nend\nclass d,n plate",
     'a [plate=D]; b [plate="D,N"]; a -> b'),
    ('accTitle: a --> z\nclick a "https://example.org"\nlinkStyle 0 stroke:red\na --> höhe',
     "a -> höhe"),
    ("a --- j(( )) --> b\nc --> j", "a -> b <- c"),
    ("ending --> classy --> styled", "ending -> classy -> styled"),
]  # fmt: skip


@pytest.mark.parametrize(("body", "expected"), READ)
def test_read(body, expected):
    assert Graph(f"graph TD\n{body}") == Graph(expected)


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("a --x b", "line 2, column 3: a link that ends in a cross"),
        ("a <--- b", "does not draw the left end"),
        ("a -> b", "line 2, column 2: expected a link"),
        ("a -->", "expected a node"),
        ("a b --> c", "expected a link"),
        ("subgraph s\na\nend\ns --> b", "line 5.*s is a subgraph"),
        ("subgraph s\na", "line 2.*has no end"),
        ("end", "closes no subgraph"),
        ("u:::latnet", "unknown class 'latnet'; did you mean :::latent"),
    ],
)
def test_refused(body, cause):
    with pytest.raises(IndepError, match=cause):
        Graph(f"flowchart LR\n{body}")


def test_what_is_shown_comes_in():
    graph = Graph(
        '---\ntitle: Mud\n---\n%%{init: {"theme": "dark"}}%%\nflowchart LR\n'
        'R["#quot;Rain#quot;<br>today"] -.->|often| M'
    )
    assert graph.attributes == {"R": {"label": '"Rain"\ntoday'}}
    assert graph.edge_attributes == {("R", "->", "M"): {"label": "often", "style": "dotted"}}
    assert graph.drawing.options == {"rankdir": "LR", "label": "Mud"}


def test_names_stay_text():
    assert compose("a -> b", ".mmd") == "flowchart TD\n    a --> b\n"
    assert compose('u [latent]; u -> "<b>x</b>" -> end', ".mmd").splitlines()[1:8] == [
        "    u",
        '    n1["#60;b#62;x#60;#47;b#62;"]',
        '    n2["end"]',
        "    u --> n1",
        "    n1 --> n2",
        "    classDef latent stroke-dasharray:5 4",
        "    class u latent",
    ]


PAGE = "# It's a study\n\n```sh\npip install x\n```\n\n```mermaid\ngraph LR\n  a --> b\n```\n"


def test_the_one_graph_of_a_page():
    assert parse_graph(PAGE, "README.md") == Graph(PAGE) == Graph("a -> b")
    assert Graph(f"A chart:\n```mermaid\npie\n```\n{PAGE}") == Graph("a -> b")
    notebook = "It's R.\n```{r setup}\nlibrary(ggdag)\n```\n\n```{r}\ndagify(y ~ x)\n```\n"
    assert parse_graph(notebook, "study.Rmd") == Graph("x -> y")
    for text, cause in [
        (PAGE * 2, "line 18: this page holds several graphs"),
        (PAGE.replace("-->", "->"), "line 9, column 4"),
        (notebook.replace("~ x", "~ f(x)"), "line 7: expected a formula"),
        ("# Nothing\nhere", "no block"),
    ]:
        with pytest.raises(IndepError, match=cause):
            parse_graph(text, "README.md")


def test_convert_prints_it(cli):
    assert cli("convert", "a -> b", "-", "--to", "mmd").out == compose("a -> b", ".mmd")
    assert cli("convert", "a -> b", "-").status == 2
    with pytest.raises(IndepError, match="extension must be one of"):
        indep.write("a -> b", "README.md")
