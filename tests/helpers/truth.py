"""Whether a report is true: ask plain Python about the files exactly as they are.

Every answer, tick, crash, syntax error and traced value in a report must be reproduced.
"""

import ast
import json
import re
import tempfile
import warnings
from pathlib import Path

from helpers.plain_values import NUMBER_OR_ODD_CARD, statements_by_line
from helpers.support import ROOT, python, write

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
RANKS = {"J": 11, "Q": 12, "K": 13, "A": 14}
CARD = r'Card\((\d+), "(.)"\)'
COMPARED = re.compile(rf"{CARD} (\S+) {CARD} should be \w+; yours gave (.+?)\. ")
ERROR = re.compile(r"(?<![\w`])(\w*Error)(?:: (.*))?")
PLACE = re.compile(r"(\w+\.py), line (\d+): ")
SYNTAX_ERRORS = ("SyntaxError", "IndentationError", "TabError")
SOME_CARDS = ["2C < 9D", "9D < 2C", "9C < 9D", "9C == 9D", "2C == 9D", "AC < 10D", "AC == JC"]
COUNTED = re.compile(r"In one run, ([\d,]+) hands? w\w+ (\w+), but .* printed ([\d,]+)")
CLASSIFIED = re.compile(r"but it classifies ([\d,]+)\.|Hands classified before that: ([\d,]+)")
SEEDS = (225, 3)  # For a real run of test3.py, as the manual gives them.
ADDS_UP = re.compile(r"The nine counts add up to ([\d,]+)")


def both_orders(hand):
    a, b, c, d, e = hand.split()
    return [hand, f"{d} {a} {e} {c} {b}"]


def question_of(finding):
    """Give the hand, or the comparison, that a finding says is answered wrongly."""
    if found := COMPARED.search(finding["message"]):
        return "{}{} {} {}{}".format(*found.groups())
    return finding.get("hand")


def crash_of(finding):
    """Give the error that a finding names, the rest of its message, and its file and line."""
    if not (error := ERROR.search(finding["message"])):
        return None
    places = PLACE.findall(finding["message"][: error.start()])
    file, line = places[-1] if places else (finding.get("file"), 0)
    return error[1], error[2] or "", file, int(line)


def plainly(files, findings, seed):
    crashes = [crash for crash in map(crash_of, findings) if crash]
    crashing = {file for name, _, file, _ in crashes if name not in SYNTAX_ERRORS}
    crashing |= {one.get("file") for one in findings if crash_of(one)}
    hands = [order for group in CASES.values() for hand in group for order in both_orders(hand)]
    traced = [one for one in findings if "trace" in one and question_of(one)]
    with_pytest = any(
        f"test2{x}.py" in crashing and "TestCase" not in files[f"test2{x}.py"] for x in "ab"
    )
    of_findings = list(filter(None, map(question_of, findings)))
    asked = {
        "imports": [
            name[:-3] for name in sorted(files) if crashing and not name.startswith("test")
        ],
        "questions": [*of_findings, *SOME_CARDS, *hands],
        "alone": of_findings,
        "traces": [(question_of(f), f["file"], [r["line"] for r in f["trace"]]) for f in traced],
        "tests": [name for name in ("test2a", "test2b") if f"{name}.py" in crashing],
        "with_pytest": with_pytest,
        "seed": seed,
        "script": "test3.py" in crashing
        or any(
            f.get("file") == "test3.py" and ("trace" in f or "line" in f)
            for f in findings
            if not crash_of(f)
        ),
    }
    options = ["-B"] if with_pytest else ["-B", "-S"]
    with tempfile.TemporaryDirectory() as name:
        folder, script = write(Path(name), files), ROOT / "tests" / "helpers" / "plain_run.py"
        env = {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTHONHASHSEED": "0"}
        done = python(*options, script, cwd=folder, stdin=json.dumps(asked), env=env)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout.splitlines()[-1])


def squeezed(text):
    return "".join(text.replace("\\\n", "").split())


def matches(claim, fact):
    """A report may cut a long value short with three dots."""
    pattern = ".*".join(map(re.escape, re.split(r"(?:, ?)?\.\.\.(?:, ?)?", claim)))
    return bool(re.fullmatch(pattern, fact, re.DOTALL))


def false_answers(finding, seen):
    if question := question_of(finding):
        answer = seen["answers"][question]
        said = finding.get("got") or COMPARED.search(finding["message"])[6]
        never_ends = said == "no answer" and not answer.isupper()
        if answer != said and not never_ends:
            yield f"{question} gives {answer}, not {said}"


