"""An edit of one of the student's files. Every line keeps its number."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from pokerlab.checker.probe.protocol import Place, Skip
from pokerlab.checker.reading.source import Source, Sources


class Replacement(NamedTuple):
    """New text for a range of characters in a file."""

    start: int
    end: int
    new: str
    subject: str = ""  # What the student wrote there, for the advice to quote.


@dataclass(frozen=True)
class Edit:
    module: str
    line: int  # Where the student should look.
    # The kind of mistake, in words that name no line. It is shown, and it is also compared:
    # edits of one file with the same kind count as one slip. It is empty for a line that only
    # depends on a skipped one, which is no further mistake.
    mistake: str
    lines: Mapping[int, str] = field(default_factory=dict)  # New text, by line number.
    added: str = ""  # A new line. It goes at the file's end, but an import is run first.
    skip: Skip | None = None
    is_a_skip: bool = False  # It only gets a line out of the way, and does not fix it.
    advice: str = ""  # For a named mistake, what is wrong, quoting the student's own code.
    is_literal: bool = True  # If False, the new line is only for running, and is never shown.

    @property
    def topic(self) -> str:
        """For a mistake from the table, its title."""
        return self.mistake[0].upper() + self.mistake[1:] if self.advice else ""

    def apply(self, sources: Sources) -> dict[str, Source]:
        source = sources[self.module]
        lines = [self.lines.get(number, line) for number, line in enumerate(source.lines, 1)]
        hoisted = source.hoisted
        if self.added:
            lines.append(self.added)
            if self.added.startswith(("from ", "import ")):
                hoisted += (len(lines),)
        skips = (*source.skips, self.skip) if self.skip else source.skips
        edited = replace(source, text="\n".join(lines), skips=skips, hoisted=hoisted)
        return {**sources, self.module: edited}

    def places(self, sources: Sources) -> set[Place]:
        return {Place(sources[self.module].name, line) for line in self.lines}


def new_lines(source: Source, changes: Iterable[Replacement]) -> dict[int, str]:
    """Give the lines that the changes alter. Of two changes that overlap, the first is made."""
    pieces, done = [], 0
    for start, end, new, _ in sorted(set(changes)):
        if start >= done:
            lost_lines = source.text.count("\n", start, end) - new.count("\n")
            pieces += [source.text[done:start], new, "\n" * lost_lines]
            done = end
    changed = "".join([*pieces, source.text[done:]])
    pairs = zip(source.lines, changed.split("\n"), strict=True)
    return {number: new for number, (old, new) in enumerate(pairs, 1) if new != old}
