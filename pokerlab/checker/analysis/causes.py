"""From the hands that a classifier gets wrong to the mistakes behind them."""

import ast
from collections import Counter, defaultdict
from dataclasses import replace
from enum import Enum, auto
from typing import NamedTuple

from pokerlab.assignment.cases import ACE_LOW, CASES, Case
from pokerlab.assignment.vocabulary import PACK, type_named
from pokerlab.checker.analysis.answers import Miss
from pokerlab.checker.findings import Finding
from pokerlab.checker.judges import crashes
from pokerlab.checker.probe.protocol import Problem
from pokerlab.checker.source import Source, name_of
from pokerlab.ranking import Category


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
    SHAPE = auto()
    PARTLY = auto()


# A test that accepts too much is one faulty branch, however many cases it takes hands from.
_CULPRITS = {
    Cause.FALSE_FLUSH: Case(Category.FLUSH),
    Cause.FALSE_STRAIGHT: Case(Category.STRAIGHT),
    Cause.FALSE_STRAIGHT_FLUSH: Case(Category.STRAIGHT_FLUSH),
}


class Fault(NamedTuple):
    finding: Finding
    cases: set[Case]  # Those whose points it costs.
    problem: Problem | None


def types_written(source: Source) -> dict[str, int]:
    """For each type that the code names, the first line that does."""
    lines: dict[str, int] = {}
    for node in source.nodes:
        if isinstance(node, ast.Name | ast.Attribute) and isinstance(node.ctx, ast.Load):
            word = name_of(node) if name_of(node).isupper() else ""
        elif isinstance(node, ast.Constant) and isinstance(node.value, str):
            word = node.value[:40]
        else:
            continue
        if (kind := type_named(word) or "") in Category.__members__:
            lines[kind] = min(node.lineno, lines.get(kind, node.lineno))
    return lines


def diagnose(
    misses: list[Miss], tried: dict[Case, int], source: Source, method: str
) -> list[Fault]:
    """Group the misses by their cause: crashes first, then in the handout's order."""
    if not misses:
        return []
    wrong = Counter(miss.case for miss in misses)
    hopeless = {case for case in wrong if wrong[case] == tried[case]}
    written = types_written(source)
    causes = {(m.case, m.answer, m.gave, m.problem): m for m in misses}
    evidence = _Evidence(hopeless, written, {m.answer for m in causes.values() if m.is_too_strong})
    cause_of = {key: evidence.cause(miss) for key, miss in causes.items()}
    groups: dict[tuple[Cause, object], list[Miss]] = defaultdict(list)
    for miss in misses:
        groups[cause_of[miss.case, miss.answer, miss.gave, miss.problem]].append(miss)

    faults = []
    for (cause, _), group in sorted(groups.items(), key=lambda item: not item[1][0].problem):
        charged = {miss.case for miss in group}
        if cause in _CULPRITS:
            charged = {_CULPRITS[cause]} | {c for c in charged if wrong[c] > tried[c] / 2}
        example = _simplest(group)
        if example.problem:
            crash = crashes.finding(example.problem, source, within=method)
            finding = replace(crash, **example.shown_as_a_hand())
        else:
            finding = Finding(*_explain(cause, example, group), **example.shown_as_a_hand())
            line = example.line or source.line_of(method)
            if cause is Cause.OVERWRITTEN:
                line = _second_chain(source, example) or line
            elif cause is Cause.NOT_STORED:
                line = example.gave[-1][0]
            finding = finding.at(source.name, line)
        faults.append(Fault(finding, charged, example.problem))
    return faults


def _simplest(group: list[Miss]) -> Miss:
    """Prefer a hand that shows one thing only, which a straight flush does not."""
    simple = (miss for miss in group if "STRAIGHT_FLUSH" not in (miss.case.type.name, miss.answer))
    return next(simple, group[0])


class _Evidence(NamedTuple):
    hopeless: set[Case]  # None of their hands is right.
    written: dict[str, int]
    overclaimed: set[str]  # Types that were given to weaker hands.

    def cause(self, miss: Miss) -> tuple[Cause, object]:
        """Return the kind of mistake, and whatever tells two of that kind apart."""
        case, answer = miss.case, miss.answer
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
        if any(kind == case.type.name for _, kind in miss.gave):
            return (Cause.OVERWRITTEN if miss.line else Cause.NOT_STORED), None
        if case.shape == ACE_LOW and Case(case.type) not in self.hopeless:
            return Cause.ACE_LOW, None
        if case not in self.hopeless:
            return Cause.PARTLY, case.type
        if not all(other in self.hopeless for other in CASES.values() if other.type == case.type):
            return (Cause.SHAPE if case.shape else Cause.NEVER), None
        if case.type.name not in self.written:
            # A program that names no type at all has some other way of giving them.
            return (Cause.UNWRITTEN if self.written else Cause.NEVER), None
        if miss.line and miss.line < self.written[case.type.name] and len(miss.gave) == 1:
            return Cause.HIDDEN, answer
        return Cause.NEVER, None


