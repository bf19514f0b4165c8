"""card: __lt__ and __eq__ go by rank alone."""

import ast

from pokerlab.assignment.rubric import Rule
from pokerlab.assignment.vocabulary import PACK, right_answers
from pokerlab.checker.findings import Finding, Kind
from pokerlab.checker.judges import crashes
from pokerlab.checker.judges.verdict import Verdict
from pokerlab.checker.observer import Seen
from pokerlab.checker.probe.protocol import CardSeen, Comparison
from pokerlab.checker.source import Source, name_of

SYMBOLS = {"lt": "<", "eq": "=="}


def call(letter: str) -> str:
    return 'Card({}, "{}")'.format(*PACK[letter])


def wrong_pairs(name: str, card: CardSeen, pairs: str) -> list[tuple[int, str, str]]:
    """List the place among the pairs, and the two cards, wherever `lt` or `eq` was wrong."""
    actual = (card.lt if name == "lt" else card.eq).answers
    right = right_answers(name, pairs, card.ace_is_lowest)
    rows = enumerate(zip(pairs[::2], pairs[1::2], actual, right, strict=False))
    return [(place, a, b) for place, (a, b, answer, due) in rows if (answer == "T") != (due == "T")]


def judge(source: Source, seen: Seen) -> Verdict:
    verdict = Verdict()
    if seen.job.homes["card"] == "card":
        crashes.on_import(verdict, source, seen.imports.get("card", []))
    card = seen.card
    if card is None:
        crashes.cut_short(verdict, source, seen)
    elif not card.found and not verdict.findings:
        message = f"No class named Card was found in {source.name}."
        verdict.findings.append(Finding("No Card class", message, urgent=True))
    if card is None or not card.found:
        return verdict
    if card.init:
        before = 'Card(rank, suit) should make any card, such as Card(14, "H"), and keep both.'
        found = crashes.finding(card.init, source, before, within="__init__")
        verdict.crashed(source.name, card.init, found)
        verdict.earned[Rule.NO_CARD] = 1
    for name, rule, result in (("lt", Rule.LT, card.lt), ("eq", Rule.EQ, card.eq)):
        wrong = wrong_pairs(name, card, seen.job.pairs)
        if not wrong and not result.problem:
            verdict.earned[rule] = 1
        elif not result.defined:
            verdict.findings.append(_unwritten(name, source))
        elif result.problem:
            before = f"Comparing cards with {SYMBOLS[name]} fails."
            found = crashes.finding(result.problem, source, before, within=f"__{name}__")
            verdict.crashed(source.name, result.problem, found)
        else:
            verdict.findings.append(_wrong_answer(name, result, wrong, source))
    return verdict


def _unwritten(name: str, source: Source) -> Finding:
    example = 'Card(2, "S") < Card(9, "C")' if name == "lt" else 'Card(9, "C") == Card(9, "S")'
    message = (
        f"Card has no __{name}__ method yet, so {example} is not True. It belongs inside the "
        "class, and compares the two ranks."
    )
    return Finding(f"No __{name}__", message, kind=Kind.GAP).at(source.name, source.line_of("Card"))


def _wrong_answer(
    name: str, result: Comparison, wrong: list[tuple[int, str, str]], source: Source
) -> Finding:
    symbol, method = SYMBOLS[name], f"__{name}__"
    place, a, b = next((pair for pair in wrong if pair[1] != pair[2]), wrong[0])
    got, is_true = result.shown[place], result.answers[place] == "T"
    if got == "None":
        topic, hint = "has no return", "A method that reaches its end without `return` gives None."
    elif got not in ("True", "False"):
        topic, hint = "gives neither True nor False", f"Python counts that as {is_true}."
    elif all(PACK[x][1] != PACK[y][1] for _, x, y in wrong):
        topic, hint = "looks at the suit", "It is wrong only across suits: leave the suits out."
    elif all(PACK[x][0] == PACK[y][0] for _, x, y in wrong):
        topic, hint = "is wrong for equal ranks", "It goes wrong only when the ranks are equal."
    else:
        topic, hint = "is wrong", f"{len(wrong):,} of the {len(result.answers):,} pairs are wrong."
    message = f"{call(a)} {symbol} {call(b)} should be {not is_true}; your {method} gave {got}."
    found = Finding(f"{method} {topic}", f"{message} {hint}")
    return found.at(source.name, _line_that_answers(method, source) or source.line_of("Card"))


def _line_that_answers(method: str, source: Source) -> int | None:
    """Give a method's last line if every answer must come from it, or else its first."""
    for node in source.nodes:
        if isinstance(node, ast.FunctionDef) and node.lineno == source.line_of(method):
            last = node.body[-1]
            returns = (one for one in ast.walk(node) if isinstance(one, ast.Return))
            answers = {one for one in returns if name_of(one.value or one) != "NotImplemented"}
            is_the_only_way = answers <= {last} and not isinstance(last, ast.If)
            return last.lineno if is_the_only_way else node.lineno
    return None
