"""Terminal output that the commands share: warnings, progress, colour and width."""

import contextlib
import io
import os
import shutil
import sys
import time
from collections.abc import Callable, Generator, Iterable, Iterator
from typing import TypeVar

from pokerlab.text import printable

T = TypeVar("T")
_STATUS_WIDTH = 70
_REDRAW_SECONDS = 0.2  # Between updates of a running count on a terminal.
_LOG_SECONDS = 10  # Between lines of a running count in a log.
_MIN_WIDTH = 30


def warn(message: str) -> None:
    print(f"pokerlab: {printable(message)}", file=sys.stderr)


def show(text: str) -> None:
    """Print one line at a time, because IDLE collapses a single long write into a button."""
    for line in text.splitlines():
        print(line)


def _set_status(text: str) -> None:
    """Write over the status line, if stderr is a terminal."""
    # IDLE's window claims to be a terminal, but cannot erase a line.
    if isinstance(sys.stderr, io.TextIOWrapper) and sys.stderr.isatty():
        columns = width(_STATUS_WIDTH)
        print(text[:columns].ljust(columns), end="\r", file=sys.stderr, flush=True)


@contextlib.contextmanager
def working() -> Iterator[Callable[[str], None]]:
    """Yield a function that says in the status line what a check is doing."""
    try:
        yield lambda text: _set_status(f"Checking: {printable(text)}...")
    finally:
        _set_status("")


def wants_colour() -> bool:
    # The old Windows console prints escape codes as text. Newer ones set one of these variables.
    capable = os.name != "nt" or "WT_SESSION" in os.environ or "TERM_PROGRAM" in os.environ
    refused = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
    # IDLE's window claims to be a terminal, but it is not a TextIOWrapper and has no colour codes.
    return (
        isinstance(sys.stdout, io.TextIOWrapper) and sys.stdout.isatty() and capable and not refused
    )


def width(most: int) -> int:
    """Return the width to wrap at. The last column is unused: some consoles wrap a full line."""
    # Assume 80 columns for a window that does not report its size, such as IDLE's.
    columns = shutil.get_terminal_size((80 if sys.stdout.isatty() else most + 1, 24)).columns
    return max(_MIN_WIDTH, min(most, columns - 1))


def progress(
    items: Iterable[T], noun: str, total: int | None = None, always: bool = False
) -> Generator[T, None, None]:
    """Pass the items through, and keep a running count on stderr if that is a terminal.

    With `always`, print the count every ten seconds even if stderr is not a terminal.
    """
    live = sys.stderr.isatty()
    pause = _REDRAW_SECONDS if live else _LOG_SECONDS
    due = time.monotonic() + pause
    try:
        for count, item in enumerate(items, 1):
            if time.monotonic() > due:
                line = f"{count:,} of {total:,} {noun}" if total else f"{count:,} {noun}"
                _set_status(line)
                if always and not live:
                    print(line, file=sys.stderr, flush=True)
                due = time.monotonic() + pause
            yield item
    finally:
        _set_status("")
