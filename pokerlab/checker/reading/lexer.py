"""Python text as tokens and statements. Unlike Python's own lexer, this reads broken code too."""

import functools
import re
from collections.abc import Sequence
from typing import NamedTuple

OPENING, CLOSING = ("(", "[", "{"), (")", "]", "}")

ONE_LINE_STRING = r""""(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"""
# Since Python 3.12, an f-string's braces may hold the string's own kind of quote.
FIELD = rf"""\{{(?!\{{)(?:{ONE_LINE_STRING}|[^{{}}"'\n]|\{{[^{{}}\n]*\}})*\}}"""
_STRINGS = (
    r'''[a-zA-Z]{0,2}"""(?:\\.|[^\\])*?(?:"""|\Z)''',
    r"""[a-zA-Z]{0,2}'''(?:\\.|[^\\])*?(?:'''|\Z)""",
    rf'''[fF]"(?:\{{\{{|{FIELD}|\\.|[^"\\\n{{])*"''',
    rf"""[fF]'(?:\{{\{{|{FIELD}|\\.|[^'\\\n{{])*'""",
    # One that is never closed ends with its line.
    r"""[a-zA-Z]{0,2}"(?:\\.|[^"\\\n])*"?""",
    r"""[a-zA-Z]{0,2}'(?:\\.|[^'\\\n])*'?""",
)
_STRING = "|".join(_STRINGS)
_TOKEN = re.compile(
    r"(?P<newline>\n)|(?P<comment>#[^\n]*)"
    rf"""|(?P<string>(?=(?i:[rbuf]|rb|br|rf|fr)?["'])(?:{_STRING}))"""
    r"|(?P<number>\d\w*)|(?P<name>\w+)|(?P<op>[-+*/%<>=!]=|->|//|\*\*|[^ \t\f\r])",
    re.DOTALL,
)


class Token(NamedTuple):
    kind: str  # "comment", "string", "number", "name" or "op".
    text: str
    start: int  # In the whole text.
    line: int

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def last_line(self) -> int:
        return self.line + self.text.count("\n")

    @property
    def fields(self) -> list[re.Match[str]]:
        """The pieces of code in an f-string, with their braces."""
        is_f_string = self.kind == "string" and self.text[0] in "fF"
        return list(re.finditer(FIELD, self.text)) if is_f_string else []


@functools.lru_cache(16)
def tokens(text: str) -> list[Token]:
    found, line = [], 1
    for match in _TOKEN.finditer(text):
        kind = match.lastgroup or ""
        if kind != "newline":
            found.append(Token(kind, match[0], match.start(), line))
        if kind in ("newline", "string"):
            line += match[0].count("\n")
    return found


@functools.lru_cache(16)
def rows(text: str) -> list[list[Token]]:
    """Group the tokens by line, without the comments. A long string stays in one row."""
    found: list[list[Token]] = []
    last_line = 0
    for token in tokens(text):
        if token.kind != "comment":
            if token.line > last_line:
                found.append([])
            found[-1].append(token)
            last_line = token.last_line
    return found


def depth(row: Sequence[Token]) -> int:
    """Count the brackets that are left open."""
    return sum((token.text in OPENING) - (token.text in CLOSING) for token in row)


def end_of_statement(rows: Sequence[Sequence[Token]], first: int) -> int:
    """Find the row after a statement, going by its brackets and backslashes."""
    still_open = 0
    for number in range(first, len(rows)):
        still_open += depth(rows[number])
        if still_open <= 0 and rows[number][-1].text != "\\":
            return number + 1
    return len(rows)


class Statement(NamedTuple):
    """A simple statement, or the heading of a block."""

    tokens: Sequence[Token]
    indent: str
    opens: bool  # It is the header of a block.
    parses: bool = True  # On its own, it has no syntax error.

    @property
    def line(self) -> int:
        return self.tokens[0].line

    @property
    def lines(self) -> range:
        return range(self.line, self.tokens[-1].last_line + 1)

    @property
    def span(self) -> slice:
        return slice(self.tokens[0].start, self.tokens[-1].end)

    @property
    def keyword(self) -> str:
        return self.tokens[0].text


def indent_of(text: str, first: Token) -> str:
    return text[text.rfind("\n", 0, first.start) + 1 : first.start]


def statements(text: str) -> list[Statement]:
    """Split text that has no syntax error. mistakes/statements.py splits any text."""
    all_rows = rows(text)
    found, first = [], 0
    while first < len(all_rows):
        end = end_of_statement(all_rows, first)
        own = [token for row in all_rows[first:end] for token in row]
        found.append(Statement(own, indent_of(text, own[0]), own[-1].text == ":"))
        first = end
    return found
