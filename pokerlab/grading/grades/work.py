"""Questions and notes about a group's work: which files count, and whether to trust the score."""

from collections.abc import Iterator
from dataclasses import replace

from pokerlab.assignment.rubric import REQUIRED
from pokerlab.grading.common.hashing import digest
from pokerlab.grading.grades import attempts, suggestions
from pokerlab.grading.grades.checking import Checked, OtherVersion
from pokerlab.grading.grades.questions import Question, Topic
from pokerlab.grading.grades.totals import Scores, checker_scores
from pokerlab.grading.roster.groups import Group
from pokerlab.grading.roster.overrides import TOTAL, lines_of
from pokerlab.grading.sites import SITES
from pokerlab.text import some

TO_MARK = "to-mark.csv"


def questions(scores: Scores, checked: Checked) -> Iterator[Question | None]:
    if scores.student.rows_for(TOTAL):
        return  # The checker's score does not matter.
    if checked.report:
        yield attempts.question(scores, checked)
        yield _which_files(scores, checked)
        # Missing files explain any doubt about the score.
        yield _missing_files(scores, checked) or _checker_is_unsure(scores)
        if scores.student.gradebook_row and scores.student.gradebook_row.draft:
            yield Question(Topic.DRAFT, [], [suggestions.accept(scores, "grade it anyway")])
    if scores.total is None:
        yield _no_grade(scores, checked)


def notes(scores: Scores, checked: Checked) -> Iterator[str]:
    group = scores.student.group
    if len(group.attempts) < len(group.all_attempts):
        yield f"Attempt {len(group.attempts)} of {len(group.all_attempts)} was graded."
    yield from earlier_files(group, checked)
    if not _which_files(scores, checked):
        yield from _file_warnings(group)
        yield from (_describe(version, scores) for version in checked.other_versions)


def earlier_files(group: Group, checked: Checked) -> Iterator[str]:
    """Name the graded files that the newest attempt lacks. The student reads this too."""
    older = [one for one in checked.modules.values() if group.sources[one] != group.attempts[-1]]
    if names := sorted(group.files[module][0] for module in older):
        listed = some(names, len(REQUIRED))
        yield f"These files were graded from an earlier attempt, as the last lacks them: {listed}."


def _file_warnings(group: Group) -> list[str]:
    in_use = group.sources.values()
    return list(dict.fromkeys(text for one in in_use for text in one.submission.file_warnings))


def _describe(version: OtherVersion, scores: Scores) -> str:
    student = scores.student
    score, now = (checker_scores(report).get(TOTAL) for report in (version.report, scores.report))
    unused = some([file.path for file in version.files])
    graded = some([student.group.files[file.version_of][0] for file in version.files])
    attempt = attempts.describe(version.files[0].attempt, student)
    outcome = (
        "" if None in (score, now) else f" With it the checker gives {score}, and without it {now}."
    )
    return f"Attempt {attempt} has {unused}, which was not graded; {graded} was.{outcome}"


def _which_files(scores: Scores, checked: Checked) -> Question | None:
    """Ask if files that were not graded could give another score."""
    report, group = scores.report, scores.student.group
    details, suggested = [], [suggestions.accept_for_group(scores, "grade it as it is")]
    if report and report.score < report.max_score:
        details += _file_warnings(group)
        for version in checked.other_versions:
            other = replace(scores, report=version.report)
            if other.by_part != scores.by_part:
                details.append(_describe(version, scores))
                paths = " + ".join(file.path for file in version.files)
                suggested.append(suggestions.score_as(scores, other, paths))
    if checked.ignores_newest:
        newest = group.attempts[-1]
        details.append(
            f"Nothing in attempt {attempts.describe(newest, scores.student)} was graded."
        )
        if newest.submission.unread:
            details.append(f"It could not be read: {newest.submission.unread}")
        details += attempts.forget_advice(group)
    if not details:
        return None
    # A new file that was left out does not change the version of the graded ones.
    facts = " ".join(digest((one.path, one.digest)) for one in checked.unused)
    return Question(Topic.WHICH_FILES, details, suggested, facts)


def _missing_files(scores: Scores, checked: Checked) -> Question | None:
    student = scores.student
    missing = [
        f"{module}.py" for module in scores.assignment.files if module not in checked.modules
    ]
    if not (missing and student.group.files):  # A migrated report has no files at all.
        return None
    site = SITES.get(student.group.attempts[-1].submission.site)
    where = site.earlier_attempts if site else "Look for an earlier submission"
    row = student.gradebook_row
    details = [
        f"The student may have resubmitted only some files. {where}.",
        "If you find more, put the newest of each file in a folder, and give that to grade.",
        f"There is no {', '.join(missing)}.",
        f"Use a folder named {row.id if row else student.id or student.name}.",
    ]
    if others := list(student.group.attempts[-1].submission.left_out):
        details.append(f"They also sent {some(others)}.")
    suggested = [suggestions.accept_for_group(scores, "grade it as it is")]
    return Question(Topic.MISSING_FILES, details, suggested)


def _checker_is_unsure(scores: Scores) -> Question | None:
    """A part that the checker could not judge has no score, so `_no_grade` asks about it."""
    report = scores.report
    if not (report and report.review) or report.provisional:
        return None
    short = [part.name for part in report.parts if part.score < part.max_score]
    suggested = [suggestions.accept_for_group(scores)]
    suggested += [suggestions.blank(scores, f"score {part} yourself", part) for part in short]
    return Question(Topic.CHECKER, report.review, suggested)


def _no_grade(scores: Scores, checked: Checked) -> Question:
    if scores.report is None:
        suggested = [suggestions.blank(scores, "give your own total", TOTAL)]
        return Question(Topic.NOT_CHECKED, [f"Reason: {checked.failure}"], suggested)

    unset = [part for part, score in scores.by_part.items() if score is None]
    details = [f"Still to mark: {', '.join(unset)}."]
    if any(part in scores.assignment.by_hand for part in unset):
        details.append(f"{TO_MARK} has a row for each, to fill in and add to overrides.csv.")
    if any(not part.is_supported and part.name in unset for part in scores.report.parts):
        details += scores.report.review
    if disputed := [row for row in scores.student.overrides if row.part in unset]:
        details.append(f"Their partners' rows disagree, on {lines_of(disputed)}.")
    suggested = [suggestions.blank(scores, f"mark {part}", part) for part in unset]
    return Question(Topic.UNMARKED, details, suggested)
