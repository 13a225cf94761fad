"""The page in Chromium. `visit` fails on a console message or a request."""

import time
from itertools import combinations
from random import Random
from urllib.parse import quote

import pytest

import indep
from indep import Graph
from tests.strategies import AWKWARD
from tests.teaching import pages

STUDENT = indep.example("student")
PHONE = {"viewport": {"width": 390, "height": 700}, "has_touch": True, "is_mobile": True}


def node(tab, graph, name):
    return tab.locator(f".node-{graph.nodes.index(name)}")


def click(tab, graph, *names):
    for name in names:
        node(tab, graph, name).click()


def text(tab, part="headline"):
    return tab.locator(f"#{part}").inner_text()


def shown_graph(tab):
    """The graph as the library reads the page's text of it."""
    return Graph(tab.evaluate("toText(graph)"))


def edit(visit, graph, **device):
    tab = visit(indep.explore(graph).html, **device)
    tab.get_by_role("button", name="Edit").click()
    return tab


def type_text(tab, typed):
    tab.locator("#text").fill(typed)
    tab.get_by_text("Use this text").click()


def test_the_search_is_pythons_on_every_graph_of_four_nodes(visit):
    pages.compare_with_python(visit(indep.explore(STUDENT).html).evaluate, pages.four_node_cases())


def test_the_search_is_pythons_on_large_graphs_with_roles(visit):
    pages.compare_with_python(visit(indep.explore(STUDENT).html).evaluate, pages.large_cases(60))


@pytest.mark.parametrize(
    "source",
    [
        "a -> c <- b; a -> d <- b; c -- d; e -- a",
        "a o-> c <-o b; c -> d; e o-o a",
        "mag { a -- b -> c <-> d; c -> e }",
        "linear-cyclic { a -> x -> y -> x; b -> y }",
        "cyclic { a -> x -> y -> z -> x; b -> y; z -> c; b <-> z; c -> d -> c }",
    ],
)
def test_other_kinds_answer_as_in_python_and_can_be_moved_but_not_rewired(visit, source):
    graph = Graph(source)
    tab = edit(visit, graph)
    node(tab, graph, "a").press("Shift+ArrowLeft")
    tab.reload()
    assert "graph=" in tab.url
    assert (text(tab, "notice"), shown_graph(tab)) == ("", graph)
    pages.compare_with_python(tab.evaluate, [(graph, pages.every_question(graph))], typed=False)
    tab.get_by_role("button", name="Edit").click()
    click(tab, graph, "a", graph.nodes[3])
    assert "changes the edges only of" in text(tab, "notice")
    assert shown_graph(tab) == graph


def test_two_clicks_choose_the_pair_and_later_ones_observe(visit):
    asia = indep.example("asia")
    tab = visit(indep.explore(asia).html)
    click(tab, asia, "tub")
    assert tab.locator("#bands .reached").count() == len(indep.reachable(asia, "tub"))
    click(tab, asia, "smoke")
    assert text(tab) == "tub and smoke are independent."
    click(tab, asia, "xray")
    assert text(tab) == "tub and smoke are connected given xray."
    assert "opened by its observed descendant xray" in text(tab, "why")
    assert "particular numbers could" in text(tab, "why")
    notes = tab.locator("#notes text").all_text_contents()
    assert notes == ["collider", "opened by xray", "chain", "unobserved"]
    click(tab, asia, "xray", "tub")
    assert text(tab).startswith("smoke is connected to")


def test_the_address_keeps_the_question(visit):
    tab = visit(indep.explore(STUDENT).html)
    click(tab, STUDENT, *"DSLI")
    assert tab.url.endswith("#x=D&y=S&given=I&given=L")
    tab.reload()
    assert text(tab) == "D and S are independent given I, L."
    tab.evaluate("location.hash = 'x=D&y=I'")
    tab.get_by_text("D → G ← I", exact=True).wait_for()


