"""Stubs that replace wrong methods, so that one file's fault is not charged to the others.

Only the behaviour in question is replaced; the rest of the student's class stays. Nothing here
reports anything.
"""

import ast
import contextlib
import operator
import random
from collections.abc import Callable, Collection, Iterable
from types import ModuleType
from typing import Any

from pokerlab.assignment.vocabulary import TYPES, type_named

from .cards import Cards, Decks
from .errors import Endless
from .hands import Hands, Types
from .protocol import Answer, ConstantsSeen, Problem, Trial
from .trees import returns_a_value


def put(owner: type, name: str, method: Callable[..., Any]) -> None:
    """Python's messages about a method quote its name, which must be the student's and not ours."""
    method.__name__, method.__qualname__ = name, f"{owner.__name__}.{name}"
    setattr(owner, name, method)


def whole_class(module: ModuleType, name: str, code: str) -> Any:
    """Put the starter's Card or Deck where the class is missing."""
    names: dict[str, Any] = {"__name__": module.__name__}
    exec(code, names)
    vars(module).update(names | vars(module) | {name: names[name]})
    # The other files may have been written for a class from an earlier project.
    if name == "Card":
        names[name].get_rank = lambda card: card.rank
        names[name].get_suit = lambda card: card.suit
    elif name == "Deck":
        names[name].deal_card = names[name].deal
    return names[name]


def constants(module: ModuleType, types: Types, seen: ConstantsSeen) -> None:
    for number, kind in enumerate(TYPES):
        if seen.clash or kind in seen.missing:
            taken = not seen.clash and number in types.values.values()
            types.values[kind] = value = 100 + number if taken else number
            setattr(module, kind, value)
            if kind == "TWO_PAIR":
                vars(module)["TWO_PAIRS"] = value


def card_init(cards: Cards) -> None:
    original = cards.Card.__init__
    names = getattr(getattr(original, "__code__", None), "co_names", ())

    ranks, suits = (
        [f, f"_{f}", *(n for n in names if n.endswith(f"_{f}"))] for f in ("rank", "suit")
    )

    def init(card: Any, rank: Any, suit: Any) -> None:
        vars(card).update(dict.fromkeys(ranks, rank), **dict.fromkeys(suits, suit))

    put(cards.Card, "__init__", init)


def by_rank(cards: Cards, name: str) -> Callable[[Any, Any], Any]:
    compare, order = getattr(operator, name), cards.order
    return lambda a, b: compare(order(a), order(b))


def comparison(cards: Cards, name: str, compare: Callable[[Any, Any], Any]) -> None:
    """Replace how two cards compare. Comparing a card with anything else stays as it was."""
    original = getattr(cards.Card, f"__{name}__")

    def method(card: Any, other: object) -> Any:
        return (compare if isinstance(other, cards.Card) else original)(card, other)

    put(cards.Card, f"__{name}__", method)


def deck(decks: Decks, faults: Collection[str]) -> None:
    holder, unmade = decks.cards_attribute, "__init__" in faults
    if unmade:
        names = getattr(getattr(decks.Deck.__init__, "__code__", None), "co_names", ())
        holder = next((name for name in names if name.endswith("cards")), "_cards")
        makers = decks.cards.make.values()
        put(decks.Deck, "__init__", lambda deck: setattr(deck, holder, [m() for m in makers]))
    right = {
        "shuffle": lambda deck: random.shuffle(getattr(deck, holder)),
        "deal": lambda deck: getattr(deck, holder).pop(),
    }
    for job, method in right.items():
        for name in list(decks.methods(job)) or [job]:
            if unmade or name in faults:
                put(decks.Deck, name, method)


def hand_init(hands: Hands, call_original: bool) -> None:
    original = hands.PokerHand.__init__

    def init(hand: Any, the_array: Any) -> None:
        cards = list(the_array)
        setattr(hand, hands.cards_attribute, [])
        with contextlib.suppress(AttributeError):
            setattr(hand, hands.hand_type, hands.types.values["UNCLASSIFIED"])
        if call_original:
            with contextlib.suppress(Exception, SystemExit):
                original(hand, list(cards))
        setattr(hand, hands.cards_attribute, cards)

    put(hands.PokerHand, "__init__", init)


class _Quoted(int):
    """A type that also equals its name, for tests that expect "FLUSH" as classify gives it."""

    name = ""

    def __eq__(self, other: object) -> bool:
        return type_named(other) == self.name if isinstance(other, str) else int(self) == other

    def __hash__(self) -> int:
        return int(self)


def _classify_returns_a_value(hands: Hands) -> bool:
    file = hands.cards.program.file(hands.watch.job.modules_by_role["pokerhand"])
    for node in ast.walk(ast.parse(file.text)):
        if isinstance(node, ast.FunctionDef) and node.name == hands.classify:
            return returns_a_value(node)
    return False


class Classifier:
    """A stub for classify(). It stores or returns its answer as the student's own method does."""

    def __init__(self, hands: Hands, sample: Iterable[Trial | None]) -> None:
        self.hands = hands
        self.busy = 0  # The student's own classify is running.
        self._hand: object = None  # On this hand.
        self._is_too_slow = False  # It is too slow to run for each hand.
        answers: list[Answer] = []
        for trial in sample:
            outcomes = trial.outcomes if trial else []
            answers += [outcome for outcome in outcomes if isinstance(outcome, Answer)]
            endless = any(isinstance(o, Problem) and o.kind == "endless" for o in outcomes)
            if trial is None or trial.slow or endless:
                self._is_too_slow = True
                break
        self.returns = any(answer.returned.name in TYPES for answer in answers)
        if not answers:  # It always fails, so go by what it would do once that is fixed.
            self.returns = _classify_returns_a_value(hands)
        self._always_fails = not answers
        self._values = dict(hands.types.values)
        if any("quoted" in (answer.stored.how, answer.returned.how) for answer in answers):
            for name, value in self._values.items():
                if isinstance(value, int):
                    self._values[name] = _Quoted(value)
                    self._values[name].name = name

    def install(self, answer: Callable[[Any, list[Any]], str | None]) -> None:
        """The student's own classify still runs first, for whatever else it does."""
        hands, kind = self.hands, self.hands.PokerHand
        original = getattr(kind, hands.classify, None)
        member = getattr(kind, hands.hand_type, None)
        if isinstance(member, property) and (member.fset is None or self._always_fails):
            setattr(kind, hands.hand_type, self._values["UNCLASSIFIED"])  # Or setting it fails.

        def classify(hand: Any, *args: object) -> object:
            if self.busy and original and hand is self._hand:
                return original(hand, *args)  # It calls itself.
            cards, result, self._hand = hands.held(hand), None, hand
            name = answer(hand, cards)
            self.busy += 1
            try:
                result = original(hand, *args) if original and not self._is_too_slow else None
            except BaseException as error:
                self._is_too_slow |= isinstance(error, Endless | RecursionError)
                if name is None or len(set(map(hands.cards.letter, cards))) != 5:
                    raise  # classify may rightly reject an invalid hand.
            finally:
                self.busy -= 1
            if name is None:
                return result
            cards.sort(key=hands.cards.order if hands.cards.ace_is_lowest else hands.cards.rank)
            setattr(hand, hands.cards_attribute, cards)
            setattr(hand, hands.hand_type, self._values[name])
            return self._values[name] if self.returns else result

        # Python quotes the name of a parameter that a call leaves out.
        put(kind, hands.classify, lambda self, *args: classify(self, *args))
