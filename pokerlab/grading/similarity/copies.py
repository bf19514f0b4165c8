"""Work that is too alike to be chance. It is pointed out to the teacher, and never costs points."""

import sys
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from pokerlab import __version__
from pokerlab.grading.common.connections import Connections
from pokerlab.grading.downloads.submissions import Files
from pokerlab.grading.folder.store import Store
from pokerlab.grading.roster.headers import Headers, classmates_named, header_of
from pokerlab.grading.roster.students import Student
from pokerlab.grading.similarity import measures
from pokerlab.grading.similarity.fingerprints import Fingerprint, added_lines, fingerprint
from pokerlab.grading.similarity.pairs import AddedLines, closest_pairs
from pokerlab.text import decode, some


@dataclass(frozen=True)
class Likeness:
    """How one student's work is like a classmate's, or like the public model answer."""

    other: Student | None  # None for the model answer.
    percentages: Mapping[str, int | None]  # By file. None if only one of them has the file.
    header: str = ""  # If set, all that was found is the other's name in these files' headers.

    @property
    def is_a_pair(self) -> bool:
        """Say whether there are two students' files to compare."""
        return bool(self.other and not self.header)

    def __str__(self) -> str:
        other = self.other.who if self.other else "the public model answer"
        if self.header:
            return f"The header of {self.header} has a classmate's name: {other}."
        files = []
        for file, percentage in sorted(self.percentages.items(), key=lambda item: -(item[1] or 0)):
            files.append(f"{file} in only one" if percentage is None else f"{file} {percentage}%")
        return f"Similar in structure to {other}: {', '.join(files)}."


class Summary(NamedTuple):
    """All that is needed of a submission to compare it with others."""

    fingerprint: Fingerprint
    lines: AddedLines
    headers: Headers


def summarize(files: Files, store: Store) -> Summary:
    def compute() -> object:
        texts = {module: decode(data) for module, (_, data) in store.files(files).items()}
        headers = {files[module][0]: header_of(text) for module, text in texts.items()}
        return fingerprint(texts), sorted(added_lines(texts)), headers

    def read(saved: Any) -> Summary:
        features, lines, headers = saved
        return Summary(dict(features), frozenset(map(sys.intern, lines)), dict(headers))

    return store.cached((__version__, sorted(files.items())), compute, read)[0]


def alike(students: Sequence[Student], store: Store) -> dict[Student, list[Likeness]]:
    """Find each student's likenesses. Those to classmates come in order, the closest first."""
    works, lines, headers = {}, {}, []
    found, models = defaultdict(list), measures.model_answers()
    for student in students:
        summary = summarize(student.group.files, store)
        works[student], lines[student] = measures.Work(summary.fingerprint), summary.lines
        headers.append(summary.headers)
        overlaps = (measures.Overlap(works[student], model) for model in models)
        if matches := [o for o in overlaps if o.is_suspicious(measures.MIN_WEIGHT_OF_MODEL_ANSWER)]:
            closest = max(matches, key=lambda overlap: overlap.weight)
            found[student].append(Likeness(None, closest.percentages()))

    for one, other, overlap in closest_pairs(works, lines):
        found[one].append(Likeness(other, overlap.percentages()))
        found[other].append(Likeness(one, overlap.percentages()))
    for student, likeness in _naming_a_classmate(students, headers):
        found[student].append(likeness)
    return dict(found)


def _naming_a_classmate(
    students: Sequence[Student], headers: Sequence[Headers]
) -> Iterator[tuple[Student, Likeness]]:
    files_by_pair = defaultdict(list)
    for index, file, other_index in classmates_named([one.names for one in students], headers):
        files_by_pair[students[index], students[other_index]].append(file)
    for (student, classmate), files in files_by_pair.items():
        if student.group is not classmate.group:
            yield student, Likeness(classmate, {}, header=some(list(dict.fromkeys(files))))


@dataclass(frozen=True)
class Cluster:
    """Students who are connected by pairs of similar work."""

    students: list[Student]
    pairs: list[tuple[Student, Likeness]]  # Each pair once.


def clusters(likenesses: Mapping[Student, Sequence[Likeness]]) -> list[Cluster]:
    pairs = [
        (student, likeness.other, likeness)
        for student in sorted(likenesses, key=lambda student: student.stem)
        for likeness in likenesses[student]
        if likeness.other and likeness.is_a_pair and student.stem < likeness.other.stem
    ]
    connections = Connections[Student]()
    for student, other, _ in pairs:
        connections.connect(student, other)
    found = {group[0]: Cluster(group, []) for group in connections.groups}
    for student, _, likeness in pairs:
        found[connections.group_of(student)[0]].pairs.append((student, likeness))
    return list(found.values())
