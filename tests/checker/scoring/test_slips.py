"""A slip costs a slip, a name of one's own costs a point, and nothing false is said."""

import re
from itertools import islice

import pytest
from helpers.corpus import (
    ASSERTION,
    BY_COUNTER,
    CHAIN,
    NO_LOW_ACE,
    checked,
    edited,
    findings,
    hand,
    lost,
    script,
    suite,
)
from helpers.slip_corpus import AS_PYTHON_RUNS_IT, OWN_NAMES, SLIPS, everywhere
from helpers.slip_trial import edits_shown, shortcomings, visible_slips
from helpers.support import VOICES, python, write
from helpers.truth import untrue

from pokerlab.assignment.settings import Assignment
from pokerlab.assignment.starter import starter_text
from pokerlab.checker.analysis.tallies import line_of_tally
from pokerlab.checker.output.text_report import DOES_NOT_RUN, PROVISIONAL, render
from pokerlab.checker.reading.source import Source, part_of


@pytest.mark.sampled("unclosed bracket", "no colon", "elif one space out", "deal not called")
@pytest.mark.parametrize("name", SLIPS)
def test_a_slip_costs_its_price_and_names_its_line(name):
    edits, slip, price, text = SLIPS[name]
    report, part = checked(edited(*edits, slip)), part_of(slip[0][:-3])
    first = findings(report)[0]
    assert untrue(edited(*edits, slip), report) == []
    assert (lost(report), first.file, text in (first.code or "")) == (
        {part: price},
        slip[0],
        True,
    ), first
    assert lost(report)[part] <= Assignment().slip_price(part, 1)


@pytest.mark.slow
def test_several_slips_are_all_charged():
    names = ["no colon", "= in a condition", "_card", "circular import", "deal not called"]
    report = checked(edited(*(SLIPS[name][1] for name in names), NO_LOW_ACE))
    assert lost(report) == {"card": 1.25, "pokerhand": 8.75 + 2 + 3.2, "test3": 2.5}
    assert render(report).startswith(DOES_NOT_RUN)
    reasons = [one.reason for part in report.parts for one in part.deductions]
    assert sum(reason.startswith("Slip in") for reason in reasons) == 5


@pytest.mark.slow
def test_generated_slips():
    reports = [(sample, checked(sample.files)) for sample in islice(visible_slips(seed=1), 6)]
    assert [found for sample, report in reports for found in untrue(sample.files, report)] == []
    trials = [(sample, report.to_json()) for sample, report in reports]
    faults = [shortcomings(*trial) for trial in trials]
    assert faults.count([]) >= 3 and not any("right file" in found for found in faults)
    assert all(is_true for trial in trials for _, is_true in edits_shown(*trial))


@pytest.mark.sampled("edit3-test3-0")
@pytest.mark.parametrize(
    ("edit", "part", "most"),
    [
        (hand(None, starter_text("pokerhand.py").replace("if a", "if if a", 1)), "pokerhand", 0),
        (hand(CHAIN, "        pas\n\n"), "pokerhand", 3),
        (suite(ASSERTION, r"prnt(\1, \2)"), "test2b", 0),
        (script(None, starter_text("test3.py").replace("[0] * 10", "[0 * 10")), "test3", 0),
    ],
)
def test_a_repair_never_does_the_work(edit, part, most):
    report = checked(edited(edit))
    assert next(p.score for p in report.parts if p.name == part) <= most


@pytest.mark.slow
def test_a_condition_with_a_syntax_error_costs_its_own_case():
    report = checked(edited(hand("elif a == b:", "elif (a == b and\n   ? $ !):")))
    assert lost(report) == {"pokerhand": 8.75 + 1.6}


@pytest.mark.slow
def test_a_line_that_nothing_repairs_is_skipped():
    report = checked(
        edited(suite('self.assertEqual(type_of("4S 4H 5D 7C JS"), ONE_PAIR)', "if (: ]"))
    )
    assert lost(report) == {"test2b": 3.75 + 1}
    assert report.parts[3].deductions[-1].reason.startswith("test2b.py, line 65 fails")


@pytest.mark.sampled("Pokerhand", "pytest functions")
@pytest.mark.parametrize("name", OWN_NAMES)
def test_own_names(name):
    edits, renamed, cost = OWN_NAMES[name]
    report = checked({renamed.get(file, file): text for file, text in edited(*edits).items()})
    assert (report.score, report.runs, report.review) == (100 - cost, True, []), findings(report)


@pytest.mark.sampled("from_java", "pytest_style")
@pytest.mark.parametrize("name", VOICES)
def test_other_voices(name):
    report = checked(VOICES[name])
    assert (report.score, report.review) == (99 if "pytest" in name else 100, [])


