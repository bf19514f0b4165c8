"""Packaging the checker to run without being installed, in check.pyz and in the autograder."""

import io
import marshal
import os
import zipfile
from collections.abc import Mapping
from importlib.util import MAGIC_NUMBER, source_hash
from pathlib import Path

import pokerlab
from pokerlab.assignment.settings import Assignment
from pokerlab.assignment.starter import starter_files

_STARTER_FOLDER = "pokerlab/assignment/files/"
_LEFT_OUT = ("game", "grading")
_UNCHECKED_HASH = (1).to_bytes(4, "little")  # The flags of a .pyc, as in PEP 552.

# This uses no new syntax, so that an old Python can run it and print the message.
_MAIN = """\
import gc
import sys

if sys.version_info < (3, 10):
    sys.exit("check.pyz needs Python 3.10 or newer; this is " + sys.version.split()[0])

gc.set_threshold(50_000)  # A check is over so soon that collecting garbage only slows it.

from pokerlab.cli.pyz import main

status = main({settings!r})
gc.freeze()
sys.exit(status)
"""


def zipped(files: Mapping[str, bytes]) -> bytes:
    """Make a reproducible zip. Files that start with #! are marked as executable."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            info = zipfile.ZipInfo(name)
            info.create_system = 3  # Unix, so that the mode is honoured wherever this is made.
            info.external_attr = (0o100755 if content.startswith(b"#!") else 0o100644) << 16
            archive.writestr(info, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def package_files() -> dict[str, bytes]:
    """Collect the part of the package that a check needs, with the starter's files."""
    root = Path(pokerlab.__file__).parent
    files = {}
    for path in sorted(root.rglob("*.py")):
        inside = path.relative_to(root)
        if inside.parts[0] not in _LEFT_OUT:
            files[f"pokerlab/{inside.as_posix()}"] = path.read_bytes()
    return files


def _compiled(package: Mapping[str, bytes]) -> dict[str, bytes]:
    """Make a .pyc for each module, since Python cannot cache what it compiles from a zip.

    A student who has another version of Python gets the source, and a slower start.
    """
    files = {}
    for name, source in package.items():
        if not name.startswith(_STARTER_FOLDER):
            header = MAGIC_NUMBER + _UNCHECKED_HASH + source_hash(source)
            code = compile(source, name, "exec", dont_inherit=True)
            files[f"{name}c"] = header + marshal.dumps(code)
    return files


def write_starter(folder: Path, assignment: Assignment, extras: Mapping[str, str]) -> list[str]:
    """Write the student's folder, or nothing at all if any of its files is already there."""
    files = {name: text.encode() for name, text in {**starter_files(assignment), **extras}.items()}
    main = _MAIN.format(settings=assignment.to_json()).encode()
    package = package_files()
    files["check.pyz"] = zipped({"__main__.py": main, **package, **_compiled(package)})
    if taken := [name for name in files if os.path.lexists(folder / name)]:
        raise ValueError(f"{folder} already has {', '.join(taken)}; nothing was written")
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        with (folder / name).open("xb") as file:
            file.write(content)
    return list(files)
