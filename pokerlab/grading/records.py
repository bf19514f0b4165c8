"""What is remembered of each student, and how a later download adds to it."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Callable, Collection
from dataclasses import dataclass, field, replace
from typing import Any

from pokerlab.assignment.rubric import REQUIRED, Score
from pokerlab.grading.names import file_stem
from pokerlab.grading.sites import PLAIN
from pokerlab.text import words_of


def digest(value: object) -> str:
    return hashlib.sha256(value if isinstance(value, bytes) else ascii(value).encode()).hexdigest()


@dataclass
class Record:
    """One student, as class.json keeps it. docs/results.md describes each field."""

    site: str
    key: str
    name: str
    id: str
    number: str = ""
    section: str = ""
    reply: str = ""
    sent: str = ""
    late: bool = False
    download: str = ""
    source: str = ""
    listing: str = ""
    files: dict[str, list[str]] = field(default_factory=dict)
    version: str = ""
    unread: str = ""
    remarks: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)

    stem: str = ""
    full_name: str = ""
    past: list[str] = field(default_factory=list)
    vanished: list[str] = field(default_factory=list)
    best: float = 0
    fell: bool = False
    total: Score | None = None
    by_hand: Score | None = None
    kept: dict[str, Any] | None = None

    @property
    def shown_name(self) -> str:
        return self.full_name or self.name

    @property
    def modules(self) -> set[str]:
        """Those of the seven that were handed in. For a row with no files, its scores tell."""
        scored = [part["name"] for part in self.kept["parts"] if part["score"]] if self.kept else []
        return {*self.files, *scored} & set(REQUIRED)


@dataclass
class Member:
    """A record as this run has it."""

    record: Record
    before: Record | None = None  # As the last run left it.
    present: bool = False  # The files are those of this run's downloads.
    outdated: bool = False  # This run's download has older ones.

    @property
    def resubmitted(self) -> bool:
        return bool(self.before and self.before.version not in ("", self.record.version))


def merge(
    known: list[Record], arrived: list[Record], author: Callable[[Record], str]
) -> tuple[list[Member], list[Record]]:
    """Return the class with the arrivals in it, and the rows that prove to be misreadings."""
    arrived = _without_repeats(arrived)
    waiting = defaultdict(list)
    for old in known:
        waiting[old.site, old.key].append(old)
    namesakes = Counter((new.site, new.key) for new in arrived)
    members = []
    for new in arrived:
        from_format_1 = waiting["", new.id.lstrip("0") or new.name]
        pool = waiting[new.site, new.key] or from_format_1
        fits = [old for old in pool if _may_be_one(old, new, author)]
        if len(fits) > 1 or namesakes[new.site, new.key] > 1:
            placed = [o for o in fits if o.name == new.name and o.section in ("", new.section)]
            fits = placed or [
                old for old in fits if (old.name, old.version) == (new.name, new.version)
            ]
        if fits:
            pool.remove(fits[0])
        members.append(_updated(fits[0], new) if fits else Member(new, present=True))

    # Nobody is forgotten, unless the very download that named them is now read another way.
    readings = defaultdict(set)
    for new in arrived:
        readings[new.listing].add(new.site)
    misread = []
    for old in (old for pool in waiting.values() for old in pool):
        if old.listing in readings and old.site not in readings[old.listing] and not old.past:
            misread.append(old)
        else:
            members.append(Member(replace(old), old))
    _tell_apart([member.record for member in members])
    return members, misread


def _without_repeats(arrived: list[Record]) -> list[Record]:
    """One name with the same files in two downloads is one student."""
    first: dict[tuple[str, ...], Record] = {}
    return [
        new
        for new in arrived
        if first.setdefault((new.site, new.key, new.name, new.version), new).source == new.source
    ]


def _may_be_one(old: Record, new: Record, author: Callable[[Record], str]) -> bool:
    if new.site == "Moodle":  # A group's number may equal a participant's; "Participant" is anyone.
        one, other = set(words_of(old.name)), set(words_of(new.name))
        same = old.version == new.version and bool(one & other)
        return same or one <= other or other <= one or min(len(one), len(other)) < 2
    if new.site != PLAIN or old.version == new.version:
        return True
    if (old.source, old.section) == (new.source, new.section):
        return True
    # Only a folder's name says that these are one student, so the headers must not deny it.
    one, other = set(words_of(author(old))), set(words_of(author(new)))
    return one <= other or other <= one


def _updated(old: Record, new: Record) -> Member:
    changed = old.version != new.version
    superseded = old.source != new.source and digest((new.source, new.version)) in old.past
    older = bool(old.sent and new.sent) and new.sent < old.sent and new.site != "Moodle"
    if changed and (superseded or older):
        return Member(replace(old), old, outdated=True)
    record = replace(
        new,
        stem=old.stem,
        full_name=old.full_name,
        past=[*old.past, digest((old.source, old.version))] if changed else old.past,
        vanished=sorted({*old.vanished, *old.modules} - new.modules),
        best=old.best,
        fell=old.fell,
        total=old.total,
        by_hand=old.by_hand,
    )
    if not changed:
        record.sent, record.late = new.sent or old.sent, new.late or old.late
    if new.name == new.id or (new.site == PLAIN and old.id):  # The earlier one knew more.
        record.name, record.id = old.name, old.id
    return Member(record, old, present=True)


def _tell_apart(records: list[Record]) -> None:
    """Give an id to folders of one name, and to everyone a name for files that never changes."""
    plain = defaultdict(list)
    for record in records:
        if record.site == PLAIN:
            plain[record.name].append(record)
    for twins in plain.values():
        for record in twins if len(twins) > 1 else []:
            record.id = record.id or _unused(record.section, {twin.id.casefold() for twin in twins})
    taken = {record.stem.casefold() for record in records}
    for record in sorted(records, key=lambda record: (record.name, record.id)):
        if not record.stem:
            record.stem = stem_for(record, taken)
            taken.add(record.stem.casefold())


def stem_for(record: Record, taken: Collection[str]) -> str:
    return _unused(file_stem(f"{record.name[:40]} {record.id[:20]}"), taken)


def _unused(stem: str, taken: Collection[str]) -> str:
    """Neither Windows nor macOS tells upper case from lower."""
    name, number = stem, 1
    while name.casefold() in taken:
        number += 1
        name = f"{stem}__{number}"
    return name
