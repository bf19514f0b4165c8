"""Reading a table of counts out of whatever a student's script printed."""

import re
from collections.abc import Iterator

from pokerlab.assignment.vocabulary import NAMED
from pokerlab.ranking import Category

_TOKEN = re.compile(
    r"(?P<other>royal[ _-]?flush(?:es)?|unclassified)"
    rf"|(?<![a-z0-9])(?:{NAMED})(?![a-z])"
    r"|(?P<number>(?<![0-9])[0-9]{1,9}(?:[,.'\u00a0\u202f][0-9]{1,9})*)"
)
_COLOUR = re.compile(r"\x1b\[[0-9;]{0,20}[a-zA-Z]")
_LAST_LINES = 200
_LONGEST_LINE = 200
_MOST_ROWS = 60  # Of one table.

Table = dict[Category, set[int]]
_Token = Category | set[int] | None  # A name, the ways to read a number, or some other name.


def _numbers(text: str) -> set[int]:
    """4,226 may be one number or two. 4226.0 is a count, and 42.26 is not."""
    pieces = [re.fullmatch(r"([0-9]+)(?:\.0+)?", piece) for piece in text.split(",")]
    numbers = {int(piece[1]) for piece in pieces if piece}
    if re.fullmatch(r"[0-9]{1,3}\D[0-9]{3}(?:\.0+)?", text):
        numbers.add(int(re.sub(r"\D", "", re.sub(r"(?<=[0-9]{3})\.0+$", "", text))))
    return numbers


def _tokens(line: str) -> Iterator[_Token]:
    for match in _TOKEN.finditer(line):
        if match.lastgroup == "number":
            yield _numbers(match[0])
        else:
            yield Category.__members__.get(match.lastgroup or "")


def _read(rows: list[list[_Token]], step: int, across_lines: bool) -> Table:
    """Give each name the numbers that follow it (step 1) or lead up to it (step -1)."""
    table: Table = {}
    name = None
    for row in rows[::step]:
        name = name if across_lines else None
        for token in row[::step]:
            if not isinstance(token, set):
                name = token
            elif name:
                table.setdefault(name, set()).update(token)
    return table


def _read_columns(rows: list[list[_Token]]) -> Table:
    """Read a row of names above a row of numbers."""
    table: Table = {}
    for row in rows[1:]:
        for name, token in zip(reversed(rows[0]), reversed(row), strict=False):
            if isinstance(name, Category) and isinstance(token, set):
                table.setdefault(name, set()).update(token)
    return table


def tables(output: str) -> Iterator[list[Table]]:
    """Yield the ways to read each table, which is a run of lines in which no name repeats."""
    rows: list[list[_Token]] = []
    for line in [*_COLOUR.sub("", output).lower().splitlines(), None]:
        row = [*Category] if line is None else list(_tokens(line))
        names = {token for token in row if isinstance(token, Category)}
        repeats = [n for n, old in enumerate(rows) if any(name in old for name in names)]
        if repeats:
            yield [
                *(_read(rows, step, across_lines=False) for step in (1, -1)),
                _read(rows, 1, across_lines=True),
                _read_columns(rows),
            ]
            del rows[: repeats[-1] + 1]
        if names or (row and 0 < len(rows) < _MOST_ROWS):
            rows.append(list(row))


def labelled_numbers(output: str) -> set[int]:
    """Collect the numbers near the end of the output that share a line with a word."""
    lines = (line[:_LONGEST_LINE] for line in output.splitlines()[-_LAST_LINES:])
    labelled = (line for line in lines if re.search(r"[^\W\d]", line))
    return {int(number) for line in labelled for number in re.findall(r"\b[0-9]{1,9}\b", line)}
