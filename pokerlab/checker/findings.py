"""A check's result, as data. Text, JSON, HTML and Gradescope's results are views of it."""

from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass, field, fields, replace
from enum import Enum
from typing import Any

from pokerlab.assignment.rubric import Score, tidy
from pokerlab.checker.judges.faults import FaultKind


class Kind(str, Enum):
    """The values are stored in results folders."""

    WRONG = "wrong"  # The code ran, and did the wrong thing.
    GAP = "gap"  # Work that is not there.
    CRASH = "crash"  # A syntax error, an exception, or code that never ends.
    SLIP = "slip"  # A mistake from the table of named mistakes.
    OWN_NAME = "own name"
    STYLE = "style"  # Comments, indentation and headers.
    NOT_SUPPORTED = "not followed"  # The checker does not support the program.
    NOTE = "note"  # It needs no action.
    LATER = "later"  # The part waits for another file, or for a later step.


@dataclass(frozen=True)
class TraceLine:
    """Some of the student's code, and the value that it had when it ran."""

    file: str
    line: int
    code: str
    value: str


@dataclass(frozen=True)
class Finding:
    """Something that the student's files do, exactly as they are."""

    topic: str  # The mistake, in the same words for every student who makes it.
    message: str  # It names its file and line, unless a trace does.
    hand: str | None = None
    expected: str | None = None
    got: str | None = None
    urgent: bool = False  # A root cause, and so the first thing to fix.
    file: str | None = None  # As the student named it.
    line: int | None = None
    code: str | None = None  # That line, as the student wrote it.
    caret: str | None = None  # Python's marks, to go under that line without its indentation.
    edit: str | None = None  # That line, corrected.
    trace: Sequence[TraceLine] = ()
    paste: str | None = None  # The counterexample, as code for a test.
    kind: Kind = Kind.WRONG

    @classmethod
    def from_saved(cls, saved: dict[str, Any]) -> "Finding":
        known = {one.name: saved[one.name] for one in fields(cls) if one.name in saved}
        known["kind"] = Kind(saved.get("kind", Kind.WRONG))
        known["trace"] = tuple(TraceLine(**line) for line in saved.get("trace", ()))
        return cls(**known)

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
        keys = ("message", "hand", "expected", "got", "file", "line", "code", "caret", "edit")
        found = {key: value for key in keys if (value := getattr(self, key)) is not None}
        if self.trace:
            found["trace"] = [asdict(line) for line in self.trace]
        return found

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
class Deduction:
    points: Score
    reason: str
    kind: str = ""  # The name of its FaultKind, in lower case.
    topic: str = ""  # The mistake, in the same words for every student who makes it.
    file: str | None = None  # The place that the reason names, if it names a line.
    line: int | None = None

    def to_json(self) -> dict[str, object]:
        return {key: value for key, value in asdict(self).items() if value and key != "topic"}


@dataclass(frozen=True)
class Part:
    name: str
    score: Score
    max_score: Score
    findings: list[Finding]
    checklist: dict[str, bool] = field(default_factory=dict)  # Each case, and whether it works.
    begun: bool = True  # False while its file is still the starter's.
    deductions: Sequence[Deduction] = ()  # They add up to what the part lost.
    why_full_marks: str = ""  # If the checker found something to fix, and took no points.

    @classmethod
    def from_saved(cls, saved: dict[str, Any]) -> "Part":
        findings = [Finding.from_saved(one) for one in saved["findings"]]
        deductions = tuple(Deduction(**one) for one in saved.get("deductions", ()))
        return replace(cls(**saved), findings=findings, deductions=deductions)

    @property
    def is_supported(self) -> bool:
        return all(finding.kind != Kind.NOT_SUPPORTED for finding in self.findings)

    def to_json(self) -> dict[str, object]:
        return {
            "name": self.name,
            "score": self.score,
            "max_score": self.max_score,
            "findings": [finding.to_json() for finding in self.findings],
            "deductions": [deduction.to_json() for deduction in self.deductions],
        }


@dataclass(frozen=True)
class Report:
    parts: list[Part]
    review: list[str]  # Reasons for the teacher to look before trusting the score.
    runs: bool = True  # False if the program was seen to stop with an error.
    provisional: bool = False  # Some part could not be judged, so the score is no grade yet.
    by_hand: dict[str, Score] = field(default_factory=dict)  # Parts that the teacher marks.

    @classmethod
    def from_saved(cls, saved: dict[str, Any]) -> "Report":
        """Rebuild a report from what `dataclasses.asdict` made of it, in any release."""
        return replace(cls(**saved), parts=[Part.from_saved(part) for part in saved["parts"]])

    @property
    def score(self) -> Score:
        return tidy(sum(part.score for part in self.parts))

    @property
    def max_score(self) -> Score:
        return tidy(sum(part.max_score for part in self.parts))

    def by_urgency(self) -> list[Part]:
        """The parts that need attention: root causes, then the handout's order, then mere notes."""
        return sorted(
            (part for part in self.parts if part.findings or part.score < part.max_score),
            key=lambda part: (
                not (part.begun and any(finding.urgent for finding in part.findings)),
                part.score == part.max_score,
            ),
        )

    def with_unsupported(self, names: Collection[str], evidence: str = "") -> "Report":
        """Make no claim about these parts, and ask the teacher to score them."""
        names = [part.name for part in self.parts if part.name in names]
        if not names:
            return self
        message = (
            f"{evidence or 'The checker cannot run all of this code'}, so this part has no score "
            "yet. Ask your teacher to look at it, or keep to the handout's names and to unittest."
        )
        finding = Finding("Not supported", message, kind=Kind.NOT_SUPPORTED, urgent=True)

        kind = FaultKind.UNSUPPORTED

        def unscored(part: Part) -> Part:
            waiting = Deduction(part.max_score, kind.value, kind.name.lower(), kind.value)
            return Part(part.name, 0, part.max_score, [finding], {}, part.begun, (waiting,))

        parts = [unscored(part) if part.name in names else part for part in self.parts]
        reason = f"The checker does not support this program. Score by hand: {', '.join(names)}."
        # Where the student's own tests pass, the failures that the checker saw are its own.
        if evidence:
            return Report(parts, [reason], provisional=True)
        return replace(self, parts=parts, review=[reason, *self.review], provisional=True)

    def to_json(self) -> dict[str, Any]:
        scores = {"score": self.score, "max_score": self.max_score}
        parts = [part.to_json() for part in self.parts]
        by_hand = {"by_hand": self.by_hand} if self.by_hand else {}
        return {**scores, "parts": parts, "review": self.review, **by_hand}
