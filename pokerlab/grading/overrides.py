"""overrides.csv: the scores that a teacher sets by hand."""

import contextlib
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from pokerlab.assignment.rubric import POINTS, Score
from pokerlab.assignment.settings import Assignment
from pokerlab.grading import sheets
from pokerlab.grading.names import same_words
from pokerlab.grading.records import Record, digest
from pokerlab.text import decode, some

NAME = "overrides.csv"
TOTAL = "total"


@dataclass(frozen=True)
class Override:
    line: int
    id: str
    student: str
    part: str
    score: Score
    comment: str

    @property
    def mark(self) -> str:
        """Stays the same while the row does, wherever it moves to."""
        return digest((self.id, self.student, self.part, self.score, self.comment))


def start(out: Path, records: Sequence[Record]) -> None:
    """Write the file's first line, unless there is a file."""
    who = "id" if any(record.id for record in records) else "student"
    with contextlib.suppress(FileExistsError), (out / NAME).open("xb") as file:
        file.write(f"{who},part,score,comment\r\n".encode("utf-8-sig"))


def read(out: Path, assignment: Assignment) -> list[Override]:
    data = sheets.read_bytes(out / NAME) if (out / NAME).exists() else b""
    try:
        if not decode(data).strip():
            return []
        sheet = sheets.parse(data, _is_header)
        if sheet is None:
            raise ValueError("line 1 must name the columns: id (or student), part, score, comment")
        for name in ("id", "student", "part", "score", TOTAL):
            if sheet.headings.count(name) > 1:
                raise ValueError(f"line {sheet.header.number}: two columns are called {name}")
        rows = [row for row in sheet.rows if row.cells != sheet.header.cells]
        return [override for row in rows for override in _read_row(sheet, row, assignment)]
    except ValueError as error:
        raise ValueError(f"{out / NAME}: {error}") from None


def _is_header(cells: list[str]) -> bool:
    names = {cell.casefold() for cell in cells}
    return bool(names & {"id", "student"}) and (names >= {"part", "score"} or TOTAL in names)


def _read_row(sheet: sheets.Sheet, row: sheets.Line, assignment: Assignment) -> list[Override]:
    def cell(*names: str) -> str:
        return sheets.from_cell(row[sheet.column(*names)])

    def wrong(why: str) -> ValueError:
        return ValueError(f"line {row.number}: {why}")

    if not (cell("id") or cell("student")):
        raise wrong("it names no student")
    # A score may also stand in a column that is named for its part, as in grades.csv.
    parts = [part for part in (TOTAL, *POINTS) if sheet.column(part) is not None]
    scores = [(part, cell(part)) for part in parts if cell(part)]
    if sheet.column("score") is not None and (cell("part") or cell("score")):
        marked = TOTAL if sheet.column("part") is None else cell("part")
        scores = [(marked, cell("score")), *(scores if sheet.column("part") is not None else [])]
    if not scores:
        raise wrong("it gives no score")

    comment, last = cell("comment", "comments"), len(sheet.header.cells) - 1
    beyond = [text for text in row.cells[last + 1 :] if text]
    following = row[(sheet.column("score", TOTAL) or 0) + 1]
    if (
        sheet.separator == ","
        and re.fullmatch(r"\d\d?", following)
        and following in (comment, *beyond)
    ):
        raise wrong(f"is that {scores[0][1]}.{following}? Write a decimal point, or use quotes")
    if beyond and sheet.column("comment", "comments") != last:
        raise wrong("it has more cells than there are columns")
    comment = f"{sheet.separator} ".join([comment, *beyond])

    overrides = []
    for name, text in scores:
        part = name.casefold().removesuffix(".py")
        most = {TOTAL: assignment.total, **assignment.points}
        if part not in most:
            raise wrong(f"there is no part {name!r}; write one of: {', '.join(most)}")
        score = sheets.number_in(re.sub(rf" ?/ ?{most[part]}$", "", text))
        if score is None or not 0 <= score <= most[part]:
            raise wrong(
                f"the score for {part} must be a number from 0 to {most[part]}, not {text!r}"
            )
        overrides.append(Override(row.number, cell("id"), cell("student"), part, score, comment))
    return overrides


def assign(
    overrides: Sequence[Override], records: Sequence[Record], out: Path
) -> dict[int, dict[str, Override]]:
    """Give the overrides by their student's place in the list, and then by part."""
    assigned: dict[int, dict[str, Override]] = defaultdict(dict)
    for override in overrides:
        where = f"{out / NAME}: line {override.line}"
        given = [text for text in (override.id, override.student) if text]
        places = _named(given[0], records)
        if len(given) > 1:
            places = [place for place in places if _has_name(records[place], given[1])]
        if not places:
            raise ValueError(f"{where}: nobody in the class is {' '.join(given)!r}; see grades.csv")
        if len(places) > 1:
            people = some([f"{records[p].shown_name} ({records[p].id})" for p in places])
            files = some(sorted(f"{records[p].stem}.txt" for p in places))
            raise ValueError(
                f"{where}: {given[0]!r} could be {people}. Write their feedback file's name "
                f"instead: {files}"
            )
        earlier = assigned[places[0]].get(override.part)
        if earlier and earlier.score != override.score:
            raise ValueError(
                f"{where}: line {earlier.line} sets that student's {override.part} too"
            )
        assigned[places[0]][override.part] = override
    return dict(assigned)


def _named(text: str, records: Sequence[Record]) -> list[int]:
    def bare(number: str) -> str:
        """A spreadsheet takes an id for a number: it drops zeros in front, and may add decimals."""
        return re.sub(r"^[#']|^0+(?=\d+$)|(?<=\d)[.,]0+$", "", number).casefold()

    if filed := [p for p, r in enumerate(records) if text == f"{r.stem}.txt" and r.stem]:
        return filed
    by_id = [p for p, r in enumerate(records) if text in (r.id, r.number)]
    exact = [p for p, r in enumerate(records) if p in by_id or text == r.name]
    if by_id or (exact and not any(record.full_name for record in records)):
        return exact
    return [
        place
        for place, record in enumerate(records)
        if bare(text) in {bare(record.id), bare(record.number), bare(record.name)} - {""}
        or _has_name(record, text)
    ]


def _has_name(record: Record, text: str) -> bool:
    return any(text == name or same_words(text, name) for name in (record.name, record.full_name))
