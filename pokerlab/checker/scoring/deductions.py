"""From a submission to its deductions: repair it, judge it, and price what it lacks."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from pokerlab.assignment.rubric import Score, tidy
from pokerlab.assignment.settings import Assignment
from pokerlab.checker import roles
from pokerlab.checker.analysis.causes import types_written
from pokerlab.checker.analysis.own_names import own_names
from pokerlab.checker.analysis.problems import may_work_elsewhere
from pokerlab.checker.findings import Deduction
from pokerlab.checker.jobs import Runs, task_of
from pokerlab.checker.observer import Seen
from pokerlab.checker.scoring import presentation
from pokerlab.checker.scoring.outcome import loss_of, outcome_of
from pokerlab.checker.scoring.verdict import Slip, Verdict
from pokerlab.checker.source import Source, Sources, is_begun, part_of
from pokerlab.ranking import Category

if TYPE_CHECKING:
    from pokerlab.checker.mistakes.edits import Edit

_DECIMALS = 2
_REVIEW_SHARE = 0.5  # If one mistake may have cost this much of a part, the teacher is asked.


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
    points = runs.assignment.points
    surely_lost = sum(points[part] for part in points if part in written and written[part].error)
    if repaired.loss <= surely_lost:  # So the files as they stand need not be run.
        return repaired
    as_they_stand = _scored(written, written, [], runs)._replace(review=repaired.review)
    return as_they_stand if as_they_stand.loss < repaired.loss else repaired


def _scored(written: Sources, repaired: Sources, edits: Sequence["Edit"], runs: Runs) -> Scored:
    assignment = runs.assignment
    seen = list(runs.for_scoring(repaired).values())
    verdicts = _verdicts(written, repaired, runs)
    costs = {part: _costs(verdict, assignment) for part, verdict in verdicts.items()}
    for module in dict.fromkeys(edit.module for edit in edits):
        verdict = verdicts[part_of(module)]
        limit = _loss_without_repairs(module, written, repaired, runs)
        slips = _slips(edits, module, written[module].name, verdict)
        costs[verdict.part] += _slip_costs(slips, verdict, limit, assignment)
    for module, usual, own in own_names(repaired, seen, assignment):
        reason = f"A name of your own: {own}, where the handout has {usual}"
        costs[part_of(module)].append(Deduction(assignment.point, reason))

    deductions = _rounded_by_part(costs, assignment)
    scores = {part: _left(part, lost, assignment) for part, lost in deductions.items()}
    deductions |= _style_deductions(written, repaired, scores, assignment)
    review = _parts_to_review(scores, verdicts, edits, written, repaired, assignment)
    review += _runs_to_review(seen)
    unsupported = [part for part, verdict in verdicts.items() if not verdict.is_supported]
    return Scored(deductions, list(dict.fromkeys(review)), unsupported)


def _verdicts(written: Sources, repaired: Sources, runs: Runs) -> dict[str, Verdict]:
    """Judge every part but `comments` and `indentation`."""
    outcomes = [outcome_of(repaired, task, runs) for task in runs.tasks]
    verdicts = {verdict.part: verdict for outcome in outcomes for verdict in outcome.verdicts}
    verdicts["submission"].charges += presentation.file_charges(written, runs.assignment)
    return verdicts


def _left(part: str, lost: Sequence[Deduction], assignment: Assignment) -> float:
    return assignment.points[part] - sum(deduction.points for deduction in lost)


def _style_deductions(
    written: Sources, repaired: Sources, scores: Mapping[str, float], assignment: Assignment
) -> dict[str, tuple[Deduction, ...]]:
    """Judge indentation after the repairs, so that a line at the wrong depth is charged once."""
    verdicts = [
        presentation.judge_comments(written, assignment, scores),
        presentation.judge_indentation(repaired, assignment),
    ]
    return _rounded_by_part({one.part: _costs(one, assignment) for one in verdicts}, assignment)


def _is_faultless(sources: Sources, runs: Runs) -> bool:
    if any(sources[module].error for module in roles.needed(sources, runs.assignment.files)):
        return False
    return not any(outcome_of(sources, task, runs).loss for task in runs.tasks)


def _costs(verdict: Verdict, assignment: Assignment) -> list[Deduction]:
    """Convert a verdict's charges and slips to this assignment's points."""
    part = verdict.part
    costs = [Deduction(assignment.scaled(part, points), why) for points, why in verdict.charges]
    for place, slip in enumerate(verdict.slips):
        earlier = sum(other.file == slip.file for other in verdict.slips[:place])
        costs.append(Deduction(_next_slip_price(part, earlier, assignment), slip.reason))
    return costs


def _next_slip_price(part: str, earlier: int, assignment: Assignment) -> float:
    return assignment.slip_price(part, earlier + 1) - assignment.slip_price(part, earlier)


def _slips(edits: Sequence["Edit"], module: str, file: str, verdict: Verdict) -> list[Slip]:
    """List one file's slips. A repeated mistake is one, and so is a line with several edits."""
    distinct, mistakes, lines = [], set(), set[int]()
    for edit in (edit for edit in edits if edit.module == module and edit.mistake):
        if edit.mistake not in mistakes and (edit.added or edit.line not in lines):
            distinct.append(edit)
        mistakes.add(edit.mistake)
        if not edit.added:
            lines.update([edit.line, *edit.lines])
    skips = [edit for edit in distinct if edit.is_a_skip]
    if skips and file in verdict.stubbed_files:
        # The stub already costs a slip, and skipping this line may be why it was needed.
        distinct.remove(skips[0])
    return [Slip(file, _reason_for(edit, file)) for edit in distinct]


