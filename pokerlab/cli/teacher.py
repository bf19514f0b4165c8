"""grade, and check as a teacher has it."""

import os
import shutil
from argparse import Namespace
from collections.abc import Iterator, Sequence
from importlib.util import find_spec
from typing import TYPE_CHECKING

from pokerlab.assignment.settings import Assignment
from pokerlab.checker import sandbox
from pokerlab.cli import student
from pokerlab.cli.terminal import progress, warn
from pokerlab.grading.downloads import load_one
from pokerlab.grading.sites import SITES
from pokerlab.grading.sites.site import PLAIN
from pokerlab.text import printable

if TYPE_CHECKING:
    from pokerlab.grading.results import Run
    from pokerlab.grading.term import Finished

_SHOWN = 20  # Lines of one list.
_LIBRARIES = ("jinja2", "pygments", "charset_normalizer")
_WITHOUT_BUBBLEWRAP = {
    "nobody": "Students' code runs as the user 'nobody', with limits on time, memory and output; "
    "it can reach the network and any file that every user can.",
    "limits": "Students' code runs with limits on time, memory and output only: it can read and "
    "change your files, and reach the network.",
}


def check(options: Namespace, assignment: Assignment) -> int:
    """Unlike check.pyz, this knows the course sites' names."""
    return student.check(options, assignment, load_one)


def grade(options: Namespace, assignment: Assignment) -> int:
    if missing := [name for name in _LIBRARIES if not find_spec(name)]:
        raise ValueError(f"grade needs {', '.join(missing)}. In the clone, run: pip install .")
    from pokerlab.grading import term  # check starts without it.

    sites = {name.lower(): name for name in (*sorted(SITES), PLAIN)}
    if options.site is not None and options.site.lower() not in sites:
        raise ValueError(f"--site must be one of {', '.join(sites)}, not {options.site!r}")
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    request = term.Request(
        out=options.out,
        jobs=options.jobs or cores or 1,
        downloads=options.paths,
        forget=options.forget,
        site=options.site and sites[options.site.lower()],
        settings=assignment if options.settings else None,
        gradebook=options.gradebook,
        column=options.column,
        scale=options.scale,
    )
    with term.grade_class(request, _watch) as run:
        needs = [str(flag) for flag in run.results.flags]
        needs += [f"{one.student.who}: {flag}" for one in run.results.grades for flag in one.flags]
        print(*map(printable, _summary(run, needs, options.out)), sep="\n", flush=True)
    return int(bool(needs))


def _watch(finished: "Finished", count: int) -> "Finished":
    if sandbox.isolation() != "bubblewrap":
        cause = "bubblewrap is missing."
        if shutil.which("bwrap"):
            cause = (
                f"bubblewrap does not work here ({sandbox.bubblewraps_reason()}). It needs user "
                "namespaces: on Ubuntu 24.04 allow them with `sudo sysctl "
                "kernel.apparmor_restrict_unprivileged_userns=0`, and in a container grade outside."
            )
        warn(f"{cause} {_WITHOUT_BUBBLEWRAP[sandbox.isolation()]}")
    return progress(finished, "students", count, always=True)


def _summary(run: "Run", needs: list[str], out: object) -> Iterator[str]:
    from pokerlab.grading.copies import groups  # check starts without it.

    results = run.results
    graded = sum(one.total is not None for one in results.grades)
    saved = f" {run.recalled} used a saved result for the same files." * bool(run.recalled)
    yield f"Graded {graded} of {len(results.grades)} students.{saved}"
    yield from run.notes
    yield "Downloads, in order:"
    for number, download in enumerate(results.downloads, 1):
        yield from (f"  {number}. {download.name}{at}: {how}." for at, how in download.decisions)
    if overrides := sum(len(one.student.overrides) for one in results.grades):
        yield f"Applied from overrides.csv: {overrides}."
    if run.changes is not None:
        changes = _listed("Changes since the last run", run.changes)
        yield from changes or ["Nothing changed since the last run."]
    yield from _listed("Needs a person", needs)
    alike = ["; ".join(one.who for one in group.students) for group in groups(run.likenesses)]
    for one, own in run.likenesses.items():
        alike += [f"{one.who}: {likeness}" for likeness in own if not likeness.is_a_pair]
    yield from _listed("Work that is alike, at no cost in points", alike)
    yield from _listed(results.absent_heading, results.absent_names)
    replaced = [
        f"{one.student.who} had {old}, and gets {one.cell}." for one, old in results.replaced
    ]
    yield from _listed("Grades on the site that the upload would replace", replaced)
    for usual, used in run.renamed.items():
        yield f"{usual} was edited, so it is kept as it is. The new one is {used}."
    if run.renamed:
        yield "Such edits reach no other file. Scores and comments in overrides.csv reach them all."
    table, report = (run.renamed.get(name, name) for name in ("grades.csv", "report.html"))
    yield f"Wrote {table}, {report} and feedback/ in {out}"
    yield from (f"  {line}" for line in run.uploads)


def _listed(heading: str, lines: Sequence[str]) -> list[str]:
    rest = ["... and the rest are in the report."] if len(lines) > _SHOWN else []
    shown = [f"  {line}" for line in [*lines[:_SHOWN], *rest]]
    return [f"{heading} ({len(lines)}):", *shown] if lines else []
