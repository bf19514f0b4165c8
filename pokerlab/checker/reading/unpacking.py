"""Listing a submission's files, with those inside its zips, within the size limits."""

import contextlib
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace

from pokerlab.checker.reading.archives import CLUTTER, FileEntry, unzip
from pokerlab.checker.reading.student_files import ARCHIVE, is_zip, module_of

MAX_FILES = 50_000
MAX_BYTES = 1 << 30  # The total size after unpacking.
MAX_NESTING = 3  # Zips within zips.
MAX_ZIPS = 50
_ENVIRONMENT = {"bin", "scripts", "lib", "lib64", "include", "share", "etc", "pyvenv.cfg"}


def unpacked(
    entries: Iterable[FileEntry],
    stack: contextlib.ExitStack,
    total: Counter[str],
    unread: list[tuple[FileEntry, str]],
    depth: int,
) -> Iterator[FileEntry]:
    """Yield the files, including those inside zips. Add what cannot be opened to `unread`."""
    for entry in _without_clutter(entries, total):
        if entry.open is None:
            unread.append(
                (entry, f"{entry.name} is a link, or cannot be opened, and was left out.")
            )
        elif not ARCHIVE.search(entry.name):
            yield entry
        elif not is_zip(entry):
            unread.append((entry, f"{entry.name} was not opened: only .zip archives can be."))
        else:
            if depth == MAX_NESTING:
                raise ValueError(f"it is over the limit of {MAX_NESTING} zips within each other")
            try:
                inside = list(unzip(entry, stack))
            except ValueError as error:
                unread.append((entry, f"{error}."))
                continue
            total.update(zips=1)
            if total["zips"] > MAX_ZIPS:
                raise ValueError(f"it is over the limit of {MAX_ZIPS} zips")
            placed = (replace(e, path=entry.path + e.path) for e in inside)
            yield from unpacked(placed, stack, total, unread, depth + 1)


def prefer_outside_venv(found: list[FileEntry]) -> list[FileEntry]:
    """Drop the files in a venv folder, unless the student saved all of their work there."""
    outside = [entry for entry in found if "venv" not in entry.folder]
    return outside if any(module_of(entry.name) for entry in outside) else found


def _without_clutter(entries: Iterable[FileEntry], total: Counter[str]) -> list[FileEntry]:
    """Drop hidden files, caches and virtual environments. They still count towards the limits."""
    files = []
    for entry in entries:
        _count_towards_limits(entry, total)
        if not any(name.startswith(".") or CLUTTER.fullmatch(name) for name in entry.path):
            files.append(entry)
    environments = {entry.folder for entry in files if entry.name == "pyvenv.cfg"}
    return [entry for entry in files if not _is_part_of_environment(entry, environments)]


def _count_towards_limits(entry: FileEntry, total: Counter[str]) -> None:
    """Add an entry to the running totals. Raise ValueError if they exceed a limit."""
    if is_zip(entry):  # Its contents are counted when it is opened.
        total.update(packed=entry.size)
    elif entry.name != ".":
        total.update(files=1, bytes=entry.size)
    if total["files"] > MAX_FILES:
        raise ValueError(f"it is over the limit of {MAX_FILES:,} files")
    if total["bytes"] > MAX_BYTES or total["packed"] > (MAX_NESTING + 1) * MAX_BYTES:
        raise ValueError(f"it is over the limit of {MAX_BYTES >> 20:,} MB, unpacked")


def _is_part_of_environment(entry: FileEntry, environments: set[tuple[str, ...]]) -> bool:
    """Match only an environment's own subfolders, since it may share a folder with the work."""
    return any(
        name.lower() in _ENVIRONMENT and entry.path[:depth] in environments
        for depth, name in enumerate(entry.path)
    )
