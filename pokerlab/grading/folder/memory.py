"""The contents of .pokerlab/class.json, in stored format 6. The field names are its keys."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from pokerlab.assignment.rubric import Score
from pokerlab.assignment.settings import Assignment
from pokerlab.grading.gradebook.history import History

FORMAT = 6
EXPORT_LIFETIME_HOURS = 2
_NANOSECONDS = 10**9  # In a second.


@dataclass
class SavedDownload:
    name: str
    content: str  # The digest of what was read from it.
    number: int  # Never used again.
    names: str = ""  # The digest of its list of files.
    site: str | None = None  # If --site was given.
    # What an export that was given with it says of its submissions, by gradebook id.
    times: dict[str, str] = field(default_factory=dict)
    late_ids: list[str] = field(default_factory=list)


@dataclass
class SavedExport:
    name: str
    content: str  # The digest of the file.
    column: str  # The heading of the assignment's column.
    scale: bool = False
    saved_at: int = 0  # The file's modification time, in nanoseconds.
    given_at: float = 0  # When it was first given, in seconds.
    outdated: bool = False  # A later run showed that the site has changed since.

    @property
    def identity(self) -> str:
        """Two exports may have the same bytes, as when an edit on the site undoes an upload."""
        return f"{self.content} {self.saved_at}"

    @property
    def made_at(self) -> float:
        """In seconds. A file's time may be wrong, but it was not saved after it was given."""
        return min(self.saved_at / _NANOSECONDS, self.given_at)

    def is_current(self, now: float) -> bool:
        return not self.outdated and abs(now - self.made_at) < EXPORT_LIFETIME_HOURS * 60 * 60


@dataclass
class RowContext:
    """What the teacher was looking at when they wrote a row of overrides.csv."""

    version: str  # The version of the student's files.
    settings: str = ""  # The mark of the settings.
    out_of: str = ""  # The points of the part that the row sets.
    checker_score: Score | None = None  # For that part.
    total: Score | None = None
    cell: str | None = None  # The site's.
    # The keys of the questions that the student had. None, until the end of the run, means that
    # no earlier run had shown the student.
    asked: list[str] | None = None
    export: str = ""  # The first current export that the row was used with.


@dataclass
class Shown:
    """One student, as a run showed them."""

    who: str
    total: Score | None
    version: str
    asked: list[str] = field(default_factory=list)  # The keys of their questions.
    cell: str | None = None  # The site's. None if they had no gradebook row.
    checker_scores: dict[str, Score] = field(default_factory=dict)  # By part, and for the total.


@dataclass
class LastRun:
    """What the last run that finished showed the teacher."""

    settings: str
    students: dict[str, Shown]  # By the stem of their file names.
    absent: dict[str, list[str]]  # By gradebook id: the keys of their questions.
    downloads: list[int]
    rows: dict[str, str] = field(default_factory=dict)  # Those of overrides.csv, by key.


@dataclass
class Memory:
    downloads: list[SavedDownload] = field(default_factory=list)
    forgotten: list[SavedDownload] = field(default_factory=list)
    settings: str = Assignment().to_json()
    settings_name: str = ""
    export: SavedExport | None = None
    columns: dict[str, History] = field(default_factory=dict)  # By the column's title.
    row_contexts: dict[str, RowContext] = field(default_factory=dict)  # By each row's key.
    reported: LastRun | None = None
    outputs: dict[str, list[str]] = field(default_factory=dict)  # The digests of our own files.
    revision: int = 0  # Goes up whenever a run changes something. report.html has it too.
    # A digest of each user and machine that agreed to grade without the kernel's protection.
    no_sandbox: list[str] = field(default_factory=list)

    @property
    def has_own_settings(self) -> bool:
        return bool(self.settings_name) or self.settings != Assignment().to_json()

    @property
    def next_number(self) -> int:
        return len(self.downloads) + len(self.forgotten) + 1

    @classmethod
    def from_saved(cls, saved: Mapping[str, Any]) -> "Memory":
        """Undo `dataclasses.asdict`."""
        nested = {
            "downloads": [SavedDownload(**one) for one in saved["downloads"]],
            "forgotten": [SavedDownload(**one) for one in saved["forgotten"]],
            "export": saved["export"] and SavedExport(**saved["export"]),
            "columns": {title: History(**one) for title, one in saved["columns"].items()},
            "row_contexts": {key: RowContext(**one) for key, one in saved["row_contexts"].items()},
        }
        if reported := saved["reported"]:
            students = {stem: Shown(**one) for stem, one in reported["students"].items()}
            nested["reported"] = LastRun(**reported | {"students": students})
        return cls(**{**saved, **nested})
