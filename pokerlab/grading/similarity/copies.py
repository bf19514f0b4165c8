"""Work that is too alike to be chance. It is pointed out to the teacher, and never costs points."""

import functools
import json
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from importlib import resources
from typing import Any

from pokerlab.assignment.rubric import WRITTEN
from pokerlab.assignment.starter import HANDOUT, starter_text
from pokerlab.grading.common.hashing import digest
from pokerlab.grading.downloads.submissions import Files
from pokerlab.grading.folder.store import Store
from pokerlab.grading.roster.headers import classmates_named, header_of
from pokerlab.grading.roster.students import Student
from pokerlab.grading.similarity.fingerprints import Fingerprint, fingerprint
from pokerlab.text import decode, some

ALIKE = 0.85  # The share of their free choices that two files must have in common.
# How much must have been free, by weight. An answer that keeps as close to the starter and the
# handout as it can has about 200 in all, and up to 145 in pokerhand.py.
ENOUGH_IN_ONE_FILE = 170
ENOUGH_IN_ALL = 150
ENOUGH_TO_DIFFER = 230  # Up to here, all of the work is the same only if nothing differs.
# A class has many pairs that might agree by chance, but there is only one model answer.
ENOUGH_OF_THE_MODEL = 100
_LEEWAY = 1 / 4  # Of the weight beyond that.


@dataclass(frozen=True)
class Likeness:
    """How one student's work is like a classmate's, or the public model answer."""

    other: Student | None
    shares: Mapping[str, int | None]  # By file, per cent; None where only one of them has it.
    header: str = ""  # If set, the only likeness is the other's name in these files' headers.

    @property
    def is_a_pair(self) -> bool:
        """Say whether there are two students' files to compare."""
        return bool(self.other and self.shares)

    @property
    def measures(self) -> str:
        shares = sorted(self.shares.items(), key=lambda item: -(item[1] or 0))
        return ", ".join(f"{file} {'in only one' if n is None else f'{n}%'}" for file, n in shares)

    def __str__(self) -> str:
        other = self.other.who if self.other else "the public model answer"
        if self.header:
            return f"The header of {self.header} has a classmate's name: {other}."
        return f"Alike in form to {other}: {self.measures}."


@functools.cache
def _resource(name: str) -> bytes:
    return (resources.files("pokerlab.grading.similarity") / name).read_bytes()


@functools.cache
def _public() -> dict[str, dict[str, Fingerprint]]:
    """The fingerprints of each model answer that has been published, and of earlier starters."""
    return dict(json.loads(_resource("public.json")))


@functools.cache
def _starters() -> list[Fingerprint]:
    today = fingerprint({module: starter_text(f"{module}.py") for module in WRITTEN})
    return [today, *_public()["starters"].values()]


class Work:
    """The free choices in a fingerprint. Anything that a starter supplied is left out."""

    def __init__(self, whole: Fingerprint) -> None:
        self.files = {}
        for kind, features in whole.items():
            supplied = {feature for starter in _starters() for feature in starter.get(kind, ())}
            if free := {
                sys.intern(m): weight for m, weight in features.items() if m not in supplied
            }:
                self.files[kind] = free
        self.weights = {kind: sum(free.values()) for kind, free in self.files.items()}
        self.weight = sum(self.weights.values())
        self.kinds = whole.keys()

    def shared_with(self, other: "Work") -> dict[str, int]:
        return {
            kind: sum(map(mine.__getitem__, mine.keys() & other.files.get(kind, {}).keys()))
            for kind, mine in self.files.items()
        }

    def share_of(self, other: "Work", kind: str, shared: int) -> float:
        return shared / max(1, self.weights.get(kind, 0) + other.weights.get(kind, 0) - shared)

    def is_like(self, other: "Work", enough: int = ENOUGH_IN_ONE_FILE) -> bool:
        shared = self.shared_with(other)
        alike = [kind for kind in shared if self.share_of(other, kind, shared[kind]) >= ALIKE]
        both = sum(shared.values())
        differing = self.weight + other.weight - 2 * both
        # Honest answers do agree in a file or two, where the handout leaves little choice.
        is_whole = len(alike) > 2 and both >= ENOUGH_IN_ALL and differing <= _leeway(both)
        return is_whole or any(shared[kind] >= enough for kind in alike)

    def shares(self, other: "Work") -> dict[str, int | None]:
        """Rounded down, so that 100 is never said of files that differ in form."""
        shared = self.shared_with(other)
        return {
            f"{kind}.py": int(100 * self.share_of(other, kind, shared.get(kind, 0)))
            if kind in self.kinds and kind in other.kinds
            else None
            for kind in sorted({*self.files, *other.files})
        }

    def rare_features(self, counts: Counter[str]) -> set[str]:
        """Return enough of its rarest features that any similar work must share one of them."""
        everything = {
            feature: weight for free in self.files.values() for feature, weight in free.items()
        }
        groups = [(everything, _leeway(self.weight))] if self.weight >= ENOUGH_IN_ALL else []
        for kind, free in self.files.items():
            if self.weights[kind] >= ENOUGH_IN_ONE_FILE:
                groups.append((free, (1 - ALIKE) * self.weights[kind]))
        found = set()
        for features, may_differ in groups:
            for feature in sorted(features, key=lambda feature: (counts[feature], feature)):
                if may_differ >= 0:
                    found.add(feature)
                    may_differ -= features[feature]
        return found


