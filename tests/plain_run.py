"""Run in a student's folder: print, as JSON, what plain Python does with the files there.

It uses none of pokerlab. Standard input has the hands to classify, and the test files to run.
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

RANKS = {"J": 11, "Q": 12, "K": 13, "A": 14}
SECONDS, SCRIPT_SECONDS = 0.3, 8  # Of processor time.
seen = {"crashes": [], "pairs": {}, "hands": {}, "tests": {}, "card": False}


class TooLong(BaseException):
    pass


def too_long(*_):
    raise TooLong


def note(error):
    frames = traceback.extract_tb(error.__traceback__)
    places = [[os.path.basename(frame.filename), frame.lineno] for frame in reversed(frames)]
    if isinstance(error, SyntaxError):
        places.insert(0, [os.path.basename(error.filename), error.lineno])
    places = [place for place in places if os.path.exists(place[0])]
    seen["crashes"].append({"error": type(error).__name__, "places": places[:20]})


def attempt(work, seconds=SECONDS):
    """Give the result, or the name of the error."""
    signal.setitimer(signal.ITIMER_PROF, seconds)
    try:
        return work()
    except BaseException as error:
        note(error)
        return type(error).__name__
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)


def card_of(word):
    return __import__("card").Card(int(RANKS.get(word[:-1], word[:-1])), word[-1])


def classified(text):
    hand = __import__("pokerhand").PokerHand([card_of(word) for word in text.split()])
    hand.classify()
    if not hasattr(hand, "hand_type"):
        return "no hand_type at all"
    constants = vars(__import__("constants"))
    names = [
        name for name, value in constants.items() if name.isupper() and value == hand.hand_type
    ]
    if names:
        return names[0].replace("TWO_PAIRS", "TWO_PAIR")
    return f'"{hand.hand_type}"' if isinstance(hand.hand_type, str) else repr(hand.hand_type)


class Result(unittest.TestResult):
    def addSuccess(self, test):
        seen["tests"][test.id()] = "passed"

    def addFailure(self, test, err):
        seen["tests"][test.id()] = "failed"
        note(err[1])

    def addError(self, test, err):
        seen["tests"][test.id()] = "crashed"
        note(err[1])

    def addSubTest(self, test, subtest, err):
        if err:
            self.addFailure(test, err)


def run_tests(module):
    unittest.defaultTestLoader.loadTestsFromModule(__import__(module)).run(Result())


def run_script():
    random.seed(0)
    random.seed, sys.argv = lambda *_: None, ["test3.py"]
    signal.setitimer(signal.ITIMER_PROF, SCRIPT_SECONDS)
    runpy.run_path("test3.py", run_name="__main__")


def main():
    asked = json.load(sys.stdin)
    sys.path[0], sys.stdin = "", io.StringIO()
    signal.signal(signal.SIGPROF, too_long)
    resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))
    with open(os.devnull, "w", encoding="utf-8") as nowhere, contextlib.redirect_stdout(nowhere):
        seen["card"] = attempt(lambda: card_of("9C") and True, 2) is True
        attempt(lambda: __import__("deck").Deck().deal(), 2)
        for text in asked["pairs"]:
            one, sign, other = text.split()
            code = f"repr(card_of({one!r}) {sign} card_of({other!r}))"
            seen["pairs"][text] = attempt(lambda code=code: eval(code))
        for text in asked["hands"]:
            is_endless = list(seen["hands"].values()).count("TooLong") > 2
            seen["hands"][text] = attempt(lambda t=text: classified(t), SECONDS / 10**is_endless)
        for module in asked["modules"]:
            attempt(run_script if module == "test3" else lambda m=module: run_tests(m), 3)
    print(json.dumps(seen))


if __name__ == "__main__":
    main()
