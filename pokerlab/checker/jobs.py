"""What the probe is asked to do with a submission, and the results so far."""

import random
import sys
import threading
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial

from pokerlab.assignment.cases import CASES
from pokerlab.assignment.settings import Assignment
from pokerlab.assignment.starter import starter_text
from pokerlab.checker import observer, roles, trials
from pokerlab.checker.observer import Seen
from pokerlab.checker.probe import system
from pokerlab.checker.probe.protocol import LIBRARY, TESTS, File, Job
from pokerlab.checker.source import Sources

AT_ONCE = 3  # Probes. With more, their memory would pass the limit.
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


def _schedule(code: str) -> str:
    """Choose the type of each hand that test3 classifies, as digits.

    The nine counts all differ, and none could be a row number or a figure from the handout. They
    depend on the script's code: the same file always gets the same ones, and cannot quote them.
    """
    dice = random.Random(code.encode(errors="replace"))
    lowest = {9: 11, 8: 22, 7: 41, 6: 64, 5: 101, 4: 270, 3: 560, 2: 4410}
    types = "".join(str(kind) * (low + dice.randrange(3)) for kind, low in lowest.items())
    digits = list(types.ljust(HANDS, "1"))
    dice.shuffle(digits)
    return "".join(digits)


def _job(task: str, sources: Sources, assignment: Assignment, unaided: bool) -> Job:
    files = {}
    for module, source in sources.items():
        words = list(source.words)
        file = File(source.name, source.portable, source.code, words, source.asides, source.hoisted)
        if unaided and task != LIBRARY:  # Only the name that a file really has will import it.
            files[module if module == task else roles.stem_of(source)] = file
        elif module not in sys.stdlib_module_names:
            files[module] = file
    faults: Mapping[str, Mapping[str, Sequence[bool | str]]]
    faults = {} if unaided else {"test2a": CARD_FAULTS, "test2b": HAND_FAULTS}
    library = ("constants", "card", "deck", "pokerhand")
    return Job(
        task,
        files,
        homes={role: roles.home_of(role, sources) for role in library},
        packages=roles.packages(sources),
        starter={module: starter_text(f"{module}.py") for module in ("card", "deck")},
        pairs=trials.EVERY_PAIR if task == LIBRARY else trials.SOME_PAIRS,
        trials=trials.every_kind() if task == LIBRARY else trials.sample(),
        faults=faults.get(task, {}),
        schedule=_schedule(sources[task].code) if task == "test3" else "",
        stopped={},
        ace_low=assignment.ace_low == "required",
        unaided=unaided,
    )


class Runs:
    """Each distinct job is run once. Several run side by side."""

    def __init__(
        self,
        assignment: Assignment,
        tell: Callable[[str], object] = lambda doing: None,
    ) -> None:
        """`tell` is given a few words on what is being done, whenever that changes."""
        self.assignment, self.tell = assignment, tell
        self.tasks = [LIBRARY, *(name for name in TESTS if name in assignment.points)]
        self._done: dict[object, Seen] = {}
        self._places = threading.Semaphore(AT_ONCE)

    def __len__(self) -> int:
        return len(self._done)

    def observe(
        self, sources: Sources, tasks: Iterable[str] | None = None, unaided: bool = False
    ) -> dict[str, Seen]:
        """Run these tasks, or all of them, but for those whose file is missing."""
        wanted = [t for t in (self.tasks if tasks is None else tasks) if t in (LIBRARY, *sources)]
        self.prepare([(sources, task) for task in wanted], unaided)
        return {task: self._done[_key(sources, task, unaided)] for task in wanted}

    def prepare(self, wanted: Sequence[tuple[Sources, str]], unaided: bool = False) -> None:
        """Run tasks, each on its own version of the program, so that `observe` need not wait."""
        errors: list[BaseException] = []
        cramped: list[object] = []

        def observe(key: object, memory: int) -> None:
            sources, task = jobs[key]
            job = partial(_job, task, sources, self.assignment, unaided)
            self._done[key] = observer.observe(job, memory)

        def run(key: object) -> None:
            try:
                with self._places:
                    observe(key, system.SHARED_MEMORY)
            except observer.Cramped:
                cramped.append(key)
            except BaseException as error:
                errors.append(error)

        observer.prepare()
        jobs = {_key(sources, task, unaided): (sources, task) for sources, task in reversed(wanted)}
        threads = [
            threading.Thread(target=run, args=[key], daemon=True)
            for key in jobs
            if key not in self._done
        ]
        for thread in threads:
            thread.start()
        for thread in threads:
            while thread.is_alive():
                thread.join(0.2)  # An endless wait cannot be interrupted on Windows.
        if errors:
            raise errors[0]
        for key in cramped:
            observe(key, system.MEMORY)


def _key(sources: Sources, task: str, unaided: bool) -> object:
    used = (module for module in sorted(sources) if task_of(module) in (LIBRARY, task))
    return task, unaided, *((module, sources[module]) for module in used)
