"""Checking every student, several at a time."""

from collections.abc import Generator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import replace

from pokerlab.assignment.rubric import tidy
from pokerlab.assignment.settings import Assignment
from pokerlab.checker import sandbox
from pokerlab.checker.check import check
from pokerlab.checker.findings import Part, Report
from pokerlab.grading.records import Member
from pokerlab.grading.rows import Row
from pokerlab.grading.store import Store, read_report


def _grade_one(member: Member, store: Store) -> Row:
    record, assignment = member.record, store.assignment
    if record.kept:
        return Row(member, assignment, _scaled(read_report(record.kept), assignment))
    if record.unread:
        return Row(member, assignment, None, record.unread)
    try:
        report, recalled = store.report(record, check)
    except (ValueError, OSError) as error:
        return Row(member, assignment, None, str(error))
    return Row(member, assignment, report, recalled=recalled)


def _scaled(report: Report, assignment: Assignment) -> Report:
    """With no files to check again, this is as far as a report can follow the settings."""

    def scaled(part: Part) -> Part:
        points = assignment.points[part.name]
        score = tidy(min(points, round(part.score * points / part.max_score, 2)))
        return replace(part, score=score, max_score=points)

    return replace(report, parts=[scaled(p) for p in report.parts if p.name in assignment.points])


def grade_all(
    members: Sequence[Member], store: Store, jobs: int
) -> Generator[tuple[int, Row], None, None]:
    """Yield each student's place in the list and row, as it is finished and saved.

    Threads are enough: nearly all the work is done in the probes, which are processes.
    """
    pool = ThreadPoolExecutor(jobs)
    try:
        places = {pool.submit(_grade_one, m, store): place for place, m in enumerate(members)}
        for future in as_completed(places):
            yield places[future], future.result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
        with sandbox.abandoning():
            pool.shutdown()
