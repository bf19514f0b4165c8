"""pokerhand: the parent class, __init__, and the cases."""

import ast
from dataclasses import replace
from fractions import Fraction

from pokerlab.assignment.cases import ACE_LOW, CASES, Case
from pokerlab.assignment.rubric import POINTS, Rule
from pokerlab.assignment.settings import Assignment
from pokerlab.checker.analysis import tallies
from pokerlab.checker.analysis.answers import sort_out
from pokerlab.checker.analysis.causes import diagnose, types_written
from pokerlab.checker.findings import Finding, Kind
from pokerlab.checker.judges import crashes
from pokerlab.checker.judges.verdict import Verdict
from pokerlab.checker.observer import Seen
from pokerlab.checker.probe.protocol import HandSeen
from pokerlab.checker.source import Source, name_of
from pokerlab.ranking import Category

_ALL = POINTS["pokerhand"]  # As the file stands, nothing works without a hand.
_HABITS = {
    Rule.UNSORTED: (
        "Depends on the order of the cards",
        "the same cards in order of rank come out right.",
    ),
    Rule.RETURNED: (
        "Returns the type",
        "classify() returns the right type, but it has to store it in self.hand_type.",
    ),
    Rule.QUOTED: (
        "Type in quotes",
        "in quotes, a constant's name is just text. Write the name without quotes.",
    ),
}
_COPY_FAULTS = {
    "same list": "_cards is the caller's own list, so sorting would reorder theirs. Make a copy.",
    "changed": "making a PokerHand changes the list that was passed in. Work on a copy of it.",
    "whole deck": "a new hand holds a whole deck, as Deck.__init__ makes: {holds}. Give it a new "
    "list with just the five.",
    "shared": "making a second hand changes the first one's cards: they share one list. Make a new "
    "list for self._cards inside __init__.",
    "elsewhere": "a new hand should keep the five cards that it was given in a list, but {holds}.",
    "lost": "a new hand should hold just the five cards that it was given, but {holds}.",
}


def judge(source: Source, seen: Seen, assignment: Assignment) -> Verdict:
    verdict = Verdict()
    crashes.on_import(verdict, source, seen.imports.get(seen.job.homes["pokerhand"], []))
    hand = seen.hand
    if hand is None:
        crashes.cut_short(verdict, source, seen)
    elif not hand.found and not verdict.findings:
        message = f"No class named PokerHand was found in {source.name}."
        verdict.findings.append(Finding("No PokerHand class", message, urgent=True))
    if hand is None or not hand.found:
        return verdict

    misses, habitual, tried = sort_out(seen)
    _judge_init(verdict, source, hand, quotes=Rule.QUOTED in habitual)
    faults = diagnose(misses, tried, source, hand.method)
    cases = [case for case in CASES.values() if seen.job.ace_low or case.shape != ACE_LOW]
    charged = {
        case if case in cases else Case(case.type) for fault in faults for case in fault.cases
    }
    right = set(cases) & set(tried) - charged
    verdict.earned[Rule.CASES] = Fraction(len(right), len(cases))
    ever_wrong = {miss.case for group in (misses, *habitual.values()) for miss in group}
    verdict.checklist = {case.name: case in right - ever_wrong for case in cases}
    overclaimed = [m for m in misses if m.case.type == Category.NO_PAIR and m.is_too_strong]
    verdict.overclaims = bool(overclaimed) and len(overclaimed) == tried[overclaimed[0].case]
    for habit, spoiled in habitual.items():
        share = Fraction(max(1, len({miss.case for miss in spoiled} & right)), len(cases))
        line = spoiled[0].line
        topic, message = _HABITS[habit]
        if habit is Rule.UNSORTED:
            line, why = _on_sorting(source)
            message = f"{message} {why}".strip()
        finding = Finding(topic, message, **spoiled[0].shown_as_a_hand())
        verdict.charge(habit, finding.at(source.name, line or source.line_of(hand.method)), share)
    for fault in faults:
        share = Fraction(len(fault.cases), len(cases))
        finding = replace(fault.finding, cost=float(Rule.CASES.worth(share)))
        if fault.problem:
            verdict.crashed(source.name, fault.problem, finding)
        elif hand.init:  # No hand can be made to show it yet.
            verdict.findings.append(replace(finding, hand=None, expected=None, got=None))
        else:
            verdict.findings.append(finding)

    if len(tried) < len(CASES) and not any(miss.problem for miss in misses):
        crashes.cut_short(verdict, source, seen)
    if any(trial.slow for trial in seen.trials.values()):
        message = "classify() is so slow that only some hands could be tried. No points lost."
        verdict.findings.append(Finding("Very slow classify", message, kind=Kind.NOTE))
    if line := tallies.line_of_tally(source, hand.method):
        _judge_tally(verdict, source, line, required=assignment.cases == "required")
    return verdict


