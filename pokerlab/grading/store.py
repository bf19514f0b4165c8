"""The output folder's memory: finished checks, and which files there are as pokerlab left them.

Format 1, in OUT/.pokerlab:
    written-1.txt     the SHA-256 of every output file ever written, one a line;
    results-1/*.json  a Report as dataclasses.asdict gives it, named for the files and the checker.
"""

import hashlib
import json
import sys
from dataclasses import asdict
from pathlib import Path

from pokerlab.assignment.rubric import POINTS
from pokerlab.assignment.settings import Assignment
from pokerlab.checker.bundle import package_files
from pokerlab.checker.findings import Finding, Part, Report
from pokerlab.checker.saving import save
from pokerlab.checker.submission import Submission


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


class Store:
    def __init__(self, out: Path, assignment: Assignment) -> None:
        self.out, self.assignment = out, assignment
        self._results = out / ".pokerlab" / "results-1"
        self._results.mkdir(parents=True, exist_ok=True)
        self._log = out / ".pokerlab" / "written-1.txt"
        self._log.touch()
        self._written = set(self._log.read_text(encoding="ascii", errors="replace").split())
        # Another checker may give another score, so nothing that it saved is used again.
        self._checker = _digest(repr((sys.version_info[:2], package_files(), assignment)).encode())

    def _result_path(self, submission: Submission) -> Path:
        key = ascii((self._checker, sorted(submission.files.items()), submission.flags))
        return self._results / f"{_digest(key.encode())}.json"

    def recall(self, submission: Submission) -> Report | None:
        try:
            return read_report(self._result_path(submission).read_bytes())
        except (FileNotFoundError, ValueError, LookupError, TypeError):
            return None

    def remember(self, submission: Submission, report: Report) -> None:
        save(self._result_path(submission), json.dumps(asdict(report)).encode(), lambda _: True)

    def write(self, name: str, content: bytes) -> str:
        """Write an output file, beside the old one if someone has edited that. Return its name."""
        if (digest := _digest(content)) not in self._written:
            self._written.add(digest)
            with self._log.open("a", encoding="ascii") as log:
                print(digest, file=log)
        (self.out / name).parent.mkdir(exist_ok=True)
        path = save(self.out / name, content, lambda old: _digest(old) in self._written)
        return path.relative_to(self.out).as_posix()


def read_report(content: bytes) -> Report:
    saved = json.loads(content)
    parts = [
        Part(
            part["name"],
            part["score"],
            part.get("max_score", POINTS[part["name"]]),
            [Finding(**finding) for finding in part["findings"]],
            part.get("checklist", {}),
        )
        for part in saved["parts"]
    ]
    return Report(
        parts,
        saved.get("review", saved.get("flags")),
        saved.get("runs", True),
        saved.get("provisional", False),
    )
