"""The parent's side of the probe. If a step ends the probe, a new one runs the rest of the job."""

import functools
import importlib.util
import marshal
import re
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from importlib import resources

from pokerlab.checker.probe import blame, system
from pokerlab.checker.probe import protocol as said
from pokerlab.checker.probe.protocol import WAIT_SECONDS, Job, Problem
from pokerlab.checker.running import sandbox

# When steps that had to be stopped have taken this long in all, the rest of the job is abandoned.
MAX_OVERRUN_SECONDS = 8
# The limit for one hand, once another hand has used up the usual limit.
SECONDS_AFTER_AN_OVERRUN = 0.1
# For a machine that is too busy, or code that has switched the probe's limits off.
BACKSTOP_SECONDS = 120
_TRACEBACK_LINE = re.compile(rb' *File "(.+)", line (\d+) in ')  # As faulthandler writes it.
_FAILED_STARTS = 3
_MOST_STRIKES = 100
_STRIKES_TO_BLAME = 2
_SECONDS_TO_DETECT = {"died": system.OPERATION_SECONDS, "waiting": WAIT_SECONDS}

_START = """
import gc, marshal, os, sys
gc.set_threshold(50_000)  # Or it keeps scanning the modules, and the hands that test3 has dealt.
from importlib.machinery import ModuleSpec
jobs = open(os.dup(0), "rb")
codes = marshal.loads(jobs.read(int(jobs.readline())))
class Probe:
    find_spec = lambda name, *_: ModuleSpec(name, Probe, is_package=True) if name in codes else None
    create_module = lambda spec: None
    def exec_module(module):
        module.__package__ = module.__name__.rpartition(".")[0]
        exec(codes[module.__name__], vars(module))
sys.meta_path.insert(0, Probe)
from pokerlab.checker.probe.main import main
main(jobs)
"""


class MachineFault(OSError):
    """No score can be given, and the student's code is not to blame."""


class NeedsMoreMemory(Exception):
    """The job needs more memory than it may have while other jobs run."""


# The field of Seen that holds each message of which a job has only one.
_FIELDS: dict[type, str] = {
    said.Pasted: "pasted",
    said.ConstantsSeen: "constants",
    said.CardSeen: "card",
    said.DeckSeen: "deck",
    said.HandSeen: "hand",
    said.SuiteSeen: "suite",
    said.ScriptSeen: "script",
    said.LinesReached: "reached",
}


@dataclass(eq=False)
class Seen:
    """Everything that the probe reported during one job."""

    job: Job
    imports: dict[str, list[Problem]] = field(default_factory=dict)
    own_names: dict[str, said.OwnName] = field(default_factory=dict)  # By the handout's name.
    bad_hints: dict[str, Problem] = field(default_factory=dict)  # The first, by module.
    stubs: set[str] = field(default_factory=set)
    pasted: said.Pasted | None = None
    constants: said.ConstantsSeen | None = None
    card: said.CardSeen | None = None
    deck: said.DeckSeen | None = None
    hand: said.HandSeen | None = None
    trials: dict[str, said.Trial] = field(default_factory=dict)
    suite: said.SuiteSeen | None = None
    detected: set[str] = field(default_factory=set)
    script: said.ScriptSeen | None = None
    traced: dict[str, said.Traced] = field(default_factory=dict)  # By subject.
    reached: said.LinesReached | None = None
    stopped: dict[str, Problem] = field(default_factory=dict)  # By step.
    cut_short: Problem | None = None  # Why the job never got to its end.

    def add(self, message: object) -> None:
        match message:
            case said.Imported(module, problems):
                self.imports[module] = list(problems)
            case said.BadHint(module, problem):
                self.bad_hints.setdefault(module, problem)
            case said.OwnName():
                self.own_names.setdefault(message.usual, message)
            case said.Stubbed(what):
                self.stubs.add(what)
            case said.Trial():
                self.trials[message.case] = message
            case said.Detected(case):
                self.detected.add(case)
            case said.Traced():
                self.traced[message.subject] = message
            case _ if type(message) in _FIELDS:
                setattr(self, _FIELDS[type(message)], message)

    def stopped_tests(self) -> dict[str, Problem]:
        """Give each test that had to be stopped, by its id."""
        prefix = f"{said.TEST_STEP}{self.job.task}."
        stopped = {step: one for step, one in self.stopped.items() if step.startswith(prefix)}
        return {step.removeprefix(said.TEST_STEP): one for step, one in stopped.items()}

    def problems(self) -> list[Problem]:
        """List everything that crashed or failed, the earliest first."""
        found: list[object] = [
            problem for problems in self.imports.values() for problem in problems
        ]
        if self.card:
            found += [self.card.init, self.card.lt.problem, self.card.eq.problem]
        found += self.deck.faults.values() if self.deck else []
        found += [self.hand.init] if self.hand else []
        found += [outcome for trial in self.trials.values() for outcome in trial.outcomes]
        found += [failure.problem for failure in self.suite.failures] if self.suite else []
        found += self.script.problems if self.script else []
        found += [*self.stopped.values(), self.cut_short]
        return [problem for problem in found if isinstance(problem, Problem)]

    def first_problems(self) -> list[Problem]:
        """List only the first failure of each file and each test, where plain Python would stop."""
        by_test = defaultdict(list)
        for failure in self.suite.failures if self.suite else []:
            by_test[failure.test].append(failure.problem)
        runs = [
            *self.imports.values(),
            *by_test.values(),
            self.script.problems if self.script else [],
        ]
        later = {problem for run in runs for problem in run[1:] if problem != run[0]}
        return [problem for problem in self.problems() if problem not in later]


