"""What the probe is asked to do with a submission, and the results so far."""

import functools
import random
import sys
import threading
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from pokerlab.assignment.cases import CASES
from pokerlab.assignment.settings import Assignment
from pokerlab.assignment.starter import starter_text
from pokerlab.checker.judges.answers import classes_are_right
from pokerlab.checker.judges.script import judge_script
from pokerlab.checker.probe import system
from pokerlab.checker.probe.protocol import CLASSES, HANDS, TESTS, File, Job
from pokerlab.checker.reading import roles
from pokerlab.checker.reading.source import Source, Sources
from pokerlab.checker.running import observer, sandbox, trials
from pokerlab.checker.running.observer import Seen
from pokerlab.ranking import Category

CLASS_ROLES = ("constants", "card", "deck", "pokerhand")  # Each may use those before it.
AT_ONCE = 3  # Probes. With more, their memory would pass the limit.
_SLOW_TASKS = (CLASSES, "test3")
# For a real run of test3.py. With each of these, and with the next number, the handout's way of
# dealing gives no two types equally often.
_SEED_WITH_EVERY_TYPE = 225
_SEED_WITH_NO_STRAIGHT_FLUSH = 3
# For a scoring run of test3.py: how many hands of each type. The rest have no pair. The counts all
# differ, and none could be a row number or a figure from the handout.
_SCHEDULED = {
    Category.STRAIGHT_FLUSH: 12,
    Category.FOUR_OF_A_KIND: 23,
    Category.FULL_HOUSE: 43,
    Category.FLUSH: 66,
    Category.STRAIGHT: 103,
    Category.THREE_OF_A_KIND: 271,
    Category.TWO_PAIR: 562,
    Category.ONE_PAIR: 4411,
}

