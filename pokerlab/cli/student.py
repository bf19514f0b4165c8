"""starter, check and submit."""

import json
from argparse import Namespace

from pokerlab.checker import check as checker
from pokerlab.checker.bundle import write_starter, zipped
from pokerlab.checker.feedback import render
from pokerlab.checker.findings import MAX_SCORE, REQUIRED
from pokerlab.checker.saving import save
from pokerlab.checker.submission import load
from pokerlab.cli.terminal import wants_colour, warn
from pokerlab.text import printable


def starter(options: Namespace) -> int:
    names = write_starter(options.folder)
    print(printable(f"Wrote {len(names)} files in {options.folder}."))
    print("Students read assignment.md, and run this there to see their score: python3 check.pyz")
    return 0


def check(options: Namespace) -> int:
    submission = load(options.path)
    report = checker.check(submission)
    if options.json:
        print(json.dumps(report.to_json()))
    else:
        print(render(report, brief=not options.all, colour=wants_colour()), end="")
    for flag in submission.flags:
        warn(flag)
    return int(report.score < MAX_SCORE)


def submit(options: Namespace) -> int:
    if options.folder.is_file():
        raise ValueError(f"{options.folder} is a file; submit packs the folder that you work in")
    everything = load(options.folder)
    submission = everything.seven_files()
    report = checker.check(submission)
    print(render(report, brief=not options.all, colour=wants_colour()))
    path = save(options.folder / "project4.zip", zipped(dict(sorted(submission.files.values()))))
    if missing := [f"{module}.py" for module in REQUIRED if module not in submission.files]:
        print(f"Warning: the zip is missing {', '.join(missing)}.")
    if extra := [name for module, (name, _) in everything.files.items() if module not in REQUIRED]:
        print(printable(f"Left out, and not part of the score above: {', '.join(extra)}."))
    print(printable(f"Hand in {path}. It scores {report.score}/{MAX_SCORE}."))
    return int(report.score < MAX_SCORE)
