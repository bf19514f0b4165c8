"""Judging the checker on generated typing slips, for the suite and for benchmarks/slips.py."""

import functools
from itertools import cycle

import typos
from corpus import checked
from support import SOLUTION, VOICES

from pokerlab.assignment.settings import Assignment
from pokerlab.checker.scoring import part_of

SUBMISSIONS = {"the root files": SOLUTION, **VOICES}


def visible_slips(seed):
    """Yield a submission's name and a slip that shows under plain Python, taking turns."""
    streams = {name: typos.slips(files, seed) for name, files in SUBMISSIONS.items()}
    for name in cycle(streams):
        files = SUBMISSIONS[name]
        yield name, next(s for s in streams[name] if typos.breaks(files | {s.file: s.text}, files))


@functools.cache
def right_scores(name):
    return {part.name: part.score for part in checked(SUBMISSIONS[name]).parts}


def shortcomings(name, slip, report):
    """List how a report, as JSON, falls short: "price", "line" and "right file"."""
    part = part_of(slip.file.removesuffix(".py"))
    lost = {p["name"]: right_scores(name)[p["name"]] - p["score"] for p in report["parts"]}
    places = {(f.get("file"), f.get("line")) for p in report["parts"] for f in p["findings"]}
    faults = {
        "price": sum(lost.values()) > Assignment().slip_price(part, 1) + 0.001,
        "line": (slip.file, slip.line) not in places,
        "right file": any(points > 0 for other, points in lost.items() if other != part),
    }
    return [fault for fault, found in faults.items() if found]