def _reason_for(edit: "Edit", file: str) -> str:
    if edit.is_a_skip:
        return f"{file}, line {edit.line} fails, so the rest was scored without it: {edit.mistake}"
    return f"Slip in {file}, line {edit.line}: {edit.advice or edit.mistake}"


def _slip_costs(
    slips: list[Slip], verdict: Verdict, limit: float, assignment: Assignment
) -> Iterator[Deduction]:
    """Price one file's repairs, which together cost no more than the limit."""
    for place, slip in enumerate(slips):
        earlier = place + sum(other.file == slip.file for other in verdict.slips)
        price = _next_slip_price(verdict.part, earlier, assignment)
        if price <= limit:
            yield Deduction(price, slip.reason)
        else:
            yield Deduction(limit, f"{slip.reason} (reduced, since it breaks only this much)")
        limit = max(0, limit - price)


def _loss_without_repairs(module: str, written: Sources, sources: Sources, runs: Runs) -> float:
    """How many more points are lost if this one file is left as the student wrote it."""
    if written[module].error and module == part_of(module):
        return math.inf  # The whole part.

    def loss(program: Sources) -> float:
        verdicts = outcome_of(program, task_of(module), runs).verdicts
        return sum(loss_of(verdict, runs.assignment) for verdict in verdicts)

    return max(0, loss({**sources, module: written[module]}) - loss(sources))


def _rounded_by_part(
    costs: Mapping[str, list[Deduction]], assignment: Assignment
) -> dict[str, tuple[Deduction, ...]]:
    points = assignment.points
    return {part: tuple(_rounded(costs[part], points[part])) for part in costs if part in points}


def _rounded(costs: list[Deduction], full: Score) -> Iterator[Deduction]:
    """Round the running score, not each cost, so that the deductions add up. Stop at zero."""
    exact: float = full
    shown: float = full
    for cost in costs:
        exact -= cost.points
        left = min(shown, max(0, round(tidy(exact), _DECIMALS))) if cost.points else shown
        if left < shown:
            note = " (all that was left of the part)" if tidy(exact) < 0 else ""
            yield Deduction(tidy(shown - left), cost.reason + note)
        shown = left


def _parts_to_review(
    scores: Mapping[str, float],
    verdicts: Mapping[str, Verdict],
    edits: Sequence["Edit"],
    written: Sources,
    repaired: Sources,
    assignment: Assignment,
) -> list[str]:
    reasons = [reason for part in scores for reason in verdicts[part].review]
    for part, points in scores.items():
        if is_begun(part, written) and points <= _REVIEW_SHARE * assignment.points[part]:
            reasons += _signs_of_one_mistake(verdicts[part], edits, repaired[part])
    return reasons


def _signs_of_one_mistake(verdict: Verdict, edits: Sequence["Edit"], source: Source) -> list[str]:
    """Half of this part is lost. Give a reason to think that one mistake may have caused that."""
    part = verdict.part
    skips = [edit for edit in edits if edit.is_a_skip and edit.module == part]
    places = [f"{source.name}, line {edit.line}" for edit in skips]
    places += [crash.place for crash in verdict.crashes if crash.line]
    if places:
        return [f"Half or more of {part} is lost, perhaps to one failing line ({places[0]})."]
    if part == "pokerhand" and len(types_written(source)) > len(Category) / 2:
        return ["pokerhand looks finished, yet half or more is lost, perhaps to one mistake."]
    return []


def _runs_to_review(seen: Sequence[Seen]) -> Iterator[str]:
    for run in seen:
        yield from filter(None, map(may_work_elsewhere, run.problems()))
    if any(run.stopped for run in seen):
        yield "The code had to be stopped (time, memory or output), so check the findings."
