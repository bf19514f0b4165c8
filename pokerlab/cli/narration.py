"""Describing the table and the events of a hand in words."""

import sys
from collections.abc import Iterable, Iterator, Sequence

from pokerlab import Card, Hand
from pokerlab.cards import RANK_WORDS
from pokerlab.game import View
from pokerlab.game.rules import Deal, Event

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
            cards, bet, stack = (
                "folded" if view.stacks[seat] else "out",
                "",
                f"{view.stacks[seat]} chips",
            )
        label = f"{name} (button)" if seat == view.button else name
        yield f"    {label:15}{stack:>11}  {bet:10}{cards}"


def events(deal: Deal, start: int, names: Sequence[str]) -> Iterator[str]:
    """Tell what has happened since the event at `start`."""
    wins = [event for event in deal.events if event.kind == "win"]
    for event in deal.events[start:]:
        name = names[event.seat]
        s = "" if name == "You" else "s"
        if event.kind in _MOVES:
            move = _MOVES[event.kind].format(s=s, amount=event.amount, cards=faces(event.cards))
            yield f"  {name} {move}" + (" (all in)" if event.all_in else "")
            if event.kind == "draw" and name == "You":
                yield f"  You now hold {faces(deal.hands[event.seat])}"
        elif event.kind == "reshuffle":
            yield "  The deck has run out, so the discards are reshuffled"
        elif event.kind != "win":
            yield f"{event.kind.title()}: {faces(event.cards)}"
        elif len(wins[0].rivals) == 1:
            yield f"  {name} win{s} {event.amount}: everyone else folded"
        else:
            hands = {seat: Hand(deal.hands[seat] + deal.board) for seat in wins[0].rivals}
            if event is wins[0]:
                yield "Showdown"
                yield from (f"  {names[n]:7}{faces(h.cards)}  {h}" for n, h in hands.items())
            pot = f"side pot {event.pot}" if event.pot else "the main pot"
            source = f" from {pot}" if wins[-1].pot else ""
            yield f"  {name} win{s} {event.amount}{source}: {_why(event, hands)}"


def _why(win: Event, hands: dict[int, Hand]) -> str:
    """Explain why this player won the pot, or a share of it."""
    mine = hands[win.seat]
    others = [hands[seat] for seat in win.rivals if seat != win.seat]
    if not others:
        return "no other player was left in this pot"
    best = max(others)
    my_type, their_type = (str(hand).partition(",")[0] for hand in (mine, best))
    if mine == best:
        return "the best hands are equal, so the pot is split"
    if my_type != their_type:
        return f"{my_type} beats {their_type}"
    ranks = zip(mine.cards, best.cards, strict=True)
    high, low = next((a.rank, b.rank) for a, b in ranks if a.rank != b.rank)
    return f"both have {my_type}, and {RANK_WORDS[high]} beats {RANK_WORDS[low]}"
