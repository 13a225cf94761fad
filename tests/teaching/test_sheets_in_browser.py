"""The HTML sheets in Chromium: marking, a phone, and paper."""

import io

import pytest
from pypdf import PdfReader

import indep
from indep import Graph
from indep.teaching.problems import TOPICS
from tests.teaching.test_browser import PHONE

WIDE = Graph([("class", f"feature{k}") for k in range(14)])


def answer(form, problem, right):
    """From the key's plain data, not from the form's own idea of what is right."""
    if problem.form.kind == "number":
        number = problem.answer + (0 if right else 0.02 if problem.answer < 1 else 1)
        form.locator("input").fill(f"{number:,}" if number > 1.5 else f"{number:.2f}")
        return
    wanted = {
        "blanket": lambda: problem.answer,
        "trails": lambda: [" ".join(nodes) for nodes in problem.answer],
        "moralization": lambda: [" ".join(pair) for pair in problem.answer],
        "explaining-away": lambda: [f"It {problem.answer}"],
    }.get(problem.topic, lambda: ["Yes" if problem.answer else "No"])() or ["none of these"]
    for label in form.locator("label").all():
        words = [word for word in label.inner_text().split() if word not in "→←—"]
        if (" ".join(words) in wanted) == right:
            label.locator("input").check()


@pytest.mark.parametrize("right", [True, False])
def test_the_sheet_marks_each_answer_and_then_shows_the_working(visit, right):
    sheet = indep.quiz(indep.example_model("student"), topics=TOPICS, questions=13)
    tab = visit(sheet.render("html"))
    assert len({problem.topic for problem in sheet.problems}) == 9
    for form, problem in zip(tab.locator("form").all(), sheet.problems, strict=True):
        form.get_by_text("Check").click()
        assert "first" in form.locator(".mark").inner_text()
        assert form.locator(".short").count() == 0
        answer(form, problem, right)
        form.get_by_text("Check").click()
        assert form.locator(".mark").inner_text() == ("✓ Right." if right else "✗ Not right.")
        assert form.locator(".short").inner_text() == problem.short
    assert tab.locator("#score").inner_text().startswith(f"{13 if right else 0} right of 13")


@pytest.mark.parametrize("solutions", [False, True])
def test_sheets_fit_a_phone_and_keep_names_as_text(visit, solutions):
    graph = Graph('"</script>" -> "<img src=a>" <- B -> C; "<img src=a>" -> D')
    sheet = indep.quiz(graph)
    tab = visit(sheet.render("html", solutions=solutions), **PHONE)
    assert tab.locator("li").count() == len(sheet.problems)
    assert tab.locator(".short").count() == (len(sheet.problems) if solutions else 0)
    assert "</script>" in tab.locator("ol").inner_text()
    assert tab.locator("img").count() == 0
    assert tab.evaluate("document.documentElement.scrollWidth") == 390
    for figure in tab.locator("figure svg").all():
        assert figure.bounding_box()["x"] + figure.bounding_box()["width"] <= 390


def test_on_a_phone_two_panels_stand_one_below_the_other_with_legible_captions(visit):
    sheet = indep.quiz(indep.example("asia"), topics="equivalence", questions=2)
    tab = visit(sheet.render("html", solutions=True), **PHONE)
    first, second = (tab.locator("figcaption").nth(k).bounding_box() for k in range(2))
    assert second["y"] > first["y"] + 100
    assert min(first["height"], second["height"]) >= 14


def test_on_paper_a_wide_graph_keeps_its_nodes_and_a_dark_sheet_is_black_on_white(visit):
    tab = visit(indep.quiz(WIDE, theme="dark", questions=2).render("html"))
    colours = """() => [getComputedStyle(document.body).color,
        ...[".node text", ".paper"]
            .map((part) => getComputedStyle(document.querySelector(part)).fill)]"""
    assert tab.evaluate(colours) == ["rgb(236, 236, 236)"] * 2 + ["rgb(22, 25, 31)"]
    tab.emulate_media(media="print")
    assert tab.evaluate(colours) == ["rgb(31, 31, 31)"] * 2 + ["rgb(255, 255, 255)"]
    printed = "".join(page.extract_text() for page in PdfReader(io.BytesIO(tab.pdf())).pages)
    assert all(node in printed for node in WIDE.nodes)
    assert "Check" not in printed
