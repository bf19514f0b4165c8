"""One rule accepts every edit. So every check ends, and a repair never costs points.

POKERLAB_FUZZ=100 tries a hundred times as many submissions.
"""

import os
import random
from difflib import SequenceMatcher
from itertools import islice
from unittest import mock

import pytest
from helpers import typos
from helpers.corpus import NO_LOW_ACE, NO_SHUFFLE, SORT, card, checked, edited, hand, lost, script
from helpers.slip_corpus import deck
from helpers.slip_trial import SUBMISSIONS

from pokerlab.checker.feedback import collect, failures, hints, presentation, tracing
from pokerlab.checker.mistakes.edits import Edit
from pokerlab.checker.scoring import repair

ROUNDS = int(os.environ.get("POKERLAB_FUZZ", "1"))
MOST_SLIPS = 4
MOST_EDITS_APPLIED = 5_000  # Far more than a few slips need. A loop that goes on passes it soon.
UNUSED = ["unused = {}", "unused = 14", 'unused = "assert FLUSH"', "unused = dict()"]

GET_RANK = [
    card(
        "    def __hash__", "    def get_rank(self):\n        return self.rank\n\n    def __hash__"
    ),
    hand(
        SORT,
        f"{SORT}\n        low = self._cards[0].get_rank()\n        high = self._cards[4].get_rank()"
        "\n        gap = self._cards[4].getrank() - self._cards[5].get_rank()",
    ),
]
LIST_FOR_A_LIST = [deck("self._cards: list[Card] = []", "self._cards = list")]
NO_STRAIGHT_FLUSH = [script('"Straight Flush:", counts[STRAIGHT_FLUSH]', '"Straight Flush:", 0')]
ONLY_THE_COUNTS = script("    print_comparison(counts)\n", "")
# Each of these broke one of the properties in an earlier release.
SAMPLES = {
    "two slips on a line": edited(*GET_RANK),
    "list for []": edited(*LIST_FOR_A_LIST),
    "always 0 straight flushes": edited(*NO_STRAIGHT_FLUSH, ONLY_THE_COUNTS),
}


def with_random_slips(seed):
    """Make one to four slips in one of the right submissions. A third go on the last one's line."""
    dice = random.Random(seed)
    right = SUBMISSIONS[sorted(SUBMISSIONS)[seed % len(SUBMISSIONS)]]
    stream, lines = typos.slips(right, seed), {name: right[name].split("\n") for name in right}
    slip = None
    for _ in range(dice.randint(1, MOST_SLIPS)):
        place = (slip.file, slip.line) if slip and dice.random() < 1 / 3 else None
        on_that_line = (s for s in islice(stream, 3000) if place in (None, (s.file, s.line)))
        slip = next(on_that_line, slip)
        original, new = (text.split("\n")[slip.line - 1] for text in (right[slip.file], slip.text))
        so_far = lines[slip.file][slip.line - 1]
        lines[slip.file][slip.line - 1] = with_both(original, so_far, new)
    return {name: "\n".join(text) for name, text in lines.items()}


def with_both(original, one, other):
    """Make the changes of two versions of a line."""
    changes = {
        (start, end, version[first:last])
        for version in (one, other)
        for tag, start, end, first, last in SequenceMatcher(None, original, version).get_opcodes()
        if tag != "equal"
    }
    for start, end, new in sorted(changes, reverse=True):
        original = original[:start] + new + original[end:]
    return original


GENERATED = range(len(SUBMISSIONS) * ROUNDS)


def submission(name):
    return SAMPLES[name] if name in SAMPLES else with_random_slips(name)


def score_that_ends(files):
    apply, applied = Edit.apply, []

    def counted(edit, sources):
        applied.append(edit)
        if len(applied) > MOST_EDITS_APPLIED:
            pytest.fail(f"the check does not end: {applied[-2:]}")
        return apply(edit, sources)

    with mock.patch.object(Edit, "apply", counted):
        return checked(files).score


@pytest.mark.sampled("two slips on a line", "list for []", "3")
@pytest.mark.parametrize("name", [*SAMPLES, *GENERATED])
def test_a_check_ends_and_scores_no_less_than_with_no_repairs(name):
    files = submission(name)
    score = score_that_ends(files)
    with mock.patch.object(repair, "repair", lambda sources, runs: (sources, [])):
        assert score >= checked(files).score


