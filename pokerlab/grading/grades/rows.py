"""Questions and notes about the teacher's own rows: those that are out of date or do nothing."""

from collections.abc import Iterator, Mapping

from pokerlab.assignment.rubric import Score
from pokerlab.checker.findings import Report
from pokerlab.grading.folder.memory import RowContext
from pokerlab.grading.grades import suggestions
from pokerlab.grading.grades.checking import Checked
from pokerlab.grading.grades.questions import Question, Suggestion, Topic
from pokerlab.grading.grades.totals import Scores, checker_scores
from pokerlab.grading.roster.groups import files_of, version_of
from pokerlab.grading.roster.overrides import ATTEMPT, TOTAL, Override, lines_of

_Contexts = Mapping[str, RowContext]


def questions(scores: Scores, checked: Checked, contexts: _Contexts) -> Iterator[Question]:
    found = [
        _files_changed(scores, checked, contexts),
        _points_changed(scores, contexts),
        _part_under_a_total(scores, contexts),
        _attempt_not_as_meant(scores, contexts),
    ]
    return filter(None, found)


def notes(scores: Scores, contexts: _Contexts) -> Iterator[str]:
    student = scores.student
    if old := [row for row in student.overrides if _is_for_other_files(row, scores, contexts)]:
        yield f"The files have changed since you wrote {lines_of(old)}, which still applies."
    partners_totals = [row for row in student.partners_rows if row.part == TOTAL]
    if partners_totals and not student.rows_for(TOTAL):
        yield f"The `total` on {lines_of(partners_totals)} applies only to their partner."


def _keys(rows: list[Override]) -> str:
    return " ".join(row.key for row in rows)


def _is_for_other_files(row: Override, scores: Scores, contexts: _Contexts) -> bool:
    return row.sets_a_score and contexts[row.key].version != scores.student.group.version


def _checker_score(report: Report | None, part: str) -> Score | None:
    if part == TOTAL:
        return report.score if report and not report.provisional else None
    return checker_scores(report).get(part)


def _is_outdated(row: Override, scores: Scores, checked: Checked, contexts: _Contexts) -> bool:
    """Say whether newer files may deserve another score than the one that this row sets."""
    if not _is_for_other_files(row, scores, contexts) or row.part in scores.assignment.by_hand:
        return False
    group, now = scores.student.group, _checker_score(checked.report, row.part)
    if now is None or group.attempts[-1].submission.unread:
        return True
    versions = [version_of(files_of(sources), []) for sources in group.sources_after]
    report_then = dict(zip(versions, checked.reports, strict=True)).get(contexts[row.key].version)
    return now not in (row.score, _checker_score(report_then, row.part))


def _files_changed(scores: Scores, checked: Checked, contexts: _Contexts) -> Question | None:
    student = scores.student
    in_effect = student.rows_for(TOTAL) or student.overrides
    old = [row for row in in_effect if _is_outdated(row, scores, checked, contexts)]
    if not old:
        return None
    # Once their own row for a part is deleted, a partner's row would take its place.
    parts = {row.part for row in old if row.sets_a_part}
    to_delete = [*old, *(row for row in student.partners_rows if row.part in parts)]
    # The question is the whole group's only if these same rows apply to every member.
    is_shared = bool(parts) and set(to_delete) == set(old)
    accept = suggestions.accept_for_group if is_shared else suggestions.accept
    suggested = [accept(scores, "keep your score")]
    if scores.report:
        suggested.append(suggestions.delete(scores, "use the checker's score", to_delete))
    cause = "The files have changed since you set a score."
    what = ", ".join(f"{row.part} to {row.score} (line {row.line})" for row in old)
    return Question(Topic.OLD_OVERRIDE, cause, f"You set {what}.", suggested, is_shared=is_shared)


def _points_changed(scores: Scores, contexts: _Contexts) -> Question | None:
    details, facts = [], []
    for row in scores.student.overrides:
        then, now = contexts[row.key].out_of, row.out_of(scores.assignment)
        if then != now:
            details.append(f"Line {row.line} sets {row.part}, which went from {then} to {now}.")
            facts.append(f"{row.key} {now}")
    if not details:
        return None
    cause = "The points have changed since you set a score. Change or delete its row."
    suggested = [suggestions.accept(scores, "keep it as it is")]
    return Question(Topic.CHANGED_POINTS, cause, " ".join(details), suggested, " ".join(facts))


def _part_under_a_total(scores: Scores, contexts: _Contexts) -> Question | None:
    """A total is meant to replace the scores set before it, but not those set with or after it."""
    totals = scores.student.rows_for(TOTAL)
    if not totals or scores.sum_of_parts == scores.before_adjusting:
        return None
    total_set_at = max(contexts[row.key].revision for row in totals)
    parts = [row for row in scores.student.overrides if row.sets_a_part]
    ignored = [row for row in parts if contexts[row.key].revision >= total_set_at]
    if not ignored:
        return None
    suggested = [
        suggestions.delete(scores, "let the parts count", totals),
        suggestions.accept(scores, "keep the total"),
    ]
    cause = "A part's score has no effect, because a `total` row sets the grade."
    detail = f"The part is on {lines_of(ignored)}, and the total on {lines_of(totals)}."
    return Question(Topic.NO_EFFECT, cause, detail, suggested, _keys(ignored))


def _attempt_not_as_meant(scores: Scores, contexts: _Contexts) -> Question | None:
    group = scores.student.group
    rows = [row for row in scores.student.overrides if row.part == ATTEMPT]
    if not rows or group.last_counted is None:
        return None
    if group.last_counted > len(group.all_attempts):
        cause = "An `attempt` row has no effect, because there is no such attempt."
        detail = f"It names attempt {group.last_counted}, of {len(group.all_attempts)}."
    elif all(contexts[row.key].version != group.version for row in rows):
        cause = "The attempts have been renumbered since you wrote an `attempt` row."
        detail = f"Attempt {group.last_counted} is now in {group.attempts[-1].download.title}."
    else:
        return None
    suggested = [
        Suggestion("choose again", edit=f"correct or delete {lines_of(rows)}"),
        suggestions.accept_for_group(scores, "keep the row"),
    ]
    return Question(Topic.NO_EFFECT, cause, detail, suggested, _keys(rows), is_shared=True)
