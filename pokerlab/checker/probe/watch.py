"""Keeping a student's code within limits, and telling the parent what happened.

The work is cut into named steps. A step that overruns ends this process; the parent starts another
and names that step in `stopped`, so that it is passed over and the rest is still observed.
"""

import builtins
import errno
import os
import re
import sys
import threading
import time
from collections.abc import Callable, Iterator
from types import FrameType
from typing import NoReturn

from . import system
from .protocol import (
    STEP_SECONDS,
    WAIT_SECONDS,
    Failed,
    Job,
    Kind,
    Place,
    Problem,
    Step,
    Stopped,
    encode,
)
from .screen import Screen

SLEEP_SECONDS = 60
# It differs on each run. unittest may have cut all but its end, as in `[144 chars]d0>`.
_ADDRESS = re.compile(r" at 0x[0-9A-Fa-f]+|(?<= chars\])[0-9A-Fa-f]+(?=>)")
_DEEPEST = 8  # Lines of a traceback that are kept.
_TICKS_A_BEAT = 10
_PROGRESS_SECONDS = 0.1  # Of processor time. Less than this is waiting.
_TICK = 0.02
_FLOOD = 3 << 20  # Bytes in one step.
_nap = time.sleep
_SPAWNS = {"subprocess.Popen", "os.fork", "os.forkpty", "os.posix_spawn", "os.spawn", "os.exec"}
_SPAWNS.add("_winapi.CreateProcess")
_SHORTAGES = (errno.ENOSPC, errno.EDQUOT, errno.ENFILE, errno.EIO, errno.ENOMEM)


class Refused(PermissionError):
    """The code asked for another process."""


class Endless(BaseException):
    """A loop has passed its count of turns. `except Exception` does not catch this."""


class Unsupported(BaseException):
    """The code asked for a part of pytest that the probe lacks."""


_KINDS: dict[type, Kind] = {
    AssertionError: "assertion",
    Endless: "endless",
    RecursionError: "endless",
    Unsupported: "unsupported",
    Refused: "process",
    SystemExit: "exit",
    EOFError: "input",
}


def last_line_of(error: BaseException) -> str:
    """Write an error as Python does, but with no path or memory address in it."""
    if isinstance(error, Endless | Unsupported):
        return str(error)
    try:
        text = f"{type(error).__name__}: {error}".splitlines()[0].rstrip(": ")
    except Exception:
        text = type(error).__name__
    return _ADDRESS.sub("", text.partition(" (" + os.sep)[0])[:200]


