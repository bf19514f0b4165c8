"""What each fault costs, and the reason that is given with it."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pokerlab.assignment import rubric
from pokerlab.assignment.cases import cases_required
from pokerlab.assignment.rubric import Score, tidy
from pokerlab.assignment.settings import Assignment
from pokerlab.checker.analysis import style
from pokerlab.checker.analysis.cases import list_cases
from pokerlab.checker.findings import Deduction
from pokerlab.checker.judges.causes import CULPRITS
from pokerlab.checker.judges.faults import Fault, FaultKind
from pokerlab.checker.judges.running import no_file
from pokerlab.checker.judges.tasks import faults_in
from pokerlab.checker.probe.protocol import UNIT_TESTS
from pokerlab.checker.reading.source import Sources
from pokerlab.checker.running.jobs import Runs
from pokerlab.frequencies import NAMES

# In points of the usual rubric. Any other kind costs each of the rubric items that it names.
_POINTS = {
    FaultKind.IMPORT_INTERRUPTED: rubric.INTERRUPTED_PRICE,
    FaultKind.UNUSABLE_CARD: rubric.UNUSABLE_CARD_PRICE,
    FaultKind.CONSTANTS_CLASH: rubric.FILE_FAULT_PRICE,
    FaultKind.NO_CONSTANT: rubric.FILE_FAULT_PRICE,
    FaultKind.NO_PARENT: rubric.INHERITS_POINTS,
    FaultKind.NO_HAND: rubric.COPIES_POINTS + rubric.STARTS_UNCLASSIFIED_POINTS,
    FaultKind.NO_COPY: rubric.COPIES_POINTS,
    FaultKind.NOT_UNCLASSIFIED: rubric.STARTS_UNCLASSIFIED_POINTS,
    FaultKind.SLIP: 0,  # See is_a_slip.
    FaultKind.SKIPPED_LINE: 0,
    FaultKind.TEST_FAILS: 0,  # Only the cases that it leaves untested cost points.
    FaultKind.UNGUARDED_MAIN: rubric.UNRELIABLE_TESTS_PRICE,
    FaultKind.UNDEFINED_IN_A_TEST: rubric.UNRELIABLE_TESTS_PRICE,
    FaultKind.SCRIPT_UNFINISHED: rubric.INTERRUPTED_PRICE,
    FaultKind.WRONG_TOTAL: rubric.HAND_COUNT_POINTS,
    FaultKind.BAD_DEAL: rubric.ROUNDS_POINTS,
    FaultKind.NOT_SHUFFLED: rubric.SHUFFLED_POINTS,
    FaultKind.FEW_COMMENTS: rubric.UNTIDY_FILE_PRICE,
    FaultKind.UNEVEN_INDENTATION: rubric.UNTIDY_FILE_PRICE,
    FaultKind.INCOMPLETE_HEADER: rubric.FILE_FAULT_PRICE,
}
_WHOLE_PART = (
    *(FaultKind.SYNTAX_ERROR, FaultKind.NO_CLASS, FaultKind.UNSUPPORTED, FaultKind.NO_COMMENTS),
    *(FaultKind.SCRIPT_CRASHES, FaultKind.NO_HANDS, FaultKind.INVENTED_COUNTS),
)
_HABITS = (FaultKind.UNSORTED, FaultKind.RETURNED, FaultKind.QUOTED)
# These cost only a share of each item.
_SHARES = {
    **dict.fromkeys(_HABITS, rubric.HABIT_SHARE),
    FaultKind.OUTSIDE_A_TEST: rubric.OUTSIDE_A_TEST_SHARE,
}
# The run could go on only with a stub. That costs a slip too, once for a file.
NEEDS_A_STUB = (
    *(FaultKind.IMPORT_FAILS, FaultKind.BROKEN_DECK, FaultKind.NO_CONSTANT_IN_USE),
    *(FaultKind.NO_HAND, FaultKind.LOSES_THE_CARDS),
)


# The reason that goes with a deduction. Any other kind gives its title and what it concerns.
_WITH_ITS_PLACE = (
    *(
        FaultKind.NO_FILE,
        FaultKind.IMPORT_INTERRUPTED,
        FaultKind.CUT_SHORT,
        FaultKind.UNUSABLE_CARD,
    ),
    *(
        FaultKind.UNGUARDED_MAIN,
        FaultKind.UNDEFINED_IN_A_TEST,
        FaultKind.SCRIPT_CRASHES,
        FaultKind.SCRIPT_UNFINISHED,
    ),
    *(FaultKind.FEW_COMMENTS, FaultKind.UNEVEN_INDENTATION),
)
_REASONS = {
    **dict.fromkeys(_WITH_ITS_PLACE, "{title} ({place})"),
    **dict.fromkeys((*NEEDS_A_STUB, FaultKind.TALLIES), "{title} ({place}). That costs a slip"),
    **dict.fromkeys(_HABITS, "{title}. That costs a quarter of the points for {cases}"),
    **dict.fromkeys(
        CULPRITS,
        "{title}. That costs its own case, and any from which it takes most of the hands: {items}",
    ),
    FaultKind.NO_HAND: "{title} ({place}). That costs a slip, and the points for __init__",
    FaultKind.OUTSIDE_A_TEST: "{title}. That costs half of the points for {cases}",
    FaultKind.NOT_BEGUN: "{title}: {place} has no code of your own",
    FaultKind.SLIP: "Slip in {place}: {0}",
    FaultKind.SKIPPED_LINE: "{place} fails, so the rest was scored without it: {0}",
    FaultKind.OWN_NAME: "A name of your own: {1}, where the handout has {0}",
    FaultKind.FEW_FILES: "{title} ({count} so far)",
    FaultKind.INCOMPLETE_HEADER: "{title} ({place}): it lacks {items}",
}
# The class report counts these for each file apart.
_COUNTED_BY_FILE = (FaultKind.NO_FILE, FaultKind.NOT_BEGUN, FaultKind.UNTESTED)


class Priced(NamedTuple):
    fault: Fault
    points: float


def faults_of_task(sources: Sources, task: str, runs: Runs) -> list[Fault]:
    """Judge a scoring run."""
    seen = runs.for_scoring(sources, [task]).get(task)
    return faults_in(sources, seen) if seen else [no_file(task, task)]


def usual_loss(sources: Sources, task: str, runs: Runs) -> float:
    """Edits are chosen by the usual rubric, so that the teacher's points cannot change them."""
    return loss_of(faults_of_task(sources, task, runs), Assignment())


