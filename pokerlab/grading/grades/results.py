"""The class, as one pure function of what the teacher gave and what the checker found."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from pokerlab.assignment.settings import Assignment
from pokerlab.grading.downloads.submissions import Download
from pokerlab.grading.gradebook.export import Gradebook
from pokerlab.grading.gradebook.history import Origin
from pokerlab.grading.grades import cells
from pokerlab.grading.grades import work as doubts
from pokerlab.grading.grades.answers import Occasions
from pokerlab.grading.grades.causes import Flagged, Question, questions
from pokerlab.grading.grades.changes import Reported, Shown
from pokerlab.grading.grades.checking import Checked
from pokerlab.grading.grades.grade import Grade, grade, with_honest_reviews
from pokerlab.grading.grades.questions import Flag, Reason
from pokerlab.grading.grades.totals import Scores
from pokerlab.grading.roster.building import Roll
from pokerlab.grading.roster.headers import classmates_named
from pokerlab.grading.roster.students import Student
from pokerlab.text import words_of


@dataclass(frozen=True)
class Inputs:
    assignment: Assignment
    downloads: Sequence[Download]
    roll: Roll
    occasions: Occasions
    book: Gradebook | None
    origins: Mapping[str, Origin]  # By id, of the grades in the export.

    def origin_of(self, student: Student) -> Origin | None:
        return self.origins.get(student.listed.id) if student.listed else None


@dataclass(frozen=True)
class Results:
    assignment: Assignment
    downloads: Sequence[Download]
    book: Gradebook | None
    grades: Sequence[Grade]  # By name.
    absent: Sequence[cells.Absent]
    flags: Sequence[Flag]  # That are no one student's.
    refilled: Sequence[Student]  # Their cell is empty, though an earlier upload had a grade for it.

    @cached_property
    def questions(self) -> list[Question]:
        flagged: list[Flagged] = [(None, flag) for flag in self.flags]
        flagged += [(one.student, flag) for one in self.grades for flag in one.flags]
        flagged += [(one.student, flag) for one in self.absent for flag in one.flags]
        return questions(flagged)

    @property
    def cells_in_question(self) -> dict[Student, str]:
        graded = {one.student: one.cell_in_question for one in self.grades}
        return graded | {one.student: one.cell_in_question for one in self.absent}

    @property
    def absent_heading(self) -> str:
        is_unclaimed = any(one.student.listed is None for one in self.grades)
        return "Handed in nothing" + ", or under another name" * is_unclaimed

    @property
    def absent_names(self) -> list[str]:
        names = []
        for student in (one.student for one in self.absent):
            is_excused = self.book and student.listed and self.book.is_excused(student.listed)
            names.append(f"{student.name} ({student.id}, excused)" if is_excused else student.who)
        return names

    @property
    def replaced(self) -> list[tuple[Grade, str]]:
        """Each grade that an upload would put in the place of another, and that other."""
        found = []
        for one in self.grades:
            book, listed = self.book, one.student.listed
            if book and listed and one.cell is not None:
                theirs = book.grade_of(listed)
                if theirs and not book.agree(book.number_of(listed), one.cell):
                    found.append((one, theirs))
        return found

    def as_reported(self) -> Reported:
        students = {}
        for one in self.grades:
            student = one.student
            students[student.stem] = Shown(
                student.who, one.total, student.group.version, one.cell_in_question
            )
        absent = {
            one.student.listed.id: one.cell_in_question for one in self.absent if one.student.listed
        }
        return Reported(self.assignment.to_json(), students, absent)


def work_out(inputs: Inputs, checked: Mapping[Student, Checked]) -> Results:
    book, flags = inputs.book, list(inputs.roll.flags)
    if book and book.misfit:
        flags.append(Flag(Reason.GRADEBOOK, f"The gradebook was not filled again. {book.misfit}"))
    suspects = doubts.suspect_downloads(inputs.downloads, checked)
    named = _absent_in_headers(inputs.roll, checked)
    grades = []
    for student in inputs.roll.students:
        scores = Scores(student, checked[student].report, inputs.assignment)
        suspicion = doubts.suspected(student.group, checked[student], suspects)
        one = grade(scores, checked[student], inputs.occasions, suspicion, named[student])
        if book and not book.misfit:
            origin = inputs.origin_of(student)
            one = cells.with_cell(one, book, origin, inputs.occasions, named[student])
        grades.append(with_honest_reviews(one))
    grades.sort(key=lambda one: (words_of(one.student.who), one.student.who, one.student.stem))

    absent, by_label = [], {one.student.label: one for one in grades}
    for student in inputs.roll.absent:
        assert book
        origin, taker = inputs.origin_of(student), by_label.get(student.gave_to)
        absent.append(cells.with_no_work(student, book, origin, inputs.occasions, taker))
    filled = [one.student for one in grades if one.cell is not None]
    refilled = [student for student in filled if inputs.origin_of(student) is Origin.EMPTY]
    return Results(inputs.assignment, inputs.downloads, book, grades, absent, flags, refilled)


def _absent_in_headers(
    roll: Roll, checked: Mapping[Student, Checked]
) -> Mapping[Student, list[Student]]:
    """For each student, the classmates in their headers who handed in nothing."""
    found: dict[Student, list[Student]] = defaultdict(list)
    everyone, absent = [*roll.students, *roll.absent], set(roll.absent)
    if absent:
        headers = [checked[one].headers if one in checked else {} for one in everyone]
        for place, _, other in classmates_named([one.names for one in everyone], headers):
            student, classmate = everyone[place], everyone[other]
            # Whoever gave their work away is being asked about already.
            if classmate in absent and not classmate.gave_to and classmate not in found[student]:
                found[student].append(classmate)
    return found
