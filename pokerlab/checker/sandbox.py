"""Starting the probe as far away from this machine's files and network as the machine allows."""

import contextlib
import functools
import os
import shutil
import site
import subprocess
import sys
import sysconfig
import tempfile
import threading
import time
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from pokerlab.checker.probe import system

# The probe keeps its own limits. This one is for code that has switched those off.
BACKSTOP_SECONDS = 120
NOBODY = 65534

DESCRIPTIONS = {
    "bubblewrap": "Students' code runs in bubblewrap: no network, and none of your files.",
    "nobody": "bubblewrap is missing or does not work here. Students' code runs as the user "
    "'nobody', with limits on time, memory and output; it can reach the network and any file "
    "that every user can.",
    "limits": "bubblewrap is missing or does not work here. Students' code runs with limits on "
    "time, memory and output only: it can read and change your files, and reach the network.",
}

_PYTHON = os.path.realpath(getattr(sys, "_base_executable", sys.executable))
_running: set[int] = set()
_abandoned = threading.Event()


@functools.cache
def isolation() -> str:
    """Name the strongest isolation under which Python really starts here."""
    candidates = {"bubblewrap": bool(shutil.which("bwrap")), "nobody": system.is_root()}
    for kind in filter(candidates.get, candidates):
        with contextlib.suppress(OSError):
            if _run(kind, "import random, struct; print('ok')", {}, b"").strip() == b"ok":
                return kind
    return "limits"


def run(code: str, files: Mapping[str, str], stdin: bytes) -> bytes:
    """Run Python code in a new scratch folder that holds the files, and return its stdout."""
    return _run(isolation(), code, files, stdin)


@contextlib.contextmanager
def abandoning() -> Iterator[None]:
    """While this lasts, every thread's child is ended and its run raises KeyboardInterrupt."""
    _abandoned.set()
    try:
        for pid in list(_running):
            _kill(pid)
        yield
    finally:
        _abandoned.clear()


def _kill(pid: int) -> None:
    with contextlib.suppress(OSError):
        system.kill(pid)


def _run(kind: str, code: str, files: Mapping[str, str], stdin: bytes) -> bytes:
    with (
        tempfile.TemporaryDirectory(prefix="pokerlab-", ignore_cleanup_errors=True) as scratch,
        tempfile.TemporaryFile() as job,
        tempfile.TemporaryFile() as output,
    ):
        Path(scratch, "work").mkdir()
        for name, text in files.items():
            Path(scratch, name).parent.mkdir(exist_ok=True)
            Path(scratch, name).write_text(text, encoding="utf-8", errors="replace")
        job.write(stdin)
        job.seek(0)

        # No site-packages, so that a score never depends on what is installed.
        command = [_PYTHON, "-S", "-B", "-W", "ignore", "-c", code]
        passed_on = ("PATH", "SYSTEMROOT", "LD_LIBRARY_PATH", "PYTHONHOME")
        env = {name: os.environ[name] for name in passed_on if name in os.environ}
        env |= {"PYTHONHASHSEED": "0", "PYTHONUTF8": "1", "MALLOC_ARENA_MAX": "1"}
        user: dict[str, Any] = {}
        if kind == "bubblewrap":
            command = [*_bubblewrap(), "--bind", scratch, "/scratch", *_SEAL, *command]
        elif kind == "nobody":
            for path in [Path(scratch), *Path(scratch).rglob("*")]:
                shutil.chown(path, NOBODY, NOBODY)
            user = {"user": NOBODY, "group": NOBODY, "extra_groups": []}

        streams: dict[str, Any] = {"stdin": job, "stdout": output, "stderr": subprocess.DEVNULL}
        child = subprocess.Popen(
            command, cwd=scratch, env=env, start_new_session=True, **streams, **user
        )
        backstop = threading.Timer(BACKSTOP_SECONDS, _kill, [child.pid])
        deadline = time.monotonic() + BACKSTOP_SECONDS
        try:
            _running.add(child.pid)
            backstop.start()
            if not _abandoned.is_set():
                child.wait()
        finally:
            backstop.cancel()
            _kill(child.pid)
            child.wait()
            _running.discard(child.pid)
        if _abandoned.is_set():
            raise KeyboardInterrupt
        if time.monotonic() >= deadline:
            # The machine may be to blame, so this gives no score at all.
            raise TimeoutError(f"the code was still running after {BACKSTOP_SECONDS} seconds")
        output.seek(0)
        return output.read(system.FILE_SIZE)


_SEAL = ["--chdir", "/scratch", "--remount-ro", "/dev", "--remount-ro", "/"]


@functools.cache
def _bubblewrap() -> list[str]:
    """Show only the interpreter and the libraries that it loads, read-only."""
    lib = os.path.join(sys.base_prefix, "lib")
    shown = ["/usr/lib", "/usr/lib64", "/lib", "/lib64", "/etc/ld.so.cache", lib, _PYTHON]
    shown.append(sysconfig.get_path("stdlib", vars={"installed_base": sys.base_prefix}))
    shown = [path for path in dict.fromkeys(shown) if os.path.exists(path)]
    options = [shutil.which("bwrap") or "bwrap", "--unshare-all", "--unshare-user"]
    options += ["--die-with-parent", "--cap-drop", "ALL", "--dev", "/dev"]
    options += ["--uid", str(NOBODY), "--gid", str(NOBODY)]
    # With no /proc, Python cannot work out for itself where it lives.
    libraries = os.pathsep.join(filter(None, [os.environ.get("LD_LIBRARY_PATH"), lib]))
    options += ["--setenv", "LD_LIBRARY_PATH", libraries]
    options += ["--setenv", "PYTHONHOME", f"{sys.base_prefix}:{sys.base_exec_prefix}"]
    for path in shown:
        options += ["--ro-bind", path, path]

    # An installed pokerlab holds the solution, and may lie inside one of those folders.
    packages = [*site.getsitepackages([sys.base_prefix]), str(Path(__file__).parents[2])]
    secrets = {Path(path).resolve() for path in packages if os.path.isdir(path)}
    covers = {
        Path(path) / secret.relative_to(Path(path).resolve())
        for path in shown
        for secret in secrets
        if Path(path).resolve() in secret.parents
    }
    for cover in sorted(covers, reverse=True):
        options += ["--tmpfs", str(cover), "--remount-ro", str(cover)]
    return options
