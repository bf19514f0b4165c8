"""The three-way merge that decides one cell of the gradebook."""

from decimal import Decimal
from enum import Enum, auto


class Outcome(Enum):
    UNCHANGED = auto()
    UPDATED = auto()
    FILLED = auto()
    CONFLICT = auto()


def merge(site: Decimal | str, base: Decimal | None, total: Decimal, was_filled: bool) -> Outcome:
    """Decide what happens to a cell. All three grades are rounded to the export's decimals.

    site        the cell in the export: a number, "" if it has no grade, or other text
    base        our last grade for it before this export was given, if we had one
    total       our grade for it now
    was_filled  whether one of our grades is known to have reached the cell

    >>> merge(site=Decimal(90), base=Decimal(90), total=Decimal(81), was_filled=True)
    <Outcome.UPDATED: 2>
    >>> merge(site=Decimal(0), base=None, total=Decimal(99), was_filled=False)
    <Outcome.CONFLICT: 4>
    """
    if site == total:
        return Outcome.UNCHANGED
    if site == base:
        return Outcome.UPDATED
    if site == "" and not was_filled:
        return Outcome.FILLED
    return Outcome.CONFLICT
