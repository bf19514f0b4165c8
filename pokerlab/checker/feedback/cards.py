"""The findings on Card, Deck and the constants."""

import ast
from collections.abc import Iterator
from dataclasses import replace
from difflib import get_close_matches

from pokerlab.assignment.vocabulary import PACK, type_named
from pokerlab.checker.analysis.comparisons import SYMBOLS, WrongPair, comparison_of, wrong_pairs
from pokerlab.checker.feedback.crashes import crash, cut_short
from pokerlab.checker.feedback.fault import Fault
from pokerlab.checker.findings import Finding, Kind
from pokerlab.checker.observer import Seen
from pokerlab.checker.probe.protocol import Comparison, Problem
from pokerlab.checker.probe.trees import name_of
from pokerlab.checker.source import Source

_CLOSE = 0.75  # How alike a name must be, from 0 to 1, to be pointed out as a misspelling.
_EXAMPLES = {"lt": 'Card(2, "S") < Card(9, "C")', "eq": 'Card(9, "C") == Card(9, "S")'}


def card_faults(source: Source, seen: Seen) -> Iterator[Fault]:
    card = seen.card
    if card is None:
        yield cut_short("card", source, seen)
    elif not card.found:
        message = f"No class named Card was found in {source.name}."
        yield Fault("card", Finding("No Card class", message, urgent=True), blocks=True)
    elif card.init:
        before = 'Card(rank, suit) should make any card, such as Card(14, "H"), and keep both.'
        yield crash("card", source, card.init, before, within="__init__")
    else:
        for name, symbol in SYMBOLS.items():
            result, wrong = comparison_of(name, card), wrong_pairs(name, card, seen.job.pairs)
            if not result.defined and (wrong or result.problem):
                yield Fault("card", _unwritten(name, source), blocks=True)
            elif result.problem:
                before = f"Comparing cards with {symbol} fails."
                yield crash("card", source, result.problem, before, within=f"__{name}__")
            elif wrong:
                yield _wrong_answer(name, result, wrong, source)


def _unwritten(name: str, source: Source) -> Finding:
    method = f"__{name}__"
    message = (
        f"Card has no {method} method yet, so {_EXAMPLES[name]} is not True. It belongs inside "
        "the class, and compares the two ranks."
    )
    defined = {node.name: node.lineno for node in source.nodes if isinstance(node, ast.FunctionDef)}
    others = [other for other in defined if not hasattr(object, other)]
    if method in defined:
        message += f" The `def {method}` at line {defined[method]} is not directly inside Card."
    elif near := get_close_matches(method, others, n=1, cutoff=_CLOSE):
        message += f" Line {defined[near[0]]} defines `{near[0]}`, which is spelled differently."
    return Finding(f"No {method}", message, kind=Kind.GAP).at(source.name, source.line_of("Card"))


def _wrong_answer(name: str, result: Comparison, wrong: list[WrongPair], source: Source) -> Fault:
    method = f"__{name}__"
    example = next((pair for pair in wrong if pair.left != pair.right), wrong[0])
    got, is_true = result.shown[example.place], result.answers[example.place] == "T"
    cards = [(PACK[pair.left], PACK[pair.right]) for pair in wrong]
    if got == "None":
        topic, hint = "has no return", "A method that reaches its end without `return` gives None."
    elif got not in ("True", "False"):
        topic, hint = "gives neither True nor False", f"Python counts that as {is_true}."
    elif all(suit != other for (_, suit), (_, other) in cards):
        topic, hint = "looks at the suit", "It is wrong only across suits: leave the suits out."
    elif all(rank == other for (rank, _), (other, _) in cards):
        topic, hint = "is wrong for equal ranks", "It goes wrong only when the ranks are equal."
    else:
        topic, hint = "is wrong", f"{len(wrong):,} of the {len(result.answers):,} pairs are wrong."
    left, right = ('Card({}, "{}")'.format(*PACK[card]) for card in (example.left, example.right))
    message = f"{left} {SYMBOLS[name]} {right} should be {not is_true}; yours gave {got}. {hint}"
    line = source.line_of(method) or source.line_of("Card")
    finding = Finding(f"{method} {topic}", message).at(source.name, line)
    return Fault("card", finding, blocks=True, to_trace=f"{example.left}{example.right}{name}")


def deck_faults(source: Source, seen: Seen) -> Iterator[Fault]:
    for method, fault in list(seen.deck.faults.items() if seen.deck else ())[:1]:
        if isinstance(fault, Problem):
            before = "Deck() fails." if method == "__init__" else ""
            yield crash("deck", source, fault, before, within=method)
        else:
            line = source.line_of(method) or source.line_of("Deck")
            finding = Finding("Deck does not work", fault, urgent=True).at(source.name, line)
            yield Fault("deck", finding, blocks=True)


def constants_faults(source: Source, seen: Seen) -> Iterator[Fault]:
    clash, missing = seen.constants or ((), ())
    file = source.name
    if clash:
        message = f"{' and '.join(clash)} have the same value in {file}. Each needs its own."
        finding = Finding("Constants clash", message, urgent=True, file=file)
        yield Fault("constants", finding, blocks=True)
    elif missing:
        message = (
            f"No constant for {', '.join(missing)} was found in {file}. The starter's file has "
            "them all."
        )
        finding = Finding("Constants missing", message, urgent=True, file=file)
        lines = {name_of(node): node.lineno for node in source.nodes if isinstance(node, ast.Name)}
        others = [name for name in lines if not type_named(name)]
        for near in get_close_matches(missing[0], others, n=1, cutoff=_CLOSE):
            message += f" Line {lines[near]} has `{near}`, which is spelled differently."
            finding = replace(finding, message=message, line=lines[near])
        yield Fault("constants", finding)
