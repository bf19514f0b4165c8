"""The grade command, and check as a teacher runs it."""

import os
import sys
from argparse import Namespace
from importlib.util import find_spec

from pokerlab.assignment.settings import Assignment
from pokerlab.checker.running import sandbox
from pokerlab.cli import student
from pokerlab.cli.terminal import progress
from pokerlab.grading.downloads.finding import load_one
from pokerlab.grading.sites import SITES
from pokerlab.grading.sites.site import PLAIN

_LIBRARIES = ("jinja2", "pygments", "charset_normalizer", "filelock")
_RISK = """\
grade runs students' code, and this machine's kernel cannot isolate it.
pokerlab's own guard stops careless code, but a determined student could get past it, and then
read or change your files and reach the network."""


def check(options: Namespace, assignment: Assignment) -> int:
    """Unlike check.pyz, this understands the file names that course sites give."""
    return student.check(options, assignment, load_one)


def grade(options: Namespace, assignment: Assignment) -> int:
    if missing := [name for name in _LIBRARIES if not find_spec(name)]:
        raise ValueError(f"grade needs {', '.join(missing)}. In the clone, run: pip install .")
    # These are imported here so that check works without the libraries.
    from pokerlab.cli.summary import summary
    from pokerlab.grading import term
    from pokerlab.grading.folder.inputs import Given

    given = Given(
        downloads=tuple(options.paths),
        forget=tuple(options.forget),
        site=None if options.site is None else _site_named(options.site),
        settings=assignment if options.settings else None,
        settings_name=options.settings.name if options.settings else "",
        gradebook=options.gradebook,
        column=options.column,
        scale=options.scale,
    )
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    with term.grade_class(
        out=options.out,
        given=given,
        jobs=options.jobs or cores or 1,
        confirm_no_sandbox=lambda: None if options.no_sandbox else _confirm_no_sandbox(),
        show_progress=lambda finished, count: progress(finished, "students", count, always=True),
    ) as run:
        print(*summary(run, options.out), sep="\n", flush=True)
    return 1 if run.results.causes else 0


def _site_named(typed: str) -> str:
    sites = {name.lower(): name for name in (*sorted(SITES), PLAIN)}
    if typed.lower() not in sites:
        raise ValueError(f"--site must be one of {', '.join(sites)}, not {typed!r}")
    return sites[typed.lower()]


def _confirm_no_sandbox() -> None:
    """Explain the risk, and raise ValueError unless the teacher accepts it at a prompt."""
    print(_RISK, sandbox.why_unprotected(), sep="\n", file=sys.stderr)
    if sys.stdin and sys.stdin.isatty() and sys.stderr.isatty():
        prompt = "Grade anyway? This results folder will not ask you again on this machine. [y/N] "
        print(prompt, end="", file=sys.stderr, flush=True)
        if sys.stdin.readline().strip().lower() in ("y", "yes"):
            return
    raise ValueError("nothing was run. To accept the risk, repeat the command with --no-sandbox.")
