"""What the results folder has written for one column of the gradebook.

The folder knows what it wrote, but not which uploads the teacher imported.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import Decimal

from pokerlab.assignment.rubric import Score
from pokerlab.grading.gradebook.export import Gradebook
from pokerlab.grading.sites.site import GradebookRow


@dataclass
class History:
    """All grades are by gradebook id, in the column's own points."""

    export: str = ""  # The identity of the latest export that the teacher passed to --gradebook.
    # From the runs before the teacher passed that export:
    bases: dict[str, Score] = field(default_factory=dict)  # Our last grade for each cell.
    filled: list[str] = field(default_factory=list)  # Cells that one of our grades has reached.
    feedback: dict[str, str] = field(default_factory=dict)  # The digest of the last in a zip.
    # From the runs since then:
    uploads: list[dict[str, Score]] = field(default_factory=list)  # What was new in each upload.
    agreed: dict[str, Score] = field(default_factory=dict)  # Totals that the export has already.
    new_feedback: dict[str, str] = field(default_factory=dict)
    # For a cell that an earlier upload may have touched: when its last grade was written.
    rewritten_at: dict[str, float] = field(default_factory=dict)
    # From every run:
    ours: dict[str, list[Score]] = field(default_factory=dict)  # Each grade that we have had.
    replaced: dict[str, str] = field(default_factory=dict)  # The cell that we last wrote over.
    # The number of the latest download at the time of each student's first grade.
    first_graded_after: dict[str, int] = field(default_factory=dict)

    def written(self, student: str) -> Score | None:
        """Return the last grade that a student has had in an upload since the latest export."""
        return next((one[student] for one in reversed(self.uploads) if student in one), None)

    def needs_upload(self, row: GradebookRow, grade: Score, book: Gradebook) -> bool:
        """An upload that was written since the export may have been imported, or may not."""
        return book.cell(row) != book.rounded(grade) or self.written(row.id) is not None

    def record(
        self, grades: Mapping[GradebookRow, Score], book: Gradebook, download: int, now: float
    ) -> None:
        """Remember the grades that a run has settled. `download` is the latest one's number."""
        new, self.agreed = {}, {}
        for row, grade in grades.items():
            self.ours[row.id] = sorted({*self.ours.get(row.id, ()), grade})
            self.first_graded_after.setdefault(row.id, download)
            if not self.needs_upload(row, grade, book):
                self.agreed[row.id] = grade
            elif grade != self.written(row.id):
                new[row.id], self.replaced[row.id] = grade, book.text(row)
                if row.id in self.new_feedback or self.written(row.id) is not None:
                    self.rewritten_at[row.id] = now
        if new:
            self.uploads.append(new)

    def start_export(self, identity: str, book: Gradebook) -> None:
        """Move on to a new export: everything written so far becomes the base of its merges."""
        on_site = {row.id: book.cell(row) for row in book.students.rows}
        filled = {*self.filled, *self.agreed}
        # Each upload also has the rows of those before it. So if one of its new grades is on the
        # site, all of those rows were imported.
        included: set[str] = set()
        for upload in self.uploads:
            self.bases |= upload
            included.update(upload)
            if any(
                on_site.get(student) == book.rounded(grade) for student, grade in upload.items()
            ):
                filled |= included
            elif "" in (cells := list(map(on_site.get, included))) or cells.count(Decimal(0)) > 1:
                # It was not imported, so a 0 may be the site's own mark for missing work.
                self.replaced.update((one, "0") for one in upload if on_site.get(one) == 0)
        self.bases |= self.agreed
        # The site may change a grade as it is imported, so any grade shows that a cell was filled.
        filled.update(student for student in self.bases if on_site.get(student, "") != "")
        self.feedback |= self.new_feedback
        self.export, self.filled = identity, sorted(filled)
        self.uploads, self.agreed, self.new_feedback, self.rewritten_at = [], {}, {}, {}
