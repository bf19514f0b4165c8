"""Putting a judge's faults into words, one at a time."""

from collections.abc import Callable, Iterable
from functools import partial

from pokerlab.checker.feedback.crashes import crash
from pokerlab.checker.feedback.explained import Explained, finding_on
from pokerlab.checker.feedback.failures import or_else
from pokerlab.checker.findings import Finding, Kind
from pokerlab.checker.judges.faults import Fault, FaultKind

Explain = Callable[[Fault], Explained | None]  # It gives None for a fault that is not shown.


def worded(module: str, faults: Iterable[Fault], explain: Explain) -> list[Explained]:
    """If a fault cannot be explained, through a mistake of ours, give just its title."""
    found: list[Explained | None] = []
    for fault in faults:
        title: Explained | None = Explained(module, finding_on(fault, f"{fault.kind.value}."))
        found.append(or_else(partial(_explain, module, fault, explain), title))
    return [one for one in found if one]


def _explain(module: str, fault: Fault, explain: Explain) -> Explained | None:
    """Word the faults that any file can have, and leave the others to `explain`."""
    file = fault.source.name
    match fault.kind:
        case FaultKind.UNTRIED:  # An earlier fault hides it.
            return None
        case FaultKind.CUT_SHORT:
            return crash(module, fault, before="The check stopped at")
        case FaultKind.UNSUPPORTED:
            message = f"The checker cannot run all of {file} as it is."
            finding = Finding("Cannot be run", message, kind=Kind.NOTE)
        case FaultKind.NO_CLASS:
            message = f"No class named {fault.names[0]} was found in {file}."
            finding = Finding(fault.kind.value, message, urgent=True)
        case _:
            return explain(fault)
    return Explained(module, finding, blocks=True)
