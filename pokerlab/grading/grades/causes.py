"""Gathering a class's questions by cause, so that one cause is asked about once."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from pokerlab.grading.grades.questions import Question, Suggestion
from pokerlab.grading.roster.students import Student

Asked = tuple[Student | None, Question]  # None for a question about no particular student.


@dataclass(frozen=True)
class Cause:
    asked: Sequence[Asked]

    @property
    def students(self) -> list[Student]:
        return list(dict.fromkeys(student for student, _ in self.asked if student))

    @property
    def is_of_several(self) -> bool:
        return len(self.asked) > 1

    @property
    def wording(self) -> str:
        return self.asked[0][1].cause

    @property
    def shared_detail(self) -> str:
        """The detail, if it is the same for everyone."""
        details = {question.detail for _, question in self.asked}
        return details.pop() if len(details) == 1 else ""

    @property
    def text(self) -> str:
        return f"{self.wording} {self.shared_detail}".strip()

    @cached_property
    def blocks(self) -> dict[str, list[Suggestion]]:
        """The rows that can be pasted together, by goal. A row that partners share comes once."""
        found: dict[str, dict[str, Suggestion]] = defaultdict(dict)
        for _, question in self.asked:
            for suggestion in question.suggestions:
                if suggestion.row:
                    found[suggestion.goal].setdefault(suggestion.row, suggestion)
        return {goal: list(by_row.values()) for goal, by_row in found.items()}


def by_cause(asked: Iterable[Asked]) -> list[Cause]:
    """Put the causes that concern the most students first."""
    found = defaultdict(list)
    for student, question in asked:
        found[question.cause].append((student, question))
    return [Cause(alike) for alike in sorted(found.values(), key=len, reverse=True)]
