"""What runs on Gradescope: one check, written as its results.json."""

import json
import sys
from pathlib import Path

from pokerlab.assignment.settings import Assignment
from pokerlab.checker.check import check
from pokerlab.checker.findings import Part
from pokerlab.checker.output.text_report import (
    SIGNATURE,
    checklist,
    deductions,
    marked_by_hand,
    opening,
    paragraphs,
)
from pokerlab.checker.reading.submission import load
from pokerlab.checker.running import sandbox
from pokerlab.text import printable


def results(folder: Path, assignment: Assignment) -> dict[str, object]:
    try:
        submission = load(folder, assignment.files)
        report = check(submission, assignment)
    except (ValueError, OSError) as error:
        reason = printable(str(error).removeprefix(f"{folder}: "))
        if isinstance(error, OSError):
            reason += ". This is not your grade, and not your files' fault: submit them again."
        return {"score": 0, "output_format": "text", "output": f"Not graded: {reason}", "tests": []}
    tests = [
        {
            "name": part.name,
            "score": part.score,
            "max_score": part.max_score,
            "output": _in_full(part),
            "output_format": "text",
            "visibility": "visible",
        }
        for part in report.parts
    ]
    lines = [
        *opening(report),
        f"Score: {report.score}/{report.max_score}",
        *marked_by_hand(report),
    ]
    lines += [f"For the teacher to review: {printable(reason)}" for reason in report.review]
    for part in report.by_urgency()[:1]:
        lines += [f"Start with {part.name}:", paragraphs(part.findings[:1]) or deductions(part)]
    output = "\n".join([*lines, SIGNATURE])
    return {"score": report.score, "output_format": "text", "output": output, "tests": tests}


def _in_full(part: Part) -> str:
    pieces = [paragraphs(part.findings), checklist(part), deductions(part), part.why_full_marks]
    return "\n".join(filter(None, pieces))


if __name__ == "__main__":
    root = Path(sys.argv[1])
    print(f"Isolation: {sandbox.isolation()}")  # Only the teacher sees stdout.
    settings = (root / "source" / "settings.json").read_text(encoding="ascii")
    content = json.dumps(results(root / "submission", Assignment.from_json(settings)))
    (root / "results" / "results.json").write_text(content, encoding="ascii")
