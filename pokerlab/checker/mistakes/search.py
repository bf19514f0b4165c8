"""Looking in a student's files for the mistakes in the table. Nothing is run here."""

from collections.abc import Iterator
from dataclasses import replace

from pokerlab.checker.mistakes import missing, statements, table
from pokerlab.checker.mistakes.edits import Edit
from pokerlab.checker.mistakes.names import Names
from pokerlab.checker.mistakes.patterns import Context
from pokerlab.checker.probe.protocol import Problem
from pokerlab.checker.reading import roles
from pokerlab.checker.reading.lexer import Statement
from pokerlab.checker.reading.source import Sources
from pokerlab.checker.running.jobs import task_of

MAX_LINES = 1500  # A longer file is not searched.


def names_in(sources: Sources) -> Names:
    return Names({module: statements.nodes(source) for module, source in sources.items()})


def in_a_syntax_error(module: str, sources: Sources, statement: Statement) -> Edit | None:
    """Fix one named mistake after another, if that leaves the statement without errors.

    It may still lack its colon, which Python names by itself.
    """
    if sources[module].length > MAX_LINES:
        return None
    names, edits = names_in(sources), []
    for mistake in table.SYNTAX_ERRORS:
        if edit := mistake.edit(Context(module, sources, names, [statement])):
            edits.append(edit)
            sources = edit.apply(sources)
            source = sources[module]
            left = [one for one in statements.split(source) if one.line in statement.lines]
            if all(one.parses or statements.lacks_only_a_colon(source, one) for one in left):
                return _combined(edits)
            statement = left[0]
    return None


def _combined(edits: list[Edit]) -> Edit:
    lines = {number: text for edit in edits for number, text in edit.lines.items()}
    return replace(edits[0], lines=lines, advice="; and ".join(edit.advice for edit in edits))


def in_a_task(
    task: str, sources: Sources, files: list[str], crashes: list[Problem]
) -> Iterator[Edit]:
    """Yield an edit for each mistake that the text of a task's files seems to have.

    Right code can look like a mistake, so only running an edit shows whether it is one.
    """
    names = names_in(sources)
    for module in roles.needed(sources, files):
        source = sources[module]
        if task_of(module) != task or source.error or source.length > MAX_LINES:
            continue
        context = Context(module, sources, names, source.statements)
        lines = {place.line for one in crashes for place in one.stack if place.file == source.name}
        crashed = replace(context, statements=[s for s in source.statements if lines & {*s.lines}])
        edits = [mistake.edit(context) for mistake in table.ANYWHERE]
        edits += [mistake.edit(crashed) for mistake in table.AT_A_CRASH if crashed.statements]
        edits += [*missing.imports(context), *missing.calls(context)]
        yield from filter(None, edits)
