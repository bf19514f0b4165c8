"""One run of grade, as the pages and the terminal tell of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from pokerlab.grading.grades.results import Results
from pokerlab.grading.roster.students import Student
from pokerlab.grading.similarity.copies import Likeness


@dataclass(frozen=True)
class Run:
    """The results, and what is true only of this run of grade."""

    results: Results
    likenesses: Mapping[Student, Sequence[Likeness]]
    settings: str  # Which are in use, in words.
    notes: Sequence[str]  # On the downloads that were given or forgotten.
    changes: Sequence[str] | None  # None for the first run.
    is_export_old: bool
    recalled: int  # Students whose files had been checked before.
    revision: int
    uploads: Sequence[str] = ()  # On the files in upload/.
    renamed: Mapping[str, str] = field(default_factory=dict)  # See Store.