@pytest.mark.sampled("stdout detached", "a thread pool")
@pytest.mark.slow
@pytest.mark.parametrize("name", AS_PYTHON_RUNS_IT)
def test_code_runs_as_python_runs_it(name):
    report = checked(edited(*AS_PYTHON_RUNS_IT[name]))
    assert (report.score, report.review) == (100, []), findings(report)


def test_a_program_that_is_not_supported_is_left_to_the_teacher():
    files = edited(
        hand("self, the_array: list[Card]", "self, *the_array"),
        *everywhere(r"PokerHand\(cards", "PokerHand(*cards"),
    )
    report = checked(files)
    assert report.provisional and "by hand" in report.to_json()["review"][0]
    assert {finding.topic for finding in findings(report)} == {"Not supported"}
    assert render(report).startswith(PROVISIONAL) and lost(report).keys() == {
        "pokerhand",
        "test2b",
        "test3",
    }


def test_types_with_names_and_numbers_of_their_own_are_not_called_wrong():
    edits = everywhere(
        r"\b(?:[A-Z]+_)*(?:PAIRS?|KIND|HOUSE|FLUSH|STRAIGHT)\b", lambda m: m[0][::-1]
    )
    report = checked(edited(*edits, ("constants.py", re.compile(r"= (\d)"), r"= 9 - \1")))
    assert report.provisional and not any(finding.hand for finding in findings(report))


def test_a_counterexample_can_be_pasted(tmp_path):
    files = edited()
    files["pokerhand.py"] = re.sub(r"\b14\b", "-14 * 3", files["pokerhand.py"])
    text = render(checked(files), width=72)
    assert (
        max(map(len, text.splitlines())) <= 72
        and "[x] FLUSH" in text
        and "[ ] STRAIGHT ace low" in text
    )
    pasted = re.search(r"test2b.py:\n((?:        .*\n)+)", text)[1]
    files["test2b.py"] = files["test2b.py"].partition("if __name__")[0]
    files["test2b.py"] += (
        f"import unittest\nclass Pasted(unittest.TestCase):\n    def test_it(self):\n{pasted}"
    )
    done = python("-m", "unittest", "test2b.Pasted", cwd=write(tmp_path, files))
    assert "AssertionError" in done.stderr and "failures=1" in done.stderr


@pytest.mark.slow
def test_a_tally_is_pointed_out_and_costs_only_if_the_cases_are_required():
    files = edited(hand(CHAIN, BY_COUNTER))
    advised, required = checked(files), checked(files, cases="required")
    assert (advised.score, required.score) == (100, 91.25)
    assert "tallies" in required.review[0] and "Counter(" in findings(advised)[0].code
    assert advised.review == []


@pytest.mark.parametrize(
    ("body", "tallies"),
    [
        ("n = [ranks.count(r) for r in ranks]", True),
        ("for c in self._cards: seen[c.rank] += 1", True),
        ("for c in self._cards: d[c.rank] = d.get(c.rank, 0) + 1", True),
        ("kinds = len({c.rank for c in self._cards}); quads = kinds == 2", True),
        ("for a in cs:\n        for b in cs: n += a == b", True),
        ("self.helper()\ndef helper(self): return Counter(self._cards)", True),
        ("flush = len({c.suit for c in self._cards}) == 1", False),
        ("s = [c.suit for c in self._cards]; flush = s.count(s[0]) == 5", False),
        ("straight = len(set(ranks)) == 5 and ranks[4] - ranks[0] == 4", False),
        ("for i in range(4): n += cs[i] == cs[i + 1]", False),
        ("if cs.count(cs[0]) > 4: raise ValueError", False),
        ("pass\ndef unused(self): return Counter(self._cards)", False),
    ],
)
def test_what_counts_as_a_tally(body, tallies):
    source = Source("pokerhand.py", f"def classify(self):\n    {body}\n")
    assert source.error is None and bool(line_of_tally(source, "classify")) == tallies


@pytest.mark.slow
def test_either_ace_still_needs_a_right_answer():
    wrong = hand(
        "def classify(self) -> None:",
        "def classify(self):\n        if sum(c.rank for c in self._cards) == 28 and "
        "len({*self._cards}) == 5 and max(self._cards).rank == 14:\n            "
        "self.hand_type = ONE_PAIR\n            return",
    )
    assert (
        checked(edited(NO_LOW_ACE), ace_low="either").score
        == 100
        == checked(edited(), ace_low="either").score
    )
    assert lost(checked(edited(wrong), ace_low="either")) == {"pokerhand": 3.56}
