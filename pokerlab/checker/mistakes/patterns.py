"""A row of the table of named mistakes, and matching its forms against code.

A form is Python code with wildcards. It is matched on tokens, so spacing does not matter. The
wildcards are NAME, NUMBER, TEXT (a string), VALUE (such as `hand._cards[0].rank`) and ANY (anything
with balanced brackets). Add a digit to use one twice. START and END match the statement's ends.
"""

import ast
import keyword
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from pokerlab.checker.mistakes.edits import Edit, Replacement, new_lines
from pokerlab.checker.mistakes.names import Names
from pokerlab.checker.probe.values import clipped
from pokerlab.checker.reading import lexer
from pokerlab.checker.reading.lexer import Statement, Token
from pokerlab.checker.reading.source import Source, Sources

_WILDCARD = re.compile(r"(?:NAME|NUMBER|TEXT|VALUE|ANY)\d?")
_KINDS = {"NAME": "name", "NUMBER": "number", "TEXT": "string"}
_MAX_TOKENS = 200  # A longer statement is not searched.
_LONGEST = 50  # Characters that advice quotes.


@dataclass(frozen=True)
class Context:
    """The statements to search for a mistake, and the program that they belong to."""

    module: str
    sources: Sources
    names: Names
    statements: Sequence[Statement]

    @property
    def source(self) -> Source:
        return self.sources[self.module]

    def span(self, node: ast.stmt | ast.expr) -> tuple[int, int]:
        def offset(line: int, column: int) -> int:
            above = sum(len(text) + 1 for text in self.source.lines[: line - 1])
            return above + len(
                self.source.lines[line - 1].encode()[:column].decode(errors="ignore")
            )

        end = node.end_lineno or node.lineno, node.end_col_offset or 0
        return offset(node.lineno, node.col_offset), offset(*end)

    def before(self, node: ast.stmt | ast.expr, text: str) -> Replacement:
        start, end = self.span(node)
        return Replacement(start, start, text, self.source.text[start:end])

    def after(self, node: ast.stmt | ast.expr, text: str) -> Replacement:
        start, end = self.span(node)
        return Replacement(end, end, text, self.source.text[start:end])


@dataclass(frozen=True)
class Match:
    context: Context
    statement: Statement
    wildcards: Mapping[str, str]

    def __getitem__(self, wildcard: str) -> str:
        """Return the code that a wildcard matched, without its spaces."""
        return "".join(self.wildcards.get(wildcard, "").split())

    @property
    def above(self) -> list[Statement]:
        """The file's statements before this one."""
        return [
            other for other in self.context.source.statements if other.line < self.statement.line
        ]


@dataclass(frozen=True, eq=False)
class Mistake:
    advice: str
    example: tuple[str, str]  # Wrong code, and the same code fixed. A test runs each example.
    forms: Mapping[str, str] = field(default_factory=dict)  # Each wrong form, and its fix.
    when: Callable[[Match], object] = lambda match: True
    find: Callable[[Context], Iterable[Replacement]] = (
        lambda context: ()
    )  # If no form can match it.
    is_literal: bool = True  # See Edit.
    specific_advice: str = ""  # OLD is replaced by the student's code, and NEW by the fix.

    def edit(self, context: Context) -> Edit | None:
        """Fix the mistake wherever it is in the context, since a repeated mistake is one slip."""
        changes = [*self.find(context), *self._in(context)]
        if not changes or not (lines := new_lines(context.source, changes)):
            return None
        first = min(changes)
        old, new = (
            clipped(" ".join(text.split()), _LONGEST) for text in (first.subject, first.new)
        )
        advice = _filled(self.specific_advice, {"OLD": old, "NEW": new}) or self.advice
        return Edit(
            context.module,
            min(lines),
            self.advice,
            lines,
            advice=advice,
            is_literal=self.is_literal,
        )

    def _in(self, context: Context) -> list[Replacement]:
        found: list[Replacement] = []
        for wrong, right in self.forms.items():
            parts = [token.text for token in lexer.tokens(wrong)]
            fixed = {part for part in parts if not _WILDCARD.match(part)} - {"START", "END"}
            for statement in context.statements:
                tokens = statement.tokens
                if len(tokens) <= _MAX_TOKENS and fixed <= {token.text for token in tokens}:
                    starts = range(len(tokens))
                    found += filter(
                        None, (self._at(context, statement, n, parts, right) for n in starts)
                    )
        return found

    def _at(
        self, context: Context, statement: Statement, first: int, parts: list[str], right: str
    ) -> Replacement | None:
        text, tokens = context.source.text, statement.tokens
        for end, spans in _matches(parts, tokens, first):
            wildcards = {
                wildcard: text[tokens[a].start : tokens[b - 1].end]
                for wildcard, (a, b) in spans.items()
            }
            if self.when(Match(context, statement, wildcards)):
                return _spaced(
                    text, tokens[first].start, tokens[end - 1].end, _filled(right, wildcards)
                )
        return None


def _filled(form: str, wildcards: Mapping[str, str]) -> str:
    return (
        re.sub("|".join(wildcards), lambda wildcard: wildcards[wildcard[0]], form)
        if wildcards
        else form
    )


def _spaced(text: str, start: int, end: int, new: str) -> Replacement:
    """Put spaces around a new keyword where it needs them, as when fixing a&&b."""
    if keyword.iskeyword(new):
        left = "" if text[start - 1 : start] in " \t\n([" else " "
        new = left + new + ("" if text[end : end + 1] in " :,)]\n" else " ")
    return Replacement(start, end, new, text[start:end])


Spans = dict[str, tuple[int, int]]


def _matches(parts: list[str], tokens: Sequence[Token], at: int) -> Iterator[tuple[int, Spans]]:
    """Yield each match of the parts from a token: where it ends, and each wildcard's tokens."""
    if not parts:
        yield at, {}
        return
    for middle in _ends(parts[0], tokens, at):
        for end, spans in _matches(parts[1:], tokens, middle):
            yield end, spans | ({parts[0]: (at, middle)} if _WILDCARD.match(parts[0]) else {})


def _ends(part: str, tokens: Sequence[Token], at: int) -> list[int]:
    """List where one part of a form may end, if it starts at this token."""
    if part in ("START", "END"):
        return [at] if at == (0 if part == "START" else len(tokens)) else []
    if at == len(tokens):
        return []
    wildcard, token = part.rstrip("123"), tokens[at]
    if wildcard == "ANY":
        return list(_balanced(tokens, at))
    if not _WILDCARD.match(part):
        return [at + 1] if token.text == part else []
    if keyword.iskeyword(token.text):
        return []
    if wildcard in _KINDS:
        return [at + 1] if token.kind == _KINDS[wildcard] else []
    if token.kind == "op" or (at and tokens[at - 1].text == "."):
        return []
    ends = [at + 1]
    while ends[-1] + 1 < len(tokens) and tokens[ends[-1]].text in (".", "(", "["):
        is_dot = tokens[ends[-1]].text == "."
        ends.append(ends[-1] + 2 if is_dot else next(_balanced(tokens, ends[-1]), len(tokens)))
    return ends[::-1]


def _balanced(tokens: Sequence[Token], at: int) -> Iterator[int]:
    depth = 0
    for end, token in enumerate(tokens[at:], at + 1):
        depth += lexer.depth([token])
        if depth < 0:
            return
        if depth == 0:
            yield end
