"""Running a student's unit tests against right code, then against code with one case wrong."""

import functools
import random
import sys
import unittest
from collections import defaultdict
from collections.abc import Callable, Iterator
from types import ModuleType
from typing import Any

from .cards import PACK, Cards
from .hands import Hands
from .loader import Loader
from .watch import Problem

OUTSIDE = ""  # The name of the "test" while no test is running.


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
        self.excused: set[tuple[str, int]] = set()  # Assertions that fail against right code.
        self.known: set[tuple[str, int]] = set()  # Where a test stops against right code.
        self.slow: set[str] = set()
        self.assertions = self.depth = 0
        self.began = 0.0
        self.unguarded: Problem | None = None

        vars(unittest)["main"] = self._main
        case: Any = unittest.TestCase
        # Python 3.12 dropped these spellings, and a score must not depend on the version.
        case.assertEquals, case.assertNotEquals = case.assertEqual, case.assertNotEqual
        for method in dir(case):
            if method.startswith("assert") and not any(
                word in method for word in ("Raises", "Warns", "Logs")
            ):
                setattr(case, method, self._softened(getattr(case, method)))

    def _main(self, *_: object, **__: object) -> None:
        self.unguarded = self.watch.place(sys._getframe())

    def _softened(self, assertion: Callable[..., None]) -> Callable[..., None]:
        """Let a test go on past a wrong assertion, so that it does not hide the ones after it."""

        def soft(*args: object, **kwargs: object) -> None:
            if self.depth:
                return assertion(*args, **kwargs)
            self.assertions += 1
            self.depth = 1
            try:
                assertion(*args, **kwargs)
            except AssertionError as error:
                if self.fault is None:
                    self.excused.add((self.test, self.assertions))
                    self._note(self.watch.problem(error) | self.watch.place(sys._getframe()))
                elif (self.test, self.assertions) not in self.excused:
                    raise
            finally:
                self.depth = 0
            self.looked_at.clear()

        return soft

    def _note(self, problem: Problem) -> None:
        one = len({subject["case"] for subject in self.looked_at}) == 1
        asserted = problem["text"].startswith("AssertionError")
        subject = self.looked_at[-1] if one and asserted else None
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
        self.test, self.assertions, self.began = test.id(), 0, self.watch.cpu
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

    def _failed(self, problem: Problem) -> None:
        where = (self.test, problem["line"])
        if self.fault is None:
            self.known.add(where)
            self._note(problem)
        elif where not in self.known:
            self.shouldStop = True

    def _run(self) -> tuple[list[Problem], list[str]]:
        random.seed(0)
        self.shouldStop, self.assertions = False, 0
        self._previousTestClass = None
        module = sys.modules[self.name] = ModuleType(self.name)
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


def _flatten(suite: Any) -> Iterator[unittest.TestCase]:
    for test in suite:
        yield from _flatten(test) if isinstance(test, unittest.TestSuite) else [test]


def rig_cards(suite: Suite, cards: Cards) -> None:
    """Route every < and == between cards through the suite."""

    def compare(name: str, a: Any, b: Any) -> Any:
        right = cards.by_rank(name)(a, b)
        cases = [f"{name} {right}"]
        if name == "eq" and right and cards.suit(a) != cards.suit(b):
            cases.append("eq suits")
        hand = cards.letter(a) + cards.letter(b)
        suite.look({"case": cases[0], "hand": hand})
        return suite.answer(cases, right)

    cards.stand_in("lt", functools.partial(compare, "lt"))
    cards.stand_in("gt", lambda a, b: compare("lt", b, a))
    cards.stand_in("eq", functools.partial(compare, "eq"))
    cards.stand_in("ne", lambda a, b: not compare("eq", a, b))


def rig_hands(suite: Suite, hands: Hands, table: dict[str, int], cases: list[list[str]]) -> None:
    """Route every classify() through the suite, and note each hand_type that a test reads."""
    classified: dict[int, object] = {}  # Holding a hand keeps its id from being used again.

    def case_of(letters: str) -> list[str] | None:
        if len(letters) != 5 or "!" in letters:
            return None
        ranks, suits = zip(*map(PACK.__getitem__, letters), strict=True)
        key = "".join(f"{rank:x}" for rank in sorted(ranks))
        number = table.get(key + "f" * (len(set(suits)) == 1), table.get(key))
        return None if number is None else cases[number]

    def look(hand: object, letters: str) -> None:
        if case := case_of(letters):
            suite.look({"case": case[0], "hand": letters, "classified": id(hand) in classified})

    def answer(hand: object, letters: str) -> Any:
        if not (case := case_of(letters)):
            return None
        if len(classified) < 10_000:
            classified[id(hand)] = hand
        if hands.job["habits"]["returns"]:
            look(hand, letters)
        return suite.answer(case[:1], case[1])

    def get(hand: object, name: str) -> object:
        if name == "hand_type" and suite.fault is None:
            look(hand, hands.letters(hand))
        return object.__getattribute__(hand, name)

    hands.stand_in(answer)
    hands.PokerHand.__getattribute__ = get
