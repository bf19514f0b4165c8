"""Running a student's unit tests against right code, then against code with one case wrong."""

import ast
import contextlib
import random
import sys
import unittest
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import partial
from types import FrameType, ModuleType
from typing import Any

from . import pytest_style
from .program import Program
from .protocol import Failure, Imported, Noticed, OwnName, Place, Problem, Subject, SuiteSeen
from .watch import OutOfFuel

OUTSIDE = ""  # The name of the "test" while no test is running.
_GUARD = "__statement__"


class Suite(unittest.TestResult):
    """One test file, and what its tests look at."""

    def __init__(self, name: str, program: Program) -> None:
        super().__init__()
        self.name, self.program, self.watch = name, program, program.watch
        self.fault: tuple[str, Any] | None = None  # The case that is wrong now, and its answer.
        self.test = OUTSIDE
        self.tests: list[unittest.TestCase] = []
        self.touched: dict[str, set[str]] = defaultdict(set)  # Case: the tests that tried it.
        self.looked_at: list[Subject] = []  # Since the last assertion.
        self.found: list[Failure] = []
        self.excused: set[tuple[str, int, int]] = set()  # What fails even against right code.
        self.noticed: Problem | None = None  # What failed because of the fault.
        self.times: Counter[int] = Counter()  # How often this test has reached each line.
        self.stale = False  # An assignment failed, so a variable may hold an earlier hand.
        self.slow: set[str] = set()
        self.began = 0.0
        self.unguarded: Place | None = None
        vars(unittest)["main"] = self._main
        sys.modules["pytest"] = pytest_style

    def _main(self, *_: object, **__: object) -> None:
        self.unguarded = next(iter(self.watch.stack(sys._getframe())), None)

    @contextlib.contextmanager
    def _statement(self, line: int, assigns: bool) -> Iterator[None]:
        """Let a test go on past a statement that fails, so that it does not hide the later ones."""
        self.times[line] += 1
        try:
            yield
        except (unittest.SkipTest, OutOfFuel):
            raise
        except BaseException as error:
            self._failed(self.watch.problem(error), line)
            if self.noticed:
                raise
            self.stale |= assigns
        else:
            self.stale &= assigns or not self.looked_at
        if not assigns:
            self.looked_at.clear()

    def _failed(self, problem: Problem, line: int = 0) -> None:
        where = (
            self.test,
            line or (problem.stack[0].line if problem.stack else 0),
            self.times[line],
        )
        if self.fault:
            if where not in self.excused:
                self.noticed, self.shouldStop = self.noticed or problem, True
            return
        self.excused.add(where)
        one = len({subject.case for subject in self.looked_at}) == 1 and not self.stale
        subject = self.looked_at[-1] if one and problem.text.startswith("Assertion") else None
        if len(self.found) < 200:
            self.found.append(Failure(self.test, problem, subject))

    def is_running(self, frame: FrameType) -> bool:
        """Say whether it is the test file that is running, rather than some method of a class."""
        return [place.file for place in self.watch.stack(frame)[:1]] == [
            self.program.files[self.name].name
        ]

    def look(self, subject: Subject) -> None:
        self.looked_at = [*self.looked_at[-20:], subject]

    def answer(self, cases: list[str], right: Any) -> Any:
        """Return the right answer, unless one of these cases is the one that is wrong now."""
        for case in cases:
            self.touched[case].add(self.test)
        return self.fault[1] if self.fault and self.fault[0] in cases else right

    def startTest(self, test: unittest.TestCase) -> None:
        self.test, self.stale, self.began = test.id(), False, self.watch.cpu
        self.times.clear()
        self.looked_at.clear()
        self.watch.enter(f"test {self.test}")

    def stopTest(self, test: unittest.TestCase) -> None:
        self.watch.leave()
        if self.watch.cpu - self.began > 0.1:
            self.slow.add(self.test)
        self.test = OUTSIDE

    def addFailure(self, test: object, err: Any) -> None:
        self._failed(self.watch.problem(err[1]))

    addError = addFailure

    def addSubTest(self, test: object, subtest: object, err: Any) -> None:
        if err:
            self.addFailure(test, err)

    def _load(self) -> list[Problem]:
        random.seed(0)
        self.times.clear()
        module = ModuleType(self.name)
        vars(module)[_GUARD] = self._statement
        problems = self.program.run(self.name, module, rewrite=_guard_statements)
        for problem in problems:
            self._failed(problem)
        shared = [__import__("conftest")] if "conftest" in self.program.files else []
        self.tests = list(_flatten(unittest.TestLoader().loadTestsFromModule(module)))
        self.tests += pytest_style.collect(module, shared)
        return problems

    def _run(self, tests: list[unittest.TestCase]) -> None:
        self._previousTestClass = None
        stopped = self.watch.job.stopped
        unittest.TestSuite(test for test in tests if f"test {test.id()}" not in stopped).run(self)

    def _notices(self, case: str) -> None:
        """Try the tests that met the case. If that settles nothing, try the whole file afresh."""
        relevant = self.touched[case]
        self.noticed, self.shouldStop = None, False
        if OUTSIDE not in relevant:
            self._run([test for test in self.tests if test.id() in relevant])
            if self.watch.job.quick or (self.noticed and self.noticed.text.startswith("Assertion")):
                return
        self.noticed, self.shouldStop = None, False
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
        self.watch.report(SuiteSeen(names, self.found, list(self.touched), self.unguarded))
        for case, answers in self.watch.job.faults.items():
            for wrong in answers if case in self.touched else ():
                self.fault = (case, wrong)
                step = f"{self.name} {case} {wrong}"
                if not (self.watch.attempt(step, partial(self._notices, case)) or self.noticed):
                    break
                if wrong == answers[-1]:
                    self.watch.report(Noticed(case))


def _guard_statements(tree: ast.Module) -> None:
    """Put each simple statement of each test in a `with` block of Suite._statement.

    Not those under `try` or assertRaises, which are waiting for the exception.
    """

    def guard(block: list[ast.stmt]) -> None:
        for place, node in enumerate(block):
            if isinstance(node, ast.Expr | ast.Assert | ast.Assign):
                at: dict[str, Any] = {"lineno": node.lineno, "col_offset": node.col_offset}
                facts: list[ast.expr] = [
                    ast.Constant(fact, **at) for fact in (node.lineno, isinstance(node, ast.Assign))
                ]
                call = ast.Call(ast.Name(_GUARD, ast.Load(), **at), facts, [], **at)
                block[place] = ast.copy_location(ast.With([ast.withitem(call)], [node]), node)
            elif isinstance(node, ast.For | ast.If) or (
                isinstance(node, ast.With) and "subTest" in ast.dump(node.items[-1])
            ):
                guard(node.body)

    for body in [tree.body, *(node.body for node in tree.body if isinstance(node, ast.ClassDef))]:
        for function in body:
            if isinstance(function, ast.FunctionDef) and function.name.startswith(
                ("test", "setUp")
            ):
                guard(function.body)


def _flatten(suite: Any) -> Iterator[unittest.TestCase]:
    for test in suite:
        yield from _flatten(test) if isinstance(test, unittest.TestSuite) else [test]