# For each case that needs a test, the wrong answers that the test must notice.
_WRONG_COMPARISONS = {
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
_WRONG_TYPES = {
    name: [_FALLS_TO[case.type.name], "STRAIGHT_FLUSH"]
    for name, case in CASES.items()
    if case.needs_a_test
}
_WRONG_ANSWERS: Mapping[str, Mapping[str, Sequence[bool | str]]] = {
    "test2a": _WRONG_COMPARISONS,
    "test2b": _WRONG_TYPES,
}


def task_of(module: str) -> str:
    return module if module in TESTS else CLASSES


@functools.cache
def _schedule(with_straight_flush: bool) -> str:
    """Choose the type of each hand that test3 classifies, as digits."""
    kinds = [kind for kind in _SCHEDULED if with_straight_flush or kind != Category.STRAIGHT_FLUSH]
    types = "".join(str(kind.value) * _SCHEDULED[kind] for kind in kinds)
    digits = list(types.ljust(HANDS, str(Category.NO_PAIR.value)))
    random.Random(0).shuffle(digits)
    return "".join(digits)


def _file(source: Source, as_written: bool) -> File:
    """A file that this Python cannot parse is sent empty. No finding rests on what it would do."""
    is_left_out = source.error or (as_written and source.portable != source.text)
    text = "" if is_left_out else source.portable
    return File(source.name, text, source.code, sorted(source.words), source.skips, source.hoisted)


class Request(NamedTuple):
    """A run of one task, on one version of the program. Job explains the fields."""

    sources: Sources
    task: str
    as_written: bool = False
    records_lines: bool = False  # That slows a run down.
    to_trace: tuple[str, ...] = ()

    @property
    def key(self) -> object:
        """Another test file makes no difference to the run."""
        used = (
            module for module in sorted(self.sources) if task_of(module) in (CLASSES, self.task)
        )
        return *self[1:], *((module, self.sources[module]) for module in used)


def _job(request: Request, assignment: Assignment) -> Job:
    sources, task, as_written, records_lines, to_trace = request
    own_modules = (module for module in sources if module not in sys.stdlib_module_names)
    return Job(
        task,
        files={module: _file(sources[module], as_written) for module in own_modules},
        modules_by_role={role: roles.module_for_role(role, sources) for role in CLASS_ROLES},
        packages=roles.packages(sources),
        starter={module: starter_text(f"{module}.py") for module in ("card", "deck")},
        pairs=trials.EVERY_PAIR if task == CLASSES else trials.SOME_PAIRS,
        trials=trials.every_kind() if task == CLASSES else trials.sample(),
        wrong_answers=_WRONG_ANSWERS.get(task, {}),
        schedule=_schedule(with_straight_flush=True) if task == "test3" else "",
        seed=_SEED_WITH_EVERY_TYPE,
        stopped={},
        ace_low=assignment.ace_low == "required",
        as_written=as_written,
        records_lines=records_lines,
        to_trace=to_trace,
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
        self.tasks = [CLASSES, *(name for name in TESTS if name in assignment.points)]
        self._done: dict[object, Seen] = {}
        self._slots = threading.Semaphore(AT_ONCE)
        # This waits for another Python to start, so the files are read meanwhile.
        self._finding_isolation = threading.Thread(target=sandbox.isolation, daemon=True)
        self._finding_isolation.start()

    def for_scoring(self, sources: Sources, tasks: Iterable[str] | None = None) -> dict[str, Seen]:
        """Run these tasks, or all of them, with stubs where need be. Leave out any with no file."""
        wanted = [t for t in (self.tasks if tasks is None else tasks) if t in (CLASSES, *sources)]
        return dict(zip(wanted, self.run([Request(sources, task) for task in wanted]), strict=True))

    def one(self, sources: Sources, task: str, as_written: bool = False) -> Seen:
        return self.run([Request(sources, task, as_written)])[0]

    def run(self, requests: Sequence[Request]) -> list[Seen]:
        """Run whichever of these have not been run yet, side by side."""
        requests = [self._or_the_scoring_run(request) for request in requests]
        new = {request.key: request for request in requests if request.key not in self._done}
        errors: dict[object, BaseException] = {}

        def run_one(request: Request) -> None:
            try:
                with self._slots:
                    self._observe(request, system.SHARED_MEMORY)
            except BaseException as error:
                errors[request.key] = error

        # Fill the caches that every job needs, so that the threads do not each do so.
        observer.compiled_probe()
        trials.every_kind()
        self._finding_isolation.join()
        slowest_first = sorted(new.values(), key=lambda request: request.task not in _SLOW_TASKS)
        threads = [
            threading.Thread(target=run_one, args=[one], daemon=True) for one in slowest_first
        ]
        for thread in threads:
            thread.start()
        for thread in threads:
            while thread.is_alive():
                thread.join(0.2)  # An endless wait cannot be interrupted on Windows.
        for key, error in errors.items():
            if not isinstance(error, observer.NeedsMoreMemory):
                raise error
            self._observe(new[key], system.MEMORY)
        return [self._done[request.key] for request in requests]

    def already_scored(self, sources: Sources, task: str) -> Seen | None:
        return self._done.get(Request(sources, task).key)

    def _or_the_scoring_run(self, request: Request) -> Request:
        """A scoring run that needed no help did just what a run as written would do."""
        sources, task, as_written, records_lines, _ = request
        seen, classes = self.already_scored(sources, task), self.already_scored(sources, CLASSES)
        if not (as_written and seen and classes) or records_lines or task == "test3":
            return request
        is_plain = task == CLASSES or (classes_are_right(classes) and not seen.problems())
        needed_help = seen.stubs or seen.pasted
        return Request(sources, task) if is_plain and not needed_help else request

    def _observe(self, request: Request, memory: int) -> None:
        seen = observer.observe(partial(_job, request, self.assignment), memory)
        # Most real runs deal no straight flush. A dict of counts may then have no key for one.
        if seen.script and seen.script.counts_in_a_dict:
            schedule = _schedule(with_straight_flush=False)
            job = seen.job._replace(schedule=schedule, seed=_SEED_WITH_NO_STRAIGHT_FLUSH)
            again = observer.observe(lambda: job, memory)
            if any(judge_script(request.sources["test3"], again)):
                seen = again
        self._done[request.key] = seen
