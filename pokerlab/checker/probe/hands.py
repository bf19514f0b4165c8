"""The student's constants and PokerHand, and what they do."""

import contextlib
from collections.abc import Iterator, Sized
from enum import Enum
from functools import partial
from types import FunctionType, ModuleType
from typing import Any

from pokerlab.assignment.vocabulary import LETTERS, TYPES, type_named

from . import rewriting, values
from .cards import Cards
from .program import Program
from .protocol import (
    FIRST_OUTCOME,
    Answer,
    ConstantsSeen,
    Copy,
    HandSeen,
    OwnName,
    Problem,
    Trial,
    Value,
)

# Two hands, out of order, for trying __init__.
_FIRST = [LETTERS[card] for card in [(9, "C"), (2, "D"), (13, "H"), (5, "S"), (9, "D")]]
_SECOND = [LETTERS[card] for card in [(14, "C"), (3, "D"), (7, "H"), (4, "S"), (12, "D")]]
_MOST_CRASHES = 50  # In one case's hands. After that, the rest are not tried.
_MOST_OUTCOMES = 100
_PLAUSIBLE_HAND_LENGTHS = range(
    2, 16
)  # The length of something that may hold a hand, as ranks or as text.
_UNSET = object()
_SECONDS_FOR_A_CASE, _SECONDS_FOR_A_HAND = 0.2, 500e-6  # Together, what a case may take in all.


class Types:
    """The student's constant for each type of hand. Any values will do, if they all differ."""

    def __init__(self) -> None:
        self.values: dict[str, Any] = {}

    def examine(self, program: Program, key: str, module: ModuleType) -> ConstantsSeen:
        """Read the constants."""
        self._adopt(program, key, _in_classes(module) | vars(module))
        shown = [repr(value) for value in self.values.values()]
        clash = [kind for kind, value in self.values.items() if shown.count(repr(value)) > 1]
        return ConstantsSeen(clash, [kind for kind in TYPES if kind not in self.values])

    def follow(self, program: Program, key: str, module: ModuleType) -> None:
        """Prefer the types that the hand's own module defines, as in an Enum, if it uses them."""
        words = program.file(key).words
        own = {name: value for name, value in _in_classes(module).items() if f".{name}" in words}
        capitals = {name: value for name, value in vars(module).items() if name.isupper()}
        if len(set(map(type_named, own)) & set(TYPES)) > len(TYPES) / 2:
            self.values.clear()
            self._adopt(program, key, own, by_use=False)
            self.values = {kind: self.values.get(kind, object()) for kind in TYPES}
        else:
            self.values |= {kind: capitals[kind] for kind in TYPES if kind in capitals}

    def _adopt(
        self, program: Program, key: str, candidates: dict[str, Any], by_use: bool = True
    ) -> None:
        named: dict[str | None, list[str]] = {}
        for name, value in candidates.items():
            if not name.startswith("_") and not callable(value):
                named.setdefault(type_named(name), []).append(name)
        renamed = []
        for kind in TYPES:
            names = named.get(kind, [])
            usual = "TWO_PAIRS" if "TWO_PAIRS" in names and kind not in names else kind
            name = program.own_name(key, usual, names) if by_use or not names else names[0]
            if name in names:
                self.values[kind] = candidates[name]
                renamed += [(usual, name)] if name != usual else []
        for usual, name in renamed[:1]:
            program.watch.report(OwnName("submission", usual, name))

    def describe(self, value: object) -> Value:
        if value is _UNSET:
            return Value("other", "", "no hand_type at all")
        for name, constant in self.values.items():
            if not isinstance(value, bool) and value == constant:
                return Value("constant", name, name)
        if isinstance(value, str) and (name := type_named(value[:40]) or ""):
            return Value("quoted", name, f'"{value}"')
        return Value("other", "", values.shown(value))

    def is_type(self, value: object) -> bool:
        return self.describe(value).name in TYPES[1:]


def _in_classes(module: ModuleType) -> dict[str, Any]:
    """Collect the attributes of a module's own classes, and of the classes within those."""
    found: dict[str, Any] = {}
    groups = [value for value in vars(module).values() if isinstance(value, type)]
    for group in groups:
        if group.__module__ == module.__name__:
            members = dict(getattr(group, "__members__", None) or vars(group))
            groups += [v for v in members.values() if isinstance(v, type) and v not in groups]
            found |= members
    return found


