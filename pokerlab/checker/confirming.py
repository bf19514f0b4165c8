"""Saying of a student's files only what they do.

The score comes from runs in which lines are set aside and wrong methods stood in for. So each
answer, crash and tick is tried again with just the shown edits made. One that is not seen there
says what it rests on, and a tick that is not seen there is taken away.
"""

from collections.abc import Mapping
from dataclasses import replace
from itertools import takewhile

from pokerlab.checker import as_written
from pokerlab.checker.analysis.answers import sort_out
from pokerlab.checker.findings import Finding, Kind, Part, Report
from pokerlab.checker.jobs import Runs, task_of
from pokerlab.checker.observer import Seen
from pokerlab.checker.probe.protocol import LIBRARY, TESTS
from pokerlab.checker.scoring import deductions as scoring
from pokerlab.checker.scoring.deductions import Condition
from pokerlab.checker.source import Source, Sources
from pokerlab.text import some

_MOST_CONDITIONS = 3


def confirmed(report: Report, mended: scoring.Mended, runs: Runs) -> Report:
    library = runs.observe(mended.sources, [LIBRARY])[LIBRARY]
    # An unreadable file defines nothing.
    shown = {
        m: Source(source.name, "") if source.error else source for m, source in mended.shown.items()
    }
    parts = []
    for part in report.parts:
        conditions = _conditions(part.name, library, mended.unshown)
        if conditions and (part.checklist or any(_is_a_claim(f, part) for f in part.findings)):
            part = _confirmed(part, shown, conditions, bool(library.stood_in), runs)
        parts.append(part)
    return replace(report, parts=parts)


def _conditions(
    part: str, library: Seen, unshown: Mapping[str, list[Condition]]
) -> list[Condition]:
    """List what differs from the student's files, in the runs that a part was judged by."""
    if part == "card":
        made = [_a_right(what) for what in library.stood_in if what == "Card"]
        return [*made, *unshown.get(library.job.homes["card"], [])]
    others = [module for module in unshown if task_of(module) == LIBRARY and module != part]
    found = [condition for module in others for condition in unshown[module]]
    for place in (problems[0].stack[-1] for problems in library.imports.values() if problems):
        found.append(Condition(f"line {place.line} of {place.file} set aside", *place))
    found += map(_a_right, library.stood_in)
    if part in TESTS and not (found or as_written.is_right(library)):
        found.append(_a_right("classify"))
    if part == "test3" and not found:  # In a real run, the rarest may not come up.
        found.append(Condition("hands of every type among those dealt"))
    return list(dict.fromkeys([*found, *unshown.get(part, [])]))


def _a_right(what: str) -> Condition:
    return Condition(f"a right `{what}` in place of yours")


def _is_a_claim(finding: Finding, part: Part) -> bool:
    """Say whether it tells what the code gave, or how it crashed."""
    is_a_comparison = part.name == "card" and finding.kind == Kind.WRONG
    return bool(finding.hand or finding.crash or is_a_comparison)


def _confirmed(
    part: Part, shown: Sources, conditions: list[Condition], is_stood_in_for: bool, runs: Runs
) -> Part:
    task = task_of(part.name)
    # Where nothing had to be stood in for, the run that the search began with may do.
    seen = runs.observe(shown, [task], unaided=task != LIBRARY or is_stood_in_for)[task]
    can_classify = task == LIBRARY and not (seen.stood_in or any(seen.imports.values()))
    answers = sort_out(seen)
    misses = [*answers.misses, *(miss for habit in answers.habitual.values() for miss in habit)]

    def is_seen(finding: Finding) -> bool:
        place = finding.file, finding.line
        alike = [one for one in seen.first_problems() if one.evidence == finding.crash]
        if finding.crash and not any(place in one.stack or not one.stack for one in alike):
            return False
        if finding.hand:
            return can_classify and any(
                (m.hand, m.shown) == (finding.hand, finding.got) for m in misses
            )
        if finding.crash:
            return True
        return finding in scoring.verdicts(shown, {LIBRARY: seen}, runs.assignment)["card"].findings

    findings = []
    unshown_lines = {(one.file, one.line) for one in conditions if one.line}
    for finding in part.findings:
        # What a line gives after a change that the student is not shown is of no use to them.
        is_ours = finding.kind == Kind.WRONG and (finding.file, finding.line) in unshown_lines
        if not _is_a_claim(finding, part) or is_seen(finding):
            findings.append(finding)
        elif not is_ours:
            findings.append(_on_condition(finding, conditions))
    works = {case.name for case in answers.tried} - {miss.case.name for miss in misses}
    ticks = {case: tick and can_classify and case in works for case, tick in part.checklist.items()}
    return replace(part, findings=findings, checklist=ticks)


def _on_condition(finding: Finding, conditions: list[Condition]) -> Finding:
    """It is no longer a counterexample to type in, so its hand moves into the words."""
    # A slip's crash was met before it, or any later one, was mended.
    if finding.kind in (Kind.SLIP, Kind.SET_ASIDE):
        place = finding.file, finding.line
        conditions = list(takewhile(lambda one: (one.file, one.line) != place, conditions))
    words = some([one.words for one in conditions], _MOST_CONDITIONS)
    answer = f"{finding.call} gives {finding.got}, not {finding.expected}. " if finding.hand else ""
    message = f"With {words}: {answer}{finding.message}" if words else finding.message
    return replace(finding, message=message, hand=None, expected=None, got=None)
