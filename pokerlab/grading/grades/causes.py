"""The flags of a whole class, with one question for one cause."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from pokerlab.grading.grades.questions import Choice, Flag
from pokerlab.grading.roster.students import Student

MANY = 3  # So many flags with one cause are one question, whatever their details.

Flagged = tuple[Student | None, Flag]


@dataclass(frozen=True)
class Question:
    flagged: Sequence[Flagged]

    @property
    def students(self) -> list[Student]:
        return list(dict.fromkeys(student for student, _ in self.flagged if student))

    @property
    def is_of_many(self) -> bool:
        return len(self.flagged) >= MANY

    @property
    def cause(self) -> str:
        return self.flagged[0][1].cause

    @property
    def text(self) -> str:
        """The cause, and the detail too if that is everyone's."""
        texts = {flag.text for _, flag in self.flagged}
        return texts.pop() if len(texts) == 1 else self.cause.rstrip(":")

    @property
    def blocks(self) -> dict[str, list[Choice]]:
        """By goal, the rows that can be pasted together. One that two are offered is there once."""
        found: dict[str, dict[Choice, None]] = defaultdict(dict)
        for _, flag in self.flagged:
            for choice in (choice for choice in flag.choices if choice.row):
                found[choice.goal][choice] = None
        return {goal: list(choices) for goal, choices in found.items() if len(choices) > 1}


def questions(flagged: Sequence[Flagged]) -> list[Question]:
    """Those that touch the most students come first."""
    counts = Counter(flag.cause for _, flag in flagged)
    found = defaultdict(list)
    for student, flag in flagged:
        found[flag.cause if counts[flag.cause] >= MANY else flag.text].append((student, flag))
    return [Question(alike) for alike in sorted(found.values(), key=len, reverse=True)]
