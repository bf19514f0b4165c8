"""A report tells what the student's own code did, exactly as it is written."""

import re
import sys
from itertools import product

import pytest
from helpers import memory
from helpers.corpus import COPY, NO_LOW_ACE, SORT, UNVALIDATED, card, checked, edited, hand, script
from helpers.slip_trial import other_mistakes
from helpers.support import SOLUTION, python, write
from helpers.truth import untrue
from helpers.truth_corpus import FAULTS_OF_LOGIC, ROWS, STYLES

from pokerlab.checker.output.text_report import opening, paragraphs, render
from pokerlab.checker.reading.submission import load

OTHER_MISTAKES = dict(other_mistakes())
DRAFTS = "hasty-01 hasty-03 hasty-04 hasty-05 hasty-06 hasty-08 hasty-09 hasty-10 pasted-02"
DRAFTS += " pasted-03 pasted-05 clever-04 clever-06 longhand-04 longhand-08"


def faults_found(report):
    return [
        finding
        for part in report.by_urgency()
        for finding in part.findings
        if finding.kind != "later"
    ]


@pytest.mark.sampled(
    "main called twice",
    "conflict markers",
    "hand_type read too soon",
    "HIGH_CARD",
    "a test's spelling does not change the class",
)
@pytest.mark.parametrize("name", ROWS)
def test_a_report_is_true_and_has_what_the_student_needs(name):
    row, files = ROWS[name], edited(*ROWS[name].edits)
    report = checked(files)
    first = faults_found(report)[0]
    shown = [finding.edit.strip() for finding in faults_found(report) if finding.edit]
    assert untrue(files, report) == []
    assert re.search(row.says, " ".join([*first.lines, first.code or ""])), first
    assert len(shown) == len(row.shown) and all(map(str.startswith, shown, row.shown)), shown
    said = " ".join([*opening(report), paragraphs(faults_found(report))])
    assert not re.search(row.never, " ".join(said.split()))
    assert row.cost in (None, round(100 - report.score, 2))
    assert row.findings in (None, len(faults_found(report)))


@pytest.mark.slow
@pytest.mark.parametrize("code", ["input()\n1 / 0", "n = int(input())\n1 / n"])
def test_a_script_that_asks_is_said_to_run_if_it_does_for_a_person(code, tmp_path):
    files = edited(script("if __name__", f"{code}\nif __name__"))
    runs = python("test3.py", cwd=write(tmp_path, files), stdin="1\n").returncode == 0
    assert checked(files).runs == runs


@pytest.mark.sampled("a dataclass-no shuffle", "properties-no low ace")
@pytest.mark.parametrize(("style", "fault"), list(product(STYLES, FAULTS_OF_LOGIC)))
def test_right_lines_get_no_edit_in_any_style(style, fault):
    files = edited(*STYLES[style], FAULTS_OF_LOGIC[fault])
    report = checked(files)
    assert untrue(files, report) == [] and 96 < report.score < 100
    assert {finding.kind for finding in faults_found(report)} <= {"wrong", "note"}


@pytest.mark.sampled("JUnit-style bare assertion")
@pytest.mark.slow
@pytest.mark.parametrize("name", OTHER_MISTAKES)
def test_other_mistakes(name):
    files = OTHER_MISTAKES[name].files
    report = checked(files)
    assert untrue(files, report) == []
    assert report.score >= 83 or report.review


@pytest.mark.sampled("pasted-03")
@pytest.mark.parametrize("name", DRAFTS.split())
def test_a_draft_gets_a_true_report_that_fits_a_screen(name, public_data):
    folder = public_data / "drafts" / name
    files = {path.name: path.read_text(encoding="utf-8") for path in folder.glob("*.py")}
    report = checked(files)
    assert untrue(files, report) == []
    assert render(report, brief=True, width=79).count("\n") <= 25


@pytest.mark.sampled("raise ValueError")
@pytest.mark.parametrize(
    "body", ["raise ValueError", "while True: pass", "return object.__repr__(self)"]
)
def test_values_need_no_repr_and_stay_text(body):
    values = "[object(), '\\x1b[2J' * 99, str(object())], {object(), 2}, self._cards"
    files = edited(
        UNVALIDATED,
        card(re.compile(r"return RANK_NAMES.*"), body),
        hand("self.hand_type = FLUSH", f"x, y, z = {values}\n            x[y[z]]"),
    )
    message = checked(files).parts[2].findings[0].message
    assert "`z` holds 5 cards: [" in message and "`y` holds 2 items: {2, <object>}" in message
    assert "\\x1b" in message and not re.search("\x1b|0x", message) and len(message) < 400


@pytest.mark.sampled("recursion")
@pytest.mark.slow
@pytest.mark.parametrize(
    "code",
    [
        "n = sum(range(10**13))  # Here",
        "for n in range(10**13):  # Here\n            hoard.append([n])\n            hoard += [n]",
        "for n in range(10**13):  # Here\n            self._check_cards()\n            n += 1",
        "self.deeper = lambda: self._check_cards() or self.deeper()  # Here\n        self.deeper()",
    ],
    ids=["one operation", "allocation", "a long loop", "recursion"],
)
def test_code_that_never_ends_is_blamed_at_its_own_line(code):
    setup = "import sys\n        sys.setrecursionlimit(10**8)\n        hoard = []"
    files = {name: SOLUTION[name] for name in ("card.py", "deck.py", "constants.py")}
    files["pokerhand.py"] = edited(hand(COPY, f"{COPY}\n        {setup}\n        {code}"))[
        "pokerhand.py"
    ]
    assert checked(files).parts[2].findings[0].code.count("# Here")


@pytest.mark.slow
@pytest.mark.parametrize(("turns", "score"), [(30_000, 100), (30_001, 99)])
def test_the_limit_on_a_loop(turns, score):
    assert checked(edited(card("", f"n = 0\nwhile n < {turns}:\n    n += 1\n"))).score == score


@pytest.mark.sampled("1501-False")
@pytest.mark.parametrize(("lines", "has_an_edit"), [(1500, True), (1501, False)])
def test_the_limit_on_a_file_that_is_edited(lines, has_an_edit):
    padding = "\n" * (lines - SOLUTION["test3.py"].count("\n"))
    report = checked(edited(script("", padding), script("deck.shuffle()", "deck.shuffle")))
    assert bool(faults_found(report)[0].edit) == has_an_edit


def test_a_helper_that_is_imported_is_never_dropped(tmp_path):
    helpers = {f"helper{n:02}.py": "" for n in range(60)}
    for name in ("helper00", "helper59"):
        files = edited(hand(SORT, f"import {name}\n        {SORT}"))
        assert name in load(write(tmp_path, files | helpers)).files
    every = "".join(f"import {name[:-3]}\n" for name in helpers)
    with pytest.raises(ValueError, match="limit of 50 helper modules"):
        load(write(tmp_path, edited(hand("", every))))


@pytest.mark.sampled("10**6")
@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.parametrize("size", ["10**6", "10**8"])
def test_all_of_a_checks_processes_stay_within_512_mb(tmp_path, size):
    hoard = f"hoard = []\nwhile True: hoard.append('x' * {size} + str(len(hoard)))\n"
    write(tmp_path, edited(card("", hoard)))
    command = [sys.executable, "-m", "pokerlab", "check", tmp_path]
    assert 300 < memory.peak_of_all(command) < 512


@pytest.mark.slow
def test_code_that_needs_much_memory_gets_it():
    assert (
        checked(
            edited(script("import math", "import math\nroom = 'x' * 3 * 10**8"), NO_LOW_ACE)
        ).score
        == 96.8
    )
