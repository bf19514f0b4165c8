"""A download as the results folder stores it: who submitted which files."""

import json
from collections.abc import Callable, Collection, Mapping
from contextlib import ExitStack
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from pokerlab.assignment.rubric import Score
from pokerlab.checker.reading.archives import listing
from pokerlab.checker.reading.student_files import ARCHIVE
from pokerlab.checker.reading.submission import gather
from pokerlab.grading.common.decoding import zip_names
from pokerlab.grading.common.file_names import is_generic, names_a_class
from pokerlab.grading.common.hashing import digest
from pokerlab.grading.downloads.finding import FoundSubmission, find_submissions, is_one_students
from pokerlab.grading.sites.site import PLAIN, Owner

Files = Mapping[str, list[str]]  # By module: the student's name for the file, and its digest.

_SUFFIX_LENGTH = 6  # Digits of a digest, added to a name that says nothing about its owner.
# The fields that are stored under another key.
_STORED_KEYS = {
    "submissions": "hand_ins",
    "file_warnings": "file_flags",
    "owner_warnings": "owner_flags",
}


@dataclass(frozen=True, eq=False)
class SiteSubmission:
    site: str
    owner: Owner
    section: str = ""
    files: Files = field(default_factory=dict)
    unread: str = ""  # Why it has no files.
    file_warnings: list[str] = field(default_factory=list)  # The wrong files may have been chosen.
    owner_warnings: list[str] = field(default_factory=list)  # It may be someone else's work.
    # The digest of each file that is not in `files`, by its path. It is "" unless that is Python.
    left_out: Mapping[str, str] = field(default_factory=dict)
    # The rest are set only by the migrations from formats 1 and 2.
    stem: str = ""  # The file name that its owner's outputs already have.
    report: dict[str, Any] | None = None  # The saved report, if the files were not kept.
    total: Score | None = None  # A total that was typed into grades.csv.

    @cached_property
    def content(self) -> str:
        """A digest that is the same whenever this submission is downloaded again."""
        return digest((self.owner.sent, self.owner.order, sorted(self.files.items()), self.unread))


@dataclass(frozen=True, eq=False)
class Download:
    name: str
    submissions: list[SiteSubmission]
    strays: list[str]  # Files that belong to no student.
    decisions: list[tuple[str, str]]  # Each place within it, and how that was read.
    # From format 2: the digests of files from earlier downloads, whose owners were not recorded.
    earlier_files: list[str] = field(default_factory=list)
    number: int = 0  # A later download has a higher one.
    # What an export that was given with it says of its submissions, by gradebook id.
    times: Mapping[str, str] = field(default_factory=dict)
    late_ids: Collection[str] = ()

    @property
    def title(self) -> str:
        return f"{self.name} (no. {self.number})"

    @property
    def identity(self) -> object:
        """Who submitted what, without our warnings, whose wording may change between releases."""
        submitted = [(one.site, one.owner, one.section, one.content) for one in self.submissions]
        return submitted, self.strays

    def to_bytes(self) -> bytes:
        """Save what was read from the download. class.json has the other fields."""
        saved = asdict(self, dict_factory=lambda items: _renamed(dict(items), _STORED_KEYS))
        for key in ("name", "number", "times", "late_ids"):
            del saved[key]
        return json.dumps(saved).encode()

    @classmethod
    def from_bytes(cls, name: str, data: bytes) -> "Download":
        field_names = {key: name for name, key in _STORED_KEYS.items()}
        saved = _renamed(json.loads(data), field_names)
        submissions = []
        for one in saved.pop("submissions"):
            one["owner"] = Owner(**one["owner"])
            submissions.append(SiteSubmission(**_renamed(one, field_names)))
        return cls(name, submissions, **saved)


def _renamed(fields: Mapping[str, Any], new_names: Mapping[str, str]) -> dict[str, Any]:
    return {new_names.get(name, name): value for name, value in fields.items()}


def read(
    path: Path,
    leaving_out: Path,
    site_for: Callable[[str], str | None],
    keep: Callable[[bytes], str],
    wanted: Collection[str],
    may_be_one_students: bool,
) -> tuple[Download, str]:
    """Read a download and store its files with `keep`. Also return a digest of its file names.

    `site_for` takes that digest, and returns the site whose names to expect, if that is known.
    """
    name = path.resolve().name
    with ExitStack() as stack:
        entries = list(stack.enter_context(listing(path, leaving_out, zip_names)))
        names = digest(sorted((entry.path, entry.size) for entry in entries if entry.open))
        site = site_for(names)
        if may_be_one_students and site in (None, PLAIN) and is_one_students(name, entries):
            sender = ARCHIVE.sub("", name)
            owner = Owner(sender, "", sender, "", f"{sender}/feedback.txt")
            submission = _read_files(FoundSubmission(PLAIN, owner, "", entries, []), keep, wanted)
            if is_generic(sender) or names_a_class(sender):
                submission = _with_unknown_owner(submission)
            return Download(name, [submission], [], [("", "one student's work")]), names
        contents = find_submissions(name, entries, stack, site)
        submissions = [_read_files(found, keep, wanted) for found in contents.submissions]
    return Download(name, submissions, contents.strays, contents.decisions), names


def _with_unknown_owner(submission: SiteSubmission) -> SiteSubmission:
    """Every student's zip is project4.zip, so a second zip of that name is not a resubmission."""
    name = f"{submission.owner.name}-{submission.content[:_SUFFIX_LENGTH]}"
    return replace(submission, owner=Owner(name, "", name, "", f"{name}/feedback.txt", sure=False))


def _read_files(
    found: FoundSubmission, keep: Callable[[bytes], str], wanted: Collection[str]
) -> SiteSubmission:
    submission = SiteSubmission(
        found.site, found.owner, found.section, owner_warnings=found.warnings
    )
    try:
        chosen = gather(found.entries, wanted, is_attempt=True)
    except (ValueError, OSError) as error:
        return replace(submission, unread=str(error))
    files = {module: [name, keep(data)] for module, (name, data) in chosen.files.items()}
    left_out = {path: text and keep(text.encode()) for path, text in chosen.left_out.items()}
    return replace(submission, files=files, file_warnings=chosen.warnings, left_out=left_out)
