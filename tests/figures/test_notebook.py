"""What IPython gets from a bare value."""

import pytest

import indep
from indep import Graph
from tests.figures.svgs import texts

formatters = pytest.importorskip("IPython.core.formatters")
STUDENT = indep.example("student")


def shown(thing):
    return formatters.DisplayFormatter().format(thing)[0]


def test_a_graph_and_a_model_show_their_picture():
    assert shown(STUDENT)["image/svg+xml"] == indep.draw(STUDENT).svg
    assert "P(L | G)" in texts(shown(indep.example_model("student"))["image/svg+xml"])


def test_a_verdict_shows_its_picture_and_its_reason():
    verdict = indep.check(STUDENT, "D _|_ S | L")
    picture, _, reason = shown(verdict)["text/html"].partition(indep.draw(verdict).svg)
    assert (picture, "not implied by the graph" in reason) == ("<div>", True)


def test_a_listing_shows_its_first_items():
    many = Graph([edge for k in range(30) for edge in (("x", k), (k, "y"))])
    html = shown(indep.trails(many, "x", "y"))["text/html"]
    assert (html.count("(active)"), "and more" in html) == (10, True)


def test_a_large_graph_shows_only_its_text():
    assert list(shown(Graph([(k, k + 1) for k in range(500)]))) == ["text/plain"]


def test_names_stay_text():
    html = shown(indep.check('"<img src=x>" -> B -> C', '"<img src=x>" _|_ C'))["text/html"]
    assert ("<img" in html, "&lt;img" in html) == (False, True)
