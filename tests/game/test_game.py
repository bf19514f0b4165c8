"""The rules, one at a time; then properties, and a replay by pokerkit."""

import io
import random
from collections import Counter
from dataclasses import astuple

import pytest
from helpers.players import Index, numpy_integer, random_hand, reckless

from pokerlab import Deck, parse_cards
from pokerlab.game import Action, FiveCardDraw, Holdem, Table, house_bot
from pokerlab.game.history import record


def rigged(text):
    """A deck that starts with these cards: each hand from the button's left, then the board."""
    deck, top = Deck(0), parse_cards(text)
    deck.cards = top + [card for card in deck if card not in top]
    return deck


def play(deal, moves):
    """Make moves such as "call 40 fold", where a number is a raise. Return who made them."""
    seats = []
    for move in moves.split():
        seats.append(deal.turn)
        deal.act(Action("raise", int(move)) if move.isdigit() else Action(move))
    return seats


def test_order_of_play_and_the_big_blinds_option():
    deal = Holdem([100, 100, 0, 100, 100], button=0)
    assert deal.view().bets == (0, 5, 0, 10, 0)
    assert play(deal, "call call call check" + " check" * 4) == [4, 0, 1, 3, 1, 3, 4, 0]
    assert len(deal.board) == 4


def test_heads_up_the_button_is_the_small_blind_first_before_the_flop_and_last_after():
    deal = Holdem([100, 100], button=1)
    assert deal.view().bets == (10, 5)
    assert play(deal, "call check check check") == [1, 0, 0, 1]


@pytest.mark.parametrize("bust", range(3))
def test_a_table_that_shrinks_to_two(bust):
    def shove_or_call(view):
        return (
            Action("raise", view.raises[-1])
            if view.seat == bust and view.raises
            else Action("call")
        )

    for seed in range(50):
        table = Table(Holdem, [20 if seat == bust else 200 for seat in range(3)], seed=seed)
        first = table.play([shove_or_call] * 3)
        if not table.stacks[bust]:
            break
    deal = table.deal()
    view = deal.view()
    assert view.seat == view.button and view.bets[view.button] == 5 and bust not in view.in_hand
    assert view.bets[first.blind_seats[1]] != 10


def test_the_button_moves_past_empty_seats():
    table = Table(Holdem, [500, 0, 500, 500], seed=1)
    assert [table.play([lambda _: Action("call")] * 4).button for _ in range(4)] == [0, 2, 3, 0]


def test_a_player_facing_an_all_in_is_asked_and_then_the_cards_are_dealt_out():
    deal = Holdem([50, 200], button=0)
    play(deal, "50")
    assert (deal.turn, deal.view().to_call, deal.view().raises) == (1, 40, range(0))
    play(deal, "call")
    assert deal.turn is None and len(deal.board) == 5


def test_the_minimum_raise_is_the_last_full_raise():
    deal = Holdem([500] * 3)
    assert deal.view().raises == range(20, 501)
    play(deal, "35")
    assert deal.view().raises[0] == 60
    play(deal, "call call")
    assert deal.view().raises[0] == 10


def test_a_short_all_in_reopens_nothing_for_those_who_have_acted():
    deal = Holdem([500, 55, 500], button=0)
    play(deal, "40 55")
    assert deal.view().raises[0] == 85  # The big blind has not acted yet.
    play(deal, "call")
    assert (deal.turn, deal.view().to_call) == (0, 15)
    with pytest.raises(ValueError, match="does not reopen"):
        play(deal, "200")


def test_a_full_all_in_does_reopen():
    deal = Holdem([500, 70, 500], button=0)
    play(deal, "40 70 call")
    assert deal.view().raises[0] == 100


@pytest.mark.parametrize(
    ("stacks", "moves", "least"),
    [
        ([125, 900, 200], "125 call 200", 300),  # Together, exactly a full raise.
        ([125, 900, 199], "125 call 199", None),
        ([150, 200, 210], "150 200 210", 310),
    ],
)
def test_short_all_ins_that_add_up_to_a_full_raise_reopen(stacks, moves, least):
    deal = Holdem([900, 900, 900, 900, *stacks], blinds=(50, 100))
    play(deal, f"call {moves} call fold fold")
    assert (deal.turn, min(deal.view().raises, default=None)) == (3, least)


@pytest.mark.parametrize(("move", "raises"), [("call", range(0)), ("300", range(400, 901))])
def test_reopening_is_judged_for_each_player(move, raises):
    deal = Holdem([900, 900, 900, 900, 125, 900, 200], blinds=(50, 100))
    play(deal, f"call 125 call 200 call fold fold {move}")
    assert (deal.turn, deal.view().raises) == (5, raises)  # This seat has called 125 already.


@pytest.mark.parametrize(("second", "raises"), [(19, range(0)), (20, range(20, 91))])
def test_a_player_who_checked_may_raise_only_a_full_bet(second, raises):
    deal = Holdem([100, 100, 14, second])
    play(deal, f"call call call check check 4 {second - 10} call")
    assert (deal.turn, deal.view().raises) == (1, raises)


