"""Time evaluate() against other libraries, on the same hands, in each library's fastest form."""

import random
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import eval7
import phevaluator
import pokerkit
import texasholdem
import treys
from timing import race, target

import pokerlab

HANDS = 20_000
NAMES = [rank + suit for rank in "23456789TJQKA" for suit in "cdhs"]


def calls(function: Callable[..., Any], arguments: Sequence[Sequence[Any]]) -> None:
    """Call the function as a user's loop would. Needless *args would slow the fast libraries."""
    if len(arguments[0]) == 1:
        for (hand,) in arguments:
            function(hand)
    elif len(arguments[0]) == 2:
        for hole, board in arguments:
            function(hole, board)
    else:
        for cards in arguments:
            function(*cards)


def compare(size: int) -> dict[str, float]:
    deal = random.Random(size)
    dealt = [deal.sample(range(52), size) for _ in range(HANDS)]

    def hands(make_card: Callable[[str], Any]) -> list[list[Any]]:
        pack = [make_card(name) for name in NAMES]
        return [[pack[index] for index in hand] for hand in dealt]

    entrants: dict[str, tuple[Callable[..., Any], Sequence[Sequence[Any]]]] = {
        "pokerlab": (pokerlab.evaluate, [(hand,) for hand in hands(pokerlab.Card)]),
        "eval7": (eval7.evaluate, [(hand,) for hand in hands(eval7.Card)]),
        "phevaluator": (phevaluator.evaluate_cards, dealt),
        "treys": (treys.Evaluator().evaluate, [(h[:2], h[2:]) for h in hands(treys.Card.new)]),
        # These two are so much slower that they get only the first hands.
        "texasholdem": (
            texasholdem.evaluator.evaluate,
            [(hand[:2], hand[2:]) for hand in hands(texasholdem.Card)[:1000]],
        ),
        "pokerkit": (
            pokerkit.StandardHighHand.from_game,
            [(hand,) for hand in hands(lambda name: next(pokerkit.Card.parse(name)))[:200]],
        ),
    }
    runners = {name: partial(calls, *entrant) for name, entrant in entrants.items()}
    cold = race({"pokerlab": runners["pokerlab"]}, 1)["pokerlab"] / HANDS
    each = {name: best / len(entrants[name][1]) for name, best in race(runners, 15).items()}
    print(f"\n{size} cards, per call (pokerlab's first pass, tables empty: {cold * 1e9:,.0f} ns)")
    ratios = {name: seconds / each["pokerlab"] for name, seconds in each.items()}
    for name, seconds in each.items():
        print(f"  {name:12}{seconds * 1e9:>12,.0f} ns{ratios[name]:>10.2f} x")
    return ratios


if __name__ == "__main__":
    target("five cards, against treys", compare(5)["treys"], at_least=1.7)
    seven = compare(7)
    target("seven cards, against treys", seven["treys"], at_least=18)
    target("seven cards, against phevaluator", seven["phevaluator"], at_least=1.3)
