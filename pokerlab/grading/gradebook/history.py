"""What the results folder has written for one column of the gradebook.

The folder knows what it wrote, but not which uploads the teacher imported.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field

from pokerlab.assignment.rubric import Score
from pokerlab.grading.gradebook.export import Gradebook


@dataclass
class History:
    """All grades are by gradebook id, in the column's own points."""

    export: str = ""  # The identity of the latest export that the teacher passed to --gradebook.
    # From the runs before the teacher passed that export:
    bases: dict[str, Score] = field(default_factory=dict)  # Our last grade for each cell.
    filled: list[str] = field(default_factory=list)  # Cells that one of our grades has reached.
    # From the runs since then:
    uploads: list[dict[str, Score]] = field(default_factory=list)  # What was new in each upload.
    agreed: dict[str, Score] = field(default_factory=dict)  # Totals that the export has already.

    @property
    def written(self) -> dict[str, Score]:
        """The last grade that each student has had in an upload since the latest export."""
        return {student: grade for upload in self.uploads for student, grade in upload.items()}

    def record(self, upload: Mapping[str, Score], agreed: Mapping[str, Score]) -> None:
        """Remember a run's upload, and the totals that needed no upload."""
        written = self.written
        new = {student: grade for student, grade in upload.items() if grade != written.get(student)}
        if new:
            self.uploads.append(new)
        self.agreed = dict(agreed)

    def start_export(self, identity: str, book: Gradebook) -> None:
        """Move on to a new export: everything written so far becomes the base of its merges."""
        on_site = {row.id: book.cell(row) for row in book.students.rows}

        def is_on_site(student: str, grade: Score) -> bool:
            return on_site.get(student) == book.rounded(grade)

        self.bases |= self.written | self.agreed
        filled = {*self.filled, *self.agreed}
        filled.update(student for student in self.bases if is_on_site(student, self.bases[student]))
        # Each upload also has the rows of those before it. So if one of its new grades is on the
        # site, all of those rows were imported.
        included: set[str] = set()
        for upload in self.uploads:
            included.update(upload)
            if any(is_on_site(student, grade) for student, grade in upload.items()):
                filled |= included
        self.export, self.filled, self.uploads, self.agreed = identity, sorted(filled), [], {}
