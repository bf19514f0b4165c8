"""Choosing the line to report for code that never ends.

The line at which such code is interrupted varies from run to run, so the stack is sampled several
times, and the report names the loop or the recursive call instead.
"""

import ast
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from itertools import takewhile
from types import CodeType, FrameType

from .protocol import Place

DEEPEST = 8  # The most stack frames to report.
_LOOPS = (ast.For, ast.While, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


class Call:
    """Identifies a frame in a sample. Keeping the frame itself would keep its variables alive."""

    def __init__(self, code: CodeType) -> None:
        self.f_code = code

    def __call__(self, *_: object) -> None:
        """Do nothing. A Call is stored as the frame's trace function, so Python may call it."""

    @staticmethod
    def of(frame: FrameType) -> "Call":
        call = frame.f_trace
        if not isinstance(call, Call):
            call = frame.f_trace = Call(frame.f_code)
        return call


Sample = Mapping[Call, int]  # The line of each of the student's frames, the innermost first.


def places(sample: Sample) -> list[Place]:
    return in_order([Place(frame.f_code.co_filename, line) for frame, line in sample.items()])


def in_order(stack: Sequence[Place]) -> list[Place]:
    """List each place once. In a runaway recursion, start from the call that recurs."""
    counts = Counter(stack)
    recurring = sorted(place for place in counts if counts[place] > DEEPEST)
    outside = takewhile(lambda place: place not in recurring, reversed(stack))
    return list(dict.fromkeys([*recurring, *reversed(list(outside))]))[:DEEPEST]


def loop_of(samples: Sequence[Sample], tree_of: Callable[[str], ast.AST]) -> list[Place]:
    """Return the stack, starting at the innermost loop that holds all of the later samples."""
    # With no memory left, Python cannot even make a traceback, so a sample may be empty.
    samples = [sample for sample in samples if sample] or [{}]
    samples, last = samples[(len(samples) - 1) // 2 :], samples[-1]
    lasting = {frame: line for frame, line in last.items() if all(frame in s for s in samples)}
    if not lasting:
        return places(last)
    frame = next(iter(lasting))
    lines = [sample[frame] for sample in samples]
    starts = [
        node.lineno
        for node in ast.walk(tree_of(frame.f_code.co_filename))
        if isinstance(node, _LOOPS)
        and frame.f_code.co_firstlineno <= node.lineno <= min(lines)
        and max(lines) <= (node.end_lineno or 0)
    ]
    return places(lasting | {frame: max(starts, default=lines[-1])})
