"""The comments and docstrings of a file, found even if it has a syntax error."""

import functools
import re
from typing import NamedTuple

from pokerlab.assignment.rubric import REQUIRED
from pokerlab.assignment.starter import starter_text
from pokerlab.checker.analysis.header import LABELS, is_field
from pokerlab.checker.reading import lexer

_LONGEST = 200  # Only this many characters of a line are examined.
_MAX_HEADER = 100  # The most comments, and lines of each, in which to look for the header.
_WORD = re.compile(r"[^\W\d_]+")
# Thai, Chinese, Japanese and some other scripts put no spaces between their words.
_FIRST_UNSPACED, _LAST_UNSPACED = "\u0e00", "\ud7ff"
_MIN_WORDS, _MIN_UNSPACED_LETTERS = 2, 4  # For a comment to count.
_CODE = re.compile(
    r"(?:if|elif|for|while|def|class)\b.*[=(\[.].*:$|(?:from \w+ )?import [\w.*]+$"
    r"|return \S*[.(\[]\w|[\w.\[\]]+ *[-+]?= *\S*[\w)\]]$|[\w.]+\(.*\)$|[\w.]+ = \S+[(\[]"
)


class Comment(NamedTuple):
    """A comment, a docstring, or a string assigned to a name such as __author__."""

    line: int
    lines: list[str]
    on_top: bool  # It comes before all code except imports, so it may be part of the header.
    in_first_block: bool  # No blank line or code separates it from the file's first comment.
    below_code: bool  # It comes after the first import.


@functools.lru_cache(32)
def comments_in(text: str) -> list[Comment]:
    """List a file's comments and docstrings, in order."""
    tokens, first_import, first_code = _scan(text)
    found: list[Comment] = []
    was_comment = False
    for token, label in tokens:
        on_top = token.start < first_code
        follows = was_comment and token.kind == "comment" and found[-1].line == token.line - 1
        first_block = on_top and (not found or (follows and found[-1].in_first_block))
        lines = [(label + line)[:_LONGEST] for line in _lines_of(token)]
        found.append(Comment(token.line, lines, on_top, first_block, token.start > first_import))
        was_comment = token.kind == "comment"
    return found


def _scan(text: str) -> tuple[list[tuple[lexer.Token, str]], int, int]:
    """Return the comment tokens, and the offsets of the first import and the first other code.

    Each token comes with a label: "author: " for the string in `__author__ = "..."`, or else "".
    """
    tokens = [(token, "") for token in lexer.tokens(text) if token.kind == "comment"]
    first_import = first_code = len(text)
    for statement in lexer.statements(text):
        first, last = statement.tokens[0], statement.tokens[-1]
        dunder = re.fullmatch(r"__(\w+)__", first.text)
        if first is last and first.text.endswith(('"""', "'''")):
            tokens.append((first, ""))
        elif dunder and last.kind == "string":
            tokens.append((last, f"{dunder[1]}: "))
        elif first.text in ("import", "from"):
            first_import = min(first_import, first.start)
        else:
            first_code = min(first_code, first.start)
    tokens.sort(key=lambda labelled: labelled[0].start)
    return tokens, first_import, first_code


def _lines_of(token: lexer.Token) -> list[str]:
    """Return the lines that have text, without quotes, # signs, decoration or extra spaces."""
    text = token.text.lstrip("rRuU") if token.kind == "string" else token.text
    lines = (" ".join(line.strip("#\"'*=~ \t").split()) for line in text.split("\n"))
    return [line for line in lines if line]


@functools.cache
def _starter_comments() -> set[str]:
    sources = (starter_text(f"{module}.py") for module in REQUIRED)
    return {line for text in sources for comment in comments_in(text) for line in comment.lines}


def header(text: str) -> list[str]:
    """Return the lines that may be part of the header, leaving out the starter's own comments.

    A header may be above the imports or below them. If it starts above them, a line below them
    counts only if it is recognisably a header field, such as a date.
    """
    top = [comment for comment in comments_in(text) if comment.on_top]
    starts_above = any(is_field(line) for r in top if not r.below_code for line in r.lines)
    return [
        line
        for comment in top[:_MAX_HEADER]
        for line in comment.lines[:_MAX_HEADER]
        if is_field(line)
        or not (line in _starter_comments() or (starts_above and comment.below_code))
    ]


def line_of_label(text: str, field: str) -> int | None:
    """Find the line of the header that is labelled as this field, and so should have it."""
    ends = [one.line + len(one.lines) + 1 for one in comments_in(text) if one.on_top]
    lines = enumerate(text.split("\n")[: max(ends, default=0)], 1)
    return next((number for number, line in lines if LABELS[field].search(line[:_LONGEST])), None)


def own_comments(text: str) -> int:
    """Count the student's comments, except the header, the starter's, and commented-out code."""
    found = comments_in(text)
    has_header = any(is_field(line) for r in found if r.in_first_block for line in r.lines)

    def is_own(line: str, comment: Comment) -> bool:
        long_enough = (
            len(_WORD.findall(line)) >= _MIN_WORDS
            or sum(_FIRST_UNSPACED <= letter <= _LAST_UNSPACED for letter in line)
            >= _MIN_UNSPACED_LETTERS
        )
        in_header = (has_header and comment.in_first_block) or (comment.on_top and is_field(line))
        return (
            long_enough
            and not in_header
            and line not in _starter_comments()
            and not _CODE.match(line)
        )

    return sum(any(is_own(line, comment) for line in comment.lines) for comment in found)
