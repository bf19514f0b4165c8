"""Who is in the class, from the downloads, the gradebook and the overrides. Nothing is guessed."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from pokerlab.grading import overrides
from pokerlab.grading.flags import Flag, Reason
from pokerlab.grading.gradebooks import Gradebook
from pokerlab.grading.hand_ins import Download
from pokerlab.grading.names import file_stem
from pokerlab.grading.overrides import DROP, REVIEWED, SAME_AS, Override
from pokerlab.grading.people import Directory, may_be
from pokerlab.grading.sites.site import PLAIN, Listed, Owner
from pokerlab.grading.students import Given, Student
from pokerlab.text import some


@dataclass(eq=False)
class _Entry:
    """A student while the roll is being made."""

    sent: list[Given] = field(default_factory=list)  # Under this entry's own name.
    given: list[Given] = field(default_factory=list)  # All that is theirs, under any name.
    listed: Listed | None = None
    unlisted: str = ""  # Why no line of the gradebook is theirs.
    is_group: bool = False
    section: str = ""  # If that is what tells them from a namesake.
    stem: str = ""
    aliases: list[str] = field(default_factory=list)  # The labels of entries joined to this.
    joined_by_name: list[Given] = field(default_factory=list)
    overrides: list[Override] = field(default_factory=list)

    @property
    def site(self) -> str:
        return self.sent[0].hand_in.site if self.sent else ""

    @property
    def owner(self) -> Owner:
        """The latest word on a name counts, as when grading is no longer anonymous."""
        return self.sent[-1].hand_in.owner if self.sent else Owner("", "", "", "")

    @property
    def has_a_settled_stem(self) -> bool:
        return any(given.hand_in.stem for given in self.sent)

    def as_student(self) -> Student:
        name = (self.listed and self.listed.name) or self.owner.name
        number = self.owner.id or (self.listed and self.listed.id) or self.section
        where = self.listed, self.unlisted, self.is_group
        return Student(name, number, self.stem, self.given, *where, overrides=self.overrides)

    @property
    def labels(self) -> list[str]:
        """All that they may be called in overrides.csv, or on a folder."""
        owners = [given.hand_in.owner for given in self.sent]
        found = [label for owner in owners for label in (owner.id, owner.number, owner.name)]
        if self.listed:
            found += [self.listed.id, self.listed.name, *self.listed.aliases]
        return [*found, *self.aliases, self.section, f"{self.stem}.txt"]


@dataclass(frozen=True)
class Roll:
    students: list[Student]
    absent: list[Listed]
    flags: list[Flag]  # That are no one student's.


def roll(downloads: Sequence[Download], book: Gradebook | None, said: Sequence[Override]) -> Roll:
    """Raise ValueError if an override or the gradebook does not fit the class."""
    senders = _senders(downloads)
    entries = senders + (_match(senders, book) if book else [])
    _name_files(entries)
    told = _told_whose(entries, [override for override in said if override.part == SAME_AS])
    entries = _joined(entries, told)

    directory = _directory(entries)
    strays = _strays(downloads, book)
    dropped = {(override.id, override.student) for override in said if override.part == DROP}
    flags = []
    for override in said:
        if override.part == DROP and (override.id or override.student) in strays:
            del strays[override.id or override.student]
        elif (override.id, override.student) in dropped and not _candidates(override, directory):
            text = f"Line {override.line} of {overrides.NAME} drops nobody. Correct or delete it."
            flags += [Flag(Reason.STRAY, text)] if override.part == DROP else []
        elif override.part != SAME_AS:
            _the_one(override, _candidates(override, directory)).overrides.append(override)
    for name, download in strays.items():
        text = f"{name}, in {download}, belongs to no student."
        flags.append(Flag(Reason.STRAY, text, (overrides.row(name, DROP),)))

    for entry in entries:
        overrides.check_together(entry.overrides)
    entries = [entry for entry in entries if all(o.part != DROP for o in entry.overrides)]
    present = [entry for entry in entries if entry.given or entry.overrides]
    absent = [
        entry.listed for entry in entries if entry.listed and not (entry.given or entry.overrides)
    ]
    return Roll(_students(present, directory), absent, flags)


def _directory(entries: Iterable[_Entry]) -> Directory[_Entry]:
    return Directory((entry, entry.labels) for entry in entries)


def _strays(downloads: Sequence[Download], book: Gradebook | None) -> dict[str, str]:
    found = {stray: download.name for download in downloads for stray in download.strays}
    return {s: name for s, name in found.items() if not book or s.split("/")[-1] != book.name}


def _senders(downloads: Sequence[Download]) -> list[_Entry]:
    """Group the hand-ins by the site's key for a student, or by a folder's name."""
    # Two folders of one name in one download are two students, so their sections count too.
    shared = set()
    for download in downloads:
        names = Counter(one.owner.key for one in download.hand_ins if one.site == PLAIN)
        shared |= {name for name, count in names.items() if count > 1}
    entries: dict[tuple[str, str, str], _Entry] = {}
    keys: dict[tuple[str, str, str], str] = {}
    earlier_files = {sha for download in downloads for sha in download.earlier_files}
    for place, download in enumerate(downloads):
        for hand_in in download.hand_ins:
            has_namesake = hand_in.site == PLAIN and hand_in.owner.key in shared
            section = (hand_in.section or download.name.removesuffix(".zip")) * has_namesake
            new = _Entry(section=section)
            key = hand_in.owner.key
            if hand_in.owner.id and hand_in.files:  # The same work again, whatever its name now.
                key = keys.setdefault((hand_in.site, hand_in.owner.id, hand_in.content), key)
            entry = entries.setdefault((hand_in.site, key, section), new)
            digests = {sha for _, sha in hand_in.files.values()}
            is_old = bool(digests) and digests <= earlier_files and not hand_in.stem
            entry.sent.append(Given(hand_in, download.name, place, is_old))
    return list(entries.values())


def _match(senders: list[_Entry], book: Gradebook) -> list[_Entry]:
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
        if book.site.has_groups and not fits:
            entry.unlisted = f"this may be a group, as the number is {one.name or 'a student'}'s"
            entry.is_group = True
        else:
            claims[one].append(entry)
    for one, entries in claims.items():
        if len({entry.owner.id for entry in entries}) == 1:
            for entry in entries:
                entry.listed = one
        else:
            for entry in entries:
                entry.unlisted = f"{len(entries)} rows match its line {one.line.number}"
    taken = {entry.listed for entry in senders}
    return [_Entry(listed=one) for one in book.listed.everyone if one not in taken]


def _name_files(entries: list[_Entry]) -> None:
    """Whoever came first keeps a name. Neither Windows nor macOS tells upper case from lower."""
    taken: set[str] = set()
    for entry in entries:
        if entry.sent:
            first = entry.sent[0].hand_in
            name, number = first.owner.name, first.owner.id or entry.section
        else:
            name, number = entry.as_student().name, entry.as_student().id
        usual = (entry.sent and first.stem) or file_stem(f"{name[:40]} {number[:20]}")
        entry.stem, count = usual, 1
        while entry.stem.casefold() in taken:
            count += 1
            entry.stem = f"{usual}__{count}"
        taken.add(entry.stem.casefold())


def _candidates(override: Override, directory: Directory[_Entry]) -> list[_Entry]:
    found = directory.find(override.id or override.student)
    both = override.id and override.student
    return [entry for entry in found if not both or entry in directory.find(override.student)]


def _the_one(override: Override, found: list[_Entry], label: str = "") -> _Entry:
    label = label or f"{override.id} {override.student}".strip()
    if not found:
        raise override.error(f"nobody in the class is {label!r}; see grades.csv, or delete the row")
    if found[1:]:
        people = some([entry.as_student().who for entry in found])
        files = some(sorted(f"{entry.stem}.txt" for entry in found))
        raise override.error(
            f"{label!r} could be {people}. Write their feedback file's name instead: {files}"
        )
    return found[0]


def _told_whose(entries: list[_Entry], rows: list[Override]) -> dict[_Entry, list[_Entry]]:
    """Read the `same as` rows. Several for one entry give its work to each, as for a group."""
    directory = _directory(entries)
    told = defaultdict(list)
    for override in rows:
        found = [entry for entry in _candidates(override, directory) if entry.sent]
        # A folder that is named for a student is what is meant, rather than that student.
        source = _the_one(override, [entry for entry in found if entry.site == PLAIN] or found)
        named = directory.find(override.text)
        others = [entry for entry in named if entry is not source]
        # A group or a folder may go by a student's number too.
        on_a_line = {entry.listed: entry for entry in others if entry.listed}
        on_a_site = [entry for entry in others if entry.site != PLAIN]
        likeliest = list(on_a_line.values()) or on_a_site or others or named
        target = _the_one(override, likeliest, override.text)
        told[source].append(target)
        target.overrides.append(override)
    for source, targets in told.items():
        for target in targets:
            if target is not source and target not in told.get(target, [target]):
                raise target.overrides[0].error("it makes a chain of `same as`. Name the last one")
    return told


def _joined(entries: list[_Entry], told: dict[_Entry, list[_Entry]]) -> list[_Entry]:
    """Give each entry's work to its students: as told, by one line, or by a folder's exact name."""
    staying = [entry for entry in entries if entry in told.get(entry, [entry])]
    home = {entry: entry for entry in staying}
    by_line: dict[Listed, _Entry] = {}
    for entry in staying:
        if entry.listed:
            home[entry] = by_line.setdefault(entry.listed, entry)
    known = _directory(entry for entry in staying if entry.site != PLAIN)
    for entry in staying:
        if entry.site == PLAIN and not entry.section:
            found = known.find(entry.owner.id or entry.owner.name)
            if len({home[other] for other in found}) == 1:
                home[entry] = home[found[0]]
                home[entry].joined_by_name += [] if entry.owner.id or entry in told else entry.sent

    for entry in entries:
        targets = list(dict.fromkeys(home[other] for other in told.get(entry, [entry])))
        for target in targets:
            target.given += entry.sent
        if entry not in targets and len(targets) == 1:
            targets[0].aliases += entry.labels
            targets[0].overrides += entry.overrides
        if entry.has_a_settled_stem and entry not in targets and not targets[0].has_a_settled_stem:
            targets[0].stem = entry.stem
    # Whoever's work went to someone else still has their line.
    lines = {e.listed: e.stem for e in entries if e.listed and e.listed not in by_line}
    bereft = [_Entry(listed=line, stem=stem) for line, stem in lines.items()]
    return [entry for entry in staying if home[entry] is entry] + bereft


def _students(entries: list[_Entry], directory: Directory[_Entry]) -> list[Student]:
    """Freeze each entry, with the shortest label that means it, and the questions about it."""
    students, namesakes = {}, defaultdict(list)
    for entry in entries:
        student = entry.as_student()
        labels = [student.id, student.name, f"{student.stem}.txt"]
        label = next((text for text in labels if directory.find(text) == [entry]), labels[-1])
        students[entry] = replace(student, label=label)
        if entry.sent:
            namesakes[entry.site, entry.owner.id or entry.owner.name].append(students[entry])

    def questions(entry: _Entry, student: Student) -> Iterator[Flag]:
        twins = namesakes[entry.site, entry.owner.id or entry.owner.name]
        if other := next((twin for twin in twins if twin is not student), None):
            text = f"Another row has this name or id: {other.who}. Are they two students?"
            yield Flag(
                Reason.FILES, text, (student.row(SAME_AS, other.label), student.row(REVIEWED))
            )
        if entry.joined_by_name and any(hand_in.files for hand_in in student.on_the_site):
            given = entry.joined_by_name[0]
            text = (
                f"{given.hand_in.owner.name}, in {given.download}, is taken as theirs by its name."
            )
            yield Flag(Reason.FILES, text, (student.row(REVIEWED),))

    return [replace(one, flags=list(questions(entry, one))) for entry, one in students.items()]
