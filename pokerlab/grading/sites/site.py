"""What pokerlab needs to know about a course site, and helpers that several sites share."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from pokerlab.grading.common.people import Directory
from pokerlab.grading.common.sheets import Row, Sheet
from pokerlab.grading.common.tree import Item

PLAIN = "plain"  # Not a site: folders and zips that people named, such as work sent by mail.


@dataclass(frozen=True)
class Owner:
    """What the name of one file or folder in a download says. These field names are stored."""

    name: str
    id: str
    key: str  # The same for this student in every download.
    rest: str | None  # The student's own name for the file; None for the site's receipt.
    reply: str = ""  # The name in feedback.zip that reaches this student.
    sent: str = ""  # As 2026-09-24 21:26, if the site says when.
    order: int = 0  # The site's number for the file. A later one is higher.
    late: bool = False
    number: str = ""  # A student number, where the site's own id is not the gradebook's.
    sure: bool = True  # False if a person, and not the site, may have chosen this name.


@dataclass(frozen=True, eq=False)
class GradebookRow:
    """One student's row in an export of the gradebook."""

    source: Row
    name: str  # Empty while grading is anonymous.
    id: str
    aliases: tuple[str, ...] = ()  # Other ids, and logins.
    anonymous: str = "anonymous"  # What a download calls this student if their name is hidden.
    sent: str = ""
    late: bool | None = None  # None if the export does not say.
    draft: bool = False
    locked: bool = False


@dataclass(frozen=True)
class Column:
    """A column of grades in an export."""

    title: str
    maximum: str | None  # None if the export does not say.
    problem: str = ""  # Why points cannot be imported into it.


Contents = tuple[list[GradebookRow], dict[int, Column]]


class ClassList:
    """A gradebook's rows, with an index for each way to look a student up."""

    def __init__(self, rows: Sequence[GradebookRow]) -> None:
        self.rows = rows
        self.by_id = Directory((row, [row.id]) for row in rows)
        self.by_any_id = Directory((row, [row.id, *row.aliases]) for row in rows)
        self.by_name = Directory((row, [row.name]) for row in rows)


def find_by_id(owner: Owner, students: ClassList) -> list[GradebookRow]:
    return students.by_id.find(owner.id)


@dataclass(frozen=True)
class Site:
    name: str
    read_names: Callable[[list[Item]], dict[Item, Owner]]  # Reads one folder of a download.
    is_export: Callable[[list[str]], object]  # Recognises an export by its headings.
    read_export: Callable[[Sheet], Contents]
    # The columns that the site's importer needs beside the grades. One that is None is left out.
    required_columns: Callable[[Sheet], Iterable[int | None]]
    column_advice: str  # For a column that has the right name, but cannot be filled.
    earlier_attempts: str  # Where a teacher finds the attempts that a download leaves out.
    find: Callable[[Owner, ClassList], list[GradebookRow]] = find_by_id
    matches_by_name: bool = False  # Its downloads may have no id that the gradebook has too.
    # A pattern for what the site itself writes in a cell, which counts as empty. If that text
    # includes a grade, capture the grade in a group. Write any other group as (?:...).
    placeholder: str = "-"
    excused: str = "ex|excused|exempt(?:ed)?"
    names_tell_lateness: bool = False  # A download's names say which work is late.
    rounds_to_whole: bool = False  # An export may show a grade with no decimals at all.
    has_teams: bool = False  # A team submits under its own name, with a number that a student has.
    team_has_members_id: bool = False  # If not, a team's feedback could reach someone outside it.
    skips_over_maximum: bool = False  # Its importer ignores a grade above the maximum.
    # If its importer expects UTF-8: the separators that it reads. Others get the export's form.
    separators: str = ""
    # Where its importer reads the time after which it must not overwrite a grade.
    date_column: Callable[[Sheet], int | None] = lambda sheet: None
    # For a site that takes no feedback files: the cells that carry a student's feedback.
    feedback_cells: Callable[[Sheet, Row, str], dict[int, str]] | None = None


def matching(pattern: str, items: Iterable[Item]) -> dict[Item, re.Match[str]]:
    return {i: found for i in items if (found := re.fullmatch(pattern, i.name[:500], re.DOTALL))}


def headings_like(pattern: str, headings: list[str]) -> dict[int, re.Match[str]]:
    return {n: found for n, cell in enumerate(headings) if (found := re.fullmatch(pattern, cell))}


_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]


def moment(text: str) -> str:
    """Read a date and time in English, or return "".

    >>> moment("Sep 24, 2026 926 PM"), moment("Thursday, 1 October 2026, 12:05 AM")
    ('2026-09-24 21:26', '2026-10-01 00:05')
    """
    when = re.fullmatch(
        r"(?:[a-z]+day, )?(?:(\d\d?) )?([a-z]{3})[a-z.]*,? (?:(\d\d?),? )?(\d{4}),? "
        r"(\d\d?)[:_]?(\d\d)\s?(?:([ap])\.?m\.?)?",
        text.lower(),
    )
    if not when or when[2] not in _MONTHS:
        return ""
    hour = int(when[5]) % 12 + 12 * (when[7] == "p") if when[7] else int(when[5])
    month, day = _MONTHS.index(when[2]) + 1, int(when[1] or when[3] or 0)
    return f"{when[4]}-{month:02}-{day:02} {hour:02}:{when[6]}"
