"""What a student reads. It has none of the flags, which may name classmates."""

from dataclasses import replace

from pokerlab.assignment.settings import Assignment
from pokerlab.checker.findings import Finding, Kind, Part, Report
from pokerlab.checker.text_report import SIGNATURE, in_full, opening
from pokerlab.grading.grades.grade import Grade
from pokerlab.grading.roster.overrides import ADJUST, COMMENT, TOTAL, Override
from pokerlab.text import printable, some


def in_words(override: Override) -> str:
    """Say what an override tells the student, which for some is nothing."""
    comment = " ".join(override.comment.split())
    if override.sets_a_score:
        what = "the total" if override.part == TOTAL else override.part
        return f"Your teacher set {what} to {override.value}. {comment}".strip()
    if override.part == ADJUST:
        return f"Your teacher changed the total by {override.value}. {comment}".strip()
    return f"Your teacher says: {comment}" if override.part == COMMENT and comment else ""


def feedback(grade: Grade, assignment: Assignment) -> str:
    student, report = grade.student, grade.report
    checked = {part.name: part for part in report.parts} if report else {}
    parts = []
    for name, points in assignment.parts.items():
        part, score = checked.get(name), grade.scores.by_part[name]
        said = [
            Finding("", in_words(o), kind=Kind.NOTE) for o in student.overrides if o.part == name
        ]
        if score is not None:
            findings = said + (part.findings if part and part.followed else [])
            parts.append(Part(name, score, points, findings, part.checklist if part else {}))
        elif part and grade.total is None:
            parts.append(part)

    top = opening(replace(report, provisional=False)) if report else []
    if report is None:
        top.append(f"{'Not graded' if grade.total is None else 'Not checked'}: {grade.failure}")
    if grade.total is not None:
        top += ["This is not your grade yet: your teacher has to confirm it."] * grade.is_held
        top.append(f"Score: {grade.total}/{assignment.out_of}")
    elif report:
        unset = ", ".join(part for part, score in grade.scores.by_part.items() if score is None)
        top.append(f"This is not your grade yet: your teacher has still to mark {unset}.")
    notes = [f"Graded together with {some(list(student.partners))}."] if student.partners else []
    as_applied = sorted(student.overrides, key=lambda row: row.part != TOTAL)
    notes += [in_words(row) for row in as_applied if row.part not in assignment.parts]
    blocks = [f"{assignment.title}: {student.who}", *map(printable, filter(None, notes))]
    return "\n\n".join([*blocks, in_full(Report(parts, []), top)]) + f"\n{SIGNATURE}\n"
