"""A course site's export of its gradebook: its students, and this assignment's column."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from decimal import ROUND_HALF_UP, Decimal
from functools import cached_property

from pokerlab.assignment.rubric import Score, tidy
from pokerlab.assignment.settings import Assignment
from pokerlab.grading.common import sheets
from pokerlab.grading.common.sheets import Sheet
from pokerlab.grading.gradebook.merge import Cell
from pokerlab.grading.sites import SITES
from pokerlab.grading.sites.site import ClassList, Column, GradebookRow, Site
from pokerlab.text import some, words_of

_MAX_DECIMALS = 2  # Of a total.
_MAX_COLUMNS_LISTED = 12  # In an error.


@dataclass(frozen=True)
class Gradebook:
    name: str
    site: Site
    sheet: Sheet
    students: ClassList
    column: int
    title: str  # The column's, without the points and the number that a site adds to it.
    maximum: Score | None  # None if the export does not say.
    maximum_text: str  # As the export has it.
    factor: float  # What a total is multiplied by to fit the column.
    mismatch: str  # Why the totals cannot go in the column, if they cannot.

    @property
    def heading(self) -> str:
        return self.sheet.header[self.column]

    def text(self, row: GradebookRow) -> str:
        """Return a student's cell, without any placeholder that the site itself writes."""
        cell = row.source[self.column]
        if placeholder := re.fullmatch(self.site.placeholder, cell, re.IGNORECASE):
            return "".join(placeholder.groups(""))
        return cell

    def number(self, row: GradebookRow) -> Score | None:
        return sheets.number_in(self.text(row))

    def cell(self, row: GradebookRow) -> Cell:
        return self.as_cell(self.text(row))

    def as_cell(self, text: str) -> Cell:
        """Return a cell as `merge` takes it: a number if it is one, or else its text."""
        number = sheets.number_in(text)
        return text if number is None else self.rounded(number)

    def is_excused(self, row: GradebookRow) -> bool:
        return bool(re.fullmatch(self.site.excused, self.text(row), re.IGNORECASE))

    def scaled(self, total: Score) -> Score:
        """Convert a total to the column's points."""
        return tidy(round(total * self.factor, _MAX_DECIMALS))

    def rounded(self, grade: Score) -> Decimal:
        """Round a grade as this export would show it."""
        step = Decimal(10) ** -self._decimals
        return (Decimal(str(grade)) / step).to_integral_value(ROUND_HALF_UP) * step

    @cached_property
    def _decimals(self) -> int:
        # Unless the site is known to round, a 4.8 may be as someone typed it, and not 4.75.
        if not (self.site.rounds_to_whole or re.search(r"[.,]\d$", self.maximum_text)):
            return _MAX_DECIMALS
        cells = [self.maximum_text, *map(self.text, self.students.rows)]
        shown = [len(found[1]) for cell in cells if (found := re.search(r"\d[.,](\d+)$", cell))]
        return min(max(shown, default=0), _MAX_DECIMALS)

    @property
    def times(self) -> dict[str, str]:
        """When each student last submitted, by id, where the export says so in a known form."""
        return {row.id: row.sent for row in self.students.rows if re.match(r"\d{4}-", row.sent)}

    def file_to_import(
        self,
        grades: Mapping[GradebookRow, Score],
        other_cells: Mapping[GradebookRow, Mapping[int, str]],
    ) -> bytes:
        """Write only these students' rows, and only the columns that are required or changed."""
        rows, columns = [], {n for n in self.site.required_columns(self.sheet) if n is not None}
        for row in sorted(grades, key=lambda row: row.source.line):
            changes = {self.column: str(grades[row]).replace(".", self._decimal_point)}
            changes.update(other_cells.get(row, {}))
            rows.append((row.source, changes))
            columns.update(changes)
        return self._sheet_to_import.extract(sorted(columns), rows)

    @cached_property
    def _sheet_to_import(self) -> Sheet:
        """A spreadsheet may have saved the export again, in a form that the site cannot read."""
        sheet, separators = self.sheet, self.site.separators
        if not separators:
            return sheet
        separator = sheet.separator if sheet.separator in separators else separators[0]
        return replace(sheet, encoding="utf-8", separator=separator)

    @cached_property
    def _decimal_point(self) -> str:
        if self._sheet_to_import.separator != self.sheet.separator:
            return "."  # The export's decimal commas may be the spreadsheet's too.
        cells = (cell for row in self.sheet.rows for cell in row.cells)
        points = (found[1] for cell in cells if (found := re.fullmatch(r"\d+([.,])\d\d?", cell)))
        return next(points, "," if self.sheet.separator == ";" else ".")


