"""A student's standing: the checker's report, with the teacher's overrides laid over it."""

from dataclasses import dataclass, field, replace
from functools import cached_property

from pokerlab.assignment.rubric import Score, tidy
from pokerlab.assignment.settings import Assignment
from pokerlab.checker.feedback import render
from pokerlab.checker.findings import Finding, Part, Report
from pokerlab.grading.overrides import TOTAL, Override
from pokerlab.grading.records import Member, Record
from pokerlab.text import printable

_NO_SCORE = "Not followed"  # The topic that marks a part which the checker could not judge.


@dataclass(frozen=True)
class _Regraded(Report):
    total: Score = 0
    out_of: Score = 0  # A part that nobody scored is left out, but still counts.

    @property
    def score(self) -> Score:
        return self.total

    @property
    def max_score(self) -> Score:
        return self.out_of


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
    def judged(self) -> dict[str, Part]:
        """The parts for which the checker has a score."""
        parts = self.report.parts if self.report else []
        return {p.name: p for p in parts if all(f.topic != _NO_SCORE for f in p.findings)}

    @cached_property
    def scores(self) -> dict[str, Score | None]:
        checked = {name: tidy(part.score) for name, part in self.judged.items()}
        checked |= {part: override.score for part, override in self.overrides.items()}
        return {part: checked.get(part) for part in self.assignment.points}

    @cached_property
    def total(self) -> Score | None:
        if TOTAL in self.overrides:
            return self.overrides[TOTAL].score
        if not self.record.site and self.record.by_hand is not None and not self.overrides:
            return tidy(round(self.record.by_hand * self.assignment.total / Assignment().total, 2))
        scores = [score for score in self.scores.values() if score is not None]
        return tidy(sum(scores)) if len(scores) == len(self.scores) else None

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
        parts = []
        for part in self.report.parts:
            findings = part.findings if part.name in self.judged else []
            if override := self.overrides.get(part.name):
                findings = [Finding("", self.regrades[part.name]), *findings]
                parts.append(replace(part, score=override.score, findings=findings))
            elif part.name in self.judged or self.total is None:
                parts.append(part)
        report = replace(self.report, parts=parts, provisional=self.total is None)
        if self.total is not None:
            report = _Regraded(**vars(report), total=self.total, out_of=self.assignment.total)
        if self.held:
            blocks.append("This is not your grade yet: your teacher has to confirm it.")
        return "\n\n".join([*blocks, render(report)])
