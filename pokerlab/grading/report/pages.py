"""report.html, each student's page and each pair's: static files that work offline."""

import base64
import hashlib
import statistics
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from importlib import resources
from typing import Any, NamedTuple
from urllib.parse import quote

import jinja2
from markupsafe import Markup

from pokerlab.checker.findings import Finding, Kind, Part
from pokerlab.checker.text_report import SIGNATURE
from pokerlab.grading.common.hashing import digest
from pokerlab.grading.folder.memory import Memory
from pokerlab.grading.folder.store import REPORT, Store
from pokerlab.grading.grades import suggestions
from pokerlab.grading.grades.grade import Grade
from pokerlab.grading.report import listings, uploads
from pokerlab.grading.report.run import Run
from pokerlab.grading.roster.students import Student
from pokerlab.grading.similarity import copies
from pokerlab.text import printable

_BAND = 10  # Per cent: the width of each band of the histogram.
_MAX_UNFOLDED = 5  # Students or notes in one list.
_KEY_LENGTH = 16  # Characters of a digest that stand for a longer name.


class _Script(NamedTuple):
    text: str
    hash: str  # A page lets no other script run.


@cache
def _script(name: str) -> _Script:
    text = (resources.files("pokerlab.grading.report") / "templates" / name).read_text("utf-8")
    return _Script(text, base64.b64encode(hashlib.sha256(text.encode()).digest()).decode())


def _key_of(name: object) -> str:
    return digest(name)[:_KEY_LENGTH]


def _student_page(student: Student) -> str:
    return f"students/{student.stem}.html"


def _pair_page(one: Student, other: Student) -> str:
    """Two students' names together may be too long for a file's."""
    return f"pairs/{_key_of(sorted((one.stem, other.stem)))}.html"


class _Links:
    """Where each page is written. If the teacher edited the old one, that is under a new name."""

    def __init__(self, store: Store, memory: Memory) -> None:
        self.name_for = cache(lambda usual: store.name_for(usual, memory))
        self.report = self.name_for(REPORT)

    def student(self, student: Student) -> str:
        return quote(self.name_for(_student_page(student)))

    def pair(self, one: Student, other: Student) -> str:
        return self.name_for(_pair_page(one, other))


def _shown(value: object) -> object:
    """Escape characters in students' text that would reverse its direction or start a line."""
    return printable(value) if type(value) is str else value


_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("pokerlab.grading.report"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    finalize=_shown,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_TEMPLATES.globals |= {
    "BAND": _BAND,
    "Kind": Kind,
    "SIGNATURE": SIGNATURE,
    "split_at_caret": listings.split_at_caret,
    "key_of": _key_of,
    "MAX_LINES": listings.MAX_LINES,
    "MAX_UNFOLDED": _MAX_UNFOLDED,
}


def pages(run: Run, store: Store, memory: Memory) -> Iterator[tuple[str, str]]:
    """Yield each page's name and text, one at a time, since a class's may not fit in memory."""
    links = _Links(store, memory)

    def page(name: str, template: str, **values: object) -> tuple[str, str]:
        root, script = ("", "report.js") if name == REPORT else ("../", "page.js")
        values |= {"links": links, "root": root, "script": _script(script)}
        text = _TEMPLATES.get_template(template).render(run=run, results=run.results, **values)
        return links.name_for(name), text

    grades = run.results.grades
    for before, one, after in zip([None, *grades], grades, [*grades[1:], None], strict=False):
        parts, files = _with_findings(one), listings.listings(one.student, store)
        yield page(
            _student_page(one.student),
            "student.html",
            one=one,
            before=before,
            after=after,
            parts=parts,
            topics=_topics(parts),
            files={file.name: (file, file.coloured(store)) for file in files.values()},
            beside=_by_place(parts),
            regrades=suggestions.regrades(one.scores),
        )

    groups = copies.clusters(run.likenesses)
    measures = {}
    for student, likeness in (pair for group in groups for pair in group.pairs):
        assert likeness.other
        pair = student, likeness.other
        measures[pair], comparison = _comparison(*pair, store)
        values = {"likeness": likeness, "measures": measures[pair], "comparison": comparison}
        yield page(_pair_page(*pair), "pair.html", student=student, **values)

    totals = [one.total for one in grades if one.total is not None and not one.is_held]
    bands = {one: _band(one, run) for one in grades}
    yield page(
        REPORT,
        "report.html",
        graded={one.student: one for one in grades},
        upload=uploads.changes(run),
        regraded=[one for one in grades if _is_regraded(one)],
        totals=totals,
        median=totals and statistics.median(totals),
        mean=totals and statistics.mean(totals),
        bands=bands,
        spread=Counter(band for band in bands.values() if band is not None),
        mistakes=_mistakes(grades),
        groups=groups,
        measures=measures,
    )


def _comparison(one: Student, other: Student, store: Store) -> tuple[dict[str, str], Markup]:
    """Return how alike each file is, and the files side by side. That is slow, so it is cached."""
    left, right = listings.listings(one, store), listings.listings(other, store)

    def compute() -> object:
        compared = listings.compare(left, right)
        html = _TEMPLATES.get_template("comparison.html").render(compared=compared)
        return {f"{file.module}.py": file.measure for file in compared}, html

    def read(saved: Any) -> tuple[dict[str, str], Markup]:
        return dict(saved[0]), Markup(saved[1])  # The template has escaped it.

    return store.cached((_comparison_method(), left, right), compute, read)[0]


@cache
def _comparison_method() -> str:
    folder = resources.files("pokerlab.grading.report")
    sources = folder / "listings.py", folder / "templates" / "comparison.html"
    return digest([source.read_bytes() for source in sources])


def _is_regraded(one: Grade) -> bool:
    """A part that is marked by hand is no regrade, since everyone has a row for it."""
    return any(row.part not in one.scores.assignment.by_hand for row in one.student.overrides)


def _band(one: Grade, run: Run) -> int | None:
    """Return the percentage at which the grade's band of the histogram starts, if it is final."""
    if one.total is None or one.is_held:
        return None
    per_cent = min(100, int(round(100 * one.total / run.results.assignment.out_of, 5)))
    return per_cent - per_cent % _BAND


def _with_findings(one: Grade) -> list[Part]:
    """A part that the checker could not follow has nothing to show once there is a grade."""
    parts = one.report.by_urgency() if one.report else []
    return [part for part in parts if part.followed or one.total is None]


def _topics(parts: Sequence[Part]) -> dict[str, str]:
    """Return the anchor of each mistake's first finding, which the report links to."""
    found: dict[str, str] = {}
    for part in parts:
        for number, finding in enumerate(part.findings, 1):
            if finding.topic and finding.kind not in (Kind.LATER, Kind.NOT_FOLLOWED):
                found.setdefault(finding.topic, f"{part.name}-{number}")
    return found


def _mistakes(grades: Sequence[Grade]) -> list[tuple[str, dict[Student, str]]]:
    """List each mistake with its students and their anchors, the commonest first."""
    students: dict[str, dict[Student, str]] = defaultdict(dict)
    for one in grades:
        for topic, anchor in _topics(_with_findings(one)).items():
            students[topic][one.student] = anchor
    return sorted(students.items(), key=lambda item: (-len(item[1]), item[0]))


def _by_place(parts: Sequence[Part]) -> dict[tuple[str | None, int | None], list[Finding]]:
    found = defaultdict(list)
    for finding in (finding for part in parts for finding in part.findings):
        found[finding.file, finding.line].append(finding)
    return dict(found)
