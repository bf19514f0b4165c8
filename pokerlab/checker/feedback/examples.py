"""Showing a finding: the student's own line, and a counterexample as a test to paste."""

import re
from dataclasses import replace

from pokerlab.checker.findings import Finding, Kind, Report
from pokerlab.checker.observer import Seen
from pokerlab.checker.probe.values import clipped
from pokerlab.checker.source import LONGEST_LINE, Sources


def with_code(report: Report, sources: Sources, library: Seen) -> Report:
    """Add the student's own line to each finding with a place, and a test to each with a hand."""
    by_name = {source.name: source.lines for source in sources.values()}

    def complete(finding: Finding) -> Finding:
        lines = by_name.get(finding.file or "", [])
        is_there = finding.line and finding.line <= len(lines)
        code = clipped(lines[finding.line - 1], LONGEST_LINE) if finding.line and is_there else None
        return replace(finding, code=code, paste=_as_a_test(finding, sources, library))

    parts = [replace(part, findings=list(map(complete, part.findings))) for part in report.parts]
    return replace(report, parts=parts)


def _as_a_test(finding: Finding, sources: Sources, library: Seen) -> str | None:
    """Write a counterexample in the manner of the student's test2b.py."""
    tests = sources["test2b"].code.replace(" . ", ".") if "test2b" in sources else ""
    if (
        not finding.hand
        or finding.kind != Kind.WRONG
        or not library.hand
        or any(own.module == "card" for own in library.own_names.values())
    ):
        return None
    if str(finding.expected) not in tests and not re.search(r"import (\*|constants)", tests):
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
