"""grades.csv, and for each student the feedback, the files and the page."""

import csv
import io
from collections.abc import Sequence

from pokerlab.checker.submission import Submission
from pokerlab.grading.names import portable
from pokerlab.grading.page import Overview, class_page, student_page
from pokerlab.grading.rows import Row
from pokerlab.grading.sheets import as_cell
from pokerlab.grading.store import Store

FOLDERS = ("feedback", "students", "submissions", "upload")


def write_all(rows: Sequence[Row], overview: Overview, store: Store) -> None:
    table = io.StringIO()
    sheet = csv.writer(table)
    notes = ["late", "review", "feedback", "submitted", "download", "override"]
    sheet.writerow(["student", "id", "total", *store.assignment.points, *notes])
    pages = []
    for row in rows:
        record = row.record
        feedback = store.write(f"feedback/{record.stem}.txt", row.feedback.encode())
        pages.append(_write_work(row, store))
        regrades = (f"{p} {o.score}: {o.comment}".rstrip(": ") for p, o in row.overrides.items())
        notes = [
            "late" if record.late else "",
            " ".join(row.flags + row.likenesses),
            feedback,
            record.sent,
            f"earlier: {record.download}".rstrip(": ") if row.earlier else record.download,
            " | ".join(" ".join(text.split()) for text in regrades),
        ]
        who = map(as_cell, (record.shown_name, record.id))
        sheet.writerow([*who, row.total, *row.scores.values(), *map(as_cell, notes)])
    # Excel takes a file for UTF-8 only if it starts with a byte-order mark.
    store.write("grades.csv", table.getvalue().encode("utf-8-sig"))
    store.write("report.html", class_page(rows, pages, overview, store.assignment).encode())


def _write_work(row: Row, store: Store) -> str:
    """Write a student's files and page, and return the page's name."""
    try:
        submission = store.submission(row.record)
    except ValueError as error:
        submission = Submission({}, [])
        if str(error) != row.failure:
            row.flags.append(f"The work cannot be shown: {error}.")
    for module, (_, content) in submission.files.items():
        store.write(f"submissions/{row.record.stem}/{portable(module)}.py", content)
    return store.write(f"students/{row.record.stem}.html", student_page(row, submission).encode())
