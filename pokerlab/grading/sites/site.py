"""What every course site must say of itself, and the helpers that several share."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from pokerlab.grading.common.people import Directory
from pokerlab.grading.common.sheets import Line, Sheet
from pokerlab.grading.common.tree import Item

PLAIN = "plain"  # Folders and zips that people named, as for work that comes by mail.


@dataclass(frozen=True)
class Owner:
    """What one name in a download says."""

    name: str
    id: str
    key: str  # The same for this student in every download.
    rest: str | None  # The student's own name for the file; None for the site's receipt.
    reply: str = ""  # The name in feedback.zip that reaches this student.
    sent: str = ""  # As 2026-09-24 21:26, if the site says when.
    order: int = 0  # The site's number for the file. A later one is higher.
    late: bool = False
    number: str = ""  # A student number, where the site's own id is not the gradebook's.
    sure: bool = True  # False if a person may well have chosen a name like this.


@dataclass(frozen=True, eq=False)
class Listed:
    """A student, as one line of a gradebook has them."""

    line: Line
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


Contents = tuple[list[Listed], dict[int, Column]]


@dataclass(frozen=True)
class ClassList:
    """A gradebook's students, by each thing that they may be known by."""

    everyone: Sequence[Listed]
    by_id: Directory[Listed]
    by_any_id: Directory[Listed]
    by_name: Directory[Listed]


def by_id(owner: Owner, listed: ClassList) -> list[Listed]:
    return listed.by_id.find(owner.id)


@dataclass(frozen=True)
class Site:
    name: str
    read_names: Callable[[list[Item]], dict[Item, Owner]]  # In one folder of a download.
    is_export: Callable[[list[str]], object]  # From its headings.
    read_export: Callable[[Sheet], Contents]
    column_advice: str  # For a column that has the right name, but cannot be filled.
    earlier_attempts: str  # Where a teacher finds those that a download leaves out.
    find: Callable[[Owner, ClassList], list[Listed]] = by_id
    # What the site itself writes in a cell. If that hides a grade, the pattern's group has it.
    no_grade: str = "-"
    excused: str = "ex|excused|exempt(?:ed)?"
    rounds_to_whole: bool = False  # An export may show a grade with no decimals at all.
    has_teams: bool = False  # A group comes under its own name, with a number that a student has.
    team_has_members_id: bool = False  # If not, its feedback could reach someone outside it.
    skips_over_maximum: bool = False
    # The cells that carry a student's feedback, for a site that takes no files of it.
    feedback_cells: Callable[[Sheet, Line, str], dict[int, str]] | None = None


def matching(pattern: str, items: Iterable[Item]) -> dict[Item, re.Match[str]]:
    return {i: found for i in items if (found := re.fullmatch(pattern, i.name[:500], re.DOTALL))}


def headings_like(pattern: str, headings: list[str]) -> dict[int, re.Match[str]]:
    return {n: found for n, cell in enumerate(headings) if (found := re.fullmatch(pattern, cell))}


_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]


def moment(text: str) -> str:
    """Read a date and time in English, or give "".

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
