"""Turning an older format's export, and the grades that it uploaded, into a column's history."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from pokerlab.assignment.rubric import Score
from pokerlab.assignment.settings import Assignment
from pokerlab.grading.folder.memory import Memory, SavedExport
from pokerlab.grading.folder.store import Store, read_or_nothing
from pokerlab.grading.gradebook import export
from pokerlab.grading.gradebook.export import Gradebook
from pokerlab.grading.gradebook.history import History


def last_upload(store: Store, memory: Memory) -> dict[str, Score]:
    """Read the grades in upload/, where older formats wrote a filled copy of the export."""
    book = memory.export and _read(store.out / "upload" / memory.export.name, memory.export, memory)
    grades = {row.id: book.number(row) for row in book.students.rows} if book else {}
    return {student: grade for student, grade in grades.items() if grade is not None}


def add_history(store: Store, memory: Memory, uploaded: Mapping[str, Sequence[Score]]) -> None:
    """`uploaded` has every grade that was written for each student, the latest last.

    No older format recorded when its export was given, so that export is never current. The next
    one is merged with each student's latest grade as its base.
    """
    book = _saved_export(store, memory)
    if book is None:
        return
    history = memory.columns[book.title] = History(uploads=[{}])
    on_site = {row.id: book.cell(row) for row in book.students.rows}
    for student, grades in uploaded.items():
        if grades:
            history.ours[student], history.bases[student] = list(grades), grades[-1]
            if on_site.get(student) in set(map(book.rounded, grades)):
                history.filled.append(student)
            if on_site.get(student) != book.rounded(grades[-1]):
                history.uploads[0][student] = grades[-1]


def complete_histories(store: Store, memory: Memory) -> None:
    """Add what no older format recorded about the cells that it had graded.

    What such a cell has in the saved export may be what our grade was meant to replace. So it is
    still asked about, and not taken for a change that was made on the site.
    """
    book = _saved_export(store, memory)
    cells = {row.id: book.text(row) for row in book.students.rows} if book else {}
    for history in memory.columns.values():
        for grades in (history.bases, history.agreed, *history.uploads):
            for student, grade in grades.items():
                history.ours.setdefault(student, []).append(grade)
                history.replaced[student] = cells.get(student, "")
                history.first_graded_after[student] = memory.next_number - 1


def _saved_export(store: Store, memory: Memory) -> Gradebook | None:
    saved = memory.export
    return _read(store.home / "files" / saved.content, saved, memory) if saved else None


def _read(path: Path, saved: SavedExport, memory: Memory) -> Gradebook | None:
    assignment = Assignment.from_json(memory.settings)
    try:
        return export.read(saved.name, read_or_nothing(path), assignment, saved.column)
    except ValueError:
        return None
