"""Changes to overrides.csv to suggest for one student, each with the total that it would give."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from pokerlab.assignment.rubric import Score, tidy
from pokerlab.checker.findings import Report
from pokerlab.grading.grades.questions import Suggestion
from pokerlab.grading.grades.totals import Scores
from pokerlab.grading.roster.overrides import (
    ADJUST,
    ATTEMPT,
    COMMENT,
    DROP,
    REVIEWED,
    SAME_AS,
    TOTAL,
    WITH,
    Override,
    lines_of,
    row_to_paste,
)
from pokerlab.grading.roster.students import Student

_SAMPLE_PERCENTAGE = -10


def _edit_rows(
    goal: str, edit: str, rows: Sequence[Override], total: Score | None = None
) -> Suggestion:
    has_comment = any(row.comment for row in rows)
    return Suggestion(goal, edit=edit, total=total, part=rows[0].part, has_comment=has_comment)


def accept(scores: Scores, goal: str = "accept it") -> Suggestion:
    row = row_to_paste(scores.student.label, REVIEWED)
    return Suggestion(goal, row, total=scores.total, part=REVIEWED)


def accept_for_group(scores: Scores, goal: str = "accept it") -> Suggestion:
    """Every member is offered the same row, since one row answers for all of them."""
    return replace(accept(scores, goal), row=row_to_paste(scores.student.group_label, REVIEWED))


def leave(student: Student, goal: str) -> Suggestion:
    """Suggest `reviewed` where it puts no total in the gradebook."""
    return Suggestion(goal, row_to_paste(student.label, REVIEWED), part=REVIEWED)


def drop(student: Student, goal: str) -> Suggestion:
    return Suggestion(goal, row_to_paste(student.label, DROP))


def go_back(scores: Scores, goal: str, number: int, report: Report | None) -> Suggestion:
    """Suggest counting the attempts only up to this one, which had this report."""
    student, total = scores.student, replace(scores, report=report).total
    if rows := [row for row in [*student.own_rows, *student.partners_rows] if row.part == ATTEMPT]:
        return _edit_rows(goal, f"change {lines_of(rows)} to attempt {number}", rows, total)
    return Suggestion(goal, row_to_paste(student.group_label, ATTEMPT, number), total=total)


def blank(scores: Scores, goal: str, part: str) -> Suggestion:
    """Leave the score for the teacher to fill in. The row has the name, to be easy to find."""
    student = scores.student
    if rows := student.rows_for(part):
        return _edit_rows(goal, f"change the score on {lines_of(rows)}", rows)
    label = student.who if student.label == student.id else student.label
    what = "the score"
    if part == TOTAL and (adjusts := student.rows_for(ADJUST)):
        what += f" before the `adjust` on {lines_of(adjusts)}"
    return Suggestion(goal, row_to_paste(label, part), blank=what, part=part)


def own_total(scores: Scores) -> Suggestion:
    return blank(scores, "give your own total", TOTAL)


def set_score(scores: Scores, goal: str, part: str, score: Score) -> Suggestion:
    rows = scores.student.rows_for(part)
    total = total_after(scores, rows, [Override(0, id="", student="", part=part, score=score)])
    if rows:
        return _edit_rows(goal, f"change the score on {lines_of(rows)} to {score}", rows, total)
    return Suggestion(goal, row_to_paste(scores.student.label, part, score), total=total, part=part)


def join(scores: Scores, goal: str, other: Student) -> Suggestion:
    """Suggest making a partner of a student who has no work. The total is that student's."""
    student = scores.student
    rows = [*student.own_rows, *student.partners_rows]
    joined = replace(scores, student=replace(other, group=student.group, partners_rows=rows))
    return Suggestion(goal, row_to_paste(other.label, WITH, student.label), total=joined.total)


def give_away(student: Student) -> Suggestion:
    row = row_to_paste(student.label, SAME_AS)
    return Suggestion("give it to a student", row, blank="their id")


