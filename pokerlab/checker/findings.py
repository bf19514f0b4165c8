"""A check's result, as data. Text, JSON, HTML and Gradescope's results are views of it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import Enum
from typing import Any

from pokerlab.assignment.rubric import Score, tidy


class Kind(str, Enum):
    WRONG = "wrong"  # The code ran, and did the wrong thing.
    GAP = "gap"  # Work that is not there.
    CRASH = "crash"
    SLIP = "slip"
    SET_ASIDE = "set aside"
    OWN_NAME = "own name"
    STYLE = "style"  # Comments, indentation and headers.
    NOT_FOLLOWED = "not followed"
    NOTE = "note"  # It costs nothing.
    LATER = "later"  # Nothing is wrong: the points come with later steps.


FAULTS = (Kind.WRONG, Kind.GAP, Kind.CRASH)  # What a slip may lie behind.


@dataclass(frozen=True)
class Finding:
    topic: str  # The mistake, in the same words for every student who makes it.
    message: str  # Whole on its own: it names its file and line, if it has them.
    hand: str | None = None
    expected: str | None = None
    got: str | None = None
    urgent: bool = False  # A root cause, and so the first thing to mend.
    file: str | None = None  # As the student named it.
    line: int | None = None
    code: str | None = None  # That line, as the student wrote it.
    paste: str | None = None  # The counterexample, as code for a test.
    kind: Kind = Kind.WRONG
    edit: str | None = None  # The line as it was checked.
    edits: Sequence[tuple[int, str]] = ()  # The same for every line of the slip, by number.
    crash: str = ""  # The evidence of the problem that it tells of.
    cost: float = 0  # Roughly, in the usual points. It only puts the findings in order.

    def at(self, file: str, line: int | None) -> "Finding":
        """Give the finding a place, and begin its message with that."""
        placed = replace(self, file=file, line=line)
        return replace(placed, message=f"{placed.place}: {self.message}")

    @property
    def place(self) -> str:
        return f"{self.file}, line {self.line}" if self.line else self.file or ""

    @property
    def without_place(self) -> "Finding":
        """Undo `at`, for a view that shows the place in its own way."""
        return replace(self, message=self.message.removeprefix(f"{self.place}: "))

    def to_json(self) -> dict[str, object]:
        keys = ("message", "hand", "expected", "got", "file", "line", "edit")
        return {key: value for key in keys if (value := getattr(self, key)) is not None}

    @property
    def call(self) -> str:
        return f"PokerHand([{(self.hand or '').replace(' ', ', ')}]).classify()"

    @property
    def lines(self) -> list[str]:
        """The finding in words, a paragraph each."""
        if not self.hand:
            return [self.message]
        return [f"{self.call} should give {self.expected}; yours gave {self.got}.", self.message]


@dataclass(frozen=True)
class Part:
    name: str
    score: Score
    max_score: Score
    findings: list[Finding]
    checklist: dict[str, bool] = field(default_factory=dict)  # Each case, and whether it works.
    begun: bool = True  # False while its file is still the starter's.

    @property
    def followed(self) -> bool:
        return all(finding.kind != Kind.NOT_FOLLOWED for finding in self.findings)


@dataclass(frozen=True)
class Report:
    parts: list[Part]
    review: list[str]  # Reasons for a person to look before trusting the score.
    runs: bool = True  # False if the program was seen to fail as it stands.
    provisional: bool = False  # Some part could not be judged, so the score is no grade yet.
    by_hand: dict[str, Score] = field(default_factory=dict)  # Parts left to a person: their points.

    @classmethod
    def from_saved(cls, saved: dict[str, Any]) -> "Report":
        """Rebuild a report from what `dataclasses.asdict` made of it, in any release."""
        parts = []
        for part in saved["parts"]:
            findings = [Finding(**one) for one in part["findings"]]
            findings = [replace(one, kind=Kind(one.kind)) for one in findings]
            parts.append(replace(Part(**part), findings=findings))
        return replace(cls(**saved), parts=parts)

    @property
    def score(self) -> Score:
        return tidy(sum(part.score for part in self.parts))

    @property
    def max_score(self) -> Score:
        return tidy(sum(part.max_score for part in self.parts))

    def by_urgency(self) -> list[Part]:
        """The parts that have findings: root causes, then the handout's order, then mere notes."""
        return sorted(
            (part for part in self.parts if part.findings),
            key=lambda part: (
                not (part.begun and any(f.urgent for f in part.findings)),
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
        scores = {"score": self.score, "max_score": self.max_score}
        by_hand = {"by_hand": self.by_hand} if self.by_hand else {}
        return {**scores, "parts": parts, "review": self.review, **by_hand}
