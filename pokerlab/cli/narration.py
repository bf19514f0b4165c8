"""Describing the table and the events of a hand in words."""

import sys
from collections.abc import Iterable, Iterator, Sequence

from pokerlab import Card, Hand
from pokerlab.game import View
from pokerlab.game.rules import Deal, Event

USER = "You"  # The name of the user's seat.

# The text after a player's name. {s} is the verb's ending, which is empty after "You".
_MOVES = {
    "small blind": "post{s} the small blind, {amount}",
    "big blind": "post{s} the big blind, {amount}",
    "fold": "fold{s}",
    "check": "check{s}",
    "call": "call{s} {amount}",
    "bet": "bet{s} {amount}",
    "raise": "raise{s} to {amount}",
    "uncalled": "take{s} back {amount}, uncalled",
    "draw": "draw{s} {amount}",
    "show": "show{s} {cards}",
}


def faces(cards: Iterable[Card]) -> str:
    """Write cards with suit symbols, or with letters where the console has none."""
    symbols = (sys.stdout.encoding or "").lower().startswith("utf")
    text = " ".join(f"[{card}]" for card in cards).replace("T", "10")
    return text.translate(str.maketrans("cdhs", "♣♦♥♠")) if symbols else text


def table(view: View, names: Sequence[str]) -> Iterator[str]:
    """Yield the lines that show the pot, the board, and each seat's chips, bet and cards."""
    yield f"\n    Pot {view.pot}" + (f"    Board {faces(view.board)}" if view.board else "")
    for seat, name in enumerate(names):
        if seat in view.in_hand:
            cards = faces(view.cards) if seat == view.seat else " ".join(["[##]"] * len(view.cards))
            bet = f"bet {view.bets[seat]}" if view.bets[seat] else ""
            stack = f"{view.stacks[seat]} chips" if view.stacks[seat] else "all in"
        else:
            cards = "folded" if view.stacks[seat] else "out"
            bet = ""
            stack = f"{view.stacks[seat]} chips"
        label = f"{name} (button)" if seat == view.button else name
        yield f"    {label:15}{stack:>11}  {bet:10}{cards}"


def events(deal: Deal, start: int, names: Sequence[str]) -> Iterator[str]:
    """Yield lines that describe the deal's events, from index `start` onwards."""
    for event in deal.events[start:]:
        if event.kind in _MOVES:
            yield from _describe_move(event, deal, names[event.seat])
        elif event.kind == "win":
            yield from _describe_win(event, deal, names)
        elif event.kind == "reshuffle":
            yield "  The deck has run out, so the discards are reshuffled"
        else:  # The flop, the turn or the river.
            yield f"{event.kind.title()}: {faces(event.cards)}"


def _verb_ending(name: str) -> str:
    return "" if name == USER else "s"


def _describe_move(event: Event, deal: Deal, name: str) -> Iterator[str]:
    template = _MOVES[event.kind]
    move = template.format(s=_verb_ending(name), amount=event.amount, cards=faces(event.cards))
    yield f"  {name} {move}" + (" (all in)" if event.all_in else "")
    if event.kind == "draw" and name == USER:
        yield f"  You now hold {faces(deal.hands[event.seat])}"


def _describe_win(win: Event, deal: Deal, names: Sequence[str]) -> Iterator[str]:
    """Say who won a pot, and with what. Before the first win, show the hands in the showdown."""
    wins = [event for event in deal.events if event.kind == "win"]
    name = names[win.seat]
    result = f"  {name} win{_verb_ending(name)} {win.amount}"
    in_showdown = wins[0].rivals
    if len(in_showdown) == 1:
        yield f"{result}: everyone else folded"
        return
    hands = {seat: Hand(deal.hands[seat] + deal.board) for seat in in_showdown}
    if win is wins[0]:
        yield "Showdown"
        for seat, hand in hands.items():
            yield f"  {names[seat]:7}{faces(hand.cards)}  {hand}"
    has_side_pots = wins[-1].pot > 0
    if has_side_pots:
        result += f" from side pot {win.pot}" if win.pot else " from the main pot"
    is_split = sum(other.pot == win.pot for other in wins) > 1
    yield f"{result} with {hands[win.seat]}" + (" (a split pot)" if is_split else "")
