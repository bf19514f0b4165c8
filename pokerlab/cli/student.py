"""check and submit."""

import json
from argparse import Namespace
from collections.abc import Callable
from pathlib import Path

from pokerlab.assignment.settings import Assignment
from pokerlab.checker import check as checker
from pokerlab.checker.bundle import zipped
from pokerlab.checker.feedback import render
from pokerlab.checker.saving import save
from pokerlab.checker.submission import Submission, load
from pokerlab.cli.terminal import wants_colour, warn
from pokerlab.text import printable


def check(
    options: Namespace, assignment: Assignment, load: Callable[[Path], Submission] = load
) -> int:
    submission = load(options.path)
    report = checker.check(submission, assignment)
    if options.json:
        print(json.dumps(report.to_json()))
    else:
        print(render(report, brief=not options.all, colour=wants_colour()), end="")
    for flag in submission.flags:
        warn(flag)
    return int(report.score < report.max_score)


def submit(options: Namespace, assignment: Assignment) -> int:
    if options.folder.is_file():
        raise ValueError(f"{options.folder} is a file; submit packs the folder that you work in")
    everything = load(options.folder)
    submission = everything.seven_files()
    report = checker.check(submission, assignment)
    print(render(report, brief=not options.all, colour=wants_colour()))
    path = save(
        options.folder / assignment.zip_name, zipped(dict(sorted(submission.files.values())))
    )
    if missing := [f"{module}.py" for module in assignment.files if module not in submission.files]:
        print(f"Warning: the zip is missing {', '.join(missing)}.")
    if extra := [
        name for module, (name, _) in everything.files.items() if module not in assignment.files
    ]:
        print(printable(f"Left out, and not part of the score above: {', '.join(extra)}."))
    print(printable(f"Hand in {path}. It scores {report.score}/{report.max_score}."))
    return int(report.score < report.max_score)
