"""report.html: one page that needs no network and runs no script."""

import html
import statistics
from collections import Counter
from collections.abc import Iterable, Sequence

from pokerlab.checker.findings import Report
from pokerlab.grading.run import Row
from pokerlab.text import printable

_HEAD = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>TITLE: class report</title>
<style>
:root { color-scheme: light dark; }
body { font: 16px/1.45 system-ui, sans-serif; max-width: 60rem; margin: auto; padding: 1rem; }
h2 { margin: 2rem 0 .5rem; font-size: 1.2rem; }
table { border-collapse: collapse; width: 100%; }
th, td { text-align: left; vertical-align: top; padding: .25rem 1rem .25rem 0; }
tr, details { border-bottom: 1px solid #8884; }
td:first-child, td:last-child, summary, pre { overflow-wrap: anywhere; }
td:nth-child(2) { white-space: nowrap; }
td:first-child { width: 22%; }
.bar { display: inline-block; height: .8rem; background: #3b78b8; margin-right: .4rem; }
summary { padding: .25rem 0; cursor: pointer; }
summary b { float: right; }
mark { padding: 0 .4rem; border-radius: .3rem; font-size: .85rem; }
pre { white-space: pre-wrap; font-size: .85rem; padding: .8rem; background: #8881; }
</style>
<h1>TITLE: class report</h1>
"""


def _text(text: str) -> str:
    return html.escape(printable(text))


def _score(row: Row) -> str:
    return f"{row.report.score}/{row.report.max_score}" if row.report else "not graded"


def _table(heading: str, columns: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """The cells are HTML already."""
    body = "".join(f"<tr><td>{'<td>'.join(row)}\n" for row in rows)
    table = f"<table><tr><th>{'<th>'.join(columns)}\n{body}</table>" if body else "<p>None."
    return f"<h2>{heading}</h2>\n{table}\n"


def _bar(count: int, most: int) -> str:
    return f'<span class="bar" style="width: {75 * count / most:.1f}%"></span>{count}'


def _distribution(scores: Sequence[float]) -> Iterable[Sequence[str]]:
    bands = Counter(score // 10 for score in scores)
    for band in range(10, -1, -1) if scores else ():
        label = "100" if band == 10 else f"{band * 10} to {band * 10 + 9}"
        yield label, _bar(bands[band], max(bands.values()))


def _mistakes(reports: Sequence[Report]) -> Iterable[Sequence[str]]:
    students = Counter(
        mistake
        for report in reports
        for mistake in {
            (part.name, finding.topic)
            for part in report.parts
            for finding in part.findings
            if part.score < part.max_score
        }
    )
    for (part, topic), count in sorted(students.items(), key=lambda m: (-m[1], m[0]))[:12]:
        yield f"{count} ({count / len(reports):.0%})", part, _text(topic)


def page(rows: Sequence[Row], strays: Sequence[str], title: str) -> str:
    reports = [row.report for row in rows if row.report]
    scores = [report.score for report in reports]
    summary = f"<p>Graded: {len(reports)} of {len(rows)}."
    if scores:
        summary += f" Median {statistics.median(scores):g}, mean {statistics.mean(scores):.1f}."
    review = [
        (
            f'<a href="#s{number}">{html.escape(row.who)}</a>',
            _score(row),
            _text(" ".join(row.flags)),
        )
        for number, row in enumerate(rows)
        if row.flags
    ]
    review += [(_text(name), "", "This file belongs to no student.") for name in strays]
    students = [
        f'<details id="s{number}"><summary>{html.escape(row.who)}'
        + " <mark>late</mark>" * row.student.late
        + " <mark>review</mark>" * bool(row.flags)
        + f"<b>{_score(row)}</b></summary>\n<pre>"
        + html.escape(row.feedback)
        + "</pre></details>\n"
        for number, row in enumerate(rows)
    ]
    return "".join(
        [
            _HEAD.replace("TITLE", _text(title)) + f"{summary}\n",
            _table("Needs a person", ["Who", "Score", "Why"], review),
            _table("What to teach again", ["Students", "Part", "Mistake"], _mistakes(reports)),
            _table(
                "Scores",
                ["Per cent", "Students"],
                _distribution([100 * r.score / r.max_score for r in reports]),
            ),
            "<h2>Each student</h2>\n",
            *students,
        ]
    )
