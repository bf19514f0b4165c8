"""Format 2 has a list of students in class.json, and their latest files in files-2/."""

import re
from dataclasses import replace
from typing import Any

from pokerlab.assignment.rubric import tidy
from pokerlab.assignment.settings import Assignment
from pokerlab.grading.common.hashing import digest
from pokerlab.grading.downloads.submissions import SiteSubmission
from pokerlab.grading.folder.memory import Memory, RowContext, SavedExport
from pokerlab.grading.folder.store import Store, read_or_nothing
from pokerlab.grading.migrations import exports
from pokerlab.grading.migrations.student_lists import (
    UNKNOWN_DOWNLOAD,
    OldStudent,
    with_edited_total,
)
from pokerlab.grading.roster.groups import version_of
from pokerlab.grading.sites.site import PLAIN, Owner


def read(store: Store, saved: dict[str, Any]) -> tuple[Memory, list[OldStudent]]:
    assignment = Assignment.from_json(saved["settings"])
    memory, records = Memory(settings=assignment.to_json()), saved["students"]
    # Namesakes must be in one download, since that is what makes them two students.
    downloads = {old["key"]: old["download"] for old in records if old["site"] == PLAIN}
    students, new_versions = [], {"none": version_of({}, [])}
    for old in records:
        submission = _submission(old, store, assignment)
        new_versions[old["version"]] = version_of(submission.files, [submission])
        download = downloads[old["key"]] if old["site"] == PLAIN else old["download"]
        students.append(OldStudent(download or UNKNOWN_DOWNLOAD, submission, old["total"]))
    for key, version in saved["overrides"].items():
        memory.row_contexts[key] = RowContext(new_versions.get(version, version))

    if saved["gradebook"]:
        name, content, column = saved["gradebook"]
        memory.export = SavedExport(name, _copied(content, store), column)
        # Only the last upload tells which of the site's grades may have come from this folder.
        totals, upload = {old["total"] for old in records}, exports.last_upload(store, memory)
        uploaded = {student: [grade] for student, grade in upload.items() if grade in totals}
        exports.add_history(store, memory, uploaded)
    return memory, students


def _copied(name: str, store: Store) -> str:
    """Copy a file from files-2/ to files/, where it has the same name."""
    content = read_or_nothing(store.home / "files-2" / name)
    if digest(content) == name:
        store.keep(content)
    return name


def _owner(old: dict[str, Any]) -> Owner:
    file_id = re.search(r"_(\d+)_feedback\.\w+$", old["reply"])
    return Owner(
        name=old["name"],
        id="" if old["site"] == PLAIN else old["id"],
        key=f"{old['id']} {old['name']}" if old["site"] == "Moodle" else old["key"],
        rest="",
        reply=old["reply"],
        sent=old["sent"],
        order=int(file_id[1]) if file_id else 0,
        late=old["late"],
        number=old["number"],
    )


def _submission(old: dict[str, Any], store: Store, assignment: Assignment) -> SiteSubmission:
    """Read one student. One who has no site was carried over from format 1."""
    submission = SiteSubmission(
        site=old["site"] or PLAIN,
        owner=_owner(old),
        section=old["section"],
        files={module: [name, _copied(sha, store)] for module, (name, sha) in old["files"].items()},
        unread=old["unread"],
        file_warnings=old["remarks"],
        owner_warnings=old["doubts"],
        stem=old["stem"],
        report=old["kept"],
    )
    if old["fell"]:
        fell = f"The score fell from {tidy(round(old['best'] * assignment.total, 2))}."
        if old["vanished"]:
            gone = ", ".join(f"{module}.py" for module in old["vanished"])
            warning = f"{fell} Files vanished: {gone}. Give the earlier download again."
            submission = replace(submission, owner_warnings=[*old["doubts"], warning])
        else:
            submission = replace(submission, file_warnings=[*old["remarks"], fell])
    is_from_format_1 = not old["site"]
    if old["by_hand"] is not None and (is_from_format_1 or old["by_hand"] != old["total"]):
        return with_edited_total(submission, old["by_hand"], stands=is_from_format_1)
    return submission
