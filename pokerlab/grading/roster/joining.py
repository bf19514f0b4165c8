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

    links = []  # Each is a list of people who belong in one group.
    for sender in candidates:
        owners = list(dict.fromkeys(identities[one] for one in receivers.get(sender, [sender])))
        _give_work(sender, owners, identities.get(sender))
        own_row = sender.entry.gradebook_row or sender.entry.team_members_row
        if sender in receivers and own_row:
            by_row[own_row].gave_work_to = owners
        links.append(owners)

    index = People(people)
    for row in rows:
        if row.part == WITH:
            one, other = _partners(row, index)
            one.rows.append(row)
            links.append([one, other])
    groups = _connected(people, links)
    _absorb_teams(groups, _teams(people, rows, index), by_row)
    return [group for group in groups if group]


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


def _give_work(sender: Person, owners: Sequence[Person], identity: Person | None) -> None:
    """Give one candidate's work to its owners, and its names to the person that it is."""
    for owner in owners:
        owner.work.append(sender.entry)
    if identity:
        _merge(sender, into=identity)
    elif len(owners) == 1:  # It is only another name for that student, as a repository's is.
        _merge(sender, into=owners[0])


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


def _connected(people: Sequence[Person], links: Iterable[Sequence[Person]]) -> list[list[Person]]:
    """Put linked people in one group, with their partners' partners."""
    group_of = {person: [person] for person in people}
    for first, *others in links:
        for other in others:
            group, joining = group_of[first], group_of[other]
            if joining is not group:
                group += joining
                group_of |= dict.fromkeys(joining, group)
    return [group for person, group in group_of.items() if group[0] is person]


def _teams(people: Sequence[Person], rows: Sequence[Override], index: People) -> list[Person]:
    """List the Canvas teams, apart from any that the teacher has dropped."""
    dropped = [index.named_in(row) for row in rows if row.part == DROP]
    return [one for one in people if one.entry.team_members_row and [one] not in dropped]


def _absorb_teams(
    groups: list[list[Person]], teams: Iterable[Person], by_row: Mapping[GradebookRow, Person]
) -> None:
    """If the member whose id a team has is in a group, the team is just a name for that group."""
    group_of = {person: group for group in groups for person in group}
    for team in teams:
        assert team.entry.team_members_row
        member = by_row[team.entry.team_members_row]
        is_in_another_group = group_of[team] not in ([team], group_of[member])
        if len(group_of[member]) > 1 and not is_in_another_group:
            _merge(team, into=member)
            member.work += team.work
            group_of[team].remove(team)
