"""What the checker says of running a program is what Python, or pytest, does with it."""

import json
import re
import sys
import zipfile

import pytest
from helpers import memory
from helpers.corpus import ASSERTION, COPY, HEADER, card, checked, edited, hand, lost, script, suite
from helpers.slip_corpus import deck, everywhere
from helpers.support import SOLUTION, python, under, write

from pokerlab.assignment.settings import Assignment
from pokerlab.checker.reading.source import Source
from pokerlab.checker.running.jobs import Runs

NONE_FOR_FALSE = [
    card("return self.rank < other.rank", "if self.rank < other.rank:\n            return True"),
    ("test2a.py", re.compile(r"assertFalse\((.* < .*)\)"), r"assertEqual(\1, False)"),
]
PROGRAMS = {
    "right": edited(),
    "a type hint that is not imported": edited(hand("list[Card]", "List[Card]")),
    "UTF-16": edited() | {"card.py": SOLUTION["card.py"].encode("utf-16")},
    "None for False": edited(*NONE_FOR_FALSE),
    "a crash in __init__": edited(hand(COPY, "self._cards = the_array.cards")),
    "a crash in deal": edited(deck("self._cards.pop()", "self._cards.pop(60)")),
    "a deck of 104": edited(
        deck("in SUITS:", "in SUITS * 2:"), hand('raise ValueError(f"{card} is in', 'print(f"')
    ),
    "a crash that the script is spared": edited(script("", "\nif __name__ == 'x':\n    1 / 0\n")),
    "a wrong case in a file's name": {
        n.replace("deck", "Deck"): text for n, text in edited().items()
    },
}


@pytest.mark.sampled("UTF-16", "right")
@pytest.mark.parametrize("name", PROGRAMS)
def test_it_is_said_not_to_run_just_when_it_does_not(name, tmp_path):
    report, folder = checked(PROGRAMS[name]), write(tmp_path, PROGRAMS[name])
    runs = python("-S", "test3.py", "--decks", 200, cwd=folder).returncode == 0
    passes = python("-S", "-m", "unittest", cwd=folder).returncode == 0
    is_silent = not any(part.findings for part in report.parts)
    assert (report.runs, is_silent) == (runs, runs and passes and name != "a deck of 104")


@pytest.mark.sampled("Enum")
@pytest.mark.parametrize("kind", ["Enum", "IntEnum"])
def test_types_in_an_enum_are_supported(kind):
    names = re.findall(r"(?m)^(\w+) = \d", SOLUTION["constants.py"])
    members = "".join(f"    {name} = auto()\n" for name in names)
    files = edited(
        hand(re.compile(r"hand_type = (?=[A-Z])"), "hand_type = Kind."),
        hand("from constants import *\n", f"from enum import {kind}, auto\n"),
        hand("class Poker", f"class Kind({kind}):\n{members}\n\nclass Poker"),
        suite(ASSERTION, r"self.assertIs(\1, Kind.\2)"),
        suite("import PokerHand", "import Kind, PokerHand"),
        script("[hand.hand_type]", "[hand.hand_type.value - 1]"),
    )
    assert (checked(files).score, checked(files).review) == (100, [])


@pytest.mark.slow
def test_a_students_random_numbers_do_not_move_the_score():
    tests = f"""{HEADER}import random, time, unittest
from card import Card
from pokerhand import PokerHand
from constants import *
class Test(unittest.TestCase):
    def test_pairs(self):  # Some of the four shapes
        random.seed()
        for dice in random, random.Random(), random.Random(time.time()), random.SystemRandom():
            ranks = dice.sample(range(2, 15), 4)
            hand = PokerHand([Card(r, "C") for r in ranks] + [Card(ranks[0], "D")])
            hand.classify()
            self.assertEqual(hand.hand_type, ONE_PAIR)
"""
    reports = [checked(edited(suite(None, tests))) for _ in range(4)]
    assert all(report == reports[0] for report in reports) and reports[0].parts[3].score


