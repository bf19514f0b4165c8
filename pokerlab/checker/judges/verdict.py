"""What a judge says of one part. Assignment.score turns that into points."""

from collections import Counter
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import NamedTuple

from pokerlab.assignment.rubric import Rule
from pokerlab.checker.findings import Finding
from pokerlab.checker.probe.protocol import Problem
from pokerlab.checker.source import Sources


class Crash(NamedTuple):
    """Something that stops the code of the file being judged. Mending starts from these."""

    file: str
    problem: Problem
    finding: Finding

    @property
    def key(self) -> object:
        """The same for the same crash in another run, whatever the values."""
        return self.file, self.problem.kind, self.problem.text, self.problem.stack

    def module_in(self, sources: Sources) -> str:
        return next(module for module, source in sources.items() if source.name == self.file)


@dataclass
class Verdict:
    earned: dict[Rule, Fraction | int] = field(default_factory=dict)
    findings: list[Finding] = field(default_factory=list)
    checklist: dict[str, bool] = field(default_factory=dict)
    slips: Counter[str] = field(default_factory=Counter)  # By file.
    review: list[str] = field(default_factory=list)
    crashes: list[Crash] = field(default_factory=list)
    followed: bool = True  # If not, the checker could not see what the code does.
    overclaims: bool = False  # Every hand with no pair is taken for something better.

    def charge(self, rule: Rule, finding: Finding, amount: Fraction | int = 1) -> None:
        self.earned[rule] = self.earned.get(rule, 0) + amount
        self.findings.append(replace(finding, cost=-float(rule.worth(amount))))

    def crashed(self, file: str, problem: Problem, finding: Finding) -> None:
        self.crashes.append(Crash(file, problem, finding))
        self.findings.append(finding)

    def stood_in(self, file: str) -> None:
        """The checker could go on only by standing in for something. That costs a slip, once."""
        self.slips[file] = 1
