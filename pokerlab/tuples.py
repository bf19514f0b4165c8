"""Poker with functions only, for a first course. A card is a tuple such as ("10", "hearts").

A predicate asks what a hand contains, so a full house also has one pair.

>>> hand = [("6", "clubs"), ("6", "hearts"), ("6", "spades"), ("9", "hearts"), ("9", "clubs")]
>>> full_house(hand), one_pair(hand), flush(hand)
(True, True, False)
>>> get_hand_name(rate_hand(hand))
'full house'
"""

import random
from collections import Counter
from collections.abc import Sequence
from typing import SupportsIndex, TypedDict

from pokerlab.cards import RANK_WORDS, Card, is_flush, plain
from pokerlab.hand import Hand, places, verdict
from pokerlab.ranking import Category

__all__ = [
    *("RANKS", "SUITS", "make_deck", "deal_hand", "get_rank", "get_suit", "sort_hand"),
    *("royal_flush", "straight_flush", "four_of_a_kind", "full_house", "flush", "straight"),
    *("three_of_a_kind", "two_pair", "one_pair", "n_of_a_kind", "high_card"),
    *("rate_hand", "get_hand_name", "compare_hands", "detect_winners", "report_winner"),
]

RANKS = ["2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A"]
SUITS = ["hearts", "diamonds", "clubs", "spades"]

_PAST_HIGH_CARDS = 13  # Added to a Category, so that one pair (15) rates just above an ace (14).

_Card = tuple[str, str]
_Cards = Sequence[_Card]


class _Result(TypedDict):
    player: int
    hand: _Cards
    rating: int
    ranking: int


def _hand(hand: _Cards) -> Hand:
    if len(hand) != 5:
        raise ValueError(f"a hand has 5 cards, not {len(hand)}")
    return Hand(map(Card.from_tuple, hand))


def _group_sizes(hand: _Cards) -> list[int]:
    return [size for _, size in Counter(card.rank for card in _hand(hand).cards).most_common()]


def make_deck() -> list[_Card]:
    """Return the 52 cards, shuffled."""
    return random.sample([(rank, suit) for suit in SUITS for rank in RANKS], 52)


def deal_hand(deck: list[_Card]) -> list[_Card]:
    """Remove five cards from the deck and return them."""
    if len(deck) < 5:
        raise ValueError(f"cannot deal 5 cards: the deck has {len(deck)}")
    return [deck.pop(0) for _ in range(5)]


def get_rank(card: _Card) -> str:
    return card[0]


def get_suit(card: _Card) -> str:
    return card[1]


def sort_hand(hand: _Cards) -> list[_Card]:
    """Return a new list, from the lowest rank to the highest."""
    return sorted(hand, key=lambda card: Card.from_tuple(card).rank)


def royal_flush(hand: _Cards) -> bool:
    return _hand(hand).category == Category.ROYAL_FLUSH


def straight_flush(hand: _Cards) -> bool:
    return _hand(hand).category >= Category.STRAIGHT_FLUSH


def four_of_a_kind(hand: _Cards) -> bool:
    return n_of_a_kind(hand, 4)


def full_house(hand: _Cards) -> bool:
    return _hand(hand).category == Category.FULL_HOUSE


def flush(hand: _Cards) -> bool:
    return is_flush(_hand(hand).cards)


def straight(hand: _Cards) -> bool:
    return _hand(hand).category == Category.STRAIGHT or straight_flush(hand)


def three_of_a_kind(hand: _Cards) -> bool:
    return n_of_a_kind(hand, 3)


def two_pair(hand: _Cards) -> bool:
    """Say whether two different ranks are paired."""
    return _group_sizes(hand)[1] >= 2


def one_pair(hand: _Cards) -> bool:
    return n_of_a_kind(hand, 2)


def n_of_a_kind(hand: _Cards, n: SupportsIndex) -> bool:
    """Say whether at least n cards share a rank."""
    return bool(_group_sizes(hand)[0] >= plain(n))


def high_card(hand: _Cards) -> int:
    """Return the highest rank, from 2 to 14 (an ace)."""
    return max(Card.from_tuple(card).rank for card in hand) + 2


def rate_hand(hand: _Cards) -> int:
    """Return the high card (2-14), or from 15 for one pair up to 23 for a royal flush."""
    category = _hand(hand).category
    return high_card(hand) if category == Category.NO_PAIR else _PAST_HIGH_CARDS + category


def get_hand_name(rating: SupportsIndex) -> str:
    """Put a rating from rate_hand into words."""
    if (number := plain(rating)) not in range(2, 24):
        raise ValueError(f"a rating is a whole number from 2 to 23, not {rating!r}")
    if number <= 14:
        return f"high card, {RANK_WORDS[number - 2]}"
    return Category(number - _PAST_HIGH_CARDS).name.lower().replace("_", " ")


def compare_hands(*hands: _Cards) -> list[_Result]:
    """Return a dict for each hand, in order. Kickers count, and true ties share a ranking."""
    if len(hands) < 2:
        raise ValueError(f"compare_hands needs two hands or more, not {len(hands)}")
    rankings = places([_hand(hand) for hand in hands])
    return [
        {"player": player, "hand": hand, "rating": rate_hand(hand), "ranking": ranking}
        for player, (hand, ranking) in enumerate(zip(hands, rankings, strict=True), 1)
    ]


def detect_winners(results: Sequence[_Result]) -> list[_Result]:
    """Pick the winners' dicts from what compare_hands returned."""
    best = min(result["ranking"] for result in results)
    return [result for result in results if result["ranking"] == best]


def report_winner(results: Sequence[_Result]) -> str:
    """Say who won, and with what."""
    winners = detect_winners(results)
    return verdict([winner["player"] for winner in winners], _hand(winners[0]["hand"]))
