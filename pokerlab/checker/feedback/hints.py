"""What the wrong hands of one cause have in common, and the rule of poker that they break."""

from pokerlab.assignment.cases import ACE_LOW, Case
from pokerlab.assignment.vocabulary import PACK
from pokerlab.checker.analysis.answers import Miss
from pokerlab.checker.analysis.cases import list_cases
from pokerlab.checker.analysis.causes import Cause, Group
from pokerlab.checker.source import Source
from pokerlab.ranking import Category

# K-A-2-3-4, Q-K-A-2-3 and J-Q-K-A-2, each sorted.
_WRAPPED_STRAIGHTS = [[2, 3, 4, 13, 14], [2, 3, 12, 13, 14], [2, 11, 12, 13, 14]]
_FIXED = {
    Cause.NOT_A_TYPE: ("Not a constant", "Set hand_type to one of the names in constants.py."),
    Cause.NOT_STORED: (
        "The right type is not stored",
        "Your code names the right type for this hand, but self.hand_type does not have it when "
        "classify() ends.",
    ),
}


def explain(group: Group, example: Miss, source: Source) -> tuple[str, str]:
    """Return the topic and the hint."""
    cases = list(dict.fromkeys(miss.case for miss in group.misses))
    kinds = _or(list(dict.fromkeys(case.type.name for case in cases)))
    listed = list_cases(case.name for case in cases)
    answer = example.answer
    match group.cause:
        case Cause.FALSE_FLUSH:
            return "Flush accepts too much", "A flush needs all five cards in one suit."
        case Cause.FALSE_STRAIGHT:
            return _false_straight(group.misses)
        case Cause.FALSE_STRAIGHT_FLUSH | Cause.TOO_STRONG:
            return f"{answer} accepts too much", f"Your code gives {answer} to some {kinds} hands."
        case Cause.OVERWRITTEN:
            return "The right type is overwritten", _overwritten(example, source)
        case Cause.UNWRITTEN:
            hint = f"Nothing gives {kinds} yet. Add each from the handout's table of cases."
            return "Types not written", hint
        case Cause.HIDDEN:
            hint = f"{answer} is tried before {kinds}. Check from the strongest type down."
            return f"{answer} hides a stronger type", hint
        case Cause.ACE_LOW if Case(Category.STRAIGHT, ACE_LOW) in cases:
            hint = "An ace also counts low: A-2-3-4-5 is a straight. Sorted, it is 2 3 4 5 A."
            return "Ace never counts low", hint
        case Cause.ACE_LOW:
            hint = "A-2-3-4-5 in one suit is a straight flush. Sorted, it is 2 3 4 5 A."
            return "No straight flush with a low ace", hint
        case Cause.SHAPE:
            return "A shape is missed", f"Your code misses every hand that sorts as: {listed}."
        case Cause.NEVER:
            return "A type is never recognised", f"Your code misses every hand of: {listed}."
        case Cause.PARTLY:
            return f"Some {kinds} hands missed", f"Some {kinds} hands come out right, but not all."
    return _FIXED[group.cause]


def _overwritten(miss: Miss, source: Source) -> str:
    first = next(line for line, kind in miss.types_given if kind == miss.case.type.name)
    last = miss.types_given[-1][0]
    hint = (
        f"Line {first} gives the right type, but the code goes on, and line {last} gives another."
    )
    depth = getattr(source.statement_at(first), "col_offset", 0)
    later = [one for one in source.statements if first < one.line <= last]
    starts = [one.line for one in later if one.keyword == "if" and len(one.indent) < depth]
    if starts and source.function_at(first) is source.function_at(last):
        hint += (
            f" The `if` at line {starts[0]} starts a new chain. Keep to one chain with `elif`, or "
            "`return` once the type is found."
        )
    return hint


def _or(names: list[str]) -> str:
    return " or ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def _false_straight(misses: list[Miss]) -> tuple[str, str]:
    hands = [sorted(PACK[letter][0] for letter in miss.letters) for miss in misses]
    if all(ranks in _WRAPPED_STRAIGHTS for ranks in hands):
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
