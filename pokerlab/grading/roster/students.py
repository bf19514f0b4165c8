"""One student: who they are, whom they work with, and what the teacher says of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from pokerlab.grading.downloads.submissions import HandIn
from pokerlab.grading.grades.questions import Flag
from pokerlab.grading.roster.groups import Delivery, Group
from pokerlab.grading.roster.overrides import Override
from pokerlab.grading.sites.site import Listed
from pokerlab.text import printable


def who(name: str, number: str) -> str:
    return printable(f"{name} ({number})" if number else name).strip()


@dataclass(frozen=True, eq=False)
class Student:
    name: str
    id: str
    stem: str  # The name of their outputs.
    other_stems: Sequence[str]  # What an earlier run may have called those.
    label: str  # What means them, and only them, in overrides.csv.
    listed: Listed | None
    unlisted: str  # Why no line of the gradebook is theirs.
    team_line: Listed | None  # If they may be a team: the line of the student with their number.
    group: Group
    partners: Sequence[str]
    sent: Sequence[HandIn]  # Under a name that the site knows this student by, the oldest first.
    taken_by_name: Sequence[Delivery]  # Folders that are theirs only by having their name.
    gave_to: str  # The label of whoever a `same as` gives the work under their number to.
    own_rows: Sequence[Override]
    partners_rows: Sequence[Override]  # Those that set a score.
    flags: Sequence[Flag] = ()  # On who they are.

    @property
    def who(self) -> str:
        return who(self.name, self.id)

    @cached_property
    def overrides(self) -> list[Override]:
        """Their own rows, and a partner's for each part that they have no row for."""
        own_parts = {row.part for row in self.own_rows}
        shared = [row for row in self.partners_rows if row.sets_a_part]
        return [*self.own_rows, *(row for row in shared if row.part not in own_parts)]

    @property
    def submitted(self) -> str:
        return self.group.submitted or (self.listed.sent if self.listed else "")

    @property
    def names(self) -> list[str]:
        return [self.name, *(hand_in.owner.name for hand_in in self.sent)]
