"""Finding which arguments a student's Card takes, and which attributes hold its rank and suit."""

import operator
import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

from pokerlab.assignment.vocabulary import PACK, rank_named, suit_named

from .errors import UnusableCard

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
    own = _infer_form(calls) if len(calls) == 52 else None
    if own is None:
        return [USUAL, SWAPPED]
    signs = {ACE: r"\b14\b", _SUITS: r"""["'][CDHS]["']|\b\d+[CDHS]\b"""}
    if all(usual in signs and re.search(signs[usual], tests) for usual in own.differences):
        return [USUAL, own]
    return [own, USUAL]


def _infer_form(calls: list[Call]) -> Form | None:
    """Work out the form from a deck's 52 calls. Return None if it is the handout's, or unknown."""
    if all(map(_is_usual, calls)):
        return None
    rows = [[*args, *named.values()] for args, named in calls]
    differences = {}
    if all(len(row) == 1 and isinstance(row[0], str) for row in rows):  # Such as Card("10H").
        differences["Card(rank, suit)"] = f"Card({rows[0][0]!r})"
        rows = [[row[0][:-1].strip(), row[0][-1:]] for row in rows]
    try:
        # The argument with 13 different values is the rank, and the one with 4 is the suit.
        columns = {len(set(column)): column for column in zip(*rows, strict=True)}
        ranks, suits = columns[13], columns[4]
    except (KeyError, TypeError, ValueError):
        return None
    usual_ranks = _as_usual_ranks(ranks)
    cards: list[Any] = list(zip(usual_ranks, _as_usual_suits(suits), strict=True))
    if set(cards) != set(PACK.values()):
        return None

    ace_of_hearts = cards.index((14, "H"))
    ace, hearts = ranks[ace_of_hearts], suits[ace_of_hearts]
    if not differences:
        if list(ranks) != usual_ranks:
            differences[ACE] = f"the ace as {ace!r}"
        if hearts != "H":
            differences[_SUITS] = f"suits such as {hearts!r}"
        first_args, _ = calls[0]
        if first_args and first_args[0] is suits[0]:
            differences |= SWAPPED.differences
    if not differences:
        return None
    return Form(dict(zip(cards, calls, strict=True)), differences, ace_is_one=ace == 1)


def _is_usual(call: Call) -> bool:
    """Say whether a call is in the handout's form, such as Card(14, "H")."""
    args, named = call
    if named or len(args) != 2:
        return False
    rank, suit = args
    return type(rank) is int and 2 <= rank <= 14 and suit in ("C", "D", "H", "S")


def _as_usual_ranks(ranks: Sequence[Any]) -> list[int | None]:
    """Convert the student's ranks to 2 to 14, with None for any that is not recognised."""
    if set(ranks) == set(range(13)):
        return [rank + 2 for rank in ranks]
    return [rank_named(rank) for rank in ranks]


def _as_usual_suits(suits: Sequence[Any]) -> list[str | None]:
    """Convert the student's suits to "C", "D", "H" and "S"."""
    named = [suit_named(suit) for suit in suits]
    if set(named) != {None}:
        return named
    # They are numbers, or in another language. No suit outranks another, so any order will do.
    distinct = list(dict.fromkeys(suits))
    return ["CDHS"[distinct.index(suit)] for suit in suits]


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
    raise UnusableCard(f"the card does not keep its {field}")
