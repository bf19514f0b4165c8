"""Which of a group's files were not graded, and which may be other versions of those that were."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from pokerlab.assignment.rubric import REQUIRED
from pokerlab.assignment.starter import LAUNCHER
from pokerlab.checker.reading import roles
from pokerlab.checker.reading.source import Source, is_begun
from pokerlab.checker.reading.student_files import ARCHIVE, module_of
from pokerlab.checker.reading.submission import Submission
from pokerlab.grading.folder.store import Store
from pokerlab.grading.roster.groups import Attempt, Group, Sources, files_of
from pokerlab.text import decode, words_of

_CLASS_ROLES = ("pokerhand", "card", "deck", "constants")
_CLASS = re.compile(r"(?m)^class\s+(\w+)")


class UnusedFile(NamedTuple):
    attempt: Attempt
    path: str
    digest: str  # Empty unless it is Python.
    version_of: str = ""  # The module of the graded file that it may be meant to replace.


def modules_in_use(submission: Submission, required: Collection[str]) -> dict[str, str]:
    """Map each module that the checker runs to its key in the files, which may be another name."""
    sources = {module: Source.read(*file) for module, file in submission.files.items()}
    keys = {source: module for module, source in sources.items()}
    assigned = roles.assign(sources)
    defining = [roles.module_for_role(role, assigned) for role in _CLASS_ROLES]
    return {one: keys[assigned[one]] for one in roles.needed(assigned, [*defining, *required])}


def unused_files(group: Group, graded: Sources, store: Store) -> list[UnusedFile]:
    """List the code and the archives that were not graded, and any other possible version."""
    found, graded_names = {}, {name for name, _ in files_of(graded).values()}
    for file in _not_graded(group, graded):
        version_of = _graded_version(file, group, graded, store)
        if version_of or file.digest or ARCHIVE.search(file.path):
            path = f"a second {file.path}" if file.path in graded_names else file.path
            found[path] = file._replace(path=path, version_of=version_of)
    return list(found.values())


def _not_graded(group: Group, graded: Sources) -> Iterator[UnusedFile]:
    """Leave out the attempts that later ones have wholly replaced."""
    oldest_in_use = min(map(group.number_of, graded.values()))
    for attempt in group.attempts[oldest_in_use - 1 :]:
        submission = attempt.submission
        helpers = [
            (name, digest)
            for module, (name, digest) in submission.files.items()
            if module not in graded
        ]
        for path, digest in [*helpers, *submission.left_out.items()]:
            if not path.endswith(LAUNCHER):
                yield UnusedFile(attempt, path, digest)


def _graded_version(file: UnusedFile, group: Group, graded: Sources, store: Store) -> str:
    """Find the graded module that has this file's class, or its name with something taken off."""
    name = file.path.rpartition("/")[2]
    text = decode(store.fetch(file.digest)) if file.digest else ""
    # A later attempt replaces it. And beside test3.py, test3.txt is only that file's output.
    latest = group.number_of(file.attempt) - (not file.digest)
    candidates = [module for module in graded if group.number_of(graded[module]) <= latest]
    # A file that imports a module is a test or a trial of it.
    imported = re.findall(r"(?m)^\s*(?:from|import)\s+(?:[\w.]*\.)?(\w+)", text)
    named = [
        one
        for one in candidates
        if one == module_of(name) or (one in "".join(words_of(name)) and one not in imported)
    ]
    found = max(named, key=len, default="")
    if not found and (classes := set(_CLASS.findall(text.lower()))):
        for module, (_, data) in store.files(files_of(graded)).items():
            if not found and classes.intersection(_CLASS.findall(decode(data).lower())):
                found = module
    role = module_of(name) or found
    is_starter = text and role in REQUIRED and not is_begun(role, {role: Source(name, text)})
    return found if found in candidates and not is_starter else ""


def other_versions(unused: Sequence[UnusedFile]) -> list[list[UnusedFile]]:
    """Put together the files that have one folder and ending, such as card_2.py and deck_2.py."""
    found = defaultdict(list)
    for file in unused:
        if file.version_of:
            found[file.attempt, file.path.lower().replace(file.version_of, "*")].append(file)
    return list(found.values())
