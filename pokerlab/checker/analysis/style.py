"""Comments, indentation and headers: which files fall short."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from pokerlab.assignment.rubric import FILES_FOR_FULL_STYLE
from pokerlab.assignment.settings import Assignment
from pokerlab.checker.analysis import comments
from pokerlab.checker.reading.lexer import Statement
from pokerlab.checker.reading.source import Source, Sources, is_begun

_ALLOWED_STEPS = ("\t", *(" " * width for width in range(2, 9)))
_COMMENTS_NEEDED = {"pokerhand": 3}  # One in any other file.


class Block(NamedTuple):
    line: int  # Its first.
    step: str  # How much further it is indented than its heading.
    is_a_definition: bool  # It is the body of a class or a function.


def begun_files(sources: Sources, assignment: Assignment) -> Sources:
    """Only the files that the student has worked on are judged for comments and indentation."""
    return {module: sources[module] for module in assignment.written if is_begun(module, sources)}


def share_earned(files_begun: int, assignment: Assignment) -> float:
    """The share of the marks for comments and indentation that this much work can earn."""
    enough = min(FILES_FOR_FULL_STYLE, len(assignment.written))
    return min(1, files_begun / enough)


def comments_lacking(module: str, source: Source) -> int:
    return max(0, _COMMENTS_NEEDED.get(module, 1) - comments.own_comments(source.text))


def blocks(statements: Sequence[Statement]) -> list[Block]:
    return [
        Block(
            inner.line, inner.indent.removeprefix(outer.indent), outer.keyword in ("def", "class")
        )
        for outer, inner in pairwise(statements)
        if outer.opens
    ]


def usual_step(statements: Sequence[Statement]) -> str:
    """Go by the classes and functions: one long `elif` chain could outvote the rest of a file."""
    allowed = [block for block in blocks(statements) if block.step in _ALLOWED_STEPS]
    voters = [block for block in allowed if block.is_a_definition] or allowed
    votes = Counter(block.step for block in voters)
    return max(votes, key=votes.__getitem__, default="    ")


def uneven_block(source: Source) -> Block | None:
    usual = usual_step(source.statements)
    return next((block for block in blocks(source.statements) if block.step != usual), None)
