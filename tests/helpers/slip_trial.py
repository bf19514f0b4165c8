"""Judging the checker on mistakes whose fix is known, for the suite and benchmarks/slips.py."""

import functools
import json
from itertools import cycle
from typing import NamedTuple

from helpers import typos
from helpers.corpus import checked
from helpers.support import ROOT, SOLUTION, VOICES
from pokerlab.assignment.settings import Assignment
from pokerlab.checker.reading.source import part_of

SUBMISSIONS = {"the root files": SOLUTION, **VOICES}


class Sample(NamedTuple):
    name: str  # Of the right submission that it is made from.
    files: dict
    slips: list


def visible_slips(seed, at_once=1):
    """Yield samples whose slips each show under plain Python, the submissions taking turns."""
    streams = {name: typos.slips(files, seed) for name, files in SUBMISSIONS.items()}
    for name in cycle(streams):
        right, slips = SUBMISSIONS[name], {}
        while len(slips) < at_once:
            slip = next(s for s in streams[name] if typos.breaks(right | {s.file: s.text}, right))
            slips[slip.file, slip.line] = slip
        yield Sample(name, with_slips(right, slips.values()), list(slips.values()))


def with_slips(files, slips):
    lines = {name: text.split("\n") for name, text in files.items()}
    for slip in slips:
        lines[slip.file][slip.line - 1] = slip.text.split("\n")[slip.line - 1]
    return {name: "\n".join(text) for name, text in lines.items()}


def other_mistakes():
    """Yield each misunderstanding in mistakes.json: what it is, and the sample that has it."""
    for row in json.loads((ROOT / "benchmarks" / "mistakes.json").read_bytes()):
        right = SUBMISSIONS[row["program"]]
        text = right[row["file"]].replace(row["old"], row["new"])
        yield row["what"], Sample(row["program"], right | {row["file"]: text}, [])


@functools.cache
def right_scores(name):
    return {part.name: part.score for part in checked(SUBMISSIONS[name]).parts}


def findings_in(report):
    return [finding for part in report["parts"] for finding in part["findings"]]


def shortcomings(sample, report):
    """List how a report, as JSON, falls short: "price", "line" and "right file"."""
    parts = [part_of(slip.file.removesuffix(".py")) for slip in sample.slips]
    files = [slip.file for slip in sample.slips]
    price = sum(
        Assignment().slip_price(part, files.count(file))
        for part, file in set(zip(parts, files, strict=True))
    )
    lost = {p["name"]: right_scores(sample.name)[p["name"]] - p["score"] for p in report["parts"]}
    places = {(finding.get("file"), finding.get("line")) for finding in findings_in(report)}
    faults = {
        "price": sum(lost.values()) > price + 0.001,
        "line": any((slip.file, slip.line) not in places for slip in sample.slips),
        "right file": any(points > 0 for part, points in lost.items() if part not in parts),
    }
    return [fault for fault, found in faults.items() if found]


def edits_shown(sample, report):
    """Yield each finding that shows an edit, and whether that gives back a line as it was."""
    for finding in findings_in(report):
        if "edit" in finding:
            right = SUBMISSIONS[sample.name][finding["file"]].split("\n")
            if len(right) == sample.files[finding["file"]].count("\n") + 1:
                right = [right[finding["line"] - 1]]
            yield finding, "".join(finding["edit"].split()) in ["".join(r.split()) for r in right]
