"""The judge of test2a.py and test2b.py."""

from collections import defaultdict
from collections.abc import Iterator

from pokerlab.checker.analysis.cases import covered_cases, wrong_expectations
from pokerlab.checker.judges.faults import Fault, FaultKind
from pokerlab.checker.judges.running import cut_short, judge_import
from pokerlab.checker.probe.protocol import PLACEHOLDER, Failure, Problem, SuiteSeen
from pokerlab.checker.reading.source import Source
from pokerlab.checker.running.observer import Seen


def judge_unit_tests(source: Source, seen: Seen) -> Iterator[Fault]:
    """A case earns its point if its test passes on right code and fails on wrong code."""
    part, suite = seen.job.task, seen.suite
    # A failing assertion outside any test is a wrong expectation, and not a failure to import.
    errors = [one for one in seen.imports.get(part, []) if one.kind != "assertion"]
    yield from judge_import(part, source, errors)
    if suite is None:
        yield cut_short(part, source, seen)
        return

    stopped = [Failure(test, problem, None) for test, problem in seen.stopped_tests().items()]
    failures = [*suite.failures, *stopped]
    for test, problem, subject in [] if errors else failures:
        yield Fault(FaultKind.TEST_FAILS, part, source, [test], problem, subject=subject)

    covered = covered_cases(seen)
    missing = [case for case in seen.job.wrong_answers if case not in covered]
    if missing and any(problem.kind == "unsupported" for problem in seen.problems()):
        yield Fault(FaultKind.UNSUPPORTED, part, source)
    if suite.unguarded and suite.unguarded.file == source.name:
        yield Fault(FaultKind.UNGUARDED_MAIN, part, source, at=suite.unguarded.line)
    elif not (missing or errors):
        # A test beyond the required ones is free to fail, but not to be misspelled.
        undefined = [one for one in seen.first_problems() if _is_an_undefined_name(one, source)]
        for problem in undefined[:1]:
            yield Fault(FaultKind.UNDEFINED_IN_A_TEST, part, source, problem=problem)
    by_kind = defaultdict(list)
    for case in missing:
        by_kind[_why_uncovered(case, seen, suite, failures)].append(case)
    yield from (Fault(kind, part, source, cases) for kind, cases in by_kind.items())
    if covered and not suite.tests:
        yield Fault(FaultKind.OUTSIDE_A_TEST, part, source, sorted(covered))


def _why_uncovered(case: str, seen: Seen, suite: SuiteSeen, failures: list[Failure]) -> FaultKind:
    if case in wrong_expectations(seen):
        return FaultKind.WRONG_EXPECTATION
    passing = set(suite.touched.get(case, ())) - {failure.test for failure in failures}
    return FaultKind.CHECKS_NOTHING if passing else FaultKind.UNTESTED


def _is_an_undefined_name(problem: Problem, source: Source) -> bool:
    """A placeholder is undefined too, but its line has already cost a slip."""
    is_here = [place.file for place in problem.stack[:1]] == [source.name]
    return is_here and problem.name == "NameError" and PLACEHOLDER not in problem.text
