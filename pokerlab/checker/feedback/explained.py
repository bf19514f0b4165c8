"""A finding, with what the later steps of the feedback need to know about it."""

from typing import NamedTuple

from pokerlab.checker.findings import Finding, Kind
from pokerlab.checker.judges.faults import Fault
from pokerlab.checker.probe.protocol import Problem


class Explained(NamedTuple):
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


def finding_on(
    fault: Fault, message: str, line: int | None = None, kind: Kind = Kind.WRONG
) -> Finding:
    """Make a finding with a fault's title, at a line of its file."""
    return Finding(fault.kind.value, message, kind=kind).at(fault.source.name, line or fault.line)


def waiting(module: str, file: str) -> Explained:
    """These words must still be true after the deadline."""
    topic = f"Needs a working {file}; scored as if it had one"
    message = f"Feedback on this part needs a working {file}. It is scored as if it had one."
    return Explained(module, Finding(topic, message, kind=Kind.LATER), blocks=True)
