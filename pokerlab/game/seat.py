"""The interface for players: the game passes a View, and the player returns an Action."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from pokerlab.cards import Card


@dataclass(frozen=True)
class View:
    """What the player to act may know. The tuples of numbers have an entry for each seat."""

    seat: int
    cards: tuple[Card, ...]
    board: tuple[Card, ...]
    button: int
    in_hand: tuple[int, ...]  # The seats that have not folded.
    stacks: tuple[int, ...]
    bets: tuple[int, ...]  # In this round of betting.
    pot: int  # Includes this round's bets.
    to_call: int
    raises: range  # The legal totals for a bet or raise; empty if the player may not raise.
    drawing: bool  # If so, the only action is to discard.


@dataclass(frozen=True)
class Action:
    """Action("fold"), Action("check"), Action("call"), Action("raise", 40) or a discard.

    A raise names the total for this round. A first bet is a raise from nothing.
    """

    kind: Literal["fold", "check", "call", "raise", "discard"]
    amount: int = 0
    cards: tuple[Card, ...] = ()


Player = Callable[[View], Action]
