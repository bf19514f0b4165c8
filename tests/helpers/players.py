"""Random tables for the game's tests and benchmark, and an integer that is not an int."""

import random

from pokerlab import Deck
from pokerlab.game import Action


class Index:
    """The least that Python takes for an integer: no arithmetic, equality or hash."""

    __hash__ = None

    def __init__(self, number):
        self.number = int(number)

    def __index__(self):
        return self.number


def numpy_integer(number):
    import numpy

    return numpy.int64(number)


def reckless(view, dice):
    """Any legal action, with many all-ins and minimum raises."""
    if view.drawing:
        return Action("discard", cards=tuple(dice.sample(view.cards, dice.choice([0, 2, 5, 5]))))
    roll = dice.random()
    if view.raises and roll < 0.3:
        return Action(
            "raise", dice.choice([view.raises[0], view.raises[-1], dice.choice(view.raises)])
        )
    return Action("fold" if view.to_call and roll > 0.75 else "call")


def random_hand(game, seed):
    """Play a hand with unequal stacks. Return it, and the actions taken."""
    dice = random.Random(seed)
    seats = dice.randint(2, game.MAX_PLAYERS)
    stacks = [dice.randint(1, dice.choice([12, 60, 400])) for _ in range(seats)]
    deal, actions = game(stacks, dice.randrange(seats), deck=Deck(seed)), []
    while deal.turn is not None:
        actions.append(reckless(deal.view(), dice))
        deal.act(actions[-1])
    return deal, actions
