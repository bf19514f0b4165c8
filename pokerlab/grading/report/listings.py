"""Source files for the pages: coloured, or two side by side with their differences marked."""

from collections.abc import Mapping
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import groupby, zip_longest

import pygments
from markupsafe import Markup
from pygments.formatters.html import HtmlFormatter
from pygments.lexers.python import PythonLexer

from pokerlab.assignment.rubric import REQUIRED
from pokerlab.checker.findings import Finding
from pokerlab.grading.folder.store import Store
from pokerlab.grading.roster.students import Student
from pokerlab.text import decode, printable

MAX_LINES = 5000  # A page shows no more than this of one file.


@dataclass(frozen=True)
class Listing:
    name: str  # As the student named it.
    lines: list[str]

    def coloured(self, store: Store) -> list[Markup]:
        text = "\n".join(self.lines[:MAX_LINES]) + "\n"

        def compute() -> str:
            return pygments.highlight(text, PythonLexer(stripnl=False), HtmlFormatter(nowrap=True))

        page, _ = store.cached((pygments.__version__, text), compute, str)
        return [Markup(line) for line in page.split("\n")[:-1]]  # Pygments has escaped it.


def listings(student: Student, store: Store) -> dict[str, Listing]:
    """Return the graded files by module."""
    files = store.files(student.group.files)
    found = {}
    for module in [*(m for m in REQUIRED if m in files), *sorted(files.keys() - REQUIRED)]:
        name, content = files[module]
        lines = decode(content).rstrip("\n").split("\n")
        found[module] = Listing(name, [printable(line.expandtabs()) for line in lines])
    return found


def split_at_caret(finding: Finding) -> list[tuple[str, bool]]:
    """Split a finding's line of code into pieces, each with whether the caret is under it."""
    code = (finding.code or "").strip().replace("\t", " ")
    # The caret may point past the end of the line, as it does for a missing colon.
    columns = zip_longest(code, (finding.caret or "").rstrip(), fillvalue=" ")
    runs = groupby(columns, key=lambda column: column[1] != " ")
    return [("".join(char for char, _ in run), is_marked) for is_marked, run in runs]


@dataclass(frozen=True)
class Side:
    """One student's line, in a row of a comparison."""

    number: int
    text: str


@dataclass(frozen=True)
class Comparison:
    module: str
    left: Listing | None
    right: Listing | None
    rows: list[tuple[Side | None, Side | None]]
    same: int  # The number of non-blank lines that both files have, in the same order.

    @property
    def line_count(self) -> str:
        if not (self.left and self.right):
            return "only one has it"
        if self.left.lines == self.right.lines:
            return "identical"
        longer = max(_count_non_blank(self.left.lines), _count_non_blank(self.right.lines))
        return f"{self.same} of {longer} lines identical"


def _count_non_blank(lines: list[str]) -> int:
    return sum(1 for line in lines if line.strip())


def compare(left: Mapping[str, Listing], right: Mapping[str, Listing]) -> list[Comparison]:
    return [_compared(module, left.get(module), right.get(module)) for module in {**left, **right}]


def _compared(module: str, left: Listing | None, right: Listing | None) -> Comparison:
    ours, theirs = (one.lines[:MAX_LINES] if one else [] for one in (left, right))
    rows, same = [], 0
    opcodes = SequenceMatcher(None, ours, theirs).get_opcodes()
    for tag, start, end, their_start, their_end in opcodes:
        if tag == "equal":
            same += _count_non_blank(ours[start:end])
        for mine, other in zip_longest(range(start, end), range(their_start, their_end)):
            rows.append((_side(ours, mine), _side(theirs, other)))
    return Comparison(module, left, right, rows, same)


def _side(lines: list[str], index: int | None) -> Side | None:
    """An index of None means that only the other file has a line here."""
    return None if index is None else Side(index + 1, lines[index])
