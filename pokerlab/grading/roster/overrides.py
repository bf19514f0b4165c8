"""One row of overrides.csv, in which the teacher changes a grade or answers a question."""

import csv
import io
from collections.abc import Sequence
from dataclasses import dataclass

from pokerlab.assignment.rubric import Score
from pokerlab.assignment.settings import Assignment
from pokerlab.grading.common import sheets
from pokerlab.grading.common.hashing import digest

FILE_NAME = "overrides.csv"
HEADER = "id,part,score,comment"  # A name may stand under `id` too.

# What may stand under `part`, besides the name of a part.
TOTAL = "total"
ADJUST = "adjust"
COMMENT = "comment"
REVIEWED = "reviewed"
KEEP = "keep"
REPLACE = "replace"
ATTEMPT = "attempt"
SAME_AS = "same as"
WITH = "with"
DROP = "drop"
WORDS = (TOTAL, ADJUST, COMMENT, REVIEWED, KEEP, REPLACE, ATTEMPT, SAME_AS, WITH, DROP)
BONUS = "bonus"  # It is read as an `adjust` with a plus sign, unless a part has that name.


@dataclass(frozen=True)
class Override:
    line: int
    id: str
    student: str
    part: str  # A part's name, or one of WORDS.
    score: Score = 0  # For `attempt`, the attempt's number.
    comment: str = ""
    text: str = ""  # For `same as` and `with`, the other student; for `adjust`, "%" or "".
    repeats: int = 0  # How many identical rows are above it.
    lacks_a_sign: bool = False  # Such an `adjust` is asked about, and changes nothing.

    @property
    def key(self) -> str:
        """A stored digest that changes when the row is edited, but not when it moves."""
        cells = (self.id, self.student, self.part, self.score, self.comment)
        return digest((*cells, *filter(None, (self.text, self.repeats))))

    @property
    def subject(self) -> str:
        """The label of the student that the row is about."""
        return self.id or self.student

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
    def is_percentage(self) -> bool:
        return self.text == "%"

    @property
    def value(self) -> str:
        """The row's `score` cell, as we would write it."""
        if self.part == ADJUST:
            return f"{self.score:{'' if self.lacks_a_sign else '+'}}{self.text}"
        return str(self.score) if self.sets_a_score or self.part == ATTEMPT else self.text

    def out_of(self, assignment: Assignment) -> str:
        return str(maximum(self.part, assignment)) if self.sets_a_score else ""

    def error(self, reason: str) -> ValueError:
        return ValueError(f"{FILE_NAME}: line {self.line}: {reason}")


def maximum(part: str, assignment: Assignment) -> Score:
    return assignment.out_of if part == TOTAL else assignment.parts[part]


def out_of_range(part: str, text: str, assignment: Assignment) -> str:
    most = maximum(part, assignment)
    return f"the score for {part} must be a number from 0 to {most}, not {text!r}"


def row_to_paste(label: str, part: str, score: object = "", comment: str = "") -> str:
    text = io.StringIO()
    cells = [sheets.as_cell(label), sheets.as_cell(part), score, sheets.as_cell(comment)]
    csv.writer(text, lineterminator="").writerow(cells)
    return text.getvalue()


def lines_of(rows: Sequence[Override]) -> str:
    numbers = sorted({row.line for row in rows})
    return f"{'lines' if len(numbers) > 1 else 'line'} {', '.join(map(str, numbers))}"


def check_consistent(rows: Sequence[Override]) -> None:
    """Raise ValueError if one student's rows disagree, or may apply one change twice."""
    first: dict[str, Override] = {}
    for row in rows:
        earlier = first.setdefault(row.part, row)
        if (row.sets_a_score or row.part == ATTEMPT) and earlier.score != row.score:
            raise row.error(f"line {earlier.line} sets that student's {row.part} too")
        if row.part == ADJUST and row.repeats:
            raise row.error("it repeats a row. If both are meant, give it another comment")
