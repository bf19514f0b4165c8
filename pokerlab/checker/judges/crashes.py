"""Putting into words whatever stopped a student's code."""

import re
import sys
from collections.abc import Sequence
from dataclasses import replace

from pokerlab.assignment.rubric import Rule
from pokerlab.checker.findings import Finding
from pokerlab.checker.judges.verdict import Verdict
from pokerlab.checker.observer import Seen
from pokerlab.checker.probe.protocol import Problem
from pokerlab.checker.source import Source

PYTHON = "Python {}.{}".format(*sys.version_info)

# Kind: the topic, and what to tell the student.
_KINDS = {
    "input": ("Calls input()", "input() waits for someone to type, and the checker cannot"),
    "exit": ("Calls exit()", "exit() ends the whole program here"),
    "process": ("Starts another program", "this starts another program, which the checker cannot"),
    "time": ("Endless loop", "the code was still running when time ran out"),
    "waiting": ("Endless loop", "the code waits, or sleeps, and does not go on"),
    "output": ("Endless loop", "the code prints without stopping"),
    "memory": ("Runaway memory", "the code ran out of memory"),
    "died": ("Ends Python", "Python ended abruptly, or one operation never finished"),
}
_HINTS = {
    r"the code (was still|prints)": "Does a loop never end?",
    r"the code ran out": "Does a list keep growing?",
    r"NameError": "Check its spelling, and that it is imported or defined first.",
    r"ModuleNotFoundError": "Only Python's own modules and your files, spelled exactly, will do.",
    r"IndexError: list index": "Places are counted from 0, so the fifth is [4].",
    r".*(empty|no cards left)": "A deck has only 52 cards.",
    r"RecursionError": "A function keeps calling itself.",
}
_NOT_IN_THIS_PYTHON = re.compile(r"(?:cannot import name '\w+' from|: module) '(\w+)'")


def cause(problem: Problem) -> str:
    return _KINDS[problem.kind][1] if problem.kind in _KINDS else problem.text.rstrip(".")


def finding(problem: Problem, file: str, before: str = "", after: str = "") -> Finding:
    """Place a problem in the file that is being judged. It may have shown itself in another."""
    topic = _KINDS.get(problem.kind, [f"Crashes with {problem.text.partition(':')[0]}"])[0]
    text = cause(problem)
    hint = next((hint for start, hint in _HINTS.items() if re.match(start, text)), "")
    stack = list(problem.stack)
    place = next((place for place in stack if place.file == file), stack[0] if stack else None)
    other = ""
    if place and place != stack[0]:
        other = f"That happens in {stack[0].file}, line {stack[0].line}, which this line leads to."
    elif len(stack) > 1:
        other = f"It was called from {stack[1].file}, line {stack[1].line}."
    where = f"{place.file}, line {place.line}" if place else file
    message = " ".join(filter(None, [before, f"{where}: {text}.", other, hint, after]))
    return Finding(topic, message, file=place and place.file, line=place and place.line)


def needs_a_person(problem: Problem) -> str | None:
    """Say why code that fails here may work on the student's own machine, if it may."""
    where = "".join(f"{place.file}, line {place.line}: " for place in problem.stack[:1])
    newer = _NOT_IN_THIS_PYTHON.search(problem.text)
    if newer and newer[1] in sys.stdlib_module_names:
        return f"{where}{cause(problem)}. It was checked on {PYTHON}, and may work on another."
    if problem.text.startswith("ModuleNotFoundError"):
        return f"{where}{cause(problem)}. The checker has only the standard library of {PYTHON}."
    if problem.kind == "process" or "the checker has no" in problem.text:
        return f"{where}{cause(problem)}."
    return None


def on_import(verdict: Verdict, source: Source, problems: Sequence[Problem]) -> None:
    """Charge for the first thing that goes wrong when the file is merely read or imported."""
    if error := source.error:
        line = error.lineno and min(error.lineno, len(source.lines))
        message = (
            f"{source.name}{f', line {line}' if line else ''}: {type(error).__name__}: "
            f"{error.msg.rstrip('.')}. {PYTHON} cannot run any of the file until this is mended. "
            "If that line looks right, look at the one before it. What it cannot read was "
            "set aside."
        )
        verdict.breaks(
            source.name, Finding("Syntax error", message, urgent=True, file=source.name, line=line)
        )
        verdict.review.append(f"{PYTHON} cannot read {source.name}, and no small edit mends it.")
        return
    for problem in problems[:1]:
        after = f"This happens as soon as {source.name} is imported."
        if problem.kind in ("input", "exit"):
            after += ' A demonstration belongs under: if __name__ == "__main__":'
        found = replace(finding(problem, source.name, after=after), urgent=True)
        if problem.kind == "error" and not needs_a_person(problem):
            verdict.breaks(source.name, found)
        else:
            verdict.charge(Rule.INTERRUPTED, found)
            verdict.runs &= problem.kind == "input" or bool(needs_a_person(problem))


def cut_short(file: str, seen: Seen) -> Finding:
    return finding(seen.cut_short or Problem("died"), file, "The check could not get past")
