"""A report as plain text."""

import textwrap
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from pokerlab import __version__
from pokerlab.checker.findings import Finding, Kind, Part, Report, TraceLine
from pokerlab.text import printable

WIDTH = 100
_SCREEN = 25  # Lines.
_UNCOLOURED, _RED, _GREEN, _YELLOW = 39, 31, 32, 33
_MARGIN = 11  # The columns before a line of code: its number and a bar.
_GAP = 3  # Between a line of a trace and its value.
DOES_NOT_RUN = "Your program crashes, or never finishes."
SIGNATURE = f"Graded by pokerlab {__version__}."
PROVISIONAL = "This is not your grade yet: the checker cannot run all of your program."


def _wrapped(text: str, width: int, first: str = "", rest: str = "") -> list[str]:
    return textwrap.wrap(
        printable(text), width, initial_indent=first, subsequent_indent=rest, break_on_hyphens=False
    )


def _margin(line: int | None) -> str:
    return f"{line or ''} | ".rjust(_MARGIN)


def _quoted(code: str, line: int | None, caret: str, width: int) -> Iterator[str]:
    """Quote a line of code. A long one is cut into pieces, each with its share of the caret."""
    code, room = code.strip().replace("\t", " "), width - _MARGIN
    # Spelling out a character that is not printable moves what follows it.
    caret = "".join(mark * len(printable(c)) for mark, c in zip(caret, f"{code} ", strict=False))
    code = printable(code)
    for start in range(0, len(code), room):
        yield _margin(None if start else line) + code[start : start + room]
        if marks := caret[start : start + room].rstrip():
            yield " " * _MARGIN + marks


