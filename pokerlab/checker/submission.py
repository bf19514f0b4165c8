"""Finding the assignment's seven files, and any helper modules, in a student's folder or zip."""

import contextlib
import functools
import math
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from pokerlab.assignment.rubric import REQUIRED, WRITTEN
from pokerlab.assignment.starter import LAUNCHER, starter_text
from pokerlab.checker import roles
from pokerlab.checker.archives import CLUTTER, Entry, listing, unzip
from pokerlab.checker.source import Source
from pokerlab.text import decode, some

MAX_FILES = 50_000
_MOST_VERSIONS = 10  # The most alternative versions of one file to compare with the chosen one.
MAX_BYTES = 1 << 30  # The total size after unpacking.
MAX_NESTING = 3  # Zips within zips.
MAX_SOURCE = 256 << 10
MAX_HELPERS = 50
MAX_ZIPS = 50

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
    flags: list[str]  # Warnings about how the files were chosen.


def module_of(name: str) -> str | None:
    """Return the assignment's module that a file name means: `Card (1).py.txt` gives "card"."""
    stem, endings = re.subn(r"(?:\.py|\.txt){1,3}$", "", name.lower()[-100:])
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


def gather(entries: Iterable[Entry], wanted: Collection[str] = REQUIRED) -> Submission:
    """Choose the files that count. Raise ValueError if there are none, or a limit is passed."""
    unread: list[tuple[Entry, str]] = []
    with contextlib.ExitStack() as stack:
        found = list(_unpacked(entries, stack, Counter(), unread, depth=0))
        # Beginners do save their work in the venv folder, but only when it is nowhere else.
        outside = [entry for entry in found if "venv" not in entry.folder]
        found = outside if any(module_of(entry.name) for entry in outside) else found
        versions = defaultdict(list)
        for entry in found:
            if module := module_of(entry.name):
                versions[module].append(entry)
        chosen = _choose(versions)
        missing = [f"{module}.py" for module in wanted if module not in chosen]
        others = [entry for entry in found if not module_of(entry.name)]
        helpers = _helpers(others, chosen.values(), search=bool(missing))
        files = {name: (entry.name, _source(entry)) for name, entry in (chosen | helpers).items()}

        flags = [why for entry, why in unread if missing or not _is_spare(entry, chosen.values())]
        if not files:
            names = ", ".join(entry.name for entry in found[:5])
            instead = f"Found only: {names}." if found else "There are no files."
            raise ValueError(" ".join(flags) or f"none of the seven files is there. {instead}")
        flags += _flags_on_versions(chosen, versions)
        flags += _borrowed(chosen.values())
        if "pokerhand" not in chosen:
            hands = sorted(e.name for e in helpers.values() if _plays("pokerhand", e))
            if len(hands) > 1:
                flags.append(f"Several files could be pokerhand.py: {some(hands)}.")
        if missing:
            cast = roles.assign({module: Source.read(*file) for module, file in files.items()})
            missing = [f"{module}.py" for module in wanted if module not in cast]
        if missing:
            known = {entry.name for entry in helpers.values() if _mentions(entry, _CARDS)}
            names_sent = (e.name for e in others if not e.name.endswith((".md", ".pyz", LAUNCHER)))
            if strays := [name for name in names_sent if name not in known]:
                flags.append(f"No {', '.join(missing)}, but also sent: {', '.join(strays[:5])}.")
    return Submission(files, flags)


def _choose(versions: Mapping[str, list[Entry]]) -> dict[str, Entry]:
    """Choose one version of each file: prefer edited files, then the project's main folder."""
    if all(len(group) == 1 for group in versions.values()):
        return {module: group[0] for module, group in versions.items()}
    folders = defaultdict(list)
    for entry in (entry for group in versions.values() for entry in group):
        folders[entry.folder].append(entry)
    homes = {entry.folder for entry in versions.get("pokerhand", []) if _is_own_work(entry)}
    # A file sent beside the project's zip is meant to replace the one in it.
    at_home = homes | set(map(_outside_zips, homes))

    @functools.cache
    def precedence(folder: tuple[str, ...]) -> tuple[object, ...]:
        outer, inside = _outside_zips(folder), folders[folder]
        number = math.inf
        if outer != folder:  # `submit` numbers its zips, and so does a browser.
            digits = re.search(r"[-(](\d{1,3})\)?\.zip$", folder[len(outer)], re.IGNORECASE)
            number = int(digits[1]) if digits else 0
        depth, newest = len(folder[: len(outer) + 1]), max(entry.modified for entry in inside)
        return folder in at_home, -depth, number, -len(folder), len(inside), newest

    def preference(module: str, entry: Entry) -> tuple[object, ...]:
        worked_on = (module not in WRITTEN and entry.folder in homes) or _is_own_work(entry)
        is_exact = entry.name == f"{module}.py"
        return (
            worked_on,
            precedence(entry.folder),
            entry.folder,
            is_exact,
            entry.modified,
            entry.name,
        )

    return {m: max(group, key=lambda e: preference(m, e)) for m, group in versions.items()}


