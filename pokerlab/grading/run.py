"""Checking every student, several at a time."""

from collections.abc import Generator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass

from pokerlab.checker import sandbox
from pokerlab.checker.check import check
from pokerlab.checker.feedback import render
from pokerlab.checker.findings import Report
from pokerlab.checker.submission import gather
from pokerlab.grading.sites import Student
from pokerlab.grading.store import Store
from pokerlab.text import printable


@dataclass(frozen=True)
class Row:
    student: Student
    report: Report | None  # None, and never a score of 0, if it could not be checked.
    flags: list[str]
    recalled: bool = False

    @property
    def who(self) -> str:
        student = self.student
        return printable(student.name + f" ({student.id})" * bool(student.id))

    @property
    def feedback(self) -> str:
        return render(self.report) if self.report else printable(self.flags[0]) + "\n"


def _grade_one(student: Student, store: Store) -> Row:
    try:
        submission = gather(student.entries)
        recalled = store.recall(submission)
        report = recalled or check(submission, store.assignment)
    except (ValueError, OSError) as error:
        return Row(student, None, [f"Not graded: {error}", *student.flags])
    if not recalled:
        store.remember(submission, report)
    return Row(student, report, [*student.flags, *report.review], bool(recalled))


def grade_all(
    students: Sequence[Student], store: Store, jobs: int
) -> Generator[tuple[int, Row], None, None]:
    """Yield each student's place in the list and row, as it is finished and saved.

    Threads are enough: nearly all the work is done in the probes, which are processes.
    """
    pool = ThreadPoolExecutor(jobs)
    try:
        places = {pool.submit(_grade_one, s, store): place for place, s in enumerate(students)}
        for future in as_completed(places):
            yield places[future], future.result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
        with sandbox.abandoning():
            pool.shutdown()
