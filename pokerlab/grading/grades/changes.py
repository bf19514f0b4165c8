"""What the last run showed, and what has changed since."""

from collections.abc import Sequence

from pokerlab.assignment.settings import Assignment
from pokerlab.grading.folder.memory import LastRun, Shown
from pokerlab.grading.grades.totals import Scores, checker_scores
from pokerlab.grading.roster.groups import version_of
from pokerlab.grading.roster.students import Student
from pokerlab.text import some


def as_shown(scores: Scores, asked: Sequence[str] = (), cell: str | None = None) -> Shown:
    student, checked = scores.student, checker_scores(scores.report)
    return Shown(student.who, scores.total, student.group.version, list(asked), cell, checked)


class PreviousRun:
    """Finds today's students in the last run, where they may have had other file names."""

    def __init__(self, saved: LastRun | None) -> None:
        self.saved = saved or LastRun(Assignment().to_json(), {}, {}, [])
        self.mark = Assignment.from_json(self.saved.settings).mark

    def stems_of(self, student: Student) -> list[str]:
        return [
            stem for stem in (student.stem, *student.other_stems) if stem in self.saved.students
        ]

    def shown(self, student: Student) -> Shown | None:
        if stems := self.stems_of(student):
            return self.saved.students[stems[0]]
        row = student.gradebook_row
        if row and row.id in self.saved.absent:
            return Shown(student.who, None, version_of({}, []), self.saved.absent[row.id])
        return None


def changes(before: PreviousRun, now: LastRun, students: Sequence[Student]) -> list[str]:
    new = [student.who for student in students if not before.stems_of(student)]
    staying = {stem for student in students for stem in before.stems_of(student)}
    gone = [shown.who for stem, shown in before.saved.students.items() if stem not in staying]

    lines = ["The settings have changed."] if before.saved.settings != now.settings else []
    if new:
        lines.append(f"New ({len(new)}): {some(new)}.")
    if gone:
        lines.append(f"No longer graded ({len(gone)}): {some(gone)}.")
    for student in students:
        if before.stems_of(student) and (change := _change(student, before, now)):
            lines.append(f"{student.who}: {change}.")
    return lines


def _change(student: Student, before: PreviousRun, now: LastRun) -> str:
    old, new = before.saved.students[before.stems_of(student)[0]], now.students[student.stem]
    old_total, new_total = ("no grade" if one.total is None else one.total for one in (old, new))
    score = f"still {old_total}" if old.total == new.total else f"from {old_total} to {new_total}"
    if old.version != new.version:
        what = "different files" if student.group.last_counted else "new files"
        return f"{what}, late, {score}" if student.group.late else f"{what}, {score}"
    if old.total != new.total:
        has_override = any(row.changes_a_score for row in student.overrides)
        return f"{score}, with an override" if has_override else score
    return "" if student.stem in before.saved.students else f"was {old.who}, {score}"
