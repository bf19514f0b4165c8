"""Writing the chosen statements of a traced run as lines of code, each with its value."""

import ast
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, takewhile
from typing import NamedTuple

from pokerlab.checker.feedback.origins import changes_to_the_cards, origins_of
from pokerlab.checker.feedback.slicing import Chosen
from pokerlab.checker.feedback.steps import (
    Step,
    TracedRun,
    assigns_a_name,
    deciding_parts,
    generated_items,
    generator_variables,
    variables_set_by,
)
from pokerlab.checker.findings import TraceLine
from pokerlab.checker.probe.trees import name_of
from pokerlab.checker.probe.values import clipped
from pokerlab.checker.reading import lexer
from pokerlab.checker.reading.source import Source, parsed

MOST_LINES = 8
_ESSENTIAL = 2  # Steps: the condition that decided the answer, and the answer.
_MOST_ROWS = 5  # Of one step.
_LONGEST_CODE = 110
_MOST_ITEMS = 6  # Of a loop or a generator.
_MOST_PARTS = 4  # Of one line of a condition.
_MORE = " ..."
_SIGNS = {
    ast.Eq: "==",
    ast.NotEq: "!=",
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
    ast.Is: "is",
    ast.IsNot: "is not",
    ast.In: "in",
    ast.NotIn: "not in",
}
_SUMMARIES = ("all", "any", "sum", "len", "max", "min")  # Their arguments are worth showing.
_Located = ast.stmt | ast.expr | ast.pattern


class _Row(NamedTuple):
    order: int  # In which the rows ran.
    line: int
    code: str
    value: str


def trace_of(run: TracedRun, chosen: Sequence[Chosen]) -> tuple[TraceLine, ...]:
    """Write as many of the steps as there is room for, in the order in which they ran.

    The deciding condition and the answer come first, and then any line that changed the cards.
    Any other step is shown only if there is also room for the lines that its values come from.
    """
    until = chosen[0].step.order if chosen else 0
    changes = [Chosen(step) for step in changes_to_the_cards(run, until)]
    rows: dict[object, _Row] = {}  # A line that runs again with the same values is shown once.

    def rows_with(steps: Iterable[Chosen]) -> dict[object, _Row]:
        found = (row for step, in_full in steps for row in _limited(_rows(run, step, in_full)))
        return {(row.code, row.value): row for row in found} | rows

    def with_origins(one: Chosen) -> list[Chosen]:
        return [one, *map(Chosen, origins_of(run, one.step))]

    essential = chosen[:_ESSENTIAL]
    their_origins = [origin for one in essential for origin in with_origins(one)]
    for one in [*essential, *changes, *their_origins]:
        if len(more := rows_with([one])) <= MOST_LINES:
            rows = more
    for one in chosen[_ESSENTIAL:]:
        if len(more := rows_with(with_origins(one))) <= MOST_LINES:
            rows = more
    return tuple(TraceLine(run.source.name, *row[1:]) for row in sorted(rows.values()))


def _limited(rows: list[_Row]) -> list[_Row]:
    """A long condition must leave room for other lines."""
    if len(rows) <= _MOST_ROWS:
        return rows
    last = rows[_MOST_ROWS - 1]
    return [*rows[: _MOST_ROWS - 1], last._replace(code=last.code + _MORE)]


def code_of(statement: ast.stmt, source: Source) -> str:
    """Quote a statement on one line. Of one that has a block, quote only the heading."""
    match statement:
        case ast.For(iter=last) | ast.If(test=last) | ast.While(test=last) | ast.Match(last):
            code = _between(statement, last, source)
            code += ")" * lexer.depth(lexer.tokens(code))  # As in `while (i < 4)`.
        case ast.FunctionDef():
            code = source.lines[statement.lineno - 1].strip()
        case _:
            code = _between(statement, statement, source)
    return clipped(code, _LONGEST_CODE)


