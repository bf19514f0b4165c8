"""Whether the class worked from a starter that has the settings which it is graded by."""

from collections.abc import Iterable

from pokerlab.assignment.settings import Assignment
from pokerlab.assignment.starter import SETTINGS_MARK
from pokerlab.grading.folder.store import Store
from pokerlab.grading.roster.students import Student
from pokerlab.text import decode


def compare_settings(
    students: Iterable[Student], assignment: Assignment, were_given: bool, store: Store
) -> list[str]:
    """Return a note if most have other settings. Raise ValueError if the folder has none."""
    groups, others = {student.group for student in students if student.group.files}, 0
    for group in groups:
        if "constants" in group.files:
            mark = SETTINGS_MARK.search(decode(store.fetch(group.files["constants"][1])))
            others += mark is not None and not (were_given and mark[1] == assignment.mark)
    if others <= len(groups) / 2:
        return []
    made = f"{others} of {len(groups)} submissions come from a starter that was made with"
    if not were_given:
        raise ValueError(
            f"{made} --settings, but this folder has none. Give that file to grade too."
        )
    return [f"{made} other settings, so those students may have seen other scores."]
