"""Where a student's code may read and write, and how much it has written."""

import _thread
import contextlib
import os
import stat
import sys
from collections.abc import Callable, Iterator, Sequence
from time import sleep, thread_time  # By name, since a student's test may mock time.sleep.
from types import FrameType

from . import system
from .protocol import Place

_PACKAGE_FOLDERS = {"site-packages", "dist-packages"}
_BLOCK = 4096  # Bytes. Even an empty file takes this much room.
# Those that are searched for temporary files with no name. On Windows, every file has a name.
_DESCRIPTORS = range(3, 256) if os.name == "posix" else range(0)
_SHORTEST_PAUSE = 0.02  # Seconds between two measurements of the scratch folder.
_MEASURING_SHARE = 0.01  # The most processor time that measuring may take from the student.


def _absolute(path: str) -> str:
    return os.path.normcase(os.path.abspath(path))


def _real(path: str) -> str:
    return os.path.normcase(os.path.realpath(path))


def _is_inside(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder + os.sep)


def goes_up(path: str) -> bool:
    return os.pardir in path.replace("\\", "/").split("/")


def is_null_device(path: str) -> bool:
    return _absolute(path) == _absolute(os.devnull) and not goes_up(path)


class PythonFiles:
    """The standard library and the time zone database, but no installed package."""

    def __init__(self) -> None:
        # On Windows, sys.path also has the installation's top folder, which may hold anything.
        folders = {*sys.path} - {sys.prefix, sys.exec_prefix}
        folders |= {*os.environ.get("PYTHONTZPATH", "").split(os.pathsep), "/dev/urandom"}
        self._import_folders = {_absolute(folder) for folder in sys.path}
        self._folders = [_absolute(folder) for folder in folders if folder]

    def __contains__(self, path: str) -> bool:
        # Some installations are made of links, so those are trusted. After a link, `..` could
        # lead anywhere, so a path that has one is resolved.
        if not goes_up(path):
            return self._has(_absolute(path), self._folders)
        return self._has(_absolute(path), self._folders) and self._has(
            _real(path), [_real(folder) for folder in self._folders]
        )

    def has_module(self, path: str) -> bool:
        """An embeddable Python keeps its compiled modules in its top folder."""
        return path in self or os.path.dirname(_absolute(path)) in self._import_folders

    @staticmethod
    def _has(path: str, folders: list[str]) -> bool:
        return any(
            _PACKAGE_FOLDERS.isdisjoint(path[len(folder) :].split(os.sep))
            for folder in folders
            if _is_inside(path, folder)
        )


class Scratch:
    """The folder in which the process started."""

    def __init__(
        self,
        student_lines: Callable[[FrameType], Sequence[Place]],
        on_overflow: Callable[[], object],
    ) -> None:
        self._student_lines, self._on_overflow = student_lines, on_overflow
        self._path = _real(os.curdir)
        self._drives = {os.path.splitdrive(path)[0] for path in (self._path, _absolute(os.curdir))}
        self.last_writer: Sequence[Place] = ()  # The student's lines that last opened a file.

    def __contains__(self, path: str) -> bool:
        # Resolving a Windows network path would already contact the other machine.
        drive = os.path.splitdrive(_absolute(path))[0]
        return drive in self._drives and _is_inside(_real(path), self._path)

    def is_top(self, path: str) -> bool:
        return path in self and _real(path) == self._path

    def record_writer(self) -> None:
        """Note that the code is about to write. Code that never writes is never measured."""
        if stack := self._student_lines(sys._getframe()):
            if not self.last_writer:
                _thread.start_new_thread(self._watch_size, ())
            self.last_writer = stack

    def check_size(self) -> None:
        if self.last_writer and self._used() > system.SCRATCH_BYTES:
            self._on_overflow()

    def _watch_size(self) -> None:
        """Writing to an open file raises no audit event, so keep measuring."""
        while True:
            began = thread_time()
            self.check_size()
            sleep(max(_SHORTEST_PAUSE, (thread_time() - began) / _MEASURING_SHARE))

    def could_hold_limit(self) -> bool:
        """Say whether the disk has room for all that a student is allowed to write."""
        import shutil

        return self._used() + shutil.disk_usage(self._path).free >= system.SCRATCH_BYTES

    def _used(self) -> int:
        sizes = [*_sizes_under(self._path), *_unnamed_sizes()]
        return sum(max(size, _BLOCK) for size in sizes)


def _sizes_under(folder: str) -> list[int]:
    """List the size of each file. The student's code may be deleting them meanwhile."""
    found = []
    with contextlib.suppress(OSError):
        for name in os.listdir(folder):
            path = os.path.join(folder, name)
            with contextlib.suppress(OSError):
                status = os.lstat(path)
                found.append(status.st_size)
                if stat.S_ISDIR(status.st_mode):
                    found += _sizes_under(path)
    return found


def _unnamed_sizes() -> Iterator[int]:
    for descriptor in _DESCRIPTORS:
        try:
            status = os.fstat(descriptor)
        except OSError:
            continue
        if stat.S_ISREG(status.st_mode) and status.st_nlink == 0:
            yield status.st_size
