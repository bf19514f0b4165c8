"""Run a command, and turn whatever stops it into a line on stderr and an exit status."""

import importlib
import io
import os
import sys
from collections.abc import Sequence

from pokerlab.cli.arguments import parser
from pokerlab.cli.terminal import warn


def main(arguments: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        options = parser().parse_args(arguments)
        module = importlib.import_module(f"pokerlab.cli.{options.module}")
        status: int = getattr(module, options.command)(options)
        sys.stdout.flush()
        return status
    except KeyboardInterrupt:
        warn("interrupted")
        return 130
    except BrokenPipeError:
        # Python flushes stdout once more as it exits, which would fail again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except OSError as error:
        warn(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    except ValueError as error:
        warn(str(error))
    except Exception as error:
        warn(f"internal error, please report it: {error!r}")
    return 2