@pytest.mark.parametrize(
    ("address", "notice"),
    [
        *((each, "does not have") for each in ("x=Q", "x=D&y=D", "y=D", "x=D&given=L", "x=D&x=S")),
        ("x=%3Cimg%20src=a%3E&%E0%A4", "does not have"),
        ("graph=a+-%3E", "expected a node"),
        ("graph=" + quote("a -> b -> a"), "cycle"),
        ("graph=" + quote('a [pos="1e99,0"]'), "two numbers"),
        ("graph=" + quote("a [__proto__]"), "no attribute"),
        ("graph=" + quote("{" * 5000), "expected a node"),
        ("graph=" + quote("{%s} -> {%s}" % ((" ".join(map(str, range(900))),) * 2)), "at most"),
        ("graph=" + "a;" * 300_000, "longer than"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_link_says_so_and_leaves_the_pages_own_graph(visit, address, notice):
    tab = visit(indep.explore(STUDENT, observe=["G"]).html, f"#{address}")
    assert notice in text(tab, "notice")
    assert (text(tab), shown_graph(tab)) == ("Click two nodes.", STUDENT)


def test_a_page_opens_on_its_claim_but_not_after_starting_again(visit):
    tab = visit(indep.explore(STUDENT, "D _|_ S | L").html)
    assert text(tab) == "D and S are connected given L."
    tab.keyboard.press("Escape")
    tab.reload()
    assert text(tab) == "Click two nodes."


def test_any_run_of_keys_leaves_a_question_that_the_address_repeats(visit):
    tab, random = visit(indep.explore(STUDENT).html), Random(1)
    for _ in range(40):
        node(tab, STUDENT, random.choice(STUDENT.nodes)).press(random.choice(["1", "2", "o", " "]))
        pairs = [part.split("=") for part in tab.url.partition("#")[2].split("&") if part]
        x, y, given = ([v for k, v in pairs if k == key] for key in ("x", "y", "given"))
        outcome = y and (
            "separated" if indep.separated(STUDENT, x, y, given=given) else "connected"
        )
        assert tab.locator("body").get_attribute("data-outcome") == (outcome or "")


def test_a_node_that_cannot_be_taken_says_why(visit):
    graph = Graph(STUDENT, latent="I")
    tab = visit(indep.explore(graph, observe="G", ask=["D", "S"]).html)
    for name, notice in [("L", "Choose among D, S."), ("D", ""), ("S", ""), ("L", "observe G.")]:
        click(tab, graph, name)
        assert text(tab, "notice").endswith(notice)
    click(tab, graph, "I")
    assert "I is hidden" in text(tab, "notice")
    assert tab.url.endswith("#x=D&y=S")


def test_editing_by_mouse_with_undo(visit):
    graph = Graph("A -> B -> C")
    tab = edit(visit, graph)
    steps = [graph]

    def now(expected):
        assert shown_graph(tab) == Graph(expected)
        steps.append(Graph(expected))

    tab.get_by_text("Add node").click()
    now("A -> B -> C; D")
    tab.get_by_label("Name").fill("wet grass")
    tab.get_by_label("Name").press("Enter")
    now('A -> B -> C; "wet grass"')
    tab.get_by_role("button", name="Latent", exact=True).click()
    now('A -> B -> C; "wet grass" [latent]')
    click(tab, graph, "C")
    now('A -> B -> C <- "wet grass"; "wet grass" [latent]')
    box = tab.get_by_label("A → B").bounding_box()
    tab.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    tab.get_by_role("button", name="Reverse").click()
    now('A <- B -> C <- "wet grass"; "wet grass" [latent]')
    tab.get_by_role("button", name="Remove").click()
    now('A; B -> C <- "wet grass"; "wet grass" [latent]')
    click(tab, graph, "B")
    tab.get_by_role("button", name="Remove").click()
    now('A; C <- "wet grass"; "wet grass" [latent]')
    assert (
        shown_graph(visit(indep.explore(graph).html, "#" + tab.url.partition("#")[2])) == steps[-1]
    )
    for earlier in steps[-2::-1]:
        tab.get_by_role("button", name="Undo").click()
        assert shown_graph(tab) == earlier
    assert "graph=" not in tab.url


def test_editing_by_keyboard_alone(visit):
    graph = Graph("A -> B")
    tab = visit(indep.explore(graph).html)
    tab.get_by_role("button", name="Edit").press("Enter")
    node(tab, graph, "A").focus()
    for key in ["n", "F2", "Z", "Enter", "l", "Shift+Tab", "Enter", "Shift+Tab", "Shift+Tab", "r"]:
        tab.keyboard.press(key)
    assert shown_graph(tab) == Graph("A -> B -> Z; Z [latent]")
    tab.keyboard.press("Delete")
    assert shown_graph(tab) == Graph("A -> B; Z [latent]")
    tab.keyboard.press("Control+z")
    assert len(shown_graph(tab).edges) == 2


def test_a_cycle_is_refused_and_shown(visit):
    tab = edit(visit, STUDENT)
    click(tab, STUDENT, "L", "D")
    assert text(tab, "notice") == "That would make a cycle: D → G → L → D."
    assert tab.locator(".node.on-cycle").all_text_contents() == ["D", "G", "L"]
    assert shown_graph(tab) == STUDENT


@pytest.mark.parametrize(
    "typed",
    [
        "a -> {b c} <- d; b <-> c # a comment",
        "dag { x [exposure] u [hidden] u -> x u -> y x -> y }",
        'x_{ij} → "blood type" ← Y\'; k [fixed]; k -> take-home; w [plate="N"]',
        "a -- b -- c -- a\r\nd",
        "o -> b; a -> o",
    ],
)
def test_typed_text_is_read_as_the_library_reads_it(visit, typed):
    tab = edit(visit, STUDENT)
    type_text(tab, typed)
    assert (text(tab, "notice"), shown_graph(tab)) == ("", Graph(typed))
    places = [said["pos"] for said in shown_graph(tab).attributes.values()]
    assert len(set(places)) == len(places)


def test_typed_text_that_would_be_misread_is_refused(visit):
    tab = edit(visit, STUDENT)
    for typed in ["a b", "a-b", "a [latnet]", "a -> b [latent]", "a -> b -- c", "a -> ... -> z",
                  '"X[t-1]" -> "X[t]"', "X[t-1] -> X[t]", "a o-> b", "a -> a", "C# -> D",
                  "a -> b [decorative]", "a [latent=no]", "dag { a } b"]:  # fmt: skip
        type_text(tab, typed)
        assert text(tab, "notice"), typed
        assert shown_graph(tab) == STUDENT


def test_a_dragged_node_is_copied_with_its_place_for_a_figure(visit):
    tab = edit(visit, STUDENT, permissions=["clipboard-read", "clipboard-write"])
    box = node(tab, STUDENT, "L").bounding_box()
    tab.mouse.move(box["x"] + 20, box["y"] + 20)
    tab.mouse.down()
    tab.mouse.move(5, 90, steps=4)
    tab.mouse.up()
    tab.get_by_text("Copy as text").click()
    copied = Graph(tab.evaluate("navigator.clipboard.readText()"))
    at = {k: tuple(map(int, said["pos"].split(","))) for k, said in copied.attributes.items()}
    assert copied == STUDENT
    assert min(at, key=lambda k: at[k][0]) == min(at, key=lambda k: at[k][1]) == "L"
    assert indep.draw(copied).svg != indep.draw(STUDENT).svg


def test_touch_drags_a_node_pans_and_pinches(visit):
    tab = edit(visit, STUDENT, **PHONE)
    screen = tab.context.new_cdp_session(tab)

    def gesture(*frames):
        for kind, points in zip(("touchStart", "touchMove", "touchMove"), frames, strict=True):
            touches = [{"x": x, "y": y, "id": k} for k, (x, y) in enumerate(points)]
            screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": touches})
        screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    tab.evaluate("scrollTo(0, 0)")
    box, other = (node(tab, STUDENT, name).bounding_box() for name in "LD")
    x, y = box["x"] + 15, box["y"] + 15
    gesture([(x, y)], [(x + 30, y)], [(x + 60, y)])
    assert node(tab, STUDENT, "L").bounding_box()["x"] == pytest.approx(box["x"] + 60, abs=2)
    gesture([(25, y)], [(45, y)], [(65, y)])
    assert node(tab, STUDENT, "D").bounding_box()["x"] == pytest.approx(other["x"] + 40, abs=2)
    gesture([(30, y), (70, y)], [(30, y), (90, y)], [(30, y), (110, y)])
    assert node(tab, STUDENT, "D").bounding_box()["width"] > 1.7 * other["width"]
    tab.get_by_role("button", name="Fit").tap()
    for name in "DS":
        node(tab, STUDENT, name).tap()
    assert ("D", "->", "S") in shown_graph(tab).edges


@pytest.mark.parametrize("dragging", [False, True], ids=["view", "node"])
def test_a_tap_straight_after_a_swipe_is_not_lost(visit, dragging):
    tab = edit(visit, STUDENT, **PHONE)
    screen = tab.context.new_cdp_session(tab)
    tab.evaluate("scrollTo(0, 0); addEventListener('click', (e) => (window.clicked = e.target))")
    box = node(tab, STUDENT, "L").bounding_box()
    button = tab.get_by_role("button", name="Fit").bounding_box()
    x, y, start = box["x"] + 15 if dragging else 25, box["y"] + 15, time.time()
    for k, kind in enumerate(("touchStart", "touchMove", "touchMove", "touchEnd")):
        touches = [] if kind == "touchEnd" else [{"x": x + 30 * k, "y": y}]
        event = {"type": kind, "touchPoints": touches, "timestamp": start + k * 0.008}
        screen.send("Input.dispatchTouchEvent", event)
    tab.touchscreen.tap(button["x"] + 5, button["y"] + 5)
    assert tab.wait_for_function("() => window.clicked?.textContent").json_value() == "Fit"


@pytest.mark.parametrize("device", [{}, PHONE], ids=["desktop", "phone"])
def test_a_wide_graph_opens_whole_with_the_verdict_in_sight(visit, device):
    graph = Graph([("class", f"feature number {k}") for k in range(14)])
    tab = visit(indep.explore(graph, indep.Claim(*graph.nodes[1:3])).html, **device)
    size = tab.viewport_size
    for part in [tab.locator("#headline"), *tab.locator(".node").all()]:
        box = part.bounding_box()
        assert 0 <= box["x"] < box["x"] + box["width"] <= size["width"]
        assert 0 <= box["y"] < box["y"] + box["height"] <= size["height"]
    assert tab.evaluate("document.documentElement.scrollWidth") == size["width"]


CONTRASTS = """() => {
    const light = (colour) => colour.match(/[\\d.]+/g).slice(0, 3).map((c) => c / 255)
        .map((c) => (c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4))
        .reduce((sum, c, k) => sum + c * [0.2126, 0.7152, 0.0722][k], 0);
    const behind = (e) => {
        if (e.matches(".node")) return getComputedStyle(e.firstElementChild).fill;
        const colour = getComputedStyle(e).backgroundColor;
        return colour === "rgba(0, 0, 0, 0)" ? behind(e.parentElement) : colour;
    };
    return [...document.querySelectorAll("body :not(script, option, title, desc, :disabled)")]
        .filter((e) => e.checkVisibility() && [...e.childNodes].some((n) => n.data?.trim()))
        .map((e) => {
            const style = getComputedStyle(e);
            const pair = [e instanceof SVGElement ? style.fill : style.color, behind(e)].map(light);
            return (Math.max(...pair) + 0.05) / (Math.min(...pair) + 0.05);
        });
}"""


@pytest.mark.parametrize(("scheme", "paper"), [("light", "255"), ("dark", "22")])
def test_the_systems_colours_are_followed_with_enough_contrast(visit, scheme, paper):
    html = indep.explore(Graph(STUDENT, latent="I")).html
    for address in ("#x=D&y=S&given=L", "#x=D&y=L&given=G", "#x=Q"):
        tab = visit(html, address, color_scheme=scheme)
        tab.get_by_role("button", name="Edit").click()
        assert tab.evaluate("getComputedStyle(document.body).backgroundColor")[4:].startswith(paper)
        assert min(tab.evaluate(CONTRASTS)) >= 4.5


def test_the_legend_has_each_mark_that_is_shown_and_no_other(visit):
    graph = "k -> a -> d -> s <- b <-> u; k [fixed]; d [deterministic]; s [selected]; u [latent]"
    for source, address, keys in [
        (graph, "#x=a&y=b", "asked latent fixed deterministic selected spouse active"),
        (STUDENT, "#x=D&y=S&given=L", "asked given active opening"),
        (STUDENT, "#x=D&y=S", "asked blocked blocker"),
        (STUDENT, "#x=D", "asked reached"),
    ]:
        shown = visit(indep.explore(source).html, address).locator("#legend li:visible .key").all()
        assert [key.get_attribute("class").split()[-1] for key in shown] == keys.split()


def test_names_are_only_text(visit):
    x, z, y = "</script>", "<img src=a onerror=alert(1)>", "a&y=b #c+%"
    graph = Graph([(x, z), (y, z)])
    tab = visit(indep.explore(graph, title="</title><script>alert(2)</script>").html)
    click(tab, graph, x, y, z)
    tab.get_by_role("button", name="Edit").click()
    tab.get_by_text("Add node").click()
    tab.reload()
    assert text(tab) == f"{x} and {y} are connected given {z}."
    assert node(tab, graph, x).text_content() == x
    assert tab.locator("h1").inner_text() == "</title><script>alert(2)</script>"
    assert tab.locator("img").count() == 0


def test_every_awkward_name_survives_the_address(visit):
    graph = Graph([("hub", name) for name in [*AWKWARD, "__proto__", "constructor"]])
    tab = edit(visit, graph)
    node(tab, graph, "hub").press("Shift+ArrowUp")
    for name in graph.nodes:
        node(tab, graph, name).press("1")
        tab.evaluate("readAddress()")
        assert "first" in node(tab, graph, name).get_attribute("aria-label")
    assert shown_graph(tab) == graph


def test_in_a_notebook(visit):
    tab = visit(indep.explore(STUDENT)._repr_html_() + indep.quiz(STUDENT)._repr_html_())
    page, sheet = tab.frames[1:]
    click(page, STUDENT, "D", "I")
    assert text(page) == "D and I are independent."
    sheet.get_by_label("Yes").first.check()
    sheet.get_by_text("Check").first.click()
    assert sheet.locator(".short").inner_text() in ("Yes.", "No.")
    for frame in (page, sheet):
        frame.wait_for_function("() => document.documentElement.scrollHeight <= innerHeight")


def overlap(a, b):
    sides = (("x", "width"), ("y", "height"))
    return all(a[at] < b[at] + b[side] and b[at] < a[at] + a[side] for at, side in sides)


def test_long_names_wrap_as_in_a_figure_and_do_not_overlap(visit):
    causes = ["Access to prenatal care", "Maternal nutrition in pregnancy", "Socioeconomic status"]
    tab = visit(indep.explore([(cause, "Low birth weight") for cause in causes]).html)
    boxes = [each.bounding_box() for each in tab.locator(".node").all()]
    assert not any(overlap(a, b) for a, b in combinations(boxes, 2))
    assert tab.locator(".node-0 text").all_text_contents() == ["Access to", "prenatal care"]


def test_labels_of_copies_edges_and_plates_are_set_as_in_a_figure(visit):
    graph = Graph(r'a -> b [label="$\beta$"]; b -> c [beta="-0.2"]; c [plate="$\ell$"]')
    tab = visit(indep.explore(graph).html)
    assert tab.locator("#edges text, #plates text").all_text_contents() == ["ℓ", "β", "−0.2"]
    series = indep.unroll(r'z[t-1] -> z[t]; z[t] [label="$s_t$"]', 3)
    assert visit(indep.explore(series).html).locator(".node").all_text_contents() == [
        "s1", "s2", "s3",
    ]  # fmt: skip


@pytest.mark.parametrize(
    "graph", [indep.unroll("z[t-1] -> z[t]", 3), Graph("digraph { rankdir=LR; a -> b -> c }")]
)
def test_time_and_rankdir_run_to_the_right(visit, graph):
    assert visit(indep.explore(graph).html).evaluate("new Set(graph.nodes.map(n => n.y)).size") == 1


TREE = Graph([(f"n{k // 2}", f"n{k}") for k in range(2, 64)])


def test_a_node_is_found_by_name(visit):
    tab = visit(indep.explore(TREE).html)
    tab.get_by_label("Find a node").fill("N63")
    tab.keyboard.press("Enter")
    assert node(tab, TREE, "n63").bounding_box()["width"] > 40
    assert text(tab) == "Click two nodes."
    tab.keyboard.press("Enter")
    assert text(tab).startswith("n63 is connected to")
    tab.get_by_label("Find a node").fill("n64")
    tab.keyboard.press("Enter")
    assert text(tab, "notice") == "No node is called n64."


def test_a_tap_beside_a_tiny_node_is_meant_for_it(visit):
    tab = visit(indep.explore(TREE).html, **PHONE)
    box = node(tab, TREE, "n1").bounding_box()
    tab.mouse.click(box["x"], box["y"] - 12)
    assert text(tab).startswith("n1 is connected to")


def test_the_buttons_cover_no_node_of_a_fitted_graph(visit):
    tab = visit(indep.explore([(k, k + 1) for k in range(25)]).html, **PHONE)
    assert not overlap(tab.locator("#zoom").bounding_box(), tab.locator("#graph").bounding_box())


def test_a_moved_node_takes_its_edges_along_and_leaves_the_rest(visit):
    tab = edit(visit, TREE)
    drawn = "[...$('edges').children].map(edge => edge.innerHTML)"
    before = tab.evaluate(drawn)
    node(tab, TREE, "n2").press("Shift+ArrowUp")
    moved = tab.evaluate(drawn)
    assert sum(a != b for a, b in zip(before, moved, strict=True)) == 3
    assert tab.evaluate(f"drawGraph(graph), {drawn}") == moved
