"""Finding the class in a download, however it is wrapped, and telling which files are whose."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path

from pokerlab.assignment.rubric import REQUIRED
from pokerlab.checker.reading.archives import FileEntry, listing
from pokerlab.checker.reading.student_files import ARCHIVE
from pokerlab.checker.reading.submission import Submission, gather, load
from pokerlab.grading.common.file_names import is_generic, names_a_class
from pokerlab.grading.common.tree import Item, items_of
from pokerlab.grading.sites import decide
from pokerlab.grading.sites.canvas import CANVAS
from pokerlab.grading.sites.site import PLAIN, Owner

MAX_WRAPPING = 30  # Folders and zips within each other, down to a student's files.
_MAX_PEEKS = 100  # Zips opened within one folder or zip, to see whether it holds a class.
_MAX_FOLDERS_IN_A_PROJECT = 9  # That have code.


@dataclass
class FoundSubmission:
    """What one student submitted at one time. Its files have not been read yet."""

    site: str
    owner: Owner
    section: str  # The folder or zip, within the download, that it lies in.
    entries: list[FileEntry]
    warnings: list[str]  # Reasons to doubt whose work it is.


@dataclass
class Contents:
    submissions: list[FoundSubmission]
    strays: list[str]  # Files that belong to no student, and are not known clutter.
    decisions: list[tuple[str, str]]  # Each place within the download, and how it was read.


@dataclass(frozen=True)
class _Level:
    """One folder or zip whose contents are named after students."""

    place: tuple[str, ...]  # Each wrapper, from the download down.
    site: str
    owners: Mapping[Item, Owner]
    warnings: Mapping[Item, str]
    strays: Sequence[Item] = ()


@dataclass(frozen=True)
class _Survey:
    """What a folder or zip seems to hold."""

    modules: frozenset[str] = frozenset()
    students: int = 0
    keys: frozenset[str] = frozenset()  # Of students who are named as a site names them.
    people: int = 0  # Folders and zips with names of their own, if it has no code beside them.


_UNSEEN = _Survey(frozenset(REQUIRED), 1)


def _survey(item: Item, chosen_site: str | None, peeks: Iterator[int], depth: int) -> _Survey:
    if depth > MAX_WRAPPING or item.is_results:
        return _Survey()
    if not item.is_folder and next(peeks) >= _MAX_PEEKS:
        return _UNSEEN
    with ExitStack() as stack:
        try:
            return _survey_of(item.inside(stack), item.name, chosen_site, peeks, depth)
        except ValueError:
            return _UNSEEN


def _survey_of(
    items: list[Item], name: str, chosen_site: str | None, peeks: Iterator[int], depth: int
) -> _Survey:
    _, owners = decide(items, chosen_site)
    if keys := frozenset(o.key for o in owners.values() if o.sure or chosen_site):
        return _Survey(_UNSEEN.modules, len(keys), keys)
    loose = frozenset(item.module for item in items if item.module)
    inner = {item: _survey(item, chosen_site, peeks, depth + 1) for item in items if item.is_bundle}
    return _combined(name, loose, inner)


def _combined(name: str, loose: frozenset[str], inner: Mapping[Item, _Survey]) -> _Survey:
    """Survey a folder from its own modules, and the surveys of the folders and zips in it."""
    with_code = [survey for survey in inner.values() if survey.modules]
    modules = loose.union(*(survey.modules for survey in with_code))
    people = _possible_people(name, bool(loose), inner)
    # Two students both have a card.py, but one student's src/ and checks/ share no file.
    most_copies = max(Counter(m for survey in people for m in survey.modules).values(), default=0)
    if "pokerhand" in loose:
        return _Survey(modules, max(most_copies, 1))
    in_sections = sum(survey.students for survey in with_code if survey.students > 1)
    keys = frozenset[str]().union(*(survey.keys for survey in with_code))
    is_split_project = sum(bool(survey.modules) for survey in people) > max(most_copies, 1)
    named = 0 if loose or is_split_project or not most_copies else len(people)
    students = max(most_copies, in_sections, len(keys), 1 if modules else 0)
    return _Survey(modules, students, keys, named)


def _possible_people(name: str, has_code: bool, inner: Mapping[Item, _Survey]) -> list[_Survey]:
    """Leave out folders with names like src, unless there are too many for one project."""
    limit = 1 if names_a_class(name) else _MAX_FOLDERS_IN_A_PROJECT
    is_a_class = not has_code and sum(bool(survey.modules) for survey in inner.values()) > limit
    return [one for item, one in inner.items() if is_a_class or not is_generic(item.name, name)]


def _wrappers(surveys: Mapping[Item, _Survey]) -> list[Item]:
    """Choose the folders and zips that hold students, rather than being one student's."""
    with_code = {item: survey for item, survey in surveys.items() if survey.modules}
    if _all_are_wrappers(with_code, has_others=len(surveys) > len(with_code)):
        return list(with_code)
    several = {item: survey for item, survey in with_code.items() if survey.students > 1}
    singles = sum(item not in several and not is_generic(item.name) for item in with_code)
    return [
        item
        for item, survey in several.items()
        if survey.keys or not singles or survey.students > singles + 1
    ]


