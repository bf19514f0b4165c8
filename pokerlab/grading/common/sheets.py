"""Tables as sites and spreadsheets save them: reading one, and changing a cell and nothing else."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path

from pokerlab.assignment.rubric import Score, tidy
from pokerlab.grading.common.decoding import TABLES, readings
from pokerlab.text import printable

MAX_BYTES = 16 << 20
_MOST_LINES_ABOVE = 20  # The header.


@dataclass(frozen=True)
class Line:
    number: int
    cells: list[str]  # Unquoted and trimmed.
    spans: list[tuple[int, int]]

    def __getitem__(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""


@dataclass(frozen=True)
class Sheet:
    text: str
    encoding: str
    separator: str
    header: Line
    rows: list[Line]  # Those below the header that are not blank.

    @cached_property
    def headings(self) -> list[str]:
        return [unicodedata.normalize("NFKC", cell).casefold() for cell in self.header.cells]

    def column(self, *names: str) -> int | None:
        wanted = (name.casefold() for name in names)
        return next((self.headings.index(name) for name in wanted if name in self.headings), None)

    def changed(self, cells: Mapping[tuple[int, int], str]) -> bytes:
        """Give the file again, with new text at each (line number, column)."""
        pieces, done = [], 0
        for row in self.rows:
            width = len(row.spans)
            for column in range(len(self.header.cells)):
                if (text := cells.get((row.number, column))) is None:
                    continue
                start, end = row.spans[column] if column < len(row.spans) else row.spans[-1][1:] * 2
                if self.text.startswith('"', start) or re.search(f'["\r\n{self.separator}]', text):
                    text = '"' + text.replace('"', '""') + '"'
                # A spreadsheet may have left off the empty cells at the end of the row.
                pieces += [self.text[done:start], self.separator * (column + 1 - width), text]
                done, width = end, max(width, column + 1)
        return "".join([*pieces, self.text[done:]]).encode(self.encoding)


def read_bytes(path: Path) -> bytes:
    with path.open("rb") as file:
        data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise ValueError(f"{path}: it is over the limit of {MAX_BYTES >> 20} MB for a table")
    return data


def parse(data: bytes, is_header: Callable[[list[str]], object]) -> Sheet | None:
    """Find the separator and the header. None means that no line near the top is one."""
    if data.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0")):
        raise ValueError("this is a spreadsheet's own kind of file; save it as CSV")
    for text, encoding in readings(data, TABLES):
        for separator in ",;\t|":
            lines = (line for line in _lines(text, separator) if any(line.cells))
            for line in islice(lines, _MOST_LINES_ABOVE):
                if is_header(line.cells):
                    rows = list(lines)
                    _check_quotes(text, rows)
                    return Sheet(text, encoding, separator, line, rows)
    return None


def _lines(text: str, separator: str) -> Iterator[Line]:
    escaped = re.escape(separator)
    cell = re.compile(rf'( *"([^"]*(?:""[^"]*)*)" *|[^{escaped}\r\n]*)({escaped}|\r\n?|\n|\Z)')
    position, number = int(text.startswith("\ufeff")), 1
    while position < len(text):
        line = Line(number, [], [])
        while found := cell.match(text, position):
            value = found[1] if found[2] is None else found[2].replace('""', '"')
            line.cells.append(value.strip().strip("\ufeff\u200b\x1a"))
            line.spans.append(found.span(1))
            position = found.end()
            number += len(re.findall(r"\r\n?|\n", found[0]))
            if found[3] != separator:
                break
        yield line


def _check_quotes(text: str, rows: list[Line]) -> None:
    for row in rows:
        for start, end in row.spans:
            if text.startswith('"', start, end) and text.count('"', start, end) % 2:
                raise ValueError(f"line {row.number}: a quotation mark is never closed")


def number_in(cell: str) -> Score | None:
    """Read a number with a decimal point or comma. 1,000 could be either, so it is none.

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
    """Keep a spreadsheet from seeing a formula, even one that splits its cells at semicolons."""
    return re.sub(r"""(^|;)(?=[\s"]*[=+@-])""", r"\1'", printable(text))


def from_cell(cell: str) -> str:
    return re.sub(r"""(^|;)'(?=[\s"]*[=+@-])""", r"\1", cell)
