"""Going through constants, card, deck and pokerhand: report on each, then stand in if need be."""

from collections.abc import Iterator
from enum import Enum
from functools import partial
from types import ModuleType
from typing import Any

from pokerlab.assignment.vocabulary import right_answers

from . import stand_ins
from .cards import Cards, Decks
from .hands import Hands, Types
from .program import Program
from .protocol import DeckSeen, Imported, OwnName, StoodIn, Trial

_CLASSES = {"card": "Card", "deck": "Deck", "pokerhand": "PokerHand"}


class Library:
    def __init__(self, program: Program) -> None:
        self.program, self.watch, self.job = program, program.watch, program.watch.job
        self.types = Types()
        self._classes: dict[str, Any] = {}
        self._missing: set[str] = set()
        self._homes = self.job.homes
        program.after = {key: partial(self._imported, key) for key in self._homes.values()}
        program.after |= {role: partial(self._imported, role) for role in self._homes}

    def _imported(self, key: str, module: ModuleType) -> None:
        """Do what cannot wait until other modules have imported from this one."""
        if self._homes["constants"] == key:
            seen = self.types.examine(self.program, key, module)
            self.watch.report(seen)
            if seen.clash or seen.missing:
                self.watch.report(StoodIn("constants"))
                stand_ins.constants(module, self.types, seen)
        elif self._homes["pokerhand"] == key:
            self.types.follow(self.program, key, module)
        for role, usual in _CLASSES.items():
            if self._homes[role] != key:
                continue
            name = self.program.own_name(key, usual, self._offered(module, usual))
            if not isinstance(found := getattr(module, name, None), type):
                self._missing.add(role)
                self.watch.report(StoodIn(usual))
                found = self._stand_in(role, module)
            elif name != usual:
                self.watch.report(OwnName(role, usual, name))
            self._classes[role] = self.program.classes[name] = found

    def _stand_in(self, role: str, module: ModuleType) -> Any:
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
        return stand_ins.whole_class(module, _CLASSES[role], code)

    def _offered(self, module: ModuleType, usual: str) -> Iterator[str]:
        for name, value in vars(module).items():
            own = isinstance(value, type) and value.__module__ == module.__name__
            if name == usual or (
                own
                and not issubclass(value, Enum | BaseException)
                and value not in self._classes.values()
            ):
                yield name

    def _class(self, role: str) -> Any:
        __import__(self._homes[role])
        return self._classes.get(role)

    def _may_stand_in(self, what: str) -> bool:
        if not self.job.unaided:
            self.watch.report(StoodIn(what))
        return not self.job.unaided

    def cards(self) -> Cards:
        __import__(self._homes["constants"])
        cards = Cards(self.program, self._class("card"))
        deck_class = self._class("deck")
        if init := cards.learn(deck_class):
            self.watch.report(StoodIn("Card"))
            stand_ins.card_init(cards)
        seen = cards.examine("card" not in self._missing, init)
        self.watch.report(seen)
        faulty = bool(init)
        for name, related in {"lt": ("lt", "gt", "le", "ge"), "eq": ("eq", "ne")}.items():
            answers = getattr(seen, name).answers.replace("N", "F")
            is_wrong = answers != right_answers(name, self.job.pairs, seen.ace_is_lowest)
            if is_wrong and self._may_stand_in(f"__{name}__"):
                faulty = True
                for method in related:
                    stand_ins.comparison(cards, method, stand_ins.by_rank(cards, method))
        if faulty and "deck" not in self._missing and self._homes["card"] != self._homes["deck"]:
            # A demonstration in deck.py may have failed only because of the card.
            del self.program.classes[deck_class.__name__]
            problems = self.program.run(self._homes["deck"], ModuleType("_deck"))
            self.program.classes[deck_class.__name__] = deck_class
            self.watch.report(Imported(self._homes["deck"], problems))
        return cards

    def hands(self, cards: Cards) -> Hands:
        decks = Decks(cards, self._class("deck"))
        seen = decks.examine()
        self.watch.report(
            DeckSeen({"class": "There is no class named Deck."})
            if "deck" in self._missing
            else seen
        )
        if seen.faults and self._may_stand_in("Deck"):
            stand_ins.deck(decks, seen.faults.keys())

        hands = Hands(cards, self.types, self._class("pokerhand"))
        hands.learn()
        hand = hands.examine("pokerhand" not in self._missing, decks.Deck)
        self.watch.report(hand)
        if hand.copy != "right" and self._may_stand_in("PokerHand.__init__"):
            endless = hand.init is not None and hand.init.kind != "error"
            stand_ins.hand_init(hands, call_original=not endless)
            hands.learn()
        return hands

    def trials(self, hands: Hands) -> Iterator[Trial | None]:
        """Classify the job's hands. None stands for a case that ended an earlier process."""
        done: dict[str, Trial] = {}

        def work(case: str) -> None:
            done[case] = hands.try_case(case, self.job.trials[case])

        for case in self.job.trials:
            self.watch.attempt(f"trial {case}", partial(work, case), self.job.seconds)
            yield done.get(case)
