"""Read a job, do it, and report what was seen."""

import os
import signal
import sys
from types import ModuleType
from typing import BinaryIO

from . import chance, rewriting, versions
from .library import Library
from .program import Program
from .protocol import LIBRARY, Failed, Finished, Imported, Job, decode
from .stand_ins import Classifier
from .watch import Watch


def main(jobs: BinaryIO) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # On Windows, Ctrl-C reaches every process.
    del sys.path[0]
    watch = Watch()
    rewriting.install()
    chance.install()
    chance.reset()
    if line := jobs.readline():
        job = decode(line)
        assert isinstance(job, Job)
        watch.begin(job)
        program = Program(watch)
        problem = watch.attempt("the job", lambda: _do(job, program))
        watch.screen.read()  # Whatever was printed has then reached POKERLAB_DEBUG's reader.
        if problem and not program.has_begun:
            watch.report(Failed(f"the checker failed ({problem.text})"))
        watch.report(Finished(problem))
        jobs.read()  # Until the parent ends this process, or is itself ended.
    watch.leave_orphaned()


def _do(job: Job, program: Program) -> None:
    try:
        versions.level(file.text for file in job.files.values())
        for file in job.files.values():
            with open(file.name, "w", encoding="utf-8", errors="replace") as copy:
                copy.write(file.text)
        (_run_unaided if job.unaided and job.task != LIBRARY else _observe)(job, program)
    except Exception:
        if os.environ.get("POKERLAB_DEBUG"):
            sys.excepthook(*sys.exc_info())
        raise


def _run_unaided(job: Job, program: Program) -> None:
    """Run one test file as Python would, with nothing stood in for."""
    from .runner import Suite

    for module in job.files.keys() & sys.stdlib_module_names:
        sys.modules.pop(module, None)  # The student's file of that name hides it.
    if job.task == "test3":
        sys.argv = ["test3.py"]
        problems = program.run("test3", ModuleType("__main__"))
        program.watch.report(Imported("test3", problems))
    else:
        Suite(job.task, program).observe()


def _observe(job: Job, program: Program) -> None:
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
    classifier = Classifier(hands, library.trials(hands))
    if job.task == "test2b":
        from .spies import observe_hand_tests

        return observe_hand_tests(classifier)
    from .script import observe_script

    return observe_script(classifier)
