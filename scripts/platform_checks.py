#!/usr/bin/env python3
"""Do what a student and a teacher do, with this Python, and fail if any result is not as expected.

It needs pokerlab's libraries, and no test tools. Any arguments name the samples to grade, from
MISBEHAVIOUR, SLIPS and AS_PYTHON_RUNS_IT in the tests.
"""

import csv
import json
import re
import sys
import tempfile
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
sys.path[:0] = [str(ROOT), str(ROOT / "tests")]

from helpers import guard_cases  # noqa: E402
from helpers.corpus import MISBEHAVIOUR, edited  # noqa: E402
from helpers.slip_corpus import AS_PYTHON_RUNS_IT, SLIPS  # noqa: E402
from helpers.support import FIVE_CARD_COUNTS, SOLUTION, pokerlab, python, under, write  # noqa: E402

STARTERS_SCORE = 7
# Name: the edits, the points lost in all, and words to look for in the feedback.
SAMPLES = {
    name: (edits, sum(lost.values()), words) for name, (edits, lost, words) in MISBEHAVIOUR.items()
}
SAMPLES |= {
    name: ([*edits, slip], price, words) for name, (edits, slip, price, words) in SLIPS.items()
}
SAMPLES |= {name: (edits, 0, "100/100") for name, edits in AS_PYTHON_RUNS_IT.items()}
FEW = ["endless operation", "runaway memory", "hard exit on import", "child process"]
FEW += ["no colon", "the machine"]


def output_of(done):
    if done.returncode not in (0, 1) or "Traceback" in done.stderr:
        sys.exit(f"{done.args} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def as_a_student(parent):
    """Yield each check: its name, what happened, and what should have."""
    output_of(pokerlab("starter", "départ é", cwd=parent))
    folder = parent / "départ é"
    report = json.loads(output_of(python("check.pyz", "--json", cwd=folder)))
    yield "the starter", report["score"], STARTERS_SCORE
    write(folder, SOLUTION)
    yield "unittest", python("-m", "unittest", cwd=folder).returncode, 0
    printed = output_of(python("test3.py", cwd=folder))
    yield "test3.py", re.findall(r"(?m)^(.*): \d+$", printed), list(FIVE_CARD_COUNTS)
    printed = output_of(python("check.pyz", "submit", cwd=folder))
    yield "submit", printed.splitlines()[0], "Score: 100/100"
    with zipfile.ZipFile(folder / "project4.zip") as archive:
        packed = {name: archive.read(name).decode() for name in archive.namelist()}
    yield "the zip", packed, SOLUTION


def as_a_teacher(names, folder):
    for number, name in enumerate(names):
        write(folder, under(f"class/élève {number:03}/", edited(*SAMPLES[name][0])))
    output_of(pokerlab("grade", "class", "--out", "out", "--no-sandbox", cwd=folder))
    with open(folder / "out" / "grades.csv", encoding="utf-8-sig") as file:
        rows = sorted(csv.DictReader(file), key=lambda row: row["student"])
    for name, row in zip(names, rows, strict=True):
        _, lost, words = SAMPLES[name]
        feedback = " ".join((folder / "out" / row["feedback"]).read_text(encoding="utf-8").split())
        has_the_words = " ".join(words.split()) in feedback
        yield name, (row["total"], has_the_words), (f"{round(100 - lost, 2):g}", True)


def main(names):
    with tempfile.TemporaryDirectory() as name:
        checks = [*as_a_student(Path(name)), *as_a_teacher(names, Path(name))]
    checks.append(("the guard", guard_cases.surprises(), {}))
    failures = [(name, got, expected) for name, got, expected in checks if got != expected]
    for name, got, expected in failures:
        print(f"{name}:\n  got      {got!a}\n  expected {expected!a}")
    print(f"{len(checks) - len(failures)} of {len(checks)} checks pass on {sys.platform}.")
    return bool(failures)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:] or FEW))
