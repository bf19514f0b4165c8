"""Which cases a test file covers, and cases as they are listed in a report."""

from collections.abc import Iterable
from itertools import groupby

from pokerlab.assignment.cases import CASES
from pokerlab.checker.running.observer import Seen

CARD_CASES = {
    "lt True": "< where it is true",
    "lt False": "< where it is false",
    "eq True": "== where it is true",
    "eq False": "== where it is false",
    "eq suits": "== on two cards of one rank and different suits",
}


def wrong_expectations(seen: Seen) -> set[str]:
    """List the cases about which an assertion fails although the answer was right."""
    subjects = (failure.subject for failure in seen.suite.failures) if seen.suite else ()
    return {subject.case for subject in subjects if subject and subject.is_answered_rightly}


def covered_cases(seen: Seen) -> set[str]:
    """A case is covered if its test passes on the right answer and fails on a wrong one.

    No other test of the case may expect a wrong answer.
    """
    return seen.detected - wrong_expectations(seen)


def list_cases(names: Iterable[str]) -> str:
    """List cases in the handout's order, and give a type's name alone for all of its shapes.

    >>> list_cases(["FULL_HOUSE x x y y y", "TWO_PAIR x x y z z", "FULL_HOUSE x x x y y"])
    'FULL_HOUSE (2 shapes); TWO_PAIR x x y z z'
    """
    chosen = set(names)
    words = [text for name, text in CARD_CASES.items() if name in chosen]
    for kind, group in groupby(CASES.values(), lambda case: case.type):
        cases = list(group)
        listed = [case.name for case in cases if case.name in chosen]
        is_every_shape = len(listed) == len(cases) > 1 and cases[0].needs_a_test
        words += [f"{kind.name} ({len(cases)} shapes)"] if is_every_shape else listed
    return "; ".join(words)
