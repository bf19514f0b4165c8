"""The faults that any file can have: it is missing, fails on import, or ends the whole run."""

from collections.abc import Iterator, Sequence

from pokerlab.checker.analysis.problems import may_work_elsewhere
from pokerlab.checker.judges.faults import Fault, FaultKind
from pokerlab.checker.probe.protocol import Problem
from pokerlab.checker.reading.source import Source
from pokerlab.checker.running.observer import Seen


def no_file(part: str, module: str) -> Fault:
    return Fault(FaultKind.NO_FILE, part, Source(f"{module}.py", ""))


def judge_import(part: str, source: Source, problems: Sequence[Problem]) -> Iterator[Fault]:
    """Only the first thing that goes wrong counts."""
    for problem in problems[:1]:
        is_a_crash = problem.kind == "error" and not may_work_elsewhere(problem)
        kind = FaultKind.IMPORT_FAILS if is_a_crash else FaultKind.IMPORT_INTERRUPTED
        yield Fault(kind, part, source, problem=problem)


def cut_short(part: str, source: Source, seen: Seen, untried: Sequence[str] = ()) -> Fault:
    """The probe never reported on this part, or on the `untried` cases of it."""
    problem = seen.cut_short or Problem("died")
    if problem.kind == "error" and not problem.stack:  # The error is the probe's own.
        return Fault(FaultKind.UNSUPPORTED, part, source)
    return Fault(FaultKind.CUT_SHORT, part, source, untried, problem)
