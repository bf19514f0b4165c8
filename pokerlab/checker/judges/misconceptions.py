"""From the hands that a classifier gets wrong to the mistakes behind them."""

import ast
from collections import Counter, defaultdict
from itertools import pairwise
from typing import NamedTuple

from pokerlab.assignment.cases import Case, cases, spell
from pokerlab.checker.findings import Finding
from pokerlab.checker.judges import crashes
from pokerlab.checker.probe.cards import PACK
from pokerlab.checker.probe.watch import Problem
from pokerlab.checker.source import Source
from pokerlab.ranking import Category

_STRAIGHT, _FLUSH = Case(Category.STRAIGHT, ""), Case(Category.FLUSH, "")
_STRAIGHTS = ("STRAIGHT", "STRAIGHT_FLUSH")
_FLUSHES = ("FLUSH", "STRAIGHT_FLUSH")


class Miss(NamedTuple):
    case: Case
    letters: str
    answer: str  # The type that was meant, however it was given.
    shown: str
    problem: Problem | None

    @property
    def is_false_flush(self) -> bool:
        return self.answer in _FLUSHES and self.case.type.name not in _FLUSHES

    @property
    def is_false_straight(self) -> bool:
        return self.answer in _STRAIGHTS and self.case.type.name not in _STRAIGHTS

    def finding(self, topic: str, message: str) -> Finding:
        if not self.letters:
            return Finding(topic, message)
        return Finding(topic, message, spell(self.letters), self.case.type.name, self.shown)


class Fault(NamedTuple):
    finding: Finding
    cases: set[Case]  # Those whose points it costs.


def diagnose(misses: list[Miss], tried: dict[Case, int], source: Source) -> list[Fault]:
    """Group the misses by their likely cause: crashes first, then in the handout's order."""
    wrong = Counter(miss.case for miss in misses)
    hopeless = {case for case in wrong if wrong[case] == tried[case]}
    groups: dict[tuple[str, object], list[Miss]] = defaultdict(list)
    slips = _slips(source)
    absent = {
        kind for kind in Category if all(case in hopeless for case in cases() if case.type == kind)
    }
    for miss in misses:
        groups[_cause(miss, hopeless, absent, slips)].append(miss)

    faults = []
    for (cause, _), group in sorted(groups.items(), key=lambda item: not item[1][0].problem):
        charged = {miss.case for miss in group}
        # An over-eager straight or flush is one faulty branch, however many cases it steals from.
        if culprit := {"false straight": _STRAIGHT, "false flush": _FLUSH}.get(cause):
            charged = {culprit} | {case for case in charged if 2 * wrong[case] > tried[case]}
        example = group[0] if group[0].problem else _plainest(group)
        words = _explain(cause, example, group, slips, source)
        faults.append(Fault(example.finding(*words), charged))
    return faults


def _plainest(group: list[Miss]) -> Miss:
    """Prefer a hand that shows one thing only, which a straight flush does not."""
    return next(
        (m for m in group if "STRAIGHT_FLUSH" not in (m.case.type.name, m.answer)), group[0]
    )


def _cause(
    miss: Miss, hopeless: set[Case], absent: set[Category], slips: dict[str, int]
) -> tuple[str, object]:
    """Return the kind of mistake, and whatever tells two of that kind apart."""
    case, answer = miss.case, miss.answer
    if problem := miss.problem:
        crash = problem["kind"] == "error"
        # One forgotten import makes every constant crash, each on a line of its own.
        unimported = any(
            f"name '{name}' is not" in problem["text"] for name in Category.__members__
        )
        return ("problem", problem["line"] if crash and not unimported else None)
    if answer == "UNCLASSIFIED" and "==" in slips:
        return ("==", None)
    if answer == "UNCLASSIFIED" and "local" in slips:
        return ("local", None)
    if answer != "UNCLASSIFIED" and answer not in Category.__members__:
        return ("not a type", None)
    if miss.is_false_flush:
        return ("false flush", None)
    if miss.is_false_straight:
        return ("false straight", None)
    if answer != "UNCLASSIFIED" and Category[answer] > case.type:
        return ("too strong", answer)
    if case.type == Category.STRAIGHT_FLUSH and answer in ("FLUSH", "STRAIGHT"):
        lacking = _STRAIGHT if answer == "FLUSH" else _FLUSH
        if lacking in hopeless:
            return ("absent", lacking.type)
    if case.shape == "ace low" and Case(case.type, "") not in hopeless:
        return ("ace low", None)
    if case not in hopeless:
        return ("partly", case.type)
    if answer != "UNCLASSIFIED" and f"if {case.type.name}" in slips:
        return ("if", None)
    if case.type not in absent:
        return ("position", case)
    return ("absent", case.type) if answer in ("UNCLASSIFIED", "NO_PAIR") else ("order", answer)


