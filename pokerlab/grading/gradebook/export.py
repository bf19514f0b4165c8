"""A course site's export of its gradebook: its students, and the assignment's column."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal
from functools import cached_property

from pokerlab.assignment.rubric import Score, tidy
from pokerlab.assignment.settings import Assignment
from pokerlab.grading.common import sheets
from pokerlab.grading.common.people import Directory
from pokerlab.grading.common.sheets import Sheet
from pokerlab.grading.folder.store import Export
from pokerlab.grading.sites import SITES
from pokerlab.grading.sites.site import ClassList, Column, Listed, Site
from pokerlab.text import some, words_of

_MOST_DECIMALS = 2  # Of a total.
_MOST_CHOICES = 12  # Columns that an error lists.


@dataclass(frozen=True)
class Gradebook:
    name: str
    site: Site
    sheet: Sheet
    listed: ClassList
    column: int
    maximum: Score | None  # None if the export does not say.
    maximum_as_written: str
    factor: float  # What a total is multiplied by to fit the column.
    misfit: str  # Why the totals cannot go in the column, if they cannot.

    @property
    def heading(self) -> str:
        return self.sheet.header[self.column]

    def grade_of(self, student: Listed) -> str:
        """Their cell, without any words that the site itself writes."""
        cell = student.line[self.column]
        if words := re.fullmatch(self.site.no_grade, cell, re.IGNORECASE):
            return "".join(words.groups(""))
        return cell

    def number_of(self, student: Listed) -> Score | None:
        return sheets.number_in(self.grade_of(student))

    def is_excused(self, student: Listed) -> bool:
        return bool(re.fullmatch(self.site.excused, self.grade_of(student), re.IGNORECASE))

    def state_of(self, student: Listed | None) -> str:
        """Say how a student stands in the export, in words that differ whenever that does."""
        if student is None:
            return "(no line)"
        number = self.number_of(student)
        grade = self.grade_of(student) if number is None else str(number)
        return grade + "(locked)" * student.locked

    def agree(self, one: Score | None, other: Score | None) -> bool:
        """Say whether this export would show two grades as the same."""
        if one is None or other is None:
            return False
        step = Decimal(10) ** -self._decimals
        return len({Decimal(str(n)).quantize(step, ROUND_HALF_UP) for n in (one, other)}) == 1

    @cached_property
    def _decimals(self) -> int:
        cells = [self.maximum_as_written, *map(self.grade_of, self.listed.everyone)]
        shown = [len(found[1]) for cell in cells if (found := re.search(r"\d[.,](\d+)$", cell))]
        # Otherwise a 4.8 may be a grade as someone typed it, and no rounding of 4.75.
        is_rounded = self.site.rounds_to_whole or re.search(r"[.,]\d$", self.maximum_as_written)
        return min(max(shown, default=0), _MOST_DECIMALS) if is_rounded else _MOST_DECIMALS

    @property
    def times(self) -> dict[str, str]:
        """When each student last handed in, by id, where the export says so in a known form."""
        return {one.id: one.sent for one in self.listed.everyone if re.match(r"\d{4}-", one.sent)}

    def fitted(self, total: Score) -> Score:
        return tidy(round(total * self.factor, 2))

    @cached_property
    def decimal_point(self) -> str:
        cells = (cell for row in self.sheet.rows for cell in row.cells)
        points = (found[1] for cell in cells if (found := re.fullmatch(r"\d+([.,])\d\d?", cell)))
        return next(points, "," if self.sheet.separator == ";" else ".")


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
    return Gradebook(name, site, sheet, listed, place, maximum, text or "", factor, misfit)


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
