"""A report as plain text."""

import textwrap
from collections.abc import Iterator, Sequence
from enum import Enum, auto

from pokerlab.checker.findings import Finding, Kind, Part, Report
from pokerlab.text import printable

WIDTH = 100
_SCREEN = 25  # Lines.
_PLAIN, _RED, _GREEN, _YELLOW = 39, 31, 32, 33
DOES_NOT_RUN = "Your program does not run as it stands."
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
    return [PROVISIONAL] if report.provisional else [] if report.runs else [DOES_NOT_RUN]


def left_to_a_person(report: Report) -> list[str]:
    parts = ", ".join(f"{name} ({points})" for name, points in report.by_hand.items())
    return [f"Marked by your teacher, and not in this score: {parts}."] if parts else []


class _Detail(Enum):
    """How much is shown of the parts other than the one in hand."""

    EVERYTHING = auto()
    ALL_THAT_IS_BEGUN = auto()
    FIRST_FINDINGS = auto()
    ONE_LINE = auto()
    NO_CHECKLIST = auto()  # Nor has the one in hand its checklist.


def render(report: Report, brief: bool = False, colour: bool = False, width: int = WIDTH) -> str:
    """Write the score, then the findings with the most useful first.

    A brief report shows the step in hand in full, and of the rest what fits a screen. If several
    steps have gone wrong, each keeps its first finding.
    """
    if not brief:
        return _render(report, _Detail.EVERYTHING, colour, width)
    in_trouble = [part for part in report.parts if part.begun and _has_faults(part)]
    details = list(_Detail)[1:]
    for detail in details[:2] if len(in_trouble) > 1 else details:
        text = _render(report, detail, colour, width)
        if text.count("\n") <= _SCREEN:
            break
    return text


def in_full(report: Report, top: list[str]) -> str:
    """Write every finding, under these lines in place of the score."""
    return _render(report, _Detail.EVERYTHING, False, WIDTH, top)


def _has_faults(part: Part) -> bool:
    return any(f.kind not in (Kind.STYLE, Kind.LATER, Kind.NOTE) for f in part.findings)


def _render(
    report: Report, detail: _Detail, colour: bool, width: int, top: Sequence[str] = ()
) -> str:
    def styled(text: str, code: int) -> str:
        text = "\n".join(_wrapped(text, width))
        return f"\x1b[1;{code}m{text}\x1b[0m" if colour else text

    *warnings, score = top or [*opening(report), f"Score: {report.score}/{report.max_score}"]
    blocks = ["\n".join([*(styled(line, _RED) for line in warnings), styled(score, _PLAIN)])]
    summary, left_out = [], False
    for place, part in enumerate(report.by_urgency()):
        score = f"{part.score}/{part.max_score}" if part.followed else "no score yet"
        heading = f"{part.name}  {score}"
        whole = place == 0 or detail is _Detail.EVERYTHING
        waits = not part.begun or all(finding.kind == Kind.LATER for finding in part.findings)
        if not whole and (waits or detail in (_Detail.ONE_LINE, _Detail.NO_CHECKLIST)):
            topic = part.findings[0].topic if part.begun else "Not begun"
            summary += _wrapped(f"{heading}  {topic}", width)
            left_out |= not waits
            continue
        whole |= detail is _Detail.ALL_THAT_IS_BEGUN
        shown = part.findings if whole else part.findings[:1]
        left_out |= shown != part.findings
        pieces = [
            styled(heading, _RED if part.score < part.max_score else _YELLOW),
            paragraphs(shown, width),
            checklist(part, width) if whole and detail is not _Detail.NO_CHECKLIST else "",
        ]
        blocks.append("\n".join(filter(None, pieces)))
    if full := [f"{p.name} {p.score}/{p.max_score}" for p in report.parts if not p.findings]:
        summary.append(styled("Full marks: " + ", ".join(full), _GREEN))
    for line in left_to_a_person(report):
        summary += _wrapped(line, width)
    if left_out:
        summary += _wrapped("Start at the top. Add --all to see every finding.", width)
    return "\n\n".join([*blocks, *filter(None, ["\n".join(summary)])]) + "\n"
