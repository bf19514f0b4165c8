"""The play command, with typed input."""

import io
import re

import pytest


@pytest.fixture
def typing(cli, monkeypatch):
    def run(keys, *flags):
        monkeypatch.setattr("sys.stdin", io.StringIO(keys))
        status, out, err = cli("play", "--seed", 1, *flags)
        assert (status, err) == (0, "")
        return out

    return run


@pytest.mark.parametrize("game", ["draw", "holdem"])
def test_watching_until_one_is_left(typing, game):
    out = typing("", "--watch", "--game", game)
    assert re.search(r"Final chips: Bot \d 1500, Bot \d 0", out) and "You" not in out
    assert "Showdown" in out and re.search(r"wins \d+ with \w+", out)
    assert out.startswith(typing("", "--watch", "--game", game, "--hands", 3).split("\nFinal")[0])


def test_a_typing_mistake_asks_again(typing):
    out = typing(
        "cal\n\x1b\ncheck\nraise\nraise 11\nraise to 20\n", "--game", "holdem", "--bots", 1
    )
    assert (
        "fold, call 5, raise to 20-500, all-in 500, help or quit > " in out and "[##] [##]" in out
    )
    assert out.count("Try again") == 5 and "You raise to 20" in out and "\x1b" not in out


@pytest.mark.parametrize(
    ("keys", "drawn"), [("none", 0), ("", 0), ("9\nxx\n1 1\n1, 3", 2), ("all", 5)]
)
def test_discarding(typing, keys, drawn):
    out = typing(f"call\n{keys}\n", "--bots", 1)
    assert f"You draw {drawn}\n" in out and out.count("Try again") == keys.count("\n")


@pytest.mark.parametrize("keys", ["", "quit\n", " Q \n"])
def test_leaving(typing, keys):
    assert typing(keys).endswith("Final chips: You 500, Bot 1 500, Bot 2 500, Bot 3 500\n")


def test_history(cli, typing, tmp_path):
    pokerkit = pytest.importorskip("pokerkit")
    path = tmp_path / "game.phhs"
    typing("", "--watch", "--game", "holdem", "--bots", 9, "--hands", 5, "--history", path)
    assert "exists" in cli("play", "--game", "holdem", "--history", path)[2]
    with path.open("rb") as file:
        hands = list(pokerkit.HandHistory.load_all(file))
    assert [(hand.variant, sum(hand.finishing_stacks)) for hand in hands] == [("NT", 4500)] * 5


@pytest.mark.parametrize(
    ("flags", "words"),
    [("--bots 6", "1 to 5"), ("--watch --bots 1", "2 to 6"), ("--history a.phhs", "hold'em only")],
)
def test_impossible_games(cli, flags, words):
    status, out, err = cli("play", *flags.split())
    assert (status, out) == (2, "") and words in err


@pytest.mark.parametrize("word", ["help", "?", " HELP "])
def test_help_at_every_prompt(typing, word):
    out = typing(f"{word}\ncall\n{word}\n1\n", "--bots", 1)
    opening, betting, _, drawing, *_ = out.split(" > ")
    assert "help" in opening and "Try again" not in out and "You draw 1\n" in out
    assert "put in as much" in betting and "1 3" in drawing and "1 3" not in betting
    for text in (opening, betting, drawing):
        assert "The button marks the dealer" in text and "blinds are forced bets" in text
