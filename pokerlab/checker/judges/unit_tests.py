"""test2a and test2b: a point for each case whose test passes on right code and fails on wrong."""

import ast
from typing import NamedTuple

from pokerlab.assignment.cases import cases, spell, table, trials
from pokerlab.checker.findings import Finding
from pokerlab.checker.judges import crashes
from pokerlab.checker.judges.comparisons import call
from pokerlab.checker.judges.verdict import Verdict
from pokerlab.checker.observer import Observer, Seen
from pokerlab.checker.source import Source
from pokerlab.ranking import Category


class Required(NamedTuple):
    words: str
    example: str
    wrong: list[object]  # The wrong answers that a test of this case must notice.


_NEVER_CLASSIFIES = "Test never calls classify()"
_CARD_CASES = {
    "lt True": Required("< where it is true", "a lower card on the left", [False]),
    "lt False": Required("< where it is false", "a higher card on the left", [True]),
    "eq True": Required("== where it is true", "two cards of one rank", [False]),
    "eq False": Required("== where it is false", "two cards of different ranks", [True]),
    "eq suits": Required("== across suits", "one rank in two different suits", [False]),
}
# What a missing branch would answer instead.
_FALLS_TO = {
    Category.FOUR_OF_A_KIND: Category.THREE_OF_A_KIND,
    Category.FULL_HOUSE: Category.THREE_OF_A_KIND,
    Category.THREE_OF_A_KIND: Category.ONE_PAIR,
    Category.TWO_PAIR: Category.ONE_PAIR,
    Category.ONE_PAIR: Category.NO_PAIR,
    Category.NO_PAIR: Category.ONE_PAIR,
}


def _hand_cases() -> dict[str, Required]:
    return {
        case.name: Required(
            f"{case.type.name} with the sorted shape {case.shape}",
            spell(trials()[case][:5]),
            [_FALLS_TO[case.type].name, "STRAIGHT_FLUSH"],
        )
        for case in cases()
        if case.needs_a_test
    }


def judge(name: str, source: Source, observer: Observer, habits: dict[str, bool]) -> Verdict:
    required = _CARD_CASES if name == "test2a" else _hand_cases()
    seen = observer.observe(
        name,
        habits=habits,
        faults={case: needs.wrong for case, needs in required.items()},
        table=table() if name == "test2b" else {},
        cases=[[case.name, case.type.name] for case in cases()],
    )
    if "suite" not in seen:
        return Verdict(name, 0, [crashes.cut_short(source, seen)])
    suite = seen["suite"]

    # A failing assertion outside any test is reported below, as a wrong expectation.
    errors = [p for p in seen[f"import {name}"] if not p.get("text", "").startswith("Assertion")]
    findings = crashes.on_import(source, errors)
    if suite["unguarded"] and suite["unguarded"]["file"] == source.name:
        message = (
            f"{source.name}, line {suite['unguarded']['line']}: unittest.main() runs on import, "
            'which breaks python -m unittest. Indent it under: if __name__ == "__main__":'
        )
        findings.append(Finding("unittest.main() has no guard", message))
    penalty = len(findings)

    wrong: dict[str, Finding] = {}
    broken: dict[str, Finding] = {}
    for failure in suite["failures"]:
        subject = failure["subject"]
        if subject and subject["case"] in required:
            wrong.setdefault(subject["case"], _wrong_expectation(failure, source))
        elif failure["test"] or not errors:
            test = failure["test"].rpartition(".")[2] or "Setting up the tests"
            broken.setdefault(
                failure["text"],
                crashes.finding(failure, source.name, f"{test} does not pass."),
            )
    for step, problem in observer.stopped.items():
        if step.startswith(f"test {name}."):
            before = f"{step.rpartition('.')[2]} does not finish."
            broken[step] = crashes.finding(problem, source.name, before)

    covered = {case for case in required if seen.get(f"noticed {case}")} - set(wrong)
    score = len(covered)
    misnamed = _misnamed(source)
    if not suite["tests"]:
        findings.append(misnamed[0] if misnamed else _no_tests(source))
        score //= 2
    # A shared helper that never classifies spoils every case, and is still one mistake.
    forgetful = [finding for finding in wrong.values() if finding.topic == _NEVER_CLASSIFIES]
    findings += forgetful[:1] + [f for f in wrong.values() if f not in forgetful]
    if len(covered) < len(required):
        findings += list(broken.values())[:3]
        if suite["tests"]:
            findings += misnamed
        if suite["tests"] or covered:
            findings += _gaps(
                required, covered | set(wrong), [] if broken else suite["touched"], source
            )
    else:
        # A test beyond the required ones is free to fail, but not to be misspelled.
        typo = any(finding.topic.endswith("NameError") for finding in broken.values())
        penalty = max(penalty, typo)
        note = "" if typo else " This test is an extra, so it costs no points."
        findings += [Finding(f.topic, f.message + note) for f in broken.values()]
    return Verdict(name, max(0, score - penalty), findings)


