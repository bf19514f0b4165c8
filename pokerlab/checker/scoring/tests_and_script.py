"""The rubric items for test2a.py, test2b.py and test3.py."""

import re

from pokerlab.assignment import rubric
from pokerlab.checker.analysis import dealing
from pokerlab.checker.analysis.cases import covered_cases, list_cases
from pokerlab.checker.observer import Seen
from pokerlab.checker.probe.protocol import HANDS, PLACEHOLDER, Problem, ScriptSeen, SuiteSeen
from pokerlab.checker.scoring.verdict import Crash, Verdict
from pokerlab.checker.source import Source
from pokerlab.frequencies import NAMES

_LOOKS_LIKE_A_COUNT = re.compile(r"(?m)\b[1-9]\d{2,3}\s*$")
_COUNTS_IN_THE_HUNDREDS = 3  # Of the nine, at least this many are over 100.


def judge_unit_tests(source: Source, seen: Seen) -> Verdict:
    """A case earns its point if its test passes on right code and fails on wrong code."""
    verdict, suite, required = Verdict(seen.job.task), seen.suite, seen.job.faults
    # A failing assertion outside any test is a wrong expectation, and not a failure to import.
    errors = [one for one in seen.imports.get(seen.job.task, []) if one.kind != "assertion"]
    verdict.judge_import(source, errors)
    if suite is None:
        verdict.was_cut_short(source, seen)
        verdict.charge_in_full("The tests cannot be run")
        return verdict

    covered = covered_cases(seen)
    if missing := [case for case in required if case not in covered]:
        untested = [case for case in missing if case not in seen.detected]
        contradicted = [case for case in missing if case in seen.detected]
        for fault, cases in [
            ("No working test", untested),
            ("One test works, but another expects a wrong answer", contradicted),
        ]:
            if cases:
                reason = f"{fault} ({len(cases)} of {len(required)}): {list_cases(cases)}"
                verdict.charge(rubric.TESTED_CASE_POINTS * len(cases), reason)
        verdict.is_supported = all(problem.kind != "unsupported" for problem in seen.problems())
    if covered and not suite.tests:
        reason = "Assertions outside any test method earn half"
        verdict.charge(rubric.TESTED_CASE_POINTS * len(covered) / 2, reason)

    crashes = [] if errors else _crashes_in_tests(seen, suite)
    verdict.crashes += [Crash(source.name, problem) for problem in crashes]
    if suite.unguarded and suite.unguarded.file == source.name:
        verdict.charge(rubric.UNRELIABLE_TESTS_PRICE, "unittest.main() runs on import")
    elif not (missing or errors) and any(map(_is_an_undefined_name, seen.first_problems())):
        # A test beyond the required ones is free to fail, but not to be misspelled.
        verdict.charge(rubric.UNRELIABLE_TESTS_PRICE, "An extra test uses an undefined name")
    return verdict


def _is_an_undefined_name(problem: Problem) -> bool:
    """A placeholder is undefined too, but its line has already cost a slip."""
    return problem.name == "NameError" and PLACEHOLDER not in problem.text


def _crashes_in_tests(seen: Seen, suite: SuiteSeen) -> list[Problem]:
    """List each error once."""
    problems = [*(failure.problem for failure in suite.failures), *seen.stopped_tests().values()]
    by_error: dict[str, Problem] = {}
    for problem in problems:
        if problem.kind not in ("assertion", "unsupported"):
            by_error.setdefault(problem.text, problem)
    return list(by_error.values())


def judge_script(source: Source, seen: Seen) -> Verdict:
    verdict, script = Verdict("test3"), seen.script
    if script is None:
        verdict.was_cut_short(source, seen)
        verdict.charge_in_full("The script cannot be run")
    elif script.problems and len(script.hands) < HANDS:
        verdict.crashed(source, script.problems[0])
        verdict.charge_in_full(f"The script stops before it is done ({verdict.crashes[0].place})")
    elif not script.hands:
        verdict.charge_in_full("The script classifies no hands")
        if len(_LOOKS_LIKE_A_COUNT.findall(script.output)) >= _COUNTS_IN_THE_HUNDREDS:
            verdict.review.append(f"{source.name} prints counts, but never calls classify().")
    else:
        _judge_counting(verdict, script)
        if script.problems and not dealing.is_harmless_stop(script):
            verdict.crashed(source, script.problems[0])
            reason = f"The script does not reach its end ({verdict.crashes[0].place})"
            verdict.charge(rubric.INTERRUPTED_PRICE, reason)
    return verdict


def _judge_counting(verdict: Verdict, script: ScriptSeen) -> None:
    hands = script.hands
    if len(hands) != HANDS:
        reason = f"The script classifies {len(hands):,} hands, not {HANDS:,}"
        verdict.charge(rubric.HAND_COUNT_POINTS, reason)
    if not dealing.is_dealt_in_rounds(hands):
        verdict.charge(rubric.ROUNDS_POINTS, "Not five hands of five cards from each new deck")
    if not dealing.is_shuffled(hands):
        verdict.charge(rubric.SHUFFLED_POINTS, "Too few different hands for shuffled decks")
    counts = dealing.printed_counts(script)
    if wrong := counts.wrong:
        reason = f"The true count is not beside its name ({len(wrong)} of {len(NAMES)} types)"
        if len(wrong) < len(NAMES):
            reason += ": " + ", ".join(NAMES[kind] for kind in wrong)
        verdict.charge(rubric.PRINTED_POINTS * len(wrong) / len(NAMES), reason)
    if dealing.has_own_labels(script, counts):
        verdict.review.append("test3 prints the right counts, under names of its own.")
