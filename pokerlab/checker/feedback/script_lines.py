"""The lines of test3.py that do each purpose, how often each of them ran, and their values."""

import ast
import re
from collections.abc import Collection, Iterator, Sequence
from enum import Enum, auto

from pokerlab.assignment.vocabulary import NAMED
from pokerlab.checker.feedback.trace_lines import MOST_LINES, code_of
from pokerlab.checker.findings import Finding, TraceLine
from pokerlab.checker.judges.faults import Fault
from pokerlab.checker.probe.protocol import ScriptSeen
from pokerlab.checker.probe.trees import changed_by, name_of, own_lines, type_in
from pokerlab.checker.probe.values import clipped
from pokerlab.ranking import Category

_MOST_FOR_A_PURPOSE = 3  # Lines. A longhand script may have five that deal, or nine that count.
_LONGEST_PRINTED = 40  # Characters that are quoted.


class Purpose(Enum):
    LOOPS = auto()
    MAKES_A_DECK = auto()
    SHUFFLES = auto()
    STARTS_A_LIST = auto()
    DEALS = auto()
    MAKES_A_HAND = auto()
    CLASSIFIES = auto()
    COUNTS = auto()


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
        self._script = script
        self._runs = {run[:2]: run[2:] for run in script.statements_run}
        statements = (node for node in self.source.nodes if isinstance(node, ast.stmt))
        self._statements = sorted(statements, key=lambda node: node.lineno)

    def times(self, statement: ast.stmt) -> int:
        return self._runs.get((statement.lineno, statement.col_offset), (0, ()))[0]

    def finding(self, message: str, *purposes: Purpose) -> Finding:
        return self._with_trace(message, self.trace(*purposes))

    def finding_on_a_count(
        self, message: str, kind: Category, number: int, is_mislabelled: bool
    ) -> Finding:
        """Trace the lines that count a type, and the one that printed this number for it."""
        tests = [one for one in self._statements if isinstance(one, ast.If) and _names(one, kind)]
        # With a variable for each type, a line under another type's test may add to this one.
        counters = {ast.unparse(one) for test in tests for one in changed_by(test.body[0])}
        adding = [
            one for one in self._statements if counters & {*map(ast.unparse, changed_by(one))}
        ]
        counting = [one for one in adding if self.times(one) != 1] or self._lines_for(
            Purpose.COUNTS
        )
        chosen = {*tests, *counting}
        if not is_mislabelled:
            loops = [one for one in self._statements if _is_a_loop_around(one, counting)]
            chosen.update(self._lines_for(Purpose.CLASSIFIES), loops)
        printing = list(self._printing_of(kind, number))[:1]
        trace = (*self._in_order(chosen, counting)[: MOST_LINES - 1], *printing)
        place = counting[-1].lineno if counting and not is_mislabelled else None
        return self._with_trace(message, trace, place)

    def _with_trace(
        self, message: str, trace: Sequence[TraceLine], line: int | None = None
    ) -> Finding:
        """Unless a line is given, the finding's place is the last line of its trace."""
        if not trace:
            return Finding(self.topic, message).at(self.source.name, None)
        file, line = self.source.name, line or trace[-1].line
        return Finding(self.topic, message, file=file, line=line, trace=trace)

    def finding_on_the_output(self, message: str, kind: Category) -> Finding:
        return self._with_trace(message, list(self._printing_of(kind, None))[:1])

    def _printing_of(self, kind: Category, number: int | None) -> Iterator[TraceLine]:
        for line, text, values in self._script.printed:
            statement, words = self.source.statement_at(line), " ".join(text.split())
            has_the_number = number is None or re.search(rf"\b({number}|{number:,})\b", text)
            if statement and has_the_number and _mentions(text, kind):
                value = "; ".join([f"printed {clipped(words, _LONGEST_PRINTED)!r}", *values])
                yield TraceLine(self.source.name, line, code_of(statement, self.source), value)

    def trace(self, *purposes: Purpose) -> tuple[TraceLine, ...]:
        return self._in_order({line for purpose in purposes for line in self._lines_for(purpose)})

    def _lines_for(self, purpose: Purpose) -> list[ast.stmt]:
        lines = [statement for statement in self._statements if self._does(statement, purpose)]
        return lines[:_MOST_FOR_A_PURPOSE]

    def _in_order(
        self, chosen: set[ast.stmt], with_values: Collection[ast.stmt] = ()
    ) -> tuple[TraceLine, ...]:
        in_order = [statement for statement in self._statements if statement in chosen]
        return tuple(self._traced(one, one in with_values) for one in in_order[:MOST_LINES])

    def _traced(self, statement: ast.stmt, with_values: bool) -> TraceLine:
        if isinstance(statement, ast.For | ast.While):
            value = f"its body ran {_times(self.times(statement.body[0]))}"
        else:
            value = f"ran {_times(self.times(statement))}"
        _, values = self._runs.get((statement.lineno, statement.col_offset), (0, ()))
        if with_values and values:
            value += f"; the first time, {'; '.join(values)}"
        return TraceLine(self.source.name, statement.lineno, code_of(statement, self.source), value)

    def _does(self, statement: ast.stmt, purpose: Purpose) -> bool:
        match purpose, statement:
            case Purpose.LOOPS, ast.For() | ast.While():
                inside = (node for node in ast.walk(statement) if isinstance(node, ast.Call))
                return any(_is_a_call(node, other) for node in inside for other in _CALLS)
            case Purpose.STARTS_A_LIST, ast.Assign(value=value):
                return any(isinstance(n, ast.List) and not n.elts for n in ast.walk(value))
            case Purpose.COUNTS, ast.Assign(_, ast.BinOp(ast.List(), ast.Mult())):
                return self.times(statement) > 1  # `counts = [0] * 10` starts the counts again.
            case Purpose.COUNTS, ast.AugAssign(target) | ast.Assign([target]):
                return isinstance(target, ast.Subscript)
        return purpose in _CALLS and any(
            _is_a_call(node, purpose) for node in _own_nodes(statement)
        )


def _names(test: ast.If, kind: Category) -> bool:
    return any(type_in(node) == kind.name for node in ast.walk(test.test))


def _mentions(text: str, kind: Category) -> bool:
    return any(label.lastgroup == kind.name for label in re.finditer(NAMED, text.lower()))


def _is_a_loop_around(statement: ast.stmt, lines: list[ast.stmt]) -> bool:
    return isinstance(statement, ast.For | ast.While) and any(
        one in statement.body for one in lines
    )


def _own_nodes(statement: ast.stmt) -> list[ast.expr]:
    """List a statement's expressions, without those of its block."""
    lines = own_lines(statement)
    return [n for n in ast.walk(statement) if isinstance(n, ast.expr) and n.lineno in lines]


def _is_a_call(node: ast.AST, purpose: Purpose) -> bool:
    return isinstance(node, ast.Call) and bool(re.search(_CALLS[purpose], name_of(node.func)))


def _times(count: int) -> str:
    return "once" if count == 1 else f"{count:,} times"
