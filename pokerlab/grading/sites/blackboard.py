"""Blackboard: its downloads, and its gradebook, which also carries the feedback."""

import html
import re
from itertools import takewhile

from pokerlab.grading.common.sheets import Line, Sheet
from pokerlab.grading.common.tree import Item
from pokerlab.grading.sites.site import (
    ClassList,
    Column,
    Contents,
    Listed,
    Owner,
    Site,
    headings_like,
    matching,
)
from pokerlab.text import decode

_HEADING = r"(?s)(.*) \[[^\[\]]*?(\d(?:[\d.,]*\d)?) ?([^\[\]\d]*)\] ?\|\d+"


def _read_export(sheet: Sheet) -> Contents:
    key = 2 if (named := sheet.column("Username")) is None else named
    first, last = sheet.column("First Name"), sheet.column("Last Name")
    if named is None:
        first, last = 1, 0
    people = [
        Listed(
            row, f"{row[first]} {row[last]}".strip(), row[key], (row[sheet.column("Student ID")],)
        )
        for row in sheet.rows
    ]
    columns = {}
    for n, found in headings_like(_HEADING, sheet.header.cells).items():
        # An upload is read as what the column shows, so only a score is safe.
        in_per_cent = found[3] == "Percentage" and found[2] != "100"
        unsafe = in_per_cent or re.search("Letter|Text|Complete", found[3])
        columns[n] = Column(found[1], found[3] if unsafe else found[2])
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
        return decode(item.entries[0].read(500)) if item.entries[0].open else ""
    except ValueError:
        return ""


def _find(owner: Owner, listed: ClassList) -> list[Listed]:
    found = listed.by_id.find(owner.id)
    if found or owner.name != owner.id:
        return found
    # With no receipt, it is not known where the assignment's name ends and the username starts.
    return [one for one in listed.everyone if owner.key.endswith(f"_{one.id}")]


def _feedback_cells(sheet: Sheet, line: Line, feedback: str) -> dict[int, str]:
    """Fill the two columns for feedback, if the export has them and the teacher wrote nothing."""
    column = sheet.column("Feedback to Learner")
    if column is None or sheet.column("Feedback Format") != column + 1:
        return {}
    text = html.escape(feedback).replace("\n", "<br>")
    text = f"<pre>{text.encode('ascii', 'xmlcharrefreplace').decode()}</pre>"
    is_ours = line[column].startswith("<pre>") and line[column].endswith("</pre>")
    return {column: text, column + 1: "HTML"} if is_ours or not line[column] else {}


BLACKBOARD = Site(
    "Blackboard",
    _read_names,
    lambda headings: headings_like(r"(?s).*\|\d+", headings),
    _read_export,
    "its heading lacks the points and the column's number, as in [Total Pts: 100 Score] |409581",
    "Blackboard may download only the last attempt; View Grade Details has any earlier one",
    find=_find,
    no_grade=r"-|Needs Grading|In Progress|[^\d()]+\(([\d.,]+)\)",
    feedback_cells=_feedback_cells,
)