def _trace(trace: Sequence[TraceLine], width: int) -> Iterator[str]:
    """Put the values in a column. One that does not fit there goes under its code."""
    rows = [(row.line, printable(row.code), printable(row.value)) for row in trace]
    room = width - _MARGIN - _GAP
    sizes = [len(code) for _, code, value in rows if value and len(code) + len(value) <= room]
    column = min(max(sizes, default=0), room * 2 // 3)
    for line, code, value in rows:
        if len(code) + len(value) <= room:
            padded = code.ljust(min(column, room - len(value)))
            yield (_margin(line) + padded + " " * _GAP + value).rstrip()
        else:
            yield from _wrapped(code, width, _margin(line), _margin(None))
            yield from _wrapped(value, width, *[" " * (_MARGIN + _GAP)] * 2)


def _lines(finding: Finding, width: int) -> Iterator[str]:
    for number, text in enumerate(finding.lines):
        yield from _wrapped(text, width, "    " if number else "  - ", "    ")
    if finding.code and (finding.kind == Kind.CRASH or not finding.trace):
        yield from _quoted(finding.code, finding.line, finding.caret or "", width)
    if finding.edit:
        yield "    Change it to:"
        yield from _quoted(finding.edit, finding.line, "", width)
    if finding.trace and finding.kind == Kind.CRASH:
        yield "    Until then:"
    yield from _trace(finding.trace, width)
    if finding.paste:
        yield "    To see it, add this to a test in test2b.py:"
        yield f"        {printable(finding.paste)}"


def paragraphs(findings: Sequence[Finding], width: int = WIDTH) -> str:
    return "\n".join(line for finding in findings for line in _lines(finding, width))


def deductions(part: Part, width: int = WIDTH) -> str:
    """List every point that a part lost, and why."""
    if not part.deductions or not part.is_supported:
        return ""
    points = [f"-{deduction.points}" for deduction in part.deductions]
    lines = ["  Points lost:"]
    for lost, deduction in zip(points, part.deductions, strict=True):
        margin = f"    {lost:<{max(map(len, points))}}  "
        lines += _wrapped(deduction.reason, width, margin, " " * len(margin))
    return "\n".join(lines)


def checklist(part: Part, width: int = WIDTH) -> str:
    """Show which cases already work, if some do and some do not."""
    if len(set(part.checklist.values())) < 2:
        return ""
    items = [f"[{'x' if works else ' '}] {case}" for case, works in part.checklist.items()]
    size = max(map(len, items)) + 2
    height = -(-len(items) // max(1, (width - 2) // size))
    rows = ["".join(item.ljust(size) for item in items[row::height]) for row in range(height)]
    return "\n".join(["  Working so far:", *(f"    {row.rstrip()}" for row in rows)])


def opening(report: Report) -> list[str]:
    """What the student must know before the score."""
    if report.provisional:
        return [PROVISIONAL]
    return [] if report.runs else [DOES_NOT_RUN]


def marked_by_hand(report: Report) -> list[str]:
    parts = ", ".join(f"{name} ({points})" for name, points in report.by_hand.items())
    return [f"Marked by your teacher, and not in this score: {parts}."] if parts else []


class _Cut(NamedTuple):
    """How much of a report is shown."""

    counts: Mapping[str, int]  # Of each part's findings. With none, the part takes one line.
    has_deductions: bool = False
    has_extras: bool = True  # The checklist, and tests to paste.
    has_summary: bool = True  # The parts that take one line each.


def render(report: Report, brief: bool = False, colour: bool = False, width: int = WIDTH) -> str:
    """Write the score, then the findings with the most useful first. A brief one fits a screen."""
    for cut in _ever_shorter(report) if brief else [_whole(report)]:
        text = _render(report, cut, colour, width)
        if text.count("\n") <= _SCREEN:
            break
    return text


def in_full(report: Report, top: list[str]) -> str:
    """Write every finding and deduction, under these lines in place of the score."""
    return _render(report, _whole(report), False, WIDTH, top)


def _whole(report: Report) -> _Cut:
    counts = {part.name: len(part.findings) for part in report.parts}
    counts |= {p.name: 0 for p in report.parts if p.score == p.max_score and _waits(p)}
    return _Cut(counts, has_deductions=True)


def _ever_shorter(report: Report) -> Iterator[_Cut]:
    """The first part keeps its findings the longest, and each other part its first one."""
    ready = [part for part in report.by_urgency() if not _waits(part)]
    # With no fault to fix, the next step comes before headers and comments.
    first = [*filter(_has_faults, ready), *report.by_urgency(), *report.parts][0]
    others = [part for part in ready if part is not first]
    counts = dict.fromkeys((part.name for part in report.parts), 0)
    counts |= {part.name: len(part.findings) for part in (first, *ready)}
    yield _Cut(counts)
    counts |= {part.name: min(1, counts[part.name]) for part in others}
    yield _Cut(counts)
    counts |= {part.name: 0 for part in others if not _has_faults(part)}
    yield _Cut(counts)
    for count in range(len(first.findings), 0, -1):
        counts[first.name] = count
        yield _Cut(counts, has_extras=False)
    for part in reversed(others):
        counts[part.name] = 0
        yield _Cut(counts, has_extras=False)
    yield _Cut(counts, has_extras=False, has_summary=False)


def _waits(part: Part) -> bool:
    is_later = all(finding.kind == Kind.LATER for finding in part.findings)
    return not part.begun or (bool(part.findings) and is_later)


def _has_faults(part: Part) -> bool:
    return any(f.kind not in (Kind.STYLE, Kind.LATER, Kind.NOTE) for f in part.findings)


def _render(report: Report, cut: _Cut, colour: bool, width: int, top: Sequence[str] = ()) -> str:
    def styled(text: str, code: int) -> str:
        text = "\n".join(_wrapped(text, width))
        return f"\x1b[1;{code}m{text}\x1b[0m" if colour else text

    *warnings, score = top or [*opening(report), f"Score: {report.score}/{report.max_score}"]
    blocks = ["\n".join([*(styled(line, _RED) for line in warnings), styled(score, _UNCOLOURED)])]
    summary = []
    attention = report.by_urgency()
    for part in attention:
        score = f"{part.score}/{part.max_score}" if part.is_supported else "no score yet"
        heading = f"{part.name}  {score}"
        why = part.why_full_marks if part.score == part.max_score else ""
        if body := _body(part, cut, width):
            colour_code = _RED if part.score < part.max_score else _YELLOW
            blocks.append(f"{styled(f'{heading}  {why}', colour_code)}\n{body}")
        elif cut.has_summary:
            status = ". ".join(filter(None, [_in_a_few_words(part), why]))
            summary += _wrapped(f"{heading}  {status}", width)
    full = [f"{p.name} {p.score}/{p.max_score}" for p in report.parts if p not in attention]
    if full and cut.has_summary:
        summary.append(styled("Full marks: " + ", ".join(full), _GREEN))
    for line in marked_by_hand(report):
        summary += _wrapped(line, width)
    if attention and not cut.has_deductions:
        summary += _wrapped(f"Start at the top. Add --all to see {_left_out(report, cut)}.", width)
    return "\n\n".join([*blocks, *filter(None, ["\n".join(summary)])]) + "\n"


def _left_out(report: Report, cut: _Cut) -> str:
    hidden = [one for part in report.parts for one in part.findings[cut.counts[part.name] :]]
    count = sum(finding.kind != Kind.LATER for finding in hidden)
    if not count:
        return "every lost point"
    return f"{count} more {'finding' if count == 1 else 'findings'}, and every lost point"


def _body(part: Part, cut: _Cut, width: int) -> str:
    shown = part.findings[: cut.counts[part.name]]
    has_extras = cut.has_extras and shown and shown == part.findings
    if not cut.has_extras:
        shown = [replace(one, paste=None) for one in shown]
    pieces = [
        paragraphs(shown, width),
        checklist(part, width) if has_extras else "",
        deductions(part, width) if cut.has_deductions else "",
    ]
    return "\n".join(filter(None, pieces))


def _in_a_few_words(part: Part) -> str:
    if not part.begun:
        return "Not begun"
    # A note costs nothing, so it would not explain the score.
    topics = [finding.topic for finding in part.findings if finding.kind != Kind.NOTE]
    topics += [one.topic or one.reason for one in part.deductions]
    return [*topics, *(finding.topic for finding in part.findings), ""][0]