class Hands:
    """Makes and classifies hands of the student's class, whatever its members are named."""

    def __init__(self, cards: Cards, types: Types, hand_class: Any) -> None:
        self.cards, self.types, self.watch, self.PokerHand = cards, types, cards.watch, hand_class
        self.cards_attribute, self.classify, self.hand_type = "_cards", "classify", "hand_type"

    def make(self, letters: Any) -> Any:
        return self.PokerHand([self.cards.make[letter]() for letter in letters])

    def held(self, hand: object) -> list[Any]:
        cards = getattr(hand, self.cards_attribute, None)
        return list(cards) if isinstance(cards, list | tuple) else []

    def answer_of(self, hand: object) -> Value:
        return self.types.describe(getattr(hand, self.hand_type, _UNSET))

    def learn(self) -> None:
        """Find the method that classifies, and the attribute in which it leaves the type."""
        if not hasattr(self.PokerHand, "classify"):
            self.classify = self._find_classify()
        self.hand_type = self._find_hand_type()
        for usual, own in {"classify": self.classify, "hand_type": self.hand_type}.items():
            if own != usual:
                self.watch.report(OwnName("pokerhand", usual, own))

    def _find_classify(self) -> str:
        """Find a public method that gives a hand a type, or whose name is like `classify`."""
        members = vars(self.PokerHand).items()
        methods = [name for name, member in members if isinstance(member, FunctionType)]
        likely = [
            name
            for name in methods
            if not name.startswith("_")
            and (self._try(name, step=f"PokerHand.{name}") is not None or "lassif" in name)
        ]
        return self.cards.program.own_name("pokerhand", "classify", likely, ".")

    def _find_hand_type(self) -> str:
        holders = self._try(self.classify, step="classify") or []
        names: list[str] = []
        self.watch.attempt("hand_type", lambda: names.extend(self._names_for_the_type(holders)))
        if names and callable(getattr(self.PokerHand, "hand_type", None)):
            return names[0]  # A method has the handout's name, so the attribute cannot.
        return self.cards.program.own_name("pokerhand", "hand_type", names, ".")

    def _try(self, method: str, step: str) -> list[str] | None:
        """Give what _type_attributes_after does, or None if the method fails."""
        found: list[list[str] | None] = []
        self.watch.attempt(step, lambda: found.append(self._type_attributes_after(method)))
        return found[0] if found else None

    def _type_attributes_after(self, method: str) -> list[str] | None:
        """List the attributes that hold the type after a call, or None if it gave no type."""
        hand = self.make(_FIRST)
        before = dict(vars(hand))
        returned = getattr(hand, method)()
        changed = [name for name, value in vars(hand).items() if value is not before.get(name)]
        if holders := [name for name in changed if self.types.is_type(vars(hand)[name])]:
            return holders
        if self.types.is_type(returned):
            return [name for name, value in before.items() if self.types.is_type(value)]
        return None

    def _names_for_the_type(self, holders: list[str]) -> Iterator[str]:
        """Yield the attributes that may be meant for hand_type, the likeliest first."""
        hand = self.make(_FIRST)
        has_the_usual = hasattr(hand, "hand_type") and not callable(hand.hand_type)
        if has_the_usual and not self._is_unused(holders):
            yield "hand_type"
        yield from holders or (name for name in vars(hand) if "type" in name.lower())

    def _is_unused(self, changed: list[str]) -> bool:
        users = partial(self.cards.program.users, besides="pokerhand")
        return any(users(f".{name}") > users(".hand_type") for name in changed)

    def examine(self, found: bool, deck_class: type | None) -> HandSeen:
        decks = {"Deck", deck_class.__name__} if deck_class else {"Deck"}
        inherits = any(parent.__name__ in decks for parent in self.PokerHand.__mro__[1:])
        name = self.PokerHand.__name__
        seen = [
            HandSeen(found, inherits, name=name, method=self.classify, attribute=self.hand_type)
        ]
        problem = self.watch.attempt("PokerHand()", lambda: seen.append(self._try_init(seen[0])))
        return seen[-1]._replace(init=problem)

    def _try_init(self, seen: HandSeen) -> HandSeen:
        passed = [self.cards.make[letter]() for letter in _FIRST]
        original = list(passed)
        hand = self.PokerHand(passed)
        start = self.answer_of(hand) if hasattr(hand, self.hand_type) else None
        with contextlib.suppress(TypeError):  # An object with __slots__ has no vars().
            self.cards_attribute = self._find_cards_attribute(hand, original)
        kept = getattr(hand, self.cards_attribute, _UNSET)
        state = "is not set" if kept is _UNSET else values.described(kept)
        copy = self._kind_of_copy(hand, passed, original)
        return seen._replace(start=start, copy=copy, holds=f"`{self.cards_attribute}` {state}")

    def _spelled(self, cards: list[Any]) -> list[str]:
        return sorted(map(self.cards.letter, cards))

    def _find_cards_attribute(self, hand: object, given: list[Any]) -> str:
        """A Deck from an earlier project may use `cards`, and its PokerHand then does too."""
        lists = {name: value for name, value in vars(hand).items() if isinstance(value, list)}
        names = [name for name in lists if self._spelled(lists[name]) == self._spelled(given)]
        if names and "_cards" not in names and len(self.held(hand)) in (0, len(LETTERS)):
            return names[0]
        return self.cards.cards_attribute(hand) or "_cards"

    def _kind_of_copy(self, hand: object, passed: list[Any], original: list[Any]) -> Copy:
        """`passed` is the list that __init__ was given, and `original` what it held before."""
        held = self._spelled(self.held(hand))
        self.make(_SECOND)
        if getattr(hand, self.cards_attribute, None) is passed:
            return "same list"
        if self._spelled(self.held(hand)) != held:
            return "shared"
        if len(held) >= len(LETTERS):
            return "whole deck"
        if held == self._spelled(original):
            return "right" if list(map(id, passed)) == list(map(id, original)) else "changed"
        lengths = (len(value) for value in vars(hand).values() if isinstance(value, Sized))
        is_elsewhere = not held and any(length in _PLAUSIBLE_HAND_LENGTHS for length in lengths)
        return "elsewhere" if is_elsewhere else "lost"

    def try_case(self, case: str, letters: str) -> Trial:
        watch, card, gave = self.watch, self.cards.make, rewriting.TYPES_GIVEN
        make, method, attribute = self.PokerHand, self.classify, self.hand_type
        outcomes: list[Answer | Problem] = []
        known: dict[object, str] = {}
        answers = []
        crashes = 0
        deadline = watch.cpu + _SECONDS_FOR_A_CASE + len(letters) / 5 * _SECONDS_FOR_A_HAND
        for start in range(0, len(letters), 5):
            watch.item = start // 5
            gave.clear()
            key: object
            try:
                hand = make([card[letter]() for letter in letters[start : start + 5]])
                result = getattr(hand, method)()
                value = getattr(hand, attribute, _UNSET)
                problem = None
                key = (_key(value), _key(result), *gave[-len(TYPES) :])
            except BaseException as error:
                problem = watch.problem(error, with_values=False)
                key = (problem.kind, problem.name, *problem.stack[:1])
                problem = problem if key in known else watch.problem(error)
                crashes += _MOST_CRASHES if problem.kind == "endless" else 1
            if key not in known:
                known[key] = chr(FIRST_OUTCOME + len(outcomes))
                describe, lines = self.types.describe, tuple(gave[-len(TYPES) :])
                outcomes.append(problem or Answer(describe(value), describe(result), lines))
            answers.append(known[key])
            if crashes >= _MOST_CRASHES or len(outcomes) == _MOST_OUTCOMES or watch.cpu > deadline:
                break
        return Trial(case, outcomes, "".join(answers), watch.cpu > deadline)


def _key(value: object) -> object:
    """Make a hashable key for a value. Values with equal keys have the same description."""
    if type(value) is int or value is None:
        return value
    return type(value), value if isinstance(value, str | float | int | Enum) else None
