"""Finding the assignment's seven files, and any helper modules, in a student's folder or zip."""

import contextlib
import functools
import math
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from pokerlab.assignment.rubric import REQUIRED, WRITTEN
from pokerlab.assignment.starter import starter_text
from pokerlab.checker.reading import roles
from pokerlab.checker.reading.archives import CLUTTER, Entry, listing, unzip
from pokerlab.checker.reading.source import Source
from pokerlab.text import decode, some

MAX_FILES = 50_000
_MAX_VERSIONS = 10  # The most alternative versions of one file to compare with the chosen one.
MAX_BYTES = 1 << 30  # The total size after unpacking.
MAX_NESTING = 3  # Zips within zips.
MAX_SOURCE = 256 << 10
MAX_HELPERS = 50
MAX_ZIPS = 50
_MAX_SEARCHED = 10 * MAX_HELPERS  # Modules to read when looking for a renamed assignment file.
_MAX_LEFT_OUT = 100  # Files that an attempt records, beside those that are taken.
_LONGEST_NAME = 100  # Only this many characters at the end of a file name are examined.

_SPELLINGS = {name: name for name in REQUIRED}
_SPELLINGS |= {"cards": "card", "constant": "constants", "pokerhands": "pokerhand"}
_COPY = re.compile(r"(?: ?\(\d+\)|[ _-]+copy|[ -]\d+)$")
ARCHIVE = re.compile(r"(?:\.tar)?\.(?:zip|rar|7z|tar|tgz|gz|bz2|xz|zipx)$", re.IGNORECASE)
PYTHON = re.compile(r"\.py(?:\.txt)?$", re.IGNORECASE)
_CARDS = re.compile(r"card|deck", re.IGNORECASE)
_HANDS = re.compile(r"poker|full.?house|of.?a.?kind|two.?pair|straight.?flush", re.IGNORECASE)
_ENVIRONMENT = {"bin", "scripts", "lib", "lib64", "include", "share", "etc", "pyvenv.cfg"}


@dataclass(frozen=True)
class Submission:
    files: dict[str, tuple[str, bytes]]  # For each module: the student's file name, and its bytes.
    warnings: list[str]  # About how the files were chosen.
    # For an attempt only: the files that were left out, by path. Only Python files have their text.
    left_out: dict[str, str] = field(default_factory=dict)


def module_of(name: str) -> str | None:
    """Return the assignment's module that a file name means: `Card (1).py.txt` gives "card"."""
    stem, endings = re.subn(r"(?:\.py|\.txt){1,3}$", "", name.lower()[-_LONGEST_NAME:])
    while endings and (squeezed := re.sub(r"[ _-]", "", stem)) not in _SPELLINGS:
        stem, endings = _COPY.subn("", stem)
    return _SPELLINGS[squeezed] if endings else None


def load(path: Path, wanted: Collection[str] = REQUIRED) -> Submission:
    """Read one student's zip or folder.

    If the folder itself has assignment files, its zips are earlier submissions, and are ignored.
    """
    if path.is_file() and path.suffix.lower() != ".zip":
        raise ValueError(f"{path} is not a folder or a .zip; name the folder that holds the files")
    with listing(path) as entries:
        working = path.is_dir() and any(module_of(file.name) for file in path.iterdir())
        try:
            return gather((e for e in entries if not (working and _is_zip(e))), wanted)
        except ValueError as error:
            raise ValueError(f"{path}: {error}") from None


def gather(
    entries: Iterable[Entry], wanted: Collection[str] = REQUIRED, is_attempt: bool = False
) -> Submission:
    """Choose the files to grade. Raise ValueError if there are none, or a limit is exceeded.

    An attempt may be graded together with a student's other attempts. So the files that it leaves
    out are listed for the caller to judge, and not warned about.
    """
    unread: list[tuple[Entry, str]] = []
    with contextlib.ExitStack() as stack:
        found = _prefer_outside_venv(list(_unpacked(entries, stack, Counter(), unread, depth=0)))
        versions = defaultdict(list)
        for entry in found:
            versions[module_of(entry.name) or ""].append(entry)
        others = versions.pop("", [])
        chosen = _choose(versions)
        incomplete = any(module not in chosen for module in wanted)
        helpers = _helpers(others, chosen.values(), search=incomplete)
        files = {name: (entry.name, _source(entry)) for name, entry in (chosen | helpers).items()}

        unopened = {
            entry: reason
            for entry, reason in unread
            if incomplete or not _can_be_ignored(entry, chosen.values())
        }
        warnings = list(unopened.values())
        if not files:
            raise ValueError(" ".join(warnings) or _nothing_to_grade(found))
        warnings += _warnings_on_files_from_zips(chosen.values())
        if is_attempt:
            left_out = _left_out([*unopened, *found], [*chosen.values(), *helpers.values()])
            return Submission(files, warnings, left_out)
        if unused := list(_other_versions(chosen, versions)):
            warnings.append(f"Several versions of a file were found. Not used: {some(unused)}.")
        renamed = sorted(entry.name for entry in helpers.values() if _could_be_pokerhand(entry))
        if "pokerhand" not in chosen and len(renamed) > 1:
            warnings.append(f"Several files could be pokerhand.py: {some(renamed)}.")
    return Submission(files, warnings)


