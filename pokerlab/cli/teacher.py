"""grade, and check as a teacher has it."""

import os
from argparse import Namespace
from collections.abc import Iterator
from typing import TYPE_CHECKING

from pokerlab.assignment.settings import Assignment
from pokerlab.checker import sandbox
from pokerlab.cli import student
from pokerlab.cli.terminal import progress, warn
from pokerlab.grading.downloads import load_one
from pokerlab.grading.sites import PLAIN, SITES
from pokerlab.text import printable, some

if TYPE_CHECKING:
    from pokerlab.grading.term import Finished, Outcome

_SHOWN = 20  # Lines of one list.


def check(options: Namespace, assignment: Assignment) -> int:
    """Unlike check.pyz, this knows the course sites' names."""
    return student.check(options, assignment, load_one)


def grade(options: Namespace, assignment: Assignment) -> int:
    from pokerlab.grading import term  # check starts without it.

    sites = {name.lower(): name for name in (*SITES, PLAIN)}
    if options.site is not None and options.site.lower() not in sites:
        raise ValueError(f"--site must be one of {', '.join(sites)}, not {options.site!r}")
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    request = term.Request(
        options.paths,
        options.out,
        options.jobs or cores or 1,
        options.site and sites[options.site.lower()],
        options.gradebook,
        options.column,
    )
    outcome = term.grade(request, assignment, _watch)
    needs = [f"{row.who}: {' '.join(row.flags)}" for row in outcome.rows if row.flags]
    needs += [f"{name}: this belongs to no student." for name in outcome.overview.strays]
    needs[:0] = outcome.problems
    written = outcome.written
    lines = [
        *_summary(outcome),
        *_listed("Needs a person", needs),
        *_listed(
            "Work that is alike, at no cost in points",
            [f"{row.who}: {' '.join(row.likenesses)}" for row in outcome.rows if row.likenesses],
        ),
        *_listed(outcome.overview.absent_heading, outcome.overview.absent),
        *_edits(written),
        f"Wrote {written['grades.csv']}, {written['report.html']} and feedback/ in {options.out}",
        *(f"  {line}" for line in outcome.uploads),
    ]
    print(*map(printable, lines), sep="\n")
    return int(bool(needs))


def _watch(finished: "Finished", count: int) -> "Finished":
    if sandbox.isolation() != "bubblewrap":
        warn(sandbox.DESCRIPTIONS[sandbox.isolation()])
    return progress(finished, "students", count, always=True)


def _summary(outcome: "Outcome") -> Iterator[str]:
    rows = outcome.rows
    graded = f"Graded {sum(row.total is not None for row in rows)} of {len(rows)} students."
    recalled = sum(row.recalled and row.total is not None for row in rows)
    yield f"{graded} {recalled} used a saved result for the same files." if recalled else graded
    yield from (f"Read {decision}" for decision in outcome.decisions)
    if earlier := [row.who for row in rows if row.earlier and not row.member.outdated]:
        yield f"Kept from an earlier download ({len(earlier)}): {some(earlier)}."
    if newer := [row.who for row in rows if row.member.outdated]:
        yield f"Kept, as newer than what this download has ({len(newer)}): {some(newer)}."
    if overrides := sum(len(row.overrides) for row in rows):
        yield f"Applied from overrides.csv: {overrides}."
    if not outcome.first_run:
        changes = _listed("Changes since the last run", outcome.overview.changes)
        yield from changes or ["Nothing changed since the last run."]


def _listed(heading: str, lines: list[str]) -> list[str]:
    rest = ["... and the rest are in the report."] if len(lines) > _SHOWN else []
    shown = [f"  {line}" for line in lines[:_SHOWN] + rest]
    return [f"{heading} ({len(lines)}):", *shown] if lines else []


def _edits(written: dict[str, str]) -> Iterator[str]:
    edited = {usual: used for usual, used in written.items() if usual != used}
    for usual, used in edited.items():
        yield f"{usual} was edited, so it is kept as it is. The new one is {used}."
    if edited:
        yield "Such edits reach no other file. Scores and comments in overrides.csv reach them all."
