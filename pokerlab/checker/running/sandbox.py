"""Starting Python in a scratch folder, under the strongest isolation that this machine has."""

import contextlib
import functools
import math
import os
import queue
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

from pokerlab.checker.probe import system
from pokerlab.checker.running.kernel import bubblewrap, python_files
from pokerlab.text import printable

MAX_LINE = 32 << 20
MAX_OUTPUT = 8 * MAX_LINE
STALE_SECONDS = 600  # No child lives this long, so an older scratch folder is from a killed run.

# The isolations, strongest first.
_DESCRIPTIONS = {
    "bubblewrap": "bubblewrap and Python's audit hook",
    "landlock": "Landlock and Python's audit hook",
    "nobody": "Python's audit hook and the user nobody, with no kernel sandbox",
    "limits": "Python's audit hook only, with no kernel sandbox",
}
_SCRATCH_PREFIX = "pokerlab-scratch-"
_TRIAL = "import math, os; os.chdir(os.getcwd()); print('ok')"
_TRIAL_SECONDS = 60
_TICK = 0.1
_MEASURE_EVERY = 0.3  # Seconds of silence. A working probe sends messages more often than this.
_OUTSIDE_SIGNALS = (1, 2, 9, 15)  # SIGHUP, SIGINT, SIGKILL and SIGTERM.
_cancelled = threading.Event()


def isolation() -> str:
    """Name the strongest isolation that works: bubblewrap, landlock, nobody or limits."""
    return next(kind for kind in _DESCRIPTIONS if kind == "limits" or not why_not(kind))


def has_kernel_protection() -> bool:
    return isolation() in ("bubblewrap", "landlock")


def describe() -> str:
    """Name the isolation in a phrase that can follow "Isolation:" or "isolated by"."""
    return _DESCRIPTIONS[isolation()]


def why_unprotected() -> str:
    """Say why neither bubblewrap nor Landlock works here, and how to get one of them."""
    if sys.platform != "linux":
        return (
            "bubblewrap and Landlock exist only on Linux. "
            "To have them, grade in a Linux virtual machine."
        )
    advice = "Install bubblewrap, for example with `sudo apt install bubblewrap`."
    if bubblewrap.is_installed():
        advice = (
            "bubblewrap needs user namespaces. On Ubuntu 24.04, allow them with `sudo sysctl "
            "kernel.apparmor_restrict_unprivileged_userns=0`; in a container, grade outside it."
        )
    return (
        f"Neither bubblewrap ({why_not('bubblewrap')}) nor Landlock ({why_not('landlock')}) "
        f"works here.\n{advice}"
    )


def why_not(kind: str) -> str:
    """Say why an isolation cannot be used here, or return "" if it can."""
    if kind in os.environ.get("POKERLAB_WITHOUT", "").split(","):
        return "POKERLAB_WITHOUT turns it off"
    return _try_out(kind)


@functools.cache
def _try_out(kind: str) -> str:
    """Start Python under an isolation. Return the reason if that fails."""
    if missing := _missing_requirement(kind):
        return missing
    try:
        with _process(_TRIAL, kind, stderr=subprocess.PIPE) as process:
            output, errors = process.communicate(timeout=_TRIAL_SECONDS)
    except (OSError, subprocess.TimeoutExpired) as error:
        return printable(str(error))
    if output.strip() == b"ok":
        return ""
    last_line = errors.decode(errors="replace").strip().rpartition("\n")[2]
    return printable(last_line) or "Python did not start"


def _missing_requirement(kind: str) -> str:
    if kind == "nobody":
        return "" if system.is_root() else "it needs root"
    if kind == "bubblewrap":
        return "" if bubblewrap.is_installed() else "it is not installed"
    if kind == "landlock" and sys.platform == "linux":
        from pokerlab.checker.running.kernel import landlock  # It imports ctypes, which takes time.

        return landlock.why_unavailable()
    return "it needs Linux" if kind == "landlock" else ""


@contextlib.contextmanager
def abandoning() -> Iterator[None]:
    """Inside this block, every thread that waits for a child gets KeyboardInterrupt."""
    _cancelled.set()
    try:
        yield
    finally:
        _cancelled.clear()


class Stuck(Exception):
    """The child used the processor time allowed for one operation without sending anything."""