def _between(first: _Located, last: _Located, source: Source) -> str:
    lines = [line.encode() for line in source.lines[first.lineno - 1 : last.end_lineno]]
    lines[-1] = lines[-1][: last.end_col_offset]  # Python counts columns in bytes.
    lines[0] = lines[0][first.col_offset :]
    return " ".join(
        line.decode(errors="replace").strip().removesuffix("\\").strip() for line in lines
    )


def _rows(run: TracedRun, step: Step, in_full: bool) -> list[_Row]:
    node, source = step.node, run.source
    match node:
        case ast.If() | ast.While() if not in_full:
            return _in_brief(step.inner[0], source)
        case ast.If() | ast.While():
            test = step.inner[0]
            return _condition(
                test, source, _if_enough(test) + _if_skipped(step, node.test, node.body)
            )
        case ast.match_case(pattern, guard, body):
            outcome = _if_skipped(step, guard or pattern, body)
            if step.inner:  # The pattern matched, so its guard decided.
                return _condition(step.inner[0], source, outcome)
            code = clipped(f"case {_between(pattern, pattern, source)}", _LONGEST_CODE)
            value = "matches" if step.truth else "does not match"
            return [_Row(step.order, pattern.lineno, code, value + outcome)]
        case ast.For():
            value = _turns(run, step)
        case ast.FunctionDef(name):
            value = f"ends with no `return`, so {name}() returns None"
        case _:
            return _simple_statement(run, step)
    return [_Row(step.order, node.lineno, code_of(node, source), value)]


def _if_enough(test: Step) -> str:
    """Only one side of a true `or` is shown, so say that there is an `or`."""
    is_an_or = isinstance(test.node, ast.BoolOp) and isinstance(test.node.op, ast.Or)
    return " (enough for the `or`)" if is_an_or and test.truth else ""


def _if_skipped(step: Step, test: _Located, body: list[ast.stmt]) -> str:
    if step.truth:
        return ""
    is_on_its_own_line = body[0].lineno > (test.end_lineno or 0)
    return f", so {f'line {body[0].lineno}' if is_on_its_own_line else 'its branch'} is skipped"


def _simple_statement(run: TracedRun, step: Step) -> list[_Row]:
    node, source = step.node, run.source
    assert isinstance(node, ast.stmt)
    row = _Row(step.order, node.lineno, code_of(node, source), step.value)
    # A change that the statement's own value does not show, as to a card or through another name.
    for changed in [one for one in step.changed.values() if one != step.value][:1]:
        own = [step.value] if assigns_a_name(node) and variables_set_by(node) else []
        return [row._replace(value="; ".join([*own, f"this leaves {changed}"]))]
    if not (value := step.of(getattr(node, "value", None))):
        return [row]
    if _is_a_condition(value.node) and (outcome := _outcome(run, step)):
        return _condition(value, source, _if_enough(value) + outcome)
    if _is_a_constant(value.node) and (assigns_a_name(node) or isinstance(node, ast.Return)):
        return [row._replace(value="")]  # The code says it.
    choice = _condition(value.inner[0], source, "") if isinstance(value.node, ast.IfExp) else []
    return [*choice, row._replace(value=step.value or value.value)]


def _is_a_constant(node: ast.AST) -> bool:
    return isinstance(node, ast.Constant) or name_of(node).isupper()


def _is_a_condition(node: ast.AST) -> bool:
    if isinstance(node, ast.Call):
        return name_of(node.func) in ("all", "any")
    is_a_negation = isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not)
    return is_a_negation or isinstance(node, ast.BoolOp | ast.Compare)


def _outcome(run: TracedRun, step: Step) -> str:
    """Say where the value of a condition went, if it was returned or given a name."""
    match step.node:
        case ast.Return():
            function = run.function_of(step.node)
            return f", so {getattr(function, 'name', '')}() returns {step.value}"
        case ast.Assign([ast.Name() | ast.Attribute() as target]) | ast.AnnAssign(target):
            return f", so {_between(target, target, run.source)} is {step.value}"
    return ""


