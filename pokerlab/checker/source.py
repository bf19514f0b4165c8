"""One file of a student's, as text, with any function that Python cannot read cut out."""

import ast
import functools
import re
import warnings
from dataclasses import dataclass

from pokerlab.text import decode

_COMPILED_AS = "<student>"
warnings.filterwarnings("ignore", module=_COMPILED_AS)


@dataclass(frozen=True)
class Source:
    name: str  # As the student named it.
    text: str
    error: SyntaxError | None
    runnable: str  # Lines keep their numbers.

    @classmethod
    def read(cls, name: str, data: bytes) -> "Source":
        text = runnable = decode(data)
        first = error = _syntax_error(text)
        for _ in range(20):
            if error is None:
                break
            runnable = _cut(runnable, error.lineno or 1)
            error = _syntax_error(runnable)
        return cls(name, text, first, "" if error else runnable)

    @property
    def stem(self) -> str:
        """What the student's other files write to import this one."""
        return self.name.partition(".")[0]

    @functools.cached_property
    def tree(self) -> ast.Module:
        return ast.parse(self.runnable, _COMPILED_AS)


def _syntax_error(text: str) -> SyntaxError | None:
    try:
        compile(text, _COMPILED_AS, "exec", dont_inherit=True)
        ast.parse(text, _COMPILED_AS)
    except SyntaxError as error:
        return error
    except ValueError:
        return SyntaxError("this is not a text file")
    except (RecursionError, MemoryError):
        return SyntaxError("the code is nested too deeply")
    return None


def indent_of(line: str) -> str:
    return line[: len(line) - len(line.lstrip(" \t"))]


def _cut(text: str, number: int) -> str:
    """Mend a class's heading, replace the function around a line with `pass`, or drop the line."""
    lines = text.split("\n")
    bad = min(number, len(lines)) - 1
    if heading := re.match(r"class\s+\w+", lines[bad]):
        return "\n".join([*lines[:bad], f"{heading[0]}:", *lines[bad + 1 :]])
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
