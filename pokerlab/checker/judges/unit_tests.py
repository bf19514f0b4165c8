"""test2a and test2b: a point for each case whose test passes on right code and fails on wrong."""

import ast
import re
from dataclasses import replace
from fractions import Fraction
from itertools import groupby
from operator import itemgetter

from pokerlab.assignment.cases import CASES, EXAMPLES
from pokerlab.assignment.rubric import Rule
from pokerlab.checker.findings import Finding
from pokerlab.checker.judges import crashes
from pokerlab.checker.judges.comparisons import SYMBOLS
from pokerlab.checker.judges.verdict import Verdict
from pokerlab.checker.observer import Seen
from pokerlab.checker.probe.protocol import Failure, Subject
from pokerlab.checker.source import Source

_NEVER_CLASSIFIES = "Test never calls classify()"
# Each case in words, and an example.
_CARD_CASES = {
    "lt True": ("< where it is true", "a lower card on the left"),
    "lt False": ("< where it is false", "a higher card on the left"),
    "eq True": ("== where it is true", "two cards of one rank"),
    "eq False": ("== where it is false", "two cards of different ranks"),
    "eq suits": ("== across suits", "one rank in two different suits"),
}
_WORDS = _CARD_CASES | {name: (name, EXAMPLES[case]) for name, case in CASES.items()}


def covered(seen: Seen) -> set[str]:
    failures = seen.suite.failures if seen.suite else ()
    return seen.noticed - {failure.subject.case for failure in failures if failure.subject}


def judge(source: Source, seen: Seen) -> Verdict:
    verdict, name, suite, required = Verdict(), seen.job.task, seen.suite, seen.job.faults
    # A failing assertion outside any test is reported below, as a wrong expectation.
    errors = [p for p in seen.imports.get(name, []) if not p.text.startswith("Assertion")]
    crashes.on_import(verdict, source, errors)
    if suite is None:
        verdict.stops(crashes.cut_short(source.name, seen))
        return verdict
    if suite.unguarded and suite.unguarded.file == source.name:
        message = (
            "unittest.main() runs on import, which breaks python -m unittest. Indent it under: "
            'if __name__ == "__main__":'
        )
        unguarded = Finding("unittest.main() has no guard", message).at(*suite.unguarded)
        verdict.charge(Rule.UNRELIABLE_TESTS, unguarded)

    wrong: dict[str, Finding] = {}
    broken: dict[str, Finding] = {}
    for failure in suite.failures:
        if failure.subject and failure.subject.case in required:
            wrong.setdefault(
                failure.subject.case, _wrong_expectation(failure, failure.subject, source)
            )
        elif failure.test or not errors:
            test = failure.test.rpartition(".")[2] or "Setting up the tests"
            found = crashes.finding(failure.problem, source.name, f"{test} does not pass.")
            broken.setdefault(failure.problem.text, found)
    for step, problem in seen.stopped.items():
        if step.startswith(f"test {name}."):
            before = f"{step.rpartition('.')[2]} does not finish."
            broken[step] = crashes.finding(problem, source.name, before)

    done = covered(seen)
    verdict.checklist = {_WORDS[case][0]: case in done for case in required}
    rule = Rule.CARD_TESTS if name == "test2a" else Rule.HAND_TESTS
    # Assertions outside any test earn half.
    verdict.earned[rule] = Fraction(len(done), len(required) * (1 if suite.tests else 2))
    misnamed = _misnamed(source) if len(done) < len(required) or not suite.tests else []
    if not suite.tests and not (errors or source.error):
        verdict.findings.append(misnamed[0] if misnamed else _no_tests(source))
    # A shared helper that never classifies spoils every case, and is still one mistake.
    forgetful = [finding for finding in wrong.values() if finding.topic == _NEVER_CLASSIFIES]
    verdict.findings += forgetful[:1] + [f for f in wrong.values() if f not in forgetful]
    if len(done) < len(required):
        verdict.findings += list(broken.values())[:3]
        verdict.runs &= all(text.startswith("Assertion") for text in broken)
        if suite.tests:
            verdict.findings += misnamed
        if suite.tests or done:
            open_cases = [case for case in required if case not in done and case not in wrong]
            verdict.findings += _gaps(open_cases, [] if broken else list(suite.touched), source)
        return verdict
    # A test beyond the required ones is free to fail, but not to be misspelled.
    for finding in broken.values():
        if finding.topic.endswith("NameError") and Rule.UNRELIABLE_TESTS not in verdict.earned:
            verdict.charge(Rule.UNRELIABLE_TESTS, finding)
        else:
            free = " The other tests cover every case, so this costs no points."
            verdict.findings.append(replace(finding, message=finding.message + free))
    return verdict


