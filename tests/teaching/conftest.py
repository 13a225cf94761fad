import shutil

import pytest

FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-sync"]


@pytest.fixture(scope="package")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if path is None:
        pytest.skip("Chromium is not on PATH")
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=path, args=FLAGS)
        yield browser
        browser.close()


@pytest.fixture
def visit(browser, tmp_path):
    """Open HTML from a file. The test fails on any console message, dialog or other request."""
    contexts, complaints = [], []

    def visit(html, address="", **device):
        file = tmp_path / f"page{len(contexts)}.html"
        file.write_text(html, encoding="utf-8")
        contexts.append(browser.new_context(offline=True, **device))
        tab = contexts[-1].new_page()
        tab.set_default_timeout(10_000)
        for event in ("console", "pageerror", "dialog"):
            tab.on(event, lambda complaint: complaints.append(str(complaint)))
        tab.on("request", lambda r: r.url == file.as_uri() or complaints.append(r.url))
        tab.goto(file.as_uri() + address)
        return tab

    yield visit
    for context in contexts:
        context.close()
    assert not complaints
