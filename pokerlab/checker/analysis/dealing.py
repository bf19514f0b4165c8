"""What a run of test3.py shows: how its hands were dealt, and whether it printed their counts."""

import functools
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from pokerlab.checker.analysis.printout import Table, labelled_numbers, tables
from pokerlab.checker.probe.protocol import HANDS, ScriptSeen
from pokerlab.frequencies import NAMES
from pokerlab.ranking import Category

HAND_SIZE = 5
HANDS_IN_A_ROUND = 5
CARDS_IN_A_ROUND = HAND_SIZE * HANDS_IN_A_ROUND
_WEIGHT_OF_A_RIGHT_COUNT = 2  # Against 1 for a name that has any number beside it.


class PrintedCounts(NamedTuple):
    printed: Table  # The numbers beside each type's name.
    actual: Counter[Category]  # How many hands were given each type.
    hands: int  # How many hands those counts are of.

    @property
    def wrong(self) -> list[Category]:
        return [kind for kind in NAMES if self.actual[kind] not in self.printed.get(kind, ())]

    @property
    def has_every_count(self) -> bool:
        """All nine counts are there, though perhaps beside the wrong names."""
        numbers = set().union(*self.printed.values())
        return all(self.actual[kind] in numbers for kind in NAMES)


def rounds(hands: Sequence[str]) -> list[set[str]]:
    """Give the cards of each five hands. With a wrong total, it is not known where a deck ends."""
    if len(hands) % HANDS:
        return []
    starts = range(0, HANDS, HANDS_IN_A_ROUND)
    return [set("".join(hands[start : start + HANDS_IN_A_ROUND])) for start in starts]


@functools.lru_cache(4)  # It is slow, and is asked several times about one run.
def is_dealt_in_rounds(hands: Sequence[str]) -> bool:
    """Say whether every new deck gave five hands of five cards."""
    dealt = rounds(hands)
    # Two shuffled decks share about 12 of their first 25 cards, and almost never none.
    reuses_decks = sum(one.isdisjoint(other) for one, other in pairwise(dealt)) > len(dealt) / 4
    return (
        set(map(len, hands)) == {HAND_SIZE}
        and all(len(cards) == CARDS_IN_A_ROUND for cards in dealt)
        and not reuses_decks
    )


def is_shuffled(hands: Sequence[str]) -> bool:
    """A mistake in dealing may give the same hand five times in a round, so count by rounds."""
    return len(set(hands[:HANDS])) > len(hands[:HANDS]) / HANDS_IN_A_ROUND / 2


@functools.lru_cache(4)
def printed_counts(script: ScriptSeen) -> PrintedCounts:
    """A script that does the whole job twice is right to print the counts of the first time."""
    found = list(tables(script.output))
    spans = dict.fromkeys([script.types, script.types[:HANDS]])
    return min((_best_table(found, types) for types in spans), key=_mistakes)


def _mistakes(counts: PrintedCounts) -> int:
    return len(counts.wrong)


def _fit(counts: PrintedCounts) -> int:
    """Rate a table as the script's own. Stray lines of output have few names with numbers."""
    right = len(NAMES) - len(counts.wrong)
    return len(counts.printed) + _WEIGHT_OF_A_RIGHT_COUNT * right


def _best_table(found: list[list[Table]], types: str) -> PrintedCounts:
    actual = Counter({kind: types.count(str(kind.value)) for kind in NAMES})
    candidates = [
        min((PrintedCounts(table, actual, len(types)) for table in ways), key=_mistakes)
        for ways in found or [[{}]]
    ]
    # True counts beside the wrong names are a fault even if another table has them right.
    complete = [one for one in candidates if one.has_every_count and len(types) == HANDS]
    return max(complete, key=_mistakes) if complete else max(candidates, key=_fit)


def has_own_labels(script: ScriptSeen, counts: PrintedCounts) -> bool:
    """Say whether the counts that seem to be missing are printed beside some other words."""
    wrong = counts.wrong
    if not wrong or counts.hands != HANDS or any(counts.printed.get(kind) for kind in wrong):
        return False
    return {counts.actual[kind] for kind in wrong} <= labelled_numbers(script.output)