class Watch:
    def __init__(self) -> None:
        self.job: Job
        self.files: set[str] = set()
        self.cpu = 0.0
        self.item: int | None = None  # A step that tries many things gives each the full limit.
        self._steps: list[Step] = []
        self._turn = 0
        self._channel = os.dup(1)
        self._lock = threading.RLock()
        self._home = os.getcwd()
        self.screen = Screen()

        system.limit_self()
        threading.stack_size(system.THREAD_STACK)
        # All that differs from plain Python: pauses take no time, and no program is started.
        vars(time).update(sleep=self._sleep)
        vars(os).update(system=lambda command: 0)  # Beginners clear the screen this way.
        sys.addaudithook(self._audit)
        vars(builtins).update(exit=sys.exit, quit=sys.exit)  # As the site module would have.
        threading.Thread(target=self._patrol, args=(threading.get_ident(),), daemon=True).start()

    def begin(self, job: Job) -> None:
        self.job, self.files = job, {file.name for file in job.files.values()}
        self.screen.reset()

    def report(self, message: object) -> None:
        self._send(encode(message))

    def _send(self, data: bytes) -> None:
        with self._lock:
            try:
                while data:
                    data = data[os.write(self._channel, data) :]
            except OSError:
                self.leave_orphaned()

    def leave_orphaned(self) -> NoReturn:
        """The parent is gone, so nobody else will clear the scratch folder away."""
        import shutil

        if os.path.basename(self._home).startswith("pokerlab-scratch-"):
            os.chdir(os.path.dirname(self._home))
            shutil.rmtree(self._home, ignore_errors=True)
        os._exit(0)

    def enter(self, step: str, seconds: float = STEP_SECONDS) -> None:
        self._steps.append(Step(step, seconds))
        self._announce()

    def leave(self) -> None:
        self._steps.pop()
        self._announce()

    def _announce(self) -> None:
        self._turn += 1
        self.item = None
        if self._steps:
            self.report(self._steps[-1])

    def attempt(
        self, step: str, work: Callable[[], object], seconds: float = STEP_SECONDS
    ) -> Problem | None:
        """Do the work as a step, and return what went wrong, if anything."""
        if step in self.job.stopped:
            return self.job.stopped[step]
        depth = len(self._steps)
        self.enter(step, seconds)
        try:
            work()
        except BaseException as error:
            return self.problem(error)
        finally:
            del self._steps[depth + 1 :]
            self.leave()
        return None

    def stack(self, frame: FrameType | None) -> list[Place]:
        """List the student's lines that are running, the innermost first."""
        places: list[Place] = []
        while frame and len(places) < _DEEPEST:
            if frame.f_code.co_filename in self.files:
                places.append(Place(frame.f_code.co_filename, frame.f_lineno or 1))
            frame = frame.f_back
        return places

    def problem(self, error: BaseException) -> Problem:
        def unwound() -> Iterator[Place]:
            entry = error.__traceback__
            while entry:
                if (file := entry.tb_frame.f_code.co_filename) in self.files:
                    yield Place(file, entry.tb_lineno or 1)
                entry = entry.tb_next

        stack = list(dict.fromkeys([*unwound()][::-1] + self.stack(sys._getframe())))
        del stack[_DEEPEST:]
        if isinstance(error, MemoryError):
            self._stop(Stopped(Problem("memory", "", stack, self.item)))
        if isinstance(error, OSError) and error.errno in _SHORTAGES:
            self._stop(Failed(f"this machine is short of something: {error.strerror}"))
        return Problem(_KINDS.get(type(error), "error"), last_line_of(error), stack)

    def _stop(self, message: Stopped | Failed) -> NoReturn:
        with self._lock:
            self.report(message)
            os._exit(0)

    def _patrol(self, main: int) -> None:
        """Judge by processor time, which a busy machine does not use up."""
        doing, ticks = None, 0
        most = max(system.MEMORY, system.peak_memory())  # The peak may be the parent's.
        while True:
            _nap(_TICK)
            self.cpu = time.process_time() - time.thread_time()
            if (ticks := ticks + 1) % _TICKS_A_BEAT == 0:
                self._send(b"\n")  # One endless operation stops this thread; the parent notices.
            step = self._steps[-1:]
            if doing != (self._turn, self.item) or not step:
                doing = (self._turn, self.item)
                began = moved = self.cpu
                still, printed = 0, self.screen.printed
            # Code that waits for something uses no time at all, so count the ticks as well.
            moved, still = (
                (self.cpu, 0) if self.cpu - moved > _PROGRESS_SECONDS else (moved, still + 1)
            )
            kind: Kind
            if system.peak_memory() > most:
                kind = "memory"
            elif step and self.cpu - began > step[0].seconds:
                kind = "output" if self.screen.printed - printed > _FLOOD else "time"
            elif still * _TICK > WAIT_SECONDS:
                kind = "waiting"
            else:
                continue
            self._stop(
                Stopped(Problem(kind, "", self.stack(sys._current_frames()[main]), self.item))
            )

    def _sleep(self, seconds: float) -> None:
        """Only a pause that is as good as endless is stopped."""
        frame = sys._getframe(1)
        if frame.f_code.co_filename not in self.files:
            return _nap(seconds)
        if seconds > SLEEP_SECONDS:
            self._stop(Stopped(Problem("waiting", "", self.stack(frame), self.item)))
        _nap(0)

    def _audit(self, event: str, _: object) -> None:
        if event in _SPAWNS:
            raise Refused("the checker starts no other programs")
