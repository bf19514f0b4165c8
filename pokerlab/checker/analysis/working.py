"""What works in a run. An edit may be used only if it breaks nothing that worked without it.

An answer that is right only by chance does not count as working. That covers a hand that is right
in only one order, a hand whose type is also given to every hand of another case, and a comparison
that gives the same answer for every pair.
"""

from dataclasses import dataclass, field, fields
from enum import Enum, auto

from pokerlab.assignment.cases import CASES
from pokerlab.checker.analysis import dealing
from pokerlab.checker.analysis.answers import Habit, analyse_answers
from pokerlab.checker.analysis.cases import covered_cases
from pokerlab.checker.analysis.comparisons import SYMBOLS, comparison_of, wrong_pairs
from pokerlab.checker.observer import Seen
from pokerlab.checker.probe.protocol import HANDS, LIBRARY, Place, ScriptSeen
from pokerlab.frequencies import NAMES
from pokerlab.ranking import Category

_NOT_FAILURES_OF_THE_LINE = ("assertion", "input", "exit")


class Ability(Enum):
    MAKES_A_CARD = auto()
    DEALS_FROM_A_DECK = auto()
    MAKES_A_HAND = auto()
    HAND_KEEPS_ITS_CARDS = auto()
    HAND_STARTS_UNCLASSIFIED = auto()
    SCRIPT_CLASSIFIES_HANDS = auto()
    SCRIPT_CLASSIFIES_ALL_HANDS = auto()
    SCRIPT_DEALS_IN_ROUNDS = auto()
    SCRIPT_SHUFFLES = auto()


@dataclass
class Working:
    """The things that a program gets right."""

    abilities: set[Ability] = field(default_factory=set)
    comparisons: set[tuple[str, int]] = field(default_factory=set)  # "lt" or "eq", and which pair.
    hands: set[str] = field(default_factory=set)  # Each as its cards' letters, sorted.
    tested_cases: set[str] = field(default_factory=set)
    printed_counts: set[Category] = field(default_factory=set)

    def includes(self, other: "Working") -> bool:
        return all(getattr(self, one.name) >= getattr(other, one.name) for one in fields(self))


def breaks_something(before: Seen, after: Seen) -> bool:
    imported = [module for module, problems in before.imports.items() if not problems]
    if any(map(after.imports.get, imported)) or _passed_tests(before) & _crashed_tests(after):
        return True
    return not what_works(after, or_by_chance=True).includes(what_works(before))


def failing_places(seen: Seen) -> set[Place]:
    """List the lines at which a crash begins."""
    crashes = (one for one in seen.first_problems() if one.kind not in _NOT_FAILURES_OF_THE_LINE)
    return {problem.stack[0] for problem in crashes if problem.stack}


def what_works(seen: Seen, or_by_chance: bool = False) -> Working:
    working = Working()
    if seen.job.task == LIBRARY:
        working.abilities = _abilities_of_the_classes(seen)
        working.comparisons = _right_comparisons(seen, or_by_chance)
        working.hands = _right_hands(seen, or_by_chance)
    elif seen.suite:
        working.tested_cases = covered_cases(seen)
    elif seen.script and seen.script.hands:
        working.abilities = _abilities_of_the_script(seen.script)
        counts = dealing.printed_counts(seen.script)
        right = set(NAMES).difference(counts.wrong)
        working.printed_counts = {kind for kind in right if or_by_chance or counts.actual[kind] > 1}
    return working


def _passed_tests(seen: Seen) -> set[str]:
    if not seen.suite:
        return set()
    return set(seen.suite.tests) - {failure.test for failure in seen.suite.failures}


def _crashed_tests(seen: Seen) -> set[str]:
    failures = seen.suite.failures if seen.suite else []
    return {failure.test for failure in failures if failure.problem.kind != "assertion"}


def _abilities_of_the_classes(seen: Seen) -> set[Ability]:
    card, hand = seen.card, seen.hand
    made = hand if hand and hand.found and not hand.init else None
    has = {
        Ability.MAKES_A_CARD: card and card.found and not card.init,
        Ability.DEALS_FROM_A_DECK: seen.deck and not seen.deck.faults,
        Ability.MAKES_A_HAND: made,
        Ability.HAND_KEEPS_ITS_CARDS: made and not made.is_useless,
        Ability.HAND_STARTS_UNCLASSIFIED: made and made.start and made.start.name == "UNCLASSIFIED",
    }
    return {ability for ability in has if has[ability]}


def _abilities_of_the_script(script: ScriptSeen) -> set[Ability]:
    has = {Ability.SCRIPT_CLASSIFIES_HANDS: True}
    if len(script.hands) == HANDS:  # With fewer, the other two may hold by chance.
        has[Ability.SCRIPT_CLASSIFIES_ALL_HANDS] = True
        has[Ability.SCRIPT_DEALS_IN_ROUNDS] = dealing.is_dealt_in_rounds(script.hands)
        has[Ability.SCRIPT_SHUFFLES] = dealing.is_shuffled(script.hands)
    return {ability for ability in has if has[ability]}


def _right_comparisons(seen: Seen, or_by_chance: bool) -> set[tuple[str, int]]:
    right: set[tuple[str, int]] = set()
    if not (seen.card and seen.card.found):
        return right
    for name in SYMBOLS:
        result = comparison_of(name, seen.card)
        is_constant = len(set(result.answers.replace("N", "F"))) == 1
        if or_by_chance or (result.defined and not is_constant):
            wrong = {pair.place for pair in wrong_pairs(name, seen.card, seen.job.pairs)}
            right |= {(name, place) for place in range(len(result.answers)) if place not in wrong}
    return right


def _right_hands(seen: Seen, or_by_chance: bool) -> set[str]:
    answers = analyse_answers(seen)
    claimed = answers.claimed
    right = set()
    for name, trial in seen.trials.items():
        if or_by_chance or not (CASES[name].type.name in claimed or trial.slow):
            letters = seen.job.trials[name]
            # Each hand is tried twice in a row. Take the first of each complete pair.
            starts = range(0, 5 * (len(trial.answers) - 1), 10)
            right |= {"".join(sorted(letters[start : start + 5])) for start in starts}
    wrong = [*answers.misses, *answers.habitual.get(Habit.UNSORTED, [])]
    return right - {"".join(sorted(miss.letters)) for miss in wrong}
