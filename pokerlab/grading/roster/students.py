"""One student: who they are, whom they work with, and the teacher's rows about them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from pokerlab.grading.roster.entries import Unmatched, who
from pokerlab.grading.roster.groups import Attempt, Group
from pokerlab.grading.roster.overrides import ATTEMPT, Override
from pokerlab.grading.sites.site import GradebookRow


@dataclass(frozen=True, eq=False)
class Student:
    name: str
    id: str
    stem: str  # The name of their files among the outputs.
    other_stems: Sequence[str]  # What an earlier run may have called those files.
    label: str  # What means this student, and no other, in overrides.csv.
    gradebook_row: GradebookRow | None
    unmatched: Unmatched | None  # Why no gradebook row is theirs.
    group: Group
    group_label: str  # The label of one member, for a row that applies to the whole group.
    partners: Sequence[str]
    own_attempts: Sequence[Attempt]  # Those that they sent themselves, the oldest first.
    gave_work_to: str  # The label of the student to whom a `same as` row gives their work.
    own_rows: Sequence[Override]
    partners_rows: Sequence[Override]

    @property
    def who(self) -> str:
        return who(self.name, self.id)

    @cached_property
    def overrides(self) -> list[Override]:
        """Their own rows, and a partner's regrade or `attempt` where they have none themselves."""
        own_parts = {row.part for row in self.own_rows}
        shared = [row for row in self.partners_rows if row.sets_a_part or row.part == ATTEMPT]
        return [*self.own_rows, *(row for row in shared if row.part not in own_parts)]

    def rows_for(self, part: str) -> list[Override]:
        """List their own rows for a part, or for a word such as `total`."""
        return [row for row in self.own_rows if row.part == part]

    @property
    def submitted(self) -> str:
        """When the newest attempt that counts was submitted, if the site says."""
        if not self.group.on_the_site:
            return self.gradebook_row.sent if self.gradebook_row else ""
        newest = self.group.on_the_site[-1]
        row = newest.gradebook_row
        if row and row.sent and self.group.attempts == self.group.all_attempts:
            return row.sent
        return newest.sent

    @property
    def names(self) -> list[str]:
        return [self.name, *(one.submission.owner.name for one in self.own_attempts)]
