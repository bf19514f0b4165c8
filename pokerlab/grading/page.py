"""report.html and each student's page: what the templates show. They need no network or script."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any
from urllib.parse import quote

from pokerlab.assignment.rubric import REQUIRED
from pokerlab.assignment.settings import Assignment
from pokerlab.checker.submission import Submission
from pokerlab.grading.overrides import TOTAL
from pokerlab.grading.rows import Row
from pokerlab.grading.template import fill
from pokerlab.text import decode, some

MAX_LINES = 5000  # Of one file, on its page.
_MISTAKES = 12

View = dict[str, Any]


@dataclass
class Overview:
    """What there is to say about the class, beside its rows."""

    strays: list[str]
    absent: list[str]
    changes: list[str]
    absent_heading: str = "Handed in nothing"


def _summary(row: Row) -> View:
    points = row.assignment.points
    parts = [
        {
            "part": part,
            "score": "–" if score is None else score,
            "points": points[part],
            "short": score is not None and score < points[part],
            "set": part in row.overrides,
        }
        for part, score in row.scores.items()
    ]
    return {
        "who": row.who,
        "total": row.shown_total,
        "total_set": TOTAL in row.overrides,
        "late": row.record.late,
        "earlier": row.earlier,
        "flags": row.flags,
        "flagged": bool(row.flags),
        "likenesses": row.likenesses,
        "alike": bool(row.likenesses),
        "parts": parts,
    }


def class_page(
    rows: Sequence[Row], pages: Sequence[str], overview: Overview, assignment: Assignment
) -> str:
    students = [
        _summary(row) | {"link": quote(page)} for row, page in zip(rows, pages, strict=True)
    ]
    totals = [row.total for row in rows if row.total is not None]
    bands = Counter(int(round(100 * total / assignment.total, 6) // 10) for total in totals)
    spread = [
        {
            "band": "100" if band == 10 else f"{band * 10} to {band * 10 + 9}",
            "count": bands[band],
            "width": f"{85 * bands[band] / max(bands.values()):.1f}",
        }
        for band in range(10, min(bands, default=11) - 1, -1)
    ]
    mistakes = _mistakes(rows)
    view = {
        "title": assignment.title,
        "heading": "class report",
        "graded": len(totals),
        "size": len(rows),
        "median": f"{statistics.median(totals):g}" if totals else "",
        "mean": f"{statistics.mean(totals):.1f}" if totals else "",
        "out_of": assignment.total,
        "columns": [{"part": part, "points": n} for part, n in assignment.points.items()],
        "students": students,
        "any_flagged": bool(overview.strays) or any(row.flags for row in rows),
        "any_alike": any(row.likenesses for row in rows),
        "mistakes": mistakes,
        "any_mistakes": bool(mistakes),
        "spread": spread,
        **vars(overview),
        "any_absent": bool(overview.absent),
        "any_changes": bool(overview.changes),
    }
    return fill("report.html", view)


def _mistakes(rows: Sequence[Row]) -> list[View]:
    """Count each mistake once for each student. Those of the very same students share a row."""
    checked = [row for row in rows if row.report]
    makers, parts = defaultdict(set), defaultdict(set)
    for place, row in enumerate(checked):
        for part in row.judged.values():
            if max(part.score, row.scores[part.name] or 0) < part.max_score:
                # The submission part has a topic for all missing files.
                for topic in {f.topic for f in part.findings} - {"", f"No {part.name}.py"}:
                    makers[topic].add(place)
                    parts[topic].add(part.name)
    together = defaultdict(list)
    for topic in sorted(makers):
        together[frozenset(makers[topic]), ", ".join(sorted(parts[topic]))].append(topic)
    ranked = sorted(together, key=lambda group: (-len(group[0]), group[1], together[group]))
    return [
        {
            "count": len(places),
            "share": f"{len(places) / len(checked):.0%}",
            "part": part,
            "topic": some(_shortened(together[places, part]), 3),
        }
        for places, part in ranked[:_MISTAKES]
    ]


def _shortened(topics: list[str]) -> list[str]:
    """Say once what neighbours begin with.

    >>> _shortened(["A slip: syntax", "Missing type: FLUSH", "Missing type: STRAIGHT"])
    ['A slip: syntax', 'Missing type: FLUSH', 'STRAIGHT']
    """
    pairs = pairwise(["", *topics])
    return [topic.removeprefix(f"{before.partition(':')[0]}: ") for before, topic in pairs]


def student_page(row: Row, submission: Submission) -> str:
    order = [m for m in REQUIRED if m in submission.files]
    order += sorted(submission.files.keys() - REQUIRED)
    files = {submission.files[m][0]: (n, submission.files[m][1]) for n, m in enumerate(order, 1)}
    texts = {name: decode(data).rstrip("\n").split("\n") for name, (_, data) in files.items()}

    beside = defaultdict(list)  # By file and line; line 0 is the top of the file.
    findings = []
    urgent_first = row.report.by_urgency() if row.report else []
    for part in (part for part in urgent_first if part.name in row.judged):
        shown = []
        for finding in part.findings:
            view: View = {"paragraphs": finding.lines, "anchor": "", "place": ""}
            if finding.file in texts:
                in_range = 0 < (finding.line or 0) <= min(len(texts[finding.file]), MAX_LINES)
                line = finding.line if in_range else 0
                beside[finding.file, line].append(view)
                view["anchor"] = f"f{files[finding.file][0]}" + (f"-{line}" if line else "")
                view["place"] = f"{finding.file}, line {line}" if line else finding.file
                view["paragraphs"] = [p.removeprefix(f"{view['place']}: ") for p in finding.lines]
            shown.append(view)
        score = row.scores[part.name]
        findings.append(
            {"part": part.name, "score": score, "points": part.max_score, "found": shown}
        )

    sources = [
        {
            "file": name,
            "place": files[name][0],
            "about_file": beside.get((name, 0), []),
            "cut": max(0, len(lines) - MAX_LINES),
            "lines": [
                {"n": n, "code": code.expandtabs(), "here": beside.get((name, n), [])}
                for n, code in enumerate(lines[:MAX_LINES], 1)
            ],
        }
        for name, lines in texts.items()
    ]
    regrades = [
        {"part": part, "score": override.score, "comment": " ".join(override.comment.split())}
        for part, override in row.overrides.items()
    ]
    view = {
        **_summary(row),
        "title": row.assignment.title,
        "heading": row.who,
        "sent": row.record.sent,
        "download": row.record.download,
        "checked": str(row.report.score) if row.report and row.overrides else "",
        "regrades": regrades,
        "findings": findings,
        "sources": sources,
        "failure": row.failure,
        "not_kept": bool(row.record.kept),
    }
    return fill("student.html", view)