def test_a_short_big_blind_lowers_the_call():
    view = Holdem([100, 100, 7]).view()
    assert (view.to_call, view.raises[0]) == (7, 17)


@pytest.mark.parametrize("good_hands", [0, 2])
@pytest.mark.parametrize("fault", [ZeroDivisionError, KeyboardInterrupt, ValueError])
def test_a_bot_that_fails_voids_the_hand(fault, good_hands):
    def bold(view):
        return Action("raise", 20) if max(view.bets) < 20 else Action("call")

    def faulty(view):
        if not view.board:
            return bold(view)
        if fault is ValueError:
            return Action("raise", 10_000)
        raise fault

    table = Table(Holdem, [500] * 3, seed=1)
    for _ in range(good_hands):
        table.play([bold] * 3)
    before = table.stacks
    with pytest.raises(fault):
        table.play([bold, faulty, bold])
    assert table.stacks == before and not table.over
    assert table.play([bold] * 3).button == good_hands and sum(table.stacks) == 1500


def test_an_uncalled_bet_is_returned():
    deal = Holdem([100] * 3)
    play(deal, "60 fold fold")
    assert deal.stacks == (115, 95, 90)
    assert [(e.kind, e.amount) for e in deal.events[-2:]] == [("uncalled", 50), ("win", 25)]
    assert not any(event.cards for event in deal.events)


def test_too_short_for_the_blind():
    deal = Holdem([100, 3], button=0, deck=rigged("AcAd 7h2s KcQd9h5s4c"))
    assert deal.turn is None and deal.stacks == (97, 6)


@pytest.mark.parametrize("integer", [Index, numpy_integer])
def test_any_integer_works_as_an_int_does(integer):
    def story(n):
        table = Table(Holdem, [n(90), n(80)], (n(1), n(2)), seed=n(1))
        opening = table.stacks, table.over
        history = record(table.play([house_bot(n(2))] * 2), 1, "AB")
        deal = FiveCardDraw([n(90), n(80)], n(1), (n(1), n(2)), Deck(1))
        deal.act(Action("raise", n(30)))
        deal.act(Action("call"))
        deal.act(Action("discard", cards=tuple(map(n, deal.view().cards[:2]))))
        return repr((opening, history, deal.view(), deal.events, deal.hands))

    assert story(integer) == story(int)


def test_side_pots():
    deal = Holdem([20, 50, 100, 200], button=3, deck=rigged("AcAd KcKd QcQd 7h2s 3c8d9hJs4c"))
    play(deal, "100 call call call")
    assert deal.stacks == (80, 90, 100, 100)


def test_odd_chips_go_from_the_buttons_left():
    deal = Holdem([100] * 4, button=1, blinds=(2, 4), deck=rigged("2c3d 2d3h 2h3s 2s3c TsJsQsKsAs"))
    play(deal, "call call fold" + " check" * 10)
    assert deal.stacks == (101, 100, 98, 101)


def test_the_discards_are_reshuffled_when_the_deck_runs_out():
    deal = FiveCardDraw([100] * 6, deck=Deck(1))
    play(deal, "call " * 6)
    for _ in range(6):
        view = deal.view()
        deal.act(Action("discard", cards=view.cards))
        assert not set(view.cards) & set(deal.hands[view.seat])
    assert "reshuffle" in [event.kind for event in deal.events]
    assert len({card for hand in deal.hands.values() for card in hand}) == 30


def test_a_player_who_is_all_in_still_draws():
    deal = FiveCardDraw([50, 50])
    play(deal, "50 call")
    assert play(deal, "discard discard") == [1, 0] and deal.turn is None


@pytest.mark.parametrize(
    ("moves", "action", "reason"),
    [
        ("", Action("check"), "10 to call"),
        ("", Action("raise", 19), "from 20 to 100"),
        ("", Action("raise", 101), "from 20 to 100"),
        ("", Action("raise", 20.0), "not 20.0"),
        ("", Action("discard"), "not a move now"),
        ("", "call", "must return an Action"),
        ("call call", Action("fold"), "you can check"),
        ("100", Action("raise", 100), "all your chips"),
        ("call call check", Action("check"), "it is the draw"),
        ("call call check", Action("discard", cards=tuple(parse_cards("As"))), "that you hold"),
        ("call call check", Action("discard", cards=tuple(parse_cards("2c2c"))), "only once"),
        ("call call check", Action("discard", cards=(float(*parse_cards("2c")),)), "not a card"),
    ],
)
def test_an_illegal_action_is_refused_and_changes_nothing(moves, action, reason):
    deal = FiveCardDraw([100] * 3, deck=rigged("2c3c4c5c7d"))
    play(deal, moves)
    before = deal.view(), list(deal.events)
    with pytest.raises(ValueError, match=reason):
        deal.act(action)
    assert (deal.view(), deal.events) == before


