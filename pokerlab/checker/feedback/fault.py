"""A finding, with what the later steps of the feedback need to know about it."""

from typing import NamedTuple

from pokerlab.checker.findings import Finding, Kind
from pokerlab.checker.probe.protocol import Problem


class Fault(NamedTuple):
    module: str  # Whose fault it is.
    finding: Finding
    blocks: bool = False  # Nothing that depends on the module can be tried until this is fixed.
    stops: bool = False  # The program, and not just one test, stops here with an error.
    crash: Problem | None = None
    to_trace: str = ""  # What to run for a trace: see Job.to_trace.
    is_for_review: bool = False  # The score does not show it, so the teacher is told.

    @property
    def needs_fixing(self) -> bool:
        return self.finding.kind not in (Kind.NOTE, Kind.LATER)


def waiting(module: str, file: str) -> Fault:
    message = f"This part waits for {file}. Work on that file first, and then check again."
    return Fault(module, Finding(f"Waits for {file}", message, kind=Kind.LATER), blocks=True)
