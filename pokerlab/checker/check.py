"""Scoring one submission: observe its code, mend its slips, and judge what is left."""

from pokerlab.assignment.rubric import WRITTEN
from pokerlab.assignment.settings import Assignment
from pokerlab.checker import examples, following, roles, scoring
from pokerlab.checker.findings import Report
from pokerlab.checker.jobs import Runs
from pokerlab.checker.probe.protocol import LIBRARY
from pokerlab.checker.source import Source, Sources
from pokerlab.checker.submission import Submission


def check(submission: Submission, assignment: Assignment) -> Report:
    """Raise ValueError or OSError, rather than give a score, if the files may not be to blame."""
    try:
        return _check(submission, assignment)
    except (LookupError, TypeError, AttributeError, ValueError, RecursionError) as error:
        raise ValueError(f"the checker could not judge this submission ({error!r})") from error


def _check(submission: Submission, assignment: Assignment) -> Report:
    written = roles.assign({m: Source.read(*file) for m, file in sorted(submission.files.items())})
    runs = Runs(assignment)

    def judged(sources: Sources) -> Report:
        return scoring.report(sources, runs.observe(sources), assignment, {})

    sources: Sources = written
    report = None if any(source.error for source in written.values()) else judged(written)
    unfollowed = following.unfollowed(written, runs) if report else []
    if report is None or (_has_faults(report) and not unfollowed):
        from pokerlab.checker.mending.slips import mend  # A right submission pays nothing for it.

        sources, slips, hints = mend(written, runs, judged)
        report = scoring.report(sources, runs.observe(sources), assignment, slips)
        report = examples.with_places(report, sources, hints)
    report = following.set_aside(report, unfollowed)
    report.review[:0] = submission.flags
    return examples.with_code(report, written, runs.observe(sources)[LIBRARY])


def _has_faults(report: Report) -> bool:
    code = (part for part in report.parts if part.name in WRITTEN)
    return (
        not report.runs
        or any(part.score < part.max_score for part in code)
        or any(f.urgent for p in report.parts for f in p.findings)
    )