def _left_out(entries: Iterable[Entry], taken: Collection[Entry]) -> dict[str, str]:
    """List the entries that are not copies of those taken, the likeliest to matter first."""
    rest = sorted(
        (entry for entry in entries if entry not in taken),
        key=lambda entry: (not _is_python(entry), not module_of(entry.name), len(entry.path)),
    )
    texts = {"/".join(e.path): _text(e) if _is_python(e) else "" for e in rest[:_MAX_LEFT_OUT]}
    copies = {_text(entry) for entry in taken if texts} - {""}
    return {path: text for path, text in texts.items() if text not in copies}


def _is_python(entry: Entry) -> bool:
    return bool(entry.open and (PYTHON.search(entry.name) or module_of(entry.name)))


def _prefer_outside_venv(found: list[Entry]) -> list[Entry]:
    """Drop the files in a venv folder, unless the student saved all of their work there."""
    outside = [entry for entry in found if "venv" not in entry.folder]
    return outside if any(module_of(entry.name) for entry in outside) else found


def _nothing_to_grade(found: list[Entry]) -> str:
    names = some([entry.name for entry in found])
    instead = f"Found only: {names}." if found else "There are no files."
    return f"none of the seven files is there. {instead}"


def _choose(versions: Mapping[str, list[Entry]]) -> dict[str, Entry]:
    """Choose one version of each file: prefer edited files, then the project's main folder."""
    folders = defaultdict(list)
    for entry in (entry for group in versions.values() for entry in group):
        folders[entry.folder].append(entry)
    project_folders = {entry.folder for entry in versions.get("pokerhand", []) if _is_edited(entry)}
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

    def preference(module: str, entry: Entry) -> tuple[object, ...]:
        edited = (module not in WRITTEN and entry.folder in project_folders) or _is_edited(entry)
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


def _other_versions(
    chosen: Mapping[str, Entry], versions: Mapping[str, list[Entry]]
) -> Iterator[str]:
    """Yield the path of each unused version that differs from the chosen one and the starter's."""
    for module, entry in chosen.items():
        for other in versions[module][:_MAX_VERSIONS]:
            # Beside card.py itself, a subfolder's cards.py is likely to be something else.
            is_unrelated = _is_below(other, entry) and other.name != entry.name == f"{module}.py"
            if not is_unrelated and _text(other) != _text(entry) and _is_edited(other):
                yield "/".join(other.path)


def _outside_zips(folder: tuple[str, ...]) -> tuple[str, ...]:
    """Return the part of a folder's path that comes before the first archive."""
    return folder[: next((n for n, name in enumerate(folder) if ARCHIVE.search(name)), None)]


def _warnings_on_files_from_zips(chosen: Collection[Entry]) -> Iterator[str]:
    """Warn about files taken from a zip that is beside the other files, since they may be older."""
    places = {entry.folder for entry in chosen}
    taken = defaultdict(list)
    for entry in chosen:
        outer = _outside_zips(entry.folder)
        if outer != entry.folder and outer in places:
            taken[entry.folder[len(outer)]].append(entry.name)
    for archive, names in taken.items():
        yield f"Taken from {archive}, not from the files beside it: {', '.join(sorted(names))}."


def _is_below(entry: Entry, other: Entry) -> bool:
    return len(entry.path) > len(other.path) and entry.folder[: len(other.folder)] == other.folder


def _can_be_ignored(entry: Entry, chosen: Iterable[Entry]) -> bool:
    """Say whether an unopened entry is below the chosen files, or a zip beside them."""
    return all(
        _is_below(entry, other) or (entry.folder == other.folder and _is_zip(entry))
        for other in chosen
    )


def _text(entry: Entry) -> str:
    """Read a file in order to inspect it. A read error is reported later, if the file is chosen."""
    try:
        return decode(entry.read(MAX_SOURCE))
    except ValueError:
        return "?"


def _is_edited(entry: Entry) -> bool:
    """Say whether an assignment file differs from the starter's, ignoring header and spacing."""
    texts = _text(entry), starter_text(f"{module_of(entry.name)}.py")
    theirs, starters = (re.sub(r"\A(?:#.*\n)*", "", text).split() for text in texts)
    return theirs != starters


def _could_be_pokerhand(entry: Entry) -> bool:
    return roles.fits_role("pokerhand", Source(entry.name, _text(entry)))


