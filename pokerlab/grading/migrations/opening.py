"""Choosing the migration for a results folder's format."""

from typing import Any

from pokerlab.assignment.settings import Assignment
from pokerlab.grading.folder.memory import Memory
from pokerlab.grading.folder.store import Store
from pokerlab.grading.migrations import exports, format_1, format_2, format_5, formats_3_and_4
from pokerlab.grading.migrations.student_lists import memory_from_students

_UNKNOWN_ROW = "(a row whose text an older pokerlab did not record)"


def migrate(store: Store, version: int, saved: dict[str, Any] | None) -> Memory:
    """`saved` is class.json. Format 1 has none, and neither has a new folder."""
    if saved and version == 5:
        memory = format_5.read(saved)
    elif saved and version > 2:
        memory = formats_3_and_4.read(store, saved)
    elif saved:
        memory = memory_from_students(*format_2.read(store, saved), store)
    elif (store.home / "results-1").is_dir():
        memory = memory_from_students(Memory(), format_1.read(store), store)
    else:
        return Memory()
    if memory.reported:
        # No older format kept a row's text, or the settings that it was written under.
        memory.reported.rows = dict.fromkeys(memory.row_contexts, _UNKNOWN_ROW)
        for context in memory.row_contexts.values():
            context.settings = Assignment.from_json(memory.reported.settings).mark
    exports.complete_histories(store, memory)
    return memory
