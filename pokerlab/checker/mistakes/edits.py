"""One way to get past one mistake. Every line keeps its number."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from enum import Enum
from typing import NamedTuple

from pokerlab.checker.probe.protocol import Aside
from pokerlab.checker.source import Source, Sources


class Way(Enum):
    NAMED = "A named mistake"
    SPELLING = "A misspelled word"
    PUNCTUATION = "A mark missing, wrong or too many"
    INDENT = "A line indented wrongly"
    ASIDE = "Set aside"


class Change(NamedTuple):
    """New text for a stretch of a file."""

    start: int
    end: int
    new: str
    subject: str = ""  # What the student wrote there, for the advice to quote.


@dataclass(frozen=True)
class Edit:
    way: Way
    module: str
    line: int  # Where the student should look.
    lines: Mapping[int, str]  # New text, by line number.
    advice: str = ""
    habit: object = None  # Edits of one file with the same habit are one slip.
    # Of the edits for one mistake, only those with the least are tried.
    doubt: tuple[int, ...] = ()
    literal: bool = True  # The new line is what the student should type, not only what was run.
    aside: Aside | None = None
    made_on: Sequence[str] = ()  # The file's lines then, if an earlier edit may yet be taken back.
    added: str = ""  # A new line. It goes at the file's end, but an import is run first.
    blanks_the_file: bool = False
    name: str = ""  # Of the mistake, if it has one.

    @property
    def topic(self) -> str:
        return self.name[0].upper() + self.name[1:] if self.name else self.way.value

    def sparing(self, lines: set[int]) -> "Edit | None":
        """Give the same edit on all but these of its lines, if that is some and not all."""
        rest = {number: text for number, text in self.lines.items() if number not in lines}
        if not (lines and rest) or self.way is Way.INDENT:
            return None
        return replace(self, line=min(rest), lines=rest)

    def apply(self, sources: Sources) -> dict[str, Source]:
        source = sources[self.module]
        lines = list(source.lines)
        for number, line in self.lines.items():
            now = lines[number - 1]
            lines[number - 1] = (
                _redone(self.made_on[number - 1], line, now) if self.made_on else line
            )
        text, hoisted = "\n".join(lines), source.hoisted
        if self.added:
            text += f"\n{self.added}"
            hoisted += (len(lines) + 1,) if self.added.startswith(("from ", "import ")) else ()
        asides = (*source.asides, self.aside) if self.aside else source.asides
        new = replace(source, text=text, asides=asides, hoisted=hoisted)
        return {**sources, self.module: replace(new, is_blanked=self.blanks_the_file)}


def _redone(old: str, new: str, now: str) -> str:
    """Make the change from old to new in a line that has since been changed elsewhere.

    >>> _redone("x = f(), FLSH", "x = f(), FLUSH", "x = f, FLSH")
    'x = f, FLUSH'
    """
    if now == old:
        return new
    changes = []
    for other in (new, now):
        runs = SequenceMatcher(None, old, other, autojunk=False).get_opcodes()
        changes += [Change(a, b, other[c:d]) for tag, a, b, c, d in runs if tag != "equal"]
    return changed(old, changes)


def changed(text: str, changes: Iterable[Change]) -> str:
    """Make the changes. Of two that overlap, the first is made."""
    pieces, done = [], 0
    for start, end, new, _ in sorted(set(changes)):
        if start >= done:
            lost_lines = text.count("\n", start, end) - new.count("\n")
            pieces += [text[done:start], new, "\n" * lost_lines]
            done = end
    return "".join([*pieces, text[done:]])


def new_lines(source: Source, changes: Iterable[Change]) -> dict[int, str]:
    pairs = zip(source.lines, changed(source.text, changes).split("\n"), strict=True)
    return {number: new for number, (old, new) in enumerate(pairs, 1) if new != old}


def least_doubtful(edits: Iterable[Edit]) -> list[Edit]:
    """Keep the likeliest readings, and of those that differ only in spacing, the first."""
    found: dict[object, Edit] = {}
    for edit in sorted(edits, key=lambda edit: edit.doubt):
        spaced = edit.way is Way.INDENT
        lines = ((n, text if spaced else "".join(text.split())) for n, text in edit.lines.items())
        found.setdefault((edit.module, edit.added, *lines), edit)
    least = min((edit.doubt for edit in found.values()), default=())
    return [edit for edit in found.values() if edit.doubt == least]
