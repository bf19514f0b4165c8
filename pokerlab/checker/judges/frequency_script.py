"""test3: 10,000 hands, five to each new deck, shuffled, and the counts printed."""

import ast
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import cycle, islice, pairwise

from pokerlab.assignment.rubric import Rule
from pokerlab.assignment.vocabulary import NOT_A_CARD
from pokerlab.checker.analysis.printout import tables
from pokerlab.checker.findings import Finding, Kind
from pokerlab.checker.judges import crashes
from pokerlab.checker.judges.verdict import Verdict
from pokerlab.checker.observer import Seen
from pokerlab.checker.source import Source, name_of
from pokerlab.checker.trials import written
from pokerlab.frequencies import NAMES
from pokerlab.ranking import Category

_DEALING = (Rule.HANDS, Rule.ROUNDS, Rule.SHUFFLED)
_HANDS_IN_A_DECK = 10
_MOST_NUMBERS = 3  # That are quoted from one line of the output.
_LOOK_AT = {
    Rule.HANDS: "classify",
    Rule.ROUNDS: "Deck",
    Rule.SHUFFLED: "Deck",
}


def judge(source: Source, seen: Seen) -> Verdict:
    verdict = Verdict()
    if seen.script is None:
        crashes.cut_short(verdict, source, seen)
        return verdict
    hands, problems, output = list(seen.script.hands), seen.script.problems, seen.script.output
    due = len(seen.job.schedule)
    if problems and len(hands) < due:
        advice = ""
        # A deck that deals None when it is empty gets one further.
        is_one_deck = len(set("".join(hands[:_HANDS_IN_A_DECK]))) == 5 * _HANDS_IN_A_DECK
        if is_one_deck and len(hands) <= _HANDS_IN_A_DECK + 1:
            advice = "That is after ten hands: is a new Deck made inside the loop, for each round?"
        verdict.crashed(
            source.name, problems[0], crashes.finding(problems[0], source, after=advice)
        )
        return verdict
    if not hands:
        verdict.findings.append(_nothing_classified(source, seen.script.functions_run))
        if len(re.findall(r"(?m)\b[1-9]\d{2,3}\s*$", output)) >= 3:
            reason = f"{source.name} prints counts, but no call of classify() was seen."
            verdict.review.append(reason)
        return verdict

    dealing = _dealing_faults(hands, due)
    counts = Counter(Category(int(digit)) for digit in islice(cycle(seen.job.schedule), len(hands)))
    misprinted, printing = _printing(verdict, output, counts, complete=len(hands) == due)
    verdict.earned = {rule: rule not in dealing for rule in _DEALING}
    verdict.earned[Rule.PRINTED] = 1 - Fraction(len(misprinted), len(NAMES))
    # Ending with exit(), or with "press Enter to close", is no fault once the work is done.
    if problems and (dealing or printing or problems[0].kind not in ("exit", "input")):
        verdict.earned[Rule.INTERRUPTED] = 1
        verdict.crashed(source.name, problems[0], crashes.finding(problems[0], source))
        printing = []  # It may never have got that far.
    for rule, finding in [*dealing.items(), *((Rule.PRINTED, finding) for finding in printing)]:
        finding = replace(finding, cost=float(rule.worth(1 - verdict.earned[rule])))
        line = source.first_call(_LOOK_AT[rule]) if rule in _LOOK_AT else None
        verdict.findings.append(finding.at(source.name, line))
    return verdict


def _nothing_classified(source: Source, functions_run: Sequence[int]) -> Finding:
    message = f"When {source.name} runs, no hand is classified. It should classify 10,000."
    found = Finding("test3 classifies nothing", message, kind=Kind.GAP, file=source.name)
    functions = (node for node in source.nodes if isinstance(node, ast.FunctionDef))
    idle = [function for function in functions if function.lineno not in functions_run]
    uses = {function: {*map(name_of, ast.walk(function))} for function in idle}
    # Go out from the one that classifies, to whichever should have been called first.
    chain = [function for function in idle if "classify" in uses[function]][:1]
    for inner in chain:
        chain += [other for other in idle if inner.name in uses[other] and other not in chain][:1]
    if not chain:
        return found
    message = f"`{chain[-1].name}` never ran. {message}"
    return replace(found, message=message).at(source.name, chain[-1].lineno)


