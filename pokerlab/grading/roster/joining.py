"""Deciding whose work is whose, and who is graded together.

Every entry starts as a person of its own, with its own work. Then:

1. `same as` rows say who receives each sender's work.
2. Entries that are the same person are merged: those with the same gradebook row, and a folder
   that has exactly one student's name or id.
3. Each entry's work goes to its receivers, or else stays with its own person.
4. People who received the same work, or whom a `with` row joins, become a group.
5. A Canvas team's work goes to the group of the member whose id it has.

Every member of a group is graded on all the work of its members.
"""

from collections.abc import Iterable, Mapping, Sequence

from pokerlab.grading.common.connections import Connections
from pokerlab.grading.roster.entries import Entry
from pokerlab.grading.roster.lookup import People, Person, only_match, preferring_students
from pokerlab.grading.roster.overrides import DROP, SAME_AS, WITH, Override
from pokerlab.grading.roster.same_as import apply_same_as
from pokerlab.grading.sites.site import PLAIN, GradebookRow

_Receivers = Mapping[Person, Sequence[Person]]  # By sender. Only `same as` senders are in it.


def groups_of(entries: Sequence[Entry], rows: Sequence[Override]) -> list[list[Person]]:
    """Sort everyone into groups, most of them of one. Raise ValueError if a row fits nobody."""
    candidates = [Person(entry) for entry in entries]
    receivers = apply_same_as([row for row in rows if row.part == SAME_AS], candidates)
    identities = _identities(candidates, receivers)
    people = [person for person in candidates if identities.get(person) is person]
    by_row = {one.entry.gradebook_row: one for one in people if one.entry.gradebook_row}

    connections = Connections(people)
    for sender in candidates:
        owners = list(dict.fromkeys(identities[one] for one in receivers.get(sender, [sender])))
        if sender in identities:
            _merge(sender, into=identities[sender])
        elif len(owners) == 1:  # It is only another name for that student, as a repository's is.
            _merge(sender, into=owners[0])
        own_row = sender.entry.gradebook_row or sender.entry.team_members_row
        if sender in receivers and own_row:
            by_row[own_row].gave_work_to = owners
        for owner in owners:
            owner.work.append(sender.entry)
            connections.connect(owners[0], owner)

    index = People(people)
    for row in rows:
        if row.part == WITH:
            one, other = _partners(row, index)
            one.rows.append(row)
            connections.connect(one, other)
    groups = connections.groups
    _absorb_teams(_teams(people, rows, index), connections, by_row)
    return groups  # That of an absorbed team is now empty.


def _identities(candidates: Sequence[Person], receivers: _Receivers) -> dict[Person, Person]:
    """Map each candidate to the person that it is, which is usually itself.

    A candidate is left out if it has no gradebook row and has given all its work away.
    """
    identities: dict[Person, Person] = {}
    first_with_row: dict[GradebookRow, Person] = {}
    for candidate in candidates:
        if row := candidate.entry.gradebook_row:
            identities[candidate] = first_with_row.setdefault(row, candidate)
        elif candidate not in receivers or candidate in receivers[candidate]:
            identities[candidate] = candidate

    students = People([one for one in identities if one.entry.site != PLAIN])
    folders = [one for one in identities if one.entry.site == PLAIN and not one.entry.section]
    for folder in folders:
        owner = folder.entry.owner
        matches = {identities[student] for student in students.find(owner.id or owner.name)}
        if len(matches) == 1:
            identities[folder] = matches.pop()
    return identities


def _merge(candidate: Person, into: Person) -> None:
    """Make a candidate's names, and the rows that name it, another person's."""
    if candidate is not into:
        into.aliases += [candidate.entry, *candidate.aliases]
        into.rows += candidate.rows


def _partners(row: Override, index: People) -> tuple[Person, Person]:
    """Return the two people whom a `with` row joins."""
    one = only_match(row, preferring_students(index.named_in(row)))
    other = only_match(row, preferring_students(index.find(row.text)), row.text)
    if one is other:
        raise row.error(f"both names mean {one.entry.who}. Is there a `same as` row to delete?")
    return one, other


def _teams(people: Sequence[Person], rows: Sequence[Override], index: People) -> list[Person]:
    """List the Canvas teams, apart from any that the teacher has dropped."""
    dropped = [index.named_in(row) for row in rows if row.part == DROP]
    return [one for one in people if one.entry.team_members_row and [one] not in dropped]


def _absorb_teams(
    teams: Iterable[Person], connections: Connections[Person], by_row: Mapping[GradebookRow, Person]
) -> None:
    """If the member whose id a team has is in a group, the team is just a name for that group."""
    for team in teams:
        assert team.entry.team_members_row
        member = by_row[team.entry.team_members_row]
        own_group, members_group = connections.group_of(team), connections.group_of(member)
        if len(members_group) > 1 and own_group in ([team], members_group):
            _merge(team, into=member)
            member.work += team.work
            own_group.remove(team)
