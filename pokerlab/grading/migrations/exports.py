"""Turning an older format's export, and the grades that it uploaded, into a column's history."""

from collections.abc import Mapping, Sequence

from pokerlab.assignment.rubric import Score
from pokerlab.assignment.settings import Assignment
from pokerlab.grading.folder.memory import Memory
from pokerlab.grading.folder.store import Store, read_or_nothing
from pokerlab.grading.gradebook import export
from pokerlab.grading.gradebook.export import Gradebook
from pokerlab.grading.gradebook.history import History


def last_upload(store: Store, memory: Memory) -> dict[str, Score]:
    """Read the grades in upload/, where older formats wrote a filled copy of the export."""
    assert memory.export
    book = _read(read_or_nothing(store.out / "upload" / memory.export.name), memory)
    grades = {row.id: book.number(row) for row in book.students.rows} if book else {}
    return {student: grade for student, grade in grades.items() if grade is not None}


def add_history(store: Store, memory: Memory, uploaded: Mapping[str, Sequence[Score]]) -> None:
    """`uploaded` has every grade that was written for each student, the latest last.

    No older format recorded when its export was given, so that export is never current. The next
    one is merged with each student's latest grade as its base.
    """
    assert memory.export
    memory.export.outdated = True
    book = _read(read_or_nothing(store.home / "files" / memory.export.content), memory)
    if book is None:
        return
    history = memory.columns[book.title] = History(memory.export.identity)
    history.ours = {student: list(grades) for student, grades in uploaded.items()}
    changing = {}
    for row in (row for row in book.students.rows if uploaded.get(row.id)):
        grades = uploaded[row.id]
        on_site = [grade for grade in grades if book.rounded(grade) == book.cell(row)]
        if on_site:
            history.bases[row.id] = on_site[-1]
            history.filled.append(row.id)
        if grades[-1] not in on_site:
            changing[row.id] = grades[-1]
    # A student who was missing from that export may be back in the next.
    for student, grades in uploaded.items():
        if grades and not book.students.by_id.find(student):
            history.bases[student] = grades[-1]
    history.uploads = [changing]


def complete_histories(store: Store, memory: Memory) -> None:
    """Add what no older format recorded about the cells that it had graded.

    What such a cell has in the saved export may be what our grade was meant to replace. So it is
    still asked about, and not taken for a change that was made on the site.
    """
    data = read_or_nothing(store.home / "files" / memory.export.content) if memory.export else b""
    book = _read(data, memory) if data else None
    cells = {row.id: book.text(row) for row in book.students.rows} if book else {}
    for history in memory.columns.values():
        for grades in (history.bases, history.agreed, *history.uploads):
            for student, grade in grades.items():
                history.ours.setdefault(student, []).append(grade)
                history.replaced[student] = cells.get(student, "")
                history.first_graded_after[student] = memory.next_number - 1


def _read(data: bytes, memory: Memory) -> Gradebook | None:
    assert memory.export
    assignment = Assignment.from_json(memory.settings)
    try:
        return export.read(memory.export.name, data, assignment, memory.export.column)
    except ValueError:
        return None
