"""A download as a tree of files, folders and zips."""

from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import dataclass, replace

from pokerlab.checker.reading.archives import CLUTTER, FileEntry, unzip
from pokerlab.checker.reading.student_files import ARCHIVE, PYTHON, module_of


@dataclass(frozen=True, eq=False)
class Item:
    name: str
    is_folder: bool
    entries: list[FileEntry]  # The file itself, or what the folder holds, with paths from there.

    @property
    def is_bundle(self) -> bool:
        """Say whether it is a folder or an archive."""
        return self.is_folder or bool(ARCHIVE.search(self.name))

    @property
    def module(self) -> str | None:
        if self.is_folder:
            return None
        return module_of(self.name) or (self.name if PYTHON.search(self.name) else None)

    @property
    def is_results(self) -> bool:
        names = {entry.path[0] for entry in self.entries}
        return ".pokerlab" in names or names >= {"grades.csv", "report.html"}

    def inside(self, stack: ExitStack) -> list["Item"]:
        """Raise ValueError for an archive that cannot be opened."""
        return items_of(self.entries if self.is_folder else unzip(self.entries[0], stack))


def items_of(entries: Iterable[FileEntry]) -> list[Item]:
    """Group entries by the first name in their paths, leaving out known clutter."""
    items: dict[tuple[str, bool], Item] = {}
    for entry in entries:
        name, is_folder = entry.path[0], len(entry.path) > 1
        if name != "." and not CLUTTER.fullmatch(name):
            item = items.setdefault((name, is_folder), Item(name, is_folder, []))
            item.entries.append(replace(entry, path=entry.path[1:]) if is_folder else entry)
    return [items[key] for key in sorted(items)]
