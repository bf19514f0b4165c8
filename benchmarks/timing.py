"""Timing and reporting functions that the benchmarks share."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Mapping
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def race(runners: Mapping[str, Callable[[], object]], rounds: int) -> dict[str, float]:
    """Return each runner's best time. They take turns, so other load affects them equally."""
    best = dict.fromkeys(runners, float("inf"))
    for _ in range(rounds):
        for name, runner in runners.items():
            start = time.perf_counter()
            runner()
            best[name] = min(best[name], time.perf_counter() - start)
    return best


def python(*arguments: object) -> tuple[float, float]:
    """Run Python in the checkout; return its seconds and its peak memory in MB (Linux)."""
    start = time.perf_counter()
    command = [sys.executable, *map(str, arguments)]
    child = subprocess.Popen(command, cwd=ROOT, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    child.returncode = status
    if status:
        sys.exit(f"failed: {command}")
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def target(what: str, figure: float, at_least: float = 0, at_most: float = float("inf")) -> None:
    bound = f"at least {at_least}" if at_least else f"at most {at_most}"
    print(f"{what}: {figure:.2f} ({bound}: {'met' if at_least <= figure <= at_most else 'MISSED'})")
