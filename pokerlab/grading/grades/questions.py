"""A reason for a person to look, and each change to overrides.csv that would settle it."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from itertools import groupby

from pokerlab.assignment.rubric import Score


class Reason(str, Enum):
    NO_GRADE = "no grade"
    WHOSE = "whose work"
    PARTNERS = "partners"
    PARTIAL = "part of a hand-in"
    WRONG_DOWNLOAD = "wrong download"
    FILES = "which files"
    CHECKER = "the checker asks"
    FELL = "score fell"
    OLD_OVERRIDE = "old override"
    DIFFERS = "differs on the site"
    GRADEBOOK = "gradebook"
    STRAY = "stray file"


@dataclass(frozen=True)
class Choice:
    """A row to add, or else a change to the lines that are there."""

    goal: str  # It follows "to", and is the same for every student who has this choice.
    row: str = ""
    edit: str = ""
    total: Score | None = None  # What the student then has, if that is known.
    blank: str = ""  # What the teacher has to fill in.
    part: str = ""  # Of the row that it writes.

    @property
    def outcome(self) -> str:
        if self.blank:
            return f" and fill in {self.blank}"
        return "" if self.total is None else f" (gives {self.total})"

    @property
    def action(self) -> str:
        return (f"add `{self.row}`" if self.row else self.edit) + self.outcome


def in_words(choices: Sequence[Choice]) -> str:
    """Any one of them will do."""
    by_goal = groupby(choices, key=lambda choice: choice.goal)
    return " ".join(f"To {goal}, {', or '.join(c.action for c in cs)}." for goal, cs in by_goal)


@dataclass(frozen=True)
class Flag:
    reason: Reason
    cause: str  # In the same words for everyone who has this flag.
    detail: str = ""  # What is particular to one of them.
    choices: Sequence[Choice] = ()
    holds: bool = False  # The grade stays off the site meanwhile.
    is_reviewable: bool = True  # A `reviewed` row clears it.

    @property
    def text(self) -> str:
        return f"{self.cause} {self.detail}".strip()

    def __str__(self) -> str:
        return f"{self.text} {in_words(self.choices)}".strip()
