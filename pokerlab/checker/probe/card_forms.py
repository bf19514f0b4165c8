"""Finding which arguments a student's Card takes, and which attributes hold its rank and suit."""

import operator
import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

from pokerlab.assignment.vocabulary import PACK, rank_named, suit_named

from .watch import Unfit

Reader = Callable[[Any], Any]
Call = tuple[Sequence[Any], dict[str, Any]]


class Form(NamedTuple):
    """The arguments with which to make each of the 52 cards."""

    calls: dict[tuple[int, str], Call]
    differences: dict[str, str]  # Maps what the handout asks for to what the student wrote.
    ace_is_one: bool = False

    def makers(self, card_class: type) -> dict[str, Callable[[], Any]]:
        """Return a function that makes each card, keyed as in PACK."""
        return {
            letter: partial(card_class, *self.calls[card][0], **self.calls[card][1])
            for letter, card in PACK.items()
        }


USUAL = Form({card: (card, {}) for card in PACK.values()}, {})
SWAPPED = Form(
    {card: (card[::-1], {}) for card in PACK.values()}, {"Card(rank, suit)": "Card(suit, rank)"}
)
ACE = "the ace as 14"
_SUITS = 'suits as "C", "D", "H" and "S"'


def calls_made(card_class: Any, work: Callable[[], object]) -> list[Call]:
    """Call `work`, and record the arguments of each card that it makes."""
    calls: list[Call] = []
    original, own = card_class.__init__, "__init__" in vars(card_class)

    def init(card: object, *args: object, **named: object) -> None:
        calls.append((args, named))
        if original is not object.__init__:
            original(card, *args, **named)

    card_class.__init__ = init
    try:
        work()
    finally:
        card_class.__init__ = original
        if not own:
            del card_class.__init__
    return calls


def forms(calls: list[Call], tests: str) -> list[Form]:
    """List the forms to try, given the calls that the student's Deck made and their tests' text.

    The deck's form comes first, unless the tests make cards in the handout's form.
    """
    own = _learned(calls) if len(calls) == 52 else None
    if own is None:
        return [USUAL, SWAPPED]
    signs = {ACE: r"\b14\b", _SUITS: r"""["'][CDHS]["']|\b\d+[CDHS]\b"""}
    if all(usual in signs and re.search(signs[usual], tests) for usual in own.differences):
        return [USUAL, own]
    return [own, USUAL]


def _learned(calls: list[Call]) -> Form | None:
    if all(
        not named
        and len(args) == 2
        and type(args[0]) is int
        and 2 <= args[0] <= 14
        and args[1] in ("C", "D", "H", "S")
        for args, named in calls
    ):
        return None
    rows = [[*args, *named.values()] for args, named in calls]
    differences = {}
    if all(len(row) == 1 and isinstance(row[0], str) for row in rows):
        differences["Card(rank, suit)"] = f"Card({rows[0][0]!r})"
        rows = [[row[0][:-1].strip(), row[0][-1:]] for row in rows]
    try:
        columns = {len(set(column)): column for column in zip(*rows, strict=True)}
        ranks, suits = columns[13], columns[4]
    except (KeyError, TypeError, ValueError):
        return None
    from_zero = set(ranks) == set(range(13))
    meant_ranks = [rank + 2 if from_zero else rank_named(rank) for rank in ranks]
    meant_suits = list(map(suit_named, suits))
    if set(meant_suits) == {None}:  # Numbers, or another language: no suit outranks another.
        meant_suits = ["CDHS"[list(dict.fromkeys(suits)).index(suit)] for suit in suits]
    meant: list[Any] = list(zip(meant_ranks, meant_suits, strict=True))
    if set(meant) != set(PACK.values()):
        return None

    ace, hearts = (column[meant.index((14, "H"))] for column in (ranks, suits))
    if not differences:
        if list(ranks) != meant_ranks:
            differences[ACE] = f"the ace as {ace!r}"
        if hearts != "H":
            differences[_SUITS] = f"suits such as {hearts!r}"
        if calls[0][0] and calls[0][0][0] is suits[0]:
            differences |= SWAPPED.differences
    card_forms = Form(dict(zip(meant, calls, strict=True)), differences, ace_is_one=ace == 1)
    return card_forms if differences else None


def reader(cards: list[Any], wanted: Sequence[object], field: str) -> Reader:
    """Return a function that reads a card's rank or suit, as the handout would spell it.

    It uses the first attribute whose values correspond one-to-one with the `wanted` values.
    """

    def names() -> Iterator[str]:
        yield field
        others = (name for name in dir(cards[0]) if not name.endswith("__"))
        yield from sorted(others, key=lambda name: field not in name)

    for name in names():
        read = operator.attrgetter(name)
        try:
            pairs = set(zip(map(read, cards), wanted, strict=True))
        except (AttributeError, TypeError):
            continue
        meaning = dict(pairs)
        if len(pairs) == len(meaning) == len(set(wanted)):
            if all(stored == meant for stored, meant in pairs):
                return read
            return lambda card: meaning.get(read(card)) or read(card)
    raise Unfit(f"the card does not keep its {field}")
