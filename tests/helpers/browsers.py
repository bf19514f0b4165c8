"""Chromium, for the tests of the pages."""

import shutil

import pytest
from playwright.sync_api import sync_playwright

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
FOCUS_SHOWS = """(() => {
  const { x, y } = document.activeElement.getBoundingClientRect();
  return document.activeElement.contains(document.elementFromPoint(x + 2, y + 2));
})()"""
ROWS = ".scores tbody tr:visible a"


@pytest.fixture(name="browser", scope="module")
def browser_fixture():
    if not CHROMIUM:
        pytest.skip("needs chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture(name="visit")
def visit_fixture(browser, room):
    """Open a page. It fails the test if the browser complains, or fetches anything but a page."""
    page, troubles = browser.new_page(), []
    page.set_default_timeout(20_000)
    for event in ("console", "pageerror", "dialog"):
        page.on(event, lambda trouble: troubles.append(trouble))
    page.on("request", lambda r: r.is_navigation_request() or troubles.append(r))

    def go(name="report.html"):
        page.goto((room.out / name).as_uri())
        return page

    yield go
    page.close()
    assert troubles == []
