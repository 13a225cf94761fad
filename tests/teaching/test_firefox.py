"""The page and a sheet in Firefox."""

import base64
import io
import shutil

import pytest
from pypdf import PdfReader

import indep
from indep import Graph
from tests.teaching import pages

STUDENT = indep.example("student")


@pytest.fixture(scope="module")
def firefox():
    webdriver = pytest.importorskip("selenium.webdriver")
    if not (driver := shutil.which("geckodriver")) or not shutil.which("firefox"):
        pytest.skip("Firefox and geckodriver are not on PATH")
    options = webdriver.FirefoxOptions()
    options.add_argument("--headless")
    options.set_preference("network.proxy.type", 0)
    with webdriver.Firefox(options, webdriver.FirefoxService(driver)) as browser:
        browser.set_script_timeout(120)
        yield browser


@pytest.fixture
def show(firefox, tmp_path):
    def show(html):
        (file := tmp_path / "page.html").write_text(html, encoding="utf-8")
        firefox.get(file.as_uri())
        return lambda selector: firefox.find_element("css selector", selector)

    return show


def run(firefox, function, argument=None):
    """`eval` of the window sees the page's own constants, which WebDriver's scripts do not."""
    return firefox.execute_script(
        "return window.eval(arguments[0])(arguments[1])", function, argument
    )


def test_the_search_is_pythons(firefox, show):
    html = indep.explore(STUDENT).html
    show(html.replace("script-src ", "script-src 'unsafe-eval' "))
    cases = [*pages.four_node_cases()[::7], *pages.large_cases(12)]
    pages.compare_with_python(lambda function, argument: run(firefox, function, argument), cases)


def test_clicking_editing_and_dragging(firefox, show):
    from selenium.webdriver import ActionChains

    find = show(indep.explore(STUDENT).html)
    d, _, _, s, el = (f".node-{k} rect" for k in range(5))
    for node in (d, s, el):
        ActionChains(firefox, 0).click(find(node)).perform()
    assert find("#headline").text == "D and S are connected given L."
    find("#edit").click()
    before = find(el).rect["x"]
    ActionChains(firefox).drag_and_drop_by_offset(find(el), 80, 0).perform()
    assert find(el).rect["x"] == pytest.approx(before + 80, abs=3)
    for node in (d, s):
        ActionChains(firefox, 0).click(find(node)).perform()
    firefox.refresh()
    find("#edit").click()
    assert Graph(find("#text").get_property("value")) == Graph(f"{STUDENT}; D -> S")


def test_both_fit_390_pixels(firefox, show):
    """Firefox has a least width for its window, so the page is put in a frame."""
    for html in (indep.explore(STUDENT)._repr_html_(), indep.quiz(STUDENT)._repr_html_()):
        firefox.switch_to.frame(show(f'<div style="width: 390px">{html}</div>')("iframe"))
        width, room = firefox.execute_script(
            "return [document.documentElement.scrollWidth, innerWidth]"
        )
        firefox.switch_to.default_content()
        assert width <= room == 390


def test_a_sheet_marks_itself_and_prints_whole(firefox, show):
    wide = Graph([("class", f"x{k}y") for k in range(14)])
    sheet = indep.quiz(wide, questions=1, topics="separation")
    find = show(sheet.render("html"))
    pdf = PdfReader(io.BytesIO(base64.b64decode(firefox.print_page())))
    printed = "".join(page.extract_text() for page in pdf.pages).replace(" ", "")
    assert all(node in printed for node in wide.nodes)
    find("label input").click()
    find("button").click()
    assert find(".mark").text == ("✓ Right." if sheet.problems[0].answer else "✗ Not right.")
