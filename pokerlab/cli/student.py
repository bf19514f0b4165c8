"""The check and submit commands."""

import json
import re
from argparse import Namespace
from collections.abc import Callable, Collection
from pathlib import Path

from pokerlab.assignment.settings import Assignment
from pokerlab.assignment.starter import LAUNCHER
from pokerlab.checker import check as checker
from pokerlab.checker.findings import Report
from pokerlab.checker.output.saving import save
from pokerlab.checker.output.text_report import WIDTH, render
from pokerlab.checker.packaging.bundle import zipped
from pokerlab.checker.reading import roles
from pokerlab.checker.reading.archives import CLUTTER
from pokerlab.checker.reading.source import Source
from pokerlab.checker.reading.submission import Submission, load
from pokerlab.cli.terminal import show, wants_colour, warn, width, working
from pokerlab.text import printable, some

_NOT_DATA = re.compile(r"(?i)^\.|^assignment\.(md|html)$|\.(py|py\.txt|pyz|zip)$")


def _text(report: Report, options: Namespace) -> str:
    return render(report, not options.all, wants_colour(), width(WIDTH))


def check(
    options: Namespace,
    assignment: Assignment,
    load: Callable[[Path, Collection[str]], Submission] = load,
) -> int:
    submission = load(options.path, assignment.files)
    with working() as tell:
        report = checker.check(submission, assignment, tell=tell)
    if options.json:
        print(json.dumps(report.to_json()))
    else:
        show(_text(report, options))
    for warning in submission.warnings:
        warn(warning)
    return int(report.score < report.max_score)


def submit(options: Namespace, assignment: Assignment) -> int:
    if options.folder.is_file():
        raise ValueError(f"{options.folder} is a file; submit packs the folder that you work in")
    everything = load(options.folder, assignment.files).files
    assigned = roles.assign({module: Source.read(*file) for module, file in everything.items()})
    names = {assigned[module].name for module in roles.needed(assigned, assignment.files)}
    packed = {module: file for module, file in everything.items() if file[0] in names}
    with working() as tell:
        report = checker.check(Submission(packed, []), assignment, tell=tell)
    show(_text(report, options) + "\n")
    path = save(options.folder / assignment.zip_name, zipped(dict(sorted(packed.values()))))
    if missing := [f"{module}.py" for module in assignment.files if module not in assigned]:
        print(f"Warning: the zip is missing {', '.join(missing)}.")
    if extra := [name for name, _ in everything.values() if name not in (*names, LAUNCHER)]:
        print(printable(f"Left out, since none of your files imports it: {', '.join(extra)}."))
    if others := _other_files(options.folder):
        print(printable(f"Left out, since only .py files are submitted and run: {some(others)}."))
    print(printable(f"Hand in {path}. It scores {report.score}/{report.max_score}."))
    return int(report.score < report.max_score)


def _other_files(folder: Path) -> list[str]:
    """List the student's own files that are not code. The starter's and earlier zips are not."""
    names = sorted(path.name for path in folder.iterdir() if path.is_file())
    return [name for name in names if not (_NOT_DATA.search(name) or CLUTTER.fullmatch(name))]
