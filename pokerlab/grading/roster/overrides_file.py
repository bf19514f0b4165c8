"""Reading overrides.csv, however a person has typed it or a spreadsheet has saved it."""

import contextlib
import re
from collections import Counter
from dataclasses import replace
from pathlib import Path

from pokerlab.assignment.rubric import POINTS, Score
from pokerlab.assignment.settings import MAX_POINTS, Assignment
from pokerlab.grading.common import sheets
from pokerlab.grading.common.sheets import Row, Sheet
from pokerlab.grading.roster import overrides
from pokerlab.grading.roster.overrides import (
    ADJUST,
    ATTEMPT,
    BONUS,
    COMMENT,
    DROP,
    FILE_NAME,
    KEEP,
    REPLACE,
    REVIEWED,
    SAME_AS,
    TOTAL,
    WITH,
    WORDS,
    Override,
)

_WITHOUT_A_SCORE = (COMMENT, REVIEWED, KEEP, REPLACE, DROP)
_COMMENT_HEADINGS = ("comment", "comments")
# The columns of the rows that we suggest.
_OUR_LAYOUT = Sheet(Row(1, overrides.HEADER.split(","), []), [])


def create(out: Path) -> None:
    """Write a file with only a header, unless the file exists."""
    with contextlib.suppress(FileExistsError), (out / FILE_NAME).open("xb") as file:
        file.write(f"{overrides.HEADER}\r\n".encode("utf-8-sig"))


def read(out: Path, assignment: Assignment, had_rows: bool) -> list[Override]:
    path = out / FILE_NAME
    if had_rows and not path.exists():
        raise ValueError(
            f"{path} is missing, and it had rows. Put it back, or, to grade without them, make a "
            f"file of that name with only the line {overrides.HEADER}."
        )
    data = sheets.read_bytes(path) if path.exists() else b""
    try:
        rows = _parse(data, assignment) if re.search(rb"\w", data) else []
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None
    counts: Counter[str] = Counter()
    numbered = []
    for row in rows:
        numbered.append(replace(row, repeats=counts[row.key]))
        counts[row.key] += 1
    return numbered


def _parse(data: bytes, assignment: Assignment) -> list[Override]:
    sheet = sheets.parse(data, _is_header)
    if sheet is None:
        raise ValueError("line 1 must name the columns: id (or student), part, score, comment")
    for name in ("id", "student", "part", "score", TOTAL):
        if sheet.headings.count(name) > 1:
            raise ValueError(f"line {sheet.header.line}: two columns are called {name}")
    found = []
    for row in sheet.rows:
        layout, row = _with_layout(sheet, row, assignment)
        try:
            if not _is_header(row.cells):  # One may be pasted with the rows of to-mark.csv.
                found += _read_row(layout, row, assignment)
        except ValueError as error:
            raise ValueError(f"line {row.line}: {error}") from None
    return found


def _is_header(cells: list[str]) -> bool:
    names = {cell.casefold() for cell in cells}
    return bool(names & {"id", "student"}) and (names >= {"part", "score"} or TOTAL in names)


def _with_layout(sheet: Sheet, row: Row, assignment: Assignment) -> tuple[Sheet, Row]:
    """Return the columns to read a row by. A row that we suggested has ours, in any file."""
    if not any(row.cells[1:]):  # Pasted into a spreadsheet, a row lands in one cell.
        split = next(sheets.split_rows(" ".join(row[0].splitlines()), ","))
        return (
            (_OUR_LAYOUT, replace(split, line=row.line)) if len(split.cells) > 2 else (sheet, row)
        )
    has_other_columns = sheet.column("part") != 1 or len(sheet.headings) < len(_OUR_LAYOUT.headings)
    looks_pasted = _part_named(row[1], assignment)
    if has_other_columns and looks_pasted and sheet.column(*_COMMENT_HEADINGS) != 1:
        return _OUR_LAYOUT, row
    return sheet, row


def _part_named(name: str, assignment: Assignment) -> str:
    known = {part.casefold(): part for part in (*WORDS, BONUS, *assignment.parts)}
    typed = " ".join(name.casefold().removesuffix(".py").split())
    return known.get(typed) or known.get(re.sub("[_-]", " ", typed), "")


def _cell(sheet: Sheet, row: Row, *headings: str) -> str:
    return sheets.from_cell(row[sheet.column(*headings)])


