"""upload/: the grades and the feedback that go back to the course site."""

import re
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import NamedTuple

from pokerlab.assignment.rubric import Score
from pokerlab.checker.bundle import zipped
from pokerlab.grading.common.hashing import digest
from pokerlab.grading.folder.memory import EXPORT_LIFETIME_HOURS
from pokerlab.grading.folder.store import UPLOAD
from pokerlab.grading.gradebook.export import Gradebook
from pokerlab.grading.grades.grade import Grade
from pokerlab.grading.grades.results import Results
from pokerlab.grading.report.run import Run
from pokerlab.grading.roster.overrides import ADJUST
from pokerlab.grading.roster.students import Student
from pokerlab.grading.sites import SITES
from pokerlab.grading.sites.site import PLAIN, GradebookRow
from pokerlab.text import printable, some

Stage = Callable[[str, bytes], str]  # Takes an output's name and content; returns the name used.


class Change(NamedTuple):
    """One row of the upload."""

    student: Student
    old: str  # The cell in the export.
    new: Score
    is_restored: bool  # The export has this grade, but a later upload had a different one.

    def __str__(self) -> str:
        if self.is_restored:
            return f"back to {self.new}, in case you imported an earlier upload"
        return f"from {self.old} to {self.new}" if self.old else str(self.new)


def changes(run: Run) -> list[Change]:
    """List what the upload does: first the grades that it replaces, then the cells it fills."""
    book, found = run.results.book, []
    if book and run.export_is_current:
        for one, (row, cell) in run.results.upload.items():
            is_restored = book.cell(row) == book.rounded(cell)
            found.append(Change(one.student, book.text(row), cell, is_restored))
    return sorted(found, key=lambda change: not change.old)


def write_grades(run: Run, feedback: Mapping[Grade, str], stage: Stage) -> list[str]:
    """Write the file of grades to import, and return sentences about it."""
    results, book = run.results, run.results.book
    if not book or book.mismatch:
        return []
    grades = dict(results.upload.values())
    if not run.export_is_current:
        return [
            f"No grades were written for import, because {book.name} is out of date: an export "
            f"expires {EXPORT_LIFETIME_HOURS} hours after it was saved, or when a later run adds a "
            "download without it. Export the gradebook again, and give it with --gradebook."
        ]
    if grades:
        saved = time.strftime("%Y-%m-%d %H:%M", time.localtime(run.export_made_at))
        name = stage(f"{UPLOAD}/{book.name}", book.file_to_import(grades, _dates(run, book)))
        scaled = f", scaled to {book.maximum}" if book.factor != 1 else ""
        notes = [
            f"{name}: changes {len(grades)} of {len(book.students.rows)} cells under "
            f"{book.heading!r}{scaled}. If grades have changed on the site since the export "
            f"({saved}), export again first.",
            *_warnings(results, book),
        ]
    else:
        notes = [f"There are no grades to import under {book.heading!r}."]
    return notes + _write_grades_with_feedback(results, book, feedback, stage)


def _dates(run: Run, book: Gradebook) -> dict[GradebookRow, dict[int, str]]:
    """Moodle skips a row whose grade was changed after the date in it.

    The export's own dates may be in a language that it cannot read back, so write when the export
    was made. If an earlier upload may itself have changed the grade since then, use a later time.
    """
    column, dates = book.site.date_column(book.sheet), {}
    for row, _ in run.results.upload.values():
        seconds = run.results.history.rewritten_at.get(row.id, run.export_made_at)
        if column is not None:
            dates[row] = {column: time.strftime("%Y-%m-%d %H:%M:%S UTC", time.gmtime(seconds))}
    return dates


def _warnings(results: Results, book: Gradebook) -> Iterator[str]:
    out_of = results.assignment.out_of
    adjusts = (row for one in results.upload for row in one.student.rows_for(ADJUST))
    in_points = next((row for row in adjusts if not row.is_percentage), None)
    if book.factor != 1 and in_points:
        yield (
            f"An `adjust` row uses the assignment's points (out of {out_of}), so "
            f"{in_points.value} is {book.scaled(in_points.score):+} in this column."
        )
    if book.maximum is None:
        yield f"The export does not give this column's maximum. Check that the site's is {out_of}."


