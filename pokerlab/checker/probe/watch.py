"""Keeping a student's code within limits, and telling the parent what happened.

The work is cut into named steps. A step that overruns ends this process; the parent starts another
and names that step in `stopped`, so that it is passed over and the rest is still observed.
"""

import builtins
import io
import json
import os
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterable
from types import FrameType
from typing import Any, NoReturn

from . import system

Problem = dict[str, Any]  # kind, text, file and line.

STEP_SECONDS = 2.0
WAIT_SECONDS = 4
SLEEP_SECONDS = 60
OUTPUT_BYTES = 32 << 20
_TICK = 0.02
_nap = time.sleep
_SPAWNS = {"subprocess.Popen", "os.fork", "os.forkpty", "os.posix_spawn", "os.spawn", "os.exec"}


class Refused(BaseException):
    """The code asked for the keyboard or for another process."""


class Watch(io.RawIOBase):
    """The watchdog, which also stands in for the screen."""

    def __init__(self, files: Iterable[str], stopped: dict[str, Problem]) -> None:
        self.files, self.stopped = set(files), stopped
        self.output = bytearray()
        self.cpu = 0.0
        self.item = 0  # A step that tries many things counts them here; each gets the full limit.
        self._steps = [("start", STEP_SECONDS)]
        self._turn = 0
        self._printed = 0
        self._spare = bytearray(1 << 20)  # Freed to make room for reporting a MemoryError.
        self._channel = os.dup(1)
        self._lock = threading.RLock()

    def start(self) -> None:
        system.limit_self()
        nothing = os.open(os.devnull, os.O_RDWR)
        for descriptor in (0, 1, 2):
            os.dup2(nothing, descriptor)
        sys.stdout = io.TextIOWrapper(io.BufferedWriter(self), "utf-8", "replace")
        sys.stderr = open(os.devnull, "w", encoding="utf-8", errors="replace")  # noqa: SIM115
        vars(builtins).update(input=self._input, exit=sys.exit, quit=sys.exit)
        vars(time).update(sleep=self._sleep)
        vars(os).update(system=self._system)
        sys.addaudithook(self._audit)
        threading.Thread(target=self._patrol, args=(threading.get_ident(),), daemon=True).start()
        self.report("started", True)

    def report(self, key: str, value: object) -> None:
        with self._lock:
            os.write(self._channel, json.dumps([key, value]).encode() + b"\n")

    def enter(self, step: str, seconds: float = STEP_SECONDS) -> None:
        self._steps.append((step, seconds))
        self._announce()

    def leave(self) -> None:
        self._steps.pop()
        self._announce()

    def _announce(self) -> None:
        self._turn += 1
        self.item = 0
        system.allow_cpu(self._steps[-1][1])
        self.report("step", self._steps[-1])

    def attempt(
        self, step: str, work: Callable[[], object], seconds: float = STEP_SECONDS
    ) -> Problem | None:
        """Do the work as a step, and return what went wrong, if anything."""
        if step in self.stopped:
            return self.stopped[step]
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

    def place(self, frame: FrameType | None) -> Problem:
        """Find the innermost line of the student's on a stack."""
        while frame and frame.f_code.co_filename not in self.files:
            frame = frame.f_back
        return {"file": frame and frame.f_code.co_filename, "line": frame and frame.f_lineno}

    def problem(self, error: BaseException) -> Problem:
        if isinstance(error, MemoryError):
            self._spare.clear()
        place: Problem = {"file": None, "line": None}
        for frame, line in traceback.walk_tb(error.__traceback__):
            if frame.f_code.co_filename in self.files:
                place = {"file": frame.f_code.co_filename, "line": line}
        if isinstance(error, MemoryError):
            self._stop("memory", place)
        if isinstance(error, Refused):
            return {"kind": str(error), "text": "", **place}
        if isinstance(error, SystemExit):
            return {"kind": "exit", "text": str(error.code or "")[:200], **place}
        text = traceback.format_exception_only(type(error), error)[-1].splitlines()[0]
        return {"kind": "error", "text": text[:200], **place}

    def _stop(self, kind: str, place: Problem) -> NoReturn:
        with self._lock:
            self.report("stopped", {"kind": kind, "text": "", "item": self.item, **place})
            os._exit(0)

    def _patrol(self, main: int) -> None:
        """Judge by processor time, which a busy machine does not use up."""
        doing = None
        while True:
            _nap(_TICK)
            self.cpu = time.process_time() - time.thread_time()
            if doing != (self._turn, self.item):
                doing = (self._turn, self.item)
                began = moved = self.cpu
                still = self._printed = 0
                system.allow_cpu(self._steps[-1][1])
            # Code that waits for something uses no time at all, so count the ticks as well.
            moved, still = (self.cpu, 0) if self.cpu - moved > 0.02 else (moved, still + 1)
            if system.over_memory():
                kind = "memory"
            elif self.cpu - began > self._steps[-1][1]:
                kind = "output" if self._printed > 100_000 else "time"
            elif still * _TICK > WAIT_SECONDS:
                kind = "waiting"
            else:
                continue
            self._stop(kind, self.place(sys._current_frames()[main]))

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 1

    def write(self, data: Any) -> int:
        self._printed += len(data)
        if self._printed > OUTPUT_BYTES:
            self._stop("output", self.place(sys._getframe()))
        self.output += data
        if len(self.output) > 400_000:
            del self.output[100_000:-100_000]
        return len(data)

    def _input(self, prompt: object = "") -> NoReturn:
        raise Refused("input")

    def _sleep(self, seconds: float) -> None:
        """Pauses take no time here, but one that is as good as endless is stopped."""
        frame = sys._getframe(1)
        if frame.f_code.co_filename not in self.files:
            return _nap(seconds)
        if seconds > SLEEP_SECONDS:
            self._stop("waiting", self.place(frame))

    def _system(self, command: str) -> int:
        """Beginners clear the screen and pause this way, and that is harmless to leave out."""
        if not command.strip().lower().startswith(("cls", "clear", "pause", "color", "title")):
            raise Refused("process")
        return 0

    def _audit(self, event: str, _: object) -> None:
        if event in _SPAWNS:
            raise Refused("process")
