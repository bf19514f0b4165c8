"""The whole class's results, as a pure function of the inputs and what the checker found."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from pokerlab.assignment.settings import Assignment
from pokerlab.grading.downloads.submissions import Download
from pokerlab.grading.folder.inputs import Inputs
from pokerlab.grading.folder.memory import LastRun, Shown
from pokerlab.grading.gradebook.export import Gradebook
from pokerlab.grading.grades import ownership, suggestions
from pokerlab.grading.grades.answers import Answers
from pokerlab.grading.grades.causes import Asked, Cause, by_cause
from pokerlab.grading.grades.cells import Cells
from pokerlab.grading.grades.checking import Checked
from pokerlab.grading.grades.grade import Grade, ask, grade
from pokerlab.grading.grades.questions import Question, Topic
from pokerlab.grading.grades.totals import Scores
from pokerlab.grading.roster.building import Roster
from pokerlab.grading.roster.groups import Group
from pokerlab.grading.roster.headers import classmates_named
from pokerlab.grading.roster.overrides import FILE_NAME, lines_of
from pokerlab.grading.roster.students import Student
from pokerlab.text import some, words_of


@dataclass(frozen=True)
class Results:
    assignment: Assignment
    downloads: Sequence[Download]
    book: Gradebook | None
    grades: Sequence[Grade]  # Sorted by name.
    absent: Sequence[Grade]  # The students in the gradebook who have no work, and so no total.
    upload: Sequence[Grade]  # The grades whose cells have to change.
    questions: Sequence[Question]  # Those that are about no particular student.
    notes: Sequence[str]  # Likewise.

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
        for student in (one.student for one in self.absent):
            row = student.gradebook_row
            is_excused = self.book and row and self.book.is_excused(row)
            names.append(f"{student.name} ({student.id}, excused)" if is_excused else student.who)
        return names

    def as_last_run(self) -> LastRun:
        # Any member's row may answer a question that was shown for only one of them.
        shared: dict[Group, set[str]] = defaultdict(set)
        for one in self.grades:
            shared[one.student.group] |= {q.key for q in one.questions if q.is_shared}
        students, absent = {}, {}
        for one in self.grades:
            student = one.student
            asked = sorted({question.key for question in one.questions} | shared[student.group])
            students[student.stem] = Shown(student.who, one.total, student.group.version, asked)
        for one in self.absent:
            if row := one.student.gradebook_row:
                absent[row.id] = [question.key for question in one.questions]
        numbers = [download.number for download in self.downloads]
        return LastRun(self.assignment.to_json(), students, absent, numbers)


def work_out(
    inputs: Inputs, roster: Roster, answers: Answers, checked: Mapping[Student, Checked]
) -> Results:
    book = inputs.book
    cells = Cells(book, inputs.history) if book and not book.mismatch else None
    named_absent = _absent_named_in_headers(roster, checked)

    grades = []
    for student in roster.students:
        scores = Scores(student, checked[student].report, inputs.assignment)
        about_ownership = ownership.questions(
            scores, checked[student], book, roster.namesakes.get(student), named_absent[student]
        )
        grades.append(grade(scores, checked[student], list(about_ownership), answers, cells))
    grades.sort(key=lambda one: (words_of(one.student.who), one.student.who, one.student.stem))

    upload = []
    for one in grades:
        row = one.student.gradebook_row
        if cells and row and one.cell is not None and cells.needs_upload(row, one.cell):
            upload.append(one)
    return Results(
        assignment=inputs.assignment,
        downloads=inputs.downloads,
        book=book,
        grades=grades,
        absent=list(_absent(roster, grades, named_absent, inputs.assignment, answers, cells)),
        upload=upload,
        questions=list(_class_questions(roster, book)),
        notes=[
            f"{name}, in {where}, belongs to no student." for name, where in roster.strays.items()
        ],
    )


def _class_questions(roster: Roster, book: Gradebook | None) -> Iterator[Question]:
    if book and book.mismatch:
        yield Question(Topic.GRADEBOOK, f"No grades were written for import. {book.mismatch}")
    if roster.unmatched_drops:
        cause = "A `drop` row has no effect, because it names nobody."
        detail = f"Correct or delete {lines_of(roster.unmatched_drops)} of {FILE_NAME}."
        yield Question(Topic.NO_EFFECT, cause, detail)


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
    assignment: Assignment,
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
        stages = [
            _possible_partner(student, by_label.get(student.gave_work_to), named_by[student]),
            cells.question_for_absent(student) if cells else None,
        ]
        questions, answered = ask(student, answers, [[one] for one in stages if one])
        yield Grade(Scores(student, None, assignment), questions=questions, answered=answered)


def _possible_partner(
    student: Student, receiver: Grade | None, named_by: Sequence[Grade]
) -> Question | None:
    """Ask about a student with no work, if other work may be theirs too."""
    if receiver:  # `11,same as,12` is easily written to mean "12 too".
        partner = receiver
        cause = "A `same as` row moves this student's work to someone else, so they have none."
        detail = f"The work now counts for {receiver.student.who}."
    elif named_by:
        partner = named_by[0]
        cause = "This student submitted nothing, but a classmate's header names them."
        detail = f"See the work of {some([one.student.who for one in named_by])}."
    else:
        return None
    suggested = [
        suggestions.join(partner.scores, "grade them together", student),
        suggestions.leave(student, "leave them with no work"),
    ]
    return Question(Topic.PARTNER, cause, detail, suggested)
