"""The lines of test3.py that do each purpose, and how often each of them ran."""

import ast
import re
from enum import Enum, auto

from pokerlab.assignment.vocabulary import NAMED, type_named
from pokerlab.checker.feedback.trace_lines import MOST_LINES, code_of
from pokerlab.checker.findings import Finding, TraceLine
from pokerlab.checker.judges.faults import Fault
from pokerlab.checker.probe.protocol import ScriptSeen
from pokerlab.checker.probe.trees import name_of, own_lines
from pokerlab.ranking import Category

_MOST_FOR_A_PURPOSE = 3  # Lines. A longhand script may have five that deal, or nine that count.


class Purpose(Enum):
    LOOPS = auto()
    MAKES_A_DECK = auto()
    SHUFFLES = auto()
    STARTS_A_LIST = auto()
    DEALS = auto()
    MAKES_A_HAND = auto()
    CLASSIFIES = auto()
    COUNTS = auto()
    PRINTS_IN_A_LOOP = auto()


# What the name of a called function has in it.
_CALLS = {
    Purpose.MAKES_A_DECK: r"^Deck$",
    Purpose.SHUFFLES: r"shuffle|^seed$",
    Purpose.DEALS: r"^(deal|draw)",
    Purpose.MAKES_A_HAND: r"^\w*Hand$",
    Purpose.CLASSIFIES: r"^classify",
}


class ScriptLines:
    def __init__(self, fault: Fault, script: ScriptSeen) -> None:
        self.topic, self.source = fault.kind.value, fault.source
        self._times = {(line, column): times for line, column, times in script.statements_run}
        statements = (node for node in self.source.nodes if isinstance(node, ast.stmt))
        self._statements = sorted(statements, key=lambda node: node.lineno)

    def times(self, statement: ast.stmt) -> int:
        return self._times.get((statement.lineno, statement.col_offset), 0)

    def finding(self, message: str, *purposes: Purpose) -> Finding:
        """Make a finding whose place is the last line of its trace."""
        if trace := self.trace(*purposes):
            return Finding(
                self.topic, message, file=self.source.name, line=trace[-1].line, trace=trace
            )
        return Finding(self.topic, message).at(self.source.name, None)

    def finding_on_types(self, message: str, kinds: list[Category]) -> Finding:
        """Trace the lines that name some types, those that count them, and any loop that prints."""
        naming = [one for one in self._statements if any(self._names(one, kind) for kind in kinds)]
        branches = [statement.body[0] for statement in naming if isinstance(statement, ast.If)]
        counting = branches or self._counting_lines_and_their_loops()
        printing = self._lines_for(Purpose.PRINTS_IN_A_LOOP)
        if trace := self._in_order({*naming, *counting, *printing}):
            return Finding(
                self.topic, message, file=self.source.name, line=trace[0].line, trace=trace
            )
        return Finding(self.topic, message).at(self.source.name, None)

    def trace(self, *purposes: Purpose) -> tuple[TraceLine, ...]:
        return self._in_order({line for purpose in purposes for line in self._lines_for(purpose)})

    def _counting_lines_and_their_loops(self) -> list[ast.stmt]:
        lines = self._lines_for(Purpose.COUNTS)
        loops = (one for one in self._statements if isinstance(one, ast.For | ast.While))
        return [*lines, *(loop for loop in loops if any(line in loop.body for line in lines))]

    def _lines_for(self, purpose: Purpose) -> list[ast.stmt]:
        lines = [statement for statement in self._statements if self._does(statement, purpose)]
        return lines[:_MOST_FOR_A_PURPOSE]

    def _in_order(self, chosen: set[ast.stmt]) -> tuple[TraceLine, ...]:
        in_order = [statement for statement in self._statements if statement in chosen]
        return tuple(map(self._traced, in_order[:MOST_LINES]))

    def _traced(self, statement: ast.stmt) -> TraceLine:
        if isinstance(statement, ast.For | ast.While):
            value = f"its body ran {_times(self.times(statement.body[0]))}"
        else:
            value = f"ran {_times(self.times(statement))}"
        return TraceLine(self.source.name, statement.lineno, code_of(statement, self.source), value)

    def _does(self, statement: ast.stmt, purpose: Purpose) -> bool:
        match purpose, statement:
            case Purpose.LOOPS, ast.For() | ast.While():
                inside = (node for node in ast.walk(statement) if isinstance(node, ast.Call))
                return any(_is_a_call(node, other) for node in inside for other in _CALLS)
            case Purpose.STARTS_A_LIST, ast.Assign(value=value):
                return any(isinstance(n, ast.List) and not n.elts for n in ast.walk(value))
            case Purpose.PRINTS_IN_A_LOOP, ast.For() | ast.While():
                return any(map(_prints, statement.body))
            case Purpose.PRINTS_IN_A_LOOP, _:
                return _prints(statement) and self.times(statement) > 1
            case Purpose.COUNTS, ast.Assign(_, ast.BinOp(ast.List(), ast.Mult())):
                return True  # As in counts = [0] * 10.
            case Purpose.COUNTS, ast.AugAssign(target) | ast.Assign([target]):
                return isinstance(target, ast.Subscript)
        return purpose in _CALLS and any(
            _is_a_call(node, purpose) for node in _own_nodes(statement)
        )

    def _names(self, statement: ast.stmt, kind: Category) -> bool:
        for node in _own_nodes(statement):
            if name_of(node).isupper() and type_named(name_of(node)) == kind.name:
                return True
            if isinstance(node, ast.Constant) and isinstance(node.value, str):
                labels = re.finditer(NAMED, node.value.lower())
                is_a_docstring = isinstance(statement, ast.Expr) and statement.value is node
                if not is_a_docstring and any(label.lastgroup == kind.name for label in labels):
                    return True
        return False


def _own_nodes(statement: ast.stmt) -> list[ast.expr]:
    """List a statement's expressions, without those of its block."""
    lines = own_lines(statement)
    return [n for n in ast.walk(statement) if isinstance(n, ast.expr) and n.lineno in lines]


def _prints(statement: ast.stmt) -> bool:
    match statement:
        case ast.Expr(ast.Call(ast.Name("print"))):
            return True
    return False


def _is_a_call(node: ast.AST, purpose: Purpose) -> bool:
    return isinstance(node, ast.Call) and bool(re.search(_CALLS[purpose], name_of(node.func)))


def _times(count: int) -> str:
    return "once" if count == 1 else f"{count:,} times"