def _all_are_wrappers(with_code: Mapping[Item, _Survey], has_others: bool) -> bool:
    surveys = with_code.values()
    if len(with_code) == 1:
        ((item, survey),) = with_code.items()
        is_alone = not has_others and survey.people > 1
        is_impersonal = is_generic(item.name) or names_a_class(item.name)
        return bool(survey.keys or is_alone or (survey.people and is_impersonal))
    if not all(survey.students > 1 or survey.keys or survey.people for survey in surveys):
        return False
    keys = {key for survey in surveys for key in survey.keys}
    return any(survey.students > 1 for survey in surveys) or len(keys) == len(with_code)


def _levels(
    items: list[Item], place: tuple[str, ...], chosen_site: str | None, stack: ExitStack
) -> Iterator[_Level]:
    """Find the owner of each item, then look inside each item that wraps several students."""
    site, named = decide(items, chosen_site)
    depth = len(place) + 1
    bundles = [item for item in items if item.is_bundle and item not in named]
    surveys = {item: _survey(item, chosen_site, itertools.count(), depth) for item in bundles}
    if named:
        level, wrappers = _named_by_a_site(place, site, named, surveys)
    else:
        level, wrappers = _named_by_people(place, items, surveys)
        if not chosen_site:
            certain = [item for item in level.owners if item not in level.warnings]
            level = replace(level, warnings={**level.warnings, **_perhaps_one_students(certain)})

    index = ["index.html"] if named else []  # A site's own list of the download.
    taken = {*level.owners, *wrappers}
    yield replace(level, strays=[i for i in items if i not in taken and i.name not in index])
    for item in wrappers:
        yield from _levels(item.inside(stack), (*place, item.name), chosen_site, stack)


def _named_by_a_site(
    place: tuple[str, ...], site: str, named: Mapping[Item, Owner], surveys: Mapping[Item, _Survey]
) -> tuple[_Level, list[Item]]:
    """Return the level and its wrappers. The surveys cover the items that the site did not name."""
    wrappers = [item for item, survey in surveys.items() if survey.students > 1 or survey.keys]
    others = [item for item, survey in surveys.items() if survey.modules and item not in wrappers]
    owners = {**named, **{item: _owner_by_name(item) for item in others}}
    warnings = dict.fromkeys(
        others,
        f"This is not named in the way that {site} names submissions. Is it a student's work?",
    )
    return _Level(place, site, owners, warnings), wrappers


def _named_by_people(
    place: tuple[str, ...], items: list[Item], surveys: Mapping[Item, _Survey]
) -> tuple[_Level, list[Item]]:
    """Return the level and its wrappers, where each folder or zip may be a student's."""
    wrappers = _wrappers(surveys)
    if not wrappers and _is_one_project(items, surveys):
        return _Level(place, PLAIN, {}, {}), []
    owners, warnings = {}, {}
    for item, survey in surveys.items():
        # Among students' folders an empty one is a student's too. Elsewhere it need not be.
        is_among_students = not (wrappers or item.is_results or item.name.startswith("."))
        if item in wrappers or not (survey.modules or is_among_students):
            continue
        owners[item] = _owner_by_name(item)
        if survey.students > 1:
            warnings[item] = (
                f"It may hold the work of {survey.students} students. If it does, move their "
                "folders up beside it."
            )
        elif wrappers:
            warnings[item] = (
                f"This is beside {wrappers[0].name}, which holds a class. Is it a student's work?"
            )
    return _Level(place, PLAIN, owners, warnings), wrappers


def _owner_by_name(item: Item) -> Owner:
    name = item.name if item.is_folder else ARCHIVE.sub("", item.name)
    return Owner(name, "", name, "" if item.is_folder else item.name, f"{name}/feedback.txt")


def _perhaps_one_students(items: list[Item]) -> dict[Item, str]:
    """Warn about names that look like several students', but may be one Canvas student's."""
    owners = CANVAS.read_names(items)
    counts = Counter(owner.key for owner in owners.values())
    warning = (
        "Canvas may have given this name to one of a student's files. If so, add --site canvas."
    )
    return {item: warning for item, owner in owners.items() if counts[owner.key] > 1}


