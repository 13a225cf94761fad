"""What holds for every format: how it is recognized, saved, damaged and limited."""

import gc
import gzip
import re
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import indep
from indep import Graph, IndepError, TooLargeError, limits
from indep.io.reading import parse_graph, parse_model
from tests.io.samples import BIF, GRAPH, GRAPHS, MODEL, MODELS, XDSL, XMLBIF

SAMPLES = MODELS | GRAPHS
SAVINGS = {
    "plain": str.encode,
    "windows": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "old mac": lambda text: text.replace("\n", "\r").encode(),
    "blank lines": lambda text: f"\n\n{text}\n\n".encode(),
    "no last line end": lambda text: text.rstrip().encode(),
}


@pytest.mark.parametrize("name", SAMPLES)
def test_every_format_however_it_is_saved_or_named(name, tmp_path):
    for save in SAVINGS.values():
        for file in name, name.upper(), "file.txt", f"{name}.gz":
            content = save(SAMPLES[name])
            path = tmp_path / file
            path.write_bytes(gzip.compress(content) if file.endswith(".gz") else content)
            assert indep.read(path) == (GRAPH if name in GRAPHS else MODEL.graph)
            assert name in GRAPHS or indep.read_model(path) == MODEL


@pytest.mark.parametrize("name", [name for name in MODELS if name != "named.uai"])
def test_positions_grow_downward(name):
    assert parse_graph(MODELS[name], name).attributes["soil"]["pos"] == "10,20"
    assert parse_model(MODELS[name], name).graph.attributes["soil"]["pos"] == "10,20"


def test_content_outweighs_the_extension():
    assert parse_model(XMLBIF, "weka.bif") == MODEL
    assert parse_graph("dag { a <-> b }", "graph.dot") == Graph("a <-> b")
    assert parse_graph("digraph { a <-> b }", "graph.dagitty") == Graph("a <-> b")


@pytest.mark.parametrize(
    "text",
    [
        "network -> {a b}",
        "variable -- {a b}",
        "net -> node; node -> {a}",
        "BAYES -> MARKOV",
        "digraph -> {a b}",
        "graph { a -- b; b [latent] }",
        "a; b; c",
        "a\nb\n",
        '"a b"\n"c d"\n',
    ],
)
def test_arrow_text_is_not_taken_for_another_format(text):
    assert parse_graph(text, "standard input") == Graph(text)


@pytest.mark.parametrize("name", GRAPHS)
def test_a_graph_has_no_numbers(name):
    with pytest.raises(IndepError, match=f"{name}: this is a graph with no numbers"):
        parse_model(GRAPHS[name], name)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "it is empty"),
        (b"# nothing\n", "it is empty"),
        ("a -> b".encode("utf-16"), "line 1: this is not UTF-8"),
        ("a -> b".encode("utf-16-le"), "line 1: this is not UTF-8"),
        (b"<html></html>", "line 1: <html> is not the root"),
        (b"<BIF>\n<NETWORK>\n</BIF>", "line 3: bad XML: mismatched tag"),
        (b'<?xml version="1.0" encoding="nope"?><BIF/>', "line 1: .*encoding"),
        (b"a -> b\nb -> a", "cycle: "),
        (b"a -> b\nb -> ", "line 2, column 6: expected a node"),
    ],
)
def test_errors_name_the_file_and_the_cause(content, cause):
    with pytest.raises(IndepError, match=f"^some.txt[,:] .*{cause}"):
        parse_graph(content, "some.txt")


def test_paths_that_lead_to_no_file(tmp_path):
    for path in tmp_path / "missing.bif", tmp_path, 3, None:
        with pytest.raises(IndepError):
            indep.read(path)


@pytest.mark.parametrize("encoding", ["ISO-8859-1", "UTF-16", "windows-1252"])
def test_xml_is_decoded_as_it_declares(encoding):
    text = XDSL.replace("UTF-8", encoding).replace("moss", "höhe")
    assert "höhe" in parse_graph(text.encode(encoding), "genie.xdsl")
    assert "höhe" in parse_graph(text, "genie.xdsl")


def test_xml_entities_are_refused(tmp_path):
    (tmp_path / "other.txt").write_text("moss")
    nested = "".join(f'<!ENTITY e{k + 1} "{f"&e{k};" * 10}">' for k in range(10))
    for entities in f'<!ENTITY e0 "x">{nested}', f'<!ENTITY e10 SYSTEM "{tmp_path}/other.txt">':
        text = XMLBIF.replace("<BIF ", f"<!DOCTYPE BIF [{entities}]><BIF ")
        with pytest.raises(IndepError, match="line 2: XML entities are refused"):
            parse_graph(text.replace(">moss<", ">&e10;<"), "bomb.xml")


@pytest.mark.parametrize(
    ("start", "opening"),
    [
        ("dag {", "{"),
        ("digraph {", "{"),
        ("graph [", " a ["),
        ("<graphml>", "<graph>"),
        ("graph TD\n", "subgraph a\n"),
    ],
)
def test_deep_nesting_is_refused(start, opening):
    with pytest.raises(IndepError, match="100 levels of nested"):
        parse_graph(start + opening * 100_000, "deep")


