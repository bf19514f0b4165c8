"""Formats 1 and 2 kept students and no downloads, so each student becomes a submission."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from pokerlab.assignment.rubric import Score
from pokerlab.grading.common.hashing import digest
from pokerlab.grading.downloads.submissions import Download, SiteSubmission
from pokerlab.grading.folder.memory import LastRun, Memory, SavedDownload, Shown
from pokerlab.grading.folder.store import Store, read_or_nothing
from pokerlab.grading.roster.groups import version_of
from pokerlab.grading.sites.site import PLAIN

UNKNOWN_DOWNLOAD = "earlier"  # Format 1 did not keep the downloads' names.
_DIGEST_PREFIX = 16  # Characters to look for, since the log's last line may be cut short.


class OldStudent(NamedTuple):
    download: str
    submission: SiteSubmission
    total: Score | None  # As it was last shown.


class WriteLog:
    """These formats logged the digest of each file that they wrote."""

    def __init__(self, store: Store) -> None:
        self._text = read_or_nothing(store.home / "written-1.txt").decode("ascii", "replace")

    def position(self, content: bytes) -> int:
        """Return a number that is higher for a later file, or -1 if pokerlab did not write it."""
        return self._text.find(digest(content)[:_DIGEST_PREFIX])


def with_edited_total(
    submission: SiteSubmission, total: Score, stands: bool = True
) -> SiteSubmission:
    warning = f"grades.csv was edited to give {total}. Set that as the total, if it still holds."
    warnings = [*submission.owner_warnings, warning]
    return replace(submission, total=total if stands else None, owner_warnings=warnings)


def memory_from_students(memory: Memory, students: Sequence[OldStudent], store: Store) -> Memory:
    downloads, log = defaultdict(list), WriteLog(store)
    for student in sorted(students, key=lambda student: student.submission.site == PLAIN):
        downloads[student.download].append(student.submission)
    earlier_files = sorted(path.name for path in store.home.glob("files-2/*"))
    for name, submissions in downloads.items():
        decision = ("", f"{len(submissions)} from before this version of pokerlab")
        content = store.keep(Download(name, submissions, [], [decision], earlier_files).to_bytes())
        memory.downloads.append(SavedDownload(name, content, memory.next_number))

    shown = {
        one.stem: Shown(one.owner.name, total, version_of(one.files, [one]), [])
        for _, one, total in students
    }
    memory.reported = LastRun(memory.settings, shown, {}, [one.number for one in memory.downloads])
    memory.revision = 1
    for path in (path for path in store.out.rglob("*") if store.home not in path.parents):
        if re.fullmatch(r"\.[0-9a-f]{16}\.tmp", path.name):
            path.unlink()  # A killed run left it.
        elif path.is_file() and log.position(data := path.read_bytes()) >= 0:
            memory.outputs[path.relative_to(store.out).as_posix()] = [digest(data)]
    return memory
