"""The words for faults of PokerHand: its parent, its __init__, and the hands that it gets wrong."""

import ast
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise

from pokerlab.assignment.cases import cases_required
from pokerlab.assignment.settings import Assignment
from pokerlab.assignment.vocabulary import PACK
from pokerlab.checker.feedback import hints
from pokerlab.checker.feedback.crashes import crash
from pokerlab.checker.feedback.explained import Explained, finding_on
from pokerlab.checker.feedback.methods import why_missing
from pokerlab.checker.feedback.wording import worded
from pokerlab.checker.findings import Finding, Kind
from pokerlab.checker.judges.answers import Miss
from pokerlab.checker.judges.faults import Fault, FaultKind
from pokerlab.checker.judges.hands import judge_hand
from pokerlab.checker.probe.protocol import HandSeen
from pokerlab.checker.probe.trees import name_of
from pokerlab.checker.reading.source import Sources
from pokerlab.checker.running.observer import Seen
from pokerlab.ranking import Category

_MODULE = "pokerhand"
_ACE = 14
# With these, no test of a hand can pass.
_BLOCKING = (FaultKind.RETURNED, FaultKind.QUOTED, FaultKind.NOT_A_TYPE)
_COPY_FAULTS = {
    "same list": "the hand keeps the very list that it was given, so sorting changes it. Copy it.",
    "changed": "making a PokerHand changes the list that was passed in. Work on a copy of it.",
    "whole deck": "a new hand holds a whole deck, as Deck.__init__ makes: {holds}. Give it a new "
    "list with just the five.",
    "shared": "making a second hand changes the first one's cards: they share one list. Make a new "
    "list for each hand inside __init__.",
    "elsewhere": "a new hand should keep the five cards that it was given in a list, but {holds}.",
    "lost": "a new hand should hold just the five cards that it was given, but {holds}.",
}


def explain_all(faults: list[Fault], seen: Seen, assignment: Assignment) -> list[Explained]:
    """Crashes come first. Show each error once, however many lines it happens on."""
    by_error: dict[object, Fault] = {}
    for fault in faults:
        if fault.problem and fault.misses:
            by_error.setdefault((fault.problem.kind, fault.problem.text), fault)
    others = [fault for fault in faults if fault.kind is not FaultKind.CLASSIFY_CRASHES]
    found = worded(_MODULE, [*by_error.values(), *others], partial(_explain, seen, assignment))
    if any(trial.slow for trial in seen.trials.values()):
        message = "classify() is so slow that only some hands could be tried. It costs no points."
        found.append(Explained(_MODULE, Finding("Very slow classify", message, kind=Kind.NOTE)))
    return found


def checklist(sources: Sources, seen: Seen) -> dict[str, bool]:
    """For each case, whether all its hands come out right, and its condition takes no others."""
    source = sources.get(seen.job.modules_by_role[_MODULE])
    if not (source and seen.trials):
        return {}
    wrong = set[str]()
    for fault in judge_hand(source, seen):
        wrong.update(fault.names, {miss.case.name for miss in fault.misses})
    return {case.name: case.name not in wrong for case in cases_required(seen.job.ace_low)}


def _explain(seen: Seen, assignment: Assignment, fault: Fault) -> Explained:
    assert seen.hand
    if fault.kind is FaultKind.CLASSIFY_CRASHES:
        return _crash(fault, seen.hand)
    if fault.misses:
        return _wrong_answer(fault, seen.hand)
    if fault.kind is not FaultKind.TALLIES:
        return _fault_of_a_new_hand(fault, seen.hand)
    message = (
        "this seems to count how often each rank comes up. The handout asks for its cases "
        "instead: sort, then compare neighbouring cards."
    )
    if assignment.cases == "advised":
        message += " It costs no points, but your teacher is told."
    return Explained(_MODULE, finding_on(fault, message, kind=Kind.NOTE))


