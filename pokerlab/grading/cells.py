"""What goes in one student's cell of the gradebook, or why it is left as it was."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from pokerlab.assignment.rubric import Score, tidy
from pokerlab.grading.flags import Flag, Reason
from pokerlab.grading.gradebooks import Gradebook
from pokerlab.grading.grades import Grade, Occasion
from pokerlab.grading.overrides import ADJUST, DROP, REVIEWED, SAME_AS, TOTAL
from pokerlab.grading.sheets import number_in
from pokerlab.grading.students import Student


def on_site(student: Student, book: Gradebook | None) -> str:
    """Say how a student stands in the export, in words that differ whenever that does."""
    if not (book and student.listed):
        return "(no line)" if book else "(no export)"
    cell = book.grade_of(student.listed)
    number = number_in(cell)
    return (cell.strip("-") if number is None else str(number)) + "(locked)" * student.listed.locked


def with_cell(
    grade: Grade,
    book: Gradebook,
    uploaded: Sequence[Score] | None,
    occasions: Mapping[str, Occasion],
) -> Grade:
    """`uploaded` has the grades that this folder has given them.

    It is None if the export is from before the first upload, and so cannot show a change.
    """
    student, listed = grade.student, grade.student.listed
    # A row answers only for what the site had when it was written.
    now = on_site(student, book)
    answers = {o.part for o in student.overrides if occasions[o.mark].on_site == now}

    def left(why: str, reason: Reason, *rows: str) -> Grade:
        flag = Flag(reason, f"Left as it was in the gradebook: {why}.", rows)
        flags = grade.flags if REVIEWED in answers else [*grade.flags, flag]
        return replace(grade, flags=flags, left=why)

    if listed is None:
        rows = student.row(SAME_AS, "THEIR ID"), student.row(DROP)
        return left(student.unlisted, Reason.GRADEBOOK, *rows)
    if book.is_excused(listed) or listed.locked:
        why = "the site says that it cannot be changed" if listed.locked else "they are excused"
        return left(why, Reason.GRADEBOOK, student.row(REVIEWED))
    if grade.total is None or grade.is_held:
        return replace(grade, left="it is not confirmed" if grade.is_held else "there is no grade")
    cell, theirs = book.fitted(grade.total), book.grade_of(listed)
    is_changed = now and uploaded is not None and number_in(theirs) not in (cell, *uploaded)
    if is_changed and not answers & {TOTAL, REVIEWED}:
        how, rows_to_keep = _to_keep(student, number_in(theirs), book)
        why = f"someone gave {theirs} on the site. {how}A reviewed row makes it {cell}"
        found = left(why, Reason.CHANGED_ON_SITE, *rows_to_keep, student.row(REVIEWED))
        return replace(found, is_held=True)

    reviews = [occasions[o.mark].version for o in student.overrides if o.part == REVIEWED]
    warnings = [] if student.version in reviews else _warnings(student, cell, book)
    flags = [Flag(Reason.GRADEBOOK, text, (student.row(REVIEWED),)) for text in warnings]
    return replace(grade, cell=cell, flags=[*grade.flags, *flags])


def _to_keep(student: Student, theirs: Score | None, book: Gradebook) -> tuple[str, list[str]]:
    """Say how to keep the site's grade, with the row that does, if one row does."""
    if theirs is None or not 0 <= theirs <= (book.maximum or theirs):
        return "", []
    total = tidy(round(theirs / book.factor, 2))
    if lines := [str(o.line) for o in student.overrides if o.part in (TOTAL, ADJUST)]:
        return f"To keep that, put a total of {total} in place of line {', '.join(lines)}. ", []
    return "A total row keeps that. ", [student.row(TOTAL, total)]


def _warnings(student: Student, cell: Score, book: Gradebook) -> Iterator[str]:
    if student.listed and student.listed.draft:
        yield "The site has this as a draft, not as submitted."
    if book.site.skips_over_maximum and book.maximum and cell > book.maximum:
        yield f"{book.site.name} skips a grade over the maximum, such as this {cell}."
