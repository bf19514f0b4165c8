"""A question for the teacher, and the changes to overrides.csv that would answer it.

A question holds its student's grade and feedback out of the upload until it is answered.
Anything that needs no action is a note, which is just a string.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from itertools import groupby

from pokerlab.assignment.rubric import Score


class Topic(Enum):
    """The names are stored in class.json. The values are shown in the report's filter."""

    # Whose work is it?
    OWNER = "whose work it is"
    NAMESAKE = "two with one name"
    NO_ROW = "no gradebook row"
    SIGNATURES = "signed by different people"
    PARTNER = "possible partner"
    # What should be graded, and is the score right?
    NO_GRADE = "no grade"
    MISSING_FILES = "missing files"
    WHICH_FILES = "which files"
    UNREADABLE = "newest attempt not read"
    WHICH_ATTEMPT = "which attempt"
    LATE = "late attempt"
    CHECKER = "the checker is unsure"
    DRAFT = "draft"
    # Do the teacher's rows still mean what they did?
    OLD_OVERRIDE = "files changed since an override"
    CHANGED_POINTS = "points changed since an override"
    NO_EFFECT = "row with no effect"
    # Can the grade go in the gradebook?
    CONFLICT = "conflict with the site"
    GRADEBOOK = "gradebook"


@dataclass(frozen=True)
class Suggestion:
    """A row to add, or else an edit to the rows that are there."""

    goal: str  # It follows the word "to", and is the same for every student who is offered it.
    row: str = ""
    edit: str = ""
    total: Score | None = None  # The student's total afterwards, if that is known.
    blank: str = ""  # What the teacher has to fill in.
    part: str = ""  # The `part` of the row that it adds or edits.
    has_comment: bool = False  # The row that it edits has a comment, which may become untrue.

    @property
    def outcome(self) -> str:
        if self.blank:
            return f" and fill in {self.blank}"
        total = "" if self.total is None else f" (gives {self.total})"
        reminder = " and update that row's comment, which the student reads"
        return total + reminder if self.has_comment else total

    @property
    def action(self) -> str:
        return (f"add `{self.row}`" if self.row else self.edit) + self.outcome


def in_words(suggestions: Sequence[Suggestion]) -> str:
    sentences = []
    for goal, alternatives in groupby(suggestions, key=lambda suggestion: suggestion.goal):
        sentences.append(f"To {goal}, {', or '.join(one.action for one in alternatives)}.")
    return " ".join(sentences)


@dataclass(frozen=True)
class Question:
    topic: Topic
    cause: str  # In the same words for every student who has this question.
    detail: str = ""  # What is particular to this student.
    suggestions: Sequence[Suggestion] = ()
    facts: str = ""  # If these change, an earlier answer no longer applies.
    is_shared: bool = False  # It is about a group's work, so any member's row answers it.

    @property
    def key(self) -> str:
        return f"{self.topic.name} {self.facts}".strip()

    @property
    def text(self) -> str:
        return f"{self.cause} {self.detail}".strip()

    def __str__(self) -> str:
        return f"{self.text} {in_words(self.suggestions)}".strip()