class Child:
    """A running Python that exchanges lines with this process."""

    def __init__(self, process: "subprocess.Popen[bytes]") -> None:
        self._process = process
        self._lines: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._input: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self.waited = 0.0  # Seconds, not counting any time for which this process was paused.
        for work in (self._write, self._read):
            threading.Thread(target=work, daemon=True).start()
        self._echoing = threading.Thread(target=self._echo, daemon=True)
        if process.stderr:
            self._echoing.start()

    def send(self, data: bytes) -> None:
        self._input.put(data)

    def receive(self, timeout: float) -> bytes:
        """Return the next line, or b"" if the child has ended. Raise TimeoutError or Stuck."""
        deadline = self.waited + timeout
        pid = self._process.pid
        measure_at, used_before = self.waited + _MEASURE_EVERY, math.inf
        while self.waited < deadline:
            if _cancelled.is_set():
                raise KeyboardInterrupt
            began = time.monotonic()
            try:
                return self._lines.get(timeout=_TICK)
            except queue.Empty:
                if self.waited > measure_at:
                    measure_at, used = self.waited + _MEASURE_EVERY, system.processor_time(pid)
                    used_before = min(used_before, used)
                    if used - used_before > system.OPERATION_SECONDS:
                        raise Stuck from None
                with contextlib.suppress(OSError):
                    system.resume(pid)  # In case something else has paused it.
            finally:
                self.waited += min(time.monotonic() - began, 2 * _TICK)
        raise TimeoutError

    def was_killed(self) -> bool:
        """Say whether a signal from outside ended the child."""
        with contextlib.suppress(subprocess.TimeoutExpired):
            status = self._process.wait(1)
            # bubblewrap reports a signal as a shell does, by adding 128.
            return any(status in (-signal, 128 + signal) for signal in _OUTSIDE_SIGNALS)
        return False

    def close(self) -> None:
        """Let the threads finish. Call this after the process has ended."""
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
            while size < MAX_OUTPUT and (line := pipe.readline(MAX_LINE)):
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
    """Run Python code in a new scratch folder, and end it when the block ends."""
    stderr = subprocess.PIPE if os.environ.get("POKERLAB_DEBUG") else subprocess.DEVNULL
    with contextlib.ExitStack() as afterwards, _process(code, kind or isolation(), stderr) as run:
        child = Child(run)
        afterwards.callback(child.close)
        yield child


@contextlib.contextmanager
def _process(code: str, kind: str, stderr: int) -> Iterator["subprocess.Popen[bytes]"]:
    # -S leaves out site-packages, so that a score never depends on what is installed.
    command = [python_files.EXECUTABLE, "-S", "-B", "-Xutf8", "-W", "ignore", "-c", code]
    options: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    options |= {"stderr": stderr, "start_new_session": True}
    if sys.platform == "win32":
        options["creationflags"] = subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW
    as_nobody = kind == "nobody" or (kind == "landlock" and not why_not("nobody"))

    with contextlib.ExitStack() as stack:
        if kind == "bubblewrap":
            scratch, command = bubblewrap.SCRATCH, [*bubblewrap.command(), *command]
        else:
            _remove_stale_folders()
            folder = tempfile.TemporaryDirectory(prefix=_SCRATCH_PREFIX, ignore_cleanup_errors=True)
            scratch = options["cwd"] = stack.enter_context(folder)
        if as_nobody:
            shutil.chown(scratch, system.NOBODY, system.NOBODY)
            options |= {"user": system.NOBODY, "group": system.NOBODY, "extra_groups": []}

        def start() -> "subprocess.Popen[bytes]":
            return subprocess.Popen(command, env=_environment(scratch), **options)

        if sys.platform == "linux" and kind == "landlock":
            from pokerlab.checker.running.kernel import landlock

            process = landlock.start_confined(start, scratch, changes_user=as_nobody)
        else:
            process = start()
        try:
            yield process
        finally:
            with contextlib.suppress(OSError):
                system.kill(process.pid)
            process.wait()


def _environment(scratch: str) -> dict[str, str]:
    """Return the child's environment, in which the temp folder is the scratch folder."""
    inherited = ("PATH", "SYSTEMROOT", "LD_LIBRARY_PATH", "PYTHONHOME", "POKERLAB_DEBUG")
    env = {name: os.environ[name] for name in inherited if name in os.environ}
    env |= dict.fromkeys(("TMPDIR", "TEMP", "TMP"), scratch)
    env |= dict.fromkeys(("USER", "LOGNAME", "USERNAME"), "student")
    env["PYTHONTZPATH"] = python_files.TIME_ZONES  # The guard allows reading these folders.
    if "t" in getattr(sys, "abiflags", "") or "free-threading" in sys.version:
        env["PYTHON_GIL"] = "1"  # Threads then take turns, as on every other build.
    return env | {"PYTHONHASHSEED": "0", "MALLOC_ARENA_MAX": "1"}


@functools.cache
def _remove_stale_folders() -> None:
    for folder in Path(tempfile.gettempdir()).glob(f"{_SCRATCH_PREFIX}*"):
        with contextlib.suppress(OSError):
            if time.time() - folder.lstat().st_mtime > STALE_SECONDS:
                shutil.rmtree(folder, ignore_errors=True)
