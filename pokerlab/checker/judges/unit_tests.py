"""test2a and test2b: a point for each case whose test passes on right code and fails on wrong."""

from collections import defaultdict
from dataclasses import replace
from fractions import Fraction
from itertools import groupby

from pokerlab.assignment.cases import CASES
from pokerlab.assignment.rubric import Rule
from pokerlab.checker.findings import Finding, Kind
from pokerlab.checker.judges import crashes, naming
from pokerlab.checker.judges.comparisons import SYMBOLS
from pokerlab.checker.judges.verdict import Verdict
from pokerlab.checker.observer import Seen
from pokerlab.checker.probe.protocol import Failure, Subject, SuiteSeen
from pokerlab.checker.source import Source
from pokerlab.text import some

_CARD_CASES = {
    "lt True": "< where it is true",
    "lt False": "< where it is false",
    "eq True": "== where it is true",
    "eq False": "== where it is false",
    "eq suits": "== across suits, with one rank in two of them",
}
_MOST_CRASHES = 3  # That are shown.
_FEW_HANDS = 3
_FEW_CASES = 5  # Up to here, each is written out in full.


def judge(source: Source, seen: Seen) -> Verdict:
    verdict, name, suite, required = Verdict(), seen.job.task, seen.suite, seen.job.faults
    # A failing assertion outside any test is reported below, as a wrong expectation.
    errors = [problem for problem in seen.imports.get(name, []) if problem.kind != "assertion"]
    crashes.on_import(verdict, source, errors)
    if suite is None:
        crashes.cut_short(verdict, source, seen)
        return verdict
    if suite.unguarded and suite.unguarded.file == source.name:
        message = (
            "unittest.main() runs on import, which breaks python -m unittest. Indent it under: "
            'if __name__ == "__main__":'
        )
        unguarded = Finding("unittest.main() has no guard", message).at(*suite.unguarded)
        verdict.charge(Rule.UNRELIABLE_TESTS, unguarded)

    wrong = [f for f in suite.failures if f.subject and f.subject.case in required]
    failing = {failure.subject.case for failure in wrong if failure.subject}
    done = seen.noticed - failing
    complete = len(done) == len(required)
    rule = Rule.CARD_TESTS if name == "test2a" else Rule.HAND_TESTS
    # Assertions outside any test earn half.
    verdict.earned[rule] = Fraction(len(done), len(required) * (1 if suite.tests else 2))
    verdict.followed = complete or all(p.kind != "unsupported" for p in seen.problems())

    hidden = naming.never_run(source, free=complete and bool(suite.tests))
    if not suite.tests and not errors and not hidden:
        message = (
            f"python -m unittest finds no tests in {source.name}. Each test is a method whose name "
            "starts with test_, in a class that inherits from unittest.TestCase."
        )
        verdict.findings.append(
            Finding("No unittest tests", message, file=source.name, cost=len(required))
        )
    verdict.findings += _wrong_expectations(wrong, source)
    broken = [f for f in suite.failures if f not in wrong and not errors]
    for step, problem in seen.stopped.items():
        if step.startswith(f"test {name}."):
            broken.append(Failure(step, problem, None))
    _judge_broken(verdict, source, broken, complete)
    verdict.findings += hidden
    if suite.tests or done:
        open_cases = [case for case in required if case not in done | failing]
        verdict.findings += _gaps(
            open_cases, [] if broken or errors else list(suite.touched), suite, source
        )
        if name == "test2b":
            verdict.findings += naming.wrong_shapes(source, suite)
            verdict.findings += _untested_types(source, suite)
    return verdict


def _judge_broken(verdict: Verdict, source: Source, broken: list[Failure], complete: bool) -> None:
    """Report the tests that fail for some other reason than what they expect of a case."""
    firsts: dict[str, Failure] = {}
    # Python would never get past a test's first failure.
    for failure in reversed({failure.test: failure for failure in reversed(broken)}.values()):
        firsts.setdefault(failure.problem.text, failure)
    for path, problem, subject in list(firsts.values())[:_MOST_CRASHES]:
        test = path.rpartition(".")[2] or "Setting up the tests"
        ends = problem.kind in ("error", "assertion", "unsupported", "input", "exit")
        before = f"{test} does not {'pass' if ends else 'finish'}."
        after = f"{_truth(subject)}." if subject and subject.classified else ""
        found = crashes.finding(problem, source, before, after, within=test)
        # A test beyond the required ones is free to fail, but not to be misspelled.
        misspelled = problem.text.startswith("NameError")
        if complete and misspelled:
            verdict.earned[Rule.UNRELIABLE_TESTS] = 1
        elif complete:
            free = " Every case is covered all the same, so this costs no points."
            found = replace(found, message=found.message + free, urgent=False)
        if problem.kind in ("assertion", "unsupported"):
            kind = Kind.NOTE if complete else Kind.WRONG
            verdict.findings.append(replace(found, kind=kind, urgent=False))
        else:
            verdict.crashed(source.name, problem, found)


