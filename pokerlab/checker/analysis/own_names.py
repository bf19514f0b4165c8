"""Where a program uses names of its own instead of the handout's."""

from collections.abc import Iterable

from pokerlab.assignment.settings import Assignment
from pokerlab.checker.observer import Seen
from pokerlab.checker.probe.protocol import OwnName
from pokerlab.checker.source import Sources


def own_names(sources: Sources, runs: Iterable[Seen], assignment: Assignment) -> list[OwnName]:
    """List each once, however many files use it."""
    found = {}
    for module in assignment.files:
        if module in sources and sources[module].name != f"{module}.py":
            found[module] = OwnName("submission", f"the file {module}.py", sources[module].name)
    for run in runs:
        for usual, own in run.own_names.items():
            found.setdefault(usual, own)
    return list(found.values())