def _on_sorting(source: Source) -> tuple[int | None, str]:
    """Give the line and the cause if the code shows them, or else what the handout asks."""
    for node in source.nodes:
        match node:
            case ast.Expr(ast.Call(ast.Name("sorted"))):
                return node.lineno, "sorted() returns a new list, and this line drops it."
    return None, "Sort self._cards into that order before you compare neighbours."


def looks_finished(source: Source) -> bool:
    """Say whether the code names most of the types, as code that is only begun does not."""
    return len(types_written(source)) > len(Category) / 2


def _judge_init(verdict: Verdict, source: Source, hand: HandSeen, quotes: bool) -> None:
    heading = source.line_of(hand.name)
    start = next((n for n in source.nodes if getattr(n, "lineno", 0) == heading), source.tree)
    inits = [n for n in ast.walk(start) if isinstance(n, ast.FunctionDef) and n.name == "__init__"]

    def in_init(topic: str, message: str, word: str, cost: float = 1) -> Finding:
        """Point to the last line of __init__ that has the word."""
        nodes = (n for init in inits for n in ast.walk(init) if isinstance(n, ast.expr))
        line = max((n.lineno for n in nodes if name_of(n) == word), default=None)
        return Finding(topic, message, cost=cost).at(
            source.name, line or (inits[-1].lineno if inits else heading)
        )

    verdict.earned[Rule.INHERITS] = hand.inherits
    if not hand.inherits:
        message = f"{hand.name} should inherit from Deck: name the parent on the `class` line."
        finding = Finding("Does not inherit from Deck", message, cost=1)
        verdict.findings.append(finding.at(source.name, heading))
    if hand.init:
        verdict.stood_in(source.name)
        if inits or hand.init.stack:
            before = "PokerHand(cards) should make a hand from a list of five cards, but it fails."
            finding = crashes.finding(hand.init, source, before, within="__init__")
            verdict.crashed(source.name, hand.init, finding)
        else:
            message = (
                f"{hand.name} has no __init__ of its own yet. Write one that keeps the cards: "
                "until then no hand can be made, and the part loses a slip."
            )
            finding = Finding("No __init__", message, kind=Kind.GAP, cost=_ALL)
            verdict.findings.append(finding.at(source.name, heading))
        return

    how, name, shown = hand.start or ("other", "", "not set")
    verdict.earned[Rule.STARTS] = name == "UNCLASSIFIED" and (how == "constant" or quotes)
    if not verdict.earned[Rule.STARTS]:
        got = f"the text {shown}. Write the name without quotes" if how == "quoted" else shown
        message = (
            f"when __init__ ends, hand_type should be the constant UNCLASSIFIED; yours is {got}."
        )
        verdict.findings.append(in_init("Does not start UNCLASSIFIED", message, hand.attribute))
    # Without its cards a hand is of no use. The checker stands in, and the slip is the whole price.
    useless = hand.is_useless
    verdict.earned[Rule.COPIES] = hand.copy == "right" or useless
    if useless:
        verdict.stood_in(source.name)
    if hand.copy != "right":
        topic = "Does not keep the cards" if useless else "Does not copy the cards"
        word = "__init__" if hand.copy == "whole deck" else "_cards"
        message = _COPY_FAULTS[hand.copy].format(holds=hand.holds)
        verdict.findings.append(in_init(topic, message, word, _ALL if useless else 1))


def _judge_tally(verdict: Verdict, source: Source, line: int, required: bool) -> None:
    message = (
        "this counts how often each rank comes up. The handout asks for its cases instead: sort, "
        "then compare neighbouring cards."
    )
    message += "" if required else " No points lost, but your teacher is told."
    verdict.findings.append(
        Finding("Tallies the ranks", message, kind=Kind.NOTE).at(source.name, line)
    )
    if required:
        reason = "classify tallies ranks instead of comparing neighbours"
        verdict.review.append(f"{source.name}, line {line}: {reason}.")
        verdict.slips[source.name] += 1
