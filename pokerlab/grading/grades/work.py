"""Questions and notes about a group's work: which attempt and files count, and their score."""

from collections import defaultdict
from collections.abc import Iterator

from pokerlab.assignment.rubric import REQUIRED, Score
from pokerlab.grading.grades import suggestions
from pokerlab.grading.grades.checking import Checked
from pokerlab.grading.grades.questions import Question, Suggestion, Topic
from pokerlab.grading.grades.totals import Scores
from pokerlab.grading.roster.groups import Attempt, Group
from pokerlab.grading.roster.overrides import lines_of
from pokerlab.grading.sites import SITES
from pokerlab.text import some

TO_MARK = "to-mark.csv"


def questions(scores: Scores, checked: Checked) -> Iterator[Question]:
    if checked.report:
        mixed = _lowered_by_mixing(scores, checked)
        which_attempt = (
            _tie(scores, checked) or _late(scores, checked) or _repeated(scores, checked) or mixed
        )
        yield from filter(None, [which_attempt, _unreadable(scores), _draft(scores)])
        # Missing or mixed files explain any other doubt about the files or the score.
        if checked.missing:
            yield _missing_files(scores, checked)
        elif not mixed or which_attempt is not mixed:
            yield from filter(None, [_which_files(scores), _checker_is_unsure(scores)])
    if scores.total is None:
        yield _no_grade(scores, checked)


def notes(scores: Scores, checked: Checked) -> Iterator[str]:
    group = scores.student.group
    if len(set(group.sources.values())) > 1:
        yield f"The newest attempt lacks some files, so it was graded with {_sources(group)}."
    if len(group.attempts) < len(group.all_attempts):
        yield f"Attempt {len(group.attempts)} of {len(group.all_attempts)} was graded."
    *earlier, newest = _scores_by_attempt(checked) or [None]
    best = max((score for score in earlier if score is not None), default=None)
    if newest is not None and best is not None and newest < best:
        yield f"The checker's score fell from {best} to {newest} with a later attempt."
    if _has_full_marks(scores):
        yield from _file_warnings(group)


# Which attempt counts. Attempts are numbered from 1, as in an `attempt` row.


def _scores_by_attempt(checked: Checked) -> list[Score | None]:
    return [None if not one or one.provisional else one.score for one in checked.reports]


def _scored_differently(checked: Checked, first: int) -> dict[int, Score]:
    """Return each attempt from number `first` on whose score is not the newest attempt's."""
    *earlier, newest = _scores_by_attempt(checked)
    return {
        number: score
        for number, score in enumerate(earlier, 1)
        if number >= first and score is not None and score != newest
    }


def _go_back(scores: Scores, checked: Checked, goal: str, number: int) -> Suggestion:
    return suggestions.go_back(scores, goal, number, checked.reports[number - 1])


def _compare(checked: Checked, number: int) -> str:
    *earlier, newest = _scores_by_attempt(checked)
    outcome = "has no score yet" if newest is None else f"scores {newest}"
    return (
        f"Attempt {number} scores {earlier[number - 1]}, and attempt {len(earlier) + 1} {outcome}."
    )


def _late(scores: Scores, checked: Checked) -> Question | None:
    group = scores.student.group
    late = [number for number, one in enumerate(group.attempts, 1) if group.is_late(one)]
    late_resubmissions = [number for number in late if number > 1]
    if not late_resubmissions:
        return None
    before_late_work = late_resubmissions[0] - 1
    different = _scored_differently(checked, before_late_work)
    if not different:
        return None
    suggested = [suggestions.accept_for_group(scores, "accept the late work")]
    if before_late_work in different:
        suggested.append(_go_back(scores, checked, "refuse it", before_late_work))
    latest = max(different)
    if latest != before_late_work:
        suggested.append(_go_back(scores, checked, "refuse only the newest late work", latest))
    cause = "A late attempt would change the score of an earlier one."
    return Question(Topic.LATE, cause, _compare(checked, min(different)), suggested, is_shared=True)


def _tie(scores: Scores, checked: Checked) -> Question | None:
    group = scores.student.group
    if not group.tie:
        return None
    other, newest = group.tie
    number = group.number_of(other)
    if number not in _scored_differently(checked, number):
        return None
    suggested = [
        suggestions.accept_for_group(scores, "keep the one that was graded"),
        _go_back(scores, checked, "grade the other", number),
    ]
    cause = "Two submissions differ, and their download does not say which is newer."
    names = newest.submission.owner.name, other.submission.owner.name
    detail = "That of {} was graded, and not that of {}.".format(*names)
    return Question(Topic.WHICH_ATTEMPT, cause, detail, suggested, "tie", is_shared=True)


def _repeated(scores: Scores, checked: Checked) -> Question | None:
    group = scores.student.group
    if not group.repeated:
        return None
    contents = [attempt.submission.content for attempt in group.attempts]
    number = contents.index(group.repeated.submission.content) + 1
    if number not in _scored_differently(checked, number):
        return None
    suggested = [
        suggestions.accept_for_group(scores, "keep the newer work"),
        _go_back(scores, checked, "grade the older work", number),
    ]
    cause = (
        f"{group.repeated.download.title} has older work than an earlier download. The student "
        "may have gone back to it."
    )
    detail = _compare(checked, number)
    return Question(Topic.WHICH_ATTEMPT, cause, detail, suggested, "repeated", is_shared=True)


