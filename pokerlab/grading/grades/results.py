"""The whole class's results, as a pure function of the inputs and what the checker found."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from pokerlab.assignment.rubric import Score
from pokerlab.grading.folder.inputs import Inputs
from pokerlab.grading.folder.memory import LastRun
from pokerlab.grading.gradebook.export import Gradebook
from pokerlab.grading.grades import ownership, rows, suggestions, work
from pokerlab.grading.grades.answers import Answers
from pokerlab.grading.grades.causes import Asked, Cause, by_cause
from pokerlab.grading.grades.cells import Cells, Decision
from pokerlab.grading.grades.changes import as_shown
from pokerlab.grading.grades.checking import Checked
from pokerlab.grading.grades.grade import Grade, grade
from pokerlab.grading.grades.questions import Question, Topic
from pokerlab.grading.grades.totals import Scores
from pokerlab.grading.roster.building import Roster
from pokerlab.grading.roster.headers import classmates_named
from pokerlab.grading.roster.overrides import Override, lines_of, row_to_paste
from pokerlab.grading.roster.students import Student
from pokerlab.grading.sites.site import GradebookRow
from pokerlab.text import some, words_of


@dataclass(frozen=True)
class Results(Inputs):
    """The inputs, and what follows from them."""

    grades: Sequence[Grade]  # Sorted by name.
    absent: Sequence[Grade]  # The students in the gradebook who have no work, and so no total.
    questions: Sequence[Question]  # Those that are about no particular student.
    notes: Sequence[str]  # Likewise.

    @cached_property
    def settled(self) -> dict[Grade, tuple[GradebookRow, Score]]:
        """Each cell that should have a grade of ours, with that grade."""
        return {
            one: (one.student.gradebook_row, one.cell.grade)
            for one in self.grades
            if one.student.gradebook_row and one.cell.grade is not None
        }

    @cached_property
    def upload(self) -> dict[Grade, tuple[GradebookRow, Score]]:
        """Those of them that have to change."""
        return {
            one: cell
            for one, cell in self.settled.items()
            if self.book and self.history.needs_upload(*cell, self.book)
        }

    @cached_property
    def causes(self) -> list[Cause]:
        """Every open question."""
        asked: list[Asked] = [(None, question) for question in self.questions]
        for one in [*self.grades, *self.absent]:
            asked += [(one.student, question) for question in one.questions]
        return by_cause(asked)

    @property
    def absent_heading(self) -> str:
        if any(one.student.gradebook_row is None for one in self.grades):
            return "Submitted nothing, or under another name"
        return "Submitted nothing"

    @property
    def absent_names(self) -> list[str]:
        names = []
        for one in self.absent:
            student, row = one.student, one.student.gradebook_row
            is_excused = self.book and row and self.book.is_excused(row)
            names.append(f"{student.name} ({student.id}, excused)" if is_excused else student.who)
        return names

    def as_last_run(self, overrides: Sequence[Override]) -> LastRun:
        students = {}
        for one in self.grades:
            row = one.student.gradebook_row
            cell = str(self.book.cell(row)) if self.book and row else None
            students[one.student.stem] = as_shown(one.scores, one.asked, cell)
        absent = {row.id: one.asked for one in self.absent if (row := one.student.gradebook_row)}
        numbers = [download.number for download in self.downloads]
        texts = {
            row.key: row_to_paste(row.subject, row.part, row.value, row.comment)
            for row in overrides
        }
        return LastRun(self.assignment.to_json(), students, absent, numbers, texts)


def work_out(
    inputs: Inputs,
    roster: Roster,
    everyone: Mapping[Student, Scores],
    checked: Mapping[Student, Checked],
    answers: Answers,
) -> Results:
    book, history, cells = inputs.book, inputs.history, None
    # The history never takes in an export that was too old from the start, which only gives names.
    if book and not book.mismatch and history.export == answers.export:
        cells = Cells(book, history, answers)
    named_absent = _absent_named_in_headers(roster, checked)

    grades = []
    for student in roster.students:
        scores, found = everyone[student], checked[student]
        namesakes = roster.namesakes.get(student)
        questions = [
            *ownership.questions(scores, found, book, namesakes, named_absent[student]),
            *work.questions(scores, found),
            *rows.questions(scores, found, answers.contexts),
        ]
        notes = [
            *ownership.notes(student),
            *work.notes(scores, found),
            *rows.notes(scores),
        ]
        cell = cells.decide(scores) if cells else Decision()
        grades.append(grade(scores, found, questions, notes, cell, answers))
    grades.sort(key=lambda one: (words_of(one.student.who), one.student.who, one.student.stem))

    return Results(
        **vars(inputs),
        grades=grades,
        absent=list(_absent(roster, grades, named_absent, everyone, answers, cells)),
        questions=list(_class_questions(roster, book)),
        notes=roster.notes,
    )


def _class_questions(roster: Roster, book: Gradebook | None) -> Iterator[Question]:
    if book and book.mismatch:
        yield Question(Topic.BLOCKED, ["No grades were written for import.", book.mismatch])
    if roster.unmatched_drops:
        detail = f"A `drop` names nobody. Correct or delete {lines_of(roster.unmatched_drops)}."
        yield Question(Topic.NO_EFFECT, [detail])


def _absent_named_in_headers(
    roster: Roster, checked: Mapping[Student, Checked]
) -> Mapping[Student, list[Student]]:
    """For each student, list the classmates in their headers who have submitted nothing."""
    found: dict[Student, list[Student]] = defaultdict(list)
    everyone, absent = [*roster.students, *roster.absent], set(roster.absent)
    if absent:
        headers = [checked[one].newest_headers if one in checked else {} for one in everyone]
        for place, _, other in classmates_named([one.names for one in everyone], headers):
            student, classmate = everyone[place], everyone[other]
            if classmate in absent and classmate not in found[student]:
                found[student].append(classmate)
    return found


def _absent(
    roster: Roster,
    grades: Sequence[Grade],
    named_absent: Mapping[Student, Sequence[Student]],
    everyone: Mapping[Student, Scores],
    answers: Answers,
    cells: Cells | None,
) -> Iterator[Grade]:
    by_label = {one.student.label: one for one in grades}
    named_by = defaultdict(list)
    # Work that has no gradebook row already has a question, which suggests these classmates.
    for one in (one for one in grades if one.student.gradebook_row):
        for classmate in named_absent[one.student]:
            named_by[classmate].append(one)
    for student in roster.absent:
        questions = [
            _possible_partner(student, by_label.get(student.gave_work_to), named_by[student]),
            cells.question_for_absent(student) if cells else None,
        ]
        yield grade(everyone[student], Checked(), questions, [], Decision(), answers)


def _possible_partner(
    student: Student, receiver: Grade | None, named_by: Sequence[Grade]
) -> Question | None:
    """Ask about a student with no work, if other work may be theirs too."""
    if receiver:  # `11,same as,12` is easily written to mean "12 too".
        partner = receiver
        detail = f"A `same as` row gives their work to {receiver.student.who}."
    elif named_by:
        partner = named_by[0]
        detail = f"They are named in the work of {some([one.student.who for one in named_by])}."
    else:
        return None
    suggested = [
        suggestions.join(partner.scores, "grade them together", student),
        suggestions.answer(student, "leave them with no work"),
    ]
    return Question(Topic.NO_WORK, [detail], suggested)
