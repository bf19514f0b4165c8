"""What the probe is asked to do with a submission, and the results so far."""

import random
import sys
import threading
from collections.abc import Iterable, Mapping
from functools import partial

from pokerlab.assignment.cases import CASES
from pokerlab.assignment.settings import Assignment
from pokerlab.assignment.starter import given
from pokerlab.checker import observer, trials
from pokerlab.checker.observer import Seen
from pokerlab.checker.probe.protocol import LIBRARY, SCALE, TESTS, File, Job
from pokerlab.checker.source import Sources

HANDS = 10_000

# For each case that needs a test, the wrong answers that the test must notice.
CARD_FAULTS = {
    "lt True": [False],
    "lt False": [True],
    "eq True": [False],
    "eq False": [True],
    "eq suits": [False],
}
_FALLS_TO = {  # What a missing branch would answer instead.
    "FOUR_OF_A_KIND": "THREE_OF_A_KIND",
    "FULL_HOUSE": "THREE_OF_A_KIND",
    "THREE_OF_A_KIND": "ONE_PAIR",
    "TWO_PAIR": "ONE_PAIR",
    "ONE_PAIR": "NO_PAIR",
    "NO_PAIR": "ONE_PAIR",
}
HAND_FAULTS = {
    name: [_FALLS_TO[case.type.name], "STRAIGHT_FLUSH"]
    for name, case in CASES.items()
    if case.needs_a_test
}


def task_of(module: str) -> str:
    return module if module in TESTS else LIBRARY


def _schedule(text: str, quick: bool) -> str:
    """Choose the type of each hand that test3 classifies, as digits.

    The nine counts all differ, and none could be a row number or a figure from the handout. They
    depend on the script's text: the same file always gets the same ones, and cannot quote them.
    """
    if quick:
        return "".join(str(kind) * (10 - kind) for kind in range(9, 1, -1)).ljust(
            HANDS // SCALE, "1"
        )
    dice = random.Random(text.encode(errors="replace"))
    lowest = {9: 11, 8: 22, 7: 41, 6: 64, 5: 101, 4: 270, 3: 560, 2: 4410}
    types = "".join(str(kind) * (low + dice.randrange(3)) for kind, low in lowest.items())
    digits = list(types.ljust(HANDS, "1"))
    dice.shuffle(digits)
    return "".join(digits)


class Runs:
    """Each distinct job is run once. Several run side by side."""

    def __init__(self, assignment: Assignment) -> None:
        self.assignment = assignment
        self.tasks = [LIBRARY, *(name for name in TESTS if name in assignment.points)]
        self._done: dict[object, Seen] = {}

    def job(self, task: str, sources: Sources, quick: bool = False, plain: bool = False) -> Job:
        full = task == LIBRARY and not quick
        faults: Mapping[str, list[bool] | list[str]] = {}
        if task in ("test2a", "test2b") and not plain:
            faults = CARD_FAULTS if task == "test2a" else HAND_FAULTS
        return Job(
            task,
            # Python's own modules win over a student's file of the same name.
            {
                m: File(s.name, s.runnable)
                for m, s in sources.items()
                if m not in sys.stdlib_module_names
            },
            {module: given(f"{module}.py") for module in ("card", "deck")},
            trials.EVERY_PAIR if full else trials.SOME_PAIRS,
            trials.every_kind()
            if full
            else {c: h[5 * (task != LIBRARY) :] for c, h in trials.sample().items()},
            {case: wrong[:1] if quick else wrong for case, wrong in faults.items()},
            _schedule(sources[task].text, quick) if task == "test3" else "",
            stopped={},
            ace_low=self.assignment.ace_low == "required",
            quick=quick,
            plain=plain,
        )

    def observe(
        self, sources: Sources, tasks: Iterable[str] = (), plain: bool = False
    ) -> dict[str, Seen]:
        """Run these tasks, or all of them, but for those whose file is missing."""

        def key(task: str) -> object:
            used = (m for m in sorted(sources) if task_of(m) in (LIBRARY, task))
            return (task, plain, *((module, sources[module].runnable) for module in used))

        keys = {
            task: key(task) for task in tasks or self.tasks if task == LIBRARY or task in sources
        }
        errors: list[BaseException] = []

        def run(task: str) -> None:
            try:
                self._done[keys[task]] = observer.observe(
                    partial(self.job, task, sources, plain=plain)
                )
            except BaseException as error:
                errors.append(error)

        observer.prepare()
        threads = [
            threading.Thread(target=run, args=[t], daemon=True)
            for t in reversed(keys)
            if keys[t] not in self._done
        ]
        for thread in threads:
            thread.start()
        for thread in threads:
            while thread.is_alive():
                thread.join(0.2)  # An endless wait cannot be interrupted on Windows.
        if errors:
            raise errors[0]
        return {task: self._done[keys[task]] for task in keys}
