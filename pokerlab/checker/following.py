"""Telling a program that is wrong from one that works in a way which the checker cannot follow."""

import re

from pokerlab.assignment.rubric import WRITTEN
from pokerlab.assignment.vocabulary import NAMED
from pokerlab.checker.as_written import is_right
from pokerlab.checker.jobs import Runs
from pokerlab.checker.judges.answers import sort_out
from pokerlab.checker.observer import Seen
from pokerlab.checker.probe.protocol import LIBRARY
from pokerlab.checker.source import Sources
from pokerlab.ranking import Category

# Tests of a program that is only begun pass too, but are fewer than this, or name fewer types.
_MANY_TESTS, _MANY_TYPES = 10, 4


def unfollowed(sources: Sources, runs: Runs) -> tuple[list[str], str]:
    """List the parts in which the checker saw nothing work, though the student's own tests do.

    With them comes the evidence, in words.
    """
    seen = runs.observe(sources)
    library = seen[LIBRARY]

    def passes(task: str) -> bool:
        """With nothing stood in for."""
        if task not in seen or library.stopped:
            return False
        run = runs.observe(sources, [task], unaided=True)[task]
        code = sources[task].code.lower()
        if run.problems() or not run.suite or not run.suite.tests or "assert" not in code:
            return False
        named = {found.lastgroup for found in re.finditer(NAMED, code)}
        many = max(len(run.suite.tests), code.count("assert")) >= _MANY_TESTS
        return task == "test2a" or len(named) >= _MANY_TYPES or many

    def because_of(*tasks: str) -> str:
        names = " and ".join(sources[task].name for task in tasks)
        return f"The tests in {names} pass, but the checker cannot follow how"

    card, hand = library.card, library.hand
    witness = "test2b" if "test2b" in seen else "test2a"
    if "card" in sources and (not card or not card.found or card.init) and passes(witness):
        return list(WRITTEN), because_of(witness)
    if "pokerhand" in sources and (not hand or not hand.found or hand.init or _is_mute(library)):
        if passes("test2b"):
            return ["pokerhand", "test2b", "test3"], because_of("test2b")
        return [], ""

    # The classes are right, so whatever stands in for them should make no difference.
    failing = [task for task, run in seen.items() if task != LIBRARY and _fails(run)]
    if not (failing and is_right(library)):
        return [], ""
    tasks = list(filter(passes, failing))
    return tasks, because_of(*tasks)


def _is_mute(library: Seen) -> bool:
    """No hand at all was given a type, or the types have names that mean nothing here."""
    misses, _, tried = sort_out(library)
    if misses and library.constants and len(library.constants.missing) > _MANY_TYPES:
        return True
    return len(misses) >= sum(tried.values()) and not any(
        miss.answer in Category.__members__ for miss in misses
    )


def _fails(run: Seen) -> bool:
    return bool(run.suite and run.suite.failures) and len(run.noticed) < len(run.job.faults)
