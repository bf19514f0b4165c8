"""Replacements for the standard library's functions that reach outside with no audit event."""

import _imp
import errno
import os
import sys
import threading
from collections.abc import Callable
from functools import partial
from types import ModuleType
from typing import Any, NoReturn

_QUESTIONS = "exists lexists isdir isfile"  # In os.path. On Windows, they do not call os.stat.
_SYSTEM_CALLS = "chroot mkfifo mknod memfd_create openpty posix_openpt pidfd_open"
# By module, the functions that are always refused.
_REFUSED = {
    "os": _SYSTEM_CALLS,
    "posix": _SYSTEM_CALLS,
    "readline": "read_init_file read_history_file write_history_file append_history_file",
    "_posixshmem": "shm_open shm_unlink",
    "_tkinter": "create",  # Tcl has its own commands for files and processes.
    "_interpreters": "create",  # A new interpreter would not have the audit hook.
    "_xxsubinterpreters": "create",
}


class _ThreadLock(threading.Semaphore):
    """Replaces multiprocessing's lock, a file in /dev/shm, which its ThreadPool also uses."""

    SEM_VALUE_MAX = 2**31 - 1
    handle = name = None

    def __init__(self, kind: int, value: int, maxvalue: int, *_: object) -> None:
        super().__init__(value)
        self.kind, self.maxvalue = kind, maxvalue


def install(may_see: Callable[[Any], bool]) -> None:
    """Change the modules that are already imported, and each compiled module as it is imported."""
    for module in list(sys.modules.values()):
        if isinstance(module, ModuleType):
            _replace_functions(module)
    for name in ("exec_builtin", "exec_dynamic"):
        setattr(_imp, name, partial(_execute_and_replace, getattr(_imp, name)))
    # bubblewrap hides every outside path. They must look the same without it.
    vars(os).update(stat=partial(_stat, os.stat, may_see))
    for owner, name in [(os, "access"), *((os.path, name) for name in _QUESTIONS.split())]:
        setattr(owner, name, partial(_ask, getattr(owner, name), may_see))


def _stat(
    stat: Callable[..., Any], may_see: Callable[[Any], bool], path: Any, **options: Any
) -> Any:
    if not may_see(path):
        raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), os.fspath(path))
    return stat(path, **options)


def _ask(
    ask: Callable[..., bool], may_see: Callable[[Any], bool], path: Any, *more: Any, **options: Any
) -> bool:
    return may_see(path) and ask(path, *more, **options)


def _execute_and_replace(execute: Callable[[ModuleType], int], module: ModuleType) -> int:
    result = execute(module)
    _replace_functions(module)
    return result


def _replace_functions(module: ModuleType) -> None:
    contents = vars(module)
    for name in _REFUSED.get(module.__name__, "").split():
        if name in contents:
            contents[name] = partial(_refuse, f"{module.__name__}.{name}")
    match module.__name__:
        case "_dbm" | "_gdbm":  # Used by shelve.
            contents["open"] = partial(_open_database, contents["open"])
        case "_multiprocessing":
            contents["SemLock"] = _ThreadLock
        case "_posixsubprocess":  # It has an event only from Python 3.14.
            contents["fork_exec"] = partial(sys.audit, "_posixsubprocess.fork_exec")
        case "_winapi":
            contents.pop("CopyFile2", None)  # shutil.copy2 then copies with open().


def _refuse(name: str, *_: object, **__: object) -> NoReturn:
    raise PermissionError(f"the checker does not allow {name}()")


def _open_database(open_database: Callable[..., Any], path: str, *options: object) -> Any:
    sys.audit("open", path, "r+", os.O_RDWR)
    return open_database(path, *options)
