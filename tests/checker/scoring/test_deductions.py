"""Every lost point has a reason, and a part's deductions add up to what it lost."""

import json
from dataclasses import asdict

import pytest
from helpers.corpus import NO_LOW_ACE, NO_SHUFFLE, NO_SORT, SUIT_FIRST, checked, edited, hand, suite

from pokerlab.assignment.rubric import POINTS
from pokerlab.checker.findings import Report
from pokerlab.checker.output.text_report import render

NO_COLON = hand("elif a == b:", "elif a == b")
MANY_FAULTS = edited(SUIT_FIRST, NO_LOW_ACE, NO_SORT, NO_COLON, NO_SHUFFLE)


def itemised(part):
    return [(deduction.points, deduction.reason) for deduction in part.deductions]


def test_each_lost_point_has_its_reason():
    card, _, pokerhand, _, test3, *_ = checked(MANY_FAULTS).parts
    assert itemised(card) == [(3, "A comparison of cards looks at the suit: __lt__")]
    assert itemised(pokerhand) == [
        (
            6.4,
            "The answer depends on the order of the cards. That costs a quarter of the points for "
            "16 cases",
        ),
        (3.2, "The ace does not count low (2 cases): STRAIGHT_FLUSH ace low; STRAIGHT ace low"),
        (8.75, "Slip in pokerhand.py, line 66: a missing colon"),
    ]
    assert itemised(test3) == [(2, "Too few different hands for shuffled decks")]


def test_a_case_that_has_a_working_test_is_not_said_to_have_none():
    not_a_straight = suite('"AC 2D 3H 4S 5C"), STRAIGHT', '"AC 2D 3H 4S 6C"), STRAIGHT')
    assert itemised(checked(edited(not_a_straight)).parts[3]) == [
        (1, "A test expects a wrong answer (1 case): NO_PAIR v w x y z")
    ]


@pytest.mark.parametrize("scale", [1, 0.37, 1 / 3, 7])
def test_deductions_add_up_at_any_scale(scale):
    points = {part: round(usual * scale, 3) for part, usual in POINTS.items()}
    for part in checked(MANY_FAULTS, points=points).parts:
        lost = [deduction.points for deduction in part.deductions]
        assert round(part.score + sum(lost), 6) == part.max_score and all(one > 0 for one in lost)
        assert part.score == part.max_score or part.score == round(part.score, 2)


def test_a_part_cannot_lose_more_than_it_has():
    part = checked(MANY_FAULTS, slip=1).parts[2]
    assert part.score == 0 and [one.points for one in part.deductions] == [6.4, 3.2, 25.4]
    assert part.deductions[-1].reason.endswith("(all that was left of the part)")


def test_only_the_whole_report_lists_them():
    report = checked(MANY_FAULTS)
    assert "-8.75  Slip in pokerhand.py" in render(report)
    assert "Points lost" not in render(report, brief=True)


def test_a_wrong_card_hides_the_findings_on_the_hand_but_not_its_score():
    part = checked(edited(SUIT_FIRST, NO_LOW_ACE)).parts[2]
    assert [finding.kind for finding in part.findings] == ["later"]
    assert (part.score, part.checklist) == (31.8, {})


def test_a_saved_report_opens_whole():
    report = checked(edited(NO_LOW_ACE))
    assert report.parts[2].findings[0].trace
    assert Report.from_saved(json.loads(json.dumps(asdict(report)))) == report
