"""The rubric items for Card, PokerHand, Deck and the constants."""

from pokerlab.assignment import rubric
from pokerlab.assignment.cases import CASES, Case, cases_required
from pokerlab.assignment.settings import Assignment
from pokerlab.checker.analysis.answers import Answers, Habit, analyse_answers
from pokerlab.checker.analysis.cases import list_cases
from pokerlab.checker.analysis.causes import group_by_cause
from pokerlab.checker.analysis.comparisons import comparison_of, wrong_pairs
from pokerlab.checker.analysis.tallies import line_of_tally
from pokerlab.checker.observer import Seen
from pokerlab.checker.probe.protocol import HandSeen, Problem
from pokerlab.checker.scoring.verdict import Slip, Verdict
from pokerlab.checker.source import Source, Sources
from pokerlab.ranking import Category

_HABITS = {
    Habit.UNSORTED: "they work only on sorted cards",
    Habit.RETURNED: "the type is returned, not stored in hand_type",
    Habit.QUOTED: "the type is text in quotes, not a constant",
}


def judge_card(source: Source, seen: Seen) -> Verdict:
    verdict, card = Verdict("card"), seen.card
    if seen.job.modules_by_role["card"] == "card":
        verdict.judge_import(source, seen.imports.get("card", []))
    if card is None:
        verdict.was_cut_short(source, seen)
    if card is None or not card.found:
        verdict.charge_in_full("There is no working Card class")
        return verdict
    if card.init:
        verdict.crashed(source, card.init)
        verdict.charge(rubric.UNUSABLE_CARD_PRICE, "Card(rank, suit) does not make a usable card")
    for name, points in {"lt": rubric.LT_POINTS, "eq": rubric.EQ_POINTS}.items():
        result = comparison_of(name, card)
        if result.problem and result.defined:
            verdict.crashed(source, result.problem)
        if result.problem or not result.answers or wrong_pairs(name, card, seen.job.pairs):
            fault = "does not compare two cards by rank" if result.defined else "is missing"
            verdict.charge(points, f"`__{name}__` {fault}")
    return verdict


def judge_hand(source: Source, seen: Seen, assignment: Assignment) -> Verdict:
    verdict, hand = Verdict("pokerhand"), seen.hand
    verdict.judge_import(source, seen.imports.get(seen.job.modules_by_role["pokerhand"], []))
    if hand is None:
        verdict.was_cut_short(source, seen)
    if hand is None or not hand.found:
        verdict.charge_in_full("There is no working PokerHand class")
        return verdict

    answers = analyse_answers(seen)
    _judge_init(verdict, source, hand, uses_quotes=Habit.QUOTED in answers.habitual)
    _judge_cases(verdict, source, answers, cases_required(seen.job.ace_low))
    if len(answers.tried) < len(CASES) and not any(miss.problem for miss in answers.misses):
        verdict.was_cut_short(source, seen)
    if assignment.cases == "required" and (line := line_of_tally(source, hand.method)):
        what = f"{source.name}, line {line}: classify tallies ranks instead of comparing neighbours"
        verdict.slips.append(Slip(source.name, f"Priced as a slip: {what}"))
        verdict.review.append(f"{what}.")
    return verdict


def _judge_init(verdict: Verdict, source: Source, hand: HandSeen, uses_quotes: bool) -> None:
    if not hand.inherits:
        verdict.charge(rubric.INHERITS_POINTS, f"{hand.name} does not inherit from Deck")
    if hand.init:
        verdict.crashed(source, hand.init)
        verdict.charge(
            rubric.STARTS_UNCLASSIFIED_POINTS + rubric.COPIES_POINTS,
            "No __init__ that copies the cards and starts the hand UNCLASSIFIED",
        )
        verdict.needed_a_stub(source, "no hand can be made, so the cases were tried with a stub")
        return
    # A student who puts every type in quotes pays for that once, with the cases.
    start = hand.start
    if not (start and start.name == "UNCLASSIFIED" and (start.how == "constant" or uses_quotes)):
        verdict.charge(rubric.STARTS_UNCLASSIFIED_POINTS, "A new hand is not UNCLASSIFIED")
    if hand.is_useless:
        verdict.needed_a_stub(source, "a hand does not keep just its five cards")
    elif hand.copy != "right":
        verdict.charge(rubric.COPIES_POINTS, "A hand does not keep its own copy of the list")


def _judge_cases(verdict: Verdict, source: Source, answers: Answers, required: list[Case]) -> None:
    right = set(required)

    def charge(cases: set[Case], what: str) -> None:
        """Each case is charged once, however many mistakes it has."""
        if cases := cases & right:
            right.difference_update(cases)
            listed = list_cases(case.name for case in cases)
            points = rubric.ALL_CASES_POINTS * len(cases) / len(required)
            verdict.charge(points, f"{listed}: {what} ({len(cases)} of the {len(required)} cases)")

    for group in group_by_cause(answers, source):
        if problem := group.misses[0].problem:
            verdict.crashed(source, problem)
        # Where a low ace is optional, a wrong answer for it counts against the plain straight.
        cases = {case if case in required else Case(case.type) for case in group.cases}
        if culprit := group.culprit:
            charge({culprit}, "its condition also accepts other hands")
            charge(cases, f"most of the hands that were tried are taken for {culprit.name}")
        else:
            charge(cases, "not working")
    charge(right - set(answers.tried), "never reached")

    for habit, affected in answers.habitual.items():
        count = max(1, len({miss.case for miss in affected} & right))
        reason = (
            f"A quarter of the points for {count} of the {len(required)} cases: {_HABITS[habit]}"
        )
        verdict.charge(rubric.HABIT_PRICE * count / len(required), reason)
    overclaimed = [m for m in answers.misses if m.case.type == Category.NO_PAIR and m.is_too_strong]
    if overclaimed:
        verdict.overclaims = len(overclaimed) == answers.tried[overclaimed[0].case]


def judge_other_files(sources: Sources, seen: Seen) -> Verdict:
    """deck.py, constants.py and helper modules have no part, so they count for `submission`."""
    verdict = Verdict("submission")
    has_a_card = seen.card and seen.card.found
    for module, source in sources.items():
        if (
            module in (*rubric.WRITTEN, seen.job.modules_by_role["pokerhand"])
            or module not in seen.imports
        ):
            continue
        if module != "constants" and not has_a_card:
            continue
        if seen.imports[module]:
            verdict.judge_import(source, seen.imports[module])
        elif module == "deck" and seen.deck and seen.deck.faults:
            verdict.needed_a_stub(source, "the deck does not work")
            if isinstance(fault := next(iter(seen.deck.faults.values())), Problem):
                verdict.crashed(source, fault)
        elif module == "constants":
            _judge_constants(verdict, sources, seen)
    return verdict


def _judge_constants(verdict: Verdict, sources: Sources, seen: Seen) -> None:
    clash, missing = seen.constants or ((), ())
    spellings = {*missing, *(f"{name}S" for name in missing)}
    if clash:
        verdict.charge(rubric.FILE_FAULT_PRICE, f"{' and '.join(clash)} have the same value")
    elif any(spellings & source.words for source in sources.values()):
        verdict.needed_a_stub(sources["constants"], "a constant that the program uses is missing")
    elif missing:
        verdict.charge(rubric.FILE_FAULT_PRICE, f"No constant for {', '.join(missing)}")
