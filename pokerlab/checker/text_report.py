"""A report as plain text."""

import textwrap
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from pokerlab import __version__
from pokerlab.checker.findings import Finding, Kind, Part, Report
from pokerlab.checker.probe.protocol import TESTS
from pokerlab.text import printable

WIDTH = 100
_SCREEN = 25  # Lines.
_UNCOLOURED, _RED, _GREEN, _YELLOW = 39, 31, 32, 33
DOES_NOT_RUN = "Your program does not run as it stands."
SIGNATURE = f"Graded by pokerlab {__version__}."
PROVISIONAL = "This is not your grade yet: the checker could not follow all of your program."


def _wrapped(text: str, width: int, first: str = "", rest: str = "") -> list[str]:
    return textwrap.wrap(
        printable(text), width, initial_indent=first, subsequent_indent=rest, break_on_hyphens=False
    )


def _as_code(code: str, width: int) -> list[str]:
    """Break a test only where it stays good Python."""
    indent, lines = " " * 8, []
    for statement in [code] if len(indent + code) <= width else code.split("; "):
        held = statement.replace(" ", "\0").replace("),\0", "), ")
        lines += textwrap.wrap(
            held,
            width,
            initial_indent=indent,
            subsequent_indent=indent + "    ",
            break_long_words=False,
        )
    return [line.replace("\0", " ") for line in lines]


def _lines(finding: Finding, width: int) -> Iterator[str]:
    for number, text in enumerate(finding.lines):
        yield from _wrapped(text, width, "    " if number else "  - ", "    ")
    if finding.code and finding.code.strip():
        margin = f"    {finding.line:>4} | "
        yield from _wrapped(finding.code.expandtabs(4).strip(), width, margin, " " * len(margin))
    if finding.paste:
        yield "    To see it, add this to a test in test2b.py:"
        yield from _as_code(printable(finding.paste), width)


def paragraphs(findings: Sequence[Finding], width: int = WIDTH) -> str:
    return "\n".join(line for finding in findings for line in _lines(finding, width))


def checklist(report: Report, part: Part, width: int = WIDTH) -> str:
    """Show which cases already work, if some do and some do not."""
    if len(set(part.checklist.values())) < 2:
        return ""
    items = [f"[{'x' if works else ' '}] {case}" for case, works in part.checklist.items()]
    size = max(map(len, items)) + 2
    height = -(-len(items) // max(1, (width - 2) // size))
    rows = ["".join(item.ljust(size) for item in items[row::height]) for row in range(height)]
    classes = (other for other in report.parts if other.name not in TESTS)
    has_edits = any(finding.edit for other in classes for finding in other.findings)
    heading = "Working once you make the edits shown" if has_edits else "Working so far"
    return "\n".join([f"  {heading}:", *(f"    {row.rstrip()}" for row in rows)])


def opening(report: Report) -> list[str]:
    """What the student must know before the score."""
    return [PROVISIONAL] if report.provisional else [] if report.runs else [DOES_NOT_RUN]


def left_to_a_person(report: Report) -> list[str]:
    parts = ", ".join(f"{name} ({points})" for name, points in report.by_hand.items())
    return [f"Marked by your teacher, and not in this score: {parts}."] if parts else []


class _Cut(NamedTuple):
    """How much of a report is shown."""

    counts: Mapping[str, int]  # Of each part's findings. With none, it takes one line.
    has_extras: bool = True  # The checklist, and tests to paste.


def render(report: Report, brief: bool = False, colour: bool = False, width: int = WIDTH) -> str:
    """Write the score, then the findings with the most useful first. A brief one fits a screen."""
    for cut in _ever_shorter(report) if brief else [_whole(report)]:
        text = _render(report, cut, colour, width)
        if text.count("\n") <= _SCREEN:
            break
    return text


def _whole(report: Report) -> _Cut:
    return _Cut({part.name: len(part.findings) for part in report.parts})


def _ever_shorter(report: Report) -> Iterator[_Cut]:
    """The step in hand keeps its findings the longest, and each other step its first one."""
    in_hand, *others = report.by_urgency() or report.parts
    counts = {part.name: 0 if _waits(part) else len(part.findings) for part in others}
    counts[in_hand.name] = len(in_hand.findings)
    yield _Cut(counts)
    counts |= {part.name: min(1, counts[part.name]) for part in others}
    yield _Cut(counts)
    counts |= {part.name: 0 for part in others if not _has_faults(part)}
    yield _Cut(counts)
    for count in range(len(in_hand.findings), 0, -1):
        counts[in_hand.name] = count
        yield _Cut(counts, has_extras=False)
    for part in reversed(others):
        counts[part.name] = 0
        yield _Cut(counts, has_extras=False)


def _waits(part: Part) -> bool:
    return not part.begun or all(finding.kind == Kind.LATER for finding in part.findings)


def in_full(report: Report, top: list[str]) -> str:
    """Write every finding, under these lines in place of the score."""
    return _render(report, _whole(report), False, WIDTH, top)


def _has_faults(part: Part) -> bool:
    return any(f.kind not in (Kind.STYLE, Kind.LATER, Kind.NOTE) for f in part.findings)


def _render(report: Report, cut: _Cut, colour: bool, width: int, top: Sequence[str] = ()) -> str:
    def styled(text: str, code: int) -> str:
        text = "\n".join(_wrapped(text, width))
        return f"\x1b[1;{code}m{text}\x1b[0m" if colour else text

    *warnings, score = top or [*opening(report), f"Score: {report.score}/{report.max_score}"]
    blocks = ["\n".join([*(styled(line, _RED) for line in warnings), styled(score, _UNCOLOURED)])]
    summary, left_out = [], False
    for part in report.by_urgency():
        score = f"{part.score}/{part.max_score}" if part.followed else "no score yet"
        heading = f"{part.name}  {score}"
        shown = part.findings[: cut.counts[part.name]]
        left_out |= shown != part.findings and not _waits(part)
        if not shown:
            topic = part.findings[0].topic if part.begun else "Not begun"
            summary += _wrapped(f"{heading}  {topic}", width)
            continue
        has_extras = cut.has_extras and shown == part.findings
        pieces = [
            styled(heading, _RED if part.score < part.max_score else _YELLOW),
            paragraphs(shown if cut.has_extras else [replace(f, paste=None) for f in shown], width),
            checklist(report, part, width) if has_extras else "",
        ]
        blocks.append("\n".join(filter(None, pieces)))
    if full := [f"{p.name} {p.score}/{p.max_score}" for p in report.parts if not p.findings]:
        summary.append(styled("Full marks: " + ", ".join(full), _GREEN))
    for line in left_to_a_person(report):
        summary += _wrapped(line, width)
    if left_out:
        summary += _wrapped("Start at the top. Add --all to see every finding.", width)
    return "\n\n".join([*blocks, *filter(None, ["\n".join(summary)])]) + "\n"
