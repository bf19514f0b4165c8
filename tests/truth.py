"""Whether a report is true: make its edits in a copy, and ask plain Python."""

import json
import re
import tempfile
from itertools import product
from pathlib import Path

from support import ROOT, python, write

# For each line of the checklist, hands that it vouches for, sorted.
CASES = {
    "STRAIGHT_FLUSH": ["5H 6H 7H 8H 9H", "10S JS QS KS AS"],
    "STRAIGHT_FLUSH ace low": ["2D 3D 4D 5D AD"],
    "FOUR_OF_A_KIND x x x x y": ["9C 9D 9H 9S KD", "2C 2D 2H 2S 6C"],
    "FOUR_OF_A_KIND x y y y y": ["3S KC KD KH KS", "5C 9C 9D 9H 9S"],
    "FULL_HOUSE x x x y y": ["6C 6D 6H 9C 9S", "4C 4D 4H 8C 8S"],
    "FULL_HOUSE x x y y y": ["2C 2S JC JD JH"],
    "FLUSH": ["2H 5H 8H JH KH", "3C 4C 5C 6C 8C"],
    "STRAIGHT": ["4C 5D 6H 7S 8C", "10C JC QC KC AD", "2D 3C 4C 5C 6C"],
    "STRAIGHT ace low": ["2C 3D 4H 5S AC"],
    "THREE_OF_A_KIND x x x y z": ["4C 4D 4H 7S 8C"],
    "THREE_OF_A_KIND x y y y z": ["2C 7C 7D 7H KS"],
    "THREE_OF_A_KIND x y z z z": ["2C 5D QC QH QS"],
    "TWO_PAIR x x y y z": ["4C 4D 9H 9S AC"],
    "TWO_PAIR x x y z z": ["3C 3D 8H KC KS"],
    "TWO_PAIR x y y z z": ["2D 7C 7H QH QS"],
    "ONE_PAIR w w x y z": ["4S 4H 5H 7H JH"],
    "ONE_PAIR w x x y z": ["4C 5D 5H 7S 8C"],
    "ONE_PAIR w x y y z": ["2S 3H 7D 7C JS"],
    "ONE_PAIR w x y z z": ["2S 4S 5S JS JC"],
    "NO_PAIR v w x y z": ["2C 4D 7H 9S KC", "2H 5H 8H JH KS", "2S 3C QC KD AH"],
}
RANKS = {"2": 2, "9": 9, "10": 10, "A": 14}
PAIRS = {
    f"{a}{one} {sign} {b}{other}": RANKS[a] < RANKS[b] if sign == "<" else a == b
    for a, b, (one, other), sign in product(RANKS, RANKS, ("CS", "SC", "HH"), ("<", "=="))
}
_GAVE = re.compile(r'Card\((\d+), "(.)"\) (\S+) Card\((\d+), "(.)"\) should be \w+; your \w+ gave ')
_CRASH = re.compile(r"(\w+\.py), line (\d+): (\w+Error)\b")
_WITHOUT = re.compile(r"Without that, ((?:\w+ ){4}\w+) comes out as (.+?), not (\w+)\.")
_SAYS_SO = re.compile(r"^With [^:]*(set aside|mended|in place of yours|added|dealt)")


def both_orders(hand):
    a, b, c, d, e = hand.split()
    return [hand, f"{d} {a} {e} {c} {b}"]


def plainly(files, hands, pairs, modules):
    asked = {"hands": hands, "pairs": pairs, "modules": modules}
    stdin = json.dumps(asked)
    with tempfile.TemporaryDirectory() as folder:
        script = ROOT / "tests" / "plain_run.py"
        done = python("-S", "-B", script, cwd=write(Path(folder), files), stdin=stdin)
    return json.loads(done.stdout.splitlines()[-1])


def what_works(seen):
    works = {"a card"} if seen["card"] else set()
    for sign in ("<", "=="):
        answers = {pair: seen["pairs"][pair] for pair in PAIRS if f" {sign} " in pair}
        if {"True", "False"} <= {*answers.values()}:  # One answer to everything is no comparison.
            works |= {pair for pair, answer in answers.items() if answer == str(PAIRS[pair])}
    claimed = set()
    for case, hands in CASES.items():
        answers = {seen["hands"][order] for hand in hands for order in both_orders(hand)}
        claimed |= answers - {case.split()[0]} if len(answers) == 1 else set()
    for case, hands in CASES.items():
        kind = {case.split()[0]} - claimed
        works |= {hand for hand in hands if {seen["hands"][o] for o in both_orders(hand)} == kind}
    return works


