"""Run a command, and turn any error into a line on stderr and an exit status."""

import importlib
import io
import os
import sys
from collections.abc import Callable, Sequence

from pokerlab.cli.arguments import parser
from pokerlab.cli.terminal import warn

_UNUSABLE_INPUT = 2
_INTERRUPTED, _BROKEN_PIPE = 130, 141  # As a shell reports SIGINT and SIGPIPE.


def main(arguments: Sequence[str] | None = None) -> int:
    words = sys.argv[1:] if arguments is None else arguments

    def run() -> int:
        options = parser().parse_args(words or ["--help"])
        module = importlib.import_module(f"pokerlab.cli.{options.module}")
        command: Callable[..., int] = getattr(module, options.command)
        if "settings" not in options:
            return command(options)
        from pokerlab.assignment.settings import load  # Imported late, for a faster start-up.

        return command(options, load(options.settings))

    return guarded(run)


def guarded(run: Callable[[], int]) -> int:
    """Run a command and return its exit status. Report an error in one line, with no traceback."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        status = run()
        sys.stdout.flush()
        return status
    except SystemExit as stop:  # argparse has printed the help.
        return int(stop.code or 0)
    except KeyboardInterrupt:
        warn("interrupted")
        return _INTERRUPTED
    except BrokenPipeError:
        # Python flushes stdout once more as it exits, which would fail again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _BROKEN_PIPE
    except Exception as error:
        if os.environ.get("POKERLAB_DEBUG"):
            sys.excepthook(type(error), error, error.__traceback__)
        if isinstance(error, OSError) and error.filename:
            warn(f"{error.filename}: {error.strerror}")
        elif isinstance(error, OSError | ValueError):
            warn(str(error))
        else:
            warn(f"internal error, please report it (POKERLAB_DEBUG=1 shows more): {error!r}")
        return _UNUSABLE_INPUT
