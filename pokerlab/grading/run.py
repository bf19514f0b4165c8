"""Checking every student, several at a time. Each report is saved, so none is made twice."""

import sys
from collections.abc import Generator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import asdict, replace
from typing import Any

from pokerlab.assignment.rubric import tidy
from pokerlab.assignment.settings import Assignment
from pokerlab.checker import sandbox
from pokerlab.checker.bundle import package_files
from pokerlab.checker.check import check
from pokerlab.checker.findings import Finding, Kind, Part, Report
from pokerlab.checker.submission import Submission
from pokerlab.grading import copies
from pokerlab.grading.grades import Checked
from pokerlab.grading.hand_ins import Files, digest
from pokerlab.grading.headers import author
from pokerlab.grading.sites.site import PLAIN
from pokerlab.grading.store import Store
from pokerlab.grading.students import Student, files_of


class Checker:
    def __init__(self, store: Store, assignment: Assignment) -> None:
        self.store = store
        self.assignment = replace(assignment, notes="", by_hand={})  # Neither changes a report.
        # Another checker may give another score, so nothing that it saved is used again.
        self._version = digest((sys.version_info[:2], package_files(), self.assignment.to_json()))
        self.recalled: set[Student] = set()  # Their files had been checked before.

    def all(
        self, students: Sequence[Student], jobs: int
    ) -> Generator[tuple[Student, Checked], None, None]:
        """Threads are enough: nearly all the work is done in the probes, which are processes."""
        pool = ThreadPoolExecutor(jobs)
        try:
            futures = {pool.submit(self._one, student): student for student in students}
            for future in as_completed(futures):
                yield futures[future], future.result()
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
            with sandbox.abandoning():
                pool.shutdown()

    def _one(self, student: Student) -> Checked:
        hand_ins = [given.hand_in for given in student.history]
        reports = [self._scaled(read_report(one.report)) for one in hand_ins if one.report]
        for state in student.states:
            try:
                report, was_saved = self._report(files_of(state))
                reports.append(report)
            except (ValueError, OSError) as error:
                if state is student.states[-1]:  # The earlier ones only show whether a score fell.
                    return Checked(None, str(error))
        if not reports:
            return Checked(None, hand_ins[-1].unread if hand_ins else "nothing was handed in.")
        if student.states and was_saved:
            self.recalled.add(student)
        best = max(
            (report.score for report in reports[:-1] if not report.provisional), default=None
        )
        folders = [one.files for one in hand_ins if one.site == PLAIN and hand_ins[1:]]
        signatures = [author(copies.traces(files, self.store)[1]) for files in folders]
        return Checked(reports[-1], "", best, signatures)

    def _report(self, files: Files) -> tuple[Report, bool]:
        def compute() -> object:
            return asdict(check(Submission(self.store.files(files), []), self.assignment))

        return self.store.cached((self._version, sorted(files.items())), compute, read_report)

    def _scaled(self, report: Report) -> Report:
        """With no files to check again, this is as far as a report can follow the settings."""
        points, parts = self.assignment.points, []
        for part in (part for part in report.parts if part.name in points):
            score = tidy(round(part.score * points[part.name] / part.max_score, 2))
            parts.append(replace(part, score=score, max_score=points[part.name]))
        review = report.review
        if self.assignment != Assignment(title=self.assignment.title):
            review = [*review, "It has no files, so its scores are only scaled. Give them again."]
        return replace(report, parts=parts, review=review)


def read_report(saved: dict[str, Any]) -> Report:
    parts = []
    for part in saved["parts"]:
        findings = [Finding(**one) for one in part["findings"]]
        findings = [replace(one, kind=Kind(one.kind)) for one in findings]
        parts.append(replace(Part(**part), findings=findings))
    return replace(Report(**saved), parts=parts)