def _write_grades_with_feedback(
    results: Results, book: Gradebook, feedback: Mapping[Grade, str], stage: Stage
) -> list[str]:
    """For a site that takes no feedback files, write the rows whose grade or feedback changes."""
    if not book.site.feedback_cells:
        return []
    grades, feedback_cells = dict(results.upload.values()), {}
    for one in results.grades:
        row = one.student.gradebook_row
        # Feedback goes in a row with a grade. If the site's own grade stands, that is the one.
        grade = book.number(row) if row and one.cell.stands else one.cell.grade
        if row and grade is not None:
            cells = book.site.feedback_cells(book.sheet, row.source, feedback[one])
            if any(text != row.source[column] for column, text in cells.items()):
                grades[row], feedback_cells[row] = grade, cells
    if not feedback_cells:
        return []
    name = stage(f"{UPLOAD}/with-feedback/{book.name}", book.file_to_import(grades, feedback_cells))
    return [f"{name}: import this instead to add the feedback of {len(feedback_cells)} students."]


def write_feedback(run: Run, feedback: Mapping[Grade, str], stage: Stage) -> list[str]:
    """Zip the feedback under the file names that the site expects, and say who is left out."""
    results, names = run.results, _reply_names(run.results)
    ready = [one for one in results.grades if not one.is_held]
    files = {one: _feedback_file(names[one], feedback[one]) for one in ready if one in names}
    if not files:
        return []

    def write(name: str, students: Iterable[Grade]) -> str:
        return stage(f"{UPLOAD}/{name}", zipped({names[one]: files[one] for one in students}))

    new = list(_take_new_feedback(run, {one: digest(feedback[one]) for one in files}))
    sentences = []
    if new:
        name = write("feedback.zip", new)
        sentences.append(f"{name}: feedback for {len(new)} of {len(results.grades)} students.")
    if unchanged := len(files) - len(new):
        name = write("all-feedback.zip", files)
        sentences.append(
            f"Feedback that is the same as in an earlier upload is left out ({unchanged}). If you "
            f"skipped that upload, use {name}."
        )
    if held := len(results.grades) - len(ready):
        sentences.append(f"Held by a question: {held}.")
    if unreachable := [one.student.who for one in ready if one not in names]:
        sentences.append(f"Send the rest from feedback/: {some(unreachable)}.")
    return [" ".join(sentences)]


def _take_new_feedback(run: Run, digests: Mapping[Grade, str]) -> Iterator[Grade]:
    """Yield the students who go in feedback.zip, and record that in the column's history."""
    history = run.results.history
    for one, content in digests.items():
        row = one.student.gradebook_row
        if not row or one in run.results.upload or history.needs_feedback(row.id, content):
            # With an old export the teacher has no grades to import, and may import nothing yet.
            if row and run.export_is_current:
                history.new_feedback[row.id] = content
            yield one


def _feedback_file(name: str, text: str) -> bytes:
    """A file that the site matches by a name ending in .zip has to be a real zip."""
    return zipped({"feedback.txt": text.encode()}) if name.endswith(".zip") else text.encode()


def _reply_names(results: Results) -> dict[Grade, str]:
    """Find the file name that makes the site give a file to each student, and to nobody else."""
    students = [one.student for one in results.grades]
    has_a_site = bool(results.book) or any(student.group.on_the_site for student in students)
    id_counts, names = Counter(student.id for student in students), {}
    for one in results.grades:
        student = one.student
        for submission in student.submissions:  # The newest one that has a name is used.
            if submission.site == PLAIN:
                reaches_student = not has_a_site  # A site can match only a name that it gave.
            elif _team_ids_can_match_other_students(submission.site):
                reaches_student = _is_own_id(student, submission.owner.id, id_counts)
            else:
                reaches_student = True
            if submission.owner.reply and reaches_student:
                names[one] = re.sub(r"[\\:]", "_", printable(submission.owner.reply))
    uses = Counter(names.values())
    return {one: name for one, name in names.items() if uses[name] == 1}


def _is_own_id(student: Student, submission_id: str, id_counts: Counter[str]) -> bool:
    """Say whether a submission's id is certainly this student's, and not a team's."""
    may_be_a_team = bool(student.unmatched and student.unmatched.row_with_its_number)
    return submission_id == student.id and id_counts[student.id] == 1 and not may_be_a_team


def _team_ids_can_match_other_students(site: str) -> bool:
    return SITES[site].has_teams and not SITES[site].team_has_members_id
