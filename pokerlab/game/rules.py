"""One hand of each game, as a state machine: ask for `view()`, answer with `act()`."""

from collections.abc import Iterator, Sequence
from typing import ClassVar, NamedTuple, SupportsIndex

from pokerlab.cards import Card, Deck, plain
from pokerlab.game.betting import Betting
from pokerlab.game.seat import Action, View
from pokerlab.hand import Hand


class Event(NamedTuple):
    """Something that happened in a hand, and that every player may see."""

    kind: str
    seat: int = -1
    amount: int = 0
    cards: tuple[Card, ...] = ()
    all_in: bool = False
    pot: int = 0  # For a win: 0 is the main pot, 1 is the first side pot, and so on.
    rivals: tuple[int, ...] = ()  # For a win: the seats that competed for that pot.


class Deal:
    """One hand of poker: the base class of both games.

    A subclass writes its rules as the generator `_play`, which yields each seat that has to act.
    """

    NAME: ClassVar[str]
    MAX_PLAYERS: ClassVar[int]
    HOLE_CARDS: ClassVar[int]

    def __init__(
        self,
        stacks: Sequence[SupportsIndex],
        button: SupportsIndex = 0,
        blinds: tuple[SupportsIndex, SupportsIndex] = (5, 10),
        deck: Deck | None = None,
    ) -> None:
        """Post the blinds and deal. A seat with no chips is not dealt in."""
        self.starting_stacks: tuple[int, ...] = tuple(map(plain, stacks))
        self.blinds: tuple[int, ...] = tuple(map(plain, blinds))
        self.button: int = plain(button)
        if not all(type(n) is int and n >= 0 for n in self.starting_stacks + self.blinds):
            raise ValueError("stacks and blinds are whole numbers of chips")
        if not 0 < self.blinds[0] <= self.blinds[1]:
            raise ValueError("the small blind is at least 1, and no more than the big blind")
        seats = [seat for seat, chips in enumerate(self.starting_stacks) if chips]
        if not 2 <= len(seats) <= self.MAX_PLAYERS:
            raise ValueError(
                f"{self.NAME} is for 2 to {self.MAX_PLAYERS} players, not {len(seats)}"
            )
        if self.button not in seats:
            raise ValueError(f"the button must be at a seat with chips, not at {button!r}")
        self.order = sorted(seats, key=lambda seat: (seat <= self.button, seat))
        # Heads-up, the button posts the small blind.
        self.blind_seats = self.order[:2] if len(seats) > 2 else self.order[::-1]
        self.events: list[Event] = []
        self.hands: dict[int, list[Card]] = {}
        self.board: list[Card] = []
        self._deck = Deck() if deck is None else deck
        self._betting = Betting(self.starting_stacks, self.order, self.blinds[1])
        self._drawing = False
        self._shown = False
        self._turns = self._play()
        self.turn = next(self._turns, None)  # The seat to act; None once the hand is over.

    @property
    def stacks(self) -> tuple[int, ...]:
        return tuple(self._betting.stacks)

    def view(self) -> View:
        """Return what the player to act may see."""
        seat, betting = self._seat_to_act(), self._betting
        return View(
            seat=seat,
            cards=tuple(self.hands[seat]),
            board=tuple(self.board),
            button=self.button,
            in_hand=tuple(betting.in_hand),
            stacks=self.stacks,
            bets=tuple(betting.bets),
            pot=sum(betting.put_in),
            to_call=betting.to_call(seat),
            raises=range(0) if self._drawing else betting.raises(seat),
            drawing=self._drawing,
        )

    def act(self, action: Action) -> None:
        """Play the turn. An illegal action raises ValueError to say why, and changes nothing."""
        seat = self._seat_to_act()
        if not isinstance(action, Action):
            raise ValueError(
                f'a player must return an Action, such as Action("call"), not {action!r}'
            )
        self._take(seat, action)
        self.turn = next(self._turns, None)

    def _seat_to_act(self) -> int:
        if self.turn is None:
            raise ValueError("the hand is over")
        return self.turn

    def _take(self, seat: int, action: Action) -> None:
        kind, amount = self._betting.act(seat, action)
        self.events.append(Event(kind, seat, amount, all_in=not self._betting.stacks[seat]))

    def _play(self) -> Iterator[int]:
        raise NotImplementedError

    def _post_blinds_and_deal(self) -> None:
        kinds = ("small blind", "big blind")
        for kind, seat, blind in zip(kinds, self.blind_seats, self.blinds, strict=True):
            paid = self._betting.pay(seat, blind)
            self.events.append(Event(kind, seat, paid, all_in=not self._betting.stacks[seat]))
        self.hands = {seat: self._deck.draw(self.HOLE_CARDS) for seat in self.order}

    def _round_of_betting(self, after: int | None = None) -> Iterator[int]:
        self._betting.open_round(after)
        while (seat := self._betting.turn()) is not None:
            yield seat
        seat, uncalled = self._betting.close_round()
        if uncalled:
            self.events.append(Event("uncalled", seat, uncalled))

    def _contested(self) -> bool:
        return len(self._betting.in_hand) > 1

    def _turn_cards_up(self) -> None:
        if self._contested() and not self._shown:
            self._shown = True
            self.events += [
                Event("show", s, cards=tuple(self.hands[s])) for s in self._betting.in_hand
            ]

    def _showdown(self) -> None:
        self._turn_cards_up()
        seats = self._betting.in_hand if self._contested() else []
        hands = {seat: Hand(self.hands[seat] + self.board) for seat in seats}
        for pot, (shares, rivals) in enumerate(self._betting.pay_out(hands)):
            for seat, chips in shares.items():
                self.events.append(Event("win", seat, chips, pot=pot, rivals=tuple(rivals)))