def false_syntax_error(finding, files):
    name, words, file, line = crash_of(finding)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            compile(files[file], "<no such file>", "exec")
    except SyntaxError as error:
        last = len(files[file].splitlines())
        if (type(error).__name__, min(error.lineno, last)) != (name, line):
            yield f"{file} has {error!r}, not a {name} at line {line}"
        elif not words.startswith(error.msg):
            yield f"Python says {error.msg!r}, not {words!r}"
        elif "caret" in finding:
            indent = len(finding["code"]) - len(finding["code"].lstrip())
            if indent + finding["caret"].index("^") + 1 != error.offset:
                yield f"the caret in {file}, line {line} is not Python's"
    else:
        yield f"{file} has no {name}"


def false_crash(finding, seen):
    name, words, file, line = crash_of(finding)
    for crash in seen["crashes"]:
        said = re.sub(r" at 0x\w+| \(/.*", "", crash["text"].splitlines()[0]).rstrip(": .")
        # A call that fails before it begins, as for want of an argument, has no line.
        is_there = [file, line] in crash["places"] or not crash["places"]
        start = said[:60] if name != "RecursionError" else name
        if is_there and f"{name}: {words}".startswith(start.partition("[")[0]):
            suggestion = re.search(r"Did you (mean|forget).*", crash["printed"])
            if suggestion and suggestion[0] not in words:
                yield f"Python also says {suggestion[0]!r}"
            if "caret" in finding and f"\n    {finding['caret']}\n" not in crash["printed"]:
                yield f"the caret in {file}, line {line} is not Python's"
            return
    yield f"no {name}: {words[:40]} at {file}, line {line}"


def false_values(finding, seen, files):
    watched = seen["traced"][question_of(finding)]
    if len(finding["trace"]) > 8:
        yield "the trace has more than eight lines"
    for row in finding["trace"]:
        line, value = row["line"], row["value"]
        code = squeezed(row["code"].removesuffix("..."))
        from_its_line = "\n".join(files[row["file"]].splitlines()[line - 1 :])
        if code.rstrip(")") not in squeezed(from_its_line):
            yield f"{row['code']} is not the student's code"
        if "this leaves " in value:
            value, _, left = value.partition("this leaves ")
            value = value.removesuffix("; ")
            if not any(matches(left, one) for one in watched["leaves"].get(str(line), [])):
                yield f"line {line} does not leave {left}"
        value, _, outcome = value.partition(", so ")
        value = value.removesuffix(" (enough for the `or`)")
        if outcome and not any(matches(outcome, one) for one in watched["outcomes"]):
            yield f"line {line}: it is not so that {outcome}"
        if not value:
            if line not in watched["order"]:
                yield f"line {line} does not run"
        elif value == "ends with no `return`":
            continue  # Its outcome, that the function returns None, is checked above.
        elif value in ("matches", "does not match"):
            if (f"the case at line {line} is taken" in watched["outcomes"]) != (value == "matches"):
                yield f"line {line}: it is not so that it {value}"
        elif " was " in value:
            taken = value.partition(" was ")[2].removeprefix("..., ")
            if taken not in ", ".join(watched["turns"].get(str(line), [])):
                yield f"line {line}: it is not so that {value}"
        elif value == finding.get("got") and "hand_type" in row["code"]:
            continue  # The answer, by name. It is checked as the finding's own.
        elif value != "the loop has no items":
            yield from false_facts(row, value, watched["facts"].get(str(line), []))


def values_from_nowhere(finding, seen, files):
    """Every value in a trace is in the hand, or comes from a line that the trace shows."""
    question = question_of(finding)
    watched, statements = seen["traced"][question], statements_by_line(files[finding["file"]])
    ranks = {str(RANKS.get(rank, rank)) for rank in re.findall(r"(\d+|[JQKA])[CDHS]", question)}
    shown = [statements[row["line"]][-1].lineno for row in finding["trace"]]
    for row, line in zip(finding["trace"], shown, strict=True):
        value = re.split(", so | when ", row["value"])[0]
        for token in set(NUMBER_OR_ODD_CARD.findall(value)) - ranks:
            is_written_there = re.search(rf"\b{re.escape(token)}\b", row["code"])
            is_read = token in watched["reads"].get(str(line), []) and not is_written_there
            makers = watched["makers"].get(token)
            if is_read and makers and not set(makers) & set(shown):
                yield f"line {row['line']}: {token} comes from line {makers[0]}, which is not shown"


def false_facts(row, value, facts):
    quoted = squeezed(row["code"]).removesuffix("...")
    own = [fact for code, fact in facts if squeezed(code) in quoted or quoted in squeezed(code)]
    for claim in value.split("; "):
        if claim != "..." and not any(matches(squeezed(claim), squeezed(fact)) for fact in own):
            yield f"line {row['line']}: {row['code']} does not give {claim}"


