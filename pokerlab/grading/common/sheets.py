"""Reading tables as course sites and spreadsheets save them, and writing rows in the same form."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path

from pokerlab.assignment.rubric import Score, tidy
from pokerlab.grading.common.decoding import TABLE_ENCODINGS, decode
from pokerlab.text import printable

MAX_BYTES = 16 << 20
_MAX_ROWS_ABOVE_HEADER = 20
_SEPARATORS = ",;\t|"
_SPREADSHEET_SIGNATURES = (b"PK\3\4", b"\xd0\xcf\x11\xe0")  # .xlsx or .ods, and .xls
_LINE_ENDING = r"\r\n?|\n"


@dataclass(frozen=True)
class Row:
    line: int  # The line of the file on which it starts.
    cells: list[str]  # Unquoted and trimmed.
    raw: list[str]  # Exactly as they are in the file.

    def __getitem__(self, column: int | None) -> str:
        """Return a cell, or "" if the row or the table has no such column."""
        return self.cells[column] if column is not None and column < len(self.cells) else ""


@dataclass(frozen=True)
class Sheet:
    header: Row
    rows: list[Row]  # The rows below the header that are not blank.
    separator: str = ","
    encoding: str = "utf-8"
    line_ending: str = "\r\n"

    @cached_property
    def headings(self) -> list[str]:
        return [unicodedata.normalize("NFKC", cell).casefold() for cell in self.header.cells]

    def column(self, *names: str) -> int | None:
        """Find the first of these headings that the table has, in any case."""
        wanted = (name.casefold() for name in names)
        return next((self.headings.index(name) for name in wanted if name in self.headings), None)

    def extract(
        self, columns: Sequence[int], rows: Sequence[tuple[Row, Mapping[int, str]]]
    ) -> bytes:
        """Write some columns of some rows, each with new text by column, in this table's format."""
        lines = []
        for row, changes in [(self.header, {}), *rows]:
            cells = [self._written(row, column, changes.get(column)) for column in columns]
            lines.append(self.separator.join(cells) + self.line_ending)
        return "".join(lines).encode(self.encoding)

    def _written(self, row: Row, column: int, new_text: str | None) -> str:
        text = row[column] if new_text is None else new_text
        # A spreadsheet may have left off the empty cells at the end of a row.
        was_quoted = column < len(row.raw) and row.raw[column].startswith('"')
        if was_quoted or re.search(f'["\r\n{self.separator}]', text):
            return '"' + text.replace('"', '""') + '"'
        return text


def read_bytes(path: Path) -> bytes:
    with path.open("rb") as file:
        data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise ValueError(f"{path}: it is over the limit of {MAX_BYTES >> 20} MB for a table")
    return data


def parse(data: bytes, is_header: Callable[[list[str]], object]) -> Sheet | None:
    """Find the separator and the header. Return None if no row near the top is a header."""
    if data.startswith(_SPREADSHEET_SIGNATURES):
        raise ValueError("this is a spreadsheet program's own file format; save it as CSV")
    text, encoding = decode(data, TABLE_ENCODINGS)
    ending = re.search(_LINE_ENDING, text)
    for separator in _SEPARATORS:
        rows = (row for row in split_rows(text, separator) if any(row.cells))
        for row in islice(rows, _MAX_ROWS_ABOVE_HEADER):
            if is_header(row.cells):
                below = list(rows)
                _check_quotes(below)
                return Sheet(row, below, separator, encoding, ending[0] if ending else "\r\n")
    return None


def split_rows(text: str, separator: str) -> Iterator[Row]:
    """Split CSV text. Unlike the csv module, this also keeps each cell as it was written."""
    escaped = re.escape(separator)
    cell = re.compile(
        rf'(?P<raw> *"(?P<quoted>[^"]*(?:""[^"]*)*)" *|[^{escaped}\r\n]*)'
        rf"(?P<end>{escaped}|{_LINE_ENDING}|\Z)"
    )
    position, line = int(text.startswith("\ufeff")), 1
    while position < len(text):
        row = Row(line, [], [])
        while found := cell.match(text, position):
            value = found["raw"] if found["quoted"] is None else found["quoted"].replace('""', '"')
            row.cells.append(value.strip().strip("\ufeff\u200b\x1a"))
            row.raw.append(found["raw"])
            position = found.end()
            line += len(re.findall(_LINE_ENDING, found[0]))
            if found["end"] != separator:
                break
        yield row


def _check_quotes(rows: list[Row]) -> None:
    for row in rows:
        if any(raw.startswith('"') and raw.count('"') % 2 for raw in row.raw):
            raise ValueError(f"line {row.line}: a quotation mark is never closed")


def number_in(cell: str) -> Score | None:
    """Read a number with a decimal point or comma. 1,000 could be either, so it gives None.

    >>> [number_in(cell) for cell in ("92,5", "100.00", "1,000.5", "1.000,00", "1,000", "EX")]
    [92.5, 100, 1000.5, 1000, None, None]
    """
    text = unicodedata.normalize("NFKC", cell).lstrip("'").replace("\u2212", "-")
    text = re.sub(r"(?<=\d)\s(?=\d{3}\b)", "", text)
    if grouped := re.fullmatch(r"\d{1,3}([.,])\d{3}(?:\1\d{3})*(?!\1)[.,]\d+", text):
        text = text.replace(grouped[1], "")
    elif re.fullmatch(r"[1-9]\d{0,2},\d{3}", text):
        return None
    if not re.fullmatch(r"[-+]?(?:\d{1,15}(?:[.,]\d*)?|[.,]\d+)(?:[eE][-+]?\d\d?)?", text):
        return None
    return tidy(float(text.replace(",", ".")))


def as_cell(text: str) -> str:
    """Escape what a spreadsheet would take for a formula, even if it splits at semicolons."""
    return re.sub(r"""(^|;)(?=[\s"]*[=+@-])""", r"\1'", printable(text))


def from_cell(cell: str) -> str:
    """Undo `as_cell`."""
    return re.sub(r"""(^|;)'(?=[\s"]*[=+@-])""", r"\1", cell)
