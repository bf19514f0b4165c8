"""Which entries are one person, and which people are a group: `same as` and `with`."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from pokerlab.grading.common.people import Directory
from pokerlab.grading.roster.entries import Entry
from pokerlab.grading.roster.overrides import DROP, SAME_AS, WITH, Override
from pokerlab.grading.sites import SITES
from pokerlab.grading.sites.site import PLAIN, Listed
from pokerlab.text import some


@dataclass(eq=False)
class Person:
    """A student while the roll is being made."""

    entry: Entry  # It gives them their name, id and line.
    aliases: list[Entry] = field(default_factory=list)  # Other names for this person alone.
    work: list[Entry] = field(default_factory=list)  # What was sent under these is theirs.
    taken_by_name: list[Entry] = field(default_factory=list)
    gave_to: list["Person"] = field(default_factory=list)  # Who has the work under their number.
    rows: list[Override] = field(default_factory=list)


class People:
    """Everyone, by what a row may call them. An alias never hides someone's own label."""

    def __init__(self, everyone: Sequence[Person]) -> None:
        self._by_label = Directory((one, one.entry.labels) for one in everyone)
        self._by_alias = Directory((one, e.labels) for one in everyone for e in one.aliases)
        teams = (alias for one in everyone for alias in one.aliases if alias.team_line)
        self._teams = Directory((team, team.labels) for team in teams)

    def names_a_team(self, row: Override) -> bool:
        label = row.id or row.student
        return bool(self._teams.find(label)) and not self._by_label.find(label)

    def find(self, label: str) -> list[Person]:
        return self._by_label.find(label) or self._by_alias.find(label)

    def named_in(self, row: Override) -> list[Person]:
        found = self.find(row.id or row.student)
        if row.id and row.student:
            named = self._by_label.find(row.student) + self._by_alias.find(row.student)
            return [one for one in found if one in named]
        return found


def the_one(row: Override, found: Sequence[Person], label: str = "") -> Person:
    label = label or f"{row.id} {row.student}".strip()
    if not found:
        raise row.error(
            f"nobody in the class is {label!r}; see grades.csv, or delete the row. Someone who "
            "has handed in nothing is known only from --gradebook"
        )
    if found[1:]:
        people = some([one.entry.who for one in found])
        files = some(sorted(f"{one.entry.stem}.txt" for one in found))
        raise row.error(
            f"{label!r} could be {people}. Write their feedback file's name instead: {files}"
        )
    return found[0]


def groups_of(entries: Sequence[Entry], rows: Sequence[Override]) -> list[list[Person]]:
    """Sort everyone into groups, most of them of one. Raise ValueError if a row fits nobody."""
    candidates = [Person(entry) for entry in entries]
    targets = _targets(candidates, [row for row in rows if row.part == SAME_AS])
    same = _same_people(candidates, targets)
    everyone = [one for one in candidates if same.get(one) is one]
    by_line = {one.entry.listed: one for one in everyone if one.entry.listed}

    together = []
    for one in candidates:
        owners = list(dict.fromkeys(same[target] for target in targets.get(one, [one])))
        together.append(owners)
        for owner in owners:
            owner.work.append(one.entry)
        person = same.get(one) or (None if owners[1:] else owners[0])
        if person and person is not one:
            person.aliases.append(one.entry)
            person.rows += one.rows
        line = one.entry.listed or _members_line(one.entry)
        if one in targets and line in by_line:
            by_line[line].gave_to = owners

    people = People(everyone)
    together += [_partners(row, people) for row in rows if row.part == WITH]
    dropped = [people.named_in(row) for row in rows if row.part == DROP]
    teams = [one for one in everyone if _members_line(one.entry) and [one] not in dropped]
    return _with_their_teams(_merged(everyone, together), teams, by_line)


def _likeliest(found: Sequence[Person]) -> list[Person]:
    """A team or a folder may go by a student's number too, but the student is who is meant."""
    on_a_line = {one.entry.listed: one for one in found if one.entry.listed}
    on_a_site = [one for one in found if one.entry.site != PLAIN]
    return list(on_a_line.values()) or on_a_site or list(found)


