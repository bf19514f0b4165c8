"""Making a file readable, one fault at a time. Nothing is run here."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, repeat
from typing import NamedTuple

from pokerlab.checker.judges import remarks
from pokerlab.checker.lexer import Statement
from pokerlab.checker.mending import asides, indents, marks, named, oddities, pieces
from pokerlab.checker.mending.edits import Edit, Way, least_doubtful
from pokerlab.checker.mending.names import Names
from pokerlab.checker.mending.patterns import Scene
from pokerlab.checker.source import Source, Sources

MAX_FAULTS = 100  # A file with more is set aside whole.
WHOLE_FILE = object()  # The habit of the edit that does so.
MAX_LINES = 1500  # In a longer file, no edit is looked for.


class Unreadable(NamedTuple):
    line: int
    complaint: str
    edits: list[Edit]  # Rival readings.
    stub: Edit  # What stands in its place if it is set aside.


def first_fault(module: str, sources: Sources, names: Names, so_far: int) -> Unreadable:
    """`so_far` counts the faults that the file has had before this one."""
    source = sources[module]
    assert source.error
    statements = pieces.split(source)
    faults = _faults(source, statements)
    if not statements or so_far >= MAX_FAULTS:
        return Unreadable(1, source.error.msg, [], _emptied(module, source))
    place = faults[0]
    statement = statements[place]

    def best(edits: Iterable[Edit]) -> list[Edit]:
        """Keep those that leave the fewest faults, if that is fewer than there are."""
        left = [(_left(edit.apply(sources)[module], statement), edit) for edit in edits]
        fewest = min((count for count, _ in left), default=0)
        return [edit for count, edit in left if count == fewest < _left(source, statement)]

    if len(source.lines) > MAX_LINES:
        edits = []
    elif statement.readable:
        edits = best(marks.edits(module, source, statements[place - 1], names))  # As in `if a:s`.
        edits = edits or best(indents.edits(module, source, statements, place))
    else:
        edits = best(_named(Scene(module, sources, names, [statement])))
        edits = edits or best(marks.edits(module, source, statement, names))

    nearby = [other.indent for other in statements[max(0, place - 1) : place + 2]]
    depths = list(dict.fromkeys([statement.indent, *nearby, nearby[0] + "    "]))
    stubs = list(asides.stubs(module, source, statement, depths))
    if statement.readable and statements[place - 1].opens:  # It may be a heading with no block.
        stubs[:0] = asides.stubs(module, source, statements[place - 1], nearby[:1])
    stub = next(iter(best(stubs)), None) or _emptied(module, source, statement.line)
    error = pieces.parse_alone(source.text[statement.span])
    error = error if isinstance(error, SyntaxError) else source.error
    return Unreadable(statement.line, error.msg, least_doubtful(edits), stub)


def _left(source: Source, statement: Statement) -> int:
    """Count a file's faults. An unreadable statement is two, since mending it may bare a misfit."""
    if not source.error:
        return 0
    statements = pieces.split(source)
    count = 2 * sum(not other.readable for other in statements) + len(indents.misfits(statements))
    # What is left is such as a `return` outside a function, which only Python finds.
    return count or int((source.error.lineno or 0) <= statement.lines[-1])


def _faults(source: Source, statements: Sequence[Statement]) -> list[int]:
    """List the places of the unreadable statements, the misfits, and whatever Python names."""
    unreadable = [place for place, statement in enumerate(statements) if not statement.readable]
    line = (source.error and source.error.lineno) or 1
    blamed = [place for place, statement in enumerate(statements) if statement.line <= line]
    return [*unreadable, *indents.misfits(statements), *(blamed[-1:] or [0])]


def _named(scene: Scene) -> Iterator[Edit]:
    """Mend the named mistakes in one statement until it is readable. It may have several."""
    (statement,), made = scene.statements, []
    for mistake in named.UNREADABLE:
        if not (edit := mistake.edit(scene)):
            continue
        made.append(edit)
        sources = edit.apply(scene.sources)
        split = pieces.split(sources[scene.module])
        now = [other for other in split if other.line in statement.lines][:1]
        scene = replace(scene, sources=sources, statements=now)
        if all(other.readable for other in now):
            trees = [pieces.parse_alone(scene.source.text[other.span]) for other in now]
            if not any(
                oddities.is_odd(node) for tree in trees for node in getattr(tree, "body", [])
            ):
                lines = {number: text for edit in made for number, text in edit.lines.items()}
                advice = "; and ".join(edit.advice for edit in made)
                habit = tuple(edit.habit for edit in made)
                yield replace(made[0], lines=lines, advice=advice, habit=habit)
            return


def _emptied(module: str, source: Source, line: int = 1) -> Edit:
    """The last resort: set the whole file aside. Its header is kept, as comments."""
    header = [f"# {text}" for text in remarks.header(source.text)]
    lines = dict(zip(range(1, len(source.lines) + 1), chain(header, repeat("")), strict=False))
    return Edit(Way.ASIDE, module, line, lines, habit=WHOLE_FILE)