def _lowered_by_mixing(scores: Scores, checked: Checked) -> Question | None:
    """The student never submitted these files together, and they may be another assignment's."""
    group, newest = scores.student.group, _scores_by_attempt(checked)[-1]
    required = [group.sources[name] for name in scores.assignment.files if name in group.sources]
    if not required:
        return None
    oldest_in_use = min(map(group.number_of, required))
    different = _scored_differently(checked, oldest_in_use)
    higher = [number for number, score in different.items() if newest is None or score > newest]
    if not higher:
        return None
    download = group.attempts[-1].download
    suggested = [
        suggestions.accept_for_group(scores, "accept the lower score"),
        _go_back(scores, checked, "ignore the new files", higher[-1]),
    ]
    cause = (
        f"{download.title} replaces only some of the files, and that lowers the score. If it is "
        f"the wrong download, run grade with --forget {download.number}."
    )
    detail = " ".join([_compare(checked, higher[-1]), *_file_warnings(group)])
    return Question(Topic.WHICH_ATTEMPT, cause, detail, suggested, "mixed", is_shared=True)


def _unreadable(scores: Scores) -> Question | None:
    newest = scores.student.group.attempts[-1]
    if not newest.submission.unread:
        return None
    cause = (
        f"The newest attempt, in {newest.download.title}, could not be read. If that is the wrong "
        f"download, run grade with --forget {newest.download.number}."
    )
    suggested = [suggestions.accept_for_group(scores, "grade the attempt before it")]
    reason = newest.submission.unread
    return Question(Topic.UNREADABLE, cause, f"Reason: {reason}", suggested, is_shared=True)


def _draft(scores: Scores) -> Question | None:
    row = scores.student.gradebook_row
    if not (row and row.draft):
        return None
    cause = "The site has this work as a draft, and not as submitted."
    return Question(Topic.DRAFT, cause, "", [suggestions.accept(scores, "grade it anyway")])


# Which files count.


def _missing_files(scores: Scores, checked: Checked) -> Question:
    student = scores.student
    site = SITES.get(student.group.attempts[-1].submission.site)
    where = site.earlier_attempts if site else "Look for an earlier submission"
    cause = (
        f"A required file is missing. The student may have resubmitted only some files. {where}. "
        "If you find more, put the newest of each file in a folder, and give that to grade."
    )
    row = student.gradebook_row
    details = [
        f"There is no {', '.join(f'{module}.py' for module in checked.missing)}.",
        *_file_warnings(student.group),
        f"Use a folder named {row.id if row else student.id or student.name}.",
    ]
    suggested = [
        suggestions.accept_for_group(scores, "grade it as it is"),
        suggestions.own_total(scores),
    ]
    return Question(Topic.MISSING_FILES, cause, " ".join(details), suggested, is_shared=True)


def _file_warnings(group: Group) -> list[str]:
    in_use = [attempt for attempt in group.attempts if attempt in group.sources.values()]
    return list(dict.fromkeys(text for one in in_use for text in one.submission.file_warnings))


def _has_full_marks(scores: Scores) -> bool:
    return scores.report is not None and scores.report.score == scores.report.max_score


def _which_files(scores: Scores) -> Question | None:
    warnings = _file_warnings(scores.student.group)
    if not warnings or _has_full_marks(scores):  # Other files could not score more.
        return None
    cause = "Check that the right files were graded."
    suggested = [suggestions.accept_for_group(scores), suggestions.own_total(scores)]
    return Question(Topic.WHICH_FILES, cause, " ".join(warnings), suggested, is_shared=True)


def _sources(group: Group) -> str:
    names_by_attempt = defaultdict(list)
    for module, attempt in group.sources.items():
        names_by_attempt[attempt].append(attempt.submission.files[module][0])
    places = [
        f"{some(sorted(names_by_attempt[attempt]), len(REQUIRED))} from {_place_of(attempt)}"
        for attempt in reversed(group.attempts)
        if attempt in names_by_attempt
    ]
    return "; and ".join(places)


def _place_of(attempt: Attempt) -> str:
    sent = attempt.submission.owner.sent
    return f"{attempt.download.title}, sent {sent}" if sent else attempt.download.title


# The score.


def _checker_is_unsure(scores: Scores) -> Question | None:
    """A part that the checker could not judge has no score, so `_no_grade` asks about it."""
    report = scores.report
    if not (report and report.review and all(part.is_supported for part in report.parts)):
        return None
    cause = "The checker is not sure of this score."
    suggested = [suggestions.accept_for_group(scores), suggestions.own_total(scores)]
    return Question(Topic.CHECKER, cause, " ".join(report.review), suggested, is_shared=True)


def _no_grade(scores: Scores, checked: Checked) -> Question:
    if scores.report is None:
        cause, detail = (
            "Not graded, as the work could not be checked.",
            f"Reason: {checked.failure}",
        )
        return Question(Topic.NO_GRADE, cause, detail, [suggestions.own_total(scores)])

    unset = [part for part, score in scores.by_part.items() if score is None]
    details = []
    if any(not part.is_supported and part.name in unset for part in scores.report.parts):
        details += scores.report.review
    if disputed := [row for row in scores.student.overrides if row.part in unset]:
        details.append(f"Their partners' rows disagree, on {lines_of(disputed)}.")
    cause = f"No grade until you mark {', '.join(unset)}."
    if any(part in scores.assignment.by_hand for part in unset):
        cause += f" {TO_MARK} has a row for each student, to fill in and copy to overrides.csv."
    suggested = [suggestions.blank(scores, f"mark {part}", part) for part in unset]
    return Question(Topic.NO_GRADE, cause, " ".join(details), suggested)
