"""Checking one submission: its score and its feedback, which are worked out separately."""

from collections.abc import Callable
from dataclasses import replace

from pokerlab.assignment.rubric import POINTS, tidy
from pokerlab.assignment.settings import Assignment
from pokerlab.checker.analysis import support
from pokerlab.checker.feedback.collect import Feedback, feedback_on
from pokerlab.checker.feedback.failures import or_else
from pokerlab.checker.findings import Kind, Part, Report
from pokerlab.checker.probe.protocol import UNIT_TESTS
from pokerlab.checker.reading import roles
from pokerlab.checker.reading.source import Source, is_still_the_starter
from pokerlab.checker.reading.submission import Submission
from pokerlab.checker.running.jobs import Runs
from pokerlab.checker.scoring.deductions import score

# Why a part can have full marks although there is something to fix in it.
_WHY_FULL_MARKS = {
    **dict.fromkeys(POINTS, "No points lost: scoring got past this, or charged it to another file"),
    **dict.fromkeys(UNIT_TESTS, "No points lost: every case has a working test"),
    "comments": "No points lost until the code in that file earns some",
    "indentation": "No points lost: that line is charged in its own part",
    "submission": "No points lost: this does not affect the score",
}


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

    parts = []
    for name, points in runs.assignment.points.items():
        findings, deductions = feedback.findings.get(name, []), scored.deductions[name]
        has_a_fault = any(finding.kind not in (Kind.NOTE, Kind.LATER) for finding in findings)
        part = Part(
            name,
            score=tidy(points - sum(deduction.points for deduction in deductions)),
            max_score=points,
            findings=findings,
            checklist=feedback.checklist if name == "pokerhand" else {},
            begun=not is_still_the_starter(name, sources),
            deductions=deductions,
            why_full_marks=_WHY_FULL_MARKS[name] if has_a_fault and not deductions else "",
        )
        parts.append(part)
    report = Report(parts, [*scored.review, *feedback.review], runs=not feedback.stops)
    return report.with_unsupported({*unsupported.names, *scored.unsupported}, unsupported.evidence)
