"""A student's feedback file. It omits the teacher's questions and notes, which may name others."""

from collections.abc import Iterator
from dataclasses import replace

from pokerlab.assignment.rubric import Score
from pokerlab.assignment.settings import Assignment
from pokerlab.checker.findings import Finding, Kind, Part, Report
from pokerlab.checker.output.text_report import SIGNATURE, in_full, opening
from pokerlab.grading.grades.grade import Grade
from pokerlab.grading.grades.work import earlier_files
from pokerlab.grading.roster.overrides import ADJUST, ATTEMPT, COMMENT, TOTAL, Override
from pokerlab.grading.roster.students import Student
from pokerlab.text import printable, some

_MAX_FILES_NAMED = 20


def feedback(grade: Grade, assignment: Assignment) -> str:
    student = grade.student
    paragraphs = [f"{assignment.title}: {student.who}"]
    if student.partners:
        paragraphs.append(printable(f"Graded together with {some(list(student.partners))}."))
    # A total comes first, since an `adjust` applies to it.
    for row in sorted(student.overrides, key=lambda row: row.part != TOTAL):
        if row.part not in assignment.parts and (text := _explain(row, student)):
            paragraphs.append(printable(text))
    if about_files := " ".join(_about_files(grade)):
        paragraphs.append(printable(about_files))
    if grade.cell.is_kept:
        paragraphs.append(
            "Your teacher kept the gradebook as it is, so it differs from this score."
        )
    report = Report(list(_parts(grade, assignment)), [])
    paragraphs.append(in_full(report, _opening(grade, assignment)))
    return "\n\n".join(paragraphs) + f"\n{SIGNATURE}\n"


def _explain(row: Override, student: Student) -> str:
    """Explain a row of overrides.csv to the student. Return "" if it is not meant for them."""
    comment = " ".join(row.comment.split())
    if row.sets_a_score:
        what = "the total" if row.part == TOTAL else row.part
        return f"Your teacher set {what} to {row.value}. {comment}".strip()
    if row.part == ADJUST and not row.lacks_a_sign:
        return f"Your teacher changed the total by {row.value}. {comment}".strip()
    if row.part == ATTEMPT and student.group.attempts != student.group.all_attempts:
        return f"Your teacher graded an earlier attempt, and not your newest. {comment}".strip()
    return f"Your teacher says: {comment}" if row.part == COMMENT and comment else ""


def _about_files(grade: Grade) -> Iterator[str]:
    """Say what the student sent that was not used, and what was used instead."""
    group, checked = grade.student.group, grade.checked
    if checked.ignores_newest and (reason := group.attempts[-1].submission.unread):
        yield f"Your newest attempt could not be read: {reason.rstrip('.')}."
    if checked.unused:
        in_order = sorted(checked.unused, key=lambda file: not file.version_of)
        yield (
            f"The checker did not use {some([file.path for file in in_order], _MAX_FILES_NAMED)}. "
            "It uses one version of each file of the assignment, and any file that those import."
        )
    yield from earlier_files(group, checked)


def _parts(grade: Grade, assignment: Assignment) -> Iterator[Part]:
    """Yield the checker's parts, with the scores and comments that the teacher gave them."""
    checked = {part.name: part for part in grade.report.parts} if grade.report else {}
    for name, points in assignment.parts.items():
        part, score = checked.get(name), grade.scores.by_part[name]
        if score is None:
            if part and grade.total is None:
                yield part
        elif part and part.is_supported:
            yield _with_regrade(replace(part, begun=True), score, grade.student)
        else:  # The part is marked by hand, or the checker could not score it.
            yield _with_regrade(Part(name, score, points, findings=[]), score, grade.student)


def _with_regrade(part: Part, score: Score, student: Student) -> Part:
    """If the teacher set this part's score, the checker's deductions no longer explain it."""
    rows = [row for row in student.overrides if row.part == part.name]
    if not rows:
        return part
    comments = [Finding("", _explain(row, student), kind=Kind.NOTE) for row in rows]
    return replace(part, score=score, findings=[*comments, *part.findings], deductions=())


def _opening(grade: Grade, assignment: Assignment) -> list[str]:
    report = grade.report
    if report:
        lines = opening(replace(report, provisional=False))
    else:
        lines = [
            f"{'Not graded' if grade.total is None else 'Not checked'}: {grade.checked.failure}"
        ]
    if grade.total is not None:
        if grade.is_held:
            lines.append("This is not your grade yet: your teacher has to confirm it.")
        lines.append(f"Score: {grade.total}/{assignment.out_of}")
    elif report:
        unset = ", ".join(part for part, score in grade.scores.by_part.items() if score is None)
        lines.append(f"This is not your grade yet: your teacher still has to score {unset}.")
    return lines
