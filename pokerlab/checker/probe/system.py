"""Limiting and ending a process: everything that differs between Linux, macOS and Windows."""

import os
import sys
import time

MEMORY = 512 << 20
FILE_SIZE = 32 << 20

if sys.platform == "win32":
    import ctypes
    import struct

    def limit_self() -> None:
        """Join a job that caps memory and time, and that ends all its members with this one."""
        kernel = ctypes.WinDLL("kernel32")
        kernel.CreateJobObjectW.restype = ctypes.c_void_p
        job = ctypes.c_void_p(kernel.CreateJobObjectW(None, None))
        # JOBOBJECT_EXTENDED_LIMIT_INFORMATION. The flags: process time, memory, kill on close.
        limits = struct.pack("qqINNINII6Q4N", 15 * 10**7, 0, 0x2102, *[0] * 12, MEMORY, 0, 0, 0)
        kernel.SetInformationJobObject(job, 9, limits, len(limits))
        kernel.AssignProcessToJobObject(job, ctypes.c_void_p(-1))

    def allow_cpu(seconds: float) -> None:
        """Windows has only the job's limit, on the whole run."""

    def over_memory() -> bool:
        return False

    def kill(pid: int) -> None:
        os.kill(pid, 9)

    def is_root() -> bool:
        return False

else:
    import resource
    import signal

    def _limit(kind: int, soft: int, hard: int | None = None) -> None:
        try:  # noqa: SIM105 - contextlib would be imported just for this
            resource.setrlimit(kind, (soft, soft if hard is None else hard))
        except (ValueError, OSError):
            pass  # macOS refuses RLIMIT_AS; elsewhere the limit is lower already.

    def limit_self() -> None:
        _limit(resource.RLIMIT_AS, MEMORY)
        _limit(resource.RLIMIT_FSIZE, FILE_SIZE)
        _limit(resource.RLIMIT_CORE, 0)
        _limit(resource.RLIMIT_CPU, 60)

    def allow_cpu(seconds: float) -> None:
        """Have the system end a single endless operation, during which no other thread runs."""
        _limit(resource.RLIMIT_CPU, int(time.process_time() + seconds) + 2, 60)

    def over_memory() -> bool:
        usage = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        return sys.platform == "darwin" and usage > MEMORY

    def kill(pid: int) -> None:
        """End a process that was started in a session of its own, and all that it started."""
        os.killpg(pid, signal.SIGKILL)

    def is_root() -> bool:
        return os.geteuid() == 0
