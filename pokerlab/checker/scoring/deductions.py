"""From a submission to its deductions: repair it, judge it, and price its faults."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from pokerlab.assignment.rubric import STARTERS_SHARE, WRITTEN, Score, tidy
from pokerlab.assignment.settings import Assignment
from pokerlab.checker.findings import Deduction
from pokerlab.checker.judges import presentation
from pokerlab.checker.judges.faults import Fault, FaultKind
from pokerlab.checker.reading import roles
from pokerlab.checker.reading.source import Sources, is_still_the_starter, part_of
from pokerlab.checker.running.jobs import Runs, task_of
from pokerlab.checker.scoring.prices import (
    NEEDS_A_STUB,
    Priced,
    deduction_for,
    faults_of_task,
    loss_of,
    priced,
)
from pokerlab.checker.scoring.review import reasons_to_review

if TYPE_CHECKING:
    from pokerlab.checker.mistakes.edits import Edit

_DECIMALS = 2
_FROM_EDITS = (FaultKind.SLIP, FaultKind.SKIPPED_LINE)


class Scored(NamedTuple):
    deductions: Mapping[str, Sequence[Deduction]]  # By part.
    review: list[str]
    unsupported: list[str]  # Parts whose code the checker could not run.

    @property
    def loss(self) -> Score:
        return tidy(sum(one.points for part in self.deductions.values() for one in part))


def score(written: Sources, runs: Runs, may_repair: bool = True) -> Scored:
    """Score the repaired program, unless the slips that it is charged outweigh what they gain."""
    if not may_repair or _is_faultless(written, runs):
        return _scored(written, written, [], runs)
    # Imported here, so that a right submission does not pay for loading the table of mistakes.
    from pokerlab.checker.scoring.repair import repair

    repaired = _scored(written, *repair(written, runs), runs)
    unusable = [part for part in WRITTEN if part in written and written[part].error]
    surely_lost = sum(runs.assignment.points.get(part, 0) for part in unusable)
    if repaired.loss <= surely_lost:  # So the files as they stand need not be run.
        return repaired
    as_they_stand = _scored(written, written, [], runs)._replace(review=repaired.review)
    return as_they_stand if as_they_stand.loss < repaired.loss else repaired


def _is_faultless(sources: Sources, runs: Runs) -> bool:
    if any(sources[module].error for module in roles.needed(sources, runs.assignment.files)):
        return False
    return not loss_of(_faults_of_every_task(sources, runs), Assignment())


def _faults_of_every_task(sources: Sources, runs: Runs) -> list[Fault]:
    runs.for_scoring(sources)  # All at once.
    return [fault for task in runs.tasks for fault in faults_of_task(sources, task, runs)]


def _scored(written: Sources, repaired: Sources, edits: Sequence["Edit"], runs: Runs) -> Scored:
    assignment, seen = runs.assignment, runs.for_scoring(repaired).values()
    faults = _faults_of_every_task(repaired, runs)
    limits = {}
    for module in dict.fromkeys(edit.module for edit in edits):
        faults += _slips(module, written, edits, faults)
        limits[written[module].name] = _loss_without_repairs(module, written, repaired, runs)
    faults += presentation.judge_files(written, assignment)
    faults += presentation.judge_names(repaired, seen, assignment)
    # Indentation is judged after the repairs, so that a line at the wrong depth is charged once.
    faults += presentation.judge_indentation(repaired, assignment)
    costs = list(_with_slips_limited(priced(faults, assignment), limits))

    scores = _scores(_by_part(costs, written, assignment), assignment)
    comments = priced(list(presentation.judge_comments(written, assignment)), assignment)
    costs += [_limited_to_the_work(cost, scores, assignment) for cost in comments]
    review = reasons_to_review(faults, scores, written, seen, assignment)
    unsupported = [fault.part for fault in faults if fault.kind is FaultKind.UNSUPPORTED]
    return Scored(_by_part(costs, written, assignment), review, unsupported)


def _slips(
    module: str, written: Sources, edits: Sequence["Edit"], faults: Sequence[Fault]
) -> list[Fault]:
    """List one file's slips. A repeated mistake is one, and so is a line with several edits."""
    source, distinct, mistakes, lines = written[module], [], set(), set[int]()
    for edit in (edit for edit in edits if edit.module == module and edit.mistake):
        if edit.mistake not in mistakes and (edit.added or edit.line not in lines):
            distinct.append(edit)
        mistakes.add(edit.mistake)
        if not edit.added:
            lines.update([edit.line, *edit.lines])
    skips = [edit for edit in distinct if edit.is_a_skip]
    if skips and any(one.kind in NEEDS_A_STUB and one.source.name == source.name for one in faults):
        # The first skip is free if the file already pays for a stub, which it may have caused.
        distinct.remove(skips[0])
    found = []
    for edit in distinct:
        kind = FaultKind.SKIPPED_LINE if edit.is_a_skip else FaultKind.SLIP
        names = edit.advice or edit.mistake, edit.topic or kind.value
        found.append(Fault(kind, part_of(module), source, names, at=edit.line))
    return found


