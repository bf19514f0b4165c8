"""classify, compare, showdown and frequencies."""

import json
import sys
import tracemalloc

import pytest
from helpers.support import FIVE_CARD_COUNTS, pokerlab

DEALS = """\
5H 5C 6S 7S KD 2C 3S 8S 8D TD
5D 8C 9S JS AC 2C 5C 7D 8S QH
2H 3H 4H 5H 7C 2D 3D 4D 5D 7S
TH TC 2S 3S 4D 9C 9D 2C 3C 4C
"""
TOTALS = {"deals": 4, "wins": [2, 1], "ties": 1}


def test_classify(cli):
    assert cli("classify", "4c,Kd", "2s", "As4hKs") == (
        0,
        "two pairs, kings and fours, ace kicker\nBest five: Kd Ks 4c 4h As\n",
        "",
    )


def test_compare(cli):
    status, out, _ = cli("compare", "KH 4C", "AH 4D", "AD 3C", "--board", "JC 8S 6H 6S 2C")
    assert status == 0
    assert [line[:11] for line in out.splitlines()[:3]] == [
        *("1. Player 2", "1. Player 3", "3. Player 1")
    ]
    assert "Players 2 and 3 tie with one pair, sixes" in out


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["classify", "7H 7H 2c 3c 4c"], "7h is in the hand twice"),
        (["classify", "7H"], "not 1"),
        (["classify", "\x1b[2J"], r"'\x1b' is not a card"),
        (["compare", "2c3c4c5c6c"], "two hands"),
        (["compare", "2c", "3c"], "in quotes"),
        (["compare", "2c3c", "4c5d", "--board", "5d6d7d"], "player 2 with the board: 5d"),
        (["showdown", "no such file"], "no such file: No such file"),
        (["showdown", "-", "--players", "1"], "from 2 to 100"),
        (["frequencies", "--hands", "0"], "from 1 to"),
        (["frequencies", "--exact", "--hands", "5"], "neither"),
        (["frequencies", "--plot", "chart.doc"], ".png"),
        (["deal"], "--help"),
    ],
)
def test_unusable_input(cli, words, message):
    status, out, err = cli(*words)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert message in err


@pytest.fixture
def showdown(cli, tmp_path):
    def run(content, *flags):
        (tmp_path / "deals").write_bytes(content.encode() if isinstance(content, str) else content)
        return cli("showdown", tmp_path / "deals", "--json", *flags)

    return run


def test_euler_54(cli, public_data):
    _, out, _ = cli("showdown", public_data / "euler54-poker.txt", "--json")
    assert json.loads(out) == {"deals": 1000, "wins": [376, 624], "ties": 0}


@pytest.mark.parametrize(
    "content",
    [
        *(DEALS.replace("\n", end) for end in ("\n", "\r\n", "\r", "\n\n", ",,\n,,,\n")),
        *(DEALS.replace(" ", gap) for gap in (",", ";", ":", "\t", " | ", "", '","')),
        *(DEALS.encode(code) for code in ("utf-8-sig", "utf-16", "utf-32")),
        f"\ufeff{DEALS}".encode("utf-16-be"),
        DEALS.replace(" ", "\u00a0").encode("cp1252"),
        DEALS.lower().replace("t", "10").strip(),
    ],
    ids=lambda content: ascii(content[:12]),
)
def test_files_as_people_save_them(showdown, content):
    assert showdown(content) == (0, json.dumps(TOTALS) + "\n", "")


def marked(form):
    """Write each of DEALS in a form such as "{} vs {}"."""
    return "".join(form.format(line[:14], line[15:]) + "\n" for line in DEALS.splitlines())


@pytest.mark.parametrize(
    "form",
    [
        *("Black: {}  White: {}", "Black:{},White:{}", '"Black:","{}","White:","{}"'),
        *("Player 1: {} Player 2: {}", "1: {} 2: {}", "Player: {} Player: {}", "{} Bank: {}"),
        *("Ash Thomas : {}; İpek O'Shea-Adams: {}", "JD: {} KC: {}", "VS: {} Mavs: {}"),
        *("{} vs {}", "[{}] VS. [{}]", "{} versus {}", "Black: {} vs White: {}", "{}: {}"),
    ],
)
def test_labels_and_vs(showdown, form):
    assert showdown(marked(form)) == (0, json.dumps(TOTALS) + "\n", "")


def test_labels_under_a_title_and_for_more_players(showdown):
    deal = "A: 2h 3d 5s 9c Kd B: 2c 3h 4s 8c ace of hearts Cy Young: 2d 2s 4 ♥ 8 ♥ 9 ♥"
    status, out, err = showdown(f"A vs B vs Cy\nRound: 1\n{deal}", "--players", 3)
    assert (status, json.loads(out)["wins"], err.count("skipped")) == (0, [0, 0, 1], 2)


