"""Near misses of indentation: one statement, or one block, at the wrong depth."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from pokerlab.checker.judges.style import steps, usual_step
from pokerlab.checker.lexer import Statement
from pokerlab.checker.mending import oddities
from pokerlab.checker.mistakes.edits import Edit, Way
from pokerlab.checker.source import Source

_REACH = 40  # Statements before a misfit that may be the cause of it.
_FOLLOWS = {
    "elif": ("if", "elif"),
    "else": ("if", "elif", "for", "while", "except"),
    "except": ("try", "except"),
    "finally": ("try", "except", "else"),
}


def misfits(statements: Sequence[Statement]) -> list[int]:
    """List the places of the statements whose indentation Python would refuse."""
    found = []
    open_blocks = {"": ""}  # Each depth, and the first word of the latest statement there.
    expects_block = False
    for place, statement in enumerate(statements):
        indent, innermost = statement.indent, list(open_blocks)[-1]
        is_deeper = indent.startswith(innermost) and indent != innermost
        fits = is_deeper if expects_block else indent in open_blocks
        if statement.keyword in _FOLLOWS:
            fits = fits and open_blocks.get(indent) in _FOLLOWS[statement.keyword]
        if not fits:
            found.append(place)
        if indent in open_blocks or is_deeper:
            open_blocks = {i: word for i, word in open_blocks.items() if indent.startswith(i)}
            open_blocks[indent] = statement.keyword
        expects_block = statement.opens
    return found + [len(statements) - 1] * expects_block


def _flaws(statements: Sequence[Statement], step: str) -> tuple[int, int]:
    return len(misfits(statements)), sum(own != step for _, own in steps(statements))


def edits(
    module: str, source: Source, statements: Sequence[Statement], place: int, reach: int = _REACH
) -> Iterator[Edit]:
    """Yield the moves, at a place or before it, that leave the file's indentation most regular."""
    step = usual_step(statements)
    deepest = max(
        len(s.indent.expandtabs(len(step))) for s in statements[max(0, place - 1) : place + 2]
    )
    levels = [step * n for n in range(deepest // len(step.expandtabs(len(step))) + 2)]
    moves = []
    for first in range(place, max(-1, place - reach - 1), -1):
        old = statements[first].indent
        for end in _ends(statements, first):
            for new in (level for level in levels if level != old):
                moved = [
                    s._replace(indent=new + s.indent.removeprefix(old))
                    for s in statements[first:end]
                ]
                flaws = _flaws([*statements[:first], *moved, *statements[end:]], step)
                moves.append((flaws, first, end, new))

    odd = oddities.count(source.nodes)
    now = _flaws(statements, step)
    least = min((flaws for flaws, *_ in moves), default=now)
    for flaws, first, end, new in moves:
        if flaws == least and flaws <= now:
            edit = _moved(module, source, statements[first:end], new, step)
            after = edit.apply({module: source})[module]
            misplaced = (
                node.lineno for parent in after.nodes for node in oddities.misplaced(parent)
            )
            if edit.lines.keys().isdisjoint(misplaced):
                yield replace(edit, doubt=(oddities.count(after.nodes) - odd, *edit.doubt))


def _ends(statements: Sequence[Statement], first: int) -> set[int]:
    """A statement moves alone, with its block, or with all that follows at its depth."""
    own = statements[first].indent
    later = list(enumerate(statements))[first + 1 :]
    block = next((n for n, s in later if len(s.indent) <= len(own)), len(statements))
    rest = next((n for n, s in later if len(s.indent) < len(own)), len(statements))
    kin = next(
        (n for n, s in later if s.indent == own and s.keyword != statements[first].keyword), rest
    )
    return {first + 1, block, rest, min(kin, rest)}


def _moved(module: str, source: Source, moving: Sequence[Statement], new: str, step: str) -> Edit:
    old, first, last = moving[0].indent, moving[0].line, moving[-1].line
    lines = {s.line: new + source.lines[s.line - 1].removeprefix(old) for s in moving}
    width = 4 if step == "\t" else len(step)
    shift = len(new.expandtabs(width)) - len(old.expandtabs(width))
    way = "further" if shift > 0 else "less"
    if set(old) - set(step):
        way = f"with {'tabs' if step == chr(9) else 'spaces'}, like the others"
    what = "this line" if first == last else f"this line and those down to line {last}"
    # The fewer lines move the better, and best is one that is only a space or so out.
    doubt = len(moving), abs(shift) >= width / 2
    return Edit(
        Way.INDENT, module, first, lines, f"{what} should be indented {way}", (old, new), doubt
    )
