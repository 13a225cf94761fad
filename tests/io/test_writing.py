"""What is written reads back equal, here and in other tools, or else is refused."""

import csv
import json
import re
import shutil
import subprocess
from pathlib import Path

import networkx as nx
import numpy as np
import pygraphviz
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import indep
from indep import BayesNet, Factor, Graph, IndepError, MarkovNet
from indep.core import arrows
from indep.core.edges import identity
from indep.io.formats import WRITTEN
from indep.io.reading import parse_graph, parse_model
from indep.io.writing import compose
from tests.io.samples import BIF, MODEL
from tests.strategies import AWKWARD, graphs

KEYWORDS = ["from", "to", "NA", "table", "property", "default", "subgraph", "charset", "n0", "1"]
NAMES = st.sampled_from([*AWKWARD, *KEYWORDS, "Moss", "moss", "'=", "a//b", "(0, 5]"]) | st.text(
    "ab1 \t\n\"'\\<>%#&;,:|=+-@{}[]()/*é", max_size=4
)
# The names that a format may refuse.
BEYOND = {
    ".dagitty": r"[\0-\x1f\\]|^node$",
    ".txt": r"(?!)",
    ".dot": r"\x1b|\\",
    ".graphml": r"\x1b",
    ".mmd": r"(?!)",
    ".csv": r"\x1b|\A\s|\s\Z|\A\Z|\n#",
}


@st.composite
def named_graphs(draw):
    names = draw(st.lists(NAMES, min_size=6, max_size=6, unique=True))
    graph = draw(graphs(size=(1, 6), latent=True, names=names))
    return (
        indep.cpdag(graph.subgraph(graph.observed))
        if graph.kind == "dag" and draw(st.booleans())
        else graph
    )


@pytest.mark.parametrize("suffix", BEYOND)
@settings(max_examples=150)
@given(graph=named_graphs())
def test_graphs_read_back(suffix, graph):
    try:
        text = compose(graph, suffix)
    except IndepError:
        assert any(re.search(BEYOND[suffix], node) for node in graph.nodes)
    else:
        assert parse_graph(text.encode(), f"file{suffix}") == graph


@st.composite
def models(draw):
    names = draw(st.lists(NAMES, min_size=4, max_size=4, unique=True))
    graph = draw(graphs(["dag"], size=(1, 4), names=names))
    states = {n: draw(st.lists(NAMES, min_size=1, max_size=3, unique=True)) for n in graph.nodes}
    random, factors = np.random.default_rng(draw(st.integers(0, 99))), []
    for node in graph.nodes:
        own = {each: states[each] for each in [*graph.ordered(graph.parents(node)), node]}
        *rows, width = map(len, own.values())
        factors.append(Factor(own, random.dirichlet([0.3] * width, rows)))
    return BayesNet.from_factors(factors)


@settings(max_examples=150)
@given(models())
def test_models_read_back(model):
    markov = MarkovNet(model.factors.values())
    for thing, suffix in (model, ".bif"), (model, ".uai"), (markov, ".uai"):
        assert parse_model(compose(thing, suffix).encode(), "file") == thing


@pytest.mark.parametrize(
    "suffix", [".dagitty", ".txt", ".dot", ".graphml", ".dot.gz", ".csv", ".mmd"]
)
def test_labels_positions_and_roles_read_back(suffix, tmp_path):
    graph = Graph(r'0 [exposure, pos="-1.5,2", label="<a> & \"b\" \N"]; 1 [latent]; 0 -> 1')
    graph = Graph(graph, attributes={"1": {"fixed": "", "late": "", "plate": 'N & "ö" = 5%\\ <i>'}})
    indep.write(graph, tmp_path / f"file{suffix}")
    back = indep.read(tmp_path / f"file{suffix}")
    assert (back, back.attributes) == (graph, graph.attributes)
    assert back.nodes == graph.nodes or suffix == ".csv"  # whose rows are edges


