"""What each row of overrides.csv was written about. It answers for nothing that came later."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from pokerlab.assignment.settings import Assignment
from pokerlab.grading.changes import Reported
from pokerlab.grading.gradebooks import Gradebook
from pokerlab.grading.overrides import TOTAL, Override
from pokerlab.grading.students import Student


class Occasion(NamedTuple):
    """What the teacher had before them when they wrote a row."""

    version: str  # Of the student's files.
    on_site: str  # The cell that the row may replace, as Gradebook.state_of has it.
    out_of: str = ""  # The points of the part that it sets.
    partners_totals: str = ""  # The marks of those rows.


Occasions = Mapping[str, Occasion]  # By the mark of each row.


def partners_totals(student: Student) -> list[Override]:
    return [row for row in student.partners_rows if row.part == TOTAL]


def brought_up_to_date(
    known: Occasions,
    students: Iterable[Student],
    assignment: Assignment,
    book: Gradebook | None,
    reported: Reported,
    has_new_work: bool,
) -> dict[str, Occasion]:
    """Add each new row's. It was written before this run, and so about what the last one showed."""

    def new(row: Override, student: Student) -> Occasion:
        shown = reported.of(student)
        # Without a new download, only another row can have changed their files.
        version = shown.version if shown and has_new_work else student.group.version
        on_site = shown.on_site if shown else ""
        if row.part == TOTAL and book:  # It is meant for the upload that comes of it.
            on_site = book.state_of(student.listed)
        totals = " ".join(total.mark for total in partners_totals(student))
        return Occasion(version, on_site, "", totals)

    found: dict[str, Occasion] = {}
    for student in students:
        for row in student.overrides:
            if row in student.own_rows or row.mark not in found:
                then = known.get(row.mark) or new(row, student)
                found[row.mark] = then._replace(out_of=then.out_of or row.out_of(assignment))
    return found


def spent(occasions: Occasions, questions: Mapping[Student, str]) -> dict[str, Occasion]:
    """A row answers for a cell only while that cell is in question.

    Were it kept for longer, it would undo a later change on the site back to the same grade.
    """
    found = dict(occasions)
    for student, question in questions.items():
        for row in student.own_rows:
            if found[row.mark].on_site != question:
                found[row.mark] = found[row.mark]._replace(on_site="")
    return found
