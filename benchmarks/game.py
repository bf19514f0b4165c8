"""Time the game against pokerkit, on the same stacks, cards and actions. Parsing is not timed."""

import sys
from functools import partial
from typing import Any

import pokerkit
from timing import ROOT, race, target

from pokerlab import Deck
from pokerlab.game import Action, Holdem
from pokerlab.game.rules import Deal

sys.path.insert(0, str(ROOT / "tests"))
from helpers.players import random_hand

HANDS = 1000
BY_HAND = (pokerkit.Automation.HOLE_DEALING, pokerkit.Automation.BOARD_DEALING)
BY_HAND += (pokerkit.Automation.CARD_BURNING,)
AUTOMATIONS = tuple(step for step in pokerkit.Automation if step not in BY_HAND)


def ours(hands: list[tuple[Deal, list[Action]]]) -> None:
    for seed, (played, actions) in enumerate(hands):
        deal = Holdem(played.starting_stacks, played.button, deck=Deck(seed))
        for action in actions:
            deal.act(action)
        assert deal.stacks == played.stacks


def script(deal: Deal) -> list[tuple[str, Any]]:
    def cards(dealt: Any) -> tuple[Any, ...]:
        return tuple(pokerkit.Card.parse("".join(map(str, dealt))))

    steps = [("hole", cards(deal.hands[seat])) for seat in deal.order]
    return steps + [(event.kind, cards(event.cards) or event.amount) for event in deal.events]


def theirs(scripts: list[tuple[list[int], list[tuple[str, Any]]]]) -> None:
    game = pokerkit.NoLimitTexasHoldem(AUTOMATIONS, True, 0, (5, 10), 10)
    for stacks, steps in scripts:
        state = game(stacks, len(stacks))
        for kind, value in steps:
            if kind == "hole":
                state.deal_hole(value)
            elif kind == "fold":
                state.fold()
            elif kind in ("check", "call"):
                state.check_or_call()
            elif kind in ("bet", "raise"):
                state.complete_bet_or_raise_to(value)
            elif kind in ("flop", "turn", "river"):
                # pokerkit asks the big blind to act even when every opponent is all in.
                if state.actor_index is not None:
                    state.check_or_call()
                state.burn_card("??")
                state.deal_board(value)
        assert not state.status


if __name__ == "__main__":
    hands = [random_hand(Holdem, seed) for seed in range(HANDS)]
    scripts = [([d.starting_stacks[seat] for seat in d.order], script(d)) for d, _ in hands]
    best = race({"pokerlab": partial(ours, hands), "pokerkit": partial(theirs, scripts)}, 3)
    print(
        ", ".join(
            f"{name} {seconds / HANDS * 1e6:,.0f} us a hand" for name, seconds in best.items()
        )
    )
    target("against pokerkit", best["pokerkit"] / best["pokerlab"], at_least=5)