WHOLE = [
    'a [fixed]; d [deterministic, plate=I]; s [selected]; y [plate=J]; z [plate="J,I", observed]; '
    'w [plate="n = 1, ..., N"]; a -> d -> z <- y -> s',
    "X[t-1] -> X[t] -> Y[t]; c -> X[t]",
    "w[1,2] -> x[1]",
    "mag { a -- b -> c <-> d }",
    "mag { a -> b }",
    "pag { a -> b }",
    "a o-> b; c o-> b; c o-o d; e o-- d; b -> f <-> g",
    "cyclic { a -> b -> a; a <-> b }",
    "linear-cyclic { a -> b -> c -> a }",
    r'a -> b [label="β & \"γ\" \\", style=dashed, note=x]',
    'a [color="#f00", shape=box, latent, style=bold]; a -> b [color=blue, penwidth=2]',
    "b <-> c [style=bold]; a -> c [style=odd]",
    'a -> b; b -> a [decorative, label=if]; dots [ellipsis]; b -> dots; n [decorative, label="x"]',
    'rankdir=LR; label="A & B"; theme=dark; a -- b -- c; {rank=same; a; b}',
    'h [label="Unobserved Confounders"]; h -> a',
    'a [plate="$\\alpha$"]; b [plate=NA]',
    "pag { 0 [label=x]; 1 [label=y]; 0 o-o 1 }",
]


@pytest.mark.parametrize("suffix", BEYOND)
@pytest.mark.parametrize("text", WHOLE)
def test_all_that_a_graph_says_reads_back(suffix, text):
    graph = Graph(text)
    back = parse_graph(compose(graph, suffix), f"file{suffix}")
    assert back == graph
    assert back.attributes == graph.attributes
    assert (back.edge_attributes, back.drawing) == (graph.edge_attributes, graph.drawing)


@pytest.mark.parametrize("suffix", [".dagitty", ".txt", ".dot", ".graphml", ".csv"])
def test_files_of_version_0_1_gain_their_meaning(suffix):
    graph = indep.read(Path(__file__).parent / "released" / f"roles{suffix}")
    assert graph == Graph(
        [
            ("alpha", "x"),
            ("x", "d"),
            ("d", "y"),
            ("y", "s"),
            ("u", "x"),
            ("u", "y"),
            ("x", "<->", "y"),
        ],
        latent="u",
        fixed="alpha",
        deterministic="d",
        selected="s",
        attributes={"d": {"plate": "N"}, "x": {"plate": "D,N"}},
    )
    assert graph.attributes["alpha"] == {"fixed": "", "label": "α", "pos": "0,1"}
    assert "observed" in graph.attributes["x"] and "outcome" in graph.attributes["y"]


def test_a_class_with_no_arrows_is_a_pdag_for_dagitty():
    assert compose(indep.cpdag("A -> B -> C"), ".dagitty").startswith("pdag {")
    assert compose("a -- b -- c -- d -- a", ".dagitty").startswith("graph {")


@pytest.mark.skipif(not shutil.which("Rscript"), reason="needs R, with dagitty")
def test_dagitty_reads_the_same_edges(tmp_path):
    graphs = [*map(Graph, WHOLE), indep.cpdag("A -> B -> C")]
    for k, graph in enumerate(graphs):
        indep.write(graph, tmp_path / f"{k:02}.dagitty")
    script = """library(dagitty)
    for (file in list.files()) {
        g <- dagitty(paste(readLines(file), collapse = "\n"))
        e <- edges(g)
        cat(sprintf('"%s" %s "%s"', e$v, e$e, e$w), "\n", sep = "; ")
    }
    cat(dseparated(g, "A", "C", "B"))"""
    (program := tmp_path / ".program").write_text(script)
    run = subprocess.run(["Rscript", program], cwd=tmp_path, capture_output=True, text=True)
    *lines, answer = run.stdout.split("\n")
    assert answer == "TRUE", run.stderr
    for graph, line in zip(graphs, lines, strict=True):
        assert set(map(identity, arrows.parse(line).edges)) == set(map(identity, graph.edges))


def test_each_row_of_a_drawn_graph_is_still_an_edge():
    assert compose('a [pos="1,2"]; a -> b', ".csv").splitlines() == [
        "from,to,mark,from_pos,to_pos",
        'a,b,directed,"1,2",',
    ]


@pytest.mark.parametrize("name", ["depth.bif", "depth.uai"])
def test_models_keep_positions_labels_roles_and_commas_in_states(name, tmp_path):
    said = {"depth": {"pos": "1,-2.5", "label": 'the "depth"; // in m', "outcome": "", "k": ";"}}
    depth = Factor({"depth": ["(0, 5]", "(5, 9]"]}, [0.25, 0.75])
    indep.write(BayesNet.from_factors([depth], attributes=said), tmp_path / name)
    back = indep.read_model(tmp_path / name)
    assert (back.factors["depth"], back.graph.attributes) == (depth, said)


