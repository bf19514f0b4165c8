"""The findings on PokerHand: its parent, its __init__, and the hands that it gets wrong."""

import ast
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from pokerlab.assignment.cases import CASES, cases_required
from pokerlab.assignment.settings import Assignment
from pokerlab.assignment.vocabulary import PACK
from pokerlab.checker.analysis.answers import Habit, Miss, analyse_answers
from pokerlab.checker.analysis.causes import Cause, Group, group_by_cause
from pokerlab.checker.analysis.tallies import line_of_tally
from pokerlab.checker.feedback import hints
from pokerlab.checker.feedback.crashes import crash, cut_short
from pokerlab.checker.feedback.fault import Fault
from pokerlab.checker.findings import Finding, Kind
from pokerlab.checker.observer import Seen
from pokerlab.checker.probe.protocol import HandSeen
from pokerlab.checker.probe.trees import name_of
from pokerlab.checker.source import Source, Sources
from pokerlab.ranking import Category

_MODULE = "pokerhand"
_ACE = 14
_HABITS = {
    Habit.UNSORTED: (
        "Depends on the order of the cards",
        "The same cards come out right when they are given in order of rank.",
    ),
    Habit.RETURNED: (
        "Returns the type",
        "classify() returns the right type, but it has to store it in self.hand_type.",
    ),
    Habit.QUOTED: (
        "Type in quotes",
        "In quotes, a constant's name is just text. Write the name without quotes.",
    ),
}
_COPY_FAULTS = {
    "same list": "the hand keeps the caller's own list, so sorting reorders theirs. Make a copy.",
    "changed": "making a PokerHand changes the list that was passed in. Work on a copy of it.",
    "whole deck": "a new hand holds a whole deck, as Deck.__init__ makes: {holds}. Give it a new "
    "list with just the five.",
    "shared": "making a second hand changes the first one's cards: they share one list. Make a new "
    "list for each hand inside __init__.",
    "elsewhere": "a new hand should keep the five cards that it was given in a list, but {holds}.",
    "lost": "a new hand should hold just the five cards that it was given, but {holds}.",
}


def hand_faults(source: Source, seen: Seen, assignment: Assignment) -> Iterator[Fault]:
    hand = seen.hand
    if hand is None:
        yield cut_short(_MODULE, source, seen)
        return
    if not hand.found:
        message = f"No class named PokerHand was found in {source.name}."
        yield Fault(_MODULE, Finding("No PokerHand class", message, urgent=True), blocks=True)
        return
    answers = analyse_answers(seen)
    groups = [] if hand.init or hand.is_useless else group_by_cause(answers, source)
    yield from _crashes(groups, source, hand)
    yield from _setup_faults(source, hand, uses_quotes=Habit.QUOTED in answers.habitual)
    if hand.init or hand.is_useless:
        return
    yield from (_habit(habit, misses, source, hand) for habit, misses in answers.habitual.items())
    yield from (_wrong(group, source, hand) for group in groups if group.cause is not Cause.CRASH)
    if len(answers.tried) < len(CASES) and not any(miss.problem for miss in answers.misses):
        yield cut_short(_MODULE, source, seen)
    yield from (Fault(_MODULE, note) for note in _notes(source, seen, hand, assignment))


def checklist(sources: Sources, seen: Seen) -> dict[str, bool]:
    """For each case, whether all its hands come out right, and its condition takes no others."""
    source = sources.get(seen.job.modules_by_role[_MODULE])
    if not (source and seen.hand) or seen.hand.init or seen.hand.is_useless:
        return {}
    answers = analyse_answers(seen)
    right = set(answers.tried) - {miss.case for miss in answers.all_wrong}
    right -= {group.culprit for group in group_by_cause(answers, source)}
    return {case.name: case in right for case in cases_required(seen.job.ace_low)}


def simplest(misses: list[Miss]) -> Miss:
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


def _crashes(groups: list[Group], source: Source, hand: HandSeen) -> Iterator[Fault]:
    """Show each error once, however many lines it happens on."""
    shown = set()
    for group in groups:
        # The values on the failing line were taken from the first hand of each case that failed.
        firsts = {miss.case: miss for miss in reversed(group.misses)}
        example = simplest(list(firsts.values()))
        if (problem := example.problem) and (problem.kind, problem.text) not in shown:
            shown.add((problem.kind, problem.text))
            within = hand.method if source.line_of(hand.method) else hand.name
            fault = crash(_MODULE, source, problem, within=within)
            # The error gets no trace, but that run shows whether it happens for this hand alone.
            to_trace = example.letters if problem.kind == "error" else ""
            yield fault._replace(finding=_with_hand(fault.finding, example), to_trace=to_trace)


