"""Building the roster from the downloads, the gradebook and the overrides."""

import math
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from pokerlab.grading.downloads.submissions import Download
from pokerlab.grading.gradebook.export import Gradebook
from pokerlab.grading.gradebook.history import History
from pokerlab.grading.roster import overrides
from pokerlab.grading.roster.entries import entries_of, stem_of
from pokerlab.grading.roster.groups import Attempt, Group
from pokerlab.grading.roster.joining import groups_of
from pokerlab.grading.roster.lookup import People, Person, only_match
from pokerlab.grading.roster.overrides import (
    ATTEMPT,
    DROP,
    KEEP,
    REPLACE,
    REVIEWED,
    SAME_AS,
    TOTAL,
    WITH,
    Override,
)
from pokerlab.grading.roster.students import Student
from pokerlab.text import some


@dataclass(frozen=True)
class Roster:
    students: list[Student]
    absent: list[Student]  # In the gradebook, with no work and no score.
    # For a student with the same name or id as another: the two of them, in a fixed order.
    namesakes: Mapping[Student, tuple[Student, Student]]
    notes: Sequence[str]  # About no particular student.
    unmatched_drops: Sequence[Override]  # `drop` rows that name nobody.


def build_roster(
    downloads: Sequence[Download],
    book: Gradebook | None,
    history: History,
    rows: Sequence[Override],
) -> Roster:
    """Raise ValueError if an override does not fit the class."""
    groups = groups_of(entries_of(downloads, book), rows)
    index = People([person for members in groups for person in members])
    strays = _strays(downloads, book)
    unmatched_drops = _assign_rows(rows, groups, index, strays)

    students: dict[Person, Student] = {}
    for members in groups:
        group = _group(members, history)
        for person in members:
            if not _is_dropped(person):
                students[person] = _student(person, members, group, index)

    dropped = {row.subject for row in rows if row.part == DROP}
    return Roster(
        students=[student for student in students.values() if _is_graded(student)],
        absent=[student for student in students.values() if not _is_graded(student)],
        namesakes=_namesakes(students),
        notes=[
            f"{name}, in {download}, belongs to no student."
            for name, download in strays.items()
            if name not in dropped
        ]
        + _notes_on_newer_work(students.values(), book.times if book else {}),
        unmatched_drops=unmatched_drops,
    )


def _notes_on_newer_work(students: Collection[Student], times: Mapping[str, str]) -> list[str]:
    """`times` has when each student last submitted, according to the export."""
    names = [
        student.who
        for student in students
        if student.gradebook_row
        and (last := times.get(student.gradebook_row.id))
        and all("" < attempt.sent < last for attempt in student.group.all_attempts)
    ]
    return [f"The export shows newer work than the downloads for {some(names)}."] if names else []


def _strays(downloads: Sequence[Download], book: Gradebook | None) -> dict[str, str]:
    """The export itself is no stray, though it may lie in the folder that was graded."""
    return {
        stray: download.name
        for download in downloads
        for stray in download.strays
        if not book or stray.split("/")[-1] != book.name
    }


def _assign_rows(
    rows: Sequence[Override],
    groups: Sequence[Sequence[Person]],
    index: People,
    strays: Collection[str],
) -> list[Override]:
    """Add each row to its student's, or its team's. Return the `drop` rows that name nobody."""
    dropped = {(row.id, row.student) for row in rows if row.part == DROP}
    group_of = {person: members for members in groups for person in members}
    unmatched_drops = []
    for row in rows:
        if row.part in (SAME_AS, WITH) or (row.part == DROP and row.subject in strays):
            continue  # `groups_of` has assigned the first two.
        found = index.named_in(row)
        # A student who was dropped may have left the gradebook too, so their rows stop nothing.
        if found or (row.id, row.student) not in dropped:
            person = only_match(row, found)
            for member in group_of[person] if index.names_a_team(row) else [person]:
                member.rows.append(row)
        elif row.part == DROP:
            unmatched_drops.append(row)
    for person in group_of:
        person.rows.sort(key=lambda row: row.line)
        overrides.check_consistent(person.rows)
    return unmatched_drops


def _is_dropped(person: Person) -> bool:
    return any(row.part == DROP for row in person.rows)


def _is_graded(student: Student) -> bool:
    has_rows = any(
        row.part not in (REVIEWED, KEEP, REPLACE, SAME_AS, WITH) for row in student.overrides
    )
    return bool(student.group.received) or has_rows


def _group(members: Sequence[Person], history: History) -> Group:
    entries = {entry for person in members for entry in person.work}
    in_order = sorted(entries, key=lambda entry: entry.stem)
    attempt_rows = [row for person in members for row in person.rows if row.part == ATTEMPT]
    overrides.check_consistent(attempt_rows)
    ids = [person.entry.gradebook_row.id for person in members if person.entry.gradebook_row]
    graded_after = [history.first_graded_after.get(one, math.inf) for one in ids]
    return Group(
        received=[attempt for entry in in_order for attempt in entry.attempts],
        last_counted=int(attempt_rows[0].score) if attempt_rows else None,
        first_graded_after=min(graded_after, default=math.inf),
    )


def _student(person: Person, members: Sequence[Person], group: Group, index: People) -> Student:
    entry, row = person.entry, person.entry.gradebook_row
    entries = sorted([entry, *person.aliases], key=lambda one: not one.has_migrated_stem)
    stem, *other_stems = (one.stem for one in entries)
    if row:
        other_stems.append(stem_of(row.name, row.id))
    partners = [member for member in members if member is not person]
    return Student(
        name=entry.name,
        id=entry.id,
        stem=stem,
        other_stems=other_stems,
        label=_label(person, index),
        gradebook_row=row,
        unmatched=entry.unmatched,
        group=group,
        group_label=_label(_representative(members), index),
        partners=[partner.entry.who for partner in partners],
        own_attempts=Group(_sent_by(person)).attempts,
        gave_work_to=_label(person.gave_work_to[0], index) if person.gave_work_to else "",
        own_rows=person.rows,
        partners_rows=[row for partner in partners for row in partner.rows],
    )


def _representative(members: Sequence[Person]) -> Person:
    """Choose the member under whose label we suggest rows for the whole group.

    One with a `total` is not asked about the work, so their `reviewed` could not answer for it.
    """
    staying = [member for member in members if not _is_dropped(member)]
    return min(staying, key=lambda member: any(row.part == TOTAL for row in member.rows))


def _sent_by(person: Person) -> list[Attempt]:
    """Include a team's attempts under this person's id, since the site sends them the feedback."""
    row = person.entry.gradebook_row
    teams = [entry for entry in person.work if row and entry.team_members_row is row]
    entries = [person.entry, *person.aliases, *teams]
    return [attempt for entry in entries for attempt in entry.attempts]


def _label(person: Person, index: People) -> str:
    """Return the shortest label that means only this person."""
    labels = [person.entry.id, person.entry.who, f"{person.entry.stem}.txt"]
    return next((label for label in labels if index.find(label) == [person]), labels[-1])


def _namesakes(students: Mapping[Person, Student]) -> dict[Student, tuple[Student, Student]]:
    by_sender = defaultdict(list)
    for person, student in students.items():
        if person.entry.attempts:
            owner = person.entry.owner
            by_sender[person.entry.site, owner.id or owner.name].append(student)
    pairs = {}
    for first, *others in by_sender.values():
        for other in others:
            if other.group is not first.group:
                pairs[other] = first, other
                pairs.setdefault(first, (first, other))
    return pairs