@pytest.mark.parametrize(
    ("game", "arguments", "reason"),
    [
        (Holdem, ([9] * 10,), "2 to 9"),
        (FiveCardDraw, ([9] * 7,), "2 to 6"),
        (Holdem, ([9, 0],), "not 1"),
        (Holdem, ([9, -1],), "whole numbers"),
        (Holdem, ([0, 9, 9],), "button"),
        (Holdem, ([9, 9], 0, (10, 5)), "small blind"),
    ],
)
def test_impossible_tables(game, arguments, reason):
    with pytest.raises(ValueError, match=reason):
        game(*arguments)


@pytest.mark.sampled("Holdem")
@pytest.mark.parametrize("game", [Holdem, FiveCardDraw])
def test_chips_are_conserved_cards_are_unique_and_hands_end(game):
    hypothesis = pytest.importorskip("hypothesis")
    given = hypothesis.strategies

    @hypothesis.settings(derandomize=True, deadline=None, database=None, max_examples=300)
    @hypothesis.given(
        given.lists(given.integers(1, 300), min_size=2, max_size=game.MAX_PLAYERS), given.integers()
    )
    def holds(stacks, seed):
        deal, dice = game(stacks, deck=Deck(seed)), random.Random(seed)
        for _ in range(300):
            cards = [*deal.board, *(card for hand in deal.hands.values() for card in hand)]
            assert len(cards) == len(set(cards))
            if deal.turn is None:
                break
            view = deal.view()
            assert sum(view.stacks) + view.pot == sum(stacks) and min(view.stacks) >= 0
            hidden = set(cards) - {*deal.hands[view.seat], *deal.board}
            assert not hidden & {x for part in astuple(view) if type(part) is tuple for x in part}
            deal.act(reckless(view, dice))
        assert deal.turn is None and sum(deal.stacks) == sum(stacks)
        for before, after in zip(stacks, deal.stacks, strict=True):
            assert after <= sum(min(before, other) for other in stacks)

    holds()


@pytest.mark.parametrize("game", [Holdem, FiveCardDraw])
def test_the_house_bot_raises_goes_all_in_and_beats_a_player_who_always_calls(game):
    def station(view):
        return Action("discard" if view.drawing else "call")

    bot = house_bot(1)
    deals = [Table(game, [500, 500], seed=n).play([bot, station]) for n in range(300)]
    moves = Counter((e.kind, e.all_in) for deal in deals for e in deal.events if e.seat == 0)
    assert moves["raise", False] > 20 and 0 < moves["raise", True] + moves["bet", True] < 100
    assert sum(deal.stacks[0] - 500 for deal in deals) > 1000


@pytest.mark.sampled("1000")
@pytest.mark.filterwarnings("error")
@pytest.mark.slow
@pytest.mark.parametrize("first", [0, 1000])
def test_pokerkit_replays_the_histories(first):
    pokerkit = pytest.importorskip("pokerkit")
    deals = [random_hand(Holdem, seed)[0] for seed in range(first, first + 1000)]
    assert {len(deal.order) for deal in deals} == set(range(2, 10))
    assert sum(any(event.all_in for event in deal.events) for deal in deals) > 700
    text = "".join(record(deal, number, "ABCDEFGHI") for number, deal in enumerate(deals, 1))
    histories = pokerkit.HandHistory.load_all(io.BytesIO(text.encode()))
    for deal, history in zip(deals, histories, strict=True):
        *_, (state, _) = steps = list(history.state_actions)
        assert [action for _, action in steps if action] == history.actions and not state.status

        # pokerkit repairs a history by acting for a player. It should add at most one check, by a
        # big blind whose opponents are all in.
        moves = Counter(type(operation).__name__ for operation in state.operations)
        ours = Counter(event.kind for event in deal.events)
        assert moves["Folding"] == ours["fold"]
        added = moves["CheckingOrCalling"] - ours["check"] - ours["call"]
        assert added == 0 or (added == 1 and not ours["bet"] + ours["raise"])

        pots = Counter(event.pot for event in deal.events if event.kind == "win")
        odd_chips = sum(winners - 1 for winners in pots.values())
        assert sum(state.stacks) == sum(history.finishing_stacks)
        for theirs, mine in zip(state.stacks, history.finishing_stacks, strict=True):
            assert abs(theirs - mine) <= odd_chips


@pytest.mark.parametrize(("all_ins", "agrees"), [([25, 30], True), ([25, 30, 31], False)])
def test_pokerkit_replays_a_reopened_raise_unless_another_short_all_in_came_first(all_ins, agrees):
    """pokerkit resets its total of short all-ins at a full raise, which closes the betting."""
    pokerkit = pytest.importorskip("pokerkit")
    deal = Holdem([100, 100, 100, 100, *all_ins], deck=Deck(1))
    play(deal, f"20 {' '.join(map(str, all_ins))} call fold fold 100 fold")
    (history,) = pokerkit.HandHistory.load_all(io.BytesIO(record(deal, 1, "ABCDEFG").encode()))
    if agrees:
        assert list(history)[-1].stacks == history.finishing_stacks
    else:
        with pytest.raises(ValueError, match="Unable to repair"):
            list(history)
