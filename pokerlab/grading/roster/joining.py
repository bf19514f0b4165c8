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
from pokerlab.grading.roster.same_as import receivers_by_sender
from pokerlab.grading.sites.site import PLAIN, GradebookRow

_Receivers = Mapping[Person, Sequence[Person]]  # By sender. Only `same as` senders are in it.


def groups_of(entries: Sequence[Entry], rows: Sequence[Override]) -> list[list[Person]]:
    """Sort everyone into groups, most of them of one. Raise ValueError if a row fits nobody."""
    candidates = [Person(entry) for entry in entries]
    receivers = receivers_by_sender(candidates, [row for row in rows if row.part == SAME_AS])
    identities = _identities(candidates, receivers)
    people = [person for person in candidates if identities.get(person) is person]
    by_row = {one.entry.gradebook_row: one for one in people if one.entry.gradebook_row}

    # Each link is a list of people who belong in one group.
    links = [_give_work(candidate, receivers, identities, by_row) for candidate in candidates]
    index = People(people)
    links += [_partners(row, index) for row in rows if row.part == WITH]
    groups = _connected(people, links)
    return _absorb_teams(groups, _teams(people, rows, index), by_row)


def _identities(candidates: Sequence[Person], receivers: _Receivers) -> dict[Person, Person]:
    """Map each candidate to the person that it is, which is usually itself.

    A candidate is left out if it has no gradebook row and has given all its work away. A folder
    that is matched only by its name is also added to that student's `matched_by_name`, for a note.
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
            identities[folder] = student = matches.pop()
            if not owner.id and folder not in receivers:
                student.matched_by_name.append(folder.entry)
    return identities


def _give_work(
    sender: Person,
    receivers: _Receivers,
    identities: Mapping[Person, Person],
    by_row: Mapping[GradebookRow, Person],
) -> list[Person]:
    """Give one candidate's work, and its names, to their owners. Return the owners of the work."""
    owners = list(dict.fromkeys(identities[one] for one in receivers.get(sender, [sender])))
    for owner in owners:
        owner.work.append(sender.entry)

    if sender in identities:
        _merge(sender, into=identities[sender])
    elif len(owners) == 1:  # It is only another name for that student, as a repository's is.
        _merge(sender, into=owners[0])

    row = sender.entry.gradebook_row or sender.entry.team_members_row
    if row and sender in receivers:
        by_row[row].gave_work_to = owners
    return owners


def _merge(candidate: Person, into: Person) -> None:
    """Make a candidate's names, and the rows that name it, another person's."""
    if candidate is not into:
        into.aliases += [candidate.entry, *candidate.aliases]
        into.rows += candidate.rows


def _partners(row: Override, index: People) -> list[Person]:
    """Return the two people whom a `with` row joins, and add the row to the first one's rows."""
    one = only_match(row, preferring_students(index.named_in(row)))
    other = only_match(row, preferring_students(index.find(row.text)), row.text)
    if one is other:
        raise row.error(f"both names mean {one.entry.who}. Is there a `same as` row to delete?")
    one.rows.append(row)
    return [one, other]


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
) -> list[list[Person]]:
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
    return [group for group in groups if group]
