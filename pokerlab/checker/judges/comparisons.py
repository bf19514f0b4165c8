"""card: __lt__ and __eq__ go by rank alone."""

import operator
from itertools import product

from pokerlab.checker.findings import Finding
from pokerlab.checker.judges import crashes
from pokerlab.checker.judges.verdict import Verdict
from pokerlab.checker.observer import Seen
from pokerlab.checker.probe.cards import PACK
from pokerlab.checker.source import Source

_COMPARISONS = {"lt": ("<", 3), "eq": ("==", 2)}


def call(letter: str) -> str:
    return 'Card({}, "{}")'.format(*PACK[letter])


def judge(source: Source, seen: Seen) -> Verdict:
    findings = crashes.on_import(source, seen.get("import card", []))
    score = 5 - len(findings)
    if "card" not in seen:
        return Verdict("card", 0, [crashes.cut_short(source, seen)])
    card = seen["card"]
    if not card["found"]:
        missing = Finding("No Card class", f"{source.name} has no class named Card.", urgent=True)
        return Verdict("card", 0, findings or [missing])
    if card["swapped"]:
        score -= 1
        message = (
            'Card(9, "H") should have rank 9 and suit "H". Yours has them the other way round.'
        )
        findings.append(Finding("Card swaps rank and suit", message))
    elif card["init"]:
        score -= 2
        before = (
            'Card(rank, suit) should make any card, such as Card(14, "H"), and keep both values.'
        )
        findings.append(crashes.finding(card["init"], source.name, before))
    for name, (_, points) in _COMPARISONS.items():
        if fault := _fault(name, card[name], source):
            findings.append(fault)
            score -= points
    return Verdict("card", max(0, score), findings)


def _fault(name: str, seen: Seen, source: Source) -> Finding | None:
    symbol, method, compare = _COMPARISONS[name][0], f"__{name}__", getattr(operator, name)
    wrong = [
        (a, b, answer)
        for (a, b), answer in zip(product(PACK, PACK), seen["answers"], strict=False)
        if (answer == "T") != compare(PACK[a][0], PACK[b][0])
    ]
    if not wrong and not seen["problem"]:
        return None
    if not seen["defined"]:
        example = 'Card(2, "S") < Card(9, "C")' if name == "lt" else 'Card(9, "C") == Card(9, "S")'
        message = (
            f"Card has no {method} method yet, so {example} is not True. Add one to "
            f"{source.name}, inside the class, that compares the two ranks."
        )
        return Finding(f"No {method}", message)
    if seen["problem"]:
        return crashes.finding(
            seen["problem"], source.name, f"Comparing cards with {symbol} fails."
        )

    a, b, answer = next((pair for pair in wrong if pair[0] != pair[1]), wrong[0])
    if answer == "N":
        topic, hint = "has no return", "A method that reaches its end without `return` gives None."
    elif all(PACK[x][1] != PACK[y][1] for x, y, _ in wrong):
        topic, hint = "looks at the suit", "Only the ranks count: leave the suits out of it."
    elif all(PACK[x][0] == PACK[y][0] for x, y, _ in wrong):
        topic, hint = "is wrong for equal ranks", "It goes wrong only when the ranks are equal."
    else:
        topic, hint = "is wrong", "Compare the ranks as numbers; the ace, 14, is the highest."
    got = {"T": True, "F": False, "N": None}[answer]
    message = f"{call(a)} {symbol} {call(b)} should be {answer != 'T'}; your {method} gave {got}."
    return Finding(f"{method} {topic}", f"{message} {hint}")
