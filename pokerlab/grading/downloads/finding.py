"""Finding the class in a download, however it is wrapped, and telling which files are whose."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path

from pokerlab.assignment.rubric import REQUIRED
from pokerlab.checker.archives import Entry, listing
from pokerlab.checker.submission import ARCHIVE, Submission, gather, load
from pokerlab.grading.common.file_names import is_generic, names_a_class
from pokerlab.grading.common.tree import Item, items_of
from pokerlab.grading.sites import decide
from pokerlab.grading.sites.canvas import CANVAS
from pokerlab.grading.sites.site import PLAIN, Owner

MAX_WRAPPING = 30  # Folders and zips within each other, down to a student's files.
_MOST_PEEKS = 100  # Zips opened within one thing, to see whether it is a class.


@dataclass
class Upload:
    """What one student sent at one time, not yet opened."""

    site: str
    owner: Owner
    section: str  # The folder or zip, within the download, that it lies in.
    entries: list[Entry]
    doubts: list[str]  # About whose it is.


@dataclass
class Roster:
    uploads: list[Upload]
    strays: list[str]  # What belongs to nobody, and is not known to be clutter.
    decisions: list[tuple[str, str]]  # Each place within the download, and how it was read.


@dataclass(frozen=True)
class _Level:
    """One folder or zip whose names are students'."""

    place: tuple[str, ...]  # Each wrapper, from the download down.
    site: str
    owners: Mapping[Item, Owner]
    doubts: Mapping[Item, str]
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
    if not item.is_folder and next(peeks) >= _MOST_PEEKS:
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
    holders = [survey for survey in inner.values() if survey.modules]
    many = len(holders) > (1 if names_a_class(name) else 9) and not loose
    people = [survey for item, survey in inner.items() if many or not is_generic(item.name, name)]
    # Two students both have a card.py. One student's src/ and checks/ share no file.
    most_copies = max(Counter(m for survey in people for m in survey.modules).values(), default=0)
    modules = loose.union(*(survey.modules for survey in holders))
    if "pokerhand" in loose:
        return _Survey(modules, max(most_copies, 1))
    within = sum(survey.students for survey in holders if survey.students > 1)
    keys = keys.union(*(survey.keys for survey in holders))
    shared = sum(bool(survey.modules) for survey in people) > max(most_copies, 1)
    named = 0 if loose or shared or not most_copies else len(people)
    return _Survey(modules, max(most_copies, within, len(keys), int(bool(modules))), keys, named)


def _wrappers(surveys: Mapping[Item, _Survey]) -> list[Item]:
    """Choose the folders and zips that hold students, rather than being one student's."""
    holders = {item: survey for item, survey in surveys.items() if survey.modules}
    crowds = [item for item, survey in holders.items() if survey.students > 1]
    if len(holders) == 1:
        ((item, survey),) = holders.items()
        alone = len(surveys) == 1 and survey.people > 1
        nobodys = is_generic(item.name) or names_a_class(item.name)
        if survey.keys or alone or (survey.people and nobodys):
            return [item]
    elif all(s.students > 1 or s.keys or s.people for s in holders.values()):
        keys = [key for survey in holders.values() for key in survey.keys]
        if crowds or len(set(keys)) == len(holders):
            return list(holders)
    singles = sum(item not in crowds and not is_generic(item.name) for item in holders)
    return [
        c for c in crowds if holders[c].keys or holders[c].students > singles + 1 or not singles
    ]


def _levels(
    items: list[Item], place: tuple[str, ...], chosen_site: str | None, stack: ExitStack
) -> Iterator[_Level]:
    """Say whose each of these things is, and then do the same within each wrapper among them."""
    site, named = decide(items, chosen_site)
    depth = len(place) + 1
    bundles = [item for item in items if item.is_bundle and item not in named]
    surveys = {item: _survey(item, chosen_site, itertools.count(), depth) for item in bundles}
    if named:
        level, wrappers = _named_by_a_site(place, site, named, surveys)
    else:
        level, wrappers = _named_by_people(place, items, surveys)
        if not chosen_site:
            undoubted = [item for item in level.owners if item not in level.doubts]
            level = replace(level, doubts={**level.doubts, **_perhaps_one_students(undoubted)})

    index = ["index.html"] if named else []  # A site's own list of the download.
    taken = {*level.owners, *wrappers}
    yield replace(level, strays=[i for i in items if i not in taken and i.name not in index])
    for item in wrappers:
        yield from _levels(item.inside(stack), (*place, item.name), chosen_site, stack)


