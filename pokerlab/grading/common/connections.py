"""Grouping things that are linked, directly or through others."""

from collections.abc import Iterable
from typing import Generic, TypeVar

T = TypeVar("T")


class Connections(Generic[T]):
    def __init__(self, things: Iterable[T] = ()) -> None:
        self._group_of = {thing: [thing] for thing in things}

    def connect(self, one: T, other: T) -> bool:
        """Put two things in one group. Return False if they were in one already."""
        group = self._group_of.setdefault(one, [one])
        joining = self._group_of.setdefault(other, [other])
        if group is joining:
            return False
        group += joining
        self._group_of |= dict.fromkeys(joining, group)
        return True

    def group_of(self, thing: T) -> list[T]:
        return self._group_of[thing]

    @property
    def groups(self) -> list[list[T]]:
        return [group for thing, group in self._group_of.items() if group[0] is thing]
