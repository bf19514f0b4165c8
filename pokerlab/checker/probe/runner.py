"""Running a student's unit tests, and then running them again with one case made wrong."""

import ast
import contextlib
import sys
import unittest
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import partial
from types import FrameType, ModuleType
from typing import Any

from . import pytest_style, rewriting, seeding
from .errors import Endless
from .program import Program
from .protocol import (
    TEST_STEP,
    Detected,
    Failure,
    Imported,
    OwnName,
    Place,
    Problem,
    Subject,
    SuiteSeen,
)

OUTSIDE = ""  # The name of the "test" while no test is running.
_GUARD = "__statement__"
_SLOW_SECONDS = 0.1  # A slower test is run again only for a case that it tries.
_MOST_FAILURES = _MOST_TRIED = 200


class Suite(unittest.TestResult):
    """Runs one test file, and records which cases its tests check."""

    def __init__(self, name: str, program: Program) -> None:
        super().__init__()
        self.name, self.program, self.watch = name, program, program.watch
        self.fault: tuple[str, Any] | None = None  # The case that is wrong now, and its answer.
        self.test = OUTSIDE
        self.tests: list[unittest.TestCase] = []
        self.touched: dict[str, set[str]] = defaultdict(set)  # Case: the tests that tried it.
        self.tried: dict[str, str] = {}  # See SuiteSeen.
        self.looked_at: list[Subject] = []  # Since the last assertion.
        self.found: list[Failure] = []
        self.known_failures: set[tuple[str, int, int]] = set()  # These fail with no fault.
        self.detected: Problem | None = None  # What failed because of the fault.
        self.times: Counter[int] = Counter()  # How often this test has reached each line.
        self.stale = False  # An assignment failed, so a variable may hold an earlier hand.
        self.slow: set[str] = set()
        self.began = 0.0
        self._module = ModuleType(name)
        self._attributes: dict[str, object] = {}  # Those that the running test had at its start.
        self.unguarded: Place | None = None
        vars(unittest)["main"] = self._main
        sys.modules["pytest"] = pytest_style

    def _main(self, *_: object, **__: object) -> None:
        self.unguarded = next(iter(self.watch.frames.stack(sys._getframe())), None)

    @contextlib.contextmanager
    def _statement(self, line: int, prepares: bool) -> Iterator[None]:
        """In a scoring run, a test goes on past a failure, which then hides no later statement."""
        self.times[line] += 1
        try:
            yield
        except (unittest.SkipTest, Endless):
            raise
        except BaseException as error:
            if self.watch.job.as_written:
                raise
            self._failed(self.watch.problem(error, with_values=not self.fault), line)
            # A `while` loop may need this very statement to work, in order to end.
            if self.detected or self.times[line] > _MOST_FAILURES:
                raise
            self.stale |= prepares
        else:
            self.stale &= prepares or not self.looked_at
        if not prepares:
            self.looked_at.clear()

    def _failed(self, problem: Problem, line: int = 0) -> None:
        where = (
            self.test,
            line or (problem.stack[0].line if problem.stack else 0),
            self.times[line],
        )
        if self.fault:
            if where not in self.known_failures:
                self.detected, self.shouldStop = self.detected or problem, True
            return
        self.known_failures.add(where)
        one = len({subject.case for subject in self.looked_at}) == 1 and not self.stale
        subject = self.looked_at[-1] if one and problem.kind == "assertion" else None
        if len(self.found) < _MOST_FAILURES:
            self.found.append(Failure(self.test, problem, subject))

    def is_running(self, frame: FrameType) -> bool:
        """Say whether it is the test file that is running, rather than some method of a class."""
        return [place.file for place in self.watch.frames.stack(frame)[:1]] == [
            self.program.files[self.name].name
        ]

    def look(self, subject: Subject) -> None:
        self.looked_at = [*self.looked_at[-20:], subject]
        if len(self.tried) < _MOST_TRIED:
            self.tried[subject.cards] = subject.case

    def answer(self, cases: list[str], right: Any) -> Any:
        """Return the right answer, unless one of these cases is the one that is wrong now."""
        for case in cases:
            self.touched[case].add(self.test)
        return self.fault[1] if self.fault and self.fault[0] in cases else right

    def startTest(self, test: unittest.TestCase) -> None:
        self.test, self.stale, self.began = test.id(), False, self.watch.cpu
        self._attributes = vars(test).copy()
        self.times.clear()
        self.looked_at.clear()
        seeding.reset()
        self.watch.enter(TEST_STEP + self.test)

    def stopTest(self, test: unittest.TestCase) -> None:
        self.watch.leave()
        # The test will be run again. What it stored in `self` must not count twice as memory.
        for name in vars(test).keys() - self._attributes.keys():
            delattr(test, name)
        if self.watch.cpu - self.began > _SLOW_SECONDS:
            self.slow.add(self.test)
        self.test = OUTSIDE

    def addFailure(self, test: object, err: Any) -> None:
        self._failed(self.watch.problem(err[1], with_values=not self.fault))

    addError = addFailure

    def addSubTest(self, test: object, subtest: object, err: Any) -> None:
        if err:
            self.addFailure(test, err)

    def _load(self) -> list[Problem]:
        seeding.reset()
        self.times.clear()
        vars(self._module).clear()  # The last run's variables must not count as memory too.
        module = self._module = ModuleType(self.name)
        vars(module)[_GUARD] = self._statement
        problems = self.program.run(self.name, module, rewrite=_guard_statements)
        self.tests = []

        def collect() -> None:
            self.tests += _flatten(unittest.TestLoader().loadTestsFromModule(module))
            shared = [__import__("conftest")] if "conftest" in self.program.files else []
            self.tests += pytest_style.collect(module, shared)

        if problem := self.watch.attempt(f"{self.name} collect", collect):
            problems.append(problem)
        for problem in problems:
            self._failed(problem)
        return problems

    def _run(self, tests: list[unittest.TestCase]) -> None:
        self._previousTestClass = None
        stopped = self.watch.job.stopped
        unittest.TestSuite(test for test in tests if TEST_STEP + test.id() not in stopped).run(self)

    def _run_with_fault(self, case: str) -> None:
        """Run the tests that use the case. If no assertion fails, reload and run the whole file."""
        relevant = self.touched[case]
        self.detected, self.shouldStop = None, False
        if OUTSIDE not in relevant:
            self._run([test for test in self.tests if test.id() in relevant])
            if self.detected and self.detected.kind == "assertion":
                return
        self.detected, self.shouldStop = None, False
        self.watch.screen.reset()
        self._load()
        tests = [t for t in self.tests if t.id() not in self.slow or {t.id(), OUTSIDE} & relevant]
        self._run(sorted(tests, key=lambda test: test.id() in self.slow))

    def observe(self) -> None:
        self.watch.report(Imported(self.name, self._load()))
        self._run(self.tests)
        if any(isinstance(test, pytest_style.Function) for test in self.tests):
            self.watch.report(OwnName(self.name, "unittest", "pytest functions"))
        names = [test.id() for test in self.tests]
        touched = {case: sorted(tests) for case, tests in self.touched.items()}
        self.watch.report(SuiteSeen(names, self.found, touched, self.unguarded, self.tried))
        for case, answers in self.watch.job.wrong_answers.items():
            if case in touched and all(self._fails_with(case, wrong) for wrong in answers):
                self.watch.report(Detected(case))

    def _fails_with(self, case: str, wrong: object) -> bool:
        self.fault = (case, wrong)
        problem = self.watch.attempt(
            f"{self.name} {case} {wrong}", partial(self._run_with_fault, case)
        )
        return bool(problem or self.detected)