def _named_by_a_site(
    place: tuple[str, ...], site: str, named: Mapping[Item, Owner], surveys: Mapping[Item, _Survey]
) -> tuple[_Level, list[Item]]:
    """Give the level and its wrappers. The surveys are of what the site did not name."""
    wrappers = [item for item, survey in surveys.items() if survey.students > 1 or survey.keys]
    others = [item for item, survey in surveys.items() if survey.modules and item not in wrappers]
    owners = {**named, **{item: _owner_by_name(item) for item in others}}
    doubts = dict.fromkeys(others, f"Not named as {site} names things. Is it a student's?")
    return _Level(place, site, owners, doubts), wrappers


def _named_by_people(
    place: tuple[str, ...], items: list[Item], surveys: Mapping[Item, _Survey]
) -> tuple[_Level, list[Item]]:
    """Give the level and its wrappers, where each folder or zip may be a student's."""
    wrappers = _wrappers(surveys)
    if not wrappers and _is_one_project(items, surveys):
        return _Level(place, PLAIN, {}, {}), []
    owners, doubts = {}, {}
    for item, survey in surveys.items():
        # Among students' folders an empty one is a student's too. Elsewhere it need not be.
        is_among_students = not (wrappers or item.is_results or item.name.startswith("."))
        if item in wrappers or not (survey.modules or is_among_students):
            continue
        owners[item] = _owner_by_name(item)
        if survey.students > 1:
            doubts[item] = (
                f"It may hold the work of {survey.students} students. If it does, move their "
                "folders up beside it."
            )
        elif wrappers:
            doubts[item] = f"It lies beside {wrappers[0].name}, a class. Is it a student's?"
    return _Level(place, PLAIN, owners, doubts), wrappers


def _owner_by_name(item: Item) -> Owner:
    name = item.name if item.is_folder else ARCHIVE.sub("", item.name)
    return Owner(name, "", name, "" if item.is_folder else item.name, f"{name}/feedback.txt")


def _perhaps_one_students(items: list[Item]) -> dict[Item, str]:
    """Ask about names that people may have chosen, but that Canvas may have given one student."""
    readings = CANVAS.read_names(items)
    counts = Counter(owner.key for owner in readings.values())
    doubt = "Its name may be Canvas's, for one of a student's files. If so, give --site canvas."
    return {item: doubt for item, owner in readings.items() if counts[owner.key] > 1}


def _is_one_project(items: list[Item], surveys: Mapping[Item, _Survey]) -> bool:
    """Say whether this is one student's project: no two folders have the same file."""
    loose = {item.module for item in items if item.module}
    parts = [survey.modules for item, survey in surveys.items() if survey.modules]
    generic = all(is_generic(item.name) for item, survey in surveys.items() if survey.modules)
    apart = sum(map(len, parts)) == len(frozenset().union(*parts))
    return generic and ("pokerhand" in loose or (apart and len(parts) + bool(loose) > 1))


def is_one_students(name: str, entries: Iterable[Entry]) -> bool:
    """Say whether this is one project, with nothing in it that is named for a student."""
    items = items_of(entries)
    survey = _survey_of(items, name, None, itertools.count(), 0)
    if survey.keys or survey.students > 1 or survey.modules.isdisjoint(REQUIRED):
        return False
    with ExitStack() as stack:
        levels = _levels(items, (), None, stack)
        owners = [owner for level in levels for owner in level.owners.values()]
    return len(owners) <= 1 and all(is_generic(owner.name, within=name) for owner in owners)


def roster(
    name: str, entries: Iterable[Entry], stack: ExitStack, chosen_site: str | None = None
) -> Roster:
    """Sort a download's entries among students.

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
        raise ValueError(f"{name}: nothing in it is named as {chosen_site} names things (--site)")

    result = Roster([], [], [])
    sections = _sections([level.place for level in levels if level.owners])
    for level in levels:
        together = defaultdict(list)
        for item, owner in level.owners.items():
            together[owner.key, owner.sent].append(item)
        result.uploads += [
            _upload(items, level, sections[level.place]) for items in together.values()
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
    """Name each place by as little of its end as tells it from the others."""
    for length in itertools.count(1):
        names = {place: ARCHIVE.sub("", "/".join(place[-length:])) for place in places}
        if len(set(names.values())) == len(names) or length > MAX_WRAPPING:
            break
    return names


def _upload(items: list[Item], level: _Level, section: str) -> Upload:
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
    doubts = [level.doubts[item] for item in items if item in level.doubts]
    return Upload(level.site if latest.id else PLAIN, summary, section, entries, doubts)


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
        uploads = roster(str(path), found, stack).uploads if survey.keys else []
        if (count := max(survey.students, len({upload.owner.key for upload in uploads}))) > 1:
            raise ValueError(
                f"{path} holds the work of {count} students. Name one student's folder or zip, or "
                "use pokerlab grade."
            )
        try:
            newest = max(uploads, key=lambda upload: upload.owner.sent, default=None)
            return gather(newest.entries if newest else found, wanted)
        except ValueError as error:
            raise ValueError(f"{path}: {error}") from None
