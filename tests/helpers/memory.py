"""The memory that a command and all its descendants hold at once. For Linux."""

import contextlib
import os
import subprocess
import time
from pathlib import Path


def peak_of_all(command, **environment):
    """Run the command, looking every few milliseconds. Return megabytes."""
    env = os.environ | {name: str(value) for name, value in environment.items()}
    peak = 0
    with subprocess.Popen(command, env=env, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            family, pages = [str(process.pid)], 0
            for pid in family:
                with contextlib.suppress(OSError):
                    pages += int(Path(f"/proc/{pid}/statm").read_bytes().split()[1])
                    for task in Path(f"/proc/{pid}/task").iterdir():
                        family += (task / "children").read_text(encoding="ascii").split()
            peak = max(peak, pages)
            time.sleep(0.005)
    return peak * os.sysconf("SC_PAGESIZE") / 2**20
