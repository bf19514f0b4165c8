"""Named mistakes. One is shown only if fixing it, and nothing else, makes the files work better."""

from collections.abc import Callable
from dataclasses import replace

from pokerlab.checker.analysis.problems import describe
from pokerlab.checker.editing.improvement import is_an_improvement
from pokerlab.checker.feedback.explained import Explained
from pokerlab.checker.findings import Finding, Kind
from pokerlab.checker.mistakes import search
from pokerlab.checker.mistakes.edits import Edit
from pokerlab.checker.probe.values import clipped
from pokerlab.checker.reading.source import LONGEST_LINE, Sources
from pokerlab.checker.running.jobs import Runs
from pokerlab.text import some

MAX_EDITS = 8  # That are tried for one task.
_MOST_LINES = 10  # That a finding lists.

Explain = Callable[[Sources], list[Explained]]  # Runs one task as it is written.


def with_slips(task: str, sources: Sources, runs: Runs, explain: Explain) -> list[Explained]:
    """List a task's faults, with each named mistake in place of the faults that it causes."""
    faults, files = explain(sources), runs.assignment.files
    crashes = [fault.crash for fault in faults if fault.crash]
    # A mistake in a file that waits for another is hidden for now.
    faulty = {fault.module for fault in faults if fault.needs_fixing}
    faulty |= {
        m for m in sources for one in crashes for p in one.stack if p.file == sources[m].name
    }
    edits = [one for one in search.in_a_task(task, sources, files, crashes) if one.module in faulty]
    slips, explained = dict[object, Explained](), list[Explained]()
    for edit in edits[:MAX_EDITS]:
        is_good = is_an_improvement(edit, [sources], runs, as_written=True)
        if is_good and (caused := _gone(faults, explain(edit.apply(sources)))):
            # Of two ways to fix one line, the first is enough.
            slips.setdefault((edit.module, edit.line), _slip(edit, sources, caused))
            explained += caused
    return [*slips.values(), *(fault for fault in faults if fault not in explained)]


def _gone(faults: list[Explained], left: list[Explained]) -> list[Explained]:
    """List the faults that an edit changes or removes."""

    def identity(fault: Explained) -> object:
        if fault.crash:
            return fault.crash.text, fault.crash.stack
        return fault.finding.message, fault.finding.hand, fault.finding.got

    remaining = set(map(identity, left))
    return [fault for fault in faults if fault.needs_fixing and identity(fault) not in remaining]


def _slip(edit: Edit, sources: Sources, caused: list[Explained]) -> Explained:
    found = finding(edit, sources)
    for fault in [one for one in caused if one.crash or one.finding.hand][:1]:
        effect = fault.finding
        found = replace(found, hand=effect.hand, expected=effect.expected, got=effect.got)
        if fault.crash and effect.kind == Kind.CRASH:
            words = [f"{describe(fault.crash)}.", fault.crash.suggestion, *fault.crash.values]
            for place in fault.crash.stack[:1]:  # The values are those of the innermost line.
                effect = replace(effect, file=place.file, line=place.line)
            is_pythons = fault.crash.kind in ("error", "assertion")
            found = with_error(found, effect, " ".join(filter(None, words)), is_pythons)
    blocks, stops = any(one.blocks for one in caused), any(one.stops for one in caused)
    return Explained(edit.module, found, blocks, stops)


def finding(edit: Edit, sources: Sources) -> Finding:
    """Say what is wrong, and give the corrected line."""
    message = f"{edit.advice}."
    if others := [str(line) for line in sorted(edit.lines) if line != edit.line]:
        noun = "lines" if len(others) > 1 else "line"
        message += f" The same goes for {noun} {some(others, _MOST_LINES)}."
    corrected = clipped(edit.lines.get(edit.line, "").rstrip(), LONGEST_LINE)
    shown = corrected if edit.is_literal and corrected else None
    found = Finding(edit.topic, message, urgent=True, edit=shown, kind=Kind.SLIP)
    return found.at(sources[edit.module].name, edit.line)


def with_error(slip: Finding, error: Finding, words: str, is_pythons: bool = True) -> Finding:
    """Add what happens with the files as they are, in Python's words or in ours."""
    if (error.file, error.line) == (slip.file, slip.line):
        opening = "Python says:" if is_pythons else "As written,"
        return replace(slip, message=f"{slip.message} {opening} {words}", caret=error.caret)
    return replace(
        slip, message=f"{slip.message} As written, the code fails at {error.place}: {words}"
    )
