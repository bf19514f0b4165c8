"""A student's standing: the checker's report, with the teacher's overrides laid over it."""

from dataclasses import dataclass, field, replace
from functools import cached_property

from pokerlab.assignment.rubric import WRITTEN, Score, tidy
from pokerlab.assignment.settings import Assignment
from pokerlab.checker.feedback import render
from pokerlab.checker.findings import Finding, Report
from pokerlab.grading.overrides import TOTAL, Override
from pokerlab.grading.records import Member, Record
from pokerlab.text import printable


@dataclass(frozen=True)
class _Regraded(Report):
    total: Score = 0

    @property
    def score(self) -> Score:
        return self.total


@dataclass
class Row:
    member: Member
    assignment: Assignment
    report: Report | None  # None, and never a score of 0, if it could not be checked.
    failure: str = ""  # Why not.
    recalled: bool = False
    overrides: dict[str, Override] = field(default_factory=dict)
    flags: list[str] = field(default_factory=list)  # Reasons for a person to look at the grade.
    likenesses: list[str] = field(default_factory=list)  # These put no grade in doubt.
    held: str = ""  # Why the total may not go to a gradebook.

    @property
    def record(self) -> Record:
        return self.member.record

    @property
    def who(self) -> str:
        name, number = self.record.shown_name, self.record.id
        return printable(f"{name} ({number})" if number else name)

    @property
    def earlier(self) -> bool:
        return self.member.before is not None and not self.member.present

    @cached_property
    def scores(self) -> dict[str, Score | None]:
        checked = {part.name: tidy(part.score) for part in self.report.parts} if self.report else {}
        checked |= {part: override.score for part, override in self.overrides.items()}
        return {part: checked.get(part) for part in self.assignment.points}

    @property
    def provisional(self) -> bool:
        """It stays so until a person has scored the whole, or some of the code."""
        settled = self.overrides.keys() & {TOTAL, *WRITTEN}
        return bool(self.report and self.report.provisional and not settled)

    @cached_property
    def total(self) -> Score | None:
        if TOTAL in self.overrides:
            return self.overrides[TOTAL].score
        if self.record.kept and self.record.by_hand is not None and not self.overrides:
            return tidy(round(self.record.by_hand * self.assignment.total / Assignment().total, 2))
        scores = [score for score in self.scores.values() if score is not None]
        if self.provisional or len(scores) < len(self.scores):
            return None
        return tidy(sum(scores))

    @property
    def shown_total(self) -> str:
        return "not graded" if self.total is None else f"{self.total}/{self.assignment.total}"

    @cached_property
    def regrades(self) -> dict[str, str]:
        """Each override in words, by its part."""
        return {
            part: f"Your teacher set {'the total' if part == TOTAL else part} to {override.score}. "
            f"{' '.join(override.comment.split())}".strip()
            for part, override in self.overrides.items()
        }

    @cached_property
    def feedback(self) -> str:
        """What the student reads. It has none of the flags, which may name classmates."""
        notes = [text for part, text in self.regrades.items() if part == TOTAL or not self.report]
        blocks = [f"{self.assignment.title}: {self.who}", *map(printable, notes)]
        if self.report is None:
            heading = "Not graded" if self.total is None else "Not checked by machine"
            blocks += [printable(f"{heading}: {self.failure}")]
            if self.total is not None:
                blocks.insert(1, f"Score: {self.shown_total}")
            return "\n\n".join(blocks) + "\n"
        parts = [
            replace(
                part,
                score=self.overrides[part.name].score,
                findings=[Finding("", self.regrades[part.name]), *part.findings],
            )
            if part.name in self.overrides
            else part
            for part in self.report.parts
        ]
        report = replace(self.report, parts=parts, review=[], provisional=self.provisional)
        if self.total is None:
            blocks.append(
                "This is not your grade yet: your teacher has to look at your work first."
            )
        else:
            report = _Regraded(**vars(report), total=self.total)
        return "\n\n".join([*blocks, render(report)])
