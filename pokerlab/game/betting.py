"""The betting in one hand: whose turn it is, which actions are legal, and who wins the chips."""

from collections.abc import Iterator, Mapping, Sequence

from pokerlab.cards import plain
from pokerlab.game.seat import Action
from pokerlab.hand import Hand


class Betting:
    """No-limit betting. `order` lists the seats dealt in, from the button's left."""

    def __init__(self, stacks: Sequence[int], order: Sequence[int], big_blind: int) -> None:
        self.stacks = list(stacks)
        self.bets = [0] * len(stacks)  # In this round.
        self.put_in = [0] * len(stacks)  # In the whole hand.
        self.in_hand = list(order)
        self.big_blind = self.full_raise = big_blind
        self.waiting: list[int] = []  # The seats that still have to act, in turn order.
        self.acted: set[int] = set()  # In this round.

    def pay(self, seat: int, chips: int) -> int:
        """Move chips into the pot, or all that the player has if that is less."""
        chips = min(chips, self.stacks[seat])
        self.stacks[seat] -= chips
        self.bets[seat] += chips
        self.put_in[seat] += chips
        return chips

    def seats_with_chips(self) -> list[int]:
        """List the seats that have not folded and still have chips to bet."""
        return [seat for seat in self.in_hand if self.stacks[seat]]

    def open_round(self, after: int | None = None) -> None:
        """Start a round of betting to the left of the given seat, or of the button by default."""
        self.full_raise, self.acted = self.big_blind, set()
        self.waiting = self.seats_with_chips() if after is None else self._seats_after(after)

    def _seats_after(self, seat: int) -> list[int]:
        """List the seats that can bet, clockwise, starting with the one after `seat`."""
        split = self.in_hand.index(seat) + 1
        return [s for s in self.in_hand[split:] + self.in_hand[:split] if self.stacks[s]]

    def turn(self) -> int | None:
        """Return the seat to act, or None when the round is over."""
        if not self.waiting or len(self.in_hand) == 1:
            return None
        seat = self.waiting[0]
        # The last player with chips has nobody to bet against, but must answer an all-in.
        return seat if self.to_call(seat) or len(self.seats_with_chips()) > 1 else None

    def to_call(self, seat: int) -> int:
        return min(max(self.bets) - self.bets[seat], self.stacks[seat])

    def _why_no_raise(self, seat: int) -> str | None:
        if self.stacks[seat] == self.to_call(seat):
            return "calling takes all your chips"
        top = max(self.bets)
        # A player who has acted matched the bet at the time, so the difference was raised since.
        if seat in self.acted and top - self.bets[seat] < self.full_raise:
            return "an all-in for less than a full raise does not reopen the betting"
        if all(self.stacks[s] + self.bets[s] <= top for s in self.in_hand if s != seat):
            return "nobody else has the chips to call more"
        return None

    def raises(self, seat: int) -> range:
        """Return the totals that this seat may raise to. The range is empty if it may not raise."""
        if self._why_no_raise(seat):
            return range(0)
        all_in = self.stacks[seat] + self.bets[seat]
        return range(min(max(self.bets) + self.full_raise, all_in), all_in + 1)

    def act(self, seat: int, action: Action) -> tuple[str, int]:
        """Take the action, and return its name and amount; or raise ValueError and do nothing."""
        owed, top = self.to_call(seat), max(self.bets)
        match action.kind:
            case "fold" if not owed:
                raise ValueError("there is no bet to call, so you can check instead of folding")
            case "fold":
                self.in_hand.remove(seat)
                done = "fold", 0
            case "check" if owed:
                raise ValueError(f"you cannot check: it is {owed} to call")
            case "check" | "call":
                done = "call" if owed else "check", self.pay(seat, owed)
            case "raise":
                self._raise_to(seat, plain(action.amount))
                return "raise" if top else "bet", self.bets[seat]
            case _:
                raise ValueError(f"{action.kind!r} is not a move now: fold, check, call or raise")
        self.acted.add(seat)
        self.waiting.pop(0)
        return done

    def _raise_to(self, seat: int, total: int) -> None:
        allowed = self.raises(seat)
        if not allowed:
            raise ValueError(f"you cannot raise: {self._why_no_raise(seat)}")
        if type(total) is not int or total not in allowed:
            span = f"from {allowed[0]} to {allowed[-1]}" if len(allowed) > 1 else allowed[0]
            raise ValueError(f"the total must be {span}, not {total!r}")
        self.full_raise = max(self.full_raise, total - max(self.bets))
        self.acted.add(seat)
        self.pay(seat, total - self.bets[seat])
        self.waiting = [other for other in self._seats_after(seat) if other != seat]

    def close_round(self) -> tuple[int, int]:
        """Refund the part of the top bet that was not called. Return that seat and the refund."""
        *_, second, top = sorted(self.bets)
        seat = self.bets.index(top)
        self.stacks[seat] += top - second
        self.put_in[seat] -= top - second
        self.bets, self.waiting = [0] * len(self.bets), []
        return seat, top - second

    def pay_out(self, hands: Mapping[int, Hand]) -> Iterator[tuple[dict[int, int], list[int]]]:
        """Award the main pot, then each side pot. Yield the winners' shares and the seats in it."""
        below = 0
        for level in sorted({self.put_in[seat] for seat in self.in_hand}):
            pot = sum(min(chips, level) - min(chips, below) for chips in self.put_in)
            rivals = winners = [seat for seat in self.in_hand if self.put_in[seat] >= level]
            if len(rivals) > 1:
                best = max(hands[seat] for seat in rivals)
                winners = [seat for seat in rivals if hands[seat] == best]
            each, odd_chips = divmod(pot, len(winners))
            shares = dict.fromkeys(winners, each)
            for seat in winners[:odd_chips]:
                shares[seat] += 1
            for seat, chips in shares.items():
                self.stacks[seat] += chips
            yield shares, rivals
            below = level
        self.put_in = [0] * len(self.put_in)
