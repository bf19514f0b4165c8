"""Whether a student's total can go in their cell of the gradebook, and the question if not."""

from dataclasses import dataclass

from pokerlab.assignment.rubric import Score
from pokerlab.grading.gradebook.export import Gradebook
from pokerlab.grading.gradebook.history import History
from pokerlab.grading.gradebook.merge import Outcome, merge
from pokerlab.grading.grades import suggestions
from pokerlab.grading.grades.answers import Answers
from pokerlab.grading.grades.questions import Question, Suggestion, Topic
from pokerlab.grading.grades.totals import Scores
from pokerlab.grading.roster.overrides import ADJUST, KEEP, REPLACE, TOTAL, Override, lines_of
from pokerlab.grading.roster.students import Student
from pokerlab.grading.sites.site import GradebookRow


@dataclass(frozen=True)
class Decision:
    """What happens to one student's cell."""

    grade: Score | None = None  # What it should have. None if it is to be left alone.
    question: Question | None = None
    note: str = ""
    stands: bool = False  # The site's own grade stands, though it differs from the total.
    is_kept: bool = False  # It stands because of a `keep` row.


class Cells:
    """The assignment's column of the gradebook, and what the folder has written for it."""

    def __init__(self, book: Gradebook, history: History, answers: Answers) -> None:
        self._book, self._history, self._answers = book, history, answers
        self._filled = set(history.filled)

    def decide(self, scores: Scores) -> Decision:
        row, book = scores.student.gradebook_row, self._book
        if row is None:
            return Decision(note="The grade is not in the upload, since no gradebook row matches.")
        if scores.total is None:
            return Decision()
        grade = book.scaled(scores.total)
        outcome = self._merge(row, grade)
        if outcome is Outcome.UNCHANGED:
            return Decision(grade)

        answer = self._answers.to_conflict(scores.student)
        if answer:
            context = self._answers.contexts[answer.key]
            if answer.part == KEEP and context.total == scores.total:
                return self._kept(scores, row, answer, outcome)
            if answer.part == REPLACE and context.export in ("", self._answers.export):
                # A grade on the site is replaced only if the teacher has seen it.
                if context.cell == str(book.cell(row)):
                    outcome = Outcome.UPDATED
                elif outcome is Outcome.STANDS:
                    outcome = Outcome.CONFLICT

        if outcome is Outcome.STANDS:
            note = f"The site has {book.text(row)} for our {grade}. That change on the site stands."
            return Decision(note=note, stands=True)
        if blocked := self._blocked(scores, row, grade):
            return Decision(question=blocked, note=f"{blocked.text} The cell is left as it is.")
        if outcome is Outcome.CONFLICT:
            return Decision(question=self._conflict(scores, row, grade, answer))
        return Decision(grade)

    def _merge(self, row: GradebookRow, grade: Score) -> Outcome:
        book, history = self._book, self._history
        base = history.bases.get(row.id)
        ours = map(book.rounded, history.ours.get(row.id, ()))
        return merge(
            site=book.cell(row),
            base=None if base is None else book.rounded(base),
            total=book.rounded(grade),
            earlier=[*ours, book.as_cell(history.replaced.get(row.id, ""))],
            was_filled=row.id in self._filled,
        )

    def _kept(
        self, scores: Scores, row: GradebookRow, keep: Override, outcome: Outcome
    ) -> Decision:
        theirs = self._book.text(row) or "no grade"
        note = (
            f"The export has {theirs}, and the `keep` on line {keep.line} leaves that cell alone."
        )
        question = None
        if outcome is Outcome.FILLED:
            detail = f"The site has no grade for the `keep` on line {keep.line} to keep."
            suggested = [
                suggestions.delete(scores, "fill the cell", [keep]),
                suggestions.answer(scores.student, "leave it empty"),
            ]
            question = Question(Topic.NO_EFFECT, [detail], suggested, keep.key)
        return Decision(question=question, note=note, stands=True, is_kept=True)

    def _blocked(self, scores: Scores, row: GradebookRow, grade: Score) -> Question | None:
        """Ask about a grade that is never imported, whatever the teacher answers."""
        book, student = self._book, scores.student
        suggested = [suggestions.answer(student, "leave the site's cell as it is")]
        if book.is_excused(row):
            reason = "The student is excused."
        elif row.locked:
            reason = "The site says that it cannot be changed."
        elif book.site.skips_over_maximum and book.maximum and grade > book.maximum:
            reason = f"{book.site.name} takes no grade over the maximum."
            rows = [*student.rows_for(TOTAL), *student.rows_for(ADJUST)]
            suggested.append(Suggestion("give less", edit=f"change {lines_of(rows)}"))
        else:
            return None
        return Question(Topic.BLOCKED, [reason, f"The total is {scores.total}."], suggested)

    def _conflict(
        self, scores: Scores, row: GradebookRow, grade: Score, old_answer: Override | None
    ) -> Question:
        book, base = self._book, self._history.bases.get(row.id)
        theirs = book.text(row) or "no grade"
        why = f"This folder's last grade, {base}, was changed on the site, or was not imported."
        if not book.text(row):
            why = "The cell was cleared, or left out when its upload was imported."
        elif base is None:
            why = "The site's grade did not come from this folder."
        details = [f"The site has {theirs}, and this folder has {grade}.", why]
        if old_answer:
            details.append(f"Line {old_answer.line} does not answer this, so it needs a new row.")
        suggested = [
            suggestions.answer(scores.student, "keep the site's", KEEP, book.number(row)),
            suggestions.answer(scores.student, "replace it", REPLACE, grade),
        ]
        return Question(Topic.CONFLICT, details, suggested)

    def question_for_absent(self, student: Student) -> Question | None:
        """Ask if one of our grades may be on the site for a student who now has no work."""
        row = student.gradebook_row
        assert row
        grade = self._history.written(row.id)
        if grade is None and self._book.text(row):
            grade = self._history.bases.get(row.id)
        if grade is None:
            return None
        details = [
            f"An upload had {grade} for this student.",
            "If you imported it, clear it on the site and export again.",
        ]
        suggested = [suggestions.answer(student, "leave it")]
        return Question(Topic.NO_WORK, details, suggested, str(grade))
