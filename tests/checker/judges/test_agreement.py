"""A part's status, its findings and its deductions agree, in words that a beginner knows."""

import re
from itertools import combinations, product

import pytest
from helpers.corpus import (
    MISTAKES,
    NO_LOW_ACE,
    NO_SHUFFLE,
    SUIT_FIRST,
    card,
    checked,
    draft,
    edited,
    hand,
    lost,
    script,
    suite,
)
from helpers.truth import CASES, untrue

from pokerlab.assignment.starter import starter_text
from pokerlab.checker.output.text_report import render

FLUSH_TEST = "a.suit == b.suit == c.suit == d.suit == e.suit"
JARGON = re.compile(r"\bstubs?\b|\bcaller|reduced, since|check again")


def text_of(report, **options):
    return " ".join(render(report, **options).split())


@pytest.mark.sampled("ace never low", "no sort")
@pytest.mark.parametrize("name", MISTAKES)
def test_a_deduction_has_its_kind_and_plain_words(name):
    report = checked(edited(*MISTAKES[name][0]))
    for part in report.to_json()["parts"]:
        assert all(re.fullmatch("[a-z_]+", one["kind"]) for one in part["deductions"])
        said = [one["reason"] for one in part["deductions"]]
        said += [one["message"] for one in part["findings"]]
        assert not JARGON.search(" ".join(said))


def test_one_mistake_has_one_title_in_the_finding_and_in_the_deduction():
    report = checked(edited(NO_LOW_ACE, NO_SHUFFLE))
    for part, kind in [(report.parts[2], "no_low_ace"), (report.parts[4], "not_shuffled")]:
        ((finding,), (deduction,)) = part.findings, part.deductions
        assert (deduction.kind, deduction.topic) == (kind, finding.topic)


@pytest.mark.sampled("pokerhand-35")
@pytest.mark.parametrize(
    ("name", "points"),
    [("card", 5), ("test2a", 4), ("pokerhand", 35), ("test2b", 14), ("test3", 10)],
)
def test_the_untouched_starter_has_one_deduction(name, points):
    report = checked(edited((f"{name}.py", None, starter_text(f"{name}.py"))))
    (part,) = (part for part in report.parts if part.name == name)
    assert [(one.kind, one.points) for one in part.deductions] == [("not_begun", points)]


def test_a_method_inside_another_is_shown_at_its_own_line(public_data):
    first, second = checked(draft(public_data, "novice-01")).parts[0].findings
    assert "def __lt__" in first.code and "inside `__init__`" in first.message
    assert "def _eq_" in second.code and "spelled differently" in second.message


def test_classify_inside_init_is_said_to_be_there():
    inside = re.compile(r"    def classify.*?(?=    def _is_flush)", re.DOTALL)
    files = edited(hand(inside, lambda found: re.sub("(?m)^ ", "     ", found[0])))
    assert "`def classify` at line 23 is inside `__init__`" in text_of(checked(files))


def test_only_pythons_words_are_said_to_be_pythons(public_data):
    message = checked(draft(public_data, "novice-07")).parts[4].findings[0].message
    assert "this loop ran 1,000 times" in message and "Python says" not in message


def test_a_script_that_crashes_behind_a_wrong_class_gets_the_headline(public_data):
    files = draft(public_data, "rushed-02")
    report = checked(files)
    assert not report.runs and "test3.py, line 24: TypeError" in text_of(report)
    assert untrue(files, report) == []


@pytest.mark.sampled("comments")
@pytest.mark.parametrize(
    ("edits", "status"),
    [
        (
            [
                script(
                    None,
                    starter_text("test3.py").replace("    counts =", "    print()\n    counts ="),
                )
            ],
            r"comments 10/10 (Too few comments. )?No points lost until the code in that file earns",
        ),
        (
            [
                suite(
                    "    def test_no_pair",
                    "    def test_a(self):\n        [][0]\n\n    def test_no_pair",
                )
            ],
            r"test2b 15/15 .*No points lost: every case has a working test",
        ),
    ],
    ids=["comments", "test2b"],
)
def test_full_marks_beside_a_fault_are_explained(edits, status):
    report = checked(edited(*edits))
    assert re.search(status, text_of(report)) and re.search(status, text_of(report, brief=True))


@pytest.mark.parametrize(("old", "line"), [("December 25, 2026", 3), ("Reference solution", 1)])
def test_the_line_of_a_missing_field_is_marked(old, line):
    (finding,) = checked(edited(card(old, ""))).parts[7].findings
    assert finding.line == line


def share_taken(case, is_a_flush):
    """Deal the case's ranks in every possible way, with cards of one rank in either order."""
    ranks = [word[:-1] for word in CASES[case][0].split()]
    hands = [s for s in product("CDHS", repeat=5) if len({*zip(ranks, s, strict=True)}) == 5]
    hands = [suits for suits in hands if len(set(suits)) > 1]
    return sum(map(is_a_flush, hands)) / len(hands)


SUITS_COMPARED = [f"{a}.suit == {b}.suit" for a, b in combinations("abcde", 2)]


@pytest.mark.sampled("a.suit == e.suit")
@pytest.mark.parametrize(
    "condition",
    [
        *SUITS_COMPARED[::3],
        "a.suit == e.suit or b.suit == e.suit or c.suit == e.suit",
        "len({a.suit, b.suit, c.suit, d.suit, e.suit}) < 4",
    ],
)
def test_a_false_flush_costs_the_cases_from_which_it_takes_most_hands(condition):
    code = re.sub(r"([a-e])\.suit", lambda found: f"suits[{'abcde'.index(found[1])}]", condition)
    is_a_flush = eval(f"lambda suits: {code}")
    # A four of a kind or a full house is found before the flush is tried.
    later = [
        case for case in CASES if not case.startswith(("STRAIGHT_FLUSH", "FOUR", "FULL", "FLUSH"))
    ]
    taken = [case for case in later if share_taken(case, is_a_flush) > 1 / 2]
    report = checked(edited(hand(FLUSH_TEST, condition)))
    assert lost(report) == {"pokerhand": round(1.6 * (1 + len(taken)), 2)}, taken


def test_the_short_report_says_how_many_findings_it_leaves_out():
    shapes = ["a == b and d == e", "b == c == d:", "a == b and c == d == e"]
    report = checked(
        edited(*(hand(old, "False" + old[-1].strip("de")) for old in shapes), NO_SHUFFLE)
    )
    brief, whole = (render(report, brief=one).count("\n  - ") for one in (True, False))
    assert whole - brief > 1 and f"see {whole - brief} more findings" in render(report, brief=True)


def test_a_part_that_waits_is_described_in_words_that_stay_true():
    report = checked(edited(SUIT_FIRST))
    assert "pokerhand 35/35 Needs a working card.py; scored as if it had one" in text_of(report)
