"""Starting Python as far away from this machine's files and network as the machine allows."""

import contextlib
import functools
import os
import queue
import shutil
import site
import subprocess
import sys
import sysconfig
import tempfile
import threading
import time
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

from pokerlab.checker.probe import system
from pokerlab.text import printable

NOBODY = 65534
MAX_LINE = 32 << 20
SCRATCH_BYTES = 256 << 20  # In bubblewrap from 0.7.0. An older one cannot set a size.
STALE_SECONDS = 600  # No child lives this long, so an older scratch folder is a killed run's.

_PYTHON = os.path.realpath(getattr(sys, "_base_executable", sys.executable))
_TIME_ZONES = sysconfig.get_config_var("TZPATH") or ""  # Threads that ask at once may get None.
_PREFIX = "pokerlab-scratch-"
_HELLO = "import math, os; os.chdir(os.getcwd()); print('ok')"
_TICK = 0.1
_abandoned = threading.Event()


@functools.cache
def isolation() -> str:
    """Name the strongest isolation under which Python really starts here."""
    candidates = {"bubblewrap": bool(shutil.which("bwrap")), "nobody": system.is_root()}
    for kind in filter(candidates.get, candidates):
        with contextlib.suppress(OSError), started(_HELLO, kind) as child:
            if child.receive(60).strip() == b"ok":
                return kind
    return "limits"


def bubblewraps_reason() -> str:
    """Give the last thing that bubblewrap says as it fails to start Python."""
    done = subprocess.run([*_bubblewrap(), _PYTHON, "-S", "-c", _HELLO], capture_output=True)
    return done.stderr.decode(errors="replace").strip().rpartition("\n")[2]


@contextlib.contextmanager
def abandoning() -> Iterator[None]:
    """While this lasts, every thread that waits for a child gets KeyboardInterrupt."""
    _abandoned.set()
    try:
        yield
    finally:
        _abandoned.clear()


class Child:
    """A running Python, spoken to in lines."""

    def __init__(self, process: "subprocess.Popen[bytes]") -> None:
        self._process = process
        self._lines: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._input: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self.waited = 0.0  # Seconds. Any time for which this process was paused is left out.
        for work in (self._write, self._read):
            threading.Thread(target=work, daemon=True).start()
        self._echoing = threading.Thread(target=self._echo, daemon=True)
        if process.stderr:
            self._echoing.start()

    def send(self, data: bytes) -> None:
        self._input.put(data)

    def receive(self, patience: float) -> bytes:
        """Return the next line, or b"" once the child has ended. Raise TimeoutError on silence."""
        limit = self.waited + patience
        while self.waited < limit:
            if _abandoned.is_set():
                raise KeyboardInterrupt
            began = time.monotonic()
            try:
                return self._lines.get(timeout=_TICK)
            except queue.Empty:
                with contextlib.suppress(OSError):
                    system.resume(self._process.pid)  # Silence must not be a pause from outside.
            finally:
                self.waited += min(time.monotonic() - began, 2 * _TICK)
        raise TimeoutError

    def was_killed(self) -> bool:
        """Say whether something outside ended it: a hang-up, an interrupt, or a kill."""
        with contextlib.suppress(subprocess.TimeoutExpired):
            status = self._process.wait(1)
            return any(status in (-signal, 128 + signal) for signal in (1, 2, 9, 15))
        return False

    def end(self) -> None:
        with contextlib.suppress(OSError):
            system.kill(self._process.pid)
        self._process.wait()
        self.send(b"")
        if self._process.stderr:
            self._echoing.join(5)

    def _write(self) -> None:
        with contextlib.suppress(OSError), _pipe(self._process.stdin) as pipe:
            while data := self._input.get():
                pipe.write(data)
                pipe.flush()

    def _read(self) -> None:
        with _pipe(self._process.stdout) as pipe:
            size = 0
            while size < 8 * MAX_LINE and (line := pipe.readline(MAX_LINE)):
                size += len(line)
                self._lines.put(line)
        self._lines.put(b"")

    def _echo(self) -> None:
        with _pipe(self._process.stderr) as pipe:
            for line in pipe:
                sys.stderr.write(f"probe: {printable(line.decode(errors='replace').rstrip())}\n")


