"""Blackboard: its downloads, and its gradebook, which also carries the feedback."""

import html
import re
from itertools import takewhile

from pokerlab.grading.common.sheets import Row, Sheet
from pokerlab.grading.common.tree import Item
from pokerlab.grading.sites.site import (
    ClassList,
    Column,
    Contents,
    GradebookRow,
    Owner,
    Site,
    headings_like,
    matching,
)
from pokerlab.text import decode

_HEADING = r"(?s)(.*) \[([^\[\]]*?)(\d(?:[\d.,]*\d)?) ?([^\[\]\d]*)\] ?\|\d+"
_USUAL_USERNAME_COLUMN = 2
_RECEIPT_BYTES = 500  # Enough for its first line, which has the name.


def _username_column(sheet: Sheet) -> int:
    named = sheet.column("Username")
    return _USUAL_USERNAME_COLUMN if named is None else named


def _required_columns(sheet: Sheet) -> list[int]:
    return [_username_column(sheet)]


def _read_export(sheet: Sheet) -> Contents:
    key = _username_column(sheet)
    first, last = sheet.column("First Name"), sheet.column("Last Name")
    if sheet.column("Username") is None:  # The headings are translated.
        first, last = 1, 0
    people = [
        GradebookRow(
            row, f"{row[first]} {row[last]}".strip(), row[key], (row[sheet.column("Student ID")],)
        )
        for row in sheet.rows
    ]
    columns = {}
    for n, found in headings_like(_HEADING, sheet.header.cells).items():
        title, label, maximum, display = found.groups()
        # Blackboard reads an upload in the form that the column displays, so only a score is safe.
        in_per_cent = display == "Percentage" and maximum != "100"
        problem = ""
        if re.search(r":\W*\w", label):  # As in "Total Pts: up to 100".
            problem = "it is calculated from other columns, so Blackboard takes no upload for it"
        elif in_per_cent or re.search("Letter|Text|Complete", display):
            problem = (
                f"it is displayed as {display}. In Edit Column Information, set its Primary "
                "Display to Score, and export again"
            )
        columns[n] = Column(title, maximum, problem)
    return people, columns


def _read_names(items: list[Item]) -> dict[Item, Owner]:
    """A name starts assignment_username, and either half may have underscores of its own."""
    pattern = r"(.+?_.+?)_[^\W\d_]+_(\d{4}-\d\d-\d\d)-(\d\d-\d\d-\d\d)(?:_(.+)|(\.txt)|)"
    names = matching(pattern, items)
    receipts = {}
    for item, found in names.items():
        person = found[5] and re.match(r"[^:：\n]+[:：] ?(.+) \((.+)\)", _start_of(item))
        if person and found[1].endswith(f"_{person[2]}"):
            receipts[found[1]] = person[1], person[2]
    columns = zip(*(found[1].split("_")[:-1] for found in names.values()), strict=False)
    titles = [stem.removesuffix(f"_{username}") for stem, (_, username) in receipts.items()]
    titles.append("_".join(words[0] for words in takewhile(lambda w: len(set(w)) == 1, columns)))

    owners = {}
    for item, found in names.items():
        stem = found[1]
        username = next((stem[len(t) + 1 :] for t in titles if stem.startswith(f"{t}_")), stem)
        name, username = receipts.get(stem, (username, username))
        sent = f"{found[2]} {found[3].replace('-', ':')}"
        owners[item] = Owner(name, username, stem, None if found[5] else found[4] or "", sent=sent)
    return owners


def _start_of(item: Item) -> str:
    try:
        return decode(item.entries[0].read(_RECEIPT_BYTES)) if item.entries[0].open else ""
    except ValueError:  # One damaged file must not stop the class.
        return ""


def _find(owner: Owner, students: ClassList) -> list[GradebookRow]:
    found = students.by_id.find(owner.id)
    if found or owner.name != owner.id:
        return found
    # With no receipt, it is not known where the assignment's name ends and the username starts.
    return [one for one in students.rows if owner.key.endswith(f"_{one.id}")]


def _feedback_cells(sheet: Sheet, row: Row, feedback: str) -> dict[int, str]:
    """Fill the feedback columns, if the export has them and the teacher wrote no feedback."""
    column = sheet.column("Feedback to Learner")
    if column is None or sheet.column("Feedback Format") != column + 1:
        return {}
    text = html.escape(feedback).replace("\n", "<br>")
    text = f"<pre>{text.encode('ascii', 'xmlcharrefreplace').decode()}</pre>"
    is_ours = row[column].startswith("<pre>") and row[column].endswith("</pre>")
    if row[column] and not is_ours:
        return {}
    # An export has these four columns together, so the teacher's notes go back unchanged.
    notes = (sheet.column(name) for name in ("Grading Notes", "Notes Format"))
    return {n: row[n] for n in notes if n is not None} | {column: text, column + 1: "HTML"}


BLACKBOARD = Site(
    "Blackboard",
    _read_names,
    lambda headings: headings_like(r"(?s).*\|\d+", headings),
    _read_export,
    _required_columns,
    "its heading lacks the points and the column's number, as in [Total Pts: 100 Score] |409581",
    "Blackboard may download only the last attempt; View Grade Details has any earlier one",
    find=_find,
    placeholder=r"-|Needs Grading|In Progress|[^\d()]+\(([\d.,]+)\)",
    feedback_cells=_feedback_cells,
)