def _wrong(group: Group, source: Source, hand: HandSeen) -> Fault:
    example = simplest(group.misses)
    finding = _with_hand(Finding(*hints.explain(group, example, source)), example)
    finding = finding.at(source.name, source.line_of(hand.method))
    if group.cause is Cause.UNWRITTEN:  # There is no condition to trace.
        return Fault(_MODULE, replace(finding, kind=Kind.GAP))
    return Fault(_MODULE, finding, blocks=group.cause is Cause.NOT_A_TYPE, to_trace=example.letters)


def _habit(habit: Habit, misses: list[Miss], source: Source, hand: HandSeen) -> Fault:
    example = simplest(misses)
    topic, message = _HABITS[habit]
    if habit is not Habit.UNSORTED:
        line = example.line or source.line_of(hand.method)
        finding = _with_hand(Finding(topic, message), example).at(source.name, line)
        return Fault(_MODULE, finding, blocks=True)
    advice = "Sort self._cards into that order before you compare neighbours."
    for node in source.nodes:
        match node:
            case ast.Expr(ast.Call(ast.Name("sorted"))):
                advice = f"sorted() returns a new list, and line {node.lineno} does not keep it."
    finding = _with_hand(Finding(topic, f"{message} {advice}"), example)
    finding = finding.at(source.name, source.line_of(hand.method))
    return Fault(_MODULE, finding, to_trace=example.letters)


def _setup_faults(source: Source, hand: HandSeen, uses_quotes: bool) -> Iterator[Fault]:
    heading = source.line_of(hand.name)
    init = _own_init(source, heading)
    if hand.init and (init or hand.init.stack):
        before = "PokerHand(cards) should make a hand from a list of five cards, but it fails."
        yield crash(_MODULE, source, hand.init, before, within="__init__")
    elif hand.init:
        message = (
            f"{hand.name} has no method named __init__, with two underscores on each side, so no "
            "hand can be made from a list of cards. Write one that keeps the cards."
        )
        finding = Finding("No __init__", message, kind=Kind.GAP).at(source.name, heading)
        yield Fault(_MODULE, finding, blocks=True, crash=hand.init)
    elif hand.copy != "right":
        topic = "Does not keep the cards" if hand.is_useless else "Does not copy the cards"
        finding = Finding(topic, _COPY_FAULTS[hand.copy].format(holds=hand.holds))
        line = _last_use(init, "__init__" if hand.copy == "whole deck" else "_cards") or heading
        yield Fault(_MODULE, finding.at(source.name, line), blocks=hand.is_useless)

    how, name, shown = hand.start or ("other", "", "not set")
    if not hand.init and not (name == "UNCLASSIFIED" and (how == "constant" or uses_quotes)):
        got = f"the text {shown}. Write the name without quotes" if how == "quoted" else shown
        message = (
            f"when __init__ ends, hand_type should be the constant UNCLASSIFIED; yours is {got}."
        )
        finding = Finding("Does not start UNCLASSIFIED", message)
        yield Fault(_MODULE, finding.at(source.name, _last_use(init, hand.attribute) or heading))
    if not hand.inherits:
        message = f"{hand.name} should inherit from Deck: name the parent on the `class` line."
        yield Fault(
            _MODULE, Finding("Does not inherit from Deck", message).at(source.name, heading)
        )


def _own_init(source: Source, heading: int | None) -> ast.FunctionDef | None:
    for node in source.nodes:
        if isinstance(node, ast.ClassDef) and node.lineno == heading:
            methods = {one.name: one for one in node.body if isinstance(one, ast.FunctionDef)}
            return methods.get("__init__")
    return None


def _last_use(function: ast.FunctionDef | None, name: str) -> int | None:
    """Find the last line of a function that has a name, or else its heading."""
    if not function:
        return None
    uses = (n for n in ast.walk(function) if isinstance(n, ast.expr) and name_of(n) == name)
    return max((node.lineno for node in uses), default=function.lineno)


def _notes(source: Source, seen: Seen, hand: HandSeen, assignment: Assignment) -> Iterator[Finding]:
    if any(trial.slow for trial in seen.trials.values()):
        message = "classify() is so slow that only some hands could be tried. It costs no points."
        yield Finding("Very slow classify", message, kind=Kind.NOTE)
    if line := line_of_tally(source, hand.method):
        message = (
            "this seems to count how often each rank comes up. The handout asks for its cases "
            "instead: sort, then compare neighbouring cards."
        )
        if assignment.cases == "advised":
            message += " It costs no points, but your teacher is told."
        yield Finding("Tallies the ranks", message, kind=Kind.NOTE).at(source.name, line)
