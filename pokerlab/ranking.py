"""The ranking of poker hands: every distinct five-card hand, from the best to the worst."""

import functools
from enum import IntEnum
from itertools import combinations, permutations

from pokerlab.cards import plain


class Category(IntEnum):
    """The types of hand; stronger is greater. Up to 9, the numbers are those of constants.py."""

    NO_PAIR = 1
    ONE_PAIR = 2
    TWO_PAIR = 3
    THREE_OF_A_KIND = 4
    STRAIGHT = 5
    FLUSH = 6
    FULL_HOUSE = 7
    FOUR_OF_A_KIND = 8
    STRAIGHT_FLUSH = 9
    ROYAL_FLUSH = 10

    @classmethod
    def _missing_(cls, value: object) -> "Category | None":
        return next((category for category in cls if category == plain(value)), None)


Ranks = tuple[int, ...]
FLUSHES = (Category.FLUSH, Category.STRAIGHT_FLUSH, Category.ROYAL_FLUSH)
_ACE, _FIVE = 12, 3
_HIGH_TO_LOW = range(_ACE, -1, -1)


@functools.cache
def kinds() -> list[tuple[Category, Ranks]]:
    """List the 7,462 kinds of hand, best first, each with its ranks in order of importance."""
    straights = _straights()
    in_a_row = {tuple(sorted(straight, reverse=True)) for straight in straights}
    unrelated: list[Ranks] = [
        five for five in combinations(_HIGH_TO_LOW, 5) if five not in in_a_row
    ]
    by_category: dict[Category, list[Ranks]] = {
        Category.ROYAL_FLUSH: straights[:1],
        Category.STRAIGHT_FLUSH: straights[1:],
        Category.FOUR_OF_A_KIND: _one_group(4),
        Category.FULL_HOUSE: [(a, a, a, b, b) for a, b in permutations(_HIGH_TO_LOW, 2)],
        Category.FLUSH: unrelated,
        Category.STRAIGHT: straights,
        Category.THREE_OF_A_KIND: _one_group(3),
        Category.TWO_PAIR: _two_pairs(),
        Category.ONE_PAIR: _one_group(2),
        Category.NO_PAIR: unrelated,
    }
    return [(category, five) for category, hands in by_category.items() for five in hands]


def _straights() -> list[Ranks]:
    """List the straights, best first. In the last one, the rank below the deuce is the ace."""
    tops = range(_ACE, _FIVE - 1, -1)
    return [tuple(rank % 13 for rank in range(top, top - 5, -1)) for top in tops]


def _one_group(size: int) -> list[Ranks]:
    """List the hands that have `size` cards of one rank and unmatched kickers, best first."""
    return [
        (rank,) * size + kickers
        for rank in _HIGH_TO_LOW
        for kickers in combinations(_ranks_except(rank), 5 - size)
    ]


def _two_pairs() -> list[Ranks]:
    return [
        (high, high, low, low, kicker)
        for high, low in combinations(_HIGH_TO_LOW, 2)
        for kicker in _ranks_except(high, low)
    ]


def _ranks_except(*used: int) -> list[int]:
    return [rank for rank in _HIGH_TO_LOW if rank not in used]


def category_of(score: int) -> Category:
    return kinds()[score - 1][0]
