"""What is added to a student's syntax tree before it runs. Every line keeps its number.

Loops are counted, so that an endless one ends soon, and at the same point on every machine. Each
line that gives a hand its type leaves a record, and a script's statements can be counted.
Lines that the job skips are guarded.
"""

import ast
import builtins
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, compress, repeat
from typing import Any, NoReturn

from .errors import Endless, last_line_of
from .protocol import MAX_IDLE_ITERATIONS, MAX_ITERATIONS, Skip
from .trees import is_a_docstring, own_lines, type_in, variables_assigned_in

TYPES_GIVEN: list[tuple[int, str]] = []  # Each line that stored or returned a type of hand.
REACHED: set[tuple[str, int]] = set()  # The file and line of each statement that has begun.
_SKIPS: list[Sequence[Skip]] = []  # Of each file that is guarded.
_ITERATIONS_IF_SKIPPED = 15  # Enough for a loop over the cards of a hand, or over the ranks.
_HARMLESS = re.compile(r"(?:[\w.]+|len\([\w.]+\))(?: [-+] \d+)?")  # Safe to evaluate twice.
Change = Callable[[ast.stmt], list[ast.stmt]]


def change_statements(parent: Any, change: Change) -> None:
    """Replace each statement with the result of `change`, the innermost first."""
    for field in ("body", "orelse", "finalbody", "handlers", "cases"):
        block = getattr(parent, field, [])
        for node in block:
            change_statements(node, change)
        if block and isinstance(block[0], ast.stmt):
            block[:] = [new for node in block for new in change(node)]


def written_at(node: ast.AST, code: str) -> Any:
    """Parse a statement, and give it the line and column of one of the student's nodes."""
    new = ast.parse(code).body[0]
    for part in ast.walk(new):
        ast.copy_location(part, node)
    return new


def count_iterations(skips: Sequence[Skip], node: ast.stmt) -> list[ast.stmt]:
    if isinstance(node, ast.For):
        call = written_at(node, "__items__()").value
        call.args, node.iter = [node.iter], call
    if not isinstance(node, ast.While):
        return [node]
    counters = ""
    match node.test:
        case ast.Compare(left, [ast.Lt() | ast.LtE() | ast.Gt() | ast.GtE()], [right]):
            sides = [ast.unparse(side) for side in (left, right)]
            counters = ", ".join(sides) if all(map(_HARMLESS.fullmatch, sides)) else ""
    loop = f"__loop_{node.lineno}__"
    both = written_at(node, f"... and {loop}({counters})").value
    both.values[0], node.test = node.test, both
    is_skipped = any(skip.line == node.lineno for skip in skips)
    most = _ITERATIONS_IF_SKIPPED if is_skipped else MAX_ITERATIONS
    return [written_at(node, f"{loop} = __while__({most})"), node]


def _items(items: Any) -> Any:
    """Stop a `for` loop that keeps adding to its own list. Other iterables are left alone."""
    if type(items) is not list:
        return items
    # compress() lets each item through until the allowance is used up, at the speed of C.
    return compress(items, chain(repeat(True, len(items) + MAX_ITERATIONS), _OUT_OF_ITERATIONS))


def _stop_the_loop() -> NoReturn:
    raise Endless("this loop keeps adding to the list that it loops over")


_OUT_OF_ITERATIONS: Iterator[bool] = iter(_stop_the_loop, None)


def _while(most: int) -> Callable[..., bool]:
    turns = idle = 0
    before: tuple[object, ...] = ()

    def turn(*counters: object) -> bool:
        nonlocal turns, idle, before
        turns += 1
        are_numbers = set(map(type, counters)) == {int}
        idle = idle + 1 if are_numbers and counters == before else 0
        before = counters
        if idle > MAX_IDLE_ITERATIONS:
            raise Endless(f"this loop ran {idle - 1:,} times without its counter changing")
        if turns > most:
            raise Endless(f"this loop ran {most:,} times, and had still not ended")
        return True

    return turn


def record_types(node: ast.stmt) -> list[ast.stmt]:
    if isinstance(node, ast.Assign | ast.Return) and (kind := type_in(node.value or node)):
        return _preceded_by(f"__type_given__(({node.lineno}, {kind!r}))", node)
    return [node]


def _preceded_by(code: str, node: ast.stmt) -> list[ast.stmt]:
    must_come_first = is_a_docstring(node) or getattr(node, "module", "") == "__future__"
    return [node] if must_come_first else [written_at(node, code), node]


def record_reached(file: str, node: ast.stmt) -> list[ast.stmt]:
    return _preceded_by(f"__reached__({file, node.lineno})", node)


def count_statement(node: ast.stmt) -> list[ast.stmt]:
    """probe/script.py supplies the function that this calls."""
    return _preceded_by(f"__ran__({node.lineno}, {node.col_offset})", node)


def guard(skips: Sequence[Skip]) -> Change:
    """Wrap each statement in a `try`, whose handler calls `_value_if_skipped`."""
    always = {skip.line: skip for skip in skips if skip.always}
    returning = {skip.line for skip in skips if skip.returns}
    number = len(_SKIPS)
    _SKIPS.append(skips)

    def change(node: ast.stmt) -> list[ast.stmt]:
        if isinstance(node, ast.ClassDef):
            if any(skip.line == node.lineno for skip in skips):
                node.bases = []
            return [node]
        has_hints = isinstance(node, ast.FunctionDef | ast.AnnAssign) and node.col_offset == 0
        is_future = isinstance(node, ast.ImportFrom) and node.module == "__future__"
        if is_future or (has_hints and all(skip.line != node.lineno for skip in skips)):
            return [node]  # Program.run has to see these as they are.
        last = own_lines(node)[-1]
        way = f"__value_if_skipped__({number}, __error__, {node.lineno}, {last})"
        if node.lineno in always:
            way = repr(always[node.lineno].value)

        attempt, after = node, []
        instead = (
            f"return {way}" if isinstance(node, ast.Return) or node.lineno in returning else ""
        )
        if isinstance(node, ast.If):
            attempt, after = written_at(node, "__test__ = True if ... else False"), [node]
            attempt.value.test = node.test
            node.test = written_at(node, "__test__").value
            instead = instead or f"__test__ = {way}"
        elif not instead:
            targets = "".join(f"{name} = " for name in variables_assigned_in(node))
            instead = f"if (__way__ := {way}) is not None: {targets}__way__"
        if node.lineno in always:
            return [written_at(node, instead), *after]
        guarded = written_at(node, f"try: ...\nexcept BaseException as __error__:\n {instead}")
        guarded.body = [attempt]
        return [guarded, *after]

    return change


def _value_if_skipped(number: int, error: BaseException, first: int, last: int) -> bool | None:
    """Return the value to use for a failed statement. If it is not to be skipped, raise again."""
    assert error.__traceback__
    skips = _SKIPS[number]
    for skip in skips:
        if skip.line == first:
            return skip.value
    is_own_line = error.__traceback__.tb_lineno <= last  # Otherwise a line of its block failed.
    is_a_crash = isinstance(error, Exception) and not isinstance(error, AssertionError)
    for skip in skips:
        if is_own_line and is_a_crash and skip.error == last_line_of(error):
            return skip.value
    raise error


def install() -> None:
    vars(builtins).update(
        __items__=_items,
        __while__=_while,
        __type_given__=TYPES_GIVEN.append,
        __reached__=REACHED.add,
        __value_if_skipped__=_value_if_skipped,
    )
