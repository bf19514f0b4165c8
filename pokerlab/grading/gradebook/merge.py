"""The three-way merge that decides one cell of the gradebook."""

from collections.abc import Collection
from decimal import Decimal
from enum import Enum, auto

Cell = Decimal | str  # A number at the export's decimals, "" for no grade, or other text.


class Outcome(Enum):
    UNCHANGED = auto()
    UPDATED = auto()
    FILLED = auto()
    STANDS = auto()  # Only the site changed, so its grade stands.
    CONFLICT = auto()


def merge(
    site: Cell, base: Decimal | None, total: Decimal, earlier: Collection[Cell], was_filled: bool
) -> Outcome:
    """Decide what happens to a cell.

    site        the cell in the export
    base        our last grade for it before this export was given, if we had one
    total       our grade for it now
    earlier     our earlier grades for it, and what it had before our last one was written
    was_filled  whether one of our grades is known to have reached the cell

    >>> merge(Decimal(91), base=Decimal(90), total=Decimal(90), earlier=[""], was_filled=True)
    <Outcome.STANDS: 4>
    >>> merge(Decimal(0), base=None, total=Decimal(99), earlier=[], was_filled=False)
    <Outcome.CONFLICT: 5>
    """
    if site == total:
        return Outcome.UNCHANGED
    if site == base:
        return Outcome.UPDATED
    if site == "":
        return Outcome.CONFLICT if was_filled else Outcome.FILLED
    if site in earlier:  # An upload may not have been imported.
        return Outcome.CONFLICT
    return Outcome.STANDS if total == base else Outcome.CONFLICT
