"""Setting aside a statement that no edit mends, so that the rest can be judged."""

import ast
import keyword
from collections.abc import Iterator
from itertools import pairwise

from pokerlab.checker.judges.verdict import Crash
from pokerlab.checker.lexer import Statement
from pokerlab.checker.mistakes.edits import Change, Edit, Way, new_lines
from pokerlab.checker.mistakes.names import bound_by
from pokerlab.checker.probe.protocol import Aside
from pokerlab.checker.source import Source, Sources, name_of

_FAILS = "__unreadable__"  # A name that nothing defines, so a line that has it is one that crashes.
_NEVER_GUARDED = (ast.Raise, ast.FunctionDef, ast.ClassDef)


def of_crash(sources: Sources, crash: Crash) -> Iterator[Edit]:
    """Yield each way to get past a failure, at the innermost of its file's lines."""
    module, problem = crash.module_in(sources), crash.problem
    # What may never end, or may end Python, cannot be tried first.
    always = problem.kind not in ("error", "assertion")
    for line in [place.line for place in problem.stack if place.file == crash.file][:1]:
        yield from of_line(module, sources[module], line, always, "" if always else problem.text)


def of_line(
    module: str, source: Source, line: int, always: bool = False, habit: str = ""
) -> Iterator[Edit]:
    if not (node := statement_at(source, line)):
        return
    sets_a_name = any(bound_by(part) for part in ast.walk(node) if isinstance(part, ast.Name))
    ways: list[tuple[bool | None, bool]] = [(None, False)]
    if isinstance(node, ast.If | ast.Return):
        ways = [(False, False), (True, False)]
    elif sets_a_name:
        ways += [(False, False), (True, False)]
    function = source.function_at(node.lineno)
    returns = [n for n in ast.walk(function) if isinstance(n, ast.Return)] if function else []
    if any(other.value for other in returns) and node not in returns:
        ways += [(False, True), (True, True)]
    for value, leaves in ways:
        dependants = _dependants(source, [node, *returns] if leaves else [node])
        aside = Aside(node.lineno, value, leaves, always, dependants, habit)
        yield Edit(Way.ASIDE, module, line, {}, aside=aside)


def statement_at(source: Source, line: int) -> ast.stmt | None:
    """Find the statement, or the heading, that a line is part of."""
    found = (n for n in source.nodes if isinstance(n, ast.stmt) and line in own_lines(n))
    return max(found, key=lambda node: node.lineno, default=None)


def block_of_condition(source: Source, line: int) -> range:
    """The lines that an `if` or `elif` at this line leads to, and none for another statement."""
    node = statement_at(source, line)
    if not isinstance(node, ast.If):
        return range(0)
    return range(node.body[0].lineno, (node.body[-1].end_lineno or 0) + 1)


def own_lines(node: ast.stmt) -> range:
    """A statement's lines, without those of its block."""
    body = getattr(node, "body", None)
    last = max(node.lineno, body[0].lineno - 1) if body else node.end_lineno or node.lineno
    return range(node.lineno, last + 1)


def _dependants(source: Source, roots: list[ast.stmt]) -> tuple[int, ...]:
    """List the lines that use what some statements would have set, and so on from those."""
    uses = {}
    for node in source.nodes:
        if isinstance(node, ast.stmt) and not isinstance(node, _NEVER_GUARDED):
            lines = own_lines(node)
            uses[node] = {name_of(n) for n in ast.walk(node) if getattr(n, "lineno", 0) in lines}
    found, spoiled = list(roots), set()
    for node in found:
        spoiled |= _set_by(source, node) - {"", "self"}
        found += [other for other in uses if uses[other] & spoiled and other not in found]
    return tuple(sorted({node.lineno for node in found[len(roots) :]}))


def _set_by(source: Source, statement: ast.stmt) -> set[str]:
    names = set()
    for node in ast.walk(statement):
        names.update(bound_by(node))
        match node:
            case ast.Attribute(attr=name, ctx=ast.Store()):
                names.add(name)
            case ast.Subscript(owner, _, ast.Store()) | ast.Expr(ast.Call(ast.Attribute(owner))):
                names.add(name_of(owner))
            case ast.Return() if function := source.function_at(node.lineno):
                names.add(function.name)
    return names


def stubs(module: str, source: Source, statement: Statement, indents: list[str]) -> Iterator[Edit]:
    """Yield readable statements that could stand in an unreadable one's place, the likest first."""
    start = statement.span.start - len(statement.indent)
    for indent in indents:
        for form in (*_forms(statement), _FAILS, f"if {_FAILS}:"):
            for block in ("", f" {_FAILS}") if form.endswith(":") else ("",):
                change = Change(start, statement.span.stop, indent + form + block)
                yield Edit(Way.ASIDE, module, statement.line, new_lines(source, [change]))


def _forms(statement: Statement) -> list[str]:
    """Keep the kind of statement, and the name that it would define."""
    first, *rest = [token.text for token in statement.tokens]
    names = [word for word in rest if word.isidentifier() and not keyword.iskeyword(word)]
    if first == "def" and names:
        parameters = [word for before, word in pairwise(rest) if before in "(," and word in names]
        parameters = parameters or ["self"] * bool(statement.indent)
        return [f"def {names[0]}({', '.join(dict.fromkeys(parameters))}):"]
    if first == "class" and names:
        return [f"class {names[0]}:"]
    if first in ("elif", "else"):
        return [f"elif {_FAILS}:"]
    if first in ("if", "while", "return"):
        return [f"return {_FAILS}" if first == "return" else f"if {_FAILS}:"]
    if first == "for":
        return [f"for _ in {_FAILS}:"]
    return [f"{first} = {_FAILS}"] if rest[:1] == ["="] and first.isidentifier() else []
