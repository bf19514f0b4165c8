"""Choosing which pairs of students to show side by side."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from pokerlab.grading.common.connections import Connections
from pokerlab.grading.common.hashing import digest
from pokerlab.grading.roster.students import Student
from pokerlab.grading.similarity.measures import Overlap, Work

# Identical work is reported once it has this many lines that are not the starter's. Honest
# students do write the first ten or so (two comparisons and __init__) in exactly the same way.
MIN_IDENTICAL_LINES = 15
# If more students than this have exactly the same features, the rest are compared only with these.
# Otherwise the time for a class in which everyone copied would grow with the square of its size.
_MAX_WITH_SAME_FEATURES = 10
_ANY_MODULE = ""

AddedLines = frozenset[str]


class Pair(NamedTuple):
    one: Student
    other: Student
    overlap: Overlap


def closest_pairs(works: Mapping[Student, Work], lines: Mapping[Student, AddedLines]) -> list[Pair]:
    """List the suspicious pairs, the closest first, without those that would show nothing new.

    A pair is left out if closer pairs already connect its two students, for each file in which
    they are similar. So everyone is shown with their closest match, and ten copies of one
    program make nine pairs and not 45.
    """

    def closeness(pair: Pair) -> tuple[float, float]:
        ours, theirs = lines[pair.one], lines[pair.other]
        return pair.overlap.share, len(ours & theirs) / max(1, len(ours | theirs))

    suspicious = [*_identical_pairs(works, lines), *_similar_pairs(works)]
    connections: dict[str, Connections[Student]] = defaultdict(Connections)
    chosen = []
    for pair in sorted(suspicious, key=closeness, reverse=True):
        if pair.one.group is pair.other.group:  # Partners are meant to have the same files.
            continue
        modules = [_ANY_MODULE, *pair.overlap.similar_modules]
        is_new = [connections[module].connect(pair.one, pair.other) for module in modules]
        if any(is_new):
            chosen.append(pair)
    return chosen


def _identical_pairs(
    works: Mapping[Student, Work], lines: Mapping[Student, AddedLines]
) -> Iterator[Pair]:
    """Pair the students who added the same lines to the starter, however unfinished the work."""
    earlier: dict[AddedLines, list[Student]] = defaultdict(list)
    for student, work in works.items():
        # An earlier release's starter has other lines than today's, but it has no weight.
        if work.weight and len(lines[student]) >= MIN_IDENTICAL_LINES:
            same = earlier[lines[student]]
            for other in same[:_MAX_WITH_SAME_FEATURES]:
                yield Pair(other, student, Overlap(works[other], work))
            same.append(student)


def _similar_pairs(works: Mapping[Student, Work]) -> Iterator[Pair]:
    """Compare each student with the earlier ones who have one of the same rare features."""
    counts: Counter[str] = Counter()
    for work in works.values():
        for features in work.features.values():
            counts.update(features.keys())
    students_with: dict[str, list[Student]] = defaultdict(list)
    times_seen: Counter[str] = Counter()
    for student, work in works.items():
        rare = sorted(work.rare_features(counts))
        for other in dict.fromkeys(one for feature in rare for one in students_with[feature]):
            overlap = Overlap(works[other], work)
            if overlap.is_suspicious():
                yield Pair(other, student, overlap)
        all_features = digest(sorted(work.features.items()))
        times_seen[all_features] += 1
        if times_seen[all_features] <= _MAX_WITH_SAME_FEATURES:
            for feature in rare:
                students_with[feature].append(student)
