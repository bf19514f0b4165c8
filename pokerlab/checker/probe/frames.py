"""Finding the student's own lines in a stack, and describing an error at them."""

import ast
import sys
from collections.abc import Mapping
from types import FrameType

from . import blame, values
from .protocol import Place

_FRAMES_WITH_VALUES = 3  # Values on a line further out say little about a crash.
_SAMPLE_DEPTH = 100  # Frames.

Unwound = list[tuple[FrameType, int]]  # The frames that an error left, each with its line.


class StudentFrames:
    def __init__(self) -> None:
        self.files: Mapping[str, str] = {}  # The text of each, by name.
        self._trees: dict[str, ast.Module] = {}

    def sample(self, frame: FrameType | None) -> blame.Sample:
        found: dict[blame.Call, int] = {}
        while frame and len(found) < _SAMPLE_DEPTH:
            if frame.f_code.co_filename in self.files:
                found[blame.Call.of(frame)] = frame.f_lineno or 1
            frame = frame.f_back
        return found

    def stack(self, frame: FrameType | None) -> list[Place]:
        """List the student's lines that are running, the innermost first."""
        return blame.places(self.sample(frame))

    def tree(self, file: str) -> ast.Module:
        if file not in self._trees:
            self._trees[file] = ast.parse(self.files[file])
        return self._trees[file]

    def at_error(self, error: BaseException) -> tuple[Unwound, blame.Sample]:
        """Give the frames that an error left, and those with the ones that are still running."""
        unwound, entry = [], error.__traceback__
        while entry:
            if entry.tb_frame.f_code.co_filename in self.files:
                unwound.append((entry.tb_frame, entry.tb_lineno or 1))
            entry = entry.tb_next
        sample = {blame.Call.of(frame): line for frame, line in reversed(unwound)}
        for call, line in self.sample(sys._getframe()).items():
            sample.setdefault(call, line)
        return unwound[::-1], sample

    def describe_values(self, error: BaseException, frames: Unwound) -> list[str]:
        """Describe the values on the innermost line that has any."""
        for frame, line in frames[: 1 if isinstance(error, NameError) else _FRAMES_WITH_VALUES]:
            if found := values.at_failure(error, frame, line, self.tree(frame.f_code.co_filename)):
                is_innermost = frame is frames[0][0]
                place = f"At {frame.f_code.co_filename}, line {line},"
                return found if is_innermost else [place, *found]
        return values.attributes_of_owner(error)
