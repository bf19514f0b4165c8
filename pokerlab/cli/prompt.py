"""Prompting the user for an action in the game."""

import re

from pokerlab import parse_cards
from pokerlab.cli.narration import faces
from pokerlab.game import Action, View
from pokerlab.text import printable

_ABBREVIATIONS = {
    "f": "fold",
    "k": "check",
    "c": "call",
    "b": "raise",
    "bet": "raise",
    "r": "raise",
}
_ALL_IN = ("a", "all", "allin", "all in", "all-in")

BUTTON_AND_BLINDS = """\
The button marks the dealer, and moves one seat each hand.
The blinds are forced bets, a small and a big, by the two players after the button.
With only two players, the button posts the small blind."""
_BETTING_HELP = """\
  check (k)           stay in for nothing, when there is nothing to call
  call (c)            put in as much as the highest bet, to stay in
  bet 40 (b 40)       make the first bet of this round
  raise to 40 (r 40)  make your total for this round 40
  all-in (a)          bet or call with all your chips
  fold (f)            give up this hand, and what you have put in
  quit (q)            leave the game"""
_DRAWING_HELP = """\
  1 3                 change your first and third cards for new ones
  Kd 7c               change the cards that you name
  all                 change all five
  none (or Enter)     keep all five
  quit (q)            leave the game"""


def choices(view: View) -> str:
    """Return the prompt, which lists the legal actions."""
    if view.drawing:
        numbered = "  ".join(f"{n}:{faces([card])}" for n, card in enumerate(view.cards, 1))
        return f"{numbered}\nDiscard which? (numbers or cards; none keeps them all; help; quit) > "
    options = ["fold", f"call {view.to_call}"] if view.to_call else ["check"]
    if len(view.raises) > 1:
        verb = "raise to" if any(view.bets) else "bet"
        options.append(f"{verb} {view.raises[0]}-{view.raises[-1]}")
    if view.raises:
        options.append(f"all-in {view.raises[-1]}")
    return f"{', '.join(options)}, help or quit > "


def ask(view: View) -> Action:
    """Read an action. Raise EOFError if the user quits, and ValueError for an invalid answer."""
    while (text := " ".join(input(choices(view)).lower().split())) in ("help", "h", "?"):
        print(_DRAWING_HELP if view.drawing else _BETTING_HELP, BUTTON_AND_BLINDS, sep="\n")
    if text in ("q", "quit", "exit"):
        raise EOFError
    return _discard(text, view) if view.drawing else _move(text, view)


def _discard(text: str, view: View) -> Action:
    text = text.removeprefix("discard").strip()
    if text in ("", "0", "none", "keep", "stand", "pat", "stand pat"):
        return Action("discard")
    if not re.fullmatch(r"[0-9 ,]+", text):
        try:
            return Action(
                "discard", cards=tuple(view.cards if text == "all" else parse_cards(text))
            )
        except ValueError:
            raise ValueError("type numbers such as 1 3, cards such as Kd 7c, or none") from None
    if re.search("[06-9]", text):
        raise ValueError("your cards are numbered 1 to 5")
    return Action("discard", cards=tuple(view.cards[int(n) - 1] for n in re.findall("[1-5]", text)))


def _move(text: str, view: View) -> Action:
    found = re.fullmatch(r"([a-z -]*?)(?: to)? ?([0-9][0-9,]{0,12})?", text)
    word, amount = (found[1].strip(), found[2]) if found else ("", None)
    if word in _ALL_IN:
        everything = view.stacks[view.seat] + view.bets[view.seat]
        covered = view.to_call == view.stacks[view.seat]
        return Action("call") if covered else Action("raise", everything)
    match _ABBREVIATIONS.get(word, word):
        case "fold" | "check" | "call" as kind:
            return Action(kind)
        case "raise" if amount or not view.raises:
            return Action("raise", int((amount or "0").replace(",", "")))
        case "raise":
            raise ValueError(f"say how much, such as: {word} {view.raises[0]}")
    raise ValueError(f"'{printable(text[:30])}' is not one of the choices")
