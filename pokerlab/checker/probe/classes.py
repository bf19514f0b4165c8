"""Examining constants, card, deck and pokerhand, and reporting on each in turn.

In a scoring run, what is wrong with each is then replaced by a stub. In a run as written, nothing
is replaced, so a class that cannot be made ends the examination.
"""

from collections.abc import Iterator
from enum import Enum
from functools import partial
from types import ModuleType
from typing import Any

from pokerlab.assignment.vocabulary import right_answers

from . import stubs
from .cards import Cards, Decks
from .hands import Hands, Types
from .program import Program
from .protocol import (
    CardSeen,
    ComparisonSeen,
    DeckSeen,
    HandSeen,
    Imported,
    OwnName,
    Stubbed,
    Trial,
)

_CLASS_NAMES = {"card": "Card", "deck": "Deck", "pokerhand": "PokerHand"}


class Classes:
    def __init__(self, program: Program) -> None:
        self.program, self.watch, self.job = program, program.watch, program.watch.job
        self.types = Types()
        self._classes: dict[str, Any] = {}
        self._missing: set[str] = set()
        self._modules_by_role = self.job.modules_by_role
        program.after = {
            key: partial(self._imported, key) for key in self._modules_by_role.values()
        }
        program.after |= {role: partial(self._imported, role) for role in self._modules_by_role}

    def _imported(self, key: str, module: ModuleType) -> None:
        """Find a module's classes and constants, before other modules import them from it."""
        if self._modules_by_role["constants"] == key:
            seen = self.types.examine(self.program, key, module)
            self.watch.report(seen)
            if (seen.clash or seen.missing) and self._may_stub("constants"):
                stubs.constants(module, self.types, seen)
        elif self._modules_by_role["pokerhand"] == key:
            self.types.follow(self.program, key, module)
        for role, usual in _CLASS_NAMES.items():
            if self._modules_by_role[role] != key:
                continue
            name = self.program.own_name(key, usual, self._classes_in(module, usual))
            if not isinstance(found := getattr(module, name, None), type):
                self._missing.add(role)
                if not self._may_stub(usual):
                    continue
                found = self._stub_class(role, module)
            elif name != usual:
                self.watch.report(OwnName(role, usual, name))
            self._classes[role] = self.program.classes[name] = found

    def _stub_class(self, role: str, module: ModuleType) -> Any:
        if role == "pokerhand":  # The student's tests may well use what a hand inherits.
            parent = self._class("deck") or object
            found = type("PokerHand", (parent,), {"__init__": object.__init__})
            found.__module__ = module.__name__
            vars(module)["PokerHand"] = found
            return found
        code = self.job.starter[role]
        if role == "deck":
            card = self._class("card")
            own = f"{card.__module__} import {card.__name__} as Card"
            code = code.replace("card import Card", own)
        return stubs.whole_class(module, _CLASS_NAMES[role], code)

    def _classes_in(self, module: ModuleType, usual: str) -> Iterator[str]:
        for name, value in vars(module).items():
            own = isinstance(value, type) and value.__module__ == module.__name__
            if name == usual or (
                own
                and not issubclass(value, Enum | BaseException)
                and value not in self._classes.values()
            ):
                yield name

    def _class(self, role: str) -> Any:
        __import__(self._modules_by_role[role])
        return self._classes.get(role)

    def _may_stub(self, what: str) -> bool:
        if not self.job.as_written:
            self.watch.report(Stubbed(what))
        return not self.job.as_written

    def cards(self) -> Cards | None:
        """Give None if no card can be made."""
        __import__(self._modules_by_role["constants"])
        card_class, deck_class = self._class("card"), self._class("deck")
        cards = Cards(self.program, card_class) if card_class else None
        init = cards.learn(deck_class) if cards else None
        if cards is None or (init and not self._may_stub("Card")):
            untried = ComparisonSeen(defined=False, answers="", problem=None, odd={})
            self.watch.report(CardSeen(bool(cards), init, False, lt=untried, eq=untried))
            return None
        if init:
            stubs.card_init(cards)
        seen = cards.examine("card" not in self._missing, init)
        self.watch.report(seen)
        has_stubs = self._stub_comparisons(cards, seen) or init
        if (
            has_stubs
            and "deck" not in self._missing
            and self._modules_by_role["card"] != self._modules_by_role["deck"]
        ):
            # A demonstration in deck.py may have failed only because of the card.
            del self.program.classes[deck_class.__name__]
            problems = self.program.run(self._modules_by_role["deck"], ModuleType("_deck"))
            self.program.classes[deck_class.__name__] = deck_class
            self.watch.report(Imported(self._modules_by_role["deck"], problems))
        return cards

    def _stub_comparisons(self, cards: Cards, seen: CardSeen) -> bool:
        """Say whether any was replaced."""
        is_replaced = False
        for name, related in {"lt": ("lt", "gt", "le", "ge"), "eq": ("eq", "ne")}.items():
            answers = getattr(seen, name).answers
            is_wrong = answers != right_answers(name, self.job.pairs, seen.ace_is_lowest)
            if is_wrong and self._may_stub(f"__{name}__"):
                is_replaced = True
                for method in related:
                    stubs.comparison(cards, method, stubs.by_rank(cards, method))
        return is_replaced

    def hands(self, cards: Cards) -> Hands | None:
        """Give None if no hand of five cards can be made."""
        deck_class = self._class("deck")
        self._examine_deck(cards, deck_class)
        if not (hand_class := self._class("pokerhand")):
            self.watch.report(HandSeen(found=False))
            return None
        hands = Hands(cards, self.types, hand_class)
        hands.learn()
        hand = hands.examine("pokerhand" not in self._missing, deck_class)
        self.watch.report(hand)
        if hand.copy != "right" and self._may_stub("PokerHand.__init__"):
            endless = hand.init is not None and hand.init.kind != "error"
            stubs.hand_init(hands, call_original=not endless)
            hands.learn()
        elif hand.init or hand.is_useless:
            return None
        return hands

    def imported_again(self, hands: Hands) -> Hands:
        """Import every file anew, so that nothing is left over from the hands tried so far."""
        self.program.forget_modules()
        cards = self.cards()
        assert cards
        again = Hands(cards, self.types, self._class("pokerhand"))
        again.classify, again.hand_type = hands.classify, hands.hand_type
        return again

    def _examine_deck(self, cards: Cards, deck_class: type | None) -> None:
        if "deck" in self._missing:
            self.watch.report(DeckSeen({"class": "There is no class named Deck."}))
            return
        decks = Decks(cards, deck_class)
        seen = decks.examine()
        self.watch.report(seen)
        if seen.faults and self._may_stub("Deck"):
            stubs.deck(decks, seen.faults.keys())

    def report_trials(self, hands: Hands) -> None:
        for trial in filter(None, self.trials(hands)):
            self.watch.report(trial)

    def trials(self, hands: Hands) -> Iterator[Trial | None]:
        """Classify the job's hands. None stands for a case that ended an earlier process."""
        done: dict[str, Trial] = {}

        def work(case: str) -> None:
            done[case] = hands.try_case(case, self.job.trials[case])

        for case in self.job.trials:
            self.watch.attempt(f"trial {case}", partial(work, case), self.job.seconds)
            yield done.get(case)