def _targets(candidates: Sequence[Person], rows: Iterable[Override]) -> dict[Person, list[Person]]:
    """Read the `same as` rows: for each sender whom they name, who gets that sender's work."""
    people = People(candidates)
    receivers: dict[Person, dict[Person, Override]] = defaultdict(dict)
    for row in rows:
        senders = [one for one in people.named_in(row) if one.entry.sent]
        # A folder that is named for a student is what is meant, rather than that student.
        senders = [one for one in senders if one.entry.site == PLAIN] or senders
        # A team comes under the number of whichever member hands in.
        is_one_team = len({one.entry.name for one in senders}) == 1 and all(
            _members_line(one.entry) for one in senders
        )
        named = people.find(row.text)
        others = [one for one in named if one not in senders]
        sources = senders if is_one_team else [the_one(row, senders)]
        target = the_one(row, _likeliest(others or named), row.text)
        target.rows.append(row)
        for source in sources:
            receivers[source][target] = row

    def ends(source: Person, passed: list[Person]) -> list[Person]:
        """Follow work that is given to someone whose own work is given on."""
        found = []
        for target, row in receivers[source].items():
            if _keeps_their_work(target, receivers):
                found.append(target)
            elif target in passed:
                raise row.error("these `same as` rows go in a circle. For partners, use `with`")
            else:
                found += ends(target, [*passed, target])
        return found

    return {source: ends(source, [source]) for source in list(receivers)}


def _keeps_their_work(one: Person, targets: Mapping[Person, Collection[Person]]) -> bool:
    return one not in targets or one in targets[one]


def _same_people(
    candidates: Sequence[Person], targets: dict[Person, list[Person]]
) -> dict[Person, Person]:
    """Say who each one is: by a line of the gradebook, or by a folder's exact name.

    Whoever has no line, and whose work is all someone else's, is nobody.
    """
    same: dict[Person, Person] = {}
    by_line: dict[Listed, Person] = {}
    for one in candidates:
        if one.entry.listed:
            same[one] = by_line.setdefault(one.entry.listed, one)
        elif _keeps_their_work(one, targets):
            same[one] = one
    known = People([one for one in same if one.entry.site != PLAIN])
    for one in [one for one in same if one.entry.site == PLAIN and not one.entry.section]:
        owner = one.entry.owner
        found = {same[other] for other in known.find(owner.id or owner.name)}
        if len(found) == 1:
            same[one] = found.pop()
            if not owner.id and one not in targets:
                same[one].taken_by_name.append(one.entry)
    return same


def _partners(row: Override, people: People) -> list[Person]:
    one = the_one(row, _likeliest(people.named_in(row)))
    other = the_one(row, _likeliest(people.find(row.text)), row.text)
    if one is other:
        raise row.error(f"both names mean {one.entry.who}. Is there a `same as` row to delete?")
    one.rows.append(row)
    return [one, other]


def _merged(everyone: Sequence[Person], together: Iterable[Sequence[Person]]) -> list[list[Person]]:
    """Partners of partners are one group."""
    group_of = {one: [one] for one in everyone}
    for first, *others in together:
        for other in others:
            if group_of[other] is not group_of[first]:
                group_of[first] += group_of[other]
                group_of |= dict.fromkeys(group_of[other], group_of[first])
    return [group for one, group in group_of.items() if group[0] is one]


def _members_line(entry: Entry) -> Listed | None:
    """If this may be a team, on a site that gives a team one member's number: that member's."""
    return entry.team_line if entry.team_line and SITES[entry.site].team_has_members_id else None


def _with_their_teams(
    groups: list[list[Person]], teams: Iterable[Person], by_line: dict[Listed, Person]
) -> list[list[Person]]:
    """What comes under a team's name, with the number of someone in a group, is that group's."""
    group_of = {one: group for group in groups for one in group}
    for team in teams:
        assert team.entry.team_line
        member = by_line[team.entry.team_line]
        is_unclaimed = group_of[team] in ([team], group_of[member])
        if is_unclaimed and len(group_of[member]) > 1:
            member.aliases += [team.entry, *team.aliases]
            member.work += team.work
            member.rows += team.rows
            group_of[team].remove(team)
    return [group for group in groups if group]
