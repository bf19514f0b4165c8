"""From the hands that a classifier gets wrong to the mistakes behind them."""

import ast
from collections import Counter, defaultdict
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from pokerlab.assignment.cases import ACE_LOW, CASES, Case
from pokerlab.assignment.vocabulary import PACK
from pokerlab.checker.findings import Finding
from pokerlab.checker.judges import crashes
from pokerlab.checker.judges.answers import Miss
from pokerlab.checker.source import Source
from pokerlab.ranking import Category

_STRAIGHT, _FLUSH = Case(Category.STRAIGHT), Case(Category.FLUSH)


class Fault(NamedTuple):
    finding: Finding
    cases: set[Case]  # Those whose points it costs.


def diagnose(misses: list[Miss], tried: dict[Case, int], source: Source) -> list[Fault]:
    """Group the misses by their likely cause: crashes first, then in the handout's order."""
    wrong = Counter(miss.case for miss in misses)
    hopeless = {case for case in wrong if wrong[case] == tried[case]}
    groups: dict[tuple[str, object], list[Miss]] = defaultdict(list)
    chains = _later_chains(source) if misses else {}
    absent = {
        kind
        for kind in Category
        if all(case in hopeless for case in CASES.values() if case.type == kind)
    }
    for miss in misses:
        groups[_cause(miss, hopeless, absent, chains)].append(miss)

    faults = []
    for (cause, _), group in sorted(groups.items(), key=lambda item: not item[1][0].problem):
        charged = {miss.case for miss in group}
        # An over-eager straight or flush is one faulty branch, however many cases it steals from.
        if culprit := {"false straight": _STRAIGHT, "false flush": _FLUSH}.get(cause):
            charged = {culprit} | {case for case in charged if 2 * wrong[case] > tried[case]}
        example = group[0] if group[0].problem else _plainest(group)
        if example.problem:
            crash = crashes.finding(example.problem, source.name)
            finding = replace(
                example.finding(crash.topic, crash.message), file=crash.file, line=crash.line
            )
        else:
            finding = example.finding(*_explain(cause, example, group))
            finding = finding.at(
                source.name, chains[example.case.type.name] if cause == "if" else None
            )
        faults.append(Fault(finding, charged))
    return faults


def _plainest(group: list[Miss]) -> Miss:
    """Prefer a hand that shows one thing only, which a straight flush does not."""
    return next(
        (m for m in group if "STRAIGHT_FLUSH" not in (m.case.type.name, m.answer)), group[0]
    )


def _cause(
    miss: Miss, hopeless: set[Case], absent: set[Category], chains: dict[str, int]
) -> tuple[str, object]:
    """Return the kind of mistake, and whatever tells two of that kind apart."""
    case, answer = miss.case, miss.answer
    if problem := miss.problem:
        return ("problem", problem.text.partition(":")[0] if problem.kind == "error" else None)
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
    if case.shape == ACE_LOW and Case(case.type, "") not in hopeless:
        return ("ace low", None)
    if case not in hopeless:
        return ("partly", case.type)
    if answer != "UNCLASSIFIED" and case.type.name in chains:
        return ("if", None)
    if case.type not in absent:
        return ("position", case)
    return ("absent", case.type) if answer in ("UNCLASSIFIED", "NO_PAIR") else ("order", answer)


def _explain(cause: str, miss: Miss, group: list[Miss]) -> tuple[str, str]:
    """Return the topic and the hint."""
    kind = miss.case.type.name
    match cause:
        case "if":
            return "if for elif", (
                "a new `if` starts a new chain, which can overwrite the answer from the one above. "
                "Use one chain, with `elif`."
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
            shapes = sum(case.type == miss.case.type for case in CASES.values())
            return f"Missing case: {miss.case.name}", (
                f"You miss every {kind} whose sorted shape is {miss.case.shape or 'a plain run'}. "
                f"It has {shapes} cases, and each needs its own condition, above the weaker types."
            )
        case "absent" if miss.case.type == Category.NO_PAIR:
            return (
                "Missing type: NO_PAIR",
                "No hand without a pair comes out as NO_PAIR. That is the job of the chain's "
                "last `else`.",
            )
        case "absent":
            return f"Missing type: {kind}", (
                f"No hand that should be {kind} is. If its cases from the handout's table are "
                "there, check their conditions; if not, add them."
            )
        case "order":
            kinds = " or ".join(dict.fromkeys(other.case.type.name for other in group))
            return f"{miss.answer} hides a stronger type", (
                f"No hand that should be {kinds} is. Either that case is missing, or {miss.answer} "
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


def _later_chains(source: Source) -> dict[str, int]:
    """For each type that one chain sets, the line of a second chain that could overwrite it."""
    lines: dict[str, int] = {}
    for node in source.nodes:
        if isinstance(node, ast.FunctionDef):
            chains = [
                (
                    chain.lineno,
                    {getattr(n, "id", None) or getattr(n, "attr", "") for n in ast.walk(chain)},
                )
                for chain in node.body
                if isinstance(chain, ast.If)
                and not any(isinstance(inner, ast.Return) for inner in ast.walk(chain))
            ]
            chains = [
                (line, names & {*Category.__members__, "TWO_PAIRS"}) for line, names in chains
            ]
            for (_, names), (line, _) in pairwise(chain for chain in chains if chain[1]):
                lines |= {name.replace("PAIRS", "PAIR"): line for name in names}
    return lines
