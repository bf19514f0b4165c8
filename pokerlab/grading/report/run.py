"""One run of grade, as the pages and the terminal describe it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from pokerlab.grading.grades.results import Results
from pokerlab.grading.roster.students import Student
from pokerlab.grading.similarity.copies import Likeness


@dataclass(frozen=True)
class Run:
    """The class's results, and the facts about this run that the results do not hold."""

    results: Results
    likenesses: Mapping[Student, Sequence[Likeness]]
    settings: str  # A sentence that says which settings are in use.
    isolations: Sequence[str]  # A description of each isolation that the students' code ran under.
    changes: Sequence[str] | None  # What changed since the last run. None in the first run.
    rows_gone: Sequence[str]  # From overrides.csv, since the last run.
    downloads_changed: bool
    reused: int  # The number of students whose files had been checked before.
    # The rest are filled in as the outputs are written.
    upload_notes: Sequence[str] = ()  # About the files in upload/.
    renamed: Mapping[str, str] = field(default_factory=dict)  # New names of edited outputs.
