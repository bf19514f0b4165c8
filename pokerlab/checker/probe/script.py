"""Running test3.py as a script, and recording the hands that it classifies."""

import atexit
import gc
import itertools
import sys
import threading
from functools import partial
from types import ModuleType
from typing import Any

from pokerlab.assignment.vocabulary import NOT_A_CARD, TYPES

from . import chance, rewriting
from .protocol import SCRIPT_SECONDS, ScriptSeen
from .stand_ins import Classifier

_TOO_MANY = 53  # Cards in one hand. Any more tell nothing new.


def observe_script(classifier: Classifier) -> None:
    """Give the nth hand the nth type of the schedule, so that luck plays no part in the counts."""
    cards = classifier.hands.cards
    watch = cards.watch
    types = itertools.cycle([TYPES[int(digit)] for digit in watch.job.schedule])
    dealt: list[tuple[int, str]] = []  # The thread, and the cards.
    latest: dict[int, tuple[object, str, str]] = {}  # Holding a hand keeps its id from reuse.

    def answer(hand: object, held: list[Any]) -> str | None:
        """A hand that is classified twice counts once. One that is given new cards is a new one."""
        letters = "".join(sorted(cards.letters(held[:_TOO_MANY])))
        if id(hand) not in latest or latest[id(hand)][1] != letters:
            latest[id(hand)] = (hand, letters, next(types))
            dealt.append((threading.get_ident(), letters))
        return None if NOT_A_CARD in letters or not letters else latest[id(hand)][2]

    gc.set_threshold(50_000)  # The hands that are held would be searched again and again.
    classifier.install(answer)
    watch.screen.read()
    chance.reset()
    sys.argv = ["test3.py"]
    script = ModuleType("__main__")
    rewrite = partial(rewriting.change_statements, change=rewriting.record_calls)
    problems = cards.program.run("test3", script, SCRIPT_SECONDS, rewrite)

    def finish() -> None:
        """As Python does when a script has ended."""
        vars(threading)["_shutdown"]()
        atexit._run_exitfuncs()
        vars(script).clear()

    if problem := watch.attempt("test3 ends", finish, SCRIPT_SECONDS):
        problems.append(problem)
    # Each thread's hands are kept together, as are the five of each of its rounds.
    hands = [letters for _, letters in sorted(dealt, key=lambda record: record[0])]
    watch.report(ScriptSeen(problems, hands, watch.screen.read(), sorted(rewriting.RAN)))
