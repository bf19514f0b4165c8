"""What keeps Python from loading a file: its encoding, its syntax, or what it imports."""

import re
import sys
from dataclasses import replace

from pokerlab.assignment.rubric import REQUIRED
from pokerlab.checker.analysis.problems import PYTHON, describe
from pokerlab.checker.feedback import crashes
from pokerlab.checker.feedback.explained import Explained, waiting
from pokerlab.checker.findings import Finding, Kind
from pokerlab.checker.judges.faults import Fault, FaultKind
from pokerlab.checker.judges.running import judge_import
from pokerlab.checker.probe.protocol import Problem
from pokerlab.checker.probe.trees import imports_by
from pokerlab.checker.reading import roles
from pokerlab.checker.reading.source import Source, Sources, syntax_error
from pokerlab.checker.running.observer import Seen

_OTHER_FORMATS = {
    "{\\rtf": "RTF",
    "PK\3\4": "a Word file or a zip",
    "%PDF": "PDF",
    "<!DOCTYPE": "a web page",
    "<html": "a web page",
}
_NEEDS_A_NEWER_PYTHON = (
    f"A newer Python accepts this, so it costs no points, but {PYTHON} does not."
)


def before_running(module: str, sources: Sources) -> Explained | None:
    source = sources[module]
    for start, kind in _OTHER_FORMATS.items():
        if source.text.startswith(start):
            message = f"the file is saved as {kind}, not as plain text. Save it from your editor."
            return _stopping(module, Finding("Not saved as plain text", message), source.name)
    # Some versions read past such bytes in a comment, but only in a file that is imported.
    if source.saved_as and (module == "test3" or syntax_error(source.saved_as)):
        message = "Python cannot read this file as it was saved. Save it as UTF-8."
        fault = _stopping(module, Finding("Not saved as UTF-8", message), source.name)
        return fault._replace(is_for_review=True)
    if source.error or source.portable != source.text:
        return _syntax_error(module, sources)
    return _import_of_the_wrong_file(module, sources)


def on_import(module: str, source: Source, seen: Seen) -> Explained | None:
    """Give the first thing that went wrong as the file was imported."""
    if module in seen.bad_hints:
        return _bad_type_hint(module, source, seen.bad_hints[module])
    faults = judge_import(module, source, seen.imports.get(module, []))
    return next((crashes.on_import(module, fault) for fault in faults), None)


def _stopping(module: str, finding: Finding, file: str, line: int | None = None) -> Explained:
    finding = replace(finding, kind=Kind.CRASH, urgent=True).at(file, line)
    return Explained(module, finding, blocks=True, stops=True)


def _syntax_error(module: str, sources: Sources) -> Explained:
    from pokerlab.checker.feedback import syntax  # A right submission pays nothing for it.

    source = sources[module]
    error = syntax_error(source.text)
    assert error
    finding = syntax.explain(module, sources, error)
    if source.error and source.error.lineno == error.lineno:
        return Explained(module, finding, blocks=True, stops=True)
    message = f"{finding.message} {_NEEDS_A_NEWER_PYTHON}"
    finding = replace(finding, topic="Needs a newer Python", message=message, edit=None)
    return Explained(module, replace(finding, kind=Kind.NOTE), blocks=True)


def _bad_type_hint(module: str, source: Source, problem: Problem) -> Explained:
    names_a_class = any(source.line_of(name) for name in re.findall(r"'(\w+)'", problem.text))
    if names_a_class:  # As in `other: Card` inside Card, which Python 3.14 allows.
        fault = crashes.crash(
            module,
            Fault(FaultKind.IMPORT_FAILS, module, source, problem=problem),
            after=_NEEDS_A_NEWER_PYTHON,
        )
        finding = replace(fault.finding, topic="Needs a newer Python", kind=Kind.NOTE)
        return Explained(module, finding, blocks=True)
    line = problem.stack[0].line if problem.stack else None
    message = f"{PYTHON} stops at a type hint: {describe(problem)}. {problem.suggestion}".strip()
    finding = Finding("A type hint fails", message, caret=problem.caret or None)
    return _stopping(module, finding, source.name, line)._replace(is_for_review=True)


def _import_of_the_wrong_file(module: str, sources: Sources) -> Explained | None:
    """Find an import that fails in plain Python, though the probe would find a renamed file."""
    source = sources[module]
    stems = set(map(roles.stem_of, sources.values()))
    imports = [(node, one) for node in source.tree.body for one in imports_by(node) if one.path]
    for statement, (path, _) in imports:
        name = path[0]
        if name in sources and name in sys.stdlib_module_names:
            message = (
                f"this imports your own {name}.py, which hides Python's module of that name. "
                f"Rename or delete your {name}.py. It costs no points."
            )
            finding = Finding("File hides a standard module", message, urgent=True, kind=Kind.NOTE)
            return Explained(module, finding.at(source.name, statement.lineno), blocks=True)
        if name in REQUIRED and name not in stems:
            if name not in sources:
                return waiting(module, f"{name}.py")._replace(stops=True)
            message = (
                f"ModuleNotFoundError: No module named '{name}'. Your file is named "
                f"{sources[name].name}, and not {name}.py."
            )
            finding = Finding("Imports a file by the wrong name", message)
            return _stopping(module, finding, source.name, statement.lineno)
    return None
