"""Recognising a program that works, but in a way that the checker does not support."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from pokerlab.assignment.rubric import WRITTEN
from pokerlab.assignment.vocabulary import NAMED
from pokerlab.checker.judges.answers import analyse_answers, classes_are_right
from pokerlab.checker.probe.protocol import CLASSES
from pokerlab.checker.reading import roles
from pokerlab.checker.reading.source import Source, Sources
from pokerlab.checker.running.jobs import Runs
from pokerlab.checker.running.observer import Seen
from pokerlab.ranking import Category

# An unfinished program may pass its tests too, but it has fewer of them, and they name fewer types.
_MANY_TESTS, _MANY_TYPES = 10, 4


class UnsupportedParts(NamedTuple):
    names: Sequence[str] = ()  # The parts in which the checker saw nothing work.
    evidence: str = ""  # That they do work.


def _shown_by(test_files: Sequence[Source], parts: Sequence[str]) -> UnsupportedParts:
    files = " and ".join(source.name for source in test_files)
    evidence = f"The tests in {files} pass, but the checker cannot work out how to call your code"
    return UnsupportedParts(parts, evidence) if test_files else UnsupportedParts()


def unsupported_parts(sources: Sources, runs: Runs) -> UnsupportedParts:
    """Go up from Card to the tests. What depends on an unsupported class is unsupported too."""
    if any(sources[module].error for module in roles.needed(sources, runs.assignment.files)):
        return UnsupportedParts()
    seen = runs.for_scoring(sources)
    classes = seen[CLASSES]
    card, hand = classes.card, classes.hand
    if classes.stopped:
        return UnsupportedParts()

    def if_tests_pass(task: str, parts: Sequence[str]) -> UnsupportedParts:
        passes = task in seen and _passes(task, sources, runs)
        return _shown_by([sources[task]], parts) if passes else UnsupportedParts()

    if "card" in sources and not (card and card.found and not card.init):
        found = if_tests_pass("test2b" if "test2b" in seen else "test2a", WRITTEN)
        if found.names:
            return found
    has_a_hand = hand and hand.found and not hand.init
    if "pokerhand" in sources and (not has_a_hand or _gives_no_known_type(classes)):
        return if_tests_pass("test2b", ["pokerhand", "test2b", "test3"])
    return _tests_that_stubs_break(sources, runs)


def _tests_that_stubs_break(sources: Sources, runs: Runs) -> UnsupportedParts:
    """If the classes are right, replacing their methods with stubs should make no difference."""
    seen = runs.for_scoring(sources)
    failing = [task for task, run in seen.items() if _loses_cases_to_failures(run)]
    if not (failing and classes_are_right(seen[CLASSES])):
        return UnsupportedParts()
    passing = [task for task in failing if _passes(task, sources, runs)]
    return _shown_by([sources[task] for task in passing], passing)


def _passes(task: str, sources: Sources, runs: Runs) -> bool:
    """Say whether a file has real tests, which all pass as the program is written."""
    run = runs.one(sources, task, as_written=True)
    code = sources[task].code.lower()
    if not (run.suite and run.suite.tests and "assert" in code):
        return False
    if run.suite.failures or run.stopped_tests() or any(run.imports.values()):
        return False
    types = {found.lastgroup for found in re.finditer(NAMED, code)}
    has_many_tests = max(len(run.suite.tests), code.count("assert")) >= _MANY_TESTS
    return task == "test2a" or len(types) >= _MANY_TYPES or has_many_tests


def _gives_no_known_type(classes: Seen) -> bool:
    """No hand at all was given a type, or the types have names that mean nothing here."""
    misses, _, tried = analyse_answers(classes)
    if misses and classes.constants and len(classes.constants.missing) > _MANY_TYPES:
        return True
    return len(misses) >= sum(tried.values()) and not any(
        miss.answer in Category.__members__ for miss in misses
    )


def _loses_cases_to_failures(run: Seen) -> bool:
    return bool(run.suite and run.suite.failures) and len(run.detected) < len(run.job.wrong_answers)
