"""pokerhand: the parent class, __init__, and the cases."""

from fractions import Fraction

from pokerlab.assignment.cases import ACE_LOW, CASES, Case
from pokerlab.assignment.rubric import Rule
from pokerlab.assignment.settings import Assignment
from pokerlab.checker.findings import Finding
from pokerlab.checker.judges import crashes, tallies
from pokerlab.checker.judges.answers import sort_out
from pokerlab.checker.judges.misconceptions import diagnose
from pokerlab.checker.judges.verdict import Verdict
from pokerlab.checker.observer import Seen
from pokerlab.checker.probe.protocol import HandSeen
from pokerlab.checker.source import Source

_HABITS = {
    Rule.UNSORTED: (
        "Does not sort first",
        "The same cards in order of rank come out right. Sort self._cards before you compare "
        "neighbours. (sorted() returns a new list and leaves the old one as it was.)",
    ),
    Rule.RETURNED: (
        "Returns the type",
        "classify() returns the right type, but it has to store it in self.hand_type.",
    ),
    Rule.QUOTED: (
        "Type in quotes",
        "In quotes, a constant's name is just text. Write the name without quotes.",
    ),
}
_COPY_FAULTS = {
    "same list": "_cards is the caller's own list, so sorting would reorder theirs. Make a copy.",
    "changed": "Making a PokerHand changes the list that was passed in. Work on a copy of it.",
    "whole deck": "A new hand holds a whole deck. Deck.__init__ puts 52 cards in _cards; a hand "
    "needs a new list with just its five.",
    "shared": "Making a second hand changes the first one's cards: they share one list. Make a new "
    "list for self._cards inside __init__.",
    "elsewhere": "A new hand should keep the five cards that it was given in a list named _cards.",
    "lost": "A new hand should hold the five cards that it was given, in a list named _cards.",
}


def judge(source: Source, seen: Seen, assignment: Assignment) -> Verdict:
    verdict = Verdict()
    crashes.on_import(verdict, source, seen.imports.get("pokerhand", []))
    hand = seen.hand
    if hand is None or not hand.found:
        missing = Finding(
            "No PokerHand class", f"No class named PokerHand was found in {source.name}."
        )
        if not verdict.findings:
            verdict.stops(missing if hand else crashes.cut_short(source.name, seen))
        return verdict

    misses, habitual, tried = sort_out(seen)
    _judge_init(verdict, source, hand, quotes=Rule.QUOTED in habitual)
    faults = diagnose(misses, tried, source)
    cases = [case for case in CASES.values() if seen.job.ace_low or case.shape != ACE_LOW]
    charged = {
        case if case in cases else Case(case.type) for fault in faults for case in fault.cases
    }
    right = set(cases) & set(tried) - charged
    verdict.earned[Rule.CASES] = Fraction(len(right), len(cases))
    wrong = charged | {miss.case for miss in misses}
    verdict.checklist = {case.name: case in right and case not in wrong for case in cases}
    for habit, spoiled in habitual.items():
        share = Fraction(len({miss.case for miss in spoiled} & right), len(cases))
        verdict.charge(habit, spoiled[0].finding(*_HABITS[habit]), share or Fraction(1, 100))
    verdict.findings += [fault.finding for fault in faults]
    verdict.runs &= not any(miss.problem for miss in misses)

    if len(tried) < len(CASES) and not any(miss.problem for miss in misses):
        verdict.stops(crashes.cut_short(source.name, seen))
    if any(trial.slow for trial in seen.trials.values()):
        message = (
            "classify() is so slow that only some of the hands could be tried. No points lost."
        )
        verdict.findings.append(Finding("Very slow classify", message))
    if line := tallies.line_of_tally(source, hand.method):
        _judge_tally(verdict, source, line, required=assignment.cases == "required")
    return verdict


def _judge_init(verdict: Verdict, source: Source, hand: HandSeen, quotes: bool) -> None:
    def in_init(topic: str, message: str) -> Finding:
        return Finding(topic, message).at(source.name, source.line_of("__init__"))

    verdict.earned[Rule.INHERITS] = hand.inherits
    if not hand.inherits:
        message = "PokerHand should inherit from Deck: name the parent on the `class` line."
        verdict.findings.append(Finding("Does not inherit from Deck", message))
    if hand.init:
        before = "PokerHand(cards) should make a hand from a list of five cards, but it fails."
        fault = crashes.finding(hand.init, source.name, before)
        if "init" not in source.runnable.replace("write __init__", ""):
            message = (
                "PokerHand has no __init__ of its own yet, so PokerHand(cards) fails. Write one "
                "that keeps the five cards."
            )
            fault = Finding("No __init__", message)
        verdict.breaks(source.name, fault)
        return

    how, start = hand.start or ("other", "not set")
    verdict.earned[Rule.STARTS] = start == "UNCLASSIFIED" and (how == "constant" or quotes)
    if not verdict.earned[Rule.STARTS]:
        got = f'the text "{start}": leave out the quotes' if how == "quoted" else start
        message = f"A new hand's hand_type should be the constant UNCLASSIFIED; yours is {got}."
        verdict.findings.append(in_init("Does not start UNCLASSIFIED", message))
    verdict.earned[Rule.COPIES] = hand.copy == "right"
    if hand.copy in ("whole deck", "lost"):
        verdict.earned[Rule.COPIES] = 1  # The slip is the whole price.
        verdict.breaks(source.name, in_init("Does not keep the cards", _COPY_FAULTS[hand.copy]))
    elif hand.copy != "right":
        verdict.findings.append(in_init("Does not copy the cards", _COPY_FAULTS[hand.copy]))
        verdict.runs &= hand.copy != "shared"


def _judge_tally(verdict: Verdict, source: Source, line: int, required: bool) -> None:
    message = (
        "this counts how often each rank comes up. The handout asks for its cases instead: sort, "
        "then compare neighbouring cards."
    )
    message += "" if required else " No points lost, but your teacher is told."
    verdict.findings.append(Finding("Tallies the ranks", message).at(source.name, line))
    verdict.review.append(
        f"{source.name}, line {line}: classify tallies ranks instead of comparing neighbours."
    )
    if required:
        verdict.slips[source.name] += 1
