"""Completing a finding: the student's own line, Python's warnings, and a test to paste."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from pokerlab.assignment.settings import Assignment
from pokerlab.checker.feedback.presentation import Placed
from pokerlab.checker.findings import Finding, Kind
from pokerlab.checker.probe.values import clipped
from pokerlab.checker.reading import roles
from pokerlab.checker.reading.source import LONGEST_LINE, Source, Sources, part_of

_FROM_THE_STARTER = ("def type_of ( text", "from constants import *", "TestCase")


def completed(
    placed: Sequence[Placed], sources: Sources, assignment: Assignment
) -> Iterator[Placed]:
    placed = list(placed)
    for module in roles.needed(sources, assignment.files):
        for line, words in sources[module].warnings:
            _add_warning(placed, part_of(module), sources[module], line, words)
    by_name = {source.name: source.lines for source in sources.values()}
    for part, finding in placed:
        lines = by_name.get(finding.file or "", [])
        if finding.line and finding.line <= len(lines):
            finding = replace(finding, code=clipped(lines[finding.line - 1], LONGEST_LINE))
        yield part, replace(finding, paste=_as_a_test(finding, sources))


def _add_warning(placed: list[Placed], part: str, source: Source, line: int, words: str) -> None:
    """A warning goes with a finding on its statement, whose cause it often is, or else alone."""
    warning = (
        f"SyntaxWarning: {words}" if words.endswith(("?", ".")) else f"SyntaxWarning: {words}."
    )
    statement = source.statement_at(line)
    for place, (owner, finding) in enumerate(placed):
        if finding.file == source.name and source.statement_at(finding.line or 0) is statement:
            message = f"{finding.message} Python also warns of line {line}: {warning}"
            placed[place] = owner, replace(finding, message=message)
            return
    placed.append((part, Finding("Python warns", warning, kind=Kind.NOTE).at(source.name, line)))


def _as_a_test(finding: Finding, sources: Sources) -> str | None:
    """Write a counterexample as a line for test2b.py, if that still has the starter's helper."""
    tests = sources["test2b"].code if "test2b" in sources else ""
    is_like_the_starter = all(code in tests for code in _FROM_THE_STARTER)
    if finding.hand and finding.kind in (Kind.WRONG, Kind.GAP) and is_like_the_starter:
        return f'self.assertEqual(type_of("{finding.hand}"), {finding.expected})'
    return None
