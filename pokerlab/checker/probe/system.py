"""Limiting and ending a process: everything that differs between Linux, macOS and Windows."""

import os
import signal
import sys

# A probe starts with the smaller allowance, beside two others. If that is too little, it runs
# again alone with the larger one. Either way a whole check stays within 512 MB, even when the
# scratch folders are in memory. Python and the probe use up to 50 MB of each allowance.
SHARED_MEMORY, MEMORY = 120 << 20, 450 << 20
SCRATCH_BYTES = 32 << 20  # For all the files in one scratch folder.
THREAD_STACK = 2 << 20  # Each thread's stack counts towards the allowance.
OPERATION_SECONDS = 4  # Processor time for one operation that Python cannot interrupt.
NOBODY = 65534  # The user and group id.
# A free-threaded Python reserves gigabytes that it never uses. There, only the probe's own
# measurement of peak_memory() enforces the allowance.
_RESERVED = 4 << 30 if "t" in getattr(sys, "abiflags", "") else 0
_LIFETIME = 120  # Seconds of processor time, in case the parent is killed.

if sys.platform == "win32":
    import ctypes
    import struct

    _kernel = ctypes.WinDLL("kernel32")
    _memory_info = _kernel.K32GetProcessMemoryInfo  # The guard would refuse to look it up later.
    _THIS_PROCESS = ctypes.c_void_p(-1)
    _EXTENDED_LIMIT_INFORMATION = 9
    _LIMIT_TIME, _LIMIT_MEMORY, _KILL_ON_CLOSE = 0x2, 0x100, 0x2000
    _SNAPSHOT_THREADS, _THREAD_QUERY_INFORMATION = 0x4, 0x40
    _THREAD_ENTRY = struct.Struct("I4xII12x")  # THREADENTRY32: its size, the thread, the process.
    _TICKS_PER_SECOND = 10**7

    def limit_self(memory: int) -> None:
        """Join a job object that limits time and memory, and whose members end with this one."""
        _kernel.CreateJobObjectW.restype = ctypes.c_void_p
        job = ctypes.c_void_p(_kernel.CreateJobObjectW(None, None))
        flags = _LIMIT_TIME | _LIMIT_MEMORY | _KILL_ON_CLOSE
        fields = (_LIFETIME * _TICKS_PER_SECOND, 0, flags, *[0] * 12, memory + _RESERVED, 0, 0, 0)
        limits = struct.pack("qqINNINII6Q4N", *fields)  # JOBOBJECT_EXTENDED_LIMIT_INFORMATION
        _kernel.SetInformationJobObject(job, _EXTENDED_LIMIT_INFORMATION, limits, len(limits))
        _kernel.AssignProcessToJobObject(job, _THIS_PROCESS)

    def restart_operation_timer() -> None:
        """Windows has no timer for processor time, so the parent watches `processor_time`."""

    def processor_time(pid: int) -> float:
        """Add up the process's threads. Under Wine, GetProcessTimes measures only its caller."""
        _kernel.CreateToolhelp32Snapshot.restype = ctypes.c_void_p
        snapshot = ctypes.c_void_p(_kernel.CreateToolhelp32Snapshot(_SNAPSHOT_THREADS, 0))
        entry = ctypes.create_string_buffer(_THREAD_ENTRY.size)
        seconds, read_entry = 0.0, _kernel.Thread32First
        while True:
            _THREAD_ENTRY.pack_into(entry, 0, _THREAD_ENTRY.size, 0, 0)
            if not read_entry(snapshot, entry):
                break
            _size, thread_id, owner = _THREAD_ENTRY.unpack(entry.raw)
            if owner == pid:
                seconds += _thread_time(thread_id)
            read_entry = _kernel.Thread32Next
        _kernel.CloseHandle(snapshot)
        return seconds

    def _thread_time(thread_id: int) -> float:
        _kernel.OpenThread.restype = ctypes.c_void_p
        thread = ctypes.c_void_p(_kernel.OpenThread(_THREAD_QUERY_INFORMATION, False, thread_id))
        created, ended, in_kernel, in_program = (ctypes.c_uint64() for _ in range(4))
        _kernel.GetThreadTimes(thread, *map(ctypes.byref, (created, ended, in_kernel, in_program)))
        _kernel.CloseHandle(thread)
        return (in_kernel.value + in_program.value) / _TICKS_PER_SECOND

    def peak_memory() -> int:
        counters = ctypes.create_string_buffer(struct.calcsize("II8N"))  # PROCESS_MEMORY_COUNTERS
        _memory_info(_THIS_PROCESS, counters, len(counters))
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
        limits = {
            resource.RLIMIT_AS: memory + _RESERVED,
            resource.RLIMIT_FSIZE: SCRATCH_BYTES,
            resource.RLIMIT_CORE: 0,
            resource.RLIMIT_CPU: _LIFETIME,
        }
        for kind, most in limits.items():
            try:  # noqa: SIM105
                resource.setrlimit(kind, (most, most))
            except (ValueError, OSError):
                pass  # macOS refuses RLIMIT_AS. Elsewhere, the limit is already lower.

    def restart_operation_timer() -> None:
        """The system ends this process unless it calls this again within OPERATION_SECONDS."""
        signal.setitimer(signal.ITIMER_PROF, OPERATION_SECONDS)

    def processor_time(pid: int) -> float:
        """The parent need not measure this here, because the child has a timer of its own."""
        return 0.0

    def peak_memory() -> int:
        usage = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        return usage if sys.platform == "darwin" else usage << 10

    def kill(pid: int) -> None:
        """End a process that was started in its own session, and every process that it started."""
        os.killpg(pid, signal.SIGKILL)

    def resume(pid: int) -> None:
        os.killpg(pid, signal.SIGCONT)

    def is_root() -> bool:
        return os.geteuid() == 0
