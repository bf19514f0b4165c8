"""Routing a test file's comparisons and classifications through its Suite."""

import functools
from typing import Any

from .cards import PACK, Cards
from .hands import Hands
from .runner import Suite


def rig_cards(suite: Suite, cards: Cards) -> None:
    """Route every < and == between cards through the suite."""

    def compare(name: str, a: Any, b: Any) -> Any:
        right = cards.by_rank(name)(a, b)
        cases = [f"{name} {right}"]
        if name == "eq" and right and cards.suit(a) != cards.suit(b):
            cases.append("eq suits")
        hand = cards.letter(a) + cards.letter(b)
        suite.look({"case": cases[0], "hand": hand})
        return suite.answer(cases, right)

    cards.stand_in("lt", functools.partial(compare, "lt"))
    cards.stand_in("gt", lambda a, b: compare("lt", b, a))
    cards.stand_in("eq", functools.partial(compare, "eq"))
    cards.stand_in("ne", lambda a, b: not compare("eq", a, b))


def rig_hands(suite: Suite, hands: Hands, table: dict[str, int], cases: list[list[str]]) -> None:
    """Route every classify() through the suite, and note each hand_type that a test reads."""
    classified: dict[int, object] = {}  # Holding a hand keeps its id from being used again.

    def case_of(letters: str) -> list[str] | None:
        if len(letters) != 5 or "!" in letters:
            return None
        ranks, suits = zip(*map(PACK.__getitem__, letters), strict=True)
        key = "".join(f"{rank:x}" for rank in sorted(ranks))
        number = table.get(key + "f" * (len(set(suits)) == 1), table.get(key))
        return None if number is None else cases[number]

    def look(hand: object, letters: str) -> None:
        if case := case_of(letters):
            suite.look({"case": case[0], "hand": letters, "classified": id(hand) in classified})

    def answer(hand: object, letters: str) -> Any:
        if not (case := case_of(letters)):
            return None
        if len(classified) < 10_000:
            classified[id(hand)] = hand
        if hands.job["habits"]["returns"]:
            look(hand, letters)
        return suite.answer(case[:1], case[1])

    def get(hand: object, name: str) -> object:
        if name == "hand_type" and suite.fault is None:
            look(hand, hands.letters(hand))
        return object.__getattribute__(hand, name)

    hands.stand_in(answer)
    hands.PokerHand.__getattribute__ = get