def loss_of(faults: Sequence[Fault], assignment: Assignment) -> float:
    lost = defaultdict[str, float](float)
    for fault, points in priced(faults, assignment):
        lost[fault.part] += points
    return tidy(sum(min(lost[part], full) for part, full in assignment.points.items()))


def priced(faults: Sequence[Fault], assignment: Assignment) -> Iterator[Priced]:
    """The points are not yet rounded, or limited to what the part is worth."""
    slips = Counter[str]()  # So far, by file.
    for fault in faults:
        points = assignment.scaled(fault.part, _usual_points(fault, assignment))
        earlier = slips[fault.source.name]
        if fault.kind is FaultKind.OWN_NAME:
            points = assignment.point
        elif is_a_slip(fault, assignment) and not (earlier and fault.kind in NEEDS_A_STUB):
            points += assignment.slip_price(fault.part, earlier + 1)
            points -= assignment.slip_price(fault.part, earlier)
            slips[fault.source.name] += 1
        yield Priced(fault, points)


def is_a_slip(fault: Fault, assignment: Assignment) -> bool:
    if fault.kind is FaultKind.TALLIES:
        return assignment.cases == "required"
    return fault.kind in (FaultKind.SLIP, FaultKind.SKIPPED_LINE, *NEEDS_A_STUB)


def _usual_points(fault: Fault, assignment: Assignment) -> float:
    kind, whole = fault.kind, rubric.POINTS[fault.part]
    if kind in _POINTS:
        return _POINTS[kind]
    if kind is FaultKind.NO_FILE:
        return rubric.FILE_FAULT_PRICE if fault.part == "submission" else whole
    if kind in _WHOLE_PART or (kind is FaultKind.CUT_SHORT and not fault.names):
        return whole
    if kind is FaultKind.FEW_FILES:
        return whole * (1 - style.share_earned(len(fault.names), assignment))
    return _SHARES.get(kind, 1) * sum(_item(fault.part, name, assignment) for name in fault.names)


def _item(part: str, name: str, assignment: Assignment) -> float:
    """What one method, case or printed count is worth."""
    match part:
        case "card":
            return rubric.LT_POINTS if name == "__lt__" else rubric.EQ_POINTS
        case "pokerhand":
            return rubric.ALL_CASES_POINTS / len(cases_required(assignment.ace_low == "required"))
        case "test2a" | "test2b":
            return rubric.TESTED_CASE_POINTS
        case "test3":
            return rubric.PRINTED_POINTS / len(NAMES)
    return 0


def deduction_for(fault: Fault, points: Score) -> Deduction:
    kind, names = fault.kind, fault.names
    cases = "1 case" if len(names) == 1 else f"{len(names)} cases"
    has_cases = fault.part in ("pokerhand", *UNIT_TESTS) and list_cases(names)
    items = list_cases(names) if has_cases else ", ".join(names)
    usual = "{title} ({cases}): {items}" if has_cases else "{title}: {items}"
    form = _REASONS.get(kind, usual if names else "{title}")
    reason = form.format(
        *names, title=kind.value, place=fault.place, items=items, cases=cases, count=len(names)
    )
    topic = names[1] if kind is FaultKind.SLIP else kind.value
    if kind in _COUNTED_BY_FILE:
        topic += f" ({fault.source.name})"
    line = fault.line if "{place}" in form else None
    return Deduction(
        points, reason, kind.name.lower(), topic, fault.source.name if line else None, line
    )
