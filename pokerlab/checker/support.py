"""Telling a program that is wrong from one that works in a way which the checker cannot follow."""

import re

from pokerlab.assignment.rubric import WRITTEN
from pokerlab.assignment.vocabulary import NAMED
from pokerlab.checker.analysis.answers import sort_out
from pokerlab.checker.as_written import is_right
from pokerlab.checker.jobs import Runs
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
    parts, witnesses = _parts_and_witnesses(sources, runs)
    names = " and ".join(sources[task].name for task in witnesses)
    return parts, f"The tests in {names} pass, but the checker cannot follow how" if parts else ""


def _parts_and_witnesses(sources: Sources, runs: Runs) -> tuple[list[str], list[str]]:
    """Go up from Card to the tests. What rests on a class that is not followed is not either."""
    seen = runs.observe(sources)
    library = seen[LIBRARY]
    card, hand = library.card, library.hand
    if library.stopped:
        return [], []

    has_no_card = "card" in sources and not (card and card.found and not card.init)
    witness = "test2b" if "test2b" in seen else "test2a"
    if has_no_card and witness in seen and _passes(witness, sources, runs):
        return list(WRITTEN), [witness]

    has_a_hand = hand and hand.found and not hand.init
    if "pokerhand" in sources and (not has_a_hand or _is_mute(library)):
        is_working = "test2b" in seen and _passes("test2b", sources, runs)
        return (["pokerhand", "test2b", "test3"], ["test2b"]) if is_working else ([], [])

    failing = [task for task, run in seen.items() if task != LIBRARY and _fails(run)]
    if not (failing and is_right(library)):
        return [], []
    # The classes are right, so whatever stood in for them should have made no difference.
    passing = [task for task in failing if _passes(task, sources, runs)]
    return passing, passing


def _passes(task: str, sources: Sources, runs: Runs) -> bool:
    """Say whether a file has real tests, which all pass with nothing stood in for."""
    run = runs.observe(sources, [task], unaided=True)[task]
    code = sources[task].code.lower()
    if run.problems() or not run.suite or not run.suite.tests or "assert" not in code:
        return False
    types = {found.lastgroup for found in re.finditer(NAMED, code)}
    has_many_tests = max(len(run.suite.tests), code.count("assert")) >= _MANY_TESTS
    return task == "test2a" or len(types) >= _MANY_TYPES or has_many_tests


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
