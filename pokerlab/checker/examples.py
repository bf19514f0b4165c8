"""Showing a finding: the student's own line, and a counterexample as a test to paste."""

import re
from collections.abc import Mapping
from dataclasses import replace

from pokerlab.checker.findings import Finding, Report
from pokerlab.checker.observer import Seen
from pokerlab.checker.scoring import part_of
from pokerlab.checker.source import Sources


def with_places(report: Report, sources: Sources, lines: Mapping[str, int]) -> Report:
    """Point a part's first fault to the line that mending found, given by module."""
    for module, line in lines.items():
        for part in (part for part in report.parts if part.name == part_of(module)):
            for number, finding in enumerate(part.findings):
                if not finding.topic.startswith("A slip"):
                    if finding.line != line:
                        message = (
                            f"{finding.message} Look at line {line} of {sources[module].name}."
                        )
                        part.findings[number] = replace(
                            finding, message=message, file=sources[module].name, line=line
                        )
                    break
    return report


def with_code(report: Report, sources: Sources, library: Seen) -> Report:
    """Add the student's own line to each finding with a place, and a test to each with a hand."""
    by_name = {source.name: source.lines for source in sources.values()}

    def complete(finding: Finding) -> Finding:
        lines = by_name.get(finding.file or "", [])
        code = (
            lines[finding.line - 1][:300] if finding.line and finding.line <= len(lines) else None
        )
        return replace(finding, code=code, paste=_as_a_test(finding, sources, library))

    parts = [replace(part, findings=list(map(complete, part.findings))) for part in report.parts]
    return replace(report, parts=parts)


def _as_a_test(finding: Finding, sources: Sources, library: Seen) -> str | None:
    """Write a counterexample in the manner of the student's test2b.py."""
    tests = sources["test2b"].text if "test2b" in sources else ""
    if (
        not finding.hand
        or not library.hand
        or any(own.module == "card" for own in library.own_names.values())
    ):
        return None
    prefix = re.search(r"\b(\w+\.)(?:FULL_HOUSE|FOUR_OF_A_KIND|ONE_PAIR)\b", tests)
    expected = f"{prefix[1] if prefix else ''}{finding.expected}"
    if expected.endswith("TWO_PAIR") and "TWO_PAIRS" in tests:
        expected += "S"

    def check(got: str) -> str:
        plain = "def test" in tests and "TestCase" not in tests
        return f"assert {got} == {expected}" if plain else f"self.assertEqual({got}, {expected})"

    if "def type_of(text" in tests:
        return check(f'type_of("{finding.hand}")')
    module = {
        name: found[1] if (found := re.search(rf"\b(\w+\.){name}\(", tests)) else ""
        for name in ("Card", "PokerHand")
    }
    name = library.own_names["PokerHand"].own if "PokerHand" in library.own_names else "PokerHand"
    ranks = {"J": "11", "Q": "12", "K": "13", "A": "14"}
    cards = ", ".join(
        f'{module["Card"]}Card({ranks.get(w[:-1], w[:-1])}, "{w[-1]}")'
        for w in finding.hand.split()
    )
    make = f"hand = {module['PokerHand']}{name}([{cards}])"
    return f"{make}; hand.{library.hand.method}(); {check(f'hand.{library.hand.attribute}')}"
