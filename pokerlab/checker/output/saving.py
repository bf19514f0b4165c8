"""Writing a file without overwriting an existing one."""

import itertools
import os
from pathlib import Path


def save(path: Path, content: bytes) -> Path:
    """Write to the path, or to name-2, name-3... if it has other content. Return the path used."""
    for number in itertools.count(1):
        target = path if number == 1 else path.with_stem(f"{path.stem}-{number}")
        if not os.path.lexists(target):
            break
        if target.is_file() and target.read_bytes() == content:
            return target
    # Write a temporary file and rename it, so that an interruption never leaves half a file.
    unfinished = target.with_name(f".{os.urandom(8).hex()}.tmp")
    try:
        unfinished.write_bytes(content)
        unfinished.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(target)) from None
    finally:
        unfinished.unlink(missing_ok=True)
    return target
