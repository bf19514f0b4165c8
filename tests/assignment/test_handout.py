"""The handout: its text follows the settings, and its page is ready to post."""

import io
import re

import pytest
from helpers.support import ROOT, python, write
from pypdf import PdfReader

from pokerlab.assignment.settings import Assignment
from pokerlab.assignment.starter import handout, starter_files

NOTES = """\
notes = '''
**Due** Friday. $5 <script>alert(1)</script> <img src=x onerror=alert(1)>
![logo](logo.png) [Click](javascript:alert(1)) [Rules](rules.html)

## The cases
```
left open
'''
title = "</title><b>Lab 7"
"""


@pytest.fixture
def page_for(browser, cli, tmp_path):
    page, troubles = browser.new_page(), []
    for event in ("console", "pageerror", "dialog"):
        page.on(event, lambda trouble: troubles.append(trouble))
    page.on("request", lambda r: r.is_navigation_request() or troubles.append(r))

    def make(settings=""):
        write(tmp_path, {"s.toml": settings})
        assert cli("starter", tmp_path / "starter", "--settings", tmp_path / "s.toml")[0] == 0
        page.goto((tmp_path / "starter/assignment.html").as_uri())
        return page

    yield make
    page.close()
    assert troubles == []


@pytest.mark.parametrize(
    ("title", "heading"),
    [
        ("Lab 7", "Lab 7: Poker Hands"),
        ("Lab 7: Poker", "Lab 7: Poker"),
        ("Poker lab", "Poker lab"),
        ("Lab 7: Cards", "Lab 7: Cards"),
    ],
)
def test_the_subject_is_named_once(title, heading):
    files = starter_files(Assignment(title=title))
    for name in ("assignment.md", "card.py", "deck.py"):
        assert f"# {heading}" in files[name].splitlines()[:2]


def test_the_rubric_says_what_the_settings_are():
    assert "20 cases: the 18 above, and the straight and" in handout(Assignment())
    assert "18 cases: the 18 above. |" in handout(Assignment(ace_low="either"))


def test_the_page_has_the_whole_text_and_reads_on_a_phone_and_on_paper(page_for):
    page = page_for()
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    tables = page.locator("table").evaluate_all(
        "all => all.map(t => t.scrollWidth - t.clientWidth)"
    )
    assert tables == [0, 0, 0]
    for link in page.locator("a").all():
        link.click()
        assert page.inner_text(":target").lower().endswith(link.inner_text().lower())

    def words(text):
        return set(re.findall("[a-z]+", text.lower().replace("ﬁ", "fi").replace("ﬂ", "fl")))

    written = words((ROOT / "docs/assignment.md").read_text(encoding="utf-8")) - {"text"}
    assert written - words(page.inner_text("body")) == set()
    sheets = PdfReader(io.BytesIO(page.pdf(format="A4"))).pages
    assert len(sheets) <= 5 and "never replaces" in " ".join(sheets[-1].extract_text().split())


def test_the_teachers_notes_stay_inert(page_for):
    page = page_for(NOTES)
    assert page.title() == "</title><b>Lab 7" and page.inner_text("h1").startswith(page.title())
    assert page.locator("script, img, b, [href^=javascript]").count() == 0
    assert page.inner_text("strong") == "Due" and page.locator("[href='rules.html']").count() == 1
    assert "$5 <script>alert(1)</script>" in page.inner_text("body")
    assert page.inner_text("pre").strip() == "left open" and page.locator("#the-cases").count() == 1


def test_without_the_library_the_rest_is_written(tmp_path):
    done = python("-S", "-m", "pokerlab", "starter", tmp_path, cwd=ROOT)
    assert done.returncode == 0 and "For assignment.html too, run `pip install .`" in done.stdout
    assert (tmp_path / "check.pyz").exists() and not (tmp_path / "assignment.html").exists()
