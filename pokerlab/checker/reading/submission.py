"""Finding the assignment's seven files, and any helper modules, in a student's folder or zip."""

import contextlib
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from pathlib import Path

from pokerlab.assignment.rubric import REQUIRED
from pokerlab.checker.reading import roles
from pokerlab.checker.reading.archives import FileEntry, listing
from pokerlab.checker.reading.choosing import (
    can_be_ignored,
    choose,
    other_versions,
    warnings_on_files_from_zips,
)
from pokerlab.checker.reading.helper_modules import find_helpers
from pokerlab.checker.reading.source import Source
from pokerlab.checker.reading.student_files import MAX_SOURCE, is_python, is_zip, module_of, text_of
from pokerlab.checker.reading.unpacking import prefer_outside_venv, unpacked
from pokerlab.text import some

_MAX_LEFT_OUT = 100  # Files that an attempt records, beside those that are taken.


@dataclass(frozen=True)
class Submission:
    files: dict[str, tuple[str, bytes]]  # For each module: the student's file name, and its bytes.
    warnings: list[str]  # About how the files were chosen.
    # For an attempt only: the files that were left out, by path. Only Python files have their text.
    left_out: dict[str, str] = field(default_factory=dict)


def load(path: Path, wanted: Collection[str] = REQUIRED) -> Submission:
    """Read one student's zip or folder.

    If the folder itself has assignment files, its zips are earlier submissions, and are ignored.
    """
    if path.is_file() and path.suffix.lower() != ".zip":
        raise ValueError(f"{path} is not a folder or a .zip; name the folder that holds the files")
    with listing(path) as entries:
        working = path.is_dir() and any(module_of(file.name) for file in path.iterdir())
        try:
            return gather((e for e in entries if not (working and is_zip(e))), wanted)
        except ValueError as error:
            raise ValueError(f"{path}: {error}") from None


def gather(
    entries: Iterable[FileEntry], wanted: Collection[str] = REQUIRED, is_attempt: bool = False
) -> Submission:
    """Choose the files to grade. Raise ValueError if there are none, or a limit is exceeded.

    An attempt may be graded together with a student's other attempts. So the files that it leaves
    out are listed for the caller to judge, and not warned about.
    """
    unread: list[tuple[FileEntry, str]] = []
    with contextlib.ExitStack() as stack:
        found = prefer_outside_venv(list(unpacked(entries, stack, Counter(), unread, depth=0)))
        versions = defaultdict(list)
        for entry in found:
            versions[module_of(entry.name) or ""].append(entry)
        others = versions.pop("", [])
        chosen = choose(versions)
        incomplete = any(module not in chosen for module in wanted)
        helpers = find_helpers(others, chosen.values(), search=incomplete)
        files = {name: (entry.name, _source(entry)) for name, entry in (chosen | helpers).items()}

        unopened = {
            entry: reason
            for entry, reason in unread
            if incomplete or not can_be_ignored(entry, chosen.values())
        }
        warnings = list(unopened.values())
        if not files:
            raise ValueError(" ".join(warnings) or _nothing_to_grade(found))
        warnings += warnings_on_files_from_zips(chosen.values())
        if is_attempt:
            left_out = _left_out([*unopened, *found], [*chosen.values(), *helpers.values()])
            return Submission(files, warnings, left_out)
        if unused := list(other_versions(chosen, versions)):
            warnings.append(f"Several versions of a file were found. Not used: {some(unused)}.")
        renamed = sorted(entry.name for entry in helpers.values() if _could_be_pokerhand(entry))
        if "pokerhand" not in chosen and len(renamed) > 1:
            warnings.append(f"Several files could be pokerhand.py: {some(renamed)}.")
    return Submission(files, warnings)


def _left_out(entries: Iterable[FileEntry], taken: Collection[FileEntry]) -> dict[str, str]:
    """List the entries that are not copies of those taken, the likeliest to matter first."""
    rest = sorted(
        (entry for entry in entries if entry not in taken),
        key=lambda entry: (not is_python(entry), not module_of(entry.name), len(entry.path)),
    )
    texts = {"/".join(e.path): text_of(e) if is_python(e) else "" for e in rest[:_MAX_LEFT_OUT]}
    copies = {text_of(entry) for entry in taken if texts} - {""}
    return {path: text for path, text in texts.items() if text not in copies}


def _nothing_to_grade(found: list[FileEntry]) -> str:
    names = some([entry.name for entry in found])
    instead = f"Found only: {names}." if found else "There are no files."
    return f"none of the seven files is there. {instead}"


def _could_be_pokerhand(entry: FileEntry) -> bool:
    return roles.fits_role("pokerhand", Source(entry.name, text_of(entry)))


def _source(entry: FileEntry) -> bytes:
    if entry.size > MAX_SOURCE:
        raise ValueError(f"{entry.name} is over the limit of {MAX_SOURCE >> 10} KB for one file")
    return entry.read(MAX_SOURCE)
