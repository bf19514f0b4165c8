"""What the probe is asked to do with a submission, and the results so far."""

import functools
import random
import sys
import threading
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial

from pokerlab.assignment.cases import CASES
from pokerlab.assignment.settings import Assignment
from pokerlab.assignment.starter import starter_text
from pokerlab.checker import observer, roles, sandbox, trials
from pokerlab.checker.judges.answers import classes_are_right
from pokerlab.checker.judges.script import judge_script
from pokerlab.checker.observer import Seen
from pokerlab.checker.probe import system
from pokerlab.checker.probe.protocol import HANDS, LIBRARY, TESTS, TRACE, File, Job, Traced
from pokerlab.checker.source import Source, Sources
from pokerlab.ranking import Category

AT_ONCE = 3  # Probes. With more, their memory would pass the limit.
_SLOW_TASKS = (LIBRARY, "test3")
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


@functools.cache
def _schedule(with_straight_flush: bool) -> str:
    """Choose the type of each hand that test3 classifies, as digits."""
    types = "".join(str(kind.value) * count for kind, count in _SCHEDULED.items())
    if not with_straight_flush:
        types = types.replace(str(Category.STRAIGHT_FLUSH.value), "")
    digits = list(types.ljust(HANDS, str(Category.NO_PAIR.value)))
    random.Random(0).shuffle(digits)
    return "".join(digits)


def _file(source: Source, as_written: bool) -> File:
    """A file that this Python cannot parse is sent empty. No finding rests on what it would do."""
    is_left_out = source.error or (as_written and source.portable != source.text)
    text = "" if is_left_out else source.portable
    return File(source.name, text, source.code, sorted(source.words), source.skips, source.hoisted)


def _job(
    task: str, sources: Sources, assignment: Assignment, as_written: bool, records_lines: bool
) -> Job:
    own_modules = (module for module in sources if module not in sys.stdlib_module_names)
    faults: Mapping[str, Mapping[str, Sequence[bool | str]]]
    faults = {"test2a": CARD_FAULTS, "test2b": HAND_FAULTS}
    library = ("constants", "card", "deck", "pokerhand")
    return Job(
        task,
        files={module: _file(sources[module], as_written) for module in own_modules},
        modules_by_role={role: roles.module_for_role(role, sources) for role in library},
        packages=roles.packages(sources),
        starter={module: starter_text(f"{module}.py") for module in ("card", "deck")},
        pairs=trials.EVERY_PAIR if task == LIBRARY else trials.SOME_PAIRS,
        trials=trials.every_kind() if task == LIBRARY else trials.sample(),
        faults=faults.get(task, {}),
        schedule=_schedule(with_straight_flush=True) if task == "test3" else "",
        seed=_SEED_WITH_EVERY_TYPE,
        stopped={},
        ace_low=assignment.ace_low == "required",
        as_written=as_written,
        records_lines=records_lines,
    )


def _observe(make_job: Callable[[], Job], sources: Sources, memory: int) -> Seen:
    """Most real runs deal no straight flush. A dict of counts may then have no key for one."""
    seen = observer.observe(make_job, memory)
    if not (seen.script and seen.script.counts_in_a_dict):
        return seen
    schedule = _schedule(with_straight_flush=False)
    job = seen.job._replace(schedule=schedule, seed=_SEED_WITH_NO_STRAIGHT_FLUSH)
    again = observer.observe(lambda: job, memory)
    return again if any(judge_script(sources["test3"], again)) else seen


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
        # This waits for another Python to start, so the files are read meanwhile.
        self._finding_isolation = threading.Thread(target=sandbox.isolation, daemon=True)
        self._finding_isolation.start()

    def for_scoring(self, sources: Sources, tasks: Iterable[str] | None = None) -> dict[str, Seen]:
        """Run these tasks, or all of them, with stubs where need be. Leave out any with no file."""
        wanted = [t for t in (self.tasks if tasks is None else tasks) if t in (LIBRARY, *sources)]
        self.prepare([(sources, task) for task in wanted])
        return {task: self._done[_key(sources, task, as_written=False)] for task in wanted}

    def as_written(self, sources: Sources, tasks: Sequence[str]) -> dict[str, Seen]:
        """Run these tasks on the files exactly as they are."""
        found = {task: seen for task in tasks if (seen := self._scored_without_help(sources, task))}
        self.prepare([(sources, task) for task in tasks if task not in found], as_written=True)
        return {t: found.get(t) or self._done[_key(sources, t, as_written=True)] for t in tasks}

    def with_lines_reached(
        self, versions: Sequence[Sources], task: str, as_written: bool
    ) -> list[Seen]:
        """Run a task on each version of a program, and record its lines. That slows a run down."""
        self.prepare([(sources, task) for sources in versions], as_written, records_lines=True)
        return [self._done[_key(one, task, as_written, records_lines=True)] for one in versions]

    def already_scored(self, sources: Sources, task: str) -> Seen | None:
        return self._done.get(_key(sources, task, as_written=False))

    def _scored_without_help(self, sources: Sources, task: str) -> Seen | None:
        """Find a scoring run that needed no help, and so did just what a run as written would."""
        seen, library = self.already_scored(sources, task), self.already_scored(sources, LIBRARY)
        if not (seen and library) or seen.stubs or seen.has_pasted_class or task == "test3":
            return None
        if task == LIBRARY or (classes_are_right(library) and not seen.problems()):
            return seen
        return None

    def traced(self, sources: Sources, subjects: Sequence[str]) -> dict[str, Traced]:
        """Run the files as they are on a few hands or pairs of cards, and record every value."""
        job = _job(TRACE, sources, self.assignment, as_written=True, records_lines=False)
        return observer.observe(lambda: job._replace(to_trace=subjects), system.MEMORY).traced

    def prepare(
        self,
        wanted: Sequence[tuple[Sources, str]],
        as_written: bool = False,
        records_lines: bool = False,
    ) -> None:
        """Run tasks, each on its own version of the program, side by side."""
        errors: list[BaseException] = []
        need_more_memory: list[object] = []

        def observe(key: object, memory: int) -> None:
            sources, task = jobs[key]
            job = partial(_job, task, sources, self.assignment, as_written, records_lines)
            self._done[key] = _observe(job, sources, memory)

        def run(key: object) -> None:
            try:
                with self._places:
                    observe(key, system.SHARED_MEMORY)
            except observer.NeedsMoreMemory:
                need_more_memory.append(key)
            except BaseException as error:
                errors.append(error)

        # Fill the caches that every job needs, so that the threads do not each do so.
        observer.compiled_probe()
        trials.every_kind()
        self._finding_isolation.join()
        slowest_first = sorted(wanted, key=lambda pair: pair[1] not in _SLOW_TASKS)
        jobs = {
            _key(sources, task, as_written, records_lines): (sources, task)
            for sources, task in slowest_first
        }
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
        for key in need_more_memory:
            observe(key, system.MEMORY)


def _key(sources: Sources, task: str, as_written: bool, records_lines: bool = False) -> object:
    used = (module for module in sorted(sources) if task_of(module) in (LIBRARY, task))
    return task, as_written, records_lines, *((module, sources[module]) for module in used)