def _is_one_project(items: list[Item], surveys: Mapping[Item, _Survey]) -> bool:
    """Say whether this is one student's project: no two folders have the same file."""
    loose = {item.module for item in items if item.module}
    parts = [survey.modules for item, survey in surveys.items() if survey.modules]
    generic = all(is_generic(item.name) for item, survey in surveys.items() if survey.modules)
    apart = sum(map(len, parts)) == len(frozenset().union(*parts))
    return generic and ("pokerhand" in loose or (apart and len(parts) + bool(loose) > 1))


def is_one_students(name: str, entries: Iterable[FileEntry]) -> bool:
    """Say whether this is one project, with nothing in it that is named for a student."""
    items = items_of(entries)
    survey = _survey_of(items, name, None, itertools.count(), 0)
    if survey.keys or survey.students > 1 or survey.modules.isdisjoint(REQUIRED):
        return False
    with ExitStack() as stack:
        levels = _levels(items, (), None, stack)
        owners = [owner for level in levels for owner in level.owners.values()]
    return len(owners) <= 1 and all(is_generic(owner.name, within=name) for owner in owners)


def find_submissions(
    name: str, entries: Iterable[FileEntry], stack: ExitStack, chosen_site: str | None = None
) -> Contents:
    """Divide a download's entries among students.

    Zips within it are open for as long as the stack is. A download in which nobody is found is an
    error, since it is probably not the file that was meant.
    """
    levels = list(_levels(items_of(entries), (), chosen_site, stack))
    sites = {level.site for level in levels if level.owners}
    if not sites:
        raise ValueError(
            f"{name}: found no students. Give the course site's download, or a folder with a "
            "folder or zip for each. For one submission, use pokerlab check."
        )
    if chosen_site and chosen_site not in sites:
        raise ValueError(f"{name}: nothing in it has a name from {chosen_site} (see --site)")

    result = Contents([], [], [])
    sections = _sections([level.place for level in levels if level.owners])
    for level in levels:
        together = defaultdict(list)
        for item, owner in level.owners.items():
            together[owner.key, owner.sent].append(item)
        result.submissions += [
            _submission(items, level, sections[level.place]) for items in together.values()
        ]
        result.strays += [
            "/".join((*level.place, i.name)) + "/" * i.is_folder for i in level.strays
        ]
        if count := len({key for key, _ in together}):
            what = "a folder or zip each" if level.site == PLAIN else f"named by {level.site}"
            place = "".join(f"/{part}" for part in level.place)
            result.decisions.append((place, f"{count} student{'s' * (count > 1)}, {what}"))
    return result


def _sections(places: list[tuple[str, ...]]) -> dict[tuple[str, ...], str]:
    """Name each place by the shortest end of its path that tells it from the others."""
    for length in itertools.count(1):
        names = {place: ARCHIVE.sub("", "/".join(place[-length:])) for place in places}
        if len(set(names.values())) == len(names) or length > MAX_WRAPPING:
            break
    return names


def _submission(items: list[Item], level: _Level, section: str) -> FoundSubmission:
    owners = {item: level.owners[item] for item in items}
    latest = max(owners.values(), key=lambda owner: owner.order)
    # A text file is the easiest answer for a student to open.
    reply = max((o.reply for o in owners.values()), key=lambda r: (r.endswith(".txt"), r != ""))
    summary = replace(latest, reply=reply, late=any(owner.late for owner in owners.values()))
    entries = []
    for item, owner in owners.items():
        for entry in item.entries if owner.rest is not None else []:
            path = entry.path if item.is_folder else ()
            path = (owner.rest, *path) if owner.rest else path or (item.name,)
            # Where the site numbers its files, that tells the newer of two with one name.
            modified = (owner.order,) if owner.order else entry.modified
            entries.append(replace(entry, path=path, modified=modified))
    warnings = [level.warnings[item] for item in items if item in level.warnings]
    return FoundSubmission(level.site if latest.id else PLAIN, summary, section, entries, warnings)


def load_one(path: Path, wanted: Collection[str] = REQUIRED) -> Submission:
    """Read one student's work, even under a site's names. Refuse a class."""
    if path.is_file() and path.suffix.lower() != ".zip":
        return load(path)
    with listing(path) as entries, ExitStack() as stack:
        found = list(entries)
        items = items_of(found)
        if {item.module for item in items} >= set(wanted):  # A zip beside them is submit's.
            return load(path, wanted)
        survey = _survey_of(items, path.resolve().name, None, itertools.count(), 0)
        submissions = find_submissions(str(path), found, stack).submissions if survey.keys else []
        if (count := max(survey.students, len({one.owner.key for one in submissions}))) > 1:
            raise ValueError(
                f"{path} holds the work of {count} students. Name one student's folder or zip, or "
                "use pokerlab grade."
            )
        try:
            newest = max(submissions, key=lambda one: one.owner.sent, default=None)
            return gather(newest.entries if newest else found, wanted)
        except ValueError as error:
            raise ValueError(f"{path}: {error}") from None
