"""Scoring one submission: observe its code, mend or set aside what fails, and judge the rest."""

from collections.abc import Callable
from dataclasses import replace

from pokerlab.assignment.settings import Assignment
from pokerlab.checker import as_written, confirming, roles
from pokerlab.checker import support as following
from pokerlab.checker.feedback import examples
from pokerlab.checker.findings import FAULTS, Report
from pokerlab.checker.jobs import Runs
from pokerlab.checker.probe.protocol import LIBRARY
from pokerlab.checker.scoring import deductions as scoring
from pokerlab.checker.source import Source
from pokerlab.checker.submission import Submission


def check(
    submission: Submission,
    assignment: Assignment,
    tell: Callable[[str], object] = lambda doing: None,
) -> Report:
    """Raise ValueError or OSError, rather than give a score, if the files may not be to blame."""
    try:
        report = _check(submission, Runs(assignment, tell))
    except (LookupError, TypeError, AttributeError, ValueError, RecursionError) as error:
        raise ValueError(f"the checker could not judge this submission ({error!r})") from error
    review = submission.flags + report.review
    return replace(report, review=review, by_hand=dict(assignment.by_hand))


def _check(submission: Submission, runs: Runs) -> Report:
    written = roles.assign({m: Source.read(*file) for m, file in sorted(submission.files.items())})
    mended = scoring.Mended(written, {}, written, {})
    report: Report | None = None
    unfollowed: list[str] = []
    if not any(written[module].error for module in roles.needed(written, runs.assignment.files)):
        runs.tell("running your code")
        unfollowed, why = following.unfollowed(written, runs)
        report = scoring.not_followed(scoring.report(mended, runs), unfollowed, why)
    if report is None or (_may_have_slips(report) and not unfollowed):
        from pokerlab.checker.mending.slips import mend  # A right submission pays nothing for it.

        mended = mend(written, runs)
        report = scoring.report(mended, runs)
    runs.tell("running your tests as they are")
    report = confirming.confirmed(report, mended, runs)
    report = as_written.agreeing(report, written, mended.sources, runs)
    return examples.with_code(report, written, runs.observe(mended.sources)[LIBRARY])


def _may_have_slips(report: Report) -> bool:
    findings = (finding for part in report.parts if part.begun for finding in part.findings)
    return any(finding.kind in FAULTS for finding in findings)
