"""The checker as one file, check.pyz, and the student's folder that it goes in."""

import io
import os
import zipfile
from collections.abc import Iterator, Mapping
from pathlib import Path

import pokerlab
from pokerlab.assignment.starter import starter_files

# An old Python must get as far as the message, so this uses no new syntax.
_MAIN = """\
import os
import sys

if sys.version_info < (3, 10):
    sys.exit("check.pyz needs Python 3.10 or newer; this is " + sys.version.split()[0])

from pokerlab.cli.main import main

words = sys.argv[1:]
if not words or words[0] not in ("check", "submit"):
    words.insert(0, "check")
if all(word.startswith("-") for word in words[1:]):
    words.append(os.path.dirname(sys.argv[0]) or ".")
sys.exit(main(words))
"""


def zipped(files: Mapping[str, bytes]) -> bytes:
    """Make a zip that is the same for the same files. Those that start with #! are executable."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            info = zipfile.ZipInfo(name)
            info.create_system = 3  # Unix, so that the mode is honoured wherever this is made.
            info.external_attr = (0o100755 if content.startswith(b"#!") else 0o100644) << 16
            archive.writestr(info, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def package_files() -> Iterator[tuple[str, bytes]]:
    """Yield the package, with the starter files in place of the solution."""
    package = Path(pokerlab.__file__).parent
    for path in sorted(package.rglob("*.py")):
        name = path.relative_to(package.parent)
        if "solution" not in name.parts:
            yield name.as_posix(), path.read_bytes()
    for file, text in starter_files().items():
        yield f"pokerlab/checker/given/{file}", text.encode()


def write_starter(folder: Path) -> list[str]:
    """Write the student's folder, or nothing at all if any of its files is already there."""
    files = {name: text.encode() for name, text in starter_files().items()}
    files["check.pyz"] = zipped({"__main__.py": _MAIN.encode(), **dict(package_files())})
    if taken := [name for name in files if os.path.lexists(folder / name)]:
        raise ValueError(f"{folder} already has {', '.join(taken)}; nothing was written")
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        with (folder / name).open("xb") as file:
            file.write(content)
    return list(files)
