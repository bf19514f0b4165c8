"""What the last run showed, and what has changed since."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from pokerlab.assignment.rubric import Score
from pokerlab.grading.roster.groups import version_of
from pokerlab.grading.roster.students import Student
from pokerlab.text import some


class Shown(NamedTuple):
    """One student, as a run showed them."""

    who: str
    total: Score | None
    version: str
    cell_in_question: str  # As a Grade has it.


@dataclass(frozen=True)
class Reported:
    settings: str = ""  # Empty before the first run.
    students: Mapping[str, Shown] = field(default_factory=dict)  # By stem.
    absent: Mapping[str, str] = field(default_factory=dict)  # By id: the cell in question.

    @classmethod
    def from_json(cls, saved: Mapping[str, Any]) -> "Reported":
        students = {stem: Shown(*shown) for stem, shown in saved["students"].items()}
        return cls(saved["settings"], students, dict(saved["absent"]))

    def stems_of(self, student: Student) -> list[str]:
        found = [stem for stem in (student.stem, *student.other_stems) if stem in self.students]
        return found or (self._stems_by_who.get(student.who, []) if student.id else [])

    @cached_property
    def _stems_by_who(self) -> dict[str, list[str]]:
        return {shown.who: [stem] for stem, shown in self.students.items()}

    def of(self, student: Student) -> Shown | None:
        if stems := self.stems_of(student):
            return self.students[stems[0]]
        if student.listed and student.listed.id in self.absent:
            return Shown(student.who, None, version_of({}, []), self.absent[student.listed.id])
        return None


def changes(before: Reported, now: Reported, students: list[Student]) -> list[str]:
    lines, new = [], []
    for student in students:
        if not before.stems_of(student):
            new.append(student.who)
        elif line := _change(student, before, now.students[student.stem]):
            lines.append(f"{student.who}: {line}.")
    staying = {stem for student in students for stem in before.stems_of(student)}
    gone = [shown.who for stem, shown in before.students.items() if stem not in staying]

    first = ["The settings have changed."] if before.settings != now.settings else []
    if new:
        first.append(f"New ({len(new)}): {some(new)}.")
    if gone:
        first.append(f"No longer a row ({len(gone)}): {some(gone)}.")
    return first + lines


def _change(student: Student, before: Reported, now: Shown) -> str:
    then = before.students[before.stems_of(student)[0]]
    old, new = ("no grade" if shown.total is None else shown.total for shown in (then, now))
    score = f"still {old}" if old == new else f"from {old} to {new}"
    if then.version != now.version:
        return f"new files{', late' * student.group.late}, {score}"
    if old != new:
        return score + ", with an override" * any(row.changes_a_score for row in student.overrides)
    is_renamed = student.stem not in before.students and then.who != now.who
    return f"was {then.who}, {score}" if is_renamed else ""
