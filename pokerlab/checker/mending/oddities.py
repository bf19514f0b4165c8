"""Code that Python accepts, but that nobody means. No edit may leave more of it than it found."""

import ast
from collections.abc import Iterable, Iterator

from pokerlab.assignment.vocabulary import TYPES
from pokerlab.checker.source import name_of

_LITERALS = (ast.Constant, ast.List, ast.Tuple, ast.Set, ast.Dict, ast.JoinedStr)
_JUMPS = (ast.Return, ast.Raise, ast.Break, ast.Continue)


def count(nodes: Iterable[ast.AST]) -> int:
    return sum(is_odd(node) + sum(1 for _ in misplaced(node)) for node in nodes)


def is_odd(node: ast.AST) -> bool:
    match node:
        case ast.Expr(ast.Constant(value)):
            return not isinstance(value, str) and value is not ...
        case ast.Expr(value):  # It is worked out, and then dropped.
            return not isinstance(value, ast.Call | ast.Yield | ast.Await)
        case ast.If(test) | ast.IfExp(test) | ast.Assert(test):  # It is always true.
            return isinstance(test, _LITERALS) or name_of(test) in TYPES
        case ast.BoolOp(ast.And(), values):
            return any(name_of(value) in TYPES for value in values)
        case ast.Compare(left, _, others):
            sides = [ast.dump(side) for side in (left, *others)]
            return len(set(sides)) < len(sides) and not isinstance(left, ast.Call)
        case ast.Call(function):
            return not isinstance(function, ast.Name | ast.Attribute)
        case ast.Subscript(value, index):
            is_text = isinstance(value, ast.Constant) and isinstance(index, ast.Name)
            return (isinstance(value, ast.Constant) and not is_text) or isinstance(index, ast.List)
        case ast.Assign([ast.Tuple([ast.Name("self"), *_])]):
            return True
        case ast.AnnAssign(value=None) | ast.UnaryOp(ast.UAdd()) | ast.Tuple([_]):
            return True
    return False


def misplaced(parent: ast.AST) -> Iterator[ast.stmt]:
    """Yield the statements of a block that can never run, or that belong at another depth."""
    for field in ("body", "orelse"):
        block = getattr(parent, field, None)
        if not isinstance(block, list):
            continue
        in_class = isinstance(parent, ast.ClassDef)
        for before, node in zip([None, *block], block, strict=False):
            if isinstance(node, ast.FunctionDef):
                is_method = [argument.arg for argument in node.args.args[:1]] == ["self"]
                in_order = isinstance(parent, ast.Module | ast.FunctionDef) and not is_method
                in_order |= in_class
            elif in_class:
                has_self = any(name_of(inner) == "self" for inner in ast.walk(node))
                in_order = isinstance(node, ast.ClassDef) or not has_self
            else:
                in_order = isinstance(parent, ast.Module) or not isinstance(node, ast.ClassDef)
            if not in_order or isinstance(before, _JUMPS):
                yield node