@functools.cache
def compiled_probe() -> bytes:
    """Compile the probe. It is sent through a pipe, so it needs no room on the disk."""
    probe = "pokerlab.checker.probe"
    files = (resources.files("pokerlab.checker") / "probe").iterdir()
    names = [f"{probe}.{f.name[:-3]}" for f in files if f.name.endswith(".py") and f.name[0] != "_"]
    empty = compile("", "", "exec")
    codes = dict.fromkeys(["pokerlab", "pokerlab.assignment", "pokerlab.checker", probe], empty)
    for name in ["pokerlab.assignment.vocabulary", *names]:
        codes[name] = importlib.util.find_spec(name).loader.get_code(name)  # type: ignore[union-attr]
    data = marshal.dumps(codes)
    return b"%d\n%s" % (len(data), data)


def _follow_job(
    child: sandbox.Child, job: Job, seen: Seen
) -> tuple[said.JobStep | None, Problem | None]:
    """Follow one job. Return the last step begun, and what stopped it, unless the job finished."""
    child.send(said.encode(job))
    step, deadline = None, child.waited + BACKSTOP_SECONDS
    files = {file.name for file in job.files.values()}
    traced: list[said.Place] = []
    while child.waited < deadline:
        try:
            line = child.receive(deadline - child.waited)
        except TimeoutError:
            break
        except sandbox.Stuck:
            return step, Problem("died", stack=tuple(blame.in_order(traced)))
        if not line:
            return (None if child.was_killed() else step), Problem(
                "died", stack=tuple(blame.in_order(traced))
            )
        if (found := _TRACEBACK_LINE.match(line)) and (
            file := found[1].decode(errors="replace")
        ) in files:
            traced.append(said.Place(file, int(found[2])))
        try:
            message = said.decode(line)
        except (ValueError, LookupError, TypeError, RecursionError):
            continue  # A heartbeat, or half a line from a process that has ended.
        match message:
            case said.JobStep():
                step, traced = message, []
            case said.Stopped(problem):
                return step, problem
            case said.Failed(reason):
                raise MachineFault(reason)
            case said.Finished(problem):
                seen.cut_short = problem
                return step, None
            case _:
                seen.add(message)
    raise MachineFault(f"the code was still running after {BACKSTOP_SECONDS} seconds")


def observe(make_job: Callable[[], Job], memory: int) -> Seen:
    """Run a job, which is made while its first process starts.

    Raise NeedsMoreMemory if it runs out of memory while it has less than the full limit.
    """
    seen: Seen | None = None
    strikes: Counter[str | None] = Counter()  # By step. None is for a process that had begun none.
    overrun, has_died = 0.0, False
    while overrun <= MAX_OVERRUN_SECONDS:
        with sandbox.started(_START) as child:
            child.send(compiled_probe())
            seen = seen or Seen(make_job())
            job = _rest_of_the_job(seen)._replace(memory=memory, dumps_traceback=has_died)
            step, problem = _follow_job(child, job, seen)
        if problem is None:
            break
        if problem.kind == "memory" and memory < system.MEMORY:
            raise NeedsMoreMemory
        has_died |= problem.kind == "died"
        if _is_the_students_fault(step, problem, strikes):
            assert step
            seen.cut_short = problem
            if step.name in seen.stopped or step.name == said.WHOLE_JOB:
                break
            seen.stopped[step.name] = problem
            overrun += _SECONDS_TO_DETECT.get(problem.kind, step.seconds)
    assert seen
    return seen


def _rest_of_the_job(seen: Seen) -> Job:
    """Leave out the steps that stopped an earlier process, and the cases that are already done."""
    job = seen.job._replace(stopped=seen.stopped)
    if any(name.startswith("trial ") for name in seen.stopped):
        job = job._replace(seconds=SECONDS_AFTER_AN_OVERRUN)
    if job.task == said.CLASSES:
        left = {case: hands for case, hands in job.trials.items() if case not in seen.trials}
        job = job._replace(trials=left)
    return job


def _is_the_students_fault(
    step: said.JobStep | None, problem: Problem, strikes: Counter[str | None]
) -> bool:
    """Only the code can use up processor time. Any other stop must happen twice at one step."""
    name = step and step.name
    strikes[name] += _STRIKES_TO_BLAME if problem.kind in ("time", "output") else 1
    if strikes[None] == _FAILED_STARTS or strikes.total() > _MOST_STRIKES:
        raise MachineFault("Python could not be started, or was ended from outside, three times")
    return step is not None and strikes[name] >= _STRIKES_TO_BLAME
