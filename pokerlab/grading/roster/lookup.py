"""Finding the person that a row of overrides.csv names."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from pokerlab.grading.common.people import Directory
from pokerlab.grading.roster.entries import Entry
from pokerlab.grading.roster.overrides import Override
from pokerlab.grading.sites.site import PLAIN
from pokerlab.text import some


@dataclass(eq=False)
class Person:
    """A student while the roster is being built."""

    entry: Entry  # The entry that supplies their name, id and gradebook row.
    aliases: list[Entry] = field(default_factory=list)  # Other entries that mean only them.
    work: list[Entry] = field(default_factory=list)  # The entries whose attempts count for them.
    gave_work_to: list["Person"] = field(default_factory=list)
    rows: list[Override] = field(default_factory=list)


class People:
    """An index of people by what a row may call them."""

    def __init__(self, people: Sequence[Person]) -> None:
        self._by_label = Directory((person, person.entry.labels) for person in people)
        aliases = [(person, alias) for person in people for alias in person.aliases]
        self._by_alias = Directory((person, alias.labels) for person, alias in aliases)
        self._teams = Directory((team, team.labels) for _, team in aliases if team.may_be_a_team)

    def find(self, label: str) -> list[Person]:
        """List everyone with this label. One person's alias never hides another's own label."""
        return self._by_label.find(label) or self._by_alias.find(label)

    def named_in(self, row: Override) -> list[Person]:
        """List everyone who fits the row's `id` and `student` cells."""
        found = self.find(row.subject)
        if row.student:
            named = self._by_label.find(row.student) + self._by_alias.find(row.student)
            return [person for person in found if person in named]
        return found

    def names_a_team(self, row: Override) -> bool:
        return bool(self._teams.find(row.subject)) and not self._by_label.find(row.subject)


def only_match(row: Override, found: Sequence[Person], label: str = "") -> Person:
    """Return the one person who was found for a row. Raise ValueError for none, or several."""
    label = label or f"{row.id} {row.student}".strip()
    if not found:
        raise row.error(
            f"nobody in the class is {label!r}; see grades.csv, or delete the row. A student who "
            "has submitted nothing is known only from --gradebook"
        )
    if len(found) > 1:
        people = some([person.entry.who for person in found])
        files = some(sorted(f"{person.entry.stem}.txt" for person in found))
        raise row.error(
            f"{label!r} could be {people}. Write their feedback file's name instead: {files}"
        )
    return found[0]


def preferring_students(found: Sequence[Person]) -> list[Person]:
    """A team or a folder may also go by a student's id. Prefer the student."""
    in_gradebook = {one.entry.gradebook_row: one for one in found if one.entry.gradebook_row}
    on_a_site = [one for one in found if one.entry.site != PLAIN]
    return list(in_gradebook.values()) or on_a_site or list(found)
