"""A figure fits its room with text of at least 7 pt, or says that it can't."""

import io
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pypdf import PdfReader

import indep
from indep import Claim, Graph, IndepError, draw
from indep.figures import junction_card
from tests.figures.documents import compiled, needs_tex
from tests.figures.svgs import edges_through_nodes, faults, nodes, parse, texts
from tests.strategies import graphs, questions

CM = 72 / 2.54
ROOMS = {"slide": (14, 7.2), "column": (8.25, 21), "two-columns": (17, 21)}
CHAIN = Graph([(f"step {k}", f"step {k + 1}") for k in range(14)])
LONG = indep.check(CHAIN, Claim("step 0", "step 14"))


def assert_fits(figure, width, height):
    root = parse(figure)
    across, down = (float(root.get(side).removesuffix("pt")) for side in ("width", "height"))
    assert across <= width * CM
    assert down <= height * CM
    scale = across / float(root.get("viewBox").split()[2])
    assert min(float(text.get("font-size")) for text in root.iter("text")) * scale >= 6.99
    assert faults(figure) == []


@pytest.mark.parametrize("room", ROOMS)
def test_named_rooms(room):
    student = indep.example("student")
    for thing in (LONG, junction_card(), indep.example_model("student"), indep.example("hmm")):
        assert_fits(draw(thing, width=room), *ROOMS[room])
    for frame in draw(indep.bayes_ball(student, "D", given="L"), width=room).frames:
        assert_fits(frame, *ROOMS[room])


@settings(max_examples=15)
@given(questions(graphs(size=(3, 9))), st.integers(7, 14), st.integers(7, 10))
def test_any_verdict_in_any_room(question, width, height):
    graph, x, y, observed = question
    verdict = indep.check(graph, Claim(x, y, observed))
    assert_fits(draw(verdict, width=f"{width}cm", height=f"{height * 10}mm"), width, height)


def test_alarm_in_a_column_and_its_trail_on_a_slide(shared):
    alarm = indep.read(shared / "networks" / "alarm.bif.gz")
    whole = draw(alarm, width="column")
    assert_fits(whole, *ROOMS["column"])
    assert (len(nodes(whole)), edges_through_nodes(whole)) == (37, [])
    verdict = indep.check(alarm, "HISTORY _|_ MINVOLSET | BP")
    trail = draw(verdict, width="slide")
    assert_fits(trail, *ROOMS["slide"])
    assert set(nodes(trail)) >= set(verdict.witness.nodes)


def test_a_caption_gives_way_before_a_node_of_the_trail(shared):
    verdict = indep.check(indep.read(shared / "networks" / "alarm.bif.gz"), "HISTORY _|_ PAP | BP")
    figure = draw(verdict, width="slide")
    assert_fits(figure, *ROOMS["slide"])
    assert set(nodes(figure)) == {*verdict.witness.nodes, "BP"}
    assert texts(figure, "caption")[0] == "this trail is active"


def test_a_long_trail_is_folded_and_its_note_said_once():
    figure = draw(LONG, width="slide")
    assert len(nodes(figure)) == 15
    assert 1 < len({blob.centre.imag for blob in nodes(figure).values()}) < 5
    assert texts(figure, "note") == []
    assert texts(figure, "caption")[-1] == "every junction: chain, unobserved"


def test_cropping_comes_last_and_is_owned_up_to():
    figure = draw(LONG, width="7.5cm", height="5.5cm")
    assert_fits(figure, 7.5, 5.5)
    assert texts(figure, "footnote")[0].startswith(f"{15 - len(nodes(figure))} of the 15 nodes")
    with pytest.raises(IndepError, match="does not fit"):
        draw(LONG, width="7.5cm", height="5.5cm", whole=True).render("svg")


def test_the_room_that_a_refusal_names_is_enough():
    asia = indep.example("asia")
    with pytest.raises(IndepError, match=r"would be at most \d\.\d pt") as refusal:
        draw(asia, width="3cm", height="3cm").render("svg")
    width, height = re.search(r"about (\S+) cm wide and (\S+) cm", str(refusal.value)).groups()
    assert_fits(draw(asia, width=f"{width}cm", height=f"{height}cm"), float(width), float(height))


def test_steps_that_do_not_fit_side_by_side_fit_one_by_one():
    figure = draw(indep.explain_moralization(indep.example("asia")), width="9cm", height="7cm")
    with pytest.raises(IndepError, match="write its steps as frames"):
        figure.render("svg")
    for frame in figure.frames:
        assert_fits(frame, 9, 7)


def test_without_a_room_the_direction_suits_a_screen():
    for length, lies_down in ((4, False), (10, True)):
        picture = draw(Graph([(k, k + 1) for k in range(length)])).picture
        assert (picture.width > picture.height) == lies_down


@needs_tex
def test_every_format_has_the_same_size(tmp_path, fonts):
    figure = draw(indep.example("asia"), height="4cm")
    figure.save(tmp_path / "a.tex")
    compiled(tmp_path / "a.tex")
    pdfs = (tmp_path / "a.pdf").read_bytes(), figure.render("pdf")
    heights = [float(PdfReader(io.BytesIO(pdf)).pages[0].mediabox.height) for pdf in pdfs]
    png = figure.render("png")
    per_metre = int.from_bytes(png[png.index(b"pHYs") + 4 :][:4])
    heights.append(int.from_bytes(png[20:24]) / per_metre * 100 * CM)
    assert all(3.9 * CM < height <= 4 * CM for height in heights), heights
    assert min(map(float, re.findall(r"/\.style=.*fontsize\{([\d.]+)\}", figure.tikz))) >= 7
