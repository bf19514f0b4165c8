"""Scoring one submission: observe its code, judge what was seen, and price the verdicts."""

from pokerlab.assignment.settings import Assignment
from pokerlab.checker import examples, roles, scoring
from pokerlab.checker.findings import Report
from pokerlab.checker.jobs import Runs
from pokerlab.checker.probe.protocol import LIBRARY
from pokerlab.checker.source import Source
from pokerlab.checker.submission import Submission


def check(submission: Submission, assignment: Assignment) -> Report:
    """Raise ValueError or OSError, rather than give a score, if the files may not be to blame."""
    try:
        return _check(submission, assignment)
    except (LookupError, TypeError, AttributeError, ValueError, RecursionError) as error:
        raise ValueError(f"the checker could not judge this submission ({error!r})") from error


def _check(submission: Submission, assignment: Assignment) -> Report:
    sources = roles.assign({m: Source.read(*file) for m, file in submission.files.items()})
    seen = Runs(assignment).observe(sources)
    report = scoring.report(sources, seen, assignment, {})
    report.review[:0] = submission.flags
    return examples.with_code(report, sources, seen[LIBRARY])