def simplest(misses: Sequence[Miss]) -> Miss:
    """Choose a hand that shows one thing only, so that nothing in it suggests another cause."""

    def distractions(miss: Miss) -> tuple[int, ...]:
        ranks = [PACK[letter][0] for letter in miss.letters]
        suits = [PACK[letter][1] for letter in miss.letters]
        steps = sum(high - low == 1 for low, high in pairwise(sorted(set(ranks))))
        return (
            Category.STRAIGHT_FLUSH.name in (miss.case.type.name, miss.answer),
            _ACE in ranks,
            miss.case.type,  # A weaker type has fewer patterns in it.
            ranks != sorted(ranks),
            max(0, *(suits.count(suit) - 2 for suit in "CDHS")),  # It is nearly a flush.
            steps,  # It is nearly a straight.
        )

    return min(misses, key=distractions)


def _with_hand(finding: Finding, miss: Miss) -> Finding:
    if not miss.letters:
        return finding
    return replace(finding, hand=miss.hand, expected=miss.case.type.name, got=miss.shown)


def _crash(fault: Fault, hand: HandSeen) -> Explained:
    # The values on the failing line were taken from the first hand of each case that failed.
    firsts = {miss.case: miss for miss in reversed(fault.misses)}
    example = simplest(list(firsts.values()))
    within = hand.method if fault.source.line_of(hand.method) else hand.name
    found = crash(_MODULE, fault._replace(problem=example.problem), within=within)
    # The error gets no trace, but that run shows whether it happens for this hand alone.
    to_trace = example.letters if example.problem and example.problem.kind == "error" else ""
    return found._replace(finding=_with_hand(found.finding, example), to_trace=to_trace)


def _wrong_answer(fault: Fault, hand: HandSeen) -> Explained:
    example = simplest(fault.misses)
    # These have no condition to trace.
    is_in_the_answer = fault.kind in (FaultKind.RETURNED, FaultKind.QUOTED)
    is_unwritten = fault.kind is FaultKind.UNWRITTEN
    line = (is_in_the_answer and example.line) or fault.source.line_of(hand.method)
    kind = Kind.GAP if is_unwritten else Kind.WRONG
    finding = _with_hand(finding_on(fault, hints.explain(fault, example), line, kind), example)
    to_trace = "" if is_in_the_answer or is_unwritten else example.letters
    return Explained(_MODULE, finding, blocks=fault.kind in _BLOCKING, to_trace=to_trace)


def _fault_of_a_new_hand(fault: Fault, hand: HandSeen) -> Explained:
    line = fault.source.line_of(hand.name)
    init = fault.source.methods_of(hand.name).get("__init__")
    match fault.kind:
        case FaultKind.NO_HAND if init or (hand.init and hand.init.stack):
            before = "PokerHand(cards) should make a hand from a list of five cards, but it fails."
            return crash(_MODULE, fault, before, within="__init__")
        case FaultKind.NO_HAND:
            line, why = why_missing("__init__", fault.source) or (
                line,
                "Write one that keeps the cards.",
            )
            message = (
                f"{hand.name} has no method named __init__, with two underscores on each side, so "
                f"no hand can be made from a list of cards. {why}"
            )
            finding = finding_on(fault, message, line, Kind.GAP)
            return Explained(_MODULE, finding, blocks=True, crash=hand.init)
        case FaultKind.NO_PARENT:
            message = f"{hand.name} should inherit from Deck: name the parent on the `class` line."
        case FaultKind.NOT_UNCLASSIFIED:
            how, _, shown = hand.start or ("other", "", "not set")
            got = f"the text {shown}. Write the name without quotes" if how == "quoted" else shown
            message = (
                "when __init__ ends, hand_type should be the constant UNCLASSIFIED; yours is "
                f"{got}."
            )
            line = _last_use(init, hand.attribute) or line
        case _:
            message = _COPY_FAULTS[hand.copy].format(holds=hand.holds)
            line = _last_use(init, "__init__" if hand.copy == "whole deck" else "_cards") or line
    blocks = fault.kind is FaultKind.LOSES_THE_CARDS
    # Each of the others may be why a test crashes.
    finding = replace(finding_on(fault, message, line), urgent=fault.kind is not FaultKind.NO_COPY)
    return Explained(_MODULE, finding, blocks)


def _last_use(function: ast.FunctionDef | None, name: str) -> int | None:
    """Find the last line of a function that has a name, or else its heading."""
    if not function:
        return None
    uses = (n for n in ast.walk(function) if isinstance(n, ast.expr) and name_of(n) == name)
    return max((node.lineno for node in uses), default=function.lineno)
