"""An audit hook that keeps a student's code from other files, the network and other processes.

The events are from https://docs.python.org/3/library/audit_events.html. The hook stops careless
code on every system. It cannot stop a determined author: that takes bubblewrap or Landlock.

The code can make no links, and can enter or open no folder outside its scratch folder. So a
relative path without `..` always stays inside, whichever folder or descriptor it starts from.
"""

import os
import sys
from collections.abc import Callable
from functools import partial
from types import FrameType
from typing import Any, NoReturn

from . import folders, unaudited

# No path is quoted, because the scratch folder's path differs from run to run.
_NO_READING = "the checker lets code read files only in its own folder"
_NO_WRITING = "the checker lets code change files only in its own folder"

# For each event that changes files: the position of each path, and of its dir_fd if it has one.
_CHANGES: dict[str, list[tuple[int, int | None]]] = {
    "os.chflags": [(0, None)],
    "os.chmod": [(0, 2)],
    "os.chown": [(0, 3)],
    "os.mkdir": [(0, 2)],
    "os.remove": [(0, 1)],
    "os.removexattr": [(0, None)],
    "os.rename": [(0, 2), (1, 3)],
    "os.rmdir": [(0, 1)],
    "os.setxattr": [(0, None)],
    "os.truncate": [(0, None)],
    "os.utime": [(0, 3)],
    # Checked before it removes its first file, so that the error is the same on every system.
    "shutil.rmtree": [(0, None)],
}
_REMOVALS = ("os.rename", "os.rmdir", "shutil.rmtree")
_READS = ("os.listdir", "os.scandir", "os.getxattr", "os.listxattr", "os.add_dll_directory")
_STARTS_A_PROCESS = (
    "subprocess.Popen os.exec os.fork os.forkpty os.posix_spawn os.spawn os.startfile os.system "
    "pty.spawn webbrowser.open _winapi.CreateProcess _posixsubprocess.fork_exec"
)
_USES_THE_NETWORK = (
    "socket.__new__ socket.bind socket.connect socket.sendmsg socket.sendto socket.getaddrinfo "
    "socket.gethostbyaddr socket.gethostbyname socket.getnameinfo socket.sethostname"
)
# What the message calls them, and the events.
_NEVER_ALLOWED = {
    "links": "os.link os.symlink _winapi.CreateJunction",
    "ctypes": "ctypes.dlsym ctypes.dlsym/handle ctypes.cdata ctypes.string_at ctypes.wstring_at",
    "access to other processes": "os.killpg resource.prlimit _winapi.OpenProcess "
    "_winapi.TerminateProcess sys.remote_exec",
    "access to the registry": "winreg.ConnectRegistry winreg.CreateKey winreg.DeleteKey "
    "winreg.DeleteValue winreg.EnumKey winreg.EnumValue winreg.LoadKey winreg.OpenKey "
    "winreg.QueryValue winreg.SaveKey winreg.SetValue",
    "access to the system log": "syslog.openlog syslog.syslog",
    "SQLite extensions": "sqlite3.enable_load_extension sqlite3.load_extension",
}
_WRITE_FLAGS = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC | os.O_APPEND
_WRITE_FLAGS |= getattr(os, "O_TEMPORARY", 0)  # Windows deletes such a file when it is closed.
_NO_DIR_FD = (-1, None)
_OWN_PIPE = r"\\.\pipe\pyc-"  # How multiprocessing names a pipe on Windows, for a thread pool too.
_SOCKETPAIR_DEPTH = 6  # Frames between the hook and socket.socketpair, at most.


class Refused(PermissionError):
    """The code asked for another process."""


def _refuse_process(*_: object, **__: object) -> NoReturn:
    raise Refused("the checker starts no other programs")


def _refuse(what: str, *_: object, **__: object) -> NoReturn:
    raise PermissionError(f"the checker allows no {what}")


