"""The same random numbers on every run, however a program asks for them."""

import random
from typing import Any

_CHOSEN_BY_HAND = 10**8  # A larger seed, or a float, probably comes from the clock.

_seed = random.Random.seed
_unrepeatable: list[object] = []
_first_seed = 0


def _repeatable_seed(generator: random.Random, a: Any = None, version: int = 2) -> None:
    """Replace each seed that would differ between runs with the next value of a counter."""
    if a is None or isinstance(a, float) or (isinstance(a, int) and a > _CHOSEN_BY_HAND):
        if a is None or _unrepeatable[-1:] != [a]:
            _unrepeatable.append(a)
        a = _first_seed + len(_unrepeatable)
    _seed(generator, a, version)


def reset(seed: int = 0) -> None:
    global _first_seed
    _first_seed = seed
    _unrepeatable.clear()
    random.seed(seed)


def install() -> None:
    random.Random.seed = _repeatable_seed  # type: ignore[method-assign,assignment]
    vars(random).update(seed=vars(random)["_inst"].seed, SystemRandom=random.Random)
