"""Keeping a student's code within limits, and telling the parent what happened.

The work is divided into named steps. A step that overruns ends this process. The parent starts
another and names that step in `stopped`, so that it is skipped and the rest still runs.
"""

import contextlib
import errno
import faulthandler
import math
import os
import re
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Sequence
from typing import NoReturn

from . import blame, python_says, system
from .errors import KINDS, last_line_of
from .folders import Scratch
from .frames import StudentFrames
from .guard import Guard
from .protocol import (
    STEP_SECONDS,
    WAIT_SECONDS,
    Failed,
    Job,
    JobStep,
    Kind,
    Place,
    Problem,
    Stopped,
    encode,
)
from .screen import Screen

_SAMPLES = 50  # The stack is sampled at each tick, and this many samples are kept.
_HUNG_SECONDS = 3  # Less than system.OPERATION_SECONDS.
_SPARE_MEMORY = 8 << 20  # It is freed when memory runs out, so that this can be reported.
_NO_ROOM = re.compile("can't start new thread|failed to map segment|Cannot allocate memory")
_SQLITE_HAS_NO_ROOM = re.compile("disk is full|disk I/O error")
_HEARTBEAT_SECONDS = 0.2
_PROGRESS_SECONDS = 0.1  # Of processor time. Less than this is waiting.
_TICK = 0.02
_ENDLESS_OUTPUT = 3 << 20  # Bytes in one step.
_real_sleep = time.sleep
_SHORTAGES = (errno.ENOSPC, errno.EDQUOT, errno.ENFILE, errno.EIO, errno.ENOMEM)


