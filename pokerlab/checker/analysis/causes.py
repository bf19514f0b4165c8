"""Grouping the hands that a classifier gets wrong by the mistake behind them."""

import ast
from collections import Counter, defaultdict
from enum import Enum, auto
from typing import NamedTuple

from pokerlab.assignment.cases import ACE_LOW, CASES, Case
from pokerlab.assignment.vocabulary import type_named
from pokerlab.checker.analysis.answers import Answers, Miss
from pokerlab.checker.source import Source
from pokerlab.ranking import Category

_LONGEST_TYPE_NAME = 40


class Cause(Enum):
    CRASH = auto()
    NOT_A_TYPE = auto()
    FALSE_FLUSH = auto()
    FALSE_STRAIGHT = auto()
    FALSE_STRAIGHT_FLUSH = auto()
    TOO_STRONG = auto()
    OVERWRITTEN = auto()
    NOT_STORED = auto()
    UNWRITTEN = auto()
    HIDDEN = auto()  # By a weaker type that is tried first.
    NEVER = auto()  # It is written, but no hand gets it.
    ACE_LOW = auto()
    SHAPE = auto()  # One of a type's shapes is always missed.
    PARTLY = auto()  # Only some hands of a case are missed.


# A condition that accepts too much is one faulty branch, however many cases it affects.
_CULPRITS = {
    Cause.FALSE_FLUSH: Case(Category.FLUSH),
    Cause.FALSE_STRAIGHT: Case(Category.STRAIGHT),
    Cause.FALSE_STRAIGHT_FLUSH: Case(Category.STRAIGHT_FLUSH),
}


class Group(NamedTuple):
    cause: Cause
    misses: list[Miss]
    cases: set[Case]  # Those whose points it costs.

    @property
    def culprit(self) -> Case | None:
        """The case whose condition accepts these hands, if that is the mistake."""
        return _CULPRITS.get(self.cause)


def type_in(node: ast.AST) -> str | None:
    """Give the type of hand that a name, an attribute or a string stands for, if it does."""
    match node:
        case ast.Name(word, ast.Load()) | ast.Attribute(_, word, ast.Load()) if word.isupper():
            kind = type_named(word)
        case ast.Constant(str(text)):
            kind = type_named(text[:_LONGEST_TYPE_NAME])
        case _:
            return None
    return kind if kind in Category.__members__ else None


def types_written(source: Source) -> dict[str, int]:
    """For each type that the code names, the first line that does."""
    lines: dict[str, int] = {}
    for node in source.nodes:
        if isinstance(node, ast.expr) and (kind := type_in(node)):
            lines[kind] = min(node.lineno, lines.get(kind, node.lineno))
    return lines


def group_by_cause(answers: Answers, source: Source) -> list[Group]:
    """Crashes come first, and then the groups that cost most."""
    misses, _, tried = answers
    if not misses:
        return []
    wrong = Counter(miss.case for miss in misses)
    always_wrong = {case for case in wrong if wrong[case] == tried[case]}
    written = types_written(source)
    given = {case.type.name for case in tried.keys() - always_wrong}
    evidence = _Evidence(
        always_wrong,
        written,
        names_its_types=bool(written) and given <= written.keys(),
        overclaimed={miss.answer for miss in misses if miss.is_too_strong},
    )
    cause_of = {}  # Thousands of hands go wrong in the same few ways.
    by_cause: dict[tuple[Cause, object], list[Miss]] = defaultdict(list)
    for miss in misses:
        way = miss.case, miss.answer, miss.types_given, miss.problem
        if way not in cause_of:
            cause_of[way] = evidence.cause(miss)
        by_cause[cause_of[way]].append(miss)

    groups = []
    for (cause, _), group in by_cause.items():
        taken = Counter(miss.case for miss in group)
        cases = set(taken)
        if cause in _CULPRITS:
            cases = {_CULPRITS[cause]} | {case for case in cases if taken[case] > tried[case] / 2}
        groups.append(Group(cause, group, cases))
    return sorted(groups, key=lambda group: (group.cause is not Cause.CRASH, -len(group.cases)))


class _Evidence(NamedTuple):
    always_wrong: set[Case]  # None of their hands is right.
    written: dict[str, int]
    names_its_types: bool  # If not, it has some other way of giving them, such as bare numbers.
    overclaimed: set[str]  # The types that classify gave to at least one hand of a weaker type.

    def cause(self, miss: Miss) -> tuple[Cause, object]:
        """Return the kind of mistake, and whatever tells two of that kind apart."""
        answer = miss.answer
        if miss.problem:
            return Cause.CRASH, miss.problem.stack[:1]
        if answer != "UNCLASSIFIED" and answer not in Category.__members__:
            return Cause.NOT_A_TYPE, None
        if answer == "STRAIGHT_FLUSH" and not self.overclaimed & {"FLUSH", "STRAIGHT"}:
            return Cause.FALSE_STRAIGHT_FLUSH, None
        if miss.is_false_flush:
            return Cause.FALSE_FLUSH, None
        if miss.is_false_straight:
            return Cause.FALSE_STRAIGHT, None
        if miss.is_too_strong:
            return Cause.TOO_STRONG, answer
        return self._why_missed(miss)

    def _why_missed(self, miss: Miss) -> tuple[Cause, object]:
        """The hand was given a weaker type than its own, or none."""
        case, answer = miss.case, miss.answer
        if any(kind == case.type.name for _, kind in miss.types_given):
            return (Cause.OVERWRITTEN if miss.line else Cause.NOT_STORED), None
        if case.shape == ACE_LOW and Case(case.type) not in self.always_wrong:
            return Cause.ACE_LOW, None
        if case not in self.always_wrong:
            return Cause.PARTLY, case.type
        if not all(
            other in self.always_wrong for other in CASES.values() if other.type == case.type
        ):
            return (Cause.SHAPE, case.type) if case.shape else (Cause.NEVER, None)
        if case.type.name not in self.written:
            return (Cause.UNWRITTEN if self.names_its_types else Cause.NEVER), None
        if miss.line and miss.line < self.written[case.type.name] and len(miss.types_given) == 1:
            return Cause.HIDDEN, answer
        return Cause.NEVER, None
