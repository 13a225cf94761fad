"""The numbers of model files: their order, their dialects, and what is refused."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import indep
from indep import Graph, IndepError, MarkovNet, TooLargeError
from indep.io.models import bif, uai
from indep.io.reading import parse_graph, parse_model
from tests.io.samples import BIF, CHILD_FASTEST, CHILD_SLOWEST, HUGIN, MODEL, UAI, XDSL, XMLBIF

ROW = "(dry, mid) 0.8, 0.2;"


@pytest.mark.parametrize(
    "text",
    [
        BIF.replace(ROW, "default 0.8, 0.2;"),
        BIF.replace(ROW, "table " + CHILD_SLOWEST.replace("0.9", "0.5") + ";"),
        BIF.replace(ROW, '("dry" "mid") 8e-1 .2; property note = "a; b";'),
        BIF.replace(ROW, f"property unfinished = 1\n{ROW}"),
        BIF.replace("garden {", "garden { property source = http://example.org/garden ;"),
        BIF.replace(", ", ",").replace("\n", ""),
        BIF.replace("probability", "PROBABILITY").replace("}\n", "};\n"),
    ],
)
def test_bif_dialects(text):
    assert parse_model(text, "x.bif") == MODEL


@pytest.mark.parametrize("state", ["very dry", "(0_5]", "<5", "a/b", "höhe", "table", "property"])
def test_bare_states_in_bif(state):
    model = parse_model(BIF.replace("dry", state), "x.bif")
    assert model.states["soil"] == (state, "wet")
    assert (model.factors["moss"].values == MODEL.factors["moss"].values).all()


def test_bare_names_with_spaces_in_bif():
    model = parse_model(BIF.replace("soil", "top soil").replace("moss", "tree moss"), "x.bif")
    assert model.graph == Graph('"top soil" -> "tree moss" <- light')
    assert (model.factors["tree moss"].values == MODEL.factors["moss"].values).all()


@pytest.mark.parametrize(("text", "block"), [(BIF, "probability"), (HUGIN, "potential")])
def test_a_file_that_is_cut_between_tables_is_refused(text, block):
    for end in text.index(block), text.index(block, text.index(block) + 1):
        with pytest.raises(IndepError, match=r"parents of .*light, moss; is the file cut short"):
            parse_graph(text[:end], "file")


def test_roots_in_hugin_may_have_no_potential():
    text = HUGIN[: HUGIN.index("potential")] + "potential (moss | soil light) {}"
    assert parse_graph(text, "file") == MODEL.graph


def test_default_row_and_names_that_are_not_ascii(tmp_path):
    path = tmp_path / "moss.bif"
    text = """network n { }
        variable höhe { type discrete [ 2 ] { dry, wet }; }
        variable 苔 { type discrete [ 2 ] { no, yes }; }
        probability ( höhe ) { table 0.25, 0.75; }
        probability ( 苔 | höhe ) { default 0.9, 0.1; (wet) 0.4, 0.6; }"""
    path.write_text(text, encoding="utf-8")
    model = indep.read_model(path)
    assert model.graph == Graph("höhe -> 苔")
    assert model.query("苔")["yes"] == pytest.approx(0.475)


@pytest.mark.parametrize(
    ("text", "old", "new", "cause"),
    [
        (BIF, ROW, "", r"line 19: in the table of moss, the row \(dry, mid\) is missing"),
        (BIF, ROW, "(dry, low) 0.8, 0.2;", r"the row \(dry, low\) comes twice"),
        (BIF, ROW, "(dry, mdi) 0.8, 0.2;", "unknown state 'mdi'; did you mean 'mid'"),
        (BIF, ROW, "(dry) 0.8, 0.2;", "one state for each parent"),
        (BIF, ROW, "(dry, mid) 0.8, 0.1, 0.1;", "has 3 numbers, not 2"),
        (BIF, ROW, "(dry, mid) 0.8, O.2;", "'O.2' is not a number"),
        (BIF, ROW, "(dry, mid) 1.2, -0.2;", "line 19: the table of moss holds -0.2"),
        (BIF, ROW, "(dry, mid) nan, 0.2;", "holds nan"),
        (BIF, ROW, "(dry, mid) 0.8, 0.1;", "line 19: .* soil=dry, light=mid, a row sums to 0.9,"),
        (BIF, ROW, "(dry, mid) 0.8, 0.197;", "sums to 0.997"),
        (BIF, ROW, f"property function max; {ROW}", "moss, .* noisy-MAX"),
        (
            BIF,
            "probability ( light ) {\n  table 0.2, 0.3, 0.5;\n}",
            "",
            "line 7: light has no table",
        ),
        (XMLBIF, CHILD_FASTEST, CHILD_SLOWEST, "line 10: .* sums to 1.7"),
        (XMLBIF, " 0.35 0.65", "", "expected 12 numbers, found 10"),
        (XMLBIF, "nature", "decision", r"soil is no discrete chance node \(decision\)"),
        (HUGIN, "discrete node", "continuous node", r"line 3: light .* \(continuous\)"),
        (
            HUGIN,
            "data = ( 0.25 0.75 )",
            "model_data = (Binomial (1, 0.75))",
            "soil, .* expressions",
        ),
        (HUGIN, "data = ( 0.25 0.75 );", "", "soil, expected 2 numbers, found 0"),
        (XDSL, '<genie version="1.0"', '<genie app="aGrUM 3"', "moss, aGrUM orders"),
        (UAI, "2\n1 0\n1 1\n", "2   # c\n1 0   # a\n1 1   # b\n", "moss, aGrUM orders"),
    ],
)
def test_bad_numbers_are_refused_and_the_graph_is_still_read(text, old, new, cause):
    assert old in text
    with pytest.raises(IndepError, match=cause):
        parse_model(text.replace(old, new), "file")
    assert parse_graph(text.replace(old, new), "file") == MODEL.graph


@pytest.mark.parametrize(
    ("text", "old", "new", "cause"),
    [
        (BIF, "[ 3 ]", "[ 4 ]", "line 7: light is said to have 4 states but lists 3"),
        (BIF, "variable moss", "variable soil", "line 10: soil is declared twice"),
        (BIF, "| soil,", "| sol,", "line 19: unknown variable 'sol'; did you mean 'soil'"),
        (BIF, "| soil,", "| light,", "names light twice"),
        (BIF, "( light )", "( soil )", "soil has a second table"),
        (BIF, "( light )", "( light | moss )", "cycle"),
        (BIF, "0.7, 0.3;\n}", "0.7,", "line 19: expected a whole"),
        (HUGIN, "(moss | soil", "(moss soil |", r"line 7: expected \( child \| parents \)"),
        (HUGIN, "node moss", "instance moss : Moss ()", "line 4: .* several classes"),
        (XDSL, "<extensions>", "<dynamic/><extensions>", "line 8: a dynamic network"),
        (UAI, "3 0 1 2", "3 0 1 3", "line 5: there is no variable 3"),
        (UAI, "\n12\n", "\n11\n", "line 9: 11 numbers don't fit"),
        (UAI, "0.3 0.5", "0.3 0.5 7", "line 14: expected nothing after the last table"),
        (UAI, "2 3 2", "2 3 2000000000", "states in a UAI file"),
    ],
)
def test_bad_structure_is_refused(text, old, new, cause):
    assert old in text
    with pytest.raises(IndepError, match=cause):
        parse_graph(text.replace(old, new), "file")


@pytest.mark.parametrize(
    "row", ["0.333, 0.333, 0.333", "0.1667, 0.1667, 0.6667", ".20000001 .3 .5"]
)
def test_rounded_rows_are_accepted(row):
    model = parse_model(BIF.replace("0.2, 0.3, 0.5", row), "x.bif")
    assert model.query("light").values.sum() == pytest.approx(1, abs=1e-12)


def test_a_default_row_for_too_many_parents_is_refused_before_it_is_expanded():
    parents = [f"p{k}" for k in range(40)]
    text = "".join(f"variable {n} {{ type discrete [2] {{a, b}}; }}\n" for n in [*parents, "c"])
    text += "".join(f"probability ({n}) {{ table 0.5, 0.5; }}\n" for n in parents)
    text += f"probability (c | {', '.join(parents)}) {{ default 0.5, 0.5; }}"
    with pytest.raises(TooLargeError, match="the table of c, on line 82"):
        parse_model(text, "wide.bif")
    assert len(parse_graph(text, "wide.bif").edges) == 40


@pytest.mark.parametrize(
    ("fields", "states"),
    [
        ('subtype = number; state_values = (1 2.5); states = ("" "");', ("1", "2.5")),
        ("subtype = interval; state_values = (0 5 infinity);", ("0 - 5", "5 - infinity")),
        ("subtype = boolean;", ("false", "true")),
        ("states = (0 1 );", ("0", "1")),
        ('states = ("a; b" "(c)");', ("a; b", "(c)")),
    ],
)
def test_states_in_hugin(fields, states):
    text = HUGIN.replace('states = ("no" "yes");', fields)
    assert parse_model(text, "x.net").states["moss"] == states


def xdsl_with(moss):
    start, end = XDSL.index('<cpt id="moss">'), XDSL.index("</nodes>")
    return parse_model(XDSL[:start] + moss + XDSL[end:], "x.xdsl").factors["moss"].values


def test_deterministic_node():
    values = xdsl_with(
        '<deterministic id="moss"><state id="no"/><state id="yes"/><parents>soil light</parents>'
        "<resultingstates>no no yes yes no yes</resultingstates></deterministic>"
    )
    assert values[..., 1].tolist() == [[0, 0, 1], [1, 0, 1]]


def test_noisy_max_is_the_strongest_of_independent_draws():
    soil = {1: [0.5, 0.3, 0.2], 0: [0, 0, 1]}
    light = {2: [0.1, 0.6, 0.3], 0: [0.2, 0.1, 0.7], 1: [0, 0, 1]}
    leak = [0.05, 0.15, 0.8]
    parameters = " ".join(str(p) for row in [*soil.values(), *light.values(), leak] for p in row)
    values = xdsl_with(
        '<noisymax id="moss"><state id="much"/><state id="some"/><state id="none"/>'
        "<parents>soil light</parents><strengths>1 0 2 0 1</strengths>"
        f"<parameters>{parameters}</parameters></noisymax>"
    )
    expected = np.zeros((2, 3, 3))
    for s, t, i, j, k in product(range(2), *[range(3)] * 4):
        expected[s, t, min(i, j, k)] += soil[s][i] * light[t][j] * leak[k]
    assert values == pytest.approx(expected)


def test_markov_network_in_uai():
    model = parse_model("MARKOV 3  2 3 2  2  2 1 0  0  6 1 2 3 4 5 6  1 7", "x.uai")
    assert isinstance(model, MarkovNet)
    assert model.graph == Graph("0 -- 1; 2")
    assert model.factors[0].values.tolist() == [[1, 2], [3, 4], [5, 6]]
    assert model.partition_function() == pytest.approx(21 * 7 * 2)


def test_agrums_potentials_are_refused_as_their_order_is_not_in_the_file():
    text = "MARKOV\n2 # nbr Nodes\n2 3\n1 # nbr Factors\n2 1 0\n6 # {0, 1}\n1 2 3 4 5 6"
    assert parse_graph(text, "x.uai") == Graph("0 -- 1")
    with pytest.raises(IndepError, match="aGrUM orders"):
        parse_model(text, "x.uai")


@pytest.mark.parametrize("suffix", ["bif", "bifxml", "net"])
def test_files_that_pyagrum_writes(suffix, tmp_path):
    pyagrum = pytest.importorskip("pyagrum")
    indep.write(MODEL, tmp_path / "ours.bif")
    pyagrum.saveBN(pyagrum.loadBN(str(tmp_path / "ours.bif")), str(tmp_path / f"theirs.{suffix}"))
    moss = indep.read_model(tmp_path / f"theirs.{suffix}").factors["moss"]
    assert moss.marginal(["soil", "light", "moss"]).values == pytest.approx(
        MODEL.factors["moss"].values, abs=1e-6
    )


@pytest.mark.parametrize("writer", ["BIFWriter", "XMLBIFWriter", "NETWriter", "XDSLWriter"])
def test_files_that_pgmpy_writes(writer, tmp_path):
    readwrite = pytest.importorskip("pgmpy.readwrite")
    indep.write(MODEL, tmp_path / "ours.bif")
    theirs = readwrite.BIFReader(str(tmp_path / "ours.bif")).get_model()
    getattr(readwrite, writer)(theirs).write(str(tmp_path / "theirs"))
    assert indep.read_model(tmp_path / "theirs") == MODEL


def test_xdsl_marks_a_deterministic_node():
    start, end = XDSL.index('<cpt id="moss">'), XDSL.index("</nodes>")
    node = (
        '<deterministic id="moss"><state id="no"/><state id="yes"/><parents>soil</parents>'
        "<resultingstates>no yes</resultingstates></deterministic>"
    )
    assert parse_graph(XDSL[:start] + node + XDSL[end:], "x.xdsl").deterministic == {"moss"}


def test_bif_quotes_only_what_it_must():
    states = ["<5", "12+", ">=7.5", "(0_5]", "a/b", "very dry", "a,b", "table", "http://x"]
    text = bif.compose(indep.random_model("age -> b", {"age": states, "b": ["no", "yes"]}))
    assert '{ <5, 12+, >=7.5, (0_5], a/b, "very dry", "a,b", "table", "http://x" }' in text


TEXTS = st.text('a1 ()[]<+/*:;,|"{}\\#%=é\n', max_size=4) | st.just("a-property")


@given(
    st.lists(TEXTS, min_size=2, max_size=2, unique=True),
    st.lists(TEXTS, min_size=1, max_size=3, unique=True),
)
def test_any_name_or_state_reads_back_from_bif(names, states):
    model = indep.random_model([tuple(names)], dict.fromkeys(names, states))
    assert parse_model(bif.compose(model), "x.bif") == model


@pytest.mark.parametrize("writer", [bif, uai])
def test_roles_and_plates_read_back(writer):
    graph = Graph("k -> u -> d -> s; k [fixed]; u [latent]; d [deterministic]; s [selected]")
    model = indep.random_model(graph, dict.fromkeys("uds", ("0", "1")) | {"k": ["0"]})
    said = {**graph.attributes, "u": {"plate": "n = 1, ..., N,K"}}
    model = indep.BayesNet.from_factors(model.factors.values(), latent="u", attributes=said)
    text = writer.compose(model)
    assert parse_model(text, "file") == model and parse_graph(text, "file") == model.graph
    assert model.graph.plates == {"u": ("n = 1, ..., N", "K")}


def test_roles_in_a_file_of_version_0_1_gain_their_meaning():
    """That version gave every node a random table, whatever its marks."""
    marks = {"k": "fixed", "d": "deterministic", "s": "selected"}
    plain = indep.random_model("k -> {a b}; a -> s <- c; a -> d -> {x y}")
    text = bif.compose(plain)
    for node, mark in marks.items():
        text = text.replace(
            f"variable {node} {{", f'variable {node} {{ property attributes = "{mark}";'
        )
    model = parse_model(text, "old.bif")
    assert (model.factors["d"].values == plain.factors["d"].values).all()
    assert indep.check(model, "a _|_ b").holds and not indep.check(model, "a _|_ c").holds
    assert indep.separated(model, "x", "y", given="a")
    assert not indep.check(model, "x _|_ y | a").holds  # the table of d is no function
    assert indep.check_markov(model.graph, model).holds is False


CHILD_SLOWEST_UAI = "BAYES\n2\n{0} {0}\n2\n1 0\n2 0 1\n\n{0}\n{1}\n{2}\n{3}"


@pytest.mark.parametrize(
    "text",
    [
        CHILD_SLOWEST_UAI.format(2, "0.5 0.5", 4, "0.8 0.04 0.2 0.96"),
        CHILD_SLOWEST_UAI.format(2, "0.5 0.5", 4, "0.8 0.04 0.2 0.96").replace("\n", " "),
        CHILD_SLOWEST_UAI.format(2, "0.5 0.5", 4, "0.5 0.501 0.5 0.499"),
        CHILD_SLOWEST_UAI.format(3, "0.2 0.3 0.5", 9, "0 0 1 1 0 0 0 1 0"),  # sums to 1 both ways
    ],
)
def test_pgmpys_order_in_uai_is_named(text):
    assert parse_graph(text, "x.uai") == Graph("0 -> 1")
    with pytest.raises(IndepError, match="table of 1, the child seems to change slowest, as pgmpy"):
        parse_model(text, "x.uai")


def test_a_table_that_fits_both_orders_is_read_as_uai_says():
    shift = indep.BayesNet({"0": [0.2, 0.3, 0.5], "1 | 0": [[0, 1, 0], [0, 0, 1], [1, 0, 0]]})
    read = parse_model(uai.compose(shift), "x.uai")
    assert (read.factors["1"].values == shift.factors["1"].values).all()


def test_the_uai_that_pgmpy_writes(tmp_path):
    readwrite = pytest.importorskip("pgmpy.readwrite")
    indep.write(MODEL, tmp_path / "ours.bif")
    text = str(readwrite.UAIWriter(readwrite.BIFReader(str(tmp_path / "ours.bif")).get_model()))
    with pytest.raises(IndepError, match="as pgmpy writes it"):
        parse_model(text, "theirs.uai")
