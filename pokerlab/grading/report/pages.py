"""The class report, the students' pages and the comparisons: static HTML that works offline."""

import base64
import hashlib
import statistics
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from importlib import resources
from itertools import chain
from typing import Any
from urllib.parse import quote

import jinja2
from markupsafe import Markup

from pokerlab import __version__
from pokerlab.assignment.rubric import Score
from pokerlab.checker.findings import Kind, Part
from pokerlab.checker.output.text_report import SIGNATURE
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

_BAND = 10  # The range of each bar of the histogram, in percent.
_PERCENT_DECIMALS = 5  # Rounding keeps floating-point error from putting 70% in the bar below.
_MAX_UNFOLDED = 5  # A list with more students or notes than this is collapsed.
_KEY_LENGTH = 16  # Characters of a digest, where one is used as a file name or an HTML id.


Page = tuple[str, str]  # Its file name, and its HTML.


@cache
def _script(name: str) -> dict[str, str]:
    """The hash is for the Content-Security-Policy, which blocks every other script."""
    folder = resources.files("pokerlab.grading.report") / "templates"
    text = (folder / "print.js").read_text("utf-8") + (folder / name).read_text("utf-8")
    return {"text": text, "hash": base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}


def _key_of(name: object) -> str:
    return digest(name)[:_KEY_LENGTH]


def _student_page(student: Student) -> str:
    return f"students/{student.stem}.html"


def _pair_page(one: Student, other: Student) -> str:
    """Use a digest, since two students' names together may be too long for a file name."""
    return f"pairs/{_key_of(sorted((one.stem, other.stem)))}.html"


class _Links:
    """The address of each page. A page gets a new name if the teacher has edited the old file."""

    def __init__(self, store: Store, memory: Memory) -> None:
        self.name_for = cache(lambda usual: store.name_for(usual, memory))
        self.report = self.name_for(REPORT)

    def student(self, student: Student) -> str:
        return quote(self.name_for(_student_page(student)))

    def pair(self, one: Student, other: Student) -> str:
        return self.name_for(_pair_page(one, other))


def _escape_controls(value: object) -> object:
    """Escape characters in students' text that would reverse its direction or start a line."""
    return printable(value) if type(value) is str else value


