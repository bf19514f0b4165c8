"""Asking whether a group's newest attempt should count. Attempts are numbered from 1."""

from pokerlab.grading.grades import suggestions
from pokerlab.grading.grades.checking import Checked
from pokerlab.grading.grades.questions import Question, Topic
from pokerlab.grading.grades.totals import Scores, checker_scores
from pokerlab.grading.roster.groups import Attempt, Group
from pokerlab.grading.roster.overrides import TOTAL
from pokerlab.grading.roster.students import Student


def question(scores: Scores, checked: Checked) -> Question | None:
    """Ask if a later attempt lowers the score, or changes it and is late."""
    student, group = scores.student, scores.student.group
    if group.last_counted == len(group.attempts):
        return None  # The teacher has chosen one.
    *earlier, newest = (checker_scores(report).get(TOTAL) for report in checked.reports)
    details, suggested, is_lowered = [], [], False
    for number, score in enumerate(earlier, 1):
        if score is None or score == newest:
            continue
        lowers = newest is None or newest < score
        if lowers or _lateness(group.attempts[number], group):  # That is the attempt after it.
            is_lowered |= lowers
            details.append(
                f"Attempt {describe(group.attempts[number - 1], student)} scores {score}."
            )
            suggested.append(suggestions.go_back(scores, number, checked.reports[number - 1]))
    if not details:
        return None
    outcome = "has no score yet" if newest is None else f"scores {newest}"
    details.append(f"Attempt {describe(group.attempts[-1], student)} {outcome}.")
    if is_lowered:
        details += forget_advice(group)
    accept = suggestions.accept_for_group(scores, "grade the newest")
    return Question(Topic.ATTEMPT, details, [accept, *suggested])


def _lateness(attempt: Attempt, group: Group) -> str:
    """Say why an attempt counts as late, or return ""."""
    if attempt.site_tells_lateness:
        return "late" if group.is_late(attempt) else ""
    came_after = attempt.download.number > group.first_graded_after
    return "after their grade was put in an upload" if came_after else ""


def describe(attempt: Attempt, student: Student) -> str:
    """Give an attempt's number, and what tells it from the others."""
    facts = [
        f"in {attempt.download.title}",
        f"from {attempt.submission.owner.name}" if student.partners else "",
        attempt.sent and f"sent {attempt.sent}",
        _lateness(attempt, student.group),
    ]
    return f"{student.group.number_of(attempt)}, {', '.join(filter(None, facts))},"


def forget_advice(group: Group) -> list[str]:
    """Another assignment's download looks like a poor resubmission from every student."""
    download = group.attempts[-1].download
    if download is group.attempts[0].download:
        return []
    return [
        f"If {download.title} is the wrong download, run grade with --forget {download.number}."
    ]
