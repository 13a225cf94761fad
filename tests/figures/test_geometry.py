"""No note overlaps a node, an edge or other text, and nothing is cut off."""

import random
import re
import string
from itertools import combinations

import networkx as nx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import indep
from indep import Claim, Graph, IndepError, draw
from indep.figures import lettering
from indep.figures.fonts import require_fonts
from indep.io.graphviz import lay_out
from tests.figures import svgs
from tests.strategies import graphs, questions

LONG = [
    "Age",
    "blood_type",
    "x_{ij}",
    "NeuromuscularFatigue",
    "W",
    "horse power (hp)",
    "MMWW",
    "e2",
]
ANY_GRAPH = graphs(latent=True, size=(2, 9)) | graphs(latent=True, size=(2, 8), names=LONG)


@settings(max_examples=70)
@given(questions(ANY_GRAPH), st.sampled_from(["down", "right"]))
def test_verdicts(question, direction):
    graph, x, y, observed = question
    figure = draw(indep.check(graph, Claim(x, y, observed)), direction=direction)
    assert svgs.faults(figure) == []
    assert svgs.edges_through_nodes(figure) == []


@settings(max_examples=20)
@given(questions(ANY_GRAPH))
def test_other_results(question):
    graph, x, y, observed = question
    for result in (
        indep.bayes_ball(graph, x, given=observed),
        indep.explain_blanket(graph, x),
        indep.trails(graph, x, y, given=observed).limited(2),
        indep.explain_separator(graph, x, y),
        indep.explain_moralization(graph, Claim(x, y, observed)),
        indep.maximal_cliques(graph),
    ):
        assert svgs.faults(draw(result)) == [], result


@settings(max_examples=25)
@given(questions(ANY_GRAPH), st.randoms(use_true_random=True), st.sampled_from([1e-3, 1, 1e4]))
def test_positions_in_any_unit_even_if_they_coincide(question, chance, scale):
    graph, x, y, observed = question
    at = {
        node: (chance.randint(0, 3) * scale, chance.randint(0, 3) * scale) for node in graph.nodes
    }
    assert svgs.faults(draw(indep.check(graph, Claim(x, y, observed)), positions=at)) == []


@settings(max_examples=8)
@given(graphs(["dag"], size=(2, 6)))
def test_tables_and_factors(graph):
    assert svgs.faults(draw(indep.random_model(graph, 2))) == []
    assert svgs.faults(draw(indep.factorization(graph))) == []
    assert svgs.faults(draw(indep.factorization(indep.moralize(graph)))) == []


@pytest.mark.filterwarnings("ignore:these have no effect")
def test_questions_on_published_graphs(shared):
    chance = random.Random(0)
    paths = [shared / "networks" / f"{name}.bif.gz" for name in ("asia", "child", "alarm")]
    for path in paths + sorted((shared / "corpus" / "dagitty").iterdir()):
        graph = indep.read(path)
        x, y, *observed = chance.sample(graph.nodes, min(len(graph.nodes), 4))
        assert svgs.faults(draw(indep.check(graph, Claim(x, y, observed)))) == [], path


def test_the_oracle_sees_an_overlap():
    svg = draw(indep.check("A -> B -> C", "A _|_ C")).svg
    at = svgs.nodes(svg)["A"].centre
    moved = re.sub(r'(class="note") x="\S+" y="\S+"', rf'\1 x="{at.real}" y="{at.imag}"', svg)
    assert "'chain,' overlaps a node" in svgs.faults(moved)


@pytest.mark.parametrize("font", ["sans", "serif"])
def test_the_table_of_widths_covers_the_font(font):
    try:
        require_fonts("a")
    except IndepError:
        pytest.skip("this machine has no fonts")
    for text in (string.ascii_lowercase, string.ascii_uppercase, string.digits, "illi, WMW (höhe)"):
        face = f'fontname="DejaVu {font.title()}", fontsize=48'
        node = lay_out(f'graph {{ a [shape=plain, {face}, label="{text}"] }}', "dot")
        measured = float(node.nodes["a"]["width"]) * 72
        assert measured <= lettering.width(text, font, 48)


def centres(thing, **options):
    return {name: blob.centre for name, blob in svgs.nodes(draw(thing, **options)).items()}