def _dealing_faults(hands: list[str], due: int) -> dict[Rule, Finding]:
    faults = {}
    if len(hands) != due:
        hint = "That is 2,000 decks, and five hands from each: check both loops."
        message = f"Your script should classify 10,000 hands, but it classifies {len(hands):,}."
        faults[Rule.HANDS] = Finding("Wrong number of hands", f"{message} {hint}")
    # With another number of hands, it is not known where one deck ends.
    rounds = [set("".join(hands[n : n + 5])) for n in range(0, due, 5) if len(hands) == due]
    # Two fresh decks share about 12 of their first 25 cards, and none once in 10**12 times.
    reused = sum(not (a & b) for a, b in pairwise(rounds)) > len(rounds) / 4
    if reused or any(len(hand) != 5 for hand in hands) or any(len(cards) != 25 for cards in rounds):
        message = (
            "Each round should deal five hands of five cards, 25 different cards in all, from one "
            f"new Deck. {_first_round(hands)}"
        )
        faults[Rule.ROUNDS] = Finding("Not five hands from each new deck", message)
    if len(set(hands)) <= len(hands) / 2:
        message = f"The same hands come up again and again: {len(set(hands)):,} different ones."
        hand, times = Counter(hands).most_common(1)[0]
        if Rule.ROUNDS not in faults and NOT_A_CARD not in hand:  # Otherwise, that may be why.
            message += (
                f" {written(hand)} comes up {times:,} times. Each round needs a shuffled deck, in "
                "an order that no other round had."
            )
        faults[Rule.SHUFFLED] = Finding("Deck not shuffled", message)
    return faults


def _first_round(hands: list[str]) -> str:
    sizes = [len(hand) for hand in hands[:10]]
    if set(sizes) != {5}:
        return f"Your first hands have {', '.join(map(str, sizes))} cards."
    if len(set(hands[0])) < len(hands[0]) and NOT_A_CARD not in hands[0]:
        return f"Your first hand is {written(hands[0])}: each card needs its own call of deal()."
    rounds = [set("".join(hands[start : start + 5])) for start in (0, 5)]
    if len(rounds[0]) < 25:
        return f"Your first five hands have only {len(rounds[0])} different cards."
    return "Your first ten hands seem to come from one deck." * rounds[0].isdisjoint(rounds[1])


def _printing(
    verdict: Verdict, output: str, counts: Counter[Category], complete: bool
) -> tuple[list[Category], list[Finding]]:
    """Return the types whose count was not printed beside their name, and what to say of that."""

    def right(table: dict[Category, set[int]]) -> list[Category]:
        return [kind for kind in NAMES if counts[kind] in table.get(kind, ())]

    def score(table: dict[Category, set[int]]) -> int:
        return len(right(table))

    def holds_every_count(table: dict[Category, set[int]]) -> bool:
        return all(any(counts[kind] in shown for shown in table.values()) for kind in NAMES)

    # Each table has several possible readings. One with the true counts under the wrong names is
    # a fault even if another table has them right.
    readings = [max(ways, key=score) for ways in tables(output)] or [{}]
    full = [table for table in readings if complete and holds_every_count(table)]
    table = min(full, key=score) if full else max(readings, key=score)
    wrong = [kind for kind in NAMES if kind not in right(table)]
    if not wrong:
        return [], []

    true_owner = {counts[kind]: kind for kind in NAMES}
    swapped = [(k, true_owner[n]) for k in wrong for n in table.get(k, ()) if n in true_owner]
    names = ", ".join(NAMES[kind] for kind in wrong)
    unlabelled = not any(table.get(kind) for kind in wrong)
    lines = [line for line in output.splitlines()[-200:] if re.search(r"[^\W\d]", line[:200])]
    if (
        unlabelled
        and complete
        and all(any(re.search(rf"\b{counts[kind]}\b", line) for line in lines) for kind in wrong)
    ):
        verdict.review.append("test3 prints the right counts, under names of its own.")
        topic = "Counts under names that the checker does not know"
        message = (
            "The counts are printed, but the checker found no name that it knows beside those "
            f"for: {names}. Use the handout's names."
        )
    elif unlabelled:
        topic = "Counts not printed"
        message = (
            f"No count is printed beside the name for: {names}. Print a line like `Full House: "
            "14` for each."
        )
    elif swapped and complete and 2 * len(swapped) >= len(wrong):
        topic = "Counts under the wrong names"
        label, owner = (NAMES[kind] for kind in swapped[0])
        message = (
            f"The number beside {label} is really the count of {owner}. Use each type's constant "
            "as its place in counts, both when you count and when you print."
        )
    else:
        topic = "Counts are not what was dealt"
        kind = max((kind for kind in wrong if table.get(kind)), key=counts.__getitem__)
        printed = " and ".join(f"{number:,}" for number in sorted(table[kind])[-_MOST_NUMBERS:])
        message = (
            f"The numbers printed are not how many hands came out as: {names}. In the checker's "
            f"run, hand_type was {kind.name} for {counts[kind]:,} hands, and beside that name the "
            f"script printed {printed}."
        )
    return wrong, [Finding(topic, message)]
