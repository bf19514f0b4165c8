"""Formats 3 and 4 kept the same things as later formats, some of them in another form."""

from typing import Any

from pokerlab.grading.folder.memory import (
    LastRun,
    Memory,
    RowContext,
    SavedDownload,
    SavedExport,
    Shown,
)
from pokerlab.grading.folder.store import Store
from pokerlab.grading.migrations import exports


def read(store: Store, saved: dict[str, Any]) -> Memory:
    memory = Memory(
        forgotten=[SavedDownload(**download) for download in saved.get("forgotten", [])],
        settings=saved["settings"],
        settings_name=saved.get("settings_name", ""),
        outputs=saved["outputs"],
        revision=saved["revision"],
    )
    for place, download in enumerate(saved["downloads"], 1):
        # Format 3 did not number its downloads.
        memory.downloads.append(SavedDownload(**{"number": place, **download}))
    for key, (version, _cell, *rest) in saved["occasions"].items():
        memory.row_contexts[key] = RowContext(version, out_of=rest[0] if rest else "")
    if reported := saved["reported"]:
        students = {
            stem: Shown(who, total, version, asked=[])
            for stem, (who, total, version, _cell) in reported["students"].items()
        }
        absent: dict[str, list[str]] = {student: [] for student in reported.get("absent", ())}
        numbers = [download.number for download in memory.downloads]
        memory.reported = LastRun(reported["settings"], students, absent, numbers)
    if export := saved["export"]:
        export.pop("origins", None)
        memory.export = SavedExport(**export)
        exports.add_history(store, memory, _uploaded(store, memory, saved))
    return memory


def _uploaded(store: Store, memory: Memory, saved: dict[str, Any]) -> dict[str, list[Any]]:
    uploaded: dict[str, list[Any]] = saved["uploaded"]
    if "first_export" in saved:  # Format 3 kept each student's grades in no particular order.
        for student, grade in exports.last_upload(store, memory).items():
            if grade in uploaded.get(student, []):
                uploaded[student].append(grade)
    return uploaded
