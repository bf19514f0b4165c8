"""Questions and notes about the teacher's own rows: those that are out of date or do nothing."""

from collections.abc import Iterable, Iterator, Mapping

from pokerlab.assignment.settings import Assignment
from pokerlab.grading.folder.memory import RowContext
from pokerlab.grading.grades import suggestions
from pokerlab.grading.grades.checking import Checked
from pokerlab.grading.grades.questions import Question, Suggestion, Topic
from pokerlab.grading.grades.totals import Scores, checker_scores
from pokerlab.grading.roster import overrides
from pokerlab.grading.roster.overrides import ADJUST, ATTEMPT, TOTAL, Override, lines_of

_Contexts = Mapping[str, RowContext]


def questions(scores: Scores, checked: Checked, contexts: _Contexts) -> Iterator[Question | None]:
    yield _outdated_scores(scores, checked, contexts)
    yield _part_under_a_total(scores)
    yield _attempt_not_as_meant(scores, contexts)
    for row in scores.student.rows_for(ADJUST):
        if row.lacks_a_sign:
            detail = f"Line {row.line} has {row.value}, which changes nothing for now."
            yield Question(Topic.NO_SIGN, [detail], list(suggestions.signs(scores, row)))


def notes(scores: Scores) -> Iterator[str]:
    student = scores.student
    partners_totals = [row for row in student.partners_rows if row.part == TOTAL]
    if partners_totals and not student.rows_for(TOTAL):
        yield f"The `total` on {lines_of(partners_totals)} applies only to their partner."


def check_totals(rows: Iterable[Override], assignment: Assignment, contexts: _Contexts) -> None:
    """Refuse a total above the maximum as mistyped. One that a run has accepted stays."""
    for row in rows:
        is_new = row.key not in contexts or contexts[row.key].out_of != row.out_of(assignment)
        if row.part == TOTAL and is_new and row.score > assignment.out_of:
            raise row.error(overrides.out_of_range(TOTAL, row.value, assignment))


def _keys(rows: list[Override]) -> str:
    return " ".join(row.key for row in rows)


def _change_beneath(row: Override, then: RowContext, scores: Scores, checked: Checked) -> str:
    """Say what has changed that may call for another score than this row's, or return ""."""
    assignment, now = scores.assignment, checker_scores(scores.report).get(row.part)
    if then.out_of != row.out_of(assignment):
        return f"its points went from {then.out_of} to {row.out_of(assignment)}"
    has_new_files = then.version != scores.student.group.version
    if row.part in assignment.by_hand or not (has_new_files or then.settings != assignment.mark):
        return ""
    if has_new_files and (now is None or checked.ignores_newest or checked.other_versions):
        return "there is new work, not all of which the checker has scored"
    if now in (None, then.checker_score) or (row.sets_a_part and now == row.score):
        return ""
    return f"the checker now gives {now}"


def _outdated_scores(scores: Scores, checked: Checked, contexts: _Contexts) -> Question | None:
    student = scores.student
    in_effect = student.rows_for(TOTAL) or [row for row in student.overrides if row.sets_a_part]
    old, details = [], []
    for row in in_effect:
        if change := _change_beneath(row, contexts[row.key], scores, checked):
            old.append(row)
            details.append(f"Line {row.line} sets {row.part} to {row.score}, and {change}.")
    if not old:
        return None
    # Once their own row for a part is deleted, a partner's row would take its place.
    parts = {row.part for row in old if row.sets_a_part}
    to_delete = [*old, *(row for row in student.partners_rows if row.part in parts)]
    suggested = [
        suggestions.accept(scores, "keep your score"),
        suggestions.delete(scores, "withdraw your score", to_delete),
    ]
    # An answer ends with new files anyway, and the mark ends it with new settings.
    return Question(
        Topic.OUTDATED_ROW, details, suggested, f"{_keys(old)} {scores.assignment.mark}"
    )


def _part_under_a_total(scores: Scores) -> Question | None:
    totals = scores.student.rows_for(TOTAL)
    ignored = [row for row in scores.student.overrides if row.sets_a_part]
    if not ignored or scores.sum_of_parts == scores.before_adjusting:
        return None
    suggested = [
        suggestions.delete(scores, "let the parts count", totals),
        suggestions.accept(scores, "keep the total"),
    ]
    detail = f"The `total` on {lines_of(totals)} overrules the score on {lines_of(ignored)}."
    return Question(Topic.NO_EFFECT, [detail], suggested, _keys(ignored))


def _attempt_not_as_meant(scores: Scores, contexts: _Contexts) -> Question | None:
    group, number = scores.student.group, scores.student.group.last_counted
    if number is None:
        return None
    rows = [row for row in scores.student.overrides if row.part == ATTEMPT]
    if number > len(group.all_attempts):
        topic = Topic.NO_EFFECT
        detail = f"It names attempt {number}, of {len(group.all_attempts)}."
    elif all(contexts[row.key].version != group.version for row in rows):
        topic = Topic.OUTDATED_ROW
        where = group.attempts[-1].download.title
        detail = f"The attempts were renumbered, and attempt {number} is now in {where}."
    else:
        return None
    suggested = [
        Suggestion("choose again", edit=f"correct or delete {lines_of(rows)}"),
        suggestions.accept_for_group(scores, "keep the row"),
    ]
    return Question(topic, [detail], suggested, _keys(rows))
