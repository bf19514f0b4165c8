"""The exceptions that the probe raises in a student's code, and how any exception is reported."""

import re

from . import values
from .guard import Refused
from .protocol import Kind

_LONGEST_ERROR = 200  # Characters.
_FILE_OF_A_MODULE = re.compile(r" \((?:/|[A-Za-z]:\\).*")  # At the end of an ImportError.


class Endless(BaseException):
    """A loop went over its limit of iterations. `except Exception` does not catch this."""


class UnsupportedByProbe(BaseException):
    """The code asked for a part of pytest that the probe lacks."""


class UnusableCard(Exception):
    """A card was made without an error, but it does not keep its rank and suit."""


KINDS: dict[type, Kind] = {
    AssertionError: "assertion",
    Endless: "endless",
    RecursionError: "endless",
    UnsupportedByProbe: "unsupported",
    UnusableCard: "unusable card",
    Refused: "process",
    SystemExit: "exit",
    EOFError: "input",
}


def last_line_of(error: BaseException) -> str:
    """Write an error as Python does, but with no path or memory address in it."""
    if isinstance(error, Endless | UnsupportedByProbe | UnusableCard):
        return str(error)
    if isinstance(error, RecursionError):  # The rest of its text depends on where it was raised.
        return "RecursionError: maximum recursion depth exceeded"
    try:
        text = f"{type(error).__name__}: {error}".splitlines()[0].rstrip(": ")
    except Exception:
        text = type(error).__name__
    text = values.repeatable(_FILE_OF_A_MODULE.sub("", text))
    return values.clipped(text, _LONGEST_ERROR)
