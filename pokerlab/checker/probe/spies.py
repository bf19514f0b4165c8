"""Intercepting a test file's comparisons and classifications, to record or falsify them."""

import sys
from collections.abc import Callable
from typing import Any

from pokerlab.assignment.vocabulary import case_of, spell

from . import stubs
from .cards import Cards
from .hands import Hands
from .protocol import Subject
from .runner import Suite

_MOST_HANDS = 10_000  # That are remembered as classified.


def observe_card_tests(cards: Cards) -> None:
    """Route every < and == between cards through the suite."""
    suite = Suite("test2a", cards.program)

    def spy_on(method: str, name: str) -> None:
        """`a > b` counts as `b < a`, and `!=` as `==`."""
        own = getattr(cards.Card, f"__{method}__")

        def compare(a: Any, b: Any) -> Any:
            pair = (b, a) if method == "gt" else (a, b)
            right = stubs.by_rank(cards, name)(*pair)
            cases = [f"{name} {right}"]
            if name == "eq" and right and cards.suit(a) != cards.suit(b):
                cases.append("eq suits")
            if suite.fault is None and suite.is_running(sys._getframe()):
                words = spell([*filter(None, map(cards.read, pair))])
                suite.look(Subject(cases[0], words.replace(" ", " < " if name == "lt" else " == ")))
            answer = suite.answer(cases, right)
            if cards.watch.job.as_written and answer == right:
                return own(a, b)
            return not answer if method == "ne" else answer

        stubs.comparison(cards, method, compare)

    for method, name in {"lt": "lt", "gt": "lt", "eq": "eq", "ne": "eq"}.items():
        spy_on(method, name)
    suite.observe()


def observe_tests_of_a_stub(classifier: stubs.Classifier) -> None:
    """Run test2b on a stub of classify, which is right except where the checker plants a fault."""
    hands = classifier.hands
    suite = Suite("test2b", hands.cards.program)
    classified: dict[int, object] = {}  # Holding a hand keeps its id from being used again.

    def answer(hand: object, held: list[Any]) -> Any:
        if len(classified) < _MOST_HANDS:
            classified[id(hand)] = hand
        if not (found := _subject(hands, held)):
            return None
        if classifier.returns:
            suite.look(found)
        return suite.answer([found.case], found.case.split()[0])

    def subject_of(hand: object) -> Subject | None:
        found = None if classifier.busy else _subject(hands, hands.held(hand))
        return found and found._replace(classified=id(hand) in classified)

    classifier.install(answer)
    _note_reads(hands, suite, subject_of)
    suite.observe()


def observe_tests_as_written(hands: Hands) -> None:
    """Leave every answer to the student's own classify, unless the suite asks for a wrong one."""
    suite = Suite("test2b", hands.cards.program)
    own = getattr(hands.PokerHand, hands.classify, None)
    # By each hand's id: the hand, and what it was when classified. None while classify runs.
    classified: dict[int, tuple[object, Subject | None]] = {}

    def classify(hand: object, *arguments: object, **named: object) -> object:
        assert own
        found = _subject(hands, hands.held(hand))
        classified[id(hand)] = hand, None
        result = own(hand, *arguments, **named)
        if not found:
            return result
        right = found.case.split()[0]
        found = found._replace(is_answered_rightly=hands.answer_of(hand).name == right)
        classified[id(hand)] = hand, found
        returns_it = hands.types.is_type(result)
        if returns_it:
            suite.look(found)
        if (answer := suite.answer([found.case], right)) == right:
            return result
        wrong = hands.types.values.get(answer)
        setattr(hand, hands.hand_type, wrong)
        return wrong if returns_it else result

    def subject_of(hand: object) -> Subject | None:
        if id(hand) in classified:
            return classified[id(hand)][1]
        found = _subject(hands, hands.held(hand))
        return found and found._replace(classified=False)

    if own:
        stubs.put(hands.PokerHand, hands.classify, classify)
        _note_reads(hands, suite, subject_of)
    suite.observe()


def _subject(hands: Hands, held: list[Any]) -> Subject | None:
    """Say which case five cards are. Give None for anything else, and for an optional case."""
    cards = [*filter(None, map(hands.cards.read, held))]
    if len(cards) != 5 or len(held) != 5:
        return None
    ranks, suits = zip(*sorted(cards), strict=True)
    case = case_of(ranks, len(set(suits)) == 1)
    if not case or (case.endswith("ace low") and not hands.watch.job.ace_low):
        return None
    return Subject(case, spell(cards))


def _note_reads(hands: Hands, suite: Suite, subject_of: Callable[[object], Subject | None]) -> None:
    """Tell the suite of each hand whose hand_type a test reads."""

    def get(hand: object, name: str) -> object:
        if name == hands.hand_type and suite.fault is None:
            is_internal = sys._getframe(1).f_code.co_name.startswith("__")
            if not is_internal and (found := subject_of(hand)):
                suite.look(found)
        return object.__getattribute__(hand, name)

    hands.PokerHand.__getattribute__ = get
