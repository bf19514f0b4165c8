"""The starter files and the handout, filled in from the settings."""

import functools
import math
import re
from importlib import resources
from string import Template

from pokerlab.assignment.cases import cases_required
from pokerlab.assignment.rubric import ALL_CASES_POINTS, FILES_FOR_FULL_STYLE, POINTS, Score, tidy
from pokerlab.assignment.settings import Assignment

HANDOUT = "assignment.md"
LAUNCHER = "run_check.py"
SETTINGS_MARK = re.compile(r"# Settings mark: (\w+)")  # In constants.py.
_LOW_ACE_CASES = {"required": ", and the straight and straight flush with a low ace", "either": ""}
_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven")


@functools.cache
def starter_text(name: str) -> str:
    """Read one of the starter's files, before any settings are applied."""
    return (resources.files("pokerlab.assignment") / "files" / name).read_text(encoding="utf-8")


def starter_files(assignment: Assignment) -> dict[str, str]:
    # Python would take "coding: Poker" in a file's second line for the name of an encoding.
    heading = re.sub("coding(?=[:=])", "coding ", _heading(assignment))
    files = {
        f"{module}.py": starter_text(f"{module}.py").replace(_heading(Assignment()), heading, 1)
        for module in assignment.files
    }
    if assignment != Assignment():
        mark = f"# Settings mark: {assignment.mark} (leave this line in; grading uses it)\n"
        files["constants.py"] = files["constants.py"].replace('"""', f'{mark}"""', 1)
    return files | {HANDOUT: handout(assignment), LAUNCHER: starter_text(LAUNCHER)}


def _heading(assignment: Assignment) -> str:
    """Add the subject to a title such as "Project 4", unless it has one."""
    has_subject = ":" in assignment.title or "poker" in assignment.title.lower()
    return assignment.title if has_subject else f"{assignment.title}: Poker Hands"


def handout(assignment: Assignment) -> str:
    """Fill in the template.

    In it, a line that starts [[condition]] is kept only if the condition holds, and {{part 3}} is
    3 of that part's usual points, scaled.
    """
    holds = {*assignment.points, f"ace {assignment.ace_low}", f"cases {assignment.cases}"}
    conditions = {
        "scaled": assignment.points != POINTS,
        "style": holds & {"comments", "indentation"},
        "tests": holds & {"test2a", "test2b"},
        "notes": assignment.notes,
        "by hand": assignment.by_hand,
    }
    holds.update(filter(conditions.get, conditions))
    lines = []
    for line in starter_text(HANDOUT).splitlines(keepends=True):
        condition = re.match(r"\[\[(.*?)\]\]", line)
        if not condition or condition[1] in holds:
            lines.append(line[condition.end() if condition else 0 :])
    steps = iter(range(1, 10))
    text = re.sub(r"(?m)^\d\. ", lambda _: f"{next(steps)}. ", "".join(lines))

    cases = cases_required(ace_low=assignment.ace_low == "required")

    def scaled(found: re.Match[str]) -> str:
        full = assignment.points[found[1]]
        return str(_shown(full * int(found[2]) / POINTS[found[1]]) if found[2] else full)

    return Template(re.sub(r"\{\{(\w+) ?(\d*)\}\}", scaled, text)).substitute(
        heading=_as_text(_heading(assignment)),
        notes=assignment.notes,
        by_hand="\n".join(
            f"| {_as_text(part)} | {points} | Marked by your teacher. The checker leaves it out. |"
            for part, points in assignment.by_hand.items()
        ),
        total=assignment.out_of,
        case=_shown(assignment.scaled("pokerhand", ALL_CASES_POINTS) / len(cases)),
        cases=len(cases),
        low_ace_cases=_LOW_ACE_CASES[assignment.ace_low],
        point=_shown(assignment.point),
        slip=f"{tidy(100 * assignment.slip)}%",
        zip=assignment.zip_name.removesuffix(".zip"),
        files=", ".join(f"`{module}.py`" for module in sorted(assignment.files)),
        all=_NUMBERS[len(assignment.files)],
        enough=_NUMBERS[min(math.ceil(FILES_FOR_FULL_STYLE), len(assignment.written))],
        written=_NUMBERS[len(assignment.written)],
    )


def _as_text(text: str) -> str:
    """Escape the characters that have a meaning in Markdown."""
    return re.sub(r"[\\`*_\[\]<>&#|]", r"\\\g<0>", text)


def _shown(points: float) -> Score:
    return tidy(round(points, 2))
