"""Each sender in the downloads and each row of the gradebook, before any override joins them."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from pokerlab.grading.common.file_names import file_stem
from pokerlab.grading.common.people import may_be
from pokerlab.grading.downloads.submissions import Download
from pokerlab.grading.gradebook.export import Gradebook
from pokerlab.grading.roster.groups import Attempt
from pokerlab.grading.sites import SITES
from pokerlab.grading.sites.site import PLAIN, GradebookRow, Owner
from pokerlab.text import printable, some

_MAX_NAME_LENGTH, _MAX_ID_LENGTH = 40, 20  # Within a file's name.


def who(name: str, student_id: str) -> str:
    return printable(f"{name} ({student_id})" if student_id else name).strip()


def stem_of(name: str, student_id: str) -> str:
    return file_stem(f"{name[:_MAX_NAME_LENGTH]} {student_id[:_MAX_ID_LENGTH]}")


@dataclass(frozen=True)
class Unmatched:
    """Why a sender has no gradebook row."""

    reason: str
    # If it may be a team: the row of the student who has its number.
    row_with_its_number: GradebookRow | None = None


@dataclass(eq=False)
class Entry:
    """Everything that was submitted under one name, or a gradebook row with no submission."""

    attempts: list[Attempt] = field(default_factory=list)
    gradebook_row: GradebookRow | None = None
    unmatched: Unmatched | None = None
    section: str = ""  # Set only if it is needed to tell this entry from one of the same name.
    stem: str = ""

    @property
    def site(self) -> str:
        return self.attempts[0].submission.site if self.attempts else ""

    @property
    def owner(self) -> Owner:
        """Use the latest download's name, since grading may no longer be anonymous."""
        return self.attempts[-1].submission.owner if self.attempts else Owner("", "", "", "")

    @property
    def name(self) -> str:
        row = self.gradebook_row
        return row.name if row and row.name else self.owner.name

    @property
    def id(self) -> str:
        row = self.gradebook_row
        return self.owner.id or (row.id if row else self.section)

    @property
    def who(self) -> str:
        return who(self.name, self.id)

    @property
    def may_be_a_team(self) -> bool:
        return bool(self.unmatched and self.unmatched.row_with_its_number)

    @property
    def team_members_row(self) -> GradebookRow | None:
        """For a team on a site that files it under one member's id: that member's row."""
        if self.unmatched and self.may_be_a_team and SITES[self.site].team_has_members_id:
            return self.unmatched.row_with_its_number
        return None

    @property
    def has_migrated_stem(self) -> bool:
        return any(attempt.submission.stem for attempt in self.attempts)

    @property
    def labels(self) -> list[str]:
        """Everything that overrides.csv, or the name of a folder, may call this entry."""
        found = [self.who, self.section, f"{self.stem}.txt"]
        for owner in (attempt.submission.owner for attempt in self.attempts):
            found += [owner.id, owner.number, owner.name, who(owner.name, owner.id)]
        if row := self.gradebook_row:
            found += [row.id, row.name, who(row.name, row.id), *row.aliases]
        return found


def entries_of(downloads: Sequence[Download], book: Gradebook | None) -> list[Entry]:
    entries = _senders(downloads)
    if book:
        _match_gradebook_rows(entries, book)
        matched = {entry.gradebook_row for entry in entries}
        entries += [Entry(gradebook_row=row) for row in book.students.rows if row not in matched]
    _choose_stems(entries)
    return entries


def _senders(downloads: Sequence[Download]) -> list[Entry]:
    """Group the submissions by the site's key for a student, or by a folder's name."""
    shared_names = _shared_folder_names(downloads)
    earlier_files = {sha for download in downloads for sha in download.earlier_files}
    entries: dict[tuple[str, str, str], Entry] = defaultdict(Entry)
    first_keys: dict[tuple[str, str, str], str] = {}
    for download in downloads:
        for submission in download.submissions:
            site, owner = submission.site, submission.owner
            key, section = owner.key, ""
            if site == PLAIN and key in shared_names:
                section = submission.section or download.name.removesuffix(".zip")
            if owner.id and submission.files:
                # The same id with the same work is the same sender, even under a new name.
                key = first_keys.setdefault((site, owner.id, submission.content), key)
            digests = {sha for _, sha in submission.files.values()}
            is_old = bool(digests) and digests <= earlier_files and not submission.stem
            entry = entries[site, key, section]
            entry.section = section
            entry.attempts.append(Attempt(submission, download, is_old))
    return list(entries.values())


def _shared_folder_names(downloads: Sequence[Download]) -> set[str]:
    """Two folders with one name in one download belong to two students."""
    shared = set()
    for download in downloads:
        names = Counter(one.owner.key for one in download.submissions)
        shared |= {name for name, count in names.items() if count > 1}
    return shared


def _match_gradebook_rows(senders: list[Entry], book: Gradebook) -> None:
    """Give each sender from the site their gradebook row, or the reason why they have none."""
    claimants = defaultdict(list)
    for entry in senders:
        found = _find_row(entry, book)
        if isinstance(found, Unmatched):
            entry.unmatched = found
            entry.attempts = [
                one._replace(is_from_a_team=entry.may_be_a_team) for one in entry.attempts
            ]
        else:
            claimants[found].append(entry)
    for row, entries in claimants.items():
        is_one_student = len({entry.owner.id for entry in entries}) == 1
        for entry in entries:
            if is_one_student:
                entry.gradebook_row = row
                entry.attempts = [one._replace(gradebook_row=row) for one in entry.attempts]
            else:
                entry.unmatched = Unmatched(
                    f"{len(entries)} students match the row on line {row.source.line}"
                )


def _find_row(entry: Entry, book: Gradebook) -> GradebookRow | Unmatched:
    owner = entry.owner
    rows = book.site.find(owner, book.students) if entry.site == book.site.name else []
    if not rows:
        return Unmatched("no row has their name or id")
    if len(rows) > 1:
        lines = some([str(row.source.line) for row in rows])
        return Unmatched(f"they could be any of the rows on lines {lines}")
    (row,) = rows
    name_fits = any(may_be(owner.name, name) for name in (row.name, row.anonymous, *row.aliases))
    if book.site.has_teams and not name_fits:
        return Unmatched(
            f"their number belongs to {who(row.name, row.id)}, so this may be a group", row
        )
    return row


def _choose_stems(entries: list[Entry]) -> None:
    """The first entry keeps a contested name. Windows and macOS ignore case in file names."""
    taken: set[str] = set()
    for entry in entries:
        usual = stem_of(entry.name, entry.id)
        if entry.attempts:
            first = entry.attempts[0].submission
            usual = first.stem or stem_of(first.owner.name, first.owner.id or entry.section)
        entry.stem, count = usual, 1
        while entry.stem.casefold() in taken:
            count += 1
            entry.stem = f"{usual}__{count}"
        taken.add(entry.stem.casefold())
