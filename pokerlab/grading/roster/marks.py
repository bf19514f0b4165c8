"""Whether the class worked from a starter that has the settings which it is graded by."""

import contextlib
from collections import Counter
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
    groups = {student.group for student in students if student.group.files}
    constants = Counter(one.files["constants"][1] for one in groups if "constants" in one.files)
    others = 0
    for digest, count in constants.items():
        with contextlib.suppress(ValueError):  # A saved file is damaged, which its page says.
            mark = SETTINGS_MARK.search(decode(store.fetch(digest)))
            if mark and not (were_given and mark[1] == assignment.mark):
                others += count
    if others <= len(groups) / 2:
        return []
    made = f"{others} of {len(groups)} submissions come from a starter that was made with"
    if not were_given:
        raise ValueError(f"{made} --settings, but this folder has none. Give it the same file.")
    return [f"{made} other settings, so those students saw other scores than these."]
