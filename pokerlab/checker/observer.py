"""The parent's side of the probe: send a job, and start again past any step that ends it."""

import functools
import json
import sys
from collections.abc import Mapping
from importlib import resources
from typing import Any

from pokerlab.assignment.starter import given
from pokerlab.checker import sandbox
from pokerlab.checker.probe.watch import STEP_SECONDS, WAIT_SECONDS, Problem
from pokerlab.checker.source import Source

Seen = dict[str, Any]

# How many seconds of overrunning one task may use up before the rest of it is given up.
PATIENCE = 8
# Once one hand has used the whole limit, others that loop are not waited for as long.
IMPATIENT_SECONDS = 0.25


@functools.cache
def _probe_files() -> dict[str, str]:
    folder = resources.files("pokerlab.checker") / "probe"
    return {
        f"_probe/{file.name}": file.read_text(encoding="utf-8")
        for file in folder.iterdir()
        if file.name.endswith(".py")
    }


class Observer:
    """The runs of one submission's code."""

    def __init__(self, sources: Mapping[str, Source]) -> None:
        # Python's own modules win over a student's file of the same name.
        usable = {name: s for name, s in sources.items() if name not in sys.stdlib_module_names}
        self.files = _probe_files() | {f"work/{name}.py": s.runnable for name, s in usable.items()}
        self.stopped: dict[str, Problem] = {}
        self.job = {
            "sources": {name: [s.name, s.runnable] for name, s in usable.items()},
            "aliases": {s.stem: name for name, s in usable.items() if s.stem not in sources},
            "given": {name: given(f"{name}.py") for name in ("constants", "card", "deck")},
            "broken": [name for name, s in usable.items() if s.error],
            "stopped": self.stopped,
        }

    def observe(self, task: str, **details: object) -> Seen:
        """Return what the probe reported. "cut short" says why, if it never got to the end."""
        seen: Seen = {}
        spent = 0.0
        while True:
            seconds = IMPATIENT_SECONDS if any(map(_is_trial, self.stopped)) else STEP_SECONDS
            job = {**self.job, **details, "task": task, "seen": list(seen), "seconds": seconds}
            output = sandbox.run(
                "from _probe.main import main; main()", self.files, json.dumps(job).encode()
            )
            reports = _reports(output)
            if "started" not in reports:
                raise OSError("Python could not be started to run the submission")
            seen |= reports
            if "finished" in reports:
                problem = seen["cut short"] = reports["finished"]["problem"]
                if problem and problem["kind"] == "error" and not problem["file"]:
                    raise ValueError(problem["text"])  # No line of the student's is to blame.
                return seen
            step, limit = reports["step"]
            problem = reports.get("stopped") or {
                "kind": "died",
                "text": "",
                "file": None,
                "line": None,
            }
            self.stopped[step] = problem
            spent += {"died": limit + 2, "waiting": WAIT_SECONDS}.get(problem["kind"], limit)
            if spent > PATIENCE:
                seen["cut short"] = problem
                return seen


def _is_trial(step: str) -> bool:
    return step.startswith("trial ")


def _reports(output: bytes) -> Seen:
    reports = {}
    for line in output.splitlines():
        try:
            key, value = json.loads(line)
            reports[key] = value
        except (ValueError, TypeError, RecursionError):
            continue  # Half a line from a process that was killed, or the student's own writing.
    return reports
