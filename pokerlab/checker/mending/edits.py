"""One way to get past one mistake. Every line keeps its number."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from enum import Enum
from typing import NamedTuple

from pokerlab.checker.probe.protocol import Aside
from pokerlab.checker.source import Source, Sources


class Way(Enum):
    NAMED = "A named mistake"
    SPELLING = "A misspelled word"
    MARK = "A mark missing, wrong or too many"
    INDENT = "A line indented wrongly"
    ASIDE = "Set aside"


class Change(NamedTuple):
    """New text for a stretch of a file."""

    start: int
    end: int
    new: str


@dataclass(frozen=True)
class Edit:
    way: Way
    module: str
    line: int  # Where the student should look.
    lines: Mapping[int, str]  # New text, by line number.
    advice: str = ""
    habit: object = None  # Edits of one file with the same habit are one slip.
    doubt: tuple[
        int, ...
    ] = ()  # Of the edits for one mistake, only those with the least are tried.
    literal: bool = True  # The new line is what the student should type, not only what was run.
    aside: Aside | None = None

    def overlaps(self, other: "Edit") -> bool:
        return self.module == other.module and bool(self.lines.keys() & other.lines.keys())

    def apply(self, sources: Sources) -> dict[str, Source]:
        source = sources[self.module]
        text = "\n".join(self.lines.get(n, line) for n, line in enumerate(source.lines, 1))
        asides = (*source.asides, self.aside) if self.aside else source.asides
        return {**sources, self.module: replace(source, text=text, asides=asides)}


def changed(text: str, changes: Iterable[Change]) -> str:
    """Make the changes. Of two that overlap, the first is made."""
    pieces, done = [], 0
    for start, end, new in sorted(set(changes)):
        if start >= done:
            lost_lines = text.count("\n", start, end) - new.count("\n")
            pieces += [text[done:start], new, "\n" * lost_lines]
            done = end
    return "".join([*pieces, text[done:]])


def new_lines(source: Source, changes: Iterable[Change]) -> dict[int, str]:
    pairs = zip(source.lines, changed(source.text, changes).split("\n"), strict=True)
    return {number: new for number, (old, new) in enumerate(pairs, 1) if new != old}


def least_doubtful(edits: Iterable[Edit]) -> list[Edit]:
    """Keep the plainest readings, and of those that differ only in spacing, the first."""
    found: dict[object, Edit] = {}
    for edit in sorted(edits, key=lambda edit: edit.doubt):
        spaced = edit.way is Way.INDENT
        lines = ((n, text if spaced else "".join(text.split())) for n, text in edit.lines.items())
        found.setdefault((edit.module, *lines), edit)
    least = min((edit.doubt for edit in found.values()), default=())
    return [edit for edit in found.values() if edit.doubt == least]