PYTEST = """import pytest

@pytest.fixture
def number():
    return 3

@pytest.fixture
def doubled(number):
    yield 2 * number

@pytest.fixture(autouse=True, scope="module")
def prepared():
    pass

def test_through_a_fixture(doubled):
    assert doubled < 5

@pytest.mark.parametrize("a", [1, 2])
@pytest.mark.parametrize(("b", "c"), [(1, 2), (2, 4)], ids=["x", "y"])
def test_two_tables(a, b, c):
    assert a * b == c

def test_raises():
    with pytest.raises(ValueError, match="literal") as caught:
        int("x")
    assert caught.type is ValueError

def test_does_not_raise():
    with pytest.raises(ValueError):
        pass

def test_no_such_fixture(nothing):
    pass

class TestParent:
    def setup_method(self):
        self.n = 1

    @pytest.fixture
    def own(self):
        return 2

    def test_method(self, own):
        assert self.n == own

    @staticmethod
    def test_static():
        pass

class TestChild(TestParent):
    def setup_method(self, method):
        self.n = 2
"""


def test_the_runner_agrees_with_pytest(tmp_path):
    folder = write(tmp_path, {"test2a.py": PYTEST})
    out = python("-m", "pytest", "-v", "-p", "no:xdist", "test2a.py", cwd=folder).stdout
    real = re.findall(r"(?m)^test2a.py::(.*?)(?:\[.*\])? (PASSED|FAILED|ERROR|SKIPPED)", out)
    seen = Runs(Assignment()).one(
        {"test2a": Source("test2a.py", PYTEST)}, "test2a", as_written=True
    )
    tests, failures, *_ = seen.suite
    failed = {failure.test for failure in failures}
    ours = [("::".join(t.split("[")[0].split(".")[1:]), t in failed) for t in tests]
    assert len(real) == 12
    assert sorted(ours) == sorted((name, result in ("FAILED", "ERROR")) for name, result in real)


@pytest.mark.sampled("capsys")
@pytest.mark.parametrize(
    "test",
    [
        "def test_it(capsys): assert Card(2, 'C') < Card(3, 'C')",
        "@pytest.mark.usefixtures('x')\ndef test_it(): assert Card(2, 'C') < Card(3, 'C')",
        "def test_it():\n    with pytest.warns(None): assert Card(2, 'C') < Card(3, 'C')",
        "@pytest.mark.skip\ndef test_it(): assert Card(2, 'C') < Card(3, 'C')",
    ],
    ids=["capsys", "usefixtures", "warns", "skip"],
)
def test_what_the_runner_lacks_is_not_supported(test):
    text = f"{HEADER}import pytest\nfrom card import Card\n# My test\n{test}\n"
    report = checked(edited(("test2a.py", None, text)))
    assert report.provisional and report.runs and "test2a" in report.review[0]
    assert lost(report).keys() == {"test2a"} and not report.parts[1].is_supported


@pytest.mark.slow
def test_only_the_tests_that_pass_are_said_to():
    files = edited(
        hand("self, the_array: list[Card]", "self, *the_array"),
        *everywhere(r"PokerHand\(cards", "PokerHand(*cards"),
        ("test2a.py", "assertFalse", "assertTrue"),
    )
    assert checked(files).parts[2].findings[0].message.startswith("The tests in test2b.py pass")


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_the_autograder_stays_within_gradescopes_memory(cli, tmp_path):
    hoard = "hoard = []\nwhile True: hoard.append('x' * 10**8 + str(len(hoard)))\n"
    write(tmp_path, under("submission/", edited(card("", hoard), deck("", "[0] * 10**9\n"))))
    cli("gradescope", tmp_path / "a.zip")
    with zipfile.ZipFile(tmp_path / "a.zip") as archive:
        archive.extractall(tmp_path / "source")
    peak = memory.peak_of_all(
        ["bash", tmp_path / "source/run_autograder"], AUTOGRADER_ROOT=tmp_path
    )
    results = json.loads((tmp_path / "results/results.json").read_bytes())
    assert 300 < peak < 512 and results["score"] == 98