def _helpers(others: list[Entry], chosen: Collection[Entry], search: bool) -> dict[str, Entry]:
    """Return the importable modules that are in the same folders as the assignment's files.

    With `search`, add nearby modules that mention cards, which may be renamed assignment files.
    """
    code = [entry for entry in others if PYTHON.search(entry.name) and entry.size <= MAX_SOURCE]
    code.sort(key=lambda entry: (-len(entry.path), entry.modified), reverse=True)
    searched = code[:_MAX_SEARCHED] if search else []
    about_cards = [entry for entry in searched if _CARDS.search(_text(entry))]
    folders = _project_folders(chosen, about_cards)
    candidates = _nearby(about_cards, folders)
    helpers: dict[str, Entry] = {}
    for entry in sorted(code, key=lambda entry: entry.folder not in folders):
        stem = PYTHON.sub("", entry.name)
        if entry in candidates or (entry.folder in folders and stem.isidentifier()):
            helpers.setdefault(_as_identifier(stem), entry)
    return _within_the_limit(helpers, chosen)


def _project_folders(chosen: Collection[Entry], about_cards: list[Entry]) -> set[tuple[str, ...]]:
    """Return the chosen files' folders or, if there are none, that of the first poker module."""
    files = chosen or [entry for entry in about_cards if _HANDS.search(_text(entry))][:1]
    return {entry.folder for entry in files}


def _nearby(entries: list[Entry], folders: set[tuple[str, ...]]) -> set[Entry]:
    """Keep the entries in these folders, or in a parent, child or sibling of one of them.

    That includes tests/ beside src/, but not a separate project several folders down.
    """
    near = folders | {folder[:-1] for folder in folders}
    return {entry for entry in entries if entry.folder in near or entry.folder[:-1] in near}


def _as_identifier(stem: str) -> str:
    return stem if stem.isidentifier() else "_" + re.sub(r"[^A-Za-z0-9]", "_", stem)


def _within_the_limit(helpers: dict[str, Entry], chosen: Collection[Entry]) -> dict[str, Entry]:
    """Cut the helpers down to MAX_HELPERS, dropping only modules that nothing imports."""
    if len(helpers) <= MAX_HELPERS:
        return helpers
    importers = list(chosen)
    imported: list[str] = []
    for entry in importers:  # The list grows as it is read.
        source = Source(entry.name, _text(entry))
        new = sorted(source.imported_words & helpers.keys() - set(imported))
        imported += new
        importers += [helpers[stem] for stem in new]
        if len(imported) > MAX_HELPERS:
            raise ValueError(f"it is over the limit of {MAX_HELPERS} helper modules")
    return {
        stem: helpers[stem] for stem in list(dict.fromkeys([*imported, *helpers]))[:MAX_HELPERS]
    }


def _source(entry: Entry) -> bytes:
    if entry.size > MAX_SOURCE:
        raise ValueError(f"{entry.name} is over the limit of {MAX_SOURCE >> 10} KB for one file")
    return entry.read(MAX_SOURCE)


def _is_zip(entry: Entry) -> bool:
    return entry.name.lower().endswith(".zip")


def _without_clutter(entries: Iterable[Entry], total: Counter[str]) -> list[Entry]:
    """Drop hidden files, caches and virtual environments. They still count towards the limits."""
    files = []
    for entry in entries:
        _count_towards_limits(entry, total)
        if not any(name.startswith(".") or CLUTTER.fullmatch(name) for name in entry.path):
            files.append(entry)
    environments = {entry.folder for entry in files if entry.name == "pyvenv.cfg"}
    return [entry for entry in files if not _is_part_of_environment(entry, environments)]


def _count_towards_limits(entry: Entry, total: Counter[str]) -> None:
    """Add an entry to the running totals. Raise ValueError if they exceed a limit."""
    if _is_zip(entry):  # Its contents are counted when it is opened.
        total.update(packed=entry.size)
    elif entry.name != ".":
        total.update(files=1, bytes=entry.size)
    if total["files"] > MAX_FILES:
        raise ValueError(f"it is over the limit of {MAX_FILES:,} files")
    if total["bytes"] > MAX_BYTES or total["packed"] > (MAX_NESTING + 1) * MAX_BYTES:
        raise ValueError(f"it is over the limit of {MAX_BYTES >> 20:,} MB, unpacked")


def _is_part_of_environment(entry: Entry, environments: set[tuple[str, ...]]) -> bool:
    """Match only an environment's own subfolders, since it may share a folder with the work."""
    return any(
        name.lower() in _ENVIRONMENT and entry.path[:depth] in environments
        for depth, name in enumerate(entry.path)
    )


def _unpacked(
    entries: Iterable[Entry],
    stack: contextlib.ExitStack,
    total: Counter[str],
    unread: list[tuple[Entry, str]],
    depth: int,
) -> Iterator[Entry]:
    """Yield the files, including those inside zips. Add what cannot be opened to `unread`."""
    for entry in _without_clutter(entries, total):
        if entry.open is None:
            unread.append(
                (entry, f"{entry.name} is a link, or cannot be opened, and was left out.")
            )
        elif not ARCHIVE.search(entry.name):
            yield entry
        elif not _is_zip(entry):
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
            yield from _unpacked(placed, stack, total, unread, depth + 1)
