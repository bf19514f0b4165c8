"""upload/: what goes back to the course site."""

import html
import re
from collections import Counter
from collections.abc import Sequence

from pokerlab.checker.bundle import zipped
from pokerlab.grading import sheets
from pokerlab.grading.gradebooks import Gradebook, Person
from pokerlab.grading.matching import Matching
from pokerlab.grading.rows import Row
from pokerlab.grading.store import Store
from pokerlab.text import printable, some

FEEDBACK = "upload/feedback.zip"
_EXCUSED = re.compile(r"ex|excused|exempt(?:ed)?|n/a", re.IGNORECASE)


def is_excused(book: Gradebook, person: Person) -> bool:
    return bool(_EXCUSED.fullmatch(person.row[book.column]))


def write_gradebook(
    book: Gradebook, matching: Matching, rows: Sequence[Row], store: Store
) -> list[str]:
    """Fill the column, flag each student whose cell stays as it was, and say what was done."""
    filled: dict[Person, Row] = {}
    for place, row in enumerate(rows):
        person = matching.people.get(place)
        why = matching.doubts[place] if person is None else _obstacle(book, person, row)
        if why:
            row.flags.append(f"Left as it was in the gradebook: {why}.")
        elif person:
            filled[person] = row
            if person.draft:
                row.flags.append("The site has this as a draft, not as submitted.")
    cells = {
        (person.row.number, book.column): str(row.total).replace(".", book.decimal_mark)
        for person, row in filled.items()
    }
    name = store.write(f"upload/{book.name}", book.sheet.changed(cells))
    notes = [f"{name}: filled {len(filled)} of {len(book.people)} cells under {book.heading!r}."]
    if book.maximum is None:
        notes.append(
            f"The export gives no maximum: see that the site's is {store.assignment.total}."
        )
    replaced = [
        f"{row.who} had {person.row[book.column]}"
        for person, row in filled.items()
        if sheets.number_in(person.row[book.column]) not in (None, row.total)
    ]
    if replaced:
        notes.append(f"It replaces grades that the site has ({len(replaced)}): {some(replaced)}.")
    if comments := _comments(book, filled):
        name = store.write(
            f"upload/with-feedback/{book.name}", book.sheet.changed(cells | comments)
        )
        notes.append(f"{name}: the same, with each student's feedback in it.")
    return notes


def _obstacle(book: Gradebook, person: Person, row: Row) -> str:
    if is_excused(book, person):
        return f"it has this student as excused ({person.row[book.column]})"
    if person.locked:
        return "the site says that this grade cannot be changed"
    return "there is no grade" if row.total is None else row.held


def _comments(book: Gradebook, filled: dict[Person, Row]) -> dict[tuple[int, int], str]:
    """Blackboard takes no files of feedback, but its export may have two columns for it."""
    column = book.sheet.column("Feedback to Learner")
    if column is None or book.sheet.column("Feedback Format") != column + 1:
        return {}
    cells = {}
    for person, row in filled.items():
        text = html.escape(row.feedback).replace("\n", "<br>")
        text = f"<pre>{text.encode('ascii', 'xmlcharrefreplace').decode()}</pre>"
        if not person.row[column] or person.row[column].startswith(text.partition(":")[0]):
            cells[person.row.number, column] = text
            cells[person.row.number, column + 1] = "HTML"
    return cells


def write_feedback(rows: Sequence[Row], groups: set[int], store: Store) -> list[str]:
    """Zip the feedback under the names that reach each student, and say who is left out."""
    # Moodle goes by the number alone, so a group's feedback could reach somebody else.
    numbers = Counter(row.record.id for row in rows if row.record.site == "Moodle")
    names = Counter(row.record.reply for row in rows)
    files, left_out = {}, []
    for place, row in enumerate(rows):
        record, content = row.record, row.feedback.encode()
        name = re.sub(r"[\\:]", "_", printable(record.reply))
        unsure = record.site == "Moodle" and (numbers[record.id] > 1 or place in groups)
        if name and names[record.reply] == 1 and not unsure:
            files[name] = zipped({"feedback.txt": content}) if name.endswith(".zip") else content
        elif record.site != "Blackboard":
            left_out.append(row.who)
    if not files:
        return []
    name = store.write(FEEDBACK, zipped(files))
    note = f"{name}: feedback for {len(files)} of {len(rows)} students."
    return [f"{note} Send the rest from feedback/: {some(left_out)}." if left_out else note]
