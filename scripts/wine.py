#!/usr/bin/env python3
"""Run the root tests and scripts/platform_checks.py under Wine. Arguments go to that script.

It needs wine, and micromamba to put a Windows Python in build/.
"""

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT / "tests"))

from helpers.support import with_libraries  # noqa: E402

CACHE = ROOT / "build" / ".ci_cache"
WINDOWS = CACHE / "python-windows"
LIBRARIES = CACHE / "libraries"
ENVIRONMENT = os.environ | {
    "LC_ALL": "C.UTF-8",
    "WINEPREFIX": str(CACHE / "wine"),
    "WINEPATH": f"Z:{WINDOWS}/Library/bin",
    "PYTHONPATH": f"Z:{LIBRARIES}",
    "WINEDEBUG": "-all",
    "WINEDLLOVERRIDES": "mscoree,mshtml=",  # Stops Wine offering to download .NET and a browser.
}
MOST_SECONDS = 900


def under_wine(*arguments):
    """Pipes stand between Wine and the terminal, which it cannot always use."""
    done = subprocess.run(
        ["wine", WINDOWS / "python.exe", *arguments],
        cwd=ROOT,
        env=ENVIRONMENT,
        input=b"",
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        timeout=MOST_SECONDS,
    )
    print(done.stdout.decode(errors="replace"), end="")
    return done.returncode


def main():
    if not (WINDOWS / "python.exe").exists():
        create = ["micromamba", "create", "-qy", "--platform", "win-64", "-c", "conda-forge"]
        subprocess.run([*create, "-p", WINDOWS, "python=3.12"], check=True, timeout=300)
    with_libraries(LIBRARIES)
    return (
        under_wine("-m", "unittest")
        or under_wine("test3.py")
        or under_wine("scripts/platform_checks.py", *sys.argv[1:])
    )


if __name__ == "__main__":
    sys.exit(main())
