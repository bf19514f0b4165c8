"""report.html, each student's page and each pair's: static files that work offline."""

import base64
import hashlib
import statistics
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from importlib import resources
from urllib.parse import quote

import jinja2

from pokerlab.checker.findings import Finding, Kind, Part
from pokerlab.grading import copies, listings, overrides
from pokerlab.grading.grades import Grade
from pokerlab.grading.hand_ins import digest
from pokerlab.grading.results import Run
from pokerlab.grading.store import REPORT, Store
from pokerlab.grading.students import Student
from pokerlab.text import printable

_BANDS = 10  # Of the histogram, below full marks.
_SCRIPT = (resources.files("pokerlab.grading") / "templates/report.js").read_text("utf-8")


def _page_of(student: Student) -> str:
    return f"students/{student.stem}.html"


def _pair_of(one: Student, other: Student) -> str:
    """Two students' names together may be too long for a file's."""
    return f"pairs/{digest(sorted((one.stem, other.stem)))[:16]}.html"


def _shown(value: object) -> object:
    """Nothing that a student wrote may turn the text round, or start a new line."""
    return printable(value) if type(value) is str else value


_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("pokerlab.grading"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    finalize=_shown,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_TEMPLATES.globals |= {
    "script": _SCRIPT,
    "script_hash": base64.b64encode(hashlib.sha256(_SCRIPT.encode()).digest()).decode(),
    "page_of": lambda student: quote(_page_of(student)),
    "pair_of": _pair_of,
    "row": overrides.row,
    "MAX_LINES": listings.MAX_LINES,
}


def pages(run: Run, store: Store) -> Iterator[tuple[str, str]]:
    """Yield each page's name and text, one at a time, since a class's may not fit in memory."""

    def page(template: str, **values: object) -> str:
        return _TEMPLATES.get_template(template).render(run=run, results=run.results, **values)

    grades = run.results.grades
    for before, one, after in zip([None, *grades], grades, [*grades[1:], None], strict=False):
        parts, files = _with_findings(one), listings.listings(one.student, store)
        text = page(
            "student.html",
            one=one,
            before=before,
            after=after,
            parts=parts,
            topics=_topics(parts),
            files={file.name: (file, file.coloured(store)) for file in files.values()},
            beside=_by_place(parts),
        )
        yield _page_of(one.student), text

    groups = copies.clusters(run.likenesses)
    measures = {}
    for student, likeness in (pair for group in groups for pair in group.pairs):
        assert likeness.other
        files_of_each = (listings.listings(each, store) for each in (student, likeness.other))
        compared = listings.compare(*files_of_each)
        name = _pair_of(student, likeness.other)
        measures[name] = {f"{file.module}.py": file.measure for file in compared}
        yield name, page("pair.html", student=student, likeness=likeness, compared=compared)

    totals = [one.total for one in grades if one.total is not None]
    bands = {one: _band(one, run) for one in grades}
    text = page(
        "report.html",
        graded={one.student: one for one in grades},
        totals=totals,
        median=totals and statistics.median(totals),
        mean=totals and statistics.mean(totals),
        bands=bands,
        spread=Counter(band for band in bands.values() if band is not None),
        mistakes=_mistakes(grades),
        groups=groups,
        measures=measures,
    )
    yield REPORT, text


def _band(one: Grade, run: Run) -> int | None:
    """Give the per cent at which their band starts."""
    if one.total is None:
        return None
    band = min(_BANDS, int(round(_BANDS * one.total / run.results.assignment.out_of, 6)))
    return band * 100 // _BANDS


def _with_findings(one: Grade) -> list[Part]:
    """A part that the checker could not follow has nothing to show once there is a grade."""
    parts = one.report.by_urgency() if one.report else []
    return [part for part in parts if part.followed or one.total is None]


def _topics(parts: Sequence[Part]) -> dict[str, str]:
    """Give the anchor of each mistake's first finding. Both the pages and the report go by this."""
    found: dict[str, str] = {}
    for part in parts:
        for number, finding in enumerate(part.findings, 1):
            if finding.topic and finding.kind not in (Kind.LATER, Kind.NOT_FOLLOWED):
                found.setdefault(finding.topic, f"{part.name}-{number}")
    return found


def _mistakes(grades: Sequence[Grade]) -> list[tuple[str, dict[Student, str]]]:
    """List each mistake with its students and their anchors, the commonest first."""
    makers: dict[str, dict[Student, str]] = defaultdict(dict)
    for one in grades:
        for topic, anchor in _topics(_with_findings(one)).items():
            makers[topic][one.student] = anchor
    return sorted(makers.items(), key=lambda item: (-len(item[1]), item[0]))


def _by_place(parts: Sequence[Part]) -> dict[tuple[str | None, int | None], list[Finding]]:
    found = defaultdict(list)
    for finding in (finding for part in parts for finding in part.findings):
        found[finding.file, finding.line].append(finding)
    return dict(found)
