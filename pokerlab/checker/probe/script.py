"""Running test3.py as a script, and recording the hands that it classifies."""

import atexit
import gc
import itertools
import sys
import threading
from functools import partial
from types import FrameType, ModuleType
from typing import Any, NamedTuple

from pokerlab.assignment.vocabulary import NOT_A_CARD, TYPES

from . import rewriting, seeding, stubs
from .cards import Cards
from .hands import Hands
from .program import Program, Rewrite
from .protocol import HANDS, SCRIPT_SECONDS, Origin, Problem, ScriptSeen

_TOO_MANY = 53  # Cards in one hand. Any more tell nothing new.
_NOWHERE = Origin(built=0, outermost=0)


class _Dealt(NamedTuple):
    hand: object  # Holding it keeps its id from being used again.
    letters: str
    thread: int
    type: str
    origin: Origin


class _Log:
    """The hands that were classified. An object counts again only if its cards have changed."""

    def __init__(self) -> None:
        self._dealt: list[_Dealt] = []
        self._latest: dict[int, _Dealt] = {}
        self.counts_in_a_dict = False

    def find(self, hand: object, letters: str) -> _Dealt | None:
        latest = self._latest.get(id(hand))
        return latest if latest and latest.letters == letters else None

    def add(self, hand: object, letters: str, kind: str, origin: Origin = _NOWHERE) -> _Dealt:
        dealt = _Dealt(hand, letters, threading.get_ident(), kind, origin)
        self._latest[id(hand)] = dealt
        self._dealt.append(dealt)
        if len(self._dealt) == HANDS:
            sys.setprofile(self._look_for_a_dict)
        return dealt

    def _look_for_a_dict(self, frame: FrameType, event: str, _: object) -> None:
        """As each function ends, see whether it has a dict of numbers that add up to the hands."""
        for value in frame.f_locals.values() if event == "return" else ():
            if isinstance(value, dict) and len(value) <= len(TYPES):
                total = sum(count for count in value.values() if type(count) is int)
                self.counts_in_a_dict |= total == HANDS

    def in_order(self) -> list[_Dealt]:
        """Each thread's hands are kept together, so the five of each of its rounds are too."""
        return sorted(self._dealt, key=lambda dealt: dealt.thread)


def observe_with_chosen_types(classifier: stubs.Classifier) -> None:
    """Give the nth hand the nth type of the schedule, so that luck plays no part in the score."""
    cards, log = classifier.hands.cards, _Log()
    types = itertools.cycle([TYPES[int(digit)] for digit in cards.watch.job.schedule])

    def answer(hand: object, held: list[Any]) -> str | None:
        letters = _letters(cards, held)
        dealt = log.find(hand, letters) or log.add(hand, letters, next(types))
        return None if NOT_A_CARD in letters or not letters else dealt.type

    classifier.install(answer)
    problems = _run(cards.program)
    cards.watch.report(_seen(cards.program, problems, log))


def observe_as_written(program: Program, hands: Hands | None) -> None:
    log = _Log()
    if hands:
        _watch_hands(hands, log)
    counting = partial(rewriting.change_statements, change=rewriting.count_statement)
    problems = _run(program, counting)
    seen = _seen(program, problems, log)._replace(
        origins=[one.origin for one in log.in_order()],
        statements_run=[(*place, times) for place, times in rewriting.TIMES_RUN.items()],
    )
    program.watch.report(seen)


def _watch_hands(hands: Hands, log: _Log) -> None:
    """Record where each hand is made, and what the student's own classify says of it."""
    file = hands.cards.program.file("test3").name
    own_init, own_classify = hands.PokerHand.__init__, getattr(hands.PokerHand, hands.classify)
    built_at: dict[int, int] = {}

    def init(hand: object, *arguments: object, **named: object) -> None:
        built_at[id(hand)] = _running_lines(file)[0]
        own_init(hand, *arguments, **named)

    def classify(hand: object, *arguments: object, **named: object) -> object:
        letters = _letters(hands.cards, hands.held(hand))
        result = own_classify(hand, *arguments, **named)
        if not log.find(hand, letters):
            origin = Origin(built_at.get(id(hand), 0), _running_lines(file)[-1])
            log.add(hand, letters, hands.answer_of(hand).name or "UNCLASSIFIED", origin)
        return result

    stubs.put(hands.PokerHand, "__init__", init)
    stubs.put(hands.PokerHand, hands.classify, classify)


def _running_lines(file: str) -> list[int]:
    """List the file's lines that are running, the innermost first, or give [0]."""
    frame: FrameType | None = sys._getframe()
    lines = []
    while frame:
        if frame.f_code.co_filename == file:
            lines.append(frame.f_lineno)
        frame = frame.f_back
    return lines or [0]


def _letters(cards: Cards, held: list[Any]) -> str:
    return "".join(sorted(cards.letters(held[:_TOO_MANY])))


def _run(program: Program, rewrite: Rewrite | None = None) -> list[Problem]:
    gc.set_threshold(50_000)  # Or the collector keeps scanning the hands in the log.
    program.watch.screen.read()
    seeding.reset(program.watch.job.seed)
    sys.argv = ["test3.py"]
    script = ModuleType("__main__")
    problems = program.run("test3", script, SCRIPT_SECONDS, rewrite)

    def finish() -> None:
        """As Python does when a script has ended."""
        vars(threading)["_shutdown"]()
        atexit._run_exitfuncs()
        vars(script).clear()

    if problem := program.watch.attempt("test3 ends", finish, SCRIPT_SECONDS):
        problems.append(problem)
    sys.setprofile(None)
    return problems


def _seen(program: Program, problems: list[Problem], log: _Log) -> ScriptSeen:
    digits = {kind: str(number) for number, kind in enumerate(TYPES)}
    dealt, output = log.in_order(), program.watch.screen.read()
    types = "".join([digits[one.type] for one in dealt])
    return ScriptSeen(problems, [one.letters for one in dealt], types, output, log.counts_in_a_dict)
