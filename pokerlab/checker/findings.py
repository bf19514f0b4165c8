"""A check's result, as data. Text, JSON, HTML and Gradescope's results are views of it."""

from dataclasses import dataclass
from typing import Any

RUBRIC = {
    "card": 5,
    "test2a": 5,
    "pokerhand": 35,
    "test2b": 15,
    "test3": 10,
    "comments": 10,
    "indentation": 10,
    "submission": 10,
}
MAX_SCORE = sum(RUBRIC.values())

# The seven files by module name, and the five of them that the student writes.
WRITTEN = ("card", "test2a", "pokerhand", "test2b", "test3")
REQUIRED = (*WRITTEN, "deck", "constants")


@dataclass(frozen=True)
class Finding:
    topic: str  # The kind of mistake, in the same words for every student who makes it.
    message: str
    hand: str | None = None
    expected: str | None = None
    got: str | None = None
    urgent: bool = False  # Python cannot get past it, so it is the first thing to mend.

    def to_json(self) -> dict[str, str | None]:
        example = {"hand": self.hand, "expected": self.expected, "got": self.got}
        return {"message": self.message, **(example if self.hand else {})}

    @property
    def lines(self) -> list[str]:
        if not self.hand:
            return [self.message]
        call = f"PokerHand([{self.hand.replace(' ', ', ')}]).classify()"
        return [f"{call} should give {self.expected}; yours gave {self.got}.", self.message]


@dataclass(frozen=True)
class Part:
    name: str
    score: int
    findings: list[Finding]

    @property
    def max_score(self) -> int:
        return RUBRIC[self.name]


@dataclass(frozen=True)
class Report:
    parts: list[Part]
    flags: list[str]  # Reasons for a teacher to look before trusting the score.

    @property
    def score(self) -> int:
        return sum(part.score for part in self.parts)

    def by_urgency(self) -> list[Part]:
        """The parts that have findings: root causes, then the handout's order, then mere notes."""
        return sorted(
            (part for part in self.parts if part.findings),
            key=lambda part: (
                not any(f.urgent for f in part.findings),
                part.score == part.max_score,
            ),
        )

    def to_json(self) -> dict[str, Any]:
        parts = [
            {
                "name": part.name,
                "score": part.score,
                "max_score": part.max_score,
                "findings": [finding.to_json() for finding in part.findings],
            }
            for part in self.parts
        ]
        return {"score": self.score, "max_score": MAX_SCORE, "parts": parts}