@settings(max_examples=25)
@given(graphs(["dag", "admg"], size=(2, 9)))
def test_parents_are_above_their_children_or_to_their_left(graph):
    down, right = centres(graph, direction="down"), centres(graph, direction="right")
    for u, mark, v in graph.edges:
        if mark == "->" and len(graph.nodes) < 6:  # a larger one may be a grid
            assert down[u].imag < down[v].imag
            assert right[u].real < right[v].real
        elif mark == "->":
            assert down[u].imag <= down[v].imag


def test_a_collider_is_midway_between_its_parents():
    at = centres(indep.example("student"))
    assert at["G"].real == pytest.approx((at["D"].real + at["I"].real) / 2, abs=0.1)
    assert at["L"].real == at["G"].real


@pytest.mark.parametrize("shape", [(1, 5), (2, 2), (3, 4), (7, 7)])
def test_a_grid_looks_like_one_whatever_the_order_of_its_edges(shape):
    edges = [(u, "--", v) for u, v in nx.grid_2d_graph(*shape).edges]
    random.Random(0).shuffle(edges)
    points = centres(Graph(edges)).values()
    lines = len({point.real for point in points}), len({point.imag for point in points})
    assert sorted(lines) == sorted(shape)


def test_positions_win_and_y_grows_downward():
    at = centres('A [pos="0,2"]; B [pos="1,0"]; C [pos="3,0"]; A -> B -> C')
    assert (at["B"] - at["A"]) / (at["C"] - at["B"]) == pytest.approx((1 - 2j) / 2, abs=0.01)
    at = centres('A [pos="0,0"]; B [pos="0,1"]; A -> B', positions={"A": (1, 0), "B": (0, 0)})
    assert at["B"].real < at["A"].real


def test_nodes_without_a_position_go_below_their_parents():
    at = centres('A [pos="0,0"]; B [pos="2,0"]; A -> C <- B; C -> D')
    assert at["A"].imag == at["B"].imag < at["C"].imag < at["D"].imag


@pytest.mark.parametrize("direction", ["down", "right"])
def test_a_plate_holds_its_members_and_no_others(direction):
    graph = 'a -> t -> z -> w <- b; t [plate="D"]; z [plate="D,N"]; w [plate="D,N"]; b [plate="K"]'
    figure = draw(graph, direction=direction)
    plates = map(svgs.shape, svgs.having(svgs.parse(figure), "plate"))
    nodes = svgs.nodes(figure).items()
    held = ["".join(name for name, node in nodes if node.distance(p) <= 0) for p in plates]
    assert sorted(held) == ["b", "tzw", "zw"]
    assert sorted(svgs.texts(figure, "symbol")) == ["D", "K", "N"]
    assert svgs.faults(figure) == []


@pytest.mark.parametrize("direction", ["down", "right"])
def test_a_parameter_outside_a_plate_has_a_short_straight_arrow(direction):
    model = "m [fixed]; s [fixed]; z [plate=N]; x [plate=N]; z -> x <- m; s -> x"
    groups = svgs.having(svgs.parse(draw(model, direction=direction)), "node")
    *dots, _, child = (svgs.shape(group[0]).centre for group in groups)
    for step in (dot - child for dot in dots):
        assert abs(step) < 100
        assert min(abs(step.real), abs(step.imag)) < 1


def test_a_graph_with_every_node_at_one_point_is_laid_out_afresh():
    chain = Graph("A -> B -> C <- D")
    unplaced = Graph(chain, attributes={node: {"pos": "0,0"} for node in chain.nodes})
    assert draw(unplaced).svg == draw(chain).svg


def test_a_heap_of_nodes_is_spread_until_none_overlap():
    chain = Graph([(k, k + 1) for k in range(59)])
    blobs = svgs.nodes(draw(chain, positions=dict.fromkeys(chain.nodes, (0, 0)))).values()
    assert min(a.distance(b) for a, b in combinations(blobs, 2)) > 0


@settings(max_examples=25)
@given(questions(graphs(size=(3, 7))), st.randoms(use_true_random=True))
def test_plates_and_dots_under_the_ball(question, chance):
    graph, x, _, observed = question
    options = [{}, {"plate": "N"}, {"plate": "N,M"}, {"plate": "K", "fixed": ""}]
    plated = Graph(graph, attributes={node: chance.choice(options) for node in graph.nodes})
    assert svgs.faults(draw(indep.bayes_ball(plated, x, given=observed))) == []
