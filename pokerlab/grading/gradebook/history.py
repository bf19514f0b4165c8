"""Where each grade in an export may have come from, judged once, when the export is given.

The folder knows what it wrote in uploads, but never which of them reached the site.
"""

from collections.abc import Mapping, Sequence
from enum import Enum

from pokerlab.assignment.rubric import Score
from pokerlab.grading.gradebook.export import Gradebook


class Origin(str, Enum):
    LAST_UPLOAD = "last upload"
    EARLIER_UPLOAD = "earlier upload"
    FIRST_EXPORT = "first export"
    EMPTY = "empty"  # Though an upload had a grade for it.


def grades_in(book: Gradebook) -> dict[str, Score]:
    found = {listed.id: book.number_of(listed) for listed in book.listed.everyone}
    return {number: grade for number, grade in found.items() if grade is not None}


def origins_of(
    book: Gradebook, uploaded: Mapping[str, Sequence[Score]], first: Mapping[str, Score]
) -> dict[str, str]:
    """Give an Origin's value by id. A grade that has none is not known to this folder."""
    found = {}
    for listed in book.listed.everyone:
        theirs, ours = book.number_of(listed), uploaded.get(listed.id, [])
        if ours and not book.grade_of(listed):
            found[listed.id] = Origin.EMPTY.value
        elif ours and book.agree(theirs, ours[-1]):
            found[listed.id] = Origin.LAST_UPLOAD.value
        elif any(book.agree(theirs, grade) for grade in ours):
            found[listed.id] = Origin.EARLIER_UPLOAD.value
        elif book.agree(theirs, first.get(listed.id)):
            found[listed.id] = Origin.FIRST_EXPORT.value
    return found
