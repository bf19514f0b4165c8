"""The words for faults of Card, Deck and the constants."""

import ast
from dataclasses import replace
from difflib import get_close_matches

from pokerlab.assignment.vocabulary import PACK, type_named
from pokerlab.checker.analysis.comparisons import SYMBOLS, comparison_of, wrong_pairs
from pokerlab.checker.feedback.crashes import crash
from pokerlab.checker.feedback.explained import Explained, finding_on
from pokerlab.checker.feedback.methods import CLOSE, why_missing
from pokerlab.checker.findings import Finding, Kind
from pokerlab.checker.judges.faults import Fault, FaultKind
from pokerlab.checker.probe.trees import name_of
from pokerlab.checker.running.observer import Seen
from pokerlab.checker.running.trials import written


def explain_card(seen: Seen, fault: Fault) -> Explained:
    if fault.kind is FaultKind.UNUSABLE_CARD:
        before = 'Card(rank, suit) should make any card, such as Card(14, "H"), and keep both.'
        return crash("card", fault, before, within="__init__")
    method = fault.names[0]
    name = method.strip("_")
    if fault.kind is FaultKind.COMPARISON_CRASHES:
        return crash("card", fault, f"Comparing cards with {SYMBOLS[name]} fails.", within=method)
    if fault.kind is not FaultKind.NO_COMPARISON:
        return _wrong_answer(name, fault, seen)
    line, why = why_missing(method, fault.source) or (
        fault.source.line_of("Card"),
        "Write one inside the class, which compares the two ranks.",
    )
    message = f"Card has no {method} method, which Python calls for {SYMBOLS[name]}. {why}"
    return Explained("card", finding_on(fault, message, line, Kind.GAP), blocks=True)


def _wrong_answer(name: str, fault: Fault, seen: Seen) -> Explained:
    assert seen.card
    result, wrong = comparison_of(name, seen.card), wrong_pairs(name, seen.card, seen.job.pairs)
    example = next((pair for pair in wrong if pair.left != pair.right), wrong[0])
    is_true = result.answers[example.place] == "T"
    got = result.odd.get(example.left + example.right, str(is_true))
    if got == "None":
        hint = "A method that reaches its end without `return` gives None."
    elif got not in ("True", "False"):
        hint = f"Python counts that as {is_true}."
    elif fault.kind is FaultKind.COMPARISON_USES_THE_SUIT:
        hint = "It is wrong only across suits: leave the suits out."
    elif all(PACK[pair.left][0] == PACK[pair.right][0] for pair in wrong):
        hint = "It goes wrong only when the ranks are equal."
    else:
        hint = f"It is wrong for {len(wrong):,} of the {len(result.answers):,} pairs of cards."
    left, right = (_as_code(card, seen) for card in (example.left, example.right))
    message = f"{left} {SYMBOLS[name]} {right} should be {not is_true}; yours gave {got}. {hint}"
    line = fault.source.line_of(fault.names[0]) or fault.source.line_of("Card")
    subject = f"{example.left}{example.right}{name}"
    return Explained("card", finding_on(fault, message, line), blocks=True, to_trace=subject)


def _as_code(letter: str, seen: Seen) -> str:
    """A Card that takes other arguments cannot be made as the handout's is, so only name it."""
    is_usual = all(own.module != "card" for own in seen.own_names.values())
    return 'Card({}, "{}")'.format(*PACK[letter]) if is_usual else written(letter)


def explain_deck(seen: Seen, fault: Fault) -> Explained:
    assert seen.deck
    method = fault.names[0]
    if fault.problem:
        return crash("deck", fault, "Deck() fails." if method == "__init__" else "", within=method)
    line = fault.source.line_of(method) or fault.source.line_of("Deck")
    finding = finding_on(fault, str(seen.deck.faults[method]), line)
    return Explained("deck", replace(finding, urgent=True), blocks=True)


def explain_constants(fault: Fault) -> Explained:
    source, names, line = fault.source, fault.names, None
    do_clash = fault.kind is FaultKind.CONSTANTS_CLASH
    if do_clash:
        message = f"{' and '.join(names)} have the same value in {source.name}. Each needs its own."
    else:
        message = (
            f"No constant for {', '.join(names)} was found in {source.name}. The starter's file "
            "has them all."
        )
        lines = {name_of(node): node.lineno for node in source.nodes if isinstance(node, ast.Name)}
        others = [name for name in lines if not type_named(name)]
        for near in get_close_matches(names[0], others, n=1, cutoff=CLOSE):
            line = lines[near]
            message += f" Line {line} has `{near}`, which is spelled differently."
    finding = Finding(fault.kind.value, message, urgent=True, file=source.name, line=line)
    return Explained("constants", finding, blocks=do_clash)