@pytest.mark.parametrize(
    "text",
    [
        "dag { {A} -> {B} }",
        "digraph { {A} -> {B} }",
        "digraph { A -> B }",
        "digraph { x -> A:n -> subgraph {B} }",
        'digraph { subgraph s {A} subgraph t {B} subgraph "s" {} -> subgraph t {} }',
    ],
)
def test_groups_that_multiply_past_the_limit_are_refused(text):
    left, right = (", ".join(f"{side}{k}" for k in range(4000)) for side in "ab")
    with pytest.raises(TooLargeError, match=r"(10|4),000,000 edges"):
        parse_graph(text.replace("A", left).replace("B", right), "dense")


def test_too_many_subgraphs_are_refused():
    with pytest.raises(TooLargeError, match="100,000 subgraphs"):
        parse_graph("digraph {" + "{}" * 100_001 + "}", "many")


def test_large_groups_that_are_not_joined_are_read():
    left, right = (", ".join(f"{side}{k}" for k in range(4000)) for side in "ab")
    text = f"digraph {{ subgraph s {{ {left} }} {right} x -> subgraph s {{}} {{ {right} }} -> y }}"
    assert len(parse_graph(text, "wide").edges) == 8000


def test_a_gzip_that_expands_past_the_limit_is_refused(tmp_path):
    path = tmp_path / "bomb.bif.gz"
    path.write_bytes(gzip.compress(b" " * 2**20) * (limits.GRAPH_FILE.most + 1))
    with pytest.raises(TooLargeError, match="40 MiB"):
        indep.read(path)


def test_a_graph_is_read_without_heavy_libraries(tmp_path):
    names = [name for name in SAMPLES if not name.endswith((".dot", ".gml"))]
    for name in names:
        (tmp_path / name).write_text(SAMPLES[name])
    script = (
        "import sys, indep; [indep.read(name) for name in sys.argv[1:]]; "
        "print(*{'numpy', 'pandas', 'networkx', 'pygraphviz', 'graphviz'} & set(sys.modules))"
    )
    run = subprocess.run([sys.executable, "-c", script, *names], cwd=tmp_path, capture_output=True)
    assert (run.returncode, run.stdout.strip()) == (0, b"")


def survives(text, name):
    """A result or an IndepError; any other exception fails the test."""
    for parse in [parse_graph, parse_model][: 1 + (name in MODELS)]:
        try:
            assert Graph(parse(text, name)) is not None
        except IndepError as error:
            assert str(error).startswith(name)


@pytest.mark.parametrize("name", SAMPLES)
def test_truncated_files(name):
    for end in range(len(SAMPLES[name])):
        survives(SAMPLES[name][:end], name)


@pytest.mark.parametrize("name", [name for name in MODELS if name != "named.uai"])
def test_a_truncated_model_never_has_other_numbers(name):
    for end in range(0, len(MODELS[name]), 3):
        try:
            assert parse_model(MODELS[name][:end], name) == MODEL
        except IndepError as error:
            assert str(error).startswith(name)


PIECES = [*"{}[]()<>|;,:=\"'\\%#@&\n ", "", "0", "-1", "1e999", "nan", "9" * 30, "²", "soil", "/*"]


@st.composite
def mutants(draw):
    name = draw(st.sampled_from(list(SAMPLES)))
    random = draw(st.randoms(use_true_random=True))
    tokens = re.findall(r"[\w.]+|\W", SAMPLES[name])
    for _ in range(random.randint(1, 4)):
        start = random.randrange(len(tokens))
        end = start + random.choice([0, 1, 1, 1, 2, 10])
        tokens[start:end] = [random.choice(random.choice([PIECES, tokens]))]
    return "".join(tokens), name


@settings(max_examples=1500)
@given(mutants())
def test_mutated_files(mutant):
    survives(*mutant)


def test_standard_input(cli):
    assert cli("check", "-", "soil _|_ light", stdin=BIF).status == 0
    assert cli("check", "-", "soil _|_ light | moss", "--as-model", stdin=XDSL).status == 1


@pytest.mark.parametrize("name", SAMPLES)
def test_any_format_works_as_a_string(name):
    assert Graph(SAMPLES[name]) == (GRAPH if name in GRAPHS else MODEL.graph)


def test_reading_leaves_the_garbage_collector_alone(monkeypatch):
    monkeypatch.setattr(gc, "disable", lambda: pytest.fail("other threads would feel this"))
    assert parse_model(BIF, "moss.bif") == MODEL


def test_arrow_text_loads_no_other_reader():
    script = (
        "import sys, indep; indep.Graph('a -> b'); indep.Graph('dag { a [latent] }'); "
        "print(*{'indep.io.formats', 'indep.io.files', 'indep.io.objects'} & set(sys.modules))"
    )
    run = subprocess.run([sys.executable, "-c", script], capture_output=True)
    assert (run.returncode, run.stdout.strip()) == (0, b"")
