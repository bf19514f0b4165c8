"""Listing folders and zips alike. Nothing is ever unpacked under a name that a zip supplies."""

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
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO

MAX_LISTING = 64 << 20  # Bytes in a zip's table of contents.

_CLUTTER = re.compile(
    r"\..*|__MACOSX|__pycache__|site-packages|node_modules|venv|Thumbs\.db|desktop\.ini"
)
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    NotImplementedError,
    RuntimeError,
    ValueError,
    OverflowError,
    struct.error,
)
# Some versions of zipfile lose their place when two threads read from one archive.
_turn = threading.Lock()


@dataclass(frozen=True)
class Entry:
    path: tuple[str, ...]
    size: int
    modified: tuple[int, ...]
    open: Callable[[], IO[bytes]] | None  # None for a link, which is never followed.
    # When the site says it was sent, then its order among those files.
    upload: tuple[int, ...] = ()

    @property
    def name(self) -> str:
        return self.path[-1]

    @property
    def is_clutter(self) -> bool:
        return any(map(_CLUTTER.fullmatch, self.path))

    def read(self, limit: int) -> bytes:
        assert self.open
        with _turn, readable(self.name), self.open() as file:
            return file.read(limit)


@contextlib.contextmanager
def readable(name: str) -> Iterator[None]:
    try:
        yield
    except (*_DAMAGE, OSError) as error:
        raise ValueError(
            f"{name} cannot be read: {getattr(error, 'strerror', 0) or error}"
        ) from None


@contextlib.contextmanager
def listing(path: Path, leaving_out: Path | None = None) -> Iterator[Iterator[Entry]]:
    """List a folder or a zip. The entries can be read for as long as this lasts."""
    if path.is_dir():
        yield _walk(path.resolve(), (), leaving_out and leaving_out.resolve())
    else:
        with path.open("rb", buffering=0) as file:
            yield _zipped(file, path.name)


def unzip(entry: Entry, stack: contextlib.ExitStack) -> Iterator[Entry]:
    """List a zip that is itself an entry."""
    assert entry.open
    copy = stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
    with _turn, readable(entry.name), entry.open() as file:
        shutil.copyfileobj(file, copy)
    copy.flush()
    return _zipped(copy, entry.name)


def _walk(folder: Path, parents: tuple[str, ...], leaving_out: Path | None) -> Iterator[Entry]:
    """Each folder is listed too, as "." inside it, so that an empty one's owner is not lost."""
    with os.scandir(folder) as scan:
        items = sorted(scan, key=lambda item: item.name)
    if parents:
        yield Entry((*parents, "."), 0, (), None)
    if parents and (len(parents) > 50 or any(item.name == "pyvenv.cfg" for item in items)):
        return
    for item in items:
        path = (*parents, unicodedata.normalize("NFC", item.name))
        info = item.stat(follow_symlinks=False)
        if not item.is_dir(follow_symlinks=False):
            opener = partial(io.FileIO, item.path) if stat.S_ISREG(info.st_mode) else None
            yield Entry(path, info.st_size, time.localtime(info.st_mtime)[:6], opener)
        elif not _CLUTTER.fullmatch(item.name) and Path(item.path) != leaving_out:
            try:
                yield from _walk(Path(item.path), path, leaving_out)
            except PermissionError:
                yield Entry((*path, item.name), 0, (), None)


class _SmallReads(io.BufferedReader):
    """zipfile reads a table of contents in one go, so this stops a huge one being parsed."""

    def read(self, size: int | None = -1) -> bytes:
        if size and size > MAX_LISTING:
            raise zipfile.BadZipFile(f"its list of files is over {MAX_LISTING >> 20} MB")
        return super().read(size)


def _zipped(file: IO[bytes], name: str) -> Iterator[Entry]:
    with readable(name):
        archive = zipfile.ZipFile(_SmallReads(io.FileIO(file.fileno(), closefd=False)))
    return _members(archive)


def _members(archive: zipfile.ZipFile) -> Iterator[Entry]:
    for info in archive.infolist():
        text = info.filename
        if not info.flag_bits & 0x800:  # macOS writes UTF-8 without saying so.
            with contextlib.suppress(UnicodeError):
                text = text.encode("cp437").decode("utf-8")
        parts = re.split(r"[/\\]", unicodedata.normalize("NFC", text))
        path = tuple(part for part in parts if part not in ("", ".", ".."))
        if not parts[-1] or not path:
            yield Entry((*path, "."), 0, (), None)
        else:
            link = stat.S_ISLNK(info.external_attr >> 16)
            opener = None if link else partial(_open_member, archive, info)
            yield Entry(path, info.file_size, info.date_time, opener)


def _open_member(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> IO[bytes]:
    if info.flag_bits & 1:
        raise NotImplementedError("it needs a password")
    # zipfile sets no bound on what a few bytes of bzip2 or LZMA unpack to.
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise NotImplementedError("it is compressed in an unusual way")
    return archive.open(info)
