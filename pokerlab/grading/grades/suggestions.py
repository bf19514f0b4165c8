"""Changes to overrides.csv to suggest for one student, each with the total that it would give."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from pokerlab.assignment.rubric import Score
from pokerlab.checker.findings import Report
from pokerlab.grading.grades.questions import Suggestion
from pokerlab.grading.grades.totals import Scores
from pokerlab.grading.roster.overrides import (
    ADJUST,
    ATTEMPT,
    BONUS,
    COMMENT,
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
    return Suggestion(goal, edit=edit, total=total, has_comment=any(row.comment for row in rows))


def accept(scores: Scores, goal: str = "accept it") -> Suggestion:
    return answer(scores.student, goal, REVIEWED, scores.total)


def accept_for_group(scores: Scores, goal: str = "accept it") -> Suggestion:
    """Every member is offered the same row, since one row answers for all of them."""
    return Suggestion(
        goal, [row_to_paste(scores.student.group_label, REVIEWED)], total=scores.total
    )


def answer(
    student: Student, goal: str, word: str = REVIEWED, total: Score | None = None
) -> Suggestion:
    """Suggest a row that takes no score."""
    return Suggestion(goal, [row_to_paste(student.label, word)], total=total)


def go_back(scores: Scores, number: int, report: Report | None) -> Suggestion:
    """Suggest counting the attempts only up to this one, which had this report."""
    student, total = scores.student, replace(scores, report=report).total
    goal = f"grade attempt {number}"
    if rows := [row for row in [*student.own_rows, *student.partners_rows] if row.part == ATTEMPT]:
        return _edit_rows(goal, f"change {lines_of(rows)} to attempt {number}", rows, total)
    return Suggestion(goal, [row_to_paste(student.group_label, ATTEMPT, number)], total=total)


def blank(scores: Scores, goal: str, part: str) -> Suggestion:
    """Leave the score for the teacher to fill in. The row has the name, to be easy to find."""
    student = scores.student
    if rows := student.rows_for(part):
        return _edit_rows(goal, f"change the score on {lines_of(rows)}", rows)
    label = student.who if student.label == student.id else student.label
    what = "the score"
    if part == TOTAL:
        what = f"the score for all the parts, out of {scores.assignment.out_of} before any `adjust`"
    return Suggestion(goal, [row_to_paste(label, part)], blank=what)


def score_as(scores: Scores, other: Scores, files: str) -> Suggestion:
    """Suggest the rows that give the scores which the work has with other versions of files."""
    goal, label = f"count {files} instead", scores.student.group_label
    if other.report is None or other.report.provisional:
        return Suggestion(goal, edit="score its part yourself")
    rows = [
        row_to_paste(
            label, part, score, f"Scored with {files}. The findings are on the usual files"
        )
        for part, score in other.by_part.items()
        if score != scores.by_part[part]
    ]
    return Suggestion(goal, [*rows, row_to_paste(label, REVIEWED)], total=other.total)


def join(scores: Scores, goal: str, other: Student) -> Suggestion:
    """Suggest making a partner of a student who has no work. The total is that student's."""
    student = scores.student
    rows = [*student.own_rows, *student.partners_rows]
    joined = replace(scores, student=replace(other, group=student.group, partners_rows=rows))
    return Suggestion(goal, [row_to_paste(other.label, WITH, student.label)], total=joined.total)


def give_away(student: Student) -> Suggestion:
    return Suggestion(
        "give it to a student", [row_to_paste(student.label, SAME_AS)], blank="their id"
    )


def delete(scores: Scores, goal: str, rows: Sequence[Override]) -> Suggestion:
    lines, student = {row.line for row in rows}, scores.student
    others = (row for row in [*student.own_rows, *student.partners_rows] if row not in rows)
    edit = f"delete {lines_of(rows)}"
    # In a sheet with a column for each part, the rest of the line must stay.
    if any(row.line in lines for row in others):
        edit = f"clear {', '.join(dict.fromkeys(row.part for row in rows))} on {lines_of(rows)}"
    return Suggestion(goal, edit=edit, total=total_after(scores, rows, []))


def signs(scores: Scores, row: Override) -> Iterator[Suggestion]:
    """Suggest each sign for an `adjust` that has none."""
    for goal, sign in (("take it off", -1), ("add it", 1)):
        signed = replace(row, score=sign * row.score, lacks_a_sign=False)
        edit = f"change the score on line {row.line} to {signed.value}"
        if sign > 0 and BONUS not in scores.assignment.parts:  # A spreadsheet drops a plus sign.
            edit = f"change {ADJUST} on line {row.line} to {BONUS}"
        yield Suggestion(goal, edit=edit, total=total_after(scores, [row], [signed]))


def regrades(scores: Scores) -> Iterator[Suggestion]:
    """Yield every way to change a grade, for the student's page. Each row has today's score."""
    student = scores.student
    if (totals := student.rows_for(TOTAL)) and scores.sum_of_parts is not None:
        yield delete(scores, "let the parts count again", totals)
    for part, score in {TOTAL: scores.before_adjusting, **scores.by_part}.items():
        goal = "set the total" if part == TOTAL else f"set {part}"
        if score is None or student.rows_for(part):
            yield blank(scores, goal, part)
        else:
            yield Suggestion(goal, [row_to_paste(student.label, part, score)], total=scores.total)

    goal = "change the total, whatever it later becomes"
    if rows := student.rows_for(ADJUST):
        yield _edit_rows(goal, f"change the number on {lines_of(rows)}", rows)
    else:
        new = Override(0, id="", student="", part=ADJUST, score=_SAMPLE_PERCENTAGE, text="%")
        row = row_to_paste(student.label, ADJUST, new.value)
        yield Suggestion(goal, [row], total=total_after(scores, [], [new]))
    yield Suggestion(
        "only give a comment", [row_to_paste(student.label, COMMENT)], blank="your words"
    )


def total_after(
    scores: Scores, deleted: Sequence[Override], added: Sequence[Override]
) -> Score | None:
    student = scores.student
    own = [row for row in [*student.own_rows, *added] if row not in deleted]
    shared = [row for row in student.partners_rows if row not in deleted]
    return replace(scores, student=replace(student, own_rows=own, partners_rows=shared)).total
