"""The student's constants and PokerHand: what they do, and stand-ins for what is wrong."""

import contextlib
from collections.abc import Callable
from enum import Enum
from functools import partial
from types import ModuleType
from typing import Any

from .cards import PACK, Cards
from .watch import Watch

# Two hands, out of order, for trying __init__.
FIRST = [(9, "C"), (2, "D"), (13, "H"), (5, "S"), (9, "D")]
SECOND = [(14, "C"), (3, "D"), (7, "H"), (4, "S"), (12, "D")]
_IMPORTS = "from constants import *\nfrom card import *\nfrom deck import *\n"


class _Quoted(int):
    """A type that also equals its name, for tests that share their classifier's quotes."""

    name = ""

    def __eq__(self, other: object) -> bool:
        return _as_name(other) == self.name if isinstance(other, str) else int(self) == other

    def __hash__(self) -> int:
        return int(self)


def _as_name(text: str) -> str:
    return text.upper().replace(" ", "_").replace("PAIRS", "PAIR")


class Hands:
    def __init__(self, watch: Watch, cards: Cards, job: dict[str, Any]) -> None:
        self.watch, self.cards, self.job = watch, cards, job
        self.PokerHand: Any = None
        self.holder = "_cards"
        self.values: dict[str, Any] = {}

    def examine_constants(self, module: ModuleType) -> None:
        """Any values will do if they differ from each other."""
        given: dict[str, Any] = {}
        exec(self.job["given"]["constants"], given)
        given = {name: value for name, value in given.items() if name.isupper()}
        own = {_as_name(name): getattr(module, name) for name in given if hasattr(module, name)}
        usual = {_as_name(name): value for name, value in given.items()}
        self.values = usual | own
        clash = len(set(map(repr, self.values.values()))) < len(self.values)
        if clash:
            self.values = usual
        if clash or len(own) < len(self.values):
            vars(module).update({name: self.values[_as_name(name)] for name in given})
        missing = [name for name in self.values if name not in own]
        self.watch.report("constants", {"clash": clash, "missing": missing})

    def examine_deck(self, module: ModuleType) -> None:
        found = isinstance(getattr(module, "Deck", None), type)
        problem = self.watch.attempt("Deck()", module.Deck) if found else None
        if problem or not found or "deck" in self.job["broken"]:
            own = vars(module.Deck) if found else {}
            exec(self.job["given"]["deck"], vars(module))
            # The other files may have been written for a deck from an earlier project.
            module.Deck.deal_card = module.Deck.deal
            module.Deck.cards = property(
                lambda deck: deck._cards, lambda deck, cards: setattr(deck, "_cards", cards)
            )
            for name in own.keys() - dir(module.Deck):
                setattr(module.Deck, name, own[name])
        self.watch.report("deck", {"found": found, "init": problem})

    def describe(self, value: object) -> list[str]:
        """Say what a hand_type is: a constant, a constant's name in quotes, or something else."""
        for name, constant in self.values.items():
            if not isinstance(value, bool) and value == constant:
                return ["set", name]
        if isinstance(value, str) and _as_name(value) in self.values:
            return ["quoted", _as_name(value)]
        plain = value is None or isinstance(value, str | int | float)
        return ["other", repr(value)[:40] if plain else f"a {type(value).__name__[:40]}"]

    def examine(self, module: ModuleType) -> None:
        """Report on the class and its __init__, then mend that so that classify can be judged."""
        found = isinstance(getattr(module, "PokerHand", None), type)
        if not found:
            exec(f"{_IMPORTS}class PokerHand(Deck): pass", vars(module))
        self.PokerHand = module.PokerHand
        parents = [parent.__name__ for parent in self.PokerHand.__mro__[1:]]
        seen: dict[str, Any] = {"found": found, "inherits": "Deck" in parents}
        seen["init"] = self.watch.attempt("PokerHand()", lambda: seen.update(self._try_init()))
        if seen["init"] or seen["copy"] != "right":
            self._mend_init(call_original="PokerHand()" not in self.watch.stopped)
        if seen["init"] and self.job["task"] != "pokerhand":
            # A forgotten import must not also cost the tests that say `from pokerhand import *`.
            names: dict[str, Any] = {}
            exec(_IMPORTS, names)
            vars(module).update(names | vars(module))
        self.watch.report("hand", seen)

    def _try_init(self) -> dict[str, Any]:
        def spelled(cards: Any) -> list[str]:
            return sorted(map(self.cards.letter, cards)) if isinstance(cards, list | tuple) else []

        passed = [self.cards.Card(*card) for card in FIRST]
        before = list(passed)
        hand = self.PokerHand(passed)
        start = self.describe(hand.hand_type) if hasattr(hand, "hand_type") else ["other", "unset"]
        # A deck from an earlier project may keep `cards`, and its hand then does too.
        self.holder = next(
            (name for name in ("_cards", "cards") if spelled(getattr(hand, name, None))),
            next(
                (n for n in dir(hand) if spelled(getattr(hand, n, None)) == spelled(before)),
                "_cards",
            ),
        )
        held = spelled(getattr(hand, self.holder, None))
        self.PokerHand([self.cards.Card(*card) for card in SECOND])
        now = getattr(hand, self.holder, None)
        if now is passed:
            copy = "same list"
        elif list(map(id, passed)) != list(map(id, before)):
            copy = "changed"
        elif len(held) >= 52:
            copy = "whole deck"
        elif spelled(now) != held or len(held) > 5:
            copy = "shared"
        else:
            copy = "right" if held == spelled(before) else "lost"
        return {"start": start, "copy": copy}

    def _mend_init(self, call_original: bool) -> None:
        original = self.PokerHand.__init__

        def init(hand: Any, the_array: Any) -> None:
            cards = list(the_array)
            setattr(hand, self.holder, [])
            with contextlib.suppress(AttributeError):
                hand.hand_type = self.values["UNCLASSIFIED"]
            if call_original:
                with contextlib.suppress(BaseException):
                    original(hand, list(cards))
            setattr(hand, self.holder, cards)

        self.PokerHand.__init__ = init

    def letters(self, hand: object) -> str:
        return "".join(map(self.cards.letter, getattr(hand, self.holder, ())))

    def stand_in(self, answer: Callable[[Any, str], str | None]) -> None:
        """Have classify() set the type that `answer` names for a hand and its cards.

        The student's own classify still runs first, for whatever else it does.
        """
        habits = self.job["habits"]
        original = None if habits["stalls"] else getattr(self.PokerHand, "classify", None)
        if getattr(getattr(self.PokerHand, "hand_type", None), "fset", True) is None:
            self.PokerHand.hand_type = self.values["UNCLASSIFIED"]  # It was a read-only property.

        def classify(hand: Any, *args: object) -> object:
            letters, result = self.letters(hand), None
            name = answer(hand, letters)
            try:
                result = original(hand, *args) if original else None
            except BaseException:
                if len(set(letters)) != 5 or len(letters) != 5:
                    raise  # Refusing a hand that is not one is no fault.
            if name is None:
                return result
            setattr(hand, self.holder, sorted(getattr(hand, self.holder), key=self.cards.rank))
            hand.hand_type = value = self.values[name]
            if habits["quotes"] and isinstance(value, int):
                hand.hand_type = value = _Quoted(value)
                value.name = name
            return value if habits["returns"] else result

        self.PokerHand.classify = classify

    def try_cases(self) -> None:
        """Classify the trial hands, and report an outcome for each."""
        for step, letters in self.job["trials"].items():
            if step in self.job["seen"] or step in self.watch.stopped:
                continue
            work = partial(self._try_case, step, letters)
            if problem := self.watch.attempt(step, work, self.job["seconds"]):
                self.watch.report(step, {"outcomes": [problem], "answers": [0], "slow": False})

    def _try_case(self, step: str, letters: str) -> None:
        watch, make, card = self.watch, self.PokerHand, self.cards.Card
        outcomes: list[Any] = []
        known: dict[object, int] = {}
        answers = []
        crashes = 0
        deadline = watch.cpu + 0.1 + len(letters) * 30e-6
        for start in range(0, len(letters), 5):
            watch.item = start // 5
            key: object
            try:
                hand = make([card(*PACK[letter]) for letter in letters[start : start + 5]])
                result = hand.classify()
                value = getattr(hand, "hand_type", "no hand_type")
                problem = None
                key = (_key(value), _key(result))
            except BaseException as error:
                problem = watch.problem(error)
                key = (problem["kind"], problem["file"], problem["line"])
                crashes += 1
            if key not in known:
                known[key] = len(outcomes)
                outcomes.append(
                    problem or {"type": self.describe(value), "returned": self.describe(result)}
                )
            answers.append(known[key])
            if crashes == 50 or len(outcomes) == 100 or watch.cpu > deadline:
                break
        slow = watch.cpu > deadline
        watch.report(step, {"outcomes": outcomes, "answers": answers, "slow": slow})


def _key(value: object) -> object:
    """Stand for a value in a dict: equal keys have the same description."""
    if type(value) is int or value is None:
        return value
    return type(value), value if isinstance(value, str | float | int | Enum) else None