class Holdem(Deal):
    """Two cards each, face down; five for everyone, face up; four rounds of betting."""

    NAME, MAX_PLAYERS, HOLE_CARDS = "Texas hold'em", 9, 2

    def _play(self) -> Iterator[int]:
        self._post_blinds_and_deal()
        yield from self._round_of_betting(after=self.blind_seats[1])
        for street, count in (("flop", 3), ("turn", 1), ("river", 1)):
            if not self._contested():
                break
            if len(self._betting.seats_with_chips()) <= 1:
                self._turn_cards_up()
            cards = self._deck.draw(count)
            self.board += cards
            self.events.append(Event(street, cards=tuple(cards)))
            yield from self._round_of_betting()
        self._showdown()


class FiveCardDraw(Deal):
    """Five cards each, face down; bet, change any of them once, and bet again."""

    NAME, MAX_PLAYERS, HOLE_CARDS = "Five-card draw", 6, 5

    def _play(self) -> Iterator[int]:
        self._post_blinds_and_deal()
        yield from self._round_of_betting(after=self.blind_seats[1])
        if self._contested():
            folded = [seat for seat in self.order if seat not in self._betting.in_hand]
            self._discards = [card for seat in folded for card in self.hands.pop(seat)]
            self._drawing = True
            yield from self._betting.in_hand
            self._drawing = False
            yield from self._round_of_betting()
        self._showdown()

    def _take(self, seat: int, action: Action) -> None:
        if not self._drawing:
            return super()._take(seat, action)
        if action.kind != "discard":
            raise ValueError("it is the draw: discard any of your cards, or none")
        discarded = list(map(Card, action.cards))
        kept = [card for card in self.hands[seat] if card not in discarded]
        if len(kept) + len(discarded) != 5:
            raise ValueError("you can discard only cards that you hold, and each only once")
        new = self._deck.draw(min(len(discarded), len(self._deck)))
        if len(new) < len(discarded):
            # The deck has run out. This player's own discards are not among those reshuffled.
            self._deck.cards, self._discards = self._discards, []
            self._deck.shuffle()
            self.events.append(Event("reshuffle"))
            new += self._deck.draw(len(discarded) - len(new))
        self._discards += discarded
        self.hands[seat] = kept + new
        self.events.append(Event("draw", seat, len(discarded)))