def falsehoods(files, findings, ticks):
    """List what plain Python contradicts.

    A finding is a dict as in the JSON, with `edits` for all the lines that it shows as changed.
    """
    lines = {name: text.split("\n") for name, text in files.items()}
    edited = [(f["file"], line, text) for f in findings for line, text in f["edits"]]
    for file, line, text in edited:
        lines[file][line - 1] = text
    claims = [f for f in findings if not _SAYS_SO.search(f["message"])]
    compared = {f["message"]: found for f in claims if (found := _GAVE.search(f["message"]))}
    crashes = [found for f in claims if (found := _CRASH.search(f["message"])) and not f["edits"]]
    hands = [o for group in CASES.values() for hand in group for o in both_orders(hand)]
    hands += [f["hand"] for f in findings if "hand" in f]
    effects = [found.groups() for f in findings if (found := _WITHOUT.search(f["message"]))]
    hands += [hand for hand, *_ in effects]
    pairs = {text: "{}{} {} {}{}".format(*found.groups()) for text, found in compared.items()}
    in_question = {file for file, *_ in edited} | {found[1] for found in crashes}
    modules = [name for name in ("test2a", "test2b") if f"{name}.py" in files and in_question]
    modules += ["test3"] if "test3.py" in in_question else []
    if not (in_question or ticks or compared or any("hand" in f for f in findings)):
        return []

    mended = {name: "\n".join(text) for name, text in lines.items()}
    after = plainly(mended, hands, [*PAIRS, *pairs.values()], modules)
    failing = [
        c["places"][0] for c in after["crashes"] if c["places"] and c["error"] != "AssertionError"
    ]
    written = {name: text.split("\n") for name, text in files.items()}
    # Of a block that is only moved, the first line is the edited one.
    changed = [
        [file, n] for file, n, text in edited if text.strip() != written[file][n - 1].strip()
    ]
    changed += [[f["file"], f["line"]] for f in findings if f["edits"]]
    found = [f"the edited {place} fails" for place in changed if place in failing]
    if edited:
        before = plainly(files, hands, [*PAIRS], [m for m in modules if m != "test3"])
        found += [f"an edit breaks {what}" for what in what_works(before) - what_works(after)]
        for hand, without, with_it in effects:
            if (before["hands"][hand], after["hands"][hand]) != (without, with_it):
                found.append(f"the edit does not take {hand} from {without} to {with_it}")
        passed = [test for test, result in before["tests"].items() if result == "passed"]
        found += [
            f"an edit breaks {t}" for t in passed if after["tests"].get(t, "crashed") == "crashed"
        ]
    for finding in (finding for finding in findings if "hand" in finding):
        answer = after["hands"][finding["hand"]]
        is_endless = finding["got"] == "no answer" and not answer.isupper()
        if answer != finding["got"] and not is_endless:
            found.append(f"{finding['hand']} gives {answer}, not {finding['got']}")
    for text, match in compared.items():
        if not text[match.end() :].startswith(answer := after["pairs"][pairs[text]]):
            found.append(f"{pairs[text]} gives {answer}: {text}")
    for file, line, error in (match.groups() for match in crashes):
        # A call that fails before it begins, as for want of an argument, has no line.
        stacks = [crash["places"] for crash in after["crashes"] if crash["error"] == error]
        if not any([file, int(line)] in places or not places for places in stacks):
            found.append(f"no {error} at {file}, line {line}")
    for case in ticks:
        answers = {after["hands"][order] for hand in CASES[case] for order in both_orders(hand)}
        if answers != {case.split()[0]}:
            found.append(f"{case} is ticked, but gives {sorted(answers)}")
    return found


def untrue(files, report):
    """The same, of a Report. Files under names of a student's own are beyond plain_run.py."""
    findings = [finding for part in report.parts for finding in part.findings]
    if any(finding.kind == "own name" for finding in findings):
        return []
    dicts = [finding.to_json() | {"edits": finding.edits} for finding in findings]
    checklist = report.parts[2].checklist
    is_shown = len(set(checklist.values())) > 1
    return falsehoods(files, dicts, [case for case in checklist if checklist[case] and is_shown])
