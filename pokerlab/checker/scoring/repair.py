"""The repair loop, which lets a program with mistakes be scored for the work that is in it.

At each error, use the first repair that gets past it and breaks nothing that worked. If there is
none, skip the line. errors.py says what the repairs and the skips are for each kind of error.
"""

from typing import NamedTuple

from pokerlab.checker.jobs import Runs
from pokerlab.checker.mistakes.edits import Edit
from pokerlab.checker.scoring.errors import errors_in
from pokerlab.checker.source import Sources


class Repaired(NamedTuple):
    sources: Sources
    edits: list[Edit]  # In the order in which they were made.


def repair(sources: Sources, runs: Runs) -> Repaired:
    edits: list[Edit] = []
    given_up: set[object] = set()
    while True:
        errors = errors_in(sources, edits, runs)
        error = next((error for error in errors if error.key not in given_up), None)
        if error is None:
            return Repaired(sources, edits)
        edit = next(filter(error.is_repaired_by, error.repairs()), None) or error.skip()
        if edit:
            edits.append(edit)
            sources = edit.apply(sources)
        else:
            given_up.add(error.key)
