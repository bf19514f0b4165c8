"""The student's files and handout, as the settings would have them."""

import functools
import re
from importlib import resources
from string import Template

from pokerlab.assignment.rubric import POINTS, Score, tidy
from pokerlab.assignment.settings import Assignment

HANDOUT = "assignment.md"
LAUNCHER = "run_check.py"
_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven")


@functools.cache
def starter_text(name: str) -> str:
    """Read one of the starter's files as it is kept."""
    return (resources.files("pokerlab.assignment") / "files" / name).read_text(encoding="utf-8")


def starter_files(assignment: Assignment) -> dict[str, str]:
    # Python would take "coding: Poker" in a file's second line for the name of an encoding.
    heading = re.sub("coding(?=[:=])", "coding ", f"# {assignment.title}:")
    files = {
        f"{module}.py": starter_text(f"{module}.py").replace(f"# {Assignment().title}:", heading, 1)
        for module in assignment.files
    }
    return files | {HANDOUT: handout(assignment), LAUNCHER: starter_text(LAUNCHER)}


def handout(assignment: Assignment) -> str:
    """Fill in the template.

    In it, a line that starts [[condition]] is kept only if the condition holds, and {{part 3}} is
    3 of that part's usual points, scaled.
    """
    holds = {*assignment.points, f"ace {assignment.ace_low}", f"cases {assignment.cases}"}
    if assignment.points != POINTS:
        holds.add("scaled")
    holds |= {"notes"} if assignment.notes else set()
    holds |= {"by hand"} if assignment.by_hand else set()
    lines = []
    for line in starter_text(HANDOUT).splitlines(keepends=True):
        condition = re.match(r"\[\[(.*?)\]\]", line)
        if not condition or condition[1] in holds:
            lines.append(line[condition.end() if condition else 0 :])
    steps = iter(range(1, 10))
    text = re.sub(r"(?m)^\d\. ", lambda _: f"{next(steps)}. ", "".join(lines))

    def scaled(found: re.Match[str]) -> str:
        full = assignment.points[found[1]]
        return str(_shown(full * int(found[2]) / POINTS[found[1]]) if found[2] else full)

    return Template(re.sub(r"\{\{(\w+) ?(\d*)\}\}", scaled, text)).substitute(
        title=_as_text(assignment.title),
        notes=assignment.notes,
        by_hand="\n".join(
            f"| {_as_text(part)} | {points} | Marked by your teacher. The checker leaves it out. |"
            for part, points in assignment.by_hand.items()
        ),
        total=assignment.out_of,
        point=_shown(assignment.point),
        slip=f"{tidy(100 * assignment.slip)}%",
        zip=assignment.zip_name.removesuffix(".zip"),
        files=", ".join(f"`{module}.py`" for module in sorted(assignment.files)),
        all=_NUMBERS[len(assignment.files)],
        written=_NUMBERS[len(assignment.written)],
    )


def _as_text(text: str) -> str:
    """Keep Markdown from reading anything into it."""
    return re.sub(r"[\\`*_\[\]<>&#|]", r"\\\g<0>", text)


def _shown(points: float) -> Score:
    return tidy(round(points, 2))
