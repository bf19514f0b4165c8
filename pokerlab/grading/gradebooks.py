"""Each course site's gradebook export: its people, and the assignment's column."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property

from pokerlab.assignment.settings import Assignment
from pokerlab.grading import sheets
from pokerlab.grading.sheets import Line, Sheet
from pokerlab.grading.sites import moment
from pokerlab.text import some, words_of


@dataclass(frozen=True, eq=False)
class Person:
    row: Line
    name: str  # Empty while grading is anonymous.
    id: str  # As a download has it, where it does.
    aliases: tuple[str, ...] = ()  # Other ids, and logins.
    anonymous: str = "anonymous"  # What a download calls someone whose name is hidden.
    sent: str = ""
    late: bool = False
    draft: bool = False
    locked: bool = False


@dataclass(frozen=True)
class Column:
    title: str
    maximum: str | None  # None if the export does not say.


@dataclass(frozen=True)
class Gradebook:
    name: str
    site: str
    sheet: Sheet
    people: list[Person]
    column: int
    maximum: str | None

    @property
    def heading(self) -> str:
        return self.sheet.header[self.column]

    @cached_property
    def decimal_mark(self) -> str:
        cells = [self.maximum or "", *(cell for row in self.sheet.rows for cell in row.cells)]
        marks = (found[1] for cell in cells if (found := re.fullmatch(r"\d+([.,])\d\d?", cell)))
        return next(marks, "," if self.sheet.separator == ";" else ".")


Contents = tuple[list[Person], dict[int, Column]]


def _columns(sheet: Sheet, pattern: str) -> dict[int, re.Match[str]]:
    return {n: m for n, cell in enumerate(sheet.header.cells) if (m := re.fullmatch(pattern, cell))}


_CANVAS = r"(?s)(.*) [(（]\d+[)）]"


def _canvas(sheet: Sheet) -> Contents:
    key, student = sheet.column("ID"), sheet.column("Student", "Student Name")
    names = (
        range(key or 0) if student is None else [student]
    )  # Or else the last name and the first.
    logins = [n for n, heading in enumerate(sheet.headings) if heading.startswith("sis ")]
    people, points = [], None
    for row in sheet.rows:
        name = ", ".join(filter(None, (row[n] for n in names)))
        if number := re.fullmatch(r"(\d+)(?:[.,]0+)?", row[key]):
            people.append(Person(row, name, number[1], tuple(row[n] for n in logins)))
        elif name and not row[key]:
            points = points or row  # "Points Possible", in any language.
    found = _columns(sheet, _CANVAS)
    return people, {n: Column(m[1], points[n] if points else None) for n, m in found.items()}


_BRIGHTSPACE = r"(?si)(.*?)(?: Points Grade)? <[^<>]*?MaxPoints: ?([\d.,]+)[^<>]*>"


def _brightspace(sheet: Sheet) -> Contents:
    keys = [n for name in ("OrgDefinedId", "Username") if (n := sheet.column(name)) is not None]
    first, last = sheet.column("First Name"), sheet.column("Last Name")
    people = []
    for row in sheet.rows:
        ids = tuple(row[n].removeprefix("#") for n in keys)
        name = f"{row[first]} {row[last]}".strip()
        people.append(Person(row, name, next(filter(None, ids), ""), ids))
    return people, {n: Column(m[1], m[2]) for n, m in _columns(sheet, _BRIGHTSPACE).items()}


_BLACKBOARD = r"(?s)(.*) \[[^\[\]]*?(\d(?:[\d.,]*\d)?) ?([^\[\]\d]*)\] ?\|\d+"


def _blackboard(sheet: Sheet) -> Contents:
    key = 2 if (named := sheet.column("Username")) is None else named
    first, last = sheet.column("First Name"), sheet.column("Last Name")
    if named is None:
        first, last = 1, 0
    people = [
        Person(
            row, f"{row[first]} {row[last]}".strip(), row[key], (row[sheet.column("Student ID")],)
        )
        for row in sheet.rows
    ]
    columns = {}
    for n, found in _columns(sheet, _BLACKBOARD).items():
        # An upload is read as what the column shows, so only a score is safe.
        in_per_cent = found[3] == "Percentage" and found[2] != "100"
        unsafe = in_per_cent or re.search("Letter|Text|Complete", found[3])
        columns[n] = Column(found[1], found[3] if unsafe else found[2])
    return people, columns


def _moodle(sheet: Sheet) -> Contents:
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
        return len(cells) == 1 and bool(re.fullmatch(r"[\d., ]*\d[.,]\d\d+", min(cells)))

    grade, most = sheet.column("Grade"), sheet.column("Maximum Grade", "Scale")
    name, sent = sheet.column("Full name"), sheet.column("Last modified (submission)")
    if not english and (most := first(is_constant, 2)):
        # The maximum has one number throughout. So may the grades, which come just before it.
        most += first(is_constant, most + 1) == most + 1
        grade, sent = most - 1, first(lambda cells: all(map(is_time, cells)), most + 1)
        varied = len({row[1] for row in rows}) > max(1, len(rows) / 2)
        name = 1 if varied or any("@" in row[2] + row[3] for row in rows) else None
    maximum = rows[0][most] if rows and most is not None else None
    columns = {} if grade is None else {grade: Column(sheet.header[grade], maximum)}
    status, changeable = sheet.column("Status"), sheet.column("Grade can be changed")
    people = [
        Person(
            row,
            row[name],
            re.sub(r"\D", "", row[key]),
            anonymous=re.sub(r"\d", "", row[key]),
            sent=moment(row[sent]) or row[sent].strip("-"),
            late=bool(re.search(r"\blate\b", row[status])),
            draft=row[status].startswith("Draft"),
            locked=row[changeable] == "No",
        )
        for row in rows
    ]
    return people, columns


def _site_of(header: list[str]) -> str | None:
    def any_like(pattern: str) -> bool:
        return any(re.fullmatch(pattern, cell) for cell in header)

    names = {cell.casefold() for cell in header}
    if len(header) < 2:
        return None
    if "end-of-line indicator" in names or any_like(_BRIGHTSPACE):
        return "Brightspace"
    if any_like(r"(?s).*\|\d+"):
        return "Blackboard"
    if "id" in names and (any_like(_CANVAS) or "section" in names):
        return "Canvas"
    # In any language, Moodle has a time of last change for the submission and one for the grade.
    bracketed = sum(bool(re.search(r"[(（]\D+[)）]$", cell)) for cell in header)
    translated = bracketed > 1 and len(header) > 5
    return "Moodle" if translated or names >= {"identifier", "grade"} else None


_READERS: dict[str, Callable[[Sheet], Contents]] = {
    "Canvas": _canvas,
    "Moodle": _moodle,
    "Brightspace": _brightspace,
    "Blackboard": _blackboard,
}


def read(name: str, data: bytes, wanted: str | None, assignment: Assignment) -> Gradebook:
    """Raise ValueError unless there is exactly one column that the scores can go in."""
    try:
        sheet = sheets.parse(data, _site_of)
        if sheet is None:
            raise ValueError(f"it is not a gradebook as {', '.join(_READERS)} export them")
        site = _site_of(sheet.header.cells) or ""
        people, columns = _READERS[site](sheet)
        if not (people := [person for person in people if person.id and person.row.cells[1:]]):
            raise ValueError(f"it looks like {site}'s export, but lists no students")
        if site == "Moodle" and columns:  # A worksheet is for one assignment.
            wanted = wanted or sheet.header[min(columns)]
        place = _choose(sheet, columns, wanted, assignment.title)
        maximum = columns[place].maximum
        number = sheets.number_in(re.sub(r",(?=\d{3}$)", "", maximum or ""))
        if maximum is not None and number != assignment.total:
            raise ValueError(
                f"the column {sheet.header[place]!r} is out of {maximum or 'nothing'}, but the "
                f"assignment is out of {assignment.total}. Change its points on the site and "
                "export it again, or change the points with --settings."
            )
    except ValueError as error:
        raise ValueError(f"{name}: {error}") from None
    return Gradebook(name, site, sheet, people, place, maximum)


def _choose(sheet: Sheet, columns: Mapping[int, Column], wanted: str | None, title: str) -> int:
    def has(column: Column) -> bool:
        return f" {' '.join(sought)} " in f" {' '.join(parts(column.title))} "

    def parts(text: str) -> list[str]:
        # "Project4" is "Project 4", but "Project 4.1" and "Project 40" are not.
        spaced = re.sub(r"(?<=[^\W\d])(?=\d)", " ", text)
        return words_of(re.sub(r"(?<=\d)\.(?=\d)", "o", spaced))

    sought = parts(wanted or title)
    fits = (
        [n for n in columns if sheet.header[n] == (wanted or "").strip()]
        or [
            n
            for n, column in columns.items()
            if sought in (parts(column.title), parts(sheet.header[n]))
        ]
        or [n for n, column in columns.items() if has(column)]
    )
    if len(fits) == 1:
        return fits[0]
    choices = some([repr(sheet.header[n]) for n in fits or columns], 12)
    problem = f"{'several columns fit' if fits else 'no column is for'} {wanted or title!r}"
    raise ValueError(f"{problem}. Choose with --column from: {choices}" if choices else problem)
