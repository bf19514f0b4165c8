"""Terminal output that the commands share: warnings, progress, colour and width."""

import contextlib
import io
import os
import shutil
import sys
import threading
import time
from collections.abc import Callable, Generator, Iterable, Iterator
from typing import TypeVar

from pokerlab.text import printable

T = TypeVar("T")
_PATIENCE = 1.0  # Seconds to wait before showing a status line.
_REDRAW_SECONDS = 0.2  # Between updates of a running count on a terminal.
_LOG_SECONDS = 10  # Between lines of a running count in a log.
_MIN_WIDTH = 30


def warn(message: str) -> None:
    print(f"pokerlab: {printable(message)}", file=sys.stderr)


def show(text: str) -> None:
    """Print one line at a time, because IDLE collapses a single long write into a button."""
    for line in text.splitlines():
        print(line)


@contextlib.contextmanager
def working() -> Iterator[Callable[[str], None]]:
    """Yield a function that sets the status line, which a terminal shows if the work is slow."""
    statuses, finished = [""], threading.Event()
    # IDLE's window claims to be a terminal, but cannot erase a line.
    can_erase = isinstance(sys.stderr, io.TextIOWrapper)

    def keep_showing() -> None:
        shown, pause = "", _PATIENCE
        while not finished.wait(pause):
            line, pause = f"Checking: {statuses[-1]}..."[: width(100)], _PATIENCE / 5
            if can_erase:
                print(line.ljust(len(shown)), end="\r", file=sys.stderr, flush=True)
            elif not shown:
                print(line)
            shown = line
        if shown and can_erase:
            print(" " * len(shown), end="\r", file=sys.stderr, flush=True)

    thread = threading.Thread(target=keep_showing, daemon=True)
    if sys.stderr.isatty():
        thread.start()
    try:
        yield lambda text: statuses.append(printable(text))
    finally:
        finished.set()
        if thread.is_alive():
            thread.join()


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
    if not (live or always):
        yield from items
        return
    pause = _REDRAW_SECONDS if live else _LOG_SECONDS
    line, due = "", time.monotonic() + pause
    try:
        for count, item in enumerate(items, 1):
            if time.monotonic() > due:
                line = f"{count:,} of {total:,} {noun}" if total else f"{count:,} {noun}"
                print(line, end="\r" if live else "\n", file=sys.stderr, flush=True)
                due = time.monotonic() + pause
            yield item
    finally:
        if live:
            print(" " * len(line), end="\r", file=sys.stderr, flush=True)
