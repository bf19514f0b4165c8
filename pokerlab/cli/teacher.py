"""grade, and check as a teacher has it."""

import os
import shutil
from argparse import Namespace
from importlib.util import find_spec
from typing import TYPE_CHECKING

from pokerlab.assignment.settings import Assignment
from pokerlab.checker import sandbox
from pokerlab.cli import student
from pokerlab.cli.terminal import progress, warn
from pokerlab.grading.downloads.finding import load_one
from pokerlab.grading.sites import SITES
from pokerlab.grading.sites.site import PLAIN

if TYPE_CHECKING:
    from pokerlab.grading.term import Finished

_LIBRARIES = ("jinja2", "pygments", "charset_normalizer", "filelock")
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
    # check starts without these.
    from pokerlab.cli.summary import summary
    from pokerlab.grading import term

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
        settings_name=options.settings.name if options.settings else "",
        gradebook=options.gradebook,
        column=options.column,
        scale=options.scale,
    )
    with term.grade_class(request, _watch) as run:
        print(*summary(run, options.out), sep="\n", flush=True)
    return int(bool(run.results.questions))


def _watch(finished: "Finished", count: int) -> "Finished":
    if not sandbox.has_kernel_protection():
        cause = "bubblewrap is missing."
        if shutil.which("bwrap"):
            cause = (
                f"bubblewrap does not work here ({sandbox.bubblewraps_reason()}). It needs user "
                "namespaces: on Ubuntu 24.04 allow them with `sudo sysctl "
                "kernel.apparmor_restrict_unprivileged_userns=0`, and in a container grade outside."
            )
        warn(f"{cause} {_WITHOUT_BUBBLEWRAP[sandbox.isolation()]}")
    return progress(finished, "students", count, always=True)