def _wrong_expectation(failure: Failure, subject: Subject, source: Source) -> Finding:
    test = failure.test.rpartition(".")[2] or "this line"
    line = next((place.line for place in failure.problem.stack if place.file == source.name), None)
    if not subject.classified:
        message = f"{test} reads hand_type, but never calls classify() on that hand."
        return Finding(_NEVER_CLASSIFIES, message).at(source.name, line)
    kind, _, detail = subject.case.partition(" ")
    truth = f"{subject.cards} is {kind}"
    if kind in SYMBOLS:
        truth = f"{subject.cards.replace(' ', f' {SYMBOLS[kind]} ')} is {detail}"
    message = f"{test} fails even when the code is right: {truth}. Check what the test expects."
    return Finding("Test expects a wrong value", message).at(source.name, line)


def _gaps(open_cases: list[str], touched: list[str], source: Source) -> list[Finding]:
    """Name the cases that no test covers."""
    findings = []
    if blind := [_WORDS[case][0] for case in open_cases if case in touched]:
        tried = (
            "every case"
            if len(blind) == len(open_cases) > 4 and len(blind) in (5, 15)
            else "; ".join(blind)
        )
        message = f"Your tests try {tried}, but still pass when the answer is wrong."
        found = Finding(
            "Test checks nothing", f"{message} Each needs an assertion of the exact answer."
        )
        if not re.search(r"(?m)^[^#\n]*assert", source.runnable):
            hint = (
                "Printing checks nothing: a test needs an assertion, like assertEqual(got, "
                "expected)."
            )
            found = replace(found, message=f"{message} {hint}")
        for node in source.nodes:
            match node:
                case ast.Call(ast.Attribute(attr="assertTrue"), [first, second]) if not (
                    isinstance(first, ast.Compare) or isinstance(getattr(second, "value", 0), str)
                ):
                    hint = (
                        "assertTrue(a, b) checks only a, and takes b for a message. Use "
                        "assertEqual(a, b)."
                    )
                    found = replace(found, message=f"{hint} {message}").at(source.name, node.lineno)
                    break
        findings.append(found)
    if missing := [_WORDS[case] for case in open_cases if case not in touched]:
        listed = "; ".join(words for words, _ in missing)
        if len(missing) > 5:  # Name each type once.
            by_type = groupby((words.partition(" ") for words, _ in missing), itemgetter(0))
            listed = "; ".join(
                f"{kind} {', '.join(s.replace(' ', '') for *_, s in shapes)}"
                for kind, shapes in by_type
            )
        message = (
            f"No working test covers {'these cases: ' if missing[1:] else ''}{listed}. Add "
            f"{'them' if missing[1:] else 'one'} to {source.name}; start with {missing[0][1]}."
        )
        findings.append(Finding("Cases with no test", message))
    return findings


def _no_tests(source: Source) -> Finding:
    message = (
        f"python -m unittest finds no tests in {source.name}. Each test is a method whose name "
        "starts with test_, in a class that inherits from unittest.TestCase."
    )
    return Finding("No unittest tests", message)


def _misnamed(source: Source) -> list[Finding]:
    """Find the first test that never runs, for its name or for having the name of a later one."""
    used = {getattr(node, "attr", None) or getattr(node, "id", None) for node in source.nodes}
    top = source.tree.body
    for body in [top, *(node.body for node in top if isinstance(node, ast.ClassDef))]:
        methods = [node for node in body if isinstance(node, ast.FunctionDef)]
        for method in methods:
            if any(m.name == method.name and m.lineno > method.lineno for m in methods):
                message = f"{method.name} never runs: a later test has its name."
                return [Finding("Two tests share a name", message).at(source.name, method.lineno)]
            plain = not method.decorator_list and not method.name.startswith(
                ("test", "set", "tear", "runTest", "_")
            )
            if plain and method.name not in used and body is not top:
                message = (
                    f"{method.name} never runs. unittest runs only methods whose names start with "
                    "test_."
                )
                return [Finding("Test not named test_", message).at(source.name, method.lineno)]
    return []
