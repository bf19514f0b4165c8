"""One student's grade: the total, the questions that hold it, and what goes in the gradebook."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from pokerlab.assignment.rubric import Score
from pokerlab.checker.findings import Report
from pokerlab.grading.grades.answers import NEED_ANOTHER_ROW, Answers
from pokerlab.grading.grades.cells import Decision
from pokerlab.grading.grades.checking import Checked
from pokerlab.grading.grades.questions import Question
from pokerlab.grading.grades.totals import Scores
from pokerlab.grading.roster.overrides import REVIEWED, lines_of
from pokerlab.grading.roster.students import Student


@dataclass(frozen=True, eq=False)
class Grade:
    scores: Scores
    checked: Checked
    questions: Sequence[Question]  # Those that are open.
    answered: Sequence[Question]
    notes: Sequence[str]
    cell: Decision

    @property
    def student(self) -> Student:
        return self.scores.student

    @property
    def report(self) -> Report | None:
        return self.scores.report

    @property
    def total(self) -> Score | None:
        return self.scores.total

    @property
    def is_held(self) -> bool:
        return bool(self.questions)

    @property
    def asked(self) -> list[str]:
        return [question.key for question in self.questions]


def grade(
    scores: Scores,
    checked: Checked,
    questions: Iterable[Question | None],
    notes: Iterable[str],
    cell: Decision,
    answers: Answers,
) -> Grade:
    """Sort the questions into open and answered. While any is open, the cell is left alone."""
    asked = list(filter(None, [*questions, cell.question]))
    answered = [question for question in asked if answers.is_answered(question, scores)]
    unanswered = [_with_reminder(one, scores.student) for one in asked if one not in answered]
    if unanswered:
        cell = Decision()
    return Grade(scores, checked, unanswered, answered, [*filter(None, [*notes, cell.note])], cell)


def _with_reminder(question: Question, student: Student) -> Question:
    """Explain why we suggest a `reviewed` row that overrides.csv seems to have already."""
    earlier = student.rows_for(REVIEWED)
    if not earlier or question.topic in NEED_ANOTHER_ROW:
        return question
    reminder = f"The `reviewed` on {lines_of(earlier[-1:])} is an old answer; this needs a new row."
    return replace(question, details=[*question.details, reminder])
