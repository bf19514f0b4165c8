"""One file of a student's, as text, with whatever Python cannot read set aside."""

import ast
import functools
import re
import threading
import warnings
from collections.abc import Mapping
from dataclasses import dataclass

from pokerlab.checker import dialects
from pokerlab.text import decode

_COMPILED_AS = "<student>"
warnings.filterwarnings("ignore", module=_COMPILED_AS)
_parsing = threading.Lock()  # Some releases of Python 3.11 fail when two threads parse at once.


@dataclass(frozen=True)
class Source:
    name: str  # As the student named it.
    text: str

    @classmethod
    def read(cls, name: str, data: bytes) -> "Source":
        return cls(name, decode(data))

    @functools.cached_property
    def _compiled(self) -> tuple[str, SyntaxError | None]:
        error = syntax_error(self.text)
        if error and (older := dialects.for_older_python(self.text)) != self.text:
            return older, syntax_error(older)
        return self.text, error

    @property
    def error(self) -> SyntaxError | None:
        return self._compiled[1]

    @functools.cached_property
    def runnable(self) -> str:
        """Lines keep their numbers."""
        text, error = self._compiled
        for _ in range(20):
            if error is None:
                return text
            number = min(error.lineno or 1, text.count("\n") + 1)
            shorter = _without_line(text, number)
            error = syntax_error(shorter)
            if error and abs((error.lineno or 1) - number) < 2:
                shorter = _without_function(text, number)
                error = syntax_error(shorter)
            text = shorter
        return ""

    @functools.cached_property
    def set_aside(self) -> int:
        """Count the lines that had to go."""
        kept = self.runnable.split("\n") if self.error else self.lines
        return sum(map(str.__ne__, self.lines, kept)) + len(self.lines) - len(kept)

    @functools.cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    @functools.cached_property
    def tree(self) -> ast.Module:
        try:
            with _parsing:
                return ast.parse(self.runnable, _COMPILED_AS)
        except (RecursionError, MemoryError):
            return ast.Module([], [])

    @functools.cached_property
    def nodes(self) -> list[ast.AST]:
        return list(ast.walk(self.tree))

    def line_of(self, function: str) -> int | None:
        found = (n for n in self.nodes if isinstance(n, ast.FunctionDef) and n.name == function)
        return max((node.lineno for node in found), default=None)


Sources = Mapping[str, Source]  # By the handout's name for the module, or a helper's own.


def syntax_error(text: str) -> SyntaxError | None:
    try:
        compile(text, _COMPILED_AS, "exec", dont_inherit=True)
    except SyntaxError as error:
        return error
    except ValueError:
        return SyntaxError("this is not a text file")
    except (RecursionError, MemoryError):
        return SyntaxError("the code is nested too deeply")
    return None


def indent_of(line: str) -> str:
    return line[: len(line) - len(line.lstrip(" \t"))]


def _without_line(text: str, number: int) -> str:
    """Replace a statement with one of its kind that does nothing."""
    lines = text.split("\n")
    for start in range(number, max(0, number - 8), -1):  # A condition may go on for several lines.
        ends = (n for n in range(start, len(lines) + 1) if re.search(r": *(#.*)?$", lines[n - 1]))
        if (
            re.match(r"\s*(el)?if\b.*(\\|\(.*)$", lines[start - 1])
            and number <= (end := next(ends, 0)) < start + 8
        ):
            lines[start:end] = [""] * (end - start)
            number = start
            break
    line = lines[number - 1]
    first, second, *_ = [*re.findall(r"\w+", line), "", ""]
    idle = dict.fromkeys(("if", "for", "while"), "if False:") | {"class": f"class {second}:"}
    idle |= dict.fromkeys(("elif", "else"), "elif False:")
    lines[number - 1] = indent_of(line) + idle.get(first, "pass")
    return "\n".join(lines)


def _without_function(text: str, number: int) -> str:
    """Replace the function around a line with `pass`, or drop the line."""
    lines = text.split("\n")
    bad = min(number, len(lines)) - 1
    first = bad
    while first > 0 and not re.match(r"\s*def\b|[^\s#]", lines[first]):
        first -= 1
    if not re.match(r"\s*def\b", lines[first]):
        lines[bad] = ""
        return "\n".join(lines)
    indent = indent_of(lines[first])
    following = re.compile(rf"[ \t]{{0,{len(indent)}}}(def\b|class\b|@)|[^\s#)]")
    end = next((n for n in range(bad + 1, len(lines)) if following.match(lines[n])), len(lines))
    while first > 0 and lines[first - 1].lstrip().startswith("@"):
        first -= 1
    lines[first:end] = [indent + "pass", *[""] * (end - first - 1)]
    return "\n".join(lines)