def _explain(cause: Cause, miss: Miss, group: list[Miss]) -> tuple[str, str]:
    """Return the topic and the hint."""
    cases = list(dict.fromkeys(other.case for other in group))
    kinds = _or(list(dict.fromkeys(case.type.name for case in cases)))
    match cause:
        case Cause.NOT_A_TYPE:
            return "Not a constant", "Set hand_type to one of the names in constants.py."
        case Cause.FALSE_FLUSH:
            return "Flush accepts too much", _false_flush(group)
        case Cause.FALSE_STRAIGHT:
            return _false_straight(group)
        case Cause.FALSE_STRAIGHT_FLUSH | Cause.TOO_STRONG:
            return f"{miss.answer} accepts too much", (
                f"One of your conditions for {miss.answer} lets this hand through. Sort the "
                "cards on paper, and follow your comparisons one by one."
            )
        case Cause.OVERWRITTEN:
            return "The right type is overwritten", (
                "The right type is set first, and then overwritten here. Use one chain, with "
                "`elif`, so that only one type is set."
            )
        case Cause.NOT_STORED:
            return "The right type is not stored", (
                "Your code names the right type for this hand, but self.hand_type does not have "
                "it when classify() ends."
            )
        case Cause.UNWRITTEN:
            return "Types not written", (
                f"Nothing gives {kinds} yet. Add each from the handout's table of cases."
            )
        case Cause.HIDDEN:
            return f"{miss.answer} hides a stronger type", (
                f"{miss.answer} is tried before {kinds}, and takes its hands. Check from the "
                "strongest type down."
            )
        case Cause.ACE_LOW if Case(Category.STRAIGHT, ACE_LOW) in cases:
            return "Ace never counts low", (
                "An ace also counts low: A-2-3-4-5 is a straight. Sorted, it is 2 3 4 5 A."
            )
        case Cause.ACE_LOW:
            return "No straight flush with a low ace", (
                "A-2-3-4-5 in one suit is a straight flush. Sorted, it is 2 3 4 5 A."
            )
        case Cause.SHAPE:
            shapes = _or([f"{case.shape} ({case.type.name})" for case in cases])
            return "A shape is missed", (
                f"You miss every hand whose sorted shape is {shapes}. Is there a condition for "
                "that, above the weaker types?"
            )
        case Cause.NEVER:
            return "A type never comes out", (
                f"This hand, and the others like it, never come out as {kinds}. Sort the cards on "
                "paper, and work out what each side of your condition is for them."
            )
    return f"Some {kinds} hands missed", (
        f"Some {kinds} hands come out right, but not this one. Sort its cards on paper, and "
        "follow your comparisons one by one."
    )


def _or(names: list[str]) -> str:
    return " or ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def _false_flush(group: list[Miss]) -> str:
    odd_places = set()
    for miss in group:
        suits = [PACK[letter][1] for letter in sorted(miss.letters, key=lambda c: PACK[c][0])]
        odd = [place for place, suit in enumerate(suits) if suits.count(suit) < 4]
        odd_places.add(odd[0] if len(odd) == 1 else None)
    hint = "A flush needs all five cards in one suit."
    if odd_places == {4}:
        return f"{hint} Yours ignores the suit of the last card: does it stop one early?"
    if None not in odd_places:
        return f"{hint} Yours is content with four."
    return f"{hint} Does the condition for it really depend on every card's suit?"


def _false_straight(group: list[Miss]) -> tuple[str, str]:
    hands = [sorted(PACK[letter][0] for letter in miss.letters) for miss in group]
    wraps = [[*range(2, 2 + low), *range(10 + low, 15)] for low in (1, 2, 3)]
    if all(ranks in wraps for ranks in hands):
        return "Straight wraps round the ace", (
            "A straight does not wrap round: the ace is at its top, or at its bottom in A-2-3-4-5."
        )
    if all(ranks[4] - ranks[0] == 4 for ranks in hands):
        return "Straight judged by its ends", (
            "The highest rank minus the lowest can be 4 when there is a pair in between. In a "
            "straight, every card is one above its neighbour."
        )
    return "Straight accepts too much", (
        "In a straight, each of the four steps between neighbours is exactly one. The only "
        "exception is A-2-3-4-5."
    )


def _second_chain(source: Source, miss: Miss) -> int | None:
    """Find the outermost `if` that holds the line which overwrote the type, but not the first."""
    first, last = miss.gave[0][0], miss.gave[-1][0]
    chains = (node for node in source.nodes if isinstance(node, ast.If))
    return min(
        (c.lineno for c in chains if first < c.lineno <= last <= (c.end_lineno or 0)), default=None
    )
