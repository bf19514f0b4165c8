"""The report keeps the teacher's place, in Chromium and in Firefox."""

import base64
import io
import json
import re
import shutil
import time

import pytest
from helpers.browsers import FOCUS_SHOWS
from helpers.classroom import work
from helpers.support import VOICES
from marionette_driver.marionette import Marionette
from pypdf import PdfReader

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
# The higher the number, the lower the score. Each tenth student has nothing that can be read.
CLASS = {
    f"Zoë {n:02}/": work(n / 2, f"topic: Mistake {n % 2}") if n % 10 else {"p.rar": ""}
    for n in range(1, 61)
}
ROWS = "[...document.querySelectorAll('.scores tbody tr:not([hidden]) a')].map(a => a.textContent)"


class Teacher:
    """Drives either browser, given its way to work out a JavaScript expression."""

    def __init__(self, ask, click):
        self.ask, self.click = ask, click

    def until(self, expression):
        deadline = time.monotonic() + 60
        while not self.ask(expression):
            assert time.monotonic() < deadline, expression
            time.sleep(0.05)

    def follow(self, selector, name):
        self.click(selector)
        self.until(f"document.querySelector('h1')?.textContent.includes('{name}')")
        self.until("document.readyState == 'complete'")

    def is_back_at(self, name, within):
        self.until(f"document.querySelector('{within} a:focus')?.textContent.trim() == '{name}'")
        self.until(FOCUS_SHOWS)


@pytest.fixture
def chromium(room, visit):
    room.grade(CLASS)
    page = visit()

    def ask(expression):
        # A string, unlike an array, can still be read if the page navigates meanwhile.
        return json.loads(page.wait_for_function(f"JSON.stringify([{expression}])").json_value())[0]

    return Teacher(ask, page.click), page.go_back


@pytest.fixture(scope="module")
def marionette(tmp_path_factory):
    if not FIREFOX:
        pytest.skip("needs Firefox on PATH")
    folder = tmp_path_factory.mktemp("firefox")
    driver = Marionette(
        bin=FIREFOX, headless=True, port=0, workspace=str(folder), gecko_log=str(folder / "log")
    )
    driver.start_session()
    yield driver
    driver.cleanup()


@pytest.fixture
def firefox(room, marionette):
    room.grade(CLASS)
    marionette.navigate((room.out / "report.html").as_uri())

    def ask(expression):
        return marionette.execute_script(f"return {expression}")

    def click(selector):
        marionette.find_element("css selector", selector).click()

    return Teacher(ask, click), marionette.go_back


@pytest.fixture(params=["chromium", pytest.param("firefox", marks=pytest.mark.slow)])
def driven(request):
    return request.getfixturevalue(request.param)


def test_going_through_the_weakest_students(driven):
    teacher, back = driven
    teacher.click("a[data-kind='70']")
    teacher.click("[data-name=total] button")
    rows = teacher.ask(ROWS)
    assert rows == [f"Zoë {n}" for n in range(59, 40, -1) if n != 50]

    teacher.follow(".scores a[href*='_42']", "Zoë 42")
    back()
    teacher.is_back_at("Zoë 42", ".scores")
    assert teacher.ask(ROWS) == rows

    teacher.follow(".scores a[href*='_51']", "Zoë 51")
    teacher.follow("[rel=next]", "Zoë 49")
    teacher.follow("[rel=next]", "Zoë 48")
    teacher.follow("[rel=prev]", "Zoë 49")
    teacher.follow(".back", "class report")
    teacher.is_back_at("Zoë 49", ".scores")
    assert teacher.ask(ROWS) == rows


def test_next_skips_pages_that_a_later_run_deleted(room, driven):
    teacher, back = driven
    teacher.follow(".scores a[href*='_56']", "Zoë 56")
    room.override("student,part,score\nZoë 57,drop,\nZoë 60,drop,\n")
    room.grade()
    teacher.follow("[rel=next]", "Zoë 58")
    assert teacher.ask("document.querySelector('[rel=prev]').textContent") == "Previous: Zoë 56"
    back()
    teacher.until("document.querySelector('h1')?.textContent.includes('Zoë 56')")
    teacher.follow("[rel=next]", "Zoë 58")
    room.override("student,part,score\nZoë 57,drop,\nZoë 59,drop,\nZoë 60,drop,\n")
    room.grade()
    teacher.follow("[rel=next]", "class report")
    teacher.is_back_at("Zoë 58", ".scores")


def test_a_comparison_keeps_the_place_in_the_list(room, visit):
    files = VOICES["while_loops"]
    room.grade({"ann/": 0, "bo/": files, "cy/": 0, "dee/": files})
    page = visit()

    def follow(selector):
        page.click(selector)
        page.wait_for_load_state()  # The script that fills in the links is at the page's end.

    follow(".scores a[href*=bo]")
    follow("text=Compare them")
    assert page.inner_text("[rel=next]") == "Next: cy"
    assert page.inner_text(".position") == "2 of 4: bo"
    follow("h1 a[href*='bo.html']")
    assert page.inner_text(".position") == "2 of 4"
    page.click("[rel=next]")
    page.wait_for_selector("h1:has-text('cy')")


@pytest.mark.slow
def test_going_through_a_mistake_and_the_questions(driven):
    teacher, back = driven
    teacher.click("[id^=mistake-] summary")
    teacher.follow("details[open] a[href*='_57']", "Zoë 57")
    teacher.follow("[rel=next]", "Zoë 59")
    assert teacher.ask("document.querySelector(':target .topic').textContent") == "Mistake 1"
    assert teacher.ask("document.querySelector('[rel=next]').hidden")
    teacher.follow(".back", "class report")
    teacher.is_back_at("Zoë 59", "[id^=mistake-][open]")

    teacher.click("[id^=needs-] summary")
    teacher.follow("[id^=needs-] a[href*='_20']", "Zoë 20")
    back()
    teacher.is_back_at("Zoë 20", "[id^=needs-][open]")
    teacher.follow("[id^=needs-] a[href*='_20']", "Zoë 20")
    teacher.follow("[rel=next]", "Zoë 30")
    teacher.follow(".back", "class report")
    teacher.is_back_at("Zoë 30", "[id^=needs-][open]")
    assert teacher.ask("document.querySelectorAll('details[open]').length") == 2


@pytest.mark.slow
def test_firefox_prints_collapsed_lists(firefox, marionette):
    teacher, _ = firefox
    assert teacher.ask("document.querySelectorAll('details[open]').length") == 0
    pdf = base64.b64decode(marionette._send_message("WebDriver:Print", {}, key="value"))
    text = " ".join(sheet.extract_text() for sheet in PdfReader(io.BytesIO(pdf)).pages)
    mistakes = text.rpartition("What to teach again")[2].partition("Final grades")[0]
    assert len(re.findall(r"Zoë\s+\d\d", mistakes)) == 54
    assert teacher.ask("document.querySelectorAll('details[open]').length") == 0
