"""The judge of PokerHand: its parent, its __init__, and each of the cases."""

from collections.abc import Iterator

from pokerlab.assignment.cases import Case, cases_required
from pokerlab.checker.analysis.tallies import line_of_tally
from pokerlab.checker.judges.answers import HandResults, analyse_answers
from pokerlab.checker.judges.causes import group_by_cause
from pokerlab.checker.judges.faults import Fault, FaultKind
from pokerlab.checker.judges.running import cut_short
from pokerlab.checker.probe.protocol import HandSeen
from pokerlab.checker.reading.source import Source
from pokerlab.checker.running.observer import Seen

_PART = "pokerhand"


def judge_hand(source: Source, seen: Seen) -> Iterator[Fault]:
    hand, required = seen.hand, cases_required(seen.job.ace_low)
    if hand is None:
        yield cut_short(_PART, source, seen)
        return
    if not hand.found:
        yield Fault(FaultKind.NO_CLASS, _PART, source, ["PokerHand"])
        return
    answers = analyse_answers(seen)
    yield from _judge_making(source, hand, uses_quotes=FaultKind.QUOTED in answers.habitual)
    if seen.job.as_written and (hand.init or hand.is_useless):
        yield Fault(FaultKind.UNTRIED, _PART, source, [case.name for case in required])
        return
    yield from _judge_cases(source, seen, answers, required)
    if line := line_of_tally(source, hand.method):
        yield Fault(FaultKind.TALLIES, _PART, source, at=line)


def _judge_making(source: Source, hand: HandSeen, uses_quotes: bool) -> Iterator[Fault]:
    if hand.init:
        yield Fault(FaultKind.NO_HAND, _PART, source, problem=hand.init)
    elif hand.is_useless:
        yield Fault(FaultKind.LOSES_THE_CARDS, _PART, source)
    elif hand.copy != "right":
        yield Fault(FaultKind.NO_COPY, _PART, source)
    # A student who puts every type in quotes pays for that once, with the cases.
    start = hand.start
    starts_right = (
        start and start.name == "UNCLASSIFIED" and (start.how == "constant" or uses_quotes)
    )
    if not (hand.init or starts_right):
        yield Fault(FaultKind.NOT_UNCLASSIFIED, _PART, source)
    if not hand.inherits:
        yield Fault(FaultKind.NO_PARENT, _PART, source)


def _judge_cases(
    source: Source, seen: Seen, answers: HandResults, required: list[Case]
) -> Iterator[Fault]:
    """A fault names the cases that it costs. A case is lost once, however many faults it has."""
    left = {case.name for case in required}
    wrong_answers = []
    for kind, misses, cases in group_by_cause(answers, source, seen.job.trials):
        # Where a low ace is optional, a wrong answer for it counts against the plain straight.
        lost = left & {case.name if case in required else case.type.name for case in cases}
        left -= lost
        fault = Fault(kind, _PART, source, sorted(lost), misses[0].problem, misses=misses)
        wrong_answers.append(fault)
    untried = sorted(left - {case.name for case in answers.tried})
    for kind, misses in answers.habitual.items():
        affected = {miss.case.name for miss in misses} & left
        yield Fault(kind, _PART, source, sorted(affected), misses=misses)
    yield from wrong_answers
    if untried and any(miss.problem for miss in answers.misses):
        yield Fault(FaultKind.UNTRIED, _PART, source, untried)
    elif untried:
        yield cut_short(_PART, source, seen, untried)
