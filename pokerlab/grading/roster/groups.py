"""A group's history of attempts, and which files count. A student alone is a group of one."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from pokerlab.grading.common.hashing import digest
from pokerlab.grading.downloads.submissions import Download, Files, SiteSubmission
from pokerlab.grading.sites import SITES
from pokerlab.grading.sites.site import PLAIN, GradebookRow


class Attempt(NamedTuple):
    """A submission, in one of the downloads."""

    submission: SiteSubmission
    download: Download
    is_old: bool = False  # It came before every download that the folder remembers.
    gradebook_row: GradebookRow | None = None  # The sender's.
    is_from_a_team: bool = False

    @property
    def names(self) -> list[str]:
        """The sender's, as the gradebook and the download spell it."""
        row, own = self.gradebook_row, self.submission.owner.name
        return [row.name, own] if row and row.name else [own]

    @property
    def sent(self) -> str:
        """When it was submitted, according to its name or to the export that came with it."""
        row = self.gradebook_row
        return self.submission.owner.sent or (self.download.times.get(row.id, "") if row else "")

    @property
    def site_tells_lateness(self) -> bool:
        site, row = SITES.get(self.submission.site), self.gradebook_row
        return bool(site and site.names_tell_lateness) or bool(row and row.late is not None)


Sources = Mapping[str, Attempt]  # By module: the attempt that its file comes from.


@dataclass(frozen=True, eq=False)
class Group:
    received: Sequence[Attempt]  # In any order, and repeated if several downloads have one.
    last_counted: int | None = None  # From an `attempt` row. The first attempt is number 1.
    # The number of the latest download when a member's grade first went in an upload.
    first_graded_after: float = math.inf

    @cached_property
    def all_attempts(self) -> list[Attempt]:
        """Each attempt once, the oldest first: by the site's times or file ids, else as given."""
        unique: list[Attempt] = []
        for attempt in sorted(self.received, key=lambda attempt: attempt.download.number):
            place = _place_among(unique, attempt)
            if place is None:
                unique.append(attempt)
            else:  # It keeps its first place, but an extension may have cleared its lateness.
                unique[place] = unique[place]._replace(submission=attempt.submission)
        ordered: list[Attempt] = []
        for attempt in sorted(unique, key=lambda attempt: not attempt.is_old):
            later = (place for place, other in enumerate(ordered) if _is_before(attempt, other))
            ordered.insert(next(later, len(ordered)), attempt)
        return ordered

    @cached_property
    def attempts(self) -> list[Attempt]:
        """The attempts that count."""
        return self.all_attempts[: self.last_counted]

    def number_of(self, attempt: Attempt) -> int:
        return self.all_attempts.index(attempt) + 1

    @cached_property
    def sources_after(self) -> list[Sources]:
        """For each attempt, the newest version of each file once that attempt had come."""
        found: list[Sources] = []
        sources: dict[str, Attempt] = {}
        for attempt in self.attempts:
            sources = sources | dict.fromkeys(attempt.submission.files, attempt)
            found.append(sources)
        return found

    @property
    def sources(self) -> Sources:
        return self.sources_after[-1] if self.attempts else {}

    @cached_property
    def files(self) -> Files:
        """The files that are graded."""
        return files_of(self.sources)

    @cached_property
    def version(self) -> str:
        """A digest that changes when the files do, or when work arrives that is not used."""
        version = version_of(self.files, [attempt.submission for attempt in self.attempts])
        if not self.files:
            return version
        newest = self.attempts[-1].submission
        # If the site gives no times, an older attempt that comes again may be a return to it.
        last_received = max(
            self.received,
            key=lambda one: (one.download.number, one.submission.content == newest.content),
        ).submission
        has_time = newest.owner.sent or newest.owner.order
        if last_received.site != newest.site or has_time or self.last_counted:
            last_received = newest
        only_adds_unused_files = any(
            one.submission.content == newest.content and one.submission.left_out != newest.left_out
            for one in self.attempts
        )
        is_used = last_received.content == newest.content and not (
            newest.unread or only_adds_unused_files
        )
        return version if is_used else digest((version, last_received.content))

    @cached_property
    def on_the_site(self) -> list[Attempt]:
        return [attempt for attempt in self.attempts if attempt.submission.site != PLAIN]

    def is_late(self, attempt: Attempt) -> bool:
        row = attempt.gradebook_row
        if row is None or not row.late:
            return attempt.submission.owner.late
        # A gradebook row tells only of its student's newest attempt.
        theirs = [other for other in self.all_attempts if other.gradebook_row is row]
        return attempt is theirs[-1] or row.id in attempt.download.late_ids

    @property
    def late(self) -> bool:
        return bool(self.attempts) and self.is_late((self.on_the_site or self.attempts)[-1])


def version_of(files: Files, submissions: Sequence[SiteSubmission]) -> str:
    return digest(sorted(files.items()) or [submission.content for submission in submissions])


def files_of(sources: Sources) -> Files:
    return {module: attempt.submission.files[module] for module, attempt in sources.items()}


def _place_among(known: Sequence[Attempt], attempt: Attempt) -> int | None:
    """Find the attempt that this one repeats. If the site dates it after them all, it is new."""
    is_latest = "" < max((one.sent for one in known), default="") < attempt.sent
    identity = attempt.submission.site, attempt.submission.content
    places = {(one.submission.site, one.submission.content): n for n, one in enumerate(known)}
    return None if is_latest else places.get(identity)


def _is_before(one: Attempt, other: Attempt) -> bool:
    """Say whether the site's own times or file ids show that `one` is the older."""
    if one.sent:
        return one.sent < other.sent
    return 0 < one.submission.owner.order < other.submission.owner.order
