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

CLUTTER = re.compile(
    r"\._.*|\.(?:DS_Store|git\w*|hg|svn|idea|vs|vscode|venv|tox|hypothesis|pokerlab|\w+_cache)"
    r"|\.ipynb_checkpoints|__MACOSX|__pycache__|site-packages|node_modules|Thumbs\.db|desktop\.ini"
)
# The encodings in which Windows writes a zip's names in East Asia, and the bytes of their
# everyday characters.
_WIDE = {
    "gbk": rb"[\xb0-\xd7][\xa1-\xfe]",
    "cp932": rb"[\x82\x83\x88-\x98].",
    "cp950": rb"[\xa4-\xc6].",
}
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
    # When the site says it was sent, which download is the later, and the site's number for it.
    upload: tuple[int, ...] = ()

    @property
    def name(self) -> str:
        return self.path[-1]

    @property
    def folder(self) -> tuple[str, ...]:
        return self.path[:-1]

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
    with _turn, readable(entry.name):
        if entry.open is None:
            raise ValueError("it is a link")
        file = stack.enter_context(entry.open())
        if not isinstance(file, io.FileIO):
            copy = stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
            shutil.copyfileobj(file, copy)
            copy.flush()
            file = copy
    return _zipped(file, entry.name)


def _walk(folder: Path, parents: tuple[str, ...], leaving_out: Path | None) -> Iterator[Entry]:
    """Each folder is listed too, as "." inside it, so that an empty one's owner is not lost."""
    if parents:
        yield Entry((*parents, "."), 0, (), None)
        if len(parents) > 50 or CLUTTER.fullmatch(parents[-1]):
            return
    with os.scandir(folder) as scan:
        items = sorted(scan, key=lambda item: item.name)
    for item in items:
        path = (*parents, unicodedata.normalize("NFC", item.name))
        info = item.stat(follow_symlinks=False)
        if not item.is_dir(follow_symlinks=False):
            opener = partial(io.FileIO, item.path) if stat.S_ISREG(info.st_mode) else None
            yield Entry(path, info.st_size, time.localtime(info.st_mtime)[:6], opener)
        elif Path(item.path) != leaving_out:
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


def _as_utf8(info: zipfile.ZipInfo) -> str | None:
    """Read a member's name, unless it is in the code page of the machine that made the zip."""
    if info.flag_bits & 0x800:
        return info.orig_filename
    name = info.orig_filename.encode("cp437")  # macOS writes UTF-8 without saying so.
    # Some programs add the name in UTF-8, after its length and a checksum of the other name.
    if (place := info.extra.find(struct.pack("<BL", 1, zlib.crc32(name)))) >= 4:
        name = info.extra[
            place + 5 : place + int.from_bytes(info.extra[place - 2 : place], "little")
        ]
    try:
        return name.decode()
    except UnicodeError:
        return None


def _code_page(names: bytes) -> str:
    """Choose the encoding in which the names read best, all together."""

    def fit(encoding: str) -> float:
        try:
            text = names.decode(encoding)
        except UnicodeError:
            return 0
        # What stands within a Latin word is an accented letter, misread.
        apart = re.findall(r"(?<![A-Za-z])[^\0-\x7f](?![a-z])", text)
        usual = sum(bool(re.fullmatch(_WIDE[encoding], char.encode(encoding))) for char in apart)
        return usual / max(1, len(re.findall(r"[^\0-\x7f]", text)))

    best = max(_WIDE, key=fit)
    return best if fit(best) > 0.5 else "cp437"


def _members(archive: zipfile.ZipFile) -> Iterator[Entry]:
    members = [(info, _as_utf8(info)) for info in archive.infolist()]
    unread = "\n".join(info.orig_filename for info, text in members if text is None)
    encoding = _code_page(unread.encode("cp437")) if unread else "cp437"
    # In a code page that was not recognised, a character's second byte may look like a backslash.
    unsure = encoding == "cp437" and "/" in unread
    separator = re.compile(r"/|(?<![^\0-\x7f])\\" if unsure else r"[/\\]")
    for info, text in members:
        text = text or info.orig_filename.encode("cp437").decode(encoding, "replace")
        parts = separator.split(unicodedata.normalize("NFC", text.partition("\0")[0]))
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
