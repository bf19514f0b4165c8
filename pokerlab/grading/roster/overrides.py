"""overrides.csv: what the teacher says of a student."""

import contextlib
import csv
import io
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from pokerlab.assignment.rubric import POINTS, Score
from pokerlab.assignment.settings import MAX_POINTS, Assignment
from pokerlab.grading.common import sheets
from pokerlab.grading.downloads.submissions import digest

NAME = "overrides.csv"
_COLUMNS = "part,score,comment"  # After the one that says who.
TOTAL, ADJUST, COMMENT, REVIEWED, SAME_AS, WITH, DROP = WORDS = (
    *("total", "adjust", "comment", "reviewed", "same as", "with", "drop"),
)
_WITHOUT_A_SCORE = (COMMENT, REVIEWED, DROP)


@dataclass(frozen=True)
class Override:
    line: int
    id: str
    student: str
    part: str  # A part's name, or one of WORDS.
    score: Score = 0
    comment: str = ""
    text: str = ""  # For `same as` and `with` the other student; for `adjust`, "%" or "".
    repeats: int = 0  # How many rows above it are the same.

    @property
    def key(self) -> str:
        """Stays the same while the row does, wherever it moves to."""
        cells = (self.id, self.student, self.part, self.score, self.comment)
        return digest((*cells, *filter(None, (self.text, self.repeats))))

    @property
    def sets_a_part(self) -> bool:
        return self.part not in WORDS

    @property
    def sets_a_score(self) -> bool:
        return self.part == TOTAL or self.sets_a_part

    @property
    def changes_a_score(self) -> bool:
        return self.sets_a_score or self.part == ADJUST

    @property
    def value(self) -> str:
        """What stands under `score`."""
        if self.part == ADJUST:
            return f"{self.score:+}{self.text}"
        return str(self.score) if self.sets_a_score else self.text

    def out_of(self, assignment: Assignment) -> str:
        return str(_most(self.part, assignment)) if self.sets_a_score else ""

    def error(self, why: str) -> ValueError:
        return ValueError(f"{NAME}: line {self.line}: {why}")


def _most(part: str, assignment: Assignment) -> Score:
    return assignment.out_of if part == TOTAL else assignment.parts[part]


def row(who: str, part: str, score: object = "", comment: str = "") -> str:
    """Write a row for the teacher to paste in."""
    text = io.StringIO()
    csv.writer(text, lineterminator="").writerow([sheets.as_cell(who), part, score, comment])
    return text.getvalue()


def header(by_id: bool = True) -> str:
    return f"{'id' if by_id else 'student'},{_COLUMNS}"


def start(out: Path, by_id: bool) -> None:
    """Write the file's first line, unless there is a file."""
    with contextlib.suppress(FileExistsError), (out / NAME).open("xb") as file:
        file.write(f"{header(by_id)}\r\n".encode("utf-8-sig"))


def read(out: Path, assignment: Assignment) -> list[Override]:
    data = sheets.read_bytes(out / NAME) if (out / NAME).exists() else b""
    try:
        if not re.search(rb"\w", data):
            return []
        sheet = sheets.parse(data, _is_header)
        if sheet is None:
            raise ValueError("line 1 must name the columns: id (or student), part, score, comment")
        for name in ("id", "student", "part", "score", TOTAL):
            if sheet.headings.count(name) > 1:
                raise ValueError(f"line {sheet.header.number}: two columns are called {name}")
        found = []
        for line in sheet.rows:
            try:
                layout, line = _as_pasted(sheet, line, assignment)
                if not _is_header(line.cells):
                    found += _read_line(layout, line, assignment)
            except ValueError as error:
                raise ValueError(f"line {line.number}: {error}") from None
    except ValueError as error:
        raise ValueError(f"{out / NAME}: {error}") from None
    counts: Counter[str] = Counter()
    for place, override in enumerate(found):
        found[place] = replace(override, repeats=counts[override.key])
        counts[override.key] += 1
    return found


def check_together(rows: Sequence[Override]) -> None:
    """Raise ValueError if one student's rows disagree, or may count one change twice."""
    first: dict[str, Override] = {}
    for override in rows:
        earlier = first.setdefault(override.part, override)
        if override.sets_a_score and earlier.score != override.score:
            raise override.error(f"line {earlier.line} sets that student's {override.part} too")
        if override.part == ADJUST and override.repeats:
            raise override.error("it repeats a row. If both are meant, give it another comment")


def _is_header(cells: list[str]) -> bool:
    names = {cell.casefold() for cell in cells}
    return bool(names & {"id", "student"}) and (names >= {"part", "score"} or TOTAL in names)