def _leeway(shared: int) -> float:
    return max(0, shared - ENOUGH_TO_DIFFER) * _LEEWAY


def fingerprint_and_headers(files: Files, store: Store) -> tuple[Fingerprint, dict[str, str]]:
    """Return the fingerprint of a student's files, and the header of each file."""

    def compute() -> object:
        texts = {module: decode(data) for module, (_, data) in store.files(files).items()}
        return fingerprint(texts), {files[m][0]: header_of(text) for m, text in texts.items()}

    def read(saved: Any) -> tuple[Fingerprint, dict[str, str]]:
        return dict(saved[0]), dict(saved[1])

    try:
        return store.cached((_method(), sorted(files.items())), compute, read)[0]
    except ValueError:  # A saved file is damaged, which the student's page says.
        return {}, {}


@functools.cache
def _method() -> str:
    sources = _resource("fingerprints.py"), _resource("../roster/headers.py")
    return digest((*sources, starter_text(HANDOUT)))


def alike(students: Sequence[Student], store: Store) -> dict[Student, list[Likeness]]:
    works, headers = {}, []
    for student in students:
        whole, own_headers = fingerprint_and_headers(student.group.files, store)
        works[student] = Work(whole)
        headers.append(own_headers)
    found = defaultdict(list)
    models = [Work(model) for model in _public()["models"].values()]
    for student, work in works.items():
        if like := [model for model in models if work.is_like(model, ENOUGH_OF_THE_MODEL)]:
            closest = max(like, key=lambda model: sum(work.shared_with(model).values()))
            found[student].append(Likeness(None, work.shares(closest)))
    for one, other in _pairs(works):
        shares = works[one].shares(works[other])
        found[one].append(Likeness(other, shares))
        found[other].append(Likeness(one, shares))

    names = [student.names for student in students]
    named: dict[tuple[int, int], dict[str, None]] = defaultdict(dict)
    for place, file, other_place in classmates_named(names, headers):
        named[place, other_place][file] = None
    for (place, other_place), files in named.items():
        if students[place].group is not students[other_place].group:
            found[students[place]].append(Likeness(students[other_place], {}, some(list(files))))
    return dict(found)


def _pairs(works: Mapping[Student, Work]) -> Iterator[tuple[Student, Student]]:
    """Yield just enough pairs to connect each cluster: one for each student that it gains.

    So the number of pairs grows with the class, and not with its square.
    """
    counts = Counter(
        feature for work in works.values() for free in work.files.values() for feature in free
    )
    holders: dict[str, dict[Student, None]] = defaultdict(dict)
    group_of: dict[Student, list[Student]] = {}
    seen: dict[object, Student] = {}
    for student, work in works.items():
        group_of[student] = [student]
        twin = seen.setdefault(
            digest([(k, sorted(f)) for k, f in sorted(work.files.items())]), student
        )
        candidates = {twin: None}
        for feature in sorted(work.rare_features(counts)) if twin is student else []:
            candidates |= holders[feature]
            holders[feature][student] = None
        for other in candidates:
            is_apart = group_of[other] is not group_of[student]
            if is_apart and work.is_like(works[other]) and student.group is not other.group:
                yield other, student
                joining = group_of[student]
                group_of[other] += joining
                group_of |= dict.fromkeys(joining, group_of[other])


@dataclass(frozen=True)
class Cluster:
    """Students whose work is alike."""

    students: list[Student]
    pairs: list[tuple[Student, Likeness]]  # Enough pairs to connect them all.


def clusters(likenesses: Mapping[Student, Sequence[Likeness]]) -> list[Cluster]:
    found, seen = [], set()
    for first in sorted(likenesses, key=lambda student: student.stem):
        if first in seen:
            continue
        group = Cluster([first], [])
        seen.add(first)
        for student in group.students:  # The list grows as it is read.
            for likeness in likenesses[student]:
                if likeness.other and likeness.is_a_pair and likeness.other not in seen:
                    seen.add(likeness.other)
                    group.students.append(likeness.other)
                    group.pairs.append((student, likeness))
        if group.pairs:
            found.append(group)
    return found