def _flags_on_versions(
    chosen: Mapping[str, Entry], versions: Mapping[str, list[Entry]]
) -> Iterator[str]:
    """Warn about files that have a different, unused version, once for each pair of folders."""
    found = defaultdict(list)
    for module, entry in chosen.items():
        others = [other for other in versions[module] if _competes(other, entry, module)]
        if differing := next((e for e in others[:_MOST_VERSIONS] if _differs(e, entry)), None):
            found[entry.folder, differing.folder].append((f"{module}.py", entry, differing))
    for group in found.values():
        names = ", ".join(name for name, _, _ in group)
        used, unused = ("/".join(entry.path) for entry in group[0][1:])
        rest = ", and so on" if group[1:] else ""
        yield f"Several versions of {names}; {used} was used, not {unused}{rest}."


def _outside_zips(folder: tuple[str, ...]) -> tuple[str, ...]:
    """Return the part of a folder's path that comes before the first archive."""
    return folder[: next((n for n, name in enumerate(folder) if ARCHIVE.search(name)), None)]


def _borrowed(chosen: Collection[Entry]) -> Iterator[str]:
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


def _competes(other: Entry, chosen: Entry, module: str) -> bool:
    """Say whether `other` counts as another version of the chosen file.

    It does not if it is in a subfolder with only a similar name, and `chosen` has the exact name.
    """
    aside = _is_below(other, chosen) and other.name != chosen.name == f"{module}.py"
    return other is not chosen and not aside


def _is_spare(entry: Entry, chosen: Iterable[Entry]) -> bool:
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


def _is_own_work(entry: Entry) -> bool:
    """Say whether an assignment file differs from the starter's, ignoring header and spacing."""
    texts = _text(entry), starter_text(f"{module_of(entry.name)}.py")
    theirs, starters = (re.sub(r"\A(?:#.*\n)*", "", text).split() for text in texts)
    return theirs != starters


def _differs(other: Entry, chosen: Entry) -> bool:
    return _text(other) != _text(chosen) and _is_own_work(other)


def _plays(role: str, entry: Entry) -> bool:
    return roles.plays(role, Source(entry.name, _text(entry)))


def _mentions(entry: Entry, *topics: re.Pattern[str]) -> bool:
    text = _text(entry)
    return all(topic.search(text) for topic in topics)


def _helpers(others: list[Entry], chosen: Collection[Entry], search: bool) -> dict[str, Entry]:
    """Take the modules beside the seven and, if some of those are missing, what may stand in."""
    code = [e for e in others if PYTHON.search(e.name) and e.size <= MAX_SOURCE]
    code.sort(key=lambda entry: (-len(entry.path), entry.modified), reverse=True)
    stand_ins = [e for e in code[: 10 * MAX_HELPERS] if search and _mentions(e, _CARDS)]
    anchors = chosen or [entry for entry in stand_ins if _mentions(entry, _HANDS)][:1]
    folders = {entry.folder for entry in anchors}
    # Such as tests/ beside src/, but not the whole of some other project further down.
    near = {folder[:-1] for folder in folders} | folders
    about_cards = set(stand_ins)
    helpers: dict[str, Entry] = {}
    for entry in sorted(code, key=lambda entry: entry.folder not in folders):
        stem = PYTHON.sub("", entry.name)
        stands_in = (entry.folder in near or entry.folder[:-1] in near) and entry in about_cards
        if stands_in or (entry.folder in folders and stem.isidentifier()):
            stem = stem if stem.isidentifier() else "_" + re.sub(r"[^A-Za-z0-9]", "_", stem)
            helpers.setdefault(stem, entry)
    return _within_the_limit(helpers, chosen)


def _within_the_limit(helpers: dict[str, Entry], chosen: Collection[Entry]) -> dict[str, Entry]:
    """Cut the helpers down to MAX_HELPERS, dropping only modules that nothing imports."""
    if len(helpers) <= MAX_HELPERS:
        return helpers
    importers = list(chosen)
    imported: list[str] = []
    for entry in importers:  # The list grows as it is read.
        lines = " ".join(re.findall(r"(?m)^\s*(?:from|import) (.*)", _text(entry)))
        new = sorted(set(re.findall(r"\w+", lines)) & helpers.keys() - set(imported))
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
    files = []
    for entry in entries:
        if _is_zip(entry):  # What it holds is counted when it is opened.
            total.update(packed=entry.size)
        elif entry.name != ".":
            total.update(files=1, bytes=entry.size)
        if total["files"] > MAX_FILES:
            raise ValueError(f"it is over the limit of {MAX_FILES:,} files")
        if total["bytes"] > MAX_BYTES or total["packed"] > (MAX_NESTING + 1) * MAX_BYTES:
            raise ValueError(f"it is over the limit of {MAX_BYTES >> 20:,} MB, unpacked")
        if not any(name.startswith(".") or CLUTTER.fullmatch(name) for name in entry.path):
            files.append(entry)
    # A virtual environment may have been made in the very folder that holds the work.
    environments = {entry.folder for entry in files if entry.name == "pyvenv.cfg"}
    return [
        entry
        for entry in files
        if not any(
            name.lower() in _ENVIRONMENT and entry.path[:depth] in environments
            for depth, name in enumerate(entry.path)
        )
    ]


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
