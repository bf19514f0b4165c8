"""Completing a finding: the student's own line, Python's warnings, and a test to paste."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from pokerlab.assignment.settings import Assignment
from pokerlab.checker import roles
from pokerlab.checker.feedback.presentation import Placed
from pokerlab.checker.findings import Finding, Kind
from pokerlab.checker.observer import Seen
from pokerlab.checker.probe.values import clipped
from pokerlab.checker.source import LONGEST_LINE, Source, Sources, part_of


def completed(
    placed: Sequence[Placed], sources: Sources, library: Seen, assignment: Assignment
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
        yield part, replace(finding, paste=_as_a_test(finding, sources, library))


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


def _as_a_test(finding: Finding, sources: Sources, library: Seen) -> str | None:
    """Write a counterexample in the manner of the student's test2b.py."""
    tests = sources["test2b"].code.replace(" . ", ".") if "test2b" in sources else ""
    if (
        not finding.hand
        or finding.kind not in (Kind.WRONG, Kind.GAP)
        or not library.hand
        or any(own.module == "card" for own in library.own_names.values())
    ):
        return None
    imports = sources["test2b"].imports if "test2b" in sources else []
    has_every_name = any(
        names == ["*"] or (path, names) == (["constants"], []) for path, names in imports
    )
    if str(finding.expected) not in tests and not has_every_name:
        return None  # The name might not be defined there.
    prefix = re.search(r"\b(\w+\.)(?:FULL_HOUSE|FOUR_OF_A_KIND|ONE_PAIR)\b", tests)
    expected = f"{prefix[1] if prefix else ''}{finding.expected}"
    if expected.endswith("TWO_PAIR") and "TWO_PAIRS" in tests:
        expected += "S"

    def check(got: str) -> str:
        is_pytest = "def test" in tests and "TestCase" not in tests
        return (
            f"assert {got} == {expected}" if is_pytest else f"self.assertEqual({got}, {expected})"
        )

    if "def type_of ( text" in tests:
        return check(f'type_of("{finding.hand}")')
    module = {
        name: found[1] if (found := re.search(rf"\b(\w+\.){name} \(", tests)) else ""
        for name in ("Card", "PokerHand")
    }
    ranks = {"J": "11", "Q": "12", "K": "13", "A": "14"}
    cards = ", ".join(
        f'{module["Card"]}Card({ranks.get(w[:-1], w[:-1])}, "{w[-1]}")'
        for w in finding.hand.split()
    )
    make = f"hand = {module['PokerHand']}{library.hand.name}([{cards}])"
    return f"{make}; hand.{library.hand.method}(); {check(f'hand.{library.hand.attribute}')}"
