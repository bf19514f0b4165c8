"""The class, as one pure function of what the teacher gave and what the checker found."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from pokerlab.assignment.rubric import Score
from pokerlab.assignment.settings import Assignment
from pokerlab.grading.cells import on_site, with_cell
from pokerlab.grading.copies import Likeness
from pokerlab.grading.flags import Flag, Reason
from pokerlab.grading.gradebooks import Gradebook
from pokerlab.grading.grades import Checked, Grade, Occasion, grade
from pokerlab.grading.hand_ins import Download
from pokerlab.grading.overrides import TOTAL, Override
from pokerlab.grading.roll import Roll
from pokerlab.grading.sheets import number_in
from pokerlab.grading.sites.site import Listed
from pokerlab.grading.students import Student, version_of
from pokerlab.text import some


@dataclass(frozen=True)
class Inputs:
    assignment: Assignment
    downloads: Sequence[Download]
    roll: Roll
    occasions: Mapping[str, Occasion]  # By the mark of each override.
    book: Gradebook | None
    # By id, the grades that were put in uploads. None while the export is from before them all.
    uploaded: Mapping[str, Sequence[Score]] | None


@dataclass(frozen=True)
class Results:
    assignment: Assignment
    downloads: Sequence[Download]
    book: Gradebook | None
    grades: Sequence[Grade]  # By name.
    flags: Sequence[Flag]  # That are no one student's.
    absent_heading: str
    absent: Sequence[Listed]

    @property
    def absent_names(self) -> list[str]:
        return [_name_of(listed, self.book) for listed in self.absent if self.book]

    @property
    def replaced(self) -> list[tuple[Grade, str]]:
        """Each grade that an upload would put in the place of another, and that other."""
        found = []
        for one in self.grades:
            if self.book and one.student.listed and one.cell is not None:
                theirs = self.book.grade_of(one.student.listed)
                if on_site(one.student, self.book) and number_in(theirs) != one.cell:
                    found.append((one, theirs))
        return found


@dataclass(frozen=True)
class Run:
    """The results, and what is true only of this run of grade."""

    results: Results
    likenesses: Mapping[Student, Sequence[Likeness]]
    notes: Sequence[str]  # On the downloads that were given or forgotten.
    changes: Sequence[str] | None  # None for the first run.
    is_export_old: bool
    recalled: int  # Students whose files had been checked before.
    revision: int
    uploads: Sequence[str] = ()  # On the files in upload/.
    renamed: Mapping[str, str] = field(default_factory=dict)  # See Store.


def work_out(inputs: Inputs, checked: Mapping[Student, Checked]) -> Results:
    book, uploaded, flags = inputs.book, inputs.uploaded, list(inputs.roll.flags)
    if book and book.misfit:
        flags.append(Flag(Reason.GRADEBOOK, f"The gradebook was not filled again. {book.misfit}"))
    grades = []
    for student in inputs.roll.students:
        one = grade(student, checked[student], inputs.assignment, inputs.occasions)
        if book and not book.misfit:
            own = uploaded.get(student.listed.id, ()) if uploaded and student.listed else ()
            one = with_cell(one, book, None if uploaded is None else own, inputs.occasions)
        grades.append(one)
    grades.sort(key=lambda one: (one.student.who.casefold(), one.student.who, one.student.stem))

    absent = inputs.roll.absent
    for listed in absent:
        if book and uploaded and number_in(book.grade_of(listed)) in uploaded.get(listed.id, ()):
            text = (
                f"{_name_of(listed, book)} has {book.grade_of(listed)} on the site from an earlier "
                "upload, but no work now. Clear it there."
            )
            flags.append(Flag(Reason.GRADEBOOK, text))
    is_unclaimed = any(one.student.listed is None for one in grades)
    heading = "Handed in nothing" + ", or under another name" * is_unclaimed
    return Results(inputs.assignment, inputs.downloads, book, grades, flags, heading, absent)


def _name_of(listed: Listed, book: Gradebook) -> str:
    return f"{listed.name} ({listed.id}{', excused' * book.is_excused(listed)})".strip()


class Told(NamedTuple):
    """One student, as a run showed them."""

    who: str
    total: Score | None
    version: str
    on_site: str


def standing(results: Results) -> dict[str, object]:
    """What the teacher has been shown, from which the next run can tell what has changed."""
    students = {
        one.student.stem: Told(
            one.student.who, one.total, one.student.version, on_site(one.student, results.book)
        )
        for one in results.grades
    }
    as_lists = {stem: list(told) for stem, told in students.items()}
    absent = [listed.id for listed in results.absent]
    return {"settings": results.assignment.to_json(), "students": as_lists, "absent": absent}


def occasion(
    row: Override,
    student: Student,
    book: Gradebook | None,
    before: Mapping[str, Any],
    has_new_work: bool,
) -> Occasion:
    """A new row was written before this run, and so about what the last run showed."""
    now = Occasion(student.version, on_site(student, book))
    if student.stem in before.get("students", ()):
        told = Told(*before["students"][student.stem])
        then = Occasion(told.version, told.on_site)
    elif student.listed and student.listed.id in before.get("absent", ()):
        then = Occasion(version_of({}, []), now.on_site)
    else:
        return now
    # Without a new download, only a `same as` can have changed their files. And a total is meant
    # for the upload that comes of it, whichever export that is filled from.
    version = then.version if has_new_work else now.version
    return Occasion(version, now.on_site if row.part == TOTAL else then.on_site)


def changes(results: Results, before: Mapping[str, Any]) -> list[str]:
    lines = ["The settings have changed."] * (before["settings"] != results.assignment.to_json())
    known, now = before["students"], {one.student.stem: one for one in results.grades}
    if new := [one.student.who for stem, one in now.items() if stem not in known]:
        lines.append(f"New ({len(new)}): {some(new)}.")
    if gone := [who for stem, (who, *_) in known.items() if stem not in now]:
        lines.append(f"No longer a row ({len(gone)}): {some(gone)}.")
    for stem, one in now.items():
        _, total, version, _ = known.get(stem, ("", one.total, one.student.version, ""))
        old, new_total = ("no grade" if score is None else score for score in (total, one.total))
        score = f"still {old}" if old == new_total else f"from {old} to {new_total}"
        if version != one.student.version:
            lines.append(f"{one.student.who}: new files, {score}.")
        elif old != new_total:
            lines.append(
                f"{one.student.who}: {score}{', with an override' * bool(one.student.overrides)}."
            )
    return lines
