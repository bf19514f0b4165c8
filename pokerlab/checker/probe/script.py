"""Running test3.py as a script, and recording the hands that it classifies."""

import random
import sys
from types import ModuleType

from .hands import Hands
from .loader import Loader

SCRIPT_SECONDS = 6.0


def observe(loader: Loader, hands: Hands, schedule: str) -> None:
    """Give the nth hand the nth type of the schedule, so that luck plays no part in the counts."""
    names = list(hands.values)
    dealt: dict[tuple[int, str], tuple[object, str]] = {}  # Holding a hand keeps its id unique.

    def answer(hand: object, letters: str) -> str | None:
        key = (id(hand), "".join(sorted(letters)))
        if key not in dealt:
            dealt[key] = (hand, names[int(schedule[len(dealt) % len(schedule)])])
        return None if "!" in letters else dealt[key][1]

    hands.stand_in(answer)
    sys.stdout.flush()
    loader.watch.output.clear()
    random.seed(0)
    sys.argv = ["test3.py"]
    script = sys.modules["__main__"] = ModuleType("__main__")
    screen = sys.stdout
    problems = loader.run("test3", script, SCRIPT_SECONDS, exits=True)
    if not screen.closed:
        screen.flush()
    loader.watch.report(
        "script",
        {
            "problems": problems,
            "hands": [letters for _, letters in dealt],
            "output": loader.watch.output.decode("utf-8", "replace"),
        },
    )
