"""One student, and which of all the files that they handed in count."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from pokerlab.grading import overrides
from pokerlab.grading.flags import Flag
from pokerlab.grading.hand_ins import Files, HandIn, digest
from pokerlab.grading.overrides import Override
from pokerlab.grading.sites.site import PLAIN, Listed
from pokerlab.text import printable


class Given(NamedTuple):
    """A hand-in, in one of the downloads."""

    hand_in: HandIn
    download: str
    place: int  # The download's, in the order given.
    is_old: bool = False  # It first came before every download that is remembered.


@dataclass(frozen=True, eq=False)
class Student:
    name: str
    id: str
    stem: str  # The name of their outputs.
    given: Sequence[Given]
    listed: Listed | None
    unlisted: str  # Why no line of the gradebook is theirs.
    is_group: bool
    label: str = ""  # What means them, and only them, in overrides.csv.
    overrides: Sequence[Override] = ()
    flags: Sequence[Flag] = field(default_factory=list)  # On who they are.

    @property
    def who(self) -> str:
        return printable(f"{self.name} ({self.id})" if self.id else self.name).strip()

    def row(self, part: str, score: object = "") -> str:
        return overrides.row(self.label, part, score)

    @cached_property
    def history(self) -> list[Given]:
        """Each hand-in once, the oldest first.

        One that is given again keeps its first place, but says what its latest download does, as
        of lateness. Where a site gives times or numbers, its hand-ins take their places by those.
        """
        first: dict[tuple[str, str], Given] = {}
        for given in sorted(self.given, key=lambda given: given.place):
            key = given.hand_in.site, given.hand_in.content
            first[key] = first.get(key, given)._replace(hand_in=given.hand_in)
        found: list[Given] = []
        for given in sorted(first.values(), key=lambda given: not given.is_old):
            later = (place for place, other in enumerate(found) if _is_before(given, other))
            found.insert(next(later, len(found)), given)
        return found

    @cached_property
    def states(self) -> list[dict[str, Given]]:
        """After each hand-in that had files, where each module then came from."""
        found: list[dict[str, Given]] = [{}]
        for given in self.history:
            if given.hand_in.files:
                found.append(found[-1] | dict.fromkeys(given.hand_in.files, given))
        return found[1:]

    @cached_property
    def files(self) -> Files:
        return files_of(self.states[-1]) if self.states else {}

    @cached_property
    def version(self) -> str:
        return version_of(self.files, [given.hand_in for given in self.history])

    @cached_property
    def on_the_site(self) -> list[HandIn]:
        return [given.hand_in for given in self.history if given.hand_in.site != PLAIN]

    @property
    def late(self) -> bool:
        hand_ins = self.on_the_site or [given.hand_in for given in self.history]
        return bool(self.listed and self.listed.late) or any(h.owner.late for h in hand_ins[-1:])

    @property
    def sent(self) -> str:
        times = (hand_in.owner.sent for hand_in in self.on_the_site[-1:])
        return (self.listed and self.listed.sent) or next(times, "")


def version_of(files: Files, hand_ins: Sequence[HandIn]) -> str:
    """Changes when a student's work does."""
    return digest(sorted(files.items()) or [hand_in.content for hand_in in hand_ins])


def files_of(state: dict[str, Given]) -> Files:
    return {module: given.hand_in.files[module] for module, given in state.items()}


def _is_before(one: Given, other: Given) -> bool:
    """Say whether one site's own times, or its numbers for files, show that."""
    times = [(given.hand_in.owner.sent, given.hand_in.owner.order) for given in (one, other)]
    return one.hand_in.site == other.hand_in.site and any(times[0]) and times[0] < times[1]
