"""upload/: the grades and the feedback that go back to the course site."""

import re
import time
from collections import Counter
from collections.abc import Callable, Mapping
from typing import NamedTuple

from pokerlab.checker.packaging.bundle import zipped
from pokerlab.grading.common.hashing import digest
from pokerlab.grading.folder.memory import EXPORT_LIFETIME_HOURS, SavedExport
from pokerlab.grading.folder.store import UPLOAD
from pokerlab.grading.gradebook.export import Gradebook
from pokerlab.grading.gradebook.history import History
from pokerlab.grading.grades.grade import Grade
from pokerlab.grading.grades.results import Results
from pokerlab.grading.roster.students import Student
from pokerlab.grading.sites import SITES
from pokerlab.grading.sites.site import GradebookRow
from pokerlab.text import printable, some

Stage = Callable[[str, bytes], str]  # Takes an output's name and content; returns the name used.


class UploadRow(NamedTuple):
    """One row of the upload."""

    student: Student
    old: str  # The cell in the export.
    text: str


def changes(results: Results) -> list[UploadRow]:
    book, found = results.book, []
    if book and results.is_current:
        for one, (row, grade) in results.upload.items():
            old = book.text(row)
            text = f"from {old} to {grade}" if old else str(grade)
            if book.cell(row) == book.rounded(grade):
                text = f"back to {grade}, in case you imported an earlier upload"
            found.append(UploadRow(one.student, old, text))
    return found


def write_grades(results: Results, feedback: Mapping[Grade, str], stage: Stage) -> list[str]:
    """Write the file of grades to import, and return sentences about it."""
    book, export, grades = results.book, results.export, dict(results.upload.values())
    if not (book and export) or book.mismatch:
        return []
    if not results.is_current:
        return [
            f"No grades were written for import, because {book.name} is out of date: an export "
            f"expires {EXPORT_LIFETIME_HOURS} hours after it was saved, or when a later run adds a "
            "download without it. Export the gradebook again, and give it with --gradebook."
        ]
    if grades:
        dates = {row: _date_cell(row, book, results.history, export) for row in grades}
        name = stage(f"{UPLOAD}/{book.name}", book.file_to_import(grades, dates))
        scaled = f", scaled to {book.maximum}" if book.factor != 1 else ""
        saved = time.strftime("%Y-%m-%d %H:%M", time.localtime(export.made_at))
        notes = [
            f"{name}: changes {len(grades)} of {len(book.students.rows)} cells under "
            f"{book.heading!r}{scaled}. If grades have changed on the site since the export "
            f"({saved}), export again first."
        ]
        if book.maximum is None:
            notes.append(
                "The export does not give this column's maximum. Check that the site's is "
                f"{results.assignment.out_of}."
            )
    else:
        notes = [f"There are no grades to import under {book.heading!r}."]
    return notes + _write_grades_with_feedback(results, book, feedback, stage)


def _date_cell(
    row: GradebookRow, book: Gradebook, history: History, export: SavedExport
) -> dict[int, str]:
    """Moodle skips a row whose grade was changed after the date in it.

    The export's own dates may be in a language that it cannot read back, so write when the export
    was made. If an earlier upload may itself have changed the grade since then, use a later time.
    """
    column = book.site.date_column(book.sheet)
    moment = time.gmtime(history.rewritten_at.get(row.id, export.made_at))
    return {} if column is None else {column: time.strftime("%Y-%m-%d %H:%M:%S UTC", moment)}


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


def write_feedback(results: Results, feedback: Mapping[Grade, str], stage: Stage) -> list[str]:
    """Zip the feedback under the file names that the site expects, and say who is left out."""
    names, ready = _reply_names(results), [one for one in results.grades if not one.is_held]
    everyone, new, unreachable, sentences = {}, {}, [], []
    for one in ready:
        if name := names.get(one):
            everyone[name] = _feedback_file(name, feedback[one])
            if _take_if_new(one, digest(feedback[one]), results):
                new[name] = everyone[name]
        else:
            unreachable.append(one.student.who)
    if not everyone:
        return []

    if new:
        name = stage(f"{UPLOAD}/feedback.zip", zipped(new))
        sentences.append(f"{name}: feedback for {len(new)} of {len(results.grades)} students.")
    if unchanged := len(everyone) - len(new):
        name = stage(f"{UPLOAD}/all-feedback.zip", zipped(everyone))
        sentences.append(
            f"Feedback that is the same as in an earlier upload is left out ({unchanged}). If you "
            f"skipped that upload, use {name}."
        )
    if held := len(results.grades) - len(ready):
        sentences.append(f"Held by a question: {held}.")
    if unreachable:
        sentences.append(f"Send the rest from feedback/: {some(unreachable)}.")
    return [" ".join(sentences)]


def _take_if_new(one: Grade, content: str, results: Results) -> bool:
    """If a student's feedback belongs in feedback.zip, record that and return True."""
    row, history = one.student.gradebook_row, results.history
    if row is None:
        return True
    if (
        one in results.upload
        or content != history.feedback.get(row.id)
        or row.id in history.new_feedback
    ):
        # With an old export the teacher may well wait for the grades, so it will be written again.
        history.new_feedback[row.id] = content if results.is_current else ""
    return row.id in history.new_feedback


def _feedback_file(name: str, text: str) -> bytes:
    """A file that the site matches by a name ending in .zip has to be a real zip."""
    return zipped({"feedback.txt": text.encode()}) if name.endswith(".zip") else text.encode()


def _reply_names(results: Results) -> dict[Grade, str]:
    """Find the file name that makes the site give a file to each student, and to nobody else."""
    has_a_site = bool(results.book) or any(one.student.group.on_the_site for one in results.grades)
    id_counts, names = Counter(one.student.id for one in results.grades), {}
    for one in results.grades:
        for attempt in one.student.own_attempts:  # The newest one that has a name is used.
            site, owner = SITES.get(attempt.submission.site), attempt.submission.owner
            reaches_student = bool(site) or not has_a_site  # A site matches only its own names.
            if site and site.has_teams and not site.team_has_members_id:
                # A team's number may be that of a student who is not in it.
                is_own_id = owner.id == one.student.id and id_counts[owner.id] == 1
                reaches_student = is_own_id and not attempt.is_from_a_team
            if owner.reply and reaches_student:
                names[one] = re.sub(r"[\\:]", "_", printable(owner.reply))
    uses = Counter(names.values())
    return {one: name for one, name in names.items() if uses[name] == 1}
