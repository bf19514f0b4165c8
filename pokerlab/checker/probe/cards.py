"""The student's Card and Deck, and what they do."""

import operator
import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from pokerlab.assignment.vocabulary import LETTERS, NOT_A_CARD, PACK, spell, suit_named

from . import card_forms, values
from .errors import UnusableCard
from .program import Program
from .protocol import CardSeen, ComparisonSeen, DeckSeen, OwnName, Problem

_MOST_LISTED = 4  # Cards that a deck lacks.


class Cards:
    """Makes and reads cards of the student's class, however that spells ranks and suits."""

    def __init__(self, program: Program, card_class: Any) -> None:
        self.program, self.watch, self.Card = program, program.watch, card_class
        self.make = card_forms.USUAL.makers(card_class)
        self.rank: card_forms.Reader = operator.attrgetter("rank")
        self.suit: card_forms.Reader = operator.attrgetter("suit")
        self.ace_is_lowest = False

    def read(self, card: object) -> tuple[int, str] | None:
        """Give a card's place in the order of ranks, and its suit. It need not be a real card."""
        try:
            rank, suit = self.order(card), self.suit(card)
            return (rank, suit_named(suit) or str(suit)) if isinstance(rank, int) else None
        except Exception:
            return None

    def order(self, card: object) -> Any:
        rank = self.rank(card)
        return 1 if self.ace_is_lowest and rank == 14 else rank

    def letter(self, card: Any) -> str:
        try:
            rank, suit = self.rank(card), self.suit(card)
            return LETTERS.get((rank, suit)) or LETTERS[rank, suit_named(suit) or ""]
        except Exception:
            return NOT_A_CARD

    def letters(self, cards: list[Any]) -> str:
        try:  # The fast path, for cards that have the handout's ranks and suits.
            return "".join([LETTERS[self.rank(card), self.suit(card)] for card in cards])
        except Exception:
            return "".join(map(self.letter, cards))

    def learn(self, deck_class: type | None) -> Problem | None:
        """Find a way to make all the cards and read them back, or say why the first way fails."""
        calls: list[card_forms.Call] = []
        if deck_class:
            self.watch.attempt(
                "Deck()", lambda: calls.extend(card_forms.calls_made(self.Card, deck_class))
            )
        tests = self.program.file("test2a").code + self.program.file("test2b").code
        problems = []
        for number, way in enumerate(card_forms.forms(calls, tests)):
            if problem := self.watch.attempt(f"Card() {number}", partial(self._adopt, way)):
                problems.append(problem)
                continue
            for usual, own in way.differences.items():
                self.watch.report(OwnName("card", usual, own))
            if way.ace_is_one:
                self.watch.attempt("the ace", self._find_order_of_the_ace)
            return None
        return problems[0]

    def _adopt(self, way: card_forms.Form) -> None:
        make = way.makers(self.Card)
        made = [maker() for maker in make.values()]
        if isinstance(rank := getattr(made[0], "rank", None), str) and suit_named(rank):
            raise UnusableCard("its rank is the suit that it was given")
        ranks, suits = zip(*PACK.values(), strict=True)
        self.rank, self.suit = (
            card_forms.reader(made, ranks, "rank"),
            card_forms.reader(made, suits, "suit"),
        )
        self.make = make

    def _find_order_of_the_ace(self) -> None:
        self.ace_is_lowest = True
        self.ace_is_lowest = not self.make[LETTERS[13, "C"]]() < self.make[LETTERS[14, "C"]]()

    def examine(self, found: bool, init: Problem | None) -> CardSeen:
        lt, eq = self._compare("lt"), self._compare("eq")
        return CardSeen(found, init, self.ace_is_lowest, lt, eq)

    def _compare(self, name: str) -> ComparisonSeen:
        compare, pairs = getattr(operator, name), self.watch.job.pairs
        answers: list[str] = []
        odd: dict[str, str] = {}

        def try_all() -> None:
            left, right = ({c: self.make[c]() for c in dict.fromkeys(pairs[n::2])} for n in (0, 1))
            for a, b in zip(pairs[::2], pairs[1::2], strict=True):
                answer = compare(left[a], right[b])
                if type(answer) is not bool:
                    odd[a + b] = values.shown(answer)
                answers.append("T" if answer else "F")

        problem = self.watch.attempt(f"Card {name}", try_all)
        defined = any(f"__{name}__" in vars(parent) for parent in self.Card.__mro__[:-1])
        return ComparisonSeen(defined, "".join(answers), problem, odd)

    def cards_attribute(self, owner: object) -> str | None:
        """Name the attribute in which a deck or a hand keeps its cards."""
        for name in ("_cards", *getattr(owner, "__dict__", ()), "cards"):
            held = getattr(owner, name, None)
            if isinstance(held, list | tuple) and held and self.read(held[-1]):
                return name
        return None


