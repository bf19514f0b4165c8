"""Finding the modules beside the assignment's files, which those may import."""

import re
from collections.abc import Collection

from pokerlab.checker.reading.archives import FileEntry
from pokerlab.checker.reading.source import Source
from pokerlab.checker.reading.student_files import MAX_SOURCE, PYTHON, text_of

MAX_HELPERS = 50
_MAX_SEARCHED = 10 * MAX_HELPERS  # Modules to read when looking for a renamed assignment file.
_CARDS = re.compile(r"card|deck", re.IGNORECASE)
_HANDS = re.compile(r"poker|full.?house|of.?a.?kind|two.?pair|straight.?flush", re.IGNORECASE)


def find_helpers(
    others: list[FileEntry], chosen: Collection[FileEntry], search: bool
) -> dict[str, FileEntry]:
    """Return the importable modules that are in the same folders as the assignment's files.

    With `search`, add nearby modules that mention cards, which may be renamed assignment files.
    """
    code = [entry for entry in others if PYTHON.search(entry.name) and entry.size <= MAX_SOURCE]
    code.sort(key=lambda entry: (-len(entry.path), entry.modified), reverse=True)
    searched = code[:_MAX_SEARCHED] if search else []
    about_cards = [entry for entry in searched if _CARDS.search(text_of(entry))]
    folders = _project_folders(chosen, about_cards)
    candidates = _nearby(about_cards, folders)
    helpers: dict[str, FileEntry] = {}
    for entry in sorted(code, key=lambda entry: entry.folder not in folders):
        stem = PYTHON.sub("", entry.name)
        if entry in candidates or (entry.folder in folders and stem.isidentifier()):
            helpers.setdefault(_as_identifier(stem), entry)
    return _within_the_limit(helpers, chosen)


def _project_folders(
    chosen: Collection[FileEntry], about_cards: list[FileEntry]
) -> set[tuple[str, ...]]:
    """Return the chosen files' folders or, if there are none, that of the first poker module."""
    files = chosen or [entry for entry in about_cards if _HANDS.search(text_of(entry))][:1]
    return {entry.folder for entry in files}


def _nearby(entries: list[FileEntry], folders: set[tuple[str, ...]]) -> set[FileEntry]:
    """Keep the entries in these folders, or in a parent, child or sibling of one of them.

    That includes tests/ beside src/, but not a separate project several folders down.
    """
    near = folders | {folder[:-1] for folder in folders}
    return {entry for entry in entries if entry.folder in near or entry.folder[:-1] in near}


def _as_identifier(stem: str) -> str:
    return stem if stem.isidentifier() else "_" + re.sub(r"[^A-Za-z0-9]", "_", stem)


def _within_the_limit(
    helpers: dict[str, FileEntry], chosen: Collection[FileEntry]
) -> dict[str, FileEntry]:
    """Cut the helpers down to MAX_HELPERS, dropping only modules that nothing imports."""
    if len(helpers) <= MAX_HELPERS:
        return helpers
    importers = list(chosen)
    imported: list[str] = []
    for entry in importers:  # The list grows as it is read.
        source = Source(entry.name, text_of(entry))
        new = sorted(source.imported_words & helpers.keys() - set(imported))
        imported += new
        importers += [helpers[stem] for stem in new]
        if len(imported) > MAX_HELPERS:
            raise ValueError(f"it is over the limit of {MAX_HELPERS} helper modules")
    return {
        stem: helpers[stem] for stem in list(dict.fromkeys([*imported, *helpers]))[:MAX_HELPERS]
    }
