"""The repair loop, which lets a program with mistakes be scored for the work that is in it.

candidates.py proposes edits, the repairs before the skips. The loop makes the first one that is an
improvement, and asks again. It ends because each improvement makes progress, by a measure that
cannot fall for ever: fewer faults of syntax, fewer points lost, or fewer statements that have never
been got past. improvement.py has that rule. To save time, candidates.py also limits how many
edits it proposes.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from pokerlab.checker.editing.improvement import is_an_improvement
from pokerlab.checker.mistakes.edits import Edit
from pokerlab.checker.reading.source import Sources
from pokerlab.checker.running.jobs import Runs
from pokerlab.checker.scoring.candidates import ForATask, ForSyntaxErrors
from pokerlab.checker.scoring.prices import usual_loss


class Repaired(NamedTuple):
    sources: Sources
    edits: Sequence[Edit]  # In the order in which they were made.


def repair(sources: Sources, runs: Runs) -> Repaired:
    """Get past the syntax errors, then the faults of the classes, then those of each test file."""
    program = _improved(Repaired(sources, []), ForSyntaxErrors(runs).candidates, runs)[-1]
    for task in runs.tasks:
        steps = _improved(program, ForATask(task, runs).candidates, runs)
        # The last few edits may have got further, and yet gained no point. Leave those out.
        losses = [usual_loss(step.sources, task, runs) for step in steps]
        program = steps[losses.index(min(losses))]
    return program


def _improved(
    program: Repaired, candidates: Callable[[Sources], Iterable[Edit]], runs: Runs
) -> list[Repaired]:
    """List the program as it is, and then as it is after each edit."""
    steps = [program]

    def is_accepted(edit: Edit) -> bool:
        return is_an_improvement(edit, [step.sources for step in steps], runs)

    while edit := next(filter(is_accepted, candidates(steps[-1].sources)), None):
        steps.append(Repaired(edit.apply(steps[-1].sources), [*steps[-1].edits, edit]))
    return steps
