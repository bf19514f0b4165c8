"""A crash, with all that Python says about it and the values on its line."""

import ast
import re
from dataclasses import replace
from difflib import get_close_matches

from pokerlab.checker.analysis.problems import describe, may_work_elsewhere
from pokerlab.checker.feedback.explained import Explained
from pokerlab.checker.feedback.methods import why_missing
from pokerlab.checker.findings import Finding, Kind
from pokerlab.checker.judges.faults import Fault
from pokerlab.checker.probe.protocol import Place, Problem
from pokerlab.checker.probe.trees import CALLED_AUTOMATICALLY
from pokerlab.checker.reading.source import Source, starter

_TOPICS = {
    "input": "Calls input()",
    "exit": "Calls exit()",
    "process": "Starts another program",
    "time": "Never ends",
    "waiting": "Never ends",
    "output": "Never ends",
    "endless": "Never ends",
    "memory": "Runaway memory",
    "files": "Writes too much",
    "died": "Ends Python",
    "assertion": "A test fails",
    "unsupported": "Not supported",
    "unusable card": "A card does not keep its rank and suit",
}
# What Python says, and what that means here. Each must be true whenever Python says it.
_MEANINGS = {
    r"NameError: name '(\w+)'": r"Nothing named `\1` has been defined or imported at this point.",
    r"UnboundLocalError: .*?'(\w+)'": r"`\1` has no value here: no line of this function "
    r"has set it. To change a variable that is outside the function, first write `global \1`.",
    r"ModuleNotFoundError": "You can import Python's own modules, and your files by their names.",
    r"FileNotFoundError": "Only your .py files are submitted and run. Here, your other files and "
    "folders do not exist.",
    r"RecursionError": "A function keeps calling itself.",
    r".*type object '(\w+)' has no attribute": r"`\1` is the class itself, not one of its objects.",
    r"TypeError: Deck.__init__\(\) takes 1 positional": "`Deck.__init__` takes no cards, since it "
    "makes its own. A hand needs an __init__ that sets up its cards itself.",
}
# A program may wait for Enter, be slow, end with exit() or make useless cards, and raise no error.
_MAY_STILL_RUN = ("input", "time", "exit", "unusable card")
_NO_ATTRIBUTE = re.compile(r"AttributeError: '(\w+)' object has no attribute '(\w+)'")
_STARTERS_HELPER = "type_of"  # In test2b.py.
_RETURN_NOTHING = ("classify", "sort", "shuffle")


def crash(
    module: str, fault: Fault, before: str = "", after: str = "", within: str = ""
) -> Explained:
    """Place a problem in the file that is being checked. It may have shown itself in another.

    If none of the student's lines was running, the place is the definition named `within`.
    """
    source, problem = fault.source, fault.problem
    assert problem
    stack, place = list(problem.stack), _own_place(problem, source)
    file, line = place or (stack[0] if stack else (source.name, source.line_of(within)))
    is_innermost = stack[:1] == [(file, line)]
    leads_to = called_from = ""
    if stack and not is_innermost:
        leads_to = f"That happens in {stack[0].file}, line {stack[0].line}, which this line calls."
    elif len(stack) > 1 and stack[1] != stack[0] and source.function_at(stack[0].line):
        called_from = f"It was called from {stack[1].file}, line {stack[1].line}."
    where = f"{file}, line {line}" if line else file
    sentences = [
        before,
        f"{where}: {describe(problem)}.",
        problem.suggestion or _meaning(problem, source, place),
        leads_to,
        *problem.values,
        called_from,
        after,
    ]
    finding = Finding(
        _TOPICS.get(problem.kind, f"Crashes with {problem.name}"),
        " ".join(filter(None, sentences)),
        urgent=True,
        file=file,
        line=line,
        caret=problem.caret if is_innermost and problem.caret else None,
        kind=Kind.CRASH,
    )
    stops = problem.kind not in _MAY_STILL_RUN and not may_work_elsewhere(problem)
    return Explained(module, finding, blocks=True, stops=stops, crash=problem)


def on_import(module: str, fault: Fault) -> Explained:
    after = f"This happens as soon as {fault.source.name} is imported."
    if fault.problem and fault.problem.kind in ("input", "exit"):
        after += ' Put code that tries it out under: if __name__ == "__main__":'
    return crash(module, fault, after=after)


def of_one_test(fault: Explained) -> Explained:
    """The other tests still run, so it is no root cause."""
    is_a_crash = fault.crash and fault.crash.kind not in ("assertion", "unsupported")
    finding = fault.finding if is_a_crash else replace(fault.finding, kind=Kind.WRONG, urgent=False)
    return fault._replace(finding=finding, stops=False)


def _meaning(problem: Problem, source: Source, place: Place | None) -> str:
    is_outside_functions = (
        place in problem.stack[:1] and place and not source.function_at(place.line)
    )
    if problem.text.startswith("NameError: name 'self'") and is_outside_functions:
        return "`self` exists only inside a method, and this line is not indented into one."
    if "'NoneType' object" in problem.text and (use := _use_of_no_result(source)):
        return use
    if lacking := _NO_ATTRIBUTE.match(problem.text):
        if source.line_of(lacking[2]) and (misplaced := why_missing(lacking[2], source)):
            return misplaced[1]
        return _where_it_is_set(lacking[1], lacking[2], source)
    for pattern, meaning in _MEANINGS.items():
        if found := re.match(pattern, problem.text):
            return found.expand(meaning)
    return ""


def _use_of_no_result(source: Source) -> str:
    """Point to a line that uses the result of a method which is not meant to have one."""
    dropped = {node.value for node in source.nodes if isinstance(node, ast.Expr)}
    for node in source.nodes:
        match node:
            case ast.Call(ast.Attribute(_, name)) if (
                name in _RETURN_NOTHING and node not in dropped
            ):
                return (
                    f"Line {node.lineno} uses the result of `{name}()`, which normally returns "
                    "nothing."
                )
    return ""


def _where_it_is_set(class_name: str, attribute: str, source: Source) -> str:
    """Point to the method that would have given an object the attribute that it lacks."""
    for method in source.methods_of(class_name).values():
        for node in ast.walk(method):
            match node:
                case ast.Attribute(ast.Name("self"), name, ast.Store()) if name == attribute:
                    return (
                        f"Line {node.lineno} sets it, in `{method.name}`.{_if_misspelled(method)}"
                    )
    return ""


def _if_misspelled(method: ast.FunctionDef) -> str:
    for name in get_close_matches(method.name, CALLED_AUTOMATICALLY, n=1):
        if name != method.name:
            return f" A method is called automatically only if it is spelled exactly `{name}`."
    return " That line has not run yet for this object."


def _own_place(problem: Problem, source: Source) -> Place | None:
    """The innermost of this file's lines, but not one of the starter's helper that it calls."""
    places = [place for place in problem.stack if place.file == source.name]
    for place in places:
        function = source.function_at(place.line)
        is_original = source.lines[place.line - 1] in starter("test2b").lines
        if not (is_original and function and function.name == _STARTERS_HELPER):
            return place
    return places[0] if places else None
