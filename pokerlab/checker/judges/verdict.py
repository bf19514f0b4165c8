"""What a judge says of one part. Assignment.score turns that into points."""

from collections import Counter
from dataclasses import dataclass, field
from fractions import Fraction

from pokerlab.assignment.rubric import Rule
from pokerlab.checker.findings import Finding


@dataclass
class Verdict:
    earned: dict[Rule, Fraction | int] = field(default_factory=dict)
    findings: list[Finding] = field(default_factory=list)
    checklist: dict[str, bool] = field(default_factory=dict)
    slips: Counter[str] = field(default_factory=Counter)  # By file.
    review: list[str] = field(default_factory=list)
    runs: bool = True

    def charge(self, rule: Rule, finding: Finding, amount: Fraction | int = 1) -> None:
        self.earned[rule] = self.earned.get(rule, 0) + amount
        self.findings.append(finding)

    def stops(self, finding: Finding) -> None:
        """Note something that the program cannot get past."""
        self.runs = False
        self.findings.append(finding)

    def breaks(self, file: str, finding: Finding) -> None:
        """The same, where the checker went on by standing in for it. That costs a slip, once."""
        self.slips[file] = 1
        self.stops(finding)
