"""The page and the HTML sheets in Chromium. `visit` fails on a console message or a request."""

from random import Random

import pytest

import indep
from indep import Claim, Graph
from tests.strategies import AWKWARD

STUDENT = indep.example("student")
PHONE = {"viewport": {"width": 360, "height": 700}, "has_touch": True, "is_mobile": True}


def node(tab, graph, name):
    return tab.locator(f".node-{graph.nodes.index(name)}")


def squeezed(text):
    return "".join(text.split())


def verdict(tab):
    tab.locator("main").wait_for()
    return squeezed(tab.locator("#headline").inner_text() + tab.locator("#why").inner_text())


def said(graph, claim):
    return squeezed(str(indep.check(graph, claim)))


def lit(tab, look):
    """The nodes whose centre lies in a visible mark of this look, by their numbers."""
    return set(
        tab.evaluate(
            """look => [...document.querySelectorAll(".node")].flatMap(node => {
                const n = node.firstElementChild.getBoundingClientRect();
                const near = mark => {
                    const m = mark.getBoundingClientRect();
                    return getComputedStyle(mark).display != "none" && Math.hypot(
                        m.x + m.width / 2 - n.x - n.width / 2,
                        m.y + m.height / 2 - n.y - n.height / 2) < 3;
                };
                return [...document.querySelectorAll(`svg .${look}`)].some(near)
                    ? [Number(node.classList[1].slice(5))] : [];
            })""",
            look,
        )
    )


def visible(tab, selector):
    script = "all => all.filter(m => getComputedStyle(m).display != 'none').map(m => m.textContent)"
    return tab.eval_on_selector_all(selector, script)


@pytest.mark.parametrize(
    "graph",
    [
        indep.example("asia"),
        Graph("a -- b -- c -- d -- a; d -- e"),
        Graph("a -> b <-> c -> d <- e"),
    ],
    ids=["dag", "undirected", "admg"],
)
def test_clicks_give_the_librarys_answers(visit, graph):
    tab, random = visit(indep.explore(graph).html), Random(0)
    for _ in range(5):
        x, y = graph.ordered(random.sample(graph.nodes, 2))
        given = [z for z in graph.nodes if z not in (x, y) and random.random() < 0.35]
        for each in (x, *given):
            node(tab, graph, each).click()
        reached = indep.reachable(graph, x, given=given)
        assert lit(tab, "reached") == set(map(graph.nodes.index, reached))
        tab.get_by_label("Choose the second").check()
        node(tab, graph, y).click()
        expected = indep.check(graph, Claim(x, y, given))
        assert verdict(tab) == squeezed(str(expected))
        blockers = expected.blocking.blockers if expected else ()
        assert lit(tab, "blocker") == {graph.nodes.index(j.node) for j in blockers}
        assert len(visible(tab, "svg .active")) == (0 if expected else len(expected.witness.edges))
        tab.get_by_text("Start again").click()


def test_the_reason_stands_at_each_node(visit):
    tab = visit(indep.explore(STUDENT).html, "#x=D&y=S&given=L")
    assert verdict(tab) == said(STUDENT, "D _|_ S | L")
    assert visible(tab, "svg > text") == ["collider,", "opened by L", "fork,", "unobserved"]
    assert len(visible(tab, "svg .opening")) == 1


def test_the_address_keeps_the_question(visit):
    html = indep.explore(STUDENT).html
    tab = visit(html)
    node(tab, STUDENT, "D").click()
    node(tab, STUDENT, "S").click(modifiers=["Shift"])
    node(tab, STUDENT, "L").click()
    node(tab, STUDENT, "I").click()
    assert tab.url.endswith("#x=D&y=S&given=I&given=L")
    tab.reload()
    assert verdict(tab) == said(STUDENT, "D _|_ S | I, L")
    tab.evaluate("location.hash = 'x=D&y=I'")
    tab.get_by_text("D → G ← I", exact=True).wait_for()
    assert verdict(tab) == said(STUDENT, "D _|_ I")


def test_a_bad_link_says_so(visit):
    html = indep.explore(STUDENT, observe=["G"]).html
    tab = visit(html)
    for address in ("x=Q", "x=D&y=D", "y=D", "x=D&given=L", "x=D&x=S", "x=%3Cimg%20src=a%3E"):
        tab.evaluate(f"location.hash = '{address}'")
        tab.reload()
        assert verdict(tab) == "Chooseanode."
        assert "does not have" in tab.locator("#notice").inner_text()


def test_a_page_opens_on_its_claim_but_not_after_starting_again(visit):
    tab = visit(indep.explore(STUDENT, "D _|_ S | L").html)
    assert verdict(tab) == said(STUDENT, "D _|_ S | L")
    tab.keyboard.press("Escape")
    tab.reload()
    assert verdict(tab) == "Chooseanode."


