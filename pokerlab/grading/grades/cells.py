"""Whether a student's total can go in their cell of the gradebook, and the question if not."""

from collections.abc import Iterable, Mapping

from pokerlab.assignment.rubric import Score, tidy
from pokerlab.assignment.settings import Assignment
from pokerlab.grading.folder.memory import RowContext
from pokerlab.grading.gradebook.export import Gradebook
from pokerlab.grading.gradebook.history import History
from pokerlab.grading.gradebook.merge import Outcome, merge
from pokerlab.grading.grades import suggestions
from pokerlab.grading.grades.questions import Question, Suggestion, Topic
from pokerlab.grading.grades.totals import Scores
from pokerlab.grading.roster import overrides
from pokerlab.grading.roster.overrides import TOTAL
from pokerlab.grading.roster.students import Student
from pokerlab.grading.sites.site import GradebookRow


class Cells:
    """The assignment's column of the gradebook, and what the folder has written for it."""

    def __init__(self, book: Gradebook, history: History) -> None:
        self.book = book
        self._bases, self._filled = history.bases, set(history.filled)
        self._written = history.written

    def obstacle(self, row: GradebookRow, total: Score) -> str:
        """Say why this total is never imported, whatever the teacher answers, or return ""."""
        book = self.book
        if book.is_excused(row):
            return "the student is excused"
        if row.locked:
            return "the site says that it cannot be changed"
        if book.site.skips_over_maximum and book.maximum and book.scaled(total) > book.maximum:
            return f"{book.site.name} takes no grade over the maximum"
        return ""

    def is_on_the_site(self, row: GradebookRow, grade: Score) -> bool:
        return self.book.cell(row) == self.book.rounded(grade)

    def needs_upload(self, row: GradebookRow, grade: Score) -> bool:
        """An upload that was written since the export may have been imported, or may not."""
        return not self.is_on_the_site(row, grade) or row.id in self._written

    def question(self, scores: Scores) -> Question | None:
        row, total, book = scores.student.gradebook_row, scores.total, self.book
        if row is None or total is None:
            return None
        base = self._bases.get(row.id)
        outcome = merge(
            site=book.cell(row),
            base=None if base is None else book.rounded(base),
            total=book.rounded(book.scaled(total)),
            was_filled=row.id in self._filled,
        )
        if outcome is Outcome.UNCHANGED:
            return None
        if obstacle := self.obstacle(row, total):
            return self._cannot_import(scores, obstacle)
        return self._conflict(scores, row, total) if outcome is Outcome.CONFLICT else None

    def _cannot_import(self, scores: Scores, obstacle: str) -> Question:
        cause = f"The grade cannot be imported: {obstacle}."
        suggested = [suggestions.leave(scores.student, "leave the site's cell as it is")]
        out_of = scores.assignment.out_of
        if (scores.total or 0) > out_of:
            goal = "give the maximum"
            suggested += suggestions.reach_total(
                scores, goal, out_of, lambda total: total == out_of
            )
        return Question(
            Topic.GRADEBOOK, cause, f"The total is {scores.total}.", suggested, "blocked"
        )

    def _conflict(self, scores: Scores, row: GradebookRow, total: Score) -> Question:
        book, base = self.book, self._bases.get(row.id)
        if not book.text(row):
            cause = "The grade was cleared on the site after an upload had filled it."
        elif base is None:
            cause = "The site has a grade that did not come from this folder."
        else:
            cause = (
                "The site does not have this folder's last grade: it was changed there, or the "
                "last upload was not imported."
            )
        detail = (
            f"The site has {book.text(row) or 'no grade'}; this folder has {book.scaled(total)}"
        )
        if book.factor != 1:
            detail += f", for a total of {total}"
        if base is not None and base != book.scaled(total):
            detail += f", and last had {base}"
        suggested = [*self._ways_to_keep(scores, row), suggestions.accept(scores, "replace it")]
        return Question(Topic.CONFLICT, cause, f"{detail}.", suggested, str(book.cell(row)))

    def _ways_to_keep(self, scores: Scores, row: GradebookRow) -> list[Suggestion]:
        def matches_the_site(total: Score) -> bool:
            return self.is_on_the_site(row, self.book.scaled(total))

        ways = []
        if (grade := self.book.number(row)) is not None:
            total = tidy(round(grade / self.book.factor, 2))
            ways = suggestions.reach_total(scores, "keep the site's", total, matches_the_site)
        return ways or [suggestions.drop(scores.student, "keep the site's, and stop grading them")]

    def question_for_absent(self, student: Student) -> Question | None:
        """Ask if one of our grades may be on the site for a student who now has no work."""
        row = student.gradebook_row
        assert row
        base = self._bases.get(row.id)
        if row.id in self._written:
            grade = self._written[row.id]
        elif base is not None and self.is_on_the_site(row, base):
            grade = base
        else:
            return None
        cause = (
            "An upload had a grade for this student, who now has no work. If you imported it, "
            "clear it on the site and export again."
        )
        suggested = [suggestions.leave(student, "leave it")]
        return Question(Topic.GRADEBOOK, cause, f"It was {grade}.", suggested, str(grade))


def check_totals(
    students: Iterable[Student],
    assignment: Assignment,
    book: Gradebook | None,
    contexts: Mapping[str, RowContext],
) -> None:
    """Refuse a new total above the maximum as mistyped, unless it keeps the site's grade."""
    for student in students:
        for row in student.rows_for(TOTAL):
            is_new = row.key not in contexts or contexts[row.key].out_of != row.out_of(assignment)
            if is_new and row.score > assignment.out_of:
                total, cell = Scores(student, None, assignment).total or 0, student.gradebook_row
                if not (book and cell and book.cell(cell) == book.rounded(book.scaled(total))):
                    raise row.error(overrides.out_of_range(TOTAL, row.value, assignment))