class Guard:
    def __init__(self, scratch: folders.Scratch) -> None:
        self.scratch = scratch
        self._python = folders.PythonFiles()

    def install(self) -> None:
        """This lasts until the process ends."""
        checks: dict[str, Callable[..., None]] = {
            "open": self._check_open,
            "import": self._check_import,
            "os.chdir": self._check_chdir,
            "os.kill": _check_kill,
            "ctypes.dlopen": _check_dlopen,
            "sqlite3.connect": self._check_database,
            "_winapi.CreateFile": self._check_windows_file,
        }
        checks |= {event: partial(self._check_change, event) for event in _CHANGES}
        checks |= dict.fromkeys(_READS, self._check_read)
        checks |= dict.fromkeys(_STARTS_A_PROCESS.split(), _refuse_process)
        checks |= dict.fromkeys(_USES_THE_NETWORK.split(), _check_socket)
        for what, events in _NEVER_ALLOWED.items():
            checks |= dict.fromkeys(events.split(), partial(_refuse, what))

        def hook(event: str, arguments: tuple[Any, ...]) -> None:
            if event in checks:
                checks[event](*arguments)

        unaudited.install(self._may_see)
        sys.addaudithook(hook)

    def _check_read(self, path: Any, *_: object) -> None:
        if not self._may_see(path):
            raise PermissionError(_NO_READING)

    def _may_see(self, path: Any) -> bool:
        if path is None or isinstance(path, int):  # The current folder, or an open file.
            return True
        path = os.fsdecode(path)
        return path in self._python or folders.is_null_device(path) or path in self.scratch

    def _check_open(self, path: Any, mode: str | None, flags: int) -> None:
        if isinstance(path, int) or folders.is_null_device(path := os.fsdecode(path)):
            return
        writes = bool(flags & _WRITE_FLAGS or set(mode or "") & set("wax+"))
        if mode is None:  # This is os.open, whose event leaves out dir_fd. It can open a folder.
            may_escape = folders.goes_up(path) and not os.path.isabs(path)
            if may_escape or (os.path.isdir(path) and path not in self.scratch):
                raise PermissionError(_NO_WRITING if writes else _NO_READING)
        if writes:
            self._check_write(path)
        else:
            self._check_read(path)

    def _check_write(self, path: str) -> None:
        if path not in self.scratch:
            raise PermissionError(_NO_WRITING)
        self.scratch.record_writer()

    def _check_change(self, event: str, *arguments: Any) -> None:
        for path_position, dir_fd_position in _CHANGES[event]:
            if isinstance(arguments[path_position], int):
                # Truncating needs a descriptor that was opened for writing. The rest would work
                # on one of Python's own files that was opened for reading.
                if event != "os.truncate":
                    _refuse(f"{event} on a file descriptor")
                continue
            path = os.fsdecode(arguments[path_position])
            has_dir_fd = dir_fd_position and arguments[dir_fd_position] not in _NO_DIR_FD
            if has_dir_fd and folders.goes_up(path):
                raise PermissionError(_NO_WRITING)
            if event in _REMOVALS and self.scratch.is_top(path):
                raise PermissionError("the checker does not let code remove its own folder")
            self._check_write(path)

    def _check_chdir(self, path: Any) -> None:
        if not isinstance(path, int) and os.fsdecode(path) not in self.scratch:
            raise PermissionError("the checker does not let code leave its own folder")

    def _check_import(self, module: str, compiled_file: str | None, *_: object) -> None:
        if compiled_file and not self._python.has_module(compiled_file):
            _refuse("compiled modules except Python's own")

    def _check_database(self, name: Any) -> None:
        path = os.fsdecode(name)
        if path.startswith("file:"):
            from urllib.parse import urlsplit
            from urllib.request import url2pathname

            path = url2pathname(urlsplit(path).path)
        if path != ":memory:":
            self._check_write(path)

    def _check_windows_file(self, path: str, *_: object) -> None:
        if not path.startswith(_OWN_PIPE) or folders.goes_up(path):
            self._check_write(path)


def _check_kill(pid: int, signal: int) -> None:
    if pid != os.getpid():
        _refuse("access to other processes")


def _check_dlopen(library: str | None) -> None:
    """`import ctypes` opens Python itself. An unused import should cost nothing."""
    if library is not None:
        _refuse("ctypes")


def _check_socket(*_: object) -> None:
    """Allow only a pair of sockets that are connected to each other, which asyncio needs."""
    frame: FrameType | None = sys._getframe()
    for _depth in range(_SOCKETPAIR_DEPTH):
        if frame is None:
            break
        if frame.f_globals.get("__name__") == "socket" and "socketpair" in frame.f_code.co_name:
            return
        frame = frame.f_back
    _refuse("network access")
