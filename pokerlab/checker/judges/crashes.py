"""Putting into plain words whatever stopped a student's code."""

import re
import sys
from collections.abc import Sequence
from dataclasses import replace

from pokerlab.assignment.rubric import Rule
from pokerlab.checker.findings import Finding, Kind
from pokerlab.checker.judges.verdict import Verdict
from pokerlab.checker.observer import Seen
from pokerlab.checker.probe.protocol import Place, Problem
from pokerlab.checker.probe.system import SCRATCH_BYTES
from pokerlab.checker.source import Source, starter

PYTHON = "Python {}.{}".format(*sys.version_info)

# For each kind of problem that is no error of Python's: the topic, and what happened.
_KINDS = {
    "input": ("Calls input()", "input() waits for someone to type, and the checker cannot"),
    "exit": ("Calls exit()", "exit() ends the whole program here"),
    "process": ("Starts another program", "this starts another program, which the checker cannot"),
    "time": ("Never ends", "the code was still running when time ran out"),
    "waiting": ("Never ends", "the code waits, or sleeps, and does not go on"),
    "output": ("Never ends", "the code prints without stopping"),
    "memory": ("Runaway memory", "the code ran out of memory"),
    "files": (
        "Writes too much",
        f"the files that the code writes pass the limit of {SCRATCH_BYTES >> 20} MB in all",
    ),
    "died": ("Ends Python", "Python ended abruptly, or one operation never finished"),
}
_TOPICS = {
    "endless": "Never ends",
    "assertion": "A test fails",
    "unsupported": "Not followed",
    "unfit": "A card does not keep its rank and suit",
}
# What Python says, and what that means here. Each must be true whenever Python says it.
_MEANINGS = {
    r"NameError: name '(\w+)'": r"Nothing named `\1` has been defined or imported at this point.",
    r"UnboundLocalError: .*?'(\w+)'": r"`\1` has no value here: no line that sets it has run.",
    r"ModuleNotFoundError": "Only Python's own modules and your files, spelled exactly, will do.",
    r"RecursionError": "A function keeps calling itself.",
    r".*type object '(\w+)' has no attribute": r"`\1` is the class itself, not one of its objects.",
    r"TypeError: Deck.__init__\(\) takes 1 positional": "`Deck.__init__` takes no cards, since it "
    "makes its own. A hand's __init__ has to set up _cards itself.",
}
_HELPER = "type_of"  # Of the starter's test2b.py.
_USES_NOTHING = re.compile(r"\b(classify|sort|shuffle) *\( *\) *[.\[]")
_NOT_IN_THIS_PYTHON = re.compile(r"(?:cannot import name '\w+' from|: module) '(\w+)'")


def cause(problem: Problem) -> str:
    return _KINDS[problem.kind][1] if problem.kind in _KINDS else problem.text.rstrip(".")


def _meaning(problem: Problem, code: str) -> str:
    """`code` is the line that failed."""
    if "'NoneType' object" in problem.text and (call := _USES_NOTHING.search(code)):
        return f"`{call[1]}()` returns nothing, so there is no result to use."
    for pattern, meaning in _MEANINGS.items():
        if found := re.match(pattern, problem.text):
            return found.expand(meaning)
    return ""


def _own_place(problem: Problem, source: Source) -> Place | None:
    """The innermost of this file's lines, but not one of the starter's helper that it calls."""
    places = [place for place in problem.stack if place.file == source.name]
    original = starter("test2b")
    for place in places:
        is_original = source.lines[place.line - 1] in original.lines
        if not (is_original and getattr(source.function_at(place.line), "name", "") == _HELPER):
            return place
    return places[0] if places else None


def finding(
    problem: Problem, source: Source, before: str = "", after: str = "", within: str = ""
) -> Finding:
    """Place a problem in the file that is being judged. It may have shown itself in another.

    If none of the student's lines was running, the place is the definition named `within`.
    """
    topic = _TOPICS.get(problem.kind, f"Crashes with {problem.name}")
    topic = _KINDS[problem.kind][0] if problem.kind in _KINDS else topic
    stack, place = list(problem.stack), _own_place(problem, source)
    file, line = place or (stack[0] if stack else (source.name, source.line_of(within)))
    leads_to = called_from = ""
    if place and place != stack[0]:
        leads_to = (
            f"That happens in {stack[0].file}, line {stack[0].line}, which this line leads to."
        )
    elif len(stack) > 1 and stack[1] != stack[0]:
        called_from = f"It was called from {stack[1].file}, line {stack[1].line}."
    code = source.lines[place.line - 1].partition("#")[0] if place else ""
    where = f"{file}, line {line}" if line else file
    pieces = [before, f"{where}: {cause(problem)}.", _meaning(problem, code), leads_to]
    message = " ".join(filter(None, [*pieces, *problem.values, called_from, after]))
    found = Finding(topic, message, kind=Kind.CRASH, urgent=True, file=file, line=line)
    return replace(found, crash=problem.evidence)


def may_work_elsewhere(problem: Problem) -> str | None:
    """Say why code that fails here may work on the student's own machine, if it may."""
    where = "".join(f"{place.file}, line {place.line}: " for place in problem.stack[:1])
    newer = _NOT_IN_THIS_PYTHON.search(problem.text)
    if newer and newer[1] in sys.stdlib_module_names:
        return f"{where}{cause(problem)}. It was checked on {PYTHON}, and may work on another."
    if problem.text.startswith("ModuleNotFoundError"):
        return f"{where}{cause(problem)}. The checker has only the standard library of {PYTHON}."
    if problem.kind in ("process", "unsupported"):
        return f"{where}{cause(problem)}."
    return None


def on_import(verdict: Verdict, source: Source, problems: Sequence[Problem]) -> None:
    """Charge for the first thing that goes wrong when the file is merely imported."""
    for problem in problems[:1]:
        after = f"This happens as soon as {source.name} is imported."
        if problem.kind in ("input", "exit"):
            after += ' A demonstration belongs under: if __name__ == "__main__":'
        found = finding(problem, source, after=after)
        if problem.kind == "error" and not may_work_elsewhere(problem):
            verdict.crashed(source.name, problem, found)
            verdict.stood_in(source.name)
        else:
            verdict.charge(Rule.INTERRUPTED, found)


def cut_short(verdict: Verdict, source: Source, seen: Seen) -> None:
    """The probe never reported on this part. If it met an error of its own, nothing is known."""
    problem = seen.cut_short or Problem("died")
    if problem.kind == "error" and not problem.stack:
        verdict.followed = False
    else:
        found = finding(problem, source, "The check could not get past")
        verdict.crashed(source.name, problem, found)