def _explain(
    cause: str, miss: Miss, group: list[Miss], slips: dict[str, int], source: Source
) -> tuple[str, str]:
    """Return the topic and the hint."""
    kind = miss.case.type.name
    if miss.problem:
        return crashes.explain(miss.problem, source.name)
    match cause:
        case "==":
            return "== for =", (
                f"{source.name}, line {slips['==']}: == only compares. To store a value, use one =."
            )
        case "local":
            return "hand_type without self", (
                f"{source.name}, line {slips['local']}: hand_type on its own is a local variable, "
                "which is gone when classify() ends. Write self.hand_type."
            )
        case "if":
            return "if for elif", (
                f"{source.name}, line {slips['if ' + kind]}: a new `if` starts a new chain, which "
                "can overwrite the answer from the one above. Use one chain, with `elif`."
            )
        case "not a type":
            return "Not a constant", "Set hand_type to one of the names in constants.py."
        case "ace low":
            return "Ace never counts low", (
                "An ace also counts low: A-2-3-4-5 is a straight. Sorted, it is 2 3 4 5 A."
            )
        case "false flush":
            return _false_flush(group)
        case "false straight":
            return _false_straight(group)
        case "too strong":
            return f"{miss.answer} accepts too much", (
                f"One of your conditions for {miss.answer} lets this hand through. Sort the "
                "cards on paper, and follow your comparisons one by one."
            )
        case "position":
            shapes = sum(case.type == miss.case.type for case in cases())
            return f"Missing case: {miss.case.name}", (
                f"You miss every {kind} whose sorted shape is {miss.case.shape or 'a plain run'}. "
                f"It has {shapes} cases, and each needs its own test, above the weaker types."
            )
        case "absent" if miss.case.type == Category.NO_PAIR:
            return "Missing type: NO_PAIR", "End the chain with an `else` for every other hand."
        case "absent":
            return f"Missing type: {kind}", (
                f"No hand ever comes out as {kind}. Add its cases from the handout's table; if "
                "they are there, check their conditions."
            )
        case "order":
            kinds = " or ".join(dict.fromkeys(other.case.type.name for other in group))
            return f"{miss.answer} hides a stronger type", (
                f"No hand ever comes out as {kinds}. Either that test is missing, or {miss.answer} "
                "gets in first: check from the strongest type down, in one if/elif chain."
            )
    return f"Some {kind} hands missed", (
        f"Some {kind} hands come out right, but not this one. Sort its cards on paper, and follow "
        "your comparisons one by one."
    )


def _false_flush(group: list[Miss]) -> tuple[str, str]:
    odd_places = set()
    for miss in group:
        suits = [PACK[letter][1] for letter in sorted(miss.letters, key=lambda c: PACK[c][0])]
        odd = [place for place, suit in enumerate(suits) if suits.count(suit) < 4]
        odd_places.add(odd[0] if len(odd) == 1 else None)
    hint = "A flush needs all five cards in one suit."
    if odd_places == {4}:
        hint += " Yours never looks at the last card: does a loop stop one early?"
    elif None not in odd_places:
        hint += " Yours is content with four: one card is never looked at."
    else:
        hint += " Check that every card is compared with its neighbour."
    return "Flush accepts too much", hint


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


def _slips(source: Source) -> dict[str, int]:
    """Find the lines of slips that behaviour alone cannot tell from a missing branch."""

    def is_hand_type(node: ast.AST) -> bool:
        return isinstance(node, ast.Attribute) and node.attr == "hand_type"

    slips: dict[str, int] = {}
    for node in ast.walk(source.tree):
        match node:
            case ast.Expr(value=ast.Compare(left=left, ops=[ast.Eq()])) if is_hand_type(left):
                slips.setdefault("==", node.lineno)
            case ast.FunctionDef(name="classify", body=body):
                chains = [
                    chain
                    for chain in body
                    if isinstance(chain, ast.If)
                    and any(map(is_hand_type, ast.walk(chain)))
                    and not any(isinstance(inner, ast.Return) for inner in ast.walk(chain))
                ]
                names = [
                    n for n in ast.walk(node) if isinstance(n, ast.Name) and n.id == "hand_type"
                ]
                if names and all(isinstance(name.ctx, ast.Store) for name in names):
                    slips["local"] = min(name.lineno for name in names)
                # Only a type that an earlier chain sets can be overwritten by a later one.
                for earlier, later in pairwise(chains):
                    for name in (n.id for n in ast.walk(earlier) if isinstance(n, ast.Name)):
                        slips[f"if {name}"] = later.lineno
    return slips
