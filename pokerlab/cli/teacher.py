"""grade."""

import os
from argparse import Namespace
from contextlib import closing

from pokerlab.assignment.settings import Assignment
from pokerlab.checker import sandbox
from pokerlab.checker.archives import listing
from pokerlab.cli.terminal import progress, warn
from pokerlab.grading.outputs import write_all
from pokerlab.grading.run import grade_all
from pokerlab.grading.sites import roster
from pokerlab.grading.store import Store
from pokerlab.text import printable


def grade(options: Namespace, assignment: Assignment) -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    if options.out.resolve() == options.path.resolve():
        raise ValueError("--out must differ from the folder of submissions")
    with listing(options.path, leaving_out=options.out) as entries:
        students, strays = roster(entries)
        if not students:
            raise ValueError(
                f"{options.path}: found no students. Give the course site's download, or a folder "
                "with a folder or zip for each. For one submission, use pokerlab check."
            )
        if sandbox.isolation() != "bubblewrap":
            warn(sandbox.DESCRIPTIONS[sandbox.isolation()])
        store = Store(options.out, assignment)
        with closing(grade_all(students, store, options.jobs or cores or 1)) as finished:
            by_place = dict(progress(finished, "students", len(students), always=True))
    rows = [by_place[place] for place in sorted(by_place)]
    written = write_all(rows, strays, store)

    graded, recalled = sum(bool(row.report) for row in rows), sum(row.recalled for row in rows)
    lines = [f"Graded {graded} of {len(rows)} students."]
    lines[0] += f" {recalled} used a saved result for the same files." * bool(recalled)
    review = [
        f"{row.student.name} {row.student.id}".strip() + f": {' '.join(row.flags)}"
        for row in rows
        if row.flags
    ]
    review += [f"{name}: this file belongs to no student." for name in strays]
    if review:
        lines += [f"Needs a person ({len(review)}):", *(f"  {line}" for line in review[:20])]
        lines += ["  ... and the rest are in the report."] * (len(review) > 20)
    for usual, used in written.items():
        if usual != used:
            lines.append(f"{usual} was edited, so it is kept as it is. The new one is {used}.")
    lines.append(
        f"Wrote {written['grades.csv']}, {written['report.html']} and feedback/ in {options.out}"
    )
    print(*map(printable, lines), sep="\n")
    return int(bool(review))