def _wrong_expectations(failures: list[Failure], source: Source) -> list[Finding]:
    """One for each case. A shared helper that never classifies spoils them all, and is one."""
    findings: dict[str | None, Finding] = {}
    for path, problem, subject in failures:
        assert subject
        test = path.rpartition(".")[2] or "this line"
        line = next((place.line for place in problem.stack if place.file == source.name), None)
        if subject.classified:
            message = f"{test} fails even when the code is right: {_truth(subject)}."
            advice = "Check what the test expects."
            found = Finding("Test expects a wrong value", f"{message} {advice}", cost=1)
        else:
            message = f"{test} reads hand_type before classify() is called on that hand."
            found = Finding("Test reads hand_type before classify()", message, cost=len(failures))
        findings.setdefault(
            subject.case if subject.classified else None, found.at(source.name, line)
        )
    return list(findings.values())


def _truth(subject: Subject) -> str:
    kind, _, detail = subject.case.partition(" ")
    return f"{subject.cards} is {detail if kind in SYMBOLS else kind}"


def _listed(cases: list[str]) -> str:
    if len(cases) <= _FEW_CASES:
        return "; ".join(_CARD_CASES.get(case, case) for case in cases)
    by_type = groupby((CASES[case] for case in cases), lambda case: case.type.name)
    return "; ".join(
        f"{kind} {', '.join(case.shape.replace(' ', '') for case in group)}"
        for kind, group in by_type
    )


def _gaps(
    open_cases: list[str], touched: list[str], suite: SuiteSeen, source: Source
) -> list[Finding]:
    """Name the cases that no test covers."""
    findings = []
    if blind := [case for case in open_cases if case in touched]:
        hint = "Each needs an assertion of the exact answer."
        if not any("assert" in word for word in source.words):
            hint = "A test needs an assertion, like assertEqual(a, b): this file has none."
        message = (
            f"your tests try {_listed(blind)}, but still pass when the answer is wrong. {hint}"
        )
        findings.append(
            Finding("Test checks nothing", message, cost=len(blind)).at(source.name, None)
        )
    if missing := [case for case in open_cases if case not in touched]:
        message = f"No working test in {source.name} covers {_listed(missing)}."
        if not source.asides:  # What a line that is set aside would try is not known.
            message += _tried(suite, missing) + _idle(suite, missing)
        found = Finding("Cases with no test", message, kind=Kind.GAP, file=source.name)
        findings.append(replace(found, cost=len(missing)))
    return findings


def _tried(suite: SuiteSeen, missing: list[str]) -> str:
    """Give the few hands that the tests try or, of many, those that have one shape."""
    by_case = defaultdict(list)
    for cards, case in suite.tried.items():
        by_case[case].append(cards)
    if 0 < len(suite.tried) <= _FEW_HANDS:
        as_cards = ", counting > as < turned round and != as ==" * (missing[0] in _CARD_CASES)
        return f" They try only {'; '.join(suite.tried)}{as_cards}."
    # Hands that were meant for the missing shapes of a type may all have one shape.
    types = {case.split()[0] for case in missing}
    crowded = [case for case in by_case if by_case[case][1:] and case.split()[0] in types]
    return "".join(
        f" These all try {_listed([case])}: {some(by_case[case], _FEW_HANDS)}."
        for case in crowded[:1]
    )


def _idle(suite: SuiteSeen, missing: list[str]) -> str:
    """Name the tests of Card that pass without comparing cards, as when they compare ranks."""
    busy = {test for tests in suite.touched.values() for test in tests}
    busy |= {failure.test for failure in suite.failures}
    idle = [test.rpartition(".")[2] for test in suite.tests if test not in busy]
    if not idle or missing[0] not in _CARD_CASES:
        return ""
    return f" No two Card objects are compared with < or == in {some(idle, _FEW_HANDS)}."


def _untested_types(source: Source, suite: SuiteSeen) -> list[Finding]:
    """The handout asks for these three too, though they earn no points."""
    tried = {CASES[case].type for case in suite.touched if case in CASES}
    asked = dict.fromkeys(case.type for case in CASES.values() if not case.needs_a_test)
    if not (missing := [kind.name for kind in asked if kind not in tried]):
        return []
    message = (
        f"No working test in {source.name} tries {', '.join(missing)}. The handout asks for one of "
        "each, with a hand of your own. No points lost."
    )
    return [Finding("No test of a straight or a flush", message, kind=Kind.NOTE, file=source.name)]
