"""Running the checker on every group's files, several at a time, and saving each report."""

import sys
from collections import defaultdict
from collections.abc import Generator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import asdict, dataclass, field, replace
from typing import Any, NamedTuple

from pokerlab.assignment.rubric import tidy
from pokerlab.assignment.settings import Assignment
from pokerlab.checker.check import check
from pokerlab.checker.findings import Report
from pokerlab.checker.packaging.bundle import package_files
from pokerlab.checker.reading.submission import Submission
from pokerlab.checker.running import sandbox
from pokerlab.grading.common.hashing import digest
from pokerlab.grading.downloads.submissions import Files
from pokerlab.grading.folder.store import Store
from pokerlab.grading.grades import unused
from pokerlab.grading.grades.unused import UnusedFile
from pokerlab.grading.roster.groups import Group, files_of
from pokerlab.grading.roster.headers import Headers
from pokerlab.grading.roster.students import Student
from pokerlab.grading.similarity import copies

_MAX_OTHER_VERSIONS = 5  # That are checked, for one group.


class OtherVersion(NamedTuple):
    """Unused files, and the report on the work with them in place of the graded ones."""

    files: Sequence[UnusedFile]
    report: Report | None  # None if it was not checked, or could not be.


@dataclass(frozen=True)
class Checked:
    """What was found in one group's files."""

    report: Report | None = None
    failure: str = ""  # Why there is no report.
    isolation: str = ""  # The isolation under which the report was made.
    was_saved: bool = False  # The report is from an earlier check of the same files.
    # Each module that the checker ran, and its key in the group's files, which may be another name.
    modules: Mapping[str, str] = field(default_factory=dict)
    unused: Sequence[UnusedFile] = ()
    other_versions: Sequence[OtherVersion] = ()
    ignores_newest: bool = False  # No file of the newest attempt was graded.
    # For each attempt that counts: the report on the work as it stood then, and its own headers.
    reports: Sequence[Report | None] = ()
    headers: Sequence[Headers] = ()

    @property
    def newest_headers(self) -> Headers:
        return {file: text for headers in self.headers for file, text in headers.items()}


class Checker:
    def __init__(self, store: Store, assignment: Assignment) -> None:
        self.store = store
        self.assignment = replace(assignment, notes="", by_hand={})  # Neither changes a report.
        # Another checker may give another score, so its saved reports are not used.
        self._version = digest((sys.version_info[:2], package_files(), self.assignment.to_json()))
        self._isolation, self._is_protected = sandbox.describe(), sandbox.has_kernel_protection()

    def check_all(
        self, students: Sequence[Student], jobs: int
    ) -> Generator[tuple[Student, Checked], None, None]:
        """Threads are enough, since nearly all the work is done in the checker's processes."""
        members = defaultdict(list)
        for student in students:
            members[student.group].append(student)
        pool = ThreadPoolExecutor(jobs)
        try:
            futures = {pool.submit(self._check_group, group): group for group in members}
            for future in as_completed(futures):
                for student in members[futures[future]]:
                    yield student, future.result()
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
            with sandbox.abandoning():
                pool.shutdown()

    def _check_group(self, group: Group) -> Checked:
        result, reports, headers = Checked(failure="nothing was submitted."), [], []
        for attempt, sources in zip(group.attempts, group.sources_after, strict=True):
            submission = attempt.submission
            if submission.files:
                result = self._check_files(files_of(sources))
            elif not result.report:
                report = (
                    self._scaled(Report.from_saved(submission.report))
                    if submission.report
                    else None
                )
                result = Checked(report, failure=submission.unread)
            reports.append(result.report)
            headers.append(copies.summarize(submission.files, self.store).headers)
        result = replace(result, reports=reports, headers=headers)
        if result.modules:
            return self._with_unused_files(result, group)
        return result

    def _with_unused_files(self, checked: Checked, group: Group) -> Checked:
        graded = {module: group.sources[module] for module in checked.modules.values()}
        files = unused.unused_files(group, graded, self.store)
        versions = []
        for number, version in enumerate(unused.other_versions(files)):
            report = None
            if number < _MAX_OTHER_VERSIONS:  # The check fails at once if a file is not Python.
                instead = {
                    one.version_of: [group.files[one.version_of][0], one.digest] for one in version
                }
                report = self._check_files({**group.files, **instead}).report
            versions.append(OtherVersion(version, report))
        return replace(
            checked,
            unused=files,
            other_versions=versions,
            ignores_newest=group.attempts[-1] not in graded.values(),
        )

    def _check_files(self, files: Files) -> Checked:
        def compute() -> object:
            submission = Submission(self.store.files(files), [])
            return {
                "report": asdict(check(submission, self.assignment)),
                "modules": unused.modules_in_use(submission, self.assignment.files),
                "isolation": self._isolation,
                "protected": self._is_protected,
            }

        def read(saved: Any) -> Checked:
            if self._is_protected and not saved["protected"]:
                raise ValueError("this report was made without the kernel's protection")
            report = Report.from_saved(saved["report"])
            return Checked(report, isolation=saved["isolation"], modules=saved["modules"])

        try:
            key = self._version, sorted(files.items())
            result, was_saved = self.store.cached(key, compute, read)
        except (ValueError, OSError) as error:
            return Checked(failure=str(error))
        except Exception as error:  # A fault in the checker must not cost the class its grades.
            return Checked(failure=f"the checker failed ({error!r}). Please report this.")
        return replace(result, was_saved=was_saved)

    def _scaled(self, report: Report) -> Report:
        """Scale a migrated report to the settings, since there are no files to check again."""
        points, parts = self.assignment.points, []
        for part in report.parts:
            if part.name in points:
                score = tidy(round(part.score * points[part.name] / part.max_score, 2))
                parts.append(replace(part, score=score, max_score=points[part.name]))
        review = report.review
        if self.assignment != Assignment(title=self.assignment.title):
            advice = "Its files were not kept, so its scores are only scaled. Give them again."
            review = [*review, advice]
        return replace(report, parts=parts, review=review)
