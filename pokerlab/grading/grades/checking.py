"""Checking every student, several at a time. Each report is saved, so none is made twice."""

import contextlib
import sys
from collections import defaultdict
from collections.abc import Generator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from pokerlab.assignment.rubric import tidy
from pokerlab.assignment.settings import Assignment
from pokerlab.checker import roles, sandbox
from pokerlab.checker.bundle import package_files
from pokerlab.checker.check import check
from pokerlab.checker.findings import Finding, Kind, Part, Report
from pokerlab.checker.source import Source
from pokerlab.checker.submission import Submission
from pokerlab.grading.downloads.submissions import Files, digest
from pokerlab.grading.folder.store import Store
from pokerlab.grading.roster.groups import Group, files_of
from pokerlab.grading.roster.headers import author
from pokerlab.grading.roster.students import Student
from pokerlab.grading.similarity import copies
from pokerlab.grading.sites.site import PLAIN


@dataclass(frozen=True)
class Checked:
    """What the checker and the headers say of one group's files."""

    report: Report | None  # None, and never a score of 0, if it could not be checked.
    failure: str = ""  # Why not.
    earlier: Mapping[str, Report] = field(default_factory=dict)  # By each earlier hand-in.
    signatures: Sequence[str] = ()  # The name in each hand-in's headers.
    headers: Mapping[str, str] = field(default_factory=dict)  # By file.
    missing: Sequence[str] = ()  # The modules that the work lacks, if those are most of them.
    partial: Sequence[str] = ()  # The content of each hand-in that lacks most of them by itself.


class Checker:
    def __init__(self, store: Store, assignment: Assignment) -> None:
        self.store = store
        self.assignment = replace(assignment, notes="", by_hand={})  # Neither changes a report.
        # Another checker may give another score, so nothing that it saved is used again.
        self._version = digest((sys.version_info[:2], package_files(), self.assignment.to_json()))
        self.recalled = 0  # Students whose files had been checked before.

    def all(
        self, students: Sequence[Student], jobs: int
    ) -> Generator[tuple[Student, Checked], None, None]:
        """Threads are enough: nearly all the work is done in the probes, which are processes."""
        members = defaultdict(list)
        for student in students:
            members[student.group].append(student)
        pool = ThreadPoolExecutor(jobs)
        try:
            futures = {pool.submit(self._one, group): group for group in members}
            for future in as_completed(futures):
                checked, was_saved = future.result()
                for student in members[futures[future]]:
                    self.recalled += was_saved
                    yield student, checked
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
            with sandbox.abandoning():
                pool.shutdown()

    def _one(self, group: Group) -> tuple[Checked, bool]:
        """Also say whether their files had been checked before."""
        hand_ins = [delivery.hand_in for delivery in group.history]
        # By the content of each hand-in, as the work stood once that had come.
        reports = {h.content: self._scaled(read_report(h.report)) for h in hand_ins if h.report}
        with_files, was_saved = [one for one in hand_ins if one.files], False
        graded = with_files or [one for one in hand_ins if one.report]
        for hand_in, state in zip(with_files, group.states, strict=True):
            try:
                reports[hand_in.content], was_saved = self._report(files_of(state))
            except (ValueError, OSError) as error:
                if state is group.states[-1]:  # The earlier ones only show whether a score fell.
                    return Checked(None, str(error)), False
        partial = [one.content for one in hand_ins if not one.report and self._missing(one.files)]
        if not reports:
            failure = hand_ins[-1].unread if hand_ins else "nothing was handed in."
            return Checked(None, failure, partial=partial), False
        folders = [one.files for one in hand_ins if one.site == PLAIN and hand_ins[1:]]
        checked = Checked(
            report=reports.pop(graded[-1].content),
            earlier={content: one for content, one in reports.items() if not one.provisional},
            signatures=[author(copies.traces(files, self.store)[1]) for files in folders],
            headers=copies.traces(group.files, self.store)[1],
            missing=self._missing(group.files) if group.files else [],
            partial=partial,
        )
        return checked, was_saved

    def _missing(self, files: Files) -> list[str]:
        """List the modules that no file does the job of, if those are most of them."""
        wanted = self.assignment.files
        present = set(files)
        if 2 * len(present.intersection(wanted)) < len(wanted):
            with contextlib.suppress(ValueError):  # A saved file is damaged, which its page says.
                saved = self.store.files(files).items()
                present = set(roles.assign({module: Source.read(*file) for module, file in saved}))
        missing = [module for module in wanted if module not in present]
        return missing if 2 * len(missing) > len(wanted) else []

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
