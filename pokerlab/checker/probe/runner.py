"""Running a student's unit tests against right code, then against code with one case wrong."""

import ast
import contextlib
import random
import sys
import unittest
from collections import Counter, defaultdict
from collections.abc import Iterator
from types import ModuleType
from typing import Any

from .loader import Loader
from .watch import Problem

OUTSIDE = ""  # The name of the "test" while no test is running.
_GUARD = "__statement__"


class Suite(unittest.TestResult):
    """One test file, and what its tests look at."""

    def __init__(self, name: str, loader: Loader) -> None:
        super().__init__()
        self.name, self.loader, self.watch = name, loader, loader.watch
        self.fault: tuple[str, Any] | None = None  # The case that is wrong now, and its answer.
        self.test = OUTSIDE
        self.touched: dict[str, set[str]] = defaultdict(set)  # Case: the tests that tried it.
        self.looked_at: list[dict[str, Any]] = []  # Since the last assertion.
        self.found: list[Problem] = []
        self.excused: set[tuple[str, int, int]] = set()  # What fails even against right code.
        self.times: Counter[int] = Counter()  # How often this test has reached each line.
        self.stale = False  # An assignment failed, so a variable may hold an earlier hand.
        self.slow: set[str] = set()
        self.began = 0.0
        self.unguarded: Problem | None = None

        loader.before[name] = _guard_statements
        vars(unittest)["main"] = self._main
        # Python 3.12 dropped these spellings, and a score must not depend on the version.
        case: Any = unittest.TestCase
        case.assertEquals, case.assertNotEquals = case.assertEqual, case.assertNotEqual

    def _main(self, *_: object, **__: object) -> None:
        self.unguarded = self.watch.place(sys._getframe())

    @contextlib.contextmanager
    def _statement(self, line: int, assigns: bool) -> Iterator[None]:
        """Let a test go on past a statement that fails, so that it does not hide the later ones."""
        self.times[line] += 1
        try:
            yield
        except unittest.SkipTest:
            raise
        except BaseException as error:
            self._failed(self.watch.problem(error), line)
            self.stale |= assigns
        else:
            self.stale &= assigns or not self.looked_at
        if not assigns:
            self.looked_at.clear()

    def _failed(self, problem: Problem, line: int = 0) -> None:
        where = (self.test, line or problem["line"], self.times[line])
        if self.fault:
            self.shouldStop |= where not in self.excused
            return
        self.excused.add(where)
        one = len({subject["case"] for subject in self.looked_at}) == 1 and not self.stale
        subject = self.looked_at[-1] if one and problem["text"].startswith("Assertion") else None
        if len(self.found) < 200:
            self.found.append(problem | {"test": self.test, "subject": subject})

    def look(self, subject: dict[str, Any]) -> None:
        """Note a result that the test itself asked for, rather than some method of the class."""
        if self.watch.place(sys._getframe())["file"] == self.loader.sources[self.name][0]:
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

    def _run(self) -> tuple[list[Problem], list[str]]:
        random.seed(0)
        self.shouldStop = False
        self.times.clear()
        self._previousTestClass = None
        module = sys.modules[self.name] = ModuleType(self.name)
        vars(module)[_GUARD] = self._statement
        problems = self.loader.run(self.name, module)
        for problem in problems:
            self._failed(problem)
        tests = list(_flatten(unittest.TestLoader().loadTestsFromModule(module)))
        names = [test.id() for test in tests]
        tests = [test for test in tests if f"test {test.id()}" not in self.watch.stopped]
        if self.fault:
            relevant = self.touched[self.fault[0]]
            tests = [t for t in tests if t.id() not in self.slow or {t.id(), OUTSIDE} & relevant]
            tests.sort(key=lambda test: test.id() in self.slow)
        unittest.TestSuite(tests).run(self)
        return problems, names

    def observe(self, faults: dict[str, list[Any]]) -> None:
        problems, names = self._run()
        self.watch.report(f"import {self.name}", problems)
        seen = {"tests": names, "failures": self.found, "unguarded": self.unguarded}
        self.watch.report("suite", seen | {"touched": list(self.touched)})
        for case in [case for case in faults if case in self.touched]:
            noticed = []
            for wrong in faults[case]:
                self.fault = (case, wrong)
                problem = self.watch.attempt(f"{self.name} {case} {wrong}", self._run)
                noticed.append(bool(problem) or self.shouldStop)
            self.watch.report(f"noticed {case}", all(noticed))


def _guard_statements(tree: ast.Module) -> None:
    """Put each simple statement of each test in a `with` block of Suite._statement.

    Not those under `try` or assertRaises, which are waiting for the exception.
    """

    def guard(block: list[ast.stmt]) -> None:
        for place, node in enumerate(block):
            if isinstance(node, ast.Expr | ast.Assert | ast.Assign):
                facts: list[ast.expr] = [
                    *map(ast.Constant, (node.lineno, isinstance(node, ast.Assign)))
                ]
                call = ast.Call(ast.Name(_GUARD, ast.Load()), facts, [])
                block[place] = ast.copy_location(ast.With([ast.withitem(call)], [node]), node)
            elif isinstance(node, ast.For | ast.If) or (
                isinstance(node, ast.With) and "subTest" in ast.dump(node.items[-1])
            ):
                guard(node.body)

    for function in list(ast.walk(tree)):
        if isinstance(function, ast.FunctionDef) and function.name.startswith(("test", "setUp")):
            guard(function.body)


def _flatten(suite: Any) -> Iterator[unittest.TestCase]:
    for test in suite:
        yield from _flatten(test) if isinstance(test, unittest.TestSuite) else [test]