_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("pokerlab.grading.report"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    finalize=_escape_controls,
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


def pages(run: Run, store: Store, memory: Memory) -> Iterator[Page]:
    """Yield the pages one at a time, since those of a large class may not all fit in memory."""
    links = _Links(store, memory)

    def page(name: str, template: str, **values: object) -> Page:
        root, script = ("", "report.js") if name == REPORT else ("../", "page.js")
        values |= {"links": links, "root": root, "script": _script(script)}
        text = _TEMPLATES.get_template(template).render(run=run, results=run.results, **values)
        return links.name_for(name), text

    grades = run.results.grades
    for before, one, after in zip([None, *grades], grades, [*grades[1:], None], strict=False):
        values = _student_values(one, store)
        yield page(_student_page(one.student), "student.html", before=before, after=after, **values)

    clusters = copies.clusters(run.likenesses)
    line_counts = {}
    for student, likeness in (pair for cluster in clusters for pair in cluster.pairs):
        assert likeness.other
        pair = student, likeness.other
        line_counts[pair], comparison = _comparison(*pair, store)
        values = {"likeness": likeness, "line_counts": line_counts[pair], "comparison": comparison}
        yield page(_pair_page(*pair), "pair.html", student=student, **values)

    # By the revision in the report, a later run can tell that class.json is older than it.
    values = _report_values(run) | {"revision": memory.revision}
    yield page(REPORT, "report.html", clusters=clusters, line_counts=line_counts, **values)


def _student_values(one: Grade, store: Store) -> dict[str, object]:
    parts, files = _parts_to_show(one), listings.listings(one.student, store)
    return {
        "one": one,
        "parts": parts,
        "files": {file.name: (file, file.coloured(store)) for file in files.values()},
        "notes_at": _by_place(parts),
        "regrades": suggestions.regrades(one.scores),
    }


def _report_values(run: Run) -> dict[str, object]:
    grades, out_of = run.results.grades, run.results.assignment.out_of
    final = {one: one.total for one in grades if one.total is not None and not one.is_held}
    totals = list(final.values())
    bands = {one: _band(total, out_of) for one, total in final.items()}
    return {
        "grade_of": {one.student: one for one in grades},
        "upload": uploads.changes(run.results),
        "regraded": [one for one in grades if _is_regraded(one)],
        "totals": totals,
        "median": statistics.median(totals) if totals else None,
        "mean": statistics.mean(totals) if totals else None,
        "bands": bands,
        "histogram": Counter(bands.values()),
        "mistakes": _counted(grades, _mistakes_in),
        "free_mistakes": _counted(grades, _notes_in),
    }


def _comparison(one: Student, other: Student, store: Store) -> tuple[dict[str, str], Markup]:
    """Return each file's count of identical lines, and the side-by-side HTML. Both are cached."""
    left, right = listings.listings(one, store), listings.listings(other, store)

    def compute() -> object:
        compared = listings.compare(left, right)
        html = _TEMPLATES.get_template("comparison.html").render(compared=compared)
        return {f"{file.module}.py": file.line_count for file in compared}, html

    def read(saved: Any) -> tuple[dict[str, str], Markup]:
        return dict(saved[0]), Markup(saved[1])  # The template has escaped it.

    return store.cached((__version__, left, right), compute, read)[0]


def _is_regraded(one: Grade) -> bool:
    """A score for a part marked by hand does not count, since every student needs one."""
    return any(row.part not in one.scores.assignment.by_hand for row in one.student.overrides)


def _band(total: Score, out_of: Score) -> int:
    """Return the percentage at which a total's bar of the histogram starts."""
    exact = round(100 * total / out_of, _PERCENT_DECIMALS)
    percent = min(100, int(exact))
    return percent - percent % _BAND


def _parts_to_show(one: Grade) -> list[Part]:
    """Leave out the parts that the checker does not support, once the student has a total."""
    parts = one.report.by_urgency() if one.report else []
    return [part for part in parts if part.is_supported or one.total is None]


def _mistakes_in(part: Part) -> Iterator[tuple[str, str]]:
    """Yield each deduction's topic, and the anchor of the finding that explains it, or its own.

    Findings are not counted, since a part that waits for another file has none.
    """
    topics = [finding.topic for finding in part.findings]
    for number, lost in enumerate(part.deductions if part.is_supported else (), 1):
        place = topics.index(lost.topic) + 1 if lost.topic in topics else f"lost-{number}"
        yield lost.topic, f"{part.name}-{place}"


def _notes_in(part: Part) -> Iterator[tuple[str, str]]:
    for number, finding in enumerate(part.findings, 1):
        if finding.kind == Kind.NOTE and all(one.topic != finding.topic for one in part.deductions):
            yield finding.topic, f"{part.name}-{number}"


def _counted(
    grades: Sequence[Grade], topics_in: Callable[[Part], Iterable[tuple[str, str]]]
) -> list[tuple[str, dict[Student, str]]]:
    """List each topic with its students and their anchors, the commonest first."""
    students: dict[str, dict[Student, str]] = defaultdict(dict)
    for one in grades:
        for topic, anchor in chain.from_iterable(map(topics_in, _parts_to_show(one))):
            students[topic].setdefault(one.student, anchor)
    return sorted(students.items(), key=lambda item: (-len(item[1]), item[0]))


def _by_place(parts: Sequence[Part]) -> dict[object, list[object]]:
    """Give the findings and the deductions for each file and line."""
    found: dict[object, list[object]] = {}
    for part in parts:
        for item in part.findings + list(part.deductions):
            found.setdefault((item.file, item.line), []).append(item)
    return found
