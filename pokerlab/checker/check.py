"""Checking one submission: its score and its feedback, which are worked out separately."""

from collections.abc import Callable
from dataclasses import replace

from pokerlab.assignment.rubric import WRITTEN, tidy
from pokerlab.assignment.settings import Assignment
from pokerlab.checker import roles, support
from pokerlab.checker.feedback.collect import Feedback, feedback_on
from pokerlab.checker.feedback.failures import or_else
from pokerlab.checker.findings import Part, Report
from pokerlab.checker.jobs import Runs
from pokerlab.checker.scoring.deductions import score
from pokerlab.checker.source import Source, is_begun
from pokerlab.checker.submission import Submission


def check(
    submission: Submission,
    assignment: Assignment,
    tell: Callable[[str], object] = lambda doing: None,
) -> Report:
    """Raise ValueError or OSError, rather than give a score, if the files may not be to blame."""
    try:
        report = _check(submission, Runs(assignment, tell))
    except OSError:
        raise
    except Exception as error:
        raise ValueError(f"the checker could not judge this submission ({error!r})") from error
    review = submission.warnings + report.review
    return replace(report, review=review, by_hand=dict(assignment.by_hand))


def _check(submission: Submission, runs: Runs) -> Report:
    files = sorted(submission.files.items())
    sources = roles.assign({module: Source.read(*file) for module, file in files})
    runs.tell("running your code")
    unsupported = support.unsupported_parts(sources, runs)
    scored = score(sources, runs, may_repair=not unsupported.names)
    runs.tell("running your files as they are")
    feedback = or_else(lambda: feedback_on(sources, runs), Feedback({}, {}, False, []))

    parts = [
        Part(
            name,
            score=tidy(points - sum(deduction.points for deduction in scored.deductions[name])),
            max_score=points,
            findings=feedback.findings.get(name, []),
            checklist=feedback.checklist if name == "pokerhand" else {},
            begun=name not in WRITTEN or name not in sources or is_begun(name, sources),
            deductions=scored.deductions[name],
        )
        for name, points in runs.assignment.points.items()
    ]
    report = Report(parts, [*scored.review, *feedback.review], runs=not feedback.stops)
    return report.with_unsupported({*unsupported.names, *scored.unsupported}, unsupported.evidence)
