"""Mending a submission, and putting each mend into words."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from pokerlab.checker import observer
from pokerlab.checker.findings import Finding, Report
from pokerlab.checker.jobs import Runs
from pokerlab.checker.judges import crashes
from pokerlab.checker.judges.remarks import without_remarks
from pokerlab.checker.mending.search import Mend, Search
from pokerlab.checker.scoring import Slips, part_of
from pokerlab.checker.source import Sources


class Mended(NamedTuple):
    sources: Sources
    slips: dict[str, Slips]  # By module.
    hints: dict[str, int]  # By module: the line of a fault of logic, which was not mended.


def mend(sources: Sources, runs: Runs, judged: Callable[[Sources], Report]) -> Mended:
    def is_logic(module: str, loss: float) -> bool:
        return loss <= runs.assignment.slip_price(part_of(module), 1)

    with observer.quick_runs() as quick_run:
        search = Search(runs, quick_run, lambda s: judged(s).score, is_logic, sources)
        unreadable = [m for m in sources if sources[m].error and not m.startswith("test")]
        for module in unreadable + [
            task for task in runs.tasks if task in sources and sources[task].error
        ]:
            search.mend_syntax(module)
        readable = search.sources
        for task in runs.observe(readable):
            search.mend_behaviour(task)

    mended, slips = search.sources, {}
    for module in dict.fromkeys(m.edit.module for m in search.mends):
        # A line that was edited twice holds one slip.
        mends = {m.edit.line: m for m in reversed(search.mends) if m.edit.module == module}
        findings = [_finding(mends[line], mended) for line in sorted(mends)]
        loss = float("inf")
        if not sources[module].error:
            unmended = judged({**mended, module: sources[module]})
            loss = judged(mended).score - unmended.score
            if len(search.mends) == 1:
                findings[0] = _with_example(findings[0], unmended, judged(mended))
        slips[module] = Slips(findings, max(0, loss))
    return Mended(mended, slips, {hint.module: hint.line for hint in reversed(search.hints)})


def _finding(mend: Mend, mended: Sources) -> Finding:
    edit, before, symptom, sure = mend
    source = mended[edit.module]
    seen = ""
    if isinstance(symptom, SyntaxError):
        seen = f" Python cannot read the file as it is ({type(symptom).__name__})."
    elif symptom.crashes:
        problem = symptom.crashes[0]
        elsewhere = [p for p in problem.stack[:1] if p != (source.name, edit.line)]
        where = "".join(f" at {file}, line {line}" for file, line in elsewhere)
        seen = f" As it is, it stops{where}: {crashes.cause(problem)}."
    new = without_remarks(source.lines[edit.line - 1]).strip()
    reworded = (
        new
        and new != without_remarks(before[edit.module].lines[edit.line - 1]).strip()
        and not re.search("never imported|docstring", edit.advice)
    )
    checked = f"It was checked as `{new[:150]}`" if reworded else "It was checked with that mended"
    message = f"{'' if sure else 'most likely, '}{edit.advice}.{seen} {checked}."
    topic = "A slip: " + (
        "syntax" if isinstance(symptom, SyntaxError) else "a crash" if seen else "a wrong result"
    )
    return Finding(topic, message, urgent=bool(seen)).at(source.name, edit.line)


def _with_example(finding: Finding, unmended: Report, mended: Report) -> Finding:
    """A slip that gives wrong answers has a hand to show for it."""
    left = {f.hand for part in mended.parts for f in part.findings}
    for other in (f for part in unmended.parts for f in part.findings):
        if other.hand and other.hand not in left and not finding.urgent:
            return replace(finding, hand=other.hand, expected=other.expected, got=other.got)
    return finding
