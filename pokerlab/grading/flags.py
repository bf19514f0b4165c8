"""A reason for a person to look, and the row of overrides.csv that would settle it."""

from dataclasses import dataclass
from enum import Enum


class Reason(str, Enum):
    NO_GRADE = "no grade"
    WHOSE = "whose work"  # The grade is held back from the site meanwhile.
    FILES = "which files"
    CHECKER = "the checker asks"
    FELL = "score fell"
    OLD_OVERRIDE = "old override"
    CHANGED_ON_SITE = "changed on the site"
    GRADEBOOK = "gradebook"
    STRAY = "stray file"


@dataclass(frozen=True)
class Flag:
    reason: Reason
    text: str
    rows: tuple[str, ...] = ()  # Any one of these settles it.

    def __str__(self) -> str:
        rows = " or ".join(f"`{row}`" for row in self.rows)
        return f"{self.text} To settle it, add to overrides.csv: {rows}" if rows else self.text