def number(text):
    return int(text.replace(",", ""))


def false_figures(finding, script, files):
    message, types = finding["message"], script["types"]
    if found := COUNTED.search(message):
        if types.get(found[2], 0) != number(found[1]):
            yield f"{types.get(found[2], 0)} hands were {found[2]}, not {found[1]}"
        if not re.search(rf"\b({found[3]}|{number(found[3])})\b", script["output"]):
            yield f"{found[3]} is not printed"
    if found := CLASSIFIED.search(message):
        extra = sum(types.values()) - number(found[1] or found[2])
        # The hand on which it crashes may have begun to be classified.
        if extra not in ((0,) if found[1] else (0, 1)):
            yield f"{sum(types.values())} hands are classified: {found[0]}"
    if found := ADDS_UP.search(message):
        printed = re.findall(r"(?m)^[A-Za-z ]+: *(\d+)$", script["output"])
        if len(printed) == 9 and sum(map(int, printed)) != number(found[1]):
            yield f"the counts do not add up to {found[1]}"
    loops = [
        n for n in ast.walk(ast.parse(files["test3.py"])) if isinstance(n, ast.For | ast.While)
    ]
    bodies = {loop.lineno: loop.body[0].lineno for loop in loops}
    for row in finding.get("trace", []):
        first, *facts = row["value"].split("; ")
        line = bodies[row["line"]] if first.startswith("its body") else row["line"]
        times = script["runs"].get(str(line), 0)
        if first.startswith("printed "):
            words = ast.literal_eval(first.removeprefix("printed ")).removesuffix("...")
            if squeezed(words) not in squeezed(script["output"]):
                yield f"{words} is not printed"
        elif not first.endswith("ran once" if times == 1 else f"ran {times:,} times"):
            yield f"line {line} ran {times} times: {row['value']}"
        for fact in facts:
            # A type of hand is shown by its name.
            fact = re.sub(r"[A-Z_]+$", lambda name: script["constants"].get(name[0], name[0]), fact)
            if not any(matches(fact, one) for one in script["values"].get(str(line), [])):
                yield f"line {line}: it is not so that {fact}"


def falsehoods(files, findings, ticks=()):
    """List what plain Python contradicts. A finding is a dict, as in the JSON."""
    found = []
    for finding in findings:
        lines = files.get(finding.get("file"), "").splitlines()
        if "code" in finding and not matches(finding["code"], lines[finding["line"] - 1]):
            found.append(f"{finding['code']} is not line {finding['line']}")
    bad_syntax = [f for f in findings if crash_of(f) and crash_of(f)[0] in SYNTAX_ERRORS]
    found += [one for finding in bad_syntax for one in false_syntax_error(finding, files)]
    claims = [
        f
        for f in findings
        if f not in bad_syntax and (question_of(f) or crash_of(f) or f.get("file") == "test3.py")
    ]
    if not (claims or ticks):
        return found

    by_seed = []
    for seed in SEEDS:
        by_seed.append(list(false_claims(files, claims, ticks, plainly(files, claims, seed))))
        if not by_seed[-1]:
            break
    return found + min(by_seed, key=len)


def false_claims(files, claims, ticks, seen):
    found = []
    for finding in claims:
        found += false_answers(finding, seen)
        if crash_of(finding):
            found += false_crash(finding, seen)
        if "trace" in finding and question_of(finding):
            found += false_values(finding, seen, files)
            found += values_from_nowhere(finding, seen, files)
        if finding.get("file") == "test3.py" and seen["script"]:
            found += false_figures(finding, seen["script"], files)
    for case in ticks:
        answers = {seen["answers"][order] for hand in CASES[case] for order in both_orders(hand)}
        if answers != {case.split()[0]}:
            found.append(f"{case} is ticked, but gives {sorted(answers)}")
    return found


def untrue(files, report):
    """The same, of a Report. Also, each part's deductions must add up to what it lost."""
    parts = report.to_json()["parts"]
    findings = [finding for part in parts for finding in part["findings"]]
    checklist = report.parts[2].checklist
    is_shown = len(set(checklist.values())) > 1
    found = falsehoods(
        files, findings, [case for case in checklist if checklist[case] and is_shown]
    )
    for part in parts:
        lost = [deduction["points"] for deduction in part["deductions"]]
        if round(part["score"] + sum(lost), 6) != part["max_score"] or min(lost, default=1) <= 0:
            found.append(f"the deductions of {part['name']} do not add up")
    return found
