"""Listing the files in a folder or a zip. A name from a zip is never used as a path on disk."""

import contextlib
import io
import os
import re
import shutil
import stat
import struct
import tempfile
import threading
import time
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import IO

MAX_LISTING = 64 << 20  # Bytes in a zip's table of contents.
_MAX_DEPTH = 50  # The contents of folders nested deeper than this are not listed.
_ENCRYPTED = 0x1  # The flag bit that marks a member as needing a password.
_UTF_8 = 0x800  # The flag bit that marks a member's name as UTF-8.

CLUTTER = re.compile(
    r"\._.*|\.(?:DS_Store|git\w*|hg|svn|idea|vs|vscode|venv|tox|hypothesis|pokerlab|\w+_cache)"
    r"|\.ipynb_checkpoints|__MACOSX|__pycache__|site-packages|node_modules|Thumbs\.db|desktop\.ini"
)
_DAMAGED_ZIP_ERRORS = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    NotImplementedError,
    RuntimeError,
    ValueError,
    OverflowError,
    struct.error,
)
# Some versions of zipfile lose their file position when two threads read from one archive.
_read_lock = threading.Lock()

# Decodes the member names that a zip does not mark as UTF-8. It gets them all, one on each line.
NameReader = Callable[[bytes], str]


@dataclass(frozen=True)
class FileEntry:
    """A file in a folder or a zip."""

    path: tuple[str, ...]
    size: int
    modified: tuple[int, ...]
    open: Callable[[], IO[bytes]] | None  # None for a link, which is never followed.
    read_names: NameReader | None = None  # Decodes its members' names, if it is a zip.

    @property
    def name(self) -> str:
        return self.path[-1]

    @property
    def folder(self) -> tuple[str, ...]:
        return self.path[:-1]

    def read(self, limit: int) -> bytes:
        assert self.open
        with _read_lock, readable(self.name), self.open() as file:
            return file.read(limit)


@contextlib.contextmanager
def readable(name: str) -> Iterator[None]:
    """Turn any error from reading a damaged file into a ValueError that names the file."""
    try:
        yield
    except (*_DAMAGED_ZIP_ERRORS, OSError) as error:
        raise ValueError(
            f"{name} cannot be read: {getattr(error, 'strerror', 0) or error}"
        ) from None


@contextlib.contextmanager
def listing(
    path: Path, leaving_out: Path | None = None, read_names: NameReader | None = None
) -> Iterator[Iterator[FileEntry]]:
    """List a folder or a zip. The entries can be read until the `with` block ends."""
    if path.is_dir():
        entries = _walk(path.resolve(), (), leaving_out and leaving_out.resolve())
        yield (replace(entry, read_names=read_names) for entry in entries)
    else:
        with path.open("rb", buffering=0) as file:
            yield _list_zip(file, path.name, read_names)


def unzip(entry: FileEntry, stack: contextlib.ExitStack) -> Iterator[FileEntry]:
    """List a zip that is itself an entry."""
    with _read_lock, readable(entry.name):
        if entry.open is None:
            raise ValueError("it is a link")
        file = stack.enter_context(entry.open())
        if not isinstance(file, io.FileIO):
            copy = stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
            shutil.copyfileobj(file, copy)
            copy.flush()
            file = copy
    return _list_zip(file, entry.name, entry.read_names)


def _walk(folder: Path, parents: tuple[str, ...], leaving_out: Path | None) -> Iterator[FileEntry]:
    """Yield the files in a folder and its subfolders.

    Each subfolder also gets an entry named ".", so that a student with an empty folder is listed.
    """
    if parents:
        yield FileEntry((*parents, "."), 0, (), None)
        if len(parents) > _MAX_DEPTH or CLUTTER.fullmatch(parents[-1]):
            return
    with os.scandir(folder) as scan:
        items = sorted(scan, key=lambda item: item.name)
    for item in items:
        path = (*parents, unicodedata.normalize("NFC", item.name))
        info = item.stat(follow_symlinks=False)
        if not item.is_dir(follow_symlinks=False):
            opener = partial(io.FileIO, item.path) if stat.S_ISREG(info.st_mode) else None
            yield FileEntry(path, info.st_size, time.localtime(info.st_mtime)[:6], opener)
        elif Path(item.path) != leaving_out:
            try:
                yield from _walk(Path(item.path), path, leaving_out)
            except PermissionError:  # One student's folder must not stop the class.
                yield FileEntry((*path, item.name), 0, (), None)


class _SmallReads(io.BufferedReader):
    """A reader that refuses a huge table of contents, which zipfile reads in a single call."""

    def read(self, size: int | None = -1) -> bytes:
        if size and size > MAX_LISTING:
            raise zipfile.BadZipFile(f"its list of files is over {MAX_LISTING >> 20} MB")
        return super().read(size)


def _list_zip(file: IO[bytes], name: str, read_names: NameReader | None) -> Iterator[FileEntry]:
    with readable(name):
        archive = zipfile.ZipFile(_SmallReads(io.FileIO(file.fileno(), closefd=False)))
    names = {info: info.orig_filename for info in archive.infolist()}
    unmarked = [i for i in names if not i.flag_bits & _UTF_8 and not names[i].isascii()]
    if unmarked and read_names:
        # zipfile has read them as code page 437, which keeps every byte.
        raw = "\n".join(names[info].replace("\n", " ") for info in unmarked).encode("cp437")
        names |= zip(unmarked, read_names(raw).split("\n"), strict=True)
    return (_member(archive, info, text, read_names) for info, text in names.items())


def _member(
    archive: zipfile.ZipFile, info: zipfile.ZipInfo, name: str, read_names: NameReader | None
) -> FileEntry:
    parts = re.split(r"[/\\]", unicodedata.normalize("NFC", name.partition("\0")[0]))
    path = tuple(part for part in parts if part not in ("", ".", ".."))
    if not parts[-1] or not path:
        return FileEntry((*path, "."), 0, (), None)
    is_link = stat.S_ISLNK(info.external_attr >> 16)
    opener = None if is_link else partial(_open_member, archive, info)
    return FileEntry(path, info.file_size, info.date_time, opener, read_names)


def _open_member(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> IO[bytes]:
    if info.flag_bits & _ENCRYPTED:
        raise NotImplementedError("it needs a password")
    # zipfile does not limit how much memory a few bytes of bzip2 or LZMA can expand into.
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise NotImplementedError("it uses a compression method that is not supported")
    return archive.open(info)
