"""Picking the seven files out of whatever a student sent."""

import contextlib
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from pokerlab.assignment.rubric import REQUIRED
from pokerlab.checker.archives import Entry, listing, unzip

MAX_FILES = 50_000
MAX_BYTES = 1 << 30  # Unpacked.
MAX_NESTING = 3  # Zips within zips.
MAX_SOURCE = 256 << 10
MAX_HELPERS = 50
MAX_ZIPS = 50

_SPELLINGS = {name: name for name in REQUIRED}
_SPELLINGS |= {"cards": "card", "constant": "constants", "pokerhands": "pokerhand"}
_COPY = re.compile(r"(?: ?\(\d+\)|[ _-]+copy|[ -]\d+)$")
ARCHIVE = re.compile(r"(?:\.tar)?\.(?:zip|rar|7z|tar|tgz|gz|bz2|xz|zipx)$", re.IGNORECASE)


@dataclass(frozen=True)
class Submission:
    files: dict[str, tuple[str, bytes]]  # By module: the student's name for it, and its bytes.
    flags: list[str]

    def seven_files(self) -> "Submission":
        return Submission({m: file for m, file in self.files.items() if m in REQUIRED}, [])


def module_of(name: str) -> str | None:
    """Say which of the seven a file is meant to be: `Card (1).py.txt` is card."""
    stem, endings = re.subn(r"(?:\.py|\.txt){1,3}$", "", name.lower()[-100:])
    while endings and (plain := re.sub(r"[ _-]", "", stem)) not in _SPELLINGS:
        stem, endings = _COPY.subn("", stem)
    return _SPELLINGS[plain] if endings else None


def load(path: Path) -> Submission:
    """Read one student's folder or zip."""
    if path.is_file() and path.suffix.lower() != ".zip":
        raise ValueError(f"{path} is not a folder or a .zip; name the folder that holds the files")
    with listing(path) as entries:
        try:
            return gather(entries)
        except ValueError as error:
            raise ValueError(f"{path}: {error}") from None


def gather(entries: Iterable[Entry]) -> Submission:
    """Choose the files that count. Raise ValueError if there are none, or a limit is passed."""
    flags: list[str] = []
    with contextlib.ExitStack() as stack:
        found = list(_unpacked(entries, stack, Counter(), flags, depth=0))
        versions = defaultdict(list)
        for entry in found:
            if module := module_of(entry.name):
                versions[module].append(entry)
        if not versions:
            names = ", ".join(entry.name for entry in found[:5])
            instead = f"Found only: {names}." if found else "There are no files."
            raise ValueError(" ".join(flags) or f"none of the seven files is there. {instead}")

        # The project's own folder is the one with pokerhand.py, however many others there are.
        sizes = Counter(entry.path[:-1] for group in versions.values() for entry in group)
        homes = {entry.path[:-1] for entry in versions.get("pokerhand", [])}

        def preference(module: str, entry: Entry) -> tuple[object, ...]:
            folder = entry.path[:-1]
            place = (folder in homes, -len(folder), sizes[folder])
            exact = entry.name == f"{module}.py"
            return entry.upload, place, exact, entry.modified, len(entry.name), entry.path

        chosen = {m: max(group, key=lambda e: preference(m, e)) for m, group in versions.items()}
        files = {module: (entry.name, _source(entry)) for module, entry in chosen.items()}
        for module, entry in chosen.items():
            rivals = [
                e for e in versions[module] if e.upload[:1] == entry.upload[:1] and e is not entry
            ]
            if any(e.read(MAX_SOURCE) != files[module][1] for e in rivals[:10]):
                flags.append(f"Several versions of {module}.py; {'/'.join(entry.path)} was used.")

        folders = {entry.path[:-1] for entry in chosen.values()}
        others = [entry for entry in found if not module_of(entry.name)]
        for entry in sorted(others, key=lambda entry: entry.upload, reverse=True):
            stem, _, ending = entry.name.partition(".")
            helper = ending == "py" and stem.isidentifier() and entry.path[:-1] in folders
            helper = helper and entry.size <= MAX_SOURCE
            if helper and stem not in files and len(files) < len(chosen) + MAX_HELPERS:
                files[stem] = (entry.name, _source(entry))
        strays = [e.name for e in others if not e.name.endswith((".md", ".pyz"))]
        if strays and (missing := [f"{m}.py" for m in REQUIRED if m not in chosen]):
            flags.append(f"No {', '.join(missing)}, but also sent: {', '.join(strays[:5])}.")
    return Submission(files, flags)


def _source(entry: Entry) -> bytes:
    if entry.size > MAX_SOURCE:
        raise ValueError(f"{entry.name} is over the limit of {MAX_SOURCE >> 10} KB for one file")
    return entry.read(MAX_SOURCE)


def _unpacked(
    entries: Iterable[Entry],
    stack: contextlib.ExitStack,
    total: Counter[str],
    flags: list[str],
    depth: int,
) -> Iterator[Entry]:
    """Yield the files, and those inside zips, within the limits."""
    files = []
    for entry in entries:
        total.update(files=1, bytes=entry.size)
        if total["files"] > MAX_FILES:
            raise ValueError(f"it is over the limit of {MAX_FILES:,} files")
        if total["bytes"] > MAX_BYTES:
            raise ValueError(f"it is over the limit of {MAX_BYTES >> 20:,} MB, unpacked")
        if not entry.is_clutter:
            files.append(entry)

    # A zip beside the loose files is an earlier hand-in, or a backup.
    loose = {(e.upload, e.path[:-1]) for e in files if module_of(e.name) == "pokerhand"}
    for entry in files:
        if entry.open is None:
            flags.append(f"{entry.name} is a link, or cannot be opened, and was left out.")
        elif not ARCHIVE.search(entry.name):
            yield entry
        elif not entry.name.lower().endswith(".zip"):
            flags.append(f"{entry.name} was not opened: only .zip archives can be.")
        elif (entry.upload, entry.path[:-1]) not in loose:
            if depth == MAX_NESTING:
                raise ValueError(f"it is over the limit of {MAX_NESTING} zips within each other")
            total.update(zips=1)
            if total["zips"] > MAX_ZIPS:
                raise ValueError(f"it is over the limit of {MAX_ZIPS} zips")
            try:
                inside = unzip(entry, stack)
            except ValueError as error:
                flags.append(f"{error}.")
                continue
            placed = (replace(e, path=entry.path + e.path, upload=entry.upload) for e in inside)
            yield from _unpacked(placed, stack, total, flags, depth + 1)
