"""Why a class lacks a method that its file seems to define."""

import ast
from difflib import get_close_matches

from pokerlab.checker.reading.source import Source

CLOSE = 0.75  # How alike a name must be, from 0 to 1, to be pointed out as a misspelling.


def why_missing(method: str, source: Source) -> tuple[int, str] | None:
    """Give the line of a `def` that is misplaced or misspelled, and say which it is."""
    lines = {node.name: node.lineno for node in source.nodes if isinstance(node, ast.FunctionDef)}
    others = [name for name in lines if name == method or not hasattr(object, name)]
    for name in get_close_matches(method, others, n=1, cutoff=CLOSE):
        line, reasons = lines[name], []
        if name != method:
            reasons.append(f"Line {line} defines `{name}`, which is spelled differently.")
        if outer := source.function_at(line):
            reasons.append(
                f"The `def {name}` at line {line} is inside `{outer.name}`, because it is indented "
                f"further than `def {outer.name}`. Line the two up."
            )
        elif not source.lines[line - 1][0].isspace():
            reasons.append(f"The `def {name}` at line {line} is not indented into the class.")
        return (line, " ".join(reasons)) if reasons else None
    return None
