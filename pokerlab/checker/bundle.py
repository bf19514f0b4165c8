"""Packaging the checker to run without being installed, in check.pyz and in the autograder."""

import io
import marshal
import os
import re
import zipfile
from collections.abc import Mapping
from importlib.util import MAGIC_NUMBER, source_hash
from pathlib import Path

import pokerlab
from pokerlab.assignment.rubric import REQUIRED
from pokerlab.assignment.settings import Assignment
from pokerlab.assignment.starter import starter_files, starter_text

_STARTER_FOLDER = "pokerlab/assignment/files/"
_UNCHECKED_HASH = (1).to_bytes(4, "little")  # The flags of a .pyc, as in PEP 552.

# This uses no new syntax, so that an old Python can run it and print the message.
_MAIN = """\
import sys

if sys.version_info < (3, 10):
    sys.exit("check.pyz needs Python 3.10 or newer; this is " + sys.version.split()[0])

from pokerlab.cli.pyz import main

sys.exit(main({settings!r}))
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


def package_files(entry: str = "pokerlab.checker.check") -> dict[str, bytes]:
    """Collect a module, the pokerlab modules that it imports, the probe and the starter files."""
    root = Path(pokerlab.__file__).parents[1]
    files = {f"{_STARTER_FOLDER}{m}.py": starter_text(f"{m}.py").encode() for m in REQUIRED}
    wanted = [entry, *(f"pokerlab.checker.probe.{p.stem}" for p in root.glob(_PROBE))]
    while wanted:
        module = wanted.pop()
        for name in (module.replace(".", "/") + end for end in (".py", "/__init__.py")):
            if name not in files and name.split("/")[-1] in _names_in((root / name).parent):
                files[name] = (root / name).read_bytes()
                wanted.append(module.rpartition(".")[0] or module)
                for parent, names in _IMPORT.findall(files[name].decode()):
                    wanted += [parent, *(f"{parent}.{n}" for n in re.findall(r"\w+", names))]
    return dict(sorted(files.items()))


_PROBE = "pokerlab/checker/probe/*.py"
_IMPORT = re.compile(r"(?m)^ *from (pokerlab[\w.]*) import (\([^)]*|.*)")


def _names_in(folder: Path) -> list[str]:
    """List a folder's names with their exact case.

    Path.exists() ignores case on Windows and macOS, so it would find hand.py for the class Hand.
    """
    return os.listdir(folder) if folder.is_dir() else []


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


def write_starter(folder: Path, assignment: Assignment) -> list[str]:
    """Write the student's folder, or nothing at all if any of its files is already there."""
    files = {name: text.encode() for name, text in starter_files(assignment).items()}
    main = _MAIN.format(settings=assignment.to_json()).encode()
    package = package_files("pokerlab.cli.pyz")
    files["check.pyz"] = zipped({"__main__.py": main, **package, **_compiled(package)})
    if taken := [name for name in files if os.path.lexists(folder / name)]:
        raise ValueError(f"{folder} already has {', '.join(taken)}; nothing was written")
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        with (folder / name).open("xb") as file:
            file.write(content)
    return list(files)