def _wrong_expectation(failure: Seen, source: Source) -> Finding:
    subject = failure["subject"]
    test = failure["test"].rpartition(".")[2] or "this line"
    where = f"{source.name}, line {failure['line']}: {test}"
    if subject.get("classified") is False:
        message = f"{where} reads hand_type, but never calls classify() on that hand."
        return Finding(_NEVER_CLASSIFIES, message)
    kind, _, detail = subject["case"].partition(" ")
    if kind in ("lt", "eq"):
        left, right = map(call, subject["hand"])
        truth = f"{left} {'<' if kind == 'lt' else '=='} {right} is {detail}"
    else:
        truth = f"{spell(subject['hand'])} is {kind}"
    message = f"{where} fails even when the code is right: {truth}. Check what the test expects."
    return Finding("Test expects a wrong value", message)


def _gaps(
    required: dict[str, Required], settled: set[str], touched: list[str], source: Source
) -> list[Finding]:
    """Name each case that no test covers."""
    open_cases = [case for case in required if case not in settled]
    findings = []
    if blind := [required[case].words for case in open_cases if case in touched]:
        hint = (
            "Printing checks nothing: a test needs an assertion, like assertEqual(got, expected)."
        )
        for node in ast.walk(source.tree):
            match node:
                case ast.Call(func=ast.Attribute(attr="assertTrue"), args=[first, _]) if (
                    not isinstance(first, ast.Compare)
                ):
                    hint = (
                        f"Line {node.lineno}: assertTrue(a, b) checks only a, and takes b for a "
                        "message. Use assertEqual(a, b)."
                    )
                    break
        tried = "every case" if len(blind) == len(required) else "; ".join(blind)
        message = f"Your tests try {tried}, but still pass when the answer is wrong."
        findings.append(Finding("Test checks nothing", f"{message} {hint}"))
    for case in open_cases:
        if case not in touched:
            words, example, _ = required[case]
            message = (
                f"No working test covers {words}. Add one to {source.name}, for example with "
                f"{example}."
            )
            findings.append(Finding(f"No test of {words}", message))
    return findings


def _no_tests(source: Source) -> Finding:
    message = (
        f"python -m unittest finds no tests in {source.name}. Each test is a method whose name "
        "starts with test_, in a class that inherits from unittest.TestCase."
    )
    return Finding("No unittest tests", message)


def _misnamed(source: Source) -> list[Finding]:
    """Find the first test that never runs, for its name or for having the name of a later one."""
    tree = source.tree
    used = {node.attr for node in ast.walk(tree) if isinstance(node, ast.Attribute)}
    for group in (node for node in tree.body if isinstance(node, ast.ClassDef) and node.bases):
        methods = [node for node in group.body if isinstance(node, ast.FunctionDef)]
        for method in methods:
            where = f"{source.name}, line {method.lineno}: {method.name} never runs"
            if any(m.name == method.name and m.lineno > method.lineno for m in methods):
                return [Finding("Two tests share a name", f"{where}: a later test has its name.")]
            if method.name not in used and not method.name.startswith(
                ("test", "setUp", "tear", "_")
            ):
                message = f"{where}. unittest runs only methods whose names start with test_."
                return [Finding("Test not named test_", message)]
    return []
