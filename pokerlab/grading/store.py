"""The results folder's memory, in stored format 2. docs/results.md describes it."""

import contextlib
import json
import sys
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from pokerlab.assignment.rubric import POINTS
from pokerlab.assignment.settings import Assignment
from pokerlab.checker.bundle import package_files
from pokerlab.checker.findings import Finding, Part, Report
from pokerlab.checker.saving import save
from pokerlab.checker.submission import Submission
from pokerlab.grading.records import Record, digest

FORMAT = 2
T = TypeVar("T")


@dataclass
class Memory:
    """class.json."""

    students: list[Record] = field(default_factory=list)
    settings: str = Assignment().to_json()
    overrides: dict[str, str] = field(default_factory=dict)
    gradebook: list[str] = field(default_factory=list)
    outputs: list[str] = field(default_factory=list)


class Store:
    def __init__(self, out: Path, assignment: Assignment) -> None:
        self.out, self.assignment = out, assignment
        self.home = out / ".pokerlab"
        self._log = self.home / "written-1.txt"
        # In the order of writing, which tells the newest of a format-1 folder's tables.
        self.written = dict.fromkeys(_read(self._log).decode("ascii", "replace").split())
        self._class = _read(self.home / "class.json")
        # Another checker may give another score, so nothing that it saved is used again.
        self._checker = digest((sys.version_info[:2], package_files(), assignment.to_json()))
        self.outputs: dict[str, str] = {}  # The name used in this run, by the usual name.

    def open(self) -> Memory | None:
        path = self.home / "class.json"
        if not path.exists():
            return None
        try:
            saved = json.loads(self._class)
            if (version := saved.pop("format")) == FORMAT:
                return Memory(**saved | {"students": [Record(**s) for s in saved["students"]]})
        except (ValueError, LookupError, TypeError, AttributeError):
            raise ValueError(
                f"{path} is damaged. Put back a copy, or grade every download into a new folder."
            ) from None
        raise ValueError(f"{self.out} is in format {version}, which needs a newer pokerlab")

    def commit(self, memory: Memory) -> None:
        if _read(self.home / "class.json") != self._class:
            raise ValueError(f"another run changed {self.out} meanwhile; run this one again")
        students = [vars(record) for record in memory.students]
        self._class = json.dumps({"format": FORMAT, **vars(memory), "students": students}).encode()
        self._put("class.json", self._class)

    def _put(self, name: str, content: bytes) -> None:
        (self.home / name).parent.mkdir(parents=True, exist_ok=True)
        save(self.home / name, content, lambda _: True)

    def keep(self, content: bytes) -> str:
        name = digest(content)
        self._put(f"files-2/{name}", content)
        return name

    def fetch(self, name: str) -> bytes:
        content = _read(self.home / "files-2" / name)
        if digest(content) != name:
            raise ValueError("a saved file is missing or damaged; give its download again")
        return content

    def submission(self, record: Record) -> Submission:
        files = {module: (name, self.fetch(sha)) for module, (name, sha) in record.files.items()}
        return Submission(files, list(record.remarks))

    def cached(
        self, name: str, compute: Callable[[], object], read: Callable[[Any], T]
    ) -> tuple[T, bool]:
        """Give a saved value, or else compute and save it; and say whether it was saved."""
        with contextlib.suppress(ValueError, LookupError, TypeError, AttributeError):
            return read(json.loads(_read(self.home / name))), True
        content = json.dumps(compute()).encode()
        self._put(name, content)
        return read(json.loads(content)), False

    def report(
        self, record: Record, check: Callable[[Submission, Assignment], Report]
    ) -> tuple[Report, bool]:
        name = f"results-2/{digest((self._checker, record.version, record.remarks))}.json"
        return self.cached(
            name, lambda: asdict(check(self.submission(record), self.assignment)), read_report
        )

    def write(self, name: str, content: bytes) -> str:
        """Write an output file, beside the old one if someone has edited that. Return its name."""
        if (sha := digest(content)) not in self.written:
            self.written[sha] = None
            self.home.mkdir(parents=True, exist_ok=True)
            with self._log.open("a", encoding="ascii") as log:
                print(sha, file=log)
        path = self.out / name
        if not path.parent.is_dir():
            path.parent.mkdir(parents=True)
        used = save(path, content, self.is_ours).name
        self.outputs[name] = name.removesuffix(path.name) + used
        return self.outputs[name]

    def is_ours(self, content: bytes) -> bool:
        return digest(content) in self.written

    def sweep(self, earlier: list[str]) -> None:
        """Remove what an earlier run wrote and this one did not, unless it has been edited."""
        current = {name.casefold() for name in self.outputs.values()}
        for path in (self.out / name for name in earlier if name.casefold() not in current):
            if path.is_file() and self.is_ours(path.read_bytes()):
                path.unlink()
                with contextlib.suppress(OSError):
                    path.parent.rmdir()


def _read(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except FileNotFoundError:
        return b""


def read_report(saved: dict[str, Any]) -> Report:
    parts = [
        Part(
            part["name"],
            part["score"],
            part["max_score"] if "max_score" in part else POINTS[part["name"]],
            [Finding(**finding) for finding in part["findings"]],
            part.get("checklist", {}),
        )
        for part in saved["parts"]
    ]
    return Report(
        parts,
        saved["review"] if "review" in saved else saved["flags"],
        saved.get("runs", True),
        saved.get("provisional", False),
    )
