"""Moodle: its downloads, its grading worksheet, and its names for feedback."""

import re
from collections.abc import Callable

from pokerlab.grading.common.sheets import Sheet, number_in
from pokerlab.grading.common.tree import Item
from pokerlab.grading.sites.site import (
    Column,
    Contents,
    GradebookRow,
    Owner,
    Site,
    headings_like,
    matching,
    moment,
)

_LAST_MODIFIED = r"(?s).*[(（]\D+[)）]"


def _read_names(items: list[Item]) -> dict[Item, Owner]:
    owners = {}
    for item, found in matching(r"(.*?)_(\d+)_assignsubmission_[a-z]+(?:_(.*))?", items).items():
        name, number, rest = found.groups("")
        # Moodle looks for the number after the first underscore.
        reply = f"{name.replace('_', ' ')}_{number}_assignsubmission_file/feedback.txt"
        # A group's number may be some participant's too, so the name is part of the key.
        owners[item] = Owner(name, number, f"{number} {name}", rest, reply)
    return owners


def _read_export(sheet: Sheet) -> Contents:
    """The headings are in the teacher's language, so the cells must tell which column is which."""
    english = sheet.column("Identifier") is not None
    key = sheet.column("Identifier") or 0
    rows = [row for row in sheet.rows if re.fullmatch(r"\D+\d+", row[key])]

    def first(test: Callable[[set[str]], object], start: int) -> int | None:
        columns = range(start, len(sheet.header.cells))
        return next((n for n in columns if rows and test({row[n] for row in rows})), None)

    def is_time(cell: str) -> bool:
        return cell in ("", "-") or bool(re.search(r"\d[:.h]\d\d", cell))

    def is_constant(cells: set[str]) -> bool:
        return len(cells) == 1 and number_in(min(cells)) is not None

    grade, most = sheet.column("Grade"), sheet.column("Maximum Grade", "Scale")
    name, sent = sheet.column("Full name"), sheet.column("Last modified (submission)")
    if not english and (most := first(is_constant, 3)):
        # The maximum has one number throughout. So may the grades, which come just before it.
        most += first(is_constant, most + 1) == most + 1
        grade, sent = most - 1, first(lambda cells: all(map(is_time, cells)), most + 1)
        varied = len({row[1] for row in rows}) > max(1, len(rows) / 2)
        name = 1 if varied or any("@" in row[2] + row[3] for row in rows) else None
    maximum = rows[0][most] if rows and most is not None else None
    # A worksheet is for one assignment, whatever its title.
    columns = {} if grade is None else {grade: Column("", maximum)}
    status, changeable = sheet.column("Status"), sheet.column("Grade can be changed")
    people = [
        GradebookRow(
            row,
            row[name],
            re.sub(r"\D", "", row[key]),
            anonymous=re.sub(r"\d", "", row[key]),
            sent=moment(row[sent]) or row[sent].strip("-"),
            late=bool(re.search(r"\blate\b", row[status])) if english and status else None,
            draft=row[status].startswith("Draft"),
            locked=row[changeable] == "No",
        )
        for row in rows
    ]
    return people, columns


def _date_column(sheet: Sheet) -> int | None:
    modified = sheet.column("Last modified (grade)")
    if modified is None:  # In any language, it is the last heading that ends in brackets.
        return max(headings_like(_LAST_MODIFIED, sheet.header.cells), default=None)
    return modified


def _is_export(headings: list[str]) -> bool:
    # In any language, it has a time of last change for the submission and one for the grade.
    translated = len(headings_like(_LAST_MODIFIED, headings)) > 1 and len(headings) > 5
    return translated or {cell.casefold() for cell in headings} >= {"identifier", "grade"}


MOODLE = Site(
    "Moodle",
    _read_names,
    _is_export,
    _read_export,
    lambda sheet: [sheet.column("Identifier") or 0],
    "it is not the worksheet's column of grades",
    "Moodle downloads only the last attempt; the student's grading page has any earlier one",
    rounds_to_whole=True,
    has_teams=True,
    skips_over_maximum=True,
    separators=",",
    date_column=_date_column,
)
