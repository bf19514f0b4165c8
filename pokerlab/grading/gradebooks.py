"""A course site's export of its gradebook: its students, and the assignment's column."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from pokerlab.assignment.rubric import Score, tidy
from pokerlab.assignment.settings import Assignment
from pokerlab.grading import sheets
from pokerlab.grading.people import Directory
from pokerlab.grading.sheets import Sheet
from pokerlab.grading.sites import SITES
from pokerlab.grading.sites.site import ClassList, Column, Listed, Site
from pokerlab.grading.store import Export
from pokerlab.text import some, words_of

_EXCUSED = re.compile(r"ex|excused|exempt(?:ed)?|n/a", re.IGNORECASE)
_MOST_CHOICES = 12  # Columns that an error lists.


@dataclass(frozen=True)
class Gradebook:
    name: str
    site: Site
    sheet: Sheet
    listed: ClassList
    column: int
    maximum: Score | None  # None if the export does not say.
    factor: float  # What a total is multiplied by to fit the column.
    misfit: str  # Why the totals cannot go in the column, if they cannot.

    @property
    def heading(self) -> str:
        return self.sheet.header[self.column]

    def grade_of(self, student: Listed) -> str:
        return student.line[self.column]

    def is_excused(self, student: Listed) -> bool:
        return bool(_EXCUSED.fullmatch(self.grade_of(student)))

    def fitted(self, total: Score) -> Score:
        return tidy(round(total * self.factor, 2))

    @cached_property
    def decimal_mark(self) -> str:
        cells = (cell for row in self.sheet.rows for cell in row.cells)
        marks = (found[1] for cell in cells if (found := re.fullmatch(r"\d+([.,])\d\d?", cell)))
        return next(marks, "," if self.sheet.separator == ";" else ".")


def _site_of(headings: list[str]) -> Site | None:
    return next(
        (site for site in SITES.values() if headings[1:] and site.is_export(headings)), None
    )


def read(
    name: str,
    data: bytes,
    wanted: str | None,
    scale: bool,
    assignment: Assignment,
    last: Export | None,
) -> Gradebook:
    """Raise ValueError unless there is exactly one column that the scores can go in.

    The column of the last export is used again, and scaled again, unless another is wanted.
    """
    try:
        sheet = sheets.parse(data, _site_of)
        if not sheet or not (site := _site_of(sheet.header.cells)):
            raise ValueError(f"it is not a gradebook as {', '.join(sorted(SITES))} export them")
        everyone, columns = site.read_export(sheet)
        if not (everyone := [one for one in everyone if one.id and one.line.cells[1:]]):
            raise ValueError(f"it looks like {site.name}'s export, but lists no students")
        if last and not wanted and last.column in sheet.header.cells:
            wanted, scale = last.column, scale or last.scale
        place = _choose(sheet, site, columns, wanted, assignment.title)
    except ValueError as error:
        raise ValueError(f"{name}: {error}") from None
    listed = ClassList(
        everyone,
        by_id=Directory((one, [one.id]) for one in everyone),
        by_any_id=Directory((one, [one.id, *one.aliases]) for one in everyone),
        by_name=Directory((one, [one.name]) for one in everyone),
    )
    heading, text = sheet.header[place], columns[place].maximum
    maximum = sheets.number_in(re.sub(r",(?=\d{3}$)", "", text or ""))
    factor = maximum / assignment.out_of if maximum and scale else 1
    misfit = ""
    if text is None and scale:
        misfit = f"{name}: it does not say what {heading!r} is out of, which --scale needs"
    elif text is not None and maximum != assignment.out_of and factor == 1:
        cure = "Give --scale to fit the totals to it, or change" if maximum else "Change"
        misfit = (
            f"{name}: the column {heading!r} is out of {text or 'nothing'}, but the assignment is "
            f"out of {assignment.out_of}. {cure} its points on the site and export it again."
        )
    return Gradebook(name, site, sheet, listed, place, maximum, factor, misfit)


def _choose(
    sheet: Sheet, site: Site, columns: Mapping[int, Column], wanted: str | None, title: str
) -> int:
    def words(text: str) -> str:
        # "Project4" is "Project 4", but "Project 4.1" and "Project 40" are not.
        spaced = re.sub(r"(?<=[^\W\d])(?=\d)", " ", text)
        return " ".join(["", *words_of(re.sub(r"(?<=\d)\.(?=\d)", "o", spaced)), ""])

    sought, headings = words(wanted or title), sheet.header.cells
    fits = (
        [n for n in columns if headings[n] == (wanted or "").strip()]
        or [n for n in columns if sought in (words(columns[n].title), words(headings[n]))]
        or [n for n in columns if sought in words(columns[n].title)]
        or [n for n in columns if not columns[n].title and not wanted]
    )
    if len(fits) == 1:
        return fits[0]
    if not fits and (unfit := [heading for heading in headings if sought in words(heading)]):
        raise ValueError(f"the column {unfit[0]!r} cannot be filled: {site.column_advice}")
    choices = some([repr(headings[n]) for n in fits or columns], _MOST_CHOICES)
    problem = f"{'several columns fit' if fits else 'no column is for'} {wanted or title!r}"
    raise ValueError(f"{problem}. Choose with --column from: {choices}" if choices else problem)