def _turns(run: TracedRun, turn: Step) -> str:
    """List what a loop's variable has been so far."""
    assert isinstance(turn.node, ast.For)
    steps = [step for step in [*run.earlier_in_its_call(turn), turn] if step.node is turn.node]
    turns = list(takewhile(lambda step: not step.inner, reversed(steps)))[::-1]
    if not turns:
        return "the loop has no items"
    name = _between(turn.node.target, turn.node.target, run.source)
    return f"{name} was {_listed([step.value for step in turns])}"


def _listed(values: list[str]) -> str:
    """Of a long list, the end matters most."""
    return ", ".join(values if len(values) <= _MOST_ITEMS else ["...", *values[-_MOST_ITEMS:]])


def _in_brief(test: Step, source: Source) -> list[_Row]:
    """Give only the first line of a condition that is true."""
    rows = _condition(test, source, "")
    if len(rows) == 1 and len(deciding_parts(test)) == 1:
        return rows
    return [rows[0]._replace(code=rows[0].code + (_MORE if rows[1:] else ""), value=test.value)]


def _condition(test: Step, source: Source, outcome: str) -> list[_Row]:
    """Give rows for the parts which settled the condition."""
    rows = []
    for parts in _side_by_side(deciding_parts(test), source):
        first, last = _expression(parts[0]), _expression(parts[-1])
        values = [_with_values(part, source, is_alone=len(parts) == 1) for part in parts]
        value = "; ".join(values[:_MOST_PARTS] + (["..."] if values[_MOST_PARTS:] else []))
        code = clipped(_between(first, last, source), _LONGEST_CODE)
        rows.append(_Row(parts[-1].order, first.lineno, code, value))
    return [*rows[:-1], rows[-1]._replace(value=rows[-1].value + outcome)]


def _expression(step: Step) -> ast.expr:
    assert isinstance(step.node, ast.expr)
    return step.node


def _side_by_side(parts: list[Step], source: Source) -> Iterator[list[Step]]:
    """Group the parts that can be quoted as one: only `and` or `or` stands between them."""
    for _, group in groupby(parts, lambda part: (part.parent, _expression(part).lineno)):
        own = list(group)
        code = _between(_expression(own[0]), _expression(own[-1]), source)
        yield from [own] if isinstance(parsed(code), ast.Module) else ([part] for part in own)


def _with_values(part: Step, source: Source, is_alone: bool) -> str:
    """Write a part of a condition with values in place of its operands: 4 == 12 is False."""
    value, node = part.value, _expression(part)
    if part.truth is not None and value != str(part.truth):
        value += f" (counts as {part.truth})"
    if variables := generator_variables(part):
        value += " when " + " and ".join(f"{name} is {own}" for name, own in variables.items())
    if filled := _filled_in(part):
        return f"{filled} is {value}"
    return value if is_alone else f"{_between(node, node, source)} is {value}"


def _filled_in(step: Step) -> str:
    values = [operand.value for operand in step.operands]
    match step.node:
        case ast.Compare(ops=signs):
            # A chain such as a == b == c ends at its first false link.
            links = zip(signs, values[1:], strict=False)
            return " ".join(
                [values[0], *(f"{_SIGNS[type(sign)]} {value}" for sign, value in links)]
            )
        case ast.UnaryOp(ast.Not()):
            inner = _filled_in(step.operands[0])
            return f"not ({inner})" if inner else f"not {values[0]}"
        case ast.Call(ast.Name(name), [ast.GeneratorExp()]) if name in _SUMMARIES:
            return f"{name}([{_listed([item.value for item in generated_items(step)])}])"
        case ast.Call(ast.Name(name), [_]) if name in _SUMMARIES and values:
            return f"{name}({values[0]})"
    return ""
