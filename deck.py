# Name: Reference solution
# Project 4: Poker Hands
# Date: December 25, 2026
# File: deck.py
"""A deck of playing cards."""

import random

from card import SUITS, Card


class Deck:
    """The 52 cards, in order until you shuffle them."""

    def __init__(self) -> None:
        """Make one card of each rank in each suit."""
        self._cards: list[Card] = []
        for suit in SUITS:
            for rank in range(2, 15):
                self._cards.append(Card(rank, suit))

    def shuffle(self) -> None:
        """Put the cards in a random order."""
        random.shuffle(self._cards)

    def deal(self) -> Card:
        """Remove the top card and return it."""
        if len(self._cards) == 0:
            raise ValueError("There are no cards left to deal. Make a new Deck() for each round.")
        return self._cards.pop()

    def __len__(self) -> int:
        """Count the cards that are left."""
        return len(self._cards)

    def __repr__(self) -> str:
        """Write the cards as a list, such as [2H, KS, 10D]."""
        return str(self._cards)
