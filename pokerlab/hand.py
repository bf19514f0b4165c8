"""A hand that can be compared with others and described in words."""

from __future__ import annotations

import functools
from collections.abc import Iterable, Sequence
from itertools import combinations

from pokerlab.cards import RANK_WORDS, Card
from pokerlab.evaluator import evaluate
from pokerlab.notation import parse_cards
from pokerlab.ranking import Category, category_of, kinds

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import SupportsIndex

# {0} to {4} are the ranks of the best five cards, most important first. {many[0]} is a plural.
_WORDING = {
    Category.ROYAL_FLUSH: "royal flush",
    Category.STRAIGHT_FLUSH: "straight flush, {0} high",
    Category.FOUR_OF_A_KIND: "four of a kind, {many[0]}, {4} kicker",
    Category.FULL_HOUSE: "full house, {many[0]} over {many[3]}",
    Category.FLUSH: "flush, {0} high, then {1}, {2}, {3}, {4}",
    Category.STRAIGHT: "straight, {0} high",
    Category.THREE_OF_A_KIND: "three of a kind, {many[0]}, {3} and {4} kickers",
    Category.TWO_PAIR: "two pairs, {many[0]} and {many[2]}, {4} kicker",
    Category.ONE_PAIR: "one pair, {many[0]}, {2}, {3} and {4} kickers",
    Category.NO_PAIR: "no pair, {0} high, then {1}, {2}, {3}, {4}",
}


@functools.total_ordering
class Hand:
    """The best five of 5, 6 or 7 cards. Stronger is greater, and suits never break a tie.

    >>> hand = Hand("4c Kd 2s As 4h Ks 9d")
    >>> print(hand)
    two pairs, kings and fours, ace kicker
    >>> hand
    Hand("Kd Ks 4c 4h As")
    >>> hand.category > Category.ONE_PAIR
    True
    """

    def __init__(self, cards: str | Iterable[SupportsIndex]) -> None:
        self._dealt = parse_cards(cards) if isinstance(cards, str) else list(map(Card, cards))
        self._score = evaluate(self._dealt)

    @property
    def category(self) -> Category:
        return category_of(self._score)

    @property
    def cards(self) -> tuple[Card, ...]:
        """The best five, most important first."""
        _, ranks = kinds()[self._score - 1]
        best = next(five for five in combinations(self._dealt, 5) if evaluate(five) == self._score)
        return tuple(sorted(best, key=lambda card: ranks.index(card.rank)))

    def __eq__(self, other: object) -> bool:
        return self._score == other._score if isinstance(other, Hand) else NotImplemented

    def __lt__(self, other: Hand) -> bool:
        return self._score > other._score if isinstance(other, Hand) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._score)

    def __str__(self) -> str:
        words = [RANK_WORDS[card.rank] for card in self.cards]
        plurals = ["sixes" if word == "six" else word + "s" for word in words]
        return _WORDING[self.category].format(*words, many=plurals)

    def __repr__(self) -> str:
        return f'Hand("{" ".join(map(str, self.cards))}")'


def places(hands: Sequence[Hand]) -> list[int]:
    """Rank the hands from 1. Tied hands share a place, and the next is skipped: 1, 1, 3."""
    return [1 + sum(other > hand for other in hands) for hand in hands]


def verdict(winners: Sequence[int], hand: Hand) -> str:
    """Name the winning players, by number, in a sentence."""
    if len(winners) == 1:
        return f"Player {winners[0]} wins with {hand}."
    return f"Players {', '.join(map(str, winners[:-1]))} and {winners[-1]} tie with {hand}."
