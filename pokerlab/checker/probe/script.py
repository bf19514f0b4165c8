"""Running test3.py as a script, and recording the hands that it classifies."""

import ast
import atexit
import builtins
import itertools
import re
import sys
import threading
from collections import Counter
from functools import partial
from types import FrameType, ModuleType
from typing import Any, NamedTuple

from pokerlab.assignment.vocabulary import NAMED, NOT_A_CARD, TYPES

from . import rewriting, seeding, stubs, values
from .cards import Cards
from .errors import Endless
from .hands import Hands
from .program import Program, Rewrite
from .protocol import HANDS, MAX_HANDS, SCRIPT_SECONDS, Printed, Problem, ScriptSeen

_TOO_MANY = 53  # Cards in one hand. Any more tell nothing new.
_MOST_PRINTED = 20  # For one line.


class _Dealt(NamedTuple):
    hand: object  # Holding it keeps its id from being used again.
    letters: str
    thread: int
    type: str


class _Log:
    """The hands that were classified. An object counts again only if its cards have changed."""

    def __init__(self) -> None:
        self._dealt: list[_Dealt] = []
        self._latest: dict[int, _Dealt] = {}
        self.counts_in_a_dict = False

    def find(self, hand: object, letters: str) -> _Dealt | None:
        latest = self._latest.get(id(hand))
        return latest if latest and latest.letters == letters else None

    def add(self, hand: object, letters: str, kind: str) -> _Dealt:
        dealt = _Dealt(hand, letters, threading.get_ident(), kind)
        self._latest[id(hand)] = dealt
        self._dealt.append(dealt)
        if len(self._dealt) == HANDS:
            sys.setprofile(self._look_for_a_dict)
        elif len(self._dealt) == HANDS + 1:
            sys.setprofile(None)
        elif len(self._dealt) > MAX_HANDS:
            raise Endless(f"the script has classified {MAX_HANDS:,} hands, and has still not ended")
        return dealt

    def _look_for_a_dict(self, frame: FrameType, event: str, _: object) -> None:
        """As each function ends, see whether it has a dict of numbers that add up to the hands."""
        is_ours = frame.f_globals.get("__package__") == __package__
        for value in frame.f_locals.values() if event == "return" and not is_ours else ():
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
    lines = _Lines(program, hands)
    vars(builtins).update(__ran__=lines.ran, print=lines.print)
    counting = partial(rewriting.change_statements, change=rewriting.count_statement)
    problems = _run(program, counting)
    seen = _seen(program, problems, log)._replace(
        statements_run=[(*at, times, lines.first_values[at]) for at, times in lines.times.items()],
        printed=lines.printed,
    )
    program.watch.report(seen)


class _Lines:
    """How often each of the script's statements runs, and the values that some of them have."""

    def __init__(self, program: Program, hands: Hands | None) -> None:
        self._file, self._hands, self._print = program.file("test3"), hands, print
        self._tree = ast.parse(self._file.text)
        self.times = Counter[tuple[int, int]]()  # By line and column.
        self.first_values: dict[tuple[int, int], list[str]] = {}
        self.printed: list[Printed] = []
        self.printed_by = Counter[int]()  # How many of those each line has.

    def ran(self, line: int, column: int) -> None:
        self.times[line, column] += 1
        if (line, column) not in self.first_values:
            # A list of counts is still all zeros, so only single values tell anything.
            self.first_values[line, column] = self._values(sys._getframe(1), line, with_lists=False)

    def print(self, *items: object, **options: Any) -> None:
        self._print(*items, **options)
        frame = sys._getframe(1)
        text = " ".join(str(item) for item in items if type(item) in (str, int, float))
        is_own = frame.f_code.co_filename == self._file.name
        # A line that prints each hand would take long to record, and is not the table of counts.
        is_rare = self.printed_by[frame.f_lineno] < _MOST_PRINTED
        if is_own and is_rare and re.search(NAMED, text.lower()):
            self.printed_by[frame.f_lineno] += 1
            self.printed.append(
                Printed(frame.f_lineno, text, self._values(frame, frame.f_lineno, with_lists=True))
            )

    def _values(self, frame: FrameType, line: int, with_lists: bool) -> list[str]:
        """Text is left out, since the output shows it."""
        found = []
        for name, value in values.on_line(frame, line, self._tree).items():
            shown = values.shown(value, len(TYPES))
            if self._hands and name.endswith(f".{self._hands.hand_type}"):
                shown = self._hands.types.describe(value).shown
            if "'" not in shown and (with_lists or values.contents(value) is None):
                found.append(f"{name} was {shown}")
        return found


def _watch_hands(hands: Hands, log: _Log) -> None:
    """Record what the student's own classify says of each hand."""
    own_classify = getattr(hands.PokerHand, hands.classify)

    def classify(hand: object, *arguments: object, **named: object) -> object:
        letters = _letters(hands.cards, hands.held(hand))
        result = own_classify(hand, *arguments, **named)
        if not log.find(hand, letters):
            log.add(hand, letters, hands.answer_of(hand).name or "UNCLASSIFIED")
        return result

    stubs.put(hands.PokerHand, hands.classify, classify)


def _letters(cards: Cards, held: list[Any]) -> str:
    return "".join(sorted(cards.letters(held[:_TOO_MANY])))


def _run(program: Program, rewrite: Rewrite | None = None) -> list[Problem]:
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
