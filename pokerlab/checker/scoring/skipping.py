"""Skipping a statement that no repair fixes, so that the rest can be scored."""

import ast
import keyword
import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from pokerlab.assignment.rubric import REQUIRED
from pokerlab.checker.analysis.problems import UNDEFINED, describe
from pokerlab.checker.judges.faults import Fault
from pokerlab.checker.mistakes.edits import Edit, Replacement, new_lines
from pokerlab.checker.mistakes.statements import parse_alone
from pokerlab.checker.probe.protocol import PLACEHOLDER, UNIT_TESTS, Problem, Skip
from pokerlab.checker.probe.trees import (
    changed_by,
    name_of,
    returns_a_value,
    variables_assigned_in,
)
from pokerlab.checker.reading.lexer import Statement
from pokerlab.checker.reading.source import Source, Sources

_HAS_NO_CASES = set(REQUIRED) - {"pokerhand"}
# One parameter of a function with its default, or one base of a class.
_PARAMETER = re.compile(r"[(,]\s*(\*{0,2}[^\W\d][\w.]*)(\s*=[^,():]+)?")


def of_a_crash(sources: Sources, crash: Fault) -> Iterator[Edit]:
    """Yield each way to skip the statement that crashed. Its value may become False or True."""
    module = next(module for module, source in sources.items() if source.name == crash.source.name)
    source, problem = sources[module], crash.problem
    if not (problem and (node := source.statement_at(crash.line or 0))):
        return
    # A statement that may never end, or may end Python, is skipped without being tried. A
    # `while` loop may work for some hands, so it is tried, and the probe cuts it short.
    is_a_counted_loop = problem.kind == "endless" and isinstance(node, ast.While)
    always = problem.kind not in ("error", "assertion") and not is_a_counted_loop
    function = source.function_at(node.lineno)
    is_in_a_test = module in UNIT_TESTS and function and function.name.startswith("test")
    if is_in_a_test and not (always or hasattr(node, "body")):
        return  # In a scoring run, a test goes on past a failing line anyway.
    # Each line that had a syntax error is skipped in its own way, though all crash alike.
    same_error = "" if always or PLACEHOLDER in problem.text else problem.text
    skips = [
        Skip(node.lineno, *way, always, same_error) for way in _ways_to_skip(node, function, module)
    ]
    if module == "test3" and not always:
        # Later rounds may fail too, or go on with old cards. So try ending the outermost loop.
        loops = _loops_running(problem, source)
        skips += [Skip(loop.lineno, None, False, always, "") for loop in loops[:1]]
    mistake = "" if _depends_on_a_skip(problem, source) else describe(problem)
    yield from (Edit(module, crash.line or 1, mistake, skip=one, is_a_skip=True) for one in skips)


def _loops_running(problem: Problem, source: Source) -> list[ast.For | ast.While]:
    """List the file's loops that a crash happened inside, the outermost first."""
    lines = [place.line for place in reversed(problem.stack) if place.file == source.name]
    loops = [node for node in source.nodes if isinstance(node, ast.For | ast.While)]
    return [one for line in lines for one in loops if one.lineno < line <= (one.end_lineno or 0)]


def _depends_on_a_skip(problem: Problem, source: Source) -> bool:
    """Say whether a line fails for want of a name that the file would set, but for its skips."""
    assigned = {name_of(target) for node in source.nodes for target in changed_by(node)}
    undefined = UNDEFINED.search(problem.text)
    return bool(source.skips and undefined and undefined["name"] in assigned)


def _ways_to_skip(
    node: ast.stmt, function: ast.FunctionDef | None, module: str
) -> list[tuple[bool | None, bool]]:
    """List the pairs of `value` and `returns` for a Skip."""
    ways: list[tuple[bool | None, bool]] = [(None, False)]
    if isinstance(node, ast.If | ast.Return):
        ways = [(False, False), (True, False)]
    elif module in _HAS_NO_CASES:  # A guess at True or False could not give a right answer.
        return ways
    elif variables_assigned_in(node):
        ways += [(False, False), (True, False)]
    if function and returns_a_value(function) and not isinstance(node, ast.Return):
        ways += [(False, True), (True, True)]
    return ways


def of_a_syntax_error(
    module: str, source: Source, found: Sequence[Statement], place: int
) -> Iterator[Edit]:
    """Yield placeholders for a statement, at each nearby depth, the most alike first."""
    statement, above = found[place], found[max(0, place - 1)]
    if statement.parses and above.opens:  # The fault may be that this heading has no block.
        yield from _placeholders(module, source, above, [above.indent])
    nearby = [other.indent for other in found[max(0, place - 1) : place + 2]]
    depths = [statement.indent, *nearby, above.indent + "    "]
    below = next((other for other in found[place:] if other.parses), statement)
    is_a_heading = keyword.iskeyword(statement.keyword) or statement.tokens[-1].text == ":"
    if len(below.indent) > len(statement.indent) and not is_a_heading:
        # It may be stray text at the margin. Made into a heading, it would end the whole class.
        depths.insert(0, below.indent)
    yield from _placeholders(module, source, statement, list(dict.fromkeys(depths)))


def deletion(module: str, source: Source, statement: Statement) -> Edit:
    lines = dict.fromkeys(statement.lines, "")
    return Edit(module, statement.line, _complaint(source, statement), lines, is_a_skip=True)


def whole_file(module: str, source: Source) -> Edit:
    lines = dict.fromkeys(range(1, len(source.lines) + 1), "")
    return Edit(module, 1, "too many syntax errors to score the file", lines, is_a_skip=True)


def _placeholders(
    module: str, source: Source, statement: Statement, depths: list[str]
) -> Iterator[Edit]:
    start, mistake = statement.span.start - len(statement.indent), _complaint(source, statement)
    for depth in depths:
        for form in (*_forms(source, statement), PLACEHOLDER, f"if {PLACEHOLDER}:"):
            for block in ("", f" {PLACEHOLDER}") if form.endswith(":") else ("",):
                change = Replacement(start, statement.span.stop, depth + form + block)
                lines = new_lines(source, [change])
                yield Edit(module, statement.line, mistake, lines, is_a_skip=True)


def _complaint(source: Source, statement: Statement) -> str:
    """Give Python's words for the statement alone, so that the same mistake has the same words."""
    error = parse_alone(source.text[statement.span])
    if not isinstance(error, SyntaxError):
        return "it does not fit into the blocks around it"
    return f"SyntaxError: {error.msg.partition(' (')[0].partition('. ')[0]}"


def _forms(source: Source, statement: Statement) -> list[str]:
    """List replacements that keep the kind of statement, and the names that it would define."""
    first, *rest = [token.text for token in statement.tokens]
    names = [word for word in rest if word.isidentifier() and not keyword.iskeyword(word)]
    if first in ("def", "class") and names:
        found = dict(_PARAMETER.findall(source.text[statement.span]))
        if not found and first == "def" and statement.indent:
            found = {"self": ""}
        with_defaults = [name + default for name, default in found.items()]
        return [f"{first} {names[0]}({', '.join(inside)}):" for inside in (with_defaults, found)]
    if first in ("elif", "else"):
        return [f"elif {PLACEHOLDER}:"]
    if first in ("if", "while", "return"):
        return [f"return {PLACEHOLDER}" if first == "return" else f"if {PLACEHOLDER}:"]
    if first == "for":
        return [f"for _ in {PLACEHOLDER}:"]
    target = " ".join(takewhile(lambda word: word != "=", [first, *rest]))
    assignment = f"{target} = {PLACEHOLDER}"
    return [assignment] if "=" in rest and isinstance(parse_alone(assignment), ast.Module) else []
