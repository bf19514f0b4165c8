"""The judges of Card, Deck and the constants."""

from collections.abc import Iterator

from pokerlab.assignment.vocabulary import PACK
from pokerlab.checker.analysis.comparisons import SYMBOLS, comparison_of, wrong_pairs
from pokerlab.checker.judges.faults import Fault, FaultKind
from pokerlab.checker.judges.running import cut_short
from pokerlab.checker.probe.protocol import CardSeen, Problem
from pokerlab.checker.reading.source import Source, Sources
from pokerlab.checker.running.observer import Seen


def judge_card(source: Source, seen: Seen) -> Iterator[Fault]:
    card = seen.card
    if card is None:
        yield cut_short("card", source, seen)
    elif not card.found:
        yield Fault(FaultKind.NO_CLASS, "card", source, ["Card"])
    else:
        if card.init:
            yield Fault(FaultKind.UNUSABLE_CARD, "card", source, problem=card.init)
        for method in SYMBOLS:
            if kind := _judge_comparison(method, card, seen.job.pairs):
                crashes = kind is FaultKind.COMPARISON_CRASHES
                problem = comparison_of(method, card).problem if crashes else None
                yield Fault(kind, "card", source, [f"__{method}__"], problem)


def _judge_comparison(method: str, card: CardSeen, pairs: str) -> FaultKind | None:
    result, wrong = comparison_of(method, card), wrong_pairs(method, card, pairs)
    if not (wrong or result.problem):
        return None if result.answers else FaultKind.UNTRIED
    if not result.defined:
        return FaultKind.NO_COMPARISON
    if result.problem:
        return FaultKind.COMPARISON_CRASHES
    if all(result.odd.get(pair.left + pair.right) == "None" for pair in wrong):
        return FaultKind.COMPARISON_RETURNS_NOTHING
    if all(PACK[pair.left][1] != PACK[pair.right][1] for pair in wrong):
        return FaultKind.COMPARISON_USES_THE_SUIT
    return FaultKind.WRONG_COMPARISON


def judge_deck(source: Source, seen: Seen) -> Iterator[Fault]:
    """deck.py and constants.py have no part of their own, so they count for `submission`."""
    if seen.deck is None:
        yield Fault(FaultKind.UNTRIED, "submission", source)
        return
    for method, fault in list(seen.deck.faults.items())[:1]:
        problem = fault if isinstance(fault, Problem) else None
        yield Fault(FaultKind.BROKEN_DECK, "submission", source, [method], problem)


def judge_constants(source: Source, seen: Seen, sources: Sources) -> Iterator[Fault]:
    clash, missing = seen.constants or ((), ())
    spellings = {*missing, *(f"{name}S" for name in missing)}
    if clash:
        yield Fault(FaultKind.CONSTANTS_CLASH, "submission", source, clash)
    elif missing:
        is_used = any(spellings & other.words for other in sources.values())
        kind = FaultKind.NO_CONSTANT_IN_USE if is_used else FaultKind.NO_CONSTANT
        yield Fault(kind, "submission", source, missing)