def _as_pasted(
    sheet: sheets.Sheet, line: sheets.Line, assignment: Assignment
) -> tuple[sheets.Sheet, sheets.Line]:
    """Read a row that `row` wrote by our columns, whichever the file has."""
    ours = sheets.Sheet("", "", ",", sheets.Line(1, header().split(","), []), [])
    if not any(line.cells[1:]):  # It lands in one cell when it is pasted into a spreadsheet.
        cells = [cell.strip() for cell in next(csv.reader([" ".join(line[0].splitlines())]))]
        return (ours, replace(line, cells=cells)) if cells[2:] else (sheet, line)
    has_other_columns = sheet.column("part") != 1 or len(sheet.headings) < len(ours.headings)
    looks_pasted = len(line.cells) >= len(ours.headings) and _part_named(line[1], assignment)
    is_a_comment = sheet.column("comment", "comments") == 1
    return (ours if has_other_columns and looks_pasted and not is_a_comment else sheet), line


def _part_named(name: str, assignment: Assignment) -> str:
    known = {part.casefold(): part for part in (*assignment.parts, *WORDS)}
    typed = " ".join(name.casefold().removesuffix(".py").split())
    return known.get(typed) or known.get(re.sub("[_-]", " ", typed), "")


def _read_line(sheet: sheets.Sheet, line: sheets.Line, assignment: Assignment) -> list[Override]:
    def cell(*names: str) -> str:
        return sheets.from_cell(line[sheet.column(*names)])

    if not (cell("id") or cell("student")):
        raise ValueError("it names no student")
    # A score may also stand in a column that is named for its part, as in grades.csv.
    scores = [(part, cell(part)) for part in (TOTAL, *POINTS, *assignment.by_hand) if cell(part)]
    if sheet.column("part") is None and cell("score"):
        scores = [(TOTAL, cell("score"))]
    elif cell("part") or cell("score"):
        scores.insert(0, (cell("part"), cell("score")))
    if not scores and all(sheet.column(part) is None for part in assignment.by_hand):
        raise ValueError("it gives no score")
    if not scores:
        return []  # It is not marked yet.

    comment, last = cell("comment", "comments"), len(sheet.header.cells) - 1
    beyond = [text for text in line.cells[last + 1 :] if text]
    following = line[(sheet.column("score", TOTAL) or 0) + 1]
    is_split = re.fullmatch(r"\d\d?%?", following) and following in (comment, *beyond)
    if sheet.separator == "," and is_split and re.search(r"\d$", scores[0][1]):
        raise ValueError(
            f"is that {scores[0][1]}.{following}? Write a decimal point, or use quotes"
        )
    if beyond and sheet.column("comment", "comments") != last:
        raise ValueError("it has more cells than there are columns")
    comment = f"{sheet.separator} ".join([comment, *beyond])

    found = []
    for name, text in scores:
        if not (part := _part_named(name, assignment)):
            known = ", ".join([*assignment.parts, *WORDS])
            raise ValueError(f"there is no part {name!r}; write one of: {known}")
        is_blank = not text and part not in _WITHOUT_A_SCORE
        if is_blank and (not comment or part in assignment.by_hand):
            continue  # It is not filled in yet.
        score, rest = _meaning(part, text, assignment)
        found.append(Override(line.number, cell("id"), cell("student"), part, score, comment, rest))
    return found


def _meaning(part: str, text: str, assignment: Assignment) -> tuple[Score, str]:
    """Read what stands under `score` as an Override's score and text."""
    if part in (SAME_AS, WITH):
        if not text:
            raise ValueError(f"`{part}` needs the other student's id or name, under score")
        return 0, text
    if part in _WITHOUT_A_SCORE:
        if text:
            raise ValueError(f"`{part}` takes no score. Leave that empty; words go under comment")
        return 0, ""
    if part == ADJUST:
        score = sheets.number_in(text.removesuffix("%").strip())
        if score is None or abs(score) > MAX_POINTS:
            raise ValueError(f"`adjust` takes a change such as -10%, -5 or 3, not {text!r}")
        return score, "%" * text.endswith("%")
    most = _most(part, assignment)
    score = sheets.number_in(re.sub(rf" ?/ ?{most}$", "", text))
    # Whether a total may pass the maximum is known only with the gradebook.
    if score is None or not 0 <= score <= (MAX_POINTS if part == TOTAL else most):
        raise ValueError(out_of_range(part, text, assignment))
    return score, ""


def out_of_range(part: str, text: str, assignment: Assignment) -> str:
    most = _most(part, assignment)
    return f"the score for {part} must be a number from 0 to {most}, not {text!r}"