@pytest.mark.sampled("always 0 straight flushes")
@pytest.mark.parametrize("name", [*SAMPLES, *GENERATED])
def test_an_unused_variable_changes_no_score(name):
    files = submission(name)
    line = UNUSED[0] if name in SAMPLES else UNUSED[name % len(UNUSED)]
    longer = {file: f"{text.rstrip()}\n{line}\n" for file, text in files.items()}
    assert score_that_ends(longer) == score_that_ends(files)


SET_UP = SUBMISSIONS["set_up"]
SCORES = {
    "two slips on a line": (SAMPLES["two slips on a line"], {"pokerhand": 8.75}),
    "list for []": (SAMPLES["list for []"], {"submission": 2.5}),
    "always 0 straight flushes": (SAMPLES["always 0 straight flushes"], {"test3": 0.44}),
    "srot": (edited(hand(SORT, "self._cards.srot()")), {"pokerhand": 8.75}),
    "setup for setUp": (
        SET_UP | {"test2b.py": SET_UP["test2b.py"].replace("def setUp", "def setup")},
        {"test2b": 3.75},
    ),
    "a crash in classify, and tests of what it returns": (
        edited(
            hand(SORT, "self._cards.srot()"),
            script("[hand.hand_type]", "[hand.classify()]"),
        ),
        {"pokerhand": 8.75, "test3": 2.5},
    ),
}


@pytest.mark.sampled("srot")
@pytest.mark.parametrize("name", SCORES)
def test_what_a_slip_costs(name):
    files, expected = SCORES[name]
    assert lost(checked(files)) == expected


@pytest.mark.sampled("dict()")
@pytest.mark.parametrize("empty", ["{}", "dict()", "{kind: 0 for kind in []}"])
def test_a_dict_with_no_key_for_a_rare_type_is_found_however_it_is_made(empty):
    counting = "counts[hand.hand_type] = counts.get(hand.hand_type, 0) + 1"
    edits = script("[0] * 10", empty), script("counts[hand.hand_type] += 1", counting)
    report = checked(edited(*edits, ONLY_THE_COUNTS))
    assert lost(report) == {"test3": 2.94} and "KeyError" in report.parts[4].findings[0].message


@pytest.mark.sampled("_with_trace")
@pytest.mark.parametrize(
    ("owner", "name", "findings_left"),
    [
        (tracing, "_with_trace", [1, 1]),
        (tracing, "with_traces", [1, 1]),
        (hints, "explain", [1, 1]),
        (presentation, "findings", [1, 1]),
        (collect, "_by_part", [0, 0]),
    ],
    ids=["_with_trace", "with_traces", "explain", "findings", "_by_part"],
)
def test_a_fault_in_the_feedback_costs_a_detail_and_no_points(
    owner, name, findings_left, monkeypatch
):
    files = edited(NO_LOW_ACE, NO_SHUFFLE)
    monkeypatch.setattr(failures, "on_failure", lambda: None)
    monkeypatch.setattr(owner, name, mock.Mock(side_effect=StopIteration))
    report = checked(files)
    assert lost(report) == {"pokerhand": 3.2, "test3": 2}
    assert [len(part.findings) for part in report.parts if part.deductions] == findings_left
    has_a_trace = any(finding.trace for finding in report.parts[2].findings)
    assert has_a_trace == (owner is presentation)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["submission.py", "comments.py"])
def test_a_file_that_is_named_like_a_part(name):
    assert lost(checked(edited(NO_LOW_ACE) | {name: "x ="})) == {"pokerhand": 3.2}


@pytest.mark.slow
def test_a_slip_in_a_helper_that_only_the_script_uses():
    files = edited(script("import math", "import math, util\nutil.f()"))
    assert lost(checked(files | {"util.py": "def f()\n    pass\n"})) == {"test3": 1}


@pytest.mark.slow
def test_a_syntax_error_does_not_hide_uneven_indentation():
    text = (
        "class Card:\n  def __init__(self, rank, suit){}\n      self.rank, self.suit = rank, suit\n"
    )
    text += "  def other(self):\n      pass\nSUITS = list('CDHS')\n"
    broken, fixed = (checked(edited(card(None, text.format(end)))).score for end in ("", ":"))
    assert broken <= fixed


@pytest.mark.slow
def test_a_case_that_is_lost_is_not_also_charged_for_a_habit():
    branch = "d == e:  # x x y z z\n            self.hand_type = TWO_PAIR"
    files = edited(hand(branch, 'd == e and a.rank > 5:\n            self.hand_type = "TWO_PAIR"'))
    assert lost(checked(files)) == {"pokerhand": 1.6}