@pytest.mark.parametrize("suffix", [".bif", ".uai"])
def test_a_model_keeps_its_latent_nodes(suffix):
    model = BayesNet.from_factors(MODEL.factors.values(), latent="soil")
    assert parse_model(compose(model, suffix), "file").graph.latent == {"soil"}


def test_uai_has_no_comments_where_the_names_are_its_numbers():
    model = MarkovNet([Factor({0: 2, 1: 2}, [[1, 2], [3, 4]])])
    assert compose(model, ".uai") == "MARKOV\n2\n2 2\n1\n2 0 1\n\n4\n1.0 2.0 3.0 4.0\n"


@pytest.mark.parametrize("suffix", [key for key, each in WRITTEN.items() if not each.numbers])
def test_an_empty_graph(suffix):
    assert parse_graph(compose(Graph(), suffix), f"file{suffix}") == Graph()


def test_arrow_text_keeps_to_the_grammar_of_dagitty():
    graph = Graph(r'höhe [latent, pos="1e-7,2"]; höhe -> take-home <-> "\alpha"; x.1')
    assert compose(graph, ".dagitty").split("\n") == [
        "dag {",
        '"höhe" [latent,pos="0.0000001,2"]',
        '"take-home"',
        r'"\alpha"',
        "x.1",
        '"höhe" -> "take-home"',
        r'"take-home" <-> "\alpha"',
        "}",
        "",
    ]


def test_graphviz_sees_the_same_nodes_and_edges():
    edges = [("t:0", "t:1"), ("t:1", "node"), ("node", '<b>"'), ('<b>"', "back\\")]
    theirs = pygraphviz.AGraph(string=compose(edges, ".dot"))
    assert (len(theirs), theirs.edges()) == (5, edges)


@pytest.mark.parametrize("text", ["a -> b; u [latent]", "a -- b; c", "a -> b; a <-> b"])
def test_networkx_reads_our_graphml(text):
    assert Graph(nx.parse_graphml(compose(text, ".graphml"))) == Graph(text)


def test_no_cell_is_a_formula():
    rows = csv.reader(compose('"=1+1" -- "@a"; "-1" -- "+b"', ".csv").splitlines())
    assert list(rows)[1:] == [["'=1+1", "'@a", "undirected"], ["-1", "'+b", "undirected"]]


@pytest.mark.parametrize(
    ("thing", "name", "cause"),
    [
        ("a -> b", "x.bif", "holds the tables of a network"),
        ("a -> b", "x.gml", "the extension must be one of"),
        ([(1, "1")], "x.dot", 'two nodes would both be written as "1"'),
        ("node -> b", "x.dagitty", "dagitty has no node called node"),
        (MODEL, "x.dot", "holds no numbers; write the model's .graph"),
        (MODEL.to_markov_net(), "x.bif", "BIF holds only Bayesian networks"),
        (MarkovNet([Factor({0: 2000, 1: 2000}, np.ones((2000, 2000)))]), "x.uai", "read back"),
        (MarkovNet([Factor({"a": [1, "1"]}, [1, 2])]), "x.uai", "two states of a"),
    ],
)
def test_a_refused_write_leaves_the_old_file(thing, name, cause, tmp_path):
    (tmp_path / name).write_text("old")
    with pytest.raises(IndepError, match=f"can't write .*{name}: .*{cause}"):
        indep.write(thing, tmp_path / name)
    assert (tmp_path / name).read_text() == "old"


def test_a_figure_saves_itself(tmp_path):
    indep.write(indep.draw("a -> b"), tmp_path / "figure.svg")
    assert "<svg" in (tmp_path / "figure.svg").read_text(encoding="utf-8")


def test_convert(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "model.txt").write_text(BIF)
    run = cli("convert", "model.txt", "model.uai.gz")
    assert run == (0, "Wrote the model to model.uai.gz: 3 nodes, 2 edges.\n", "")
    assert indep.read_model("model.uai.gz") == MODEL
    assert json.loads(cli("convert", "model.txt", "graph.dot", "--json").out)["wrote"] == "graph"
    assert indep.read("graph.dot") == MODEL.graph
    assert cli("convert", "-", "edges.tsv", stdin="a -> b").status == 0
    assert (tmp_path / "edges.tsv").read_text() == "from\tto\na\tb\n"
    for source, target in ("graph.dot", "x.bif"), ("model.txt", "model.txt"), ("a -> b", "x.doc"):
        assert cli("convert", source, target).status == 2
    assert (tmp_path / "model.txt").read_text() == BIF
