"""The files that Python needs in order to run. Confined code may read these and no others."""

import os
import site
import sys
import sysconfig
from pathlib import Path

EXECUTABLE = os.path.realpath(getattr(sys, "_base_executable", sys.executable))
LIBRARY_FOLDER = os.path.join(sys.base_prefix, "lib")
# Read on import, because sysconfig can return None when several threads call it at once.
TIME_ZONES: str = sysconfig.get_config_var("TZPATH") or ""
_SYSTEM_LIBRARIES = ("/usr/lib", "/usr/lib64", "/lib", "/lib64", "/etc/ld.so.cache")


def needed() -> list[str]:
    """List the interpreter, its standard library, and the shared libraries that they load."""
    paths = [*_SYSTEM_LIBRARIES, LIBRARY_FOLDER, EXECUTABLE, os.path.dirname(os.__file__)]
    paths += TIME_ZONES.split(os.pathsep)
    return [path for path in dict.fromkeys(paths) if os.path.exists(path)]


def hidden() -> set[Path]:
    """List the folders to hide even if they lie inside a needed one.

    These are the installed packages, and pokerlab's own folder: a clone contains the solution.
    """
    folders = [*site.getsitepackages([sys.base_prefix]), str(Path(__file__).parents[3])]
    return {Path(folder).resolve() for folder in folders if os.path.isdir(folder)}
