"""One run of grade, as the pages and the terminal describe it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from pokerlab.grading.grades.results import Results
from pokerlab.grading.roster.students import Student
from pokerlab.grading.similarity.copies import Likeness


@dataclass(frozen=True)
class Run:
    """The results, and what is true only of this run."""

    results: Results
    likenesses: Mapping[Student, Sequence[Likeness]]
    settings: str  # A sentence that says which are in use.
    isolations: Sequence[str]  # Each isolation under which a report in use was made.
    input_notes: Sequence[str]  # About what this run was given.
    changes: Sequence[str] | None  # Since the last run. None for the first.
    downloads_changed: bool
    export_is_current: bool
    export_saved: str  # The date and time of the export's file.
    reused: int  # The number of students whose files had been checked before.
    revision: int
    # The rest are filled in as the outputs are written.
    upload_notes: Sequence[str] = ()  # About the files in upload/.
    renamed: Mapping[str, str] = field(default_factory=dict)  # See Store.