def _read_row(sheet: Sheet, row: Row, assignment: Assignment) -> list[Override]:
    student_id, student = _cell(sheet, row, "id"), _cell(sheet, row, "student")
    if not (student_id or student):
        raise ValueError("it names no student")
    scores = _scores(sheet, row, assignment)
    if not scores:
        return []
    _check_no_decimal_comma(sheet, row, scores[0][1])
    comment = _comment(sheet, row)

    found = []
    for name, text in scores:
        if not (part := _part_named(name, assignment)):
            known = ", ".join([*assignment.parts, *WORDS, BONUS])
            raise ValueError(f"there is no part {name!r}; write one of: {known}")
        is_blank = not text and part not in _WITHOUT_A_SCORE
        if is_blank and (not comment or part in assignment.by_hand):
            continue  # The teacher has not filled it in yet.
        override = Override(row.line, student_id, student, part, comment=comment)
        found.append(_with_score(override, text, assignment))
    return found


def _scores(sheet: Sheet, row: Row, assignment: Assignment) -> list[tuple[str, str]]:
    """List each part that a row sets, with its score as it was typed."""
    part, score = _cell(sheet, row, "part"), _cell(sheet, row, "score")
    if score and sheet.column("part") is None:
        return [(TOTAL, score)]
    scores = [(part, score)] if part or score else []
    # A score may also stand in a column that is named for its part, as in grades.csv.
    for heading in (TOTAL, *POINTS, *assignment.by_hand):
        if text := _cell(sheet, row, heading):
            scores.append((heading, text))
    awaits_marking = any(sheet.column(heading) is not None for heading in assignment.by_hand)
    if not scores and not awaits_marking:
        raise ValueError("it gives no score")
    return scores


def _check_no_decimal_comma(sheet: Sheet, row: Row, score: str) -> None:
    """`4242,total,92,5` would otherwise set 92, with the comment 5."""
    after = (sheet.column("score", TOTAL) or 0) + 1
    is_a_comment = after == sheet.column(*_COMMENT_HEADINGS)
    looks_split = re.search(r"\d$", score) and re.fullmatch(r"\d\d?%?", row[after])
    if sheet.separator == "," and is_a_comment and looks_split:
        raise ValueError(f"is that {score}.{row[after]}? Write a decimal point, or use quotes")


def _comment(sheet: Sheet, row: Row) -> str:
    """A comment in the last column may have separators in it without quotes."""
    last = len(sheet.headings) - 1
    extra = [column for column in range(last + 1, len(row.cells)) if row[column]]
    if not extra:
        return _cell(sheet, row, *_COMMENT_HEADINGS)
    if sheet.column(*_COMMENT_HEADINGS) != last:
        raise ValueError("it has more cells than there are columns")
    return sheets.from_cell(sheet.separator.join(row.raw[last : extra[-1] + 1]).strip())


def _with_score(row: Override, text: str, assignment: Assignment) -> Override:
    """Read a `score` cell into the row."""
    if row.part == TOTAL or row.part in assignment.parts:
        return replace(row, score=_read_points(row.part, text, assignment))
    if row.part in (ADJUST, BONUS):
        return _with_change(row, text)
    if row.part == ATTEMPT:
        number = sheets.number_in(text)
        if not isinstance(number, int) or number < 1:
            raise ValueError(f"`attempt` takes an attempt's number, from 1 up, not {text!r}")
        return replace(row, score=number)
    if row.part in _WITHOUT_A_SCORE and text:
        raise ValueError(f"`{row.part}` takes no score. Leave that empty; words go under comment")
    if row.part in (SAME_AS, WITH) and not text:
        raise ValueError(f"`{row.part}` needs the other student's id or name, under score")
    return replace(row, text=text)


def _with_change(row: Override, text: str) -> Override:
    change = sheets.number_in(text.removesuffix("%").strip())
    if change is None or abs(change) > MAX_POINTS or (row.part == BONUS and change < 0):
        examples = "3 or 10%" if row.part == BONUS else "-10%, -5 or +3"
        raise ValueError(f"`{row.part}` takes a change such as {examples}, not {text!r}")
    lacks_a_sign = row.part == ADJUST and change > 0 and not re.match("'?[+＋]", text)
    unit = "%" if text.endswith("%") else ""
    return replace(row, part=ADJUST, score=change, text=unit, lacks_a_sign=lacks_a_sign)


def _read_points(part: str, text: str, assignment: Assignment) -> Score:
    maximum = overrides.maximum(part, assignment)
    score = sheets.number_in(re.sub(rf" ?/ ?{maximum}$", "", text))
    # A total's maximum is checked later, and only for a row that is new.
    if score is None or not 0 <= score <= (MAX_POINTS if part == TOTAL else maximum):
        raise ValueError(overrides.out_of_range(part, text, assignment))
    return score
