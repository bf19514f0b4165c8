"""Gathering a class's questions by cause, so that one cause is asked about once."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from pokerlab.grading.grades.questions import Question, Topic
from pokerlab.grading.roster.students import Student

Asked = tuple[Student | None, Question]  # None for a question about no particular student.


@dataclass(frozen=True)
class Cause:
    topic: Topic
    asked: Sequence[Asked]

    @property
    def students(self) -> list[Student]:
        return list(dict.fromkeys(student for student, _ in self.asked if student))

    @property
    def is_of_several(self) -> bool:
        return len(self.asked) > 1

    @cached_property
    def _shared_details(self) -> list[str]:
        first, *others = (question.details for _, question in self.asked)
        return [detail for detail in first if all(detail in details for details in others)]

    @property
    def text(self) -> str:
        """What is the same for every student."""
        return " ".join([self.topic.sentence, *self._shared_details])

    def rest_of(self, question: Question) -> str:
        """Return what one student's question adds to that text."""
        return " ".join(detail for detail in question.details if detail not in self._shared_details)

    @cached_property
    def blocks(self) -> dict[tuple[str, str], dict[str, None]]:
        """The rows that can be pasted together, each once, by their goal and what to fill in."""
        found: dict[tuple[str, str], dict[str, None]] = defaultdict(dict)
        for suggestion in (one for _, question in self.asked for one in question.suggestions):
            if suggestion.rows:
                found[suggestion.goal, suggestion.blank] |= dict.fromkeys(suggestion.rows)
        return found


def by_cause(asked: Iterable[Asked]) -> list[Cause]:
    """Put the causes that concern the most students first."""
    found = defaultdict(list)
    for student, question in asked:
        found[question.topic].append((student, question))
    return sorted((Cause(*item) for item in found.items()), key=lambda cause: -len(cause.asked))
