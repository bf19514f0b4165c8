"""Reading cards as people write them."""

from __future__ import annotations

import functools

from pokerlab.cards import CARDS, RANK_SPELLINGS, SUIT_SPELLINGS, Card, not_a_card

TYPE_CHECKING = False
if TYPE_CHECKING:
    from re import Pattern

# "?" and "*" are not separators: people write them for an unknown card, which must be an error.
_SEPARATORS = r"""\s,;:.|/\\_+&~!#()\[\]{}<>'"`\-\u00b7\u2010-\u2022\u200b\ufeff\u3001\uff0c"""
_MAX_QUOTED = 30  # The most characters of a bad word to quote in an error.
_WORD = f"[^{_SEPARATORS}]+"
# A rank in words needs its "of", or "kings" would be the king of spades.
_RANK = "|".join(rank if len(rank) < 3 else rf"{rank}(?=\s+of\s)" for rank in RANK_SPELLINGS)
_SUIT = "|".join(sorted(SUIT_SPELLINGS, key=len, reverse=True))
_TOKEN = rf"({_RANK})(?:\s+of\s+| ?)({_SUIT})[\ufe0e\ufe0f]?|({_WORD})"


@functools.cache
def _compiled(pattern: str) -> Pattern[str]:
    import re  # Imported here, so that a program that parses no cards starts faster.

    return re.compile(pattern)


def parse_cards(text: str) -> list[Card]:
    """Read any number of cards, with or without anything between them.

    >>> parse_cards("[2H, KS, 10D]") == parse_cards("2hk♠Td")
    True
    >>> parse_cards("queen of hearts")
    [Card("Qh")]
    >>> parse_cards("Kd 11h")
    Traceback (most recent call last):
    ValueError: '11h' is not a card: write a rank (2-10, J, Q, K, A), then a suit (c, d, h, s)
    """
    cards = []
    for rank, suit, stray in _compiled(_TOKEN).findall(text.lower()):
        if stray:
            words = _compiled(_WORD).findall(text)
            raise not_a_card(
                next((w for w in words if w.lower().endswith(stray)), stray)[:_MAX_QUOTED]
            )
        cards.append(CARDS[13 * SUIT_SPELLINGS[suit] + RANK_SPELLINGS[rank]])
    return cards


def split_label(text: str) -> tuple[str, str]:
    """Split text into cards and a label. The last word is a label even if it looks like a card.

    >>> split_label("2h Kd, Player 2"), split_label("2h Kd JD")
    (('2h Kd', 'Player 2'), ('2h Kd', 'JD'))
    """
    next_word = _compiled(f"[{_SEPARATORS}]+(?={_WORD})")
    end = 0
    for token in _compiled(f"(?i){_TOKEN}").finditer(text):
        if token[1] and next_word.match(text, token.end()):
            end = token.end()
    return text[:end], " ".join(_compiled(_WORD).findall(text, end))


def resembles_cards(text: str) -> bool:
    """Say whether text looks like a mistyped line of cards, rather than a line of words."""
    found = _compiled("(?:10|[2-9tjqka])[cdhs♣♦♥♠]").findall(text.lower())
    # At least three cards, and at least one card for every five letters or digits.
    return len(found) >= max(3, sum(map(str.isalnum, text)) / 5)
