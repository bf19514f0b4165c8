"""Recognising a classify() that counts ranks, when the handout asks it to compare neighbours."""

import ast
import functools
from collections.abc import Iterator

from pokerlab.checker.probe.trees import name_of
from pokerlab.checker.reading.source import Source

_COUNTERS = ("Counter", "groupby", "multimode", "count", "setdefault")
_LOOPS = (ast.For, ast.comprehension)


@functools.lru_cache(4)  # It is slow, and is asked several times about one file.
def line_of_tally(source: Source, method: str) -> int | None:
    """Return the first line that counts ranks, in classify() or anything it calls, or None.

    Counting suits is allowed, and so is counting in order to validate the input.
    """
    functions = {n.name: n for n in source.nodes if isinstance(n, ast.FunctionDef)}
    reached = [name for name in (method, "__init__") if name in functions]
    nodes: list[ast.AST] = []
    for name in reached:
        found = list(_without_checks(functions[name]))
        nodes += found
        reached += sorted({name_of(node) for node in found} & functions.keys() - set(reached))

    # What each variable was made from, so that `seen.count(x)` can be traced to the suits.
    origins: dict[str, list[ast.AST]] = {}
    for node in nodes:
        match node:
            case (
                ast.Assign([target], value)
                | ast.For(target, value)
                | ast.comprehension(target, value)
            ):
                origins.setdefault(name_of(target), []).append(value)
            case ast.Call(ast.Attribute(target, "append" | "add"), [value]):
                origins.setdefault(name_of(target), []).append(value)

    def is_about_suits(node: ast.AST, depth: int = 2) -> bool:
        names = {name_of(inner) for inner in ast.walk(node)} - {""}
        if any("suit" in name.lower() for name in names):
            return True
        if not depth or any("rank" in name.lower() for name in names):
            return False
        return any(is_about_suits(o, depth - 1) for n in names for o in origins.get(n, ()))

    def is_set(node: ast.AST) -> bool:
        made = [node, *origins.get(name_of(node), ())]
        return any(
            isinstance(m, ast.SetComp) or name_of(getattr(m, "func", m)) == "set" for m in made
        )

    def counts_distinct(node: ast.AST) -> bool:
        return any(
            isinstance(made, ast.Call) and name_of(made.func) == "len" and is_set(made.args[0])
            for made in [node, *origins.get(name_of(node), ())]
            if getattr(made, "args", None)
        )

    def tallies(node: ast.AST) -> bool:
        match node:
            case ast.Call(function, [first, *_]) if name_of(function) in _COUNTERS:
                is_a_constant = isinstance(first, ast.Constant) or name_of(first).isupper()
                return not is_a_constant
            case ast.AugAssign(ast.Subscript(_, index), ast.Add()):
                return not isinstance(index, ast.Constant)
            case ast.Assign([ast.Subscript(table)], ast.BinOp(left, ast.Add(), ast.Constant(1))):
                return name_of(table) in map(name_of, ast.walk(left))
            case ast.Compare(left, [ast.Eq()], [ast.Constant(2 | 3 | 4)]):
                return counts_distinct(left)
        return _compares_every_two(node)

    return min(
        (getattr(n, "lineno", 1) for n in nodes if tallies(n) and not is_about_suits(n)),
        default=None,
    )


def _without_checks(node: ast.AST) -> Iterator[ast.AST]:
    """Walk a function's nodes, skipping asserts, print calls and `if ...: raise` statements."""
    for child in ast.iter_child_nodes(node):
        refuses = (
            isinstance(child, ast.If) and isinstance(child.body[-1], ast.Raise) and not child.orelse
        )
        prints = isinstance(child, ast.Call) and name_of(child.func) == "print"
        if not (refuses or prints or isinstance(child, ast.Assert)):
            yield child
            yield from _without_checks(child)


def _compares_every_two(node: ast.AST) -> bool:
    """Find a count made by a loop within a loop, whose two variables meet across an ==."""
    if not isinstance(node, ast.For | ast.ListComp):
        return False
    inside = list(_without_checks(node))
    loops = [name_of(loop.target) for loop in [node, *inside] if isinstance(loop, _LOOPS)]
    counted = any(isinstance(n, ast.AugAssign) or name_of(n) in ("sum", "len") for n in inside)
    for test in inside if counted else ():
        if isinstance(test, ast.Compare) and isinstance(test.ops[0], ast.Eq):
            left, right = (
                {*map(name_of, ast.walk(side))} & {*loops} - {""}
                for side in (test.left, test.comparators[0])
            )
            if left and right and not left & right:
                return True
    return False
