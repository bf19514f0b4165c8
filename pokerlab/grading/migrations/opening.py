"""Choosing the migration for a results folder's format."""

from typing import Any

from pokerlab.grading.folder.memory import Memory
from pokerlab.grading.folder.store import Store
from pokerlab.grading.migrations import format_1, format_2, formats_3_and_4
from pokerlab.grading.migrations.student_lists import WriteLog, memory_from_students


def migrate(store: Store, version: int, saved: dict[str, Any] | None) -> Memory:
    """`saved` is class.json. Format 1 has none, and neither has a new folder."""
    if saved and version > 2:
        return formats_3_and_4.read(store, saved)
    log = WriteLog(store)
    if saved:
        return memory_from_students(*format_2.read(store, saved), store, log)
    if (store.home / "results-1").is_dir():
        return memory_from_students(Memory(), format_1.read(store, log), store, log)
    return Memory()
