"""The judge of test3.py."""

import ast
import re
from collections.abc import Iterator

from pokerlab.checker.analysis import dealing
from pokerlab.checker.judges.faults import Fault, FaultKind
from pokerlab.checker.judges.running import cut_short
from pokerlab.checker.probe.protocol import HANDS, Problem, ScriptSeen
from pokerlab.checker.reading.source import Source
from pokerlab.checker.running.observer import Seen
from pokerlab.frequencies import NAMES

_PART = "test3"
_LOOKS_LIKE_A_COUNT = re.compile(r"(?m)\b[1-9]\d{2,3}\s*$")
_COUNTS_IN_THE_HUNDREDS = 3  # Of the nine, at least this many are over 100.


def judge_script(source: Source, seen: Seen) -> Iterator[Fault]:
    script = seen.script
    if script is None:
        yield cut_short(_PART, source, seen)
        return
    problem = next((one for one in script.problems if not _is_meant(one, source, script)), None)
    if problem and len(script.hands) < HANDS:
        yield Fault(FaultKind.SCRIPT_CRASHES, _PART, source, problem=problem)
    elif not script.hands:
        prints_counts = len(_LOOKS_LIKE_A_COUNT.findall(script.output)) >= _COUNTS_IN_THE_HUNDREDS
        yield Fault(
            FaultKind.INVENTED_COUNTS if prints_counts else FaultKind.NO_HANDS, _PART, source
        )
    else:
        if problem:
            yield Fault(FaultKind.SCRIPT_UNFINISHED, _PART, source, problem=problem)
        yield from (Fault(kind, _PART, source) for kind in _judge_dealing(script))
        yield from _judge_printing(source, script)


def _is_meant(problem: Problem, source: Source, script: ScriptSeen) -> bool:
    """A person would press Enter at a bare input(). After the counts, any way of ending will do."""
    if problem.kind == "input" and len(problem.stack) == 1:
        match source.statement_at(problem.stack[0].line):
            case ast.Expr(ast.Call(ast.Name("input")), col_offset=0):
                return True
    is_an_ending = problem.kind in ("exit", "input")
    return is_an_ending and bool(script.hands and dealing.printed_counts(script).printed)


def _judge_dealing(script: ScriptSeen) -> Iterator[FaultKind]:
    if len(script.hands) != HANDS:
        yield FaultKind.WRONG_TOTAL
    if not dealing.is_dealt_in_rounds(script.hands):
        yield FaultKind.BAD_DEAL
    if not dealing.is_shuffled(script.hands):
        yield FaultKind.NOT_SHUFFLED


def _judge_printing(source: Source, script: ScriptSeen) -> Iterator[Fault]:
    counts = dealing.printed_counts(script)
    unprinted = [NAMES[kind] for kind in counts.wrong if not counts.printed.get(kind)]
    if wrong := [kind for kind in counts.wrong if counts.printed.get(kind)]:
        numbers = set().union(*counts.printed.values())
        elsewhere = [kind for kind in wrong if counts.actual[kind] in numbers]
        is_mixed_up = len(elsewhere) > max(1, len(wrong) / 2)  # One may be a coincidence.
        fault = FaultKind.MISLABELLED if is_mixed_up else FaultKind.WRONG_COUNTS
        yield Fault(fault, _PART, source, [NAMES[kind] for kind in wrong])
    if unprinted:
        has_own_labels = dealing.has_own_labels(script, counts)
        kind = FaultKind.OWN_LABELS if has_own_labels else FaultKind.COUNTS_NOT_PRINTED
        yield Fault(kind, _PART, source, unprinted)
