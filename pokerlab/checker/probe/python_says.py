"""What Python adds to an error's message: its suggestion, and its caret under the line."""

import contextlib
import io
import re
import sys
from collections.abc import Container
from types import TracebackType

_SUGGESTION = re.compile(r"\. ((?:Did you mean|Did you forget)[^\n]{1,100})\n*\Z")
# The last traceback has one entry: its place, its line, and perhaps marks under that.
_CARET = re.compile(r'(?m)^  File ".*\n    .*\n    ( *[~^]+)$')


def hints(error: BaseException, files: Container[str]) -> tuple[str, str]:
    """Give the suggestion and the caret, as this Python prints them. Either may be ""."""
    whole, entry, innermost = error.__traceback__, error.__traceback__, None
    while entry:
        innermost = entry if entry.tb_frame.f_code.co_filename in files else innermost
        entry = entry.tb_next
    printed = io.StringIO()
    # Before Python 3.12, only the interpreter's own hook works out suggestions.
    with contextlib.suppress(Exception), contextlib.redirect_stderr(printed):
        alone = innermost and TracebackType(
            None, innermost.tb_frame, innermost.tb_lasti, innermost.tb_lineno
        )
        sys.__excepthook__(type(error), error.with_traceback(alone), alone)
    error.with_traceback(whole)
    last = printed.getvalue().rpartition("Traceback (most recent call last):\n")[2]
    suggestion, caret = _SUGGESTION.search(last), _CARET.search(last)
    return suggestion[1] if suggestion else "", caret[1] if caret else ""
