"""What one run shows against one part of the rubric."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from pokerlab.assignment.rubric import INTERRUPTED_PRICE, POINTS
from pokerlab.checker.analysis.problems import may_work_elsewhere
from pokerlab.checker.observer import Seen
from pokerlab.checker.probe.protocol import Problem
from pokerlab.checker.source import Source


class Charge(NamedTuple):
    """A rubric item that was not earned."""

    points: float  # Of the usual rubric, which is worth 100.
    reason: str


class Slip(NamedTuple):
    file: str
    reason: str


class Crash(NamedTuple):
    """Something that stops the code of a file. The repair loop tries to get past these."""

    file: str
    problem: Problem

    @property
    def key(self) -> object:
        """The same for the same crash in another run, whatever the values."""
        return self.file, self.problem.kind, self.problem.text, self.problem.stack

    @property
    def line(self) -> int | None:
        """The innermost of the file's lines that were running."""
        return next((place.line for place in self.problem.stack if place.file == self.file), None)

    @property
    def place(self) -> str:
        return f"{self.file}, line {self.line}" if self.line else self.file


@dataclass
class Verdict:
    part: str
    charges: list[Charge] = field(default_factory=list)
    slips: list[Slip] = field(default_factory=list)
    stubbed_files: set[str] = field(default_factory=set)  # Each has a slip for that.
    crashes: list[Crash] = field(default_factory=list)
    review: list[str] = field(default_factory=list)
    is_supported: bool = True  # If not, the checker could not see what the code does.
    overclaims: bool = False  # Every hand with no pair is taken for something better.

    def charge(self, points: float, reason: str) -> None:
        self.charges.append(Charge(points, reason))

    def charge_in_full(self, reason: str) -> None:
        self.charge(POINTS[self.part], reason)

    def crashed(self, source: Source, problem: Problem) -> None:
        self.crashes.append(Crash(source.name, problem))

    def needed_a_stub(self, source: Source, reason: str) -> None:
        """The run could go on only with something replaced. That costs a slip, once for a file."""
        if source.name not in self.stubbed_files:
            self.stubbed_files.add(source.name)
            self.slips.append(Slip(source.name, f"Slip in {source.name}: {reason}"))

    def judge_import(self, source: Source, problems: Sequence[Problem]) -> None:
        """Charge for the first thing that goes wrong when a file is merely imported."""
        for problem in problems[:1]:
            crash = Crash(source.name, problem)
            if problem.kind == "error" and not may_work_elsewhere(problem):
                self.crashed(source, problem)
                self.needed_a_stub(source, "importing it fails")
            else:
                self.charge(INTERRUPTED_PRICE, f"{crash.place}, interrupts the file's import")

    def was_cut_short(self, source: Source, seen: Seen) -> None:
        """The probe never reported on this part. After an error of its own, nothing is known."""
        problem = seen.cut_short or Problem("died")
        if problem.kind == "error" and not problem.stack:
            self.is_supported = False
        else:
            self.crashed(source, problem)
