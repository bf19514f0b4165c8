"""Telling a program that is wrong from one that works in a way which the checker cannot follow."""

import re
from dataclasses import replace

from pokerlab.assignment.rubric import WRITTEN
from pokerlab.assignment.vocabulary import NAMED
from pokerlab.checker.findings import Finding, Report
from pokerlab.checker.jobs import Runs
from pokerlab.checker.judges.answers import sort_out
from pokerlab.checker.judges.comparisons import SYMBOLS, wrong_pairs
from pokerlab.checker.judges.remarks import without_remarks
from pokerlab.checker.observer import Seen
from pokerlab.checker.probe.protocol import LIBRARY
from pokerlab.checker.source import Sources
from pokerlab.ranking import Category


def unfollowed(sources: Sources, runs: Runs) -> list[str]:
    """List the parts in which the checker saw nothing work, though the student's own files do."""
    seen = runs.observe(sources)
    library = seen[LIBRARY]

    def works_alone(task: str) -> bool:
        """Its tests pass with nothing stood in for."""
        if task not in seen or library.stopped:
            return False
        plain = runs.observe(sources, [task], plain=True)[task]
        if plain.problems() or any(plain.imports.values()):
            return False
        code = without_remarks(sources[task].text).lower()
        # Tests of a program that is only begun pass too, but are few, and name few of the types.
        named = {found.lastgroup for found in re.finditer(NAMED, code)}
        many = plain.suite and max(len(plain.suite.tests), code.count("assert")) >= 10
        thorough = task == "test2a" or len(named) >= 4 or bool(many)
        return bool(plain.suite and plain.suite.tests) and "assert" in code and thorough

    card, hand = library.card, library.hand
    no_cards = "card" in sources and (not card or not card.found or card.init)
    if no_cards and works_alone("test2b" if "test2b" in seen else "test2a"):
        return list(WRITTEN)
    if "pokerhand" in sources and (not hand or not hand.found or hand.init or _is_mute(library)):
        return ["pokerhand", "test2b", "test3"] if works_alone("test2b") else []

    # The classes are right, so whatever stands in for them should make no difference.
    misses, habitual, _ = sort_out(library)
    compares = card and not any(wrong_pairs(name, card, library.job.pairs) for name in SYMBOLS)
    if library.problems() or misses or habitual or not compares:
        return []
    return [
        task for task, run in seen.items() if task != LIBRARY and _fails(run) and works_alone(task)
    ]


def _is_mute(library: Seen) -> bool:
    """No hand at all was given a type, or the types have names that mean nothing here."""
    misses, _, tried = sort_out(library)
    if misses and library.constants and len(library.constants.missing) > 4:
        return True
    return len(misses) >= sum(tried.values()) and not any(
        m.answer in Category.__members__ for m in misses
    )


def _fails(run: Seen) -> bool:
    return bool(run.problems()) and len(run.noticed) < len(run.job.faults)


def set_aside(report: Report, names: list[str]) -> Report:
    """Make no claim about these parts, and ask for a person."""
    names = [part.name for part in report.parts if part.name in names]
    if not names:
        return report
    message = (
        "Your own tests pass, but the checker cannot follow how, so this part has no "
        "score yet. Ask your teacher to look at it, or use the handout's names and signatures."
    )
    note = [Finding("Not followed", message, urgent=True)]
    parts = [
        replace(p, score=0, findings=note, checklist={}) if p.name in names else p
        for p in report.parts
    ]
    reason = (
        "The program works by its own tests, but the checker could not follow it. A person must "
        f"score: {', '.join(names)}."
    )
    return Report(parts, [reason], runs=True, provisional=True)
