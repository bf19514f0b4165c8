"""Facts about syntax trees. The probe rewrites code by them, and the checker reads its runs."""

import ast
from collections.abc import Iterator
from typing import NamedTuple

from pokerlab.assignment.vocabulary import TYPES, type_named

Statement = ast.stmt | ast.match_case  # A `case` is treated like an `if`.
# The first line and column, the last line and column, and whether the node is a statement.
Position = tuple[int, int, int, int, bool]
_LONGEST_TYPE_NAME = 40
CALLED_AUTOMATICALLY = ("__init__", "setUp", "setUpClass")


def name_of(node: ast.AST) -> str:
    """The word that a name or an attribute ends in, and "" for any other node."""
    return str(getattr(node, "id", None) or getattr(node, "attr", ""))


def located(node: Statement | ast.expr) -> ast.stmt | ast.expr | ast.pattern:
    """A `case` has no line or column, so its pattern's are used."""
    return node.pattern if isinstance(node, ast.match_case) else node


def position_of(node: Statement | ast.expr) -> Position:
    at = located(node)
    end = at.end_lineno or 0, at.end_col_offset or 0
    return at.lineno, at.col_offset, *end, isinstance(node, Statement)


def own_lines(node: ast.stmt) -> range:
    """A statement's lines, without those of its block."""
    body = getattr(node, "body", None)
    last = max(node.lineno, body[0].lineno - 1) if body else node.end_lineno or node.lineno
    return range(node.lineno, last + 1)


def type_in(node: ast.AST) -> str | None:
    """Give the type of hand that a name, an attribute or a string stands for, if it does."""
    match node:
        case ast.Name(word, ast.Load()) | ast.Attribute(_, word, ast.Load()) if word.isupper():
            kind = type_named(word)
        case ast.Constant(str(text)):
            kind = type_named(text[:_LONGEST_TYPE_NAME])
        case _:
            return None
    return kind if kind in TYPES[1:] else None


def is_a_docstring(node: ast.AST) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def returns_a_value(function: ast.AST) -> bool:
    return any(isinstance(node, ast.Return) and node.value for node in ast.walk(function))


def bound_by(node: ast.AST) -> list[str]:
    """Return the name that a node defines or assigns, in a list, or else an empty list."""
    match node:
        case ast.Name(name, ast.Store()) | ast.arg(name) | ast.ExceptHandler(name=str(name)):
            return [name]
        case ast.FunctionDef(name) | ast.ClassDef(name):
            return [name]
        case ast.alias(name, other):
            return [other or name.partition(".")[0]]
    return []


def variables_assigned_in(statement: ast.stmt) -> list[str]:
    """List the plain variables that a statement, or the block under it, gives a value."""
    inside = [] if isinstance(statement, ast.FunctionDef) else ast.walk(statement)
    return sorted({name for n in inside if isinstance(n, ast.Name) for name in bound_by(n)})


def changed_by(statement: ast.AST) -> list[ast.expr]:
    """List what a statement assigns, and each list or object that it may change in place.

    >>> def changed(code):
    ...     return [ast.unparse(one) for one in changed_by(ast.parse(code).body[0])]
    >>> changed("a, *b = c"), changed("cards[4].rank = 1"), changed("self.ranks[1:].sort()")
    (['a', 'b'], ['cards[4].rank'], ['self.ranks'])
    """
    match statement:
        case ast.Assign(targets) | ast.Delete(targets):
            return [one for target in targets for one in _wholes(target)]
        case ast.AugAssign(target) | ast.AnnAssign(target) | ast.For(target):
            return list(_wholes(target))
        case ast.Expr(ast.Call(ast.Attribute(owner))) if name_of(owner) != "self":
            return list(_wholes(owner))
    return []


def _wholes(target: ast.expr) -> Iterator[ast.expr]:
    if isinstance(target, ast.Tuple | ast.List):
        for item in target.elts:
            yield from _wholes(item)
    elif isinstance(target, ast.Subscript | ast.Starred):
        yield from _wholes(target.value)
    else:
        yield target


class Import(NamedTuple):
    path: list[str]  # As in src.poker.card. It is empty for `from . import card`.
    names: list[str]  # Those that are taken from there, if any.


def imports_by(statement: ast.AST) -> list[Import]:
    match statement:
        case ast.Import(aliases):
            return [Import(alias.name.split("."), []) for alias in aliases]
        case ast.ImportFrom(module, aliases):
            return [Import(module.split(".") if module else [], [one.name for one in aliases])]
    return []
