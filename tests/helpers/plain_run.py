"""Run in a student's folder: print, as JSON, what plain Python does with the files there.

It uses none of pokerlab, and changes no file. Standard input says what to try.
"""

import contextlib
import io
import json
import os
import random
import resource
import runpy
import signal
import sys
import traceback
import unittest
from collections import Counter

from plain_values import LineCounter, Provenance, Watcher

RANKS = {"J": 11, "Q": 12, "K": 13, "A": 14}
SECONDS, SCRIPT_SECONDS = 0.3, 20  # Of processor time.
seen = {"crashes": [], "answers": {}, "traced": {}, "script": {}}


class TooLong(BaseException):
    pass


def too_long(*_):
    raise TooLong


def note(error):
    frames = traceback.extract_tb(error.__traceback__)
    places = [[os.path.basename(frame.filename), frame.lineno] for frame in reversed(frames)]
    places = [place for place in places if os.path.exists(place[0])]
    with contextlib.redirect_stderr(io.StringIO()) as printed:
        sys.__excepthook__(type(error), error, error.__traceback__)
    text = f"{type(error).__name__}: {error}"
    seen["crashes"].append({"text": text, "places": places[:20], "printed": printed.getvalue()})


def attempt(work, seconds=SECONDS):
    """Give the result, or the name of the error."""
    signal.setitimer(signal.ITIMER_PROF, seconds)
    try:
        return work()
    except BaseException as error:
        signal.setitimer(signal.ITIMER_PROF, 0)
        note(error)
        return type(error).__name__
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)


def card_of(word):
    return __import__("card").Card(int(RANKS.get(word[:-1], word[:-1])), word[-1])


def type_of(hand):
    if not hasattr(hand, "hand_type"):
        return "no hand_type at all"
    constants = vars(__import__("constants"))
    names = [name for name in constants if name.isupper() and constants[name] == hand.hand_type]
    if names:
        return names[0].replace("TWO_PAIRS", "TWO_PAIR")
    return f'"{hand.hand_type}"' if isinstance(hand.hand_type, str) else repr(hand.hand_type)


def answer_to(question):
    """It is a hand, such as "2C 5D 8H JS KC", or a comparison, such as "2C < 9D"."""
    words = question.split()
    if len(words) == 3:
        one, other = card_of(words[0]), card_of(words[2])
        return repr(one < other if words[1] == "<" else one == other)
    hand = __import__("pokerhand").PokerHand([card_of(word) for word in words])
    hand.classify()
    return type_of(hand)


def import_afresh(module):
    """Where two files import each other, it matters which comes first."""
    for name in [name for name in sys.modules if os.path.exists(f"{name}.py")]:
        del sys.modules[name]
    __import__(module)


def try_the_deck():
    deck = __import__("deck").Deck()
    attempt(lambda: deck.shuffle())
    deck.deal()


class Result(unittest.TestResult):
    def addFailure(self, test, err):
        note(err[1])

    addError = addFailure

    def addSubTest(self, test, subtest, err):
        if err:
            note(err[1])

    def pytest_exception_interact(self, call):
        note(call.excinfo.value)


def run_tests(module, with_pytest):
    random.seed(0)
    unittest.defaultTestLoader.loadTestsFromModule(__import__(module)).run(Result())
    if with_pytest:
        options = ["-q", "--assert=plain", "-p", "no:cacheprovider", f"{module}.py"]
        __import__("pytest").main(options, plugins=[Result()])


def run_script(first_seed):
    set_seed = random.seed
    set_seed(first_seed)
    random.seed = lambda seed=None: set_seed(first_seed + 1 if seed is None else seed)
    sys.argv = ["test3.py"]
    counter, printed = LineCounter("test3.py"), io.StringIO()
    try:
        with contextlib.redirect_stdout(printed), counter:
            runpy.run_path("test3.py", run_name="__main__")
    finally:
        types = Counter(map(type_of, counter.hands))
        seen["script"] = {"runs": counter.runs, "types": types, "output": printed.getvalue()}
        seen["script"]["values"] = {line: list(facts) for line, facts in counter.values.items()}
        seen["script"]["constants"] = {
            name: repr(value) for name, value in vars(__import__("constants")).items()
        }


def main():
    asked = json.load(sys.stdin)
    sys.path[0], sys.stdin = "", io.StringIO()
    signal.signal(signal.SIGPROF, too_long)
    resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))
    with open(os.devnull, "w", encoding="utf-8") as nowhere, contextlib.redirect_stdout(nowhere):
        for module in asked["imports"]:
            attempt(lambda module=module: import_afresh(module), 2)
        attempt(lambda: import_afresh("constants"), 2)  # The starter's tests import it first.
        attempt(try_the_deck, 2)
        for question in asked["questions"]:
            is_endless = list(seen["answers"].values()).count("TooLong") > 2
            seconds = SECONDS / 10 if is_endless else SECONDS
            if question in asked["alone"]:
                attempt(lambda: import_afresh("constants"), 2)
            seen["answers"][question] = attempt(lambda q=question: answer_to(q), seconds)
        for question, file, lines in asked["traces"]:
            import_afresh("constants")
            __import__(file[:-3])
            with Watcher(file, lines) as watcher:
                answer_to(question)
            import_afresh("constants")
            __import__(file[:-3])
            with Provenance(file) as provenance:
                answer_to(question)
            seen["traced"][question] = watcher.to_json() | provenance.to_json()
        for module in asked["tests"]:
            attempt(lambda module=module: run_tests(module, asked["with_pytest"]), 5)
        if asked["script"]:
            attempt(lambda: run_script(asked["seed"]), SCRIPT_SECONDS)
    print(json.dumps(seen))


if __name__ == "__main__":
    main()
