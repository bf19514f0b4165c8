"""Packing the seven files to hand in."""

import itertools
from pathlib import Path

from pokerlab.course.bundle import zipped
from pokerlab.course.findings import REQUIRED
from pokerlab.course.submission import Submission


def seven_files(submission: Submission) -> Submission:
    return Submission({m: file for m, file in submission.files.items() if m in REQUIRED}, [])


def pack(submission: Submission, folder: Path) -> Path:
    """Write project4.zip, or project4-2.zip and so on if a different one is already there."""
    content = zipped(dict(sorted(submission.files.values())))
    for number in itertools.count(1):
        path = folder / ("project4.zip" if number == 1 else f"project4-{number}.zip")
        if not path.exists():
            with path.open("xb") as file:
                file.write(content)
        if path.is_file() and path.read_bytes() == content:
            break
    return path
