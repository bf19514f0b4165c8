"""A report as plain text."""

import textwrap
from collections.abc import Iterator, Sequence

from pokerlab.checker.findings import Finding, Part, Report
from pokerlab.text import printable

WIDTH = 100
_FITS_A_SCREEN = 8  # Findings.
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


def render(report: Report, brief: bool = False, colour: bool = False, width: int = WIDTH) -> str:
    """Write the score, then the findings with the most useful first."""

    def styled(text: str, code: int) -> str:
        text = "\n".join(_wrapped(text, width))
        return f"\x1b[1;{code}m{text}\x1b[0m" if colour else text

    parts = report.by_urgency()
    brief = brief and sum(len(part.findings) for part in parts) > _FITS_A_SCREEN
    top = [styled(line, 31) for line in opening(report)]
    blocks = ["\n".join([*top, styled(f"Score: {report.score}/{report.max_score}", 39)])]
    hidden = 0
    for number, part in enumerate(parts):
        shown = part.findings[: 1 if number else 4] if brief else part.findings
        hidden += len(part.findings) - len(shown)
        heading = f"{part.name}  {part.score}/{part.max_score}"
        pieces = [
            styled(heading, 31 if part.score < part.max_score else 33),
            paragraphs(shown, width),
        ]
        pieces += [] if brief and number else [checklist(part, width)]
        blocks.append("\n".join(filter(None, pieces)))
    if full := [f"{p.name} {p.score}/{p.max_score}" for p in report.parts if not p.findings]:
        blocks.append(styled("Full marks: " + ", ".join(full), 32))
    if hidden:
        blocks.append(
            "\n".join(
                _wrapped(
                    f"Start at the top. Add --all to see the findings not shown ({hidden}).", width
                )
            )
        )
    return "\n\n".join(blocks) + "\n"
