"""A group's one history of hand-ins, and which files count. A student alone is a group of one."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from pokerlab.grading.downloads.submissions import Download, Files, HandIn, digest
from pokerlab.grading.sites.site import PLAIN, Listed


class Delivery(NamedTuple):
    """A hand-in, in one of the downloads."""

    hand_in: HandIn
    download: Download
    is_old: bool = False  # It first came before every download that is remembered.
    line: Listed | None = None  # Its sender's, in the gradebook.

    @property
    def sent(self) -> str:
        by_the_export = self.download.times.get(self.line.id, "") if self.line else ""
        return self.hand_in.owner.sent or by_the_export


@dataclass(frozen=True, eq=False)
class Group:
    deliveries: Sequence[Delivery]

    @cached_property
    def history(self) -> list[Delivery]:
        """Each hand-in once, the oldest first.

        One that is given again keeps its first place, but says what its latest download does, as
        of lateness. Where a site gives times or numbers, its hand-ins take their places by those.
        """
        first: dict[tuple[str, str], Delivery] = {}
        for delivery in sorted(self.deliveries, key=lambda delivery: delivery.download.number):
            key = delivery.hand_in.site, delivery.hand_in.content
            earliest = first.setdefault(key, delivery)
            if delivery.line is earliest.line:
                first[key] = earliest._replace(hand_in=delivery.hand_in)
        found: list[Delivery] = []
        for delivery in sorted(first.values(), key=lambda delivery: not delivery.is_old):
            later = (place for place, other in enumerate(found) if _is_before(delivery, other))
            found.insert(next(later, len(found)), delivery)
        return found

    @cached_property
    def states(self) -> list[dict[str, Delivery]]:
        """After each hand-in that had files, where each module then came from."""
        found: list[dict[str, Delivery]] = [{}]
        for delivery in self.history:
            if delivery.hand_in.files:
                found.append(found[-1] | dict.fromkeys(delivery.hand_in.files, delivery))
        return found[1:]

    @cached_property
    def files(self) -> Files:
        return files_of(self.states[-1]) if self.states else {}

    @cached_property
    def version(self) -> str:
        """Changes when the files do, and when work comes that is passed over."""
        hand_ins = [delivery.hand_in for delivery in self.history]
        passed_over = [one for one in hand_ins[-1:] if one.unread and self.files]
        passed_over += [self.repeat.hand_in] if self.repeat else []
        version = version_of(self.files, hand_ins)
        return digest((version, *(one.content for one in passed_over))) if passed_over else version

    @cached_property
    def repeat(self) -> Delivery | None:
        """Older work in the latest download. With no time to go by, it may have been put back."""
        if not self.states:
            return None
        latest = max(delivery.download.number for delivery in self.deliveries)
        last = [delivery for delivery in self.deliveries if delivery.download.number == latest]
        newest, owner = self.history[-1].hand_in, last[0].hand_in.owner
        is_old = all(delivery.hand_in.content != newest.content for delivery in last)
        has_no_time = last[0].hand_in.site == newest.site and not (owner.sent or owner.order)
        return last[0] if is_old and has_no_time else None

    @cached_property
    def on_the_site(self) -> list[Delivery]:
        return [delivery for delivery in self.history if delivery.hand_in.site != PLAIN]

    @property
    def late(self) -> bool:
        if not self.history:
            return False
        newest = (self.on_the_site or self.history)[-1]
        return newest.hand_in.owner.late or bool(newest.line and newest.line.late)

    @property
    def submitted(self) -> str:
        if not self.on_the_site:
            return ""
        newest = self.on_the_site[-1]
        return (newest.line and newest.line.sent) or newest.hand_in.owner.sent

    @property
    def tie(self) -> tuple[Delivery, Delivery] | None:
        """The last two hand-ins, if nothing says which of them is the newer."""
        with_files = [delivery for delivery in self.history if delivery.hand_in.files]
        if len(with_files) < 2:
            return None
        other, newest = with_files[-2:]
        came_together = other.download is newest.download and not other.is_old
        is_alike = other.hand_in.site == newest.hand_in.site
        differs = other.hand_in.files != newest.hand_in.files
        if came_together and is_alike and differs and not _is_before(other, newest):
            return other, newest
        return None


def version_of(files: Files, hand_ins: Sequence[HandIn]) -> str:
    return digest(sorted(files.items()) or [hand_in.content for hand_in in hand_ins])


def files_of(state: dict[str, Delivery]) -> Files:
    return {module: delivery.hand_in.files[module] for module, delivery in state.items()}


def _is_before(one: Delivery, other: Delivery) -> bool:
    """Say whether one site's own times, or its numbers for files, show that."""
    if one.download is other.download and one.sent and other.sent and one.sent != other.sent:
        return one.sent < other.sent
    times = [
        (delivery.hand_in.owner.sent, delivery.hand_in.owner.order) for delivery in (one, other)
    ]
    return one.hand_in.site == other.hand_in.site and any(times[0]) and times[0] < times[1]