def _loss_without_repairs(module: str, written: Sources, sources: Sources, runs: Runs) -> float:
    """How many more points are lost if this one file is left as the student wrote it."""
    if written[module].error and module not in ("deck", "constants"):
        return math.inf  # Nothing that needs it can run, and it has no stub.

    def loss(program: Sources) -> float:
        return loss_of(faults_of_task(program, task_of(module), runs), runs.assignment)

    return max(0, loss({**sources, module: written[module]}) - loss(sources))


def _with_slips_limited(costs: Iterator[Priced], limits: dict[str, float]) -> Iterator[Priced]:
    """A file's repairs together cost no more than its limit."""
    for fault, points in costs:
        if fault.kind in _FROM_EDITS:
            points = min(points, limits[fault.source.name])
            limits[fault.source.name] -= points
        yield Priced(fault, points)


def _limited_to_the_work(
    cost: Priced, scores: Mapping[str, float], assignment: Assignment
) -> Priced:
    """Too few comments never cost more than the student's work in that file earns."""
    if cost.fault.kind is not FaultKind.FEW_COMMENTS or cost.fault.names[0] not in scores:
        return cost
    part = cost.fault.names[0]
    earned = scores[part] - STARTERS_SHARE.get(part, 0) * assignment.points[part]
    return cost._replace(points=min(cost.points, max(0, earned)))


def _scores(lost: Mapping[str, Sequence[Deduction]], assignment: Assignment) -> dict[str, float]:
    return {part: assignment.points[part] - sum(one.points for one in lost[part]) for part in lost}


def _by_part(
    costs: Sequence[Priced], written: Sources, assignment: Assignment
) -> dict[str, tuple[Deduction, ...]]:
    by_part = defaultdict(list)
    for cost in costs:
        by_part[cost.fault.part].append(cost)
    for part, own in by_part.items():
        if is_still_the_starter(part, written):
            not_begun = Fault(FaultKind.NOT_BEGUN, part, written[part])
            own[:] = [
                Priced(
                    not_begun, min(assignment.points.get(part, 0), sum(one.points for one in own))
                )
            ]
    return {part: tuple(_rounded(by_part[part], full)) for part, full in assignment.points.items()}


def _rounded(costs: list[Priced], full: Score) -> Iterator[Deduction]:
    """Round the running score, not each cost, so that the deductions add up. Stop at zero."""
    exact: float = full
    shown: float = full
    for fault, points in costs:
        exact -= points
        left = min(shown, max(0, round(tidy(exact), _DECIMALS))) if points else shown
        if left < shown:
            deduction = deduction_for(fault, tidy(shown - left))
            note = " (all that was left of the part)" if tidy(exact) < 0 else ""
            yield replace(deduction, reason=deduction.reason + note)
        shown = left
