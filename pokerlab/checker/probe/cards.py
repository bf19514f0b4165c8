"""The student's Card: what it does, and a stand-in for whichever part of it is wrong."""

import operator
from collections.abc import Callable, Sequence
from types import ModuleType
from typing import Any

from .watch import Watch

# A card travels between the processes as one character.
PACK = {chr(48 + n): (2 + n % 13, "CDHS"[n // 13]) for n in range(52)}
_LETTERS = {card: letter for letter, card in PACK.items()}


class Cards:
    def __init__(self, watch: Watch, given: str) -> None:
        self.watch, self.given = watch, given
        self.Card: Any = None
        self.rank: Callable[[Any], Any] = operator.attrgetter("rank")
        self.suit: Callable[[Any], Any] = operator.attrgetter("suit")

    def letter(self, card: object) -> str:
        try:
            return _LETTERS[self.rank(card), self.suit(card)]
        except Exception:
            return "!"

    def examine(self, module: ModuleType) -> None:
        """Report on the class, then mend it so that the other files can be judged."""
        found = isinstance(getattr(module, "Card", None), type)
        if not found:
            exec(self.given, vars(module))
            # The other files may have been written for a card from an earlier project.
            module.Card.get_rank = lambda card: card.rank
            module.Card.get_suit = lambda card: card.suit
        self.Card = module.Card
        problem = self.watch.attempt("Card()", self._find_fields)
        swapped = bool(problem) and not self.watch.attempt(
            "Card() swapped", lambda: self._find_fields(swapped=True)
        )
        if problem:
            self._mend_init(swapped)
        seen = {"found": found, "init": problem, "swapped": swapped}
        for name in ("lt", "eq"):
            seen[name] = self._try_comparison(name)
        self.watch.report("card", seen)

    def _find_fields(self, swapped: bool = False) -> None:
        """Learn where the class keeps its rank and suit, whatever it calls them."""
        pack = {card: self.Card(*card[:: -1 if swapped else 1]) for card in PACK.values()}
        if getattr(pack[9, "H"], "rank", None) == "H":
            raise TypeError("its rank is the suit that it was given")
        names = [name for name in dir(pack[9, "H"]) if not name.endswith("__")]
        made = list(pack.values())
        ranks, suits = zip(*pack, strict=True)
        self.rank, self.suit = (
            _reader(made, ranks, "rank", names),
            _reader(made, suits, "suit", names),
        )

    def _mend_init(self, swapped: bool) -> None:
        original = self.Card.__init__

        def init(card: Any, rank: Any, suit: Any) -> None:
            if isinstance(rank, str):
                rank, suit = suit, rank
            if swapped:
                original(card, suit, rank)
            else:
                vars(card).update(rank=rank, suit=suit, _rank=rank, _suit=suit)

        self.Card.__init__ = init

    def _try_comparison(self, name: str) -> dict[str, Any]:
        compare = getattr(operator, name)
        pack = [self.Card(*card) for card in PACK.values()]
        others = [self.Card(*card) for card in PACK.values()]
        answers: list[str] = []

        def try_all() -> None:
            for a in pack:
                for b in others:
                    answer = compare(a, b)
                    answers.append("N" if answer is None else "T" if answer else "F")

        defined = any(f"__{name}__" in vars(c) for c in self.Card.__mro__[:-1])
        problem = self.watch.attempt(f"Card {name}", try_all)
        by_rank = [compare(a, b) for a, _ in PACK.values() for b, _ in PACK.values()]
        if [answer == "T" for answer in answers] != by_rank:
            for related in ("lt", "gt", "le", "ge") if name == "lt" else ("eq", "ne"):
                self.stand_in(related, self.by_rank(related))
        return {"defined": defined, "answers": "".join(answers), "problem": problem}

    def by_rank(self, name: str) -> Callable[[Any, Any], Any]:
        compare, rank = getattr(operator, name), self.rank
        return lambda a, b: compare(rank(a), rank(b))

    def stand_in(self, name: str, compare: Callable[[Any, Any], Any]) -> None:
        """Replace how two cards compare. Comparing a card with anything else stays as it was."""
        original = getattr(self.Card, f"__{name}__")

        def method(card: Any, other: object) -> Any:
            return (compare if isinstance(other, self.Card) else original)(card, other)

        setattr(self.Card, f"__{name}__", method)


def _reader(
    cards: list[Any], wanted: Sequence[object], field: str, names: list[str]
) -> Callable[[Any], Any]:
    """Find the attribute that tells the cards apart just as the wanted values do."""
    for name in sorted(names, key=lambda name: (name != field, field not in name)):
        read = operator.attrgetter(name)
        try:
            pairs = set(zip(map(read, cards), wanted, strict=True))
        except (AttributeError, TypeError):
            continue
        meaning = dict(pairs)
        if len(pairs) == len(meaning) == len(set(wanted)):
            if all(stored == meant for stored, meant in pairs):
                return read
            return lambda card: meaning[read(card)]
    raise AttributeError(f"the card does not keep its {field}")