class Decks:
    """Tests the student's Deck, but only the methods that clearly match the handout's."""

    def __init__(self, cards: Cards, deck_class: Any) -> None:
        self.cards, self.Deck = cards, deck_class
        self.cards_attribute = "_cards"

    def methods(self, job: str) -> Iterator[str]:
        pattern = (
            r"shuffle_?(deck|cards)?"
            if job == "shuffle"
            else r"(deal|draw)_?(one_?|a_?|top_?)?(card)?"
        )
        for name, method in vars(self.Deck).items():
            if re.fullmatch(pattern, name.lower()) and _arguments(method) <= 1:
                yield name

    def examine(self) -> DeckSeen:
        faults: dict[str, Problem | str] = {}

        def attempt(method: str, test: Callable[[], str | None]) -> None:
            def work() -> None:
                if words := test():
                    faults[method] = words

            if problem := self.cards.watch.attempt(f"Deck {method}", work):
                faults[method] = problem

        if _arguments(self.Deck.__init__) > 1:
            return DeckSeen(faults)
        attempt("__init__", self._new)
        if faults or not self.cards_attribute:
            return DeckSeen(faults)
        for job, test in {"shuffle": self._shuffle, "deal": self._deal}.items():
            for name in self.methods(job):
                attempt(name, partial(test, name))
            is_called = f". {job} ( )" in self.cards.program.file("test3").code
            if is_called and not hasattr(self.Deck, job) and not any(self.methods(job)):
                faults[job] = f"Deck has no method named {job}, which test3.py calls."
        return DeckSeen(faults)

    def _held(self, deck: object) -> list[str]:
        return list(map(self.cards.letter, getattr(deck, self.cards_attribute)))

    def _new(self) -> str | None:
        deck = self.Deck()
        self.cards_attribute = self.cards.cards_attribute(deck) or ""
        if not self.cards_attribute:
            # Another method may fill it, or it may keep its cards in some way of its own.
            fills = any(
                re.match("build|fill|make|create|pop.|reset|gen", n) for n in vars(self.Deck)
            )
            return None if fills or any(vars(deck).values()) else "A new Deck holds no cards."
        held = self._held(deck)
        if sorted(held) == sorted(PACK):
            return None
        lacking = [spell([PACK[letter]]) for letter in PACK if letter not in held]
        listed = ", ".join(lacking[:_MOST_LISTED] + (["..."] if lacking[_MOST_LISTED:] else []))
        found = f"A new Deck should hold each of the 52 cards once. Yours has {len(held)} items"
        return f"{found}, and lacks {listed}." if lacking else f"{found}."

    def _shuffle(self, name: str) -> str | None:
        deck = self.Deck()
        before = self._held(deck)
        if getattr(deck, name)() is None and self._held(deck) == before:
            return f"{name}() leaves the cards in the same order."
        return None if sorted(self._held(deck)) == sorted(before) else f"{name}() loses cards."

    def _deal(self, name: str) -> str | None:
        deck = self.Deck()
        first, second = getattr(deck, name)(), getattr(deck, name)()
        if first is None or callable(first):
            return f"{name}() should return a card, but gives {first and 'a method'}."
        is_called_bare = f". {name} ( )" in self.cards.program.file("test3").code
        if isinstance(first, list | tuple) and len(first) == 1 and is_called_bare:
            return f"{name}() gives {values.shown(first)}, a {type(first).__name__}, not the card."
        if first is second:
            return f"{name}() gives the same card twice: it should remove the card from the deck."
        return None


def _arguments(function: object) -> int:
    """Count the arguments that a function must be given."""
    code = getattr(function, "__code__", None)
    return code.co_argcount - len(getattr(function, "__defaults__", None) or ()) if code else 0
