"""Limiting and ending a process: everything that differs between Linux, macOS and Windows."""

import os
import signal
import sys

# A probe starts with the smaller allowance, beside others. If that is too little, it runs again on
# its own with the larger. Either way, a whole check stays within 512 MB.
SHARED_MEMORY, MEMORY = 150 << 20, 450 << 20
# A free-threaded Python reserves gigabytes that it never uses, so there only the watchdog counts.
_NEVER_USED = 4 << 30 if "t" in getattr(sys, "abiflags", "") else 0
THREAD_STACK = 2 << 20  # Each thread's is reserved out of the allowance.
FILE_SIZE = 32 << 20
_LIFETIME = 120  # Seconds of processor time, for one endless operation whose parent was killed.

if sys.platform == "win32":
    import ctypes
    import struct

    _kernel = ctypes.WinDLL("kernel32")
    _THIS_PROCESS = ctypes.c_void_p(-1)

    def limit_self(memory: int) -> None:
        """Join a job that caps time and memory, and that ends all its members with this one."""
        _kernel.CreateJobObjectW.restype = ctypes.c_void_p
        job = ctypes.c_void_p(_kernel.CreateJobObjectW(None, None))
        # JOBOBJECT_EXTENDED_LIMIT_INFORMATION. The flags: time, memory, and kill on close.
        fields = (_LIFETIME * 10**7, 0, 0x2102, *[0] * 12, memory + _NEVER_USED, 0, 0, 0)
        limits = struct.pack("qqINNINII6Q4N", *fields)
        _kernel.SetInformationJobObject(job, 9, limits, len(limits))
        _kernel.AssignProcessToJobObject(job, _THIS_PROCESS)

    def peak_memory() -> int:
        counters = ctypes.create_string_buffer(struct.calcsize("II8N"))  # PROCESS_MEMORY_COUNTERS
        _kernel.K32GetProcessMemoryInfo(_THIS_PROCESS, counters, len(counters))
        return int(struct.unpack("II8N", counters.raw)[2])

    def kill(pid: int) -> None:
        os.kill(pid, signal.SIGTERM)

    def resume(pid: int) -> None:
        pass

    def is_root() -> bool:
        return False

else:
    import resource

    def limit_self(memory: int) -> None:
        limits = {resource.RLIMIT_AS: memory + _NEVER_USED, resource.RLIMIT_FSIZE: FILE_SIZE}
        limits |= {resource.RLIMIT_CORE: 0, resource.RLIMIT_CPU: _LIFETIME}
        for kind, most in limits.items():
            try:  # noqa: SIM105
                resource.setrlimit(kind, (most, most))
            except (ValueError, OSError):
                pass  # macOS refuses RLIMIT_AS; elsewhere the limit is lower already.

    def peak_memory() -> int:
        usage = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        return usage if sys.platform == "darwin" else usage << 10

    def kill(pid: int) -> None:
        """End a process that was started in a session of its own, and all that it started."""
        os.killpg(pid, signal.SIGKILL)

    def resume(pid: int) -> None:
        os.killpg(pid, signal.SIGCONT)

    def is_root() -> bool:
        return os.geteuid() == 0
