"""A question for the teacher, and the changes to overrides.csv that would answer it.

A question holds its student's grade and feedback out of the upload until it is answered.
Anything that needs no action is a note, which is just a string.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum

from pokerlab.assignment.rubric import Score


class Topic(Enum):
    """The cause of a question: its label in the report's filter, and the sentence that opens it.

    The names are stored in class.json.
    """

    # Whose work is it?
    OWNER = "whose work it is", "It is not certain whose work this is."
    NO_ROW = "no gradebook row", "No gradebook row matches this work."
    SIGNATURES = "different signatures", "Work that is graded as one is signed by different people."
    NO_WORK = "no work", "There is no work to grade, but a grade may be due or may be on the site."
    # What should be graded, and is the score right?
    NOT_CHECKED = "not checked", "Not graded, as the work could not be checked."
    UNMARKED = "parts to mark", "No grade until every part has a score."
    MISSING_FILES = "missing files", "A required file is missing."
    WHICH_FILES = "which files", "Check that the right files were graded."
    ATTEMPT = "which attempt", "A later attempt lowers the score, or changes it and is late."
    CHECKER = "the checker is unsure", "The checker is not sure of this score."
    DRAFT = "draft", "The site has this work as a draft, and not as submitted."
    # Do the teacher's rows do what they mean?
    OUTDATED_ROW = "outdated row", "The work or the settings have changed since you wrote a row."
    NO_EFFECT = "row with no effect", "A row of overrides.csv has no effect."
    NO_SIGN = "adjust with no sign", "An `adjust` with no sign could be a penalty or a bonus."
    # Can the grade go in the gradebook?
    CONFLICT = "conflict with the site", "The site's grade is in conflict with this folder's."
    BLOCKED = "cannot be imported", "The grade cannot be imported."

    def __init__(self, label: str, sentence: str) -> None:
        self.label, self.sentence = label, sentence


@dataclass(frozen=True)
class Suggestion:
    """Rows to add, or else an edit to the rows that are there."""

    goal: str  # It follows the word "to", and is the same for every student who is offered it.
    rows: Sequence[str] = ()
    edit: str = ""
    total: Score | None = None  # The student's total afterwards, if that is known.
    blank: str = ""  # What the teacher has to fill in.
    has_comment: bool = False  # The row that it edits has a comment, which may become untrue.

    @property
    def outcome(self) -> str:
        if self.blank:
            return f" and fill in {self.blank}"
        total = "" if self.total is None else f" (gives {self.total})"
        reminder = " and update that row's comment, which the student reads"
        return total + reminder if self.has_comment else total

    def __str__(self) -> str:
        return (self.edit or f"add `{'` and `'.join(self.rows)}`") + self.outcome


def in_words(suggestions: Sequence[Suggestion]) -> str:
    return " ".join(f"To {suggestion.goal}, {suggestion}." for suggestion in suggestions)


@dataclass(frozen=True)
class Question:
    topic: Topic
    details: Sequence[str] = ()  # Sentences. One that every student has is shown only once.
    suggestions: Sequence[Suggestion] = ()
    facts: str = ""  # If these change, an earlier answer no longer applies.

    @property
    def key(self) -> str:
        return f"{self.topic.name} {self.facts}".strip()

    @property
    def text(self) -> str:
        return " ".join([self.topic.sentence, *self.details])

    def __str__(self) -> str:
        return f"{self.text} {in_words(self.suggestions)}".strip()
