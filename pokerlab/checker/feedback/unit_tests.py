"""The words for faults of the unit tests: they fail, never run, or leave a case out."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from pokerlab.assignment.cases import CASES
from pokerlab.checker.analysis.cases import CARD_CASES, list_cases
from pokerlab.checker.analysis.comparisons import SYMBOLS
from pokerlab.checker.feedback import crashes, loading, names_of_tests
from pokerlab.checker.feedback.explained import Explained, finding_on, waiting
from pokerlab.checker.feedback.wording import worded
from pokerlab.checker.findings import Finding, Kind
from pokerlab.checker.judges.faults import Fault, FaultKind
from pokerlab.checker.judges.unit_tests import judge_unit_tests
from pokerlab.checker.probe.protocol import Subject, SuiteSeen
from pokerlab.checker.reading.source import Source
from pokerlab.checker.running.observer import Seen
from pokerlab.text import some

_MOST_FAILURES = 3  # That are shown.
_OF_COVERAGE = (FaultKind.CHECKS_NOTHING, FaultKind.UNTESTED)
_FEW = 3  # Hands or tests that a finding lists.


def explain_unit_tests(source: Source, seen: Seen, faulty_file: str) -> list[Explained]:
    """`faulty_file` names the file that these tests test, if that is known to be wrong."""
    module, suite = seen.job.task, seen.suite
    if stopped := loading.on_import(module, source, seen):
        return [stopped]
    faults = list(judge_unit_tests(source, seen))
    failures = [fault for fault in faults if fault.kind is FaultKind.TEST_FAILS]
    own = [one for one in failures if not (faulty_file and _may_have_found_a_bug(one))]
    found = worded(module, _distinct(own)[:_MOST_FAILURES], _explain_failure)
    if faulty_file:  # Its fault may be why a test crashes, so it comes first.
        found = [one._replace(finding=replace(one.finding, urgent=False)) for one in found]

    idle = names_of_tests.never_run(source)
    if suite and not (suite.tests or suite.unguarded or idle):
        message = (
            f"python -m unittest finds no tests in {source.name}. Each test is a method whose name "
            "starts with test_, in a class that inherits from unittest.TestCase."
        )
        idle.append(Finding("No unittest tests", message, file=source.name))
    found += [Explained(module, finding) for finding in idle]
    # A test stops at its first failure, so what the tests cover is known only once they all pass.
    is_coverage_known = suite and not failures and (suite.tests or seen.detected)
    shown = [fault for fault in faults if is_coverage_known or fault.kind not in _OF_COVERAGE]
    found += worded(module, shown, partial(_explain, seen))
    return found + ([waiting(module, faulty_file)] if own != failures else [])


def _may_have_found_a_bug(failure: Fault) -> bool:
    """Say whether a test may have failed because the code that it tests is wrong."""
    is_answered_rightly = failure.subject and failure.subject.is_answered_rightly
    return bool(failure.problem and failure.problem.kind == "assertion" and not is_answered_rightly)


def _distinct(failures: list[Fault]) -> list[Fault]:
    """Give each test's first failure, and of those that fail in the same way, only the first."""
    by_test: dict[str, Fault] = {}
    for failure in failures:
        by_test.setdefault(failure.names[0], failure)
    by_way: dict[object, Fault] = {}
    for failure in by_test.values():
        subject, problem = failure.subject, failure.problem
        way = (subject.classified and subject.case) if subject else (problem and problem.text)
        by_way.setdefault(way, failure)
    return list(by_way.values())


def _explain_failure(fault: Fault) -> Explained:
    assert fault.problem
    test = fault.names[0].rpartition(".")[2]
    ends = fault.problem.kind in ("error", "assertion", "unsupported", "input", "exit")
    before = f"{test or 'Setting up the tests'} does not {'pass' if ends else 'finish'}."
    found = crashes.crash(fault.part, fault, before, _why(fault.subject), within=test)
    return crashes.of_one_test(found) if test else found


def _why(subject: Subject | None) -> str:
    if not subject:
        return ""
    if not subject.classified:
        return "The test reads hand_type before classify() is called on that hand."
    kind, _, detail = subject.case.partition(" ")
    return f"{subject.cards} is {detail if kind in SYMBOLS else kind}: check what the test expects."


def _explain(seen: Seen, fault: Fault) -> Explained | None:
    assert seen.suite
    source, cases = fault.source, list_cases(fault.names)
    match fault.kind:
        case FaultKind.UNGUARDED_MAIN:
            message = (
                "unittest.main() runs on import, which breaks python -m unittest. Indent it under: "
                'if __name__ == "__main__":'
            )
            finding = finding_on(fault, message)
        case FaultKind.CHECKS_NOTHING:
            hint = "An assertion of the exact answer must run for each one, after it is worked out."
            if not any("assert" in word for word in source.words):
                hint = "A test needs an assertion, like assertEqual(a, b): this file has none."
            message = f"your tests would still pass if the answer were wrong for: {cases}. {hint}"
            finding = finding_on(fault, message)
        case FaultKind.UNTESTED:
            tried = _what_is_tried(seen.suite, fault.names)
            message = f"No test that runs in {source.name} tries: {cases}. {tried}".strip()
            finding = Finding(fault.kind.value, message, kind=Kind.GAP, file=source.name)
        case _:  # A failing test, or the lack of any, already shows it.
            return None
    return Explained(fault.part, finding)


def _what_is_tried(suite: SuiteSeen, untried: Sequence[str]) -> str:
    """Give the few hands that the tests try or, of many, those that have the same shape."""
    if 0 < len(suite.tried) <= _FEW:
        note = (
            " (a test of `a > b` is listed as `b < a`, and one of `!=` as `==`)"
            if untried[0] in CARD_CASES
            else ""
        )
        return f"Your tests try only {'; '.join(suite.tried)}{note}."
    by_case = defaultdict(list)
    for cards, case in suite.tried.items():
        by_case[case].append(cards)
    # Hands that were meant for the missing shapes of a type may all have one shape.
    types = {case.split()[0] for case in untried}
    for case, hands in by_case.items():
        if len(hands) > 1 and case in CASES and case.split()[0] in types:
            return f"These all try {list_cases([case])}: {some(hands, _FEW)}."
    return ""
