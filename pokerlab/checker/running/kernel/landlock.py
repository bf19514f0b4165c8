"""Confining a thread, and every process that it starts, with Landlock. See landlock(7).

Landlock covers files. It leaves UDP and Unix sockets open on most kernels, and a Unix socket can
ask a desktop session to run any command, so a seccomp filter refuses the `socket` system call. It
still allows `socketpair`, which asyncio needs.
"""

import ctypes
import errno
import functools
import os
import struct
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from subprocess import Popen

from pokerlab.checker.running.kernel import python_files

assert sys.platform == "linux"

# Versions of Landlock's ABI.
_OLDEST_SAFE = 3  # Linux 6.2. Earlier ones cannot stop a file from being truncated.
_SCOPES_SIGNALS = 6  # Linux 6.12.

# From linux/landlock.h.
_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_ASK_VERSION = 1
_RULE_PATH_BENEATH = 1
_SCOPE_SIGNAL = 1 << 1
_EXECUTE, _WRITE_FILE, _READ_FILE, _READ_DIR = 1 << 0, 1 << 1, 1 << 2, 1 << 3
_REMOVE_DIR, _REMOVE_FILE, _MAKE_DIR, _MAKE_FILE = 1 << 4, 1 << 5, 1 << 7, 1 << 8
_REFER, _TRUNCATE = 1 << 13, 1 << 14
_ALL_RIGHTS = (1 << 15) - 1  # All that version 3 has.
_USE_FILE = _READ_FILE | _WRITE_FILE | _TRUNCATE
_USE_FOLDER = _USE_FILE | _READ_DIR | _MAKE_DIR | _MAKE_FILE | _REMOVE_DIR | _REMOVE_FILE | _REFER

# From linux/prctl.h, linux/capability.h, linux/seccomp.h and linux/bpf_common.h.
_SET_SECCOMP, _SET_NO_NEW_PRIVS = 22, 38
_CAPABILITY_VERSION = 0x20080522
_MODE_FILTER = 2
_ALLOW, _REFUSE = 0x7FFF0000, 0x00050000 | errno.EACCES
_LOAD, _JUMP_IF_EQUAL, _JUMP_IF_AT_LEAST, _RETURN = 0x20, 0x15, 0x35, 0x06
_NUMBER_OFFSET, _ARCHITECTURE_OFFSET = 0, 4
_FIRST_X32_CALL = 0x40000000
_IO_URING_SETUP = 425  # io_uring can make sockets too.
# For each processor: seccomp's name for it, and the number of its `socket` system call.
_PROCESSORS = {"x86_64": (0xC000003E, 41), "aarch64": (0xC00000B7, 198)}

_libc = ctypes.CDLL(None, use_errno=True)


def why_unavailable() -> str:
    """Return "" if this kernel has a Landlock that is good enough."""
    if _version() < _OLDEST_SAFE:
        return "it needs Linux 6.2 or newer, with Landlock enabled"
    # A 32-bit Python makes other system calls, though the kernel still calls itself 64-bit.
    if os.uname().machine not in _PROCESSORS or sys.maxsize < 2**32:
        return "pokerlab supports it only with a 64-bit Python, on x86-64 and ARM64"
    return ""


def start_confined(
    start: Callable[[], "Popen[bytes]"], scratch: str, changes_user: bool
) -> "Popen[bytes]":
    """Start a process from a short-lived, confined thread, whose restrictions it inherits."""

    def confine_and_start() -> "Popen[bytes]":
        _confine_this_thread(scratch)
        if not changes_user:  # Changing user needs the capabilities, and then drops them.
            _drop_capabilities()
        return start()

    with ThreadPoolExecutor(max_workers=1) as pool:
        return pool.submit(confine_and_start).result()


def _confine_this_thread(scratch: str) -> None:
    """Allow only reading Python's files and using the scratch folder. This cannot be undone."""
    scopes = _SCOPE_SIGNAL if _version() >= _SCOPES_SIGNALS else 0
    attributes = struct.pack("QQQ", _ALL_RIGHTS, 0, scopes)
    ruleset = _call("syscall", _CREATE_RULESET, attributes, len(attributes), 0)
    try:
        for path, rights in [*_python_rules(), (os.devnull, _USE_FILE), (scratch, _USE_FOLDER)]:
            _allow(ruleset, path, rights)
        _call("prctl", _SET_NO_NEW_PRIVS, 1, 0, 0, 0)
        _call("syscall", _RESTRICT_SELF, ruleset, 0)
    finally:
        os.close(ruleset)
    _refuse_sockets()


def _drop_capabilities() -> None:
    """Give up root's special powers in this thread, such as setting the clock or rebooting."""
    this_thread = struct.pack("Ii", _CAPABILITY_VERSION, 0)
    _call("capset", this_thread, bytes(struct.calcsize("6I")))


def _call(function: str, *arguments: int | bytes) -> int:
    words = [ctypes.c_long(word) if isinstance(word, int) else word for word in arguments]
    result: int = getattr(_libc, function)(*words)
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result


@functools.cache
def _version() -> int:
    try:
        return _call("syscall", _CREATE_RULESET, 0, 0, _ASK_VERSION)
    except OSError:
        return 0


def _allow(ruleset: int, path: str, rights: int) -> None:
    descriptor = os.open(path, os.O_PATH)
    try:
        rule = struct.pack("=Qi", rights, descriptor)
        _call("syscall", _ADD_RULE, ruleset, _RULE_PATH_BENEATH, rule, 0)
    finally:
        os.close(descriptor)


@functools.cache
def _python_rules() -> list[tuple[str, int]]:
    hidden = python_files.hidden()
    needed = {Path(path).resolve() for path in [*python_files.needed(), "/dev/urandom"]}
    return list({rule for path in needed for rule in _reading_rules(path, hidden)})


def _reading_rules(path: Path, hidden: set[Path]) -> Iterator[tuple[str, int]]:
    """A rule cannot have exceptions, so allow a hidden folder's neighbours one by one."""
    if not os.path.isdir(path):
        yield str(path), _READ_FILE | _EXECUTE
    elif not any(folder.is_relative_to(path) for folder in hidden):
        yield str(path), _READ_FILE | _EXECUTE | _READ_DIR
    elif path not in hidden:
        yield str(path), _READ_DIR
        for child in path.iterdir():
            if not child.is_symlink():
                yield from _reading_rules(child, hidden)


def _refuse_sockets() -> None:
    architecture, socket_call = _PROCESSORS[os.uname().machine]
    # Each instruction is: operation, instructions to skip if true, and if false, operand.
    refuse = (_RETURN, 0, 0, _REFUSE)
    instructions = [
        (_LOAD, 0, 0, _ARCHITECTURE_OFFSET),
        (_JUMP_IF_EQUAL, 1, 0, architecture),
        refuse,
        (_LOAD, 0, 0, _NUMBER_OFFSET),
        (_JUMP_IF_AT_LEAST, 0, 1, _FIRST_X32_CALL),
        refuse,
        (_JUMP_IF_EQUAL, 0, 1, socket_call),
        refuse,
        (_JUMP_IF_EQUAL, 0, 1, _IO_URING_SETUP),
        refuse,
        (_RETURN, 0, 0, _ALLOW),
    ]
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *one) for one in instructions))
    program = struct.pack("HP", len(instructions), ctypes.addressof(code))
    _call("prctl", _SET_SECCOMP, _MODE_FILTER, program, 0, 0)
