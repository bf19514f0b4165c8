"""Brightspace: its downloads, its gradebook, and its names for feedback."""

from pokerlab.checker.reading.student_files import ARCHIVE
from pokerlab.grading.common.people import may_be
from pokerlab.grading.common.sheets import Sheet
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
    moment,
)

_HEADING = r"(?si)(.*?)(?: Points Grade)? <[^<>]*?MaxPoints: ?([\d.,]+)[^<>]*>"


def _read_export(sheet: Sheet) -> Contents:
    keys = [n for name in ("OrgDefinedId", "Username") if (n := sheet.column(name)) is not None]
    first, last = sheet.column("First Name"), sheet.column("Last Name")
    people = []
    for row in sheet.rows:
        ids = tuple(row[n].removeprefix("#") for n in keys)
        name = f"{row[first]} {row[last]}".strip()
        people.append(GradebookRow(row, name, next(filter(None, ids), ""), ids))
    return people, {
        n: Column(m[1], m[2]) for n, m in headings_like(_HEADING, sheet.header.cells).items()
    }


def _required_columns(sheet: Sheet) -> list[int | None]:
    # The end-of-line column is told by its cells, since its heading may be translated.
    last = len(sheet.header.cells) - 1
    end = last if any(row[last] == "#" for row in sheet.rows) else None
    return [*map(sheet.column, ("OrgDefinedId", "Username", "End-of-Line Indicator")), end]


def _read_names(items: list[Item]) -> dict[Item, Owner]:
    pattern = (
        r"(?P<upload>(?P<key>(?P<id>\d+)-\d+) - (?:(?P<number>[A-Za-z]*\d{4,}\w*) - )?"
        r"(?P<name>.+?) ?- (?P<date>(?:(?!- ).)*\d{4}.*?))(?: - (?P<rest>.+))?"
    )
    return {
        item: Owner(
            found["name"],
            found["id"],
            found["key"],
            rest=found["rest"] or "",
            reply=f"{ARCHIVE.sub('', found['upload'])}/feedback.txt",
            sent=moment(ARCHIVE.sub("", found["date"])),
            number=found["number"] or "",
        )
        for item, found in matching(pattern, items).items()
    }


def _is_export(headings: list[str]) -> object:
    return "end-of-line indicator" in map(str.casefold, headings) or headings_like(
        _HEADING, headings
    )


def _find(owner: Owner, students: ClassList) -> list[GradebookRow]:
    """Match by student number, name or username: the download's own id is in no gradebook."""
    by_name = students.by_name.find(owner.name)
    if not owner.number:
        return by_name or _find_by_username(owner.name, students)
    # A student number outweighs the name, unless the gradebook has none to compare it with.
    return students.by_any_id.find(owner.number) or [one for one in by_name if not one.aliases[1:]]


def _find_by_username(label: str, students: ClassList) -> list[GradebookRow]:
    """Some institutions put the username before the name: `asample Ann Sample`."""
    username, _, name = label.partition(" ")
    rows = [row for row in students.by_any_id.find(username) if username in row.aliases]
    # One student's first name may be another's username, so the rest of the label must fit too.
    return [row for row in rows if name and (not row.name or may_be(name, row.name))]


BRIGHTSPACE = Site(
    "Brightspace",
    _read_names,
    _is_export,
    _read_export,
    _required_columns,
    "it does not hold points. Export it again with Points grade ticked",
    "The assignment's page on Brightspace lists each of their uploads",
    find=_find,
    matches_by_name=True,
)