def test_any_run_of_clicks_leaves_a_question_that_the_address_repeats(visit):
    tab, random = visit(indep.explore(STUDENT).html), Random(1)
    verdict(tab)
    for _ in range(30):
        node(tab, STUDENT, random.choice(STUDENT.nodes)).press(random.choice(["1", "2", "o", " "]))
        pairs = [part.split("=") for part in tab.url.partition("#")[2].split("&") if part]
        x, y, given = ([v for k, v in pairs if k == key] for key in ("x", "y", "given"))
        outcome = tab.locator("#outcome").text_content()
        if y:
            assert outcome == (
                "separated" if indep.check(STUDENT, Claim(x, y, given)) else "connected"
            )
        else:
            assert not outcome


def test_by_keyboard_alone(visit):
    tab = visit(indep.explore(STUDENT).html)
    verdict(tab)
    keys = ["Tab", "Tab", "Enter", "ArrowDown", "ArrowDown", "o", "Shift+Tab", "2"]
    for key in keys:
        tab.keyboard.press(key)
    assert verdict(tab) == said(STUDENT, "D _|_ S | L")
    assert node(tab, STUDENT, "S").get_attribute("aria-label") == "S, second node, reached"


def test_on_a_phone(visit):
    asia = indep.example("asia")
    tab = visit(indep.explore(asia).html, **PHONE)
    node(tab, asia, "tub").tap()
    node(tab, asia, "dysp").tap()
    tab.get_by_label("Choose the second").tap()
    node(tab, asia, "smoke").tap()
    assert verdict(tab) == said(asia, "tub _|_ smoke | dysp")
    assert tab.evaluate("document.documentElement.scrollWidth") == 360
    assert node(tab, asia, "tub").bounding_box()["height"] >= 24
    assert tab.locator("#headline").bounding_box()["y"] < 650


def test_a_node_that_is_not_offered_says_so(visit):
    tab = visit(indep.explore(STUDENT, observe="G", ask=["D", "I"]).html)
    node(tab, STUDENT, "L").click()
    assert "These can: D, I." in tab.locator("#notice").inner_text()
    node(tab, STUDENT, "D").click()
    node(tab, STUDENT, "L").click()
    assert "These can: G." in tab.locator("#notice").inner_text()
    assert tab.url.endswith("#x=D")


def test_names_are_only_text(visit):
    x, z, y = "</script>", "<img src=a onerror=alert(1)>", "a&y=b #c+%"
    graph = Graph([(x, z), (y, z)])
    tab = visit(indep.explore(graph, title="</title><script>alert(2)</script>").html)
    node(tab, graph, x).click()
    node(tab, graph, z).click()
    node(tab, graph, y).click(modifiers=["Shift"])
    tab.reload()
    assert verdict(tab).startswith(squeezed(f"{x} ⊥ {y} | {z} is not implied"))
    assert squeezed(f"{x} → {z} ← {y}") in verdict(tab)
    assert node(tab, graph, x).text_content() == x
    assert tab.locator("h1").inner_text() == "</title><script>alert(2)</script>"
    assert tab.locator("img").count() == 0


def test_every_awkward_name_survives_the_address(visit):
    names = [*AWKWARD, 1, "1", (0, 1)]
    graph = Graph([("hub", name) for name in names])
    tab = visit(indep.explore(graph, observe=[]).html)
    verdict(tab)
    for name in names:
        node(tab, graph, name).press("1")
        tab.evaluate("dispatchEvent(new HashChangeEvent('hashchange'))")
        assert "first node" in node(tab, graph, name).get_attribute("aria-label")


def test_in_a_notebook(visit):
    tab = visit(indep.explore(STUDENT)._repr_html_() + indep.quiz(STUDENT)._repr_html_())
    page, sheet = tab.frames[1:]
    node(page, STUDENT, "D").click()
    node(page, STUDENT, "I").click(modifiers=["Shift"])
    assert verdict(page) == said(STUDENT, "D _|_ I")
    assert not sheet.locator(".short").first.is_visible()
    sheet.get_by_text("Solution", exact=True).first.click()
    assert sheet.locator(".short").first.inner_text() in ("Yes.", "No.")
    for frame in (page, sheet):
        frame.wait_for_function("() => document.documentElement.scrollHeight <= innerHeight")


@pytest.mark.parametrize("solutions", [False, True])
def test_sheets_fit_a_phone_and_keep_names_as_text(visit, solutions):
    graph = Graph('"</script>" -> "<img src=a>" <- B -> C; "<img src=a>" -> D')
    sheet = indep.quiz(graph)
    tab = visit(sheet.render("html", solutions=solutions), **PHONE)
    assert tab.locator("li").count() == len(sheet.problems)
    assert tab.locator(".short").count() == len(sheet.problems) * solutions
    assert "</script>" in tab.locator("ol").inner_text()
    assert tab.locator("img, script").count() == 0
    assert tab.evaluate("document.documentElement.scrollWidth") == 360
