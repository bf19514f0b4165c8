"""The words for faults of test3.py, with figures from one real run of it."""

from dataclasses import replace
from functools import partial

from pokerlab.assignment.vocabulary import NOT_A_CARD
from pokerlab.checker.analysis import dealing
from pokerlab.checker.analysis.dealing import CARDS_IN_A_ROUND, HAND_SIZE, PrintedCounts
from pokerlab.checker.feedback import crashes, loading
from pokerlab.checker.feedback.explained import Explained, finding_on
from pokerlab.checker.feedback.script_lines import Purpose, ScriptLines
from pokerlab.checker.feedback.wording import worded
from pokerlab.checker.findings import Finding, Kind
from pokerlab.checker.judges.faults import Fault, FaultKind
from pokerlab.checker.judges.script import judge_script
from pokerlab.checker.probe.protocol import HANDS, ScriptSeen
from pokerlab.checker.reading.source import Source
from pokerlab.checker.running.observer import Seen
from pokerlab.checker.running.trials import written
from pokerlab.frequencies import NAMES

_MODULE = "test3"
_HANDS_IN_A_DECK = 10
_MOST_NUMBERS = 3  # That are quoted from one line of the output.
_MOST_CARDS = 10  # That are quoted from one hand.


def explain_script(source: Source, seen: Seen) -> list[Explained]:
    if _MODULE in seen.bad_hints and (stopped := loading.on_import(_MODULE, source, seen)):
        return [stopped]
    faults = list(judge_script(source, seen))
    kinds = {fault.kind for fault in faults}
    if faults and faults[0].problem:  # A crash hides the rest.
        faults = faults[:1]
    if FaultKind.BAD_DEAL in kinds:  # That may be why so few hands differ.
        faults = [fault for fault in faults if fault.kind is not FaultKind.NOT_SHUFFLED]
    return worded(_MODULE, faults, partial(_explain, seen))


def _explain(seen: Seen, fault: Fault) -> Explained | None:
    script = seen.script
    assert script
    lines, count = ScriptLines(fault, script), len(script.hands)
    match fault.kind:
        case FaultKind.SCRIPT_CRASHES | FaultKind.SCRIPT_UNFINISHED:
            return _crash(fault, script, lines)
        case FaultKind.NO_HANDS | FaultKind.INVENTED_COUNTS:
            file = fault.source.name
            message = f"When {file} runs, no hand is classified. It should classify {HANDS:,}."
            trace = lines.trace(Purpose.LOOPS, Purpose.MAKES_A_HAND, Purpose.CLASSIFIES)
            finding = Finding(fault.kind.value, message, kind=Kind.GAP, file=file, trace=trace)
        case FaultKind.WRONG_TOTAL:
            finding = _total(count, lines)
        case FaultKind.BAD_DEAL:
            message = (
                "Each round should deal five hands of five cards, 25 different cards in all, from "
                f"one new Deck. {_first_bad_deal(script)}"
            )
            dealing_lines = Purpose.STARTS_A_LIST, Purpose.DEALS, Purpose.MAKES_A_HAND
            finding = lines.finding(message, Purpose.MAKES_A_DECK, *dealing_lines)
        case FaultKind.NOT_SHUFFLED:
            message = (
                f"Only {len(set(script.hands)):,} of your {count:,} hands are different. Each "
                "round needs a shuffled deck, in an order that no other round had."
            )
            finding = lines.finding(message, Purpose.MAKES_A_DECK, Purpose.SHUFFLES, Purpose.DEALS)
        case _ if count > HANDS and count % HANDS == 0:
            return (
                None  # It does the whole job again, so it is not known which hands a count is of.
            )
        case FaultKind.OWN_LABELS:
            message = (
                "the counts are printed, but the checker found no name that it knows beside those "
                f"for: {', '.join(fault.names)}. Use the handout's names."
            )
            finding = finding_on(fault, message)
        case FaultKind.COUNTS_NOT_PRINTED:
            message = (
                f"No count is printed beside the name for: {', '.join(fault.names)}. Print a line "
                "like `Full House: 14` for each."
            )
            first = next(kind for kind in NAMES if NAMES[kind] == fault.names[0])
            finding = lines.finding_on_the_output(message, first)
        case _:
            finding = _wrong_numbers(fault, dealing.printed_counts(script), lines)
    return Explained(_MODULE, finding)


