"""Edits that reach beyond one line: indentation, imports, and characters pasted from a page."""

import ast
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from difflib import get_close_matches
from itertools import pairwise, takewhile

from pokerlab.checker.mending.lexicon import TOKEN
from pokerlab.checker.source import Source, Sources, indent_of

Lines = Mapping[int, str]  # New text, by line number.
Proposal = tuple[Lines, float, str]  # With its odds and its advice.

_PASTED = str.maketrans("“”„‘’\u00a0\u2003\u3000–−：，（）", '"""\'\'   --:,()', "\u200b\ufeff\0")


def _statements(code: Sequence[str]) -> Iterator[tuple[int, int]]:
    """Yield the first and the last line of each statement, even if Python cannot read them."""
    first = depth = 0
    for number, line in enumerate(code, 1):
        if tokens := TOKEN.findall(line):
            if not first or tokens[0] in ("def", "class", "elif", "return"):
                first, depth = number, 0
            depth += sum(
                (token in ("(", "[", "{")) - (token in (")", "]", "}")) for token in tokens
            )
            if depth <= 0 and tokens[-1] != "\\":
                yield first, number
                first = 0


class Indentation:
    def __init__(self, source: Source, code: Sequence[str]) -> None:
        self.lines, self.code = source.lines, code
        self._ends = dict(_statements(code))
        self.numbers = list(self._ends)
        steps = Counter(
            self._indent(b).removeprefix(self._indent(a))
            for a, b in pairwise(self.numbers)
            if self._opens(a)
        )
        del steps[""]
        self.step = max(steps, key=steps.__getitem__, default="    ")

    def _indent(self, number: int) -> str:
        return indent_of(self.lines[number - 1])

    def _opens(self, number: int) -> bool:
        return self.code[self._ends[number] - 1].rstrip().endswith(":")

    def _misfits(self, number: int, indent: str) -> int:
        """Count the ways in which a line, indented so, would not fit between its neighbours."""
        place = self.numbers.index(number)
        count = int(indent != self.step * (len(indent) // len(self.step)))
        for above in self.numbers[max(0, place - 1) : place]:
            deepest = self._indent(above) + (self.step if self._opens(above) else "")
            count += (
                len(indent) != len(deepest) if self._opens(above) else len(indent) > len(deepest)
            )
        for below in self.numbers[place + 1 : place + 2]:
            inner = self._indent(below)
            count += (
                inner != indent + self.step if self._opens(number) else len(inner) > len(indent)
            )
        return count

    def proposals(self, number: int) -> Iterator[Proposal]:
        """Move a line to another level: alone, with its block, or with all that follows it."""
        if number not in self.numbers:
            return
        own = self._indent(number)
        later = self.numbers[self.numbers.index(number) + 1 :]
        block = [*takewhile(lambda n: len(self._indent(n)) > len(own), later)]
        rest = [*takewhile(lambda n: len(self._indent(n)) >= len(own), later)]
        kin = [
            *takewhile(
                lambda n: n in rest and not re.match(r"(if|class)\b", self.code[n - 1]), later
            )
        ]
        deepest = max(
            len(self._indent(n)) for n in self.numbers if abs(n - number) < 9 or n == number
        )
        for level in range(deepest // len(self.step) + 2):
            outside = level < 2 and re.match(r"(?!\s*def ).*\bself\b", self.code[number - 1])
            if (indent := self.step * level) == own or outside:
                continue
            way = "further" if len(indent.expandtabs(4)) > len(own.expandtabs(4)) else "less"
            if indent.expandtabs(4) == own.expandtabs(4):
                way = f"with {'tabs' if self.step == chr(9) else 'spaces'}, like the others"
            odds = 3 * (self._misfits(number, own) - self._misfits(number, indent))
            usual = (
                4
                if indent == self.step and re.match(r"\s*def \w+\(self", self.code[number - 1])
                else 0
            )
            yield (
                self._moved(number, number, own, indent),
                odds,
                f"this line should be indented {way}",
            )
            if abs(len(indent) - len(own)) <= len(self.step):
                for last in sorted({group[-1] for group in (block, kin, rest) if group}):
                    advice = f"this line and those down to line {last} should be indented {way}"
                    yield self._moved(number, last, own, indent), usual - 1, advice

    def _moved(self, first: int, last: int, old: str, new: str) -> Lines:
        return {
            n: new + self.lines[n - 1].removeprefix(old)
            for n in range(first, last + 1)
            if self.lines[n - 1].strip()
        }


def pasted(source: Source, number: int) -> Iterator[Proposal]:
    """A page or a word processor changes every quote or space at once."""
    ways: list[tuple[Callable[[str], str], float, str]] = [
        (
            lambda line: line.translate(_PASTED),
            9,
            "these only look like the plain quotes, spaces and signs that Python needs",
        ),
        (
            lambda line: indent_of(line).expandtabs(4) + line.lstrip(" \t"),
            0,
            "tabs and spaces are mixed; indent with spaces alone",
        ),
    ]
    for plain, odds, advice in ways:
        lines = {n: plain(line) for n, line in enumerate(source.lines, 1) if plain(line) != line}
        if number in lines:
            yield {number: lines[number]}, odds + 1, advice
        if len(lines) > 1 and (odds == 0 or number in lines):
            yield lines, odds, advice


def missing_imports(module: str, sources: Sources, name: str) -> Iterator[Proposal]:
    statements = (
        [f"import {name}"]
        if name in sys.stdlib_module_names or name in (*sources, "pytest")
        else []
    )
    for other, source in sources.items():
        if other != module and re.search(rf"(?m)^(class |def )?{re.escape(name)}\b", source.text):
            statements.append(
                f"from {source.name.partition('.')[0]} import {'*' if name.isupper() else name}"
            )
    known = {"shuffle": "random", "TestCase": "unittest", "Counter": "collections"}
    statements += [f"from {known[name]} import {name}"] if name in known else []

    # No line is added, so that all keep their numbers.
    source = sources[module]
    code = [
        n
        for n in source.tree.body
        if not isinstance(n, ast.Expr) and getattr(n, "module", "") != "__future__"
    ]
    for first in code[:1]:
        number = min([first.lineno, *(d.lineno for d in getattr(first, "decorator_list", ()))])
        simple = not hasattr(first, "body")
        if not simple:
            number = next(
                (n for n in range(number - 1, 0, -1) if not source.lines[n - 1].strip()),
                max(1, number - 1),
            )
        for statement in statements:
            line = f"{statement}{'; ' if simple else ' '}{source.lines[number - 1]}"
            yield (
                {number: line},
                6,
                f"`{name}` is never imported; the imports here need: {statement}",
            )


def restored(given: str, line: str, number: int) -> Iterator[Proposal]:
    """A line that was given, and is now a character or two out."""
    code, lines = line.strip(), [own.partition("#")[0].strip() for own in given.split("\n")]
    for close in get_close_matches(code, lines, 1, 0.88) if code not in lines else ():
        yield {number: indent_of(line) + close}, 3, "this differs from the starter's line"


def circular_import(source: Source, number: int) -> Iterator[Proposal]:
    line = source.lines[number - 1]
    if re.match(r"(from|import) ", line):
        yield (
            {number: ""},
            0,
            "this import is not needed, and it fails, or makes two files import each other",
        )
