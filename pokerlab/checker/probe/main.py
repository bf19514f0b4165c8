"""Read a job from stdin, do it, and write what was seen to stdout as lines of JSON."""

import json
import os
import random
import sys

from . import script
from .cards import Cards
from .hands import Hands
from .loader import Loader
from .watch import Watch


def main() -> None:
    job = json.load(sys.stdin)
    task = job["task"]
    if task.startswith("test2"):
        from . import runner, spies  # unittest is slow to import.
    del sys.path[0]
    os.chdir("work")
    random.seed(0)

    watch = Watch([file for file, _ in job["sources"].values()], job["stopped"])
    loader = Loader(job, watch)
    cards = Cards(watch, job["given"]["card"])
    hands = Hands(watch, cards, job)
    loader.after = {
        "constants": hands.examine_constants,
        "card": cards.examine,
        "deck": hands.examine_deck,
        "pokerhand": hands.examine,
    }

    def work() -> None:
        for module in ("constants", "card") if task == "test2a" else loader.after:
            __import__(module)
        if task == "pokerhand":
            hands.try_cases()
        elif task == "test3":
            script.observe(loader, hands, job["schedule"])
        else:
            suite = runner.Suite(task, loader)
            if task == "test2a":
                spies.rig_cards(suite, cards)
            else:
                spies.rig_hands(suite, hands, job["table"], job["cases"])
            suite.observe(job["faults"])

    watch.start()
    watch.report("finished", {"problem": watch.attempt(f"task {task}", work)})
    os._exit(0)  # Without waiting for any thread that the student's code started.
