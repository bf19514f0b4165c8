# Name: Reference solution
# Project 4: Poker Hands
# Date: December 25, 2026
# File: pokerhand.py
"""A hand of five cards that can work out its own type."""

from card import Card
from constants import *
from deck import Deck


class PokerHand(Deck):
    """A very small deck: five cards, and the type of hand that they make."""

    def __init__(self, the_array: list[Card]) -> None:
        """Make a hand from a list of five different cards."""
        # Deck.__init__ is not called, because it would fill _cards with all 52 cards.
        # The methods that a hand inherits, such as deal(), only need _cards to be a list.
        self._cards = list(the_array)  # A copy, so that sorting leaves the caller's list alone.
        self.hand_type = UNCLASSIFIED
        self._check_cards()

    def classify(self) -> None:
        """Sort the cards and set hand_type."""
        self._check_cards()  # A hand inherits deal(), so it may have lost a card.
        self._cards.sort()

        # Cards of one rank are now neighbours, and == compares ranks.
        # In each shape, the same letter stands for the same rank.
        a, b, c, d, e = self._cards

        # The strongest type comes first: a full house also holds a pair.
        if self._is_straight() and self._is_flush():
            self.hand_type = STRAIGHT_FLUSH

        elif a == b == c == d:  # x x x x y
            self.hand_type = FOUR_OF_A_KIND
        elif b == c == d == e:  # x y y y y
            self.hand_type = FOUR_OF_A_KIND

        elif a == b == c and d == e:  # x x x y y
            self.hand_type = FULL_HOUSE
        elif a == b and c == d == e:  # x x y y y
            self.hand_type = FULL_HOUSE

        elif self._is_flush():
            self.hand_type = FLUSH

        elif self._is_straight():
            self.hand_type = STRAIGHT

        elif a == b == c:  # x x x y z
            self.hand_type = THREE_OF_A_KIND
        elif b == c == d:  # x y y y z
            self.hand_type = THREE_OF_A_KIND
        elif c == d == e:  # x y z z z
            self.hand_type = THREE_OF_A_KIND

        elif a == b and c == d:  # x x y y z
            self.hand_type = TWO_PAIR
        elif a == b and d == e:  # x x y z z
            self.hand_type = TWO_PAIR
        elif b == c and d == e:  # x y y z z
            self.hand_type = TWO_PAIR

        elif a == b:  # w w x y z
            self.hand_type = ONE_PAIR
        elif b == c:  # w x x y z
            self.hand_type = ONE_PAIR
        elif c == d:  # w x y y z
            self.hand_type = ONE_PAIR
        elif d == e:  # w x y z z
            self.hand_type = ONE_PAIR

        else:  # v w x y z
            self.hand_type = NO_PAIR

    def _is_flush(self) -> bool:
        """Say whether every card has the same suit as its neighbour."""
        a, b, c, d, e = self._cards
        return a.suit == b.suit == c.suit == d.suit == e.suit

    def _is_straight(self) -> bool:
        """Say whether the sorted ranks go up in steps of one."""
        a, b, c, d, e = self._cards
        four_in_a_row = a.rank + 1 == b.rank and b.rank + 1 == c.rank and c.rank + 1 == d.rank
        ace_is_low = a.rank == 2 and e.rank == 14  # A-2-3-4-5 sorts as 2 3 4 5 A.
        return four_in_a_row and (d.rank + 1 == e.rank or ace_is_low)

    def _check_cards(self) -> None:
        """Raise ValueError unless the hand is five different cards."""
        if len(self._cards) != 5:
            raise ValueError(f"A poker hand needs 5 cards, but this one has {len(self._cards)}.")
        seen = []
        for card in self._cards:
            if not isinstance(card, Card):
                raise ValueError(f"{card!r} is not a Card. Make each one like Card(9, 'C').")
            if (card.rank, card.suit) in seen:
                raise ValueError(f"{card} is in the hand twice. The five cards must differ.")
            seen.append((card.rank, card.suit))
