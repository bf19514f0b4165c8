"""grades.csv, the feedback files and report.html."""

import csv
import io
import re
from collections.abc import Sequence

from pokerlab.grading.page import page
from pokerlab.grading.run import Row
from pokerlab.grading.store import Store
from pokerlab.text import printable


def write_all(rows: Sequence[Row], strays: Sequence[str], store: Store) -> dict[str, str]:
    """Write everything. Map each usual name to the name used, which differs if it was edited."""
    written: dict[str, str] = {}
    taken: set[str] = set()
    table = io.StringIO()
    sheet = csv.writer(table)
    sheet.writerow(
        ["student", "id", "total", *store.assignment.points, "late", "review", "feedback"]
    )
    for row in rows:
        name = _feedback_name(row, taken)
        written[name] = store.write(
            name, f"{store.assignment.title}: {row.who}\n\n{row.feedback}".encode()
        )
        report, student = row.report, row.student
        scores = (
            [report.score, *(p.score for p in report.parts)]
            if report
            else [""] * (1 + len(store.assignment.points))
        )
        notes = ["late" * student.late, _cell(" ".join(row.flags)), written[name]]
        sheet.writerow([_cell(student.name), _cell(student.id), *scores, *notes])
    # Excel takes a file for UTF-8 only if it starts with a byte-order mark.
    written["grades.csv"] = store.write("grades.csv", table.getvalue().encode("utf-8-sig"))
    written["report.html"] = store.write(
        "report.html", page(rows, strays, store.assignment.title).encode()
    )
    return written


def _cell(text: str) -> str:
    """Keep a spreadsheet from seeing a formula, even one that splits its cells at semicolons."""
    return re.sub(r"""(^|;)(?=[ "]*[=+@-])""", r"\1'", printable(text))


def _feedback_name(row: Row, taken: set[str]) -> str:
    words = re.findall(r"[^\W_]+", f"{row.student.name[:40]} {row.student.id[:20]}")
    stem = "_".join(words) or "student"
    # Windows reserves a few names, and neither it nor macOS tells upper case from lower.
    stem += "_" * bool(re.fullmatch(r"(?i)con|prn|aux|nul|com\d|lpt\d", stem))
    name, number = stem, 1
    while name.casefold() in taken:
        number += 1
        name = f"{stem}__{number}"
    taken.add(name.casefold())
    return f"feedback/{name}.txt"
