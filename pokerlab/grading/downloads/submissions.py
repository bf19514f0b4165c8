"""A download as it is remembered: who handed in which files. It is known by its content."""

import hashlib
import json
from collections.abc import Callable, Collection, Mapping
from contextlib import ExitStack
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from pokerlab.assignment.rubric import Score
from pokerlab.checker.archives import listing
from pokerlab.checker.submission import ARCHIVE, gather
from pokerlab.grading.common.decoding import zip_names
from pokerlab.grading.common.file_names import is_generic, names_a_class
from pokerlab.grading.downloads.finding import Upload, is_one_students, roster
from pokerlab.grading.sites.site import PLAIN, Owner

_ENOUGH_TO_TELL_APART = 6  # Digits of a digest.
Files = Mapping[str, list[str]]  # By module: the student's name for the file, and its digest.


def digest(value: object) -> str:
    return hashlib.sha256(value if isinstance(value, bytes) else ascii(value).encode()).hexdigest()


@dataclass(frozen=True, eq=False)
class HandIn:
    site: str
    owner: Owner
    section: str = ""
    files: Files = field(default_factory=dict)
    unread: str = ""  # Why it has no files.
    file_flags: list[str] = field(default_factory=list)  # On which files were chosen.
    owner_flags: list[str] = field(default_factory=list)  # These hold its grade back.
    stem: str = ""  # The name of its owner's outputs, if that is settled already.
    # For work of which only the result is known, in the points of the usual assignment.
    report: dict[str, Any] | None = None
    total: Score | None = None

    @cached_property
    def content(self) -> str:
        """The same whenever this hand-in comes again."""
        return digest((self.owner.sent, self.owner.order, sorted(self.files.items()), self.unread))


@dataclass(frozen=True, eq=False)
class Download:
    name: str
    hand_ins: list[HandIn]
    strays: list[str]
    decisions: list[tuple[str, str]]
    # The digests of files that came in downloads before this one, of which nothing else is known.
    earlier_files: list[str] = field(default_factory=list)
    number: int = 0  # A later download has a higher one.
    times: Mapping[str, str] = field(default_factory=dict)  # Of its hand-ins, by gradebook id.

    @property
    def title(self) -> str:
        return f"{self.name} (no. {self.number})"

    @property
    def identity(self) -> object:
        """Who handed in what, without our remarks on that."""
        return [
            (one.site, one.owner, one.section, one.content) for one in self.hand_ins
        ], self.strays

    def to_bytes(self) -> bytes:
        """What was read in it, without what the folder knows of it."""
        saved = asdict(self)
        del saved["name"], saved["number"], saved["times"]
        return json.dumps(saved).encode()

    @classmethod
    def from_bytes(cls, name: str, data: bytes) -> "Download":
        saved = json.loads(data)
        hand_ins = [
            HandIn(**one | {"owner": Owner(**one["owner"])}) for one in saved.pop("hand_ins")
        ]
        return cls(name, hand_ins, **saved)


def read(
    path: Path,
    leaving_out: Path,
    site_for: Callable[[str], str | None],
    keep: Callable[[bytes], str],
    wanted: Collection[str],
    may_be_one_students: bool,
) -> tuple[Download, str]:
    """Read a download and keep its files. With it comes a digest of its list of names.

    `site_for` is given that digest, and says which site's names to expect, if that is known.
    """
    name = path.resolve().name
    with ExitStack() as stack:
        entries = list(stack.enter_context(listing(path, leaving_out, zip_names)))
        names = digest(sorted((entry.path, entry.size) for entry in entries if entry.open))
        site = site_for(names)
        if may_be_one_students and site in (None, PLAIN) and is_one_students(name, entries):
            sender = ARCHIVE.sub("", name)
            owner = Owner(sender, "", sender, "", f"{sender}/feedback.txt")
            hand_in = _hand_in(Upload(PLAIN, owner, "", entries, []), keep, wanted)
            if is_generic(sender) or names_a_class(sender):
                hand_in = _of_nobody_known(hand_in)
            return Download(name, [hand_in], [], [("", "one student's work")]), names
        found = roster(name, entries, stack, site)
        hand_ins = [_hand_in(upload, keep, wanted) for upload in found.uploads]
    return Download(name, hand_ins, found.strays, found.decisions), names


def _of_nobody_known(hand_in: HandIn) -> HandIn:
    """Every student's zip is project4.zip, so a second of that name is no resubmission."""
    name = f"{hand_in.owner.name}-{hand_in.content[:_ENOUGH_TO_TELL_APART]}"
    return replace(hand_in, owner=Owner(name, "", name, "", f"{name}/feedback.txt", sure=False))


def _hand_in(upload: Upload, keep: Callable[[bytes], str], wanted: Collection[str]) -> HandIn:
    who = upload.site, upload.owner, upload.section
    try:
        submission = gather(upload.entries, wanted)
    except (ValueError, OSError) as error:
        return HandIn(*who, unread=str(error), owner_flags=upload.doubts)
    files = {module: [name, keep(data)] for module, (name, data) in submission.files.items()}
    return HandIn(*who, files, file_flags=submission.flags, owner_flags=upload.doubts)
