"""What a named mistake is, and how one is found.

A form is Python with gaps, and is matched on tokens, so that spacing cannot matter. The gaps are
NAME, NUMBER, TEXT (a string), VALUE (such as `hand._cards[0].rank`) and ANY (anything with matched
brackets); a digit tells two of a kind apart. START and END are the ends of the statement.
"""

import ast
import keyword
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from pokerlab.checker import lexer
from pokerlab.checker.lexer import Statement, Token
from pokerlab.checker.mending.edits import Change, Edit, Way, new_lines
from pokerlab.checker.mending.names import Names
from pokerlab.checker.source import Source, Sources

_GAP = re.compile(r"(?:NAME|NUMBER|TEXT|VALUE|ANY)\d?")
_KINDS = {"NAME": "name", "NUMBER": "number", "TEXT": "string"}
_MAX_TOKENS = 200  # A longer statement is not searched.


@dataclass(frozen=True)
class Scene:
    """Where a mistake is looked for."""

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

    def before(self, node: ast.stmt | ast.expr, text: str) -> Change:
        start, _ = self.span(node)
        return Change(start, start, text)

    def after(self, node: ast.stmt | ast.expr, text: str) -> Change:
        _, end = self.span(node)
        return Change(end, end, text)


@dataclass(frozen=True)
class Match:
    scene: Scene
    statement: Statement
    gaps: Mapping[str, str]

    def __getitem__(self, gap: str) -> str:
        """What stands in a gap, without its spaces."""
        return "".join(self.gaps.get(gap, "").split())

    @property
    def above(self) -> list[Statement]:
        """The file's statements before this one."""
        return [other for other in self.scene.source.statements if other.line < self.statement.line]


@dataclass(frozen=True, eq=False)
class Mistake:
    advice: str
    example: tuple[str, str]  # As it is typed, and as it is mended. A test tries each.
    forms: Mapping[str, str] = field(default_factory=dict)  # From the wrong one to the right.
    when: Callable[[Match], object] = lambda match: True
    find: Callable[[Scene], Iterable[Change]] = lambda scene: ()  # For what no form can say.
    literal: bool = True  # See Edit.

    def changes(self, scene: Scene) -> Iterator[Change]:
        yield from self.find(scene)
        text = scene.source.text
        for wrong, right in self.forms.items():
            parts = [token.text for token in lexer.tokens(wrong)]
            fixed = {part for part in parts if not _GAP.match(part)} - {"START", "END"}
            for statement in scene.statements:
                tokens = statement.tokens
                if len(tokens) > _MAX_TOKENS or not fixed <= {token.text for token in tokens}:
                    continue
                for first in range(len(tokens)):
                    for end, spans in _matches(parts, tokens, first):
                        gaps = {
                            g: text[tokens[a].start : tokens[b - 1].end]
                            for g, (a, b) in spans.items()
                        }
                        if self.when(Match(scene, statement, gaps)):
                            new = _GAP.sub(lambda gap, gaps=gaps: gaps[gap[0]], right)  # type: ignore[misc]
                            yield _spaced(text, tokens[first].start, tokens[end - 1].end, new)
                            break

    def edit(self, scene: Scene) -> Edit | None:
        """Mend it wherever it is in the scene: a habit is one slip."""
        if not (lines := new_lines(scene.source, self.changes(scene))):
            return None
        return Edit(
            Way.NAMED, scene.module, min(lines), lines, self.advice, self, literal=self.literal
        )


def _spaced(text: str, start: int, end: int, new: str) -> Change:
    """Keep a new keyword apart from its neighbours, as in a&&b."""
    if keyword.iskeyword(new):
        left = "" if text[start - 1 : start] in " \t\n([" else " "
        new = left + new + ("" if text[end : end + 1] in " :,)]\n" else " ")
    return Change(start, end, new)


Spans = dict[str, tuple[int, int]]


def _matches(parts: list[str], tokens: Sequence[Token], at: int) -> Iterator[tuple[int, Spans]]:
    """Yield each way in which the parts match from a place: the end, and what fills each gap."""
    if not parts:
        yield at, {}
        return
    for middle in _ends(parts[0], tokens, at):
        for end, spans in _matches(parts[1:], tokens, middle):
            yield end, spans | ({parts[0]: (at, middle)} if _GAP.match(parts[0]) else {})


def _ends(part: str, tokens: Sequence[Token], at: int) -> list[int]:
    """List where one part of a form may end, if it starts at this place."""
    if part in ("START", "END"):
        return [at] if at == (0 if part == "START" else len(tokens)) else []
    if at == len(tokens):
        return []
    gap, token = part.rstrip("123"), tokens[at]
    if gap == "ANY":
        return list(_balanced(tokens, at))
    if not _GAP.match(part):
        return [at + 1] if token.text == part else []
    if keyword.iskeyword(token.text):
        return []
    if gap in _KINDS:
        return [at + 1] if token.kind == _KINDS[gap] else []
    if token.kind == "mark" or (at and tokens[at - 1].text == "."):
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
