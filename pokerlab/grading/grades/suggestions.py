"""Changes to overrides.csv to offer for one student. Each is tried with the rows that stand."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from pokerlab.assignment.rubric import Score, tidy
from pokerlab.grading.grades.questions import Choice
from pokerlab.grading.grades.totals import Scores
from pokerlab.grading.roster import overrides
from pokerlab.grading.roster.overrides import (
    ADJUST,
    COMMENT,
    REVIEWED,
    SAME_AS,
    TOTAL,
    WITH,
    Override,
)
from pokerlab.grading.roster.students import Student

_SAMPLE_PER_CENT = -10


def accept(scores: Scores, goal: str = "accept it") -> Choice:
    return Choice(
        goal, overrides.row(scores.student.label, REVIEWED), total=scores.total, part=REVIEWED
    )


def blank(scores: Scores, goal: str, part: str) -> Choice:
    """Leave the score to the teacher. The row has the name too, to be found among many."""
    student = scores.student
    if rows := _own(scores, part):
        return Choice(goal, edit=f"change the score on {lines_of(rows)}", part=part)
    label = student.who if student.label == student.id else student.label
    what = "the score"
    if part == TOTAL and (adjusts := _own(scores, ADJUST)):
        what += f" before the `adjust` on {lines_of(adjusts)}"
    return Choice(goal, overrides.row(label, part), blank=what, part=part)


def set_score(scores: Scores, goal: str, part: str, score: Score) -> Choice:
    rows = _own(scores, part)
    total = _total_after(scores, rows, [Override(0, id="", student="", part=part, score=score)])
    if rows:
        return Choice(
            goal, edit=f"change the score on {lines_of(rows)} to {score}", total=total, part=part
        )
    return Choice(goal, overrides.row(scores.student.label, part, score), total=total, part=part)


def join(scores: Scores, goal: str, other: Student) -> Choice:
    """Make a partner of someone who has no work. The total is theirs."""
    student = scores.student
    rows = [*student.own_rows, *student.partners_rows]
    joined = replace(scores, student=replace(other, group=student.group, partners_rows=rows))
    return Choice(goal, overrides.row(other.label, WITH, student.label), total=joined.total)


def give_away(student: Student) -> Choice:
    return Choice("give it to a student", overrides.row(student.label, SAME_AS), blank="their id")


def delete(scores: Scores, goal: str, rows: Sequence[Override]) -> Choice:
    """In a sheet with a column for each part, the rest of a line must stay."""
    lines, student = {row.line for row in rows}, scores.student
    others = (row for row in [*student.own_rows, *student.partners_rows] if row not in rows)
    edit = f"delete {lines_of(rows)}"
    if any(row.line in lines for row in others):
        edit = f"clear {', '.join(dict.fromkeys(row.part for row in rows))} on {lines_of(rows)}"
    return Choice(goal, edit=edit, total=_total_after(scores, rows, []))


def reach(
    scores: Scores, goal: str, total: Score, will_do: Callable[[Score], bool]
) -> list[Choice]:
    """List the ways to this total: without the `adjust` rows, and with them.

    A further `adjust` would be simpler, but would go on changing every later total unasked.
    """
    adjusts = _own(scores, ADJUST)
    ways = [delete(scores, goal, adjusts)] if adjusts else []
    points = sum(row.score for row in adjusts if not row.text)
    factor = 1 + sum(row.score for row in adjusts if row.text) / 100
    if factor > 0 and total >= points:
        before = (tidy(round((total - points) / factor, decimals)) for decimals in (2, 4))
        settings = [set_score(scores, goal, TOTAL, score) for score in before]
        ways.append(next((way for way in settings if way.total == total), settings[0]))
    return [way for way in ways if way.total is not None and will_do(way.total)]


class Regrades(NamedTuple):
    choices: Sequence[Choice]
    caveat: str


def regrades(scores: Scores) -> Regrades:
    """List each way to change a grade that nothing has flagged. Rows start from today's scores."""
    choices = []
    for part, score in {TOTAL: scores.before_adjusting, **scores.by_part}.items():
        goal = "set the total" if part == TOTAL else f"set {part}"
        if score is None or _own(scores, part):
            choices.append(blank(scores, goal, part))
        else:
            choices.append(set_score(scores, goal, part, score))
    comment = overrides.row(scores.student.label, COMMENT)
    choices += [_adjust(scores), Choice("only give a comment", comment, blank="your words")]

    caveats = []
    if totals := _own(scores, TOTAL):
        caveats.append(
            f"While the `total` on {lines_of(totals)} stands, no part changes the grade."
        )
        without = delete(scores, "let the parts count again", totals)
        if without.total is not None:
            choices.insert(0, without)
    if scores.student.partners:
        caveats.append("A part's row is for their partners too, unless they have their own.")
    return Regrades(choices, " ".join(caveats))


def _adjust(scores: Scores) -> Choice:
    goal = "change the total, whatever it later becomes"
    if rows := _own(scores, ADJUST):
        return Choice(goal, edit=f"change the number on {lines_of(rows)}", part=ADJUST)
    new = Override(0, id="", student="", part=ADJUST, score=_SAMPLE_PER_CENT, text="%")
    row = overrides.row(scores.student.label, ADJUST, new.value)
    return Choice(goal, row, total=_total_after(scores, [], [new]), part=ADJUST)


def lines_of(rows: Sequence[Override]) -> str:
    numbers = sorted({row.line for row in rows})
    return f"line{'s' * (len(numbers) > 1)} {', '.join(map(str, numbers))}"


def _own(scores: Scores, part: str) -> list[Override]:
    return [row for row in scores.student.own_rows if row.part == part]


def _total_after(scores: Scores, gone: Sequence[Override], new: Sequence[Override]) -> Score | None:
    student = scores.student
    own = [row for row in [*student.own_rows, *new] if row not in gone]
    shared = [row for row in student.partners_rows if row not in gone]
    return replace(scores, student=replace(student, own_rows=own, partners_rows=shared)).total