def _pipe(pipe: IO[bytes] | None) -> IO[bytes]:
    assert pipe
    return pipe


@contextlib.contextmanager
def started(code: str, kind: str | None = None) -> Iterator[Child]:
    """Run Python code in a new scratch folder, for as long as this lasts."""
    kind = kind or isolation()
    with contextlib.ExitStack() as stack:
        # No site-packages, so that a score never depends on what is installed.
        command = [_PYTHON, "-S", "-B", "-W", "ignore", "-c", code]
        options: dict[str, Any] = {"start_new_session": True}
        if sys.platform == "win32":
            options["creationflags"] = (
                subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW
            )
        if kind == "bubblewrap":
            scratch, command = "/scratch", [*_bubblewrap(), *command]
        else:
            _sweep()
            folder = tempfile.TemporaryDirectory(prefix=_PREFIX, ignore_cleanup_errors=True)
            scratch = options["cwd"] = stack.enter_context(folder)
        if kind == "nobody":
            shutil.chown(scratch, NOBODY, NOBODY)
            options |= {"user": NOBODY, "group": NOBODY, "extra_groups": []}
        stderr = subprocess.PIPE if os.environ.get("POKERLAB_DEBUG") else subprocess.DEVNULL
        options |= {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": stderr}

        child = Child(subprocess.Popen(command, env=_environment(scratch), **options))
        stack.callback(child.end)
        yield child


def _environment(scratch: str) -> dict[str, str]:
    """The same under every isolation: a user with a home and a temp folder."""
    passed_on = ("PATH", "SYSTEMROOT", "LD_LIBRARY_PATH", "PYTHONHOME", "POKERLAB_DEBUG")
    env = {name: os.environ[name] for name in passed_on if name in os.environ}
    env |= dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP"), scratch)
    env |= dict.fromkeys(("USER", "LOGNAME", "USERNAME"), "student")
    if "t" in getattr(sys, "abiflags", "") or "free-threading" in sys.version:
        env["PYTHON_GIL"] = "1"  # Threads then take turns, as on every other build.
    return env | {"PYTHONHASHSEED": "0", "PYTHONUTF8": "1", "MALLOC_ARENA_MAX": "1"}


@functools.cache
def _sweep() -> None:
    for folder in Path(tempfile.gettempdir()).glob(f"{_PREFIX}*"):
        with contextlib.suppress(OSError):
            if time.time() - folder.lstat().st_mtime > STALE_SECONDS:
                shutil.rmtree(folder, ignore_errors=True)


@functools.cache
def _bubblewrap() -> list[str]:
    """Show only the interpreter and what it loads, read-only, and scratch folders in memory."""
    bwrap = shutil.which("bwrap") or "bwrap"
    lib = os.path.join(sys.base_prefix, "lib")
    shown = ["/usr/lib", "/usr/lib64", "/lib", "/lib64", "/etc/ld.so.cache", lib, _PYTHON]
    shown += [os.path.dirname(os.__file__), *_TIME_ZONES.split(":")]
    shown = [path for path in dict.fromkeys(shown) if os.path.exists(path)]
    options = [bwrap, "--unshare-all", "--unshare-user", "--cap-drop", "ALL", "--dev", "/dev"]
    options += ["--die-with-parent", "--uid", str(NOBODY), "--gid", str(NOBODY)]
    sized = b"--size" in subprocess.run([bwrap, "--help"], capture_output=True).stdout
    for folder in ("/scratch", "/tmp"):
        options += [*(["--size", str(SCRATCH_BYTES)] if sized else []), "--tmpfs", folder]
    # With no /proc, Python cannot work out for itself where it lives.
    libraries = os.pathsep.join(filter(None, [os.environ.get("LD_LIBRARY_PATH"), lib]))
    options += ["--setenv", "LD_LIBRARY_PATH", libraries]
    options += ["--setenv", "PYTHONHOME", f"{sys.base_prefix}:{sys.base_exec_prefix}"]
    for path in shown:
        options += ["--ro-bind", path, path]

    # Other packages, or a clone with the solution, may lie inside one of those folders.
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
    return [*options, "--chdir", "/scratch", "--remount-ro", "/dev", "--remount-ro", "/"]
