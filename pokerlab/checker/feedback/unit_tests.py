"""The findings on test2a.py and test2b.py: tests that fail, never run, or leave a case out."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from pokerlab.assignment.cases import CASES
from pokerlab.checker.analysis.cases import CARD_CASES, covered_cases, list_cases
from pokerlab.checker.analysis.comparisons import SYMBOLS
from pokerlab.checker.feedback import crashes, loading, names_of_tests
from pokerlab.checker.feedback.fault import Fault, waiting
from pokerlab.checker.findings import Finding, Kind
from pokerlab.checker.observer import Seen
from pokerlab.checker.probe.protocol import Failure, Subject, SuiteSeen
from pokerlab.checker.source import Source
from pokerlab.text import some

_MOST_FAILURES = 3  # That are shown.
_FEW = 3  # Hands or tests that a finding lists.


def unit_test_faults(source: Source, seen: Seen, faulty_file: str) -> list[Fault]:
    """`faulty_file` names the file that these tests test, if that is known to be wrong."""
    module, suite = seen.job.task, seen.suite
    if fault := loading.on_import(module, source, seen):
        return [fault]
    if suite is None:
        return [crashes.cut_short(module, source, seen)]

    failures = [*suite.failures]
    failures += [Failure(test, problem, None) for test, problem in seen.stopped_tests().items()]
    own = [one for one in failures if not (faulty_file and _may_have_found_a_bug(one))]
    faults = list(_failing_tests(module, source, own))
    if faulty_file:  # Its fault may be why a test crashes, so it comes first.
        faults = [one._replace(finding=replace(one.finding, urgent=False)) for one in faults]
    findings = [*_unguarded_main(source, suite), *names_of_tests.never_run(source)]
    if not suite.tests and not findings:
        message = (
            f"python -m unittest finds no tests in {source.name}. Each test is a method whose name "
            "starts with test_, in a class that inherits from unittest.TestCase."
        )
        findings.append(Finding("No unittest tests", message, file=source.name))
    # A test stops at its first failure, so what the tests cover is known only once they all pass.
    if not failures and (suite.tests or seen.detected):
        findings += _gaps(source, seen, suite)
        if module == "test2b":
            findings += [
                *names_of_tests.wrong_shapes(source, suite),
                *_untested_types(source, suite),
            ]
    faults += [Fault(module, finding) for finding in findings]
    return faults + ([waiting(module, faulty_file)] if own != failures else [])


def _may_have_found_a_bug(failure: Failure) -> bool:
    """Say whether a test may have failed because the code that it tests is wrong."""
    is_answered_rightly = failure.subject and failure.subject.is_answered_rightly
    return failure.problem.kind == "assertion" and not is_answered_rightly


def _failing_tests(module: str, source: Source, failures: list[Failure]) -> Iterator[Fault]:
    """Give each test's first failure, and of those that fail in the same way, only the first."""
    by_test: dict[str, Failure] = {}
    for failure in failures:
        by_test.setdefault(failure.test, failure)
    by_way: dict[object, Failure] = {}
    for failure in by_test.values():
        subject = failure.subject
        way = failure.problem.text if not subject else subject.classified and subject.case
        by_way.setdefault(way, failure)
    for path, problem, subject in list(by_way.values())[:_MOST_FAILURES]:
        test = path.rpartition(".")[2]
        ends = problem.kind in ("error", "assertion", "unsupported", "input", "exit")
        before = f"{test or 'Setting up the tests'} does not {'pass' if ends else 'finish'}."
        fault = crashes.crash(module, source, problem, before, _why(subject), within=test)
        yield crashes.of_one_test(fault) if test else fault


def _why(subject: Subject | None) -> str:
    if not subject:
        return ""
    if not subject.classified:
        return "The test reads hand_type before classify() is called on that hand."
    kind, _, detail = subject.case.partition(" ")
    return f"{subject.cards} is {detail if kind in SYMBOLS else kind}: check what the test expects."


def _unguarded_main(source: Source, suite: SuiteSeen) -> Iterator[Finding]:
    if suite.unguarded and suite.unguarded.file == source.name:
        message = (
            "unittest.main() runs on import, which breaks python -m unittest. Indent it under: "
            'if __name__ == "__main__":'
        )
        yield Finding("unittest.main() has no guard", message).at(*suite.unguarded)


def _gaps(source: Source, seen: Seen, suite: SuiteSeen) -> Iterator[Finding]:
    covered = covered_cases(seen)
    uncovered = [case for case in seen.job.faults if case not in covered]
    if unchecked := [case for case in uncovered if case in suite.touched]:
        hint = "An assertion of the exact answer must run for each one, after it is worked out."
        if not any("assert" in word for word in source.words):
            hint = "A test needs an assertion, like assertEqual(a, b): this file has none."
        message = (
            f"your tests would still pass if the answer were wrong for: {list_cases(unchecked)}."
        )
        yield Finding("Test checks nothing", f"{message} {hint}").at(source.name, None)
    if untried := [case for case in uncovered if case not in suite.touched]:
        sentences = [
            f"No test that runs in {source.name} tries: {list_cases(untried)}.",
            _what_is_tried(suite, untried),
            _idle_tests(suite) if untried[0] in CARD_CASES else "",
        ]
        message = " ".join(filter(None, sentences))
        yield Finding("Cases with no test", message, kind=Kind.GAP, file=source.name)


def _what_is_tried(suite: SuiteSeen, untried: list[str]) -> str:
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


def _idle_tests(suite: SuiteSeen) -> str:
    """Name the tests of Card that pass without comparing cards, as when they compare ranks."""
    busy = {test for tests in suite.touched.values() for test in tests}
    idle = [test.rpartition(".")[2] for test in suite.tests if test not in busy]
    return f"No two Card objects are compared with < or == in {some(idle, _FEW)}." if idle else ""


def _untested_types(source: Source, suite: SuiteSeen) -> Iterator[Finding]:
    """The handout asks for these three too, though they earn no points."""
    tried = {CASES[case].type for case in suite.touched if case in CASES}
    asked = dict.fromkeys(case.type for case in CASES.values() if not case.needs_a_test)
    if missing := [kind.name for kind in asked if kind not in tried]:
        message = (
            f"No test that runs in {source.name} tries {', '.join(missing)}. The handout asks for "
            "one of each, with a hand of your own. It costs no points."
        )
        topic = "No test of a straight or a flush"
        yield Finding(topic, message, kind=Kind.NOTE, file=source.name)
