"""A syntax error, in Python's words and with its caret, and by name if it is in the table."""

from dataclasses import replace

from pokerlab.checker.editing.improvement import improves_the_syntax
from pokerlab.checker.feedback import slips
from pokerlab.checker.feedback.presentation import indentation_in_words
from pokerlab.checker.findings import Finding, Kind
from pokerlab.checker.mistakes import search, statements
from pokerlab.checker.reading.source import Source, Sources


def explain(module: str, sources: Sources, error: SyntaxError) -> Finding:
    source = sources[module]
    line = min(error.lineno, source.length) if error.lineno else None
    words = f"{type(error).__name__}: {error.msg}"
    message = words if words.endswith(("?", ".")) else f"{words}."
    if isinstance(error, IndentationError) and line:
        message += _depths(source, line)
    found = Finding(
        "Syntax error", message, urgent=True, caret=_caret(source, error), kind=Kind.CRASH
    )
    found = found.at(source.name, line)

    statement = next((one for one in statements.split(source) if line in one.lines), None)
    if not statement or statement.parses:
        return found
    edit = search.in_a_syntax_error(module, sources, statement)
    if not (edit and improves_the_syntax(edit, sources)):
        return found
    fixed = statements.split(edit.apply(sources)[module])
    is_whole = all(one.parses for one in fixed if one.line in statement.lines)
    return slips.with_error(
        slips.finding(replace(edit, is_literal=is_whole), sources), found, message
    )


def _caret(source: Source, error: SyntaxError) -> str | None:
    if not error.lineno or not error.offset or error.lineno > source.length:
        return None
    text = source.lines[error.lineno - 1]
    indent = len(text) - len(text.lstrip())
    end = (error.end_offset or 0) if error.end_lineno == error.lineno else len(text) + 1
    if error.offset <= indent:
        return None
    return " " * (error.offset - 1 - indent) + "^" * max(1, end - error.offset)


def _depths(source: Source, line: int) -> str:
    """Python names the line that does not fit, but it may be one above it that differs."""
    found = statements.split(source)
    place = next((place for place, one in enumerate(found) if one.line == line), 0)
    if not place:
        return ""
    # Go to the start of the block that ends here, or else to the statement before.
    first = place - 1
    while first and _is_deeper(found[first - 1].indent, found[place].indent):
        first -= 1
    own, other = (indentation_in_words(found[one].indent) for one in (place, first))
    return f" This line is indented by {own}, and line {found[first].line} by {other}."


def _is_deeper(indent: str, other: str) -> bool:
    return len(indent.expandtabs()) > len(other.expandtabs())
