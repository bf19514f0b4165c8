"""Start-up, memory, and how the poker commands scale."""

import random
import tempfile
from pathlib import Path

from timing import python, race, target

OURS = "import pokerlab as p; p.evaluate([p.Card(c) for c in 'As Kd 9h 7c 5s 3d 2h'.split()])"
NAMES = [rank + suit for rank in "23456789TJQKA" for suit in "cdhs"]

if __name__ == "__main__":
    python("-m", "compileall", "-q", "pokerlab")  # As pip did for treys.
    best = race(
        {
            "pokerlab": lambda: python("-c", OURS),
            "treys": lambda: python("-c", "import treys; treys.Evaluator()"),
            "bare Python": lambda: python("-c", "pass"),
        },
        30,
    )
    print(", ".join(f"{name} {seconds * 1000:.0f} ms" for name, seconds in best.items()))
    target("start-up, as a share of treys'", best["pokerlab"] / best["treys"], at_most=1)

    for cards in (5, 7):
        seconds, memory = python("-m", "pokerlab", "frequencies", "--exact", "--cards", cards)
        print(f"frequencies --exact --cards {cards}: {seconds:.2f} s")
    target("MB with every table full", memory, at_most=50)

    thousand = "".join(" ".join(random.sample(NAMES, 10)) + "\n" for _ in range(1000)).encode()
    with tempfile.TemporaryDirectory() as folder:
        for thousands in (100, 1000):
            with Path(folder, "deals").open("wb") as file:
                file.writelines([thousand] * thousands)
            seconds, memory = python("-m", "pokerlab", "showdown", file.name)
            print(f"showdown, {thousands},000 deals: {seconds:.2f} s, {memory:.0f} MB")
