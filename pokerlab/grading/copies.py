"""Work that is too alike to be chance. It is pointed out to the teacher, and never costs points."""

import functools
import json
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from importlib import resources
from itertools import chain, combinations
from typing import Any

from pokerlab.assignment.rubric import WRITTEN
from pokerlab.assignment.starter import HANDOUT, given
from pokerlab.grading.fingerprints import Fingerprint, fingerprint
from pokerlab.grading.headers import classmates_named, header_of
from pokerlab.grading.records import Record, digest
from pokerlab.grading.rows import Row
from pokerlab.grading.store import Store
from pokerlab.text import decode, some

ALIKE = 0.85  # The share of their free choices that two files must have in common.
# How much must have been free, by weight. An answer that keeps as close to the starter and the
# handout as it can has about 200 in all, and up to 145 in pokerhand.py.
ENOUGH_IN_ONE_FILE = 170
ENOUGH_IN_ALL = 150
ENOUGH_TO_DIFFER = 230  # Up to here, all of the work is the same only if nothing differs.
# A class has many pairs that might agree by chance, but there is only one model answer.
ENOUGH_OF_THE_MODEL = 100


@functools.cache
def _resource(name: str) -> bytes:
    return (resources.files("pokerlab.grading") / name).read_bytes()


@functools.cache
def _public() -> dict[str, dict[str, Fingerprint]]:
    """The fingerprints of each model answer that has been published, and of earlier starters."""
    return dict(json.loads(_resource("public.json")))


@functools.cache
def _starters() -> list[Fingerprint]:
    today = fingerprint({module: given(f"{module}.py") for module in WRITTEN})
    return [today, *_public()["starters"].values()]


class Work:
    """The free choices in a fingerprint. What any starter gave is no choice."""

    def __init__(self, whole: Fingerprint) -> None:
        self.files = {}
        for kind, marks in whole.items():
            supplied = {mark for starter in _starters() for mark in starter.get(kind, ())}
            if free := {mark: weight for mark, weight in marks.items() if mark not in supplied}:
                self.files[kind] = free
        self.weights = {kind: sum(free.values()) for kind, free in self.files.items()}
        self.weight = sum(self.weights.values())
        self.largest = max(self.weights.values(), default=0)

    def shared_with(self, other: "Work", enough: int = ENOUGH_IN_ONE_FILE) -> str:
        """Name what is the same in both: "work" for all of it, some files, or nothing."""
        if self.largest < enough and abs(self.weight - other.weight) > _leeway(self.weight):
            return ""  # Most pairs end here.
        shared = {
            kind: sum(map(mine.__getitem__, mine.keys() & other.files[kind].keys()))
            for kind, mine in self.files.items()
            if kind in other.files
        }
        alike = [
            kind
            for kind, weight in sorted(shared.items())
            if weight >= ALIKE * (self.weights[kind] + other.weights[kind] - weight)
        ]
        both = sum(shared.values())
        differing = self.weight + other.weight - 2 * both
        # Honest answers do agree in a file or two, where the handout leaves little choice.
        if len(alike) > 2 and both >= ENOUGH_IN_ALL and differing <= _leeway(both):
            return "work"
        return " and ".join(f"{kind}.py" for kind in alike if shared[kind] >= enough)


def _leeway(shared: int) -> float:
    return max(0, shared - ENOUGH_TO_DIFFER) / 4


def traces(record: Record, store: Store) -> tuple[Fingerprint, dict[str, str]]:
    """Give a student's fingerprint, and the header of each file."""

    def compute() -> object:
        files = store.submission(record).files
        texts = {module: decode(content) for module, (_, content) in files.items()}
        return fingerprint(texts), {files[m][0]: header_of(text) for m, text in texts.items()}

    def read(saved: Any) -> tuple[Fingerprint, dict[str, str]]:
        return dict(saved[0]), dict(saved[1])

    if not record.files:
        return {}, {}
    try:
        return store.cached(f"traces-2/{digest((_method(), record.version))}.json", compute, read)[
            0
        ]
    except ValueError:  # A saved file is damaged, which the student's row says.
        return {}, {}


@functools.cache
def _method() -> str:
    return digest((_resource("fingerprints.py"), _resource("headers.py"), given(HANDOUT)))


def point_out(rows: Sequence[Row], store: Store) -> None:
    works, headers = [], []
    for row in rows:
        whole, tops = traces(row.record, store)
        works.append(Work(whole))
        headers.append(tops)
    models = [Work(model) for model in _public()["models"].values()]
    for row, work in zip(rows, works, strict=True):
        if what := max((work.shared_with(m, ENOUGH_OF_THE_MODEL) for m in models), key=_extent):
            row.likenesses.append(f"The same {what} as the public model answer.")
    for place, others in _alike(works):
        for what, places in others.items():
            row, names = rows[place], some([rows[other].who for other in sorted(places)], 3)
            row.likenesses.append(
                f"The same {what} as {names}, apart from names, comments and layout."
            )

    names_of = [(row.record.name, row.record.full_name) for row in rows]
    named: dict[int, dict[int, dict[str, None]]] = defaultdict(lambda: defaultdict(dict))
    for place, file, other in classmates_named(names_of, headers):
        named[place][other][file] = None
    for place, classmates in named.items():
        files = some(list({file: None for found in classmates.values() for file in found}))
        people = some([rows[other].who for other in classmates], 3)
        rows[place].likenesses.append(f"The header of {files} has a classmate's name: {people}.")


def _extent(what: str) -> tuple[bool, int]:
    return what == "work", len(what)


def _alike(works: Sequence[Work]) -> Iterator[tuple[int, Mapping[str, list[int]]]]:
    """Yield each student who is like others, with those others by what they share."""
    twins = defaultdict(list)  # Compared once for all, so that a class of copies stays quick.
    for place, work in enumerate(works):
        twins[digest(sorted((kind, sorted(free)) for kind, free in work.files.items()))].append(
            place
        )
    groups = list(twins.values())
    links: dict[int, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    for one, other in chain(combinations(groups, 2), ((g, g) for g in groups if len(g) > 1)):
        if what := works[one[0]].shared_with(works[other[0]]):
            links[one[0]][what] += other
            if one is not other:
                links[other[0]][what] += one
    for group in (group for group in groups if group[0] in links):
        for place in group:
            yield place, {w: [p for p in ps if p != place] for w, ps in links[group[0]].items()}