def _crash(fault: Fault, script: ScriptSeen, lines: ScriptLines) -> Explained:
    """How often the lines ran shows a deck that is used up, or a list that is never emptied."""
    count, problem = len(script.hands), fault.problem
    assert problem
    undealt = [kind.name for kind in NAMES if str(kind.value) not in script.types]
    if count >= HANDS and undealt and problem.name == "KeyError":
        after = f"In this run, no hand was {' or '.join(undealt)}."
        return crashes.crash(_MODULE, fault, after=after)
    has_begun = count > 0 or any(place.file != fault.source.name for place in problem.stack)
    # A deck that deals None when it is empty gets one hand further.
    if problem.kind != "error" or not has_begun or count > _HANDS_IN_A_DECK + 1:
        return crashes.crash(_MODULE, fault)
    after = f"Hands classified before that: {count}."
    if len(set("".join(script.hands[:_HANDS_IN_A_DECK]))) == HAND_SIZE * _HANDS_IN_A_DECK:
        after += " One deck has cards for only ten hands, so each round needs a new Deck."
    found = crashes.crash(_MODULE, fault, after=after)
    trace = lines.trace(Purpose.MAKES_A_DECK, Purpose.STARTS_A_LIST, Purpose.MAKES_A_HAND)
    return found._replace(finding=replace(found.finding, trace=trace))


def _total(count: int, lines: ScriptLines) -> Finding:
    message = (
        f"Your script should classify {HANDS:,} hands (five from each of 2,000 decks), but it "
        f"classifies {count:,}."
    )
    return lines.finding(message, Purpose.LOOPS, Purpose.CLASSIFIES)


def _first_bad_deal(script: ScriptSeen) -> str:
    for number, hand in enumerate(script.hands, 1):
        if len(hand) != HAND_SIZE or len(set(hand)) != HAND_SIZE:
            if NOT_A_CARD in hand:
                return f"In one run, hand {number:,} held something that is not a card."
            cards = f": {written(hand)}" if len(hand) <= _MOST_CARDS else ""
            fault = f"{len(hand)} cards" if len(hand) != HAND_SIZE else "the same card twice"
            return f"In one run, hand {number:,} had {fault}{cards}."
    for number, cards_dealt in enumerate(dealing.rounds(script.hands), 1):
        if len(cards_dealt) != CARDS_IN_A_ROUND:
            return f"In one run, round {number:,} had only {len(cards_dealt)} different cards."
    return "In one run, many groups of five hands seemed to come from the same deck as the last."


def _wrong_numbers(fault: Fault, counts: PrintedCounts, lines: ScriptLines) -> Finding:
    wrong = [kind for kind in counts.wrong if counts.printed.get(kind)]
    kind = max(wrong, key=counts.actual.__getitem__)
    hands = "1 hand was" if counts.actual[kind] == 1 else f"{counts.actual[kind]:,} hands were"
    numbers = sorted(counts.printed[kind])[-_MOST_NUMBERS:]
    message = (
        f"In one run, {hands} {kind.name}, but beside that name the "
        f"script printed {' and '.join(f'{number:,}' for number in numbers)}."
    )
    is_mislabelled = fault.kind is FaultKind.MISLABELLED
    if is_mislabelled:
        if others := [NAMES[other] for other in wrong if other != kind]:
            message += f" Also wrong: {', '.join(others)}."
    elif all(len(counts.printed.get(other, ())) == 1 for other in NAMES):
        total = sum(min(counts.printed[other]) for other in NAMES)
        message += f" The nine counts add up to {total:,}, for {counts.hands:,} hands classified."
    return lines.finding_on_a_count(message, kind, numbers[-1], is_mislabelled)
