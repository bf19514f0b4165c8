"""When the teacher should look at a submission before trusting its score."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from pokerlab.assignment.settings import Assignment
from pokerlab.checker.analysis.problems import may_work_elsewhere
from pokerlab.checker.judges.causes import types_written
from pokerlab.checker.judges.faults import Fault, FaultKind
from pokerlab.checker.reading.source import Sources, is_begun
from pokerlab.checker.running.observer import Seen
from pokerlab.checker.scoring.prices import is_a_slip
from pokerlab.ranking import Category

_REVIEW_SHARE = 0.5  # If one mistake may have cost this much of a part, the teacher is asked.
_ALWAYS_REVIEWED = (FaultKind.INVENTED_COUNTS, FaultKind.OWN_LABELS)


def reasons_to_review(
    faults: Sequence[Fault],
    scores: Mapping[str, float],
    written: Sources,
    runs: Iterable[Seen],
    assignment: Assignment,
) -> list[str]:
    reasons = []
    for fault in faults:
        is_priced_by_a_guess = fault.kind is FaultKind.TALLIES and is_a_slip(fault, assignment)
        if fault.part in scores and (fault.kind in _ALWAYS_REVIEWED or is_priced_by_a_guess):
            reasons.append(f"{fault.place}: {fault.kind.value}.")
    for part, points in scores.items():
        if is_begun(part, written) and points <= _REVIEW_SHARE * assignment.points[part]:
            reasons += _signs_of_one_mistake(part, [one for one in faults if one.part == part])
    for run in runs:
        reasons += filter(None, map(may_work_elsewhere, run.problems()))
        if run.stopped:
            reasons.append(
                "The code had to be stopped (time, memory or output), so check the findings."
            )
    return list(dict.fromkeys(reasons))


def _signs_of_one_mistake(part: str, faults: list[Fault]) -> Iterator[str]:
    """Half of this part is lost. Give a reason to think that one mistake may have caused that."""
    failing = [fault for fault in faults if fault.kind is FaultKind.SKIPPED_LINE]
    failing += [fault for fault in faults if fault.is_a_crash and fault.line]
    if failing:
        yield f"Half or more of {part} is lost, perhaps to one failing line ({failing[0].place})."
    elif part == "pokerhand" and len(types_written(faults[0].source)) > len(Category) / 2:
        yield "pokerhand looks finished, yet half or more is lost, perhaps to one mistake."
