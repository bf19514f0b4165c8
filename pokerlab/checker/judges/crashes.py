"""Putting into words whatever stopped a student's code."""

import re

from pokerlab.checker.findings import Finding
from pokerlab.checker.observer import Seen
from pokerlab.checker.probe.watch import Problem
from pokerlab.checker.source import Source

# Kind: the topic, and what to tell the student.
_KINDS = {
    "input": ("Calls input()", "input() waits for someone to type, and the checker cannot."),
    "exit": ("Calls exit()", "exit() ends the whole program here. Use return, or remove it."),
    "process": ("Starts another program", "this starts another program, which is not allowed."),
    "time": (
        "Endless loop",
        "the code was still running when time ran out. Does a loop never end?",
    ),
    "waiting": ("Endless loop", "the code waits, or sleeps, and does not go on."),
    "output": ("Endless loop", "the code prints without stopping. Does a loop never end?"),
    "memory": ("Runaway memory", "the code ran out of memory. Does a list keep growing?"),
    "died": ("Ends Python", "Python ended abruptly, or one operation never finished."),
}
_HINTS = {
    r"NameError: name '[A-Z_]+'": "Is it misspelled, or is `from constants import *` missing?",
    r"NameError": "Check its spelling, and that it is imported or defined first.",
    r"ModuleNotFoundError": "Only Python's own modules and your files, spelled exactly, will do.",
    r"ImportError: attempted relative": "Import your files without a dot: from card import Card",
    r"IndexError: list index": "Places are counted from 0, so the fifth is [4].",
    r".*(empty|no cards left)": "A deck has only 52 cards.",
    r".*no attribute 'classify'": "Is it spelled so, and indented inside the class?",
    r".*(__init__\(\) takes|takes no arg)": "Check the spelling and parameters of __init__.",
    r"RecursionError": "A function keeps calling itself.",
}


def explain(problem: Problem, file: str) -> tuple[str, str]:
    """Return a topic and a sentence. `file` is blamed if the problem names none."""
    where = f"{problem['file']}, line {problem['line']}" if problem["file"] else file
    if problem["kind"] in _KINDS:
        topic, sentence = _KINDS[problem["kind"]]
        return topic, f"{where}: {sentence}"
    text = problem["text"]
    hint = next((f" {hint}" for start, hint in _HINTS.items() if re.match(start, text)), "")
    return f"Crashes with {text.partition(':')[0]}", f"{where}: {text.rstrip('.')}.{hint}"


def finding(problem: Problem, file: str, before: str = "", after: str = "") -> Finding:
    topic, sentence = explain(problem, file)
    return Finding(topic, f"{before} {sentence} {after}".strip())


def unreadable(module: str, source: Source | None) -> Finding | None:
    """Say why a file cannot be judged at all, if it cannot."""
    if source is None:
        return Finding(
            f"No {module}.py", f"There is no {module}.py, so this part cannot be checked."
        )
    if error := source.error:
        where = f"{source.name}, line {error.lineno}" if error.lineno else source.name
        message = (
            f"{where}: {type(error).__name__}: {error.msg.rstrip('.')}. Python cannot run any of "
            "the file until this is mended. If that line looks right, look at the one before it."
        )
        return Finding("Syntax error", message, urgent=True)
    return None


def on_import(source: Source, problems: list[Problem]) -> list[Finding]:
    """Report the first thing that goes wrong when the file is merely imported."""
    for problem in problems[:1]:
        topic, sentence = explain(problem, source.name)
        sentence += f" This happens as soon as {source.name} is imported."
        if not problem["text"].startswith(("Module", "Import", "Name")):
            sentence += ' A demonstration belongs under: if __name__ == "__main__":'
        return [Finding(topic, sentence, urgent=True)]
    return []


def cut_short(source: Source, seen: Seen) -> Finding:
    return finding(seen["cut short"], source.name, "The check could not get past")
