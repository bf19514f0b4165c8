"""Each name in the downloads and the gradebook, before the teacher says who is who."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from pokerlab.grading.common.file_names import file_stem
from pokerlab.grading.common.people import may_be
from pokerlab.grading.downloads.submissions import Download
from pokerlab.grading.gradebook.export import Gradebook
from pokerlab.grading.roster.groups import Delivery
from pokerlab.grading.roster.students import who
from pokerlab.grading.sites.site import PLAIN, Listed, Owner
from pokerlab.text import some

_MOST_OF_A_NAME, _MOST_OF_AN_ID = 40, 20  # Characters, in a file's name.


@dataclass(eq=False)
class Entry:
    """All that was sent under one name, or a line of the gradebook with nothing sent."""

    sent: list[Delivery] = field(default_factory=list)
    listed: Listed | None = None
    unlisted: str = ""  # Why no line of the gradebook is theirs.
    team_line: Listed | None = None  # If it may be a team: the line of the student with its number.
    section: str = ""  # If that is what tells them from a namesake.
    stem: str = ""

    @property
    def site(self) -> str:
        return self.sent[0].hand_in.site if self.sent else ""

    @property
    def owner(self) -> Owner:
        """The latest word on a name counts, as when grading is no longer anonymous."""
        return self.sent[-1].hand_in.owner if self.sent else Owner("", "", "", "")

    @property
    def name(self) -> str:
        return (self.listed and self.listed.name) or self.owner.name

    @property
    def id(self) -> str:
        return self.owner.id or (self.listed and self.listed.id) or self.section

    @property
    def who(self) -> str:
        return who(self.name, self.id)

    @property
    def has_a_settled_stem(self) -> bool:
        return any(delivery.hand_in.stem for delivery in self.sent)

    @property
    def labels(self) -> list[str]:
        """All that it may be called in overrides.csv, or on a folder."""
        found = [self.who, self.section, f"{self.stem}.txt"]
        for owner in (delivery.hand_in.owner for delivery in self.sent):
            found += [owner.id, owner.number, owner.name, who(owner.name, owner.id)]
        if line := self.listed:
            found += [line.id, line.name, who(line.name, line.id), *line.aliases]
        return found


def entries_of(downloads: Sequence[Download], book: Gradebook | None) -> list[Entry]:
    senders = _senders(downloads)
    entries = senders + (_match(senders, book) if book else [])
    _name_files(entries)
    return entries


def stem_of(name: str, number: str) -> str:
    return file_stem(f"{name[:_MOST_OF_A_NAME]} {number[:_MOST_OF_AN_ID]}")


def _senders(downloads: Sequence[Download]) -> list[Entry]:
    """Group the hand-ins by the site's key for a student, or by a folder's name."""
    # Two folders of one name in one download are two students, so their sections count too.
    shared = set()
    for download in downloads:
        names = Counter(one.owner.key for one in download.hand_ins if one.site == PLAIN)
        shared |= {name for name, count in names.items() if count > 1}
    entries: dict[tuple[str, str, str], Entry] = {}
    keys: dict[tuple[str, str, str], str] = {}
    earlier_files = {sha for download in downloads for sha in download.earlier_files}
    for download in downloads:
        for hand_in in download.hand_ins:
            has_namesake = hand_in.site == PLAIN and hand_in.owner.key in shared
            section = (hand_in.section or download.name.removesuffix(".zip")) * has_namesake
            new = Entry(section=section)
            key = hand_in.owner.key
            if hand_in.owner.id and hand_in.files:  # The same work again, whatever its name now.
                key = keys.setdefault((hand_in.site, hand_in.owner.id, hand_in.content), key)
            entry = entries.setdefault((hand_in.site, key, section), new)
            digests = {sha for _, sha in hand_in.files.values()}
            is_old = bool(digests) and digests <= earlier_files and not hand_in.stem
            entry.sent.append(Delivery(hand_in, download, is_old))
    return list(entries.values())


def _match(senders: list[Entry], book: Gradebook) -> list[Entry]:
    """Give each of the site's senders their line. Return an entry for each line that is left."""
    sites = {entry.site for entry in senders}
    if sites and not sites & {book.site.name, PLAIN}:
        raise ValueError(
            f"{book.name} is from {book.site.name}, but the class is from {min(sites)}"
        )
    claims = defaultdict(list)
    for entry in senders:
        owner = entry.owner
        found = book.site.find(owner, book.listed) if entry.site == book.site.name else []
        if len(found) != 1:
            lines = some([str(one.line.number) for one in found])
            entry.unlisted = (
                f"it could be any of lines {lines}" if found else "nobody in it matches"
            )
            continue
        (one,) = found
        fits = any(may_be(owner.name, name) for name in (one.name, one.anonymous, *one.aliases))
        if book.site.has_teams and not fits:
            entry.unlisted = f"this may be a group, as the number is {one.name or 'a student'}'s"
            entry.team_line = one
        else:
            claims[one].append(entry)
    for one, entries in claims.items():
        for entry in entries:
            if len({other.owner.id for other in entries}) == 1:
                entry.listed = one
                entry.sent = [delivery._replace(line=one) for delivery in entry.sent]
            else:
                entry.unlisted = f"{len(entries)} rows match its line {one.line.number}"
    taken = {entry.listed for entry in senders}
    return [Entry(listed=one) for one in book.listed.everyone if one not in taken]


def _name_files(entries: list[Entry]) -> None:
    """Whoever came first keeps a name. Neither Windows nor macOS tells upper case from lower."""
    taken: set[str] = set()
    for entry in entries:
        usual = stem_of(entry.name, entry.id)
        if entry.sent:
            first = entry.sent[0].hand_in
            usual = first.stem or stem_of(first.owner.name, first.owner.id or entry.section)
        entry.stem, count = usual, 1
        while entry.stem.casefold() in taken:
            count += 1
            entry.stem = f"{usual}__{count}"
        taken.add(entry.stem.casefold())