class Watch:
    def __init__(self) -> None:
        self.job: Job
        self.frames = StudentFrames()
        self._samples: deque[blame.Sample] = deque(maxlen=_SAMPLES)
        self._spare = bytes(_SPARE_MEMORY)
        self.cpu = 0.0
        self._item: int | None = None
        self._deadline = math.inf  # The value of `cpu` at which the step, or its item, overruns.
        self._monitor_cpu = 0.0
        self._steps: list[JobStep] = []
        self._turn = 0
        self._channel = os.dup(1)
        self._lock = threading.RLock()
        self.screen = Screen()

        threading.stack_size(system.THREAD_STACK)
        self._guard = Guard(Scratch(self.frames.stack, self._stop_for_files))

    def begin(self, job: Job) -> None:
        self.job, self.frames.files = job, {file.name: file.text for file in job.files.values()}
        system.limit_self(job.memory)
        self._guard.install()
        if job.dumps_traceback:
            faulthandler.enable(self._channel)
        self._heartbeat()
        threading.Thread(target=self._monitor, args=(threading.get_ident(),), daemon=True).start()
        self.screen.reset()

    @property
    def item(self) -> int | None:
        """The index of the hand that the step is on. Setting it restarts the time limit."""
        return self._item

    @item.setter
    def item(self, item: int | None) -> None:
        seconds = self._steps[-1].seconds if self._steps else math.inf
        self._deadline = time.process_time() - self._monitor_cpu + seconds
        self._item = item

    def report(self, message: object) -> None:
        self._send(encode(message))

    def _send(self, data: bytes) -> None:
        with self._lock:
            try:
                while data:
                    data = data[os.write(self._channel, data) :]
            except OSError:
                os._exit(0)  # The parent is gone. A later run removes the scratch folder.

    def enter(self, step: str, seconds: float = STEP_SECONDS) -> None:
        self._steps.append(JobStep(step, seconds))
        self._announce()

    def leave(self) -> None:
        self._guard.scratch.check_size()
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

    def problem(self, error: BaseException, with_values: bool = True) -> Problem:
        if isinstance(error, MemoryError):
            self._spare = b""
        unwound, sample = self.frames.at_error(error)
        stack, text = blame.places(sample), last_line_of(error)

        is_short_of_memory = self.job.memory < system.MEMORY and _NO_ROOM.search(text)
        if isinstance(error, MemoryError) or is_short_of_memory:
            if not (stack and self._has_room()):  # Otherwise it was one huge request, on that line.
                stack = blame.loop_of([*self._samples, sample], self.frames.tree)
            self.stop_for("memory", stack)
        self._stop_if_out_of_room(error)
        problem = Problem(KINDS.get(type(error), "error"), text, stack)
        if with_values and problem.kind in ("error", "assertion"):
            suggestion, caret = python_says.hints(error, self.frames.files)
            sentences = self.frames.describe_values(error, unwound)
            return problem._replace(values=sentences, suggestion=suggestion, caret=caret)
        return problem

    def _stop_if_out_of_room(self, error: BaseException) -> None:
        """If the disk is full, and could have held all that is allowed, the code has filled it."""
        number = error.errno if isinstance(error, OSError) else None
        if type(error).__module__ == "sqlite3" and _SQLITE_HAS_NO_ROOM.search(str(error)):
            number = errno.ENOSPC
        is_filled = number == errno.ENOSPC and self._guard.scratch.could_hold_limit()
        if is_filled or number == errno.EFBIG:
            self._stop_for_files()
        if number in _SHORTAGES:
            self._stop(Failed(f"this machine is short of something: {os.strerror(number)}"))

    def _stop_for_files(self) -> NoReturn:
        self.stop_for("files", self._guard.scratch.last_writer)

    def _has_room(self) -> bool:
        try:
            return bool(bytes(self.job.memory // 3))
        except MemoryError:
            return False

    def stop_for(self, kind: Kind, stack: Sequence[Place]) -> NoReturn:
        self._stop(Stopped(Problem(kind, "", stack, self.item)))

    def _stop(self, message: Stopped | Failed) -> NoReturn:
        with self._lock:
            self.report(message)
            os._exit(0)

    def _heartbeat(self) -> None:
        """Show that the process is alive. If one long operation blocks this, it is killed."""
        system.restart_operation_timer()
        self._send(b"\n")
        if self.job.dumps_traceback:
            with contextlib.suppress(RuntimeError):
                faulthandler.dump_traceback_later(_HUNG_SECONDS, file=self._channel)

    def _monitor(self, main: int) -> None:
        """Stop a step that goes over a limit. Time is processor time, so load does not matter."""
        doing, last_heartbeat = None, time.monotonic()
        most_memory = max(self.job.memory, system.peak_memory())  # The peak may be the parent's.
        while True:
            _real_sleep(_TICK)
            with self._lock:  # So that the next step is not announced while this one is stopped.
                self._monitor_cpu = time.thread_time()
                self.cpu = time.process_time() - self._monitor_cpu
                if doing != (self._turn, self.item) or not self._steps:
                    doing = (self._turn, self.item)
                    cpu_at_progress, idle_ticks, printed = self.cpu, 0, self.screen.printed
                    self._samples.clear()
                with contextlib.suppress(MemoryError):
                    self._samples.append(self.frames.sample(sys._current_frames()[main]))
                # Code that waits for something uses no processor time, so count the ticks too.
                idle_ticks += 1
                if self.cpu - cpu_at_progress > _PROGRESS_SECONDS:
                    cpu_at_progress, idle_ticks = self.cpu, 0

                if system.peak_memory() > most_memory:
                    self._stop_in_a_loop("memory")
                if self.cpu > self._deadline:
                    is_printing = self.screen.printed - printed > _ENDLESS_OUTPUT
                    self._stop_in_a_loop("output" if is_printing else "time")
                if idle_ticks * _TICK > WAIT_SECONDS:
                    self.stop_for("waiting", blame.places(self._samples[-1]))
                if time.monotonic() - last_heartbeat > _HEARTBEAT_SECONDS:
                    last_heartbeat = time.monotonic()
                    self._heartbeat()

    def _stop_in_a_loop(self, kind: Kind) -> NoReturn:
        self.stop_for(kind, blame.loop_of(list(self._samples), self.frames.tree))
