"""The findings on test3.py, with figures from one real run of it."""

import ast
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from pokerlab.assignment.vocabulary import NOT_A_CARD
from pokerlab.checker.analysis import dealing
from pokerlab.checker.analysis.dealing import CARDS_IN_A_ROUND, HAND_SIZE, PrintedCounts
from pokerlab.checker.feedback import crashes, loading
from pokerlab.checker.feedback.fault import Fault
from pokerlab.checker.feedback.script_lines import Purpose, ScriptLines
from pokerlab.checker.findings import Finding, Kind
from pokerlab.checker.observer import Seen
from pokerlab.checker.probe.protocol import HANDS, Problem, ScriptSeen
from pokerlab.checker.probe.trees import name_of
from pokerlab.checker.source import Source
from pokerlab.checker.trials import written
from pokerlab.frequencies import NAMES

_MODULE = "test3"
_HANDS_IN_A_DECK = 10
_MOST_NUMBERS = 3  # That are quoted from one line of the output.
_MOST_CARDS = 10  # That are quoted from one hand.


def script_faults(source: Source, seen: Seen) -> list[Fault]:
    if _MODULE in seen.bad_hints and (fault := loading.on_import(_MODULE, source, seen)):
        return [fault]
    if seen.script is None:
        return [crashes.cut_short(_MODULE, source, seen)]
    problems = [problem for problem in seen.script.problems if not _is_a_pause(problem, source)]
    script = seen.script._replace(problems=problems)
    lines = ScriptLines(source, script)
    if problems and not _is_stopped_on_purpose(script):
        return [_crash(source, script, lines)]
    if not script.hands:
        return [Fault(_MODULE, _nothing_classified(lines))]
    findings = [*_total(script, lines), *_dealing(script, lines)]
    does_it_all_again = len(script.hands) > HANDS and len(script.hands) % HANDS == 0
    if not does_it_all_again:  # Or it is not known which hands a printed count is of.
        findings += _printing(script, lines)
    return [Fault(_MODULE, finding) for finding in findings]


def _is_a_pause(problem: Problem, source: Source) -> bool:
    """An input() whose result is dropped only waits for Enter, and a person would go on past it."""
    if problem.kind != "input" or len(problem.stack) != 1:
        return False
    match source.statement_at(problem.stack[0].line):
        case ast.Expr(ast.Call(ast.Name("input")), col_offset=0):
            return True
    return False


def _is_stopped_on_purpose(script: ScriptSeen) -> bool:
    """It ends with exit(), or waits for a key, after it has printed some counts."""
    is_deliberate = script.problems[0].kind in ("exit", "input")
    return is_deliberate and bool(script.hands and dealing.printed_counts(script).printed)


def _crash(source: Source, script: ScriptSeen, lines: ScriptLines) -> Fault:
    """How often the lines ran shows a deck that is used up, or a list that is never emptied."""
    count, problem = len(script.hands), script.problems[0]
    undealt = [kind.name for kind in NAMES if str(kind.value) not in script.types]
    if count >= HANDS and undealt and problem.name == "KeyError":
        after = f"In this run, no hand was {' or '.join(undealt)}."
        return crashes.crash(_MODULE, source, problem, after=after)
    has_begun = count > 0 or any(place.file != source.name for place in problem.stack)
    # A deck that deals None when it is empty gets one hand further.
    if problem.kind != "error" or not has_begun or count > _HANDS_IN_A_DECK + 1:
        return crashes.crash(_MODULE, source, problem)
    after = f"Hands classified before that: {count}."
    if len(set("".join(script.hands[:_HANDS_IN_A_DECK]))) == HAND_SIZE * _HANDS_IN_A_DECK:
        after += " One deck has cards for only ten hands, so each round needs a new Deck."
    fault = crashes.crash(_MODULE, source, problem, after=after)
    trace = lines.trace(Purpose.MAKES_A_DECK, Purpose.STARTS_A_LIST, Purpose.MAKES_A_HAND)
    return fault._replace(finding=replace(fault.finding, trace=trace))


def _nothing_classified(lines: ScriptLines) -> Finding:
    source = lines.source
    message = f"When {source.name} runs, no hand is classified. It should classify {HANDS:,}."
    trace = lines.trace(Purpose.LOOPS, Purpose.MAKES_A_HAND, Purpose.CLASSIFIES)
    found = Finding(
        "test3 classifies nothing", message, kind=Kind.GAP, file=source.name, trace=trace
    )
    functions = (node for node in source.nodes if isinstance(node, ast.FunctionDef))
    idle = [function for function in functions if not any(map(lines.times, function.body))]
    uses = {function: {*map(name_of, ast.walk(function))} for function in idle}
    # Go out from the one that classifies, to whichever should have been called first.
    chain = [function for function in idle if "classify" in uses[function]][:1]
    for inner in chain:
        chain += [other for other in idle if inner.name in uses[other] and other not in chain][:1]
    if not chain:
        return found
    message = f"`{chain[-1].name}` never ran. {message}"
    return replace(found, message=message, trace=()).at(source.name, chain[-1].lineno)


