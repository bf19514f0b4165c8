"""Making a file readable, one fault at a time. Nothing is run here."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from pokerlab.checker.lexer import Statement
from pokerlab.checker.mending import indents, oddities, punctuation
from pokerlab.checker.mistakes import statements as pieces
from pokerlab.checker.mistakes import table as named
from pokerlab.checker.mistakes.edits import Edit, Way, least_doubtful
from pokerlab.checker.mistakes.names import Names
from pokerlab.checker.mistakes.patterns import Mistake, Scene
from pokerlab.checker.scoring import skipping as asides
from pokerlab.checker.source import Source, Sources

MAX_FAULTS = 100  # A file with more is set aside whole.
MAX_LINES = 1500  # In a longer file, no edit is looked for.
_OTHER_FORMATS = {
    "{\\rtf": "RTF",
    "PK\3\4": "a Word file or a zip",
    "%PDF": "PDF",
    "<!DOCTYPE": "a web page",
    "<html": "a web page",
}


class Unreadable(NamedTuple):
    line: int
    complaint: str
    edits: list[Edit]  # Its possible readings.
    stub: Edit  # What stands in its place if it is set aside.


def first_fault(module: str, sources: Sources, names: Names, so_far: int) -> Unreadable:
    """`so_far` counts the faults that the file has had before this one."""
    source = sources[module]
    assert source.error
    for start, kind in _OTHER_FORMATS.items():
        if source.text.startswith(start):
            complaint = f"the file is saved as {kind}, not as plain text. Save it from your editor"
            return Unreadable(1, complaint, [], _emptied(module, source))
    statements = pieces.split(source)
    if not statements or so_far >= MAX_FAULTS:
        return Unreadable(1, source.error.msg, [], _emptied(module, source))
    place = _faults(source, statements)[0]
    statement = statements[place]

    def best(edits: Iterable[Edit]) -> list[Edit]:
        """Keep those that leave the fewest faults, if that is fewer than there are."""
        left = [(_left(edit.apply(sources)[module], statement), edit) for edit in edits]
        fewest = min((count for count, _ in left), default=0)
        return [edit for count, edit in left if count == fewest < _left(source, statement)]

    if source.length > MAX_LINES:
        edits = []
    elif statement.readable:
        edits = best(
            punctuation.edits(module, source, statements[place - 1], names)
        )  # As in `if a:s`.
        edits = edits or best(indents.edits(module, source, statements, place))
    else:
        typed = Scene(module, sources, names, [statement])
        edits = best(_named(typed, typed, named.UNREADABLE))
        edits = edits or best(_guesses(typed))

    nearby = [other.indent for other in statements[max(0, place - 1) : place + 2]]
    depths = list(dict.fromkeys([statement.indent, *nearby, nearby[0] + "    "]))
    stubs = list(asides.stubs(module, source, statement, depths))
    if statement.readable and statements[place - 1].opens:  # It may be a heading with no block.
        stubs[:0] = asides.stubs(module, source, statements[place - 1], nearby[:1])
    stub = next(iter(best(stubs)), None) or _emptied(module, source, statement.line)
    error = pieces.parse_alone(source.text[statement.span])
    error = error if isinstance(error, SyntaxError) else source.error
    return Unreadable(statement.line, _complaint(error, edits), least_doubtful(edits), stub)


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


def _named(
    typed: Scene, scene: Scene, rows: Sequence[Mistake], made: Sequence[Edit] = ()
) -> Iterator[Edit]:
    """Mend the named mistakes in one statement until it is readable. It may lack a symbol too.

    `typed` is the statement as the student has it, and `scene` is it after the edits `made`.
    """
    (statement,) = scene.statements
    found = ((place, edits) for place, row in enumerate(rows) if (edits := row.edits(scene)))
    place, edits = next(found, (len(rows), []))
    if made and made[-1].way is Way.NAMED and not edits:
        edits = _last_symbol(typed, scene)
    for edit in edits:
        sources, every = edit.apply(scene.sources), [*made, edit]
        split = pieces.split(sources[scene.module])
        now = [other for other in split if other.line in statement.lines][:1]
        trees = [pieces.parse_alone(sources[scene.module].text[other.span]) for other in now]
        if not all(other.readable for other in now):
            after = replace(scene, sources=sources, statements=now)
            yield from _named(typed, after, rows[place + 1 :], every)
        elif not any(oddities.is_odd(node) for tree in trees for node in getattr(tree, "body", [])):
            lines = {number: text for one in every for number, text in one.lines.items()}
            advice = "; and ".join(one.advice for one in every)
            yield replace(every[0], lines=lines, advice=advice, habit=tuple(e.habit for e in every))


def _last_symbol(typed: Scene, scene: Scene) -> list[Edit]:
    """Guess at the one symbol that a statement still needs, once its named mistakes are mended."""
    # If a guess alone mends what was typed, the named mistakes were none.
    enough = {edit.habit for edit in _guesses(typed)}
    likely = [edit for edit in least_doubtful(_guesses(scene)) if edit.habit not in enough]
    # In a line of another language, a symbol that Python lacks may well have had a meaning.
    return [edit for edit in likely if not _drops_text(edit, scene.source)]


def _guesses(scene: Scene) -> Iterator[Edit]:
    (statement,) = scene.statements
    return punctuation.edits(scene.module, scene.source, statement, scene.names)


def _drops_text(edit: Edit, source: Source) -> bool:
    return any(len(new) < len(source.lines[line - 1]) for line, new in edit.lines.items())


def _complaint(error: SyntaxError, edits: Sequence[Edit]) -> str:
    """Name the mistake if it has a name. Otherwise give Python's words, and where it stopped."""
    if edits and edits[0].way is Way.NAMED:
        return edits[0].advice
    words = error.msg.split(". ")[0].rstrip(".")
    rest = (error.text or "")[(error.offset or 1) - 1 :]
    culprit = re.match(r"\w{1,40}|[^\w\s`]", rest) if words == "invalid syntax" else None
    return f"{words}, at `{culprit[0]}`" if culprit else words


def _emptied(module: str, source: Source, line: int = 1) -> Edit:
    """The last resort: set the whole file aside."""
    lines = dict.fromkeys(range(1, len(source.lines) + 1), "")
    return Edit(Way.ASIDE, module, line, lines, blanks_the_file=True)
