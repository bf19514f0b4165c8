"""Who is in the class, from the downloads, the gradebook and the overrides. Nothing is guessed."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from pokerlab.grading.downloads.submissions import Download
from pokerlab.grading.gradebook.export import Gradebook
from pokerlab.grading.grades import suggestions as offers
from pokerlab.grading.grades.questions import Choice, Flag, Reason
from pokerlab.grading.roster import overrides
from pokerlab.grading.roster.entries import entries_of, stem_of
from pokerlab.grading.roster.groups import Group
from pokerlab.grading.roster.joining import People, Person, groups_of, the_one
from pokerlab.grading.roster.overrides import DROP, REVIEWED, SAME_AS, WITH, Override
from pokerlab.grading.roster.students import Student
from pokerlab.grading.sites.site import PLAIN


@dataclass(frozen=True)
class Roll:
    students: list[Student]
    absent: list[Student]  # In the gradebook, with no work and no score.
    flags: list[Flag]  # That are no one student's.


def roll(downloads: Sequence[Download], book: Gradebook | None, rows: Sequence[Override]) -> Roll:
    """Raise ValueError if an override or the gradebook does not fit the class."""
    groups = groups_of(entries_of(downloads, book), rows)
    everyone = [one for members in groups for one in members]
    people = People(everyone)
    flags = _hand_out(rows, groups, people, _strays(downloads, book))
    for one in everyone:
        one.rows.sort(key=lambda row: row.line)
        overrides.check_together(one.rows)

    students: dict[Person, Student] = {}
    for members in groups:
        work = dict.fromkeys(entry for one in members for entry in one.work)
        in_order = sorted(work, key=lambda entry: entry.stem)
        group = Group([delivery for entry in in_order for delivery in entry.sent])
        staying = [one for one in members if not _is_dropped(one)]
        students |= {one: _student(one, members, group, people) for one in staying}

    namesakes = defaultdict(list)
    for one, student in students.items():
        namesakes[_as_sent(one)].append(student)
    found = Roll([], [], flags)
    for one, student in students.items():
        asked = [*_namesakes(student, namesakes[_as_sent(one)]), *_nameless(one, student)]
        has_a_say = any(row.part not in (REVIEWED, SAME_AS, WITH) for row in student.overrides)
        is_present = student.group.deliveries or has_a_say
        (found.students if is_present else found.absent).append(replace(student, flags=asked))
    return found


def _strays(downloads: Sequence[Download], book: Gradebook | None) -> dict[str, str]:
    found = {stray: download.name for download in downloads for stray in download.strays}
    return {s: name for s, name in found.items() if not book or s.split("/")[-1] != book.name}


def _hand_out(
    rows: Sequence[Override],
    groups: Sequence[Sequence[Person]],
    people: People,
    strays: dict[str, str],
) -> list[Flag]:
    """Give each row to its student, or to a team's members. Flag each row or file with none."""
    dropped = {(row.id, row.student) for row in rows if row.part == DROP}
    group_of = {one: members for members in groups for one in members}
    flags = []
    for row in rows:
        if row.part == DROP and (row.id or row.student) in strays:
            continue
        if (row.id, row.student) in dropped and not people.named_in(row):
            if row.part == DROP:
                text = f"Line {row.line} of {overrides.NAME} drops nobody. Correct or delete it."
                flags.append(Flag(Reason.STRAY, text))
        elif row.part not in (SAME_AS, WITH):  # Those have found their people already.
            one = the_one(row, people.named_in(row))
            for member in group_of[one] if people.names_a_team(row) else [one]:
                member.rows.append(row)
    dropped_names = {number or name for number, name in dropped}
    for name, download in strays.items():
        if name not in dropped_names:
            leave = Choice("leave it out", overrides.row(name, DROP))
            detail = f"It is {name}, in {download}."
            flags.append(Flag(Reason.STRAY, "A file belongs to no student.", detail, [leave]))
    return flags


def _is_dropped(one: Person) -> bool:
    return any(row.part == DROP for row in one.rows)


def _label(one: Person, people: People) -> str:
    """The shortest that means this person alone."""
    labels = [one.entry.id, one.entry.who, f"{one.entry.stem}.txt"]
    return next((label for label in labels if people.find(label) == [one]), labels[-1])


def _student(one: Person, members: Sequence[Person], group: Group, people: People) -> Student:
    entry, line = one.entry, one.entry.listed
    names = [entry, *one.aliases]
    stems = [name.stem for name in sorted(names, key=lambda name: not name.has_a_settled_stem)]
    partners = [other for other in members if other is not one]
    # A team's work has a member's number, so the site would send an answer to that member.
    names += [team for team in one.work if line and team.team_line is line]
    sent = sorted(
        (g for name in names for g in name.sent), key=lambda delivery: delivery.download.number
    )
    return Student(
        name=entry.name,
        id=entry.id,
        stem=stems[0],
        other_stems=stems[1:] + ([stem_of(line.name, line.id)] if line else []),
        label=_label(one, people),
        listed=line,
        unlisted=entry.unlisted,
        team_line=entry.team_line,
        group=group,
        partners=[other.entry.who for other in partners],
        sent=[delivery.hand_in for delivery in Group(sent).history],
        taken_by_name=[delivery for folder in one.taken_by_name for delivery in folder.sent],
        gave_to=_label(one.gave_to[0], people) if one.gave_to else "",
        own_rows=one.rows,
        partners_rows=[
            row
            for other in partners
            for row in other.rows
            if row.sets_a_part or (row.sets_a_score and not _is_dropped(other))
        ],
    )


def _as_sent(one: Person) -> object:
    owner = one.entry.owner
    return (one.entry.site, owner.id or owner.name) if one.entry.sent else one


def _namesakes(student: Student, namesakes: Sequence[Student]) -> Iterator[Flag]:
    if others := [other for other in namesakes if other.group is not student.group]:
        # Both are offered the same row, since one each way would go in a circle.
        first, second = sorted([student, others[0]], key=namesakes.index)
        choices = [
            Choice(
                "keep them as two students", overrides.row(student.label, REVIEWED), part=REVIEWED
            ),
            Choice("make them one", overrides.row(second.label, SAME_AS, first.label)),
        ]
        cause = "Another row has this name or id."
        yield Flag(Reason.WHOSE, cause, f"It is {others[0].who}.", choices)


def _nameless(one: Person, student: Student) -> Iterator[Flag]:
    """With a gradebook, this is asked as of any work that no line matches."""
    if one.entry.site == PLAIN and not one.entry.owner.sure and not student.unlisted:
        choice = offers.give_away(student)
        yield Flag(Reason.WHOSE, "Its name does not say whose work it is.", "", [choice])