def _total(script: ScriptSeen, lines: ScriptLines) -> Iterator[Finding]:
    count = len(script.hands)
    if count == HANDS:
        return
    topic = "Wrong number of hands"
    message = (
        f"Your script should classify {HANDS:,} hands (five from each of 2,000 decks), but it "
        f"classifies {count:,}."
    )
    # The line outside any function, and so the call, that each hand was classified under.
    first, extra = (script.origins[place].outermost for place in (0, min(HANDS, count - 1)))
    if count > HANDS and first != extra and script.origins[HANDS - 1].outermost == first:
        message += f" Line {first} has already classified {HANDS:,} when this line does more."
        yield Finding(topic, message).at(lines.source.name, extra)
    else:
        yield lines.finding(topic, message, Purpose.LOOPS, Purpose.CLASSIFIES)


def _dealing(script: ScriptSeen, lines: ScriptLines) -> Iterator[Finding]:
    hands = script.hands
    if not dealing.is_dealt_in_rounds(hands):
        message = (
            "Each round should deal five hands of five cards, 25 different cards in all, from one "
            f"new Deck. {_first_bad_deal(script)}"
        )
        purposes = Purpose.MAKES_A_DECK, Purpose.STARTS_A_LIST, Purpose.DEALS, Purpose.MAKES_A_HAND
        yield lines.finding("Not five hands from each new deck", message, *purposes)
    elif not dealing.is_shuffled(hands):
        different = len(set(hands))
        message = (
            f"Only {different:,} of your {len(hands):,} hands are different. Each round needs a "
            "shuffled deck, in an order that no other round had."
        )
        yield lines.finding(
            "Deck not shuffled", message, Purpose.MAKES_A_DECK, Purpose.SHUFFLES, Purpose.DEALS
        )


def _first_bad_deal(script: ScriptSeen) -> str:
    for number, hand in enumerate(script.hands, 1):
        if len(hand) != HAND_SIZE or len(set(hand)) != HAND_SIZE:
            built_at = script.origins[number - 1].built
            which = f"hand {number:,}, made at line {built_at}," if built_at else f"hand {number:,}"
            if NOT_A_CARD in hand:
                return f"In one run, {which} held something that is not a card."
            cards = f": {written(hand)}" if len(hand) <= _MOST_CARDS else ""
            fault = f"{len(hand)} cards" if len(hand) != HAND_SIZE else "the same card twice"
            return f"In one run, {which} had {fault}{cards}."
    for number, cards_dealt in enumerate(dealing.rounds(script.hands), 1):
        if len(cards_dealt) != CARDS_IN_A_ROUND:
            return f"In one run, round {number:,} had only {len(cards_dealt)} different cards."
    return "In one run, many groups of five hands seemed to come from the same deck as the last."


def _printing(script: ScriptSeen, lines: ScriptLines) -> Iterator[Finding]:
    counts = dealing.printed_counts(script)
    unprinted = [kind for kind in counts.wrong if not counts.printed.get(kind)]
    if len(unprinted) < len(counts.wrong):
        yield _wrong_numbers(counts, lines)
    if not unprinted:
        return
    names = ", ".join(NAMES[kind] for kind in unprinted)
    if dealing.has_own_labels(script, counts):
        message = (
            "The counts are printed, but the checker found no name that it knows beside those "
            f"for: {names}. Use the handout's names."
        )
        yield Finding("Counts under other names", message).at(lines.source.name, None)
    else:
        message = (
            f"No count is printed beside the name for: {names}. Print a line like `Full House: 14` "
            "for each."
        )
        yield Finding("Counts not printed", message).at(lines.source.name, None)


def _wrong_numbers(counts: PrintedCounts, lines: ScriptLines) -> Finding:
    wrong = [kind for kind in counts.wrong if counts.printed.get(kind)]
    kind = max(wrong, key=counts.actual.__getitem__)
    numbers = sorted(counts.printed[kind])[-_MOST_NUMBERS:]
    message = (
        f"In one run, {counts.actual[kind]:,} hands were {kind.name}, but beside that name the "
        f"script printed {' and '.join(f'{number:,}' for number in numbers)}."
    )
    printed = set().union(*counts.printed.values())
    is_printed_somewhere = [counts.actual[other] in printed for other in NAMES]
    if sum(is_printed_somewhere) > len(NAMES) / 2:
        message += _owner_of(numbers, counts)
        if others := [other for other in wrong if other != kind]:
            message += f" Also wrong: {', '.join(NAMES[other] for other in others)}."
        return lines.finding_on_types("Counts under the wrong names", message, [kind, *others[:1]])
    if all(len(counts.printed.get(other, ())) == 1 for other in NAMES):
        total = sum(min(counts.printed[other]) for other in NAMES)
        message += f" The nine counts add up to {total:,}, for {counts.hands:,} hands classified."
    return lines.finding(
        "Counts are not what was dealt",
        message,
        Purpose.CLASSIFIES,
        Purpose.COUNTS,
        Purpose.PRINTS_IN_A_LOOP,
    )


def _owner_of(numbers: list[int], counts: PrintedCounts) -> str:
    """Say whose count was printed, unless two types came up equally often."""
    times = Counter(counts.actual.values())
    for kind in NAMES:
        if counts.actual[kind] in numbers and times[counts.actual[kind]] == 1:
            return f" That is how many were {kind.name}."
    return ""
