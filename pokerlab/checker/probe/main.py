"""The entry point of the probe: read a job, run it, and report what happened."""

import os
import signal
import sys
from typing import BinaryIO

from . import ordinary, rewriting, seeding, versions
from .classes import Classes
from .program import Program
from .protocol import (
    CLASSES,
    TRACE,
    WHOLE_JOB,
    Failed,
    Finished,
    Job,
    LinesReached,
    Place,
    Stubbed,
    decode,
)
from .stubs import Classifier
from .watch import Watch


def main(jobs: BinaryIO) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # On Windows, Ctrl-C reaches every process.
    # `-c` puts the current folder first, unless this Python has a ._pth file.
    sys.path[:] = filter(None, sys.path)
    watch = Watch()
    ordinary.install(watch)
    rewriting.install()
    seeding.install()
    seeding.reset()
    if line := jobs.readline():
        job = decode(line)
        assert isinstance(job, Job)
        watch.begin(job)
        program = Program(watch)
        problem = watch.attempt(WHOLE_JOB, lambda: _do(job, program))
        watch.screen.read()  # Whatever was printed has then reached POKERLAB_DEBUG's reader.
        if problem and not program.has_begun:
            watch.report(Failed(f"the checker failed ({problem.text})"))
        if job.records_lines:
            watch.report(LinesReached([Place(*place) for place in rewriting.REACHED]))
        watch.report(Finished(problem))
        jobs.read()  # Until the parent ends this process, or is itself ended.
    os._exit(0)  # Without waiting for any thread that the student's code started.


def _do(job: Job, program: Program) -> None:
    try:
        if not job.as_written:
            for name in versions.supply_missing_names(file.text for file in job.files.values()):
                program.watch.report(Stubbed(name))
        for file in job.files.values():
            with open(file.name, "w", encoding="utf-8", errors="replace") as copy:
                copy.write(file.text)
        (_run_as_written if job.as_written else _run_with_stubs)(job, program)
    except Exception:
        if os.environ.get("POKERLAB_DEBUG"):
            sys.excepthook(*sys.exc_info())
        raise


# Each task's module is imported only for that task: unittest, above all, is slow to import.


def _run_with_stubs(job: Job, program: Program) -> None:
    """Replace what is wrong with each class, so that the next file is scored on its own."""
    classes = Classes(program)
    cards = classes.cards()
    assert cards
    if job.task == "test2a":
        from .spies import observe_card_tests

        return observe_card_tests(cards)
    hands = classes.hands(cards)
    assert hands
    if job.task == CLASSES:
        return classes.report_trials(hands)
    classifier = Classifier(hands, classes.trials(hands))
    if job.task == "test2b":
        from .spies import observe_tests_of_a_stub

        return observe_tests_of_a_stub(classifier)
    from .script import observe_with_chosen_types

    return observe_with_chosen_types(classifier)


def _run_as_written(job: Job, program: Program) -> None:
    """Go only as far as the classes work. A test file runs whether they do or not."""
    classes = Classes(program)
    if job.task == TRACE:
        from .tracer import trace

        return trace(classes)
    if job.task == CLASSES:
        for module in job.modules_by_role.values():
            __import__(module)
    cards = classes.cards()
    hands = classes.hands(cards) if cards and job.task != "test2a" else None
    if job.task == CLASSES:
        return classes.report_trials(hands) if hands else None
    if job.task == "test3":
        from .script import observe_as_written

        return observe_as_written(program, hands)
    from . import runner, spies

    if cards and job.task == "test2a":
        return spies.observe_card_tests(cards)
    if hands:
        return spies.observe_tests_as_written(hands)
    return runner.Suite(job.task, program).observe()