def _site_of(headings: list[str]) -> Site | None:
    if len(headings) < 2:
        return None
    return next((site for site in SITES.values() if site.is_export(headings)), None)


def read(
    name: str,
    data: bytes,
    assignment: Assignment,
    column: str | None = None,
    scale: bool = False,
    last_column: str = "",
    last_scale: bool = False,
) -> Gradebook:
    """Raise ValueError unless there is exactly one column that the totals can go in.

    `column` and `scale` are the command's options. With no `column`, the last export's column and
    scaling are used again if this export has that heading.
    """
    try:
        sheet = sheets.parse(data, _site_of)
        if not sheet or not (site := _site_of(sheet.header.cells)):
            raise ValueError(f"it is not a gradebook as {', '.join(sorted(SITES))} export them")
        rows, columns = site.read_export(sheet)
        students = ClassList([row for row in rows if row.id and len(row.source.cells) > 1])
        if not students.rows:
            raise ValueError(f"it looks like {site.name}'s export, but lists no students")
        if not column and last_column in sheet.header.cells:
            column, scale = last_column, scale or last_scale
        place = _choose_column(sheet, site, columns, column, assignment.title)
        heading, chosen = sheet.header[place], columns[place]
        if chosen.problem:
            raise ValueError(f"the column {heading!r} cannot be filled: {chosen.problem}")
    except ValueError as error:
        raise ValueError(f"{name}: {error}") from None

    maximum = sheets.number_in(re.sub(r",(?=\d{3}$)", "", chosen.maximum or ""))
    mismatch = _mismatch(heading, chosen.maximum, maximum, scale, assignment)
    return Gradebook(
        name=name,
        site=site,
        sheet=sheet,
        students=students,
        column=place,
        title=chosen.title,
        maximum=maximum,
        maximum_text=chosen.maximum or "",
        factor=maximum / assignment.out_of if maximum and scale else 1,
        mismatch=f"{name}: {mismatch}" if mismatch else "",
    )


def _mismatch(
    heading: str, text: str | None, maximum: Score | None, scale: bool, assignment: Assignment
) -> str:
    """Say why totals do not fit a column whose maximum is written as `text`, or return ""."""
    if text is None:
        return f"it does not say what {heading!r} is out of, which --scale needs" if scale else ""
    if maximum == assignment.out_of or (maximum and scale):
        return ""
    advice = "Add --scale to fit the totals to it, or change" if maximum else "Change"
    return (
        f"the column {heading!r} is out of {text or 'nothing'}, but the assignment is out of "
        f"{assignment.out_of}. {advice} its points on the site and export it again."
    )


def _words(text: str) -> str:
    """Normalise a title, so that "Project4" is in "Project 4" but "Project 4.1" is not."""
    spaced = re.sub(r"(?<=[^\W\d])(?=\d)", " ", text)
    return " ".join(["", *words_of(re.sub(r"(?<=\d)\.(?=\d)", "o", spaced)), ""])


def _choose_column(
    sheet: Sheet, site: Site, columns: Mapping[int, Column], wanted: str | None, title: str
) -> int:
    sought, headings = _words(wanted or title), sheet.header.cells
    exact = [n for n in columns if headings[n] == (wanted or "").strip()]
    same_words = [n for n in columns if sought in (_words(columns[n].title), _words(headings[n]))]
    containing = [n for n in columns if sought in _words(columns[n].title)]
    untitled = [] if wanted else [n for n in columns if not columns[n].title]
    fits = exact or same_words or containing or untitled
    if len(fits) == 1:
        return fits[0]
    raise ValueError(_why_no_column(headings, site, list(columns), fits, wanted or title))


def _why_no_column(
    headings: list[str], site: Site, columns: list[int], fits: list[int], name: str
) -> str:
    if not fits and (named := [heading for heading in headings if _words(name) in _words(heading)]):
        return f"the column {named[0]!r} cannot be filled: {site.column_advice}"
    problem = f"several columns fit {name!r}" if fits else f"no column is for {name!r}"
    choices = some([repr(headings[n]) for n in fits or columns], _MAX_COLUMNS_LISTED)
    return f"{problem}. Choose with --column from: {choices}" if choices else problem
