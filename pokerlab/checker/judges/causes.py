"""Grouping the hands that a classifier gets wrong by the mistake behind them."""

import ast
import functools
import math
from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from pokerlab.assignment.cases import ACE_LOW, CASES, Case
from pokerlab.assignment.rubric import tidy
from pokerlab.assignment.vocabulary import PACK
from pokerlab.checker.judges.answers import HandResults, Miss
from pokerlab.checker.judges.faults import FaultKind
from pokerlab.checker.probe.trees import type_in
from pokerlab.checker.reading.source import Source
from pokerlab.checker.running.trials import sorted_hands
from pokerlab.ranking import Category

# A condition that accepts too much is one faulty branch, however many cases it affects.
CULPRITS = {
    FaultKind.FALSE_FLUSH: Case(Category.FLUSH),
    FaultKind.FALSE_STRAIGHT: Case(Category.STRAIGHT),
    FaultKind.STRAIGHT_WRAPS: Case(Category.STRAIGHT),
    FaultKind.STRAIGHT_BY_ITS_ENDS: Case(Category.STRAIGHT),
    FaultKind.FALSE_STRAIGHT_FLUSH: Case(Category.STRAIGHT_FLUSH),
}
# K-A-2-3-4, Q-K-A-2-3 and J-Q-K-A-2, each sorted.
_WRAPPED_STRAIGHTS = [[2, 3, 4, 13, 14], [2, 3, 12, 13, 14], [2, 11, 12, 13, 14]]


class WrongHands(NamedTuple):
    cause: FaultKind
    misses: list[Miss]
    cases: set[Case]  # Those whose points it costs.


def types_written(source: Source) -> dict[str, int]:
    """For each type that the code names, the first line that does."""
    lines: dict[str, int] = {}
    for node in source.nodes:
        if isinstance(node, ast.expr) and (kind := type_in(node)):
            lines[kind] = min(node.lineno, lines.get(kind, node.lineno))
    return lines


def group_by_cause(
    answers: HandResults, source: Source, trials: Mapping[str, str]
) -> list[WrongHands]:
    """Crashes come first, and then the groups that cost most."""
    cause_of = functools.cache(_Evidence(answers, source).cause)  # Thousands go wrong alike.
    by_cause: dict[tuple[FaultKind, object], list[Miss]] = defaultdict(list)
    for miss in answers.misses:
        by_cause[cause_of(miss._replace(letters=""))].append(miss)

    groups = []
    for (cause, _), group in by_cause.items():
        cases = {miss.case for miss in group}
        if cause is FaultKind.FALSE_STRAIGHT:
            cause = _kind_of_false_straight(group)
        if cause in CULPRITS:
            taken = {miss.letters for miss in group}
            cases = {case for case in cases if _is_mostly_taken(trials[case.name], taken)}
            cases.add(CULPRITS[cause])
        groups.append(WrongHands(cause, group, cases))
    return sorted(groups, key=lambda group: (not group.misses[0].problem, -len(group.cases)))


def _kind_of_false_straight(misses: list[Miss]) -> FaultKind:
    hands = [sorted(PACK[letter][0] for letter in miss.letters) for miss in misses]
    if all(ranks in _WRAPPED_STRAIGHTS for ranks in hands):
        return FaultKind.STRAIGHT_WRAPS
    if all(ranks[4] - ranks[0] == 4 for ranks in hands):
        return FaultKind.STRAIGHT_BY_ITS_ENDS
    return FaultKind.FALSE_STRAIGHT


def _is_mostly_taken(trial: str, taken: set[str]) -> bool:
    """Say whether more than half of all the hands of a case would be taken.

    Hands that are nearly a flush are tried far more often than they are dealt. So each pattern of
    suits is weighted by the number of ways to choose its suits.
    """
    by_pattern = defaultdict(list)
    for hand in sorted_hands(trial):
        suits = [PACK[letter][1] for letter in hand]
        by_pattern[tuple(map(suits.index, suits))].append(hand in taken)
    ways = {pattern: math.perm(4, len(set(pattern))) for pattern in by_pattern}
    ways_taken = sum(ways[pattern] * sum(own) / len(own) for pattern, own in by_pattern.items())
    return tidy(ways_taken) > sum(ways.values()) / 2


class _Evidence:
    def __init__(self, answers: HandResults, source: Source) -> None:
        misses, _, tried = answers
        wrong = Counter(miss.case for miss in misses)
        self.always_wrong = {case for case in wrong if wrong[case] == tried[case]}
        self.written = types_written(source) if misses else {}
        given = {case.type.name for case in tried.keys() - self.always_wrong}
        # If not, it has some other way of giving them, such as bare numbers.
        self.names_its_types = bool(self.written) and given <= self.written.keys()
        # The types that classify gave to at least one hand of a weaker type.
        self.overclaimed = {miss.answer for miss in misses if miss.is_too_strong}

    def cause(self, miss: Miss) -> tuple[FaultKind, object]:
        """Return the kind of mistake, and whatever tells two of that kind apart."""
        answer = miss.answer
        if miss.problem:
            return FaultKind.CLASSIFY_CRASHES, miss.problem.stack[:1]
        if answer != "UNCLASSIFIED" and answer not in Category.__members__:
            return FaultKind.NOT_A_TYPE, None
        if answer == "STRAIGHT_FLUSH" and not self.overclaimed & {"FLUSH", "STRAIGHT"}:
            return FaultKind.FALSE_STRAIGHT_FLUSH, None
        if miss.is_false_flush:
            return FaultKind.FALSE_FLUSH, None
        if miss.is_false_straight:
            return FaultKind.FALSE_STRAIGHT, None
        if miss.is_too_strong:
            return FaultKind.TOO_STRONG, answer
        return self._why_missed(miss)

    def _why_missed(self, miss: Miss) -> tuple[FaultKind, object]:
        """The hand was given a weaker type than its own, or none."""
        case, answer = miss.case, miss.answer
        if any(kind == case.type.name for _, kind in miss.types_given):
            return (FaultKind.OVERWRITTEN if miss.line else FaultKind.NOT_STORED), None
        if case.shape == ACE_LOW and Case(case.type) not in self.always_wrong:
            return FaultKind.NO_LOW_ACE, None
        if case not in self.always_wrong:
            return FaultKind.PARTLY, case.type
        if not all(
            other in self.always_wrong for other in CASES.values() if other.type == case.type
        ):
            return (FaultKind.SHAPE, case.type) if case.shape else (FaultKind.NEVER, None)
        if case.type.name not in self.written:
            return (FaultKind.UNWRITTEN if self.names_its_types else FaultKind.NEVER), None
        if miss.line and miss.line < self.written[case.type.name] and len(miss.types_given) == 1:
            return FaultKind.HIDDEN, answer
        return FaultKind.NEVER, None
