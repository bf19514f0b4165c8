"""What stopped a student's code, in a few words, and whether it might work on their machine."""

import re
import sys

from pokerlab.checker.probe.protocol import Problem
from pokerlab.checker.probe.system import SCRATCH_BYTES

PYTHON = "Python {}.{}".format(*sys.version_info)

# For each kind of problem that is not one of Python's errors, what happened.
_EVENTS = {
    "input": "input() waits for someone to type, and the checker cannot type",
    "exit": "exit() ends the whole program here",
    "process": "this starts another program, which the checker does not allow",
    "time": "the code was still running when time ran out",
    "waiting": "the code waits, or sleeps, and does not go on",
    "output": "the code prints without stopping",
    "memory": "the code ran out of memory",
    "files": f"the files that the code writes pass the limit of {SCRATCH_BYTES >> 20} MB in all",
    "died": "Python ended abruptly, or one operation never finished",
}
# The ways in which Python says that a name is not defined.
UNDEFINED = re.compile(
    r"(?:NameError: name|local variable|cannot import name|No module named"
    r"|(?P<attribute>has no attribute)) '(?P<name>\w+)'"
)
_NOT_IN_THIS_PYTHON = re.compile(r"(?:cannot import name '\w+' from|: module) '(\w+)'")


def describe(problem: Problem) -> str:
    return _EVENTS.get(problem.kind) or problem.text.rstrip(".")


def may_work_elsewhere(problem: Problem) -> str | None:
    """Say why code that fails here may work on the student's own machine, if it may."""
    where = "".join(f"{place.file}, line {place.line}: " for place in problem.stack[:1])
    what = f"{where}{describe(problem)}."
    newer = _NOT_IN_THIS_PYTHON.search(problem.text)
    if newer and newer[1] in sys.stdlib_module_names:
        return f"{what} It was checked on {PYTHON}, and may work on another version."
    if problem.name == "ModuleNotFoundError":
        return f"{what} The checker has only the standard library of {PYTHON}."
    if problem.name == "FileNotFoundError":
        return f"{what} The checker runs only the .py files, in a folder that has nothing else."
    if problem.kind in ("process", "unsupported"):
        return what
    return None
