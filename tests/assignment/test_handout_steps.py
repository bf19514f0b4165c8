"""The assignment done step by step, as the handout has it, and the report on the way."""

import io
import os
import re
import sys

import pytest
from helpers.corpus import NO_SORT, STRAIGHT, checked, edited, hand, lost, suite
from helpers.support import ROOT, SOLUTION, python, write

from pokerlab.assignment.settings import Assignment
from pokerlab.assignment.starter import starter_files
from pokerlab.checker.findings import Kind
from pokerlab.checker.output.text_report import DOES_NOT_RUN, render
from pokerlab.cli import terminal

SIGN = [("YOUR NAME", "Sample Student"), ("TODAY'S DATE", "24 Sept")]
LT = "    def __lt__(self, other):\n        return self.rank < other.rank\n"
EQ = "    def __eq__(self, other):\n        # By rank\n        return self.rank == other.rank\n"
CARD_TESTS = """    def test_more(self):
        # Each way round
        self.assertFalse(Card(9, "S") < Card(2, "C"))
        self.assertTrue(Card(9, "S") == Card(9, "C"))
        self.assertFalse(Card(9, "S") == Card(8, "S"))
"""
INIT = """    def __init__(self, the_array):
        super().__init__()
        self._cards = list(the_array)
        self.hand_type = UNCLASSIFIED
"""
FULL_HOUSE = """        elif a == c and d == e or a == b and c == e:
            self.hand_type = FULL_HOUSE
        else:
            self.hand_type = NO_PAIR
"""
ONE_MORE_TEST = """    def test_no_pair(self):
        self.assertEqual(type_of("KC 2D 9H 4S 7C"), NO_PAIR)
"""
DECKS = "    for _ in range(2000):\n        deck = Deck()\n        deck.shuffle()\n"
HANDS = (
    "        for _ in range(5):\n            hand = PokerHand([deck.deal() for _ in range(5)])\n"
)
COUNT = "            hand.classify()\n            counts[hand.hand_type] += 1\n"
# The file, its next TODO's new text (None for the whole answer), and the part then in hand.
STEPS = [
    ("card.py", LT, "card"),
    ("card.py", EQ, "test2a"),
    ("test2a.py", CARD_TESTS, "pokerhand"),
    ("pokerhand.py", "", "pokerhand"),
    ("pokerhand.py", INIT, "pokerhand"),
    ("pokerhand.py", "", "pokerhand"),
    ("pokerhand.py", FULL_HOUSE, "pokerhand"),
    ("pokerhand.py", None, "test2b"),
    ("test2b.py", ONE_MORE_TEST, "test2b"),
    ("test2b.py", None, "test3"),
    ("test3.py", DECKS, "test3"),
    ("test3.py", HANDS, "test3"),
    ("test3.py", COUNT, "test3"),
]


def on_the_way():
    files = {name: text for name, text in starter_files(Assignment()).items() if name in SOLUTION}
    for name, new, in_hand in STEPS:
        text = re.sub(r" *# TODO.*\n", lambda _, new=new: new or "", files[name], count=1)
        text = text.replace("class PokerHand:", "class PokerHand(Deck):")
        for placeholder, own in SIGN:
            text = text.replace(placeholder, own)
        files[name] = SOLUTION[name] if new is None else text
        yield dict(files), in_hand


@pytest.mark.slow
def test_each_step_fits_a_screen_and_none_lowers_the_score():
    scores = [7]
    for files, in_hand in on_the_way():
        report = checked(files)
        text = render(report, brief=True, width=79)
        scores.append(report.score)
        assert text.count("\n") <= 25 and text.split("\n")[2].startswith(in_hand), text
        assert DOES_NOT_RUN not in text
        whole = " ".join(render(report).split())
        faults = [f for part in report.parts for f in part.findings if f.kind != Kind.LATER]
        assert all(fault.message in whole for fault in faults)
    assert scores == sorted(scores) and scores[-1] > 90


def test_the_handouts_examples_print_what_they_say():
    page = (ROOT / "docs/assignment.md").read_text(encoding="utf-8")
    examples = re.findall(r"(?s)```python\n(.*?)```", page)
    book, tests, hand = examples
    done = python("-c", f"{book}{tests}unittest.main()")
    assert done.returncode == 0 and "Ran 2 tests" in done.stderr
    for code in (book, hand):
        said = re.findall(r"(?m)^print.*  # (.*)", code)
        assert python("-c", code, cwd=ROOT).stdout.splitlines() == said


def test_tests_that_share_a_name_are_pointed_out_at_no_cost():
    files = edited(
        suite(
            "def test_no_pair", "def test_a(self): pass\n    def test_a(self): pass\n    def test_a"
        ),
    )
    report = checked(files)
    (hidden,) = report.parts[3].findings
    assert report.score == 100
    assert "The same goes for test_a at line" in hidden.message


@pytest.mark.sampled("edit1-class PokerHand-inherit")
@pytest.mark.parametrize(
    ("edit", "code", "words"),
    [
        (NO_SORT, "elif d == e", "Sort self._cards"),
        (hand("PokerHand(Deck)", "PokerHand"), "class PokerHand", "inherit"),
        (hand("= TWO_PAIR", "= FULL_HOUSE"), "elif a == b and", "gives FULL_HOUSE to some"),
        (
            hand("self._is_straight() and", "self._is_straight() and e.rank - a.rank == 4 and"),
            "e.rank - a.rank == 4",
            "in one suit is a straight flush",
        ),
        (
            hand(
                STRAIGHT, "[x.rank for x in self._cards] == range(a.rank, a.rank + 5) or ace_is_low"
            ),
            "== range(",
            "never equals a range",
        ),
    ],
)
def test_a_wrong_answer_has_a_place_and_a_hint_that_fits(edit, code, words):
    report = checked(edited(edit))
    part = report.parts[2]
    assert code in part.findings[0].code and words in part.findings[0].message
    if part.findings[0].kind == Kind.WRONG and part.findings[0].hand and edit != NO_SORT:
        assert lost(report)["pokerhand"] == round(1.6 * [*part.checklist.values()].count(False), 2)


class Terminal(io.TextIOWrapper):
    def isatty(self):
        return True


def test_a_check_says_what_it_is_doing_and_then_erases_that(monkeypatch):
    monkeypatch.setattr(sys, "stderr", Terminal(screen := io.BytesIO(), "utf-8"))
    with terminal.working() as tell:
        tell("running your code")
    status, erased, _ = screen.getvalue().split(b"\r")
    assert b"Checking: running your code" in status and erased == b" " * len(status)


def test_the_report_is_written_a_line_at_a_time(cli, tmp_path, monkeypatch):
    writes = []
    monkeypatch.setattr(sys, "stdout", io.StringIO())
    monkeypatch.setattr(sys.stdout, "write", writes.append)
    cli("check", write(tmp_path, {"card.py": ""}), "--all")
    assert len(writes) > 20 and max(text.count(os.linesep[-1]) for text in writes) == 1


def test_help_puts_the_course_first(cli):
    commands = re.findall(r"(?m)^    (\w+)", cli("--help")[1])
    assert commands[:4] == ["check", "submit", "settings", "starter"] and len(commands) == 11
