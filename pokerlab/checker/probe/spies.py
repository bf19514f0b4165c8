"""Routing a test file's comparisons and classifications through its Suite."""

import functools
import sys
from typing import Any

from pokerlab.assignment.vocabulary import case_of, spell

from . import stand_ins
from .cards import Cards
from .protocol import Subject
from .runner import Suite


def observe_card_tests(cards: Cards) -> None:
    """Route every < and == between cards through the suite."""
    suite = Suite("test2a", cards.program)

    def compare(name: str, a: Any, b: Any) -> Any:
        right = stand_ins.by_rank(cards, name)(a, b)
        cases = [f"{name} {right}"]
        if name == "eq" and right and cards.suit(a) != cards.suit(b):
            cases.append("eq suits")
        if suite.fault is None and suite.is_running(sys._getframe()):
            pair = spell([*filter(None, map(cards.read, (a, b)))])
            suite.look(Subject(cases[0], pair.replace(" ", " < " if name == "lt" else " == ")))
        return suite.answer(cases, right)

    stand_ins.comparison(cards, "lt", functools.partial(compare, "lt"))
    stand_ins.comparison(cards, "gt", lambda a, b: compare("lt", b, a))
    stand_ins.comparison(cards, "eq", functools.partial(compare, "eq"))
    stand_ins.comparison(cards, "ne", lambda a, b: not compare("eq", a, b))
    suite.observe()


def observe_hand_tests(classifier: stand_ins.Classifier) -> None:
    """Route every classify() through the suite, and note each hand_type that a test reads."""
    hands = classifier.hands
    suite = Suite("test2b", hands.cards.program)
    classified: dict[int, object] = {}  # Holding a hand keeps its id from being used again.

    def subject(hand: object, held: list[Any]) -> Subject | None:
        cards = [*filter(None, map(hands.cards.read, held))]
        if len(cards) != 5 or len(held) != 5:
            return None
        ranks, suits = zip(*sorted(cards), strict=True)
        case = case_of(ranks, len(set(suits)) == 1)
        if not case or (case.endswith("ace low") and not suite.watch.job.ace_low):
            return None
        return Subject(case, spell(cards), id(hand) in classified)

    def answer(hand: object, held: list[Any]) -> Any:
        if len(classified) < 10_000:
            classified[id(hand)] = hand
        if not (found := subject(hand, held)):
            return None
        if classifier.returns:
            suite.look(found)
        return suite.answer([found.case], found.case.split()[0])

    def get(hand: object, name: str) -> object:
        asked = name == hands.hand_type and suite.fault is None and not classifier.busy
        if (
            asked
            and not sys._getframe(1).f_code.co_name.startswith("__")
            and (found := subject(hand, hands.held(hand)))
        ):
            suite.look(found)
        return object.__getattribute__(hand, name)

    classifier.install(answer)
    hands.PokerHand.__getattribute__ = get
    suite.observe()
