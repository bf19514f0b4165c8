"""Choosing one version of each of the assignment's files, and saying when that may be wrong."""

import functools
import math
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping

from pokerlab.assignment.rubric import WRITTEN
from pokerlab.checker.reading.archives import FileEntry
from pokerlab.checker.reading.student_files import ARCHIVE, is_edited, is_zip, text_of

_MAX_VERSIONS = 10  # The most alternative versions of one file to compare with the chosen one.


def choose(versions: Mapping[str, list[FileEntry]]) -> dict[str, FileEntry]:
    """Choose one version of each file: prefer edited files, then the project's main folder."""
    folders = defaultdict(list)
    for entry in (entry for group in versions.values() for entry in group):
        folders[entry.folder].append(entry)
    project_folders = {entry.folder for entry in versions.get("pokerhand", []) if is_edited(entry)}
    # A file sent beside the project's zip is meant to replace the one in it.
    preferred_folders = project_folders | set(map(_outside_zips, project_folders))

    @functools.cache
    def precedence(folder: tuple[str, ...]) -> tuple[object, ...]:
        """Return a sort key that is greatest for the folder most likely to be the project's."""
        depth_to_first_zip = len(folder[: len(_outside_zips(folder)) + 1])
        return (
            folder in preferred_folders,
            -depth_to_first_zip,
            _zip_number(folder),
            -len(folder),
            len(folders[folder]),
            max(entry.modified for entry in folders[folder]),
        )

    def preference(module: str, entry: FileEntry) -> tuple[object, ...]:
        edited = (module not in WRITTEN and entry.folder in project_folders) or is_edited(entry)
        is_exact = entry.name == f"{module}.py"
        return (
            edited,
            precedence(entry.folder),
            entry.folder,
            is_exact,
            entry.modified,
            entry.name,
        )

    return {m: max(group, key=lambda e: preference(m, e)) for m, group in versions.items()}


def _zip_number(folder: tuple[str, ...]) -> float:
    """Return the 2 of project4-2.zip or project4 (2).zip, as `submit` and browsers number zips.

    A zip with no number gives 0. A folder outside any zip counts as newer than every zip.
    """
    outer = _outside_zips(folder)
    if outer == folder:
        return math.inf
    digits = re.search(r"[-(](\d{1,3})\)?\.zip$", folder[len(outer)], re.IGNORECASE)
    return int(digits[1]) if digits else 0


def other_versions(
    chosen: Mapping[str, FileEntry], versions: Mapping[str, list[FileEntry]]
) -> Iterator[str]:
    """Yield the path of each unused version that differs from the chosen one and the starter's."""
    for module, entry in chosen.items():
        for other in versions[module][:_MAX_VERSIONS]:
            # Beside card.py itself, a subfolder's cards.py is likely to be something else.
            is_unrelated = _is_below(other, entry) and other.name != entry.name == f"{module}.py"
            if not is_unrelated and text_of(other) != text_of(entry) and is_edited(other):
                yield "/".join(other.path)


def _outside_zips(folder: tuple[str, ...]) -> tuple[str, ...]:
    """Return the part of a folder's path that comes before the first archive."""
    return folder[: next((n for n, name in enumerate(folder) if ARCHIVE.search(name)), None)]


def warnings_on_files_from_zips(chosen: Collection[FileEntry]) -> Iterator[str]:
    """Warn about files taken from a zip that is beside the other files, since they may be older."""
    places = {entry.folder for entry in chosen}
    taken = defaultdict(list)
    for entry in chosen:
        outer = _outside_zips(entry.folder)
        if outer != entry.folder and outer in places:
            taken[entry.folder[len(outer)]].append(entry.name)
    for archive, names in taken.items():
        yield f"Taken from {archive}, not from the files beside it: {', '.join(sorted(names))}."


def _is_below(entry: FileEntry, other: FileEntry) -> bool:
    return len(entry.path) > len(other.path) and entry.folder[: len(other.folder)] == other.folder


def can_be_ignored(entry: FileEntry, chosen: Iterable[FileEntry]) -> bool:
    """Say whether an unopened entry is below the chosen files, or a zip beside them."""
    return all(
        _is_below(entry, other) or (entry.folder == other.folder and is_zip(entry))
        for other in chosen
    )
