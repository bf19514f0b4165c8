"""One student's grade: the total, the questions that hold it, and what goes in the gradebook."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from pokerlab.assignment.rubric import Score
from pokerlab.checker.findings import Report
from pokerlab.grading.grades import ownership, rows, work
from pokerlab.grading.grades.answers import Answers
from pokerlab.grading.grades.cells import Cells
from pokerlab.grading.grades.checking import Checked
from pokerlab.grading.grades.questions import Question, Suggestion, Topic
from pokerlab.grading.grades.totals import Scores
from pokerlab.grading.roster.overrides import REVIEWED, TOTAL, lines_of
from pokerlab.grading.roster.students import Student


@dataclass(frozen=True, eq=False)
class Grade:
    scores: Scores
    failure: str = ""  # Why the work could not be checked.
    questions: Sequence[Question] = ()  # Those that are open.
    answered: Sequence[Question] = ()
    notes: Sequence[str] = ()
    cell: Score | None = None  # What their cell should have. None if it is to be left alone.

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


def grade(
    scores: Scores,
    checked: Checked,
    about_ownership: Sequence[Question],
    answers: Answers,
    cells: Cells | None,
) -> Grade:
    """Ask in three stages, each only once the one before is settled.

    An answer about whose work it is may remove the questions about that work. And a conflict is
    asked by itself, so that a row which answers something else never replaces the site's grade.
    """
    student = scores.student
    # The checker's score does not matter once the teacher has set a total.
    about_work = [] if student.rows_for(TOTAL) else list(work.questions(scores, checked))
    about_work += rows.questions(scores, checked, answers.contexts)
    about_cell = cells.question(scores) if cells else None
    questions, answered = ask(
        student, answers, [about_ownership, about_work, [about_cell] if about_cell else []]
    )
    notes = [
        *ownership.notes(student),
        *work.notes(scores, checked),
        *rows.notes(scores, answers.contexts),
    ]

    cell, row = None, student.gradebook_row
    if cells and not questions and scores.total is not None:
        obstacle = cells.obstacle(row, scores.total) if row else "no gradebook row matches"
        if obstacle:
            notes.append(f"The grade is not in the upload: {obstacle}.")
        else:
            cell = cells.book.scaled(scores.total)
    return Grade(scores, checked.failure, questions, answered, notes, cell)


def ask(
    student: Student, answers: Answers, stages: Sequence[Sequence[Question]]
) -> tuple[list[Question], list[Question]]:
    """Return the open questions of the first stage that has any, and those that are answered."""
    answered = [one for stage in stages for one in stage if answers.is_answered(one, student)]
    for stage in stages:
        if unanswered := [question for question in stage if question not in answered]:
            questions = [_with_reminder(question, student) for question in unanswered]
            return _with_warning_if_several(questions), answered
    return [], answered


def _with_reminder(question: Question, student: Student) -> Question:
    """Explain why we suggest a `reviewed` row that overrides.csv seems to have already."""
    earlier = student.rows_for(REVIEWED)
    if not earlier or all(suggestion.part != REVIEWED for suggestion in question.suggestions):
        return question
    reminder = f"The `reviewed` on {lines_of(earlier[-1:])} is an old answer; this needs a new row."
    return replace(question, detail=f"{question.detail} {reminder}".strip())


def _with_warning_if_several(questions: list[Question]) -> list[Question]:
    """One `reviewed` row answers all of a student's open questions. If there are several, say so.

    The changed goal also keeps that row out of the block for students who have just one.
    """

    def with_warning(suggestion: Suggestion) -> Suggestion:
        if suggestion.part != REVIEWED:
            return suggestion
        return replace(suggestion, goal=f"{suggestion.goal}, and accept their other questions too")

    if sum(question.topic is not Topic.NO_GRADE for question in questions) < 2:
        return questions
    return [replace(one, suggestions=[*map(with_warning, one.suggestions)]) for one in questions]
