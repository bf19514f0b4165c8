"""Running test3.py as a script, and recording the hands that it classifies."""

import atexit
import gc
import itertools
import random
import sys
import threading
from types import ModuleType
from typing import Any

from pokerlab.assignment.vocabulary import NOT_A_CARD, TYPES

from .protocol import SCRIPT_SECONDS, ScriptSeen
from .stand_ins import Classifier


def observe_script(classifier: Classifier) -> None:
    """Give the nth hand the nth type of the schedule, so that luck plays no part in the counts."""
    cards = classifier.hands.cards
    watch = cards.watch
    types = itertools.cycle([TYPES[int(digit)] for digit in watch.job.schedule])
    dealt: dict[tuple[int, str], tuple[object, str, int, str]] = {}

    def answer(hand: object, held: list[Any]) -> str | None:
        letters = "".join(sorted(cards.letters(held)))
        key = (id(hand), letters)
        if key not in dealt:  # Holding a hand keeps its id from being used again.
            dealt[key] = (hand, letters, threading.get_ident(), next(types))
        return None if NOT_A_CARD in letters or not letters else dealt[key][3]

    gc.set_threshold(50_000)  # The hands that are held would be searched again and again.
    classifier.install(answer)
    watch.screen.read()
    random.seed(0)
    sys.argv = ["test3.py"]
    script = ModuleType("__main__")
    problems = cards.program.run("test3", script, SCRIPT_SECONDS)

    def finish() -> None:
        """As Python does when a script has ended."""
        if not watch.job.quick:
            vars(threading)["_shutdown"]()
        atexit._run_exitfuncs()
        vars(script).clear()

    if problem := watch.attempt("test3 ends", finish, SCRIPT_SECONDS):
        problems.append(problem)
    # Each thread's hands are kept together, as are the five of each of its rounds.
    hands = [letters for _, letters, *_ in sorted(dealt.values(), key=lambda record: record[2])]
    watch.report(ScriptSeen(problems, hands, watch.screen.read()))
