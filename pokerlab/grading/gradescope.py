"""The autograder to upload to Gradescope."""

from pokerlab.assignment.settings import Assignment
from pokerlab.checker.packaging.bundle import package_files, zipped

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
python3 -B -m pokerlab.checker.packaging.autograder "$root"
"""


def autograder(assignment: Assignment) -> bytes:
    files = {"setup.sh": _SETUP, "run_autograder": _RUN, "settings.json": assignment.to_json()}
    package = package_files()
    return zipped({name: text.encode() for name, text in files.items()} | package)