@pytest.mark.parametrize("above", [0, 1])
@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("Black: 2H 3D 5S 9C White: KD 2C 3H 4S 8C AH", "'Black' needs 5 cards, not 4"),
        ("B" * 99 + ": 2H 3D 5S 9C White: KD 2C 3H 4S 8C AH", "needs 5 cards, not 4"),
        ("2H 3D 5S 9C vs KD 2C 3H 4S 8C AH", "hand 1 needs 5 cards, not 4"),
        ("2H 3D 5S 9C KD 2C 3H 4S 8C AH vs", "hand 1 needs 5 cards, not 10"),
        ("vs 2H 3D 5S 9C KD vs 2C 3H 4S 8C AH", "hand 1 needs 5 cards, not 0"),
        ("2H Black: 3D 5S 9C KD 4C White: 2C 3H 4S 8C AH", "hand 1 needs 5 cards, not 1"),
        ("Black: White: 2H 3D 5S 9C KD 2C 3H 4S 8C AH", "'Black' needs 5 cards, not 0"),
        ("JD: 2H 3D 5S 9C KC: 2C 3H 4S 8C", "'JD' needs 5 cards, not 4"),
        ("Black: 2H 3D 5S 9C KD White: 2C 3H 4S 8C AX", "'AX' is not a card"),
        ("A: 2H 3D 5S 9C KD B 2C 3H 4S 8C AH C: 2D 3C 4D 8D AD", "'B' is not a card"),
    ],
    ids=range(10),
)
def test_a_misplaced_label_or_vs(showdown, above, line, message):
    status, out, err = showdown(DEALS[:30] * above + f"{line}\n{DEALS}")
    assert (status, out) == (2, "") and f"line {above + 1}: " in err and message in err


def test_players_may_not_change_places(showdown):
    status, _, err = showdown(marked("Black: {} White: {}") + marked("white: {} Black: {}"))
    assert status == 2 and "line 5: 'white' is player 1 here, but player 2 on line 1" in err
    assert showdown(marked("Black: {} White: {}") + marked("Red: {} Blue: {}"))[0] == 0


def test_headers_are_skipped_with_a_warning(showdown):
    status, out, err = showdown(f"Donnés as dealt\n\nP1C1,P1C2\n{DEALS}".encode("cp1252"))
    assert (status, json.loads(out)) == (0, TOTALS)
    assert "line 1: skipped as a header: Donn" in err and "line 3: skipped" in err


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (DEALS.replace("5H", "5X", 1), "line 1: '5X' is not a card"),
        (DEALS.replace("5H", "5X", 1).replace(" ", ""), "line 1: "),
        (DEALS.replace("5H", "5X", 1).replace(" ", "", 4), "line 1: "),
        (DEALS.replace("AC", "5D"), "line 2: 5d is in the hand twice"),
        (DEALS.replace(" 7C", ""), "line 3: 2 players need 10 cards, not 9"),
        (DEALS + "Total\n", "line 5: 'Total' is not a card"),
        (DEALS.replace("\n", " ", 1), "need 10 cards, not 20"),
        ("1,10,1,11\n" * 50, "line 1: '1' is not a card"),
        ("\n", "no deals"),
        (DEALS + " " * 10_001, "line 5: longer than the limit of 10,000"),
    ],
    ids=range(10),
)
def test_a_bad_deal_stops_it(showdown, content, message):
    status, out, err = showdown(content)
    assert (status, out) == (2, "")
    assert message in err


def test_the_longest_line_and_the_most_headers(showdown):
    deal = DEALS.splitlines()[0].ljust(10_000) + "\n"
    assert showdown("title\n" * 10 + deal)[0] == 0
    assert showdown("title\n" * 11 + deal)[0] == 2


def test_standard_input_and_more_players():
    done = pokerlab("showdown", "-", "--players", 4, stdin=DEALS.replace("\n", " ", 1)[:60])
    assert "Player 2 wins: 1\nPlayer 3 wins: 0" in done.stdout


@pytest.mark.slow
def test_showdown_streams(cli, tmp_path):
    (tmp_path / "deals").write_bytes(DEALS.encode() * 5000)
    cli("showdown", tmp_path / "deals")
    tracemalloc.start()
    assert "Deals: 20000" in cli("showdown", tmp_path / "deals")[1]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 300_000  # The file is twice that.


@pytest.mark.sampled("5-2598960-counts0")
@pytest.mark.parametrize(
    ("cards", "total", "counts"),
    [
        (5, 2598960, list(FIVE_CARD_COUNTS.values())),
        (6, 20358520, [1844, 14664, 165984, 205792, 361620, 732160, 2532816, 9730740, 6612900]),
        (
            7,
            133784560,
            [41584, 224848, 3473184, 4047644, 6180020, 6461620, 31433400, 58627800, 23294460],
        ),
    ],
)
def test_exact_frequencies(cli, cards, total, counts):
    _, out, _ = cli("frequencies", "--exact", "--cards", cards, "--json")
    named = dict(zip(FIVE_CARD_COUNTS, counts, strict=True))
    assert json.loads(out) == {"total": total, "counts": named}


def test_simulation(cli):
    first, again, other = (cli("frequencies", "--seed", seed)[1] for seed in (1, 1, 2))
    assert first == again != other
    assert "4,225.69" in first
    counts = json.loads(cli("frequencies", "--seed", 1, "--hands", 2000, "--json")[1])["counts"]
    assert sum(counts.values()) == 2000 and 750 < counts["One Pair"] < 950


def test_plot(cli, tmp_path):
    pytest.importorskip("matplotlib")
    picture = tmp_path / "chart.png"
    assert cli("frequencies", "--hands", 10, "--plot", picture)[0] == 0
    drawn = picture.read_bytes()
    assert drawn.startswith(b"\x89PNG")
    assert "exists" in cli("frequencies", "--plot", picture)[2]
    assert picture.read_bytes() == drawn


def test_plot_without_matplotlib(cli, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    status, _, err = cli("frequencies", "--plot", tmp_path / "chart.png")
    assert status == 2 and ".[plot]" in err