def _guard_statements(tree: ast.Module) -> None:
    """Put each simple statement of each test in a `with` block of Suite._statement.

    Statements under `try` or assertRaises are left alone, since their exceptions are expected.
    """

    def guard(block: list[ast.stmt]) -> None:
        for place, node in enumerate(block):
            if isinstance(node, ast.Expr | ast.Assert | ast.Assign):
                call = f"{_GUARD}({node.lineno}, {_prepares(node)})"
                guarded = block[place] = rewriting.written_at(node, f"with {call}: ...")
                guarded.body = [node]
            elif isinstance(node, ast.For | ast.While | ast.If) or (
                isinstance(node, ast.With) and "subTest" in ast.dump(node.items[-1])
            ):
                guard(node.body)

    for body in [tree.body, *(node.body for node in tree.body if isinstance(node, ast.ClassDef))]:
        for function in body:
            if isinstance(function, ast.FunctionDef) and function.name.startswith("test"):
                guard(function.body)


def _prepares(node: ast.stmt) -> bool:
    """Say whether a statement only gets ready for an assertion that follows."""
    match node:
        case ast.Assign() | ast.Expr(ast.Call(ast.Attribute(attr="classify"))):
            return True
    return False


def _flatten(suite: Any) -> Iterator[unittest.TestCase]:
    for test in suite:
        yield from _flatten(test) if isinstance(test, unittest.TestSuite) else [test]
