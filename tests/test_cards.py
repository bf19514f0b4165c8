import copy
import pickle
import random

import pytest
from helpers.players import Index, numpy_integer

import pokerlab
from pokerlab import Card, Category, Deck, Hand, is_flush, parse_cards
from pokerlab.game import Action, Holdem

NAMES = [rank + suit for suit in "cdhs" for rank in "23456789TJQKA"]


def test_card_agrees_with_texasholdem():
    peer = pytest.importorskip("texasholdem.card.card")
    for name in NAMES:
        ours, theirs = Card(name), peer.Card(name)
        assert (int(ours), str(ours), repr(ours)) == (int(theirs), str(theirs), repr(theirs))
        for field in ("rank", "suit", "prime", "bitrank", "binary_string", "pretty_string"):
            assert getattr(ours, field) == getattr(theirs, field)
    for constant in filter(str.isupper, vars(peer.Card)):
        assert getattr(Card, constant) == getattr(peer.Card, constant)
    cards = pokerlab.card_strings_to_int(NAMES)
    assert cards == peer.card_strings_to_int(NAMES)
    assert pokerlab.card_list_to_pretty_str(cards) == peer.card_list_to_pretty_str(cards)
    assert pokerlab.prime_product_from_hand(cards) == peer.prime_product_from_hand(cards)
    for bits in range(1 << 13):
        assert pokerlab.prime_product_from_rankbits(bits) == peer.prime_product_from_rankbits(bits)


def test_ways_to_make_a_card():
    assert [Card(name) for name in ("As", "5s", "Jc")] == [268442665, 529159, 33589533]
    assert [str(Card.from_index(n)) for n in range(52)] == NAMES
    ten = Card("Th")
    assert ten == Card.from_tuple(("10", "hearts")) == Card(int(ten)) == Card("10H")


@pytest.mark.parametrize(
    ("spec", "text"),
    [
        *[("", "As"), (">4", "  As"), ("4", "As  "), ("*^4", "*As*"), ("0>4", "00As"), ("s", "As")],
        *[("d", "268442665"), (">10d", " 268442665"), ("#x", "0x10001c29"), (",", "268,442,665")],
        ("010", "0268442665"),
    ],
)
def test_format(spec, text):
    assert format(Card("As"), spec) == text


@pytest.mark.parametrize(
    ("rank", "suit", "text"), [(9, "C", "9c"), (10, "H", "Th"), (14, "S", "As"), (1, "X", "Kd")]
)
def test_the_assignments_form_says_what_to_write(rank, suit, text):
    with pytest.raises(TypeError, match=f'write Card\\("{text}"\\).*from card import Card'):
        Card(rank, suit)


@pytest.mark.parametrize("way", [*range(pickle.HIGHEST_PROTOCOL + 1), copy.copy, copy.deepcopy])
def test_pickling_and_copying(way):
    def again(value):
        return way(value) if callable(way) else pickle.loads(pickle.dumps(value, way))

    card, deck = Card("Th"), Deck(1)
    discard, view = Action("discard", cards=(card,)), Holdem([50, 50]).view()
    for value in (card, Hand("4c Kd 2s As 4h Ks 9d"), Category.FLUSH, discard, view):
        assert (again(value), repr(again(value))) == (value, repr(value))
    twin = again(deck)
    assert repr(twin.draw(5)) == repr(deck.cards[:5]) and (len(twin), len(deck)) == (47, 52)


@pytest.mark.parametrize("integer", [Index, numpy_integer])
@pytest.mark.parametrize(
    "use",
    [
        lambda n: Card(n(Card("Kd"))),
        lambda n: Card.from_int(n(Card("Kd"))),
        lambda n: Card.from_index(n(51)),
        lambda n: Card.from_tuple((n(10), "hearts")),
        lambda n: Category(n(3)),
        lambda n: Hand(map(n, parse_cards("4c Kd 2s As 4h Ks"))),
        lambda n: (is_flush([n(13), n(Card("9d"))]), is_flush([n(12), n(13)])),
        lambda n: Deck(n(7)).draw(n(3)),
        lambda n: pokerlab.card_strings_to_int([n(Card("Kd"))]),
        lambda n: pokerlab.prime_product_from_rankbits(n(0b1011)),
    ],
)
def test_any_integer_works_as_an_int_does(use, integer):
    assert repr(use(integer)) == repr(use(int))


@pytest.mark.parametrize("bad", ["", "K", "1s", "Kx", "KdKs", "100s", 0, 51, -1, None, 2.5, []])
def test_not_a_card(bad):
    with pytest.raises(ValueError, match="not a card"):
        Card(bad)


@pytest.mark.parametrize("bad", [-1, 52, "3"])
def test_not_an_index(bad):
    with pytest.raises(ValueError, match="0 to 51"):
        Card.from_index(bad)


@pytest.mark.parametrize(
    "text",
    [
        "Kd Ts 2h",
        "KD 10S 2H",
        "kd10s2h",
        "[KD, 10S, 2H]",
        "['Kd', 'Ts', '2h']",
        "K♦ 10♠ 2♡",
        "K♦\ufe0f T♠\ufe0f 2♥\ufe0f",
        "[ K ♦ ] [ T ♠ ] [ 2 ♥ ]",
        "\ufeffKd;Ts|2h\r\n",
        "Kd-Ts\u00a0–\t2h.",
        "King of Diamonds, 10 of spades, two of hearts",
    ],
)
def test_notations(text):
    assert parse_cards(text) == [Card("Kd"), Card("Ts"), Card("2h")]


@pytest.mark.parametrize("word", ["1S", "0s", "110s", "K", "Kx", "kings", "??", "Kdd", "dK"])
def test_never_a_silent_misread(word):
    with pytest.raises(ValueError, match="is not a card") as error:
        parse_cards(f"2c {word}, 3c")
    assert repr(word) in str(error.value)


def test_deck():
    deck = Deck(seed=3)
    assert deck.cards == Deck(3).cards != Deck(4).cards
    assert sorted(map(str, deck)) == sorted(NAMES)
    top = deck.cards[:3]
    assert deck.draw() + deck.draw(2) == top
    for too_many in (50, -1):
        with pytest.raises(ValueError, match="cannot draw"):
            deck.draw(too_many)
    assert len(deck) == 49
    twin, mixed = deck.copy(shuffle=False), deck.copy()
    assert twin.cards == deck.cards != mixed.cards != deck.copy().cards
    assert sorted(mixed) == sorted(deck)
    twin.cards.pop()
    deck.shuffle()
    assert len(deck) == 49


def test_an_unseeded_deck_obeys_random_seed():
    random.seed(1)
    first, second = Deck().cards, Deck().cards
    random.seed(1)
    assert Deck().cards == first != second


def test_is_flush():
    assert is_flush([13]) and is_flush([13, 25, Card("9d")])
    assert not is_flush([12, 13])
    for bad in ([], [52]):
        with pytest.raises(ValueError):
            is_flush(bad)
