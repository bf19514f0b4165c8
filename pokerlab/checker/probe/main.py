"""Read jobs, do each, and report what was seen."""

import atexit
import os
import random
import signal
import sys
from functools import partial
from typing import BinaryIO

from . import versions
from .library import Library
from .program import Program
from .protocol import LIBRARY, Failed, Finished, Job, decode
from .stand_ins import Classifier
from .watch import Watch


def main(jobs: BinaryIO) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # On Windows, Ctrl-C reaches every process.
    del sys.path[0]
    watch = Watch()
    as_it_was = dict(vars(random))
    for line in jobs:
        job = decode(line)
        assert isinstance(job, Job)
        watch.begin(job)
        vars(random).update(as_it_was)
        random.seed(0)
        program = Program(watch)
        problem = watch.attempt("the job", partial(_do, job, program))
        program.unload()
        atexit._clear()
        watch.screen.read()
        if problem and problem.kind == "error" and not problem.stack and not job.quick:
            watch.report(Failed(f"the checker failed ({problem.text})"))
        watch.report(Finished(problem))
    watch.leave_orphaned()


def _do(job: Job, program: Program) -> None:
    try:
        _observe(job, program)
    except Exception:
        if os.environ.get("POKERLAB_DEBUG"):
            sys.excepthook(*sys.exc_info())
        raise


def _observe(job: Job, program: Program) -> None:
    versions.level(file.text for file in job.files.values())
    for file in () if job.quick else job.files.values():
        with open(file.name, "w", encoding="utf-8", errors="replace") as copy:
            copy.write(file.text)
    if job.plain:
        from .runner import Suite

        return Suite(job.task, program).observe()

    library = Library(program)
    cards = library.cards()
    if job.task == "test2a":
        from .spies import observe_card_tests  # unittest is slow to import.

        return observe_card_tests(cards)
    hands = library.hands(cards)
    if job.task == LIBRARY:
        for trial in filter(None, library.trials(hands)):
            program.watch.report(trial)
        return None
    sample = []
    for tried in library.trials(hands):
        sample.append(tried)
        if tried is None:
            break
    if job.task == "test2b":
        from .spies import observe_hand_tests

        return observe_hand_tests(Classifier(hands, sample))
    from .script import observe_script

    return observe_script(Classifier(hands, sample))
