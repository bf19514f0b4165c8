import pytest
from helpers.players import Index, numpy_integer

from pokerlab import parse_cards, tuples

PREDICATES = [
    *("royal_flush", "straight_flush", "four_of_a_kind", "full_house", "flush"),
    *("straight", "three_of_a_kind", "two_pair", "one_pair"),
]


def hand(text):
    suits = {suit[0]: suit for suit in tuples.SUITS}
    return [(tuples.RANKS[card.rank], suits[str(card)[1]]) for card in parse_cards(text)]


@pytest.mark.parametrize(
    ("text", "rating", "name", "contains"),
    [
        ("TsJsQsKsAs", 23, "royal flush", "royal_flush straight_flush flush straight"),
        ("As2s3s4s5s", 22, "straight flush", "straight_flush flush straight"),
        ("9c9d9h9sJs", 21, "four of a kind", "four_of_a_kind three_of_a_kind one_pair"),
        ("6c6d6h9s9c", 20, "full house", "full_house three_of_a_kind two_pair one_pair"),
        ("2h5h8hJhKh", 19, "flush", "flush"),
        ("Ac2d3h4s5c", 18, "straight", "straight"),
        ("5c5d5h9sKc", 17, "three of a kind", "three_of_a_kind one_pair"),
        ("3c3d8hKsKc", 16, "two pair", "two_pair one_pair"),
        ("4c5d5h7s8c", 15, "one pair", "one_pair"),
        ("2c5d8hJsKc", 13, "high card, king", ""),
    ],
)
def test_ratings_and_predicates(text, rating, name, contains):
    assert tuples.rate_hand(hand(text)) == rating
    assert tuples.get_hand_name(rating) == name
    assert [p for p in PREDICATES if getattr(tuples, p)(hand(text))] == contains.split()


def test_compare_hands():
    hands = [hand(text) for text in ("5h5s6s7dQh", "AsQd3c6h5d", "AhAd2c6dTs", "4cThTd9c8c")]
    results = tuples.compare_hands(*hands)
    assert [(r["rating"], r["ranking"]) for r in results] == [(15, 3), (14, 4), (15, 1), (15, 2)]
    assert tuples.detect_winners(results) == [
        {"player": 3, "hand": hands[2], "rating": 15, "ranking": 1}
    ]
    assert tuples.report_winner(results).startswith("Player 3 wins with one pair, aces")

    tied = tuples.compare_hands(hands[0], hand("5c5d6h7hQs"), hands[1])
    assert [result["ranking"] for result in tied] == [1, 1, 3]
    assert tuples.report_winner(tied).startswith("Players 1 and 2 tie")


@pytest.mark.parametrize("integer", [Index, numpy_integer])
def test_any_integer_works_as_an_int_does(integer):
    assert tuples.n_of_a_kind(hand("5c5d5h9sKc"), integer(3)) is True
    assert tuples.n_of_a_kind(hand("5c5d5h9sKc"), integer(4)) is False
    assert [tuples.get_hand_name(integer(n)) for n in (14, 19)] == ["high card, ace", "flush"]


def test_dealing_and_sorting():
    deck = tuples.make_deck()
    assert len(set(deck)) == 52 and deck != tuples.make_deck()
    dealt = tuples.deal_hand(deck)
    assert len(dealt) == 5 and len(deck) == 47 and not set(dealt) & set(deck)
    assert tuples.sort_hand(hand("AsTh2c9dJd")) == hand("2c9dThJdAs")
    card = ("10", "hearts")
    assert (tuples.get_rank(card), tuples.get_suit(card)) == card


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: tuples.deal_hand(hand("2c3c")), "the deck has 2"),
        (lambda: tuples.compare_hands(hand("2c5d8hJsKc")), "two hands"),
        (lambda: tuples.flush(hand("2c3c")), "not 2"),
        (lambda: tuples.one_pair(hand("2c2c8hJsKc")), "twice"),
        (lambda: tuples.rate_hand([("1", "hearts")] * 5), "not a card"),
        (lambda: tuples.get_hand_name(24), "2 to 23"),
    ],
)
def test_bad_input(attempt, message):
    with pytest.raises(ValueError, match=message):
        attempt()
