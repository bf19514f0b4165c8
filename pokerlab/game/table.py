"""A series of hands: the button moves, and players who run out of chips leave the game."""

import random
from collections.abc import Sequence
from typing import SupportsIndex

from pokerlab.cards import Deck, plain
from pokerlab.game.rules import Deal
from pokerlab.game.seat import Player


class Table:
    """Seats are numbered from 0, clockwise. The same seed deals the same cards.

    >>> from pokerlab.game import Holdem, house_bot
    >>> table = Table(Holdem, [100, 100, 100], seed=1)
    >>> while not table.over:
    ...     deal = table.play([house_bot(seed=1)] * 3)
    >>> sorted(table.stacks)
    [0, 0, 300]
    """

    def __init__(
        self,
        game: type[Deal],
        stacks: Sequence[SupportsIndex],
        blinds: tuple[SupportsIndex, SupportsIndex] = (5, 10),
        seed: SupportsIndex | None = None,
    ) -> None:
        self._game, self._blinds = game, blinds
        self._random = random.Random(plain(seed))
        self._starting_stacks = tuple(map(plain, stacks))
        self._last: Deal | None = None

    @property
    def stacks(self) -> tuple[int, ...]:
        return self._last.stacks if self._last else self._starting_stacks

    @property
    def over(self) -> bool:
        """Whether the last hand has ended with one player holding every chip."""
        if self._last and self._last.turn is not None:
            return False
        return sum(chips != 0 for chips in self.stacks) < 2

    def deal(self) -> Deal:
        """Move the button and start a hand, for the caller to play out."""
        last = self._last
        if last and last.turn is not None:
            raise ValueError("the last hand is not over yet")
        seats = [seat for seat, chips in enumerate(self.stacks) if chips]
        previous = last.button if last else -1
        button = min(seats, key=lambda seat: (seat <= previous, seat), default=0)
        # When the table shrinks to two, nobody pays the big blind twice in a row.
        if last and len(seats) == 2 and last.blind_seats[1] in seats:
            button = last.blind_seats[1]
        deck = Deck(self._random.getrandbits(256))
        self._last = self._game(self.stacks, button, self._blinds, deck)
        return self._last

    def play(self, players: Sequence[Player]) -> Deal:
        """Play one whole hand, with a player for each seat.

        If an exception stops it, the hand is void: the chips and the button are as they were.
        """
        if len(players) != len(self.stacks):
            raise ValueError(f"there are {len(self.stacks)} seats, but {len(players)} players")
        last = self._last
        try:
            deal = self.deal()
            while deal.turn is not None:
                deal.act(players[deal.turn](deal.view()))
        except BaseException:
            self._last = last
            raise
        return deal
