"""The ranking of poker hands: every distinct five-card hand, from the best to the worst."""

import functools
from enum import IntEnum
from itertools import combinations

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


@functools.cache
def kinds() -> list[tuple[Category, Ranks]]:
    """List the 7,462 kinds of hand, best first, each with its ranks in order of importance."""
    ranks = range(12, -1, -1)
    others = {a: [b for b in ranks if b != a] for a in ranks}
    straights = [tuple(rank % 13 for rank in range(top, top - 5, -1)) for top in range(12, 2, -1)]
    in_a_row = {tuple(sorted(straight, reverse=True)) for straight in straights}
    unrelated = [five for five in combinations(ranks, 5) if five not in in_a_row]
    ladder: dict[Category, list[Ranks]] = {
        Category.ROYAL_FLUSH: straights[:1],
        Category.STRAIGHT_FLUSH: straights[1:],
        Category.FOUR_OF_A_KIND: [(a, a, a, a, b) for a in ranks for b in others[a]],
        Category.FULL_HOUSE: [(a, a, a, b, b) for a in ranks for b in others[a]],
        Category.FLUSH: [*unrelated],
        Category.STRAIGHT: straights,
        Category.THREE_OF_A_KIND: [
            (a, a, a, b, c) for a in ranks for b, c in combinations(others[a], 2)
        ],
        Category.TWO_PAIR: [
            (a, a, b, b, c) for a, b in combinations(ranks, 2) for c in others[a] if c != b
        ],
        Category.ONE_PAIR: [
            (a, a, b, c, d) for a in ranks for b, c, d in combinations(others[a], 3)
        ],
        Category.NO_PAIR: [*unrelated],
    }
    return [(category, five) for category, rung in ladder.items() for five in rung]


def category_of(score: int) -> Category:
    return kinds()[score - 1][0]
