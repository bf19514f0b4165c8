"""The bubblewrap command that shows a program only Python's files and a scratch folder."""

import functools
import os
import shutil
import subprocess
import sys
from pathlib import Path

from pokerlab.checker.probe import system
from pokerlab.checker.running.kernel import python_files

SCRATCH = "/scratch"
# A little more than the student's limit, so that the probe can see that the limit was passed.
SCRATCH_BYTES = system.SCRATCH_BYTES + (4 << 20)


def is_installed() -> bool:
    return shutil.which("bwrap") is not None


@functools.cache
def command() -> list[str]:
    """Return the arguments to put before the program's own command."""
    bwrap = shutil.which("bwrap") or "bwrap"
    words = [bwrap, "--unshare-all", "--unshare-user", "--cap-drop", "ALL", "--dev", "/dev"]
    words += ["--die-with-parent", "--uid", str(system.NOBODY), "--gid", str(system.NOBODY)]
    if b"--size" in subprocess.run([bwrap, "--help"], capture_output=True).stdout:  # From 0.7.0.
        words += ["--size", str(SCRATCH_BYTES)]
    words += ["--tmpfs", SCRATCH]

    # With no /proc, Python cannot work out where it is installed.
    libraries = [os.environ.get("LD_LIBRARY_PATH"), python_files.LIBRARY_FOLDER]
    words += ["--setenv", "LD_LIBRARY_PATH", os.pathsep.join(filter(None, libraries))]
    words += ["--setenv", "PYTHONHOME", f"{sys.base_prefix}:{sys.base_exec_prefix}"]

    needed = python_files.needed()
    for path in needed:
        words += ["--ro-bind", path, path]
    for folder in _hidden_inside(needed):
        words += ["--tmpfs", str(folder), "--remount-ro", str(folder)]
    return [*words, "--chdir", SCRATCH, "--remount-ro", "/dev", "--remount-ro", "/"]


def _hidden_inside(mounts: list[str]) -> list[Path]:
    """List each place where a hidden folder would appear in these mounts, the deepest first."""
    hidden = python_files.hidden()
    places = set()
    for mount in map(Path, mounts):
        real = mount.resolve()
        places |= {mount / folder.relative_to(real) for folder in hidden if real in folder.parents}
    return sorted(places, reverse=True)
