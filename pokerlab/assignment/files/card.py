# Name: YOUR NAME
# Project 4: Poker Hands
# Date: TODAY'S DATE
# File: card.py
"""One playing card."""

RANK_NAMES = {11: "J", 12: "Q", 13: "K", 14: "A"}
SUITS = ["C", "D", "H", "S"]
RANK_HELP = (
    "The rank comes first: write Card(9, 'C'). It is a whole number from 2 to 14: "
    "the jack is 11, the queen is 12, the king is 13 and the ace is 14."
)


class Card:
    """A card with a rank (2 to 14) and a suit ("C", "D", "H" or "S").

    Cards compare by rank alone, so `in` and `set` go by rank too:
    Card(9, "C") in [Card(9, "S")] is True.
    """

    def __init__(self, rank: int, suit: str) -> None:
        """Make a card, or raise ValueError if there is no such card."""
        if not isinstance(rank, int) or rank < 2 or rank > 14:
            raise ValueError(f"There is no rank {rank!r}. {RANK_HELP}")
        if suit not in SUITS:
            raise ValueError(f"There is no suit {suit!r}. Use 'C', 'D', 'H' or 'S'.")
        self.rank = rank
        self.suit = suit

    # TODO: write __lt__(self, other), which Python calls for < and when it sorts.

    # TODO: write __eq__(self, other), which Python calls for ==.

    def __hash__(self) -> int:
        """Let cards go in a set or a dictionary."""
        return hash(self.rank)

    def __repr__(self) -> str:
        """Write the card as 2H, 10D or KS."""
        return RANK_NAMES.get(self.rank, str(self.rank)) + self.suit
