"""A finished hand of hold'em in the Poker Hand History format (PHH)."""

import json
from collections.abc import Iterable, Iterator, Sequence

from pokerlab.cards import Card
from pokerlab.game.rules import Deal


def _run_together(cards: Iterable[Card]) -> str:
    return "".join(map(str, cards))


def _actions(deal: Deal) -> Iterator[str]:
    # The format renumbers the players in each hand, starting at the button's left.
    player = {seat: f"p{number}" for number, seat in enumerate(deal.order, 1)}
    for seat in deal.order:
        yield f"d dh {player[seat]} {_run_together(deal.hands[seat])}"
    for event in deal.events:
        match event.kind:
            case "fold":
                yield f"{player[event.seat]} f"
            case "check" | "call":
                yield f"{player[event.seat]} cc"
            case "bet" | "raise":
                yield f"{player[event.seat]} cbr {event.amount}"
            case "flop" | "turn" | "river":
                yield f"d db {_run_together(event.cards)}"
            case "show":
                yield f"{player[event.seat]} sm {_run_together(event.cards)}"


def record(deal: Deal, number: int, names: Sequence[str]) -> str:
    """Return one hand as a TOML table, to be appended to a .phhs file."""
    fields = {
        "variant": "NT",
        "antes": [0] * len(deal.order),
        "blinds_or_straddles": [*deal.blinds, *[0] * (len(deal.order) - 2)],
        "min_bet": deal.blinds[1],
        "starting_stacks": [deal.starting_stacks[seat] for seat in deal.order],
        "actions": list(_actions(deal)),
        "hand": number,
        "players": [names[seat] for seat in deal.order],
        "finishing_stacks": [deal.stacks[seat] for seat in deal.order],
    }
    # These strings, numbers and lists are written the same way in TOML as in JSON.
    lines = (f"{key} = {json.dumps(value)}\n" for key, value in fields.items())
    return f"[{number}]\n{''.join(lines)}\n"
