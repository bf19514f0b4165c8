"""Scoring one submission: run its code, then let each part of the rubric judge what was seen."""

from collections.abc import Callable

from pokerlab.assignment.rubric import POINTS, WRITTEN, tidy
from pokerlab.assignment.settings import Assignment
from pokerlab.checker.findings import Part, Report
from pokerlab.checker.judges import (
    classifier,
    comparisons,
    crashes,
    files,
    frequency_script,
    style,
    unit_tests,
)
from pokerlab.checker.judges.verdict import Verdict
from pokerlab.checker.observer import Observer
from pokerlab.checker.source import Source
from pokerlab.checker.submission import Submission


def check(submission: Submission, assignment: Assignment) -> Report:
    """Raise ValueError, rather than give a score, if what came back cannot be made sense of."""
    try:
        return _check(submission, assignment)
    except (LookupError, TypeError, AttributeError, ValueError, RecursionError) as error:
        raise ValueError(f"the checker could not judge this submission ({error!r})") from error


def _check(submission: Submission, assignment: Assignment) -> Report:
    sources = {module: Source.read(*file) for module, file in submission.files.items()}
    unreadable = {module: crashes.unreadable(module, sources.get(module)) for module in WRITTEN}
    observer = Observer(sources)
    seen = classifier.observe(observer, classify=not unreadable["pokerhand"])
    habits = classifier.habits(seen)
    judges: dict[str, Callable[[Source], Verdict]] = {
        "card": lambda source: comparisons.judge(source, seen),
        "test2a": lambda source: unit_tests.judge("test2a", source, observer, habits),
        "pokerhand": lambda source: classifier.judge(source, seen, observer.stopped),
        "test2b": lambda source: unit_tests.judge("test2b", source, observer, habits),
        "test3": lambda source: frequency_script.judge(source, observer, habits),
    }
    parts = [
        Verdict(name, 0, [fault]) if (fault := unreadable[name]) else judges[name](sources[name])
        for name in WRITTEN
    ]
    flags = list(submission.flags)
    if observer.stopped:
        flags.append("Its code had to be stopped (time, memory or output), so check the findings.")
    points = assignment.points
    scaled = [
        Part(name, tidy(score * points[name] / POINTS[name]), points[name], findings)
        for name, score, findings in [*parts, *style.judge(sources), files.judge(sources, seen)]
        if name in points
    ]
    return Report(scaled, flags)
