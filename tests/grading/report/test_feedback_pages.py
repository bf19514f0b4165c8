"""Carets, traces and deductions, in a student's feedback file and on their page."""

import json
import re
from dataclasses import replace

import pytest
from helpers.support import SOLUTION, write

from pokerlab.checker.findings import Deduction, Finding, Kind, TraceLine

MARKUP = "<img src=x onerror=alert(1)>"
CRASH = Finding("Crash", "Expected ':'.", code="\tif x < 1", caret="        ^", kind=Kind.CRASH)
SLIP = Finding("Slip", "Add ().", code=f"f('{MARKUP}')", caret="  ^^^^^", edit=f"g('{MARKUP}')")
TRACE = [
    TraceLine("pokerhand.py", 1, f"x = '{MARKUP}'", f"{MARKUP}\x1b"),
    TraceLine("card.py", 1, "a < b", "4 < 2 is False"),
]
WRONG = Finding("Wrong", "Look again.", "2C 3D 4H 5S AC", "STRAIGHT", "NO_PAIR", trace=TRACE)
DEDUCTIONS = (Deduction(3, "A low ace"), Deduction(1, f"A slip in {MARKUP}"))


@pytest.fixture(name="detailed")
def detailed_fixture(room, monkeypatch):
    """A classroom whose checker gives the findings and deductions above for pokerhand."""

    def check(submission, assignment):
        report = room.check(submission, assignment)
        findings = [one.at("pokerhand.py", 2) for one in (CRASH, SLIP, WRONG)]
        parts = [
            replace(part, findings=findings, deductions=DEDUCTIONS)
            if part.name == "pokerhand"
            else part
            for part in report.parts
        ]
        return replace(report, parts=parts)

    monkeypatch.setattr("pokerlab.grading.grades.checking.check", check)
    return room


def test_the_page_shows_carets_traces_and_deductions_as_text(detailed, visit):
    detailed.grade({"ann/": 4})
    page = visit("students/ann.html")
    quoted = page.locator(".quoted").all_text_contents()
    assert quoted == ["if x < 1 ", f"f('{MARKUP}')", f"g('{MARKUP}')"]
    assert page.locator(".caret").all_text_contents() == [" ", "'<img"]
    assert page.locator(".trace tbody tr").all_inner_texts() == [
        f"1\tx = '{MARKUP}'\t{MARKUP}\\x1b",
        "card.py, line 1\ta < b\t4 < 2 is False",
    ]
    lost = page.locator(".deductions tr").all_inner_texts()
    assert lost == ["−3\tA low ace", f"−1\tA slip in {MARKUP}"]
    assert page.locator("img").count() == 0
    page.click(".trace a")
    assert page.inner_text(":target code") == "x = 1"


def test_deductions_explain_only_the_scores_that_the_checker_gave(detailed, visit):
    detailed.override("student,part,score\nbo,pokerhand,20\ncy,card,4\n")
    detailed.grade({"ann/": 4, "bo/": 4, "cy/": 4})
    for name in ("ann", "bo", "cy"):
        text = detailed.text(f"feedback/{name}.txt")
        assert re.search(r"\| if x < 1\n {19}\^\n", text) and "4 < 2 is False" in text
        assert ("-3  A low ace" in text) == ("Points lost" in text) == (name != "bo")
        caption = visit(f"students/{name}.html").inner_text("caption")
        assert caption.startswith("Not counted" if name == "bo" else "Points lost")
    assert "pokerhand  20/35" in detailed.text("feedback/bo.txt")


def test_a_report_saved_before_there_were_traces_is_still_shown(detailed):
    detailed.grade({"ann/": 4})
    for path in detailed.out.glob(".pokerlab/cache/*.json"):
        saved = json.loads(path.read_bytes())
        if isinstance(saved, dict):
            for part in saved["report"]["parts"]:
                del part["deductions"]
                for finding in part["findings"]:
                    del finding["trace"], finding["caret"]
            path.write_text(json.dumps(saved), encoding="utf-8")
    assert detailed.grade()[0] == 0
    for name in ("feedback/ann.txt", "students/ann.html"):
        text = detailed.text(name)
        assert "31/35" in text and "Look again." in text
        assert "Points lost" not in text and "2 is False" not in text


@pytest.mark.slow
def test_a_real_reports_deductions_add_up_on_the_page(room, visit, monkeypatch):
    monkeypatch.undo()  # Use the real checker.
    wrong = SOLUTION["pokerhand.py"].replace("c == d == e:  # x x", "c == d == a:  # x x")
    room.grade(write(room.folder / "class" / "ann", SOLUTION | {"pokerhand.py": wrong}).parent)
    page = visit("students/ann.html")
    points = page.locator(".deductions .tight").all_inner_texts()
    lost = sum(float(one.removeprefix("−")) for one in points)
    assert lost > 0 and lost == pytest.approx(100 - float(room.column("total")["ann"]))
    assert "THREE_OF_A_KIND" in page.locator(".trace").first.inner_text()
