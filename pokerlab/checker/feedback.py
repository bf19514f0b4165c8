"""A report as plain text."""

import textwrap
from collections.abc import Sequence

from pokerlab.checker.findings import Finding, Report
from pokerlab.text import printable

_FITS_A_SCREEN = 8  # Findings.


def paragraphs(findings: Sequence[Finding]) -> str:
    lines = []
    for finding in findings:
        for number, text in enumerate(finding.lines):
            first = "    " if number else "  - "
            lines += textwrap.wrap(
                printable(text),
                100,
                initial_indent=first,
                subsequent_indent="    ",
                break_on_hyphens=False,
            )
    return "\n".join(lines)


def render(report: Report, brief: bool = False, colour: bool = False) -> str:
    """Write the score, then the findings with the most useful first."""

    def styled(text: str, code: int) -> str:
        return f"\x1b[1;{code}m{text}\x1b[0m" if colour else text

    parts = report.by_urgency()
    brief = brief and sum(len(part.findings) for part in parts) > _FITS_A_SCREEN
    blocks = [styled(f"Score: {report.score}/{report.max_score}", 39)]
    hidden = 0
    for number, part in enumerate(parts):
        shown = part.findings[: 1 if number else 4] if brief else part.findings
        hidden += len(part.findings) - len(shown)
        heading = f"{part.name}  {part.score}/{part.max_score}"
        blocks.append(styled(heading, 31 if part.score < part.max_score else 33))
        blocks[-1] += "\n" + paragraphs(shown)
    if full := [f"{p.name} {p.score}/{p.max_score}" for p in report.parts if not p.findings]:
        blocks.append(styled(textwrap.fill("Full marks: " + ", ".join(full), 100), 32))
    if hidden:
        blocks.append(f"Start at the top. Add --all to see the findings not shown ({hidden}).")
    return "\n\n".join(blocks) + "\n"