def delete(scores: Scores, goal: str, rows: Sequence[Override]) -> Suggestion:
    lines, student = {row.line for row in rows}, scores.student
    others = (row for row in [*student.own_rows, *student.partners_rows] if row not in rows)
    edit = f"delete {lines_of(rows)}"
    # In a sheet with a column for each part, the rest of the line must stay.
    if any(row.line in lines for row in others):
        edit = f"clear {', '.join(dict.fromkeys(row.part for row in rows))} on {lines_of(rows)}"
    return Suggestion(goal, edit=edit, total=total_after(scores, rows, []))


def reach_total(
    scores: Scores, goal: str, total: Score, is_close_enough: Callable[[Score], bool]
) -> list[Suggestion]:
    """Suggest the simplest way to a total, if there is one.

    Another `adjust` row would be simplest, but it would go on changing every later total.
    """
    ways = _ways_to_total(scores, goal, total)
    return [way for way in ways if way.total is not None and is_close_enough(way.total)][:1]


def _ways_to_total(scores: Scores, goal: str, total: Score) -> Iterator[Suggestion]:
    adjusts = scores.student.rows_for(ADJUST)
    if adjusts:
        yield delete(scores, goal, adjusts)

    # Set the total that the `adjust` rows turn into this one. It must not be inflated past the
    # maximum, since it would become the grade if a penalty were later waived.
    points = sum(row.score for row in adjusts if not row.is_percentage)
    factor = 1 + sum(row.score for row in adjusts if row.is_percentage) / 100
    if factor > 0 and 0 <= (total - points) / factor <= max(total, scores.assignment.out_of):
        before = (total - points) / factor
        short, precise = (set_score(scores, goal, TOTAL, tidy(round(before, n))) for n in (2, 4))
        yield precise if precise.total == total != short.total else short

    if adjusts:
        row = row_to_paste(scores.student.label, TOTAL, total)
        deletion = delete(scores, goal, [*scores.student.rows_for(TOTAL), *adjusts])
        yield Suggestion(goal, edit=f"{deletion.edit}, and then add `{row}`", total=total)


class Regrades(NamedTuple):
    suggestions: Sequence[Suggestion]
    caveat: str


def regrades(scores: Scores) -> Regrades:
    """List every way to change a grade, for the student's page. Each row has today's score."""
    student, suggestions, caveats = scores.student, [], []
    for part, score in {TOTAL: scores.before_adjusting, **scores.by_part}.items():
        goal = "set the total" if part == TOTAL else f"set {part}"
        if score is None or student.rows_for(part):
            suggestions.append(blank(scores, goal, part))
        else:
            suggestions.append(set_score(scores, goal, part, score))
    comment = row_to_paste(student.label, COMMENT)
    suggestions += [_adjust(scores), Suggestion("only give a comment", comment, blank="your words")]

    if totals := student.rows_for(TOTAL):
        caveats.append(
            f"While the `total` on {lines_of(totals)} is there, no part changes the grade."
        )
        without = delete(scores, "let the parts count again", totals)
        if without.total is not None:
            suggestions.insert(0, without)
    if student.partners:
        caveats.append("A part's row also applies to each partner who has none of their own.")
    return Regrades(suggestions, " ".join(caveats))


def _adjust(scores: Scores) -> Suggestion:
    goal = "change the total, whatever it later becomes"
    if rows := scores.student.rows_for(ADJUST):
        return _edit_rows(goal, f"change the number on {lines_of(rows)}", rows)
    new = Override(0, id="", student="", part=ADJUST, score=_SAMPLE_PERCENTAGE, text="%")
    row = row_to_paste(scores.student.label, ADJUST, new.value)
    return Suggestion(goal, row, total=total_after(scores, [], [new]), part=ADJUST)


def total_after(
    scores: Scores, deleted: Sequence[Override], added: Sequence[Override]
) -> Score | None:
    student = scores.student
    own = [row for row in [*student.own_rows, *added] if row not in deleted]
    shared = [row for row in student.partners_rows if row not in deleted]
    return replace(scores, student=replace(student, own_rows=own, partners_rows=shared)).total
