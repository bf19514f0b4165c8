"""What each row of overrides.csv was written about. It answers for nothing that came later."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from pokerlab.assignment.settings import Assignment
from pokerlab.grading.gradebook.export import Gradebook
from pokerlab.grading.grades.changes import Reported
from pokerlab.grading.roster.overrides import TOTAL, Override
from pokerlab.grading.roster.students import Student


class Occasion(NamedTuple):
    """What the teacher had before them when they wrote a row."""

    version: str  # Of the student's files.
    cell_in_question: str  # As a Grade has it. The row answers for that alone.
    out_of: str = ""  # The points of the part that it sets.
    partners_totals: str = ""  # The keys of those rows.


Occasions = Mapping[str, Occasion]  # By the key of each row.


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
        cell = shown.cell_in_question if shown else ""
        if row.part == TOTAL and book:  # It is meant for the upload that comes of it.
            cell = book.state_of(student.listed)
        totals = " ".join(total.key for total in partners_totals(student))
        return Occasion(version, cell, "", totals)

    found = dict(known)  # A dropped student's are kept too.
    for student in students:
        for row in student.overrides:
            if row in student.own_rows or row.key not in found:
                then = known.get(row.key) or new(row, student)
                found[row.key] = then._replace(out_of=then.out_of or row.out_of(assignment))
    return found


def current(student: Student, occasions: Occasions, *parts: str) -> list[Occasion]:
    """List those of the student's own rows of these kinds that are about their work as it is."""
    found = [occasions[row.key] for row in student.own_rows if row.part in parts]
    return [occasion for occasion in found if occasion.version == student.group.version]


def to_keep(occasions: Occasions, cells_in_question: Mapping[Student, str]) -> dict[str, Occasion]:
    """A row answers for a cell only while that cell is in question.

    Were it kept for longer, it would undo a later change on the site back to the same grade.
    """
    in_use = {
        row.key
        for student, cell in cells_in_question.items()
        for row in student.own_rows
        if occasions[row.key].cell_in_question == cell
    }
    return {
        row_key: occasion if row_key in in_use else occasion._replace(cell_in_question="")
        for row_key, occasion in occasions.items()
    }
