"""What the wrong hands of one fault have in common, and the rule of poker that they break."""

import ast

from pokerlab.assignment.cases import ACE_LOW, Case
from pokerlab.checker.analysis.cases import list_cases
from pokerlab.checker.judges.answers import Miss
from pokerlab.checker.judges.faults import Fault, FaultKind
from pokerlab.checker.reading.source import Source
from pokerlab.ranking import Category
from pokerlab.text import listed

# {answer} is what the example was given, {types} what the hands are, and {cases} their shapes.
_HINTS = {
    FaultKind.RETURNED: "classify() returns the right type, but it has to store it in "
    "self.hand_type.",
    FaultKind.QUOTED: "In quotes, a constant's name is just text. Write the name without quotes.",
    FaultKind.NOT_A_TYPE: "Set hand_type to one of the names in constants.py.",
    FaultKind.NOT_STORED: "Your code names the right type for this hand, but self.hand_type does "
    "not have it when classify() ends.",
    FaultKind.FALSE_FLUSH: "A flush needs all five cards in one suit.",
    FaultKind.FALSE_STRAIGHT: "In a straight, each of the four steps between neighbours is exactly "
    "one. The only exception is A-2-3-4-5.",
    FaultKind.STRAIGHT_WRAPS: "A straight does not wrap round: the ace is at its top, or at its "
    "bottom in A-2-3-4-5.",
    FaultKind.STRAIGHT_BY_ITS_ENDS: "The highest rank minus the lowest can be 4 when there is a "
    "pair in between. In a straight, every card is one above its neighbour.",
    FaultKind.FALSE_STRAIGHT_FLUSH: "Your code gives {answer} to some {types} hands.",
    FaultKind.TOO_STRONG: "Your code gives {answer} to some {types} hands.",
    FaultKind.UNWRITTEN: "Nothing gives {types} yet. Add each from the handout's table of cases.",
    FaultKind.HIDDEN: "{answer} is tried before {types}. Check from the strongest type down.",
    FaultKind.NO_LOW_ACE: "An ace also counts low: A-2-3-4-5 is a straight. Sorted, it is "
    "2 3 4 5 A.",
    FaultKind.SHAPE: "Your code misses every hand that sorts as: {cases}.",
    FaultKind.NEVER: "Your code misses every hand of: {cases}.",
    FaultKind.PARTLY: "Some {types} hands come out right, but not all.",
}


def explain(fault: Fault, example: Miss) -> str:
    cases = list(dict.fromkeys(miss.case for miss in fault.misses))
    match fault.kind:
        case FaultKind.UNSORTED:
            return _unsorted(fault.source)
        case FaultKind.OVERWRITTEN:
            return _overwritten(example, fault.source)
        case FaultKind.NO_LOW_ACE if Case(Category.STRAIGHT, ACE_LOW) not in cases:
            return "A-2-3-4-5 in one suit is a straight flush. Sorted, it is 2 3 4 5 A."
    return _HINTS[fault.kind].format(
        answer=example.answer,
        types=listed(list(dict.fromkeys(case.type.name for case in cases)), "or"),
        cases=list_cases(case.name for case in cases),
    )


def _unsorted(source: Source) -> str:
    advice = "Sort self._cards into that order before you compare neighbours."
    for node in source.nodes:
        match node:
            case ast.Expr(ast.Call(ast.Name("sorted"))):
                advice = f"sorted() returns a new list, and line {node.lineno} does not keep it."
            case ast.Expr(ast.Call(ast.Attribute(attr="sort"))):
                advice = f"Line {node.lineno} sorts. Check what runs before it, and what it sorts."
    return f"The same cards come out right when they are given in order of rank. {advice}"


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
