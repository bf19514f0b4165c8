"""The autograder to upload to Gradescope, and what it runs there."""

import json
import sys
from pathlib import Path

from pokerlab.checker import sandbox
from pokerlab.checker.bundle import package_files, zipped
from pokerlab.checker.check import check
from pokerlab.checker.feedback import paragraphs
from pokerlab.checker.findings import MAX_SCORE
from pokerlab.checker.submission import load
from pokerlab.text import printable

_SETUP = """\
#!/usr/bin/env bash
set -euo pipefail
command -v python3 > /dev/null || { apt-get update && apt-get install -y python3; }
python3 -c 'import sys; sys.exit(sys.version_info < (3, 10) and "Use Ubuntu 22.04 or newer.")'
"""

_RUN = """\
#!/usr/bin/env bash
set -euo pipefail
root=$(cd "${AUTOGRADER_ROOT:-/autograder}" && pwd)
mkdir -p "$root/results"
chmod 700 "$root/source" "$root/results"
# This stands if anything below fails.
cat > "$root/results/results.json" <<'END'
{"score": 0, "output_format": "text", "tests": [],
 "output": "The autograder failed, so this is not your grade. Please tell your teacher."}
END
cd "$root/source"
python3 -B -m pokerlab.grading.gradescope "$root"
"""


def autograder() -> bytes:
    scripts = {"setup.sh": _SETUP.encode(), "run_autograder": _RUN.encode()}
    return zipped(scripts | dict(package_files()))


def results(folder: Path) -> dict[str, object]:
    try:
        submission = load(folder)
        report = check(submission)
    except (ValueError, TimeoutError) as error:
        reason = printable(str(error).removeprefix(f"{folder}: "))
        return {"score": 0, "output_format": "text", "output": f"Not graded: {reason}", "tests": []}
    tests = [
        {
            "name": part.name,
            "score": part.score,
            "max_score": part.max_score,
            "output": paragraphs(part.findings),
            "output_format": "text",
            "visibility": "visible",
        }
        for part in report.parts
    ]
    lines = [f"Score: {report.score}/{MAX_SCORE}", *map(printable, submission.flags)]
    for part in report.by_urgency()[:1]:
        lines += [f"Start with {part.name}:", paragraphs(part.findings[:1])]
    output = "\n".join(lines)
    return {"score": report.score, "output_format": "text", "output": output, "tests": tests}


if __name__ == "__main__":
    root = Path(sys.argv[1])
    print(sandbox.DESCRIPTIONS[sandbox.isolation()])  # Only the teacher sees stdout.
    content = json.dumps(results(root / "submission"))
    (root / "results" / "results.json").write_text(content, encoding="ascii")
